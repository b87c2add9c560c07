/* Each step of TopCap alone, against its definition. */
#include <math.h>
#include <stdlib.h>
#include <tdafeat/topcap.h>

#include "support/support.h"

#define TAU 6.283185307179586

static tdafeat_topcap *new_topcap(void **state)
{
    tdafeat_topcap *topcap = NULL;
    assert_ok(tdafeat_topcap_new(*state, &topcap));
    return topcap;
}

static void assert_trimmed(const tdafeat_topcap *topcap, size_t first, size_t kept)
{
    const double samples[] = {0.0, -0.5, 0.03, 0.031, -0.2, 0.4, 0.0, -0.04, 0.01};
    size_t span[2];
    assert_ok(tdafeat_topcap_trim(topcap, samples, COUNT_OF(samples), &span[0], &span[1]));
    assert_int_equal(span[0], first);
    assert_int_equal(span[1], kept);
}

static void trimming_keeps_the_loud_span(void **state)
{
    tdafeat_topcap *topcap = new_topcap(state);
    assert_trimmed(topcap, 3, 3);
    assert_ok(tdafeat_topcap_set_trimming(topcap, TDAFEAT_TOPCAP_TRIM_ABSOLUTE));
    assert_trimmed(topcap, 1, 7);
    assert_ok(tdafeat_topcap_set_trim_threshold(topcap, 0.5));
    assert_trimmed(topcap, 0, 0);
    assert_ok(tdafeat_topcap_set_trimming(topcap, TDAFEAT_TOPCAP_TRIM_NONE));
    assert_trimmed(topcap, 0, 9);
    tdafeat_topcap_free(topcap);
}

static double defined_correlation(const double *s, size_t n, size_t k)
{
    size_t h = n / 2;
    long double products = 0, squares = 0;
    for (size_t i = (h + k) / 2; i <= (3 * h - k) / 2; i++) {
        products += (long double)s[i] * s[i + k];
        squares += (long double)s[i] * s[i] + (long double)s[i + k] * s[i + k];
    }
    return squares > 0 ? (double)(2 * products / squares) : 0;
}

static size_t defined_period(const double *curve, size_t count, bool first)
{
    size_t best = 0;
    for (size_t k = 1; k + 1 < count; k++)
        if (curve[k] > curve[k - 1] && curve[k] > curve[k + 1] &&
            (best == 0 || (!first && curve[k] > curve[best])))
            best = k;
    return best;
}

static void the_period_follows_its_definition_on_every_processor(void **state)
{
    uint64_t seed = 1;
    double samples[300], curve[150], plain[150];
    for (size_t n = 0; n <= COUNT_OF(samples); n += 1 + n / 16) {
        for (size_t i = 0; i < n; i++)
            samples[i] = sin((double)i / 3) + random_normal(&seed);
        for (tdafeat_cpu cpu = TDAFEAT_CPU_PLAIN; cpu <= TDAFEAT_CPU_AVX512; cpu++) {
            assert_ok(tdafeat_context_limit_cpu(*state, cpu));
            tdafeat_topcap *topcap = new_topcap(state);
            assert_ok(tdafeat_topcap_autocorrelation(topcap, samples, n, curve, n / 2));
            for (size_t k = 0; k < n / 2; k++) {
                assert_close(curve[k], defined_correlation(samples, n, k), 1e-14);
                if (cpu == TDAFEAT_CPU_PLAIN)
                    plain[k] = curve[k];
                assert_true(curve[k] == plain[k]);
            }
            for (int first = 0; first < 2; first++) {
                size_t period = SIZE_MAX;
                assert_ok(tdafeat_topcap_set_peak(topcap, first));
                assert_ok(tdafeat_topcap_period(topcap, samples, n, &period));
                assert_int_equal(period, defined_period(curve, n / 2, first));
            }
            tdafeat_topcap_free(topcap);
        }
    }
}

