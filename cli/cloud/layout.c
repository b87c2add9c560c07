#include "cloud/layout.h"

#include "app/error.h"
#include "series/amount.h"
#include "series/head.h"
#include "series/stamp.h"
#include "text/cells.h"
#include "text/numbers.h"

static gboolean has_digit(Span line)
{
    while (line.start < line.end && !g_ascii_isdigit(*line.start))
        line.start++;
    return !span_is_empty(line);
}

/* The last two lines that have a digit. They are data if any are, which the first may not be. */
static void find_last_lines(Span text, Span last[2])
{
    last[0] = last[1] = span_of("");
    Lines lines = {text, 0};
    for (Span line; lines_next(&lines, &line);)
        if (!line_is_blank(line) && has_digit(line)) {
            last[0] = last[1];
            last[1] = line;
        }
}

static gboolean is_number(Span cell)
{
    double value = 0;
    return amount_readings(cell, &value) != 0;
}

static gboolean has_number(const Cells *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (is_number(cells->items[i]))
            return TRUE;
    return FALSE;
}

/* Whether the cells from `first` on read 0, 1, 2 or 1, 2, 3, as a program names unnamed columns. */
static gboolean counts_from(const Cells *cells, size_t first, size_t start)
{
    for (size_t i = first; i < cells->count; i++) {
        char text[NUMBER_TEXT_SIZE];
        if (!span_equal(cells->items[i], (Span){text, number_format_size(text, start + i - first)}))
            return FALSE;
    }
    return cells->count > first;
}

/* A title or a header. A row with a mistake in it is neither. */
static gboolean is_text(const Cells *cells, const Cells *last)
{
    Span first = cells_at(cells, 0);
    if (span_is_empty(first) && (counts_from(cells, 1, 0) || counts_from(cells, 1, 1)))
        return TRUE;
    if (span_is_empty(first))
        return !has_number(cells);
    if (cells_width(cells) == cells_width(last))
        return !has_number(cells) && !amount_is_missing(first) &&
               !(cells->count == 1 && g_ascii_isdigit(*first.start));
    return !has_number(cells) || (!is_number(first) && is_number(cells_at(last, 0)));
}

/* pandas writes 0,1,2 above unnamed columns, and never drops the ".0" of a coordinate. */
static gboolean may_be_numbered_header(const Cells *cells, const Cells *last)
{
    gboolean may = cells->count > 1 && cells->count == last->count && counts_from(cells, 0, 0);
    for (size_t i = 0; may && i < last->count; i++)
        may =
            span_has(last->items[i], '.') && (last->count > 2 || span_length(last->items[i]) > 12);
    return may;
}

/* Moves `layout->data` past the text at the top, whose last line is the header. */
static gboolean find_header(CloudLayout *layout, int choice, const Cells *last, Span *header,
                            GError **error)
{
    g_auto(Cells) cells = {0};
    Lines lines = layout->data;
    for (Span line; lines_next(&lines, &line);) {
        if (line_is_blank(line))
            continue;
        cells_split(&cells, line, layout->separator);
        gboolean wanted = choice == HEADER_YES && span_is_empty(*header);
        if (choice == HEADER_NO || !(wanted || is_text(&cells, last))) {
            if (choice == HEADER_AUTO && span_is_empty(*header) &&
                may_be_numbered_header(&cells, last))
                return fail_data(error,
                                 "line %zu, \"%.*s\", may be a header or a row; say which with "
                                 "--header yes or --header no",
                                 lines.number, SPAN_QUOTED(line));
            return TRUE;
        }
        *header = line;
        layout->data = lines;
    }
    return fail_data(error, "there are no numbers");
}

static gboolean is_called(Span cell, const char *name)
{
    g_autofree char *text = span_dup(cell);
    return names_match(text, name);
}

static gboolean is_word(Span cell)
{
    return !amount_is_missing(cell) && !is_number(cell) && !g_ascii_isdigit(*cell.start) &&
           !is_spreadsheet_error(cell);
}

