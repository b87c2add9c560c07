/* Times the rows of `series` series of equal length, in one of four modes:
 *   batch    tdafeat_extractor_run(); the results are the rows
 *   stream   the same rows, from tdafeat_stream_push()
 *   scratch  the same rows, each from a batch that holds its own samples alone
 *   latency  as stream, but the results are the CPU seconds of each push that gave a row */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/features.h>

#include "driver.h"

enum {
    LONGEST_LIST = 16
};

typedef struct job {
    tdafeat_context *context;
    tdafeat_extractor *extractor;
    size_t length;
    size_t n_rows;
    size_t stride;
    double *latencies;
} job;

static size_t read_list(const char *text, size_t items[LONGEST_LIST])
{
    size_t count = 0;
    for (char *end = NULL; *text && count < LONGEST_LIST; text = end + (*end != '\0'))
        items[count++] = strtoul(text, &end, 10);
    return count;
}

static tdafeat_extractor *new_extractor(tdafeat_context *c, char **argv)
{
    tdafeat_extractor *e = NULL;
    size_t delays[LONGEST_LIST], n_delays = read_list(argument_text(argv, "delays", "1"), delays);
    size_t sizes[LONGEST_LIST], n_sizes = read_list(argument_text(argv, "windows", "50"), sizes);
    require_ok(c, tdafeat_extractor_new(c, &e));
    require_ok(c, tdafeat_extractor_set_delays(e, delays, n_delays));
    require_ok(c, tdafeat_extractor_set_windows(e, sizes, n_sizes));
    require_ok(c, tdafeat_extractor_set_channels(e, argument_size(argv, "channels", 1)));
    require_ok(c, tdafeat_extractor_set_dimension(e, argument_size(argv, "dimension", 3)));
    require_ok(c, tdafeat_extractor_set_stride(e, argument_size(argv, "stride", 1)));
    require_ok(c, tdafeat_extractor_set_max_homology(e, argument_size(argv, "homology", 2)));
    require_ok(c, tdafeat_extractor_set_metric(e, argument_size(argv, "metric", 0)));
    require_ok(c, tdafeat_extractor_set_threshold(e, argument_real(argv, "threshold", INFINITY)));
    return e;
}

static void run_batch(const job *j, const double *series, size_t length, double *rows)
{
    size_t n_rows = 0;
    require_ok(j->context,
               tdafeat_extractor_run(j->extractor, series, length, rows, NULL, j->n_rows, &n_rows));
}

static void run_from_scratch(const job *j, const double *series, double *rows)
{
    for (size_t row = 0; row < j->n_rows; row++)
        run_batch(j, series + row * j->stride * tdafeat_extractor_channels(j->extractor),
                  tdafeat_extractor_span(j->extractor),
                  rows + row * tdafeat_extractor_columns(j->extractor));
}

static void run_stream(const job *j, const double *series, double *rows)
{
    size_t channels = tdafeat_extractor_channels(j->extractor);
    size_t columns = tdafeat_extractor_columns(j->extractor);
    tdafeat_stream *stream = NULL;
    require_ok(j->context, tdafeat_stream_new(j->extractor, &stream));
    for (size_t i = 0, row = 0; i < j->length; i++) {
        int has_row = 0;
        moment start = j->latencies ? now() : (moment){0, 0};
        require_ok(j->context, tdafeat_stream_push(stream, series + i * channels,
                                                   rows + row * columns, &has_row));
        if (j->latencies)
            j->latencies[row] = since(start).cpu;
        row += (size_t)has_row;
    }
    tdafeat_stream_free(stream);
}

int main(int argc, char **argv)
{
    (void)argc;
    const char *mode = argument_text(argv, "mode", "batch");
    size_t count = 0, n_series = argument_size(argv, "series", 1);
    const double *input = read_input(&count);
    job j = {.context = new_context(argv), .stride = argument_size(argv, "stride", 1)};
    j.extractor = new_extractor(j.context, argv);
    j.length = count / n_series / tdafeat_extractor_channels(j.extractor);
    j.n_rows = tdafeat_extractor_max_rows(j.extractor, j.length);
    j.latencies = strcmp(mode, "latency") == 0 ? new_doubles(j.n_rows) : NULL;
    size_t n_cells = j.n_rows * tdafeat_extractor_columns(j.extractor);
    double *rows = new_doubles(n_series * n_cells);

    moment start = now();
    for (size_t i = 0; i < n_series; i++) {
        const double *series = input + i * (count / n_series);
        if (strcmp(mode, "batch") == 0)
            run_batch(&j, series, j.length, rows + i * n_cells);
        else if (strcmp(mode, "scratch") == 0)
            run_from_scratch(&j, series, rows + i * n_cells);
        else
            run_stream(&j, series, rows + i * n_cells);
    }
    write_time(since(start));
    write_results(j.latencies ? j.latencies : rows, j.latencies ? j.n_rows : n_series * n_cells);
    return 0;
}
