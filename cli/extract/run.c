/* A long series goes through a stream in pieces, on the library's threads. Short ones, which those
 * cannot share, are taken in waves: each on one thread, into a buffer of its own. */
#include "extract/run.h"

#include "app/context.h"
#include "app/error.h"
#include "app/progress.h"
#include "output/csv.h"

#include <stdatomic.h>

enum {
    /* A piece is long beside a window, which each thread starts from scratch, within these bytes.
     */
    SPANS_IN_A_PIECE = 128,
    LEAST_PIECE_BYTES = 4 << 20,
    MOST_PIECE_BYTES = 64 << 20,
    MOST_SERIES_IN_A_WAVE = 1024
};

typedef struct {
    const Extraction *extraction;
    size_t *rows; /* of each series; 0 for one that is too short */
    size_t total_rows, piece_rows;
    atomic_size_t rows_done;
    /* The wave: series from `next` up to `end`, and the buffers of those from `first`. */
    size_t first, end;
    atomic_size_t next;
    Output *buffers[MOST_SERIES_IN_A_WAVE];
} Run;

/* What one thread computes with. */
typedef struct {
    Run *run;
    tdafeat_context *context;
    tdafeat_stream *stream;
    tdafeat_monitor *monitor; /* or NULL */
    size_t piece_rows;        /* of the piece under way */
    GError *error;
} Worker;

tdafeat_extractor *extraction_open(const Extraction *extraction, tdafeat_context *context,
                                   GError **error)
{
    g_autoptr(tdafeat_extractor) extractor = grid_open(extraction->grid, context, error);
    if (!extractor ||
        !prepare_configure(extraction->preparation, extraction->file->series->channels, context,
                           extractor, error))
        return NULL;
    return g_steal_pointer(&extractor);
}

static gboolean worker_open(Worker *worker, GError **error)
{
    const Extraction *extraction = worker->run->extraction;
    g_autoptr(tdafeat_extractor) extractor = extraction_open(extraction, worker->context, error);
    if (!extractor ||
        !check(worker->context, tdafeat_stream_new(extractor, &worker->stream), error))
        return FALSE;
    if (!extraction->monitoring->enabled)
        return TRUE;
    worker->monitor = monitor_open(extraction->monitoring, worker->context, extractor, error);
    return worker->monitor != NULL;
}

