#include "support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void check_close(double actual, double expected, double tolerance, const char *file, int line)
{
    if (actual == expected ||
        (isfinite(expected) && fabs(actual - expected) <= tolerance * fmax(1.0, fabs(expected))))
        return;
    print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
    _fail(file, line);
}

void assert_message_has(const tdafeat_context *context, const char *words)
{
    if (!strstr(tdafeat_context_message(context), words))
        fail_msg("\"%s\" does not say \"%s\"", tdafeat_context_message(context), words);
}

int open_context(void **state)
{
    tdafeat_context *context = NULL;
    tdafeat_status status = tdafeat_context_new(&context);
    *state = context;
    return status != TDAFEAT_OK;
}

int close_context(void **state)
{
    tdafeat_context *fresh = NULL;
    assert_ok(tdafeat_context_new(&fresh));
    size_t leaked = tdafeat_context_memory_used(*state) - tdafeat_context_memory_used(fresh);
    tdafeat_context_free(fresh);
    tdafeat_context_free(*state);
    if (leaked)
        print_error("%zu bytes were not freed\n", leaked);
    return leaked != 0;
}

/* SplitMix64 (Steele, Lea and Flood 2014). */
uint64_t random_bits(uint64_t *seed)
{
    uint64_t bits = *seed += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

size_t random_below(uint64_t *seed, size_t limit)
{
    return (size_t)(random_bits(seed) % limit);
}

double random_uniform(uint64_t *seed)
{
    return (double)(random_bits(seed) >> 11) * 0x1p-53;
}

double random_normal(uint64_t *seed)
{
    double radius = sqrt(-2.0 * log(1.0 - random_uniform(seed)));
    return radius * cos(2.0 * acos(-1.0) * random_uniform(seed));
}

char *read_shared_file(const char *name, size_t *size)
{
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", SHARED_DIR, name);
    FILE *file = fopen(path, "rb");
    if (!file) {
        print_message("skipped: ../shared/%s is absent\n", name);
        skip();
    }
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (size_t)ftell(file);
    rewind(file);
    char *text = calloc(*size + 1, 1);
    assert_int_equal(fread(text, 1, *size, file), *size);
    assert_int_equal(fclose(file), 0);
    return text;
}

table read_shared_table(const char *name)
{
    size_t size = 0, n_cells = 0;
    table data = {.text = read_shared_file(name, &size)};
    data.cells = calloc(size + 1, sizeof *data.cells);
    for (char *cell = data.text; cell < data.text + size;) {
        char *end = cell + strcspn(cell, ",\r\n");
        data.cells[n_cells++] = cell;
        if (*end != ',' && data.n_columns == 0)
            data.n_columns = n_cells;
        cell = end + (*end == '\r' ? 2 : 1);
        *end = '\0';
    }
    data.n_rows = data.n_columns ? n_cells / data.n_columns - 1 : 0;
    return data;
}

void table_free(table *data)
{
    free(data->cells);
    free(data->text);
}

const char *table_text(const table *data, size_t row, const char *column)
{
    assert_true(row < data->n_rows);
    for (size_t i = 0; i < data->n_columns; i++)
        if (strcmp(data->cells[i], column) == 0)
            return data->cells[(row + 1) * data->n_columns + i];
    fail_msg("no column %s", column);
    return "";
}

double table_number(const table *data, size_t row, const char *column)
{
    const char *text = table_text(data, row, column);
    return *text ? strtod(text, NULL) : NAN;
}

double *table_column(const table *data, const char *column)
{
    double *values = calloc(data->n_rows + 1, sizeof *values);
    for (size_t row = 0; row < data->n_rows; row++)
        values[row] = table_number(data, row, column);
    return values;
}
