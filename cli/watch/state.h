/* All that `watch` remembers, and the file that --state keeps it in. */
#ifndef CLI_WATCH_STATE_H
#define CLI_WATCH_STATE_H

#include "extract/monitoring.h"
#include "series/times.h"
#include "watch/bookmark.h"

/* One series of the feed. */
typedef struct {
    char *key; /* its value in the --by column; "" without one */
    tdafeat_stream *stream;
    tdafeat_monitor *monitor; /* or NULL */
    Bookmark bookmark;
} Watched;

typedef struct {
    tdafeat_context *context;
    int prepare_mode;
    MonitorOptions monitoring;
    char *columns; /* the names of those that are read */
    TimeKind time_kind;
    gboolean split;     /* by --by */
    GPtrArray *series;  /* of Watched, all with the same options */
    GHashTable *by_key; /* the same */
} WatchState;

WatchState *watch_state_new(tdafeat_context *context);
void watch_state_free(WatchState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WatchState, watch_state_free)

/* The series of that key, which is made with these options if it is new. */
Watched *watch_state_series(WatchState *state, const char *key, const tdafeat_extractor *extractor,
                            GError **error);

/* Fills a new state. A file that does not exist leaves it empty. */
gboolean watch_state_load(WatchState *state, const char *path, GError **error);

/* Replaces the file whole or not at all. */
gboolean watch_state_save(const WatchState *state, const char *path, GError **error);

#endif
