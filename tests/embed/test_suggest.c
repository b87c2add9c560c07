#include <math.h>
#include <tdafeat/suggest.h>

#include "support/support.h"

enum {
    LONGEST = 6000
};

static double series[LONGEST];

static tdafeat_suggester *study(tdafeat_context *context, size_t length)
{
    tdafeat_suggester *suggester = NULL;
    assert_ok(tdafeat_suggester_new(context, &suggester));
    assert_ok(tdafeat_suggester_run(suggester, series, length));
    for (int method = 0; method <= TDAFEAT_SUGGEST_FALSE_NEIGHBOURS; method++) {
        size_t count = 0;
        const double *curve = tdafeat_suggester_curve(suggester, method, &count);
        for (size_t i = 0; i < count; i++)
            assert_true(isfinite(curve[2 * i + 1]) && (i == 0 || curve[2 * i] > curve[2 * i - 2]));
    }
    return suggester;
}

static void fill_sine(double period, double noise)
{
    uint64_t seed = 1;
    for (size_t i = 0; i < LONGEST; i++)
        series[i] = sin(2 * acos(-1) * (double)i / period) + noise * random_normal(&seed);
}

typedef void (*flow)(const double *at, double *slope);

static void lorenz(const double *at, double *slope)
{
    slope[0] = 10 * (at[1] - at[0]);
    slope[1] = at[0] * (28 - at[2]) - at[1];
    slope[2] = at[0] * at[1] - 8.0 / 3 * at[2];
}

static void rossler(const double *at, double *slope)
{
    slope[0] = -at[1] - at[2];
    slope[1] = at[0] + 0.2 * at[1];
    slope[2] = 0.2 + at[2] * (at[0] - 5.7);
}

/* The first coordinate, once it has settled, by the midpoint rule in ten steps a sample. */
static void fill_flow(flow field, double interval)
{
    double at[3] = {1, 1, 1}, middle[3], slope[3];
    for (size_t step = 0; step < 20 * LONGEST; step++) {
        field(at, slope);
        for (size_t k = 0; k < 3; k++)
            middle[k] = at[k] + slope[k] * interval / 20;
        field(middle, slope);
        for (size_t k = 0; k < 3; k++)
            at[k] += slope[k] * interval / 10;
        series[step / 10 % LONGEST] = at[0];
    }
}

static double autocorrelation(size_t lag)
{
    double mean = 0, products = 0, squares = 0;
    for (size_t i = 0; i < LONGEST; i++)
        mean += series[i] / LONGEST;
    for (size_t i = 0; i < LONGEST; i++) {
        squares += (series[i] - mean) * (series[i] - mean);
        products += i >= lag ? (series[i] - mean) * (series[i - lag] - mean) : 0;
    }
    return products / squares;
}

static void a_sine_gets_a_quarter_period_and_a_plane(void **state)
{
    const double periods[] = {8, 20, 25, 37.3, 100, 480};
    for (size_t i = 0; i < COUNT_OF(periods); i++) {
        fill_sine(periods[i], 0);
        for (size_t k = 0; k < LONGEST; k++)
            series[k] = ldexp(series[k] + 1000, i % 2 ? 900 : -900);
        tdafeat_suggester *suggester = study(*state, 3000);
        assert_close(tdafeat_suggester_period(suggester), periods[i], 0.005);
        for (int method = 0; method <= TDAFEAT_SUGGEST_PERIOD; method++)
            assert_close(tdafeat_suggester_choice(suggester, method), round(periods[i] / 4), 0.1);
        assert_int_equal(tdafeat_suggester_delay(suggester), lround(periods[i] / 4));
        assert_int_equal(tdafeat_suggester_dimension(suggester), 2);
        assert_true((double)tdafeat_suggester_window(suggester) > periods[i]);
        tdafeat_suggester_free(suggester);
    }
}

static void a_period_is_found_under_noise_a_trend_and_rounding(void **state)
{
    for (int trouble = 0; trouble < 3; trouble++) {
        fill_sine(48, trouble == 0 ? 1.5 : 0.1);
        for (size_t i = 0; i < LONGEST; i++)
            series[i] = trouble == 2 ? round(3 * series[i]) : series[i] + trouble * (double)i / 300;
        tdafeat_suggester *suggester = study(*state, 2000);
        assert_close(tdafeat_suggester_period(suggester), 48, 0.005);
        assert_int_equal(tdafeat_suggester_delay(suggester), 12);
        tdafeat_suggester_free(suggester);
    }
}

static void lorenz_and_rossler_unfold_in_three_dimensions(void **state)
{
    fill_flow(lorenz, 0.01);
    tdafeat_suggester *suggester = study(*state, LONGEST);
    size_t lag = tdafeat_suggester_choice(suggester, TDAFEAT_SUGGEST_AUTOCORRELATION), count = 0;
    const double *curve =
        tdafeat_suggester_curve(suggester, TDAFEAT_SUGGEST_AUTOCORRELATION, &count);
    for (size_t i = 0; i < count; i++)
        assert_close(curve[2 * i + 1], autocorrelation((size_t)curve[2 * i]), 1e-11);
    double level = fabs(autocorrelation(lag)) < 0.1 ? 0 : autocorrelation(1) * exp(-1);
    assert_true(autocorrelation(lag - 1) > level && autocorrelation(lag + 1) < level);
    assert_in_range(tdafeat_suggester_delay(suggester), 15, 19);
    assert_int_equal(tdafeat_suggester_choice(suggester, TDAFEAT_SUGGEST_PERIOD), 0);
    assert_int_equal(tdafeat_suggester_dimension(suggester), 3);

    fill_flow(rossler, 0.1);
    assert_ok(tdafeat_suggester_run(suggester, series, LONGEST));
    assert_close(tdafeat_suggester_period(suggester), 58.6, 0.01);
    for (int method = 0; method <= TDAFEAT_SUGGEST_PERIOD; method++)
        assert_in_range(tdafeat_suggester_choice(suggester, method), 12, 16);
    assert_int_equal(tdafeat_suggester_dimension(suggester), 3);
    tdafeat_suggester_free(suggester);
}

