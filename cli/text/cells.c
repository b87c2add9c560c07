#include "text/cells.h"

#include <csv.h>

void cells_clear(Cells *cells)
{
    if (cells->parser) {
        csv_free(cells->parser);
        g_free(cells->parser);
        g_string_free(cells->unquoted, TRUE);
    }
    g_free(cells->items);
    *cells = (Cells){0};
}

static inline void add_cell(Cells *cells, Span cell)
{
    if (cells->count == cells->capacity) {
        cells->capacity = 2 * cells->capacity + 16;
        cells->items = g_renew(Span, cells->items, cells->capacity);
    }
    cells->items[cells->count++] = span_trim(cell);
}

static void split_at_separator(Cells *cells, Span line, char separator)
{
    const char *found = NULL;
    while ((found = memchr(line.start, separator, span_length(line)))) {
        add_cell(cells, (Span){line.start, found});
        line.start = found + 1;
    }
    add_cell(cells, line);
}

static void split_at_spaces(Cells *cells, Span line)
{
    while (!span_is_empty(line = span_trim(line))) {
        const char *end = line.start;
        while (end < line.end && *end != ' ' && *end != '\t')
            end++;
        add_cell(cells, (Span){line.start, end});
        line.start = end;
    }
}

typedef struct {
    Cells *cells;
    gboolean spaced, finished;
} QuotedLine;

static void on_cell(void *text, size_t length, void *data)
{
    QuotedLine *line = data;
    if (!text && line->spaced) /* nothing between two spaces */
        return;
    GString *unquoted = line->cells->unquoted;
    const char *start = unquoted->str + unquoted->len;
    g_string_append_len(unquoted, text, (gssize)length);
    add_cell(line->cells, (Span){start, start + length});
}

static void on_line_end(int terminator G_GNUC_UNUSED, void *data)
{
    ((QuotedLine *)data)->finished = TRUE;
}

static gboolean split_quoted(Cells *cells, Span line, char separator)
{
    if (!cells->parser) {
        cells->parser = g_new(struct csv_parser, 1);
        csv_init(cells->parser, CSV_EMPTY_IS_NULL);
        cells->unquoted = g_string_new(NULL);
    }
    /* Room for the whole line, so that the cells never move. */
    g_string_truncate(g_string_set_size(cells->unquoted, span_length(line) + 1), 0);
    QuotedLine state = {cells, separator == ' ', FALSE};
    csv_set_delim(cells->parser, (unsigned char)separator);
    csv_parse(cells->parser, line.start, span_length(line), on_cell, on_line_end, &state);
    csv_parse(cells->parser, "\n", 1, on_cell, on_line_end, &state);
    csv_fini(cells->parser, NULL, NULL, NULL);
    return state.finished;
}

gboolean cells_split(Cells *cells, Span line, char separator)
{
    cells->count = 0;
    if (span_has(line, '"'))
        return split_quoted(cells, line, separator);
    /* With no quotes, cells can point into the line, which is several times faster. */
    if (separator == ' ')
        split_at_spaces(cells, line);
    else
        split_at_separator(cells, line, separator);
    return TRUE;
}

char cells_guess_separator(Span line)
{
    static const char separators[] = "\t;|, ";
    const char *best = strchr(separators, ' ');
    gboolean quoted = FALSE;
    for (const char *at = line.start; at < line.end; at++) {
        quoted ^= *at == '"';
        const char *found = quoted || g_ascii_isdigit(*at) ? NULL : strchr(separators, *at);
        if (found && found < best)
            best = found;
    }
    return *best;
}

gboolean line_is_blank(Span line)
{
    const char *at = line.start;
    while (at < line.end && (*at == ' ' || *at == '\t'))
        at++;
    if (at < line.end && *at == '#') /* but a spreadsheet's #N/A and #DIV/0! are cells */
        return !(line.end - at > 3 && (at[2] == '/' || line.end[-1] == '!') &&
                 g_ascii_isupper(at[1]));
    while (at < line.end && !g_ascii_isdigit(*at) && strchr(" \t,;|\"", *at))
        at++;
    return at == line.end;
}
