/* One run of `watch`: lines in, rows out, and the state saved on the way. */
#ifndef CLI_WATCH_SESSION_H
#define CLI_WATCH_SESSION_H

#include "watch/settings.h"

gboolean watch_run(const WatchOptions *options, tdafeat_context *context, GError **error);

#endif
