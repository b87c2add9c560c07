#include "features/trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/monitor.h>

#include "core/record.h"
#include "features/host.h"
#include "features/recipe.h"

enum {
    LENGTH = 700,
    MAX_RUN = 64
};

/* The stream is always fed the same series, from the start again after a reset. */
typedef struct trial {
    faulty_host host;
    recipe options;
    tdafeat_stream *stream;
    size_t n_columns;
    double series[LENGTH * MAX_CHANNELS];
    size_t n_taken;
    double rows[MAX_RUN * MAX_COLUMNS];
} trial;

/* Checks the rows that samples `first` to `end` - 1 of `series` gave. */
static void check_rows(trial *self, const double *series, size_t first, size_t end,
                       const size_t *indices, size_t n_rows)
{
    static double prepared[LENGTH * MAX_CHANNELS];
    size_t stamps[LENGTH], n_prepared, n_expected = 0;
    tdafeat_status status = tdafeat_extractor_prepare(
        tdafeat_stream_extractor(self->stream), series, end, prepared, stamps, &n_prepared, NULL);
    assert_true(status == TDAFEAT_OK || status == TDAFEAT_ERR_TOO_SHORT);
    for (size_t i = 0; i < n_prepared; i++) {
        if (stamps[i] < first || !has_row_at(&self->options, i + 1))
            continue;
        double expected[MAX_COLUMNS];
        row_from_scratch(&self->options, prepared, i + 1, expected);
        assert_true(n_expected < n_rows);
        assert_int_equal(first + indices[n_expected], stamps[i]);
        assert_memory_equal(self->rows + n_expected++ * self->n_columns, expected,
                            self->n_columns * sizeof(double));
    }
    assert_int_equal(n_rows, n_expected);
}

/* Whether the call went through; only a failure that was asked for may stop it. */
static bool succeeded(trial *self, tdafeat_status status, tdafeat_status allowed)
{
    host_recover(&self->host);
    if (status != TDAFEAT_OK)
        assert_int_equal(status, allowed);
    return status == TDAFEAT_OK;
}

static const double *next_sample(const trial *self)
{
    return self->series + self->n_taken * self->options.channels;
}

static void push(trial *self, tdafeat_status allowed)
{
    int has_row;
    if (!succeeded(self, tdafeat_stream_push(self->stream, next_sample(self), self->rows, &has_row),
                   allowed))
        return;
    check_rows(self, self->series, self->n_taken, self->n_taken + 1, &(size_t){0}, has_row);
    self->n_taken++;
}

static void peek(trial *self, double value, tdafeat_status allowed)
{
    static double changed[LENGTH * MAX_CHANNELS];
    double *sample = changed + self->n_taken * self->options.channels;
    memcpy(changed, self->series, sizeof changed);
    for (size_t i = 0; i < self->options.channels; i++)
        sample[i] = value;
    int has_row;
    if (succeeded(self, tdafeat_stream_peek(self->stream, sample, self->rows, &has_row), allowed))
        check_rows(self, changed, self->n_taken, self->n_taken + 1, &(size_t){0}, has_row);
}

static void push_many(trial *self, size_t count, tdafeat_status allowed)
{
    size_t indices[MAX_RUN], n_rows;
    tdafeat_status status = tdafeat_stream_push_many(self->stream, next_sample(self), count,
                                                     self->rows, indices, MAX_RUN, &n_rows);
    if (!succeeded(self, status, allowed))
        return;
    check_rows(self, self->series, self->n_taken, self->n_taken + count, indices, n_rows);
    self->n_taken += count;
}

/* Good samples, and then one that no preparation accepts. */
static void push_bad(trial *self, size_t count)
{
    double samples[(MAX_RUN + 1) * MAX_CHANNELS];
    size_t n_values = (count + 1) * self->options.channels, n_rows;
    memcpy(samples, next_sample(self), n_values * sizeof *samples);
    samples[n_values - 1] = -1e200;
    host_recover(&self->host);
    tdafeat_status status = count
                                ? tdafeat_stream_push_many(self->stream, samples, count + 1,
                                                           self->rows, NULL, MAX_RUN, &n_rows)
                                : tdafeat_stream_push(self->stream, samples, self->rows, &(int){0});
    assert_int_equal(status, TDAFEAT_ERR_DATA);
}

static void save_and_restore(trial *self, tdafeat_status allowed)
{
    size_t size;
    assert_ok(tdafeat_stream_save(self->stream, NULL, 0, &size));
    unsigned char *state = malloc(2 * size);
    assert_ok(tdafeat_stream_save(self->stream, state, size, &size));
    tdafeat_stream *restored;
    if (succeeded(self, tdafeat_stream_restore(self->host.context, state, size, &restored),
                  allowed)) {
        tdafeat_stream_free(self->stream);
        self->stream = restored;
        assert_ok(tdafeat_stream_save(restored, state + size, size, &size));
        assert_memory_equal(state, state + size, size);
    }
    free(state);
}

static void read_diagram(trial *self, size_t block, tdafeat_status allowed)
{
    size_t n_blocks = tdafeat_extractor_blocks(tdafeat_stream_extractor(self->stream));
    tdafeat_diagram *diagram;
    tdafeat_status status = tdafeat_diagram_new(self->host.context, &diagram);
    if (status == TDAFEAT_OK)
        status = tdafeat_stream_diagram(self->stream, block % n_blocks, diagram);
    if (succeeded(self, status, status == TDAFEAT_ERR_TOO_SHORT ? status : allowed))
        assert_true(tdafeat_diagram_count(diagram, 0) >= 1);
    tdafeat_diagram_free(diagram);
}