static void a_chaotic_map_is_told_from_white_noise(void **state)
{
    series[0] = 0.3;
    for (size_t i = 1; i < LONGEST; i++)
        series[i] = 3.99 * series[i - 1] * (1 - series[i - 1]);
    tdafeat_suggester *suggester = study(*state, 1000);
    assert_int_equal(tdafeat_suggester_delay(suggester), 1);
    assert_int_equal(tdafeat_suggester_dimension(suggester), 1);
    tdafeat_suggester_free(suggester);
}

static void noise_of_any_kind_has_no_clear_choice(void **state)
{
    uint64_t seed = 2;
    for (size_t round = 0; round < 60; round++) {
        size_t length = (size_t[]){50, 200, 500, 1000, 2000}[round % 5];
        for (size_t i = 0; i < length; i++) {
            double x = random_normal(&seed), u = random_uniform(&seed);
            double last = i > 0 ? series[i - 1] : 0;
            series[i] = (double[]){x, u, x / sqrt(u), x > 0, x + 0.9 * last, x + last}[round % 6];
        }
        tdafeat_suggester *suggester = study(*state, length);
        assert_int_equal(tdafeat_suggester_delay(suggester), 0);
        assert_int_equal(tdafeat_suggester_dimension(suggester), 0);
        assert_int_equal(tdafeat_suggester_window(suggester), 0);
        for (int method = 0; round % 6 == 0 && method <= TDAFEAT_SUGGEST_PERIOD; method++)
            assert_int_equal(tdafeat_suggester_choice(suggester, method), 0);
        tdafeat_suggester_free(suggester);
    }
}

static void repeated_values_do_not_stop_the_search(void **state)
{
    for (size_t i = 0; i < 200; i++)
        series[i] = (double[]){0, 1, 0, -1}[i % 4];
    tdafeat_suggester *suggester = study(*state, 200);
    size_t count = 0;
    const double *curve =
        tdafeat_suggester_curve(suggester, TDAFEAT_SUGGEST_AUTOCORRELATION, &count);
    assert_memory_equal(curve, ((double[]){0, 1, 1, 0, 2, -0.99}), 6 * sizeof(double));
    assert_int_equal(tdafeat_suggester_delay(suggester), 1);
    assert_int_equal(tdafeat_suggester_dimension(suggester), 2);

    assert_ok(tdafeat_suggester_set_delay(suggester, 49));
    assert_ok(tdafeat_suggester_set_max_delay(suggester, 5));
    assert_ok(tdafeat_suggester_set_max_dimension(suggester, 100));
    assert_ok(tdafeat_suggester_run(suggester, series, 200));
    assert_int_equal(tdafeat_suggester_delay(suggester), 49);
    tdafeat_suggester_curve(suggester, TDAFEAT_SUGGEST_FALSE_NEIGHBOURS, &count);
    assert_int_equal(count, 2); /* the 53 points of dimension 3 are nearly all within a delay */
    tdafeat_suggester_curve(suggester, TDAFEAT_SUGGEST_MUTUAL_INFORMATION, &count);
    assert_int_equal(count, 6);
    tdafeat_suggester_free(suggester);
}

static void failures_say_why_and_leave_no_results(void **state)
{
    fill_flow(lorenz, 0.02);
    tdafeat_suggester *suggester = NULL;
    assert_ok(tdafeat_suggester_new(*state, &suggester));
    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    for (size_t room = 0; status == TDAFEAT_ERR_MEMORY; room += 4096) {
        assert_int_equal(tdafeat_suggester_delay(suggester), 0);
        tdafeat_context_set_memory_limit(*state, tdafeat_context_memory_used(*state) + room);
        status = tdafeat_suggester_run(suggester, series, 1000);
    }
    assert_in_range(tdafeat_suggester_delay(suggester), 7, 11);
    tdafeat_context_set_memory_limit(*state, 0);

    assert_int_equal(tdafeat_suggester_run(suggester, (double[]){3, 8}, 2), TDAFEAT_ERR_TOO_SHORT);
    assert_message_has(*state, "too short");
    assert_int_equal(tdafeat_suggester_delay(suggester), 0);
    for (size_t i = 0; i < 200; i++)
        series[i] = i % 2 ? 0.3 : 0.1 + 0.2;
    assert_int_equal(tdafeat_suggester_run(suggester, series, 200), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "constant");
    series[77] = NAN;
    assert_int_equal(tdafeat_suggester_run(suggester, series, 200), TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "sample 77");
    assert_int_equal(tdafeat_suggester_set_max_dimension(suggester, 0), TDAFEAT_ERR_ARGUMENT);
    tdafeat_suggester_free(suggester);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_sine_gets_a_quarter_period_and_a_plane),
        context_test(a_period_is_found_under_noise_a_trend_and_rounding),
        context_test(lorenz_and_rossler_unfold_in_three_dimensions),
        context_test(a_chaotic_map_is_told_from_white_noise),
        context_test(noise_of_any_kind_has_no_clear_choice),
        context_test(repeated_values_do_not_stop_the_search),
        context_test(failures_say_why_and_leave_no_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
