/* The ablations, and the whole second library inside a host that fails, cancels and has threads. */
#include <pthread.h>
#include <tdafeat/study.h>

#include "baselines/helpers.h"
#include "core/context.h"
#include "features/host.h"

static void assert_variants(tdafeat_context *context, const tdafeat_extractor *extractor,
                            tdafeat_ablation_kind kind, const char *const *names, size_t count)
{
    tdafeat_ablation *ablation;
    assert_ok(tdafeat_ablation_new(context, extractor, kind, &ablation));
    assert_int_equal(tdafeat_ablation_variants(ablation), count);
    for (size_t variant = 0; variant < count; variant++) {
        assert_string_equal(tdafeat_ablation_name(ablation, variant), names[variant]);
        const unsigned char *keep = tdafeat_ablation_columns(ablation, variant);
        for (size_t column = 0; column < tdafeat_extractor_columns(extractor); column++) {
            char name[TDAFEAT_COLUMN_NAME_SIZE];
            assert_ok(tdafeat_extractor_column_name(extractor, column, name, sizeof name));
            assert_int_equal(keep[column], strstr(name, names[variant]) == NULL);
        }
    }
    assert_null(tdafeat_ablation_name(ablation, count));
    assert_null(tdafeat_ablation_columns(ablation, count));
    tdafeat_ablation_free(ablation);
}

static void ablations_drop_one_part_at_a_time(void **state)
{
    tdafeat_extractor *extractor;
    assert_ok(tdafeat_extractor_new(*state, &extractor));
    assert_ok(tdafeat_extractor_set_windows(extractor, (size_t[]){50}, 1));
    assert_ok(tdafeat_extractor_set_filtration(extractor, TDAFEAT_FILTRATION_BOTH));
    assert_variants(*state, extractor, TDAFEAT_ABLATE_BLOCK,
                    (const char *[]){"none", "tau72_w50", "tau168_w50", "sublevel_w50"}, 4);
    assert_variants(*state, extractor, TDAFEAT_ABLATE_HOMOLOGY,
                    (const char *[]){"none", "h0", "h1", "h2"}, 4);
    assert_variants(*state, extractor, TDAFEAT_ABLATE_DESCRIPTOR,
                    (const char *[]){"none", "entropy", "amplitude", "count"}, 4);
    assert_ok(tdafeat_extractor_set_descriptors(extractor, "norm:1,betti:0:2:size=5,norm:3"));
    assert_variants(*state, extractor, TDAFEAT_ABLATE_DESCRIPTOR,
                    (const char *[]){"none", "norm", "betti"}, 3);
    assert_ok(tdafeat_extractor_set_max_homology(extractor, 0));
    assert_variants(*state, extractor, TDAFEAT_ABLATE_HOMOLOGY, (const char *[]){"none"}, 1);
    tdafeat_extractor_free(extractor);
}

enum {
    LENGTH = 70,
    MOST_COLUMNS = 15,
    RESULTS = 8 * TDAFEAT_SCORES
};

typedef struct comparison {
    tdafeat_preprocessor *preprocessor;
    tdafeat_baselines *baselines;
    tdafeat_scorer *scorer;
    tdafeat_extractor *extractor;
    tdafeat_ablation *ablation;
} comparison;

