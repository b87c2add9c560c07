#include <stdlib.h>
#include <string.h>
#include <tdafeat/distance.h>

#include "bars.h"

enum {
    MOST = 200
};

/* Orders stand for the kinds too. */
#define BOTTLENECK INFINITY
#define SLICED 0.0
static const double all_orders[] = {BOTTLENECK, 1, 2, 1.5, 7, SLICED};

static tdafeat_distance *distance_of(tdafeat_context *context, double order)
{
    tdafeat_distance *distance = NULL;
    tdafeat_distance_kind kind = order == BOTTLENECK ? TDAFEAT_DISTANCE_BOTTLENECK
                                 : order == SLICED   ? TDAFEAT_DISTANCE_SLICED
                                                     : TDAFEAT_DISTANCE_WASSERSTEIN;
    assert_ok(tdafeat_distance_new(context, kind, &distance));
    if (kind == TDAFEAT_DISTANCE_WASSERSTEIN)
        assert_ok(tdafeat_distance_set_order(distance, order));
    return distance;
}

static double measure(tdafeat_context *context, double order, const bar *a, size_t n, const bar *b,
                      size_t m)
{
    tdafeat_distance *distance = distance_of(context, order);
    tdafeat_diagram *first = diagram_of(context, a, n), *second = diagram_of(context, b, m);
    double result = NAN;
    assert_ok(tdafeat_distance_between(distance, first, second, 0, &result));
    tdafeat_diagram_free(first);
    tdafeat_diagram_free(second);
    tdafeat_distance_free(distance);
    return result;
}

/* Between slots of the usual square problem, where those past the bars are the diagonal. */
static double slot_gap(const bar *a, size_t n, const bar *b, size_t m, size_t i, size_t j)
{
    if (i < n && j < m)
        return fmax(fabs(a[i].birth - b[j].birth), fabs(a[i].death - b[j].death));
    return i < n ? (a[i].death - a[i].birth) / 2 : j < m ? (b[j].death - b[j].birth) / 2 : 0;
}

/* The p-norm of two numbers, with no power that could overflow. */
static double combine(double x, double y, double order)
{
    double high = fmax(x, y);
    return high == 0 || order == BOTTLENECK
               ? high
               : high * pow(1 + pow(fmin(x, y) / high, order), 1 / order);
}

static double best_of_all_matchings(const bar *a, size_t n, const bar *b, size_t m, double order,
                                    unsigned used)
{
    double best = 0;
    if (n == 0) {
        for (size_t j = 0; j < m; j++)
            if (!(used >> j & 1))
                best = combine(best, slot_gap(a, 0, b, m, 0, j), order);
        return best;
    }
    best = INFINITY;
    for (size_t j = 0; j <= m; j++)
        if (j == m || !(used >> j & 1))
            best =
                fmin(best, combine(slot_gap(a, n, b, m, 0, j),
                                   best_of_all_matchings(a + 1, n - 1, b, m, order, used | 1U << j),
                                   order));
    return best;
}

/* The Hungarian method on a dense matrix. */
static double cheapest_assignment(const double *cost, size_t size)
{
    double u[2 * MOST + 1] = {0}, v[2 * MOST + 1] = {0}, slack[2 * MOST + 1], total = 0;
    size_t owner[2 * MOST + 1] = {0}, before[2 * MOST + 1] = {0};
    for (size_t row = 1; row <= size; row++) {
        bool seen[2 * MOST + 1] = {0};
        size_t at = 0;
        for (size_t j = 0; j <= size; j++)
            slack[j] = INFINITY;
        for (owner[0] = row; owner[at] != 0;) {
            seen[at] = true;
            size_t i = owner[at], next = 0;
            for (size_t j = 1; j <= size; j++) {
                double reduced = cost[(i - 1) * size + j - 1] - u[i] - v[j];
                if (!seen[j] && reduced < slack[j]) {
                    slack[j] = reduced;
                    before[j] = at;
                }
                if (!seen[j] && (next == 0 || slack[j] < slack[next]))
                    next = j;
            }
            double step = slack[next];
            for (size_t j = 0; j <= size; j++) {
                u[owner[j]] += seen[j] ? step : 0;
                v[j] -= seen[j] ? step : 0;
                slack[j] -= step;
            }
            at = next;
        }
        for (; at != 0; at = before[at])
            owner[at] = owner[before[at]];
    }
    for (size_t j = 1; j <= size; j++)
        total += cost[(owner[j] - 1) * size + j - 1];
    return total;
}

