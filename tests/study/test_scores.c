#include <gsl/gsl_math.h>
#include <tdafeat/study.h>

#include "baselines/helpers.h"

enum {
    SS,
    MSE,
    SM
};

static tdafeat_scorer *new_scorer(tdafeat_context *context, const double *features, size_t n_rows,
                                  size_t n_columns)
{
    tdafeat_scorer *scorer;
    assert_ok(tdafeat_scorer_new(context, &scorer));
    assert_ok(tdafeat_scorer_set_features(scorer, features, n_rows, n_columns));
    return scorer;
}

static void periodogram_equals_the_direct_sum(void **state)
{
    double *x = noise(1, 200, 0), power[101];
    for (size_t n = 1; n <= 200; n += n < 90 ? 1 : 27) {
        assert_ok(tdafeat_periodogram(*state, x, n, power));
        assert_true(power[0] == 0);
        for (size_t k = 1; k <= n / 2; k++) {
            double real = 0, imaginary = 0;
            for (size_t t = 0; t < n; t++) {
                real += x[t] * cos(2 * M_PI * (double)(k * t) / (double)n);
                imaginary += x[t] * sin(2 * M_PI * (double)(k * t) / (double)n);
            }
            double sides = 2 * k == n ? 1 : 2;
            assert_close(power[k], sides * (real * real + imaginary * imaginary) / (double)n,
                         1e-11);
        }
    }
    free(x);
}

static void a_mirrored_target_scores_by_the_sign_rule(void **state)
{
    /* Its skewness is not 0, so the wrong sign is an error of 2 in one of the four moments. */
    const double target[] = {1, 2, 3, 10, 4, 1}, mirrored[] = {-2, -4, -6, -20, -8, -2};
    tdafeat_scorer *scorer = new_scorer(*state, mirrored, 6, 1);
    double scores[TDAFEAT_SCORES];
    for (int loading_sign = 0; loading_sign < 2; loading_sign++) {
        tdafeat_scorer_set_loading_sign(scorer, loading_sign);
        assert_ok(tdafeat_scorer_score(scorer, target, 6, 0, scores));
        assert_close(scores[SS], 1, 1e-12);
        assert_close(scores[MSE], loading_sign ? 4 : 0, 1e-9);
        assert_close(scores[SM], loading_sign ? 1 / 1.5 : 1, 1e-9);
    }
    tdafeat_scorer_free(scorer);
}

static void tones_share_power_only_where_their_bins_meet(void **state)
{
    double tone[64], target[128], scores[TDAFEAT_SCORES];
    for (size_t t = 0; t < 128; t++) {
        tone[t % 64] = sin(2 * M_PI * 6 * (double)t / 64);
        target[t] = sin(2 * M_PI * 3 * (double)t / 64);
    }
    tdafeat_scorer *scorer = new_scorer(*state, tone, 64, 1);
    assert_ok(tdafeat_scorer_score(scorer, target, 128, 64, scores));
    assert_close(scores[SS], 1 / (1 + M_LN2), 1e-12);
    assert_close(scores[MSE], 2, 1e-9);
    /* Truncating pairs bin 6 of each, though the frequencies differ. */
    tdafeat_scorer_set_truncated_spectra(scorer, 1);
    assert_ok(tdafeat_scorer_score(scorer, target, 128, 64, scores));
    assert_close(scores[SS], 1, 1e-12);
    tdafeat_scorer_free(scorer);
}

static void rounding_noise_is_no_feature(void **state)
{
    const double features[] = {0.3, 0.1 + 0.2, 0.3, 0.3}, target[] = {1, 2, 3, 9};
    tdafeat_scorer *scorer = new_scorer(*state, features, 4, 1);
    double scores[TDAFEAT_SCORES];
    assert_ok(tdafeat_scorer_score(scorer, target, 4, 0, scores));
    assert_close(scores[SS], 1 / (1 + M_LN2), 1e-15);
    assert_close(scores[MSE], 1, 1e-9);
    assert_close(scores[SM], 1 / 1.75, 1e-9);
    tdafeat_scorer_free(scorer);
}

