/* The picture of a series with its features over time under it. It keeps only what a picture can
 * show, so its memory does not grow with the rows. */
#ifndef CLI_EXTRACT_PLOT_H
#define CLI_EXTRACT_PLOT_H

#include "extract/monitoring.h"
#include "series/series.h"

typedef struct FeaturePlot FeaturePlot;

/* Draws the file's series as they are now, so call it before anything prepares them in place. */
FeaturePlot *feature_plot_new(const SeriesFile *file, GStrv column_names, gboolean monitored);
void feature_plot_free(FeaturePlot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FeaturePlot, feature_plot_free)

/* Adds the row whose last sample is `index`. Threads may add to different series at once. */
void feature_plot_add(FeaturePlot *plot, const Series *series, size_t index, const double *row,
                      const tdafeat_monitor *monitor);

gboolean feature_plot_commit(const FeaturePlot *plot, Output *output, GError **error);

#endif
