/* The interface, and the families that are plain formulas. */
#include <time.h>

#include "baselines/helpers.h"

static void set_horizons_2_and_5(tdafeat_baselines *baselines)
{
    assert_ok(tdafeat_baselines_set_horizons(baselines, (size_t[]){2, 5}, 2));
}

static void assert_rows(tdafeat_baselines *baselines, tdafeat_family family, const double *input,
                        size_t length, const double *expected, size_t count)
{
    assert_int_equal(tdafeat_baselines_rows(baselines, family, length) *
                         tdafeat_baselines_columns(baselines, family),
                     count);
    double *features = compute(baselines, family, input, length);
    for (size_t i = 0; i < count; i++)
        assert_close(features[i], expected[i], 1e-14);
    free(features);
}

static void defaults_have_the_papers_shapes(void **state)
{
    static const size_t columns[] = {6, 7, 12, 3, 6, 10, 4, 15};
    static const size_t first[] = {719, 0, 720, 0, 1440, 1, 503, 503};
    static const size_t daily_first[] = {29, 0, 30, 0, 60, 1, 20, 20};
    tdafeat_baselines *baselines = new_baselines(*state);
    for (tdafeat_family family = 0; tdafeat_family_name(family); family++) {
        assert_ok(tdafeat_baselines_set_cadence(baselines, TDAFEAT_CADENCE_HOURLY));
        assert_int_equal(tdafeat_baselines_columns(baselines, family), columns[family]);
        assert_int_equal(tdafeat_baselines_first_index(baselines, family), first[family]);
        assert_int_equal(tdafeat_baselines_rows(baselines, family, 2000), 2000 - first[family]);
        assert_non_null(tdafeat_baselines_column_name(baselines, family, columns[family] - 1));
        assert_null(tdafeat_baselines_column_name(baselines, family, columns[family]));
        assert_ok(tdafeat_baselines_set_cadence(baselines, TDAFEAT_CADENCE_DAILY));
        assert_int_equal(tdafeat_baselines_first_index(baselines, family), daily_first[family]);
    }
    assert_string_equal(tdafeat_baselines_column_name(baselines, TDAFEAT_FAMILY_DTF, 3), "weekday");
    set_horizons_2_and_5(baselines);
    assert_ok(tdafeat_baselines_set_cadence(baselines, TDAFEAT_CADENCE_HOURLY));
    assert_int_equal(tdafeat_baselines_longest_horizon(baselines), 5);
    tdafeat_baselines_free(baselines);
}

static void lags_and_changes(void **state)
{
    const double x[] = {0, 2, 4, 8, 16, 32, 64};
    tdafeat_baselines *baselines = new_baselines(*state);
    set_horizons_2_and_5(baselines);
    assert_rows(baselines, TDAFEAT_FAMILY_LF, x, 7, (double[]){2, 16, 4, 32, 8, 64}, 6);
    tdafeat_baselines_set_ordinary_lags(baselines, 1);
    assert_rows(baselines, TDAFEAT_FAMILY_LF, x, 7, (double[]){8, 0, 16, 2}, 4);
    assert_rows(baselines, TDAFEAT_FAMILY_DCF, x, 7, (double[]){3, 24, 0, 32, 3, 48, 31, 62}, 8);
    assert_int_equal(tdafeat_baselines_undefined_rates(baselines), 1);
    tdafeat_baselines_free(baselines);
}

static void bars(void **state)
{
    double prices[] = {10, 16, 8, 12, 15, 32, 2, 6};
    const double expected[] = {log(0.5), log(2), log(0.25), log(1.5), -0.5, 1, -0.75, 0.5, 30, -9};
    tdafeat_baselines *baselines = new_baselines(*state);
    assert_rows(baselines, TDAFEAT_FAMILY_PBSF, prices, 2, expected, 10);
    prices[6] = 0;
    double row[10];
    assert_int_equal(tdafeat_baselines_compute(baselines, TDAFEAT_FAMILY_PBSF, prices, 2, row, 10),
                     TDAFEAT_ERR_DATA);
    assert_message_has(*state, "bar 1");
    tdafeat_baselines_free(baselines);
}

