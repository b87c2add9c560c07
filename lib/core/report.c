/* Kept apart from the public functions, so that the second library can link a private copy. */
#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void tdf_set_message(tdafeat_context *context, const char *format, ...)
{
    char text[sizeof context->message] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(context->message, text, sizeof text);
}

tdafeat_status tdf_poll(tdafeat_context *context)
{
    if (context->cancel && context->cancel(context->cancel_user))
        return tdf_fail(context, TDAFEAT_ERR_CANCELLED, "cancelled");
    return TDAFEAT_OK;
}

void tdf_report_progress(tdafeat_context *context, size_t done, size_t total)
{
    if (context->progress)
        context->progress(context->progress_user, done, total);
}
