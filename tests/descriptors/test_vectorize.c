#include <stdlib.h>
#include <string.h>
#include <tdafeat/vectorize.h>

#include "bars.h"

enum {
    MOST_BARS = 90,
    MOST_VALUES = 2000
};

#define EACH_KIND                                                                                  \
    for (tdafeat_vector_kind kind = TDAFEAT_VECTOR_BETTI; kind <= TDAFEAT_VECTOR_IMAGE; kind++)

static tdafeat_vectorizer *on_grid(tdafeat_context *context, tdafeat_vector_kind kind, double start,
                                   double stop, size_t size)
{
    tdafeat_vectorizer *vectorizer = NULL;
    assert_ok(tdafeat_vectorizer_new(context, kind, &vectorizer));
    assert_ok(tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_SCALE, start, stop));
    assert_ok(tdafeat_vectorizer_set_size(vectorizer, TDAFEAT_AXIS_SCALE, size));
    if (kind == TDAFEAT_VECTOR_IMAGE) {
        assert_ok(tdafeat_vectorizer_set_size(vectorizer, TDAFEAT_AXIS_LIFETIME, 5));
        assert_ok(tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_LIFETIME, 0, 4));
        assert_ok(tdafeat_vectorizer_set_sigma(vectorizer, 0.5));
    }
    return vectorizer;
}

static size_t sample(tdafeat_context *context, tdafeat_vectorizer *vectorizer, const bar *bars,
                     size_t count, double *values)
{
    tdafeat_diagram *diagram = diagram_of(context, bars, count);
    size_t length = tdafeat_vectorizer_length(vectorizer);
    assert_true(length <= MOST_VALUES);
    assert_ok(tdafeat_vectorizer_apply(vectorizer, diagram, 0, values, length));
    tdafeat_diagram_free(diagram);
    return length;
}

static int descending(const void *a, const void *b)
{
    return (*(const double *)a < *(const double *)b) - (*(const double *)a > *(const double *)b);
}

/* One value, straight from the definitions. Row r of the tests' images is the lifetime r. */
static double by_definition(tdafeat_vector_kind kind, const bar *bars, size_t count, double power,
                            size_t row, double t)
{
    double tents[MOST_BARS] = {0}, alive = 0, weighted = 0, weights = 0, density = 0;
    for (size_t i = 0; i < count; i++) {
        alive += bars[i].birth <= t && t < bars[i].death;
        double lifetime = bars[i].death - bars[i].birth;
        if (lifetime == 0 || lifetime == INFINITY)
            continue;
        tents[i] = fmax(0, fmin(t - bars[i].birth, bars[i].death - t));
        weighted += pow(lifetime, power) * tents[i];
        weights += pow(lifetime, power);
        density += pow(lifetime, power) * 2 / acos(-1) *
                   exp(-2 * (pow(t - bars[i].birth, 2) + pow((double)row - lifetime, 2)));
    }
    qsort(tents, count, sizeof *tents, descending);
    return (double[]){alive, tents[row], weights > 0 ? weighted / weights : 0, density}[kind];
}

static void every_kind_matches_its_definition_on_every_processor(void **state)
{
    uint64_t seed = 1;
    for (size_t round = 0; round < 150; round++)
        EACH_KIND
        {
            bar bars[MOST_BARS];
            size_t count = random_below(&seed, round % 4 ? MOST_BARS : 4);
            random_bars(&seed, round % N_SHAPES, bars, MOST_BARS);
            bars[2].death = INFINITY;
            double power = (double[]){1, 0, 2, 0.5, 3}[round % 5];
            double values[3][MOST_VALUES], start = round % 7 ? -0.25 : 0.5;
            size_t size = round % 11 < 4 ? 9 : 2 + random_below(&seed, 40);
            size_t layers = 1 + random_below(&seed, 12);
            for (tdafeat_cpu cpu = TDAFEAT_CPU_PLAIN; cpu <= TDAFEAT_CPU_AVX512; cpu++) {
                assert_ok(tdafeat_context_limit_cpu(*state, cpu));
                tdafeat_vectorizer *vectorizer = on_grid(*state, kind, start, start + 2, size);
                if (kind == TDAFEAT_VECTOR_LANDSCAPE)
                    assert_ok(tdafeat_vectorizer_set_layers(vectorizer, layers));
                if (kind >= TDAFEAT_VECTOR_SILHOUETTE)
                    assert_ok(tdafeat_vectorizer_set_power(vectorizer, power));
                size_t length = sample(*state, vectorizer, bars, count, values[cpu]);
                const double *grid = tdafeat_vectorizer_grid(vectorizer, TDAFEAT_AXIS_SCALE, &size);
                for (size_t i = 0; cpu == TDAFEAT_CPU_PLAIN && i < length; i++)
                    assert_close(values[0][i],
                                 by_definition(kind, bars, count, power, i / size, grid[i % size]),
                                 1e-13);
                assert_memory_equal(values[cpu], values[0], length * sizeof(double));
                tdafeat_vectorizer_free(vectorizer);
            }
        }
}

