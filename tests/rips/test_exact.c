/* The engine against the textbook reduction, bit for bit, through every entry and CPU path. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "oracle.h"
#include "shapes.h"

/* The most points for which the oracle is quick, by homology dimension. */
static const size_t small_sizes[] = {40, 26, 18, 14, 13, 13};

typedef enum entry_point {
    POINTS,
    MATRIX,
    LOWER,
    SPARSE
} entry_point;

typedef struct input {
    entry_point entry;
    size_t n_points;
    size_t n_coordinates;
    double *points;
    double *matrix;
} input;

static void require_edge(const trial *t, const input *in, const size_t *ends, double length)
{
    require(t, ends[0] < ends[1] && ends[1] < in->n_points);
    require(t, in->matrix[ends[0] * in->n_points + ends[1]] == length);
}

static void require_true_edges(const trial *t, const input *in)
{
    bool *has_bar = zeroed(in->n_points, sizeof(bool));
    for (size_t homology = 0; homology <= t->options.max_homology; homology++) {
        const double *bars = tdafeat_diagram_bars(t->actual, homology);
        const size_t *edges = tdafeat_diagram_edges(t->actual, homology);
        for (size_t i = 0; i < tdafeat_diagram_count(t->actual, homology); i++) {
            const size_t *birth = edges + 4 * i, *death = birth + 2;
            if (homology == 0) {
                require(t, birth[0] == birth[1] && birth[0] < in->n_points && !has_bar[birth[0]]);
                has_bar[birth[0]] = true;
            } else {
                require_edge(t, in, birth, bars[2 * i]);
            }
            if (isinf(bars[2 * i + 1]))
                require(t, death[0] == TDAFEAT_NO_POINT && death[1] == TDAFEAT_NO_POINT);
            else
                require_edge(t, in, death, bars[2 * i + 1]);
        }
    }
    free(has_bar);
}

static uint64_t digest_of_edges(const tdafeat_diagram *diagram)
{
    uint64_t digest = 0;
    for (size_t homology = 0; homology < tdafeat_diagram_dimensions(diagram); homology++)
        for (size_t i = 0; i < 4 * tdafeat_diagram_count(diagram, homology); i++) {
            digest ^= tdafeat_diagram_edges(diagram, homology)[i];
            digest = random_bits(&digest);
        }
    return digest;
}

static tdafeat_status compute(trial *t, tdafeat_rips *rips, const input *in)
{
    if (in->entry == POINTS)
        return tdafeat_rips_points(rips, in->points, in->n_points, in->n_coordinates, t->actual);
    if (in->entry == MATRIX)
        return tdafeat_rips_matrix(rips, in->matrix, in->n_points, t->actual);
    if (in->entry == LOWER) {
        double *lower = lower_triangle(in->matrix, in->n_points);
        tdafeat_status status = tdafeat_rips_lower(rips, lower, in->n_points, t->actual);
        free(lower);
        return status;
    }
    graph edges = draw_edge_list(t, in->matrix, in->n_points, NULL);
    tdafeat_status status = tdafeat_rips_sparse(rips, edges.from, edges.to, edges.lengths,
                                                edges.n_edges, in->n_points, t->actual);
    graph_free(&edges);
    return status;
}

static void expect_the_oracle(trial *t, const input *in)
{
    tdf_rips_options options = t->options;
    if (options.noise_floor == TDAFEAT_NOISE_FLOOR_AUTO)
        options.noise_floor =
            in->entry == POINTS
                ? oracle_floor_of_points(in->points, in->n_points, in->n_coordinates)
                : oracle_floor_of_matrix(in->matrix, in->n_points, options.threshold);
    oracle_diagram(in->matrix, in->n_points, &options, t->expected);
}

