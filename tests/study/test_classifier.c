/* The logistic fit, its splits and its scores, and the PCA view of a cloud. */
#include <math.h>
#include <string.h>
#include <tdafeat/classifier.h>
#include <tdafeat/scores.h>

#include "support/support.h"

enum {
    PHONES = 90,
    VOICED = 60
};

typedef struct fixture {
    tdafeat_classifier *classifier;
    tdafeat_topcap_model *model;
    double features[2 * PHONES];
    int labels[PHONES];
    double probabilities[PHONES];
} fixture;

/* Two normal clouds, `gap` standard deviations apart. */
static fixture open_fixture(void **state, double gap)
{
    fixture data = {0};
    assert_ok(tdafeat_classifier_new(*state, &data.classifier));
    assert_ok(tdafeat_topcap_model_new(*state, &data.model));
    uint64_t seed = 5;
    for (size_t i = 0; i < PHONES; i++) {
        data.labels[i] = i % 3 != 0;
        data.features[2 * i] = 100 + 10 * random_normal(&seed);
        data.features[2 * i + 1] = 0.01 * (gap * data.labels[i] + random_normal(&seed));
    }
    return data;
}

static void close_fixture(fixture *data)
{
    tdafeat_classifier_free(data->classifier);
    tdafeat_topcap_model_free(data->model);
}

static tdafeat_status fit(fixture *data)
{
    return tdafeat_classifier_fit(data->classifier, data->features, data->labels, PHONES,
                                  data->model);
}

static tdafeat_status hold_out(fixture *data)
{
    return tdafeat_classifier_hold_out(data->classifier, data->features, data->labels, PHONES,
                                       data->probabilities);
}

static tdafeat_status cross_validate(fixture *data, const size_t *groups)
{
    return tdafeat_classifier_cross_validate(data->classifier, data->features, data->labels, groups,
                                             PHONES, data->probabilities);
}

/* The loss is strictly convex, so a vanishing gradient proves the fit. */
static void assert_optimal(fixture *data, double penalty)
{
    assert_ok(tdafeat_classifier_set_penalty(data->classifier, penalty));
    assert_ok(fit(data));
    double means[2], scales[2], weights[2], intercept = 0;
    assert_ok(tdafeat_topcap_model_coefficients(data->model, means, scales, weights, &intercept));
    assert_ok(
        tdafeat_topcap_model_predict(data->model, data->features, PHONES, data->probabilities));
    for (size_t j = 0; j < 2; j++) {
        double sum = 0, squares = 0, misses = 0, slope = penalty * weights[j];
        for (size_t i = 0; i < PHONES; i++) {
            double standard = (data->features[2 * i + j] - means[j]) / scales[j];
            double miss = data->probabilities[i] - data->labels[i];
            sum += standard;
            squares += standard * standard;
            misses += miss;
            slope += miss * standard;
        }
        assert_close(sum, 0, 1e-10);
        assert_close(squares, PHONES, 1e-10);
        assert_close(misses, 0, 1e-10);
        assert_close(slope, 0, 1e-10);
    }
}

static void the_fit_is_the_minimum_even_for_separate_classes(void **state)
{
    const double gaps[] = {0, 2, 50}, penalties[] = {1e-9, 1, 1e6};
    for (size_t i = 0; i < COUNT_OF(gaps); i++) {
        fixture data = open_fixture(state, gaps[i]);
        for (size_t j = 0; j < COUNT_OF(penalties); j++)
            assert_optimal(&data, penalties[j]);
        close_fixture(&data);
    }
}

static void constant_features_predict_the_share_of_the_class(void **state)
{
    fixture data = open_fixture(state, 0);
    for (size_t i = 0; i < COUNT_OF(data.features); i++)
        data.features[i] = 0.1;
    assert_ok(fit(&data));
    assert_ok(tdafeat_topcap_model_predict(data.model, (double[]){7, 0}, 1, data.probabilities));
    assert_close(data.probabilities[0], (double)VOICED / PHONES, 1e-12);
    close_fixture(&data);
}

