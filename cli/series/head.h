/* The shape of a table, from its first lines: the separator, the names, and where the data starts.
 */
#ifndef CLI_SERIES_HEAD_H
#define CLI_SERIES_HEAD_H

#include "series/names.h"
#include "series/series.h"
#include "text/span.h"

#define SEPARATOR_NONE '\x1f' /* a byte that no table holds */

typedef enum {
    CELL_EMPTY,
    CELL_MISSING, /* a word for "no value" */
    CELL_TEXT,
    CELL_CLOCK,
    CELL_DATE,
    CELL_NUMBER,
    CELL_KINDS
} CellKind;

typedef struct {
    char *text;
    CellKind kind;
    double number; /* NaN if it is none */
} HeadCell;

typedef struct {
    char *text;
    size_t number;
    gboolean comment;
    HeadCell *cells;
    size_t count; /* of its cells */
    size_t width; /* up to the last cell that is not empty */
} HeadLine;

typedef struct {
    char *name; /* "" if it has none */
    Meaning meaning;
    CellKind kind; /* of most of its cells, the missing ones aside */
} Column;

typedef struct {
    GArray *lines; /* of HeadLine: all but the empty ones */

    /* What head_analyse() finds. */
    char separator;
    gboolean numberless; /* so dates alone mark the rows, for a message to name a cell of them */
    Column *columns;
    size_t width;
    size_t least_width; /* a row with fewer cells has lost some */
    const HeadLine *header;
    size_t lines_above; /* titles and further header rows, which hold no data */
    GPtrArray *rows;    /* the HeadLines of data */
} Head;

/* The byte that --separator names, or NUL for auto. */
char separator_of_option(int option);

void head_init(Head *head);
void head_clear(Head *head);
void head_add_line(Head *head, Span text, size_t number, gboolean comment);

/* FALSE if the lines hold no row of data. It can be called again when there are more. */
gboolean head_analyse(Head *head, const SeriesOptions *options);

/* pandas names its columns 0, 1, 2 if nobody else does, and leaves its index unnamed. */
gboolean head_is_numbered_header(const Head *head, const HeadLine *line);

/* Whether a line has any number or time, even a damaged one. */
gboolean head_line_has_values(const HeadLine *line);

/* A cell of the rows of data; an empty one past the end of its line. */
const HeadCell *head_cell(const Head *head, size_t row, size_t column);

/* Whether the column counts the rows: 0, 1, 2 and so on, from any start. */
gboolean head_is_counter(const Head *head, size_t column);

/* Whether the column is the AM, PM or zone of the clock before it. */
gboolean head_is_clock_suffix(const Head *head, size_t column);

#endif
