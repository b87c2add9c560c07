/* A user's own table of features, joined to the signal by time, by index or row for row. */
#include "app/error.h"
#include "study/plan.h"

#include <math.h>

#define NO_ROW SIZE_MAX
#define NO_CHANNEL SIZE_MAX

enum {
    NAMES_SHOWN = 8
};

typedef struct {
    const SeriesFile *file;
    const Series *table;
    size_t index_channel;
    const Signal *signal;
    size_t *row_at; /* for each index of the series */
    const char *how;
} Join;

static size_t find_index_channel(const SeriesFile *file)
{
    for (size_t i = 0; file->channel_names[i]; i++)
        if (g_ascii_strcasecmp(file->channel_names[i], "index") == 0)
            return i;
    return NO_CHANNEL;
}

static gboolean is_off_utc(const Series *series)
{
    for (size_t i = 0; series->offsets && i < series->length; i++)
        if (series->offsets[i] != 0)
            return TRUE;
    return FALSE;
}

static gboolean join_by_time(const Join *join, GError **error)
{
    const Series *table = join->table, *series = join->signal->series;
    TimeKind own = table->time_style.kind, wanted = series->time_style.kind;
    if (own != wanted &&
        (!time_has_date(own) || !time_has_date(wanted) || is_off_utc(table) || is_off_utc(series)))
        return fail_data(error,
                         "%s: its times are not of the same kind as those of %s; give both "
                         "a date and a zone, or neither",
                         join->file->path, join->signal->file->path);
    for (size_t i = 0, row = 0; i < series->length; i++) {
        while (row < table->length && table->times[row] < series->times[i])
            row++;
        if (row < table->length && table->times[row] == series->times[i])
            join->row_at[i] = row++;
    }
    return TRUE;
}

static gboolean join_by_index(const Join *join, GError **error)
{
    const Series *table = join->table, *series = join->signal->series;
    if (series->facts.filled > 0)
        return fail_data(error,
                         "%s needs a column of times: filling the gaps of %s has moved its "
                         "indices",
                         join->file->path, join->signal->file->path);
    for (size_t row = 0; row < table->length; row++) {
        double index = table->values[row * table->channels + join->index_channel];
        if (!(index >= 0 && index < (double)series->length && index == floor(index)) ||
            join->row_at[(size_t)index] != NO_ROW) {
            g_autofree char *place = series_locate(join->file, table, row);
            return fail_data(error, "%s: the index is repeated, or not one of the series'", place);
        }
        join->row_at[(size_t)index] = row;
    }
    return TRUE;
}

/* The rows stand beside those of the file, which may have run backwards or had gaps. */
static gboolean join_row_for_row(const Join *join, GError **error)
{
    const Series *series = join->signal->series;
    size_t count = join->table->length;
    if (count != series->length - series->facts.filled || series->facts.reversed ||
        series->facts.sorted)
        return fail_data(error,
                         "%s needs a column of times or one called index, unless it has a row for "
                         "each of the %zu of %s, oldest first; it has %zu that are not blank",
                         join->file->path, series->length - series->facts.filled,
                         join->signal->file->path, count);
    for (size_t i = 0, row = 0; i < series->length; i++)
        if (!series->lines || series->lines[i] > 0)
            join->row_at[i] = row++;
    return TRUE;
}

static gboolean match_rows(Join *join, GError **error)
{
    for (size_t i = 0; i < join->signal->series->length; i++)
        join->row_at[i] = NO_ROW;
    if (join->table->times && join->signal->series->times) {
        join->how = "by time";
        return join_by_time(join, error);
    }
    if (join->index_channel != NO_CHANNEL) {
        join->how = "by index";
        return join_by_index(join, error);
    }
    join->how = "row for row";
    return join_row_for_row(join, error);
}

/* The features at a position, or NULL unless they are all there. */
static const double *whole_row(const Join *join, size_t position)
{
    size_t row = join->row_at[join->signal->indices[position]];
    if (row == NO_ROW)
        return NULL;
    const double *cells = join->table->values + row * join->table->channels;
    for (size_t i = 0; i < join->table->channels; i++)
        if (!isfinite(cells[i]))
            return NULL;
    return cells;
}

static gboolean fail_hole(const Join *join, size_t index, GError **error)
{
    size_t row = join->row_at[index], channel = 0;
    if (row == NO_ROW) {
        g_autofree char *place = series_locate(join->signal->file, join->signal->series, index);
        return fail_data(error, "%s has no row for %s", join->file->path, place);
    }
    while (isfinite(join->table->values[row * join->table->channels + channel]))
        channel++;
    g_autofree char *place = series_locate(join->file, join->table, row);
    return fail_data(error, "%s: \"%s\" is missing or infinite, between rows that are whole", place,
                     join->file->channel_names[channel]);
}

/* Incomplete rows are cut from the ends. Where the series has no value either, the last holds. */
static gboolean gather(const Join *join, tdafeat_context *context, FeatureTable *table,
                       GError **error)
{
    const Signal *signal = join->signal;
    size_t first = 0, end = signal->length, channels = join->table->channels;
    while (first < end && !whole_row(join, first))
        first++;
    while (first < end && !whole_row(join, end - 1))
        end--;
    *table = (FeatureTable){.n_rows = end - first,
                            .n_columns = channels - (join->index_channel != NO_CHANNEL),
                            .first = first,
                            .stride = 1};
    if (table->n_rows == 0 || table->n_columns == 0)
        return fail_data(error, "%s has no whole row of features at any sample of %s",
                         join->file->path, signal->file->path);
    if (!feature_table_allocate(context, table, error))
        return FALSE;
    double *cell = table->cells;
    const double *held = NULL;
    for (size_t position = first; position < end; position++) {
        const double *row = whole_row(join, position);
        size_t index = signal->indices[position];
        held = row || isfinite(signal->series->values[index]) ? row : held;
        if (!held)
            return fail_hole(join, index, error);
        for (size_t i = 0; i < channels; i++)
            if (i != join->index_channel)
                *cell++ = held[i];
    }
    return TRUE;
}

/* A column of text is left out, and a short table shortens every family: both should be seen. */
static char *describe(const Join *join, const char *family, const FeatureTable *table)
{
    GString *text = g_string_new("");
    g_string_printf(text, "%s has %zu feature%s (", family, table->n_columns,
                    plural(table->n_columns));
    for (size_t i = 0, named = 0; i < join->table->channels && named < NAMES_SHOWN; i++)
        if (i != join->index_channel)
            g_string_append_printf(text, "%s%s", named++ ? ", " : "", join->file->channel_names[i]);
    g_string_append_printf(text, "%s), joined %s, at %zu of the %zu samples",
                           table->n_columns > NAMES_SHOWN ? ", ..." : "", join->how, table->n_rows,
                           join->signal->length);
    return g_string_free(text, FALSE);
}

char *extra_read(const Extra *extra, tdafeat_context *context, const char *asset,
                 const Signal *signal, FeatureTable *table, GError **error)
{
    g_autoptr(GString) path = g_string_new(extra->path);
    g_string_replace(path, ASSET_PLACEHOLDER, asset, 0);
    output_protect(path->str);
    SeriesOptions reading = {.all_columns = TRUE, .want_offsets = TRUE};
    g_autoptr(SeriesFile) file = series_file_read(path->str, &reading, error);
    if (!file)
        return NULL;
    g_autofree size_t *row_at = g_new(size_t, signal->series->length);
    Join join = {file, &file->series[0], find_index_channel(file), signal, row_at, NULL};
    if (!match_rows(&join, error) || !gather(&join, context, table, error))
        return NULL;
    return describe(&join, extra->name, table);
}
