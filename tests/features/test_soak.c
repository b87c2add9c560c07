/* Many pushes on a small grid: memory stays flat, and rows stay equal to those from scratch.
 * The argument is their number; scripts/soak gives ten million. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "features/recipe.h"

enum {
    CHUNK = 1000
};

static size_t n_pushes = 30000;

static void memory_stays_flat_and_rows_exact(void **state)
{
    recipe options = small_recipe();
    options.windows[1] = 30;
    options.prepare = TDAFEAT_PREPARE_CAUSAL;
    options.calibration = 200;
    tdafeat_stream *stream = make_stream(*state, &options);
    uint64_t seed = 11;
    size_t settled = 0;
    for (size_t done = 0; done < n_pushes; done += CHUNK) {
        double *prices = random_series(&seed, &options, CHUNK);
        double row[MAX_COLUMNS], expected[MAX_COLUMNS], prepared[CHUNK];
        for (size_t i = 0; i < CHUNK; i++)
            assert_ok(tdafeat_stream_push(stream, prices + i, row, &(int){0}));

        /* A chunk is longer than a row's history, so it gives its last row by itself. */
        size_t n_prepared;
        assert_ok(tdafeat_extractor_prepare(tdafeat_stream_extractor(stream), prices, CHUNK,
                                            prepared, NULL, &n_prepared, NULL));
        row_from_scratch(&options, prepared, n_prepared, expected);
        assert_memory_equal(row, expected, 18 * sizeof *row);
        free(prices);
        if (done <= n_pushes / 10)
            settled = tdafeat_context_memory_used(*state);
    }
    size_t used = tdafeat_context_memory_used(*state);
    print_message("%zu bytes after a tenth of %zu pushes, and %zu after all\n", settled, n_pushes,
                  used);
    /* Arrays keep the room that the hardest window so far needed. */
    assert_in_range(used, settled, settled + settled / 4);
    tdafeat_stream_free(stream);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        n_pushes = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {context_test(memory_stays_flat_and_rows_exact)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
