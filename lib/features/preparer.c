#include "features/preparer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "features/scaling.h"
#include "features/tags.h"

enum {
    CAUSAL_LEAD = 100
};

typedef struct channel {
    double last;  /* the last real sample; NaN before the first */
    double level; /* its logarithm for returns, and otherwise itself */
    double value;
    tdf_scale scale;
} channel;

/* All that one sample changes, but for the recent values. */
typedef struct progress {
    uint64_t n_samples;
    uint64_t n_values;
    channel *channels;
} progress;

struct tdf_preparer {
    tdafeat_context *context;
    tdf_prepare_options options;
    progress taken;
    progress proposed;
    size_t ring_size;
    double *recent; /* value n of each channel is in row n % ring_size */
    double *sorted; /* causal: the last `calibration` values of one channel after another */
    channel storage[];
};

size_t tdf_prepare_lead(const tdf_prepare_options *options)
{
    if (options->kind == TDAFEAT_PREPARE_CAUSAL)
        return CAUSAL_LEAD;
    return options->kind == TDAFEAT_PREPARE_STANDARDIZE ? options->calibration : 1;
}

size_t tdf_prepare_offset(const tdf_prepare_options *options)
{
    return options->kind == TDAFEAT_PREPARE_RETURNS || options->kind == TDAFEAT_PREPARE_CAUSAL;
}

tdafeat_missing tdf_missing_rule(const tdf_prepare_options *options)
{
    if (options->missing != TDAFEAT_MISSING_DEFAULT)
        return options->missing;
    return tdf_prepare_offset(options) ? TDAFEAT_MISSING_CARRY : TDAFEAT_MISSING_ERROR;
}

static bool is_scaled(const tdf_prepare_options *options)
{
    return options->kind == TDAFEAT_PREPARE_STANDARDIZE || options->kind == TDAFEAT_PREPARE_CAUSAL;
}

static bool is_rolling(const tdf_prepare_options *options)
{
    return options->kind == TDAFEAT_PREPARE_CAUSAL && !options->frozen_caps;
}

static size_t ring_size(const tdf_prepare_options *options)
{
    return is_scaled(options) ? tdf_max_size(options->calibration, tdf_prepare_lead(options)) : 0;
}

size_t tdf_prepare_history(const tdf_prepare_options *options)
{
    if (!is_scaled(options))
        return 1 + tdf_prepare_offset(options);
    return is_rolling(options) ? tdf_size_sum(ring_size(options), 1) : SIZE_MAX;
}

size_t tdf_preparer_memory(const tdf_prepare_options *options)
{
    size_t rings = tdf_size_product(ring_size(options), 2 * sizeof(double));
    size_t per_channel = tdf_size_sum(rings, 2 * sizeof(channel));
    return tdf_size_sum(sizeof(tdf_preparer), tdf_size_product(per_channel, options->channels));
}

tdafeat_status tdf_preparer_new(tdafeat_context *context, const tdf_prepare_options *options,
                                tdf_preparer **out)
{
    tdf_preparer *preparer = *out = tdf_allocate(context, 1, tdf_preparer_memory(options));
    if (!preparer)
        return TDAFEAT_ERR_MEMORY;
    double *recent = (double *)(preparer->storage + 2 * options->channels);
    *preparer = (tdf_preparer){.context = context,
                               .options = *options,
                               .taken.channels = preparer->storage,
                               .proposed.channels = preparer->storage + options->channels,
                               .ring_size = ring_size(options),
                               .recent = recent,
                               .sorted = recent + ring_size(options) * options->channels};
    preparer->options.missing = tdf_missing_rule(options);
    tdf_preparer_reset(preparer);
    return TDAFEAT_OK;
}

static size_t count_recent(const tdf_preparer *preparer)
{
    uint64_t n_values = preparer->taken.n_values;
    return n_values < preparer->ring_size ? (size_t)n_values : preparer->ring_size;
}

