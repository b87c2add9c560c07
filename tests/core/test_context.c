#include "support/support.h"

#include <pthread.h>

#include "core/memory.h"
#include "core/sort.h"
#include "core/threads.h"

static void memory_is_aligned_counted_and_limited(void **state)
{
    tdafeat_context *context = *state;
    size_t before = tdafeat_context_memory_used(context);
    tdafeat_context_set_memory_limit(context, 2000000);
    void *block = tdf_allocate(context, 1000, 1500);
    assert_non_null(block);
    assert_int_equal((uintptr_t)block % 64, 0);
    assert_true(tdafeat_context_memory_used(context) >= before + 1500000);
    assert_null(tdf_allocate(context, 1000, 1500));
    assert_message_has(context, "memory limit of 2 MB");
    assert_null(tdf_allocate(context, SIZE_MAX / 2, 4));
    assert_message_has(context, "overflows");
    tdf_release(context, block);
    assert_int_equal(tdafeat_context_memory_used(context), before);
    assert_true(tdafeat_context_memory_peak(context) >= 1500000);
}

typedef struct tally {
    atomic_int runs[100];
    size_t failing_task;
    pthread_t caller;
    size_t reported;
    bool reported_elsewhere;
} tally;

static tdafeat_status count_task(tdafeat_context *context, void *job, size_t task, size_t worker)
{
    tally *counts = job;
    (void)worker;
    if (task == counts->failing_task)
        return tdf_fail(context, TDAFEAT_ERR_DATA, "task %zu failed", task);
    counts->runs[task]++;
    tdf_add_progress(context, 1);
    return TDAFEAT_OK;
}

static void note_progress(void *user, size_t done, size_t total)
{
    tally *counts = user;
    (void)total;
    counts->reported = done;
    counts->reported_elsewhere |= !pthread_equal(pthread_self(), counts->caller);
}

static void every_task_runs_once_and_reports_to_the_caller(void **state)
{
    tally counts = {.failing_task = SIZE_MAX, .caller = pthread_self()};
    assert_ok(tdafeat_context_set_threads(*state, 4));
    tdafeat_context_set_progress(*state, note_progress, &counts);
    assert_ok(tdf_run_tasks_with_progress(*state, 100, count_task, &counts, 100));
    for (size_t task = 0; task < 100; task++)
        assert_int_equal(counts.runs[task], 1);
    assert_int_equal(counts.reported, 100);
    assert_false(counts.reported_elsewhere);
}

static void a_failed_task_gives_its_status_and_message(void **state)
{
    tally counts = {.failing_task = 37};
    assert_ok(tdafeat_context_set_threads(*state, 3));
    assert_int_equal(tdf_run_tasks(*state, 100, count_task, &counts), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "task 37 failed");
}

static tdafeat_status run_until_cancelled(tdafeat_context *context, void *job, size_t task,
                                          size_t worker)
{
    (void)job, (void)task, (void)worker;
    for (;;)
        TDF_TRY(tdf_poll(context));
}

static int cancel_on_the_tenth_call(void *user)
{
    return ++*(int *)user >= 10;
}

static void cancelling_reaches_every_thread(void **state)
{
    int calls = 0;
    assert_ok(tdafeat_context_set_threads(*state, 3));
    tdafeat_context_set_cancel(*state, cancel_on_the_tenth_call, &calls);
    assert_int_equal(tdf_run_tasks(*state, 3, run_until_cancelled, NULL), TDAFEAT_ERR_CANCELLED);
}

static bool smaller(const size_t *a, const size_t *b)
{
    return *a < *b;
}

TDF_DEFINE_SORT(sort_sizes, size_t, smaller)

static void sorting_orders_and_keeps_the_items(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t count = 0; count < 300; count++) {
        size_t items[300], squares = 0, distinct = 1 + random_below(&seed, 200);
        for (size_t i = 0; i < count; i++) {
            items[i] = random_below(&seed, distinct);
            squares += items[i] * items[i];
        }
        sort_sizes(items, count);
        for (size_t i = 0; i < count; i++) {
            assert_true(i == 0 || items[i - 1] <= items[i]);
            squares -= items[i] * items[i];
        }
        assert_int_equal(squares, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(memory_is_aligned_counted_and_limited),
        context_test(every_task_runs_once_and_reports_to_the_caller),
        context_test(a_failed_task_gives_its_status_and_message),
        context_test(cancelling_reaches_every_thread),
        cmocka_unit_test(sorting_orders_and_keeps_the_items),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