static void selecting_equals_leaving_out(void **state)
{
    enum {
        ROWS = 90
    };
    double *wide = noise(2, 4 * (size_t)ROWS, 0), *target = noise(3, ROWS, 0), narrow[3 * ROWS];
    for (size_t i = 0; i < 3 * (size_t)ROWS; i++)
        narrow[i] = 5 + 1000 * wide[i / 3 * 4 + i % 3 + 1];
    tdafeat_scorer *all = new_scorer(*state, wide, ROWS, 4),
                   *few = new_scorer(*state, narrow, ROWS, 3);
    double selected[TDAFEAT_SCORES], expected[TDAFEAT_SCORES];
    assert_ok(tdafeat_scorer_score(all, target, ROWS, 0, selected));
    assert_int_equal(tdafeat_scorer_select(all, (unsigned char[4]){0}), TDAFEAT_ERR_ARGUMENT);
    assert_ok(tdafeat_scorer_select(all, (unsigned char[]){0, 1, 1, 1}));
    assert_ok(tdafeat_scorer_score(all, target, ROWS, 0, selected));
    assert_ok(tdafeat_scorer_score(few, target, ROWS, 0, expected));
    for (size_t i = 0; i < TDAFEAT_SCORES; i++)
        assert_close(selected[i], expected[i], 1e-11);
    for (size_t i = 0; i < ROWS; i++)
        assert_close(tdafeat_scorer_representative(all)[i], tdafeat_scorer_representative(few)[i],
                     1e-11);
    tdafeat_scorer_free(all);
    tdafeat_scorer_free(few);
    free(wide);
    free(target);
}