static tdafeat_status arrange_failure(trial *self, uint8_t choice)
{
    if (choice < 40) {
        host_fail_allocation(&self->host, 1 + (size_t)choice * choice / 16);
        return TDAFEAT_ERR_MEMORY;
    }
    if (choice < 60) {
        self->host.polls_until_cancel = 1 + choice % 4;
        return TDAFEAT_ERR_CANCELLED;
    }
    return TDAFEAT_OK;
}

static void make_call(trial *self, uint8_t call, uint8_t argument, uint8_t failure)
{
    size_t count = argument % MAX_RUN;
    tdafeat_status allowed = arrange_failure(self, failure);
    if (call < 100)
        push(self, allowed);
    else if (call < 150)
        peek(self, 3 + argument / 100.0, allowed);
    else if (call < 170)
        push_many(self, argument & 64 ? count : count % 4, allowed);
    else if (call < 200)
        self->n_taken +=
            count *
            succeeded(self, tdafeat_stream_warm(self->stream, next_sample(self), count), allowed);
    else if (call < 215)
        push_bad(self, argument & 64 ? count : 0);
    else if (call < 235)
        save_and_restore(self, allowed);
    else if (call < 253)
        read_diagram(self, argument, allowed);
    host_recover(&self->host);
    if (call >= 253 || self->n_taken + MAX_RUN >= LENGTH) {
        tdafeat_stream_reset(self->stream);
        self->n_taken = 0;
    }
    assert_int_equal(tdafeat_stream_count(self->stream), self->n_taken);
}

void try_calls(const uint8_t *bytes, size_t size)
{
    uint64_t seed;
    if (size < sizeof seed)
        return;
    memcpy(&seed, bytes, sizeof seed);
    static trial self;
    host_open(&self.host);
    assert_ok(tdafeat_context_set_threads(self.host.context, 1 + random_below(&seed, 3)));
    self.options = random_recipe(&seed);
    self.stream = make_stream(self.host.context, &self.options);
    self.n_columns = tdafeat_extractor_columns(tdafeat_stream_extractor(self.stream));
    self.n_taken = 0;
    double *series = random_series(&seed, &self.options, LENGTH);
    memcpy(self.series, series, LENGTH * self.options.channels * sizeof *series);
    free(series);
    for (size_t at = sizeof seed; at + 3 <= size; at += 3)
        make_call(&self, bytes[at], bytes[at + 1], bytes[at + 2]);
    tdafeat_stream_free(self.stream);
    host_close(&self.host);
}

static double *random_values(uint64_t *seed, size_t count)
{
    double *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = 1 + random_uniform(seed);
    return values;
}

static bool try_stream(tdafeat_context *context, const uint8_t *bytes, size_t size)
{
    tdafeat_stream *stream;
    tdafeat_status status = tdafeat_stream_restore(context, bytes, size, &stream);
    if (status != TDAFEAT_OK) {
        assert_true(status == TDAFEAT_ERR_FORMAT || status == TDAFEAT_ERR_MEMORY);
        assert_null(stream);
        return false;
    }
    const tdafeat_extractor *options = tdafeat_stream_extractor(stream);
    double *row = malloc(tdafeat_extractor_columns(options) * sizeof *row);
    for (uint64_t seed = 1, i = 0; i < 4; i++) {
        double *sample = random_values(&seed, tdafeat_extractor_channels(options));
        uint64_t count = tdafeat_stream_count(stream);
        status = tdafeat_stream_push(stream, sample, row, &(int){0});
        assert_int_equal(tdafeat_stream_count(stream), count + (status == TDAFEAT_OK));
        free(sample);
    }
    free(row);
    tdafeat_stream_free(stream);
    return true;
}

static bool try_monitor(tdafeat_context *context, const uint8_t *bytes, size_t size)
{
    tdafeat_monitor *monitor;
    tdafeat_status status = tdafeat_monitor_restore(context, bytes, size, &monitor);
    if (status != TDAFEAT_OK) {
        assert_true(status == TDAFEAT_ERR_FORMAT || status == TDAFEAT_ERR_MEMORY);
        assert_null(monitor);
        return false;
    }
    for (uint64_t seed = 1, i = 0; i < 40; i++) {
        double *row = random_values(&seed, tdafeat_monitor_columns(monitor));
        status = tdafeat_monitor_push(monitor, row);
        assert_true(status == TDAFEAT_OK || status == TDAFEAT_ERR_MEMORY);
        assert_true(isfinite(tdafeat_monitor_score(monitor) + tdafeat_monitor_change(monitor)));
        free(row);
    }
    tdafeat_monitor_free(monitor);
    return true;
}

bool try_restore(const uint8_t *bytes, size_t size)
{
    uint8_t *sealed = memcpy(malloc(size + (size == 0)), bytes, size);
    if (size >= 4 * sizeof(uint64_t)) {
        tdf_put_word(&(tdf_writer){sealed, 2 * sizeof(uint64_t)}, size);
        tdf_record_seal(sealed, size);
    }
    faulty_host host;
    host_open(&host);
    tdafeat_context_set_memory_limit(host.context, 20000000);
    host.polls_until_cancel = 200;
    bool accepted =
        try_stream(host.context, sealed, size) || try_monitor(host.context, sealed, size);
    host_close(&host);
    free(sealed);
    return accepted;
}
