#include "paper/working.h"

#include "app/context.h"
#include "app/error.h"
#include "paper/companion.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_preprocessor, tdafeat_preprocessor_free)

/* Seconds from the first sample; NULL if there are no times, or they repeat or step back. */
static double *spline_times(const Series *series)
{
    if (!series->times)
        return NULL;
    g_autofree double *times = g_new(double, series->length);
    TimeKind kind = series->time_style.kind;
    for (size_t i = 0; i < series->length; i++) {
        times[i] = time_seconds(kind, series->times[i]) - time_seconds(kind, series->times[0]);
        if (i > 0 && times[i] <= times[i - 1])
            return NULL;
    }
    return g_steal_pointer(&times);
}

static double *copy_column(const double *columns, size_t length, size_t width, size_t column)
{
    double *values = g_new(double, length);
    for (size_t i = 0; i < length; i++)
        values[i] = columns[i * width + column];
    return values;
}

static gboolean check_prices(const SeriesFile *file, const Series *series, GError **error)
{
    for (size_t i = 0; i < series->length * series->channels; i++)
        if (series->values[i] <= 0 && isfinite(series->values[i])) {
            g_autofree char *place = series_locate(file, series, i / series->channels);
            return fail_data(error,
                             "%s: %g is not a positive price, so it has no log-return; for a "
                             "series that is not of prices, use --prepare none",
                             place, series->values[i]);
        }
    return TRUE;
}

static void note_facts(const SeriesFile *file, const Series *series, size_t channel,
                       const double *facts)
{
    g_autoptr(GString) text = g_string_new(file->asset);
    if (series->key)
        g_string_append_printf(text, ", %s", series->key);
    if (series->channels > 1)
        g_string_append_printf(text, ", %s", file->channel_names[channel]);
    g_string_append_printf(text, ": filled %.0f by spline", facts[TDAFEAT_PREPROCESS_FILLED]);
    if (facts[TDAFEAT_PREPROCESS_FILLED] > 0)
        g_string_append_printf(text, " (longest gap %.0f)", facts[TDAFEAT_PREPROCESS_LONGEST_GAP]);
    if (facts[TDAFEAT_PREPROCESS_DROPPED] > 0)
        g_string_append_printf(text, "; dropped %.0f missing at the ends",
                               facts[TDAFEAT_PREPROCESS_DROPPED]);
    g_string_append_printf(text, "; clipped %.0f returns to [%.4g, %.4g]; ADF %.2f, p = %.2g: ",
                           facts[TDAFEAT_PREPROCESS_CLIPPED], facts[TDAFEAT_PREPROCESS_LOWER_CAP],
                           facts[TDAFEAT_PREPROCESS_UPPER_CAP],
                           facts[TDAFEAT_PREPROCESS_ADF_STATISTIC],
                           facts[TDAFEAT_PREPROCESS_ADF_P]);
    gboolean differenced = facts[TDAFEAT_PREPROCESS_DIFFERENCED] != 0;
    g_string_append(text, differenced ? "not stationary, so differenced once" : "stationary");
    if (!isnan(facts[TDAFEAT_PREPROCESS_RETEST_P]))
        g_string_append_printf(text, " (then ADF %.2f, p = %.2g)",
                               facts[TDAFEAT_PREPROCESS_RETEST_STATISTIC],
                               facts[TDAFEAT_PREPROCESS_RETEST_P]);
    note("%s", text->str);
}

/* The working signal at the series' own indices: NaN before it, and `*end` where it ends. */
static double *prepare_as_paper(tdafeat_context *context, const SeriesFile *file,
                                const Series *series, size_t *end, double *facts, GError **error)
{
    g_autoptr(tdafeat_preprocessor) preprocessor = NULL;
    if (!check_prices(file, series, error) ||
        !check(context, tdafeat_preprocessor_new(context, &preprocessor), error))
        return NULL;
    size_t length = *end = series->length, channels = series->channels;
    g_autofree double *times = spline_times(series);
    g_autofree double *prepared = g_new(double, length *channels);
    for (size_t channel = 0; channel < channels; channel++) {
        g_autofree double *prices = copy_column(series->values, length, channels, channel);
        if (!check_series(context, tdafeat_preprocessor_run(preprocessor, times, prices, length),
                          file, series, SIZE_MAX, error))
            return NULL;
        size_t first = tdafeat_preprocessor_first_index(preprocessor);
        const double *signal = tdafeat_preprocessor_signal(preprocessor);
        *end = MIN(*end, first + tdafeat_preprocessor_length(preprocessor));
        for (size_t i = 0; i < *end; i++)
            prepared[i * channels + channel] = i < first ? NAN : signal[i - first];
        for (int fact = 0; fact < PAPER_FACTS; fact++)
            facts[fact] = tdafeat_preprocessor_fact(preprocessor, (tdafeat_preprocess_fact)fact);
        note_facts(file, series, channel, facts);
    }
    return g_steal_pointer(&prepared);
}