/* With an order, the least sum of powers; without, the fewest gaps above the radius. */
static double dense_optimum(const bar *a, size_t n, const bar *b, size_t m, double order,
                            double radius)
{
    size_t size = n + m;
    double *cost = test_malloc((size * size + 1) * sizeof *cost);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++) {
            double gap = slot_gap(a, n, b, m, i, j);
            cost[i * size + j] = order > 0 ? pow(gap, order) : gap > radius;
        }
    double total = cheapest_assignment(cost, size);
    test_free(cost);
    return total;
}

static void small_diagrams_match_the_best_of_all_matchings(void **state)
{
    const double orders[] = {BOTTLENECK, 1, 2, 1.5, 3, 40, 5000};
    uint64_t seed = 1;
    for (size_t round = 0; round < 4200; round++) {
        bar a[5], b[5];
        size_t n = random_below(&seed, 6), m = random_below(&seed, 6);
        random_bars(&seed, round % N_SHAPES, a, n);
        random_bars(&seed, round % N_SHAPES, b, m);
        double order = orders[round % COUNT_OF(orders)];
        assert_close(measure(*state, order, a, n, b, m),
                     best_of_all_matchings(a, n, b, m, order, 0), order == BOTTLENECK ? 0 : 1e-13);
    }
}

static void larger_diagrams_match_the_hungarian_method(void **state)
{
    uint64_t seed = 2;
    for (size_t round = 0; round < 120; round++) {
        bar a[MOST], b[MOST];
        size_t limit = round < 12 ? MOST : 60, n = 1 + random_below(&seed, limit);
        size_t m = round / N_SHAPES % 2 ? n : 1 + random_below(&seed, limit);
        random_bars(&seed, round % N_SHAPES, a, n);
        random_bars(&seed, (round % 5 ? round : round + 1) % N_SHAPES, b, m);
        const double orders[] = {1, 2, 2.5};
        for (size_t i = 0; i < COUNT_OF(orders); i++)
            assert_close(pow(measure(*state, orders[i], a, n, b, m), orders[i]),
                         dense_optimum(a, n, b, m, orders[i], 0), 1e-11);
        double radius = measure(*state, BOTTLENECK, a, n, b, m);
        assert_true(dense_optimum(a, n, b, m, 0, radius) == 0);
        assert_true(radius == 0 || dense_optimum(a, n, b, m, 0, nextafter(radius, 0)) > 0);
    }
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void project(const bar *own, size_t n, const bar *other, size_t m, double angle, double *out)
{
    for (size_t i = 0; i < n; i++)
        out[i] = own[i].birth * cos(angle) + own[i].death * sin(angle);
    for (size_t j = 0; j < m; j++)
        out[n + j] = (other[j].birth + other[j].death) / 2 * (cos(angle) + sin(angle));
    qsort(out, n + m, sizeof *out, compare_numbers);
}

static void sliced_matches_its_definition(void **state)
{
    uint64_t seed = 3;
    for (size_t round = 0; round < 120; round++) {
        bar a[MOST], b[MOST];
        size_t n = random_below(&seed, MOST), m = random_below(&seed, round % 5 ? MOST : 3);
        random_bars(&seed, round % N_SHAPES, a, n);
        random_bars(&seed, round % N_SHAPES, b, m);
        a[0] = (bar){0, round % 7 ? 1 : 1000};
        double first[2 * MOST], second[2 * MOST], expected = 0;
        for (int k = 0; k < 10; k++) {
            project(a, n, b, m, acos(-1) * (k / 10.0 - 0.5), first);
            project(b, m, a, n, acos(-1) * (k / 10.0 - 0.5), second);
            for (size_t i = 0; i < n + m; i++)
                expected += fabs(first[i] - second[i]) / 10;
        }
        assert_close(measure(*state, SLICED, a, n, b, m), expected, 1e-12);
    }
}

static void distances_are_symmetric_and_obey_the_triangle_inequality(void **state)
{
    uint64_t seed = 4;
    for (size_t round = 0; round < 360; round++) {
        bar a[40], b[40], c[40];
        size_t n = random_below(&seed, 41), m = round % 2 ? n : random_below(&seed, 41);
        random_bars(&seed, random_below(&seed, N_SHAPES), a, n);
        random_bars(&seed, random_below(&seed, N_SHAPES), b, m);
        random_bars(&seed, random_below(&seed, N_SHAPES), c, 40);
        double order = all_orders[round / 2 % COUNT_OF(all_orders)];
        double direct = measure(*state, order, a, n, b, m);
        assert_close(measure(*state, order, b, m, a, n), direct, 0);
        assert_close(measure(*state, order, a, n, a, n), 0, 0);
        double detour = measure(*state, order, a, n, c, 40) + measure(*state, order, c, 40, b, m);
        assert_true(direct <= detour * (1 + 1e-12));
    }
}

static void distances_scale_with_the_data_on_every_processor(void **state)
{
    uint64_t seed = 5;
    for (size_t round = 0; round < N_SHAPES * COUNT_OF(all_orders); round++) {
        bar bars[2 * MOST], scaled[2 * MOST];
        random_bars(&seed, round % N_SHAPES, bars, COUNT_OF(bars));
        double order = all_orders[round / N_SHAPES];
        double expected = measure(*state, order, bars, MOST, bars + MOST, MOST);
        for (tdafeat_cpu cpu = TDAFEAT_CPU_PLAIN; cpu <= TDAFEAT_CPU_AVX512; cpu++) {
            double scale = cpu == TDAFEAT_CPU_AVX2 ? 0x1p-700 : 0x1p700;
            for (size_t i = 0; i < COUNT_OF(bars); i++)
                scaled[i] = (bar){bars[i].birth * scale, bars[i].death * scale};
            assert_ok(tdafeat_context_limit_cpu(*state, cpu));
            assert_close(measure(*state, order, bars, MOST, bars + MOST, MOST), expected, 0);
            assert_close(measure(*state, order, scaled, MOST, scaled + MOST, MOST) / scale,
                         expected, 1e-12);
        }
    }
}

/* Costs of 1e-9 to the eighth power, beside lifetimes of 1. */
static void a_tiny_change_keeps_its_precision_at_any_order(void **state)
{
    uint64_t seed = 6;
    for (shape kind = FAR_FROM_DIAGONAL; kind <= BORN_TOGETHER; kind++) {
        bar a[MOST], b[MOST];
        random_bars(&seed, kind, a, MOST);
        for (size_t i = 0; i < MOST; i++)
            b[i] = (bar){a[i].birth, a[i].death + 1e-9 * random_uniform(&seed)};
        const double orders[] = {1, 2, 8, BOTTLENECK};
        for (size_t k = 0; k < COUNT_OF(orders); k++) {
            double expected = 0;
            for (size_t i = 0; i < MOST; i++)
                expected = combine(expected, b[i].death - a[i].death, orders[k]);
            assert_close(measure(*state, orders[k], a, MOST, b, MOST) / expected, 1, 1e-12);
        }
    }
}

static void infinite_bars_match_by_birth(void **state)
{
    for (size_t i = 0; i < COUNT_OF(all_orders); i++) {
        double order = all_orders[i];
        assert_close(measure(*state, order, BARS({0, INFINITY}, {1, 3}), BARS({0, 9}, {1, 3})),
                     INFINITY, 0);
        assert_close(
            measure(*state, order, BARS({0, INFINITY}, {1, 3}), BARS({2, INFINITY}, {1, 3})), 2, 0);
    }
    assert_close(measure(*state, 2, BARS({5, INFINITY}, {0, INFINITY}, {0, 24}),
                         BARS({3, INFINITY}, {9, INFINITY})),
                 13, 0);
}

static void repeated_lone_and_diagonal_bars_count_properly(void **state)
{
    const double orders[] = {BOTTLENECK, 1, 2}, repeated[] = {3, 6, sqrt(18)};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        assert_close(measure(*state, orders[i], BARS({2, 8}, {2, 8}, {2, 8}), BARS({2, 8})),
                     repeated[i], 0);
        assert_close(measure(*state, orders[i], BARS({6, 7}), NO_BARS), 0.5, 0);
        assert_close(measure(*state, orders[i], NO_BARS, NO_BARS), 0, 0);
        assert_close(measure(*state, orders[i], BARS({3, 3}, {1, 5}), BARS({1, 5})), 0, 0);
    }
}

