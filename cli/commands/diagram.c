/* tdafeat diagram: one persistence diagram, of points, distances, a graph or a series. */
#include "app/context.h"
#include "app/error.h"
#include "cloud/plot.h"
#include "cloud/trajectory.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "paper/companion.h"

#include <math.h>
#include <tdafeat/rips.h>
#include <tdafeat/sublevel.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_rips, tdafeat_rips_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_sublevel, tdafeat_sublevel_free)

enum {
    FORMAT_SERIES = CLOUD_SPARSE + 1
};

typedef struct {
    const char *input, *output, *plot;
    int format, filtration, metric;
    size_t max_homology, field, landmarks, points;
    double threshold, noise_floor;
    gboolean edges;
    SeriesOptions reading;
    TrajectoryOptions trajectory;
    ContextOptions context;
} Options;

typedef struct {
    const Options *options;
    tdafeat_context *context;
    tdafeat_rips *rips;
    tdafeat_diagram *diagram;
    Output *output;
} Job;

static void add_options(Options *o, Arguments *arguments)
{
    *o = (Options){.max_homology = 1,
                   .field = 2,
                   .threshold = INFINITY,
                   .noise_floor = TDAFEAT_NOISE_FLOOR_AUTO};
    ARGUMENTS_ADD(
        arguments, option_output(&o->output),
        option_choice("format", &o->format, "points|distances|lower|upper|sparse|series",
                      "What the file holds (points)"),
        option_choice("filtration", &o->filtration, "rips|sublevel",
                      "Or the valleys of a series itself, with no embedding (rips)"),
        option_size("max-homology", &o->max_homology, "K", "Highest homology dimension (1)"),
        option_choice("metric", &o->metric, "euclidean|manhattan|chebyshev",
                      "Distance between points (euclidean)"),
        option_real("threshold", &o->threshold, "LENGTH", "Leave out longer edges (none)"),
        option_size("field", &o->field, "PRIME", "Coefficients modulo a prime below 65536 (2)"),
        option_real("noise-floor", &o->noise_floor, "LIFETIME",
                    "Keep only longer bars; 0 keeps all (just above rounding)"),
        option_flag("edges", &o->edges, "Add the points of each bar's birth and death edges"),
        option_size("landmarks", &o->landmarks, "N",
                    "Approximate with N farthest points, and report the error bound (exact)"),
        option_size("points", &o->points, "N", "Points of a sparse graph (up to the last named)"),
        option_text("plot", &o->plot, "FILE.svg", "Draw the diagram and its barcode"));
    trajectory_options_add(&o->trajectory, arguments);
    series_options_add(&o->reading, arguments);
    context_options_add(&o->context, arguments);
}

/* The samples are taken as points of one coordinate, so that --window and --end apply. */
static gboolean settle_sublevel(Options *o, const Arguments *arguments, GError **error)
{
    static const char *const for_rips[] = {"dimension", "delay", "metric",   "threshold",
                                           "field",     "edges", "landmarks"};
    if (o->filtration != TDAFEAT_FILTRATION_SUBLEVEL)
        return TRUE;
    for (size_t i = 0; i < G_N_ELEMENTS(for_rips); i++)
        if (arguments_given(arguments, for_rips[i]))
            return fail_usage(error, "--%s plays no part in --filtration sublevel", for_rips[i]);
    if (arguments_given(arguments, "format") && o->format != FORMAT_SERIES)
        return fail_usage(error, "--filtration sublevel is for a series");
    o->format = FORMAT_SERIES;
    o->trajectory.dimension = 1;
    return TRUE;
}

/* An option that had no effect would let a wrong --format pass unnoticed. */
static gboolean check_options(const Options *o, const Arguments *arguments, GError **error)
{
    static const char *const for_series[] = {
        "dimension", "delay", "skip", "window",      "end",         "prepare",
        "missing",   "by",    "gaps", "calibration", "time-column", "freeze-caps"};
    for (size_t i = 0; o->format != FORMAT_SERIES && i < G_N_ELEMENTS(for_series); i++)
        if (arguments_given(arguments, for_series[i]))
            return fail_usage(error, "--%s needs --format series", for_series[i]);
    if (o->metric != TDAFEAT_METRIC_EUCLIDEAN && o->format != CLOUD_POINTS &&
        o->format != FORMAT_SERIES)
        return fail_usage(error, "--metric is for points and series, not for given distances");
    if (o->points && o->format != CLOUD_SPARSE)
        return fail_usage(error, "--points needs --format sparse");
    if (o->plot && o->reading.by)
        return fail_usage(error, "--plot draws one diagram, and --by makes several");
    return TRUE;
}

