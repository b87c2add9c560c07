#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "extract/run.h"
#include "output/chart.h"
#include "paper/companion.h"

typedef struct {
    SeriesOptions reading;
    GridOptions grid;
    PrepareOptions preparation;
    MonitorOptions monitoring;
    ContextOptions context;
    const char *output_path, *plot_path;
} Options;

static void add_options(Options *options, Arguments *arguments)
{
    ARGUMENTS_ADD(arguments, option_output(&options->output_path),
                  option_text("plot", &options->plot_path, "FILE.svg",
                              "Draw the series with its features under it"));
    grid_options_add(&options->grid, arguments);
    prepare_options_add(&options->preparation, arguments);
    monitor_options_add(&options->monitoring, arguments);
    series_options_add(&options->reading, arguments);
    context_options_add(&options->context, arguments);
}

/* Bad options, and a grid too large for the memory, are refused before any reading. */
static gboolean check_options(const Options *options, tdafeat_context *context, GError **error)
{
    g_autoptr(tdafeat_extractor) extractor = grid_open(&options->grid, context, error);
    g_autoptr(tdafeat_stream) stream = NULL;
    return extractor && check(context, tdafeat_stream_new(extractor, &stream), error);
}

/* The rows are flushed before the plot is committed, so that a full disk leaves neither. */
static gboolean commit(Output *output, const FeaturePlot *plot, Output *plot_output, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!output_flush(output, &cause) && !output_is_closed(output)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return FALSE;
    }
    return (!plot || feature_plot_commit(plot, plot_output, error)) && output_commit(output, error);
}

static gboolean extract(Options *options, SeriesFile *file, tdafeat_context *context,
                        Output *output, Output *plot_output, GError **error)
{
    prepare_options_settle(&options->preparation, file, options->monitoring.enabled);
    g_autofree char *description = prepare_describe(&options->preparation);
    series_file_note(file, description);
    if (options->preparation.mode == PREPARE_PAPER && !paper_prepare_file(context, file, error))
        return FALSE;

    Extraction extraction = {.file = file,
                             .grid = &options->grid,
                             .preparation = &options->preparation,
                             .monitoring = &options->monitoring};
    g_autoptr(tdafeat_extractor) extractor = extraction_open(&extraction, context, error);
    if (!extractor)
        return FALSE;
    g_auto(GStrv) names = grid_column_names(extractor);
    g_autoptr(FeaturePlot) plot =
        plot_output ? feature_plot_new(file, names, options->monitoring.enabled) : NULL;
    extraction.column_names = names;
    extraction.plot = plot;
    return extraction_run(&extraction, context, output, error) &&
           commit(output, plot, plot_output, error);
}

gboolean command_features(int argc, char **argv, GError **error)
{
    Options options = {0};
    g_autoptr(Arguments) arguments = arguments_new(
        "features FILE",
        "Computes a row of topological features for each sample of a series, from the first at\n"
        "which every window is full.",
        "tdafeat features prices.csv --delays 24 --windows 168,336 -o features.csv");
    add_options(&options, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error) ||
        !monitor_options_check(&options.monitoring, arguments, error))
        return FALSE;
    gboolean paper = options.preparation.mode == PREPARE_PAPER;
    if (paper && !companion_require(error))
        return FALSE;
    options.reading.fill_round_the_clock = paper;

    g_autoptr(tdafeat_context) context = context_open(&options.context, error);
    if (!context || !check_options(&options, context, error))
        return FALSE;
    g_autoptr(Output) output = output_open(options.output_path, error);
    g_autoptr(Output) plot_output = NULL;
    if (!output ||
        (options.plot_path && !(plot_output = chart_open_output(options.plot_path, error))))
        return FALSE;
    g_autoptr(SeriesFile) file =
        series_file_read(arguments_operand(arguments, 0), &options.reading, error);
    return file && extract(&options, file, context, output, plot_output, error);
}
