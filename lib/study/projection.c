/* A cloud along its principal axes. Each axis is taken out of the cloud before the next is found.
 */
#include <math.h>
#include <tdafeat/scores.h>

#include "baselines/linalg.h"
#include "core/memory.h"

typedef struct projection {
    tdafeat_context *context;
    size_t n_points;
    size_t order;
    double *rest; /* the centred points, less their parts along the axes so far */
    double *scatter;
    double *axis;
} projection;

/* Returns the sum of squares about the mean. */
static double centre(projection *work, const double *points)
{
    double squares = 0.0;
    for (size_t j = 0; j < work->order; j++) {
        double sum = 0.0;
        for (size_t i = 0; i < work->n_points; i++)
            sum += points[i * work->order + j];
        for (size_t i = 0; i < work->n_points; i++) {
            double offset = points[i * work->order + j] - sum / (double)work->n_points;
            work->rest[i * work->order + j] = offset;
            squares += offset * offset;
        }
    }
    return squares;
}

static tdafeat_status find_axis(projection *work)
{
    size_t order = work->order;
    for (size_t j = 0; j < order * order; j++)
        work->scatter[j] = 0.0;
    for (size_t i = 0; i < work->n_points; i++) {
        TDF_TRY(tdf_poll(work->context));
        const double *point = work->rest + i * order;
        for (size_t j = 0; j < order; j++)
            for (size_t k = 0; k < order; k++)
                work->scatter[j * order + k] += point[j] * point[k];
    }
    return tdf_leading_axis(work->context, work->scatter, order, work->axis);
}

/* Writes each point's place along the axis, and returns the sum of their squares. */
static double take_out_axis(projection *work, double *places, size_t stride)
{
    double squares = 0.0;
    for (size_t i = 0; i < work->n_points; i++) {
        double *point = work->rest + i * work->order;
        double place = 0.0;
        for (size_t j = 0; j < work->order; j++)
            place += point[j] * work->axis[j];
        for (size_t j = 0; j < work->order; j++)
            point[j] -= place * work->axis[j];
        places[i * stride] = place;
        squares += place * place;
    }
    return squares;
}

static tdafeat_status project(projection *work, const double *points, size_t n_axes,
                              double *projected, double *shares)
{
    if (!work->rest || !work->scatter || !work->axis)
        return TDAFEAT_ERR_MEMORY;
    double total = centre(work, points);
    if (!isfinite(total))
        return tdf_fail(work->context, TDAFEAT_ERR_NOT_FINITE,
                        "a coordinate is not finite, or too large to square");
    for (size_t i = 0; i < n_axes; i++) {
        TDF_TRY(find_axis(work));
        double squares = take_out_axis(work, projected + i, n_axes);
        shares[i] = total > 0.0 ? squares / total : 0.0;
    }
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_principal_components(tdafeat_context *context, const double *points,
                                            size_t n_points, size_t n_coordinates, size_t n_axes,
                                            double *projected, double *shares)
{
    if (n_axes == 0 || n_axes > n_coordinates)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%zu coordinates cannot give %zu axes",
                        n_coordinates, n_axes);
    if (n_points == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "there are no points");
    size_t row_size = tdf_size_product(n_coordinates, sizeof(double));
    projection work = {.context = context,
                       .n_points = n_points,
                       .order = n_coordinates,
                       .rest = tdf_allocate(context, n_points, row_size),
                       .scatter = tdf_allocate(context, n_coordinates, row_size),
                       .axis = tdf_allocate(context, 1, row_size)};
    tdafeat_status status = project(&work, points, n_axes, projected, shares);
    tdf_release(context, work.rest);
    tdf_release(context, work.scatter);
    tdf_release(context, work.axis);
    return status;
}
