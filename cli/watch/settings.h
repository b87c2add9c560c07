/* The options of `watch`, and how they combine with the input and a saved state. */
#ifndef CLI_WATCH_SETTINGS_H
#define CLI_WATCH_SETTINGS_H

#include "extract/preparation.h"
#include "watch/state.h"

typedef struct {
    const char *input, *output, *state;
    double save_every; /* seconds */
    SeriesOptions series;
    GridOptions grid;
    PrepareOptions prepare;
    MonitorOptions monitor;
    gboolean rows_specified; /* an option of the last three was given */
} WatchOptions;

/* Gives the extractor to use, once the first sample has shown what the input is. That is
 * `asked_for`, with its preparation, if the state is empty. Otherwise it is the state's, which must
 * suit the input, and the options if any were specified. */
const tdafeat_extractor *watch_settle(const WatchOptions *options, const SeriesFile *file,
                                      tdafeat_extractor *asked_for, WatchState *state,
                                      GError **error);

#endif
