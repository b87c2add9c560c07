#include <string.h>

#include "baselines/family.h"
#include "baselines/values.h"
#include "core/memory.h"

enum {
    DEFAULT_HORIZONS = 6,
    MIN_WINDOW = 4,
    MAX_WINDOW = 10000,
    MAX_SAMPLES = 1000000000, /* of a horizon or a period */
    PRICES_IN_A_BAR = 4
};

struct tdafeat_baselines {
    tdafeat_context *context;
    tdf_family_options options;
    bool own_horizons, own_period, own_window; /* set by the caller, so a cadence leaves them */
    size_t undefined_rates;
    char column_name[TDF_NAME_SIZE];
};

static const struct {
    size_t horizons[DEFAULT_HORIZONS];
    size_t period;
    size_t window;
} cadences[] = {
    [TDAFEAT_CADENCE_HOURLY] = {{24, 72, 168, 336, 504, 720}, 24, 504},
    [TDAFEAT_CADENCE_DAILY] = {{1, 3, 7, 14, 21, 30}, 7, 21},
};

static const tdf_family *find_family(tdafeat_family family)
{
    static const tdf_family *const families[] = {
        [TDAFEAT_FAMILY_LF] = &tdf_lf,           [TDAFEAT_FAMILY_DTF] = &tdf_dtf,
        [TDAFEAT_FAMILY_DCF] = &tdf_dcf,         [TDAFEAT_FAMILY_STLF] = &tdf_stlf,
        [TDAFEAT_FAMILY_TDE_PCA] = &tdf_tde_pca, [TDAFEAT_FAMILY_PBSF] = &tdf_pbsf,
        [TDAFEAT_FAMILY_FRUITS] = &tdf_fruits,   [TDAFEAT_FAMILY_NETF] = &tdf_netf,
    };
    return (unsigned)family <= TDAFEAT_FAMILY_NETF ? families[family] : NULL;
}

const char *tdafeat_family_name(tdafeat_family family)
{
    const tdf_family *found = find_family(family);
    return found ? found->name : NULL;
}

tdafeat_family_input tdafeat_family_needs(tdafeat_family family)
{
    const tdf_family *found = find_family(family);
    return found ? found->needs : TDAFEAT_INPUT_SIGNAL;
}

tdafeat_status tdafeat_baselines_new(tdafeat_context *context, tdafeat_baselines **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_baselines){.context = context, .options.robust = true};
    return tdafeat_baselines_set_cadence(*out, TDAFEAT_CADENCE_HOURLY);
}

void tdafeat_baselines_free(tdafeat_baselines *baselines)
{
    if (baselines)
        tdf_release(baselines->context, baselines);
}

static void take_horizons(tdf_family_options *options, const size_t *horizons, size_t count)
{
    memcpy(options->horizons, horizons, count * sizeof *horizons);
    options->n_horizons = count;
    options->longest_horizon = 0;
    for (size_t i = 0; i < count; i++)
        options->longest_horizon = tdf_max_size(options->longest_horizon, horizons[i]);
}

tdafeat_status tdafeat_baselines_set_cadence(tdafeat_baselines *baselines, tdafeat_cadence cadence)
{
    if ((unsigned)cadence > TDAFEAT_CADENCE_DAILY)
        return tdf_fail(baselines->context, TDAFEAT_ERR_ARGUMENT, "unknown cadence %d",
                        (int)cadence);
    tdf_family_options *options = &baselines->options;
    options->with_hour = cadence == TDAFEAT_CADENCE_HOURLY;
    if (!baselines->own_horizons)
        take_horizons(options, cadences[cadence].horizons, DEFAULT_HORIZONS);
    if (!baselines->own_period)
        options->period = cadences[cadence].period;
    if (!baselines->own_window)
        options->window = cadences[cadence].window;
    return TDAFEAT_OK;
}

static tdafeat_status check_range(tdafeat_context *context, const char *what, size_t value,
                                  size_t least, size_t most)
{
    if (value < least || value > most)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%s must be from %zu to %zu, not %zu", what,
                        least, most, value);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_baselines_set_horizons(tdafeat_baselines *baselines, const size_t *horizons,
                                              size_t count)
{
    tdafeat_context *context = baselines->context;
    TDF_TRY(check_range(context, "the number of horizons", count, 1, TDF_MAX_HORIZONS));
    for (size_t i = 0; i < count; i++) {
        TDF_TRY(check_range(context, "a horizon", horizons[i], 1, MAX_SAMPLES));
        for (size_t j = 0; j < i; j++)
            if (horizons[j] == horizons[i])
                return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the horizon %zu is given twice",
                                horizons[i]);
    }
    take_horizons(&baselines->options, horizons, count);
    baselines->own_horizons = true;
    return TDAFEAT_OK;
}