static void worker_clear(Worker *worker)
{
    g_clear_pointer(&worker->monitor, tdafeat_monitor_free);
    g_clear_pointer(&worker->stream, tdafeat_stream_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Worker, worker_clear)

static void report_piece(void *data, size_t done, size_t total)
{
    const Worker *worker = data;
    double share = total > 0 ? (double)done / (double)total : 0;
    progress_report(NULL, worker->run->rows_done + (size_t)(share * (double)worker->piece_rows),
                    worker->run->total_rows);
}

/* A reader that has had enough of the rows does not cancel the plot. */
static gboolean keep_going(const Extraction *extraction, Output *output, GError **error)
{
    return (extraction->plot && output_is_closed(output)) || output_check(output, error);
}

static gboolean write_row(Worker *worker, const Series *series, size_t index, const double *row,
                          size_t columns, Output *output, GError **error)
{
    const Extraction *extraction = worker->run->extraction;
    if (worker->monitor &&
        !check(worker->context, tdafeat_monitor_push(worker->monitor, row), error))
        return FALSE;
    series_write_stamp(output, series, index);
    csv_numbers(output, row, columns);
    if (worker->monitor)
        monitor_write_cells(output, worker->monitor, extraction->column_names);
    csv_end_row(output);
    if (extraction->plot)
        feature_plot_add(extraction->plot, series, index, row, worker->monitor);
    return keep_going(extraction, output, error);
}

static gboolean write_series(Worker *worker, size_t place, Output *output, GError **error)
{
    Run *run = worker->run;
    const Series *series = &run->extraction->file->series[place];
    const tdafeat_extractor *extractor = tdafeat_stream_extractor(worker->stream);
    size_t columns = tdafeat_extractor_columns(extractor), stride = run->extraction->grid->stride;
    size_t rows_left = run->rows[place], capacity = MIN(rows_left, run->piece_rows);
    g_autofree double *rows = g_try_malloc_n(capacity, columns * sizeof *rows);
    g_autofree size_t *indices = g_try_new(size_t, capacity);
    if (rows_left > 0 && (!rows || !indices))
        return fail_data(error, "out of memory for %zu rows of %zu columns", capacity, columns);
    tdafeat_stream_reset(worker->stream);
    if (worker->monitor)
        tdafeat_monitor_reset(worker->monitor);

    for (size_t start = 0; rows_left > 0;) {
        size_t count = rows_left <= capacity ? series->length - start : capacity * stride;
        size_t n_rows = 0;
        worker->piece_rows = MIN(rows_left, capacity);
        tdafeat_status status =
            tdafeat_stream_push_many(worker->stream, series->values + start * series->channels,
                                     count, rows, indices, capacity, &n_rows);
        if (!check_series(worker->context, status, run->extraction->file, series, SIZE_MAX, error))
            return FALSE;
        for (size_t i = 0; i < n_rows; i++)
            if (!write_row(worker, series, start + indices[i], rows + i * columns, columns, output,
                           error))
                return FALSE;
        start += count;
        rows_left -= n_rows;
        size_t before = atomic_fetch_add(&run->rows_done, n_rows);
        progress_report(NULL, before + n_rows, run->total_rows);
    }
    return TRUE;
}

static void *work_on_wave(void *data)
{
    Worker *worker = data;
    Run *run = worker->run;
    gboolean ok = worker_open(worker, &worker->error);
    for (size_t place = 0; ok && (place = run->next++) < run->end;)
        ok = write_series(worker, place, run->buffers[place - run->first], &worker->error);
    if (!ok)
        run->next = run->end;
    worker_clear(worker);
    return NULL;
}

static gboolean write_wave(Run *run, const tdafeat_context *context, size_t threads, Output *output,
                           GError **error)
{
    for (size_t place = run->first; place < run->end; place++)
        run->buffers[place - run->first] = output_new_buffer();
    run->next = run->first;
    g_autofree Worker *workers = g_new0(Worker, threads);
    g_autofree GThread **handles = g_new0(GThread *, threads);
    /* The last worker is this thread, and takes what any that could not start would have. */
    for (size_t i = 0; i < threads; i++) {
        workers[i].run = run;
        workers[i].context = context_open_worker(context, threads, &workers[i].error);
        if (workers[i].context && i + 1 < threads)
            handles[i] = g_thread_try_new("series", work_on_wave, &workers[i], NULL);
        else if (workers[i].context)
            work_on_wave(&workers[i]);
    }
    gboolean ok = TRUE;
    for (size_t i = 0; i < threads; i++) {
        if (handles[i])
            g_thread_join(handles[i]);
        tdafeat_context_free(workers[i].context);
        if (ok && workers[i].error) {
            g_propagate_error(error, g_steal_pointer(&workers[i].error));
            ok = FALSE;
        }
        g_clear_error(&workers[i].error);
    }
    for (size_t place = run->first; place < run->end; place++) {
        if (ok)
            output_append(output, run->buffers[place - run->first]);
        output_free(run->buffers[place - run->first]);
    }
    return ok && keep_going(run->extraction, output, error);
}

/* Sets the wave to the series from `first` whose rows fit in one piece together. FALSE if the
 * longest would keep the other threads waiting. */
static gboolean gather_wave(Run *run, size_t first, size_t threads)
{
    size_t last = MIN(run->extraction->file->count, first + MOST_SERIES_IN_A_WAVE);
    size_t rows = 0, longest = 0;
    run->first = run->end = first;
    for (; run->end < last && rows + run->rows[run->end] <= run->piece_rows; run->end++) {
        rows += run->rows[run->end];
        longest = MAX(longest, run->rows[run->end]);
    }
    return rows > 0 && 2 * threads * longest <= rows;
}

/* Counts the rows. Of many series, those that are too short are named and left out. */
static gboolean check_all(Run *run, const Worker *worker, GError **error)
{
    const SeriesFile *file = run->extraction->file;
    g_autoptr(GPtrArray) too_short = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    size_t longest = 0;
    for (size_t place = 0; place < file->count; place++) {
        const Series *series = &file->series[place];
        size_t bad_index = SIZE_MAX;
        tdafeat_status status =
            tdafeat_extractor_check(tdafeat_stream_extractor(worker->stream), series->values,
                                    series->length, &run->rows[place], &bad_index);
        GError *cause = NULL;
        if (check_series(worker->context, status, file, series, bad_index, &cause)) {
            run->total_rows += run->rows[place];
            longest = MAX(longest, run->rows[place]);
        } else if (status == TDAFEAT_ERR_TOO_SHORT) {
            run->rows[place] = 0;
            g_ptr_array_add(too_short, cause);
        } else {
            g_propagate_error(error, cause);
            return FALSE;
        }
    }
    if (run->total_rows == 0)
        return fail_data(error, "%s; choose smaller --windows or --delays",
                         ((GError *)too_short->pdata[0])->message);
    for (guint i = 0; i < too_short->len; i++)
        note("%s; it has no rows", ((GError *)too_short->pdata[i])->message);
    if (worker->monitor && longest <= tdafeat_monitor_baseline(worker->monitor))
        note("no row is scored: the monitor's baseline takes %zu rows, and there are %zu; choose a "
             "smaller --baseline or smaller --windows",
             tdafeat_monitor_baseline(worker->monitor), longest);
    return TRUE;
}

static size_t choose_piece_rows(const tdafeat_extractor *extractor)
{
    double row_bytes = (double)(tdafeat_extractor_columns(extractor) + 1) * sizeof(double);
    double wanted = SPANS_IN_A_PIECE * (double)tdafeat_extractor_overlap(extractor) * row_bytes;
    return (size_t)(CLAMP(wanted, LEAST_PIECE_BYTES, MOST_PIECE_BYTES) / row_bytes) + 1;
}

static void write_header(const Extraction *extraction, Output *output)
{
    series_write_stamp_names(output, extraction->file);
    for (char **name = extraction->column_names; *name; name++)
        csv_text(output, *name);
    if (extraction->monitoring->enabled)
        monitor_write_names(output);
    csv_end_row(output);
}

gboolean extraction_run(const Extraction *extraction, tdafeat_context *context, Output *output,
                        GError **error)
{
    size_t count = extraction->file->count;
    g_autofree size_t *rows = g_new0(size_t, count);
    Run run = {.extraction = extraction, .rows = rows};
    g_auto(Worker) worker = {.run = &run, .context = context};
    if (!worker_open(&worker, error) || !check_all(&run, &worker, error))
        return FALSE;
    const tdafeat_extractor *extractor = tdafeat_stream_extractor(worker.stream);
    run.piece_rows = choose_piece_rows(extractor);
    /* Twice the estimate, as a worker cannot borrow from the others' shares. */
    size_t fitting =
        tdafeat_context_memory_limit(context) / 2 / tdafeat_extractor_memory(extractor);
    size_t threads = MIN(tdafeat_context_threads(context), fitting);

    write_header(extraction, output);
    progress_start("features");
    tdafeat_context_set_progress(context, report_piece, &worker);
    gboolean ok = TRUE;
    for (size_t place = 0; ok && place < count;) {
        if (threads > 1 && gather_wave(&run, place, threads)) {
            ok = write_wave(&run, context, threads, output, error);
            place = run.end;
        } else {
            ok = write_series(&worker, place++, output, error);
        }
    }
    tdafeat_context_set_progress(context, progress_report, NULL);
    return ok;
}
