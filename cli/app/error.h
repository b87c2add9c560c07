/* How commands fail and talk to the user. A function that can fail returns FALSE or NULL and sets a
 * GError; main() prints it and turns its code into the exit status. */
#ifndef CLI_APP_ERROR_H
#define CLI_APP_ERROR_H

#include <glib.h>
#include <tdafeat/core.h>

#define CLI_ERROR (cli_error_quark())
GQuark cli_error_quark(void);

typedef enum {
    CLI_ERROR_DATA,    /* exit 1, as for an error of any other domain */
    CLI_ERROR_USAGE,   /* exit 2 */
    CLI_ERROR_STOPPED, /* ends by the signal that asked it to stop */
    CLI_ERROR_CLOSED   /* nobody reads the output any more: exit 0, in silence */
} CliError;

/* These set the error and return FALSE. */
gboolean fail_data(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
gboolean fail_usage(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* "cannot ACTION PATH: " and the text of `number`, an errno. */
gboolean fail_system(GError **error, int number, const char *action, const char *path);

/* TRUE for TDAFEAT_OK; otherwise fails with the context's message. A refused argument is bad usage
 * and anything else is bad data. */
gboolean check(tdafeat_context *context, tdafeat_status status, GError **error);

/* One line on standard error, after "tdafeat: ". Control characters are made harmless. */
void note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "s" unless the count is 1. */
const char *plural(size_t count);

#endif
