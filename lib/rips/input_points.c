#include "rips/inputs.h"

#include <math.h>

#include "rips/bars.h"
#include "rips/packing.h"
#include "rips/route.h"

typedef struct cloud {
    const double *points;
    size_t count;
    size_t n_coordinates;
    tdf_bar_units units;
} cloud;

static tdafeat_status check_finite(tdafeat_context *context, const cloud *input)
{
    for (size_t i = 0; i < input->count * input->n_coordinates; i++)
        if (!isfinite(input->points[i]))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE, "coordinate %zu of point %zu is %s",
                            i % input->n_coordinates, i / input->n_coordinates,
                            isnan(input->points[i]) ? "NaN" : "infinite");
    return TDAFEAT_OK;
}

static void measure_extent(cloud *input)
{
    tdf_extent *extent = &input->units.extent;
    *extent = (tdf_extent){0};
    for (size_t c = 0; c < input->n_coordinates; c++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < input->count; i++) {
            double value = input->points[i * input->n_coordinates + c];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        tdf_extent_include(extent, ldexp(low, -input->units.exponent),
                           ldexp(high, -input->units.exponent));
    }
}

/* Puts the points that `origins` names, or all of them, in the space. */
static tdafeat_status fill_space(tdafeat_context *context, tdafeat_metric metric,
                                 const cloud *input, const size_t *origins, size_t count,
                                 tdf_space *space)
{
    size_t d = input->n_coordinates;
    TDF_TRY(tdf_space_init_points(space, context, metric, count, d));
    for (size_t slot = 0; slot < count; slot++) {
        double *point = space->points + slot * d;
        memcpy(point, input->points + (origins ? origins[slot] : slot) * d, d * sizeof *point);
        for (size_t c = 0; input->units.exponent != 0 && c < d; c++)
            point[c] = ldexp(point[c], -input->units.exponent);
        tdf_space_set_point(space, slot, point);
    }
    return TDAFEAT_OK;
}

static tdafeat_status choose_landmarks(tdafeat_context *context, tdafeat_metric metric,
                                       const cloud *input, tdf_landmarks *landmarks)
{
    landmarks->count = input->count;
    if (landmarks->wanted == 0)
        return TDAFEAT_OK;
    tdf_space space;
    tdafeat_status status = fill_space(context, metric, input, NULL, input->count, &space);
    if (status == TDAFEAT_OK)
        status = tdf_choose_landmarks(context, &space, landmarks);
    landmarks->radius = ldexp(landmarks->radius, input->units.exponent);
    tdf_space_release(&space, context);
    return status;
}

tdafeat_status tdf_points_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  const double *points, size_t n_points, size_t n_coordinates,
                                  tdf_landmarks *landmarks, tdafeat_diagram *diagram)
{
    cloud input = {.points = points,
                   .count = n_points,
                   .n_coordinates = n_coordinates,
                   .units.squared = options->metric == TDAFEAT_METRIC_EUCLIDEAN};
    TDF_TRY(check_finite(context, &input));
    measure_extent(&input);
    input.units.exponent = tdf_extent_exponent(input.units.extent);
    if (input.units.exponent != 0)
        measure_extent(&input);
    tdf_rips_options scaled = *options;
    scaled.threshold = ldexp(options->threshold, -input.units.exponent);
    TDF_TRY(choose_landmarks(context, options->metric, &input, landmarks));

    size_t *origins = tdf_allocate(context, landmarks->count, sizeof *origins),
           count = landmarks->count;
    if (!origins)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < count; i++)
        origins[i] = landmarks->points ? landmarks->points[i] : i;
    input.units.origins = origins;
    tdf_space space = {0};
    tdafeat_status status = tdf_pack_points(context, points, n_coordinates, origins, &count);
    if (status == TDAFEAT_OK)
        status = fill_space(context, options->metric, &input, origins, count, &space);
    if (status == TDAFEAT_OK)
        status = tdf_route_diagram(context, &scaled, &space, diagram);
    if (status == TDAFEAT_OK)
        status = tdf_finish_bars(context, options, input.units, diagram);
    tdf_space_release(&space, context);
    tdf_release(context, origins);
    return status;
}
