#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "features/recipe.h"

enum {
    LENGTH = 400
};

static double prepared[LENGTH * MAX_CHANNELS];
static size_t indices[LENGTH], count, bad_index;

static tdafeat_status prepare(tdafeat_context *context, recipe options, const double *series,
                              size_t length)
{
    tdafeat_extractor *extractor = make_extractor(context, &options);
    tdafeat_status status =
        tdafeat_extractor_prepare(extractor, series, length, prepared, indices, &count, &bad_index);
    tdafeat_extractor_free(extractor);
    return status;
}

static recipe with(tdafeat_prepare kind, tdafeat_missing missing)
{
    recipe options = small_recipe();
    options.prepare = kind;
    options.missing = missing;
    return options;
}

static void every_preparation_follows_its_definition(void **state)
{
    for (uint64_t seed = 1, trial = 0; trial < 150; trial++) {
        recipe options = random_recipe(&seed);
        double *series = random_series(&seed, &options, LENGTH);
        prepared_series expected = prepare_naively(&options, series, LENGTH);
        assert_ok(prepare(*state, options, series, LENGTH));
        assert_int_equal(count, expected.count);
        assert_memory_equal(indices, expected.indices, count * sizeof *indices);
        for (size_t i = 0; i < count * options.channels; i++)
            assert_close(prepared[i], expected.values[i],
                         options.prepare == TDAFEAT_PREPARE_STANDARDIZE ? 1e-10 : 0);
        prepared_series_free(&expected);
        free(series);
    }
}

static void missing_samples_follow_their_rule(void **state)
{
    const double series[] = {NAN, INFINITY, 1, 2, NAN, 8};
    assert_int_equal(prepare(*state, small_recipe(), series, 6), TDAFEAT_ERR_NOT_FINITE);
    assert_message_has(*state, "index 4");
    assert_int_equal(bad_index, 4);

    assert_ok(prepare(*state, with(TDAFEAT_PREPARE_NONE, TDAFEAT_MISSING_CARRY), series, 6));
    assert_int_equal(count, 4);
    assert_memory_equal(prepared, ((double[]){1, 2, 2, 8}), 4 * sizeof(double));

    assert_ok(prepare(*state, with(TDAFEAT_PREPARE_RETURNS, TDAFEAT_MISSING_DEFAULT), series, 6));
    assert_int_equal(count, 3);
    assert_true(prepared[1] == 0);

    assert_ok(prepare(*state, with(TDAFEAT_PREPARE_RETURNS, TDAFEAT_MISSING_DROP), series, 6));
    assert_int_equal(count, 2);
    assert_memory_equal(indices, ((size_t[]){3, 5}), 2 * sizeof(size_t));
    assert_close(prepared[1], log(4), 1e-15);

    assert_int_equal(prepare(*state, small_recipe(), series, 2), TDAFEAT_ERR_TOO_SHORT);
}

static void an_illiquid_market_is_scaled_by_its_extremes(void **state)
{
    double prices[201];
    for (size_t i = 0; i < COUNT_OF(prices); i++)
        prices[i] = i < 150 ? 7 : 8;
    assert_ok(prepare(*state, with(TDAFEAT_PREPARE_CAUSAL, TDAFEAT_MISSING_DEFAULT), prices, 201));
    for (size_t i = 0; i < count; i++)
        assert_true(prepared[i] == (indices[i] < 150 ? 0 : indices[i] == 150 ? 1 : -1));
}

static void standardizing_works_at_any_scale(void **state)
{
    recipe options = with(TDAFEAT_PREPARE_STANDARDIZE, TDAFEAT_MISSING_DEFAULT);
    options.calibration = 3;
    assert_ok(prepare(*state, options, (double[]){0.1, 0.1, 0.1, 5}, 4));
    assert_memory_equal(prepared, (double[4]){0}, 4 * sizeof(double));
    options.calibration = 2;
    assert_ok(prepare(*state, options, (double[]){1e-200, 3e-200, 5e-200}, 3));
    assert_close(prepared[2], 3, 1e-14);
    assert_int_equal(prepare(*state, options, (double[]){1e-200, 3e-200, 1}, 3), TDAFEAT_ERR_DATA);
}

static void bad_values_are_named(void **state)
{
    recipe options = with(TDAFEAT_PREPARE_RETURNS, TDAFEAT_MISSING_DEFAULT);
    options.channels = 2;
    assert_int_equal(prepare(*state, options, (double[]){1, 1, 2, 2, 3, 0}, 3), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "index 2, channel 2");
    assert_message_has(*state, "positive");
    assert_int_equal(prepare(*state, small_recipe(), (double[]){1, 1e151}, 2), TDAFEAT_ERR_DATA);
    assert_message_has(*state, "too large");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(every_preparation_follows_its_definition),
        context_test(missing_samples_follow_their_rule),
        context_test(an_illiquid_market_is_scaled_by_its_extremes),
        context_test(standardizing_works_at_any_scale),
        context_test(bad_values_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