static tdafeat_rips *open_rips(const Options *o, tdafeat_context *context, GError **error)
{
    g_autoptr(tdafeat_rips) rips = NULL;
    gboolean ok = check(context, tdafeat_rips_new(context, &rips), error) &&
                  check(context, tdafeat_rips_set_max_homology(rips, o->max_homology), error) &&
                  check(context, tdafeat_rips_set_metric(rips, (tdafeat_metric)o->metric), error) &&
                  check(context, tdafeat_rips_set_threshold(rips, o->threshold), error) &&
                  check(context, tdafeat_rips_set_field(rips, o->field), error) &&
                  check(context, tdafeat_rips_set_noise_floor(rips, o->noise_floor), error) &&
                  check(context, tdafeat_rips_set_landmarks(rips, o->landmarks), error);
    return ok ? g_steal_pointer(&rips) : NULL;
}

static tdafeat_status run_engine(const Job *job, const Cloud *c)
{
    switch (c->format) {
    case CLOUD_POINTS:
        return tdafeat_rips_points(job->rips, c->values, c->n_points, c->n_coordinates,
                                   job->diagram);
    case CLOUD_DISTANCES:
        return tdafeat_rips_matrix(job->rips, c->values, c->n_points, job->diagram);
    case CLOUD_SPARSE:
        return tdafeat_rips_sparse(job->rips, c->from, c->to, c->values, c->n_edges,
                                   job->options->points ? job->options->points : c->n_points,
                                   job->diagram);
    default:
        return tdafeat_rips_lower(job->rips, c->values, c->n_points, job->diagram);
    }
}

static gboolean compute_sublevel(const Job *job, const Cloud *cloud, GError **error)
{
    if (cloud->n_coordinates > 1)
        return fail_usage(error, "--filtration sublevel takes one column; see --column");
    tdafeat_context *context = job->context;
    g_autoptr(tdafeat_sublevel) sublevel = NULL;
    return check(context, tdafeat_sublevel_new(context, &sublevel), error) &&
           check(context, tdafeat_sublevel_set_noise_floor(sublevel, job->options->noise_floor),
                 error) &&
           check(context,
                 tdafeat_sublevel_series(sublevel, cloud->values, cloud->n_points, job->diagram),
                 error);
}

static gboolean compute(const Job *job, const Cloud *cloud, GError **error)
{
    const Options *o = job->options;
    if (o->filtration == TDAFEAT_FILTRATION_SUBLEVEL)
        return compute_sublevel(job, cloud, error);
    tdafeat_status status = run_engine(job, cloud);
    if (status == TDAFEAT_ERR_MEMORY)
        return fail_data(error, "%s (see %s--threshold, --landmarks and --memory-limit)",
                         tdafeat_context_message(job->context), cloud->names ? "--window, " : "");
    if (!check(job->context, status, error))
        return FALSE;
    if (o->landmarks)
        note("%zu landmarks of %zu points: the bottleneck distance to the exact diagram is at most "
             "%.17g%s",
             MIN(o->landmarks, cloud->n_points), cloud->n_points,
             tdafeat_rips_error_bound(job->rips),
             cloud->format == CLOUD_POINTS ? ""
                                           : ", if the distances obey the triangle inequality");
    return TRUE;
}

static void write_edges(Output *output, const Cloud *cloud, const size_t points[4])
{
    for (size_t i = 0; i < 4; i++)
        if (points[i] == TDAFEAT_NO_POINT)
            csv_number(output, NAN);
        else
            csv_size(output, cloud->names ? cloud->names[points[i]] : points[i]);
}

static void write_header(const Job *job, const char *by_name)
{
    if (by_name)
        csv_text(job->output, by_name);
    csv_header(job->output, job->options->edges
                                ? "dimension,birth,death,birth_from,birth_to,death_from,death_to"
                                : "dimension,birth,death");
}

