#include "series/header.h"

/* With spaces between cells, "2024-01-02 10:00 PM" is three of them under one name. */
static gboolean continues_date(const Head *head, size_t column)
{
    return head->separator == ' ' && column > 0 && column < head->width &&
           ((head->columns[column].kind == CELL_CLOCK &&
             head->columns[column - 1].kind == CELL_DATE) ||
            head_is_clock_suffix(head, column));
}

static size_t count_continuations(const Head *head)
{
    size_t count = 0;
    for (size_t column = 0; column < head->width; column++)
        count += continues_date(head, column);
    return count;
}

/* R leaves out the name of its row labels, where others leave it empty. */
static gboolean omits_first_name(const Head *head, const HeadLine *line)
{
    return line->width > 0 && line->width + 1 == head->width && line->cells[0].kind == CELL_TEXT &&
           (head->columns[0].kind == CELL_DATE || head_is_counter(head, 0)) &&
           (name_meaning(line->cells[0].text).role == ROLE_NONE ||
            name_meaning(line->cells[0].text).role >= ROLE_OPEN) &&
           (line->width > 1 || strchr(line->text, '"'));
}

static gboolean could_be_header(const Head *head, const HeadLine *line)
{
    /* Names must line up with the cells, which a sentence does only by chance. */
    if (head->separator == ' ' || line->comment) {
        size_t short_by = head->width - line->width;
        return line->width <= head->width && (head->width > 1 || !line->comment) &&
               (short_by <= count_continuations(head) || omits_first_name(head, line));
    }
    return line->width > 1 || line->width == head->width || omits_first_name(head, line);
}

/* Known names count most, then distinct ones; a title, a row of units and a row of tickers have
 * fewer of both. */
static size_t merit(const Head *head, const HeadLine *line)
{
    g_autoptr(GHashTable) distinct = g_hash_table_new(g_str_hash, g_str_equal);
    size_t known = 0;
    for (size_t i = 0; i < line->width; i++) {
        if (line->cells[i].kind == CELL_TEXT) {
            Meaning meaning = name_meaning(line->cells[i].text);
            known += meaning.role != ROLE_NONE && !meaning.loose;
            g_hash_table_add(distinct, line->cells[i].text);
        }
    }
    gboolean whole = line->width >= head->least_width;
    size_t names = 2 * known + g_hash_table_size(distinct);
    size_t rank = 4 * (size_t)!line->comment + 2 * (size_t)whole + !head_line_has_values(line);
    return 1 + rank * 4 * SERIES_MAX_COLUMNS + names;
}

const HeadLine *header_choose(const Head *head, size_t first_row)
{
    const HeadLine *best = NULL;
    size_t best_merit = 0, settings = 0;
    for (size_t i = 0; i < first_row; i++) {
        const HeadLine *line = &g_array_index(head->lines, HeadLine, i);
        size_t line_merit = could_be_header(head, line) ? merit(head, line) : 0;
        /* Names come after a list of settings, some of which are all words too. */
        if (head_line_has_values(line)) {
            settings++;
        } else if (settings > 1 && line_merit > 0 && !line->comment &&
                   line->width >= head->least_width) {
            best_merit = settings = 0;
        }
        /* Of equals, the first of the last block of lines. */
        gboolean new_block = i > 0 && line->number > line[-1].number + 1;
        if (line_merit > best_merit ||
            (line_merit > 0 && line_merit == best_merit && (new_block || line->comment))) {
            best = line;
            best_merit = line_merit;
        }
    }
    return best;
}

static const char *text_at(const HeadLine *line, size_t column)
{
    return column < line->width ? line->cells[column].text : "";
}

/* A header of several rows: the others fill empty names, and tell equal ones apart. */
static void add_other_rows(Head *head, size_t first_row)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) repeated = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t column = 0; column < head->header->width; column++)
        if (!g_hash_table_add(seen, head->header->cells[column].text))
            g_hash_table_add(repeated, head->header->cells[column].text);

    for (size_t i = 0; i < first_row; i++) {
        const HeadLine *line = &g_array_index(head->lines, HeadLine, i);
        gboolean below = line > head->header;
        if (line->comment || !(below || (line + 1 == head->header && line->width > 1)))
            continue;
        for (size_t index = 0; index < head->width; index++) {
            Column *column = &head->columns[index];
            const char *text = text_at(line, index);
            /* pandas puts the name of its index alone on the last row. */
            gboolean replaces = below && (!*column->name || (line->width == 1 && head->width > 1));
            if (!*text || !(replaces || g_hash_table_contains(repeated, column->name)))
                continue;
            char *name = replaces ? g_strdup(text) : g_strconcat(column->name, " ", text, NULL);
            g_free(column->name);
            column->name = name;
            column->meaning = replaces ? name_meaning(name) : column->meaning;
        }
    }
}

void header_name_columns(Head *head, size_t first_row)
{
    const HeadLine *header = head->header;
    size_t width = head->width, unnamed = 0;
    gboolean shifted = header && omits_first_name(head, header);
    if (header && !shifted && head->separator == ' ' && header->width < width)
        unnamed = width - header->width;
    else if (header && !shifted) /* a row with more cells than this is refused */
        width = MAX(header->width, MIN(header->count, width));

    head->columns = g_renew(Column, head->columns, MAX(width, head->width));
    for (size_t column = head->width; column < width; column++)
        head->columns[column] = (Column){0};
    head->width = width;
    head->least_width = MIN(head->least_width, width);

    for (size_t column = 0, named = 0; column < width; column++) {
        gboolean skipped = (shifted && column == 0) || (unnamed && continues_date(head, column));
        const char *name = header && !skipped ? text_at(header, named++) : "";
        unnamed -= skipped && unnamed;
        head->columns[column].name = g_strdup(name);
        head->columns[column].meaning = name_meaning(name);
    }
    if (header && !shifted && header->count >= width)
        add_other_rows(head, first_row);
}