size_t tdafeat_baselines_longest_horizon(const tdafeat_baselines *baselines)
{
    return baselines->options.longest_horizon;
}

tdafeat_status tdafeat_baselines_set_period(tdafeat_baselines *baselines, size_t period)
{
    TDF_TRY(check_range(baselines->context, "the period", period, 2, MAX_SAMPLES));
    baselines->options.period = period;
    baselines->own_period = true;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_baselines_set_window(tdafeat_baselines *baselines, size_t window)
{
    TDF_TRY(check_range(baselines->context, "the window of FRUITS and NetF", window, MIN_WINDOW,
                        MAX_WINDOW));
    baselines->options.window = window;
    baselines->own_window = true;
    return TDAFEAT_OK;
}

void tdafeat_baselines_set_robust(tdafeat_baselines *baselines, int robust)
{
    baselines->options.robust = robust;
}

void tdafeat_baselines_set_ordinary_lags(tdafeat_baselines *baselines, int ordinary)
{
    baselines->options.ordinary_lags = ordinary;
}

void tdafeat_baselines_set_all_words(tdafeat_baselines *baselines, int all_words)
{
    baselines->options.all_words = all_words;
}

void tdafeat_baselines_set_start_stamps(tdafeat_baselines *baselines, int start_stamps)
{
    baselines->options.start_stamps = start_stamps;
}

void tdafeat_baselines_set_fit_length(tdafeat_baselines *baselines, size_t length)
{
    baselines->options.fit_length = length;
}

/* All zero for an unknown family. */
static tdf_family_shape shape_of(const tdafeat_baselines *baselines, tdafeat_family family)
{
    const tdf_family *found = find_family(family);
    if (!found)
        return (tdf_family_shape){0};
    tdf_family_shape shape = found->shape(&baselines->options);
    shape.min_length = tdf_max_size(shape.min_length, shape.lead + 1);
    return shape;
}

size_t tdafeat_baselines_columns(const tdafeat_baselines *baselines, tdafeat_family family)
{
    return shape_of(baselines, family).n_columns;
}

const char *tdafeat_baselines_column_name(tdafeat_baselines *baselines, tdafeat_family family,
                                          size_t column)
{
    const tdf_family *found = find_family(family);
    if (!found || column >= tdafeat_baselines_columns(baselines, family))
        return NULL;
    return found->column_name(&baselines->options, column, baselines->column_name);
}

size_t tdafeat_baselines_rows(const tdafeat_baselines *baselines, tdafeat_family family,
                              size_t length)
{
    tdf_family_shape shape = shape_of(baselines, family);
    return shape.n_columns == 0 || length < shape.min_length ? 0 : length - shape.lead;
}

size_t tdafeat_baselines_first_index(const tdafeat_baselines *baselines, tdafeat_family family)
{
    tdf_family_shape shape = shape_of(baselines, family);
    return baselines->options.start_stamps && shape.stamp_moves ? 0 : shape.lead;
}

tdafeat_status tdafeat_baselines_compute(tdafeat_baselines *baselines, tdafeat_family family,
                                         const double *input, size_t length, double *features,
                                         size_t capacity)
{
    tdafeat_context *context = baselines->context;
    const tdf_family *found = find_family(family);
    if (!found)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown family %d", (int)family);
    tdf_family_shape shape = shape_of(baselines, family);
    if (length < shape.min_length)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "the series is too short: %s needs %zu samples, and there are %zu",
                        found->name, shape.min_length, length);
    tdf_family_job job = {.options = &baselines->options,
                          .input = input,
                          .length = length,
                          .lead = shape.lead,
                          .features = features,
                          .n_rows = length - shape.lead,
                          .n_columns = shape.n_columns};
    if (capacity / job.n_columns < job.n_rows)
        return tdf_fail(context, TDAFEAT_ERR_CAPACITY,
                        "%zu rows of %zu columns do not fit in %zu values", job.n_rows,
                        job.n_columns, capacity);
    size_t width = found->needs == TDAFEAT_INPUT_BARS ? PRICES_IN_A_BAR : 1;
    TDF_TRY(tdf_check_values(context, input, length, width, "sample"));
    TDF_TRY(found->compute(context, &job));
    baselines->undefined_rates = job.undefined_rates;
    return TDAFEAT_OK;
}

size_t tdafeat_baselines_undefined_rates(const tdafeat_baselines *baselines)
{
    return baselines->undefined_rates;
}