/* Finds the columns under a header that name a row, and are no numbers of it. */
static void find_labels(CloudLayout *layout, const Cells *header, const Cells *last)
{
    static const char *const titles[] = {"", "id", "index", "name", "label", "Unnamed: 0"};
    Lines lines = layout->data;
    Span line = span_of("");
    while (lines_next(&lines, &line) && line_is_blank(line))
        continue;
    g_auto(Cells) first = {0};
    cells_split(&first, line, layout->separator);
    gboolean named = !is_number(cells_at(&first, 0)) && !is_number(cells_at(last, 0));
    /* R leaves the column of row names out of the header. */
    named |= *line.start == '"' && header->count > 1 && header->count + 1 == first.count;
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        named |= header->count == last->count && span_is(cells_at(header, 0), titles[i]);
    layout->row_names = named;
    Stamp stamp;
    layout->dated =
        named && !is_number(cells_at(&first, 0)) && stamp_scan(cells_at(&first, 0), &stamp);

    for (size_t i = 1; i < first.count; i++) {
        Span top = first.items[i], bottom = cells_at(last, i);
        if ((is_word(top) || is_word(bottom)) && !is_number(top) && !is_number(bottom))
            g_array_append_val(layout->labels, i);
    }
}

static gboolean choose_columns(CloudLayout *layout, const char *list, const Cells *header,
                               size_t width, GError **error)
{
    g_auto(GStrv) names = g_strsplit(list, ",", -1);
    layout->n_columns = g_strv_length(names);
    layout->columns = g_new(size_t, layout->n_columns);
    for (size_t i = 0; i < layout->n_columns; i++) {
        guint64 number = 0;
        g_ascii_string_to_unsigned(g_strstrip(names[i]), 10, 1, width, &number, NULL);
        for (size_t k = 0; !number && k < header->count; k++)
            number = is_called(header->items[k], names[i]) ? k + 1 : 0;
        if (!number)
            return fail_data(error, "none of the %zu columns is \"%s\"", width, names[i]);
        layout->columns[i] = number - 1;
    }
    return TRUE;
}

/* The first number that can be read in only one way decides. If none does, it is the point, unless
 * that would make thousands of a comma. */
static gboolean find_decimal_mark(CloudLayout *layout, GError **error)
{
    layout->decimal = DECIMAL_POINT;
    Span text = layout->data.rest, doubtful = span_of("");
    if (!span_has(text, layout->separator == ',' ? '"' : ','))
        return TRUE;
    g_auto(Cells) cells = {0};
    Lines lines = layout->data;
    for (Span line; lines_next(&lines, &line);) {
        if (line_is_blank(line) || !cells_split(&cells, line, layout->separator))
            continue;
        for (size_t i = 0; i < cells.count; i++) {
            double value = 0;
            unsigned readings = amount_readings(cells.items[i], &value);
            if (readings == DECIMAL_POINT || readings == DECIMAL_COMMA) {
                layout->decimal = readings;
                return TRUE;
            }
            if (readings && span_has(cells.items[i], ',') && span_is_empty(doubtful))
                doubtful = line;
        }
    }
    return span_is_empty(doubtful) ||
           fail_data(error,
                     "in \"%.*s\" a comma may mark decimals or thousands; add --decimal comma or "
                     "--decimal point",
                     SPAN_QUOTED(doubtful));
}

void cloud_layout_clear(CloudLayout *layout)
{
    g_array_unref(layout->labels);
    g_free(layout->columns);
}

gboolean cloud_layout_find(CloudLayout *layout, Span text, const SeriesOptions *options,
                           GError **error)
{
    Span last_lines[2], header_line = span_of("");
    find_last_lines(text, last_lines);
    *layout = (CloudLayout){.data = {text, 0},
                            .labels = g_array_new(FALSE, FALSE, sizeof(size_t)),
                            .separator = separator_of_option(options->separator),
                            .decimal = (unsigned)options->decimal};
    if (!layout->separator) {
        /* The last row of an upper triangle is one number, which shows no separator. */
        char before = cells_guess_separator(last_lines[0]);
        layout->separator = cells_guess_separator(last_lines[1]);
        if (is_number(span_trim(last_lines[1])) && before != ' ')
            layout->separator = before;
    }
    g_auto(Cells) last = {0}, header = {0};
    cells_split(&last, last_lines[1], layout->separator);
    if (!find_header(layout, options->header, &last, &header_line, error) ||
        (!layout->decimal && !find_decimal_mark(layout, error)))
        return FALSE;
    if (!span_is_empty(header_line))
        cells_split(&header, header_line, layout->separator);
    if (options->column)
        return choose_columns(layout, options->column, &header, MAX(last.count, 1), error);
    if (header.count && last.count > 1)
        find_labels(layout, &header, &last);
    return TRUE;
}