static void an_exact_period_beats_its_multiples_at_any_scale(void **state)
{
    tdafeat_topcap *topcap = new_topcap(state);
    const double scales[] = {1.0, 1e300, 1e-310, 0.0};
    for (size_t s = 0; s < COUNT_OF(scales); s++) {
        double samples[1000];
        for (size_t i = 0; i < COUNT_OF(samples); i++)
            samples[i] = scales[s] * sin(TAU * (double)(i % 37) / 37);
        size_t period = SIZE_MAX;
        assert_ok(tdafeat_topcap_period(topcap, samples, COUNT_OF(samples), &period));
        assert_int_equal(period, scales[s] > 0 ? 37 : 0);
    }
    tdafeat_topcap_free(topcap);
}

static void the_delay_rounds_half_to_even_and_falls_back(void **state)
{
    tdafeat_topcap *topcap = new_topcap(state);
    const size_t cases[][3] = {{75, 2000, 4}, {125, 2000, 8}, {155, 1337, 9}, {0, 2000, 1},
                               {471, 960, 9}, {150, 900, 9},  {150, 899, 8},  {80, 50, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(tdafeat_topcap_delay(topcap, cases[i][0], cases[i][1]), cases[i][2]);
    assert_ok(tdafeat_topcap_set_fallback(topcap, 0));
    assert_int_equal(tdafeat_topcap_delay(topcap, 471, 960), 28);
    assert_ok(tdafeat_topcap_set_cycles(topcap, TAU));
    assert_int_equal(tdafeat_topcap_delay(topcap, 471, 960), 30);
    assert_ok(tdafeat_topcap_set_cycles(topcap, 1e308));
    assert_int_equal(tdafeat_topcap_delay(topcap, 471, 960), SIZE_MAX);
    assert_ok(tdafeat_topcap_set_delay(topcap, 77));
    assert_int_equal(tdafeat_topcap_delay(topcap, 471, 960), 77);
    tdafeat_topcap_free(topcap);
}

static void the_embedding_is_plain_or_circular(void **state)
{
    tdafeat_topcap *topcap = new_topcap(state);
    const double samples[] = {0, 1, 2, 3, 4, 5, 6, 7};
    double points[9];
    size_t count = 0;
    assert_ok(tdafeat_topcap_set_dimension(topcap, 3));
    assert_ok(tdafeat_topcap_set_skip(topcap, 3));
    assert_ok(tdafeat_topcap_embed(topcap, samples, 8, 2, points, 9, &count));
    assert_int_equal(count, 2);
    assert_memory_equal(points, ((double[]){0, 2, 4, 3, 5, 7}), 6 * sizeof(double));
    assert_int_equal(tdafeat_topcap_embed(topcap, samples, 8, 2, points, 5, &count),
                     TDAFEAT_ERR_CAPACITY);
    assert_int_equal(tdafeat_topcap_embed(topcap, samples, 8, SIZE_MAX, NULL, 0, &count),
                     TDAFEAT_ERR_TOO_SHORT);
    assert_int_equal(tdafeat_topcap_embed(topcap, samples, 8, 0, NULL, 0, &count),
                     TDAFEAT_ERR_ARGUMENT);

    assert_ok(tdafeat_topcap_set_circular(topcap, 1));
    assert_ok(tdafeat_topcap_embed(topcap, samples, 8, 8 + 2, points, 9, &count));
    assert_int_equal(count, 3);
    assert_memory_equal(points, ((double[]){0, 2, 4, 3, 5, 7, 6, 0, 2}), sizeof points);
    tdafeat_topcap_free(topcap);
}

static void the_longest_bar_is_the_earliest_born_on_a_tie(void **state)
{
    tdafeat_topcap *topcap = new_topcap(state);
    /* Far apart: a 5 by 12 rectangle, with the bar [12, 13), and a 3 by 4 one, with [4, 5). */
    const double points[] = {100, 0, 105, 0, 105, 12, 100, 12, 0, 0, 3, 0, 3, 4, 0, 4};
    double features[2];
    assert_ok(tdafeat_topcap_longest_bar(topcap, points, 8, 2, features));
    assert_true(features[0] == 4 && features[1] == 1);
    assert_int_equal(tdafeat_diagram_count(tdafeat_topcap_diagram(topcap), 1), 2);
    assert_ok(tdafeat_topcap_longest_bar(topcap, points, 3, 2, features));
    assert_true(isnan(features[0]) && isnan(features[1]));
    tdafeat_topcap_free(topcap);
}

static void bad_settings_and_samples_are_refused(void **state)
{
    tdafeat_topcap *topcap = new_topcap(state);
    double series[TDAFEAT_TOPCAP_VARIATION_LENGTH];
    const tdafeat_status refusals[] = {
        tdafeat_topcap_set_trimming(topcap, 3),    tdafeat_topcap_set_trim_threshold(topcap, NAN),
        tdafeat_topcap_set_max_samples(topcap, 0), tdafeat_topcap_set_peak(topcap, 2),
        tdafeat_topcap_set_dimension(topcap, 0),   tdafeat_topcap_set_cycles(topcap, 0),
        tdafeat_topcap_set_skip(topcap, 0),        tdafeat_topcap_set_min_points(topcap, 0),
        tdafeat_topcap_vary(topcap, 3, 1, series)};
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        assert_int_equal(refusals[i], TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_topcap_dimension(topcap), 100);
    assert_int_equal(tdafeat_topcap_skip(topcap), 5);

    const double samples[] = {1, 2, NAN, 4};
    size_t first = 0, kept = 0;
    assert_int_equal(tdafeat_topcap_trim(topcap, samples, 4, &first, &kept),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_int_equal(tdafeat_topcap_period(topcap, samples, 4, &first), TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "sample 2");
    assert_int_equal(tdafeat_topcap_autocorrelation(topcap, samples, 2, series, 0),
                     TDAFEAT_ERR_CAPACITY);
    tdafeat_topcap_free(topcap);
}

static void the_curve_matches_the_authors_code(void **state)
{
    enum {
        WAV_HEADER = 44,
        START = 64319,
        LENGTH = 1121
    };
    size_t size = 0;
    char *file = read_shared_file("reference/4088-158077-0006.wav", &size);
    const unsigned char *bytes = (unsigned char *)file + WAV_HEADER + 2 * START;
    double samples[LENGTH + 200], curve[LENGTH / 2];
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        samples[i] = (int16_t)(bytes[2 * i] | bytes[2 * i + 1] << 8) / 32768.0;
    free(file);

    table expected = read_shared_table("reference/topcap_acf.csv");
    tdafeat_topcap *topcap = new_topcap(state);
    size_t first = 0, kept = 0, period = 0;
    assert_ok(tdafeat_topcap_trim(topcap, samples, COUNT_OF(samples), &first, &kept));
    assert_ok(tdafeat_topcap_autocorrelation(topcap, samples + first, LENGTH, curve, LENGTH / 2));
    for (size_t k = 0; k < COUNT_OF(curve); k++)
        assert_close(curve[k], table_number(&expected, k, "c"), 1e-12);
    assert_ok(tdafeat_topcap_period(topcap, samples + first, LENGTH, &period));
    assert_int_equal(period, 81);
    tdafeat_topcap_free(topcap);
    table_free(&expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(trimming_keeps_the_loud_span),
        context_test(the_period_follows_its_definition_on_every_processor),
        context_test(an_exact_period_beats_its_multiples_at_any_scale),
        context_test(the_delay_rounds_half_to_even_and_falls_back),
        context_test(the_embedding_is_plain_or_circular),
        context_test(the_longest_bar_is_the_earliest_born_on_a_tie),
        context_test(bad_settings_and_samples_are_refused),
        context_test(the_curve_matches_the_authors_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
