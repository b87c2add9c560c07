/* The rules for distances that a caller gives, in a matrix or on the edges of a graph. */
#ifndef TDF_RIPS_DISTANCES_H
#define TDF_RIPS_DISTANCES_H

#include <math.h>

#include "rips/bars.h"

static inline tdafeat_status tdf_reject_distance(tdafeat_context *context, size_t a, size_t b,
                                                 double distance)
{
    if (isnan(distance))
        return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE, "the distance at (%zu, %zu) is NaN", a, b);
    if (distance < 0.0)
        return tdf_fail(context, TDAFEAT_ERR_DATA, "the distance at (%zu, %zu) is negative: %g", a,
                        b, distance);
    return tdf_fail(context, TDAFEAT_ERR_DATA,
                    "the distance at (%zu, %zu) is on the diagonal, so must be 0, not %g", a, b,
                    distance);
}

/* Also keeps the largest finite distance. */
static inline tdafeat_status tdf_check_distance(tdafeat_context *context, size_t a, size_t b,
                                                double distance, double *largest)
{
    if (!(distance >= 0.0) || (a == b && distance != 0.0))
        return tdf_reject_distance(context, a, b, distance);
    *largest = distance > *largest && distance != INFINITY ? distance : *largest;
    return TDAFEAT_OK;
}

/* Two entries for one pair may differ a little, as files round them. */
static inline bool tdf_distances_agree(double a, double b, double largest)
{
    return a == b || fabs(a - b) <= 1e-4 * largest;
}

/* An entry beyond the threshold, such as a huge one for "no edge", must not raise the noise floor.
 */
static inline tdf_bar_units tdf_units_of_distances(double largest, double threshold)
{
    return (tdf_bar_units){.extent.widest = fmin(largest, threshold)};
}

#endif
