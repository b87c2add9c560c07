/* What commands say and write about a series that has been read. */
#include "app/error.h"
#include "output/csv.h"
#include "series/series.h"

#include <math.h>

static SeriesFacts add_up_facts(const SeriesFile *file, size_t *clock_changes)
{
    SeriesFacts total = {0};
    for (const Series *series = file->series; series < file->series + file->count; series++) {
        const SeriesFacts *facts = &series->facts;
        total.reversed |= facts->reversed;
        total.missing += facts->missing;
        total.repeated += facts->repeated;
        total.duplicates += facts->duplicates;
        *(facts->sorted ? &total.steps_back : clock_changes) += facts->steps_back;
        total.gaps += facts->gaps;
        total.absent_steps += facts->absent_steps;
        total.filled += facts->filled;
        total.longest_gap = fmax(total.longest_gap, facts->longest_gap);
    }
    return total;
}

/* Adds "3 THINGs REST", unless the count is 0. */
static void add_count(GString *text, size_t count, const char *thing, const char *rest)
{
    if (count > 0)
        g_string_append_printf(text, "%s%zu %s%s%s", text->len > 0 ? "; " : "", count, thing,
                               plural(count), rest);
}

char *series_file_irregularities(const SeriesFile *file)
{
    size_t clock_changes = 0;
    SeriesFacts facts = add_up_facts(file, &clock_changes);
    GString *text = g_string_new(facts.reversed ? "newest first, turned round" : NULL);
    add_count(text, facts.missing, "missing value", "");
    add_count(text, facts.gaps, "gap", "");
    if (facts.gaps > 0) {
        g_autofree char *longest = time_span_text(file->series->time_style.kind, facts.longest_gap);
        g_string_append_printf(text, " (%zu absent step%s, longest %s), %s", facts.absent_steps,
                               plural(facts.absent_steps), longest,
                               facts.filled ? "filled as missing" : "kept");
    }
    add_count(text, facts.steps_back, "step", " back in time, rows out of order sorted");
    add_count(text, clock_changes, "step", " back of the clock, rows kept in the file's order");
    add_count(text, facts.repeated, "repeated time", ", kept");
    add_count(text, facts.duplicates, "repeated row", " dropped, as time and value are the same");
    add_count(text, file->lines_above, "line", " skipped above the data");
    add_count(text, file->lines_between, "line",
              " skipped as empty, a comment or the header again");
    add_count(text, file->lines_below, "line", " with no time skipped below the data");
    return g_string_free(text, FALSE);
}

void series_file_note(const SeriesFile *file, const char *preparation)
{
    size_t samples = 0;
    for (size_t i = 0; i < file->count; i++)
        samples += file->series[i].length;
    g_autofree char *names = g_strjoinv(", ", file->channel_names);
    g_autoptr(GString) text = g_string_new(NULL);
    if (samples > 0) /* a feed has none yet */
        g_string_append_printf(text, "%zu sample%s of ", samples, plural(samples));
    g_string_append(text, names);
    const Series *series = file->series;
    if (file->by_name && samples > 0) {
        g_string_append_printf(text, ", in %zu series by %s", file->count, file->by_name);
    } else if (series->times) {
        char first[TIME_TEXT_SIZE], last[TIME_TEXT_SIZE];
        time_format(first, series->time_style, series->times[0]);
        time_format(last, series->time_style, series->times[series->length - 1]);
        g_string_append_printf(text, ", %s to %s", first, last);
    }
    note("%s: %s%s%s", file->path, text->str, preparation ? "; " : "",
         preparation ? preparation : "");
    g_autofree char *irregularities = series_file_irregularities(file);
    if (*irregularities)
        note("%s: %s", file->path, irregularities);
}

char *series_locate(const SeriesFile *file, const Series *series, size_t index)
{
    GString *place = g_string_new(file->path);
    if (series->key)
        g_string_append_printf(place, ": %s %s", file->by_name, series->key);
    if (index < series->length && series->lines && series->lines[index])
        g_string_append_printf(place, ": line %zu", series->lines[index]);
    else if (index != SIZE_MAX)
        g_string_append_printf(place, ": index %zu%s", index,
                               series->lines ? ", in a filled gap" : "");
    return g_string_free(place, FALSE);
}

void series_write_stamp_names(Output *output, const SeriesFile *file)
{
    if (file->by_name)
        csv_text(output, file->by_name);
    csv_text(output, "index");
    if (file->series->time_style.kind != TIME_NONE)
        csv_text(output, "time");
}

void series_write_stamp(Output *output, const Series *series, size_t index)
{
    if (series->key)
        csv_text(output, series->key);
    csv_size(output, index);
    if (series->times)
        csv_time(output, series->time_style, series->times[index]);
}