/* Checks every CPU path, one of them with threads, and frees the input. */
static void check(trial *t, input *in)
{
    describe(t, "entry %d", (int)in->entry);
    expect_the_oracle(t, in);
    uint64_t digest = 0;
    for (int cpu = TDAFEAT_CPU_PLAIN; cpu <= TDAFEAT_CPU_AVX512; cpu++) {
        if (!use_cpu(t->context, cpu))
            break;
        bool threaded = t->seed % 3 == (uint64_t)cpu;
        assert_ok(tdafeat_context_set_threads(t->context, threaded ? 2 + t->seed % 2 : 1));
        tdafeat_rips *rips = new_rips(t->context, &t->options);
        require(t, compute(t, rips, in) == TDAFEAT_OK);
        require_equal_bars(t);
        require_true_edges(t, in);
        require(t, cpu == TDAFEAT_CPU_PLAIN || digest == digest_of_edges(t->actual));
        digest = digest_of_edges(t->actual);
        tdafeat_rips_free(rips);
    }
    free(in->points);
    free(in->matrix);
}

static double any_entry(trial *t, const input *in)
{
    return in->matrix[random_below(&t->random, in->n_points * in->n_points)];
}

/* A threshold is exactly the length of an edge, where an error of one bit would show. */
static void draw_limits(trial *t, const input *in)
{
    if (one_in(t, 3))
        t->options.threshold = any_entry(t, in);
    double length = any_entry(t, in);
    if (one_in(t, 20) && isfinite(length))
        t->options.noise_floor = length / 8;
}

static input draw_points(trial *t, size_t max_homology, size_t n_points)
{
    draw_options(t, max_homology);
    input in = {POINTS, n_points, draw_n_coordinates(t), NULL, NULL};
    in.points = draw_cloud(t, n_points, in.n_coordinates);
    in.matrix = oracle_distances(in.points, n_points, in.n_coordinates, t->options.metric);
    if (one_in(t, 4))
        in.entry = (entry_point)draw_between(t, MATRIX, SPARSE);
    draw_limits(t, &in);
    return in;
}

static input draw_distances(trial *t, size_t max_homology, size_t n_points, double density)
{
    draw_options(t, max_homology);
    input in = {(entry_point)draw_between(t, MATRIX, SPARSE), n_points, 0, NULL, NULL};
    in.matrix = draw_matrix(t, n_points, density);
    draw_limits(t, &in);
    return in;
}

static void small_cloud(trial *t)
{
    size_t homology = one_in(t, 2) ? 2 : draw_between(t, 0, 5);
    input in = draw_points(t, homology, draw_between(t, 1, small_sizes[homology]));
    check(t, &in);
}

static void small_matrix(trial *t)
{
    size_t homology = draw_between(t, 0, 5), n_points = draw_between(t, 1, small_sizes[homology]);
    double density = one_in(t, 2) ? 1.0 : sqrt(random_uniform(&t->random));
    input in = draw_distances(t, homology, n_points, density);
    check(t, &in);
}

static size_t draw_medium_size(trial *t, size_t homology)
{
    static const size_t least[] = {200, 70, 40, 22}, most[] = {600, 200, 70, 34};
    size_t n_points = draw_between(t, least[homology], most[homology]);
    return one_in(t, 2) ? n_points : least[homology] + (n_points - least[homology]) / 3;
}

static void medium_cloud(trial *t)
{
    size_t homology = one_in(t, 2) ? 2 : draw_between(t, 0, 3);
    input in = draw_points(t, homology, draw_medium_size(t, homology));
    check(t, &in);
}

static void medium_matrix(trial *t)
{
    size_t homology = draw_between(t, 1, 3), n_points = draw_medium_size(t, homology) * 2 / 3;
    input in = draw_distances(t, homology, n_points, one_in(t, 2) ? 1.0 : 0.8);
    check(t, &in);
}

/* The longest threshold, among some tried, that leaves no point more than `degree` edges. */
static double threshold_for_degree(trial *t, const input *in, size_t degree)
{
    double threshold = -1.0;
    for (int attempt = 0; attempt < 200; attempt++) {
        double length = attempt ? any_entry(t, in) : 0.0;
        bool fits = length > threshold;
        for (size_t i = 0; fits && i < in->n_points; i++) {
            size_t count = 0;
            for (size_t j = 0; j < in->n_points; j++)
                count += in->matrix[i * in->n_points + j] <= length;
            fits = count <= degree;
        }
        threshold = fits ? length : threshold;
    }
    return threshold;
}

