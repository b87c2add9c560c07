#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <tdafeat/monitor.h>

#include "core/record.h"
#include "monitor/baseline.h"

enum {
    DEFAULT_OVERLAPS = 6,
    LEAST_DEFAULT_ROWS = 200,
    LEAST_ROWS = 20,
    /* A longer baseline is thinned to this many rows, which keeps the state small. */
    MAX_KEPT_ROWS = 512,
    /* The two averages of the change score reach back a quarter of a period, and two periods. A
     * period is the overlap, but no shorter than this. */
    LEAST_PERIOD = 16
};

/* The fields of a saved monitor. Users keep these states, so a tag never changes its meaning. */
enum {
    TAG_COUNTS = 1,    /* columns, overlap, baseline, rows so far, alarm */
    TAG_LEVELS = 2,    /* tolerance, calibrated threshold */
    TAG_KEPT_ROWS = 3, /* until it is ready; and from then on: */
    TAG_NORMS = 4,
    TAG_DEVIATIONS = 5
};

static const tdf_record_kind MONITOR_RECORD = {'M', "monitor state"};
static const double ALARM_END = 0.7; /* as a share of the threshold */
static const double LARGEST_TOLERANCE = 1e6;

/* One column's deviations from its norm. */
typedef struct deviations {
    double last;
    double recent;  /* a quick moving average */
    double earlier; /* a slow one */
} deviations;

struct tdafeat_monitor {
    tdafeat_context *context;
    size_t n_columns;
    size_t overlap;
    size_t baseline;
    double tolerance;

    uint64_t n_rows;
    double *kept_rows; /* only while the baseline fills */
    tdf_norm *norms;
    deviations *columns;
    double threshold; /* before the tolerance */
    double score;
    double change;
    bool alarm;
};

tdafeat_status tdafeat_monitor_new(tdafeat_context *context, size_t columns, size_t overlap,
                                   tdafeat_monitor **out)
{
    *out = NULL;
    if (columns == 0 || overlap == 0 || overlap > SIZE_MAX / DEFAULT_OVERLAPS)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "a monitor cannot have %zu columns and an overlap of %zu", columns,
                        overlap);
    tdafeat_monitor *monitor = tdf_allocate(context, 1, sizeof *monitor);
    if (!monitor)
        return TDAFEAT_ERR_MEMORY;
    *monitor = (tdafeat_monitor){
        .context = context, .n_columns = columns, .overlap = overlap, .tolerance = 1.0};
    if (!(monitor->norms = tdf_allocate(context, columns, sizeof(tdf_norm))) ||
        !(monitor->columns = tdf_allocate_zeroed(context, columns, sizeof(deviations)))) {
        tdafeat_monitor_free(monitor);
        return TDAFEAT_ERR_MEMORY;
    }
    *out = monitor;
    return tdafeat_monitor_set_baseline(monitor, 0);
}

void tdafeat_monitor_free(tdafeat_monitor *monitor)
{
    if (!monitor)
        return;
    tdf_release(monitor->context, monitor->kept_rows);
    tdf_release(monitor->context, monitor->columns);
    tdf_release(monitor->context, monitor->norms);
    tdf_release(monitor->context, monitor);
}

