/* An axis of evenly spaced points, and the samplers that fill vectors along one. */
#ifndef TDF_DESCRIPTORS_SAMPLERS_H
#define TDF_DESCRIPTORS_SAMPLERS_H

#include "descriptors/bars.h"
#include "descriptors/elementary.h"

typedef struct tdf_axis {
    size_t size;
    double *points; /* NULL until there is a range; padded by repeating the last */
    double step;
} tdf_axis;

/* How many points lie below x. The guess may be off by rounding; the points themselves decide. */
static inline size_t tdf_points_below(const tdf_axis *axis, double x)
{
    double guess = (x - axis->points[0]) / axis->step + 1;
    size_t count = (size_t)(int64_t)tdf_lesser(tdf_greater(guess, 0), (double)axis->size);
    while (count > 0 && axis->points[count - 1] >= x)
        count--;
    while (count < axis->size && axis->points[count] < x)
        count++;
    return count;
}

typedef struct tdf_sampler {
    tdafeat_context *context;
    tdf_axis scale, lifetime;
    size_t layers;
    double power;
    double sigma; /* 0 for the default */
    TDF_ARRAY(double) numbers;
    TDF_ARRAY(size_t) links;
} tdf_sampler;

/* Each is given a vector of zeros, and all but the first at least one bar with a lifetime. */
tdafeat_status tdf_sample_betti(tdf_sampler *sampler, const tdf_bars *bars, double *values);
tdafeat_status tdf_sample_landscape(tdf_sampler *sampler, const tdf_bars *bars, double *values);
tdafeat_status tdf_sample_silhouette(tdf_sampler *sampler, const tdf_bars *bars, double *values);
tdafeat_status tdf_sample_image(tdf_sampler *sampler, const tdf_bars *bars, double *values);

#endif
