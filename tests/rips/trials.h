/* Seeded trials, and what every test of the engine needs.
 *
 * TDAFEAT_TEST_SCALE=N runs N times as many trials, and TDAFEAT_TEST_FIRST=N starts from seed N.
 * A failure names its test and seed: TDAFEAT_TEST_SEED=N repeats that trial alone, and
 * TDAFEAT_TEST_ONLY=NAME picks the test. TDAFEAT_TEST_TRACE=1 prints each seed, to find a crash. */
#ifndef TESTS_RIPS_TRIALS_H
#define TESTS_RIPS_TRIALS_H

#include "rips/options.h"
#include "support/support.h"

typedef struct trial {
    tdafeat_context *context;
    uint64_t seed;
    uint64_t random; /* the generator's state */
    tdf_rips_options options;
    char input[160]; /* in words, for the report of a failure */
    tdafeat_diagram *actual;
    tdafeat_diagram *expected;
} trial;

/* Runs `body` with the default options and each of `count` seeds. */
void run_trials(tdafeat_context *context, size_t count, void (*body)(trial *));

/* Defines a test that does only that. */
#define TRIALS(name, count, body)                                                                  \
    static void name(void **state)                                                                 \
    {                                                                                              \
        run_trials(*state, count, body);                                                           \
    }

/* Applies TDAFEAT_TEST_ONLY. */
void select_tests(void);

/* Adds to the description of the input. */
void describe(trial *t, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define require(t, condition) ((condition) ? (void)0 : fail_trial((t), #condition, __LINE__))
void fail_trial(const trial *t, const char *condition, int line);

/* `actual` and `expected` hold the same bits. */
void require_equal_bars(const trial *t);

/* Draws the metric, the field and the noise floor. */
void draw_options(trial *t, size_t max_homology);

size_t draw_between(trial *t, size_t low, size_t high);
bool one_in(trial *t, size_t odds);

tdafeat_rips *new_rips(tdafeat_context *context, const tdf_rips_options *options);
void configure_rips(tdafeat_rips *rips, const tdf_rips_options *options);

/* Makes the context use `cpu`; false if this processor lacks it. */
bool use_cpu(tdafeat_context *context, int cpu);

/* An allocator that refuses one request. */
typedef struct faulty_heap {
    _Atomic long countdown; /* the requests to grant first; negative for all */
    _Atomic size_t held;
} faulty_heap;

tdafeat_context *new_faulty_context(faulty_heap *heap);

/* A cancel callback that lets `*(long *)countdown` polls pass, or all if that is negative. */
int cancel_after(void *countdown);

/* These never return NULL. */
void *zeroed(size_t count, size_t size);
void *reallocated(void *block, size_t count, size_t size);

#endif
