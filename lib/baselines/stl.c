/* STLF: the seasonal-trend decomposition by loess, with the settings of statsmodels' STL. */
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "baselines/family.h"
#include "baselines/loess.h"
#include "core/memory.h"

enum {
    SEASONAL_SPAN = 7,
    ROBUST_PASSES = 16,
    ROBUST_STEPS = 2,
    PLAIN_STEPS = 5,
    COLUMNS = 3
};

typedef struct decomposition {
    tdafeat_context *context;
    const double *series;
    size_t length, period;
    size_t trend_span, low_pass_span;
    bool weighted; /* false in the first pass */
    /* Each has room for length + 2 * period values. */
    double *trend, *seasonal, *weights, *cycles, *input, *input_weights, *fits;
    double *loess_scratch;
} decomposition;

enum {
    ARRAYS = 7
};

/* Smooths the detrended values of one phase into `cycles`, one period further at each end. */
static tdafeat_status smooth_phase(const decomposition *stl, size_t phase)
{
    size_t count = 0;
    for (size_t t = phase; t < stl->length; t += stl->period, count++) {
        stl->input[count] = stl->series[t] - stl->trend[t];
        stl->input_weights[count] = stl->weights[t];
    }
    tdf_loess loess = {stl->input, stl->weighted ? stl->input_weights : NULL, count, SEASONAL_SPAN};
    double *fits = stl->fits;
    TDF_TRY(tdf_loess_smooth(stl->context, &loess, stl->loess_scratch, fits + 1));
    fits[0] = tdf_loess_at(&loess, -1, fits[1]);
    fits[count + 1] = tdf_loess_at(&loess, (ptrdiff_t)count, fits[count]);
    for (size_t i = 0; i < count + 2; i++)
        stl->cycles[phase + i * stl->period] = fits[i];
    return TDAFEAT_OK;
}

/* Writes count - width + 1 averages. */
static void moving_average(const double *values, size_t count, size_t width, double *averages)
{
    double sum = 0.0;
    for (size_t i = 0; i < width; i++)
        sum += values[i];
    averages[0] = sum / (double)width;
    for (size_t i = width; i < count; i++) {
        sum += values[i] - values[i - width];
        averages[i - width + 1] = sum / (double)width;
    }
}

static tdafeat_status update_seasonal(const decomposition *stl)
{
    size_t length = stl->length, period = stl->period;
    for (size_t phase = 0; phase < period; phase++)
        TDF_TRY(smooth_phase(stl, phase));
    moving_average(stl->cycles, length + 2 * period, period, stl->input);
    moving_average(stl->input, length + period + 1, period, stl->fits);
    moving_average(stl->fits, length + 2, 3, stl->input);
    tdf_loess low_pass = {stl->input, NULL, length, stl->low_pass_span};
    TDF_TRY(tdf_loess_smooth(stl->context, &low_pass, stl->loess_scratch, stl->fits));
    for (size_t t = 0; t < length; t++)
        stl->seasonal[t] = stl->cycles[t + period] - stl->fits[t];
    return TDAFEAT_OK;
}

static tdafeat_status update_trend(const decomposition *stl)
{
    for (size_t t = 0; t < stl->length; t++)
        stl->input[t] = stl->series[t] - stl->seasonal[t];
    tdf_loess loess = {stl->input, stl->weighted ? stl->weights : NULL, stl->length,
                       stl->trend_span};
    return tdf_loess_smooth(stl->context, &loess, stl->loess_scratch, stl->trend);
}

static double remainder_at(const decomposition *stl, size_t t)
{
    return stl->series[t] - stl->trend[t] - stl->seasonal[t];
}

static double bisquare(double size, double limit)
{
    if (limit == 0.0 || size <= 0.001 * limit)
        return 1.0;
    double ratio = size / limit;
    return size <= 0.999 * limit ? (1.0 - ratio * ratio) * (1.0 - ratio * ratio) : 0.0;
}

static void update_weights(decomposition *stl)
{
    for (size_t t = 0; t < stl->length; t++)
        stl->input[t] = fabs(remainder_at(stl, t));
    double limit = 6.0 * gsl_stats_median(stl->input, 1, stl->length);
    for (size_t t = 0; t < stl->length; t++)
        stl->weights[t] = bisquare(fabs(remainder_at(stl, t)), limit);
    stl->weighted = true;
}

static tdafeat_status decompose(decomposition *stl, bool robust)
{
    size_t passes = robust ? ROBUST_PASSES : 1;
    for (size_t pass = 0; pass < passes; pass++) {
        if (pass > 0)
            update_weights(stl);
        for (size_t step = 0; step < (robust ? ROBUST_STEPS : PLAIN_STEPS); step++) {
            TDF_TRY(update_seasonal(stl));
            TDF_TRY(update_trend(stl));
        }
        tdf_report_progress(stl->context, pass + 1, passes);
    }
    return TDAFEAT_OK;
}

static tdafeat_status compute(tdafeat_context *context, tdf_family_job *job)
{
    size_t period = job->options->period;
    decomposition stl = {
        .context = context,
        .series = job->input,
        .length = job->length,
        .period = period,
        .trend_span = (size_t)ceil(1.5 * (double)period / (1.0 - 1.5 / SEASONAL_SPAN)) | 1,
        .low_pass_span = (period + 1) | 1,
    };
    size_t room = stl.length + 2 * period;
    size_t scratch = tdf_loess_scratch(stl.length, tdf_max_size(stl.trend_span, SEASONAL_SPAN));
    double *block = tdf_allocate_zeroed(
        context, tdf_size_sum(tdf_size_product(room, ARRAYS), scratch), sizeof *block);
    if (!block)
        return TDAFEAT_ERR_MEMORY;
    double **arrays[ARRAYS + 1] = {&stl.trend,  &stl.seasonal,     &stl.weights,
                                   &stl.cycles, &stl.input,        &stl.input_weights,
                                   &stl.fits,   &stl.loess_scratch};
    for (size_t i = 0; i <= ARRAYS; i++)
        *arrays[i] = block + i * room;

    tdafeat_status status = decompose(&stl, job->options->robust);
    for (size_t t = 0; status == TDAFEAT_OK && t < stl.length; t++) {
        const double row[COLUMNS] = {stl.trend[t], stl.seasonal[t], remainder_at(&stl, t)};
        memcpy(job->features + t * COLUMNS, row, sizeof row);
    }
    tdf_release(context, block);
    return status;
}

static tdf_family_shape shape(const tdf_family_options *options)
{
    return (tdf_family_shape){.n_columns = COLUMNS, .min_length = 2 * options->period};
}

static const char *column_name(const tdf_family_options *options, size_t column, char *buffer)
{
    (void)options;
    (void)buffer;
    static const char *const names[COLUMNS] = {"trend", "seasonal", "remainder"};
    return names[column];
}

const tdf_family tdf_stlf = {"stlf", TDAFEAT_INPUT_SIGNAL, shape, column_name, compute};
