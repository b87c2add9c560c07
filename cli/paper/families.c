#include "paper/families.h"

#include "app/error.h"

#include <math.h>

/* Steps this long or longer are days, allowing for changes of the clock. */
static const double SHORTEST_DAY = 23 * 3600.0;

void feature_table_clear(FeatureTable *table)
{
    g_free(table->cells);
    *table = (FeatureTable){0};
}

gboolean feature_table_allocate(tdafeat_context *context, FeatureTable *table, GError **error)
{
    double bytes = (double)table->n_rows * (double)table->n_columns * sizeof(double);
    if (bytes <= (double)tdafeat_context_memory_limit(context))
        table->cells = g_try_new(double, MAX(table->n_rows * table->n_columns, 1));
    return table->cells || fail_data(error, "out of memory for %zu rows of %zu features",
                                     table->n_rows, table->n_columns);
}

void family_options_add(FamilyOptions *options, Arguments *arguments, const char *window_name)
{
    *options =
        (FamilyOptions){.cadence = -1, .period = NOT_GIVEN, .window = NOT_GIVEN, .fit = NOT_GIVEN};
    ARGUMENTS_ADD(
        arguments,
        option_choice("cadence", &options->cadence, "hourly|daily",
                      "Defaults of the next three (daily for steps of a day or more)"),
        option_sizes("horizons", &options->horizons, "N,...",
                     "Of lf, dcf and tde-pca (24,72,168,336,504,720; daily 1,3,7,14,21,30)"),
        option_size("period", &options->period, "N", "Of stlf (24; daily 7)"),
        option_size(window_name, &options->window, "N", "Of fruits and netf (504; daily 21)"),
        option_size("fit", &options->fit, "N",
                    "Fit tde-pca on the first N samples (all; if causal, 3 longest horizons)"),
        option_flag("plain-stl", &options->plain_stl, "Do not discount outliers in stlf"),
        option_flag("ordinary-lags", &options->ordinary_lags, "Lag lf by the horizons themselves"),
        option_flag("all-words", &options->all_words, "All 15 words of fruits, not 4"),
        option_flag("start-stamps", &options->start_stamps,
                    "Stamp rows with their first sample, as the paper does; looks ahead"));
}

tdafeat_baselines *families_open(const FamilyOptions *options, tdafeat_context *context,
                                 GError **error)
{
    g_autoptr(tdafeat_baselines) baselines = NULL;
    tdafeat_status status = tdafeat_baselines_new(context, &baselines);
    SizeList horizons = options->horizons;
    if (status == TDAFEAT_OK && horizons.count)
        status = tdafeat_baselines_set_horizons(baselines, horizons.items, horizons.count);
    if (status == TDAFEAT_OK && options->period != NOT_GIVEN)
        status = tdafeat_baselines_set_period(baselines, options->period);
    if (status == TDAFEAT_OK && options->window != NOT_GIVEN)
        status = tdafeat_baselines_set_window(baselines, options->window);
    if (!check(context, status, error))
        return NULL;
    if (options->fit == 0) {
        fail_usage(error, "--fit must be at least 1");
        return NULL;
    }
    tdafeat_baselines_set_robust(baselines, !options->plain_stl);
    tdafeat_baselines_set_ordinary_lags(baselines, options->ordinary_lags);
    tdafeat_baselines_set_all_words(baselines, options->all_words);
    tdafeat_baselines_set_start_stamps(baselines, options->start_stamps);
    return g_steal_pointer(&baselines);
}

tdafeat_cadence families_cadence(const FamilyOptions *options, const Series *series)
{
    if (options->cadence >= 0)
        return (tdafeat_cadence)options->cadence;
    gboolean daily = time_has_date(series->time_style.kind) && series->facts.step >= SHORTEST_DAY;
    return daily ? TDAFEAT_CADENCE_DAILY : TDAFEAT_CADENCE_HOURLY;
}

size_t families_suit(const FamilyOptions *options, const Signal *signal,
                     tdafeat_baselines *baselines)
{
    tdafeat_baselines_set_cadence(baselines, families_cadence(options, signal->series));
    size_t fit = options->fit;
    if (fit == NOT_GIVEN)
        fit = signal_is_causal(signal) ? 3 * tdafeat_baselines_longest_horizon(baselines) : 0;
    tdafeat_baselines_set_fit_length(baselines, fit);
    return fit;
}

static gboolean is_whole_bar(const double *bar)
{
    return isfinite(bar[BAR_OPEN] + bar[BAR_HIGH] + bar[BAR_LOW] + bar[BAR_CLOSE]);
}