static void the_scorer_refuses_bad_input(void **state)
{
    tdafeat_scorer *scorer;
    const double ramp[] = {1, 2, 3}, flat[] = {9, 1, 1, 1};
    double scores[TDAFEAT_SCORES];
    assert_ok(tdafeat_scorer_new(*state, &scorer));
    assert_int_equal(tdafeat_scorer_score(scorer, ramp, 3, 0, scores), TDAFEAT_ERR_STATE);
    assert_ok(tdafeat_scorer_set_features(scorer, ramp, 3, 1));
    assert_int_equal(tdafeat_scorer_set_features(scorer, (double[]){1, NAN}, 2, 1),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_int_equal(tdafeat_scorer_set_features(scorer, ramp, 1, 3), TDAFEAT_ERR_TOO_SHORT);
    assert_int_equal(tdafeat_scorer_score(scorer, ramp, 3, 1, scores), TDAFEAT_ERR_TOO_SHORT);
    assert_int_equal(tdafeat_scorer_score(scorer, flat, 4, 1, scores), TDAFEAT_ERR_DATA);
    assert_ok(tdafeat_scorer_score(scorer, ramp, 3, 0, scores));
    assert_close(scores[MSE], 0, 1e-12);
    tdafeat_scorer_free(scorer);
}

static void assert_values(const double *actual, const double *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_close(actual[i], expected[i], 1e-10);
}

static void rescaling_ranks_and_holm(void **state)
{
    const double values[] = {3, 1, 3, 5};
    double out[4];
    assert_ok(tdafeat_min_max(*state, values, 4, out));
    assert_values(out, (double[]){0.5, 0, 0.5, 1}, 4);
    assert_ok(tdafeat_ranks(*state, values, 4, 0, out));
    assert_values(out, (double[]){2.5, 1, 2.5, 4}, 4);
    assert_ok(tdafeat_ranks(*state, values, 4, 1, out));
    assert_values(out, (double[]){2.5, 4, 2.5, 1}, 4);
    assert_ok(tdafeat_holm(*state, (double[]){0.04, 0.01, 0.03, 0.9}, 4, out));
    assert_values(out, (double[]){0.09, 0.04, 0.09, 0.9}, 4);
    assert_ok(tdafeat_composites(*state, (double[]){1, 0, 1, 0.6, 2, 0, 0.8, 2, 1}, 3, out));
    assert_values(out, (double[]){1, 0, 0.5}, 3);
    assert_int_equal(tdafeat_ranks(*state, values, 0, 0, out), TDAFEAT_ERR_TOO_SHORT);
    assert_int_equal(tdafeat_holm(*state, values, 4, out), TDAFEAT_ERR_DATA);
}

static void wilcoxon_equals_counting_sign_patterns(void **state)
{
    for (size_t n = 1; n <= 12; n++) {
        double *d = noise(n, n, n % 2 ? 0.5 : 0), ranks[12] = {0}, sums[2] = {0};
        for (size_t i = 0; i < n; i++) {
            for (size_t j = 0; d[i] != 0 && j < n; j++)
                if (d[j] != 0 && fabs(d[j]) <= fabs(d[i]))
                    ranks[i] += j != i && fabs(d[j]) == fabs(d[i]) ? 0.5 : 1;
            sums[d[i] > 0] += ranks[i];
        }
        double tail = 0, median, statistic, p_value;
        for (size_t signs = 0; signs < (size_t)1 << n; signs++) {
            double sum = 0;
            for (size_t i = 0; i < n; i++)
                sum += signs >> i & 1 ? ranks[i] : 0;
            tail += ldexp(sum <= fmin(sums[0], sums[1]), -(int)n);
        }
        assert_ok(tdafeat_wilcoxon(*state, d, n, &median, &statistic, &p_value));
        assert_close(statistic, fmin(sums[0], sums[1]), 0);
        assert_close(p_value, fmin(1, 2 * tail), 1e-15);
        free(d);
    }
}

static void wilcoxon_turns_normal_above_50(void **state)
{
    double d[52], median, statistic, p_value;
    for (size_t i = 0; i < 52; i++)
        d[i] = (double)i;
    assert_ok(tdafeat_wilcoxon(*state, d, 51, &median, &statistic, &p_value));
    assert_true(median == 25 && statistic == 0 && p_value == ldexp(1, -49));
    assert_ok(tdafeat_wilcoxon(*state, d, 52, &median, &statistic, &p_value));
    assert_close(p_value / erfc(663 / sqrt(2 * 11381.5)), 1, 1e-9);
    assert_ok(tdafeat_wilcoxon(*state, d, 1, &median, &statistic, &p_value));
    assert_true(p_value == 1);
}

static void wilcoxon_reference_values(void **state)
{
    table expected = read_shared_table("reference/wilcoxon.csv");
    for (size_t i = 0; i < expected.n_rows; i++) {
        double d[200], median, statistic, p_value;
        size_t n = 0, n_ranked = 0;
        char *end;
        for (const char *text = table_text(&expected, i, "differences"); *text; text = end) {
            d[n] = strtod(text, &end);
            n_ranked += d[n++] != 0;
        }
        assert_ok(tdafeat_wilcoxon(*state, d, n, &median, &statistic, &p_value));
        assert_close(median, table_number(&expected, i, "median"), 1e-9);
        assert_close(statistic, table_number(&expected, i, "W"), 0);
        assert_close(p_value, table_number(&expected, i, n_ranked > 50 ? "p_normal" : "p_exact"),
                     1e-9);
    }
    table_free(&expected);
}

static void shuffling_is_fair_and_repeats(void **state)
{
    (void)state;
    size_t landings[4][4] = {0};
    for (uint64_t seed = 0; seed < 4000; seed++) {
        double values[] = {0, 1, 2, 3}, again[] = {0, 1, 2, 3};
        tdafeat_shuffle(values, 4, seed);
        tdafeat_shuffle(again, 4, seed);
        assert_memory_equal(values, again, sizeof values);
        for (size_t i = 0; i < 4; i++)
            landings[i][(size_t)values[i]]++;
    }
    for (size_t i = 0; i < 16; i++)
        assert_in_range(landings[i / 4][i % 4], 900, 1100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(periodogram_equals_the_direct_sum),
        context_test(a_mirrored_target_scores_by_the_sign_rule),
        context_test(tones_share_power_only_where_their_bins_meet),
        context_test(rounding_noise_is_no_feature),
        context_test(selecting_equals_leaving_out),
        context_test(the_scorer_refuses_bad_input),
        context_test(rescaling_ranks_and_holm),
        context_test(wilcoxon_equals_counting_sign_patterns),
        context_test(wilcoxon_turns_normal_above_50),
        context_test(wilcoxon_reference_values),
        cmocka_unit_test(shuffling_is_fair_and_repeats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
