/* Splits a line into cells, without their quotes and padding. */
#ifndef CLI_TEXT_CELLS_H
#define CLI_TEXT_CELLS_H

#include "text/span.h"

typedef struct {
    Span *items; /* valid until the next split, and while the line is */
    size_t count;
    gboolean quoted; /* the line has a quote */
    /* private */
    size_t capacity;
    GString *unquoted;
    struct csv_parser *parser;
} Cells;

/* Start with `g_auto(Cells) cells = {0}`, and reuse it from line to line. */
void cells_clear(Cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, cells_clear)

/* A space as `separator` stands for any run of spaces and tabs. Returns FALSE if a quote is still
 * open at the end of the line. */
gboolean cells_split(Cells *cells, Span line, char separator);

/* The cell, or an empty one past the end of the line. */
static inline Span cells_at(const Cells *cells, size_t index)
{
    return index < cells->count ? cells->items[index] : span_of("");
}

/* The number of cells up to the last that is not empty. */
static inline size_t cells_width(const Cells *cells)
{
    size_t width = cells->count;
    while (width > 0 && span_is_empty(cells->items[width - 1]))
        width--;
    return width;
}

/* The separator that a line of data suggests: the first of tab, semicolon, bar and comma that it
 * holds outside quotes, or else a space. */
char cells_guess_separator(Span line);

/* Whether the text starts as #N/A or #DIV/0! does, which is no comment. */
gboolean is_spreadsheet_error(Span text);

/* Whether a line is a comment, which starts with "#", or a Markdown fence, or holds nothing but
 * separators, quotes and padding. */
gboolean line_is_blank(Span line);

#endif