/* Uses every call that allocates. It makes the handles that are missing, so it can be repeated. */
static tdafeat_status compare(tdafeat_context *context, comparison *c, double *scores)
{
    TDF_TRY(c->preprocessor ? TDAFEAT_OK : tdafeat_preprocessor_new(context, &c->preprocessor));
    TDF_TRY(c->baselines ? TDAFEAT_OK : tdafeat_baselines_new(context, &c->baselines));
    TDF_TRY(c->scorer ? TDAFEAT_OK : tdafeat_scorer_new(context, &c->scorer));
    TDF_TRY(c->extractor ? TDAFEAT_OK : tdafeat_extractor_new(context, &c->extractor));
    TDF_TRY(c->ablation
                ? TDAFEAT_OK
                : tdafeat_ablation_new(context, c->extractor, TDAFEAT_ABLATE_BLOCK, &c->ablation));
    double prices[LENGTH], features[LENGTH * MOST_COLUMNS];
    uint64_t seed = 1;
    for (size_t i = 0; i < LENGTH; i++)
        prices[i] = i == 9 ? NAN : 100 + random_normal(&seed);
    TDF_TRY(tdafeat_preprocessor_run(c->preprocessor, NULL, prices, LENGTH));
    const double *x = tdafeat_preprocessor_signal(c->preprocessor);
    size_t length = tdafeat_preprocessor_length(c->preprocessor);
    TDF_TRY(tdafeat_baselines_set_cadence(c->baselines, TDAFEAT_CADENCE_DAILY));
    TDF_TRY(tdafeat_baselines_set_window(c->baselines, length - 3));
    tdafeat_scorer_set_truncated_spectra(c->scorer, 1);
    for (tdafeat_family family = 0; tdafeat_family_name(family); family++) {
        if (tdafeat_family_needs(family) != TDAFEAT_INPUT_SIGNAL)
            continue;
        TDF_TRY(tdafeat_baselines_compute(c->baselines, family, x, length, features,
                                          COUNT_OF(features)));
        TDF_TRY(tdafeat_scorer_set_features(c->scorer, features,
                                            tdafeat_baselines_rows(c->baselines, family, length),
                                            tdafeat_baselines_columns(c->baselines, family)));
        TDF_TRY(tdafeat_scorer_select(c->scorer, NULL));
        TDF_TRY(tdafeat_scorer_score(c->scorer, x, length,
                                     tdafeat_baselines_first_index(c->baselines, family),
                                     scores + family * TDAFEAT_SCORES));
    }
    TDF_TRY(tdafeat_modwt_bands(context, x, length, 5, features));
    TDF_TRY(tdafeat_periodogram(context, x, length, features));
    TDF_TRY(tdafeat_ranks(context, x, length, 0, features));
    TDF_TRY(tdafeat_wilcoxon(context, x, length, &features[0], &features[1], &features[2]));
    return tdafeat_holm(context, &features[2], 1, &features[3]);
}

static void free_handles(const comparison *c)
{
    tdafeat_preprocessor_free(c->preprocessor);
    tdafeat_baselines_free(c->baselines);
    tdafeat_scorer_free(c->scorer);
    tdafeat_extractor_free(c->extractor);
    tdafeat_ablation_free(c->ablation);
}

/* Writes nothing if it fails. It asserts nothing, as cmocka is not for threads. */
static void *compare_alone(void *scores)
{
    tdafeat_context *context;
    comparison c = {0};
    if (tdafeat_context_new(&context) == TDAFEAT_OK)
        (void)compare(context, &c, scores);
    free_handles(&c);
    tdafeat_context_free(context);
    return NULL;
}

static void fail_each_in_turn(tdafeat_status failure)
{
    double expected[RESULTS] = {0};
    compare_alone(expected);
    size_t nth = 1;
    for (bool failed = true; failed; nth += failure == TDAFEAT_ERR_MEMORY ? 1 : 1 + nth / 20) {
        faulty_host host;
        host_open(&host);
        if (failure == TDAFEAT_ERR_MEMORY)
            host_fail_allocation(&host, nth);
        else
            host.polls_until_cancel = nth;
        comparison c = {0};
        double scores[RESULTS] = {0};
        tdafeat_status status = compare(host.context, &c, scores);
        failed = status != TDAFEAT_OK;
        if (failed) {
            assert_int_equal(status, failure);
            host_recover(&host);
            assert_ok(compare(host.context, &c, scores));
        }
        assert_memory_equal(scores, expected, sizeof scores);
        free_handles(&c);
        host_close(&host);
    }
    assert_true(nth > 100);
}

static void a_refused_allocation_leaves_the_handles_usable(void **state)
{
    (void)state;
    fail_each_in_turn(TDAFEAT_ERR_MEMORY);
}

static void a_cancel_leaves_the_handles_usable(void **state)
{
    (void)state;
    fail_each_in_turn(TDAFEAT_ERR_CANCELLED);
}

static void contexts_on_different_threads_agree(void **state)
{
    (void)state;
    double expected[RESULTS] = {0};
    compare_alone(expected);
    assert_true(expected[TDAFEAT_FAMILY_NETF * TDAFEAT_SCORES] > 0.5);
    for (int round = 0; round < 20; round++) {
        pthread_t threads[4];
        double scores[4][RESULTS] = {0};
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_int_equal(pthread_create(&threads[i], NULL, compare_alone, scores[i]), 0);
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            pthread_join(threads[i], NULL);
        for (size_t i = 0; i < COUNT_OF(threads); i++)
            assert_memory_equal(scores[i], expected, sizeof expected);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(ablations_drop_one_part_at_a_time),
        cmocka_unit_test(a_refused_allocation_leaves_the_handles_usable),
        cmocka_unit_test(a_cancel_leaves_the_handles_usable),
        cmocka_unit_test(contexts_on_different_threads_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
