#include "descriptors/lanes.h"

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

static inline void advance_at(tdf_front front, tdf_tariff tariff, size_t count,
                              double *restrict next)
{
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        double matched =
            front.older[i - 1] + tdf_cost(tariff, fabs(front.deaths[0][i] - front.deaths[1][i]));
        double dropped =
            tdf_lesser(front.last[i - 1] + front.drops[0][i], front.last[i] + front.drops[1][i]);
        next[i] = tdf_lesser(matched, dropped);
    }
}

static void advance_front(tdf_front front, tdf_tariff tariff, size_t count, double *restrict next)
{
    if (tariff.order == 1) /* the usual orders as constants, for the compiler to fold */
        advance_at(front, (tdf_tariff){tariff.unit, 1}, count, next);
    else if (tariff.order == 2)
        advance_at(front, (tdf_tariff){tariff.unit, 2}, count, next);
    else
        advance_at(front, tariff, count, next);
}

static void add_tent(tdf_bar bar, double weight, const double *restrict points, size_t count,
                     double *restrict sums)
{
    for (size_t i = 0; i < count && points[i] < bar.death; i += TDF_LANES)
        EACH_LANE
        {
            double t = points[i + lane];
            sums[i + lane] += weight * tdf_greater(tdf_lesser(t - bar.birth, bar.death - t), 0);
        }
}

static void add_bell(double centre, double sigma, double weight, const double *restrict points,
                     size_t count, double *restrict sums)
{
    double steepness = 1 / sigma;
    for (size_t i = 0; i < count; i += TDF_LANES)
        EACH_LANE
        {
            double z = (points[i + lane] - centre) * steepness, exponent = z * z / -2;
            /* Far tails are dropped, below 1e-139, as products of them would be slow subnormals. */
            double height = tdf_exp(tdf_greater(exponent, -320));
            sums[i + lane] += exponent > -320 ? weight * height : 0;
        }
}

static void add_product(const double *restrict column, size_t height, const double *restrict row,
                        size_t width, double *restrict sums)
{
    for (size_t i = 0; i < height; i++, sums += width)
        for (size_t j = 0; j < width; j += TDF_LANES)
            EACH_LANE sums[j + lane] += column[i] * row[j + lane];
}

const tdf_descriptor_kernels TDF_THIS_ISA(tdf_descriptor_kernels) = {
    .sort_lanes = TDF_THIS_ISA(tdf_sort_lanes),
    .merge_lanes = TDF_THIS_ISA(tdf_merge_lanes),
    .advance_front = advance_front,
    .add_tent = add_tent,
    .add_bell = add_bell,
    .add_product = add_product,
    .measure = measure,
    .entropy = entropy,
    .powers = powers,
};
