#include "cloud/rows.h"

#include "app/error.h"
#include "app/signals.h"
#include "cloud/layout.h"
#include "series/amount.h"
#include "text/cells.h"
#include "text/numbers.h"

typedef struct {
    Rows *rows;
    CloudLayout layout;
    Cells cells;
    size_t value_capacity, row_capacity;
} Reader;

void rows_clear(Rows *rows)
{
    g_free(rows->name);
    g_free(rows->items);
    g_free(rows->values);
    *rows = (Rows){0};
}

gboolean rows_fail_too_large(const Rows *rows, GError **error)
{
    return fail_data(error, "%s is too large for the memory that is left", rows->name);
}

static gboolean grow(void **block, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return TRUE;
    void *larger = g_try_realloc_n(*block, needed + needed / 2, size);
    if (larger) {
        *block = larger;
        *capacity = needed + needed / 2;
    }
    return larger != NULL;
}

static inline const char *skip_padding(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at;
}

/* Reads a line of bare numbers in one pass, which is what large files hold. Returns how many there
 * are, or 0 if it holds anything else. */
static size_t scan_bare_numbers(const CloudLayout *layout, Span line, double *values)
{
    char decimal_mark = layout->decimal == DECIMAL_COMMA ? ',' : '.';
    size_t width = 0;
    for (const char *at = skip_padding(line.start, line.end); at < line.end;) {
        const char *end = number_scan(at, line.end, decimal_mark, &values[width++]);
        if (!end)
            return 0;
        at = skip_padding(end, line.end);
        if (at < line.end && *at == layout->separator)
            at = skip_padding(at + 1, line.end);
        else if (at < line.end &&
                 !(layout->separator == ' ' ? at > end
                                            : span_has((Span){end, at}, layout->separator)))
            return 0;
    }
    return width;
}

static gboolean parse_cells(Reader *reader, Span line, double *values, size_t *width,
                            GError **error)
{
    const CloudLayout *layout = &reader->layout;
    const char *name = reader->rows->name;
    if (!cells_split(&reader->cells, line, layout->separator))
        return fail_data(error, "%s: line %zu has an open quote", name, layout->data.number);
    size_t first = layout->row_names, label = 0;
    size_t end = layout->columns ? layout->n_columns : MAX(cells_width(&reader->cells), 1 + first);
    for (size_t i = first; i < end; i++) {
        if (label < layout->labels->len && i == g_array_index(layout->labels, size_t, label)) {
            label++;
            continue;
        }
        size_t column = layout->columns ? layout->columns[i] : i;
        Span cell = cells_at(&reader->cells, column);
        if (span_is_empty(cell))
            return fail_data(error, "%s: line %zu, column %zu is empty", name, layout->data.number,
                             column + 1);
        if (!amount_parse(cell, layout->decimal, &values[(*width)++]))
            return fail_data(error,
                             "%s: line %zu, column %zu: \"%.*s\" is not a number; see --column, "
                             "--separator and --decimal, or --format series",
                             name, layout->data.number, column + 1, SPAN_QUOTED(cell));
    }
    return *width > 0 || fail_data(error, "%s: line %zu has no numbers", name, layout->data.number);
}

static gboolean add_row(Reader *reader, Span line, GError **error)
{
    Rows *rows = reader->rows;
    const CloudLayout *layout = &reader->layout;
    size_t most = rows->n_values + span_length(line) / 2 + layout->n_columns + 2;
    if (!grow((void **)&rows->values, &reader->value_capacity, most, sizeof(double)) ||
        !grow((void **)&rows->items, &reader->row_capacity, rows->count + 1, sizeof(Row)))
        return rows_fail_too_large(rows, error);
    double *values = rows->values + rows->n_values;
    gboolean bare = !layout->columns && !layout->row_names && layout->labels->len == 0;
    size_t width = bare ? scan_bare_numbers(layout, line, values) : 0;
    if (width == 0 && !parse_cells(reader, line, values, &width, error))
        return FALSE;
    rows->items[rows->count++] = (Row){layout->data.number, width};
    rows->n_values += width;
    return signals_check(error);
}

gboolean rows_read(Rows *rows, const char *path, const SeriesOptions *options, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, SIZE_MAX, error);
    Span text, line;
    if (!file || !text_file_read_all(file, &text, error))
        return FALSE;
    rows->name = g_strdup(text_file_name(file));
    Reader reader = {.rows = rows};
    gboolean ok = cloud_layout_find(&reader.layout, text, options, error);
    if (!ok)
        g_prefix_error(error, "%s: ", rows->name);
    while (ok && lines_next(&reader.layout.data, &line))
        ok = line_is_blank(line) || add_row(&reader, line, error);
    if (ok && reader.layout.labels->len > 0)
        note("%s: %u column%s of words left out", rows->name, reader.layout.labels->len,
             plural(reader.layout.labels->len));
    if (ok && reader.layout.dated)
        note("%s: each row is read as a point; to embed a series, add --format series", rows->name);
    cells_clear(&reader.cells);
    cloud_layout_clear(&reader.layout);
    return ok;
}
