/* Periodograms of any length, by Bluestein's convolution. GSL's transforms do not suit: the general
 * one allocates with malloc and is quadratic in a prime factor, and the power-of-two one, with no
 * tables, took most of the time of a score. */
#ifndef TDF_STUDY_SPECTRUM_H
#define TDF_STUDY_SPECTRUM_H

#include "core/context.h"

typedef struct tdf_complex_array {
    double *real, *imaginary;
} tdf_complex_array;

/* The tables for one length. All zeros is an empty plan. */
typedef struct tdf_spectrum_plan {
    size_t length;
    size_t padded;
    double *block;
    tdf_complex_array chirp, roots, kernel, work;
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
