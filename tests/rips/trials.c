#include "trials.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

void run_trials(tdafeat_context *context, size_t count, void (*body)(trial *))
{
    uint64_t first = setting("TDAFEAT_TEST_SEED", setting("TDAFEAT_TEST_FIRST", 0));
    count = getenv("TDAFEAT_TEST_SEED") ? 1 : count * setting("TDAFEAT_TEST_SCALE", 1);
    tdafeat_diagram *actual = NULL, *expected = NULL;
    assert_ok(tdafeat_diagram_new(context, &actual));
    assert_ok(tdafeat_diagram_new(context, &expected));
    for (uint64_t seed = first; seed < first + count; seed++) {
        trial t = {context, seed, seed, tdf_rips_default_options(), "", actual, expected};
        assert_ok(tdafeat_context_limit_cpu(context, TDAFEAT_CPU_AVX512));
        assert_ok(tdafeat_context_set_threads(context, 1));
        if (getenv("TDAFEAT_TEST_TRACE"))
            (void)fprintf(stderr, "seed %" PRIu64 "\n", seed);
        body(&t);
    }
    tdafeat_diagram_free(actual);
    tdafeat_diagram_free(expected);
}

void select_tests(void)
{
    cmocka_set_test_filter(getenv("TDAFEAT_TEST_ONLY"));
}

void describe(trial *t, const char *format, ...)
{
    size_t used = strlen(t->input);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(t->input + used, sizeof t->input - used, format, arguments);
    va_end(arguments);
}

void fail_trial(const trial *t, const char *condition, int line)
{
    print_error("TDAFEAT_TEST_SEED=%" PRIu64 ": %s\nH%zu, metric %d, threshold %.17g, field %zu, "
                "floor %g, cpu %d, %zu threads\nlast message: %s\n",
                t->seed, t->input, t->options.max_homology, (int)t->options.metric,
                t->options.threshold, t->options.field, t->options.noise_floor,
                (int)tdafeat_context_cpu(t->context), tdafeat_context_threads(t->context),
                tdafeat_context_message(t->context));
    fail_msg("line %d requires %s", line, condition);
}

static void print_bar(const char *label, const tdafeat_diagram *diagram, size_t homology, size_t i)
{
    size_t count = tdafeat_diagram_count(diagram, homology);
    const double *bars = tdafeat_diagram_bars(diagram, homology);
    print_error("%s: %zu bars in H%zu", label, count, homology);
    if (i < count)
        print_error(", bar %zu is [%.17g, %.17g)", i, bars[2 * i], bars[2 * i + 1]);
    print_error("\n");
}

static bool equal_bars(const trial *t, size_t homology)
{
    size_t n_actual = tdafeat_diagram_count(t->actual, homology);
    size_t n_expected = tdafeat_diagram_count(t->expected, homology);
    const char *actual = (const char *)tdafeat_diagram_bars(t->actual, homology);
    const char *expected = (const char *)tdafeat_diagram_bars(t->expected, homology);
    size_t i = 0, size = 2 * sizeof(double);
    while (i < n_actual && i < n_expected &&
           memcmp(actual + i * size, expected + i * size, size) == 0)
        i++;
    if (i == n_actual && i == n_expected)
        return true;
    print_bar("actual", t->actual, homology, i);
    print_bar("expected", t->expected, homology, i);
    return false;
}

void require_equal_bars(const trial *t)
{
    require(t, tdafeat_diagram_dimensions(t->actual) == t->options.max_homology + 1);
    for (size_t homology = 0; homology <= t->options.max_homology; homology++)
        require(t, equal_bars(t, homology));
}

void draw_options(trial *t, size_t max_homology)
{
    static const size_t odd_primes[] = {3, 3, 5, 7, 257, 65521};
    t->options.max_homology = max_homology;
    if (one_in(t, 2))
        t->options.metric = one_in(t, 2) ? TDAFEAT_METRIC_MANHATTAN : TDAFEAT_METRIC_CHEBYSHEV;
    if (one_in(t, 3))
        t->options.field = odd_primes[random_below(&t->random, COUNT_OF(odd_primes))];
    if (!one_in(t, 3))
        t->options.noise_floor = 0.0;
}

size_t draw_between(trial *t, size_t low, size_t high)
{
    return low + random_below(&t->random, high - low + 1);
}

bool one_in(trial *t, size_t odds)
{
    return random_below(&t->random, odds) == 0;
}

tdafeat_rips *new_rips(tdafeat_context *context, const tdf_rips_options *options)
{
    tdafeat_rips *rips = NULL;
    assert_ok(tdafeat_rips_new(context, &rips));
    configure_rips(rips, options);
    return rips;
}

void configure_rips(tdafeat_rips *rips, const tdf_rips_options *options)
{
    assert_ok(tdafeat_rips_set_max_homology(rips, options->max_homology));
    assert_ok(tdafeat_rips_set_metric(rips, options->metric));
    assert_ok(tdafeat_rips_set_threshold(rips, options->threshold));
    assert_ok(tdafeat_rips_set_field(rips, options->field));
    assert_ok(tdafeat_rips_set_noise_floor(rips, options->noise_floor));
}

bool use_cpu(tdafeat_context *context, int cpu)
{
    assert_ok(tdafeat_context_limit_cpu(context, (tdafeat_cpu)cpu));
    return (int)tdafeat_context_cpu(context) == cpu;
}

static void *allocate_or_refuse(void *user, size_t size)
{
    faulty_heap *heap = user;
    if (heap->countdown-- == 0)
        return NULL;
    heap->held += size;
    return memset(zeroed(size, 1), 0xa5, size); /* so that reading it unset shows */
}

static void release(void *user, void *block, size_t size)
{
    faulty_heap *heap = user;
    heap->held -= size;
    free(block);
}

tdafeat_context *new_faulty_context(faulty_heap *heap)
{
    tdafeat_context *context = NULL;
    heap->countdown = -1;
    heap->held = 0;
    assert_ok(tdafeat_context_new_with_allocator(allocate_or_refuse, release, heap, &context));
    return context;
}

int cancel_after(void *countdown)
{
    long *left = countdown;
    if (*left > 0) {
        --*left;
        return 0;
    }
    return *left == 0;
}

void *zeroed(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        abort();
    return block;
}

void *reallocated(void *block, size_t count, size_t size)
{
    block = realloc(block, count * size);
    if (!block)
        abort();
    return block;
}
