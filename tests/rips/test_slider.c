/* Sliding equals computing each window from scratch, bit for bit, whatever came before. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "oracle.h"
#include "rips/slider.h"
#include "shapes.h"

/* A slider, and a plain record of what it should hold. */
typedef struct run {
    trial *t;
    faulty_heap heap;
    long polls;
    tdafeat_context *context;
    tdf_slider *slider;
    tdafeat_diagram *diagram;
    tdafeat_rips *rips;
    size_t window;
    size_t n_coordinates;
    size_t length;
    double *source;
    double *pushed;
    size_t n_pushed;
} run;

/* The length of an edge within one window, so that it cuts some edges and meets others. */
static double draw_threshold(const run *r)
{
    size_t span = r->window + 1, first = random_below(&r->t->random, r->length - span + 1);
    double *matrix = oracle_distances(r->source + first * r->n_coordinates, span, r->n_coordinates,
                                      r->t->options.metric);
    double threshold = matrix[random_below(&r->t->random, span * span)];
    free(matrix);
    return threshold;
}

static void start(run *r, trial *t, size_t max_homology, size_t window, size_t steps)
{
    *r = (run){.t = t, .polls = -1, .window = window, .length = window + steps};
    draw_options(t, max_homology);
    r->n_coordinates = one_in(t, 2) ? 3 : draw_n_coordinates(t);
    r->source = (one_in(t, 6) ? draw_cloud : draw_trajectory)(t, r->length, r->n_coordinates);
    r->pushed = zeroed(r->length * r->n_coordinates, sizeof(double));
    if (one_in(t, 4))
        t->options.threshold = draw_threshold(r);
    r->context = new_faulty_context(&r->heap);
    (void)use_cpu(r->context, (int)(t->seed % 3));
    describe(t, "window %zu, slider cpu %d", window, (int)tdafeat_context_cpu(r->context));
    tdafeat_context_set_cancel(r->context, cancel_after, &r->polls);
    assert_ok(tdafeat_diagram_new(r->context, &r->diagram));
    assert_ok(tdf_slider_new(r->context, &t->options, window, r->n_coordinates, &r->slider));
    r->rips = new_rips(t->context, &t->options);
}

static void finish(run *r)
{
    tdafeat_rips_free(r->rips);
    tdf_slider_free(r->slider);
    tdafeat_diagram_free(r->diagram);
    tdafeat_context_free(r->context);
    require(r->t, r->heap.held == 0);
    free(r->source);
    free(r->pushed);
}

static const double *record(run *r, size_t i)
{
    const double *point = r->source + i * r->n_coordinates;
    memcpy(r->pushed + r->n_pushed++ * r->n_coordinates, point, r->n_coordinates * sizeof(double));
    return point;
}

static void push(run *r, size_t i)
{
    tdf_slider_push(r->slider, record(r, i));
}

static void retract(run *r)
{
    tdf_slider_retract(r->slider);
    r->n_pushed--;
}

static void compare(run *r)
{
    if (r->n_pushed == 0)
        return;
    trial step = *r->t;
    step.actual = r->diagram;
    describe(&step, ", after %zu points", r->n_pushed);
    size_t count = r->n_pushed < r->window ? r->n_pushed : r->window;
    const double *points = r->pushed + (r->n_pushed - count) * r->n_coordinates;
    require(&step, tdf_slider_diagram(r->slider, r->diagram) == TDAFEAT_OK);
    assert_ok(tdafeat_rips_points(r->rips, points, count, r->n_coordinates, step.expected));
    require_equal_bars(&step);
}

static void slide_by_ones(trial *t, size_t max_homology, size_t window, size_t steps)
{
    run r;
    start(&r, t, max_homology, window, steps);
    size_t first = window < 64 && one_in(t, 2) ? 0 : window - 1;
    for (size_t i = 0; i < r.length; i++) {
        push(&r, i);
        if (i >= first)
            compare(&r);
    }
    finish(&r);
}

static size_t draw_homology(trial *t)
{
    return one_in(t, 2) ? 2 : draw_between(t, 0, 3);
}