tdafeat_status tdf_preparer_copy(const tdf_preparer *preparer, tdf_preparer **out)
{
    TDF_TRY(tdf_preparer_new(preparer->context, &preparer->options, out));
    tdf_preparer *copy = *out;
    size_t n_channels = preparer->options.channels, bytes = count_recent(preparer) * sizeof(double);
    copy->taken.n_samples = preparer->taken.n_samples;
    copy->taken.n_values = preparer->taken.n_values;
    memcpy(copy->taken.channels, preparer->taken.channels, n_channels * sizeof(channel));
    memcpy(copy->recent, preparer->recent, n_channels * bytes);
    for (size_t i = 0; i < n_channels; i++)
        memcpy(copy->sorted + i * copy->ring_size, preparer->sorted + i * copy->ring_size, bytes);
    return TDAFEAT_OK;
}

void tdf_preparer_free(tdf_preparer *preparer)
{
    if (preparer)
        tdf_release(preparer->context, preparer);
}

void tdf_preparer_reset(tdf_preparer *preparer)
{
    preparer->taken.n_samples = preparer->taken.n_values = 0;
    for (size_t i = 0; i < preparer->options.channels; i++)
        preparer->taken.channels[i] = (channel){.last = NAN, .level = NAN};
}

uint64_t tdf_preparer_samples(const tdf_preparer *preparer)
{
    return preparer->taken.n_samples;
}

uint64_t tdf_preparer_values(const tdf_preparer *preparer)
{
    return preparer->taken.n_values;
}

uint64_t tdf_preparer_released(const tdf_preparer *preparer)
{
    uint64_t n_values = preparer->taken.n_values;
    return n_values >= tdf_prepare_lead(&preparer->options) ? n_values : 0;
}

static tdafeat_status reject(const tdf_preparer *preparer, tdafeat_status status, size_t index,
                             double number, const char *fault)
{
    char where[40] = "";
    if (preparer->options.channels > 1)
        (void)snprintf(where, sizeof where, ", channel %zu,", index + 1);
    return tdf_fail(preparer->context, status, "the sample at index %" PRIu64 "%s is %g%s",
                    preparer->taken.n_samples, where, number, fault);
}

static const char *fault_of(const tdf_prepare_options *options, double number)
{
    if (tdf_prepare_offset(options))
        return number > 0.0 ? NULL : ", but returns need a price that is positive";
    return fabs(number) <= TDF_LARGEST_VALUE ? NULL : ", which is too large (the limit is 1e150)";
}

static void observe(const tdf_prepare_options *options, channel *state, double number)
{
    state->last = number;
    state->level = tdf_prepare_offset(options) ? log(number) : number;
}

static bool is_complete(const channel *channels, size_t n_channels)
{
    for (size_t i = 0; i < n_channels; i++)
        if (isnan(channels[i].last))
            return false;
    return true;
}

/* Applies the rule for missing samples, and finds the values if the sample has any. */
static tdafeat_status propose_values(tdf_preparer *preparer, const double *sample, bool *has_values)
{
    const tdf_prepare_options *options = &preparer->options;
    const channel *before = preparer->taken.channels;
    channel *after = preparer->proposed.channels;
    bool started = is_complete(before, options->channels), dropped = false;
    for (size_t i = 0; i < options->channels; i++) {
        after[i] = before[i];
        if (isfinite(sample[i])) {
            const char *fault = fault_of(options, sample[i]);
            if (fault)
                return reject(preparer, TDAFEAT_ERR_DATA, i, sample[i], fault);
            observe(options, &after[i], sample[i]);
        } else if (started && options->missing == TDAFEAT_MISSING_ERROR) {
            return reject(preparer, TDAFEAT_ERR_NOT_FINITE, i, sample[i],
                          ": it is missing or not finite, and the rule for missing samples is "
                          "'error'");
        } else if (options->missing != TDAFEAT_MISSING_CARRY) {
            dropped = true;
        }
        after[i].value = after[i].level - (tdf_prepare_offset(options) ? before[i].level : 0.0);
    }
    if (dropped)
        memcpy(after, before, options->channels * sizeof *after);
    *has_values =
        !dropped &&
        (started || (!tdf_prepare_offset(options) && is_complete(after, options->channels)));
    return TDAFEAT_OK;
}

