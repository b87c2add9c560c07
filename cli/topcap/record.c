#include "topcap/record.h"

#include "app/error.h"
#include "topcap/recording.h"

void record_options_add(RecordOptions *options, Arguments *arguments)
{
    selection_options_add_source(&options->selection, arguments);
    ARGUMENTS_ADD(arguments,
                  option_reals("start", &options->starts, "SECONDS",
                               "Take the stretch from here, in place of a phone (one a file)"),
                  option_reals("end", &options->ends, "SECONDS", "Up to here (one a file)"));
}

static Interval stretch_of(const RecordOptions *options, size_t index)
{
    return (Interval){.start = options->starts.count ? options->starts.items[index] : 0.0,
                      .end = options->ends.count ? options->ends.items[index] : INFINITY};
}

gboolean record_options_prepare(const RecordOptions *options, const Arguments *arguments,
                                GError **error)
{
    size_t count = arguments_count(arguments);
    if ((options->starts.count && options->starts.count != count) ||
        (options->ends.count && options->ends.count != count))
        return fail_usage(error, "--start and --end take one time for each file");
    if (options->selection.textgrid)
        output_protect(options->selection.textgrid);
    for (size_t i = 0; i < count; i++) {
        Interval stretch = stretch_of(options, i);
        if (!(0 <= stretch.start && stretch.start < stretch.end))
            return fail_usage(error, "--start must be at least 0, and before --end");
        g_autofree char *grid = textgrid_beside(arguments_operand(arguments, i));
        if (grid)
            output_protect(grid);
    }
    return TRUE;
}

void record_clear(Record *record)
{
    g_free(record->name);
    g_free(record->samples);
}

/* SIZE_MAX if no phone has a whole excerpt. */
static size_t find_longest(const Recording *recording)
{
    size_t longest = SIZE_MAX, most = 0;
    for (size_t i = 0; i < recording->phones->len; i++)
        if (!phones_at(recording->phones, i)->status &&
            recording_excerpt(recording, i)->length > most) {
            longest = i;
            most = recording_excerpt(recording, i)->length;
        }
    return longest;
}

gboolean record_read(Record *record, const RecordOptions *options, const Arguments *arguments,
                     size_t index, size_t rate, GError **error)
{
    const char *path = arguments_operand(arguments, index);
    Selection selection = options->selection;
    Interval stretch = stretch_of(options, index);
    if (options->starts.count || options->ends.count)
        selection.stretch = &stretch;
    g_autoptr(Recording) recording = recording_read(path, &selection, rate, error);
    if (!recording)
        return FALSE;
    size_t longest = find_longest(recording);
    if (longest == SIZE_MAX && !recording->aligned)
        return fail_data(error, "%s does not hold the whole of that stretch", path);
    if (longest == SIZE_MAX) {
        g_autofree char *labels = g_strjoinv(",", (char **)selection.phones.items);
        return fail_data(error,
                         "%s does not hold a wanted phone (%s); choose others with --phones, or a "
                         "stretch with --start and --end",
                         path, labels);
    }

    const Phone *phone = phones_at(recording->phones, longest);
    const Excerpt *excerpt = recording_excerpt(recording, longest);
    g_autofree char *file_name = g_filename_display_basename(path);
    record->name =
        g_strdup_printf("%s%s%s %g-%g%s", file_name, *phone->label ? " " : "", phone->label,
                        phone->start, phone->end, recording->rate ? " s" : "");
    record->samples =
        g_memdup2(recording->samples.items + excerpt->offset, excerpt->length * sizeof(double));
    record->length = excerpt->length;
    record->rate = recording->rate;
    return TRUE;
}
