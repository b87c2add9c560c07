/* The times of samples, and how they are written. */
#ifndef CLI_SERIES_TIMES_H
#define CLI_SERIES_TIMES_H

#include "output/output.h"

#define TIME_SECOND G_GINT64_CONSTANT(1000000000)
#define TIME_DAY (86400 * TIME_SECOND)
#define TIME_EPOCH_JULIAN_DAY 719163 /* 1970-01-01, as a GDate counts days */

/* A time is a gint64, and later is greater. */
typedef enum {
    TIME_NONE,
    TIME_CLOCK,  /* nanoseconds since 1970, on a clock whose zone is not given */
    TIME_ZONED,  /* nanoseconds since 1970, UTC */
    TIME_OF_DAY, /* nanoseconds since midnight, with no date */
    TIME_NUMBER  /* a plain number in the file's own unit; time_seconds() gives it back */
} TimeKind;

typedef struct {
    TimeKind kind;
    int decimals; /* of a second, at least: pandas wants one spelling for a whole column */
} TimeStyle;

enum {
    TIME_TEXT_SIZE = 40
};

static inline gboolean time_has_date(TimeKind kind)
{
    return kind == TIME_CLOCK || kind == TIME_ZONED;
}

gint64 time_from_number(double number);
double time_seconds(TimeKind kind, gint64 time);

/* The decimals of a second that it needs: 0, 3, 6 or 9. */
int time_decimals(gint64 time);

/* Writes ISO 8601, or the number, and a NUL. Returns the place of the NUL. */
char *time_format(char text[TIME_TEXT_SIZE], TimeStyle style, gint64 time);

/* A length of time in seconds, as "34 h". */
char *time_span_text(TimeKind kind, double span);

/* A cell of CSV. */
void csv_time(Output *output, TimeStyle style, gint64 time);

#endif
