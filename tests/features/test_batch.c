#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "features/host.h"
#include "features/recipe.h"

typedef struct result {
    double *rows;
    size_t *indices;
    size_t n_rows;
    size_t n_columns;
} result;

static result run_extractor(const tdafeat_extractor *extractor, const double *series, size_t length)
{
    size_t capacity = tdafeat_extractor_max_rows(extractor, length), n_checked;
    result made = {.n_columns = tdafeat_extractor_columns(extractor)};
    made.rows = malloc(capacity * made.n_columns * sizeof *made.rows);
    made.indices = malloc(capacity * sizeof *made.indices);
    assert_ok(tdafeat_extractor_run(extractor, series, length, made.rows, made.indices, capacity,
                                    &made.n_rows));
    assert_ok(tdafeat_extractor_check(extractor, series, length, &n_checked, NULL));
    assert_int_equal(n_checked, made.n_rows);
    return made;
}

static result run(tdafeat_context *context, const recipe *options, const double *series,
                  size_t length)
{
    tdafeat_extractor *extractor = make_extractor(context, options);
    result made = run_extractor(extractor, series, length);
    tdafeat_extractor_free(extractor);
    return made;
}

static void result_free(result *made)
{
    free(made->rows);
    free(made->indices);
}

static void assert_same_row(result a, size_t row_of_a, result b, size_t row_of_b)
{
    assert_true(row_of_a < a.n_rows && row_of_b < b.n_rows);
    assert_memory_equal(a.rows + row_of_a * a.n_columns, b.rows + row_of_b * b.n_columns,
                        a.n_columns * sizeof(double));
}

static void rows_equal_windows_from_scratch(void **state)
{
    enum {
        LENGTH = 240
    };
    for (uint64_t seed = 2, trial = 0; trial < 60; trial++) {
        recipe options = random_recipe(&seed);
        double *series = random_series(&seed, &options, LENGTH);
        double prepared[LENGTH * MAX_CHANNELS], expected[MAX_COLUMNS];
        size_t stamps[LENGTH], n_prepared, row = 0;
        assert_ok(tdafeat_context_set_threads(*state, 1 + trial % 3));
        tdafeat_extractor *extractor = make_extractor(*state, &options);
        assert_ok(tdafeat_extractor_prepare(extractor, series, LENGTH, prepared, stamps,
                                            &n_prepared, NULL));
        result made = run_extractor(extractor, series, LENGTH);
        for (size_t position = 1; position <= n_prepared; position++) {
            if (!has_row_at(&options, position))
                continue;
            row_from_scratch(&options, prepared, position, expected);
            assert_int_equal(made.indices[row], stamps[position - 1]);
            assert_memory_equal(made.rows + row++ * made.n_columns, expected,
                                made.n_columns * sizeof(double));
        }
        assert_int_equal(made.n_rows, row);
        result_free(&made);
        tdafeat_extractor_free(extractor);
        free(series);
    }
}

static void threads_strides_and_processors_give_the_same_bits(void **state)
{
    uint64_t seed = 3;
    recipe options = small_recipe();
    options.prepare = TDAFEAT_PREPARE_CAUSAL;
    options.windows[1] = 70;
    double *series = random_series(&seed, &options, 2500);
    result plain = run(*state, &options, series, 2500);
    const size_t strides[] = {1, 1, 3, 17, 71, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(strides); i++) {
        options.stride = strides[i];
        assert_ok(tdafeat_context_set_threads(*state, 2 + i * i));
        assert_ok(tdafeat_context_limit_cpu(*state, (tdafeat_cpu)(i % 3)));
        result other = run(*state, &options, series, 2500);
        assert_int_equal(other.n_rows, (plain.n_rows - 1) / options.stride + 1);
        for (size_t row = 0; row < other.n_rows; row++)
            assert_same_row(other, row, plain, row * options.stride);
        result_free(&other);
    }
    result_free(&plain);
    free(series);
}

