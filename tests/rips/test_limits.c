/* A call that is refused memory or cancelled, at any moment, leaks nothing and can be repeated. */
#include <math.h>
#include <stdlib.h>

#include "oracle.h"
#include "shapes.h"

typedef struct job {
    trial *t;
    size_t n_points;
    size_t n_landmarks;
    double *points;
    double *matrix;
    graph edges;
} job;

static job draw_job(trial *t)
{
    draw_options(t, draw_between(t, 1, 3));
    job j = {.t = t, .n_points = draw_between(t, 12, 72 / t->options.max_homology)};
    j.n_landmarks = t->seed % 3 < 2 && one_in(t, 4) ? 15 : 0;
    j.points = draw_cloud(t, j.n_points, 4);
    j.matrix = one_in(t, 2) ? draw_matrix(t, j.n_points, j.n_landmarks ? 1.0 : 0.5)
                            : oracle_distances(j.points, j.n_points, 4, t->options.metric);
    j.edges = draw_edge_list(t, j.matrix, j.n_points, NULL);
    return j;
}

static tdafeat_status run_job(const job *j, tdafeat_rips *rips, tdafeat_diagram *diagram)
{
    assert_ok(tdafeat_rips_set_landmarks(rips, j->n_landmarks));
    if (j->t->seed % 3 == 0)
        return tdafeat_rips_points(rips, j->points, j->n_points, 4, diagram);
    if (j->t->seed % 3 == 1)
        return tdafeat_rips_matrix(rips, j->matrix, j->n_points, diagram);
    return tdafeat_rips_sparse(rips, j->edges.from, j->edges.to, j->edges.lengths, j->edges.n_edges,
                               j->n_points, diagram);
}

/* Fails with `fault` after `moment` requests or polls. False if the call ended before that. */
static bool interrupt_at(const job *j, tdafeat_status fault, long moment)
{
    faulty_heap heap;
    trial t = *j->t;
    describe(&t, "moment %ld", moment);
    t.context = new_faulty_context(&heap);
    assert_ok(tdafeat_context_set_threads(t.context, 1 + t.seed % 2));
    assert_ok(tdafeat_diagram_new(t.context, &t.actual));
    tdafeat_rips *rips = new_rips(t.context, &t.options);
    long polls = fault == TDAFEAT_ERR_CANCELLED ? moment : -1;
    heap.countdown = fault == TDAFEAT_ERR_MEMORY ? moment : -1;
    tdafeat_context_set_cancel(t.context, cancel_after, &polls);
    tdafeat_status status = run_job(j, rips, t.actual);
    bool reached = fault == TDAFEAT_ERR_MEMORY ? heap.countdown < 0 : status == fault;
    heap.countdown = polls = -1;
    if (status != TDAFEAT_OK) {
        require(&t, status == fault && *tdafeat_context_message(t.context));
        require(&t, tdafeat_diagram_count(t.actual, 0) == 0);
        require(&t, run_job(j, rips, t.actual) == TDAFEAT_OK);
    }
    require_equal_bars(&t);
    tdafeat_rips_free(rips);
    tdafeat_diagram_free(t.actual);
    tdafeat_context_free(t.context);
    require(j->t, heap.held == 0);
    return reached;
}

static void interrupt_throughout(trial *t, tdafeat_status fault)
{
    job j = draw_job(t);
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    require(t, run_job(&j, rips, t->expected) == TDAFEAT_OK);
    tdafeat_rips_free(rips);
    for (long moment = 0; interrupt_at(&j, fault, moment);)
        moment += 1 + (fault == TDAFEAT_ERR_MEMORY ? moment / 40 : moment / 4);
    free(j.points);
    free(j.matrix);
    graph_free(&j.edges);
}

static void refused_allocations(trial *t)
{
    interrupt_throughout(t, TDAFEAT_ERR_MEMORY);
}

static void cancellations(trial *t)
{
    interrupt_throughout(t, TDAFEAT_ERR_CANCELLED);
}

/* No engine can finish this: a random matrix has millions of bars in these dimensions. */
static tdafeat_status attempt_the_impossible(trial *t)
{
    enum {
        N_POINTS = 300
    };
    double *lower = zeroed((size_t)N_POINTS * N_POINTS / 2, sizeof(double));
    for (size_t i = 0; i < (size_t)N_POINTS * N_POINTS / 2; i++)
        lower[i] = random_uniform(&t->random);
    t->options.max_homology = 6;
    t->options.field = t->seed % 2 ? 3 : 2;
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    tdafeat_status status = tdafeat_rips_lower(rips, lower, N_POINTS, t->actual);
    tdafeat_rips_free(rips);
    free(lower);
    return status;
}

