/* Periodograms of any length, by Bluestein's convolution over GSL's power-of-two transform. GSL's
 * own transform for other lengths is quadratic in a prime factor. */
#ifndef TDF_STUDY_SPECTRUM_H
#define TDF_STUDY_SPECTRUM_H

#include "core/context.h"

/* The tables for one length. All zeros is an empty plan. */
typedef struct tdf_spectrum_plan {
    size_t length;
    size_t padded;
    double *chirp; /* the allocation; all three are complex */
    double *kernel;
    double *work;
} tdf_spectrum_plan;

static inline size_t tdf_spectrum_bins(size_t length)
{
    return length / 2 + 1;
}

/* As tdafeat_periodogram(), for checked input. It remakes the plan if the length has changed. */
tdafeat_status tdf_periodogram(tdafeat_context *context, tdf_spectrum_plan *plan,
                               const double *series, size_t length, double *power);

void tdf_spectrum_plan_release(tdafeat_context *context, tdf_spectrum_plan *plan);

#endif
