/* What the C tests share: cmocka, seeded random numbers, and the optional reference files. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <tdafeat/core.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#define assert_ok(call) assert_int_equal((call), TDAFEAT_OK)

/* Within `tolerance`: absolute, or relative for values above 1. Equal infinities pass. */
#define assert_close(actual, expected, tolerance)                                                  \
    check_close((actual), (expected), (tolerance), __FILE__, __LINE__)
void check_close(double actual, double expected, double tolerance, const char *file, int line);

void assert_message_has(const tdafeat_context *context, const char *words);

/* A test whose *state is a fresh context. It fails if it leaves any of the context's memory. */
#define context_test(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, open_context, close_context)
int open_context(void **state);
int close_context(void **state);

/* Each advances `seed`. */
uint64_t random_bits(uint64_t *seed);
size_t random_below(uint64_t *seed, size_t limit);
double random_uniform(uint64_t *seed);
double random_normal(uint64_t *seed);

/* A plain CSV file with a header. */
typedef struct table {
    size_t n_rows;
    size_t n_columns;
    char **cells; /* the header, then the rows */
    char *text;
} table;

/* The whole of a file in ../shared, to be freed; the test is skipped if it is absent. */
char *read_shared_file(const char *name, size_t *size);

table read_shared_table(const char *name);
void table_free(table *data);
const char *table_text(const table *data, size_t row, const char *column);
double table_number(const table *data, size_t row, const char *column); /* NaN if empty */
double *table_column(const table *data, const char *column);            /* to be freed */

#endif
