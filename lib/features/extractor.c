/* Making an extractor, and setting its options. */
#include "features/extractor.h"

#include <string.h>

#include "embed/embedding.h"

static tdafeat_status set_axis(tdafeat_context *context, const char *name, const size_t *values,
                               size_t count, tdf_axis *axis)
{
    if (count == 0 || count > TDF_MAX_AXIS_VALUES)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "there must be 1 to %d %ss, not %zu",
                        TDF_MAX_AXIS_VALUES, name, count);
    size_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] == 0)
            return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "a %s must be at least 1, not 0", name);
        for (size_t j = 0; j < i; j++)
            if (values[j] == values[i])
                return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the %s %zu is given twice", name,
                                values[i]);
        largest = tdf_max_size(largest, values[i]);
    }
    size_t *copy = tdf_allocate(context, count, sizeof *copy);
    if (!copy)
        return TDAFEAT_ERR_MEMORY;
    tdf_release(context, axis->values);
    *axis = (tdf_axis){memcpy(copy, values, count * sizeof *copy), count, largest};
    return TDAFEAT_OK;
}

/* `model` may borrow its lists. */
tdafeat_status tdf_extractor_copy(const tdafeat_extractor *model, tdafeat_extractor **out)
{
    tdafeat_extractor *copy = *out = tdf_allocate(model->context, 1, sizeof *copy);
    if (!copy)
        return TDAFEAT_ERR_MEMORY;
    *copy = *model;
    copy->delays = copy->windows = (tdf_axis){0};
    copy->descriptor_list = NULL;
    copy->descriptors = NULL;
    tdafeat_status status =
        tdafeat_extractor_set_delays(copy, model->delays.values, model->delays.count);
    if (status == TDAFEAT_OK)
        status = tdafeat_extractor_set_windows(copy, model->windows.values, model->windows.count);
    if (status == TDAFEAT_OK)
        status = tdafeat_extractor_set_descriptors(copy, model->descriptor_list);
    if (status != TDAFEAT_OK) {
        tdafeat_extractor_free(copy);
        *out = NULL;
    }
    return status;
}

tdafeat_status tdafeat_extractor_new(tdafeat_context *context, tdafeat_extractor **out)
{
    tdafeat_extractor paper = {
        .context = context,
        .prepare = {.channels = 1, .calibration = 1416},
        .dimension = 3,
        .delays = {.values = (size_t[]){72, 168}, .count = 2},
        .windows = {.values = (size_t[]){336, 504, 720, 1080}, .count = 4},
        .stride = 1,
        .rips = tdf_rips_default_options(),
        .descriptor_list = (char[]){TDAFEAT_DEFAULT_DESCRIPTORS},
    };
    paper.rips.max_homology = 2;
    return tdf_extractor_copy(&paper, out);
}

void tdafeat_extractor_free(tdafeat_extractor *extractor)
{
    if (!extractor)
        return;
    tdafeat_descriptors_free(extractor->descriptors);
    tdf_release(extractor->context, extractor->descriptor_list);
    tdf_release(extractor->context, extractor->delays.values);
    tdf_release(extractor->context, extractor->windows.values);
    tdf_release(extractor->context, extractor);
}

tdafeat_status tdafeat_extractor_set_channels(tdafeat_extractor *extractor, size_t channels)
{
    return tdf_set_count(extractor->context, "number of channels", channels,
                         &extractor->prepare.channels);
}

tdafeat_status tdafeat_extractor_set_dimension(tdafeat_extractor *extractor, size_t dimension)
{
    return tdf_set_count(extractor->context, "dimension", dimension, &extractor->dimension);
}

tdafeat_status tdafeat_extractor_set_delays(tdafeat_extractor *extractor, const size_t *delays,
                                            size_t count)
{
    return set_axis(extractor->context, "delay", delays, count, &extractor->delays);
}

tdafeat_status tdafeat_extractor_set_windows(tdafeat_extractor *extractor, const size_t *windows,
                                             size_t count)
{
    return set_axis(extractor->context, "window", windows, count, &extractor->windows);
}

tdafeat_status tdafeat_extractor_set_stride(tdafeat_extractor *extractor, size_t stride)
{
    return tdf_set_count(extractor->context, "stride", stride, &extractor->stride);
}

tdafeat_status tdafeat_extractor_set_descriptors(tdafeat_extractor *extractor, const char *list)
{
    tdafeat_descriptors *descriptors;
    TDF_TRY(tdafeat_descriptors_new(extractor->context, list, &descriptors));
    size_t size = strlen(list) + 1;
    char *copy = tdf_allocate(extractor->context, size, 1);
    if (!copy) {
        tdafeat_descriptors_free(descriptors);
        return TDAFEAT_ERR_MEMORY;
    }
    tdafeat_descriptors_free(extractor->descriptors);
    tdf_release(extractor->context, extractor->descriptor_list);
    extractor->descriptors = descriptors;
    extractor->descriptor_list = memcpy(copy, list, size);
    return TDAFEAT_OK;
}

static tdafeat_status check_choice(tdafeat_context *context, const char *name, unsigned choice,
                                   unsigned last)
{
    if (choice > last)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown %s %d", name, (int)choice);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_extractor_set_filtration(tdafeat_extractor *extractor,
                                                tdafeat_filtration filtration)
{
    TDF_TRY(check_choice(extractor->context, "filtration", filtration, TDAFEAT_FILTRATION_BOTH));
    extractor->filtration = filtration;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_extractor_set_max_homology(tdafeat_extractor *extractor, size_t max_homology)
{
    return tdf_rips_set_max_homology(extractor->context, &extractor->rips, max_homology);
}

tdafeat_status tdafeat_extractor_set_metric(tdafeat_extractor *extractor, tdafeat_metric metric)
{
    return tdf_rips_set_metric(extractor->context, &extractor->rips, metric);
}

tdafeat_status tdafeat_extractor_set_threshold(tdafeat_extractor *extractor, double threshold)
{
    return tdf_rips_set_threshold(extractor->context, &extractor->rips, threshold);
}

tdafeat_status tdafeat_extractor_set_field(tdafeat_extractor *extractor, size_t prime)
{
    return tdf_rips_set_field(extractor->context, &extractor->rips, prime);
}

tdafeat_status tdafeat_extractor_set_noise_floor(tdafeat_extractor *extractor, double lifetime)
{
    return tdf_rips_set_noise_floor(extractor->context, &extractor->rips, lifetime);
}

tdafeat_status tdafeat_extractor_set_prepare(tdafeat_extractor *extractor, tdafeat_prepare prepare)
{
    TDF_TRY(check_choice(extractor->context, "preparation", prepare, TDAFEAT_PREPARE_CAUSAL));
    extractor->prepare.kind = prepare;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_extractor_set_calibration(tdafeat_extractor *extractor, size_t samples)
{
    if (samples < 2)
        return tdf_fail(extractor->context, TDAFEAT_ERR_ARGUMENT,
                        "the calibration must be at least 2 samples, not %zu", samples);
    extractor->prepare.calibration = samples;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_extractor_set_frozen_caps(tdafeat_extractor *extractor, int frozen)
{
    extractor->prepare.frozen_caps = frozen != 0;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_extractor_set_missing(tdafeat_extractor *extractor, tdafeat_missing missing)
{
    TDF_TRY(check_choice(extractor->context, "rule for missing samples", missing,
                         TDAFEAT_MISSING_DROP));
    extractor->prepare.missing = missing;
    return TDAFEAT_OK;
}
