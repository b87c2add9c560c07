/* The inner loops, built once for each instruction set from one plain C source. */
#ifndef TDF_DESCRIPTORS_KERNELS_H
#define TDF_DESCRIPTORS_KERNELS_H

#include "core/diagram.h"

/* Sums are kept in this many lanes on every processor, so that all round alike. Arrays of lifetimes
 * are padded with zeros to a multiple of it. */
enum {
    TDF_LANES = 8
};

static inline size_t tdf_padded(size_t count)
{
    return (count + (TDF_LANES - 1)) / TDF_LANES * TDF_LANES;
}

/* Of the bars that have a lifetime: those that die, and not at once. */
typedef struct tdf_totals {
    size_t n_mortal;
    size_t n_immortal;
    double total;
    double longest;
} tdf_totals;

typedef struct tdf_descriptor_kernels {
    /* Writes the padded lifetimes, with 0 for a bar that never dies. */
    tdf_totals (*measure)(const tdf_bar *bars, size_t count, double *lifetimes);
    /* -sum p ln p, for p = lifetime / total. */
    double (*entropy)(const double *lifetimes, size_t count, double total);
    /* Writes the padded (lifetime / unit)^power, and gives their sum. */
    double (*powers)(const double *lifetimes, size_t count, double unit, double power, double *out);
} tdf_descriptor_kernels;

extern const tdf_descriptor_kernels tdf_descriptor_kernels_plain, tdf_descriptor_kernels_avx2,
    tdf_descriptor_kernels_avx512;

static inline const tdf_descriptor_kernels *tdf_descriptor_kernels_for(tdafeat_cpu cpu)
{
#if defined(__x86_64__)
    if (cpu != TDAFEAT_CPU_PLAIN)
        return cpu == TDAFEAT_CPU_AVX2 ? &tdf_descriptor_kernels_avx2
                                       : &tdf_descriptor_kernels_avx512;
#endif
    (void)cpu;
    return &tdf_descriptor_kernels_plain;
}

#endif
