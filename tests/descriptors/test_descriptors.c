#include <float.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/descriptors.h>

#include "bars.h"
#include "descriptors/elementary.h"

enum {
    MOST_BARS = 300,
    MOST_COLUMNS = 200
};

static const char *const summaries =
    "entropy,amplitude,count,total,mean,norm:1,norm,norm:4.5,norm:inf,normalized_entropy,"
    "longest_birth,landscape_l1,landscape_l2,giotto_entropy,giotto_amplitude,giotto_count,longest:"
    "4";

static size_t describe(tdafeat_context *context, const char *list, double threshold,
                       const bar *bars, size_t count, double *values)
{
    tdafeat_descriptors *descriptors = NULL;
    tdafeat_diagram *diagram = diagram_of(context, bars, count);
    assert_ok(tdafeat_descriptors_new(context, list, &descriptors));
    assert_ok(tdafeat_descriptors_set_threshold(descriptors, threshold));
    assert_ok(tdafeat_descriptors_apply(descriptors, diagram, NULL, 0, values, MOST_COLUMNS));
    size_t n_columns = tdafeat_descriptors_columns(descriptors);
    tdafeat_descriptors_free(descriptors);
    tdafeat_diagram_free(diagram);
    return n_columns;
}

static int longest_then_earliest(const void *first, const void *second)
{
    const bar *a = first, *b = second;
    double x = a->death - a->birth, y = b->death - b->birth;
    return x != y ? (x < y) - (x > y) : (a->birth > b->birth) - (a->birth < b->birth);
}

static void summarise_by_definition(const bar *given, size_t count, double *values)
{
    bar bars[MOST_BARS] = {0};
    size_t n = 0, n_infinite = 0;
    for (size_t i = 0; i < count; i++) {
        n_infinite += given[i].death == INFINITY;
        if (given[i].death < INFINITY && given[i].death > given[i].birth)
            bars[n++] = given[i];
    }
    qsort(bars, n, sizeof *bars, longest_then_earliest);
    double l[MOST_BARS] = {0}, total = 0, squares = 0, cubes = 0, powers = 0, entropy = 0;
    for (size_t i = 0; i < n; i++) {
        total += l[i] = bars[i].death - bars[i].birth;
        squares += pow(l[i], 2);
        cubes += pow(l[i], 3);
        powers += pow(l[i], 4.5);
    }
    for (size_t i = 0; i < n; i++)
        entropy -= l[i] / total * log(l[i] / total);
    const double expected[] = {entropy,
                               l[0],
                               n + n_infinite,
                               total,
                               n ? total / n : 0,
                               total,
                               sqrt(squares),
                               pow(powers, 1 / 4.5),
                               l[0],
                               n > 1 ? entropy / log(n) : 0,
                               bars[0].birth,
                               squares / 4,
                               sqrt(cubes / 12),
                               n ? entropy / log(2) : -1,
                               l[0] / 2,
                               n,
                               l[0],
                               l[1],
                               l[2],
                               l[3]};
    memcpy(values, expected, sizeof expected);
}

static void summaries_match_their_definitions_on_every_processor(void **state)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < 600; round++) {
        bar bars[MOST_BARS];
        random_bars(&seed, round % N_SHAPES, bars, MOST_BARS);
        bars[random_below(&seed, 10)].death = INFINITY;
        size_t count = random_below(&seed, round % 5 ? 20 : MOST_BARS);
        double expected[MOST_COLUMNS], values[3][MOST_COLUMNS];
        summarise_by_definition(bars, count, expected);
        for (tdafeat_cpu cpu = TDAFEAT_CPU_PLAIN; cpu <= TDAFEAT_CPU_AVX512; cpu++) {
            assert_ok(tdafeat_context_limit_cpu(*state, cpu));
            size_t n_columns = describe(*state, summaries, INFINITY, bars, count, values[cpu]);
            assert_int_equal(n_columns, 20);
            for (size_t i = 0; i < n_columns; i++)
                assert_close(values[cpu][i], expected[i], 1e-14);
            assert_memory_equal(values[cpu], values[0], n_columns * sizeof(double));
        }
    }
}

static void summaries_scale_with_the_data(void **state)
{
    const char *list = "entropy,count,amplitude,mean,norm:9,landscape_l2,landscape_l1";
    const double degrees[] = {0, 0, 1, 1, 1, 1.5, 2};
    uint64_t seed = 2;
    for (int exponent = -480; exponent <= 480; exponent += 80) {
        bar bars[50], scaled[50];
        random_bars(&seed, SCATTERED, bars, 50);
        for (size_t i = 0; i < 50; i++)
            scaled[i] = (bar){ldexp(bars[i].birth, exponent), ldexp(bars[i].death, exponent)};
        double expected[MOST_COLUMNS], values[MOST_COLUMNS];
        describe(*state, list, INFINITY, bars, 50, expected);
        describe(*state, list, INFINITY, scaled, 50, values);
        for (size_t i = 0; i < COUNT_OF(degrees); i++)
            assert_close(ldexp(values[i], (int)(-exponent * degrees[i])), expected[i], 0);
    }
}

