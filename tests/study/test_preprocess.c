#include <gsl/gsl_multifit.h>
#include <tdafeat/preprocess.h>

#include "baselines/helpers.h"

static double polynomial(size_t degree, double t)
{
    return 5 + t * (2 - (degree > 1) * 0.3 * t + (degree > 2) * 0.01 * t * t);
}

/* A not-a-knot spline through points of a cubic is that cubic; no other end condition gives that.
 */
static void spline_reproduces_polynomials(void **state)
{
    enum {
        LENGTH = 30
    };
    static const size_t known[] = {2, 27, 9, 10, 20, 3, 25};
    double times[LENGTH], values[LENGTH];
    for (size_t count = 2; count <= COUNT_OF(known); count++) {
        for (size_t i = 0; i < LENGTH; i++) {
            times[i] = (double)i + 0.4 * sin((double)i);
            values[i] = i % 2 ? NAN : INFINITY;
        }
        for (size_t i = 0; i < count; i++)
            values[known[i]] = polynomial(count - 1, times[known[i]]);
        assert_ok(tdafeat_spline_fill(*state, times, values, LENGTH));
        for (size_t i = 2; i <= 27; i++)
            assert_close(values[i], polynomial(count - 1, times[i]), 1e-11);
        assert_true(isnan(values[1]) && isinf(values[28]));
    }
    values[5] = NAN;
    times[7] = times[6];
    assert_int_equal(tdafeat_spline_fill(*state, times, values, LENGTH), TDAFEAT_ERR_DATA);
}

static void winsorising_interpolates(void **state)
{
    double values[] = {50, 10, 30, 20, 0}, caps[2];
    assert_ok(tdafeat_winsorise(*state, values, 5, 0.125, 0.875, caps));
    assert_memory_equal(values, ((double[]){40, 10, 30, 20, 5}), sizeof values);
    assert_true(caps[0] == 5 && caps[1] == 40);
    assert_int_equal(tdafeat_winsorise(*state, values, 5, 0.9, 0.1, NULL), TDAFEAT_ERR_ARGUMENT);
}

/* One regression by itself, on the rows from `first`. Gives the residual sum of squares. */
static double regress(const double *y, size_t length, size_t lags, size_t first, double *statistic)
{
    size_t rows = length - first, terms = lags + 2;
    gsl_matrix *design = gsl_matrix_alloc(rows, terms),
               *covariance = gsl_matrix_alloc(terms, terms);
    gsl_vector *changes = gsl_vector_alloc(rows), *fit = gsl_vector_alloc(terms);
    gsl_multifit_linear_workspace *work = gsl_multifit_linear_alloc(rows, terms);
    for (size_t t = first; t < length; t++) {
        gsl_vector_set(changes, t - first, y[t] - y[t - 1]);
        gsl_matrix_set(design, t - first, 0, y[t - 1]);
        gsl_matrix_set(design, t - first, 1, 1);
        for (size_t lag = 1; lag <= lags; lag++)
            gsl_matrix_set(design, t - first, lag + 1, y[t - lag] - y[t - lag - 1]);
    }
    double residual;
    gsl_multifit_linear(design, changes, fit, covariance, &residual, work);
    *statistic = gsl_vector_get(fit, 0) / sqrt(gsl_matrix_get(covariance, 0, 0));
    gsl_multifit_linear_free(work);
    gsl_vector_free(changes);
    gsl_vector_free(fit);
    gsl_matrix_free(design);
    gsl_matrix_free(covariance);
    return residual;
}

static void adf_equals_separate_regressions(void **state)
{
    static const size_t lengths[] = {9, 41, 257, 700}, most_lags[] = {2, 10, 16, 20};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        size_t length = lengths[i], first = most_lags[i] + 1, best = 0, lag;
        double *y = noise(i, length, 0), least = INFINITY, expected, statistic, p_value;
        for (size_t t = 3; t < length; t++)
            y[t] += 0.6 * y[t - 1] + 0.35 * y[t - 3];
        for (size_t lags = 0; lags < first; lags++) {
            double aic =
                (double)(length - first) * log(regress(y, length, lags, first, &expected)) +
                2.0 * (double)lags;
            best = aic < least ? lags : best;
            least = fmin(least, aic);
        }
        regress(y, length, best, best + 1, &expected);
        assert_ok(tdafeat_adf(*state, y, length, &statistic, &p_value, &lag));
        assert_int_equal(lag, best);
        assert_close(statistic, expected, 1e-9);
        free(y);
    }
    /* The tabulated 5% and 1% critical values. */
    assert_close(tdafeat_adf_p_value(-2.8615), 0.05, 2e-4);
    assert_close(tdafeat_adf_p_value(-3.4304), 0.01, 2e-4);
}

