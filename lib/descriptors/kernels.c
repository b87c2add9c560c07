#include "descriptors/kernels.h"

#include <math.h>

#include "descriptors/elementary.h"

/* Keeping the loop whole lets the compiler make it one vector operation. */
#define EACH_LANE _Pragma("GCC unroll 1") for (size_t lane = 0; lane < TDF_LANES; lane++)

static double sum_lanes(const double *lanes)
{
    return ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) +
           ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]));
}

static double sum_padded(const double *values, size_t count)
{
    double sums[TDF_LANES] = {0};
    for (size_t i = 0; i < count; i += TDF_LANES)
        EACH_LANE sums[lane] += values[i + lane];
    return sum_lanes(sums);
}

static tdf_totals measure(const tdf_bar *restrict bars, size_t count, double *restrict lifetimes)
{
    if (count == 0)
        return (tdf_totals){0};
    EACH_LANE lifetimes[tdf_padded(count) - TDF_LANES + lane] = 0;
    size_t n_mortal = 0, n_immortal = 0;
    int64_t longest = 0; /* doubles that are not negative compare as their bits do */
    for (size_t i = 0; i < count; i++) {
        bool immortal = bars[i].death == INFINITY;
        double lifetime = immortal ? 0 : bars[i].death - bars[i].birth;
        int64_t bits = (int64_t)tdf_bits_of(lifetime);
        lifetimes[i] = fabs(lifetime);
        n_immortal += immortal;
        n_mortal += bits > 0;
        longest = bits > longest ? bits : longest;
    }
    return (tdf_totals){n_mortal, n_immortal, sum_padded(lifetimes, count),
                        tdf_from_bits((uint64_t)longest)};
}

static double entropy(const double *lifetimes, size_t count, double total)
{
    double sums[TDF_LANES] = {0};
    for (size_t i = 0; i < count; i += TDF_LANES)
        EACH_LANE
        {
            double share = lifetimes[i + lane] / total;
            sums[lane] -= share * tdf_log(share);
        }
    return sum_lanes(sums);
}

static double powers(const double *restrict lifetimes, size_t count, double unit, double power,
                     double *restrict out)
{
    size_t padded = tdf_padded(count);
    if (power == 1 || power == 2 || power == 3)
        for (size_t i = 0; i < padded; i++) {
            double x = lifetimes[i] / unit;
            out[i] = x * (power > 1 ? x : 1) * (power > 2 ? x : 1);
        }
    else
        for (size_t i = 0; i < padded; i++)
            out[i] = tdf_power(lifetimes[i] / unit, power);
    return sum_padded(out, count);
}

#define PASTE(name, isa) name##isa
#define KERNELS(isa) PASTE(tdf_descriptor_kernels_, isa)

const tdf_descriptor_kernels KERNELS(TDF_ISA) = {
    .measure = measure,
    .entropy = entropy,
    .powers = powers,
};
