#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <tdafeat/monitor.h>
#include <unistd.h>

#include "features/host.h"
#include "features/recipe.h"
#include "features/trials.h"

static void any_sequence_of_calls_gives_the_rows_from_scratch(void **state)
{
    (void)state;
    for (uint64_t seed = 6, trial = 0; trial < 100; trial++) {
        uint8_t bytes[8 + 3 * 90];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_below(&seed, 256);
        try_calls(bytes, sizeof bytes);
    }
}

static void a_rejected_sample_is_not_taken(void **state)
{
    recipe options = small_recipe();
    options.prepare = TDAFEAT_PREPARE_RETURNS;
    options.missing = TDAFEAT_MISSING_ERROR;
    tdafeat_stream *stream = make_stream(*state, &options);
    double row[MAX_COLUMNS];
    int has_row;
    assert_ok(tdafeat_stream_push(stream, &(double){NAN}, row, &has_row));
    assert_ok(tdafeat_stream_push(stream, &(double){5}, row, &has_row));
    assert_int_equal(tdafeat_stream_push(stream, &(double){NAN}, row, &has_row),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_int_equal(tdafeat_stream_push(stream, &(double){0}, row, &has_row), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "index 2");
    assert_int_equal(tdafeat_stream_count(stream), 2);
    tdafeat_stream_free(stream);
}

static void diagrams_can_be_read(void **state)
{
    recipe options = small_recipe();
    options.dimension = 2;
    options.delays[0] = options.n_windows = 1;
    options.windows[0] = 4;
    options.filtration = TDAFEAT_FILTRATION_BOTH;
    tdafeat_stream *stream = make_stream(*state, &options);
    tdafeat_diagram *diagram;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    assert_int_equal(tdafeat_stream_diagram(stream, 0, diagram), TDAFEAT_ERR_TOO_SHORT);
    assert_ok(tdafeat_stream_warm(stream, (double[]){9, 0, 0, 3, 3, 0}, 6));
    assert_ok(tdafeat_stream_diagram(stream, 0, diagram));
    assert_int_equal(tdafeat_diagram_count(diagram, 1), 1);
    assert_memory_equal(tdafeat_diagram_bars(diagram, 1), ((double[]){3, sqrt(18)}), 16);
    assert_ok(tdafeat_stream_diagram(stream, 1, diagram));
    assert_int_equal(tdafeat_diagram_dimensions(diagram), 1);
    assert_memory_equal(tdafeat_diagram_bars(diagram, 0), ((double[]){0, 3, 0, INFINITY}), 32);
    assert_int_equal(tdafeat_stream_diagram(stream, 2, diagram), TDAFEAT_ERR_ARGUMENT);
    tdafeat_diagram_free(diagram);
    tdafeat_stream_free(stream);
}

enum {
    STORY_LENGTH = 130,
    STORY_COLUMNS = 2 * (3 + 1) * 2
};

/* Calls `call`, and once more if it ran out of memory: the stream must have stayed usable. */
#define INSIST(call)                                                                               \
    do {                                                                                           \
        tdafeat_status first_try = (call);                                                         \
        assert_ok(first_try == TDAFEAT_ERR_MEMORY ? (call) : first_try);                           \
    } while (0)

/* Uses every call that allocates, and keeps the rows. */
static void tell_story(tdafeat_context *context, const double *prices, double *rows)
{
    tdafeat_extractor *extractor;
    tdafeat_stream *stream;
    tdafeat_diagram *diagram;
    size_t n_rows, size;
    INSIST(tdafeat_extractor_new(context, &extractor));
    INSIST(tdafeat_extractor_set_delays(extractor, (size_t[]){2}, 1));
    INSIST(tdafeat_extractor_set_windows(extractor, (size_t[]){9, 20}, 2));
    INSIST(tdafeat_extractor_set_descriptors(extractor, "entropy,bottleneck:1"));
    assert_ok(tdafeat_extractor_set_filtration(extractor, TDAFEAT_FILTRATION_BOTH));
    assert_ok(tdafeat_extractor_set_prepare(extractor, TDAFEAT_PREPARE_CAUSAL));
    INSIST(tdafeat_extractor_check(extractor, prices, 103, &n_rows, NULL));
    INSIST(tdafeat_extractor_run(extractor, prices, 103, rows, NULL, 3, &n_rows));

    INSIST(tdafeat_stream_new(extractor, &stream));
    INSIST(tdafeat_stream_warm(stream, prices, 103));
    INSIST(tdafeat_stream_push(stream, prices + 103, rows + 3 * STORY_COLUMNS, &(int){0}));
    INSIST(tdafeat_stream_peek(stream, prices, rows + 4 * STORY_COLUMNS, &(int){0}));
    INSIST(tdafeat_diagram_new(context, &diagram));
    INSIST(tdafeat_stream_diagram(stream, 1, diagram));
    unsigned char saved[4096];
    assert_ok(tdafeat_stream_save(stream, saved, sizeof saved, &size));
    tdafeat_stream_free(stream);
    INSIST(tdafeat_stream_restore(context, saved, size, &stream));
    INSIST(tdafeat_stream_push_many(stream, prices + 104, 4, rows + 5 * STORY_COLUMNS, NULL, 4,
                                    &n_rows));
    tdafeat_diagram_free(diagram);
    tdafeat_stream_free(stream);
    tdafeat_extractor_free(extractor);
}

/* Gives the score of the last price, with the monitor restored before each. */
static double tell_monitor_story(tdafeat_context *context, const double *prices)
{
    tdafeat_monitor *monitor;
    INSIST(tdafeat_monitor_new(context, 1, 1, &monitor));
    assert_ok(tdafeat_monitor_set_baseline(monitor, 20));
    for (size_t i = 0, size; i < 22; i++) {
        unsigned char saved[512];
        assert_ok(tdafeat_monitor_save(monitor, saved, sizeof saved, &size));
        tdafeat_monitor_free(monitor);
        INSIST(tdafeat_monitor_restore(context, saved, size, &monitor));
        INSIST(tdafeat_monitor_push(monitor, prices + i));
    }
    double score = tdafeat_monitor_score(monitor);
    tdafeat_monitor_free(monitor);
    return score;
}

static double *random_prices(uint64_t seed, size_t length)
{
    double *prices = malloc(length * sizeof *prices), price = 100;
    for (size_t i = 0; i < length; i++)
        prices[i] = price *= exp(0.01 * random_normal(&seed));
    return prices;
}

static void each_allocation_can_fail(void **state)
{
    (void)state;
    double *prices = random_prices(7, STORY_LENGTH), expected[9 * STORY_COLUMNS + 1];
    size_t n_allocations = 0;
    for (size_t failing = 0; failing <= n_allocations; failing++) {
        faulty_host host;
        double rows[9 * STORY_COLUMNS + 1] = {0};
        host_open(&host);
        if (failing > 0)
            host_fail_allocation(&host, failing);
        tell_story(host.context, prices, rows);
        rows[9 * STORY_COLUMNS] = tell_monitor_story(host.context, prices);
        if (failing == 0) {
            n_allocations = host.allocations;
            memcpy(expected, rows, sizeof rows);
        }
        assert_memory_equal(rows, expected, sizeof rows);
        host_close(&host);
    }
    assert_true(n_allocations > 50);
    free(prices);
}

static void a_warm_stream_rarely_allocates_and_fits_its_estimate(void **state)
{
    (void)state;
    faulty_host host;
    host_open(&host);
    recipe options = small_recipe();
    options.prepare = TDAFEAT_PREPARE_CAUSAL;
    options.windows[1] = 150;
    tdafeat_stream *stream = make_stream(host.context, &options);
    double *prices = random_prices(8, 2000), row[MAX_COLUMNS];
    size_t allocating_pushes = 0;
    for (size_t i = 0; i < 2000; i++) {
        size_t before = host.allocations;
        assert_ok(tdafeat_stream_peek(stream, prices + i / 2, row, &(int){0}));
        assert_ok(tdafeat_stream_push(stream, prices + i, row, &(int){0}));
        allocating_pushes += i >= 1000 && host.allocations > before;
    }
    assert_in_range(allocating_pushes, 0, 10);
    assert_int_equal(host.bytes, tdafeat_context_memory_used(host.context));
    size_t estimate = tdafeat_extractor_memory(tdafeat_stream_extractor(stream));
    assert_in_range(host.bytes, estimate / 4, estimate);
    free(prices);
    tdafeat_stream_free(stream);
    host_close(&host);
}

typedef struct symbol {
    tdafeat_context *context;
    tdafeat_stream *stream;
    const double *prices;
    double rows[600 * 18];
    tdafeat_status status;
} symbol;

static void open_symbol(symbol *self, const double *prices)
{
    recipe options = small_recipe();
    *self = (symbol){.prices = prices};
    assert_ok(tdafeat_context_new(&self->context));
    assert_ok(tdafeat_context_set_threads(self->context, 2));
    self->stream = make_stream(self->context, &options);
}

static void *run_symbol(void *user)
{
    symbol *self = user;
    tdafeat_stream_reset(self->stream);
    memset(self->rows, 0, sizeof self->rows);
    self->status = tdafeat_stream_push_many(self->stream, self->prices, 600, self->rows, NULL, 600,
                                            &(size_t){0});
    return NULL;
}

static void close_symbol(symbol *self)
{
    assert_ok(self->status);
    tdafeat_stream_free(self->stream);
    tdafeat_context_free(self->context);
}

static void contexts_are_independent_across_threads(void **state)
{
    (void)state;
    static symbol symbols[4];
    pthread_t threads[4];
    double *prices = random_prices(9, 600);
    for (size_t i = 0; i < 4; i++) {
        open_symbol(&symbols[i], prices);
        assert_int_equal(pthread_create(&threads[i], NULL, run_symbol, &symbols[i]), 0);
    }
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_memory_equal(symbols[i].rows, symbols[0].rows, sizeof symbols[0].rows);
        close_symbol(&symbols[i]);
    }
    free(prices);
}

static void a_stream_works_after_fork(void **state)
{
    (void)state;
    static symbol parent, before;
    double *prices = random_prices(10, 600);
    open_symbol(&parent, prices);
    run_symbol(&parent);
    before = parent;
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        run_symbol(&parent);
        _exit(parent.status != TDAFEAT_OK || memcmp(parent.rows, before.rows, sizeof parent.rows));
    }
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    assert_int_equal(outcome, 0);
    close_symbol(&parent);
    free(prices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_sequence_of_calls_gives_the_rows_from_scratch),
        context_test(a_rejected_sample_is_not_taken),
        context_test(diagrams_can_be_read),
        cmocka_unit_test(each_allocation_can_fail),
        cmocka_unit_test(a_warm_stream_rarely_allocates_and_fits_its_estimate),
        cmocka_unit_test(contexts_are_independent_across_threads),
        cmocka_unit_test(a_stream_works_after_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
