#include "watch/bookmark.h"

static gboolean is_old(const Bookmark *bookmark, gint64 time)
{
    /* A feed that begins after the last line goes on from it, even behind the latest time. */
    if (bookmark->skipped == 0 && time > bookmark->last)
        return FALSE;
    return time <= bookmark->latest && bookmark->skipped_since < bookmark->since;
}

gboolean bookmark_skips(Bookmark *bookmark, gint64 time)
{
    bookmark->caught_up = bookmark->caught_up || !is_old(bookmark, time);
    if (bookmark->caught_up)
        return FALSE;
    bookmark->skipped++;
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
