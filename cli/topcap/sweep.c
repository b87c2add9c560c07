#include "topcap/sweep.h"

#include "app/context.h"
#include "app/error.h"
#include "app/progress.h"
#include "audio/audio.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "topcap/figures.h"
#include "topcap/method.h"
#include "topcap/record.h"

#include <tdafeat/scores.h>

enum {
    DIMENSION_STEP = 10,
    LAST_DIMENSION = 1280,
    /* By default the delay runs to twice the rule's, in fifths of it. */
    DELAY_FIFTHS = 10
};

static const char *const study_names[] = {"dimension", "skip", "delay"};
static const size_t default_skips[] = {1, 2, 5, 10};
static const size_t default_delay_dimensions[] = {10, 50, 100};

typedef struct {
    SizeList dimensions, skips, delays, delay_dimensions;
    size_t max_points;
} Grid;

typedef struct {
    tdafeat_context *context;
    tdafeat_topcap *topcap;
    Grid grid;
    Samples cloud;
    Sweep sweep;
} Runner;

static void runner_clear(Runner *runner)
{
    samples_clear(&runner->cloud);
    g_array_unref(runner->sweep.trials);
    g_free(runner->sweep.view);
    tdafeat_topcap_free(runner->topcap);
    tdafeat_context_free(runner->context);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Runner, runner_clear)

double trial_scaled_lifetime(const Trial *trial)
{
    return trial->lifetime / sqrt((double)trial->dimension);
}

/* Gives the handle the trial's settings, and the trial the rule's delay if it has none. */
static gboolean set_up(Runner *runner, Trial *trial, GError **error)
{
    tdafeat_topcap *topcap = runner->topcap;
    if (!check(runner->context, tdafeat_topcap_set_dimension(topcap, trial->dimension), error) ||
        !check(runner->context, tdafeat_topcap_set_skip(topcap, trial->skip), error))
        return FALSE;
    if (trial->delay == 0)
        trial->delay = tdafeat_topcap_delay(topcap, runner->sweep.period, runner->sweep.length);
    return TRUE;
}

static gboolean is_tried(const Runner *runner, const Trial *trial)
{
    return trial->points > 0 && trial->points <= runner->grid.max_points;
}

/* Counts the trial's points, and makes its cloud if it is to be tried. */
static gboolean embed(Runner *runner, Trial *trial, GError **error)
{
    const Sweep *sweep = &runner->sweep;
    if (!set_up(runner, trial, error))
        return FALSE;
    tdafeat_status status = tdafeat_topcap_embed(runner->topcap, sweep->samples, sweep->length,
                                                 trial->delay, NULL, 0, &trial->points);
    if (status != TDAFEAT_ERR_TOO_SHORT && !check(runner->context, status, error))
        return FALSE;
    if (!is_tried(runner, trial))
        return TRUE;
    size_t size = 0;
    if (!g_size_checked_mul(&size, trial->points, trial->dimension) ||
        size > tdafeat_context_memory_limit(runner->context) / sizeof(double))
        return fail_data(error, "%zu points of dimension %zu do not fit in memory", trial->points,
                         trial->dimension);
    runner->cloud.count = 0;
    double *cloud = samples_extend(&runner->cloud, size, sweep->name, error);
    return cloud && check(runner->context,
                          tdafeat_topcap_embed(runner->topcap, sweep->samples, sweep->length,
                                               trial->delay, cloud, size, &trial->points),
                          error);
}

static gboolean run_trial(Runner *runner, Trial *trial, GError **error)
{
    gint64 started = g_get_monotonic_time();
    trial->birth = trial->lifetime = trial->seconds = NAN;
    if (!embed(runner, trial, error))
        return FALSE;
    if (!is_tried(runner, trial))
        return TRUE;
    double features[2];
    tdafeat_status status = tdafeat_topcap_longest_bar(runner->topcap, runner->cloud.items,
                                                       trial->points, trial->dimension, features);
    trial->birth = features[0];
    trial->lifetime = features[1];
    trial->seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    return check(runner->context, status, error);
}

static void plan(Sweep *sweep, StudyKind study, size_t dimension, size_t delay, size_t skip)
{
    Trial trial = {.study = study, .dimension = dimension, .delay = delay, .skip = skip};
    g_array_append_val(sweep->trials, trial);
}