static void past_the_memory_limit(trial *t)
{
    const size_t limit = 4 << 20;
    tdafeat_context_set_memory_limit(t->context, limit);
    require(t, attempt_the_impossible(t) == TDAFEAT_ERR_MEMORY);
    assert_message_has(t->context, "threshold");
    assert_message_has(t->context, "landmarks");
    require(t, tdafeat_context_memory_peak(t->context) <= limit);
}

static void cancelled_midway(trial *t)
{
    long polls = 50;
    tdafeat_context_set_cancel(t->context, cancel_after, &polls);
    assert_ok(tdafeat_context_set_threads(t->context, 1 + t->seed % 2));
    require(t, attempt_the_impossible(t) == TDAFEAT_ERR_CANCELLED);
    tdafeat_context_set_cancel(t->context, NULL, NULL);
}

/* All edges between two of these clusters have about one key, and a loop is alive among them. */
static void ring_of_tight_clusters(trial *t)
{
    enum {
        N_POINTS = 800,
        N_CLUSTERS = 8
    };
    static double points[2 * N_POINTS];
    for (size_t i = 0; i < N_POINTS; i++) {
        double angle = 6.283185307179586 * (double)(i % N_CLUSTERS) / N_CLUSTERS;
        points[2 * i] = 1e6 * cos(angle) + random_uniform(&t->random);
        points[2 * i + 1] = 1e6 * sin(angle) + random_uniform(&t->random);
    }
    t->options.max_homology = 1;
    t->options.noise_floor = 10;
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    require(t, tdafeat_rips_points(rips, points, N_POINTS, 2, t->actual) == TDAFEAT_OK);
    require(t, tdafeat_diagram_count(t->actual, 0) == N_CLUSTERS);
    require(t, tdafeat_diagram_count(t->actual, 1) == 1);
    const double *loop = tdafeat_diagram_bars(t->actual, 1);
    require(t, fabs(loop[0] - 765366.9) < 3 && fabs(loop[1] - 1847759.1) < 3);
    tdafeat_rips_free(rips);
}

static void too_many_points(trial *t)
{
    enum {
        N_POINTS = 20000
    };
    double *points = draw_generic_cloud(t, N_POINTS, 9);
    tdafeat_context_set_memory_limit(t->context, 50 << 20);
    t->options.max_homology = 2;
    tdafeat_rips *rips = new_rips(t->context, &t->options);
    require(t, tdafeat_rips_points(rips, points, N_POINTS, 9, t->actual) == TDAFEAT_ERR_MEMORY);
    assert_message_has(t->context, "threshold");
    assert_ok(tdafeat_rips_set_landmarks(rips, 40));
    require(t, tdafeat_rips_points(rips, points, N_POINTS, 9, t->actual) == TDAFEAT_OK);
    assert_ok(tdafeat_rips_set_landmarks(rips, 0));
    assert_ok(tdafeat_rips_set_threshold(rips, 1.0));
    require(t, tdafeat_rips_points(rips, points, N_POINTS, 9, t->actual) == TDAFEAT_OK);
    require(t, tdafeat_diagram_count(t->actual, 0) == N_POINTS);
    tdafeat_rips_free(rips);
    free(points);
}

TRIALS(any_allocation_may_fail, 12, refused_allocations)
TRIALS(any_poll_may_cancel, 12, cancellations)
TRIALS(the_memory_limit_stops_an_endless_call, 2, past_the_memory_limit)
TRIALS(cancelling_stops_an_endless_call, 2, cancelled_midway)
TRIALS(lengths_that_share_a_key_are_told_apart, 1, ring_of_tight_clusters)
TRIALS(a_cloud_too_large_fits_with_a_threshold_or_landmarks, 1, too_many_points)

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(any_allocation_may_fail),
        context_test(any_poll_may_cancel),
        context_test(the_memory_limit_stops_an_endless_call),
        context_test(cancelling_stops_an_endless_call),
        context_test(lengths_that_share_a_key_are_told_apart),
        context_test(a_cloud_too_large_fits_with_a_threshold_or_landmarks),
    };
    select_tests();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