static void calendar_agrees_with_libc(void **state)
{
    tdafeat_baselines *baselines = new_baselines(*state);
    double row[7];
    for (time_t time = -62135596800; time < 253402300800; time += 86400 * 11 + 3607) {
        struct tm date, next;
        gmtime_r(&time, &date);
        assert_ok(tdafeat_baselines_compute(baselines, TDAFEAT_FAMILY_DTF,
                                            &(double){(double)time + 0.5}, 1, row, 7));
        const double expected[] = {date.tm_year + 1900, date.tm_mon + 1,        date.tm_mday,
                                   date.tm_hour,        (date.tm_wday + 6) % 7, date.tm_yday + 1};
        assert_memory_equal(row, expected, sizeof expected);
        time_t next_month = time + 86400 * (time_t)(row[6] - row[2] + 1);
        assert_int_equal(gmtime_r(&next_month, &next)->tm_mday, 1);
        assert_in_range((int)row[6], 28, 31);
    }
    double milliseconds = 1.7e12;
    assert_int_equal(
        tdafeat_baselines_compute(baselines, TDAFEAT_FAMILY_DTF, &milliseconds, 1, row, 7),
        TDAFEAT_ERR_DATA);
    tdafeat_baselines_free(baselines);
}

/* The delay vectors of a ramp lie along (1, 1, 1). */
static void tde_pca_follows_a_ramp_under_both_stamps(void **state)
{
    double x[13];
    for (size_t i = 0; i < 13; i++)
        x[i] = (double)i / sqrt(3);
    tdafeat_baselines *baselines = new_baselines(*state);
    set_horizons_2_and_5(baselines);
    assert_rows(baselines, TDAFEAT_FAMILY_TDE_PCA, x, 13, (double[]){8, 5, 9, 6, 10, 7}, 6);
    tdafeat_baselines_set_start_stamps(baselines, 1);
    assert_int_equal(tdafeat_baselines_first_index(baselines, TDAFEAT_FAMILY_TDE_PCA), 0);
    assert_int_equal(tdafeat_baselines_first_index(baselines, TDAFEAT_FAMILY_PBSF), 1);
    assert_rows(baselines, TDAFEAT_FAMILY_TDE_PCA, x, 13, (double[]){2, 5, 3, 6, 4, 7}, 6);
    tdafeat_baselines_free(baselines);
}

static void later_samples_and_threads_change_no_row(void **state)
{
    double *x = noise(1, 400, 0);
    tdafeat_baselines *baselines = new_baselines(*state);
    assert_ok(tdafeat_baselines_set_cadence(baselines, TDAFEAT_CADENCE_DAILY));
    tdafeat_baselines_set_fit_length(baselines, 100);
    assert_int_equal(tdafeat_baselines_first_index(baselines, TDAFEAT_FAMILY_TDE_PCA), 99);
    for (tdafeat_family family = 0; tdafeat_family_name(family); family++) {
        if (family == TDAFEAT_FAMILY_STLF || tdafeat_family_needs(family) != TDAFEAT_INPUT_SIGNAL)
            continue;
        assert_ok(tdafeat_context_set_threads(*state, 1));
        double *early = compute(baselines, family, x, 300);
        assert_ok(tdafeat_context_set_threads(*state, 3));
        double *all = compute(baselines, family, x, 400);
        assert_memory_equal(early, all,
                            tdafeat_baselines_rows(baselines, family, 300) *
                                tdafeat_baselines_columns(baselines, family) * sizeof *all);
        free(early);
        free(all);
    }
    tdafeat_baselines_free(baselines);
    free(x);
}

/* By the definition, for a name such as "w1_2". */
static double iterated_sum(const char *letters, const double *u, size_t from, size_t count)
{
    if (!*letters)
        return 1;
    double sum = 0;
    for (size_t i = from; i < count; i++)
        sum += pow(u[i], letters[1] - '0') * iterated_sum(letters + 2, u, i + 1, count);
    return sum;
}

