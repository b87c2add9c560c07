/* The cloud of a series: its delay embedding, or one window of it. */
#ifndef CLI_CLOUD_TRAJECTORY_H
#define CLI_CLOUD_TRAJECTORY_H

#include "cloud/cloud.h"
#include "extract/preparation.h"

typedef struct {
    size_t dimension, delay, skip;
    size_t window; /* in points; 0: all */
    size_t end;    /* the index of the last sample; SIZE_MAX: the last there is */
    PrepareOptions prepare;
} TrajectoryOptions;

/* Sets the defaults and adds the options. */
void trajectory_options_add(TrajectoryOptions *options, Arguments *arguments);

/* Each point is named by the index of its last sample. The preparation must be settled. */
gboolean trajectory_embed(Cloud *cloud, const SeriesFile *file, const Series *series,
                          const TrajectoryOptions *options, tdafeat_context *context,
                          GError **error);

#endif
