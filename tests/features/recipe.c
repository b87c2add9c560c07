#include "features/recipe.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/embed.h>
#include <tdafeat/sublevel.h>

enum {
    CAUSAL_LEAD = 100,
    MAX_LAGS = 4
};

static const struct {
    const char *list;
    size_t longest_lag;
} LISTS[] = {
    {TDAFEAT_DEFAULT_DESCRIPTORS, 0},
    {"total,norm:3,longest:2,landscape_l2,giotto_entropy", 0},
    {"count,betti:0:1:size=3", 0},
    {"entropy,bottleneck:1", 1},
    {"wasserstein:2,amplitude,bottleneck:6", 6},
};

recipe small_recipe(void)
{
    return (recipe){.channels = 1,
                    .dimension = 3,
                    .stride = 1,
                    .max_homology = 2,
                    .field = 2,
                    .calibration = 1416,
                    .delays = {2},
                    .n_delays = 1,
                    .windows = {8, 13},
                    .n_windows = 2,
                    .threshold = INFINITY,
                    .noise_floor = TDAFEAT_NOISE_FLOOR_AUTO,
                    .descriptors = TDAFEAT_DEFAULT_DESCRIPTORS};
}

static bool one_in(uint64_t *seed, size_t count)
{
    return random_below(seed, count) == 0;
}

recipe random_recipe(uint64_t *seed)
{
    recipe made = small_recipe();
    made.channels = one_in(seed, 2) ? 1 : 1 + random_below(seed, MAX_CHANNELS);
    made.dimension = 1 + random_below(seed, 3);
    made.stride = one_in(seed, 2) ? 1 : 1 + random_below(seed, one_in(seed, 3) ? 30 : 3);
    made.max_homology = random_below(seed, 4);
    made.field = one_in(seed, 5) ? 3 : 2;
    made.calibration = 2 + random_below(seed, 150);
    made.n_delays = 1 + random_below(seed, 2);
    made.n_windows = 1 + random_below(seed, 2);
    for (size_t i = 0; i < 2; i++) {
        made.delays[i] = 1 + i + 2 * random_below(seed, 3);
        made.windows[i] = 1 + i + 2 * random_below(seed, 8);
    }
    made.metric = (tdafeat_metric)random_below(seed, 3);
    made.filtration = one_in(seed, 2) ? TDAFEAT_FILTRATION_RIPS : random_below(seed, 3);
    made.prepare = (tdafeat_prepare)random_below(seed, 4);
    made.missing = (tdafeat_missing)random_below(seed, 4);
    made.frozen_caps = one_in(seed, 3);
    made.threshold = one_in(seed, 4) ? random_uniform(seed) : INFINITY;
    made.noise_floor = one_in(seed, 4) ? 0.02 * random_below(seed, 2) : TDAFEAT_NOISE_FLOOR_AUTO;
    made.descriptors = LISTS[random_below(seed, COUNT_OF(LISTS))].list;
    return made;
}

tdafeat_extractor *make_extractor(tdafeat_context *context, const recipe *options)
{
    tdafeat_extractor *made;
    assert_ok(tdafeat_extractor_new(context, &made));
    assert_ok(tdafeat_extractor_set_channels(made, options->channels));
    assert_ok(tdafeat_extractor_set_dimension(made, options->dimension));
    assert_ok(tdafeat_extractor_set_stride(made, options->stride));
    assert_ok(tdafeat_extractor_set_max_homology(made, options->max_homology));
    assert_ok(tdafeat_extractor_set_field(made, options->field));
    assert_ok(tdafeat_extractor_set_calibration(made, options->calibration));
    assert_ok(tdafeat_extractor_set_delays(made, options->delays, options->n_delays));
    assert_ok(tdafeat_extractor_set_windows(made, options->windows, options->n_windows));
    assert_ok(tdafeat_extractor_set_metric(made, options->metric));
    assert_ok(tdafeat_extractor_set_filtration(made, options->filtration));
    assert_ok(tdafeat_extractor_set_prepare(made, options->prepare));
    assert_ok(tdafeat_extractor_set_missing(made, options->missing));
    assert_ok(tdafeat_extractor_set_frozen_caps(made, options->frozen_caps));
    assert_ok(tdafeat_extractor_set_threshold(made, options->threshold));
    assert_ok(tdafeat_extractor_set_noise_floor(made, options->noise_floor));
    assert_ok(tdafeat_extractor_set_descriptors(made, options->descriptors));
    return made;
}

tdafeat_stream *make_stream(tdafeat_context *context, const recipe *options)
{
    tdafeat_extractor *extractor = make_extractor(context, options);
    tdafeat_stream *stream;
    assert_ok(tdafeat_stream_new(extractor, &stream));
    tdafeat_extractor_free(extractor);
    return stream;
}

static bool takes_returns(const recipe *options)
{
    return options->prepare == TDAFEAT_PREPARE_RETURNS ||
           options->prepare == TDAFEAT_PREPARE_CAUSAL;
}

