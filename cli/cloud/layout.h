/* Where the numbers of a cloud file are, and how they are written. */
#ifndef CLI_CLOUD_LAYOUT_H
#define CLI_CLOUD_LAYOUT_H

#include "series/series.h"
#include "text/file.h"

typedef struct {
    char separator;
    unsigned decimal;   /* DECIMAL_POINT or DECIMAL_COMMA */
    Lines data;         /* from the first row of numbers */
    gboolean row_names; /* the first cell of a row is no number of it */
    gboolean dated;     /* and it is a time */
    GArray *labels;     /* of size_t, rising: the later columns that hold words */
    size_t *columns;    /* those of --column, from 0; NULL for all */
    size_t n_columns;
} CloudLayout;

void cloud_layout_clear(CloudLayout *layout);

/* Clear the layout whether or not this succeeds. Messages do not name the file. */
gboolean cloud_layout_find(CloudLayout *layout, Span text, const SeriesOptions *options,
                           GError **error);

#endif