static void adf_of_series_without_noise(void **state)
{
    double flat[50] = {0}, ramp[50], cycle[50], statistic, p_value;
    size_t lag;
    for (size_t i = 0; i < 50; i++) {
        ramp[i] = 0.1 * (double)i;
        cycle[i] = (double)(i % 3);
    }
    assert_int_equal(tdafeat_adf(*state, ramp, 5, &statistic, &p_value, &lag),
                     TDAFEAT_ERR_TOO_SHORT);
    assert_int_equal(tdafeat_adf(*state, flat, 50, &statistic, &p_value, &lag), TDAFEAT_ERR_DATA);
    flat[49] = 1;
    assert_int_equal(tdafeat_adf(*state, flat, 50, &statistic, &p_value, &lag), TDAFEAT_ERR_DATA);
    assert_ok(tdafeat_adf(*state, ramp, 50, &statistic, &p_value, &lag));
    assert_true(statistic == 0 && p_value > 0.9);
    assert_ok(tdafeat_adf(*state, cycle, 50, &statistic, &p_value, &lag));
    assert_true(statistic == -INFINITY && p_value == 0);
}

static void modwt_keeps_energy_and_its_bands_add_up(void **state)
{
    enum {
        LEVELS = 5,
        MOST = 131
    };
    double *x = noise(3, MOST, 0), parts[(LEVELS + 1) * MOST];
    for (size_t length = 1; length <= MOST; length += length < 20 ? 1 : 37) {
        assert_ok(tdafeat_modwt(*state, x, length, LEVELS, parts));
        double energy = 0;
        for (size_t i = 0; i < (LEVELS + 1) * length; i++)
            energy += parts[i] * parts[i] - (i < length ? x[i] * x[i] : 0);
        assert_close(energy, 0, 1e-12);
        assert_ok(tdafeat_modwt_bands(*state, x, length, LEVELS, parts));
        for (size_t t = 0; t < length; t++) {
            double sum = 0;
            for (size_t level = 0; level <= LEVELS; level++)
                sum += parts[level * length + t];
            assert_close(sum, x[t], 1e-13);
        }
    }
    assert_ok(tdafeat_modwt(*state, (double[]){0, 0, 0, 8, 0}, 5, 1, parts));
    const double wavelet[] = {3 + sqrt(3), -1 - sqrt(3), 0, 1 - sqrt(3), sqrt(3) - 3};
    for (size_t t = 0; t < 5; t++)
        assert_close(parts[t], wavelet[t], 1e-14);
    assert_int_equal(tdafeat_modwt(*state, x, 5, 0, parts), TDAFEAT_ERR_ARGUMENT);
    free(x);
}

/* Prices whose returns are noise or, if `wandering`, a random walk. */
static double *make_prices(size_t length, bool wandering)
{
    double *prices = noise(7, length, 0), change = 0, level = 0;
    for (size_t i = 0; i < length; i++) {
        change = (wandering ? change : 0) + prices[i] / 1000;
        prices[i] = 100 * exp(level += change);
    }
    return prices;
}

static void the_pipeline_reports_what_it_did(void **state)
{
    tdafeat_preprocessor *preprocessor;
    assert_ok(tdafeat_preprocessor_new(*state, &preprocessor));
    assert_null(tdafeat_preprocessor_signal(preprocessor));
    for (size_t wandering = 0; wandering < 2; wandering++) {
        double *prices = make_prices(304, wandering);
        prices[0] = prices[1] = prices[50] = prices[51] = prices[90] = prices[303] = NAN;
        assert_ok(tdafeat_preprocessor_run(preprocessor, NULL, prices, 304));
        const double facts[] = {[TDAFEAT_PREPROCESS_FILLED] = 3,
                                [TDAFEAT_PREPROCESS_LONGEST_GAP] = 2,
                                [TDAFEAT_PREPROCESS_DROPPED] = 3,
                                [TDAFEAT_PREPROCESS_CLIPPED] = 12,
                                [TDAFEAT_PREPROCESS_DIFFERENCED] = (double)wandering};
        for (tdafeat_preprocess_fact fact = 0; fact < COUNT_OF(facts); fact++)
            if (facts[fact] > 0 || fact == TDAFEAT_PREPROCESS_DIFFERENCED)
                assert_close(tdafeat_preprocessor_fact(preprocessor, fact), facts[fact], 0);
        assert_int_equal(
            tdafeat_preprocessor_fact(preprocessor, TDAFEAT_PREPROCESS_RETEST_P) < 0.05, wandering);
        assert_int_equal(tdafeat_preprocessor_first_index(preprocessor), 3 + wandering);
        assert_int_equal(tdafeat_preprocessor_length(preprocessor), 300 - wandering);
        assert_true(tdafeat_preprocessor_prices(preprocessor)[0] == prices[3 + wandering]);
        double least = 0, greatest = 0;
        for (size_t i = 0; i < 300 - wandering; i++) {
            least = fmin(least, tdafeat_preprocessor_signal(preprocessor)[i]);
            greatest = fmax(greatest, tdafeat_preprocessor_signal(preprocessor)[i]);
        }
        assert_true(least == -1 && greatest == 1);
        free(prices);
    }
    tdafeat_preprocessor_free(preprocessor);
}