static gboolean plan_delays(Runner *runner, size_t dimension, GError **error)
{
    Sweep *sweep = &runner->sweep;
    SizeList chosen = runner->grid.delays;
    Trial rule = {.dimension = dimension, .skip = sweep->base.skip};
    if (!set_up(runner, &rule, error))
        return FALSE;
    for (size_t i = 0; i < chosen.count; i++)
        plan(sweep, STUDY_DELAY, dimension, chosen.items[i], rule.skip);
    for (size_t fifths = 1, last = 0; chosen.count == 0 && fifths <= DELAY_FIFTHS; fifths++) {
        size_t delay = (MIN(rule.delay, sweep->length) * fifths + 2) / 5;
        if (delay > last)
            plan(sweep, STUDY_DELAY, dimension, delay, rule.skip);
        last = delay;
    }
    return TRUE;
}

static gboolean plan_studies(Runner *runner, GError **error)
{
    Sweep *sweep = &runner->sweep;
    const Grid *grid = &runner->grid;
    for (size_t i = 0; i < grid->dimensions.count; i++)
        plan(sweep, STUDY_DIMENSION, grid->dimensions.items[i], 0, sweep->base.skip);
    for (size_t d = DIMENSION_STEP; !grid->dimensions.count && d <= LAST_DIMENSION;
         d += DIMENSION_STEP)
        plan(sweep, STUDY_DIMENSION, d, 0, sweep->base.skip);
    for (size_t i = 0; i < grid->skips.count; i++)
        plan(sweep, STUDY_SKIP, sweep->base.dimension, 0, grid->skips.items[i]);
    for (size_t i = 0; i < grid->delay_dimensions.count; i++)
        if (!plan_delays(runner, grid->delay_dimensions.items[i], error))
            return FALSE;
    return TRUE;
}

static gboolean run_studies(Runner *runner, GError **error)
{
    GArray *trials = runner->sweep.trials;
    size_t n_large = 0;
    progress_start("sweep");
    for (guint i = 0; i < trials->len; i++) {
        Trial *trial = &g_array_index(trials, Trial, i);
        if (!run_trial(runner, trial, error))
            return FALSE;
        n_large += trial->points > runner->grid.max_points;
        progress_report(NULL, i + 1, trials->len);
    }
    if (n_large > 0)
        note("%zu cloud%s of more than %zu points not tried; see --max-cloud", n_large,
             plural(n_large), runner->grid.max_points);
    return TRUE;
}

static gboolean make_view(Runner *runner, GError **error)
{
    Sweep *sweep = &runner->sweep;
    if (!embed(runner, &sweep->base, error))
        return FALSE;
    if (!is_tried(runner, &sweep->base))
        return TRUE;
    sweep->view_axes = MIN(VIEW_AXES, sweep->base.dimension);
    sweep->view = g_new(double, sweep->base.points * sweep->view_axes);
    return check(runner->context,
                 tdafeat_principal_components(runner->context, runner->cloud.items,
                                              sweep->base.points, sweep->base.dimension,
                                              sweep->view_axes, sweep->view, sweep->view_shares),
                 error);
}

/* Trims the record and finds its period, through the whole method for the sake of its limits. */
static gboolean take_phone(Runner *runner, const Record *record, GError **error)
{
    tdafeat_topcap *topcap = runner->topcap;
    tdafeat_topcap_verdict verdict = TDAFEAT_TOPCAP_ACCEPTED;
    double features[2];
    if (!check(runner->context, tdafeat_topcap_set_fallback(topcap, FALSE), error) ||
        !check(runner->context, tdafeat_topcap_set_min_points(topcap, SIZE_MAX), error) ||
        !check(runner->context,
               tdafeat_topcap_features(topcap, record->samples, record->length, &verdict, features),
               error))
        return FALSE;
    Sweep *sweep = &runner->sweep;
    sweep->name = record->name;
    sweep->samples = record->samples + tdafeat_topcap_detail(topcap, 0, TDAFEAT_TOPCAP_FIRST);
    sweep->length = tdafeat_topcap_detail(topcap, 0, TDAFEAT_TOPCAP_KEPT);
    sweep->period = tdafeat_topcap_detail(topcap, 0, TDAFEAT_TOPCAP_PERIOD);
    if (verdict != TDAFEAT_TOPCAP_FEW_POINTS)
        return fail_data(error,
                         "%s is too %s, with %zu samples after trimming; choose another stretch "
                         "with --phones, or --start and --end",
                         record->name, tdafeat_topcap_verdict_text(verdict), sweep->length);
    note("%s: %zu samples after trimming, period %zu", record->name, sweep->length, sweep->period);
    return TRUE;
}