static void curves_are_stable_and_scale_with_the_data(void **state)
{
    uint64_t seed = 2;
    for (size_t round = 0; round < 60; round++) {
        bar bars[MOST_BARS], moved[MOST_BARS], scaled[MOST_BARS];
        random_bars(&seed, round % N_SHAPES, bars, MOST_BARS);
        double scale = round % 2 ? 0x1p600 : 0x1p-600;
        for (size_t i = 0; i < MOST_BARS; i++) {
            moved[i] = (bar){bars[i].birth - 0.01 * random_uniform(&seed),
                             bars[i].death + 0.01 * random_uniform(&seed)};
            scaled[i] = (bar){bars[i].birth * scale, bars[i].death * scale};
        }
        for (tdafeat_vector_kind kind = TDAFEAT_VECTOR_BETTI; kind < TDAFEAT_VECTOR_IMAGE; kind++) {
            double values[MOST_VALUES], near[MOST_VALUES], large[MOST_VALUES];
            tdafeat_vectorizer *vectorizer = on_grid(*state, kind, 0, 2, 50);
            size_t length = sample(*state, vectorizer, bars, MOST_BARS, values);
            sample(*state, vectorizer, moved, MOST_BARS, near);
            assert_ok(tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_SCALE, 0, 2 * scale));
            sample(*state, vectorizer, scaled, MOST_BARS, large);
            for (size_t i = 0; i < length; i++) {
                assert_close(large[i] / (kind == TDAFEAT_VECTOR_BETTI ? 1 : scale), values[i], 0);
                assert_true(kind != TDAFEAT_VECTOR_LANDSCAPE || fabs(near[i] - values[i]) <= 0.01);
            }
            tdafeat_vectorizer_free(vectorizer);
        }
    }
}

static void known_diagrams_give_known_vectors(void **state)
{
    double values[MOST_VALUES];
    tdafeat_vectorizer *betti = on_grid(*state, TDAFEAT_VECTOR_BETTI, 0.5, 2.5, 3);
    sample(*state, betti, BARS({0, 1}, {0, 2}, {0, INFINITY}), values);
    assert_memory_equal(values, ((double[]){3, 2, 1}), 3 * sizeof(double));
    tdafeat_vectorizer_free(betti);

    const double layers[5][8] = {{0, 1, 2, 2, 3, 2, 1, 0}, {0, 1, 2, 1}, {0, 0, 1, 1}};
    tdafeat_vectorizer *landscape = on_grid(*state, TDAFEAT_VECTOR_LANDSCAPE, 0, 7, 8);
    sample(*state, landscape, BARS({0, 4}, {0, 4}, {1, 7}), values);
    assert_memory_equal(values, layers, sizeof layers);
    assert_ok(tdafeat_vectorizer_set_threshold(landscape, 7));
    sample(*state, landscape, BARS({0, 4}, {0, 4}, {1, INFINITY}, {-1, INFINITY}), values);
    assert_memory_equal(values, layers, sizeof layers);
    tdafeat_vectorizer_free(landscape);

    tdafeat_vectorizer *image = on_grid(*state, TDAFEAT_VECTOR_IMAGE, 0, 4, 5);
    assert_ok(tdafeat_vectorizer_set_power(image, 0));
    sample(*state, image, BARS({1, 4}), values);
    assert_close(values[3 * 5 + 1], 2 / acos(-1), 1e-15);
    tdafeat_vectorizer_free(image);
}

static void many_diagrams_give_a_row_each(void **state)
{
    double pairs[] = {1, 3, 0, 2, 0, INFINITY}, values[9];
    const size_t counts[] = {2, 0, 1};
    tdafeat_vectorizer *betti = on_grid(*state, TDAFEAT_VECTOR_BETTI, 0, 2, 3);
    assert_ok(tdafeat_vectorizer_apply_many(betti, pairs, counts, 3, 1, values, 3));
    assert_memory_equal(values, ((double[]){1, 2, 1, 0, 0, 0, 1, 1, 1}), sizeof values);
    pairs[5] = -1;
    assert_int_equal(tdafeat_vectorizer_apply_many(betti, pairs, counts, 3, 1, values, 3),
                     TDAFEAT_ERR_DATA);
    assert_message_has(*state, "diagram 2: bar 0");
    tdafeat_vectorizer_free(betti);
}

static void assert_range(const tdafeat_vectorizer *vectorizer, tdafeat_axis axis, double start,
                         double stop)
{
    size_t count = 0;
    const double *grid = tdafeat_vectorizer_grid(vectorizer, axis, &count);
    assert_close(grid[0], start, 0);
    assert_close(grid[count - 1], stop, 0);
}

