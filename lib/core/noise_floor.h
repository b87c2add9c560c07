/* The lifetime that a bar must exceed to be kept, for every kind of diagram. */
#ifndef TDF_CORE_NOISE_FLOOR_H
#define TDF_CORE_NOISE_FLOOR_H

#include <float.h>

#include "core/context.h"

static inline tdafeat_status tdf_set_noise_floor(tdafeat_context *context, double *setting,
                                                 double lifetime)
{
    if (lifetime != TDAFEAT_NOISE_FLOOR_AUTO && !(lifetime >= 0.0 && lifetime <= DBL_MAX))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "the noise floor must be finite and 0 or more, not %g", lifetime);
    *setting = lifetime;
    return TDAFEAT_OK;
}

/* `extent` is the widest range of one coordinate, and `magnitude` the largest in size. */
static inline double tdf_noise_floor(double setting, double extent, double magnitude)
{
    return setting == TDAFEAT_NOISE_FLOOR_AUTO ? 1e-9 * extent + 8 * DBL_EPSILON * magnitude
                                               : setting;
}

#endif
