/* What a diagram is computed from: points, distances or a graph. docs/diagrams.md has the rules. */
#ifndef CLI_CLOUD_CLOUD_H
#define CLI_CLOUD_CLOUD_H

#include "series/series.h"

typedef enum {
    CLOUD_POINTS,
    CLOUD_DISTANCES,
    CLOUD_LOWER,
    CLOUD_UPPER, /* only of a file: it is read into CLOUD_LOWER */
    CLOUD_SPARSE
} CloudFormat;

typedef struct {
    CloudFormat format;
    size_t n_points;
    size_t n_coordinates; /* of points */
    double *values;       /* the coordinates, the distances or the lengths of the edges */
    size_t n_edges, *from, *to;
    size_t *names; /* the number that the user knows each point by; NULL if that is its place */
} Cloud;

/* Start with `g_auto(Cloud) cloud = {0}`. */
void cloud_clear(Cloud *cloud);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cloud, cloud_clear)

/* Of the options, only the columns, separator, header and decimal mark apply. */
gboolean cloud_read(Cloud *cloud, const char *path, CloudFormat format,
                    const SeriesOptions *options, GError **error);

#endif
