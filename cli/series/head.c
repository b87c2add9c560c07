#include "series/head.h"

#include "series/amount.h"
#include "series/header.h"
#include "series/stamp.h"
#include "text/cells.h"

#include <math.h>

enum {
    SEPARATOR_SAMPLE = 24 /* lines */
};

static HeadLine *line_at(const Head *head, size_t index)
{
    return &g_array_index(head->lines, HeadLine, index);
}

static void forget_cells(HeadLine *line)
{
    for (size_t i = 0; i < line->width; i++)
        g_free(line->cells[i].text);
    g_clear_pointer(&line->cells, g_free);
    line->width = 0;
}

static void line_clear(void *line)
{
    forget_cells(line);
    g_free(((HeadLine *)line)->text);
}

static void forget_columns(Head *head)
{
    for (size_t i = 0; i < head->width; i++)
        g_free(head->columns[i].name);
    g_clear_pointer(&head->columns, g_free);
    head->width = 0;
    g_ptr_array_set_size(head->rows, 0);
}

void head_init(Head *head)
{
    *head = (Head){.lines = g_array_new(FALSE, FALSE, sizeof(HeadLine)), .rows = g_ptr_array_new()};
    g_array_set_clear_func(head->lines, line_clear);
}

void head_clear(Head *head)
{
    forget_columns(head);
    g_ptr_array_unref(head->rows);
    g_array_unref(head->lines);
}

void head_add_line(Head *head, Span text, size_t number, gboolean comment)
{
    if (comment) /* it may be the header */
        text.start = (const char *)memchr(text.start, '#', span_length(text)) + 1;
    HeadLine line = {.text = span_dup(text), .number = number, .comment = comment};
    g_array_append_val(head->lines, line);
}

static CellKind classify(Span cell, double *number)
{
    Stamp stamp;
    gboolean missing = amount_is_missing(cell);
    if (!missing && amount_readings(cell, number))
        return CELL_NUMBER;
    *number = NAN;
    if (missing)
        return span_is_empty(cell) ? CELL_EMPTY : CELL_MISSING;
    if (!stamp_scan(cell, &stamp))
        return CELL_TEXT;
    return stamp_kind(&stamp) == TIME_OF_DAY ? CELL_CLOCK : CELL_DATE;
}

static size_t count_digits(Span text)
{
    size_t count = 0;
    for (const char *at = text.start; at < text.end; at++)
        count += g_ascii_isdigit(*at) != 0;
    return count;
}

/* How badly a separator fits the last lines: the digits that it leaves in cells that are neither
 * numbers nor times, a footer aside. SIZE_MAX if it is in few of them. */
static size_t misfit(const Head *head, char separator)
{
    g_auto(Cells) cells = {0};
    size_t lines = 0, split = 0, stray_digits = 0;
    size_t end = head->lines->len;
    if (end > 2 * (size_t)SEPARATOR_SAMPLE)
        end -= SEPARATOR_SAMPLE / 2;
    for (size_t i = end; i-- > 0 && lines < SEPARATOR_SAMPLE;) {
        Span text = span_of(line_at(head, i)->text);
        if (line_at(head, i)->comment || count_digits(text) == 0)
            continue;
        if (!cells_split(&cells, text, separator))
            stray_digits += count_digits(text);
        lines++;
        split += cells.count > 1;
        double number = 0;
        for (size_t j = 0; j < cells.count; j++)
            if (classify(cells.items[j], &number) == CELL_TEXT)
                stray_digits += count_digits(cells.items[j]);
    }
    gboolean common = separator == ' ' ? 2 * split > lines : split > 0 && 3 * split >= lines;
    return common || separator == SEPARATOR_NONE ? stray_digits : SIZE_MAX;
}

/* Whether the line above the first that starts with a number is a single name. */
static gboolean has_one_name(const Head *head, char separator)
{
    g_auto(Cells) cells = {0};
    gboolean one_name = FALSE;
    for (size_t i = 0; i < head->lines->len; i++) {
        if (line_at(head, i)->comment)
            continue;
        double number = 0;
        cells_split(&cells, span_of(line_at(head, i)->text), separator);
        CellKind kind = classify(cells_at(&cells, 0), &number);
        if (kind != CELL_TEXT)
            return one_name && kind != CELL_DATE && kind != CELL_CLOCK;
        one_name = cells.count == 1;
    }
    return FALSE;
}

