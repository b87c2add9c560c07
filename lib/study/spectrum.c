#include "study/spectrum.h"

#include <gsl/gsl_fft_complex.h>
#include <gsl/gsl_math.h>
#include <string.h>
#include <tdafeat/scores.h>

#include "baselines/values.h"
#include "core/memory.h"

void tdf_spectrum_plan_release(tdafeat_context *context, tdf_spectrum_plan *plan)
{
    tdf_release(context, plan->chirp);
    *plan = (tdf_spectrum_plan){0};
}

/* chirp[j] = exp(i pi j^2 / n). Since 2jk = j^2 + k^2 - (k - j)^2, bin k has the size of the sum of
 * x[j] conj(chirp[j]) chirp[k - j], a convolution. Only half the bins are wanted, so a circle of
 * about 1.5 n keeps its ends apart. */
static tdafeat_status make_plan(tdafeat_context *context, size_t length, tdf_spectrum_plan *plan)
{
    size_t bins = tdf_spectrum_bins(length), padded = 1;
    while (padded < length + bins - 1)
        padded *= 2;
    double *block = tdf_allocate_zeroed(context, length + 2 * padded, 2 * sizeof *block);
    if (!block)
        return TDAFEAT_ERR_MEMORY;
    tdf_spectrum_plan_release(context, plan);
    *plan = (tdf_spectrum_plan){length, padded, block, block + 2 * length,
                                block + 2 * (length + padded)};
    for (size_t j = 0, square = 0; j < length; j++) {
        double angle = M_PI * (double)square / (double)length;
        const double point[2] = {cos(angle), sin(angle)};
        memcpy(plan->chirp + 2 * j, point, sizeof point);
        memcpy(plan->kernel + 2 * ((padded - j) % padded), point, sizeof point);
        if (j < bins)
            memcpy(plan->kernel + 2 * j, point, sizeof point);
        square = (square + 2 * j + 1) % (2 * length);
    }
    gsl_fft_complex_radix2_forward(plan->kernel, 1, padded);
    return TDAFEAT_OK;
}

tdafeat_status tdf_periodogram(tdafeat_context *context, tdf_spectrum_plan *plan,
                               const double *series, size_t length, double *power)
{
    if (plan->length != length)
        TDF_TRY(make_plan(context, length, plan));
    double mean = tdf_mean(series, length);
    double *work = memset(plan->work, 0, 2 * plan->padded * sizeof *plan->work);
    for (size_t j = 0; j < length; j++) {
        work[2 * j] = (series[j] - mean) * plan->chirp[2 * j];
        work[2 * j + 1] = (mean - series[j]) * plan->chirp[2 * j + 1];
    }
    gsl_fft_complex_radix2_forward(work, 1, plan->padded);
    for (size_t j = 0; j < 2 * plan->padded; j += 2) {
        double real = work[j] * plan->kernel[j] - work[j + 1] * plan->kernel[j + 1];
        work[j + 1] = work[j] * plan->kernel[j + 1] + work[j + 1] * plan->kernel[j];
        work[j] = real;
    }
    gsl_fft_complex_radix2_inverse(work, 1, plan->padded);
    power[0] = 0.0;
    for (size_t k = 1; k < tdf_spectrum_bins(length); k++) {
        double sides = 2 * k == length ? 1.0 : 2.0;
        power[k] = sides * (gsl_pow_2(work[2 * k]) + gsl_pow_2(work[2 * k + 1])) / (double)length;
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
