/* Diagrams known by hand, and inputs that must be refused. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "oracle.h"
#include "shapes.h"

/* Four corners, then three copies of them. */
static const double rectangle[] = {0, 0, 3, 0, 3, 4, 0, 4, 0, 0, 3, 4, 0, 0};

static tdafeat_rips *rips;
static tdafeat_diagram *diagram;

static int open_handles(void **state)
{
    return open_context(state) || tdafeat_rips_new(*state, &rips) ||
           tdafeat_diagram_new(*state, &diagram) || tdafeat_rips_set_max_homology(rips, 2);
}

static int close_handles(void **state)
{
    tdafeat_diagram_free(diagram);
    tdafeat_rips_free(rips);
    return close_context(state);
}

#define handle_test(function) cmocka_unit_test_setup_teardown(function, open_handles, close_handles)

static void assert_bars(size_t homology, const char *expected)
{
    char text[400] = "";
    const double *bars = tdafeat_diagram_bars(diagram, homology);
    for (size_t i = 0; i < tdafeat_diagram_count(diagram, homology); i++)
        (void)snprintf(text + strlen(text), sizeof text - strlen(text), "[%.16g,%.16g)",
                       bars[2 * i], bars[2 * i + 1]);
    assert_string_equal(text, expected);
}

static void assert_diagram(const char *h0, const char *h1, const char *h2)
{
    assert_bars(0, h0);
    assert_bars(1, h1);
    assert_bars(2, h2);
}

/* The call says why it failed and leaves no bars, and the handles still work. */
static void assert_refused(void **state, tdafeat_status status, tdafeat_status expected,
                           const char *words)
{
    assert_int_equal(status, expected);
    assert_message_has(*state, words);
    assert_diagram("", "", "");
    assert_ok(tdafeat_rips_points(rips, rectangle, 4, 2, diagram));
    assert_bars(1, "[4,5)");
}

static void a_rectangle_has_one_loop_however_often_its_corners_repeat(void **state)
{
    (void)state;
    for (size_t n_points = 4; n_points <= 7; n_points++) {
        assert_ok(tdafeat_rips_points(rips, rectangle, n_points, 2, diagram));
        assert_diagram("[0,3)[0,3)[0,4)[0,inf)", "[4,5)", "");
    }
}

static void bars_alive_at_the_threshold_are_infinite(void **state)
{
    (void)state;
    assert_ok(tdafeat_rips_set_threshold(rips, 2));
    assert_ok(tdafeat_rips_points(rips, rectangle, 4, 2, diagram));
    assert_diagram("[0,inf)[0,inf)[0,inf)[0,inf)", "", "");
    assert_ok(tdafeat_rips_set_threshold(rips, 3));
    assert_ok(tdafeat_rips_points(rips, rectangle, 4, 2, diagram));
    assert_diagram("[0,3)[0,3)[0,inf)[0,inf)", "", "");
    assert_ok(tdafeat_rips_set_threshold(rips, 4.5));
    assert_ok(tdafeat_rips_points(rips, rectangle, 4, 2, diagram));
    assert_diagram("[0,3)[0,3)[0,4)[0,inf)", "[4,inf)", "");
}

static void tiny_wide_and_square_clouds_are_rows_of_points(void **state)
{
    (void)state;
    assert_ok(tdafeat_rips_points(rips, (double[]){7, 7}, 1, 2, diagram));
    assert_diagram("[0,inf)", "", "");
    assert_ok(tdafeat_rips_points(rips, (double[]){1, 4}, 2, 1, diagram));
    assert_diagram("[0,3)[0,inf)", "", "");
    const double wide[] = {0, 0, 0, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1, 1, 3};
    assert_ok(tdafeat_rips_points(rips, wide, 3, 5, diagram));
    assert_diagram("[0,2)[0,3)[0,inf)", "", "");
    assert_ok(tdafeat_rips_points(rips, (double[]){0, 3, 3, 0}, 2, 2, diagram));
    assert_diagram("[0,4.242640687119285)[0,inf)", "", "");
}

static void a_huge_entry_beyond_the_threshold_erases_no_bar(void **state)
{
    (void)state;
    assert_ok(tdafeat_rips_set_threshold(rips, 10));
    assert_ok(tdafeat_rips_lower(rips, (double[]){1, 5, 1, 3, 1e300, 2}, 4, diagram));
    assert_diagram("[0,1)[0,1)[0,2)[0,inf)", "[3,5)", "");
}

