#include <float.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>
#include <tdafeat/preprocess.h>

#include "baselines/values.h"
#include "core/memory.h"
#include "core/numbers.h"

enum {
    FACTS = TDAFEAT_PREPROCESS_RETEST_P + 1,
    MIN_PRICES = 8 /* so that the ADF test can be repeated after differencing */
};

static const double SIGNIFICANCE = 0.05;

/* Both arrays are indexed like the input, and hold the result from `first` up to `end`. */
typedef struct result {
    double *prices; /* the allocation */
    double *signal;
    size_t first, end;
    double facts[FACTS];
} result;

struct tdafeat_preprocessor {
    tdafeat_context *context;
    double lower_quantile, upper_quantile;
    result last;
};

tdafeat_status tdafeat_preprocessor_new(tdafeat_context *context, tdafeat_preprocessor **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out =
        (tdafeat_preprocessor){.context = context, .lower_quantile = 0.02, .upper_quantile = 0.98};
    return TDAFEAT_OK;
}

void tdafeat_preprocessor_free(tdafeat_preprocessor *preprocessor)
{
    if (!preprocessor)
        return;
    tdf_release(preprocessor->context, preprocessor->last.prices);
    tdf_release(preprocessor->context, preprocessor);
}

static tdafeat_status check_quantiles(tdafeat_context *context, double lower, double upper)
{
    if (0.0 <= lower && lower < upper && upper <= 1.0)
        return TDAFEAT_OK;
    return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                    "the quantiles must be from 0 to 1, the lower one first");
}

tdafeat_status tdafeat_preprocessor_set_quantiles(tdafeat_preprocessor *preprocessor, double lower,
                                                  double upper)
{
    TDF_TRY(check_quantiles(preprocessor->context, lower, upper));
    preprocessor->lower_quantile = lower;
    preprocessor->upper_quantile = upper;
    return TDAFEAT_OK;
}

/* Also counts the values that it moves. */
static tdafeat_status winsorise(tdafeat_context *context, double *values, size_t length,
                                const double *quantiles, double *caps, size_t *n_clipped)
{
    double *sorted = tdf_allocate(context, length, sizeof *sorted);
    if (!sorted)
        return TDAFEAT_ERR_MEMORY;
    tdf_sort_numbers(memcpy(sorted, values, length * sizeof *sorted), length);
    for (size_t i = 0; i < 2; i++)
        caps[i] = gsl_stats_quantile_from_sorted_data(sorted, 1, length, quantiles[i]);
    tdf_release(context, sorted);
    *n_clipped = 0;
    for (size_t i = 0; i < length; i++)
        if (values[i] < caps[0] || values[i] > caps[1]) {
            values[i] = values[i] < caps[0] ? caps[0] : caps[1];
            ++*n_clipped;
        }
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_winsorise(tdafeat_context *context, double *values, size_t length,
                                 double lower, double upper, double *caps)
{
    TDF_TRY(check_quantiles(context, lower, upper));
    if (length == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "the series is empty");
    TDF_TRY(tdf_check_values(context, values, length, 1, "sample"));
    double unwanted_caps[2];
    size_t n_clipped;
    return winsorise(context, values, length, (double[]){lower, upper}, caps ? caps : unwanted_caps,
                     &n_clipped);
}

/* Finds the stretch between the first and last known prices, and its gaps. */
static tdafeat_status survey_prices(tdafeat_context *context, size_t length, result *out)
{
    size_t known = 0, longest_gap = 0;
    for (size_t i = 0; i < length; i++) {
        if (!isfinite(out->prices[i]))
            continue;
        if (out->prices[i] <= 0.0)
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "sample %zu is not a positive price, so it has no log-return", i);
        if (known++ == 0)
            out->first = i;
        else
            longest_gap = tdf_max_size(longest_gap, i - out->end);
        out->end = i + 1;
    }
    if (known < MIN_PRICES)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "the series is too short: preparing it needs %d prices, and there are %zu",
                        MIN_PRICES, known);
    out->facts[TDAFEAT_PREPROCESS_FILLED] = (double)(out->end - out->first - known);
    out->facts[TDAFEAT_PREPROCESS_LONGEST_GAP] = (double)longest_gap;
    out->facts[TDAFEAT_PREPROCESS_DROPPED] = (double)(length - (out->end - out->first));
    return TDAFEAT_OK;
}

static tdafeat_status take_logarithms(tdafeat_context *context, result *out)
{
    for (size_t i = out->first; i < out->end; i++) {
        if (!(out->prices[i] > 0.0))
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "the spline that fills the gap at sample %zu falls to zero or below",
                            i);
        out->signal[i] = log(out->prices[i]);
    }
    return TDAFEAT_OK;
}

static void take_differences(result *out)
{
    for (size_t i = out->end - 1; i > out->first; i--)
        out->signal[i] -= out->signal[i - 1];
    out->first++;
}