static void landscape_norms_are_those_of_the_sampled_layers(void **state)
{
    double values[MOST_COLUMNS], sum = 0, squares = 0;
    size_t n_columns = describe(*state, "landscape_l1,landscape_l2,landscape:0:7:57:3", INFINITY,
                                BARS({0, 4}, {0, 4}, {1, 7}), values);
    for (size_t i = 2; i < n_columns; i++) {
        sum += values[i] / 8;
        squares += values[i] * values[i] / 8;
    }
    assert_close(values[0], sum, 0);
    assert_close(values[1], sqrt(squares), 1e-3);
}

static void few_bars_give_positive_zeros(void **state)
{
    double values[MOST_COLUMNS];
    describe(*state, TDAFEAT_DEFAULT_DESCRIPTORS, INFINITY, NO_BARS, values);
    assert_memory_equal(values, ((double[]){0, 0, 0}), 3 * sizeof(double));
    describe(*state, TDAFEAT_DEFAULT_DESCRIPTORS, INFINITY, BARS({0, INFINITY}, {0, -0.0}), values);
    assert_memory_equal(values, ((double[]){0, 0, 1}), 3 * sizeof(double));
    describe(*state, TDAFEAT_DEFAULT_DESCRIPTORS, INFINITY, BARS({3, 52}), values);
    assert_memory_equal(values, ((double[]){0, 49, 1}), 3 * sizeof(double));
}

static void a_threshold_cuts_all_but_the_oldest_h0_bar(void **state)
{
    const bar bars[] = {{0, 3}, {0, INFINITY}, {1, INFINITY}, {4, INFINITY}};
    tdafeat_descriptors *descriptors = NULL;
    tdafeat_diagram *diagram = diagram_of(*state, bars, 4);
    assert_ok(tdafeat_diagram_set_bars(diagram, 1, (const double *)bars, 4));
    assert_ok(tdafeat_descriptors_new(*state, "entropy,amplitude,count", &descriptors));
    assert_ok(tdafeat_descriptors_set_threshold(descriptors, 4));
    const double expected[3][3] = {{log(2), 3, 4}, {-0.6 * log(0.3) - 0.4 * log(0.4), 4, 4}};
    for (size_t homology = 0; homology < 3; homology++) {
        double values[3];
        assert_ok(tdafeat_descriptors_apply(descriptors, diagram, NULL, homology, values, 3));
        for (size_t i = 0; i < 3; i++)
            assert_close(values[i], expected[homology][i], 1e-15);
    }
    tdafeat_descriptors_free(descriptors);
    tdafeat_diagram_free(diagram);
}

static void columns_are_named_and_distances_use_their_own_lags(void **state)
{
    const struct {
        const char *name;
        double value;
    } columns[] = {{"count", 1},
                   {"norm_p2.5", 8},
                   {"longest_1", 8},
                   {"bottleneck_lag24", 3},
                   {"wasserstein_lag1_order2", 1},
                   {"betti_t1", 1},
                   {"betti_t2", 0},
                   {"landscape_k1_t1", 1},
                   {"landscape_k1_t2", 4},
                   {"silhouette_t1", 2},
                   {"silhouette_t2", 1},
                   {"sliced_lag24", 5},
                   {"image_l1_b1", 0},
                   {"image_l1_b2", 0},
                   {"image_l2_b1", 50 / acos(-1)},
                   {"image_l2_b2", 0}};
    tdafeat_descriptors *descriptors = NULL;
    assert_ok(tdafeat_descriptors_new(
        *state,
        " Count , norm: P = 2.5,longest:1,bottleneck:24,wasserstein:order=2,betti:0:8:2,"
        "landscape:1:4:layers=1:size=2,silhouette:2:7:2,sliced:24:1,image:0:1:0:8:2:0.1:0",
        &descriptors));
    size_t n_lags = 0;
    const size_t *lags = tdafeat_descriptors_lags(descriptors, &n_lags);
    assert_true(n_lags == 2 && lags[0] == 1 && lags[1] == 24);

    tdafeat_diagram *now = diagram_of(*state, BARS({0, 8}));
    tdafeat_diagram *last = diagram_of(*state, BARS({0, 7})),
                    *old = diagram_of(*state, BARS({1, 11}));
    const tdafeat_diagram *earlier[] = {last, old};
    double values[COUNT_OF(columns)];
    assert_int_equal(tdafeat_descriptors_apply(descriptors, now, NULL, 0, values, COUNT_OF(values)),
                     TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_descriptors_apply(descriptors, now, earlier, 0, values, 3),
                     TDAFEAT_ERR_CAPACITY);
    assert_ok(tdafeat_descriptors_apply(descriptors, now, earlier, 0, values, COUNT_OF(values)));
    tdafeat_context_set_memory_limit(*state, 1); /* once warm, it allocates nothing */
    assert_ok(tdafeat_descriptors_apply(descriptors, now, earlier, 0, values, COUNT_OF(values)));
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        assert_string_equal(tdafeat_descriptors_column_name(descriptors, i), columns[i].name);
        assert_close(values[i], columns[i].value, 1e-14);
    }
    assert_null(tdafeat_descriptors_column_name(descriptors, COUNT_OF(columns)));
    tdafeat_descriptors_free(descriptors);
    tdafeat_diagram_free(now);
    tdafeat_diagram_free(last);
    tdafeat_diagram_free(old);
}

