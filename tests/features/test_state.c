/* Saved streams and monitors. With a folder as its argument, this program writes there the states
 * of the present release instead. Those in states/ stay for good: every release must open them. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/monitor.h>

#include "core/record.h"
#include "features/recipe.h"
#include "features/trials.h"

enum {
    ROOM = 16384,
    WORD = 8,
    COLUMNS = (2 * 2 * 2 + 2 * 2) * 2,
    SAVED_AT = 150
};

typedef struct saved {
    unsigned char bytes[ROOM];
    size_t size;
} saved;

/* Nearly every option differs from its default. */
static tdafeat_stream *new_stream(tdafeat_context *context)
{
    recipe options = {.channels = 2,
                      .dimension = 2,
                      .stride = 2,
                      .max_homology = 1,
                      .field = 3,
                      .calibration = 110,
                      .delays = {3, 1},
                      .n_delays = 2,
                      .windows = {9, 12},
                      .n_windows = 2,
                      .metric = TDAFEAT_METRIC_MANHATTAN,
                      .filtration = TDAFEAT_FILTRATION_BOTH,
                      .prepare = TDAFEAT_PREPARE_CAUSAL,
                      .missing = TDAFEAT_MISSING_DROP,
                      .threshold = 2.5,
                      .noise_floor = 0.001,
                      .descriptors = "entropy,bottleneck:2"};
    return make_stream(context, &options);
}

/* Pushes one sample, and gives the row to the monitor. */
static int advance(tdafeat_stream *stream, tdafeat_monitor *monitor, double *row)
{
    uint64_t i = tdafeat_stream_count(stream);
    const double sample[] = {(double)(100 + i * i % 37), (double)(50 + i * i * i % 101)};
    int has_row;
    assert_ok(tdafeat_stream_push(stream, sample, row, &has_row));
    if (has_row)
        assert_ok(tdafeat_monitor_push(monitor, row));
    return has_row;
}

typedef struct story {
    tdafeat_stream *stream;
    tdafeat_monitor *monitor;
    saved states[2];
} story;

static const char *const KINDS[] = {"stream", "monitor"};
/* The monitor is ready in the first, and still in its baseline in the second. */
static const size_t BASELINES[] = {24, 40};

static story tell(tdafeat_context *context, size_t baseline)
{
    story made = {.stream = new_stream(context)};
    assert_ok(tdafeat_monitor_new(context, COLUMNS, 8, &made.monitor));
    assert_ok(tdafeat_monitor_set_baseline(made.monitor, baseline));
    assert_ok(tdafeat_monitor_set_tolerance(made.monitor, 0.75));
    while (tdafeat_stream_count(made.stream) < SAVED_AT)
        advance(made.stream, made.monitor, (double[COLUMNS]){0});
    assert_ok(tdafeat_stream_save(made.stream, made.states[0].bytes, ROOM, &made.states[0].size));
    assert_ok(tdafeat_monitor_save(made.monitor, made.states[1].bytes, ROOM, &made.states[1].size));
    return made;
}

static void story_free(story *told)
{
    tdafeat_monitor_free(told->monitor);
    tdafeat_stream_free(told->stream);
}

static FILE *open_state(const char *folder, const char *release, size_t kind, size_t baseline,
                        const char *mode)
{
    char path[FILENAME_MAX];
    (void)snprintf(path, sizeof path, kind ? "%s/%s-%s-%zu.state" : "%s/%s-%s.state", folder,
                   release, KINDS[kind], baseline);
    FILE *file = fopen(path, mode);
    assert_non_null(file);
    return file;
}

static int write_states(const char *folder)
{
    tdafeat_context *context;
    assert_ok(tdafeat_context_new(&context));
    for (size_t i = 0; i < COUNT_OF(BASELINES); i++) {
        story told = tell(context, BASELINES[i]);
        for (size_t kind = 0; kind < 2; kind++) {
            FILE *file = open_state(folder, tdafeat_version(), kind, BASELINES[i], "wb");
            assert_int_equal(fwrite(told.states[kind].bytes, told.states[kind].size, 1, file), 1);
            assert_int_equal(fclose(file), 0);
        }
        story_free(&told);
    }
    tdafeat_context_free(context);
    return 0;
}

