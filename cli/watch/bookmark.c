#include "watch/bookmark.h"

/* In seconds: no change of clock or zone goes back further. */
static const double LONGEST_STEP_BACK = 26 * 3600.0;

/* A replay that has passed the last line without meeting a latest time far ahead of it never will:
 * that time was a mistake, and waiting for it would skip every new line. */
static gboolean left_out_latest(const Bookmark *bookmark, TimeKind kind)
{
    return bookmark->met_last && bookmark->skipped_since == 0 &&
           time_seconds(kind, bookmark->latest) - time_seconds(kind, bookmark->last) >
               LONGEST_STEP_BACK;
}

static gboolean is_old(const Bookmark *bookmark, TimeKind kind, gint64 time)
{
    /* A feed that begins after the last line goes on from it, even behind the latest time. */
    if (time > bookmark->last && (bookmark->skipped == 0 || left_out_latest(bookmark, kind)))
        return FALSE;
    return time <= bookmark->latest && bookmark->skipped_since < bookmark->since;
}

gboolean bookmark_skips(Bookmark *bookmark, TimeKind kind, gint64 time)
{
    bookmark->caught_up = bookmark->caught_up || !is_old(bookmark, kind, time);
    if (bookmark->caught_up)
        return FALSE;
    bookmark->skipped++;
    bookmark->met_last |= time == bookmark->last;
    bookmark->skipped_since += bookmark->skipped_since > 0 || time == bookmark->latest;
    return TRUE;
}

void bookmark_advance(Bookmark *bookmark, gint64 time)
{
    if (bookmark->since == 0 || time > bookmark->latest) {
        bookmark->latest = time;
        bookmark->since = 0;
    }
    bookmark->since++;
    bookmark->last = time;
}