static bool carries(const recipe *options)
{
    return options->missing == TDAFEAT_MISSING_CARRY ||
           (options->missing == TDAFEAT_MISSING_DEFAULT && takes_returns(options));
}

double *random_series(uint64_t *seed, const recipe *options, size_t length)
{
    size_t channels = options->channels, style = 0;
    double *series = malloc(length * channels * sizeof *series);
    for (size_t i = 0; i < length * channels; i++) {
        if (one_in(seed, 60))
            style = random_below(seed, 5);
        size_t sample = i / channels;
        double noise = random_uniform(seed);
        const double styles[] = {3 + noise, 3 + 0.1 * floor(4 * noise), 3, 30 + noise,
                                 3 + sin((double)sample / 2)};
        bool may_miss =
            i < channels || carries(options) || options->missing == TDAFEAT_MISSING_DROP;
        series[i] = may_miss && one_in(seed, i < 2 * channels ? 3 : 40) ? NAN : styles[style];
    }
    return series;
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *sorted, size_t count, double probability)
{
    double h = (double)(count - 1) * probability;
    size_t j = (size_t)h;
    return sorted[j] + (h - (double)j) * (sorted[j + 1] - sorted[j]);
}

/* `values` are one channel's, `channels` apart. */
static double winsorised(const recipe *options, const double *values, size_t at)
{
    size_t end = at + 1;
    if (options->frozen_caps && end > options->calibration)
        end = options->calibration;
    end = end < CAUSAL_LEAD ? CAUSAL_LEAD : end;
    size_t count = end < options->calibration ? end : options->calibration;
    double *sorted = malloc(count * sizeof *sorted);
    for (size_t i = 0; i < count; i++)
        sorted[i] = values[(end - 1 - i) * options->channels];
    qsort(sorted, count, sizeof *sorted, compare_numbers);
    double low = quantile(sorted, count, 0.02), high = quantile(sorted, count, 0.98);
    if (low == high) {
        low = sorted[0];
        high = sorted[count - 1];
    }
    free(sorted);
    double clipped = fmin(fmax(values[at * options->channels], low), high);
    return low == high ? 0 : 2 * (clipped - low) / (high - low) - 1;
}

static double standardized(const recipe *options, const double *values, size_t at)
{
    double mean = 0, variance = 0, count = (double)options->calibration;
    for (size_t i = 0; i < options->calibration; i++)
        mean += values[i * options->channels] / count;
    for (size_t i = 0; i < options->calibration; i++)
        variance += pow(values[i * options->channels] - mean, 2) / count;
    return variance < 1e-24 ? 0 : (values[at * options->channels] - mean) / sqrt(variance);
}

static size_t lead_of(const recipe *options)
{
    if (options->prepare == TDAFEAT_PREPARE_CAUSAL)
        return CAUSAL_LEAD;
    return options->prepare == TDAFEAT_PREPARE_STANDARDIZE ? options->calibration : 1;
}

prepared_series prepare_naively(const recipe *options, const double *series, size_t length)
{
    size_t channels = options->channels, size = (length * channels + 1) * sizeof(double);
    prepared_series made = {malloc(size), malloc((length + 1) * sizeof(size_t)), 0};
    double *values = malloc(size), last[MAX_CHANNELS] = {NAN, NAN, NAN};
    for (size_t i = 0, n_kept = 0; i < length; i++) {
        bool complete = true;
        for (size_t c = 0; c < channels; c++) {
            double sample = series[i * channels + c];
            last[c] = isfinite(sample) ? sample : carries(options) ? last[c] : NAN;
            complete = complete && !isnan(last[c]);
        }
        if (complete) {
            memcpy(values + n_kept * channels, last, channels * sizeof *last);
            made.indices[n_kept] = i;
            made.count = ++n_kept;
        }
    }
    if (takes_returns(options) && made.count > 0) {
        made.count--;
        memmove(made.indices, made.indices + 1, made.count * sizeof *made.indices);
        for (size_t i = 0; i < made.count * channels; i++)
            values[i] = log(values[i + channels]) - log(values[i]);
    }
    made.count = made.count < lead_of(options) ? 0 : made.count;
    for (size_t i = 0; i < made.count * channels; i++)
        if (options->prepare == TDAFEAT_PREPARE_CAUSAL)
            made.values[i] = winsorised(options, values + i % channels, i / channels);
        else if (options->prepare == TDAFEAT_PREPARE_STANDARDIZE)
            made.values[i] = standardized(options, values + i % channels, i / channels);
        else
            made.values[i] = values[i];
    free(values);
    return made;
}

void prepared_series_free(prepared_series *prepared)
{
    free(prepared->values);
    free(prepared->indices);
}

bool has_row_at(const recipe *options, size_t position)
{
    size_t first = 0, lag = 0;
    for (size_t i = 0; i < COUNT_OF(LISTS); i++)
        if (strcmp(LISTS[i].list, options->descriptors) == 0)
            lag = LISTS[i].longest_lag;
    size_t steps = options->filtration == TDAFEAT_FILTRATION_SUBLEVEL ? 0 : options->dimension - 1;
    for (size_t d = 0; d < options->n_delays; d++)
        for (size_t w = 0; w < options->n_windows; w++) {
            size_t span = steps * options->delays[d] + options->windows[w] + lag;
            first = span > first ? span : first;
        }
    first = first > lead_of(options) ? first : lead_of(options);
    return position >= first && (position - first) % options->stride == 0;
}

