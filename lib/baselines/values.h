/* Checks and sums over arrays of doubles, for the second library. */
#ifndef TDF_BASELINES_VALUES_H
#define TDF_BASELINES_VALUES_H

#include <math.h>

#include "core/context.h"

/* Sums of squares of values below this cannot overflow. */
#define TDF_LARGEST_VALUE 1e100

static inline bool tdf_is_usable(double value)
{
    return fabs(value) <= TDF_LARGEST_VALUE;
}

/* Fails with TDAFEAT_ERR_NOT_FINITE unless every value is usable. The message calls each run of
 * `width` values `what`, as in "sample 12". */
tdafeat_status tdf_check_values(tdafeat_context *context, const double *values, size_t count,
                                size_t width, const char *what);

bool tdf_is_constant(const double *values, size_t count);

/* Exact for a constant array. `count` is not 0. */
double tdf_mean(const double *values, size_t count);

/* The sum of (a[i] - a_centre) (b[i] - b_centre). */
double tdf_centred_dot(const double *a, double a_centre, const double *b, double b_centre,
                       size_t count);

#endif