static tdafeat_status clip_returns(const tdafeat_preprocessor *preprocessor, result *out)
{
    size_t length = out->end - out->first, n_clipped;
    double *caps = &out->facts[TDAFEAT_PREPROCESS_LOWER_CAP];
    const double quantiles[] = {preprocessor->lower_quantile, preprocessor->upper_quantile};
    TDF_TRY(winsorise(preprocessor->context, out->signal + out->first, length, quantiles, caps,
                      &n_clipped));
    out->facts[TDAFEAT_PREPROCESS_CLIPPED] = (double)n_clipped;

    /* Steady growth leaves only the rounding of the logarithms, which scaling would inflate. */
    double largest_log =
        fmax(fabs(log(out->prices[out->first])), fabs(log(out->prices[out->end - 1])));
    if (caps[1] - caps[0] > 8.0 * DBL_EPSILON * (1.0 + largest_log))
        return TDAFEAT_OK;
    if (tdf_is_constant(out->prices + out->first - 1, length + 1))
        return tdf_fail(preprocessor->context, TDAFEAT_ERR_DATA, "the series is constant");
    return tdf_fail(preprocessor->context, TDAFEAT_ERR_DATA,
                    "nearly all the returns are equal, so winsorising leaves them constant");
}

static tdafeat_status make_stationary(tdafeat_context *context, result *out)
{
    double *facts = out->facts;
    size_t lag;
    TDF_TRY(tdafeat_adf(context, out->signal + out->first, out->end - out->first,
                        &facts[TDAFEAT_PREPROCESS_ADF_STATISTIC], &facts[TDAFEAT_PREPROCESS_ADF_P],
                        &lag));
    facts[TDAFEAT_PREPROCESS_ADF_LAG] = (double)lag;
    facts[TDAFEAT_PREPROCESS_RETEST_STATISTIC] = facts[TDAFEAT_PREPROCESS_RETEST_P] = NAN;
    if (facts[TDAFEAT_PREPROCESS_ADF_P] < SIGNIFICANCE)
        return TDAFEAT_OK;
    facts[TDAFEAT_PREPROCESS_DIFFERENCED] = 1.0;
    take_differences(out);
    tdafeat_status status = tdafeat_adf(context, out->signal + out->first, out->end - out->first,
                                        &facts[TDAFEAT_PREPROCESS_RETEST_STATISTIC],
                                        &facts[TDAFEAT_PREPROCESS_RETEST_P], &lag);
    /* The second test is only reported, so it may be undefined. */
    return status == TDAFEAT_ERR_DATA ? TDAFEAT_OK : status;
}

static void scale(result *out)
{
    double least, greatest;
    gsl_stats_minmax(&least, &greatest, out->signal + out->first, 1, out->end - out->first);
    for (size_t i = out->first; i < out->end; i++)
        out->signal[i] =
            greatest > least ? 2.0 * (out->signal[i] - least) / (greatest - least) - 1.0 : 0.0;
}

static tdafeat_status prepare(const tdafeat_preprocessor *preprocessor, const double *times,
                              size_t length, result *out)
{
    tdafeat_context *context = preprocessor->context;
    TDF_TRY(survey_prices(context, length, out));
    TDF_TRY(tdafeat_spline_fill(context, times, out->prices, length));
    TDF_TRY(take_logarithms(context, out));
    take_differences(out);
    TDF_TRY(clip_returns(preprocessor, out));
    TDF_TRY(make_stationary(context, out));
    scale(out);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_preprocessor_run(tdafeat_preprocessor *preprocessor, const double *times,
                                        const double *prices, size_t length)
{
    result out = {.prices = tdf_allocate(preprocessor->context, length, 2 * sizeof *prices)};
    if (!out.prices)
        return TDAFEAT_ERR_MEMORY;
    out.signal = out.prices + length;
    for (size_t i = 0; i < length; i++)
        out.prices[i] = prices[i];
    tdafeat_status status = prepare(preprocessor, times, length, &out);
    if (status != TDAFEAT_OK) {
        tdf_release(preprocessor->context, out.prices);
        return status;
    }
    tdf_release(preprocessor->context, preprocessor->last.prices);
    preprocessor->last = out;
    return TDAFEAT_OK;
}

size_t tdafeat_preprocessor_length(const tdafeat_preprocessor *preprocessor)
{
    return preprocessor->last.end - preprocessor->last.first;
}

size_t tdafeat_preprocessor_first_index(const tdafeat_preprocessor *preprocessor)
{
    return preprocessor->last.first;
}

const double *tdafeat_preprocessor_signal(const tdafeat_preprocessor *preprocessor)
{
    const result *last = &preprocessor->last;
    return last->prices ? last->signal + last->first : NULL;
}

const double *tdafeat_preprocessor_prices(const tdafeat_preprocessor *preprocessor)
{
    const result *last = &preprocessor->last;
    return last->prices ? last->prices + last->first : NULL;
}

double tdafeat_preprocessor_fact(const tdafeat_preprocessor *preprocessor,
                                 tdafeat_preprocess_fact fact)
{
    const result *last = &preprocessor->last;
    return last->prices && (unsigned)fact < FACTS ? last->facts[fact] : NAN;
}