/* Checks the probabilities of the marked phones against a fit to the others alone. */
static void assert_unseen(fixture *data, const bool *marked)
{
    fixture rest = *data;
    size_t count = 0;
    for (size_t i = 0; i < PHONES; i++)
        if (!marked[i]) {
            memcpy(&rest.features[2 * count], &data->features[2 * i], 2 * sizeof(double));
            rest.labels[count++] = data->labels[i];
        }
    assert_ok(
        tdafeat_classifier_fit(data->classifier, rest.features, rest.labels, count, data->model));
    assert_ok(
        tdafeat_topcap_model_predict(data->model, data->features, PHONES, rest.probabilities));
    for (size_t i = 0; i < PHONES; i++)
        assert_true(!marked[i] || data->probabilities[i] == rest.probabilities[i]);
}

static void the_hold_out_is_seeded_stratified_and_unseen(void **state)
{
    fixture data = open_fixture(state, 2);
    bool held[3][PHONES];
    for (size_t run = 0; run < 3; run++) {
        assert_ok(tdafeat_classifier_set_seed(data.classifier, run % 2));
        assert_ok(hold_out(&data));
        size_t sizes[2] = {0, 0};
        for (size_t i = 0; i < PHONES; i++) {
            held[run][i] = !isnan(data.probabilities[i]);
            sizes[data.labels[i]] += held[run][i];
        }
        assert_true(sizes[0] == 9 && sizes[1] == 18);
        assert_unseen(&data, held[run]);
    }
    assert_memory_equal(held[0], held[2], sizeof held[0]);
    assert_memory_not_equal(held[0], held[1], sizeof held[0]);
    close_fixture(&data);
}

/* Moving a phone changes every prediction but those of the others in its fold. */
static size_t find_fold(fixture *data, const size_t *groups, size_t phone, bool *in_fold)
{
    fixture moved = *data;
    moved.features[2 * phone] += 5;
    assert_ok(cross_validate(data, groups));
    assert_ok(cross_validate(&moved, groups));
    size_t size = 0;
    for (size_t i = 0; i < PHONES; i++) {
        in_fold[i] = i == phone || data->probabilities[i] == moved.probabilities[i];
        size += in_fold[i];
    }
    return size;
}

static void folds_are_even_and_keep_groups_whole(void **state)
{
    fixture data = open_fixture(state, 2);
    size_t groups[PHONES];
    bool in_fold[PHONES];
    for (size_t phone = 0; phone < PHONES; phone += 11) {
        assert_int_equal(find_fold(&data, NULL, phone, in_fold), PHONES / 5);
        assert_unseen(&data, in_fold);
        size_t voiced = 0;
        for (size_t i = 0; i < PHONES; i++)
            voiced += in_fold[i] && data.labels[i];
        assert_int_equal(voiced, VOICED / 5);

        for (size_t n_groups = 2; n_groups <= 10; n_groups += 8) {
            for (size_t i = 0; i < PHONES; i++)
                groups[i] = 1000 * (i % n_groups);
            assert_int_equal(find_fold(&data, groups, phone, in_fold),
                             PHONES / (n_groups < 5 ? n_groups : 5));
            assert_unseen(&data, in_fold);
            for (size_t i = 0; i < PHONES; i++)
                assert_true(in_fold[i] || groups[i] != groups[phone]);
        }
    }
    close_fixture(&data);
}

