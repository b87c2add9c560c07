/* How far a series has been read, so that a feed which starts again can be skipped up to there. */
#ifndef CLI_WATCH_BOOKMARK_H
#define CLI_WATCH_BOOKMARK_H

#include "series/times.h"

/* All zero is a series that has had no line. One time would not do, since times can repeat (ticks)
 * and step back (a clock in autumn). */
typedef struct {
    gint64 last;   /* the time of the last line */
    gint64 latest; /* the greatest time of any */
    guint64 since; /* the lines from the first with that time on */

    /* Of this run alone. */
    gboolean caught_up, met_last;
    guint64 skipped, skipped_since;
} Bookmark;

/* Whether a line was taken in an earlier run. Once one was not, no later one was. */
gboolean bookmark_skips(Bookmark *bookmark, TimeKind kind, gint64 time);

void bookmark_advance(Bookmark *bookmark, gint64 time);

#endif
