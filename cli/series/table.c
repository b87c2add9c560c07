#include "series/table.h"

#include "app/error.h"

enum {
    HEAD_LINES = 256,
    HEAD_BYTES = 2 << 20,
    HEAD_COMMENTS = 4096,
    LINES_IN_A_CELL = 100
};

static gboolean is_json(Span line)
{
    if (span_length(line) > 1 && memcmp(line.start, "[{", 2) == 0)
        line.start++;
    return span_is(line, "{") || span_is(line, "[") ||
           (span_length(line) > 1 &&
            (memcmp(line.start, "{\"", 2) == 0 || memcmp(line.start, "[[", 2) == 0));
}

/* A spreadsheet's cell can hold line breaks, which leave its quote open. */
static gboolean ends_inside_quotes(Span line)
{
    gboolean open = FALSE;
    char before = ',';
    for (const char *at = line.start; at < line.end; before = *at++)
        if (*at == '"' && (open || strchr(",;\t|\"", before)))
            open = !open;
    return open;
}

static gboolean next_line(Table *table, GError **error)
{
    gboolean found = text_file_next_line(table->file, &table->text, error);
    table->line = text_file_line_number(table->file);
    return found;
}

static gboolean fail_open_quote(const Table *table, GError **error)
{
    return fail_data(error, "%s: line %zu: a quote is never closed", text_file_name(table->file),
                     table->line);
}

/* Adds the lines that the last cell runs over. */
static gboolean close_quotes(Table *table, GError **error)
{
    if (line_is_blank(table->text))
        return TRUE;
    for (size_t lines = 1; ends_inside_quotes(table->text); lines++) {
        if (lines < LINES_IN_A_CELL && span_length(table->text) < SERIES_MAX_LINE &&
            text_file_extend_line(table->file, &table->text, error))
            continue;
        return !*error && fail_open_quote(table, error);
    }
    return TRUE;
}

/* pandas writes a missing value as "" when it is alone on its line. */
static gboolean is_quoted_nothing(Span line)
{
    return span_is(line, "\"\"");
}

static gboolean has_numbers(const Head *head)
{
    for (size_t column = 0; column < head->width; column++)
        if (head->columns[column].kind == CELL_NUMBER)
            return TRUE;
    return FALSE;
}

static gboolean read_head(Table *table, const SeriesOptions *options, gboolean live, GError **error)
{
    size_t lines = 0, bytes = 0;
    while (lines < HEAD_LINES && bytes < HEAD_BYTES && next_line(table, error) &&
           close_quotes(table, error)) {
        Span text = span_trim(table->text);
        gboolean blank = line_is_blank(text) && !is_quoted_nothing(text);
        gboolean comment = blank && span_has(text, '#');
        if (blank && (!comment || table->line > HEAD_COMMENTS))
            continue;
        if (lines == 0 && is_json(text))
            return fail_data(error, "%s is JSON, not a table; save its values as CSV",
                             text_file_name(table->file));
        head_add_line(&table->head, table->text, table->line, comment);
        if (comment)
            continue;
        lines++;
        bytes += span_length(text);
        if (live && head_analyse(&table->head, options) && has_numbers(&table->head))
            return TRUE;
    }
    if (*error)
        return FALSE;
    const char *name = text_file_name(table->file);
    if (lines == 0)
        return fail_data(error, "%s is empty", name);
    const HeadLine *last = &g_array_index(table->head.lines, HeadLine, table->head.lines->len - 1);
    if (!head_analyse(&table->head, options))
        return fail_data(error, "%s has no rows of numbers; line %zu is \"%.*s\"", name,
                         last->number, SPAN_QUOTED(span_of(last->text)));
    return TRUE;
}

gboolean table_open(Table *table, const char *path, const SeriesOptions *options, gboolean live,
                    GError **error)
{
    *table = (Table){.file = text_file_open(path, SERIES_MAX_LINE, error), .live = live};
    head_init(&table->head);
    if (!table->file)
        return FALSE;
    text_file_hold(table->file);
    if (!read_head(table, options, live && text_file_is_live(table->file), error))
        return FALSE;
    text_file_rewind(table->file);
    if (live)
        text_file_forgive_noise(table->file);
    if (table->head.width > SERIES_MAX_COLUMNS)
        return fail_data(error, "%s has more than the limit of %d columns; a series runs down one",
                         text_file_name(table->file), SERIES_MAX_COLUMNS);

    size_t first = ((const HeadLine *)table->head.rows->pdata[0])->number;
    while (text_file_line_number(table->file) + 1 < first &&
           text_file_next_line(table->file, &table->text, error))
        continue;
    return !*error;
}

void table_clear(Table *table)
{
    g_clear_pointer(&table->file, text_file_free);
    head_clear(&table->head);
    cells_clear(&table->cells);
}

static gboolean holds_no_row(const Table *table)
{
    Span text = table->text;
    if (!span_is_empty(text) && (g_ascii_isdigit(*text.start) || *text.start == '-'))
        return FALSE;
    if (line_is_blank(text))
        return !(table->head.width == 1 && is_quoted_nothing(text));
    const HeadLine *header = table->head.header;
    /* Files that were joined repeat their header, unless that could be data. */
    return header && header->width > 0 && header->cells[header->width - 1].kind == CELL_TEXT &&
           span_equal(text, span_of(header->text));
}

gboolean table_next_row(Table *table, GError **error)
{
    for (size_t skipped = 0; next_line(table, error); skipped++) {
        if (holds_no_row(table))
            continue;
        table->lines_skipped += skipped;
        size_t length = span_length(table->text);
        /* A feed cannot wait to see whether a stray quote is ever closed. */
        gboolean open = !cells_split(&table->cells, table->text, table->head.separator);
        table->torn = open && table->live;
        if (open && !table->live && !close_quotes(table, error))
            return FALSE;
        if (span_length(table->text) != length)
            cells_split(&table->cells, table->text, table->head.separator);
        return TRUE;
    }
    return FALSE;
}

gboolean table_check_width(const Table *table, GError **error)
{
    if (table->torn)
        return fail_open_quote(table, error);
    size_t width = table->head.width, count = table->cells.count;
    if (count >= table->head.least_width && (count <= width || cells_width(&table->cells) <= width))
        return TRUE;
    const char *hint = count > width && table->head.separator == ','
                           ? "; a number with a comma in it needs quotes"
                           : "";
    return fail_data(error, "%s: line %zu has %zu cell%s, but the table has %zu column%s%s",
                     text_file_name(table->file), table->line, count, plural(count), width,
                     plural(width), hint);
}

char *table_describe_column(const Table *table, size_t column)
{
    Span name = span_of(table->head.columns[column].name);
    if (span_is_empty(name))
        return g_strdup_printf("column %zu", column + 1);
    return g_strdup_printf("column %zu (\"%.*s\")", column + 1, SPAN_QUOTED(name));
}

gboolean table_fail_at(const Table *table, size_t column, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *place = table_describe_column(table, column);
    Span cell = cells_at(&table->cells, column);
    return fail_data(error, "%s: line %zu, %s: \"%.*s\" %s", text_file_name(table->file),
                     table->line, place, SPAN_QUOTED(cell), cause);
}