static void later_data_changes_no_earlier_row(void **state)
{
    recipe options = small_recipe();
    options.calibration = 120;
    for (options.prepare = 0; options.prepare <= TDAFEAT_PREPARE_CAUSAL; options.prepare++) {
        double prices[400];
        for (size_t i = 0; i < 400; i++)
            prices[i] = i == 250 ? NAN : (double)(100 + 7 * i % 13);
        options.missing = TDAFEAT_MISSING_CARRY;
        result whole = run(*state, &options, prices, 400), cut = run(*state, &options, prices, 251);
        for (size_t i = 251; i < 400; i++)
            prices[i] *= 10;
        result changed = run(*state, &options, prices, 400);
        assert_int_equal(cut.indices[cut.n_rows - 1], 250);
        for (size_t row = 0; row < cut.n_rows; row++) {
            assert_same_row(whole, row, cut, row);
            assert_same_row(whole, row, changed, row);
        }
        assert_memory_not_equal(whole.rows, changed.rows,
                                whole.n_rows * whole.n_columns * sizeof(double));
        result_free(&whole);
        result_free(&cut);
        result_free(&changed);
    }
}

static void a_piece_with_its_history_gives_the_rows_of_the_whole(void **state)
{
    enum {
        LENGTH = 600,
        CUT = 170
    };
    for (uint64_t seed = 4, trial = 0; trial < 30; trial++) {
        recipe options = random_recipe(&seed);
        options.stride = 1;
        options.missing = TDAFEAT_MISSING_ERROR;
        options.max_homology = 1;
        double *series = random_series(&seed, &options, LENGTH);
        tdafeat_extractor *extractor = make_extractor(*state, &options);
        size_t history = tdafeat_extractor_history(extractor);
        assert_int_equal(history == SIZE_MAX,
                         options.prepare == TDAFEAT_PREPARE_STANDARDIZE ||
                             (options.prepare == TDAFEAT_PREPARE_CAUSAL && options.frozen_caps));
        if (history < SIZE_MAX) {
            result whole = run_extractor(extractor, series, LENGTH);
            result piece = run_extractor(extractor, series + CUT * options.channels, LENGTH - CUT);
            for (size_t back = 1; back <= LENGTH - CUT - history + 1; back++)
                assert_same_row(whole, whole.n_rows - back, piece, piece.n_rows - back);
            result_free(&whole);
            result_free(&piece);
        }
        tdafeat_extractor_free(extractor);
        free(series);
    }
}

static void empty_diagrams_and_ties_have_exact_values(void **state)
{
    recipe options = small_recipe();
    options.delays[0] = options.n_windows = 1;
    options.windows[0] = 4;
    result flat = run(*state, &options, (double[]){7, 7, 7, 7, 7, 7}, 6);
    assert_int_equal(flat.n_rows, 1);
    assert_memory_equal(flat.rows, (double[9]){[2] = 1}, 9 * sizeof(double));
    result_free(&flat);

    options.dimension = 2;
    options.windows[0] = 6;
    const double square[] = {0, 0, 3, 3, 0, 0, 3, 3, 0, 0, 3, 3};
    const double expected[] = {log(3), 3, 4, 0, 3 * sqrt(2) - 3, 1, 0, 0, 0};
    result made = run(*state, &options, square, 12);
    assert_int_equal(made.n_rows, 6);
    for (size_t i = 0; i < 6 * 9; i++) {
        assert_close(made.rows[i], expected[i % 9], 1e-14);
        assert_false(signbit(made.rows[i]));
    }
    result_free(&made);

    /* The loop is still alive at the threshold, and is cut there. */
    options.threshold = 4;
    made = run(*state, &options, square, 12);
    assert_true(made.rows[4] == 1 && made.rows[5] == 1);
    result_free(&made);
}

static void assert_name(const tdafeat_extractor *extractor, size_t column, const char *expected)
{
    char name[TDAFEAT_COLUMN_NAME_SIZE];
    assert_ok(tdafeat_extractor_column_name(extractor, column, name, sizeof name));
    assert_string_equal(name, expected);
}

