/* A progress bar on standard error, drawn only on a terminal and only once a job proves slow. Any
 * thread may call these. */
#ifndef CLI_APP_PROGRESS_H
#define CLI_APP_PROGRESS_H

#include <stddef.h>

/* Names the job and restarts its clock. */
void progress_start(const char *label);

/* Reports progress. It is a tdafeat_progress_fn, and ignores `user`. */
void progress_report(void *user, size_t done, size_t total);

/* Takes the bar off the screen, until the next report. */
void progress_clear(void);

#endif