static void fruits_are_iterated_sums(void **state)
{
    enum {
        WINDOW = 19
    };
    double *x = noise(2, WINDOW, 0);
    double mean = 0, variance = 0, u[WINDOW];
    for (size_t i = 0; i < WINDOW; i++)
        mean += x[i] / WINDOW;
    for (size_t i = 0; i < WINDOW; i++)
        variance += pow(x[i] - mean, 2) / WINDOW;
    for (size_t i = 0; i < WINDOW; i++)
        u[i] = (x[i] - mean) / sqrt(variance);
    tdafeat_baselines *baselines = new_baselines(*state);
    assert_ok(tdafeat_baselines_set_window(baselines, WINDOW));
    for (int all_words = 0; all_words < 2; all_words++) {
        tdafeat_baselines_set_all_words(baselines, all_words);
        double *row = compute(baselines, TDAFEAT_FAMILY_FRUITS, x, WINDOW);
        assert_true(row[0] == 0);
        for (size_t i = 0; i < (all_words ? 15 : 4); i++) {
            const char *name = tdafeat_baselines_column_name(baselines, TDAFEAT_FAMILY_FRUITS, i);
            assert_close(row[i], iterated_sum(name, u, 0, WINDOW), 1e-11);
        }
        free(row);
    }
    for (size_t i = 0; i < WINDOW; i++)
        x[i] = 0.1;
    assert_rows(baselines, TDAFEAT_FAMILY_FRUITS, x, WINDOW, (double[15]){0}, 15);
    tdafeat_baselines_free(baselines);
    free(x);
}

static void bad_options_and_input_are_refused(void **state)
{
    tdafeat_baselines *baselines = new_baselines(*state);
    set_horizons_2_and_5(baselines);
    assert_int_equal(tdafeat_baselines_set_horizons(baselines, (size_t[]){3, 3}, 2),
                     TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_baselines_set_horizons(baselines, (size_t[]){SIZE_MAX}, 1),
                     TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_baselines_set_horizons(baselines, NULL, 0), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_baselines_set_period(baselines, 1), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_baselines_set_window(baselines, 10001), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_baselines_longest_horizon(baselines), 5);

    double x[] = {1, 2, 3, 4, 5, NAN}, out[4];
    assert_int_equal(tdafeat_baselines_compute(baselines, 8, x, 5, out, 4), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_baselines_compute(baselines, TDAFEAT_FAMILY_LF, x, 4, out, 4),
                     TDAFEAT_ERR_TOO_SHORT);
    assert_message_has(*state, "needs 5 samples");
    assert_int_equal(tdafeat_baselines_compute(baselines, TDAFEAT_FAMILY_LF, x, 5, out, 1),
                     TDAFEAT_ERR_CAPACITY);
    assert_int_equal(tdafeat_baselines_compute(baselines, TDAFEAT_FAMILY_LF, x, 6, out, 4),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "sample 5");
    tdafeat_baselines_free(baselines);
}

static void assert_matches_file(tdafeat_baselines *baselines, tdafeat_family family,
                                const double *x, const char *file, double tolerance)
{
    table expected = read_shared_table(file);
    double *features = compute(baselines, family, x, REFERENCE_LENGTH);
    size_t n_columns = tdafeat_baselines_columns(baselines, family);
    for (size_t i = 0; i < expected.n_rows; i++) {
        size_t row = (size_t)table_number(&expected, i, "row") -
                     tdafeat_baselines_first_index(baselines, family);
        for (size_t j = 0; j < n_columns; j++)
            assert_close(
                features[row * n_columns + j],
                table_number(&expected, i, tdafeat_baselines_column_name(baselines, family, j)),
                tolerance);
    }
    free(features);
    table_free(&expected);
}

static void reference_values(void **state)
{
    double *x = reference_signal();
    tdafeat_baselines *baselines = new_baselines(*state);
    assert_matches_file(baselines, TDAFEAT_FAMILY_DCF, x, "reference/baselines.csv", 1e-9);
    assert_matches_file(baselines, TDAFEAT_FAMILY_TDE_PCA, x, "reference/baselines.csv", 1e-9);
    for (int option = 0; option < 2; option++) {
        tdafeat_baselines_set_ordinary_lags(baselines, option);
        tdafeat_baselines_set_all_words(baselines, option);
        assert_matches_file(baselines, TDAFEAT_FAMILY_LF, x, "reference/baselines.csv", 1e-9);
        assert_matches_file(baselines, TDAFEAT_FAMILY_FRUITS, x, "reference/fruits.csv", 1e-8);
    }
    tdafeat_baselines_free(baselines);
    free(x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(defaults_have_the_papers_shapes),
        context_test(lags_and_changes),
        context_test(bars),
        context_test(calendar_agrees_with_libc),
        context_test(tde_pca_follows_a_ramp_under_both_stamps),
        context_test(later_samples_and_threads_change_no_row),
        context_test(fruits_are_iterated_sums),
        context_test(bad_options_and_input_are_refused),
        context_test(reference_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
