/* An extractor's options as the fields of a saved stream. Loading goes through the setters, so a
 * state can hold nothing that a caller could not have set. */
#include <limits.h>
#include <string.h>

#include "features/extractor.h"
#include "features/tags.h"

/* The options that fit in one word. */
typedef struct scalar_options {
    struct {
        unsigned tag;
        const char *name;
        uint64_t word;
    } items[13];
} scalar_options;

enum {
    N_SCALARS = sizeof(scalar_options) / sizeof((scalar_options){0}.items[0])
};

static uint64_t word_of(double number)
{
    uint64_t word;
    memcpy(&word, &number, sizeof word);
    return word;
}

static scalar_options list_scalars(const tdafeat_extractor *extractor)
{
    const tdf_prepare_options *prepare = &extractor->prepare;
    const tdf_rips_options *rips = &extractor->rips;
    return (scalar_options){{
        {TDF_TAG_CHANNELS, "number of channels", prepare->channels},
        {TDF_TAG_DIMENSION, "dimension", extractor->dimension},
        {TDF_TAG_STRIDE, "stride", extractor->stride},
        {TDF_TAG_FILTRATION, "filtration", extractor->filtration},
        {TDF_TAG_MAX_HOMOLOGY, "highest homology dimension", rips->max_homology},
        {TDF_TAG_METRIC, "metric", rips->metric},
        {TDF_TAG_THRESHOLD, "threshold", word_of(rips->threshold)},
        {TDF_TAG_FIELD, "field", rips->field},
        {TDF_TAG_NOISE_FLOOR, "noise floor", word_of(rips->noise_floor)},
        {TDF_TAG_PREPARE, "preparation", prepare->kind},
        {TDF_TAG_CALIBRATION, "calibration", prepare->calibration},
        {TDF_TAG_FROZEN_CAPS, "freezing of the caps", prepare->frozen_caps},
        {TDF_TAG_MISSING, "rule for missing samples", tdf_missing_rule(prepare)},
    }};
}

static tdafeat_status set_scalar(tdafeat_extractor *extractor, unsigned tag, tdf_field field)
{
    size_t size = tdf_field_size(field, 0);
    int choice = (int)tdf_min_size(size, INT_MAX);
    switch (tag) {
    case TDF_TAG_CHANNELS:
        return tdafeat_extractor_set_channels(extractor, size);
    case TDF_TAG_DIMENSION:
        return tdafeat_extractor_set_dimension(extractor, size);
    case TDF_TAG_STRIDE:
        return tdafeat_extractor_set_stride(extractor, size);
    case TDF_TAG_FILTRATION:
        return tdafeat_extractor_set_filtration(extractor, (tdafeat_filtration)choice);
    case TDF_TAG_MAX_HOMOLOGY:
        return tdafeat_extractor_set_max_homology(extractor, size);
    case TDF_TAG_METRIC:
        return tdafeat_extractor_set_metric(extractor, (tdafeat_metric)choice);
    case TDF_TAG_THRESHOLD:
        return tdafeat_extractor_set_threshold(extractor, tdf_field_number(field, 0));
    case TDF_TAG_FIELD:
        return tdafeat_extractor_set_field(extractor, size);
    case TDF_TAG_NOISE_FLOOR:
        return tdafeat_extractor_set_noise_floor(extractor, tdf_field_number(field, 0));
    case TDF_TAG_PREPARE:
        return tdafeat_extractor_set_prepare(extractor, (tdafeat_prepare)choice);
    case TDF_TAG_CALIBRATION:
        return tdafeat_extractor_set_calibration(extractor, size);
    case TDF_TAG_FROZEN_CAPS:
        return tdafeat_extractor_set_frozen_caps(extractor, choice);
    default:
        return tdafeat_extractor_set_missing(extractor, (tdafeat_missing)choice);
    }
}

static void save_axis(const tdf_axis *axis, unsigned tag, tdf_writer *writer)
{
    tdf_put_field(writer, tag, axis->count);
    for (size_t i = 0; i < axis->count; i++)
        tdf_put_word(writer, axis->values[i]);
}

void tdf_extractor_save(const tdafeat_extractor *extractor, tdf_writer *writer)
{
    scalar_options scalars = list_scalars(extractor);
    for (size_t i = 0; i < N_SCALARS; i++)
        tdf_put_words(writer, scalars.items[i].tag, &scalars.items[i].word, 1);
    save_axis(&extractor->delays, TDF_TAG_DELAYS, writer);
    save_axis(&extractor->windows, TDF_TAG_WINDOWS, writer);
    tdf_put_text(writer, TDF_TAG_DESCRIPTORS, extractor->descriptor_list);
}

typedef tdafeat_status (*axis_setter)(tdafeat_extractor *, const size_t *, size_t);

static tdafeat_status load_axis(tdafeat_extractor *extractor, tdf_field field, axis_setter set)
{
    size_t *values = tdf_allocate(extractor->context, field.count, sizeof *values);
    if (!values)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < field.count; i++)
        values[i] = tdf_field_size(field, i);
    tdafeat_status status = set(extractor, values, field.count);
    tdf_release(extractor->context, values);
    return status;
}

static tdafeat_status load_options(tdafeat_extractor *extractor, tdf_reader *reader)
{
    scalar_options scalars = list_scalars(extractor);
    for (size_t i = 0; i < N_SCALARS; i++) {
        tdf_field field = tdf_get_field(reader, scalars.items[i].tag);
        if (field.count > 1)
            return tdf_record_refuse(reader, "an option has several values");
        if (field.count == 1)
            TDF_TRY(set_scalar(extractor, scalars.items[i].tag, field));
    }
    TDF_TRY(
        load_axis(extractor, tdf_get_field(reader, TDF_TAG_DELAYS), tdafeat_extractor_set_delays));
    TDF_TRY(load_axis(extractor, tdf_get_field(reader, TDF_TAG_WINDOWS),
                      tdafeat_extractor_set_windows));
    const char *list = tdf_field_text(tdf_get_field(reader, TDF_TAG_DESCRIPTORS));
    TDF_TRY(tdafeat_extractor_set_descriptors(extractor, list ? list : ""));
    return tdf_extractor_check_sizes(extractor);
}

tdafeat_status tdf_extractor_load(tdafeat_extractor *extractor, tdf_reader *reader)
{
    tdafeat_status status = load_options(extractor, reader);
    if (status == TDAFEAT_ERR_ARGUMENT)
        return tdf_record_refuse(reader, extractor->context->message);
    return status;
}

static bool same_axis(const tdf_axis *a, const tdf_axis *b)
{
    return a->count == b->count && memcmp(a->values, b->values, a->count * sizeof *a->values) == 0;
}

static const char *first_difference(const tdafeat_extractor *a, const tdafeat_extractor *b)
{
    scalar_options of_a = list_scalars(a), of_b = list_scalars(b);
    for (size_t i = 0; i < N_SCALARS; i++)
        if (of_a.items[i].word != of_b.items[i].word)
            return of_a.items[i].name;
    if (!same_axis(&a->delays, &b->delays))
        return "delays";
    if (!same_axis(&a->windows, &b->windows))
        return "windows";
    return strcmp(a->descriptor_list, b->descriptor_list) != 0 ? "descriptors" : NULL;
}

tdafeat_status tdafeat_extractor_compare(const tdafeat_extractor *extractor,
                                         const tdafeat_extractor *other)
{
    const char *name = first_difference(extractor, other);
    if (name)
        return tdf_fail(extractor->context, TDAFEAT_ERR_ARGUMENT, "the options differ in the %s",
                        name);
    return TDAFEAT_OK;
}
