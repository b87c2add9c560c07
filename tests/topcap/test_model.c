/* Applying a TopCap model, and its text. */
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tdafeat/topcap.h>

#include "support/support.h"

enum {
    ROOM = 1024
};

typedef struct text {
    char bytes[ROOM];
    size_t size;
} text;

static text stored_text(void)
{
    text stored = {0};
    FILE *file = fopen(STORED_DIR "/version-1.model", "rb");
    assert_non_null(file);
    stored.size = fread(stored.bytes, 1, ROOM - 1, file);
    assert_int_equal(fclose(file), 0);
    return stored;
}

static tdafeat_topcap_model *stored_model(void **state)
{
    tdafeat_topcap_model *model = NULL;
    text stored = stored_text();
    assert_ok(tdafeat_topcap_model_new(*state, &model));
    assert_ok(tdafeat_topcap_model_load(model, stored.bytes, stored.size));
    return model;
}

static text saved_text(const tdafeat_topcap_model *model)
{
    text saved = {0};
    assert_ok(tdafeat_topcap_model_save(model, saved.bytes, ROOM - 1, &saved.size));
    return saved;
}

static void assert_is_stored_model(const tdafeat_topcap_model *model)
{
    text saved = saved_text(model), stored = stored_text();
    assert_string_equal(saved.bytes, stored.bytes);
}

static void a_version_1_model_predicts_and_configures(void **state)
{
    tdafeat_topcap_model *model = stored_model(state);
    assert_is_stored_model(model);
    const double features[] = {0.75, 1.125, NAN, NAN, 1e9, 0, 0, 1e9, INFINITY, 0};
    double probabilities[5];
    assert_ok(tdafeat_topcap_model_predict(model, features, 4, probabilities));
    assert_close(probabilities[0], 1 / (1 + exp(-(0.75 - 1.5 + 2))), 1e-15);
    assert_true(isnan(probabilities[1]) && probabilities[2] == 0 && probabilities[3] == 1);
    assert_int_equal(tdafeat_topcap_model_predict(model, features, 5, probabilities),
                     TDAFEAT_ERR_NOT_FINITE);

    tdafeat_topcap *topcap = NULL;
    assert_ok(tdafeat_topcap_new(*state, &topcap));
    tdafeat_topcap_model_configure(model, topcap);
    assert_int_equal(tdafeat_topcap_model_rate(model), 8000);
    assert_int_equal(tdafeat_topcap_delay(topcap, 80, 10), 10);
    assert_ok(tdafeat_topcap_set_skip(topcap, 9));
    tdafeat_topcap_model_set_settings(model, topcap, 0);
    text saved = saved_text(model);
    assert_true(strstr(saved.bytes, "\nrate 0\ntrim absolute\n") && strstr(saved.bytes, "skip 9"));
    tdafeat_topcap_free(topcap);
    tdafeat_topcap_model_free(model);
}

static void coefficients_survive_their_text_to_the_bit(void **state)
{
    tdafeat_topcap_model *model = NULL;
    assert_ok(tdafeat_topcap_model_new(*state, &model));
    double written[7], read[7];
    size_t size = 0;
    assert_int_equal(tdafeat_topcap_model_save(model, NULL, 0, &size), TDAFEAT_ERR_STATE);
    assert_int_equal(tdafeat_topcap_model_predict(model, NULL, 0, read), TDAFEAT_ERR_STATE);
    uint64_t seed = 3;
    for (int trial = 0; trial < 200; trial++) {
        for (size_t i = 0; i < COUNT_OF(written); i++)
            written[i] = ldexp(1 + random_uniform(&seed), (int)random_below(&seed, 2090) - 1070);
        assert_ok(tdafeat_topcap_model_set_coefficients(model, written, written + 2, written + 4,
                                                        written[6]));
        text saved = saved_text(model);
        assert_int_equal(tdafeat_topcap_model_save(model, saved.bytes, saved.size - 1, &size),
                         TDAFEAT_ERR_CAPACITY);
        assert_ok(tdafeat_topcap_model_load(model, saved.bytes, size));
        assert_ok(tdafeat_topcap_model_coefficients(model, read, read + 2, read + 4, read + 6));
        assert_memory_equal(read, written, sizeof read);
    }
    tdafeat_topcap_model_free(model);
}

static tdafeat_status load_edited(tdafeat_topcap_model *model, const char *from, const char *to)
{
    text stored = stored_text(), edited = {0};
    const char *found = strstr(stored.bytes, from);
    assert_non_null(found);
    int size = snprintf(edited.bytes, ROOM, "%.*s%s%s", (int)(found - stored.bytes), stored.bytes,
                        to, found + strlen(from));
    return tdafeat_topcap_model_load(model, edited.bytes, (size_t)size);
}

static void damaged_text_is_refused_and_changes_nothing(void **state)
{
    tdafeat_topcap_model *model = stored_model(state);
    const char *const edits[][3] = {
        {"tdafeat", "other", "not a TopCap model"},
        {"model 1", "model 2", "version 2"},
        {"skip 3", "skip 0", "skip"},
        {"skip 3", "skip -3", "line 12"},
        {"skip 3", "skip 99999999999999999999", "line 12"},
        {"skip 3\n", "", "\"skip\" is missing"},
        {"peak first", "peak last", "line 7"},
        {"0.5 2", "0 2", "scales positive"},
        {"0.75", "nan", "finite"},
        {"0.75", "0,75", "intercept"},
        {"end", "end end", "finish"},
    };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        assert_int_equal(load_edited(model, edits[i][0], edits[i][1]), TDAFEAT_ERR_FORMAT);
        assert_message_has(*state, edits[i][2]);
    }
    text stored = stored_text();
    for (size_t size = 0; size < stored.size - 1; size++)
        assert_int_equal(tdafeat_topcap_model_load(model, stored.bytes, size), TDAFEAT_ERR_FORMAT);
    assert_is_stored_model(model);

    assert_ok(load_edited(model, "tdafeat-topcap-model 1\n",
                          "\xEF\xBB\xBFtdafeat-topcap-model\t1\r\n\r\n"));
    assert_is_stored_model(model);
    tdafeat_topcap_model_free(model);
}

static void the_text_ignores_the_locale(void **state)
{
    if (!setlocale(LC_ALL, "de_DE")) {
        print_message("skipped: the locale de_DE is absent\n");
        skip();
    }
    tdafeat_topcap_model *model = stored_model(state);
    assert_is_stored_model(model);
    assert_string_equal(localeconv()->decimal_point, ",");
    assert_non_null(setlocale(LC_ALL, "C"));
    tdafeat_topcap_model_free(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        context_test(a_version_1_model_predicts_and_configures),
        context_test(coefficients_survive_their_text_to_the_bit),
        context_test(damaged_text_is_refused_and_changes_nothing),
        context_test(the_text_ignores_the_locale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