/* Two hubs over a path whose points are numbered in a scattered order, then the edge between them.
 */
static void a_long_thin_link_is_one_component(void **state)
{
    enum {
        PATH = 5003,
        N_EDGES = 3 * PATH
    };
    static size_t from[N_EDGES], to[N_EDGES];
    static double lengths[N_EDGES];
    for (size_t i = 0; i < N_EDGES; i++) {
        size_t along = i % PATH;
        from[i] = along * 1999 % PATH;
        to[i] = i < PATH ? (along + 1) * 1999 % PATH : PATH + i / PATH - 1;
        lengths[i] = i < PATH ? 1 : 2;
    }
    from[0] = PATH, to[0] = PATH + 1, lengths[0] = 3;
    (void)state;
    assert_ok(tdafeat_rips_sparse(rips, from, to, lengths, N_EDGES, PATH + 2, diagram));
    assert_bars(1, "");
    assert_bars(2, "");
}

/* A complete tripartite graph has a cubic number of triangles, none of which is ever filled. */
static void memory_follows_the_edges_of_a_sparse_graph(void **state)
{
    enum {
        PART = 60,
        N_EDGES = 3 * PART * PART
    };
    static size_t from[N_EDGES], to[N_EDGES];
    static double lengths[N_EDGES];
    for (size_t i = 0; i < N_EDGES; i++) {
        size_t part = i / PART / PART;
        from[i] = part * PART + i % PART;
        to[i] = (part + 1) % 3 * PART + i / PART % PART;
        lengths[i] = (double)(1 + i * 7919 % N_EDGES);
    }
    assert_ok(tdafeat_rips_set_max_homology(rips, 1));
    assert_ok(tdafeat_rips_sparse(rips, from, to, lengths, N_EDGES, 1000, diagram));
    assert_true(tdafeat_context_memory_peak(*state) < (size_t)300 * N_EDGES);
    size_t n_loops = tdafeat_diagram_count(diagram, 1);
    assert_ok(tdafeat_rips_sparse(rips, from, to, lengths, N_EDGES, (size_t)3 * PART, diagram));
    assert_int_equal(n_loops, tdafeat_diagram_count(diagram, 1));
}

static void a_zero_is_an_edge(void **state)
{
    (void)state;
    const size_t from[] = {0, 1, 2, 3, 0}, to[] = {1, 2, 3, 0, 2};
    assert_ok(tdafeat_rips_sparse(rips, from, to, (double[]){0, 1, 2, 3, 5}, 5, 4, diagram));
    assert_diagram("[0,1)[0,2)[0,inf)", "[3,5)", "");
    assert_ok(tdafeat_rips_lower(rips, (double[]){-0.0, 5, 1, 3, INFINITY, 2}, 4, diagram));
    assert_diagram("[0,1)[0,2)[0,inf)", "[3,5)", "");
    assert_ok(tdafeat_rips_lower(rips, (double[]){-0.0, 5, -0.0, -0.0, 5, -0.0}, 4, diagram));
    assert_diagram("[0,inf)", "[0,5)", "");
}

static void the_lower_triangle_wins_over_rounding(void **state)
{
    (void)state;
    const double matrix[] = {0, 1.0002, 1.9998, 1, 0, 3, 2, 3, 0};
    assert_ok(tdafeat_rips_matrix(rips, matrix, 3, diagram));
    assert_diagram("[0,1)[0,2)[0,inf)", "", "");
}

/* The barycentric subdivision of the six-point projective plane: its vertices are the faces, at
 * distance 1 if one holds the other and otherwise 2. */
static size_t projective_plane(double *matrix)
{
    static const unsigned triangles[] = {007, 015, 031, 061, 043, 026, 054, 032, 064, 052};
    unsigned faces[64];
    size_t n = 0;
    for (unsigned face = 1; face < 64; face++)
        for (size_t i = 0; i < COUNT_OF(triangles); i++)
            if ((face & triangles[i]) == face) {
                faces[n++] = face;
                break;
            }
    for (size_t i = 0; i < n * n; i++) {
        unsigned a = faces[i / n], b = faces[i % n];
        matrix[i] = a == b ? 0 : 2 - ((a & b) == a || (a & b) == b);
    }
    return n;
}

