#include "extract/monitoring.h"

#include "app/error.h"
#include "output/csv.h"

#include <math.h>

enum {
    DRIVERS = 3
};

void monitor_options_add(MonitorOptions *options, Arguments *arguments)
{
    *options = (MonitorOptions){.tolerance = 1};
    ARGUMENTS_ADD(arguments,
                  option_flag("monitor", &options->enabled,
                              "Score each row against the first ones, and raise alarms"),
                  option_size("baseline", &options->baseline, "ROWS",
                              "Rows that the monitor takes for normal (follows the windows)"),
                  option_real("tolerance", &options->tolerance, "FACTOR",
                              "Multiplies the alarm threshold (1)"));
}

gboolean monitor_options_check(const MonitorOptions *options, const Arguments *arguments,
                               GError **error)
{
    if (!options->enabled &&
        (arguments_given(arguments, "baseline") || arguments_given(arguments, "tolerance")))
        return fail_usage(error, "--baseline and --tolerance need --monitor");
    return TRUE;
}

tdafeat_monitor *monitor_open(const MonitorOptions *options, tdafeat_context *context,
                              const tdafeat_extractor *extractor, GError **error)
{
    g_autoptr(tdafeat_monitor) monitor = NULL;
    tdafeat_status status = tdafeat_monitor_new(context, tdafeat_extractor_columns(extractor),
                                                tdafeat_extractor_overlap(extractor), &monitor);
    if (status == TDAFEAT_OK)
        status = tdafeat_monitor_set_baseline(monitor, options->baseline);
    if (status == TDAFEAT_OK)
        status = tdafeat_monitor_set_tolerance(monitor, options->tolerance);
    return check(context, status, error) ? g_steal_pointer(&monitor) : NULL;
}

void monitor_write_names(Output *output)
{
    static const char *const names[] = {"score", "change", "threshold", "alarm", "drivers"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        csv_text(output, names[i]);
}

void monitor_write_cells(Output *output, const tdafeat_monitor *monitor, GStrv column_names)
{
    gboolean ready = tdafeat_monitor_ready(monitor), alarm = tdafeat_monitor_alarm(monitor) != 0;
    csv_number(output, ready ? tdafeat_monitor_score(monitor) : NAN);
    csv_number(output, ready ? tdafeat_monitor_change(monitor) : NAN);
    csv_number(output, ready ? tdafeat_monitor_threshold(monitor) : NAN);
    csv_size(output, (size_t)alarm);

    size_t columns[DRIVERS];
    size_t count = alarm ? tdafeat_monitor_drivers(monitor, columns, NULL, DRIVERS) : 0;
    char *names[DRIVERS + 1] = {NULL};
    for (size_t i = 0; i < count; i++)
        names[i] = column_names[columns[i]];
    g_autofree char *drivers = g_strjoinv(" ", names);
    csv_text(output, drivers);
}
