/* --monitor and its columns, for features and watch. */
#ifndef CLI_EXTRACT_MONITORING_H
#define CLI_EXTRACT_MONITORING_H

#include "extract/grid.h"
#include "output/output.h"

#include <tdafeat/monitor.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_monitor, tdafeat_monitor_free)

typedef struct {
    gboolean enabled;
    size_t baseline; /* 0: the library's */
    double tolerance;
} MonitorOptions;

/* Sets the defaults and adds the options. */
void monitor_options_add(MonitorOptions *options, Arguments *arguments);

/* Refuses the monitor's options without --monitor. */
gboolean monitor_options_check(const MonitorOptions *options, const Arguments *arguments,
                               GError **error);

/* A monitor for the extractor's rows. */
tdafeat_monitor *monitor_open(const MonitorOptions *options, tdafeat_context *context,
                              const tdafeat_extractor *extractor, GError **error);

/* The cells score, change, threshold, alarm and drivers, for the row that was pushed last. The
 * first three are empty during the baseline, and the drivers unless there is an alarm. */
void monitor_write_names(Output *output);
void monitor_write_cells(Output *output, const tdafeat_monitor *monitor, GStrv column_names);

#endif