/* Whether a line of names has as many cells as the last line, and several. */
static gboolean has_names_for_all(const Head *head, char separator)
{
    g_auto(Cells) cells = {0};
    size_t width = 0;
    for (size_t i = head->lines->len; i-- > 0;) {
        cells_split(&cells, span_of(line_at(head, i)->text), separator);
        size_t names = 0;
        double number = 0;
        for (size_t j = 0; j < cells.count; j++)
            names += classify(cells.items[j], &number) == CELL_TEXT;
        if (width > 1 && names == width && cells.count == width)
            return TRUE;
        width = width ? width : cells.count;
    }
    return FALSE;
}

static const char separators[] = {'\t', ';', '|', ',', ' ', SEPARATOR_NONE};

char separator_of_option(int option)
{
    return option > 0 ? separators[option - 1] : '\0';
}

static char choose_separator(const Head *head, int option)
{
    if (option > 0)
        return separator_of_option(option);
    size_t misfits[sizeof separators], best = 0, none = sizeof separators - 1;
    for (size_t i = 0; i < sizeof separators; i++) {
        misfits[i] = misfit(head, separators[i]);
        /* Spaces find numbers inside any cell that cannot be read. */
        if (separators[i] == ' ' && misfits[i] > 0 && misfits[best] < SIZE_MAX &&
            has_names_for_all(head, separators[best]))
            misfits[i] = SIZE_MAX;
        best = misfits[i] < misfits[best] ? i : best;
    }
    /* "12,5" under a single name is one number. */
    if (misfits[none] == misfits[best] && has_one_name(head, separators[best]))
        return SEPARATOR_NONE;
    return separators[best];
}

static void split_lines(Head *head)
{
    g_auto(Cells) cells = {0};
    for (size_t i = 0; i < head->lines->len; i++) {
        HeadLine *line = line_at(head, i);
        forget_cells(line);
        cells_split(&cells, span_of(line->text), head->separator);
        line->count = cells.count;
        line->width = MIN(cells_width(&cells), SERIES_MAX_COLUMNS + 1);
        line->cells = g_new(HeadCell, line->width);
        for (size_t j = 0; j < line->width; j++) {
            line->cells[j].text = g_strdelimit(span_dup(cells.items[j]), "\n", ' ');
            line->cells[j].kind = classify(cells.items[j], &line->cells[j].number);
        }
    }
}

static const HeadCell *line_cell(const HeadLine *line, size_t column)
{
    static const HeadCell empty = {"", CELL_EMPTY, NAN};
    return column < line->width ? &line->cells[column] : &empty;
}

const HeadCell *head_cell(const Head *head, size_t row, size_t column)
{
    return line_cell(head->rows->pdata[row], column);
}

gboolean head_is_numbered_header(const Head *head, const HeadLine *line)
{
    const HeadCell *first = line_cell(line, 0);
    size_t start = first->kind != CELL_NUMBER;
    for (size_t i = start; i < line->width; i++)
        if (line->cells[i].number != (double)(i - start) || strchr(line->cells[i].text, '.'))
            return FALSE;
    const HeadLine *last = line_at(head, head->lines->len - 1);
    return line->width > 1 &&
           (first->kind == CELL_EMPTY || name_meaning(first->text).role != ROLE_NONE ||
            (start == 0 && (line_cell(last, 0)->kind == CELL_DATE ||
                            (line->width > 2 && epoch_unit(line_cell(last, 0)->number)))));
}

static gboolean holds_data(const Head *head, const HeadLine *line)
{
    size_t counts[CELL_KINDS] = {0};
    for (size_t i = 0; i < line->width; i++)
        counts[line->cells[i].kind]++;
    size_t others = counts[CELL_MISSING] + counts[CELL_DATE] + counts[CELL_CLOCK];
    return !line->comment &&
           (counts[CELL_NUMBER] > 0 || (others > 0 && counts[CELL_TEXT] == 0) ||
            (head->numberless && counts[CELL_DATE] > 0 && line > line_at(head, 0)));
}