/* A sublevel block has no delay. */
typedef struct block {
    size_t delay, channel, window;
} block;

static void rips_from_scratch(tdafeat_context *context, const recipe *options, block at,
                              const double *end, tdafeat_diagram *diagram)
{
    size_t length = (options->dimension - 1) * at.delay + at.window, n_points;
    size_t n_coordinates = options->channels * options->dimension;
    double *points = malloc(at.window * n_coordinates * sizeof *points);
    tdafeat_embedding *embedding;
    assert_ok(tdafeat_embedding_new(context, &embedding));
    assert_ok(tdafeat_embedding_set_channels(embedding, options->channels));
    assert_ok(tdafeat_embedding_set_dimension(embedding, options->dimension));
    assert_ok(tdafeat_embedding_set_delay(embedding, at.delay));
    assert_ok(tdafeat_embedding_apply(embedding, end - length * options->channels, length, points,
                                      at.window * n_coordinates, &n_points));
    tdafeat_rips *rips;
    assert_ok(tdafeat_rips_new(context, &rips));
    assert_ok(tdafeat_rips_set_max_homology(rips, options->max_homology));
    assert_ok(tdafeat_rips_set_metric(rips, options->metric));
    assert_ok(tdafeat_rips_set_threshold(rips, options->threshold));
    assert_ok(tdafeat_rips_set_field(rips, options->field));
    assert_ok(tdafeat_rips_set_noise_floor(rips, options->noise_floor));
    assert_ok(tdafeat_rips_points(rips, points, n_points, n_coordinates, diagram));
    tdafeat_rips_free(rips);
    tdafeat_embedding_free(embedding);
    free(points);
}

static void sublevel_from_scratch(tdafeat_context *context, const recipe *options, block at,
                                  const double *end, tdafeat_diagram *diagram)
{
    double *samples = malloc(at.window * sizeof *samples);
    for (size_t i = 0; i < at.window; i++)
        samples[i] = (end - (at.window - i) * options->channels)[at.channel];
    tdafeat_sublevel *sublevel;
    assert_ok(tdafeat_sublevel_new(context, &sublevel));
    assert_ok(tdafeat_sublevel_set_noise_floor(sublevel, options->noise_floor));
    assert_ok(tdafeat_sublevel_series(sublevel, samples, at.window, diagram));
    tdafeat_sublevel_free(sublevel);
    free(samples);
}

/* Gives the end of the columns that it wrote. */
static double *describe_block(tdafeat_context *context, const recipe *options, block at,
                              const double *end, double *columns)
{
    tdafeat_descriptors *descriptors;
    assert_ok(tdafeat_descriptors_new(context, options->descriptors, &descriptors));
    if (at.delay)
        assert_ok(tdafeat_descriptors_set_threshold(descriptors, options->threshold));
    size_t n_lags, n_columns = tdafeat_descriptors_columns(descriptors);
    const size_t *lags = tdafeat_descriptors_lags(descriptors, &n_lags);
    tdafeat_diagram *diagrams[1 + MAX_LAGS];
    for (size_t i = 0; i <= n_lags; i++) {
        assert_ok(tdafeat_diagram_new(context, &diagrams[i]));
        (at.delay ? rips_from_scratch : sublevel_from_scratch)(
            context, options, at, end - (i ? lags[i - 1] : 0) * options->channels, diagrams[i]);
    }
    for (size_t h = 0; h <= (at.delay ? options->max_homology : 0); h++, columns += n_columns)
        assert_ok(tdafeat_descriptors_apply(descriptors, diagrams[0],
                                            (const tdafeat_diagram *const *)diagrams + 1, h,
                                            columns, n_columns));
    for (size_t i = 0; i <= n_lags; i++)
        tdafeat_diagram_free(diagrams[i]);
    tdafeat_descriptors_free(descriptors);
    return columns;
}

void row_from_scratch(const recipe *options, const double *prepared, size_t position, double *row)
{
    tdafeat_context *context;
    assert_ok(tdafeat_context_new(&context));
    const double *end = prepared + position * options->channels;
    if (options->filtration != TDAFEAT_FILTRATION_SUBLEVEL)
        for (size_t d = 0; d < options->n_delays; d++)
            for (size_t w = 0; w < options->n_windows; w++)
                row = describe_block(context, options,
                                     (block){options->delays[d], 0, options->windows[w]}, end, row);
    if (options->filtration != TDAFEAT_FILTRATION_RIPS)
        for (size_t c = 0; c < options->channels; c++)
            for (size_t w = 0; w < options->n_windows; w++)
                row =
                    describe_block(context, options, (block){0, c, options->windows[w]}, end, row);
    tdafeat_context_free(context);
}