gboolean paper_prepare_file(tdafeat_context *context, SeriesFile *file, GError **error)
{
    for (Series *series = file->series; series < file->series + file->count; series++) {
        size_t end;
        double facts[PAPER_FACTS];
        g_autofree double *prepared = prepare_as_paper(context, file, series, &end, facts, error);
        if (!prepared)
            return FALSE;
        memcpy(series->values, prepared, end * series->channels * sizeof *prepared);
        series->length = end;
    }
    for (char **name = file->channel_names; *name; name++) {
        g_autofree char *raw_name = *name;
        *name = g_strdup_printf("%s, prepared", raw_name);
    }
    return TRUE;
}

SeriesFile *signal_read_file(const char *path, SeriesOptions reading, PrepareOptions *preparation,
                             GError **error)
{
    reading.fill_round_the_clock = preparation->mode == PREPARE_PAPER;
    SeriesFile *file = series_file_read(path, &reading, error);
    if (!file)
        return NULL;
    prepare_options_settle(preparation, file, FALSE);
    g_autofree char *description = prepare_describe(preparation);
    series_file_note(file, description);
    return file;
}

/* An extractor whose rows span one sample, so that it has one wherever the preparation allows. */
static tdafeat_extractor *open_preparer(tdafeat_context *context, const PrepareOptions *options,
                                        size_t channels, GError **error)
{
    g_autoptr(tdafeat_extractor) extractor = NULL;
    gboolean ok =
        check(context, tdafeat_extractor_new(context, &extractor), error) &&
        check(context, tdafeat_extractor_set_dimension(extractor, 1), error) &&
        check(context, tdafeat_extractor_set_windows(extractor, &(size_t){1}, 1), error) &&
        prepare_configure(options, channels, context, extractor, error);
    return ok ? g_steal_pointer(&extractor) : NULL;
}

Signal *signal_prepare(tdafeat_context *context, const PrepareOptions *options,
                       const SeriesFile *file, const Series *series, GError **error)
{
    g_autoptr(tdafeat_extractor) extractor =
        open_preparer(context, options, series->channels, error);
    if (!extractor)
        return NULL;
    g_autoptr(Signal) signal = g_new(Signal, 1);
    *signal = (Signal){.file = file,
                       .series = series,
                       .mode = options->mode,
                       .values = g_new(double, series->length * series->channels),
                       .indices = g_new(size_t, series->length)};
    size_t end = series->length, bad_index = SIZE_MAX, n_rows = 0;
    g_autofree double *whole = NULL;
    if (options->mode == PREPARE_PAPER) {
        whole = prepare_as_paper(context, file, series, &end, signal->facts, error);
        if (!whole)
            return NULL;
    }
    const double *samples = whole ? whole : series->values;
    tdafeat_status status = tdafeat_extractor_check(extractor, samples, end, &n_rows, &bad_index);
    if (status == TDAFEAT_OK)
        status = tdafeat_extractor_prepare(extractor, samples, end, signal->values, signal->indices,
                                           &signal->length, &bad_index);
    if (!check_series(context, status, file, series, bad_index, error))
        return NULL;
    signal->ready = signal->length - n_rows;
    return g_steal_pointer(&signal);
}

void signal_free(Signal *signal)
{
    if (!signal)
        return;
    g_free(signal->values);
    g_free(signal->indices);
    g_free(signal);
}

gboolean signal_is_causal(const Signal *signal)
{
    return signal->mode != PREPARE_PAPER && signal->mode != TDAFEAT_PREPARE_NONE;
}

double *signal_fill_columns(tdafeat_context *context, const Signal *signal, const double *columns,
                            size_t width, GError **error)
{
    size_t length = signal->series->length;
    gboolean by_spline = signal->mode == PREPARE_PAPER;
    g_autofree double *times = by_spline ? spline_times(signal->series) : NULL;
    g_autofree double *filled = g_new(double, length *width);
    for (size_t column = 0; column < width; column++) {
        g_autofree double *values = copy_column(columns, length, width, column);
        if (by_spline &&
            !check(context, tdafeat_spline_fill(context, times, values, length), error))
            return NULL;
        double last = NAN;
        for (size_t i = 0; i < length; i++) {
            last = isfinite(values[i]) ? values[i] : by_spline ? NAN : last;
            filled[i * width + column] = last;
        }
    }
    return g_steal_pointer(&filled);
}
