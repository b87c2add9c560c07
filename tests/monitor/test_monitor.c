#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/monitor.h>

#include "support/support.h"

enum {
    COLUMNS = 6,
    OVERLAP = 50
};

/* Moving averages of noise, which overlap as features do. The last column is a constant count. */
typedef struct source {
    uint64_t seed;
    size_t n_rows;
    double noise[OVERLAP][COLUMNS];
    double row[COLUMNS];
} source;

static double *next_row(source *self)
{
    do {
        for (size_t column = 0; column < COLUMNS; column++)
            self->noise[self->n_rows % OVERLAP][column] = random_normal(&self->seed);
    } while (++self->n_rows < OVERLAP);
    for (size_t column = 0; column < COLUMNS; column++) {
        self->row[column] = 0;
        for (size_t i = 0; i < OVERLAP; i++)
            self->row[column] += self->noise[i][column] / sqrt(OVERLAP);
    }
    self->row[COLUMNS - 1] = 336;
    return self->row;
}

static tdafeat_monitor *calibrated(tdafeat_context *context, source *rows)
{
    tdafeat_monitor *monitor;
    assert_ok(tdafeat_monitor_new(context, COLUMNS, OVERLAP, &monitor));
    for (size_t i = 0; i < tdafeat_monitor_baseline(monitor); i++) {
        assert_false(tdafeat_monitor_ready(monitor));
        assert_ok(tdafeat_monitor_push(monitor, next_row(rows)));
        assert_true(tdafeat_monitor_score(monitor) == 0 && !tdafeat_monitor_alarm(monitor));
    }
    assert_true(tdafeat_monitor_ready(monitor));
    return monitor;
}

static void the_score_follows_its_definition(void **state)
{
    tdafeat_monitor *monitor;
    assert_ok(tdafeat_monitor_new(*state, 3, 1, &monitor));
    assert_ok(tdafeat_monitor_set_baseline(monitor, 21));
    /* The median is 10, and the median of the absolute deviations 5. */
    for (int i = 0; i < 21; i++)
        assert_ok(tdafeat_monitor_push(monitor, (double[]){i, i, 4}));
    double spread = 1.4826 * 5, shares[3];
    assert_ok(tdafeat_monitor_push(monitor, (double[]){10 - 2 * spread, 10 + 12 * spread, 8}));
    double score = sqrt((2 * 2 + 6 * 6 + 1 * 1) / 3.0);
    assert_close(tdafeat_monitor_score(monitor), score, 1e-14);
    assert_close(tdafeat_monitor_change(monitor), score * (1 / 4.0 - 1 / 32.0), 1e-14);

    size_t columns[3];
    assert_int_equal(tdafeat_monitor_drivers(monitor, columns, shares, 3), 3);
    assert_memory_equal(columns, ((size_t[]){1, 0, 2}), sizeof columns);
    assert_close(shares[0], 36.0 / 41, 1e-14);
    assert_int_equal(tdafeat_monitor_drivers(monitor, columns, NULL, 1), 1);
    assert_int_equal(columns[0], 1);
    assert_int_equal(tdafeat_monitor_drivers(monitor, NULL, NULL, 0), 0);
    tdafeat_monitor_free(monitor);
}

static void overlapping_rows_rarely_raise_a_false_alarm(void **state)
{
    size_t n_alarmed = 0, n_rows = 0;
    for (uint64_t seed = 1; seed <= 30; seed++) {
        source rows = {.seed = seed};
        tdafeat_monitor *monitor = calibrated(*state, &rows);
        for (size_t i = 0; i < 40 * OVERLAP; i++, n_rows++) {
            double *row = next_row(&rows);
            row[COLUMNS - 1] -= (double)(i / 100 % 3); /* repeated points lower the count */
            assert_ok(tdafeat_monitor_push(monitor, row));
            n_alarmed += tdafeat_monitor_alarm(monitor) != 0;
        }
        tdafeat_monitor_free(monitor);
    }
    assert_in_range(n_alarmed, 0, n_rows / 200);
}

static void a_new_regime_raises_one_alarm_and_names_its_cause(void **state)
{
    source rows = {.seed = 1};
    tdafeat_monitor *monitor = calibrated(*state, &rows);
    double largest_change = 0;
    for (size_t i = 0; i < 20 * OVERLAP; i++) {
        double *row = next_row(&rows);
        row[1] += 40;
        row[3] -= 20;
        assert_ok(tdafeat_monitor_push(monitor, row));
        assert_true(tdafeat_monitor_alarm(monitor));
        largest_change = fmax(largest_change, tdafeat_monitor_change(monitor));
    }
    size_t drivers[2];
    assert_int_equal(tdafeat_monitor_drivers(monitor, drivers, NULL, 2), 2);
    assert_true(drivers[0] == 1 && drivers[1] == 3);
    assert_true(tdafeat_monitor_change(monitor) < largest_change / 3);

    assert_ok(tdafeat_monitor_set_tolerance(monitor, 10));
    assert_ok(tdafeat_monitor_push(monitor, rows.row));
    assert_false(tdafeat_monitor_alarm(monitor));
    tdafeat_monitor_reset(monitor);
    assert_true(!tdafeat_monitor_ready(monitor) && tdafeat_monitor_score(monitor) == 0);
    tdafeat_monitor_free(monitor);
}

