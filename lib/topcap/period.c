/* The normalised autocorrelation of a phone, and the period that it shows. */
#include <math.h>

#include "topcap/correlation.h"
#include "topcap/topcap.h"

enum {
    LAGS_PER_POLL = 64
};

/* Copies the phone with its peak near 1, so that no square overflows or vanishes. The factor is a
 * power of two, which changes no quotient. */
static tdafeat_status copy_rescaled(tdafeat_topcap *topcap, const double *samples, size_t length)
{
    TDF_TRY(TDF_RESERVE(topcap->context, topcap->copy, length));
    double peak = 0x1p-1000; /* keeps the factor finite */
    for (size_t i = 0; i < length; i++)
        peak = fabs(samples[i]) > peak ? fabs(samples[i]) : peak;
    double factor = ldexp(1.0, -ilogb(peak));
    for (size_t i = 0; i < length; i++)
        topcap->copy.items[i] = samples[i] * factor;
    topcap->copy.count = length;
    return TDAFEAT_OK;
}

/* For a lag below half the length of the copy. */
static tdafeat_status correlation_at(tdafeat_topcap *topcap, size_t lag, double *value)
{
    if (lag % LAGS_PER_POLL == 0)
        TDF_TRY(tdf_poll(topcap->context));
    size_t half = topcap->copy.count / 2;
    size_t first = (half + lag) / 2;
    size_t last = (3 * half - lag) / 2;
    const double *stretch = topcap->copy.items + first;
    *value = TDF_FOR_CPU(tdf_correlation, topcap->cpu)(stretch, stretch + lag, last - first + 1);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_autocorrelation(tdafeat_topcap *topcap, const double *samples,
                                              size_t length, double *curve, size_t capacity)
{
    if (capacity < length / 2)
        return tdf_fail(topcap->context, TDAFEAT_ERR_CAPACITY,
                        "the curve has %zu values, but there is room for %zu", length / 2,
                        capacity);
    TDF_TRY(tdf_topcap_check_samples(topcap->context, samples, 0, length));
    TDF_TRY(copy_rescaled(topcap, samples, length));
    for (size_t lag = 0; lag < length / 2; lag++)
        TDF_TRY(correlation_at(topcap, lag, &curve[lag]));
    return TDAFEAT_OK;
}

tdafeat_status tdf_topcap_period(tdafeat_topcap *topcap, const double *samples, size_t length,
                                 size_t *period)
{
    *period = 0;
    TDF_TRY(copy_rescaled(topcap, samples, length));
    double highest = -INFINITY;
    double before = INFINITY; /* the curve's start is no peak */
    double middle = INFINITY;
    for (size_t lag = 0; lag < length / 2; lag++) {
        double after = 0.0;
        TDF_TRY(correlation_at(topcap, lag, &after));
        if (middle > before && middle > after && middle > highest) {
            highest = middle;
            *period = lag - 1;
            if (topcap->settings.peak == TDAFEAT_TOPCAP_PEAK_FIRST)
                break;
        }
        before = middle;
        middle = after;
    }
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_period(tdafeat_topcap *topcap, const double *samples, size_t length,
                                     size_t *period)
{
    TDF_TRY(tdf_topcap_check_samples(topcap->context, samples, 0, length));
    return tdf_topcap_period(topcap, samples, length, period);
}