tdafeat_status tdafeat_monitor_set_baseline(tdafeat_monitor *monitor, size_t rows)
{
    size_t least = tdf_max_size(LEAST_ROWS, TDF_LEAST_OVERLAPS * monitor->overlap);
    if (monitor->n_rows > 0)
        return tdf_fail(monitor->context, TDAFEAT_ERR_STATE,
                        "the baseline cannot change after the first row; reset the monitor first");
    if (rows > 0 && rows < least)
        return tdf_fail(monitor->context, TDAFEAT_ERR_ARGUMENT,
                        "a baseline of %zu rows is too short to calibrate on: with %zu rows in "
                        "succession sharing data, it needs %zu",
                        rows, monitor->overlap, least);
    monitor->baseline =
        rows ? rows : tdf_max_size(LEAST_DEFAULT_ROWS, DEFAULT_OVERLAPS * monitor->overlap);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_monitor_set_tolerance(tdafeat_monitor *monitor, double factor)
{
    if (!(factor > 0.0 && factor <= LARGEST_TOLERANCE))
        return tdf_fail(monitor->context, TDAFEAT_ERR_ARGUMENT,
                        "the tolerance must be above 0 and at most a million, not %g", factor);
    monitor->tolerance = factor;
    return TDAFEAT_OK;
}

/* Of the baseline's rows, the first is kept, and then one in this many. */
static size_t thinning(const tdafeat_monitor *monitor)
{
    return (monitor->baseline - 1) / MAX_KEPT_ROWS + 1;
}

static size_t count_kept(const tdafeat_monitor *monitor, size_t n_rows)
{
    return n_rows == 0 ? 0 : (n_rows - 1) / thinning(monitor) + 1;
}

static tdafeat_status make_room_for_baseline(tdafeat_monitor *monitor)
{
    if (!monitor->kept_rows)
        monitor->kept_rows = tdf_allocate(monitor->context, monitor->n_columns,
                                          count_kept(monitor, monitor->baseline) * sizeof(double));
    return monitor->kept_rows ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
}

static void release_baseline(tdafeat_monitor *monitor)
{
    tdf_release(monitor->context, monitor->kept_rows);
    monitor->kept_rows = NULL;
}

static tdafeat_status extend_baseline(tdafeat_monitor *monitor, const double *row)
{
    size_t number = (size_t)monitor->n_rows;
    TDF_TRY(make_room_for_baseline(monitor));
    if (number % thinning(monitor) == 0)
        memcpy(monitor->kept_rows + count_kept(monitor, number) * monitor->n_columns, row,
               monitor->n_columns * sizeof *row);
    if (number + 1 < monitor->baseline)
        return TDAFEAT_OK;
    tdf_baseline baseline = {.rows = monitor->kept_rows,
                             .n_rows = count_kept(monitor, monitor->baseline),
                             .n_columns = monitor->n_columns,
                             .overlap = count_kept(monitor, monitor->overlap)};
    TDF_TRY(tdf_calibrate(monitor->context, baseline, monitor->norms, &monitor->threshold));
    release_baseline(monitor);
    return TDAFEAT_OK;
}

static void sum_scores(tdafeat_monitor *monitor)
{
    double squares = 0.0, squared_changes = 0.0;
    for (size_t i = 0; i < monitor->n_columns; i++) {
        deviations column = monitor->columns[i];
        squares += column.last * column.last;
        squared_changes += (column.recent - column.earlier) * (column.recent - column.earlier);
    }
    monitor->score = sqrt(squares / (double)monitor->n_columns);
    monitor->change = sqrt(squared_changes / (double)monitor->n_columns);
}

static void score_row(tdafeat_monitor *monitor, const double *row)
{
    double period = (double)tdf_max_size(monitor->overlap, LEAST_PERIOD);
    double quick = 4.0 / period, slow = 0.5 / period;
    for (size_t i = 0; i < monitor->n_columns; i++) {
        deviations *column = &monitor->columns[i];
        column->last = tdf_deviation(monitor->norms[i], row[i]);
        column->recent += quick * (column->last - column->recent);
        column->earlier += slow * (column->last - column->earlier);
    }
    sum_scores(monitor);
    monitor->alarm =
        monitor->score > tdafeat_monitor_threshold(monitor) * (monitor->alarm ? ALARM_END : 1.0);
}

tdafeat_status tdafeat_monitor_push(tdafeat_monitor *monitor, const double *row)
{
    for (size_t i = 0; i < monitor->n_columns; i++)
        if (!(fabs(row[i]) <= TDF_LARGEST_FEATURE))
            return tdf_fail(monitor->context, TDAFEAT_ERR_NOT_FINITE,
                            "column %zu of row %" PRIu64
                            " is %g: a monitor needs finite numbers, up to 1e300",
                            i, monitor->n_rows, row[i]);
    if (tdafeat_monitor_ready(monitor))
        score_row(monitor, row);
    else
        TDF_TRY(extend_baseline(monitor, row));
    monitor->n_rows++;
    return TDAFEAT_OK;
}

size_t tdafeat_monitor_baseline(const tdafeat_monitor *monitor)
{
    return monitor->baseline;
}

size_t tdafeat_monitor_columns(const tdafeat_monitor *monitor)
{
    return monitor->n_columns;
}

int tdafeat_monitor_ready(const tdafeat_monitor *monitor)
{
    return monitor->n_rows >= monitor->baseline;
}

double tdafeat_monitor_score(const tdafeat_monitor *monitor)
{
    return monitor->score;
}

double tdafeat_monitor_change(const tdafeat_monitor *monitor)
{
    return monitor->change;
}

double tdafeat_monitor_threshold(const tdafeat_monitor *monitor)
{
    return monitor->threshold * monitor->tolerance;
}

int tdafeat_monitor_alarm(const tdafeat_monitor *monitor)
{
    return monitor->alarm;
}

size_t tdafeat_monitor_drivers(const tdafeat_monitor *monitor, size_t *columns, double *shares,
                               size_t capacity)
{
    const deviations *all = monitor->columns;
    size_t count = 0;
    for (size_t i = 0; i < monitor->n_columns && monitor->score > 0.0; i++) {
        size_t place = count;
        for (; place > 0 && fabs(all[columns[place - 1]].last) < fabs(all[i].last); place--)
            if (place < capacity)
                columns[place] = columns[place - 1];
        if (place < capacity && all[i].last != 0.0) {
            columns[place] = i;
            count += count < capacity;
        }
    }
    for (size_t i = 0; shares && i < count; i++) {
        double ratio = all[columns[i]].last / monitor->score;
        shares[i] = fmin(1.0, ratio * ratio / (double)monitor->n_columns);
    }
    return count;
}

void tdafeat_monitor_reset(tdafeat_monitor *monitor)
{
    release_baseline(monitor);
    memset(monitor->columns, 0, monitor->n_columns * sizeof *monitor->columns);
    monitor->n_rows = 0;
    monitor->threshold = monitor->score = monitor->change = 0.0;
    monitor->alarm = false;
}

static void write_state(const void *object, tdf_writer *writer)
{
    const tdafeat_monitor *monitor = object;
    size_t n_columns = monitor->n_columns;
    const uint64_t counts[] = {n_columns, monitor->overlap, monitor->baseline, monitor->n_rows,
                               monitor->alarm};
    tdf_put_words(writer, TAG_COUNTS, counts, 5);
    tdf_put_numbers(writer, TAG_LEVELS, (double[]){monitor->tolerance, monitor->threshold}, 2);
    if (tdafeat_monitor_ready(monitor)) {
        tdf_put_numbers(writer, TAG_NORMS, (const double *)monitor->norms, 2 * n_columns);
        tdf_put_numbers(writer, TAG_DEVIATIONS, (const double *)monitor->columns, 3 * n_columns);
    } else {
        tdf_put_numbers(writer, TAG_KEPT_ROWS, monitor->kept_rows,
                        count_kept(monitor, (size_t)monitor->n_rows) * n_columns);
    }
}

tdafeat_status tdafeat_monitor_save(const tdafeat_monitor *monitor, void *buffer, size_t capacity,
                                    size_t *size)
{
    return tdf_record_save(monitor->context, MONITOR_RECORD, write_state, monitor, buffer, capacity,
                           size);
}

static tdafeat_status read_progress(tdafeat_monitor *monitor, tdf_reader *reader)
{
    size_t n_columns = monitor->n_columns;
    if (!tdafeat_monitor_ready(monitor)) {
        if (monitor->n_rows > 0)
            TDF_TRY(make_room_for_baseline(monitor));
        return tdf_get_numbers(reader, TAG_KEPT_ROWS, TDF_LARGEST_FEATURE, monitor->kept_rows,
                               count_kept(monitor, (size_t)monitor->n_rows) * n_columns);
    }
    TDF_TRY(tdf_get_numbers(reader, TAG_NORMS, 4 * TDF_LARGEST_FEATURE, (double *)monitor->norms,
                            2 * n_columns));
    TDF_TRY(tdf_get_numbers(reader, TAG_DEVIATIONS, 2 * TDF_LARGEST_DEVIATION,
                            (double *)monitor->columns, 3 * n_columns));
    for (size_t i = 0; i < n_columns; i++)
        if (monitor->norms[i].spread < 0.0)
            return tdf_record_refuse(reader, "a spread is negative");
    sum_scores(monitor);
    return TDAFEAT_OK;
}

static tdafeat_status read_state(tdf_reader *reader, tdafeat_monitor **out)
{
    double levels[2];
    tdf_field counts = tdf_get_field(reader, TAG_COUNTS);
    if (counts.count != 5 || tdf_field_word(counts, 3) > INT64_MAX)
        return tdf_record_refuse(reader, "the counts are out of range");
    TDF_TRY(tdf_get_numbers(reader, TAG_LEVELS, 10 * TDF_LARGEST_DEVIATION, levels, 2));
    TDF_TRY(tdafeat_monitor_new(reader->context, tdf_field_size(counts, 0),
                                tdf_field_size(counts, 1), out));
    tdafeat_monitor *monitor = *out;
    TDF_TRY(tdafeat_monitor_set_baseline(monitor, tdf_field_size(counts, 2)));
    TDF_TRY(tdafeat_monitor_set_tolerance(monitor, levels[0]));
    monitor->threshold = levels[1];
    monitor->n_rows = tdf_field_word(counts, 3);
    monitor->alarm = tdf_field_word(counts, 4) != 0;
    TDF_TRY(read_progress(monitor, reader));
    return tdf_record_close(reader);
}

tdafeat_status tdafeat_monitor_restore(tdafeat_context *context, const void *buffer, size_t size,
                                       tdafeat_monitor **out)
{
    tdf_reader reader;
    *out = NULL;
    TDF_TRY(tdf_record_open(context, MONITOR_RECORD, buffer, size, &reader));
    tdafeat_status status = read_state(&reader, out);
    if (status != TDAFEAT_OK) {
        tdafeat_monitor_free(*out);
        *out = NULL;
    }
    return status == TDAFEAT_ERR_ARGUMENT ? tdf_record_refuse(&reader, context->message) : status;
}
