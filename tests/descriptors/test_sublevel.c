#include <tdafeat/distance.h>
#include <tdafeat/sublevel.h>

#include "bars.h"

enum {
    LONGEST = 80
};

static tdafeat_diagram *sublevel_of(tdafeat_context *context, const double *series, size_t length,
                                    double noise_floor)
{
    tdafeat_sublevel *sublevel = NULL;
    tdafeat_diagram *diagram = diagram_of(context, BARS({-7, 7}));
    assert_ok(tdafeat_sublevel_new(context, &sublevel));
    assert_ok(tdafeat_sublevel_set_noise_floor(sublevel, noise_floor));
    assert_ok(tdafeat_sublevel_series(sublevel, series, length, diagram));
    tdafeat_sublevel_free(sublevel);
    return diagram;
}

static void assert_bars(tdafeat_context *context, tdafeat_diagram *diagram, const bar *bars,
                        size_t count)
{
    tdafeat_diagram *expected = diagram_of(context, bars, count);
    assert_int_equal(tdafeat_diagram_count(diagram, 0), count);
    assert_memory_equal(tdafeat_diagram_bars(diagram, 0), tdafeat_diagram_bars(expected, 0),
                        count * sizeof *bars);
    tdafeat_diagram_free(expected);
    tdafeat_diagram_free(diagram);
}

/* The lowest level at which a sample is joined to an older one: lower, or equal and earlier. */
static double level_of_merging(const double *series, size_t length, size_t sample)
{
    double level = INFINITY;
    for (size_t other = 0; other < length; other++) {
        if (series[other] > series[sample] || (series[other] == series[sample] && other >= sample))
            continue;
        double highest = series[sample];
        for (size_t i = other; i != sample; i += other < sample ? 1 : SIZE_MAX)
            highest = fmax(highest, series[i]);
        level = fmin(level, highest);
    }
    return level;
}

static void bars_follow_the_elder_rule(void **state)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < 2000; round++) {
        double series[LONGEST];
        size_t length = 1 + random_below(&seed, round % 3 ? 10 : LONGEST), count = 0;
        for (size_t i = 0; i < length; i++)
            series[i] = round % 2 ? random_normal(&seed) : (double)random_below(&seed, 4);
        bar bars[LONGEST];
        for (size_t i = 0; i < length; i++) {
            bars[count] = (bar){series[i], level_of_merging(series, length, i)};
            count += bars[count].death > bars[count].birth;
        }
        assert_bars(*state, sublevel_of(*state, series, length, 0), bars, count);
    }
}

static void a_small_change_of_the_series_moves_the_diagram_no_further(void **state)
{
    uint64_t seed = 2;
    tdafeat_distance *bottleneck = NULL;
    assert_ok(tdafeat_distance_new(*state, TDAFEAT_DISTANCE_BOTTLENECK, &bottleneck));
    for (size_t round = 0; round < 200; round++) {
        double series[LONGEST], moved[LONGEST], change = 0, distance = NAN;
        for (size_t i = 0; i < LONGEST; i++) {
            series[i] = random_normal(&seed);
            moved[i] = series[i] + 0.1 * random_normal(&seed);
            change = fmax(change, fabs(moved[i] - series[i]));
        }
        tdafeat_diagram *a = sublevel_of(*state, series, LONGEST, 0);
        tdafeat_diagram *b = sublevel_of(*state, moved, LONGEST, 0);
        assert_ok(tdafeat_distance_between(bottleneck, a, b, 0, &distance));
        assert_true(distance > 0 && distance <= change);
        tdafeat_diagram_free(a);
        tdafeat_diagram_free(b);
    }
    tdafeat_distance_free(bottleneck);
}

static void the_noise_floor_drops_split_ties(void **state)
{
    const double series[] = {0.3, 0.1 + 0.2, 0, 2, 1};
    assert_bars(*state, sublevel_of(*state, series, 5, TDAFEAT_NOISE_FLOOR_AUTO),
                BARS({0, INFINITY}, {1, 2}));
    assert_bars(*state, sublevel_of(*state, series, 5, 0),
                BARS({0, INFINITY}, {0.3, 0.1 + 0.2}, {1, 2}));
    assert_bars(*state, sublevel_of(*state, series, 5, 1), BARS({0, INFINITY}));
}

static void bad_series_are_refused_and_leave_no_bars(void **state)
{
    tdafeat_sublevel *sublevel = NULL;
    tdafeat_diagram *diagram = diagram_of(*state, BARS({0, 1}));
    assert_ok(tdafeat_sublevel_new(*state, &sublevel));
    assert_int_equal(tdafeat_sublevel_series(sublevel, (double[]){1, NAN}, 2, diagram),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "sample 1");
    assert_int_equal(tdafeat_diagram_count(diagram, 0), 0);
    assert_int_equal(tdafeat_sublevel_series(sublevel, NULL, 0, diagram), TDAFEAT_ERR_TOO_SHORT);
    assert_int_equal(tdafeat_sublevel_set_noise_floor(sublevel, -2), TDAFEAT_ERR_ARGUMENT);
    tdafeat_sublevel_free(sublevel);
    tdafeat_diagram_free(diagram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(bars_follow_the_elder_rule),
        context_test(a_small_change_of_the_series_moves_the_diagram_no_further),
        context_test(the_noise_floor_drops_split_ties),
        context_test(bad_series_are_refused_and_leave_no_bars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
