/* Where measures come from: points under a metric, or a caller's matrix. */
#ifndef TDF_RIPS_SPACE_H
#define TDF_RIPS_SPACE_H

#include "core/memory.h"
#include "rips/kernels.h"

typedef struct tdf_space {
    const tdf_kernels *kernels;
    size_t count;  /* points, or for a slider the slots that have been used */
    size_t stride; /* the capacity, in whole blocks */

    tdafeat_metric metric;
    size_t n_coordinates;
    double *points;  /* a row for each point */
    double *columns; /* the same, a row for each coordinate; see tdf_space_column() */

    const double *matrix; /* NULL for points */
    bool triangular;
} tdf_space;

/* Room for `capacity` points, none of them set. */
tdafeat_status tdf_space_init_points(tdf_space *space, tdafeat_context *context,
                                     tdafeat_metric metric, size_t capacity, size_t n_coordinates);
tdf_space tdf_space_of_matrix(const tdafeat_context *context, const double *matrix, size_t count,
                              bool triangular);
void tdf_space_release(tdf_space *space, tdafeat_context *context);

void tdf_space_set_point(tdf_space *space, size_t slot, const double *point);

/* One more cache line spreads the columns over all the sets of a cache. */
static inline size_t tdf_column_stride(size_t stride)
{
    return stride + 8;
}

static inline double *tdf_space_column(const tdf_space *space, size_t coordinate)
{
    return space->columns + coordinate * tdf_column_stride(space->stride);
}

static inline const double *tdf_space_point(const tdf_space *space, size_t slot)
{
    return space->points + slot * space->n_coordinates;
}

static inline bool tdf_space_is_squared(const tdf_space *space)
{
    return !space->matrix && space->metric == TDAFEAT_METRIC_EUCLIDEAN;
}

static inline const double *tdf_space_matrix_row(const tdf_space *space, size_t row)
{
    return space->matrix + (space->triangular ? tdf_pairs(row) : row * space->count);
}

/* `a` and `b` differ. */
static inline tdf_edge tdf_space_edge(const tdf_space *space, uint32_t a, uint32_t b)
{
    tdf_edge edge = tdf_make_edge(0.0, a, b);
    if (space->matrix) {
        edge.measure = tdf_space_matrix_row(space, edge.high)[edge.low] + 0.0; /* never -0 */
        return edge;
    }
    const double *from = tdf_space_point(space, a), *to = tdf_space_point(space, b);
    for (size_t c = 0; c < space->n_coordinates; c++)
        edge.measure = tdf_add_to_measure(space->metric, edge.measure, to[c] - from[c]);
    return edge;
}

/* The measures from one point to `count` others, starting at the block boundary `first`. `measures`
 * has room for whole blocks. */
void tdf_space_measures(const tdf_space *space, size_t from, size_t first, size_t count,
                        double *measures);

/* The measure of a pair that `draw` picks as if at random. There are at least two points. */
double tdf_space_sample_measure(const tdf_space *space, uint64_t draw);

/* The greatest measure whose length is within the threshold. */
double tdf_space_measure_limit(const tdf_space *space, double threshold);

#endif
