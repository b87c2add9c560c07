/* Notices that a table holds several series, by watching the columns that could name them. */
#ifndef CLI_SERIES_LABELS_H
#define CLI_SERIES_LABELS_H

#include "series/columns.h"

enum {
    WATCHED_LABELS = 8
};

typedef struct {
    size_t column;
    gboolean names_series; /* by its name, such as "symbol" */
    guint64 previous;      /* a hash of its last cell */
    size_t changed_at;     /* the first line on which it changed, or 0 */
    size_t splits;         /* how often it changed while the time did not */
} Label;

typedef struct {
    Label items[WATCHED_LABELS];
    size_t count;
    size_t rows, same_times;
} Labels;

/* Watches nothing if --by is given. */
void labels_init(Labels *labels, const Head *head, const Columns *columns,
                 const SeriesOptions *options);

void labels_watch(Labels *labels, const Table *table, gboolean same_time);

/* Fails if the rows so far are of several series. `overlapping` says that the table goes over the
 * same times more than once. */
gboolean labels_check(const Labels *labels, const Table *table, gboolean overlapping,
                      GError **error);

#endif