static void the_projective_plane_depends_on_the_field(void **state)
{
    (void)state;
    static const size_t primes[] = {2, 3, 257, 65521};
    double matrix[31 * 31];
    assert_int_equal(projective_plane(matrix), 31);
    for (size_t i = 0; i < COUNT_OF(primes); i++) {
        const char *bar = primes[i] == 2 ? "[1,2)" : "";
        oracle_diagram(matrix, 31, &(tdf_rips_options){2, 0, INFINITY, primes[i], 0.0}, diagram);
        assert_bars(1, bar);
        assert_bars(2, bar);
        assert_ok(tdafeat_rips_set_field(rips, primes[i]));
        assert_ok(tdafeat_rips_matrix(rips, matrix, 31, diagram));
        assert_bars(1, bar);
        assert_bars(2, bar);
    }
}

/* The corners of a cross-polytope, numbered last among `n_points`. */
static tdafeat_status cross_polytope(size_t n_corners, size_t n_points)
{
    size_t from[200], to[200], n_edges = 0;
    double lengths[200];
    for (size_t i = n_points - n_corners; i < n_points; i++)
        for (size_t j = i + 1; j < n_points; j++) {
            from[n_edges] = i;
            to[n_edges] = j;
            lengths[n_edges++] = j - i == n_corners / 2 ? 2 : 1;
        }
    return tdafeat_rips_sparse(rips, from, to, lengths, n_edges, n_points, diagram);
}

static void large_point_numbers_do_not_overflow(void **state)
{
    assert_ok(cross_polytope(6, 300000));
    assert_bars(1, "");
    assert_bars(2, "[1,2)");
    assert_int_equal(tdafeat_diagram_count(diagram, 0), 300000);
    assert_true(tdafeat_diagram_bars(diagram, 0)[2 * 4 + 1] == 1);
    assert_true(isinf(tdafeat_diagram_bars(diagram, 0)[2 * 5 + 1]));
    assert_true(tdafeat_context_memory_peak(*state) < (size_t)300000 * 400);
    assert_ok(tdafeat_rips_set_max_homology(rips, 8));
    assert_ok(cross_polytope(16, 300000));
    for (size_t homology = 1; homology <= 8; homology++)
        assert_bars(homology, homology == 7 ? "[1,2)" : "");
}

static void dimensions_above_the_points_are_empty(void **state)
{
    (void)state;
    assert_ok(tdafeat_rips_set_max_homology(rips, TDAFEAT_MAX_HOMOLOGY));
    assert_ok(tdafeat_rips_points(rips, rectangle, 4, 2, diagram));
    assert_int_equal(tdafeat_diagram_dimensions(diagram), TDAFEAT_MAX_HOMOLOGY + 1);
    assert_diagram("[0,3)[0,3)[0,4)[0,inf)", "[4,5)", "");
    assert_bars(TDAFEAT_MAX_HOMOLOGY, "");
}

static void bad_points_are_refused(void **state)
{
    assert_refused(state, tdafeat_rips_points(rips, rectangle, 0, 2, diagram),
                   TDAFEAT_ERR_TOO_SHORT, "point");
    assert_refused(state, tdafeat_rips_points(rips, rectangle, 2, 0, diagram), TDAFEAT_ERR_ARGUMENT,
                   "coordinate");
    assert_refused(state, tdafeat_rips_points(rips, (double[]){0, 1, NAN}, 3, 1, diagram),
                   TDAFEAT_ERR_NOT_FINITE, "point 2");
    assert_refused(state, tdafeat_rips_points(rips, (double[]){0, -INFINITY}, 2, 1, diagram),
                   TDAFEAT_ERR_NOT_FINITE, "point 1");
    assert_refused(state, tdafeat_rips_points(rips, (double[]){-1e308, 1e308}, 2, 1, diagram),
                   TDAFEAT_ERR_NOT_FINITE, "overflow");
    assert_int_not_equal(tdafeat_rips_points(rips, rectangle, SIZE_MAX / 2, 4, diagram),
                         TDAFEAT_OK);
}

