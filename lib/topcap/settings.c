/* The life of a TopCap handle, and its settings. */
#include <math.h>
#include <string.h>

#include "topcap/topcap.h"

tdf_topcap_settings tdf_topcap_default_settings(void)
{
    return (tdf_topcap_settings){.trimming = TDAFEAT_TOPCAP_TRIM_SIGNED,
                                 .trim_threshold = 0.03,
                                 .max_samples = 500000,
                                 .peak = TDAFEAT_TOPCAP_PEAK_HIGHEST,
                                 .dimension = 100,
                                 .cycles = 6.0,
                                 .fallback = 1,
                                 .skip = 5,
                                 .min_points = 40,
                                 .max_points = 10000};
}

/* What is wrong with the settings, or NULL. */
static const char *settings_fault(const tdf_topcap_settings *settings)
{
    if ((unsigned)settings->trimming > TDAFEAT_TOPCAP_TRIM_NONE)
        return "the kind of trimming is unknown";
    if (!isfinite(settings->trim_threshold) || settings->trim_threshold < 0.0)
        return "the trimming threshold must be finite and at least 0";
    if (settings->max_samples == 0)
        return "the greatest number of samples must be at least 1";
    if ((unsigned)settings->peak > TDAFEAT_TOPCAP_PEAK_FIRST)
        return "the kind of peak is unknown";
    if (settings->dimension == 0)
        return "the dimension must be at least 1";
    if (!isfinite(settings->cycles) || settings->cycles <= 0.0)
        return "the number of cycles must be finite and positive";
    if (settings->skip == 0)
        return "the skip must be at least 1";
    if (settings->min_points == 0 || settings->max_points == 0)
        return "the limits on the number of points must be at least 1";
    return NULL;
}

tdafeat_status tdf_topcap_check_settings(tdafeat_context *context,
                                         const tdf_topcap_settings *settings)
{
    const char *fault = settings_fault(settings);
    return fault ? tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%s", fault) : TDAFEAT_OK;
}

static tdafeat_status create_parts(tdafeat_topcap *topcap)
{
    TDF_TRY(tdafeat_rips_new(topcap->context, &topcap->rips));
    return tdafeat_diagram_new(topcap->context, &topcap->diagram);
}

tdafeat_status tdafeat_topcap_new(tdafeat_context *context, tdafeat_topcap **out)
{
    *out = NULL;
    tdafeat_topcap *topcap = tdf_allocate(context, 1, sizeof *topcap);
    if (!topcap)
        return TDAFEAT_ERR_MEMORY;
    *topcap = (tdafeat_topcap){
        .context = context, .settings = tdf_topcap_default_settings(), .cpu = context->cpu};
    tdafeat_status status = create_parts(topcap);
    if (status == TDAFEAT_OK)
        *out = topcap;
    else
        tdafeat_topcap_free(topcap);
    return status;
}

void tdafeat_topcap_free(tdafeat_topcap *topcap)
{
    if (!topcap)
        return;
    tdafeat_rips_free(topcap->rips);
    tdafeat_diagram_free(topcap->diagram);
    tdf_release(topcap->context, topcap->copy.items);
    tdf_release(topcap->context, topcap->points.items);
    tdf_release(topcap->context, topcap->details.items);
    tdf_release(topcap->context, topcap);
}

static tdafeat_status change(tdafeat_topcap *topcap, void *setting, const void *value, size_t size)
{
    tdf_topcap_settings before = topcap->settings;
    memcpy(setting, value, size);
    tdafeat_status status = tdf_topcap_check_settings(topcap->context, &topcap->settings);
    if (status != TDAFEAT_OK)
        topcap->settings = before;
    return status;
}

/* Changes one setting, unless that makes the settings invalid. */
#define SET(topcap, member, value)                                                                 \
    change(topcap, &(topcap)->settings.member, &(tdf_topcap_settings){.member = (value)}.member,   \
           sizeof((topcap)->settings.member))

tdafeat_status tdafeat_topcap_set_trimming(tdafeat_topcap *topcap, tdafeat_topcap_trimming trimming)
{
    return SET(topcap, trimming, (int)trimming);
}

tdafeat_status tdafeat_topcap_set_trim_threshold(tdafeat_topcap *topcap, double level)
{
    return SET(topcap, trim_threshold, level);
}

tdafeat_status tdafeat_topcap_set_min_samples(tdafeat_topcap *topcap, size_t count)
{
    return SET(topcap, min_samples, count);
}

tdafeat_status tdafeat_topcap_set_max_samples(tdafeat_topcap *topcap, size_t count)
{
    return SET(topcap, max_samples, count);
}

tdafeat_status tdafeat_topcap_set_peak(tdafeat_topcap *topcap, tdafeat_topcap_peak peak)
{
    return SET(topcap, peak, (int)peak);
}

tdafeat_status tdafeat_topcap_set_dimension(tdafeat_topcap *topcap, size_t dimension)
{
    return SET(topcap, dimension, dimension);
}

tdafeat_status tdafeat_topcap_set_cycles(tdafeat_topcap *topcap, double cycles)
{
    return SET(topcap, cycles, cycles);
}

tdafeat_status tdafeat_topcap_set_delay(tdafeat_topcap *topcap, size_t delay)
{
    return SET(topcap, delay, delay);
}

tdafeat_status tdafeat_topcap_set_fallback(tdafeat_topcap *topcap, int enabled)
{
    return SET(topcap, fallback, enabled != 0);
}

tdafeat_status tdafeat_topcap_set_skip(tdafeat_topcap *topcap, size_t skip)
{
    return SET(topcap, skip, skip);
}

tdafeat_status tdafeat_topcap_set_circular(tdafeat_topcap *topcap, int enabled)
{
    return SET(topcap, circular, enabled != 0);
}

tdafeat_status tdafeat_topcap_set_min_points(tdafeat_topcap *topcap, size_t count)
{
    return SET(topcap, min_points, count);
}

tdafeat_status tdafeat_topcap_set_max_points(tdafeat_topcap *topcap, size_t count)
{
    return SET(topcap, max_points, count);
}

size_t tdafeat_topcap_dimension(const tdafeat_topcap *topcap)
{
    return topcap->settings.dimension;
}

size_t tdafeat_topcap_skip(const tdafeat_topcap *topcap)
{
    return topcap->settings.skip;
}