static size_t count_data(const Head *head)
{
    size_t count = 0;
    for (size_t i = 0; i < head->lines->len; i++)
        count += holds_data(head, line_at(head, i));
    return count;
}

/* Of the rows, leaving out any with more cells than most have: those are damaged. */
static size_t usual_width(const Head *head)
{
    HeadLine *const *rows = (HeadLine *const *)head->rows->pdata;
    size_t usual = 0, lead = 0, width = 0;
    for (size_t row = 0; row < head->rows->len; row++) { /* a majority vote */
        usual = lead == 0 ? rows[row]->count : usual;
        lead = rows[row]->count == usual ? lead + 1 : lead - 1;
    }
    for (size_t row = 0; row < head->rows->len; row++)
        if (rows[row]->count <= usual)
            width = MAX(width, rows[row]->width);
    return MAX(width, 1);
}

/* Sets the width and the kinds of the columns from the rows. */
static void profile_columns(Head *head)
{
    size_t widest = usual_width(head), count = head->rows->len;
    head->columns = g_new0(Column, widest);
    head->least_width = 1;
    for (size_t column = 0; column < widest; column++) {
        size_t counts[CELL_KINDS] = {0};
        for (size_t row = 0; row < count; row++)
            counts[head_cell(head, row, column)->kind]++;
        CellKind kind = CELL_EMPTY;
        for (CellKind other = CELL_TEXT; other < CELL_KINDS; other++)
            if (counts[other] > 0 && (kind == CELL_EMPTY || counts[other] >= counts[kind]))
                kind = other;
        head->columns[column].kind = kind;
        if (kind > CELL_TEXT && 2 * counts[kind] > count)
            head->least_width = column + 1;
    }
    head->width = widest;
}

/* Whether a line has dates or, failing those, numbers where the columns do. */
static gboolean fits_columns(const Head *head, const HeadLine *line)
{
    size_t numbers = 0, texts = 0;
    for (size_t i = 0; i < head->width; i++) {
        CellKind expected = head->columns[i].kind, found = line_cell(line, i)->kind;
        if (expected == CELL_DATE || expected == CELL_CLOCK)
            return found == expected &&
                   (line->width > 1 || head->width == 1 || strchr(line->text, head->separator));
        numbers += expected != CELL_TEXT && (found == CELL_NUMBER || found == CELL_MISSING);
        texts += expected != CELL_TEXT && found >= CELL_TEXT && found != CELL_NUMBER;
    }
    return numbers > texts;
}

/* Whether a line has a cell of `kind` in every column of numbers, of which there must be some. */
static gboolean fills_numbers_with(const Head *head, const HeadLine *line, CellKind kind)
{
    size_t numbers = 0, found = 0;
    for (size_t i = 0; i < head->width; i++) {
        numbers += head->columns[i].kind == CELL_NUMBER;
        found += head->columns[i].kind == CELL_NUMBER && line_cell(line, i)->kind == kind;
    }
    return numbers > 0 && found == numbers && !line->comment;
}

/* A title may hold a date or a number, but the header comes before any whole row does. */
static gboolean is_above_header(const Head *head, size_t index)
{
    for (; index < head->lines->len && head->width > 1; index++) {
        const HeadLine *line = line_at(head, index);
        if (fills_numbers_with(head, line, CELL_NUMBER))
            return FALSE;
        if (fills_numbers_with(head, line, CELL_TEXT) && !head_line_has_values(line))
            return TRUE;
    }
    return FALSE;
}

/* Missing values alone are a row only if no name follows them. */
static gboolean starts_rows(const Head *head, size_t index)
{
    const HeadLine *line = line_at(head, index);
    if (line->width > 1 || line_cell(line, 0)->kind > CELL_MISSING)
        return fits_columns(head, line) && !is_above_header(head, index);
    while (++index < head->lines->len && head->width == 1)
        if (!line_at(head, index)->comment &&
            line_cell(line_at(head, index), 0)->kind > CELL_MISSING)
            return fits_columns(head, line_at(head, index));
    return head->width == 1;
}

