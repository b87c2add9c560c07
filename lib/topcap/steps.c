/* Trimming, the delay rule, the embedding and the longest bar. */
#include <math.h>

#include "embed/embedding.h"
#include "topcap/topcap.h"

tdafeat_status tdf_topcap_check_samples(tdafeat_context *context, const double *samples,
                                        size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        if (!isfinite(samples[i]))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE, "sample %zu is not finite", i);
    return TDAFEAT_OK;
}

static bool is_loud(const tdf_topcap_settings *settings, double sample)
{
    if (settings->trimming == TDAFEAT_TOPCAP_TRIM_NONE)
        return true;
    double level = settings->trimming == TDAFEAT_TOPCAP_TRIM_ABSOLUTE ? fabs(sample) : sample;
    return level > settings->trim_threshold;
}

void tdf_topcap_trim(const tdf_topcap_settings *settings, const double *samples, size_t length,
                     size_t *first, size_t *kept)
{
    size_t end = length;
    while (end > 0 && !is_loud(settings, samples[end - 1]))
        end--;
    size_t start = 0;
    while (start < end && !is_loud(settings, samples[start]))
        start++;
    *first = start;
    *kept = end - start;
}

tdafeat_status tdafeat_topcap_trim(const tdafeat_topcap *topcap, const double *samples,
                                   size_t length, size_t *first, size_t *kept)
{
    TDF_TRY(tdf_topcap_check_samples(topcap->context, samples, 0, length));
    tdf_topcap_trim(&topcap->settings, samples, length, first, kept);
    return TDAFEAT_OK;
}

/* Unlike rint(), it ignores the host's rounding mode. It sticks at SIZE_MAX. */
static size_t round_half_to_even(double value)
{
    if (value >= (double)SIZE_MAX)
        return SIZE_MAX;
    size_t whole = (size_t)value;
    double fraction = value - (double)whole;
    return whole + (fraction > 0.5 || (fraction == 0.5 && whole % 2 == 1));
}

size_t tdafeat_topcap_delay(const tdafeat_topcap *topcap, size_t period, size_t length)
{
    const tdf_topcap_settings *settings = &topcap->settings;
    if (settings->delay)
        return settings->delay;
    double span = settings->cycles * (double)period;
    size_t delay = round_half_to_even(span / (double)settings->dimension);
    if (settings->fallback)
        delay = tdf_min_size(delay, length / settings->dimension);
    return tdf_max_size(delay, 1);
}

static tdf_embedding_shape point_shape(const tdf_topcap_settings *settings, size_t delay)
{
    return (tdf_embedding_shape){.channels = 1, .dimension = settings->dimension, .delay = delay};
}

size_t tdf_topcap_count_points(const tdf_topcap_settings *settings, size_t length, size_t delay)
{
    size_t span = settings->circular ? 1 : tdf_point_span(point_shape(settings, delay));
    return length < span ? 0 : (length - span) / settings->skip + 1;
}

static void embed_around(tdf_embedding_shape shape, const double *samples, size_t length,
                         size_t first, double *point)
{
    size_t step = shape.delay % length;
    for (size_t k = 0, i = first; k < shape.dimension; k++, i = (i + step) % length)
        point[k] = samples[i];
}

tdafeat_status tdafeat_topcap_embed(tdafeat_topcap *topcap, const double *samples, size_t length,
                                    size_t delay, double *points, size_t capacity, size_t *n_points)
{
    tdafeat_context *context = topcap->context;
    const tdf_topcap_settings *settings = &topcap->settings;
    *n_points = 0;
    if (delay == 0)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the delay must be at least 1");
    TDF_TRY(tdf_topcap_check_samples(context, samples, 0, length));
    size_t count = *n_points = tdf_topcap_count_points(settings, length, delay);
    if (count == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "%zu samples are too few for a point of dimension %zu and delay %zu",
                        length, settings->dimension, delay);
    if (!points)
        return TDAFEAT_OK;
    if (capacity < tdf_size_product(count, settings->dimension))
        return tdf_fail(context, TDAFEAT_ERR_CAPACITY,
                        "%zu points of dimension %zu do not fit in %zu values", count,
                        settings->dimension, capacity);

    tdf_embedding_shape shape = point_shape(settings, delay);
    for (size_t i = 0; i < count; i++, points += shape.dimension)
        if (settings->circular)
            embed_around(shape, samples, length, i * settings->skip, points);
        else
            tdf_embed_point(shape, samples + i * settings->skip, points);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_topcap_longest_bar(tdafeat_topcap *topcap, const double *points,
                                          size_t n_points, size_t n_coordinates, double *features)
{
    features[0] = features[1] = NAN;
    TDF_TRY(tdafeat_rips_points(topcap->rips, points, n_points, n_coordinates, topcap->diagram));
    const double *bars = tdafeat_diagram_bars(topcap->diagram, 1);
    size_t n_bars = tdafeat_diagram_count(topcap->diagram, 1);
    /* Bars come by birth, so the first of the longest is the earliest born. */
    for (size_t i = 0; i < n_bars; i++) {
        double lifetime = bars[2 * i + 1] - bars[2 * i];
        if (i == 0 || lifetime > features[1]) {
            features[0] = bars[2 * i];
            features[1] = lifetime;
        }
    }
    return TDAFEAT_OK;
}

const tdafeat_diagram *tdafeat_topcap_diagram(const tdafeat_topcap *topcap)
{
    return topcap->diagram;
}
