#include "app/error.h"

#include "app/progress.h"

#include <stdio.h>

G_DEFINE_QUARK(tdafeat_cli_error, cli_error)

G_GNUC_PRINTF(3, 0)
static void set_error(GError **error, CliError code, const char *format, va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(CLI_ERROR, (int)code, format, arguments));
}

gboolean fail_data(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, CLI_ERROR_DATA, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_usage(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set_error(error, CLI_ERROR_USAGE, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean fail_system(GError **error, int number, const char *action, const char *path)
{
    return fail_data(error, "cannot %s %s: %s", action, path, g_strerror(number));
}

gboolean check(tdafeat_context *context, tdafeat_status status, GError **error)
{
    if (status == TDAFEAT_OK)
        return TRUE;
    const char *message = context ? tdafeat_context_message(context) : "";
    CliError code = status == TDAFEAT_ERR_ARGUMENT    ? CLI_ERROR_USAGE
                    : status == TDAFEAT_ERR_CANCELLED ? CLI_ERROR_STOPPED
                                                      : CLI_ERROR_DATA;
    g_set_error_literal(error, CLI_ERROR, (int)code,
                        *message ? message : tdafeat_status_text(status));
    return FALSE;
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Messages quote the user's files, which must not be able to drive the terminal. */
    for (char *at = message; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    progress_clear();
    fprintf(stderr, "tdafeat: %s\n", message);
}

const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}
