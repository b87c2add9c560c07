/* tdafeat baselines: one family of non-topological features. */
#include "app/context.h"
#include "app/error.h"
#include "app/progress.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "paper/families.h"

typedef struct {
    tdafeat_context *context;
    tdafeat_baselines *baselines;
    tdafeat_family family;
    FamilyOptions options;
    Output *output;
} Job;

static void write_header(const Job *job, const SeriesFile *file)
{
    series_write_stamp_names(job->output, file);
    for (size_t i = 0; i < tdafeat_baselines_columns(job->baselines, job->family); i++)
        csv_text(job->output, tdafeat_baselines_column_name(job->baselines, job->family, i));
    csv_end_row(job->output);
}

static void note_caveats(const Job *job, size_t fit_length)
{
    size_t undefined = tdafeat_baselines_undefined_rates(job->baselines);
    if (undefined > 0)
        note("%zu rate%s of change divided by 0, and %s written as 0", undefined, plural(undefined),
             undefined == 1 ? "is" : "are");
    if (job->family == TDAFEAT_FAMILY_TDE_PCA && fit_length > 0)
        note("tde-pca is fitted on the first %zu samples (--fit)", fit_length);
    else if (job->family == TDAFEAT_FAMILY_TDE_PCA || job->family == TDAFEAT_FAMILY_STLF)
        note("%s is fitted on the whole series: not for backtests",
             tdafeat_family_name(job->family));
    if (job->options.start_stamps)
        note("with --start-stamps a row uses later samples than its own: not for backtests");
}

static gboolean write_family(const Job *job, const Signal *signal, GError **error)
{
    const char *name = tdafeat_family_name(job->family);
    g_autofree char *obstacle = family_obstacle(job->family, signal);
    if (obstacle && job->family == TDAFEAT_FAMILY_STLF)
        return fail_usage(error, "%s %s", name, obstacle);
    if (obstacle)
        return fail_data(error, "%s: %s %s", signal->file->path, name, obstacle);
    size_t fit_length = families_suit(&job->options, signal, job->baselines);
    g_auto(FeatureTable) table = {0};
    progress_start(name);
    if (!family_compute(job->context, job->baselines, job->family, signal, &table, error))
        return FALSE;
    note_caveats(job, fit_length);
    if (signal->series == signal->file->series)
        write_header(job, signal->file);
    size_t ready = tdafeat_family_needs(job->family) == TDAFEAT_INPUT_SIGNAL ? signal->ready : 0;
    for (size_t row = MAX(ready, table.first) - table.first; row < table.n_rows; row++) {
        series_write_stamp(job->output, signal->series, signal->indices[table.first + row]);
        csv_numbers(job->output, table.cells + row * table.n_columns, table.n_columns);
        csv_end_row(job->output);
        if (!output_check(job->output, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean write_file(Job *job, const SeriesFile *file, const PrepareOptions *preparation,
                           GError **error)
{
    if (file->series[0].channels > 1)
        return fail_usage(error, "the baselines take one column");
    /* The series of one file share a header. */
    job->options.cadence = (int)families_cadence(&job->options, &file->series[0]);
    for (size_t i = 0; i < file->count; i++) {
        g_autoptr(Signal) signal =
            signal_prepare(job->context, preparation, file, &file->series[i], error);
        if (!signal || !write_family(job, signal, error))
            return FALSE;
    }
    return output_commit(job->output, error);
}

gboolean command_baselines(int argc, char **argv, GError **error)
{
    const char *path = NULL;
    int family = -1;
    Job job;
    SeriesOptions reading = {0};
    PrepareOptions preparation;
    ContextOptions resources = {0};
    g_autoptr(Arguments) arguments = arguments_new(
        "baselines FILE --family NAME", "Computes one family of non-topological features.",
        "tdafeat baselines prices.csv --family netf -o netf.csv");
    ARGUMENTS_ADD(
        arguments, option_output(&path),
        option_choice("family", &family, "lf|dtf|dcf|stlf|tde-pca|pbsf|fruits|netf", "The family"));
    family_options_add(&job.options, arguments, "window");
    prepare_options_add(&preparation, arguments);
    series_options_add(&reading, arguments);
    context_options_add(&resources, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error))
        return FALSE;
    if (family < 0)
        return fail_usage(error,
                          "choose a --family: lf, dtf, dcf, stlf, tde-pca, pbsf, fruits or netf");
    job.family = (tdafeat_family)family;
    reading.want_bars = tdafeat_family_needs(job.family) == TDAFEAT_INPUT_BARS;
    reading.want_offsets = tdafeat_family_needs(job.family) == TDAFEAT_INPUT_CLOCK;

    g_autoptr(tdafeat_context) context = job.context = context_open(&resources, error);
    g_autoptr(tdafeat_baselines) baselines = job.baselines =
        context ? families_open(&job.options, context, error) : NULL;
    g_autoptr(Output) output = job.output = baselines ? output_open(path, error) : NULL;
    g_autoptr(SeriesFile) file =
        output ? signal_read_file(arguments_operand(arguments, 0), reading, &preparation, error)
               : NULL;
    return file && write_file(&job, file, &preparation, error);
}