static void small_window(trial *t)
{
    size_t homology = draw_homology(t);
    slide_by_ones(t, homology, draw_between(t, 1, homology == 3 ? 20 : 40), 150);
}

static void medium_window(trial *t)
{
    static const size_t around_blocks[] = {63, 64, 65, 127, 128, 129};
    size_t window = one_in(t, 3) ? around_blocks[draw_between(t, 0, 5)] : draw_between(t, 41, 110);
    slide_by_ones(t, draw_between(t, 1, 2), window, window + 40);
}

static void large_window(trial *t)
{
    size_t window = draw_between(t, 130, 320);
    slide_by_ones(t, one_in(t, 4) ? 1 : 2, window, 50);
}

static void endless_run(trial *t)
{
    size_t window = draw_between(t, 8, 24);
    slide_by_ones(t, 2, window, 3000);
}

static void start_any(run *r, trial *t)
{
    size_t homology = draw_homology(t);
    start(r, t, homology, draw_between(t, 1, homology == 3 ? 20 : 90), 200);
}

static void irregular_strides(trial *t)
{
    run r;
    start_any(&r, t);
    size_t longest = one_in(t, 2) ? 4 : 2 * r.window;
    for (size_t i = 0, next = 0; i < r.length; i++) {
        push(&r, i);
        for (; next == i; next += one_in(t, 2) ? 1 : draw_between(t, 0, longest))
            compare(&r);
    }
    finish(&r);
}

static void retractions_and_resets(trial *t)
{
    run r;
    start_any(&r, t);
    for (size_t i = 0; i < r.length; i++) {
        while (one_in(t, 4)) {
            const double *point = record(&r, one_in(t, 4) ? i : random_below(&t->random, r.length));
            (one_in(t, 4) ? tdf_slider_push : tdf_slider_push_provisional)(r.slider, point);
            if (!one_in(t, 3))
                compare(&r);
            retract(&r);
            if (one_in(t, 2))
                compare(&r);
        }
        if (one_in(t, 150)) {
            tdf_slider_reset(r.slider);
            r.n_pushed = 0;
        }
        push(&r, i);
        if (!one_in(t, 4))
            compare(&r);
    }
    finish(&r);
}

static size_t n_cancelled, n_refused;

static void interrupt(run *r)
{
    bool cancelling = one_in(r->t, 2);
    long allowed = (long)random_below(&r->t->random, one_in(r->t, 2) ? 2 : 12);
    r->polls = cancelling ? allowed : -1;
    r->heap.countdown = cancelling ? -1 : allowed;
    tdafeat_status status = tdf_slider_diagram(r->slider, r->diagram);
    r->heap.countdown = r->polls = -1;
    require(r->t, status == TDAFEAT_OK ||
                      status == (cancelling ? TDAFEAT_ERR_CANCELLED : TDAFEAT_ERR_MEMORY));
    n_cancelled += status == TDAFEAT_ERR_CANCELLED;
    n_refused += status == TDAFEAT_ERR_MEMORY;
}

static void interruptions(trial *t)
{
    run r;
    start_any(&r, t);
    for (size_t i = 0; i < r.length; i++) {
        if (one_in(t, 8)) {
            tdf_slider_push_provisional(r.slider, record(&r, random_below(&t->random, r.length)));
            interrupt(&r);
            retract(&r);
        }
        push(&r, i);
        if (i < r.window || one_in(t, 3))
            interrupt(&r);
        if (one_in(t, 20))
            retract(&r);
        if (!one_in(t, 4))
            compare(&r);
    }
    finish(&r);
}

TRIALS(small_windows_equal_scratch_at_every_step, 200, small_window)
TRIALS(medium_windows_equal_scratch_at_every_step, 20, medium_window)
TRIALS(large_windows_equal_scratch_at_every_step, 6, large_window)
TRIALS(long_runs_do_not_drift, 6, endless_run)
TRIALS(any_stride_equals_scratch, 60, irregular_strides)
TRIALS(retracting_and_resetting_leave_no_trace, 30, retractions_and_resets)

