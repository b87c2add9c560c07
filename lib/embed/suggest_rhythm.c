/* The dominant period and the autocorrelation, which are each other's Fourier transforms. */
#include "embed/suggest_methods.h"

#include <math.h>

#include "core/numbers.h"

typedef struct spectrum {
    double *real, *imaginary;
    size_t size; /* a power of two, at least twice the length, so that lags do not wrap */
    tdf_signal signal;
} spectrum;

static void swap(double *values, size_t i, size_t j)
{
    double value = values[i];
    values[i] = values[j];
    values[j] = value;
}

/* Transforms the real parts in place. The last `size` imaginary parts are room for the roots. */
static tdafeat_status transform(tdafeat_context *context, const spectrum *data)
{
    size_t size = data->size;
    double *real = data->real, *imaginary = data->imaginary;
    double *cosines = imaginary + size, *sines = cosines + size / 2;
    for (size_t i = 0, mirrored = 0; i < size; i++) {
        imaginary[i] = 0;
        if (i < mirrored)
            swap(real, i, mirrored);
        size_t bit = size / 2;
        for (; mirrored & bit; bit /= 2)
            mirrored ^= bit;
        mirrored |= bit;
    }
    for (size_t half = 1; half < size; half *= 2) {
        TDF_TRY(tdf_poll(context));
        for (size_t k = 0; k < half; k++) {
            double angle = acos(-1) * (double)k / (double)half;
            cosines[k] = cos(angle);
            sines[k] = sin(angle);
        }
        for (size_t start = 0; start < size; start += 2 * half)
            for (size_t k = 0, i = start, j = start + half; k < half; k++, i++, j++) {
                double x = real[j] * cosines[k] + imaginary[j] * sines[k];
                double y = imaginary[j] * cosines[k] - real[j] * sines[k];
                real[j] = real[i] - x;
                imaginary[j] = imaginary[i] - y;
                real[i] += x;
                imaginary[i] += y;
            }
    }
    return TDAFEAT_OK;
}

/* The median share from one number of cycles up to another. */
static double background(const spectrum *shares, double first, double last)
{
    enum {
        MOST = 63
    };
    double samples[MOST], step = fmax(1, (last - first) / (MOST - 1));
    size_t count = 0;
    for (; count < MOST && first + (double)count * step <= last; count++) {
        double bin =
            (first + (double)count * step) * (double)shares->size / (double)shares->signal.length;
        samples[count] = shares->real[(size_t)lround(bin) % shares->size];
    }
    tdf_sort_numbers(samples, count);
    return count > 0 ? samples[count / 2] : 0;
}

/* Noise of any colour has peaks, but not this far above the spectrum on both sides. With few cycles
 * there is little to see on the slow side, and the peak must hold much of the variance instead. */
static bool stands_out(const spectrum *shares, size_t bin)
{
    double cycles = (double)bin * (double)shares->signal.length / (double)shares->size;
    double share = shares->real[bin];
    if (cycles < 1.8 || share < (cycles < 8 ? fmin(3 / cycles, 0.8) : 0.01))
        return false;
    double slower = cycles < 8 ? 0 : background(shares, cycles / 2, cycles - 2);
    double faster = background(shares, cycles + 2, cycles + fmax(18, cycles / 2));
    return share > 30 * fmax(slower, faster);
}

static double dominant_period(const spectrum *shares)
{
    const double *share = shares->real;
    size_t best = 0;
    for (size_t bin = 1; bin <= shares->size / 2; bin++)
        if (share[bin] > share[bin - 1] && share[bin] >= share[bin + 1] &&
            (best == 0 || share[bin] > share[best]) && stands_out(shares, bin))
            best = bin;
    if (best == 0)
        return 0;
    /* The top of the parabola through three amplitudes. */
    double before = sqrt(share[best - 1]), peak = sqrt(share[best]), after = sqrt(share[best + 1]);
    double bend = 2 * peak - before - after;
    return (double)shares->size / ((double)best + (bend > 0 ? (after - before) / (2 * bend) : 0));
}

/* The highest bin of each band 2% wide. */
static tdafeat_status plot_spectrum(tdafeat_context *context, const spectrum *shares,
                                    tdf_finding *finding)
{
    for (size_t bin = shares->size / 2; bin >= shares->size / shares->signal.length;) {
        size_t highest = bin;
        for (size_t end = bin - bin / 50 - 1; bin > end; bin--)
            highest = shares->real[bin] > shares->real[highest] ? bin : highest;
        TDF_TRY(tdf_plot(context, finding, (double)shares->size / (double)highest,
                         shares->real[highest]));
    }
    return TDAFEAT_OK;
}

/* Whether any correlation is large enough to matter, and too large for chance or for two outliers
 * that happen to meet. */