static void large_cloud_with_few_edges(trial *t)
{
    size_t homology = draw_between(t, 1, 4);
    input in = draw_points(t, homology, draw_between(t, 100, 400));
    t->options.threshold = threshold_for_degree(t, &in, 64 / homology);
    if (t->options.threshold < 0.0) { /* copies of a point have too many simplices at any scale */
        t->options.threshold = 0.0;
        t->options.max_homology = 0;
    }
    check(t, &in);
}

static void large_graph(trial *t)
{
    size_t homology = draw_between(t, 1, 5), n_points = draw_between(t, 50, 250);
    input in = draw_distances(t, homology, n_points, (double)draw_between(t, 1, 16) / n_points);
    check(t, &in);
}

static void add_lone_points(trial *t, size_t count)
{
    size_t known = tdafeat_diagram_count(t->expected, 0);
    double *pairs = zeroed(known + count, 2 * sizeof(double));
    memcpy(pairs, tdafeat_diagram_bars(t->expected, 0), known * 2 * sizeof(double));
    for (size_t i = known; i < known + count; i++)
        pairs[2 * i + 1] = INFINITY;
    assert_ok(tdafeat_diagram_set_bars(t->expected, 0, pairs, known + count));
    free(pairs);
}

static void scattered_graph(trial *t)
{
    size_t homology = draw_between(t, 1, 5), names[40];
    input in = draw_distances(t, homology, draw_between(t, 2, small_sizes[homology]), 0.9);
    size_t spacing = draw_between(t, 2, one_in(t, 10) ? 6000 : 200);
    for (size_t i = 0; i < in.n_points; i++)
        names[i] = i * spacing + random_below(&t->random, spacing);
    expect_the_oracle(t, &in);
    add_lone_points(t, in.n_points * (spacing - 1));
    graph edges = draw_edge_list(t, in.matrix, in.n_points, names);
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    require(t, tdafeat_rips_sparse(rips, edges.from, edges.to, edges.lengths, edges.n_edges,
                                   in.n_points * spacing, t->actual) == TDAFEAT_OK);
    require_equal_bars(t);
    for (size_t k = 1; k <= homology; k++)
        for (size_t i = 0; i < tdafeat_diagram_count(t->actual, k); i++) {
            const size_t *birth = tdafeat_diagram_edges(t->actual, k) + 4 * i;
            size_t ends[2] = {birth[0] / spacing, birth[1] / spacing};
            require_edge(t, &in, ends, tdafeat_diagram_bars(t->actual, k)[2 * i]);
            require(t, names[ends[0]] == birth[0] && names[ends[1]] == birth[1]);
        }
    tdafeat_rips_free(rips);
    graph_free(&edges);
    free(in.matrix);
}

static void reused_handle(trial *t)
{
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    for (int round = 0; round < 12; round++) {
        t->input[0] = '\0';
        t->options = tdf_rips_default_options();
        size_t homology = draw_between(t, 0, 3);
        size_t n_points = draw_between(t, 1, homology ? small_sizes[homology] : 150);
        input in = one_in(t, 2) ? draw_points(t, homology, n_points)
                                : draw_distances(t, homology, n_points, 0.9);
        expect_the_oracle(t, &in);
        configure_rips(rips, &t->options);
        require(t, compute(t, rips, &in) == TDAFEAT_OK);
        require_equal_bars(t);
        require_true_edges(t, &in);
        free(in.points);
        free(in.matrix);
    }
    tdafeat_rips_free(rips);
}

/* Too large for the oracle. A matrix has no geometry to take shortcuts by, and another order of the
 * points breaks every tie differently, so agreement between the two is no accident. */
static void large_cloud(trial *t)
{
    size_t homology = draw_between(t, 1, 2), n = draw_between(t, 260, 1000 / homology);
    input in = draw_points(t, homology, n);
    t->options.noise_floor = 0.0;
    double *reversed = zeroed(n * n, sizeof(double));
    for (size_t i = 0; i < n * n; i++)
        reversed[i] = in.matrix[n * n - 1 - i];
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    require(t, tdafeat_rips_matrix(rips, reversed, n, t->expected) == TDAFEAT_OK);
    assert_ok(tdafeat_context_set_threads(t->context, 1 + t->seed % 3));
    require(t, tdafeat_rips_points(rips, in.points, n, in.n_coordinates, t->actual) == TDAFEAT_OK);
    require_equal_bars(t);
    require_true_edges(t, &in);
    tdafeat_rips_free(rips);
    free(reversed);
    free(in.points);
    free(in.matrix);
}