static void the_default_is_the_papers_grid(void **state)
{
    tdafeat_extractor *extractor;
    assert_ok(tdafeat_extractor_new(*state, &extractor));
    assert_int_equal(tdafeat_extractor_columns(extractor), 72);
    assert_int_equal(tdafeat_extractor_min_samples(extractor), 1416);
    assert_name(extractor, 0, "tau72_w336_h0_entropy");
    assert_name(extractor, 13, "tau72_w504_h1_amplitude");
    assert_name(extractor, 71, "tau168_w1080_h2_count");
    char name[8];
    assert_int_equal(tdafeat_extractor_column_name(extractor, 72, name, 8), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_extractor_column_name(extractor, 0, name, 8), TDAFEAT_ERR_CAPACITY);

    assert_ok(tdafeat_extractor_set_filtration(extractor, TDAFEAT_FILTRATION_BOTH));
    assert_name(extractor, 75, "sublevel_w504_h0_entropy");
    assert_ok(tdafeat_extractor_set_channels(extractor, 2));
    assert_name(extractor, 95, "sublevel_c2_w1080_h0_count");
    tdafeat_extractor_free(extractor);
}

static void bad_options_are_refused_and_change_nothing(void **state)
{
    tdafeat_extractor *extractor, *fresh;
    assert_ok(tdafeat_extractor_new(*state, &extractor));
    assert_ok(tdafeat_extractor_new(*state, &fresh));
    const tdafeat_status refusals[] = {
        tdafeat_extractor_set_channels(extractor, 0),
        tdafeat_extractor_set_dimension(extractor, 0),
        tdafeat_extractor_set_stride(extractor, 0),
        tdafeat_extractor_set_calibration(extractor, 1),
        tdafeat_extractor_set_delays(extractor, NULL, 0),
        tdafeat_extractor_set_delays(extractor, (size_t[]){3, 0}, 2),
        tdafeat_extractor_set_windows(extractor, (size_t[]){30, 30}, 2),
        tdafeat_extractor_set_descriptors(extractor, "entropy,beauty"),
        tdafeat_extractor_set_filtration(extractor, (tdafeat_filtration)3),
        tdafeat_extractor_set_prepare(extractor, (tdafeat_prepare)4),
        tdafeat_extractor_set_missing(extractor, (tdafeat_missing)-1),
        tdafeat_extractor_set_field(extractor, 4),
        tdafeat_extractor_set_threshold(extractor, NAN),
    };
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_int_equal(refusals[i], TDAFEAT_ERR_ARGUMENT);
    assert_ok(tdafeat_extractor_compare(extractor, fresh));
    assert_ok(tdafeat_extractor_set_metric(extractor, TDAFEAT_METRIC_CHEBYSHEV));
    assert_int_equal(tdafeat_extractor_compare(extractor, fresh), TDAFEAT_ERR_ARGUMENT);
    assert_message_has(*state, "metric");
    tdafeat_extractor_free(fresh);
    tdafeat_extractor_free(extractor);
}

static void impossible_sizes_are_refused_at_once(void **state)
{
    enum {
        LENGTH = 200010
    };
    double *series = calloc(LENGTH, sizeof *series), row[2 * 18];
    size_t n_rows;
    recipe options = small_recipe();
    tdafeat_extractor *extractor = make_extractor(*state, &options);
    assert_int_equal(tdafeat_extractor_run(extractor, series, 16, row, NULL, 2, &n_rows),
                     TDAFEAT_ERR_TOO_SHORT);
    assert_message_has(*state, "needs 17 samples");
    assert_int_equal(tdafeat_extractor_run(extractor, series, 19, row, NULL, 2, &n_rows),
                     TDAFEAT_ERR_CAPACITY);
    assert_int_equal(n_rows, 3);

    tdafeat_stream *stream;
    tdafeat_context_set_memory_limit(*state, 100000000);
    assert_ok(tdafeat_extractor_set_windows(extractor, (size_t[]){LENGTH - 4}, 1));
    assert_int_equal(tdafeat_extractor_run(extractor, series, LENGTH, row, NULL, 2, &n_rows),
                     TDAFEAT_ERR_MEMORY);
    assert_int_equal(tdafeat_stream_new(extractor, &stream), TDAFEAT_ERR_MEMORY);
    assert_message_has(*state, "this grid needs");
    assert_true(tdafeat_context_memory_peak(*state) < 2 * LENGTH * sizeof *series);

    assert_ok(tdafeat_extractor_set_delays(extractor, (size_t[]){SIZE_MAX / 2 + 1}, 1));
    assert_int_equal(tdafeat_stream_new(extractor, &stream), TDAFEAT_ERR_ARGUMENT);
    assert_message_has(*state, "overflow");
    assert_true(tdafeat_extractor_memory(extractor) == SIZE_MAX);
    tdafeat_extractor_free(extractor);
    free(series);
}