static void the_pipeline_refuses_bad_prices_and_keeps_its_result(void **state)
{
    tdafeat_preprocessor *preprocessor;
    assert_ok(tdafeat_preprocessor_new(*state, &preprocessor));
    double *prices = make_prices(100, false);
    assert_ok(tdafeat_preprocessor_run(preprocessor, NULL, prices, 100));
    assert_int_equal(tdafeat_preprocessor_run(preprocessor, NULL, prices, 7),
                     TDAFEAT_ERR_TOO_SHORT);
    prices[40] = 0;
    assert_int_equal(tdafeat_preprocessor_run(preprocessor, NULL, prices, 100), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "sample 40");
    prices[40] = prices[60] = 1;
    for (size_t i = 41; i < 60; i++)
        prices[i] = NAN;
    assert_int_equal(tdafeat_preprocessor_run(preprocessor, NULL, prices, 100), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "spline");
    for (int percent = 0; percent < 2; percent++) {
        for (size_t i = 0; i < 100; i++)
            prices[i] = 50 * pow(1 + percent / 100.0, (double)i);
        assert_int_equal(tdafeat_preprocessor_run(preprocessor, NULL, prices, 100),
                         TDAFEAT_ERR_DATA);
        assert_message_has(*state, "constant");
    }
    assert_int_equal(tdafeat_preprocessor_length(preprocessor), 99);
    tdafeat_preprocessor_free(preprocessor);
    free(prices);
}

static void adf_reference_values(void **state)
{
    table prepared = read_shared_table("reference/preprocess.csv");
    double *winsorised = table_column(&prepared, "winsorised"), *x = table_column(&prepared, "x");
    double sizes[REFERENCE_LENGTH], sums[REFERENCE_LENGTH];
    for (size_t i = 0; i < REFERENCE_LENGTH; i++) {
        sizes[i] = fabs(x[i]);
        sums[i] = x[i] + (i ? sums[i - 1] : 0);
    }
    const double *inputs[] = {winsorised, winsorised, winsorised, sizes, sums, sums, sums + 1900};
    table expected = read_shared_table("reference/adf.csv");
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        double statistic, p_value;
        size_t lag, length = (size_t)table_number(&expected, i, "n");
        assert_ok(tdafeat_adf(*state, inputs[i], length, &statistic, &p_value, &lag));
        assert_close((double)lag, table_number(&expected, i, "lag"), 0);
        assert_close(statistic, table_number(&expected, i, "statistic"), 1e-9);
    }
    table_free(&expected);
    expected = read_shared_table("reference/adf_pvalue.csv");
    for (size_t i = 0; i < expected.n_rows; i++) {
        double p_value = table_number(&expected, i, "p");
        assert_close(tdafeat_adf_p_value(table_number(&expected, i, "statistic")), p_value,
                     1e-9 * p_value);
    }
    table_free(&expected);
    table_free(&prepared);
    free(winsorised);
    free(x);
}

static void assert_runs_match(const double *runs, size_t length, const char *file, char detail,
                              char smooth)
{
    table expected = read_shared_table(file);
    for (size_t level = 0; level <= 5; level++) {
        const char name[] = {level < 5 ? detail : smooth, (char)('1' + level - level / 5), 0};
        for (size_t t = 0; t < length; t++)
            assert_close(runs[level * length + t], table_number(&expected, t, name), 1e-9);
    }
    table_free(&expected);
}

static void modwt_reference_values(void **state)
{
    double *x = reference_signal(), runs[6 * 256];
    assert_ok(tdafeat_modwt(*state, x, 203, 5, runs));
    assert_runs_match(runs, 203, "reference/modwt.csv", 'W', 'V');
    assert_ok(tdafeat_modwt_bands(*state, x, 203, 5, runs));
    assert_runs_match(runs, 203, "reference/modwt.csv", 'D', 'S');
    assert_ok(tdafeat_modwt_bands(*state, x, 256, 5, runs));
    assert_runs_match(runs, 256, "reference/modwt_mra_pywt.csv", 'D', 'S');
    free(x);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(spline_reproduces_polynomials),
        context_test(winsorising_interpolates),
        context_test(adf_equals_separate_regressions),
        context_test(adf_of_series_without_noise),
        context_test(modwt_keeps_energy_and_its_bands_add_up),
        context_test(the_pipeline_reports_what_it_did),
        context_test(the_pipeline_refuses_bad_prices_and_keeps_its_result),
        context_test(adf_reference_values),
        context_test(modwt_reference_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