static void the_area_counts_the_pairs_in_order(void **state)
{
    fixture data = open_fixture(state, 0);
    const double probabilities[] = {0.9, 0.8, 0.8, NAN, 0.5, 0.1};
    const int labels[] = {1, 1, 0, 0, 1, 0};
    size_t counts[4], n_points = 0;
    assert_ok(tdafeat_classifier_confusion(data.classifier, probabilities, labels, 6, counts));
    assert_memory_equal(counts, ((size_t[]){1, 1, 1, 2}), sizeof counts);
    double curve[10], area = 0;
    assert_ok(tdafeat_classifier_roc(data.classifier, probabilities, labels, 6, curve, 10,
                                     &n_points, &area));
    assert_int_equal(n_points, 5);
    assert_memory_equal(curve, ((double[]){0, 0, 0, 1.0 / 3, 0.5, 2.0 / 3, 0.5, 1, 1, 1}),
                        sizeof curve);
    assert_true(area == 4.5 / 6);
    assert_int_equal(tdafeat_classifier_roc(data.classifier, probabilities, labels, 6, curve, 9,
                                            &n_points, &area),
                     TDAFEAT_ERR_CAPACITY);
    assert_int_equal(tdafeat_classifier_roc(data.classifier, probabilities, labels, 2, NULL, 0,
                                            &n_points, &area),
                     TDAFEAT_ERR_TOO_SHORT);
    close_fixture(&data);
}

static void bad_input_is_refused(void **state)
{
    fixture data = open_fixture(state, 2);
    assert_int_equal(tdafeat_classifier_set_penalty(data.classifier, 0), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_classifier_set_holdout(data.classifier, 1), TDAFEAT_ERR_ARGUMENT);
    assert_int_equal(tdafeat_classifier_set_folds(data.classifier, 1), TDAFEAT_ERR_ARGUMENT);
    size_t groups[PHONES] = {0};
    assert_int_equal(cross_validate(&data, groups), TDAFEAT_ERR_TOO_SHORT);
    for (size_t i = 0; i < PHONES; i++)
        groups[i] = (size_t)data.labels[i];
    assert_int_equal(cross_validate(&data, groups), TDAFEAT_ERR_TOO_SHORT);
    assert_message_has(*state, "every phone of a class");

    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    for (size_t room = 1; status == TDAFEAT_ERR_MEMORY; room += 64) {
        tdafeat_context_set_memory_limit(*state, tdafeat_context_memory_used(*state) + room);
        status = hold_out(&data);
    }
    assert_ok(status);

    data.features[0] = 1e300;
    assert_int_equal(fit(&data), TDAFEAT_ERR_NOT_FINITE);
    data.features[0] = NAN;
    assert_int_equal(fit(&data), TDAFEAT_ERR_NOT_FINITE);
    data.features[0] = 0;
    data.labels[0] = 2;
    assert_int_equal(fit(&data), TDAFEAT_ERR_DATA);
    memset(data.labels, 0, sizeof data.labels);
    assert_int_equal(fit(&data), TDAFEAT_ERR_TOO_SHORT);
    close_fixture(&data);
}

static void principal_components_undo_a_rotation(void **state)
{
    const double flat[] = {2, 0, -2, 0, 0, 1, 0, -1};
    double points[12], projected[8], shares[2];
    for (size_t i = 0; i < 4; i++) {
        points[3 * i] = 7 + 0.8 * flat[2 * i] - 0.6 * flat[2 * i + 1];
        points[3 * i + 1] = 3;
        points[3 * i + 2] = 0.6 * flat[2 * i] + 0.8 * flat[2 * i + 1];
    }
    assert_ok(tdafeat_principal_components(*state, points, 4, 3, 2, projected, shares));
    for (size_t i = 0; i < COUNT_OF(flat); i++)
        assert_close(projected[i], flat[i], 1e-12);
    assert_close(shares[0], 0.8, 1e-12);
    assert_close(shares[1], 0.2, 1e-12);
    assert_ok(tdafeat_principal_components(*state, points, 1, 3, 2, projected, shares));
    assert_true(projected[0] == 0 && shares[0] == 0);
    assert_int_equal(tdafeat_principal_components(*state, points, 4, 1, 2, projected, shares),
                     TDAFEAT_ERR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(the_fit_is_the_minimum_even_for_separate_classes),
        context_test(constant_features_predict_the_share_of_the_class),
        context_test(the_hold_out_is_seeded_stratified_and_unseen),
        context_test(folds_are_even_and_keep_groups_whole),
        context_test(the_area_counts_the_pairs_in_order),
        context_test(bad_input_is_refused),
        context_test(principal_components_undo_a_rotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
