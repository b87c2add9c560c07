/* tdafeat prepare: the working signal, and its wavelet bands. */
#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "paper/working.h"

typedef struct {
    gboolean bands, coefficients;
    size_t levels;
} Wavelets;

enum {
    MAX_LEVELS = 30
};

static size_t wavelet_columns(Wavelets wavelets)
{
    return (size_t)(!!wavelets.bands + !!wavelets.coefficients) * (wavelets.levels + 1);
}

static void write_level_names(Output *output, char detail, char smooth, size_t levels)
{
    for (size_t i = 0; i <= levels; i++) {
        g_autofree char *name =
            g_strdup_printf("%c%zu", i < levels ? detail : smooth, MIN(i + 1, levels));
        csv_text(output, name);
    }
}

static void write_header(Output *output, const SeriesFile *file, Wavelets wavelets)
{
    series_write_stamp_names(output, file);
    size_t channels = file->series[0].channels;
    for (size_t i = 0; i < channels; i++)
        csv_text(output, channels == 1 ? "x" : file->channel_names[i]);
    if (wavelets.bands)
        write_level_names(output, 'D', 'S', wavelets.levels);
    if (wavelets.coefficients)
        write_level_names(output, 'W', 'V', wavelets.levels);
    csv_end_row(output);
}

/* Fills one run of the signal's length for each of wavelet_columns(). */
static gboolean transform(tdafeat_context *context, const Signal *signal, Wavelets wavelets,
                          double *runs, GError **error)
{
    if (signal_is_causal(signal))
        return fail_usage(error, "the wavelet transform looks ahead, so a causal preparation "
                                 "refuses it; use --prepare paper or --prepare none");
    if (signal->series->channels > 1)
        return fail_usage(error, "the wavelet transform takes one column");
    size_t length = signal->length, levels = wavelets.levels;
    tdafeat_status status = TDAFEAT_OK;
    if (wavelets.bands) {
        status = tdafeat_modwt_bands(context, signal->values, length, levels, runs);
        runs += (levels + 1) * length;
    }
    if (status == TDAFEAT_OK && wavelets.coefficients)
        status = tdafeat_modwt(context, signal->values, length, levels, runs);
    return check(context, status, error);
}

static gboolean write_signal(tdafeat_context *context, const Signal *signal, Wavelets wavelets,
                             Output *output, GError **error)
{
    size_t n_runs = wavelet_columns(wavelets), channels = signal->series->channels;
    g_autofree double *runs = g_new(double, n_runs * signal->length);
    if (n_runs > 0 && !transform(context, signal, wavelets, runs, error))
        return FALSE;
    for (size_t i = signal->ready; i < signal->length; i++) {
        series_write_stamp(output, signal->series, signal->indices[i]);
        csv_numbers(output, signal->values + i * channels, channels);
        for (size_t run = 0; run < n_runs; run++)
            csv_number(output, runs[run * signal->length + i]);
        csv_end_row(output);
        if (!output_check(output, error))
            return FALSE;
    }
    return TRUE;
}

gboolean command_prepare(int argc, char **argv, GError **error)
{
    const char *path = NULL;
    SeriesOptions reading = {0};
    PrepareOptions preparation;
    ContextOptions resources = {0};
    Wavelets wavelets = {.levels = 5};
    g_autoptr(Arguments) arguments = arguments_new(
        "prepare FILE", "Prints the working signal: the series as --prepare leaves it.",
        "tdafeat prepare prices.csv --prepare paper --bands -o signal.csv");
    ARGUMENTS_ADD(
        arguments, option_output(&path),
        option_flag("bands", &wavelets.bands, "Add the MODWT's bands, which sum to the signal"),
        option_flag("coefficients", &wavelets.coefficients, "Add the MODWT's coefficients"),
        option_size("levels", &wavelets.levels, "N", "Levels of the MODWT (5)"));
    prepare_options_add(&preparation, arguments);
    series_options_add(&reading, arguments);
    context_options_add(&resources, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error))
        return FALSE;
    if (wavelets.levels < 1 || wavelets.levels > MAX_LEVELS)
        return fail_usage(error, "--levels must be from 1 to %d", MAX_LEVELS);

    g_autoptr(tdafeat_context) context = context_open(&resources, error);
    g_autoptr(Output) output = context ? output_open(path, error) : NULL;
    g_autoptr(SeriesFile) file =
        output ? signal_read_file(arguments_operand(arguments, 0), reading, &preparation, error)
               : NULL;
    if (!file)
        return FALSE;
    write_header(output, file, wavelets);
    for (size_t i = 0; i < file->count; i++) {
        g_autoptr(Signal) signal =
            signal_prepare(context, &preparation, file, &file->series[i], error);
        if (!signal || !write_signal(context, signal, wavelets, output, error))
            return FALSE;
    }
    return output_commit(output, error);
}
