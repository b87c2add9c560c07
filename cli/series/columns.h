/* Which columns of a table hold the time, the values and the name of the series. */
#ifndef CLI_SERIES_COLUMNS_H
#define CLI_SERIES_COLUMNS_H

#include "series/table.h"

#define NO_COLUMN SIZE_MAX

typedef enum {
    SOURCE_NONE,
    SOURCE_STAMP, /* a date, a clock and its AM, PM or zone, in one or several columns */
    SOURCE_EPOCH,
    SOURCE_SERIAL, /* a spreadsheet's day number */
    SOURCE_NUMBER
} TimeSource;

typedef struct {
    TimeSource source;
    size_t columns[7], count;
    size_t clock_digits; /* of a clock that is written as a whole number, such as 930 */
    gboolean lacks_day;  /* 202401 */
    gint64 epoch_unit;
    int direction; /* of the first rows: 1 or -1 if they keep to one, else 0 */
} TimeColumns;

typedef struct {
    TimeColumns time;
    size_t *values, channels;
    gboolean prices, has_bars;
    size_t bars[BAR_FIELDS];
    size_t by; /* or NO_COLUMN */
} Columns;

/* Fills `columns`; free its values whether or not this succeeds. */
gboolean columns_choose(Columns *columns, const Table *table, const SeriesOptions *options,
                        GError **error);

gboolean columns_is_time(const Columns *columns, size_t column);
gboolean columns_is_value(const Columns *columns, size_t column);

/* The column that `option` names or numbers as `wanted`. */
gboolean columns_find(const Table *table, const char *option, const char *wanted, size_t *column,
                      GError **error);

/* '1 "time", 2 "open", ...' */
char *columns_list(const Head *head);

/* Chooses columns->time among those that are not values; `wanted` is --time-column. */
gboolean time_columns_choose(Columns *columns, const Table *table, const char *wanted,
                             GError **error);

#endif
