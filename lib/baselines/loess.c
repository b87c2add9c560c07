#include "baselines/loess.h"

#include <math.h>

#include "core/memory.h"

enum {
    BLOCK = 16, /* positions fitted together, in vector registers */
    POSITIONS_PER_POLL = 4096
};

/* Weighted sums over a neighbourhood, where d is the offset from the position and y the value. */
enum {
    SUM_1,
    SUM_Y,
    SUM_D,
    SUM_DY,
    SUM_DD,
    SUMS
};

static double tricube(double distance, double bandwidth)
{
    if (distance <= 0.001 * bandwidth)
        return 1.0;
    if (distance > 0.999 * bandwidth)
        return 0.0;
    double ratio = distance / bandwidth;
    double complement = 1.0 - ratio * ratio * ratio;
    return complement * complement * complement;
}

/* STL fits no slope to positions whose sd is this or less. */
static double least_spread(const tdf_loess *loess)
{
    return 0.001 * (double)(loess->count - 1);
}

static double fit_from_sums(const double *sums, double spread, double fallback)
{
    if (sums[SUM_1] <= 0.0)
        return fallback;
    double share = 1.0 / sums[SUM_1];
    double level = sums[SUM_Y] * share;
    double centre = sums[SUM_D] * share;
    double variance = sums[SUM_DD] * share - centre * centre;
    if (variance <= spread * spread)
        return level;
    return level - centre * (sums[SUM_DY] * share - centre * level) / variance;
}

double tdf_loess_at(const tdf_loess *loess, ptrdiff_t position, double fallback)
{
    size_t width = tdf_min_size(loess->span, loess->count);
    ptrdiff_t wanted = position - (ptrdiff_t)(loess->span / 2);
    size_t first = wanted < 0 ? 0 : tdf_min_size((size_t)wanted, loess->count - width);
    double offset = (double)first - (double)position;
    size_t shortfall = (loess->span - width) / 2;
    double bandwidth = fmax(-offset, offset + (double)(width - 1)) + (double)shortfall;

    double sums[SUMS] = {0};
    for (size_t j = 0; j < width; j++) {
        double d = offset + (double)j;
        double y = loess->values[first + j];
        double weight = tricube(fabs(d), bandwidth);
        if (loess->weights)
            weight *= loess->weights[first + j];
        sums[SUM_1] += weight;
        sums[SUM_Y] += weight * y;
        sums[SUM_D] += weight * d;
        sums[SUM_DY] += weight * d * y;
        sums[SUM_DD] += weight * d * d;
    }
    return fit_from_sums(sums, least_spread(loess), fallback);
}

/* Away from the ends every neighbourhood has the same shape, so each sum is a convolution. */
typedef struct interior {
    const tdf_loess *loess;
    double *kernel, *kernel_d, *kernel_dd; /* the tricube, times 1, d and d squared */
    double kernel_sum;
    double *weighted_values;
} interior;

size_t tdf_loess_scratch(size_t count, size_t span)
{
    return count + 3 * span;
}

static interior prepare_interior(const tdf_loess *loess, double *scratch)
{
    size_t span = loess->span, half = span / 2;
    interior inner = {loess, scratch, scratch + span, scratch + 2 * span, 0.0, scratch + 3 * span};
    for (size_t j = 0; j < span; j++) {
        double d = (double)j - (double)half;
        inner.kernel[j] = tricube(fabs(d), (double)half);
        inner.kernel_d[j] = inner.kernel[j] * d;
        inner.kernel_dd[j] = inner.kernel_d[j] * d;
        inner.kernel_sum += inner.kernel[j];
    }
    for (size_t i = 0; loess->weights && i < loess->count; i++)
        inner.weighted_values[i] = loess->weights[i] * loess->values[i];
    return inner;
}

/* The kernel's two ends are 0. */
static void convolve_block(const double *values, const double *kernel, size_t span, double *results)
{
    double sums[BLOCK] = {0};
    for (size_t j = 1; j + 1 < span; j++)
#pragma GCC unroll 16
        for (size_t i = 0; i < BLOCK; i++)
            sums[i] += kernel[j] * values[j + i];
    for (size_t i = 0; i < BLOCK; i++)
        results[i] = sums[i];
}

static void fit_block(const interior *inner, size_t position, double *fits)
{
    const tdf_loess *loess = inner->loess;
    size_t span = loess->span, half = span / 2, first = position - half;
    if (!loess->weights) { /* a symmetric neighbourhood needs no slope */
        convolve_block(loess->values + first, inner->kernel, span, fits + position);
        for (size_t i = 0; i < BLOCK; i++)
            fits[position + i] /= inner->kernel_sum;
        return;
    }
    double spread = least_spread(loess);
    double sums[SUMS][BLOCK] = {0};
    convolve_block(loess->weights + first, inner->kernel, span, sums[SUM_1]);
    convolve_block(inner->weighted_values + first, inner->kernel, span, sums[SUM_Y]);
    if ((double)half > spread) {
        convolve_block(loess->weights + first, inner->kernel_d, span, sums[SUM_D]);
        convolve_block(inner->weighted_values + first, inner->kernel_d, span, sums[SUM_DY]);
        convolve_block(loess->weights + first, inner->kernel_dd, span, sums[SUM_DD]);
    }
    for (size_t i = 0; i < BLOCK; i++) {
        double own[SUMS];
        for (size_t sum = 0; sum < SUMS; sum++)
            own[sum] = sums[sum][i];
        fits[position + i] = fit_from_sums(own, spread, loess->values[position + i]);
    }
}

tdafeat_status tdf_loess_smooth(tdafeat_context *context, const tdf_loess *loess, double *scratch,
                                double *fits)
{
    interior inner = prepare_interior(loess, scratch);
    size_t half = loess->span / 2;
    for (size_t position = 0; position < loess->count;) {
        if (position % POSITIONS_PER_POLL < BLOCK)
            TDF_TRY(tdf_poll(context));
        if (position >= half && position + BLOCK + half <= loess->count) {
            fit_block(&inner, position, fits);
            position += BLOCK;
        } else {
            fits[position] = tdf_loess_at(loess, (ptrdiff_t)position, loess->values[position]);
            position++;
        }
    }
    return TDAFEAT_OK;
}
