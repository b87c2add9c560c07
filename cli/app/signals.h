/* SIGINT, SIGTERM and SIGHUP ask the command to stop, so that it can clean up. Library calls hear
 * it through the cancel callback, and reading and writing check it by themselves. */
#ifndef CLI_APP_SIGNALS_H
#define CLI_APP_SIGNALS_H

#include <glib.h>

void signals_install(void);

/* Whether a signal has come. It is a tdafeat_cancel_fn, and ignores `user`. */
int signals_stop_requested(void *user);

/* FALSE, with CLI_ERROR_STOPPED, once a signal has come. */
gboolean signals_check(GError **error);

/* Ends the process by the signal that came, if one did, so that a calling shell stops too. */
void signals_reraise(void);

#endif
