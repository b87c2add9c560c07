/* The first minimum of the mutual information between a signal and its past (Fraser and Swinney
 * 1986). A bare histogram gives a jagged curve on clean signals, with false early minima, so a fine
 * one is blurred. */
#include "embed/suggest_methods.h"

#include <math.h>
#include <string.h>

enum {
    BINS = 64,
    BLUR_REACH = 8
};

typedef struct histogram {
    double joint[BINS][BINS], turned[BINS][BINS];
    double bell[BLUR_REACH + 1];
    uint8_t bins[];
} histogram;

/* Outliers beyond three standard deviations join the outer bins. Gives the bins in use. */
static int sort_into_bins(tdf_signal signal, uint8_t *bins)
{
    double low = 0, high = 0;
    for (size_t i = 0; i < signal.length; i++) {
        low = fmax(fmin(low, signal.values[i]), -3);
        high = fmin(fmax(high, signal.values[i]), 3);
    }
    uint64_t used = 0;
    for (size_t i = 0; i < signal.length; i++) {
        bins[i] = (uint8_t)fmin(fmax((signal.values[i] - low) / (high - low) * BINS, 0), BINS - 1);
        used |= UINT64_C(1) << bins[i];
    }
    return __builtin_popcountll(used);
}

/* Blurs along the rows, reflecting at their ends, and transposes. */
static void blur_and_turn(const double *bell, double from[BINS][BINS], double to[BINS][BINS])
{
    for (int row = 0; row < BINS; row++)
        for (int bin = 0; bin < BINS; bin++) {
            double sum = bell[0] * from[row][bin];
            for (int k = 1; k <= BLUR_REACH; k++)
                sum += bell[k] * (from[row][bin >= k ? bin - k : k - bin - 1] +
                                  from[row][bin + k < BINS ? bin + k : 2 * BINS - 1 - bin - k]);
            to[bin][row] = sum;
        }
}

static double information_at(histogram *counts, size_t length, size_t lag)
{
    memset(counts->joint, 0, sizeof counts->joint);
    for (size_t i = lag; i < length; i++)
        counts->joint[counts->bins[i - lag]][counts->bins[i]]++;
    blur_and_turn(counts->bell, counts->joint, counts->turned);
    blur_and_turn(counts->bell, counts->turned, counts->joint);
    double past[BINS] = {0}, present[BINS] = {0}, total = 0, information = 0;
    for (size_t i = 0; i < BINS; i++)
        for (size_t j = 0; j < BINS; j++) {
            past[i] += counts->joint[i][j];
            present[j] += counts->joint[i][j];
            total += counts->joint[i][j];
        }
    for (size_t i = 0; i < BINS; i++)
        for (size_t j = 0; j < BINS; j++) {
            double both = counts->joint[i][j];
            information += both > 0 ? both * log(both * total / (past[i] * present[j])) : 0;
        }
    return fmax(information / total, 0);
}

/* Even between independent samples the estimate is above 0, and wanders. Well above that level it
 * is smooth, and a slight rise means something. */
typedef struct chance {
    double level, ripple;
} chance;

static double ripple_at(double information, chance noise)
{
    return 0.01 + (information > noise.level + noise.ripple ? 0 : noise.ripple);
}

/* A minimum counts once the curve has risen from it by more than a ripple. Its valley may be flat,
 * so the answer is the middle of what lies within half a ripple of it. */
static size_t first_minimum(const tdf_curve_point *curve, size_t count, chance noise)
{
    size_t lowest = 0, after = 1;
    double ripple = ripple_at(curve[0].y, noise);
    for (; after < count && curve[after].y <= curve[lowest].y + ripple; after++)
        if (curve[after].y < curve[lowest].y) {
            lowest = after;
            ripple = ripple_at(curve[lowest].y, noise);
        }
    if (after >= count)
        return 0;
    size_t first = lowest, last = lowest;
    while (first > 1 && curve[first - 1].y <= curve[lowest].y + ripple / 2)
        first--;
    while (curve[last + 1].y <= curve[lowest].y + ripple / 2)
        last++;
    return (size_t)((curve[first].x + curve[last].x) / 2);
}

tdafeat_status tdf_find_least_information(tdafeat_context *context, tdf_signal signal,
                                          tdf_rhythm rhythm, tdf_finding *finding)
{
    histogram *counts = tdf_allocate(context, 1, tdf_size_sum(sizeof *counts, signal.length));
    if (!counts)
        return TDAFEAT_ERR_MEMORY;
    /* Wider for few samples, and wide enough to join the levels of quantised ones. A cycle needs
     * more, while the shallow minimum of a chaotic flow would not survive it. */
    double spacing = (double)BINS / sort_into_bins(signal, counts->bins);
    double width =
        fmax(0.6 * spacing, (rhythm.period > 0 ? 7 : 2) * pow((double)signal.length, -1.0 / 6));
    size_t reach = rhythm.reach;
    for (int k = 0; k <= BLUR_REACH; k++)
        counts->bell[k] = exp(-k * k / (2 * width * width));
    tdafeat_status status = TDAFEAT_OK;
    for (size_t lag = 0; lag <= reach && status == TDAFEAT_OK; lag += 1 + reach / TDF_MOST_LAGS) {
        status =
            tdf_plot(context, finding, (double)lag, information_at(counts, signal.length, lag));
        if (status == TDAFEAT_OK)
            status = tdf_poll(context);
    }
    chance noise = {.ripple = 50 / (fmin(width, 2) * (double)signal.length)};
    noise.level = rhythm.period > 0 ? 3 * noise.ripple
                                    : information_at(counts, signal.length, signal.length / 2);
    tdf_release(context, counts);
    if (status == TDAFEAT_OK)
        finding->choice = first_minimum(finding->curve.items, finding->curve.count, noise);
    return status;
}
