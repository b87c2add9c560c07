#include "series/order.h"

#include "app/error.h"

#include <math.h>
#include <stdlib.h>

#define NO_SAMPLE SIZE_MAX

enum {
    STEP_SAMPLES = 4001,
    /* Filling may add this many samples, and this many more for each that is there. */
    FILL_ALLOWANCE = 1000000,
    FILL_FACTOR = 20
};

static const double GAP = 1.5; /* steps */

/* In seconds, or the unit of a TIME_NUMBER. */
static double time_between(const Series *series, size_t from, size_t to)
{
    gint64 a = series->times[from], b = series->times[to];
    if (series->time_style.kind == TIME_NUMBER)
        return time_seconds(TIME_NUMBER, b) - time_seconds(TIME_NUMBER, a);
    double size = (double)((guint64)MAX(a, b) - (guint64)MIN(a, b)) / TIME_SECOND;
    return b < a ? -size : size;
}

static int compare_steps(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* The median of the forward steps, or of some from each part of a long series. */
static double usual_step(const Series *series)
{
    double steps[STEP_SAMPLES];
    size_t count = 0, part = series->length / STEP_SAMPLES + 1;
    for (size_t start = 1; start < series->length; start += part) {
        /* The offset varies, so as not to land on every night or weekend. */
        size_t i = start + (count * count) % part, end = MIN(start + part, series->length);
        while (i < end && series->times[i] <= series->times[i - 1])
            i++;
        if (i < end)
            steps[count++] = time_between(series, i - 1, i);
    }
    qsort(steps, count, sizeof *steps, compare_steps);
    return count > 0 ? steps[(count - 1) / 2] : 0;
}

/* Replaces an array of rows by those that `picks` lists, with `blank` in each cell for NO_SAMPLE.
 */
static void *pick_rows(void *rows, size_t row_size, const size_t *picks, size_t count,
                       const void *blank, size_t cell_size)
{
    if (!rows)
        return NULL;
    char *picked = g_malloc_n(count, row_size);
    for (size_t i = 0; i < count; i++) {
        if (picks[i] != NO_SAMPLE)
            memcpy(picked + i * row_size, (char *)rows + picks[i] * row_size, row_size);
        for (size_t at = 0; picks[i] == NO_SAMPLE && at < row_size; at += cell_size)
            memcpy(picked + i * row_size + at, blank, cell_size);
    }
    g_free(rows);
    return picked;
}

static void pick_samples(Series *series, const size_t *picks, size_t count)
{
#define PICK(array, width, blank)                                                                  \
    ((array) = pick_rows(array, (width) * sizeof *(array), picks, count, blank, sizeof *(array)))
    PICK(series->values, series->channels, &(double){NAN});
    PICK(series->bars, BAR_FIELDS, &(double){NAN});
    PICK(series->times, 1, &(gint64){0});
    PICK(series->lines, 1, &(size_t){0});
    PICK(series->offsets, 1, &(int){0});
#undef PICK
    series->length = count;
}

static gboolean same_values(const Series *series, size_t a, size_t b)
{
    size_t channels = series->channels;
    return memcmp(series->values + a * channels, series->values + b * channels,
                  channels * sizeof *series->values) == 0;
}

static void reverse_if_newest_first(Series *series)
{
    size_t ups = 0, downs = 0, length = series->length;
    for (size_t i = 1; i < length; i++) {
        ups += series->times[i] > series->times[i - 1];
        downs += series->times[i] < series->times[i - 1];
    }
    series->facts.reversed = downs > ups;
    if (!series->facts.reversed)
        return;
    g_autofree size_t *picks = g_new(size_t, length);
    for (size_t i = 0; i < length; i++)
        picks[i] = length - 1 - i;
    pick_samples(series, picks, length);
}

static gint64 hour_of(gint64 time)
{
    return (time % TIME_DAY + TIME_DAY) % TIME_DAY / (3600 * TIME_SECOND);
}

/* Whether the step back to sample `i` is the clock's and not the row's: past midnight with no date,
 * from 12 to 1 with no PM, or by up to an hour with no zone, to where the run from `run_start` has
 * no gap and no copy. */
static gboolean is_clock_change(const Series *series, size_t run_start, size_t i, double step)
{
    TimeKind kind = series->time_style.kind;
    double back = time_between(series, i, i - 1);
    if (kind == TIME_OF_DAY && back > 12 * 3600)
        return TRUE;
    if (kind == TIME_ZONED || kind == TIME_NUMBER)
        return FALSE;
    if (hour_of(series->times[i - 1]) == 12 && hour_of(series->times[i]) == 1 &&
        back + 2 * step > 12 * 3600 && back < 12 * 3600)
        return TRUE;
    if (back < 1800 || back > 3600)
        return FALSE;
    size_t landing = i - 1;
    while (landing > run_start && series->times[landing] > series->times[i])
        landing--;
    if (series->times[landing] == series->times[i])
        return !same_values(series, landing, i);
    return series->times[landing] < series->times[i] && back >= 4 * step &&
           time_between(series, landing, landing + 1) <= GAP * step;
}

static int compare_times(const void *a, const void *b, void *times)
{
    gint64 left = ((gint64 *)times)[*(const size_t *)a];
    gint64 right = ((gint64 *)times)[*(const size_t *)b];
    return (left > right) - (left < right);
}

static void sort_if_misplaced(Series *series)
{
    SeriesFacts *facts = &series->facts;
    double step = usual_step(series);
    for (size_t i = 1, run_start = 0; i < series->length; i++) {
        if (series->times[i] >= series->times[i - 1])
            continue;
        facts->steps_back++;
        facts->sorted |= !is_clock_change(series, run_start, i, step);
        run_start = i;
    }
    if (!facts->sorted)
        return;
    g_autoptr(GArray) picks =
        g_array_sized_new(FALSE, FALSE, sizeof(size_t), (guint)series->length);
    for (size_t i = 0; i < series->length; i++)
        g_array_append_val(picks, i);
    g_array_sort_with_data(picks, compare_times, series->times); /* stable */
    const size_t *order = (const size_t *)picks->data;
    size_t breaks = 0;
    for (size_t i = 1; i < series->length; i++)
        breaks += order[i] != order[i - 1] + 1;
    facts->woven = breaks > 10 * facts->steps_back && 10 * breaks > series->length;
    pick_samples(series, order, series->length);
}

/* Copies are dropped only if every repeated time is one: where trades share a second, two at one
 * price are still two. */
static void drop_copies(Series *series)
{
    SeriesFacts *facts = &series->facts;
    size_t copies = 0;
    for (size_t i = 1; i < series->length; i++) {
        if (series->times[i] == series->times[i - 1]) {
            facts->repeated++;
            copies += same_values(series, i - 1, i);
        }
    }
    if (copies == 0 || copies < facts->repeated || 2 * copies > series->length)
        return;
    g_autofree size_t *picks = g_new(size_t, series->length);
    size_t count = 0;
    for (size_t i = 0; i < series->length; i++)
        if (i == 0 || series->times[i] != series->times[i - 1])
            picks[count++] = i;
    pick_samples(series, picks, count);
    facts->duplicates = copies;
    facts->repeated = 0;
}

static size_t absent_before(const Series *series, size_t i)
{
    double step = series->facts.step, between = time_between(series, i - 1, i);
    return step > 0 && between > GAP * step ? (size_t)fmin(round(between / step) - 1, 1e12) : 0;
}

static void count_gaps(Series *series)
{
    SeriesFacts *facts = &series->facts;
    facts->step = usual_step(series);
    for (size_t i = 1; i < series->length; i++) {
        size_t absent = absent_before(series, i);
        if (absent > 0) {
            facts->gaps++;
            facts->absent_steps += absent;
            facts->longest_gap = fmax(facts->longest_gap, time_between(series, i - 1, i));
        }
    }
}

void series_put_in_order(Series *series)
{
    if (series->times) {
        reverse_if_newest_first(series);
        sort_if_misplaced(series);
        drop_copies(series);
        count_gaps(series);
    }
    for (size_t i = 0; i < series->length; i++) {
        gboolean missing = FALSE;
        for (size_t channel = 0; channel < series->channels; channel++)
            missing |= isnan(series->values[i * series->channels + channel]) != 0;
        series->facts.missing += missing;
    }
}

static gint64 one_step_after(const Series *series, gint64 time)
{
    double step = series->facts.step;
    if (series->time_style.kind == TIME_NUMBER)
        return time_from_number(time_seconds(TIME_NUMBER, time) + step);
    return time + (gint64)step * TIME_SECOND + llround((step - floor(step)) * TIME_SECOND);
}

gboolean series_fill_gaps(Series *series, const SeriesOptions *options, GError **error)
{
    size_t absent = series->facts.absent_steps, length = series->length;
    gboolean round_the_clock = 19 * absent <= length; /* 95% of the steps are there */
    if (absent == 0 ||
        !(options->gaps == GAPS_FILL ||
          (options->gaps == GAPS_DEFAULT && options->fill_round_the_clock && round_the_clock)))
        return TRUE;
    if (absent > FILL_ALLOWANCE + FILL_FACTOR * length)
        return fail_data(error, "--gaps fill would add %zu samples to %zu, so they keep to no step",
                         absent, length);
    g_autofree size_t *picks = g_new(size_t, length + absent);
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        for (size_t left = i > 0 ? absent_before(series, i) : 0; left > 0; left--)
            picks[count++] = NO_SAMPLE;
        picks[count++] = i;
    }
    pick_samples(series, picks, count);
    for (size_t i = 1; i < count; i++) {
        if (picks[i] != NO_SAMPLE)
            continue;
        series->times[i] = one_step_after(series, series->times[i - 1]);
        if (series->offsets)
            series->offsets[i] = series->offsets[i - 1];
    }
    series->facts.filled = absent;
    return TRUE;
}
