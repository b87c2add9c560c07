/* For the sources that are built once for each instruction set. */
#ifndef TDF_DESCRIPTORS_LANES_H
#define TDF_DESCRIPTORS_LANES_H

#include "descriptors/elementary.h"
#include "descriptors/kernels.h"

#if defined(__AVX2__)
#include <immintrin.h>
#endif

/* Keeping the loop whole lets the compiler make it one vector operation. */
#define EACH_LANE _Pragma("GCC unroll 1") for (size_t lane = 0; lane < TDF_LANES; lane++)

/* A bit for each lane that is below `limit`, or also equal to it. */
static inline unsigned tdf_lanes_below(const double *lanes, double limit, bool or_equal)
{
    unsigned mask = 0;
#if defined(__AVX512F__)
    __m512d values = _mm512_loadu_pd(lanes), limits = _mm512_set1_pd(limit);
    mask = or_equal ? _mm512_cmple_pd_mask(values, limits) : _mm512_cmplt_pd_mask(values, limits);
#elif defined(__AVX2__)
    for (size_t lane = 0; lane < TDF_LANES; lane += 4) {
        __m256d values = _mm256_loadu_pd(lanes + lane), limits = _mm256_set1_pd(limit);
        __m256d below = or_equal ? _mm256_cmp_pd(values, limits, _CMP_LE_OQ)
                                 : _mm256_cmp_pd(values, limits, _CMP_LT_OQ);
        mask |= (unsigned)_mm256_movemask_pd(below) << lane;
    }
#else
    for (size_t lane = 0; lane < TDF_LANES; lane++)
        mask |= (unsigned)(or_equal ? lanes[lane] <= limit : lanes[lane] < limit) << lane;
#endif
    return mask;
}

#endif