static void bad_lists_are_refused_with_the_reason(void **state)
{
    const char *const cases[][2] = {
        {"", "empty item"},
        {"count,", "empty item"},
        {"entrophy", "unknown descriptor 'entrophy'"},
        {"entrophy", "sliced"},
        {"count,entropy,count", "count would come twice"},
        {"betti:0:1,betti:0:2", "betti_t1 would come twice"},
        {"count:1", "too many parameters"},
        {"norm:q=2", "no parameter 'q'"},
        {"norm:2:p=3", "p is given twice"},
        {"norm:", "p must be a number"},
        {"norm:2x", "not '2x'"},
        {"norm:nan", "not 'nan'"},
        {"norm:0.5", "at least 1"},
        {"longest:2.5", "whole number"},
        {"betti", "betti:start:stop[:size=100]: start must be given"},
        {"betti:1:0", "from 1 to 0"},
        {"landscape:0:1:1e6:1e6", "more than 1000000 columns"},
        {"image:0:1:0:1:sigma=0", "sigma"},
        {"bottleneck:0", "lag"},
        {"wasserstein:1:0.5", "order"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        tdafeat_descriptors *descriptors = NULL;
        assert_int_equal(tdafeat_descriptors_new(*state, cases[i][0], &descriptors),
                         TDAFEAT_ERR_ARGUMENT);
        assert_null(descriptors);
        assert_message_has(*state, cases[i][1]);
    }
}

static void overflows_and_refused_memory_are_errors(void **state)
{
    tdafeat_descriptors *descriptors = NULL;
    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    for (size_t room = 0; status == TDAFEAT_ERR_MEMORY; room += 32) {
        tdafeat_context_set_memory_limit(*state, tdafeat_context_memory_used(*state) + room);
        status =
            tdafeat_descriptors_new(*state, "landscape_l1,image:0:1:0:1:3,sliced", &descriptors);
    }
    assert_ok(status);
    tdafeat_context_set_memory_limit(*state, 0);
    for (int i = 0; i < 2; i++) {
        double values[MOST_COLUMNS];
        tdafeat_diagram *diagram = diagram_of(*state, BARS({i ? -DBL_MAX : 0, DBL_MAX}));
        assert_int_equal(
            tdafeat_descriptors_apply(descriptors, diagram, NULL, 0, values, MOST_COLUMNS),
            TDAFEAT_ERR_NOT_FINITE);
        assert_message_has(*state, i ? "total lifetime" : "landscape_l1 overflows");
        tdafeat_diagram_free(diagram);
    }
    tdafeat_descriptors_free(descriptors);
}

static void elementary_functions_agree_with_libm(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (size_t round = 0; round < 100000; round++) {
        double x = (random_uniform(&seed) - 0.5) * (round % 2 ? 1400 : 2);
        assert_close(tdf_exp(x) / exp(x), 1, 2 * DBL_EPSILON);
        assert_close(tdf_log(exp(x)) / log(exp(x)), 1, 3 * DBL_EPSILON);
    }
    assert_true(tdf_exp(0) == 1 && tdf_exp(-1e300) == 0 && tdf_exp(1e300) == INFINITY);
    assert_true(tdf_log(1) == 0 && tdf_power(0, 0) == 0 && tdf_power(1e-320, 0) == 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(summaries_match_their_definitions_on_every_processor),
        context_test(summaries_scale_with_the_data),
        context_test(landscape_norms_are_those_of_the_sampled_layers),
        context_test(few_bars_give_positive_zeros),
        context_test(a_threshold_cuts_all_but_the_oldest_h0_bar),
        context_test(columns_are_named_and_distances_use_their_own_lags),
        context_test(bad_lists_are_refused_with_the_reason),
        context_test(overflows_and_refused_memory_are_errors),
        context_test(elementary_functions_agree_with_libm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