/* Whether the next value joins those that the scale comes from. */
static bool is_calibrating(const tdf_preparer *preparer)
{
    return is_rolling(&preparer->options) || preparer->taken.n_values < preparer->ring_size;
}

static double *recent_row(const tdf_preparer *preparer, uint64_t value_number)
{
    return preparer->recent + value_number % preparer->ring_size * preparer->options.channels;
}

static tdf_sorted_change proposed_change(const tdf_preparer *preparer, size_t index)
{
    uint64_t n_values = preparer->taken.n_values;
    size_t kept = preparer->options.calibration;
    return (tdf_sorted_change){
        .sorted = preparer->sorted + index * preparer->ring_size,
        .count = n_values < kept ? (size_t)n_values : kept,
        .leaving = n_values < kept ? NULL : recent_row(preparer, n_values - kept) + index,
        .arriving = preparer->proposed.channels[index].value};
}

static void propose_scale(tdf_preparer *preparer, size_t index)
{
    channel *state = &preparer->proposed.channels[index];
    if (preparer->options.kind == TDAFEAT_PREPARE_CAUSAL) {
        tdf_sorted_change change = proposed_change(preparer, index);
        state->scale = tdf_winsor_caps(&change);
    } else {
        recent_row(preparer, preparer->taken.n_values)[index] = state->value; /* a free row */
        state->scale = tdf_mean_and_sd(preparer->recent + index, preparer->ring_size,
                                       preparer->options.channels);
    }
}

static double scale_value(const tdf_prepare_options *options, tdf_scale scale, double value)
{
    if (options->kind == TDAFEAT_PREPARE_CAUSAL)
        return tdf_winsorise(scale, value);
    return options->kind == TDAFEAT_PREPARE_STANDARDIZE ? tdf_standardize(scale, value) : value;
}

tdafeat_status tdf_preparer_propose(tdf_preparer *preparer, const double *sample, double *prepared,
                                    size_t *n_prepared)
{
    const tdf_prepare_options *options = &preparer->options;
    size_t n_channels = options->channels, lead = tdf_prepare_lead(options);
    bool has_values = false;
    *n_prepared = 0;
    TDF_TRY(propose_values(preparer, sample, &has_values));
    preparer->proposed.n_samples = preparer->taken.n_samples + 1;
    preparer->proposed.n_values = preparer->taken.n_values + has_values;
    if (!has_values || preparer->proposed.n_values < lead)
        return TDAFEAT_OK;

    size_t n_held = preparer->proposed.n_values == lead ? lead - 1 : 0;
    for (size_t i = 0; i < n_channels; i++) {
        const channel *state = &preparer->proposed.channels[i];
        if (is_calibrating(preparer))
            propose_scale(preparer, i);
        for (size_t held = 0; held < n_held; held++)
            prepared[held * n_channels + i] =
                scale_value(options, state->scale, preparer->recent[held * n_channels + i]);
        double newest = scale_value(options, state->scale, state->value);
        if (!(fabs(newest) <= TDF_LARGEST_VALUE))
            return reject(preparer, TDAFEAT_ERR_DATA, i, sample[i],
                          ", which is too large once standardized (the limit is 1e150)");
        prepared[n_held * n_channels + i] = newest;
    }
    *n_prepared = n_held + 1;
    return TDAFEAT_OK;
}

