#include "support/support.h"

#include <float.h>
#include <math.h>
#include <string.h>

static void bars_are_kept_sorted_by_dimension(void **state)
{
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    const double given[] = {2, 3, 1, INFINITY, 1, 4}, sorted[] = {1, 4, 1, INFINITY, 2, 3};
    assert_ok(tdafeat_diagram_set_bars(diagram, 2, given, 3));
    assert_int_equal(tdafeat_diagram_dimensions(diagram), 3);
    assert_int_equal(tdafeat_diagram_count(diagram, 1), 0);
    assert_int_equal(tdafeat_diagram_count(diagram, 2), 3);
    assert_int_equal(tdafeat_diagram_count(diagram, 9), 0);
    assert_memory_equal(tdafeat_diagram_bars(diagram, 2), sorted, sizeof sorted);
    assert_null(tdafeat_diagram_edges(diagram, 2));
    tdafeat_diagram_clear(diagram);
    assert_int_equal(tdafeat_diagram_count(diagram, 2), 0);
    tdafeat_diagram_free(diagram);
}

static void bad_bars_are_named_and_change_nothing(void **state)
{
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    assert_ok(tdafeat_diagram_set_bars(diagram, 0, (double[]){0, 1}, 1));
    assert_int_equal(tdafeat_diagram_set_bars(diagram, 0, (double[]){0, 1, 3, 2}, 2),
                     TDAFEAT_ERR_DATA);
    assert_message_has(*state, "bar 1");
    assert_int_equal(tdafeat_diagram_set_bars(diagram, 0, (double[]){0, NAN}, 1),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_int_equal(tdafeat_diagram_count(diagram, 0), 1);
    tdafeat_diagram_free(diagram);
}

static uint64_t hash_of(const double *bar)
{
    uint64_t words[2];
    memcpy(words, bar, sizeof words);
    words[1] ^= random_bits(&words[0]);
    return random_bits(&words[1]);
}

static void bars_of_every_spread_are_sorted(void **state)
{
    enum {
        MOST = 1100
    };
    uint64_t seed = 7;
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    for (size_t round = 0; round < 300; round++) {
        double pairs[2 * MOST];
        size_t count = 1 + random_below(&seed, MOST);
        uint64_t checksum = 0;
        for (size_t i = 0; i < count; i++) {
            double u = random_uniform(&seed),
                   lifetime = (double)random_below(&seed, 1U << round % 11);
            pairs[2 * i] =
                (double[]){u, 0, floor(9 * u), exp(700 * u), (u - 0.5) * 2 * DBL_MAX}[round % 5];
            pairs[2 * i + 1] = random_below(&seed, 50) ? pairs[2 * i] + lifetime : INFINITY;
            checksum += hash_of(pairs + 2 * i);
        }
        assert_ok(tdafeat_diagram_set_bars(diagram, 0, pairs, count));
        const double *bar = tdafeat_diagram_bars(diagram, 0);
        for (size_t i = 0; i < count; i++, bar += 2) {
            assert_true(i == 0 || bar[-2] < bar[0] || (bar[-2] == bar[0] && bar[-1] <= bar[1]));
            checksum -= hash_of(bar);
        }
        assert_int_equal(checksum, 0);
    }
    tdafeat_diagram_free(diagram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(bars_are_kept_sorted_by_dimension),
        context_test(bad_bars_are_named_and_change_nothing),
        context_test(bars_of_every_spread_are_sorted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
