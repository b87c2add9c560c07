/* Locally weighted linear fits on evenly spaced values, as in STL (Cleveland and others, 1990). */
#ifndef TDF_BASELINES_LOESS_H
#define TDF_BASELINES_LOESS_H

#include "core/context.h"

typedef struct tdf_loess {
    const double *values;
    const double *weights; /* NULL for all 1 */
    size_t count;
    size_t span; /* odd, and at least 3 */
} tdf_loess;

/* The fit at a position from -1 to `count`, or `fallback` if no value near it has any weight. */
double tdf_loess_at(const tdf_loess *loess, ptrdiff_t position, double fallback);

/* The doubles of scratch space that tdf_loess_smooth() needs. */
size_t tdf_loess_scratch(size_t count, size_t span);

/* The fit at every position. Fails only if it is cancelled. */
tdafeat_status tdf_loess_smooth(tdafeat_context *context, const tdf_loess *loess, double *scratch,
                                double *fits);

#endif
