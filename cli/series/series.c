#include "series/series.h"

#include "app/error.h"
#include "audio/audio.h"
#include "series/order.h"
#include "series/reader.h"
#include "series/sound.h"

enum {
    FOOTER_LINES = 20
};

void series_options_add(SeriesOptions *options, Arguments *arguments)
{
    ARGUMENTS_ADD(
        arguments,
        option_text("column", &options->column, "NAME|NUMBER,...",
                    "The values (the close, or the only column of numbers)"),
        option_text("time-column", &options->time_column, "NAME[,NAME]|none",
                    "The times, or a date and a time of day (found)"),
        option_text("by", &options->by, "NAME|none", "Split the file into a series for each value"),
        option_choice("gaps", &options->gaps, "auto|keep|fill",
                      "Whether absent steps become missing samples (keep, but for paper)"),
        option_choice("date-order", &options->date_order, "auto|dmy|mdy|ymd",
                      "How to read 01/02/2024"),
        option_choice("decimal", &options->decimal, "auto|point|comma", "The decimal mark"),
        option_choice("separator", &options->separator, "auto|tab|semicolon|bar|comma|space|none",
                      "What stands between cells"),
        option_choice("header", &options->header, "auto|yes|no",
                      "Whether the first line names the columns"));
}

SeriesFile *series_file_new(const char *path)
{
    gboolean standard = g_str_equal(path, "-");
    SeriesFile *file = g_new0(SeriesFile, 1);
    file->path = g_strdup(standard ? "standard input" : path);
    file->asset = g_path_get_basename(standard ? "stdin" : path);
    char *dot = strrchr(file->asset, '.');
    if (dot && dot != file->asset)
        *dot = '\0';
    file->layout = g_string_new(NULL);
    return file;
}

void series_file_free(SeriesFile *file)
{
    for (size_t i = 0; i < file->count; i++) {
        Series *series = &file->series[i];
        g_free(series->key);
        g_free(series->values);
        g_free(series->times);
        g_free(series->bars);
        g_free(series->lines);
        g_free(series->offsets);
    }
    g_free(file->series);
    g_string_free(file->layout, TRUE);
    g_strfreev(file->channel_names);
    g_free(file->by_name);
    g_free(file->asset);
    g_free(file->path);
    g_free(file);
}

/* Arrays double when their length is a power of two, so that they need no capacity. */
static gboolean is_full(size_t length)
{
    return (length & (length - 1)) == 0;
}

/* The series of the last sample. `places` maps a key to its place in the file's array, plus 1. */
static Series *find_series(SeriesFile *file, GHashTable *places, const Reader *reader)
{
    gboolean grouped = reader->columns.by != NO_COLUMN;
    if (!grouped && file->count > 0)
        return file->series;
    g_autofree char *key = grouped ? span_dup(reader_key(reader)) : NULL;
    size_t place = grouped ? GPOINTER_TO_SIZE(g_hash_table_lookup(places, key)) : 0;
    if (place > 0)
        return &file->series[place - 1];
    if (is_full(file->count))
        file->series = g_renew(Series, file->series, MAX(2 * file->count, 1));
    Series *series = &file->series[file->count++];
    *series = (Series){.key = g_steal_pointer(&key), .channels = reader->columns.channels};
    if (grouped)
        g_hash_table_insert(places, series->key, GSIZE_TO_POINTER(file->count));
    return series;
}

static void *grow(void *array, size_t count, size_t size, gboolean *ok)
{
    void *grown = g_try_realloc_n(array, count, size);
    *ok &= grown != NULL;
    return grown ? grown : array;
}

static gboolean append_sample(Series *series, const Reader *reader)
{
    size_t at = series->length, channels = series->channels;
    gboolean ok = TRUE;
    if (is_full(at)) {
        size_t room = MAX(2 * at, 1);
        series->values = grow(series->values, room, channels * sizeof(double), &ok);
        series->lines = grow(series->lines, room, sizeof(size_t), &ok);
        if (reader->time_style.kind != TIME_NONE)
            series->times = grow(series->times, room, sizeof(gint64), &ok);
        if (reader->keeps_offsets && reader->time_style.kind == TIME_ZONED)
            series->offsets = grow(series->offsets, room, sizeof(int), &ok);
        if (reader->columns.has_bars)
            series->bars = grow(series->bars, room, BAR_FIELDS * sizeof(double), &ok);
    }
    if (!ok)
        return FALSE;
    for (size_t channel = 0; channel < channels; channel++)
        series->values[at * channels + channel] = reader->values[channel];
    series->lines[at] = reader->table.line;
    if (series->times)
        series->times[at] = reader->time;
    if (series->offsets)
        series->offsets[at] = reader->spelling.offset;
    if (series->bars)
        memcpy(series->bars + at * BAR_FIELDS, reader->values + channels,
               BAR_FIELDS * sizeof(double));
    series->length++;
    return TRUE;
}

static gboolean read_samples(SeriesFile *file, Reader *reader, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    GError *first_bad = NULL; /* forgiven if it proves to be the start of a footer */
    for (;;) {
        GError *cause = NULL;
        FeedResult result = reader_next(reader, &cause);
        if (result == FEED_END) {
            g_clear_error(&first_bad);
            return TRUE;
        }
        if (result == FEED_SAMPLE && !first_bad) {
            if (append_sample(find_series(file, places, reader), reader))
                continue;
            return fail_data(error, "%s is too large for the memory that is left", file->path);
        }
        if (first_bad)
            g_clear_error(&cause);
        else
            first_bad = cause;
        if (result != FEED_BAD_LINE || !reader_at_footer(reader) ||
            ++file->lines_below > FOOTER_LINES) {
            g_propagate_error(error, first_bad);
            return FALSE;
        }
    }
}

static gboolean finish_series(SeriesFile *file, const Reader *reader, const SeriesOptions *options,
                              GError **error)
{
    size_t present = 0;
    for (Series *series = file->series; series < file->series + file->count; series++) {
        series->time_style = reader->time_style;
        series_put_in_order(series);
        present += series->length - series->facts.missing;
        const SeriesFacts *facts = &series->facts;
        gboolean overlapping =
            !options->by && facts->sorted &&
            (10 * facts->repeated > series->length || (facts->woven && facts->duplicates == 0));
        if (!labels_check(&reader->labels, &reader->table, overlapping, error))
            return FALSE;
        if (!series_fill_gaps(series, options, error)) {
            g_prefix_error(error, "%s: ", file->path);
            return FALSE;
        }
    }
    if (present > 0)
        return TRUE;
    g_autofree char *names = g_strjoinv("\" or \"", file->channel_names);
    return fail_data(error, "%s: every row is missing its value in \"%s\"", file->path, names);
}

SeriesFile *series_file_read(const char *path, const SeriesOptions *options, GError **error)
{
    if (audio_recognise(path))
        return sound_read(path, options, error);
    g_autoptr(Reader) reader = reader_open(path, options, FALSE, error);
    if (!reader)
        return NULL;
    g_autoptr(SeriesFile) file = series_file_new(path);
    if (!read_samples(file, reader, error))
        return NULL;
    reader_describe(reader, file);
    return finish_series(file, reader, options, error) ? g_steal_pointer(&file) : NULL;
}
