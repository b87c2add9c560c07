/* The whole of TopCap, on one phone and on a batch. */
#include <math.h>
#include <tdafeat/topcap.h>

#include "support/support.h"

#define TAU 6.283185307179586

enum {
    PERIOD = 100,
    LENGTH = 1500,
    PHONES = 12
};

static void make_tone(double *samples, double noise)
{
    uint64_t seed = 7;
    for (size_t i = 0; i < LENGTH; i++)
        samples[i] = 0.5 * cos(TAU * (double)(i % PERIOD) / PERIOD) + noise * random_normal(&seed);
}

static const char *verdict_of(tdafeat_topcap *topcap, const double *samples, size_t length)
{
    tdafeat_topcap_verdict verdict = TDAFEAT_TOPCAP_ACCEPTED;
    double features[2];
    assert_ok(tdafeat_topcap_features(topcap, samples, length, &verdict, features));
    assert_int_equal(isnan(features[0]) && isnan(features[1]), verdict != TDAFEAT_TOPCAP_ACCEPTED);
    return tdafeat_topcap_verdict_text(verdict);
}

/* A point spans six whole periods, so the cloud is a regular 20-gon of radius 0.5 sqrt(100 / 2).
 * Its loop is born at the side, and dies at the first chord over a third of the way round. */
static void a_tone_gives_the_bar_of_a_polygon(void **state)
{
    tdafeat_topcap *topcap = NULL;
    assert_ok(tdafeat_topcap_new(*state, &topcap));
    double samples[LENGTH], features[2];
    make_tone(samples, 0);
    tdafeat_topcap_verdict verdict = TDAFEAT_TOPCAP_SHORT;
    assert_ok(tdafeat_topcap_features(topcap, samples, LENGTH, &verdict, features));
    assert_int_equal(verdict, TDAFEAT_TOPCAP_ACCEPTED);
    double diameter = sqrt(50);
    assert_close(features[0], diameter * sin(TAU / 2 / 20), 1e-12);
    assert_close(features[0] + features[1], diameter * sin(TAU / 2 * 7 / 20), 1e-12);
    const size_t details[] = {0, LENGTH, PERIOD, 6, (LENGTH - 1 - 99 * 6) / 5 + 1, 0};
    for (size_t quantity = 0; quantity < COUNT_OF(details); quantity++)
        assert_int_equal(tdafeat_topcap_detail(topcap, 0, quantity), details[quantity]);
    assert_int_equal(tdafeat_topcap_detail(topcap, 1, TDAFEAT_TOPCAP_KEPT), 0);
    tdafeat_topcap_free(topcap);
}

static void a_rejected_phone_gives_its_reason(void **state)
{
    tdafeat_topcap *topcap = NULL;
    assert_ok(tdafeat_topcap_new(*state, &topcap));
    double samples[LENGTH] = {0};
    assert_string_equal(verdict_of(topcap, NULL, 0), "short");
    assert_string_equal(verdict_of(topcap, samples, LENGTH), "short");
    for (size_t i = 0; i < LENGTH; i++)
        samples[i] = 0.5;
    assert_string_equal(verdict_of(topcap, samples, 500), "short");
    assert_string_equal(verdict_of(topcap, samples, 501), "no_loop");
    assert_ok(tdafeat_topcap_set_trimming(topcap, TDAFEAT_TOPCAP_TRIM_NONE));
    assert_string_equal(verdict_of(topcap, samples, 499), "short");
    assert_string_equal(verdict_of(topcap, samples, 500), "no_loop");

    make_tone(samples, 0);
    assert_string_equal(verdict_of(topcap, samples, 789), "few_points");
    assert_string_equal(verdict_of(topcap, samples, 790), "ok");
    assert_ok(tdafeat_topcap_set_max_points(topcap, 40));
    assert_string_equal(verdict_of(topcap, samples, 794), "ok");
    assert_string_equal(verdict_of(topcap, samples, 795), "long");
    assert_ok(tdafeat_topcap_set_max_samples(topcap, 790));
    assert_string_equal(verdict_of(topcap, samples, 790), "ok");
    assert_string_equal(verdict_of(topcap, samples, 791), "long");
    assert_ok(tdafeat_topcap_set_min_samples(topcap, 600));
    assert_string_equal(verdict_of(topcap, samples, 599), "short");
    tdafeat_topcap_free(topcap);
}