void tdf_preparer_commit(tdf_preparer *preparer)
{
    progress taken = preparer->taken;
    if (preparer->proposed.n_values > taken.n_values && is_calibrating(preparer))
        for (size_t i = 0; i < preparer->options.channels; i++) {
            if (preparer->options.kind == TDAFEAT_PREPARE_CAUSAL) {
                tdf_sorted_change change = proposed_change(preparer, i);
                tdf_apply_change(&change);
            }
            recent_row(preparer, taken.n_values)[i] = preparer->proposed.channels[i].value;
        }
    preparer->taken = preparer->proposed;
    preparer->proposed = taken;
}

void tdf_preparer_save(const tdf_preparer *preparer, tdf_writer *writer)
{
    const progress *taken = &preparer->taken;
    size_t n_channels = preparer->options.channels, n_recent = count_recent(preparer);
    tdf_put_words(writer, TDF_TAG_COUNTS, (uint64_t[]){taken->n_samples, taken->n_values}, 2);
    tdf_put_field(writer, TDF_TAG_LAST_SAMPLE, n_channels);
    for (size_t i = 0; i < n_channels; i++)
        tdf_put_number(writer, taken->channels[i].last);

    uint64_t oldest = is_rolling(&preparer->options) ? taken->n_values - n_recent : 0;
    tdf_put_field(writer, TDF_TAG_RECENT_VALUES, n_recent * n_channels);
    for (size_t row = 0; row < n_recent; row++)
        for (size_t i = 0; i < n_channels; i++)
            tdf_put_number(writer, recent_row(preparer, oldest + row)[i]);
}

/* Rebuilds the sorted values and the scales by taking the saved values again. */
static tdafeat_status replay_values(tdf_preparer *preparer, tdf_reader *reader, uint64_t n_values)
{
    size_t n_channels = preparer->options.channels;
    preparer->taken.n_values = n_values;
    size_t n_recent = count_recent(preparer);
    tdf_field field = tdf_get_field(reader, TDF_TAG_RECENT_VALUES);
    if (field.count != n_recent * n_channels)
        return tdf_record_refuse(reader, "the recent values do not fit the options");

    preparer->taken.n_values = 0;
    for (size_t row = 0; row < n_recent; row++) {
        preparer->proposed.n_values = row + 1;
        for (size_t i = 0; i < n_channels; i++) {
            double value = tdf_field_number(field, row * n_channels + i);
            if (!(fabs(value) <= TDF_LARGEST_VALUE))
                return tdf_record_refuse(reader, "a recent value is out of range");
            preparer->proposed.channels[i] = (channel){.value = value};
            if (row + 1 == preparer->ring_size)
                propose_scale(preparer, i);
        }
        tdf_preparer_commit(preparer);
    }
    /* The oldest value is in row 0, which need not be where its number puts it. */
    if (is_rolling(&preparer->options))
        for (size_t i = 0; i < field.count; i++)
            recent_row(preparer, n_values - n_recent + i / n_channels)[i % n_channels] =
                tdf_field_number(field, i);
    preparer->taken.n_values = n_values;
    return TDAFEAT_OK;
}

tdafeat_status tdf_preparer_load(tdf_preparer *preparer, tdf_reader *reader)
{
    const tdf_prepare_options *options = &preparer->options;
    uint64_t counts[2];
    TDF_TRY(tdf_get_words(reader, TDF_TAG_COUNTS, counts, 2));
    tdf_field last = tdf_get_field(reader, TDF_TAG_LAST_SAMPLE);
    if (counts[0] > INT64_MAX || counts[1] > counts[0] || last.count != options->channels)
        return tdf_record_refuse(reader, "the counts do not fit together");
    TDF_TRY(replay_values(preparer, reader, counts[1]));
    preparer->taken.n_samples = counts[0];
    for (size_t i = 0; i < options->channels; i++) {
        double number = tdf_field_number(last, i);
        if (isnan(number) ? counts[1] > 0 : isinf(number) || fault_of(options, number))
            return tdf_record_refuse(reader, "the last sample is out of range");
        observe(options, &preparer->taken.channels[i], number);
    }
    return TDAFEAT_OK;
}