static gboolean write_bars(const Job *job, const Cloud *cloud, const char *key, GError **error)
{
    for (size_t homology = 0; homology < tdafeat_diagram_dimensions(job->diagram); homology++) {
        const double *bars = tdafeat_diagram_bars(job->diagram, homology);
        const size_t *edges = tdafeat_diagram_edges(job->diagram, homology);
        for (size_t i = 0; i < tdafeat_diagram_count(job->diagram, homology); i++) {
            if (key)
                csv_text(job->output, key);
            csv_size(job->output, homology);
            csv_numbers(job->output, bars + 2 * i, 2);
            if (job->options->edges)
                write_edges(job->output, cloud, edges + 4 * i);
            csv_end_row(job->output);
            if (!output_check(job->output, error))
                return FALSE;
        }
    }
    return TRUE;
}

static gboolean diagram_of_cloud(const Job *job, GError **error)
{
    const Options *o = job->options;
    g_auto(Cloud) cloud = {0};
    if (!cloud_read(&cloud, o->input, (CloudFormat)o->format, &o->reading, error) ||
        !compute(job, &cloud, error))
        return FALSE;
    write_header(job, NULL);
    return write_bars(job, &cloud, NULL, error);
}

static gboolean diagrams_of_series(const Job *job, GError **error)
{
    SeriesOptions reading = job->options->reading;
    TrajectoryOptions trajectory = job->options->trajectory;
    reading.fill_round_the_clock = trajectory.prepare.mode == PREPARE_PAPER;
    g_autoptr(SeriesFile) file = series_file_read(job->options->input, &reading, error);
    if (!file)
        return FALSE;
    prepare_options_settle(&trajectory.prepare, file, FALSE);
    g_autofree char *preparation = prepare_describe(&trajectory.prepare);
    series_file_note(file, preparation);
    if (trajectory.prepare.mode == PREPARE_PAPER && !paper_prepare_file(job->context, file, error))
        return FALSE;
    for (size_t i = 0; i < file->count; i++) {
        g_auto(Cloud) cloud = {0};
        if (!trajectory_embed(&cloud, file, &file->series[i], &trajectory, job->context, error) ||
            !compute(job, &cloud, error))
            return FALSE;
        if (i == 0)
            write_header(job, file->by_name);
        if (!write_bars(job, &cloud, file->series[i].key, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean draw(const Job *job, Output *picture, GError **error)
{
    const Options *o = job->options;
    g_autofree char *title =
        g_str_equal(o->input, "-") ? NULL : g_filename_display_basename(o->input);
    g_autoptr(Chart) chart =
        plot_diagram(job->diagram, o->threshold, title,
                     o->filtration == TDAFEAT_FILTRATION_SUBLEVEL ? "level" : "edge length");
    return chart_commit(chart, picture, error);
}

gboolean command_diagram(int argc, char **argv, GError **error)
{
    Options o;
    g_autoptr(Arguments) arguments = arguments_new(
        "diagram FILE", "Compute the exact Vietoris-Rips persistence diagram of a file.",
        "tdafeat diagram points.csv --max-homology 2 --plot diagram.svg");
    add_options(&o, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error) ||
        !settle_sublevel(&o, arguments, error) || !check_options(&o, arguments, error))
        return FALSE;
    if (o.trajectory.prepare.mode == PREPARE_PAPER && !companion_require(error))
        return FALSE;
    o.input = arguments_operand(arguments, 0);

    g_autoptr(tdafeat_context) context = context_open(&o.context, error);
    g_autoptr(tdafeat_rips) rips = context ? open_rips(&o, context, error) : NULL;
    g_autoptr(tdafeat_diagram) diagram = NULL;
    if (!rips || !check(context, tdafeat_diagram_new(context, &diagram), error))
        return FALSE;
    g_autoptr(Output) output = output_open(o.output, error);
    g_autoptr(Output) picture = output && o.plot ? output_open(o.plot, error) : NULL;
    if (!output || (o.plot && !picture))
        return FALSE;

    Job job = {&o, context, rips, diagram, output};
    return (o.format == FORMAT_SERIES ? diagrams_of_series : diagram_of_cloud)(&job, error) &&
           output_flush(output, error) && (!picture || draw(&job, picture, error)) &&
           output_commit(output, error);
}