typedef struct progress {
    size_t done, total, calls;
} progress;

static void note_progress(void *user, size_t done, size_t total)
{
    progress *seen = user;
    assert_true(seen->done <= done && done <= total);
    *seen = (progress){done, total, seen->calls + 1};
}

static void a_batch_reports_progress_and_can_be_cancelled(void **state)
{
    (void)state;
    faulty_host host;
    host_open(&host);
    uint64_t seed = 5;
    recipe options = small_recipe();
    double *series = random_series(&seed, &options, 3000);
    tdafeat_extractor *extractor = make_extractor(host.context, &options);
    for (size_t threads = 1; threads <= 2; threads++) {
        progress seen = {0};
        assert_ok(tdafeat_context_set_threads(host.context, threads));
        tdafeat_context_set_progress(host.context, note_progress, &seen);
        result made = run_extractor(extractor, series, 3000);
        assert_true(seen.total > 0 && seen.done == seen.total);
        assert_true(threads > 1 || seen.calls > 2);
        tdafeat_context_set_progress(host.context, NULL, NULL);

        assert_ok(tdafeat_context_set_threads(host.context, 1));
        host.polls_until_cancel = 2;
        assert_int_equal(
            tdafeat_extractor_run(extractor, series, 3000, made.rows, NULL, 3000, &made.n_rows),
            TDAFEAT_ERR_CANCELLED);
        result_free(&made);
    }
    tdafeat_extractor_free(extractor);
    free(series);
    host_close(&host);
}

static void the_reference_features_are_reproduced(void **state)
{
    table inputs = read_shared_table("reference/preprocess.csv");
    table reference = read_shared_table("reference/tda_features.csv");
    double *x = table_column(&inputs, "x");
    tdafeat_extractor *extractor;
    assert_ok(tdafeat_extractor_new(*state, &extractor));
    for (size_t row = 0; row < reference.n_rows; row++) {
        char letter = table_text(&reference, row, "metric")[0];
        assert_ok(tdafeat_extractor_set_metric(extractor, letter == 'e' ? TDAFEAT_METRIC_EUCLIDEAN
                                                          : letter == 'm'
                                                              ? TDAFEAT_METRIC_MANHATTAN
                                                              : TDAFEAT_METRIC_CHEBYSHEV));
        /* The row is reached by sliding where the series allows it. */
        size_t end = (size_t)table_number(&reference, row, "row") + 1;
        size_t length = end < 1420 ? end : 1420;
        result made = run_extractor(extractor, x + end - length, length);
        for (size_t column = 0; column < 72; column++) {
            char name[TDAFEAT_COLUMN_NAME_SIZE];
            assert_ok(tdafeat_extractor_column_name(extractor, column, name, sizeof name));
            assert_close(made.rows[(made.n_rows - 1) * 72 + column],
                         table_number(&reference, row, name), column % 3 == 2 ? 0 : 1e-9);
        }
        result_free(&made);
    }
    tdafeat_extractor_free(extractor);
    free(x);
    table_free(&reference);
    table_free(&inputs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(rows_equal_windows_from_scratch),
        context_test(threads_strides_and_processors_give_the_same_bits),
        context_test(later_data_changes_no_earlier_row),
        context_test(a_piece_with_its_history_gives_the_rows_of_the_whole),
        context_test(empty_diagrams_and_ties_have_exact_values),
        context_test(the_default_is_the_papers_grid),
        context_test(bad_options_are_refused_and_change_nothing),
        context_test(impossible_sizes_are_refused_at_once),
        cmocka_unit_test(a_batch_reports_progress_and_can_be_cancelled),
        context_test(the_reference_features_are_reproduced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
