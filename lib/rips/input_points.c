#include "rips/inputs.h"

#include <math.h>

#include "core/sort.h"
#include "rips/bars.h"
#include "rips/route.h"

typedef struct cloud {
    const double *points;
    size_t count;
    size_t n_coordinates;
    size_t widest_axis;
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
        double low = INFINITY, high = -INFINITY, widest = extent->widest;
        for (size_t i = 0; i < input->count; i++) {
            double value = input->points[i * input->n_coordinates + c];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        tdf_extent_include(extent, ldexp(low, -input->units.exponent),
                           ldexp(high, -input->units.exponent));
        input->widest_axis = extent->widest > widest ? c : input->widest_axis;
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

typedef struct ranked_point {
    double value; /* on the widest axis */
    const double *coordinates;
    size_t n_coordinates;
} ranked_point;

static inline int compare_points(const ranked_point *a, const ranked_point *b)
{
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    for (size_t c = 0; c < a->n_coordinates; c++)
        if (a->coordinates[c] != b->coordinates[c])
            return a->coordinates[c] < b->coordinates[c] ? -1 : 1;
    return 0;
}

static inline bool point_before(const ranked_point *a, const ranked_point *b)
{
    int order = compare_points(a, b);
    return order != 0 ? order < 0 : a->coordinates < b->coordinates;
}

TDF_DEFINE_SORT(sort_points, ranked_point, point_before)

/* Keeps the first copy of each point, since another adds only a bar of length zero. Sorting along
 * the widest axis finds the copies, and also gathers each link into few blocks. */
static tdafeat_status list_distinct(tdafeat_context *context, const cloud *input,
                                    const tdf_landmarks *chosen, size_t *origins, size_t *count)
{
    size_t d = input->n_coordinates;
    ranked_point *ranked = tdf_allocate(context, chosen->count, sizeof *ranked);
    if (!ranked)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < chosen->count; i++) {
        const double *point = input->points + (chosen->points ? chosen->points[i] : i) * d;
        ranked[i] = (ranked_point){point[input->widest_axis], point, d};
    }
    sort_points(ranked, chosen->count);
    for (size_t i = 0; i < chosen->count; i++)
        if (i == 0 || compare_points(&ranked[i - 1], &ranked[i]) != 0)
            origins[(*count)++] = (size_t)(ranked[i].coordinates - input->points) / d;
    tdf_release(context, ranked);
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

    size_t *origins = tdf_allocate(context, landmarks->count, sizeof *origins), count = 0;
    if (!origins)
        return TDAFEAT_ERR_MEMORY;
    input.units.origins = origins;
    tdf_space space = {0};
    tdafeat_status status = list_distinct(context, &input, landmarks, origins, &count);
    if (status == TDAFEAT_OK)
        status = fill_space(context, options->metric, &input, origins, count, &space);
    if (status == TDAFEAT_OK)
        status = tdf_route_diagram(context, &scaled, &space, input.widest_axis, diagram);
    if (status == TDAFEAT_OK)
        status = tdf_finish_bars(context, options, input.units, diagram);
    tdf_space_release(&space, context);
    tdf_release(context, origins);
    return status;
}
