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

/* The top bit of each byte of `word` that equals `byte`. */
static inline guint64 find_in_word(guint64 word, char byte)
{
    const guint64 ones = G_GUINT64_CONSTANT(0x0101010101010101), low_bits = 0x7F * ones;
    word ^= (guchar)byte * ones;
    return ~(((word & low_bits) + low_bits) | word | low_bits);
}

/* Looks at eight bytes at a time, which beats a memchr() for each short cell. Gives up, returning
 * FALSE, at a quote. */
static gboolean split_at_separator(Cells *cells, Span line, char separator)
{
    const char *at = line.start;
    for (guint64 word = 0; line.end - at >= (gssize)sizeof word; at += sizeof word) {
        memcpy(&word, at, sizeof word);
        word = GUINT64_FROM_LE(word);
        if (find_in_word(word, '"'))
            return FALSE;
        for (guint64 found = find_in_word(word, separator); found; found &= found - 1) {
            const char *end = at + __builtin_ctzll(found) / 8;
            add_cell(cells, (Span){line.start, end});
            line.start = end + 1;
        }
    }
    for (; at < line.end; at++) {
        if (*at == '"')
            return FALSE;
        if (*at == separator) {
            add_cell(cells, (Span){line.start, at});
            line.start = at + 1;
        }
    }
    add_cell(cells, line);
    return TRUE;
}

static gboolean split_at_spaces(Cells *cells, Span line)
{
    if (span_has(line, '"'))
        return FALSE;
    while (!span_is_empty(line = span_trim(line))) {
        const char *end = line.start;
        while (end < line.end && *end != ' ' && *end != '\t')
            end++;
        add_cell(cells, (Span){line.start, end});
        line.start = end;
    }
    return TRUE;
}

/* Gives up, returning FALSE, unless each quote stands at one end of a cell. */
static gboolean split_neatly_quoted(Cells *cells, Span line, char separator)
{
    cells->count = 0;
    for (const char *at = line.start;; at++) {
        gboolean quoted = at < line.end && *at == '"';
        const char *start = at += quoted;
        while (at < line.end && *at != '"' && (quoted || *at != separator))
            at++;
        if (quoted && at == line.end)
            return FALSE;
        add_cell(cells, (Span){start, at});
        at += quoted;
        if (at == line.end || *at != separator)
            return at == line.end;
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
    cells->count = 0;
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
    /* With no quote inside a cell, cells can point into the line, which is several times faster. */
    cells->quoted = !(separator == ' ' ? split_at_spaces(cells, line)
                                       : split_at_separator(cells, line, separator));
    return !cells->quoted || (separator != ' ' && split_neatly_quoted(cells, line, separator)) ||
           split_quoted(cells, line, separator);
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

gboolean is_spreadsheet_error(Span text)
{
    static const char *const errors[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#REF!", "#NAME?",
                                         "#NUM!", "#NULL!",  "#NV",     "#WERT!"};
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        if (span_length(text) >= strlen(errors[i]) &&
            memcmp(text.start, errors[i], strlen(errors[i])) == 0)
            return TRUE;
    return FALSE;
}

gboolean line_is_blank(Span line)
{
    const char *at = line.start;
    while (at < line.end && (*at == ' ' || *at == '\t'))
        at++;
    if (line.end - at >= 3 && memcmp(at, "```", 3) == 0)
        return TRUE;
    if (at < line.end && *at == '#')
        return !is_spreadsheet_error((Span){at, line.end});
    while (at < line.end && !g_ascii_isdigit(*at) && strchr(" \t,;|\"", *at))
        at++;
    return at == line.end;
}
