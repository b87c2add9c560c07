#include <math.h>
#include <tdafeat/embed.h>

#include "support/support.h"

static const double RAMP[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};

static void points_follow_the_delay_and_the_skip(void **state)
{
    tdafeat_embedding *embedding;
    double points[9];
    size_t n_points;
    assert_ok(tdafeat_embedding_new(*state, &embedding));
    assert_ok(tdafeat_embedding_apply(embedding, RAMP, 10, NULL, 0, &n_points));
    assert_int_equal(n_points, 8);
    assert_ok(tdafeat_embedding_set_delay(embedding, 2));
    assert_ok(tdafeat_embedding_set_skip(embedding, 2));
    assert_ok(tdafeat_embedding_apply(embedding, RAMP, 10, points, 9, &n_points));
    assert_int_equal(n_points, 3);
    const double expected[] = {0, 2, 4, 2, 4, 6, 4, 6, 8};
    assert_memory_equal(points, expected, sizeof expected);
    tdafeat_embedding_free(embedding);
}

static void channels_come_one_after_another(void **state)
{
    tdafeat_embedding *embedding;
    double points[8];
    size_t n_points;
    assert_ok(tdafeat_embedding_new(*state, &embedding));
    assert_ok(tdafeat_embedding_set_channels(embedding, 2));
    assert_ok(tdafeat_embedding_set_dimension(embedding, 2));
    assert_ok(tdafeat_embedding_set_delay(embedding, 3));
    assert_ok(tdafeat_embedding_apply(embedding, RAMP, 5, points, 8, &n_points));
    assert_int_equal(n_points, 2);
    const double expected[] = {0, 6, 1, 7, 2, 8, 3, 9};
    assert_memory_equal(points, expected, sizeof expected);
    tdafeat_embedding_free(embedding);
}

static void bad_input_is_named(void **state)
{
    tdafeat_embedding *embedding;
    double points[6] = {0};
    size_t n_points;
    assert_ok(tdafeat_embedding_new(*state, &embedding));
    assert_int_equal(tdafeat_embedding_set_delay(embedding, 0), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_embedding_set_dimension(embedding, 0), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_embedding_set_skip(embedding, 0), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_embedding_set_channels(embedding, 0), TDAFEAT_ERR_ARGUMENT);

    assert_int_equal(tdafeat_embedding_apply(embedding, RAMP, 2, points, 6, &n_points),
                     TDAFEAT_ERR_TOO_SHORT);
    assert_message_has(*state, "needs 3 samples");
    assert_int_equal(tdafeat_embedding_apply(embedding, RAMP, 5, points, 6, &n_points),
                     TDAFEAT_ERR_CAPACITY);
    assert_int_equal(n_points, 3);
    assert_true(points[1] == 0);
    const double holed[] = {1, 2, NAN, 4};
    assert_int_equal(tdafeat_embedding_apply(embedding, holed, 4, points, 6, &n_points),
                     TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "index 2");

    assert_ok(tdafeat_embedding_set_delay(embedding, SIZE_MAX / 2 + 1));
    assert_int_equal(tdafeat_embedding_apply(embedding, RAMP, 10, points, 6, &n_points),
                     TDAFEAT_ERR_ARGUMENT);
    tdafeat_embedding_free(embedding);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(points_follow_the_delay_and_the_skip),
        context_test(channels_come_one_after_another),
        context_test(bad_input_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
