#include <tdafeat/suggest.h>

#include <float.h>
#include <math.h>

#include "embed/suggest_methods.h"

enum {
    N_METHODS = TDAFEAT_SUGGEST_FALSE_NEIGHBOURS + 1,
    FEWEST_SAMPLES = 20
};

typedef struct verdict {
    double period;
    size_t delay, dimension, window;
} verdict;

struct tdafeat_suggester {
    tdafeat_context *context;
    size_t max_delay, max_dimension, fixed_delay;
    tdf_finding findings[N_METHODS];
    verdict result;
};

tdafeat_status tdafeat_suggester_new(tdafeat_context *context, tdafeat_suggester **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_suggester){.context = context, .max_delay = SIZE_MAX, .max_dimension = 10};
    return TDAFEAT_OK;
}

void tdafeat_suggester_free(tdafeat_suggester *suggester)
{
    if (!suggester)
        return;
    for (size_t method = 0; method < N_METHODS; method++)
        tdf_release(suggester->context, suggester->findings[method].curve.items);
    tdf_release(suggester->context, suggester);
}

tdafeat_status tdafeat_suggester_set_max_delay(tdafeat_suggester *suggester, size_t max_delay)
{
    suggester->max_delay = max_delay > 0 ? max_delay : SIZE_MAX;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_suggester_set_max_dimension(tdafeat_suggester *suggester,
                                                   size_t max_dimension)
{
    if (max_dimension < 1 || max_dimension > 100)
        return tdf_fail(suggester->context, TDAFEAT_ERR_ARGUMENT,
                        "the highest dimension must be from 1 to 100, not %zu", max_dimension);
    suggester->max_dimension = max_dimension;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_suggester_set_delay(tdafeat_suggester *suggester, size_t delay)
{
    suggester->fixed_delay = delay;
    return TDAFEAT_OK;
}

/* Through the range first, so that no square overflows. */
static tdafeat_status standardise(tdafeat_context *context, const double *series, size_t length,
                                  double *out)
{
    double low = INFINITY, high = -INFINITY, mean = 0, variance = 0;
    for (size_t i = 0; i < length; i++) {
        if (!isfinite(series[i]))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE,
                            "sample %zu is %g, not a finite number", i, series[i]);
        low = fmin(low, series[i] / 2);
        high = fmax(high, series[i] / 2);
    }
    if (high - low <= 8 * DBL_EPSILON * fmax(-low, high))
        return tdf_fail(
            context, TDAFEAT_ERR_DATA,
            "the series is constant, so there is no clear choice of delay or dimension");
    for (size_t i = 0; i < length; i++) {
        out[i] = (series[i] / 2 - low) / (high - low);
        mean += out[i];
    }
    mean /= (double)length;
    for (size_t i = 0; i < length; i++)
        variance += (out[i] - mean) * (out[i] - mean);
    double deviation = sqrt(variance / (double)length);
    for (size_t i = 0; i < length; i++)
        out[i] = (out[i] - mean) / deviation;
    return TDAFEAT_OK;
}

/* A quarter period opens a cycle's loop widest. Without one, mutual information comes first,
 * because it also sees dependence that is not linear. */
static size_t preferred_delay(const tdafeat_suggester *suggester)
{
    static const tdafeat_suggest_method preference[] = {TDAFEAT_SUGGEST_PERIOD,
                                                        TDAFEAT_SUGGEST_MUTUAL_INFORMATION,
                                                        TDAFEAT_SUGGEST_AUTOCORRELATION};
    size_t delay = 0;
    for (size_t i = 0; delay == 0 && i < sizeof preference / sizeof *preference; i++)
        delay = suggester->findings[preference[i]].choice;
    return delay;
}

static size_t choose_window(verdict result, size_t length)
{
    size_t span = ((result.dimension > 0 ? result.dimension : 3) - 1) * result.delay;
    double cycle = fmax(result.period, 4 * (double)result.delay);
    return tdf_min_size((size_t)lround(fmin(fmax(2 * cycle, 100), 1000)), (length - span + 1) / 2);
}

static tdafeat_status study(tdafeat_suggester *suggester, tdf_signal signal)
{
    tdafeat_context *context = suggester->context;
    tdf_finding *findings = suggester->findings;
    tdf_finding *information = &findings[TDAFEAT_SUGGEST_MUTUAL_INFORMATION];
    tdf_finding *neighbours = &findings[TDAFEAT_SUGGEST_FALSE_NEIGHBOURS];
    tdf_rhythm rhythm;
    TDF_TRY(tdf_find_rhythm(context, signal, tdf_min_size(suggester->max_delay, signal.length / 4),
                            &findings[TDAFEAT_SUGGEST_AUTOCORRELATION],
                            &findings[TDAFEAT_SUGGEST_PERIOD], &rhythm));
    TDF_TRY(tdf_find_least_information(context, signal, rhythm, information));
    if (rhythm.drifts)
        information->choice = 0;

    /* A chaotic map passes for white noise in its correlations, but unfolds at delay 1. */
    size_t delay = suggester->fixed_delay;
    if (delay == 0)
        delay = rhythm.uncorrelated ? 1 : preferred_delay(suggester);
    suggester->result.period = rhythm.period;
    if (delay == 0)
        return TDAFEAT_OK;
    TDF_TRY(tdf_find_dimension(context, signal, delay, suggester->max_dimension, neighbours));
    if (rhythm.period == 0)
        TDF_TRY(tdf_confirm_dimension(context, signal, neighbours));
    else if (neighbours->choice == 1)
        neighbours->choice = 2; /* a cycle of few values may fit on a line, but its loop does not */

    /* Coloured noise has a delay by every method, but neither a period nor a dimension. */
    if (rhythm.period > 0 || neighbours->choice > 0 || suggester->fixed_delay > 0) {
        suggester->result = (verdict){rhythm.period, delay, neighbours->choice, 0};
        suggester->result.window = choose_window(suggester->result, signal.length);
    }
    return TDAFEAT_OK;
}

static void forget(tdafeat_suggester *suggester)
{
    for (size_t method = 0; method < N_METHODS; method++)
        suggester->findings[method].curve.count = suggester->findings[method].choice = 0;
    suggester->result = (verdict){0};
}

tdafeat_status tdafeat_suggester_run(tdafeat_suggester *suggester, const double *series,
                                     size_t length)
{
    tdafeat_context *context = suggester->context;
    forget(suggester);
    size_t needed = tdf_max_size(FEWEST_SAMPLES, tdf_size_product(4, suggester->fixed_delay));
    if (length < needed)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "the series is too short: it has %zu samples, and %zu are needed", length,
                        needed);
    double *values = tdf_allocate(context, length, sizeof *values);
    if (!values)
        return TDAFEAT_ERR_MEMORY;
    tdafeat_status status = standardise(context, series, length, values);
    if (status == TDAFEAT_OK)
        status = study(suggester, (tdf_signal){values, length});
    tdf_release(context, values);
    if (status != TDAFEAT_OK)
        forget(suggester);
    return status;
}

size_t tdafeat_suggester_choice(const tdafeat_suggester *suggester, tdafeat_suggest_method method)
{
    return (size_t)method < N_METHODS ? suggester->findings[method].choice : 0;
}

const double *tdafeat_suggester_curve(const tdafeat_suggester *suggester,
                                      tdafeat_suggest_method method, size_t *count)
{
    *count = (size_t)method < N_METHODS ? suggester->findings[method].curve.count : 0;
    return *count > 0 ? (const double *)suggester->findings[method].curve.items : NULL;
}

double tdafeat_suggester_period(const tdafeat_suggester *suggester)
{
    return suggester->result.period;
}

size_t tdafeat_suggester_delay(const tdafeat_suggester *suggester)
{
    return suggester->result.delay;
}

size_t tdafeat_suggester_dimension(const tdafeat_suggester *suggester)
{
    return suggester->result.dimension;
}

size_t tdafeat_suggester_window(const tdafeat_suggester *suggester)
{
    return suggester->result.window;
}