static void write_trials(const GArray *trials, Output *output)
{
    csv_header(output, "study,dimension,delay,skip,points,birth,lifetime,scaled_lifetime,seconds");
    for (guint i = 0; i < trials->len; i++) {
        const Trial *trial = &g_array_index(trials, Trial, i);
        csv_text(output, study_names[trial->study]);
        csv_size(output, trial->dimension);
        csv_size(output, trial->delay);
        csv_size(output, trial->skip);
        csv_size(output, trial->points);
        csv_number(output, trial->birth);
        csv_number(output, trial->lifetime);
        csv_number(output, trial_scaled_lifetime(trial));
        csv_number(output, trial->seconds);
        csv_end_row(output);
    }
}

static void add_grid_options(Grid *grid, Arguments *arguments)
{
    *grid = (Grid){
        .skips = {default_skips, G_N_ELEMENTS(default_skips)},
        .delay_dimensions = {default_delay_dimensions, G_N_ELEMENTS(default_delay_dimensions)},
        .max_points = 5000};
    ARGUMENTS_ADD(
        arguments, option_sizes("dimensions", &grid->dimensions, "LIST", "To try (10,20,...,1280)"),
        option_sizes("skips", &grid->skips, "LIST", "To try (1,2,5,10)"),
        option_sizes("delays", &grid->delays, "LIST", "To try (up to twice the rule's delay)"),
        option_sizes("delay-dimensions", &grid->delay_dimensions, "LIST",
                     "The dimensions at which delays are tried (10,50,100)"),
        option_size("max-cloud", &grid->max_points, "N", "Leave out larger clouds (5000)"));
}

static gboolean check_grid(const Grid *grid, GError **error)
{
    const SizeList lists[] = {grid->dimensions, grid->skips, grid->delays, grid->delay_dimensions};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
        for (size_t i = 0; i < lists[list].count; i++)
            if (lists[list].items[i] == 0)
                return fail_usage(error, "dimensions, skips and delays must be at least 1");
    return TRUE;
}

gboolean command_topcap_sweep(int argc, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = arguments_new(
        "topcap sweep RECORDING",
        "The longest loop of one phone against the dimension, the skip and the delay. The phone "
        "is\n"
        "the longest voiced consonant of the TextGrid, or the whole recording if it has none.",
        "tdafeat topcap sweep talk.wav --start 4.02 --end 4.1 -o sweep.csv --report sweep.html");
    const char *output_path = NULL, *report_path = NULL;
    g_auto(Runner) runner = {.sweep.trials = g_array_new(FALSE, FALSE, sizeof(Trial))};
    RecordOptions record_options = {.selection.phones = selection_paper_voiced()};
    MethodOptions method_options = {0};
    ContextOptions context_options = {0};
    ARGUMENTS_ADD(arguments, option_output(&output_path), figures_option(&report_path));
    record_options_add(&record_options, arguments);
    add_grid_options(&runner.grid, arguments);
    method_options_add_steps(&method_options, arguments);
    context_options_add(&context_options, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error) || !check_grid(&runner.grid, error) ||
        !record_options_prepare(&record_options, arguments, error))
        return FALSE;

    runner.context = context_open(&context_options, error);
    g_autoptr(tdafeat_topcap_model) method =
        runner.context ? method_open(runner.context, &method_options, error) : NULL;
    runner.topcap = method ? method_new_handle(runner.context, method, error) : NULL;
    g_autoptr(Output) output = runner.topcap ? output_open(output_path, error) : NULL;
    g_autoptr(Output) report_output = NULL;
    if (!output || !figures_open(report_path, &report_output, error))
        return FALSE;
    runner.sweep.base = (Trial){.dimension = tdafeat_topcap_dimension(runner.topcap),
                                .skip = tdafeat_topcap_skip(runner.topcap)};

    g_auto(Record) record = {0};
    size_t rate = tdafeat_topcap_model_rate(method);
    if (!record_read(&record, &record_options, arguments, 0, rate, error) ||
        !take_phone(&runner, &record, error) || !plan_studies(&runner, error) ||
        !run_studies(&runner, error))
        return FALSE;
    if (report_output &&
        !(make_view(&runner, error) && sweep_commit_report(&runner.sweep, report_output, error)))
        return FALSE;
    write_trials(runner.sweep.trials, output);
    return output_commit(output, error);
}
