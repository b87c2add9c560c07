/* Options for an extractor, and the rows that they should give, straight from the definitions:
 * every quantile by sorting, and every window from scratch. */
#ifndef TESTS_FEATURES_RECIPE_H
#define TESTS_FEATURES_RECIPE_H

#include <tdafeat/features.h>

#include "support/support.h"

enum {
    MAX_CHANNELS = 3,
    MAX_COLUMNS = 512
};

typedef struct recipe {
    size_t channels, dimension, stride, max_homology, field, calibration;
    size_t delays[3], n_delays;
    size_t windows[3], n_windows;
    tdafeat_metric metric;
    tdafeat_filtration filtration;
    tdafeat_prepare prepare;
    tdafeat_missing missing;
    bool frozen_caps;
    double threshold, noise_floor;
    const char *descriptors;
} recipe;

/* One channel, delay 2, windows of 8 and 13, and the defaults otherwise. */
recipe small_recipe(void);
recipe random_recipe(uint64_t *seed);
tdafeat_extractor *make_extractor(tdafeat_context *context, const recipe *options);
tdafeat_stream *make_stream(tdafeat_context *context, const recipe *options);

/* Positive values with noise, ticks, flat stretches and jumps, and with gaps if the recipe allows
 * them. To be freed. */
double *random_series(uint64_t *seed, const recipe *options, size_t length);

typedef struct prepared_series {
    double *values;
    size_t *indices;
    size_t count;
} prepared_series;

prepared_series prepare_naively(const recipe *options, const double *series, size_t length);
void prepared_series_free(prepared_series *prepared);

/* Whether a row ends with the `position`-th prepared sample. */
bool has_row_at(const recipe *options, size_t position);

/* That row. It uses a context of its own. */
void row_from_scratch(const recipe *options, const double *prepared, size_t position, double *row);

#endif