static void a_threshold_cuts_all_but_the_oldest_infinite_bar(void **state)
{
    tdafeat_diagram *a = diagram_of(*state, BARS({0, INFINITY}, {0, INFINITY}, {0, 9}));
    tdafeat_diagram *b = diagram_of(*state, BARS({0, INFINITY}, {0, 3.5}, {0, 9}));
    tdafeat_distance *distance = distance_of(*state, BOTTLENECK);
    double result = NAN;
    assert_ok(tdafeat_distance_set_threshold(distance, 4));
    assert_ok(tdafeat_distance_between(distance, a, b, 0, &result));
    assert_close(result, 0.5, 0);
    tdafeat_distance_free(distance);
    tdafeat_diagram_free(a);
    tdafeat_diagram_free(b);
}

static int always(void *user)
{
    (void)user;
    return 1;
}

static void failures_say_why_and_leave_the_handle_usable(void **state)
{
    uint64_t seed = 7;
    bar bars[2 * MOST];
    random_bars(&seed, FAR_FROM_DIAGONAL, bars, COUNT_OF(bars));
    tdafeat_diagram *a = diagram_of(*state, bars, MOST), *b = diagram_of(*state, bars + MOST, MOST);
    tdafeat_diagram *low = diagram_of(*state, BARS({-1e308, INFINITY}));
    tdafeat_diagram *high = diagram_of(*state, BARS({1e308, INFINITY}));
    for (size_t i = 0; i < COUNT_OF(all_orders); i++) {
        double result = NAN,
               expected = measure(*state, all_orders[i], bars, MOST, bars + MOST, MOST);
        tdafeat_distance *distance = distance_of(*state, all_orders[i]);
        assert_int_equal(tdafeat_distance_set_order(distance, 0.5), TDAFEAT_ERR_ARGUMENT);
        assert_int_equal(tdafeat_distance_set_order(distance, NAN), TDAFEAT_ERR_ARGUMENT);
        assert_int_equal(tdafeat_distance_set_directions(distance, 0), TDAFEAT_ERR_ARGUMENT);
        assert_int_equal(tdafeat_distance_between(distance, low, high, 0, &result),
                         TDAFEAT_ERR_NOT_FINITE);
        assert_message_has(*state, "overflows");
        tdafeat_status status = TDAFEAT_ERR_MEMORY;
        for (size_t room = 0; status == TDAFEAT_ERR_MEMORY; room += 512) {
            tdafeat_context_set_memory_limit(*state, tdafeat_context_memory_used(*state) + room);
            status = tdafeat_distance_between(distance, a, b, 0, &result);
        }
        assert_close(result, expected, 0);
        tdafeat_context_set_memory_limit(*state, 0);
        tdafeat_context_set_cancel(*state, always, NULL);
        assert_int_equal(tdafeat_distance_between(distance, a, b, 0, &result),
                         TDAFEAT_ERR_CANCELLED);
        tdafeat_context_set_cancel(*state, NULL, NULL);
        assert_ok(tdafeat_distance_between(distance, b, a, 0, &result));
        assert_close(result, expected, 0);
        tdafeat_distance_free(distance);
    }
    tdafeat_diagram_free(a);
    tdafeat_diagram_free(b);
    tdafeat_diagram_free(low);
    tdafeat_diagram_free(high);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(small_diagrams_match_the_best_of_all_matchings),
        context_test(larger_diagrams_match_the_hungarian_method),
        context_test(sliced_matches_its_definition),
        context_test(distances_are_symmetric_and_obey_the_triangle_inequality),
        context_test(distances_scale_with_the_data_on_every_processor),
        context_test(a_tiny_change_keeps_its_precision_at_any_order),
        context_test(infinite_bars_match_by_birth),
        context_test(repeated_lone_and_diagonal_bars_count_properly),
        context_test(a_threshold_cuts_all_but_the_oldest_infinite_bar),
        context_test(failures_say_why_and_leave_the_handle_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
