/* Cells that hold a date, a time of day or an epoch, read with no locale and no local zone. */
#ifndef CLI_SERIES_STAMP_H
#define CLI_SERIES_STAMP_H

#include "series/times.h"
#include "text/span.h"

typedef enum {
    ORDER_DMY,
    ORDER_MDY,
    ORDER_YMD,
    DATE_ORDERS
} DateOrder;

typedef struct {
    int value, digits;
} DateField;

/* What a cell says, before the order of its date is known. */
typedef struct {
    DateField fields[3];
    int count;       /* 0 for a time of day alone */
    int named_month; /* from 1; 0 if the month is one of the fields */
    gboolean has_clock, zoned;
    gint64 clock; /* nanoseconds since midnight */
    int offset;   /* seconds ahead of UTC */
    Span minutes; /* the part of the cell that is MM:SS and any fraction, if there is one */
} Stamp;

/* Whether the cell has the shape of a date, a time of day or both. */
gboolean stamp_scan(Span cell, Stamp *stamp);

/* Whether the text has a year in it, or a month's name and a number. */
gboolean stamp_resembles_date(const char *text);

TimeKind stamp_kind(const Stamp *stamp);

/* A year of two digits is taken to be from 1950 to 2049. */
gboolean stamp_lacks_century(const Stamp *stamp);

/* Whether the order decides what it means, as in 01/02/2024 and not in 2024-01-02. */
gboolean stamp_needs_order(const Stamp *stamp);

/* FALSE if there is no such day, or it is outside the years 1678 to 2261. */
gboolean stamp_time(const Stamp *stamp, DateOrder order, gint64 *time);

enum {
    STAMP_TEXT_SIZE = 128
};

/* Most rows of a long file differ from the row before only in their minutes and seconds, and
 * remembering the rest saves reading it. All zero remembers nothing. */
typedef struct {
    char text[STAMP_TEXT_SIZE];
    size_t length, minutes_start, minutes_end;
    gint64 hour;
    TimeKind kind;
} StampMemo;

void stamp_remember(StampMemo *memo, Span cell, const Stamp *stamp, gint64 time);
gboolean stamp_recall(const StampMemo *memo, Span cell, gint64 *time);

/* The nanoseconds in the unit (s, ms, us or ns) that makes `epoch` a date from 1979 to 2261; 0 if
 * none does. */
gint64 epoch_unit(double epoch);

/* The usual case, quickly: only digits, which are such a date in this unit. */
gboolean epoch_whole_time(Span cell, gint64 unit, gint64 *time);

/* Reads any count of `unit` nanoseconds, exactly. `rounded` is the cell as a double. */
gboolean epoch_time(Span cell, double rounded, gint64 unit, gint64 *time);

#endif