typedef struct recording {
    double samples[LENGTH];
    size_t starts[PHONES], ends[PHONES];
    tdafeat_topcap_verdict verdicts[PHONES];
    double features[2 * PHONES];
} recording;

static void make_recording(recording *data)
{
    make_tone(data->samples, 0.1);
    for (size_t i = 0; i < PHONES; i++) {
        data->starts[i] = 13 * i;
        data->ends[i] = data->starts[i] + 120 * i;
    }
}

static tdafeat_status run_batch(tdafeat_topcap *topcap, recording *data)
{
    return tdafeat_topcap_batch(topcap, data->samples, LENGTH, data->starts, data->ends, PHONES,
                                data->verdicts, data->features);
}

static void record_progress(void *user, size_t done, size_t total)
{
    *(bool *)user = done == total;
}

static void a_batch_equals_its_phones_on_any_number_of_threads(void **state)
{
    tdafeat_topcap *batch = NULL, *single = NULL;
    assert_ok(tdafeat_topcap_new(*state, &batch));
    assert_ok(tdafeat_topcap_new(*state, &single));
    assert_ok(tdafeat_topcap_set_delay(batch, 4));
    assert_ok(tdafeat_topcap_set_delay(single, 4));
    for (size_t threads = 1; threads <= 3; threads += 2) {
        recording data = {0};
        make_recording(&data);
        bool finished = false;
        tdafeat_context_set_progress(*state, record_progress, &finished);
        assert_ok(tdafeat_context_set_threads(*state, threads));
        assert_ok(run_batch(batch, &data));
        assert_true(finished);
        size_t accepted = 0;
        for (size_t i = 0; i < PHONES; i++) {
            tdafeat_topcap_verdict verdict = TDAFEAT_TOPCAP_ACCEPTED;
            double features[2];
            assert_ok(tdafeat_topcap_features(single, data.samples + data.starts[i],
                                              data.ends[i] - data.starts[i], &verdict, features));
            assert_int_equal(data.verdicts[i], verdict);
            assert_memory_equal(&data.features[2 * i], features, sizeof features);
            assert_int_equal(tdafeat_topcap_detail(batch, i, TDAFEAT_TOPCAP_POINTS),
                             tdafeat_topcap_detail(single, 0, TDAFEAT_TOPCAP_POINTS));
            accepted += verdict == TDAFEAT_TOPCAP_ACCEPTED;
        }
        assert_in_range(accepted, 1, PHONES - 1);
    }
    tdafeat_topcap_free(batch);
    tdafeat_topcap_free(single);
}

static int always(void *user)
{
    (void)user;
    return 1;
}

static void a_failed_batch_leaves_the_handle_usable(void **state)
{
    tdafeat_topcap *topcap = NULL;
    assert_ok(tdafeat_topcap_new(*state, &topcap));
    assert_ok(tdafeat_topcap_set_delay(topcap, 4));
    recording data = {0};
    make_recording(&data);
    data.ends[3] = LENGTH + 1;
    assert_int_equal(run_batch(topcap, &data), TDAFEAT_ERR_ARGUMENT);
    assert_message_has(*state, "phone 3");
    make_recording(&data);
    data.samples[700] = INFINITY;
    assert_int_equal(run_batch(topcap, &data), TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "sample 700");
    make_recording(&data);
    tdafeat_context_set_cancel(*state, always, NULL);
    assert_int_equal(run_batch(topcap, &data), TDAFEAT_ERR_CANCELLED);
    tdafeat_context_set_cancel(*state, NULL, NULL);

    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    for (size_t room = 1; status == TDAFEAT_ERR_MEMORY; room += 64 + room / 4) {
        tdafeat_context_set_memory_limit(*state, tdafeat_context_memory_used(*state) + room);
        status = run_batch(topcap, &data);
    }
    assert_ok(status);
    tdafeat_topcap_free(topcap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_tone_gives_the_bar_of_a_polygon),
        context_test(a_rejected_phone_gives_its_reason),
        context_test(a_batch_equals_its_phones_on_any_number_of_threads),
        context_test(a_failed_batch_leaves_the_handle_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