static void a_grid_is_fitted_once(void **state)
{
    tdafeat_diagram *early = diagram_of(*state, BARS({1, 3}, {2, 2.5}, {9, 9}));
    tdafeat_diagram *late = diagram_of(*state, BARS({4, 7}, {0.5, INFINITY}));
    tdafeat_diagram *future = diagram_of(*state, BARS({-50, 50}));
    EACH_KIND
    {
        tdafeat_vectorizer *vectorizer = NULL;
        assert_ok(tdafeat_vectorizer_new(*state, kind, &vectorizer));
        assert_ok(
            tdafeat_vectorizer_fit(vectorizer, (const tdafeat_diagram *[]){early, late}, 2, 0));
        assert_ok(tdafeat_vectorizer_fit(vectorizer, (const tdafeat_diagram *[]){future}, 1, 0));
        assert_range(vectorizer, TDAFEAT_AXIS_SCALE, kind == TDAFEAT_VECTOR_BETTI ? 0.5 : 1,
                     kind == TDAFEAT_VECTOR_IMAGE ? 4 : 7);
        if (kind == TDAFEAT_VECTOR_IMAGE)
            assert_range(vectorizer, TDAFEAT_AXIS_LIFETIME, 0, 3);
        tdafeat_vectorizer_free(vectorizer);
    }
    tdafeat_diagram_free(early);
    tdafeat_diagram_free(late);
    tdafeat_diagram_free(future);
}

static void empty_and_infinite_diagrams_give_finite_vectors(void **state)
{
    const bar bars[] = {{0, INFINITY}, {0, 1}, {0, 2}};
    for (size_t count = 0; count <= COUNT_OF(bars); count++)
        EACH_KIND
        {
            tdafeat_diagram *diagram = diagram_of(*state, bars, count);
            tdafeat_vectorizer *vectorizer = NULL;
            assert_ok(tdafeat_vectorizer_new(*state, kind, &vectorizer));
            assert_ok(
                tdafeat_vectorizer_fit(vectorizer, (const tdafeat_diagram *[]){diagram}, 1, 0));
            double values[MOST_VALUES], total = 0;
            size_t length = sample(*state, vectorizer, bars, count, values);
            assert_int_equal(length, ((size_t[]){100, 500, 100, 400})[kind]);
            for (size_t i = 0; i < length; i++)
                total += fabs(values[i]);
            assert_true(isfinite(total));
            assert_int_equal(total > 0, count > (kind == TDAFEAT_VECTOR_BETTI ? 0 : 1));
            tdafeat_vectorizer_free(vectorizer);
            tdafeat_diagram_free(diagram);
        }
}

static void bad_options_and_mismatched_grids_are_refused(void **state)
{
    tdafeat_diagram *diagram = diagram_of(*state, BARS({0, 1e200}));
    tdafeat_vectorizer *vectorizer = NULL;
    double values[MOST_VALUES];
    assert_int_equal(tdafeat_vectorizer_new(*state, 9, &vectorizer), TDAFEAT_ERR_ARGUMENT);
    assert_ok(tdafeat_vectorizer_new(*state, TDAFEAT_VECTOR_BETTI, &vectorizer));
    assert_int_equal(tdafeat_vectorizer_apply(vectorizer, diagram, 0, values, 100),
                     TDAFEAT_ERR_STATE);
    const double ranges[][2] = {{1, 1}, {2, 1}, {0, INFINITY}, {NAN, 1}, {-1e308, 1e308}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_int_equal(tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_SCALE, ranges[i][0],
                                                      ranges[i][1]),
                         TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_vectorizer_set_size(vectorizer, TDAFEAT_AXIS_SCALE, SIZE_MAX),
                     TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_vectorizer_set_size(vectorizer, TDAFEAT_AXIS_LIFETIME, 5),
                     TDAFEAT_ERR_ARGUMENT);
    assert_message_has(*state, "a Betti curve has no lifetime axis");
    assert_ok(tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_SCALE, 0, 1));
    assert_int_equal(tdafeat_vectorizer_apply(vectorizer, diagram, 0, values, 101),
                     TDAFEAT_ERR_CAPACITY);
    assert_message_has(*state, "gives 100 values, not 101");
    tdafeat_vectorizer_free(vectorizer);

    vectorizer = on_grid(*state, TDAFEAT_VECTOR_IMAGE, 0, 1, 5);
    assert_ok(tdafeat_vectorizer_set_power(vectorizer, 2));
    assert_int_equal(tdafeat_vectorizer_apply(vectorizer, diagram, 0, values, 25),
                     TDAFEAT_ERR_NOT_FINITE);
    tdafeat_vectorizer_free(vectorizer);
    tdafeat_diagram_free(diagram);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(every_kind_matches_its_definition_on_every_processor),
        context_test(curves_are_stable_and_scale_with_the_data),
        context_test(known_diagrams_give_known_vectors),
        context_test(many_diagrams_give_a_row_each),
        context_test(a_grid_is_fitted_once),
        context_test(empty_and_infinite_diagrams_give_finite_vectors),
        context_test(bad_options_and_mismatched_grids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