static char *bars_obstacle(const Signal *signal)
{
    const Series *series = signal->series;
    size_t n_whole = 0;
    for (size_t i = 0; series->bars && i < series->length; i++) {
        const double *bar = series->bars + i * BAR_FIELDS;
        n_whole += is_whole_bar(bar) != 0;
        if (fmin(fmin(bar[BAR_OPEN], bar[BAR_HIGH]), fmin(bar[BAR_LOW], bar[BAR_CLOSE])) <= 0) {
            g_autofree char *place = series_locate(signal->file, series, i);
            return g_strdup_printf("needs positive prices, unlike those at %s", place);
        }
    }
    if (n_whole == 0)
        return g_strdup("needs open, high, low and close columns (OHLC), and the file lacks them");
    return NULL;
}

char *family_obstacle(tdafeat_family family, const Signal *signal)
{
    tdafeat_family_input needs = tdafeat_family_needs(family);
    if (needs == TDAFEAT_INPUT_CLOCK && !time_has_date(signal->series->time_style.kind))
        return g_strdup("needs times with dates, and the file has none");
    if (family == TDAFEAT_FAMILY_STLF && signal_is_causal(signal))
        return g_strdup("sees the whole series, so a causal preparation refuses it; use --prepare "
                        "paper or --prepare none");
    return needs == TDAFEAT_INPUT_BARS ? bars_obstacle(signal) : NULL;
}

/* What a family is computed from. `first` is the position of its first sample. */
typedef struct {
    double *owned;
    const double *samples;
    size_t length;
    ptrdiff_t first;
} Input;

static void input_clear(Input *input)
{
    g_free(input->owned);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Input, input_clear)

/* The times as the file writes them, whatever their zone. */
static void gather_clock(const Signal *signal, Input *input)
{
    const Series *series = signal->series;
    input->samples = input->owned = g_new(double, signal->length);
    for (size_t i = 0; i < signal->length; i++) {
        size_t index = signal->indices[i];
        input->owned[i] = time_seconds(series->time_style.kind, series->times[index]) +
                          (series->offsets ? series->offsets[index] : 0);
    }
}

/* The bar at each position, and the one before them if it is there, so that position 0 has its
 * returns too. */
static gboolean gather_bars(tdafeat_context *context, const Signal *signal, Input *input,
                            GError **error)
{
    g_autofree double *bars =
        signal_fill_columns(context, signal, signal->series->bars, BAR_FIELDS, error);
    if (!bars)
        return FALSE;
    input->samples = input->owned = g_new(double, (signal->length + 1) * BAR_FIELDS);
    input->length = 0;
    for (ptrdiff_t position = signal->indices[0] ? -1 : 0; position < (ptrdiff_t)signal->length;
         position++) {
        size_t index = position < 0 ? signal->indices[0] - 1 : signal->indices[position];
        const double *bar = bars + index * BAR_FIELDS;
        if (!is_whole_bar(bar))
            continue; /* only at the ends */
        if (input->length == 0)
            input->first = position;
        memcpy(input->owned + input->length++ * BAR_FIELDS, bar, BAR_FIELDS * sizeof *bar);
    }
    return TRUE;
}

FeatureTable family_shape(const tdafeat_baselines *baselines, tdafeat_family family, size_t length)
{
    return (FeatureTable){.n_rows = tdafeat_baselines_rows(baselines, family, length),
                          .n_columns = tdafeat_baselines_columns(baselines, family),
                          .first = tdafeat_baselines_first_index(baselines, family),
                          .stride = 1};
}

gboolean family_compute(tdafeat_context *context, tdafeat_baselines *baselines,
                        tdafeat_family family, const Signal *signal, FeatureTable *table,
                        GError **error)
{
    g_auto(Input) input = {.samples = signal->values, .length = signal->length};
    tdafeat_family_input needs = tdafeat_family_needs(family);
    if (needs == TDAFEAT_INPUT_CLOCK)
        gather_clock(signal, &input);
    if (needs == TDAFEAT_INPUT_BARS && !gather_bars(context, signal, &input, error))
        return FALSE;
    *table = family_shape(baselines, family, input.length);
    table->first = (size_t)((ptrdiff_t)table->first + input.first);
    if (!feature_table_allocate(context, table, error))
        return FALSE;
    tdafeat_status status =
        tdafeat_baselines_compute(baselines, family, input.samples, input.length, table->cells,
                                  table->n_rows * table->n_columns);
    return check_series(context, status, signal->file, signal->series, SIZE_MAX, error);
}