static void bad_matrices_are_refused(void **state)
{
    const double diagonal[] = {9, 1, 2, 1, 9, 3, 2, 3, 9};
    const double asymmetric[] = {0, 1, 2, 5, 0, 3, 2, 3, 0};
    assert_refused(state, tdafeat_rips_matrix(rips, diagonal, 3, diagram), TDAFEAT_ERR_DATA,
                   "diagonal");
    assert_refused(state, tdafeat_rips_matrix(rips, asymmetric, 3, diagram), TDAFEAT_ERR_DATA,
                   "symmetric");
    assert_refused(state, tdafeat_rips_matrix(rips, (double[]){0, INFINITY, 1, 0}, 2, diagram),
                   TDAFEAT_ERR_DATA, "symmetric");
    assert_refused(state, tdafeat_rips_matrix(rips, (double[]){1, -0.5, -0.5, 1}, 2, diagram),
                   TDAFEAT_ERR_DATA, "negative");
    assert_refused(state, tdafeat_rips_matrix(rips, (double[]){0, NAN, 1, 0}, 2, diagram),
                   TDAFEAT_ERR_NOT_FINITE, "NaN");
    assert_refused(state, tdafeat_rips_lower(rips, (double[]){1, 2, NAN}, 3, diagram),
                   TDAFEAT_ERR_NOT_FINITE, "NaN");
    assert_refused(state, tdafeat_rips_lower(rips, (double[]){1, -INFINITY, 1}, 3, diagram),
                   TDAFEAT_ERR_DATA, "negative");
    assert_refused(state, tdafeat_rips_lower(rips, diagonal, 0, diagram), TDAFEAT_ERR_TOO_SHORT,
                   "point");
    assert_int_not_equal(tdafeat_rips_matrix(rips, diagonal, SIZE_MAX / 2, diagram), TDAFEAT_OK);
}

static tdafeat_status two_edges(size_t from, size_t to, double length, size_t n_points)
{
    return tdafeat_rips_sparse(rips, (size_t[]){0, from}, (size_t[]){1, to}, (double[]){1, length},
                               2, n_points, diagram);
}

static void bad_graphs_are_refused(void **state)
{
    assert_refused(state, two_edges(1, 3, 1, 3), TDAFEAT_ERR_DATA, "3");
    assert_refused(state, two_edges(1, 2, -1, 3), TDAFEAT_ERR_DATA, "negative");
    assert_refused(state, two_edges(1, 2, NAN, 3), TDAFEAT_ERR_NOT_FINITE, "NaN");
    assert_refused(state, two_edges(1, 0, 2.5, 3), TDAFEAT_ERR_DATA, "2.5");
    assert_refused(state, two_edges(2, 2, 1, 3), TDAFEAT_ERR_DATA, "2");
    assert_refused(state, two_edges(1, 2, 1, SIZE_MAX), TDAFEAT_ERR_ARGUMENT, "points");
    assert_ok(two_edges(1, 0, 0.99999, 3));
    assert_bars(0, "[0,0.99999)[0,inf)[0,inf)");
    assert_ok(tdafeat_rips_set_landmarks(rips, 4));
    assert_refused(state, two_edges(1, 2, 1, 9), TDAFEAT_ERR_ARGUMENT, "landmarks");
}

static void a_refused_option_keeps_its_value(void **state)
{
    static const size_t not_fields[] = {0, 1, 4, 65535, 65537, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(not_fields); i++) {
        assert_int_equal(tdafeat_rips_set_field(rips, not_fields[i]), TDAFEAT_ERR_ARGUMENT);
        assert_message_has(*state, "prime");
    }
    assert_int_equal(tdafeat_rips_set_threshold(rips, NAN), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_rips_set_threshold(rips, -1), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_rips_set_noise_floor(rips, -2), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_rips_set_metric(rips, (tdafeat_metric)3), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_rips_set_max_homology(rips, TDAFEAT_MAX_HOMOLOGY + 1),
                     TDAFEAT_ERR_ARGUMENT);
    assert_ok(tdafeat_rips_points(rips, rectangle, 4, 2, diagram));
    assert_diagram("[0,3)[0,3)[0,4)[0,inf)", "[4,5)", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        handle_test(a_rectangle_has_one_loop_however_often_its_corners_repeat),
        handle_test(bars_alive_at_the_threshold_are_infinite),
        handle_test(tiny_wide_and_square_clouds_are_rows_of_points),
        handle_test(a_huge_entry_beyond_the_threshold_erases_no_bar),
        handle_test(a_long_thin_link_is_one_component),
        handle_test(memory_follows_the_edges_of_a_sparse_graph),
        handle_test(a_zero_is_an_edge),
        handle_test(the_lower_triangle_wins_over_rounding),
        handle_test(the_projective_plane_depends_on_the_field),
        handle_test(large_point_numbers_do_not_overflow),
        handle_test(dimensions_above_the_points_are_empty),
        handle_test(bad_points_are_refused),
        handle_test(bad_matrices_are_refused),
        handle_test(bad_graphs_are_refused),
        handle_test(a_refused_option_keeps_its_value),
    };
    select_tests();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
