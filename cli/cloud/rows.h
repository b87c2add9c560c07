/* A text file as rows of numbers, of any lengths. Its title, header and labels are left out. */
#ifndef CLI_CLOUD_ROWS_H
#define CLI_CLOUD_ROWS_H

#include "series/series.h"

typedef struct {
    size_t line, width;
} Row;

typedef struct {
    char *name; /* of the file, for messages */
    Row *items;
    size_t count;
    double *values; /* row after row */
    size_t n_values;
} Rows;

/* Start with `g_auto(Rows) rows = {0}`. */
void rows_clear(Rows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_clear)

/* There is at least one row, and none is empty. */
gboolean rows_read(Rows *rows, const char *path, const SeriesOptions *options, GError **error);

gboolean rows_fail_too_large(const Rows *rows, GError **error);

#endif