static void the_states_of_release_0_1_still_open(void **state)
{
    for (size_t i = 0; i < COUNT_OF(BASELINES); i++) {
        story now = tell(*state, BASELINES[i]), old;
        for (size_t kind = 0; kind < 2; kind++) {
            FILE *file = open_state(STATES_DIR, "0.1.0", kind, BASELINES[i], "rb");
            old.states[kind].size = fread(old.states[kind].bytes, 1, ROOM, file);
            (void)fclose(file);
        }
        saved *files = old.states;
        assert_ok(tdafeat_stream_restore(*state, files[0].bytes, files[0].size, &old.stream));
        assert_ok(tdafeat_monitor_restore(*state, files[1].bytes, files[1].size, &old.monitor));
        assert_ok(tdafeat_extractor_compare(tdafeat_stream_extractor(old.stream),
                                            tdafeat_stream_extractor(now.stream)));
        /* The files hold logarithms, whose last bit may differ with the C library. */
        for (size_t step = 0; step < 150; step++) {
            double row[COLUMNS] = {0}, expected[COLUMNS] = {0};
            assert_int_equal(advance(old.stream, old.monitor, row),
                             advance(now.stream, now.monitor, expected));
            for (size_t column = 0; column < COLUMNS; column++)
                assert_close(row[column], expected[column], 1e-9);
            assert_close(tdafeat_monitor_score(old.monitor), tdafeat_monitor_score(now.monitor),
                         1e-9);
        }
        assert_true(tdafeat_monitor_threshold(old.monitor) > 0);
        assert_close(tdafeat_monitor_threshold(old.monitor), tdafeat_monitor_threshold(now.monitor),
                     1e-9);
        story_free(&old);
        story_free(&now);
    }
}

static void assert_refused(tdafeat_context *context, size_t kind, const void *bytes, size_t size)
{
    void *exact = memcpy(malloc(size + (size == 0)), bytes, size); /* for the sanitizer */
    tdafeat_stream *stream = NULL;
    tdafeat_monitor *monitor = NULL;
    assert_int_equal(kind ? tdafeat_monitor_restore(context, exact, size, &monitor)
                          : tdafeat_stream_restore(context, exact, size, &stream),
                     TDAFEAT_ERR_FORMAT);
    assert_true(!stream && !monitor);
    free(exact);
}

static void damaged_cut_and_foreign_states_are_refused(void **state)
{
    story told = tell(*state, BASELINES[0]);
    for (size_t kind = 0; kind < 2; kind++) {
        saved *good = &told.states[kind];
        for (size_t at = 0; at < good->size; at++) {
            assert_refused(*state, kind, good->bytes, at);
            assert_message_has(*state, "cut short");
            good->bytes[at] ^= 1U << at % 8;
            assert_refused(*state, kind, good->bytes, good->size);
            good->bytes[at] ^= 1U << at % 8;
        }
        assert_refused(*state, kind, good->bytes, good->size + WORD);
        assert_refused(*state, !kind, good->bytes, good->size);
    }
    story_free(&told);
}

static void states_of_later_releases_are_refused(void **state)
{
    story told = tell(*state, BASELINES[0]);
    saved newer = told.states[0];
    newer.bytes[WORD]++;
    tdf_record_seal(newer.bytes, newer.size);
    assert_refused(*state, 0, newer.bytes, newer.size);
    assert_message_has(*state, "later release");

    newer = told.states[0];
    tdf_writer writer = {newer.bytes, newer.size - WORD};
    tdf_put_words(&writer, 99, &(uint64_t){1}, 1);
    tdf_put_word(&(tdf_writer){newer.bytes, 2 * WORD}, writer.size + WORD);
    tdf_record_seal(newer.bytes, writer.size + WORD);
    assert_refused(*state, 0, newer.bytes, writer.size + WORD);
    assert_message_has(*state, "an option from a later release");
    story_free(&told);
}

static void a_small_buffer_keeps_its_last_state(void **state)
{
    story told = tell(*state, BASELINES[0]);
    unsigned char buffer[ROOM] = {0};
    size_t size;
    assert_int_equal(tdafeat_stream_save(told.stream, buffer, told.states[0].size - 1, &size),
                     TDAFEAT_ERR_CAPACITY);
    assert_int_equal(size, told.states[0].size);
    assert_memory_equal(buffer, (unsigned char[ROOM]){0}, ROOM);
    story_free(&told);
}

static void any_word_may_be_wrong_behind_a_good_checksum(void **state)
{
    const uint64_t words[] = {0, 1, 2, 300, 1U << 31, INT64_MAX, UINT64_MAX, 0x7FEFFFFFFFFFFFFF};
    story told = tell(*state, BASELINES[0]);
    size_t n_accepted = 0, n_tried = 0;
    for (size_t kind = 0; kind < 2; kind++)
        for (size_t at = 0; at < told.states[kind].size; at += at < 640 ? WORD : 11 * WORD)
            for (size_t i = 0; i < COUNT_OF(words); i++, n_tried++) {
                saved changed = told.states[kind];
                tdf_put_word(&(tdf_writer){changed.bytes, at}, words[i]);
                n_accepted += try_restore(changed.bytes, changed.size);
            }
    assert_in_range(n_accepted, 100, n_tried - 100);
    story_free(&told);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        context_test(the_states_of_release_0_1_still_open),
        context_test(damaged_cut_and_foreign_states_are_refused),
        context_test(states_of_later_releases_are_refused),
        context_test(a_small_buffer_keeps_its_last_state),
        context_test(any_word_may_be_wrong_behind_a_good_checksum),
    };
    return argc > 1 ? write_states(argv[1]) : cmocka_run_group_tests(tests, NULL, NULL);
}
