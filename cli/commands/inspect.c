#include "app/error.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "series/series.h"

G_GNUC_PRINTF(2, 3)
static void write_lines(Output *output, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (char *at = text; *at; at++) /* the file's names must not drive the terminal */
        if (g_ascii_iscntrl(*at) && *at != '\n')
            *at = ' ';
    output_text(output, text);
}

static const char *describe_order(const SeriesFacts *facts)
{
    if (facts->sorted)
        return "out of order, sorted";
    if (facts->reversed)
        return "newest first, turned round";
    return facts->steps_back ? "oldest first, with a clock that steps back" : "oldest first";
}

static void write_summary(Output *output, const SeriesFile *file, const Series *series)
{
    const SeriesFacts *facts = &series->facts;
    if (series->key)
        write_lines(output, "\n%s: %s\n", file->by_name, series->key);
    write_lines(output, "samples: %zu\nmissing: %zu\n", series->length,
                facts->missing + facts->filled);
    if (!series->times)
        return;
    char first[TIME_TEXT_SIZE], last[TIME_TEXT_SIZE];
    time_format(first, series->time_style, series->times[0]);
    time_format(last, series->time_style, series->times[series->length - 1]);
    write_lines(output, "span: %s to %s\norder: %s\n", first, last, describe_order(facts));
    g_autofree char *step = time_span_text(series->time_style.kind, facts->step);
    write_lines(output, "step: %s\nrepeated times: %zu\ngaps: %zu", facts->step > 0 ? step : "none",
                facts->repeated + facts->duplicates, facts->gaps);
    g_autofree char *longest = time_span_text(series->time_style.kind, facts->longest_gap);
    if (facts->gaps > 0)
        write_lines(output, " (%zu absent step%s, longest %s)", facts->absent_steps,
                    plural(facts->absent_steps), longest);
    output_text(output, "\n");
}

static void write_names(Output *output, const SeriesFile *file)
{
    if (file->by_name)
        csv_text(output, file->by_name);
    csv_text(output, "time");
    size_t channels = file->series->channels;
    for (size_t i = 0; i < channels; i++)
        csv_text(output, channels == 1 ? "value" : file->channel_names[i]);
    csv_end_row(output);
}

static gboolean write_rows(Output *output, const Series *series, GError **error)
{
    for (size_t i = 0; i < series->length; i++) {
        if (series->key)
            csv_text(output, series->key);
        if (series->times)
            csv_time(output, series->time_style, series->times[i]);
        else
            csv_size(output, i);
        csv_numbers(output, series->values + i * series->channels, series->channels);
        csv_end_row(output);
        if (!output_check(output, error))
            return FALSE;
    }
    return TRUE;
}

gboolean command_inspect(int argc, char **argv, GError **error)
{
    SeriesOptions options = {0};
    const char *output_path = NULL;
    gboolean rows = FALSE;
    g_autoptr(Arguments) arguments =
        arguments_new("inspect FILE", "Says how a file is read: its columns, span, order and gaps.",
                      "tdafeat inspect prices.csv");
    ARGUMENTS_ADD(arguments, option_output(&output_path),
                  option_flag("rows", &rows, "Print the series itself, as time,value"));
    series_options_add(&options, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error))
        return FALSE;

    g_autoptr(Output) output = output_open(output_path, error);
    g_autoptr(SeriesFile) file =
        output ? series_file_read(arguments_operand(arguments, 0), &options, error) : NULL;
    if (!file)
        return FALSE;
    series_file_note(file, NULL);
    if (rows)
        write_names(output, file);
    else
        write_lines(output, "file: %s\n%s", file->path, file->layout->str);
    for (const Series *series = file->series; series < file->series + file->count; series++) {
        if (!rows)
            write_summary(output, file, series);
        else if (!write_rows(output, series, error))
            return FALSE;
    }
    return output_commit(output, error);
}