static bool is_correlated(const double *correlation, size_t max_lag, tdf_signal signal)
{
    double largest = 0, length = (double)signal.length;
    for (size_t i = 0; i < signal.length; i++)
        largest = fmax(largest, fabs(signal.values[i]));
    double chance = sqrt(2 * log(1000 * (double)max_lag) / length) + largest * largest / length;
    for (size_t lag = 1; lag <= max_lag; lag++)
        if (fabs(correlation[lag]) > fmax(chance, 0.2))
            return true;
    return false;
}

/* The lag nearest to where the correlation first falls to `level`, or 0. */
static size_t first_crossing(const double *correlation, size_t max_lag, double level)
{
    for (size_t lag = 1; lag <= max_lag; lag++)
        if (correlation[lag] <= level)
            return lag - (lag > 1 && correlation[lag - 1] - level < level - correlation[lag]);
    return 0;
}

/* An oscillation reaches zero soon after 1/e. Any other zero lies far out in a tail, where chance
 * puts it. Levels are taken from lag 1, which white noise on top of the signal does not reach. */
static size_t decorrelation_lag(const double *correlation, size_t max_lag)
{
    size_t zero = first_crossing(correlation, max_lag, 0);
    size_t decay = first_crossing(correlation, max_lag, correlation[1] * exp(-1));
    return zero > 0 && (zero == 1 || zero <= 2 * decay) ? zero : decay;
}

/* A random walk loses its correlation too, after a tenth or so of its length, however long that is.
 * A smooth flow is no random walk, and is believed on less. */
static size_t longest_credible_lag(tdf_signal signal)
{
    double steps = 0, bends = 0;
    for (const double *x = signal.values; x + 2 < signal.values + signal.length; x++) {
        steps += (x[1] - x[0]) * (x[1] - x[0]);
        bends += (x[2] - 2 * x[1] + x[0]) * (x[2] - 2 * x[1] + x[0]);
    }
    return signal.length / (bends < steps / 2 ? 12 : 40);
}

static tdafeat_status study_correlation(tdafeat_context *context, const spectrum *data,
                                        size_t max_delay, tdf_finding *finding, tdf_rhythm *rhythm)
{
    double *correlation = data->real;
    size_t max_lag = data->signal.length / 4;
    /* Twelve decimals are all sure, and rounding to them makes an exact zero exact. */
    for (size_t lag = max_lag + 1; lag-- > 0;)
        correlation[lag] = round(correlation[lag] / correlation[0] * 1e12) / 1e12 + 0.0;
    size_t lag = 0;
    rhythm->uncorrelated =
        rhythm->period == 0 && !is_correlated(correlation, max_lag, data->signal);
    if (!rhythm->uncorrelated) {
        lag = decorrelation_lag(correlation, max_lag);
        rhythm->drifts =
            rhythm->period == 0 && (lag == 0 || lag > longest_credible_lag(data->signal));
    }
    finding->choice = lag <= max_delay && !rhythm->drifts ? lag : 0;
    size_t reach = rhythm->drifts ? max_delay : tdf_max_size(4 * lag, (size_t)rhythm->period);
    rhythm->reach = tdf_min_size(tdf_max_size(reach, 20), max_delay);
    for (lag = 0; lag <= rhythm->reach; lag += 1 + rhythm->reach / TDF_MOST_LAGS)
        TDF_TRY(tdf_plot(context, finding, (double)lag, correlation[lag]));
    return TDAFEAT_OK;
}

static tdafeat_status study_spectrum(tdafeat_context *context, const spectrum *data,
                                     size_t max_delay, tdf_finding *by_correlation,
                                     tdf_finding *by_period, tdf_rhythm *rhythm)
{
    TDF_TRY(transform(context, data));
    double unit = 2 / ((double)data->signal.length *
                       (double)data->signal.length); /* a pure sine peaks at 1 */
    for (size_t i = 0; i < data->size; i++)
        data->real[i] =
            (data->real[i] * data->real[i] + data->imaginary[i] * data->imaginary[i]) * unit;
    *rhythm = (tdf_rhythm){.period = dominant_period(data)};
    size_t quarter = (size_t)lround(fmax(rhythm->period / 4, 1));
    by_period->choice = rhythm->period > 0 && quarter <= max_delay ? quarter : 0;
    TDF_TRY(plot_spectrum(context, data, by_period));
    TDF_TRY(transform(context, data));
    return study_correlation(context, data, max_delay, by_correlation, rhythm);
}

tdafeat_status tdf_find_rhythm(tdafeat_context *context, tdf_signal signal, size_t max_delay,
                               tdf_finding *by_correlation, tdf_finding *by_period,
                               tdf_rhythm *rhythm)
{
    size_t size = 1024;
    while (size / 2 < signal.length)
        size *= 2;
    double *block = tdf_allocate_zeroed(context, size, 3 * sizeof *block);
    if (!block)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < signal.length; i++)
        block[i] = signal.values[i];
    spectrum data = {block, block + size, size, signal};
    tdafeat_status status =
        study_spectrum(context, &data, max_delay, by_correlation, by_period, rhythm);
    tdf_release(context, block);
    return status;
}