/* Chooses farthest points, and returns how far the worst point then is from them. */
static double choose_landmarks(const input *in, size_t count, size_t *chosen)
{
    double radius = 0.0;
    chosen[0] = 0;
    for (size_t known = 1; known <= count; known++) {
        radius = -1.0;
        for (size_t i = 0; i < in->n_points; i++) {
            double nearest = INFINITY;
            for (size_t k = 0; k < known; k++)
                nearest = fmin(nearest, in->matrix[i * in->n_points + chosen[k]]);
            chosen[known] = nearest > radius ? i : chosen[known];
            radius = fmax(radius, nearest);
        }
    }
    return radius;
}

static void landmarks(trial *t)
{
    enum {
        MOST = 24
    };
    draw_options(t, draw_between(t, 0, 2));
    t->options.noise_floor = 0.0;
    input in = {(entry_point)draw_between(t, POINTS, LOWER), draw_between(t, 1, 150), 3, NULL,
                NULL};
    in.points = draw_generic_cloud(t, in.n_points, in.n_coordinates);
    in.matrix = oracle_distances(in.points, in.n_points, in.n_coordinates, t->options.metric);
    size_t asked = draw_between(t, 1, MOST), count = asked < in.n_points ? asked : in.n_points;
    size_t chosen[MOST + 1];
    double radius = choose_landmarks(&in, count, chosen), among[MOST * MOST];
    for (size_t i = 0; i < count * count; i++)
        among[i] = in.matrix[chosen[i / count] * in.n_points + chosen[i % count]];
    oracle_diagram(among, count, &t->options, t->expected);

    tdafeat_rips *rips = new_rips(t->context, &t->options);
    assert_ok(tdafeat_rips_set_landmarks(rips, asked));
    require(t, compute(t, rips, &in) == TDAFEAT_OK);
    require_equal_bars(t);
    require_true_edges(t, &in);
    require(t, tdafeat_rips_error_bound(rips) == 2 * radius);
    assert_ok(tdafeat_rips_set_landmarks(rips, 0));
    require(t, compute(t, rips, &in) == TDAFEAT_OK);
    require(t, tdafeat_rips_error_bound(rips) == 0.0);
    require(t, tdafeat_diagram_count(t->actual, 0) == in.n_points);
    tdafeat_rips_free(rips);
    free(in.points);
    free(in.matrix);
}

TRIALS(small_clouds_equal_the_oracle, 4000, small_cloud)
TRIALS(small_matrices_equal_the_oracle, 2000, small_matrix)
TRIALS(medium_clouds_equal_the_oracle, 40, medium_cloud)
TRIALS(medium_matrices_equal_the_oracle, 16, medium_matrix)
TRIALS(large_clouds_under_a_threshold_equal_the_oracle, 40, large_cloud_with_few_edges)
TRIALS(large_graphs_equal_the_oracle, 60, large_graph)
TRIALS(large_clouds_equal_their_reversed_matrices, 10, large_cloud)
TRIALS(lone_points_only_add_infinite_bars, 150, scattered_graph)
TRIALS(a_handle_remembers_nothing_of_earlier_inputs, 40, reused_handle)
TRIALS(landmarks_are_farthest_points_and_report_their_bound, 100, landmarks)

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(small_clouds_equal_the_oracle),
        context_test(small_matrices_equal_the_oracle),
        context_test(medium_clouds_equal_the_oracle),
        context_test(medium_matrices_equal_the_oracle),
        context_test(large_clouds_under_a_threshold_equal_the_oracle),
        context_test(large_graphs_equal_the_oracle),
        context_test(large_clouds_equal_their_reversed_matrices),
        context_test(lone_points_only_add_infinite_bars),
        context_test(a_handle_remembers_nothing_of_earlier_inputs),
        context_test(landmarks_are_farthest_points_and_report_their_bound),
    };
    select_tests();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