static void a_cancelled_or_refused_step_leaves_no_trace(void **state)
{
    run_trials(*state, 30, interruptions);
    assert_true(n_cancelled > 0 && n_refused > 0);
}

static void memory_does_not_grow_with_the_series(void **state)
{
    enum {
        WINDOW = 60
    };
    tdf_rips_options options = tdf_rips_default_options();
    options.max_homology = 2;
    tdf_slider *slider = NULL;
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdf_slider_new(*state, &options, WINDOW, 3, &slider));
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    uint64_t seed = 1;
    double point[3] = {0};
    size_t early = 0;
    for (size_t i = 0; i < 6000; i++) {
        point[i % 3] = random_normal(&seed);
        tdf_slider_push(slider, point);
        assert_ok(tdf_slider_diagram(slider, diagram));
        early = i == 600 ? tdafeat_context_memory_peak(*state) : early;
    }
    assert_true(tdafeat_context_memory_peak(*state) < 2 * early);
    tdafeat_diagram_free(diagram);
    tdf_slider_free(slider);
}

static tdf_slider *new_full_slider(tdafeat_context *context, double threshold, size_t window,
                                   uint64_t *seed)
{
    tdf_rips_options options = tdf_rips_default_options();
    options.threshold = threshold;
    tdf_slider *slider = NULL;
    assert_ok(tdf_slider_new(context, &options, window, 2, &slider));
    for (size_t i = 0; i < window; i++)
        tdf_slider_push(slider, (double[]){random_normal(seed), random_normal(seed)});
    return slider;
}

static void memory_does_not_grow_with_peeks(void **state)
{
    uint64_t seed = 2;
    tdf_slider *slider = new_full_slider(*state, INFINITY, 100, &seed);
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    size_t early = 0;
    for (size_t i = 0; i < 5000; i++) {
        tdf_slider_push_provisional(slider, (double[]){random_normal(&seed), random_normal(&seed)});
        assert_ok(tdf_slider_diagram(slider, diagram));
        tdf_slider_retract(slider);
        early = i == 500 ? tdafeat_context_memory_peak(*state) : early;
    }
    assert_true(tdafeat_context_memory_peak(*state) < early + early / 4);
    tdafeat_diagram_free(diagram);
    tdf_slider_free(slider);
}

static void few_or_distant_sparse_windows_take_no_matrix(void **state)
{
    const size_t window = 4000, strides[] = {1, 50}, n_diagrams[] = {2, SIZE_MAX};
    uint64_t seed = 3;
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(*state, &diagram));
    for (size_t i = 0; i < 2; i++) {
        tdf_slider *slider = new_full_slider(*state, 0.05, window, &seed);
        tdf_slider_expect(slider, strides[i], n_diagrams[i]);
        assert_ok(tdf_slider_diagram(slider, diagram));
        assert_true(tdafeat_context_memory_peak(*state) < window * window / 2);
        tdf_slider_free(slider);
    }
    tdafeat_diagram_free(diagram);
}

static void a_window_too_large_is_refused_at_once(void **state)
{
    tdf_rips_options options = tdf_rips_default_options();
    tdf_slider *slider = NULL;
    assert_true(tdf_slider_memory(&options, SIZE_MAX / 2, 3) == SIZE_MAX);
    assert_int_not_equal(tdf_slider_new(*state, &options, SIZE_MAX / 2, 3, &slider), TDAFEAT_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(small_windows_equal_scratch_at_every_step),
        context_test(medium_windows_equal_scratch_at_every_step),
        context_test(large_windows_equal_scratch_at_every_step),
        context_test(long_runs_do_not_drift),
        context_test(any_stride_equals_scratch),
        context_test(retracting_and_resetting_leave_no_trace),
        context_test(a_cancelled_or_refused_step_leaves_no_trace),
        context_test(memory_does_not_grow_with_the_series),
        context_test(memory_does_not_grow_with_peeks),
        context_test(few_or_distant_sparse_windows_take_no_matrix),
        context_test(a_window_too_large_is_refused_at_once),
    };
    select_tests();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