static size_t find_first_row(const Head *head, int header_option)
{
    size_t first = 0, earlier = 0;
    for (; first < head->lines->len; first++) {
        const HeadLine *line = line_at(head, first);
        if (line->comment)
            continue;
        gboolean header = earlier == 0 && header_option == HEADER_YES;
        header |= header_option != HEADER_NO && earlier == 0 && head_is_numbered_header(head, line);
        if (!header && starts_rows(head, first))
            break;
        earlier++;
    }
    return first;
}

static void gather_rows(Head *head, size_t first)
{
    forget_columns(head);
    for (size_t i = first; i < head->lines->len; i++)
        if (!line_at(head, i)->comment && (i == first || holds_data(head, line_at(head, i))))
            g_ptr_array_add(head->rows, line_at(head, i));
    profile_columns(head);
}

gboolean head_line_has_values(const HeadLine *line)
{
    for (size_t i = 0; i < line->width && !line->comment; i++) {
        const char *text = line->cells[i].text;
        if (line->cells[i].kind > CELL_TEXT || is_spreadsheet_error(span_of(text)))
            return TRUE;
        /* Alone on its line, "about 5" is a damaged value; "m/s2" is a unit. */
        gunichar before = ' ';
        for (; *text && line->width == 1;
             before = g_utf8_get_char(text), text = g_utf8_next_char(text))
            if (g_unichar_isdigit(g_utf8_get_char(text)) && !g_unichar_isalnum(before) &&
                before != '^' && before != '_')
                return TRUE;
    }
    return FALSE;
}

gboolean head_analyse(Head *head, const SeriesOptions *options)
{
    head->separator = choose_separator(head, options->separator);
    split_lines(head);

    /* The later lines show what a row looks like, whatever stands above the table. */
    head->numberless = FALSE;
    head->numberless = count_data(head) == 0;
    size_t total = count_data(head), first = 0;
    if (total == 0)
        return FALSE;
    for (size_t passed = 0; !holds_data(head, line_at(head, first)) || passed++ < total / 2;)
        first++;
    gather_rows(head, first);
    first = find_first_row(head, options->header);
    if (first == head->lines->len)
        return FALSE;

    head->header = options->header == HEADER_NO ? NULL : header_choose(head, first);
    /* Between the header and the first good row, a line with a value is a bad row. */
    while (first > 0 && head->header && line_at(head, first - 1) > head->header &&
           head_line_has_values(line_at(head, first - 1)))
        first--;
    gather_rows(head, first);
    head->lines_above = 0;
    for (size_t i = 0; i < first; i++)
        head->lines_above += !line_at(head, i)->comment && line_at(head, i) != head->header;
    header_name_columns(head, first);
    return TRUE;
}

gboolean head_is_counter(const Head *head, size_t column)
{
    double first = head_cell(head, 0, column)->number;
    for (size_t row = 0; row < head->rows->len; row++)
        if (head_cell(head, row, column)->number != round(first) + (double)row)
            return FALSE;
    return TRUE;
}

gboolean head_is_clock_suffix(const Head *head, size_t column)
{
    if (column == 0 || column >= head->width || head->columns[column - 1].kind != CELL_CLOCK)
        return FALSE;
    const HeadCell *cell = head_cell(head, 0, column);
    gboolean offset = *cell->text && strchr("+-", *cell->text) && strlen(cell->text) >= 5 &&
                      (strchr(cell->text, ':') || cell->text[1] == '0') &&
                      !strpbrk(cell->text, ".,");
    g_autofree char *joined = g_strconcat("1:00 ", cell->text, NULL);
    Stamp stamp;
    return (offset || cell->kind == CELL_TEXT) && stamp_scan(span_of(joined), &stamp) &&
           stamp.count == 0 && (stamp.zoned || g_ascii_tolower(cell->text[1]) == 'm');
}