static void a_constant_baseline_gives_finite_scores(void **state)
{
    tdafeat_monitor *monitor;
    assert_ok(tdafeat_monitor_new(*state, 2, 1, &monitor));
    while (!tdafeat_monitor_ready(monitor))
        assert_ok(tdafeat_monitor_push(monitor, (double[]){0, 50}));
    assert_ok(tdafeat_monitor_push(monitor, (double[]){0, 49}));
    assert_false(tdafeat_monitor_alarm(monitor));
    assert_ok(tdafeat_monitor_push(monitor, (double[]){-1e300, 1e300}));
    assert_true(tdafeat_monitor_alarm(monitor) && tdafeat_monitor_score(monitor) == 3);
    tdafeat_monitor_free(monitor);
}

static void a_restored_monitor_continues_bit_for_bit(void **state)
{
    source rows = {.seed = 2};
    tdafeat_monitor *kept, *restored;
    assert_ok(tdafeat_monitor_new(*state, COLUMNS, OVERLAP, &kept));
    assert_ok(tdafeat_monitor_new(*state, COLUMNS, OVERLAP, &restored));
    assert_ok(tdafeat_monitor_set_baseline(kept, 1100));
    assert_ok(tdafeat_monitor_set_baseline(restored, 1100));
    for (size_t i = 0; i < 1400; i++) {
        static unsigned char saved[30000];
        size_t size;
        if (i % 7 == 0) {
            assert_ok(tdafeat_monitor_save(restored, saved, sizeof saved, &size));
            tdafeat_monitor_free(restored);
            assert_ok(tdafeat_monitor_restore(*state, saved, size, &restored));
            assert_true(tdafeat_monitor_score(restored) == tdafeat_monitor_score(kept));
        }
        next_row(&rows)[0] += i > 1200 ? 30 : 0;
        assert_ok(tdafeat_monitor_push(kept, rows.row));
        assert_ok(tdafeat_monitor_push(restored, rows.row));
        assert_true(tdafeat_monitor_score(restored) == tdafeat_monitor_score(kept));
        assert_true(tdafeat_monitor_change(restored) == tdafeat_monitor_change(kept));
        assert_true(tdafeat_monitor_threshold(restored) == tdafeat_monitor_threshold(kept));
        assert_int_equal(tdafeat_monitor_alarm(restored), tdafeat_monitor_alarm(kept));
    }
    assert_true(tdafeat_monitor_alarm(kept));
    tdafeat_monitor_free(kept);
    tdafeat_monitor_free(restored);
}

static void a_failed_push_takes_nothing(void **state)
{
    source rows = {.seed = 3}, same_rows = rows;
    tdafeat_monitor *untroubled = calibrated(*state, &same_rows), *monitor;
    assert_ok(tdafeat_monitor_new(*state, COLUMNS, OVERLAP, &monitor));
    size_t n_refused = 0;
    while (!tdafeat_monitor_ready(monitor)) {
        assert_int_equal(tdafeat_monitor_push(monitor, (double[COLUMNS]){1, NAN}),
                         TDAFEAT_ERR_NOT_FINITE);
        tdafeat_context_set_memory_limit(*state, 1);
        tdafeat_status status = tdafeat_monitor_push(monitor, next_row(&rows));
        tdafeat_context_set_memory_limit(*state, 0);
        n_refused += status == TDAFEAT_ERR_MEMORY;
        assert_ok(status == TDAFEAT_ERR_MEMORY ? tdafeat_monitor_push(monitor, rows.row) : status);
    }
    assert_int_equal(n_refused, 2);
    assert_true(tdafeat_monitor_threshold(monitor) == tdafeat_monitor_threshold(untroubled));
    tdafeat_monitor_free(monitor);
    tdafeat_monitor_free(untroubled);
}

static void bad_options_are_refused(void **state)
{
    tdafeat_monitor *monitor;
    assert_int_equal(tdafeat_monitor_new(*state, 0, 1, &monitor), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_monitor_new(*state, 1, 0, &monitor), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_monitor_new(*state, SIZE_MAX, 1, &monitor), TDAFEAT_ERR_MEMORY);
    assert_ok(tdafeat_monitor_new(*state, 1, 100, &monitor));
    assert_int_equal(tdafeat_monitor_set_baseline(monitor, 299), TDAFEAT_ERR_ARGUMENT);
    assert_message_has(*state, "needs 300");
    assert_int_equal(tdafeat_monitor_set_tolerance(monitor, 0), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_monitor_set_tolerance(monitor, NAN), TDAFEAT_ERR_ARGUMENT);
    assert_ok(tdafeat_monitor_push(monitor, &(double){1}));
    assert_int_equal(tdafeat_monitor_set_baseline(monitor, 500), TDAFEAT_ERR_STATE);
    tdafeat_monitor_free(monitor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(the_score_follows_its_definition),
        context_test(overlapping_rows_rarely_raise_a_false_alarm),
        context_test(a_new_regime_raises_one_alarm_and_names_its_cause),
        context_test(a_constant_baseline_gives_finite_scores),
        context_test(a_restored_monitor_continues_bit_for_bit),
        context_test(a_failed_push_takes_nothing),
        context_test(bad_options_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
