#include "study/spectrum.h"

#include <gsl/gsl_math.h>
#include <string.h>
#include <tdafeat/scores.h>

#include "baselines/values.h"
#include "core/memory.h"

void tdf_spectrum_plan_release(tdafeat_context *context, tdf_spectrum_plan *plan)
{
    tdf_release(context, plan->block);
    *plan = (tdf_spectrum_plan){0};
}

/* roots[half + j] = exp(-i pi j / half), for each power of two `half` below `count`. */
static void fill_roots(tdf_complex_array roots, size_t count)
{
    size_t half = count / 2;
    for (size_t j = 0; j < half; j++) {
        roots.real[half + j] = cos(M_PI * (double)j / (double)half);
        roots.imaginary[half + j] = -sin(M_PI * (double)j / (double)half);
    }
    for (size_t j = half; j-- > 1;) {
        roots.real[j] = roots.real[2 * j];
        roots.imaginary[j] = roots.imaginary[2 * j];
    }
}

/* The transform of a power of two of values, left in bit-reversed order: a convolution does not
 * mind the order. */
static void transform(tdf_complex_array roots, double *restrict real, double *restrict imaginary,
                      size_t count)
{
    size_t half = count / 2;
    for (size_t low = 0, high = half; low < half; low++, high++) {
        double x = real[low] - real[high], y = imaginary[low] - imaginary[high];
        real[low] += real[high];
        imaginary[low] += imaginary[high];
        real[high] = x * roots.real[high] - y * roots.imaginary[high];
        imaginary[high] = x * roots.imaginary[high] + y * roots.real[high];
    }
    if (half > 1) {
        transform(roots, real, imaginary, half);
        transform(roots, real + half, imaginary + half, half);
    }
}

/* Undoes transform(), but for a factor of `count`. */
static void transform_back(tdf_complex_array roots, double *restrict real,
                           double *restrict imaginary, size_t count)
{
    size_t half = count / 2;
    if (half > 1) {
        transform_back(roots, real, imaginary, half);
        transform_back(roots, real + half, imaginary + half, half);
    }
    for (size_t low = 0, high = half; low < half; low++, high++) {
        double x = real[high] * roots.real[high] + imaginary[high] * roots.imaginary[high];
        double y = imaginary[high] * roots.real[high] - real[high] * roots.imaginary[high];
        real[high] = real[low] - x;
        imaginary[high] = imaginary[low] - y;
        real[low] += x;
        imaginary[low] += y;
    }
}

static tdf_complex_array carve(double **block, size_t count)
{
    tdf_complex_array array = {*block, *block + count};
    *block += 2 * count;
    return array;
}

/* chirp[j] = exp(i pi j^2 / n). Since 2jk = j^2 + k^2 - (k - j)^2, bin k has the size of the sum of
 * x[j] conj(chirp[j]) chirp[k - j], a convolution. Only half the bins are wanted, so a circle of
 * about 1.5 n keeps its ends apart. */
static tdafeat_status make_plan(tdafeat_context *context, size_t length, tdf_spectrum_plan *plan)
{
    size_t bins = tdf_spectrum_bins(length), padded = 1;
    while (padded < length + bins - 1)
        padded *= 2;
    double *block = tdf_allocate_zeroed(context, length + 3 * padded, 2 * sizeof *block);
    if (!block)
        return TDAFEAT_ERR_MEMORY;
    tdf_spectrum_plan_release(context, plan);
    *plan = (tdf_spectrum_plan){.length = length, .padded = padded, .block = block};
    tdf_complex_array chirp = plan->chirp = carve(&block, length);
    tdf_complex_array kernel = plan->kernel = carve(&block, padded);
    plan->roots = carve(&block, padded);
    plan->work = carve(&block, padded);

    for (size_t j = 0, square = 0; j < length; j++) {
        double angle = M_PI * (double)square / (double)length;
        size_t mirrored = (padded - j) % padded;
        kernel.real[mirrored] = chirp.real[j] = cos(angle);
        kernel.imaginary[mirrored] = chirp.imaginary[j] = sin(angle);
        square = (square + 2 * j + 1) % (2 * length);
    }
    memcpy(kernel.real, chirp.real, bins * sizeof *block);
    memcpy(kernel.imaginary, chirp.imaginary, bins * sizeof *block);
    fill_roots(plan->roots, padded);
    transform(plan->roots, kernel.real, kernel.imaginary, padded);
    return TDAFEAT_OK;
}

tdafeat_status tdf_periodogram(tdafeat_context *context, tdf_spectrum_plan *plan,
                               const double *series, size_t length, double *power)
{
    if (plan->length != length)
        TDF_TRY(make_plan(context, length, plan));
    double mean = tdf_mean(series, length), scale = 1.0 / (double)plan->padded;
    double *real = plan->work.real, *imaginary = plan->work.imaginary;
    for (size_t j = 0; j < plan->padded; j++) {
        real[j] = j < length ? (series[j] - mean) * plan->chirp.real[j] : 0.0;
        imaginary[j] = j < length ? (mean - series[j]) * plan->chirp.imaginary[j] : 0.0;
    }
    transform(plan->roots, real, imaginary, plan->padded);
    for (size_t j = 0; j < plan->padded; j++) {
        double x = real[j] * scale, y = imaginary[j] * scale;
        real[j] = x * plan->kernel.real[j] - y * plan->kernel.imaginary[j];
        imaginary[j] = x * plan->kernel.imaginary[j] + y * plan->kernel.real[j];
    }
    transform_back(plan->roots, real, imaginary, plan->padded);
    power[0] = 0.0;
    for (size_t k = 1; k < tdf_spectrum_bins(length); k++) {
        double sides = 2 * k == length ? 1.0 : 2.0;
        power[k] = sides * (real[k] * real[k] + imaginary[k] * imaginary[k]) / (double)length;
    }
    return tdf_poll(context);
}

tdafeat_status tdafeat_periodogram(tdafeat_context *context, const double *series, size_t length,
                                   double *power)
{
    if (length == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "the series is empty");
    TDF_TRY(tdf_check_values(context, series, length, 1, "sample"));
    tdf_spectrum_plan plan = {0};
    tdafeat_status status = tdf_periodogram(context, &plan, series, length, power);
    tdf_spectrum_plan_release(context, &plan);
    return status;
}
