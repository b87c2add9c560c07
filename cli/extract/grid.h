/* The options that say which features a row holds, for features, watch and study. */
#ifndef CLI_EXTRACT_GRID_H
#define CLI_EXTRACT_GRID_H

#include "app/arguments.h"

#include <tdafeat/features.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_extractor, tdafeat_extractor_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_stream, tdafeat_stream_free)

typedef struct {
    size_t dimension, max_homology, stride, field;
    SizeList delays, windows; /* empty: the library's */
    int metric, filtration;
    double threshold, noise_floor;
    const char *descriptors;
} GridOptions;

/* Sets the defaults and adds the options. */
void grid_options_add(GridOptions *options, Arguments *arguments);

/* Lists what --descriptors takes, at the end of --help. */
void descriptors_help_add(Arguments *arguments);

/* An extractor with the grid, one channel and no preparation. */
tdafeat_extractor *grid_open(const GridOptions *options, tdafeat_context *context, GError **error);

/* The names of its columns. */
GStrv grid_column_names(const tdafeat_extractor *extractor);

#endif
