/* What the tests of the second library share. */
#ifndef TESTS_BASELINES_HELPERS_H
#define TESTS_BASELINES_HELPERS_H

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tdafeat/baselines.h>

#include "support/support.h"

/* Normal noise, to be freed; rounded to multiples of `tick` unless that is 0. */
static inline double *noise(uint64_t seed, size_t length, double tick)
{
    double *values = calloc(length, sizeof *values);
    for (size_t i = 0; i < length; i++)
        values[i] = tick > 0 ? tick * round(random_normal(&seed) / tick) : random_normal(&seed);
    return values;
}

enum {
    REFERENCE_LENGTH = 2400
};

/* The working signal that the reference files were made from, to be freed. */
static inline double *reference_signal(void)
{
    table prepared = read_shared_table("reference/preprocess.csv");
    double *x = table_column(&prepared, "x");
    table_free(&prepared);
    return x;
}

static inline tdafeat_baselines *new_baselines(tdafeat_context *context)
{
    tdafeat_baselines *baselines;
    assert_ok(tdafeat_baselines_new(context, &baselines));
    return baselines;
}

/* A family's rows, to be freed. */
static inline double *compute(tdafeat_baselines *baselines, tdafeat_family family,
                              const double *input, size_t length)
{
    size_t size = tdafeat_baselines_rows(baselines, family, length) *
                  tdafeat_baselines_columns(baselines, family);
    double *features = calloc(size + 1, sizeof *features);
    assert_ok(tdafeat_baselines_compute(baselines, family, input, length, features, size));
    return features;
}

#endif
