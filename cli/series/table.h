/* The rows of a text table, one after another. */
#ifndef CLI_SERIES_TABLE_H
#define CLI_SERIES_TABLE_H

#include "series/head.h"
#include "text/cells.h"
#include "text/file.h"

typedef struct {
    TextFile *file;
    Head head;
    gboolean live;
    /* The current row. */
    Span text;
    Cells cells;
    gboolean torn; /* it ends inside quotes */
    size_t line;
    size_t lines_skipped; /* empty rows, comments and repeated headers, between rows of data */
} Table;

/* Reads the first lines. A `live` table on a pipe waits only for its first row. Clear the table
 * whether or not this succeeds. */
gboolean table_open(Table *table, const char *path, const SeriesOptions *options, gboolean live,
                    GError **error);
void table_clear(Table *table);

/* FALSE at the end, and on failure, which sets the error. */
gboolean table_next_row(Table *table, GError **error);

/* Fails if the row has more cells than the table, or has lost some. */
gboolean table_check_width(const Table *table, GError **error);

/* 'column 5 ("close")' */
char *table_describe_column(const Table *table, size_t column);

/* Fails with the file, line and column, the cell in quotes, and then `format`. */
gboolean table_fail_at(const Table *table, size_t column, GError **error, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

#endif
