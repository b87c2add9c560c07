#include "rips/space.h"

#include <float.h>
#include <math.h>

tdafeat_status tdf_space_init_points(tdf_space *space, tdafeat_context *context,
                                     tdafeat_metric metric, size_t capacity, size_t n_coordinates)
{
    size_t stride = tdf_size_product(capacity / TDF_BLOCK + 1, TDF_BLOCK);
    size_t n_values = tdf_size_product(tdf_size_sum(stride, tdf_column_stride(0)), n_coordinates);
    *space = (tdf_space){.kernels = tdf_kernels_for(context->cpu),
                         .stride = stride,
                         .metric = metric,
                         .n_coordinates = n_coordinates,
                         .points = tdf_allocate_zeroed(context, n_values, 2 * sizeof(double))};
    if (!space->points)
        return TDAFEAT_ERR_MEMORY;
    space->columns = space->points + n_values;
    return TDAFEAT_OK;
}

tdf_space tdf_space_of_matrix(const tdafeat_context *context, const double *matrix, size_t count,
                              bool triangular)
{
    return (tdf_space){.kernels = tdf_kernels_for(context->cpu),
                       .count = count,
                       .stride = (count / TDF_BLOCK + 1) * TDF_BLOCK,
                       .matrix = matrix,
                       .triangular = triangular};
}

void tdf_space_release(tdf_space *space, tdafeat_context *context)
{
    tdf_release(context, space->points);
    *space = (tdf_space){0};
}

void tdf_space_set_point(tdf_space *space, size_t slot, const double *point)
{
    for (size_t c = 0; c < space->n_coordinates; c++) {
        space->points[slot * space->n_coordinates + c] = point[c];
        tdf_space_column(space, c)[slot] = point[c];
    }
    space->count = tdf_max_size(space->count, slot + 1);
}

void tdf_space_measures(const tdf_space *space, size_t from, size_t first, size_t count,
                        double *measures)
{
    if (!space->matrix) {
        space->kernels->measure(space->metric, tdf_space_point(space, from), space->columns + first,
                                tdf_column_stride(space->stride), space->n_coordinates, count,
                                measures);
        return;
    }
    size_t end = first + count, to = first;
    for (const double *row = tdf_space_matrix_row(space, from); to < tdf_min_size(from, end); to++)
        measures[to - first] = row[to] + 0.0;
    for (; to < end; to++)
        measures[to - first] = to == from ? 0.0 : tdf_space_matrix_row(space, to)[from] + 0.0;
}

double tdf_space_sample_measure(const tdf_space *space, uint64_t draw)
{
    /* Multiples of these two fractions of 2^32 spread evenly over a square. */
    uint64_t a = (uint64_t)(uint32_t)(draw * 3242174889U) * space->count >> 32;
    uint64_t b = (uint64_t)(uint32_t)(draw * 2447445414U) * (space->count - 1) >> 32;
    return tdf_space_edge(space, (uint32_t)a, (uint32_t)(b + (b >= a))).measure;
}

double tdf_space_measure_limit(const tdf_space *space, double threshold)
{
    if (!tdf_space_is_squared(space))
        return fmin(threshold, DBL_MAX);
    double limit = fmin(threshold * threshold, DBL_MAX);
    /* The square is within a few steps of the answer. Counting them also ends the search in a host
     * that flushes tiny numbers to zero. */
    for (int step = 0; step < 4 && limit < DBL_MAX && sqrt(nextafter(limit, INFINITY)) <= threshold;
         step++)
        limit = nextafter(limit, INFINITY);
    for (int step = 0; step < 4 && sqrt(limit) > threshold; step++)
        limit = nextafter(limit, 0.0);
    return limit;
}
