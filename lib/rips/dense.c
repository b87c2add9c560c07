#include "rips/dense.h"

#include <math.h>

#include "core/numbers.h"
#include "core/threads.h"

enum {
    SAMPLED_PAIRS = 31,
    TYPICAL_KEY = 20 * TDF_KEY_OCTAVE, /* leaves 20 octaves of length below and 12 above */
    LOWEST_EXPONENT = 128,             /* of key 0: measures that may have underflowed share it */
    MANY_COORDINATES = 48,             /* from here, looking a measure up beats computing it */
    MOST_SLOTS_WITH_MEASURES = 2048,
    LOWEST_SUITED_KEY = 8 * TDF_KEY_OCTAVE,
    HIGHEST_SUITED_KEY = 28 * TDF_KEY_OCTAVE
};

tdafeat_status tdf_dense_init(tdf_dense *dense, tdafeat_context *context, const tdf_space *space,
                              bool slides)
{
    size_t n_slots = space->stride;
    /* An odd number of half blocks spreads a column over all the sets of a cache. */
    size_t stride = n_slots + TDF_BLOCK / 2;
    *dense = (tdf_dense){
        .graph = tdf_dense_graph(n_slots),
        .space = space,
        .kernels = space->kernels,
        .stride = stride,
        .farthest = tdf_allocate(context, n_slots, sizeof(uint16_t)),
        .measures = tdf_allocate(context, n_slots, sizeof(double)),
        .slots = tdf_allocate(context, n_slots, sizeof(uint32_t)),
    };
    TDF_TRY(tdf_boxes_init(&dense->boxes, context, space));
    if (space->n_coordinates >= MANY_COORDINATES && n_slots <= MOST_SLOTS_WITH_MEASURES) {
        dense->kept_measures = tdf_allocate(context, n_slots * n_slots / 2, sizeof(double));
        if (!dense->kept_measures)
            return TDAFEAT_ERR_MEMORY;
    }
    if (slides) {
        dense->graph.leaves = dense->leaves =
            tdf_allocate_zeroed(context, n_slots, sizeof(tdf_time));
        dense->departures = tdf_allocate_zeroed(context, n_slots, sizeof(uint16_t));
        if (!dense->leaves || !dense->departures)
            return TDAFEAT_ERR_MEMORY;
    }
    if (dense->farthest && dense->measures && dense->slots)
        dense->keys = tdf_allocate(context, tdf_size_product(n_slots, stride), sizeof(uint16_t));
    return dense->keys ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
}

void tdf_dense_release(tdf_dense *dense, tdafeat_context *context)
{
    tdf_boxes_release(&dense->boxes, context);
    tdf_release(context, dense->leaves);
    tdf_release(context, dense->departures);
    tdf_release(context, dense->kept_measures);
    tdf_release(context, dense->keys);
    tdf_release(context, dense->farthest);
    tdf_release(context, dense->measures);
    tdf_release(context, dense->slots);
}

/* A median, so that outliers cannot squeeze all other edges into a few keys. */
static double typical_measure(const tdf_space *space, double limit)
{
    double sample[SAMPLED_PAIRS];
    size_t count = 0;
    for (size_t i = 1; i <= SAMPLED_PAIRS && space->count > 1; i++) {
        double measure = tdf_space_sample_measure(space, i);
        measure = measure < limit ? measure : limit;
        if (measure > 0.0 && measure < 0x1p1023)
            sample[count++] = measure;
    }
    tdf_sort_numbers(sample, count);
    return count > 0 ? sample[count / 2] : 1.0;
}

/* Any scale is exact; a poor one only leaves more ties. */
static tdf_key_scale fit_scale(const tdf_space *space, double typical, double limit)
{
    int keys_per_exponent = tdf_space_is_squared(space) ? TDF_KEY_OCTAVE / 2 : TDF_KEY_OCTAVE;
    int64_t exponent = 1023 + ilogb(typical) - TYPICAL_KEY / keys_per_exponent;
    return (tdf_key_scale){.origin = (exponent > LOWEST_EXPONENT ? exponent : LOWEST_EXPONENT) *
                                     keys_per_exponent,
                           .shift = 52 - __builtin_ctz((unsigned)keys_per_exponent),
                           .limit = limit};
}

static void make_keys(tdf_dense *dense, const double *measures, size_t count, uint16_t *keys)
{
    if (!dense->kernels->make_keys(dense->scale, measures, count, keys) && dense->keys_are_exact)
        dense->keys_are_exact = false;
}

/* Fills the rows of one block up to the diagonal, and their mirror images, a square at a time. */
static tdafeat_status fill_band(tdafeat_context *context, void *job, size_t band, size_t worker)
{
    (void)worker;
    tdf_dense *dense = job;
    size_t count = dense->space->count, n_slots = dense->space->stride;
    size_t top = band * TDF_BLOCK, bottom = tdf_min_size(top + TDF_BLOCK, count);
    for (size_t left = 0; left <= top; left += TDF_BLOCK) {
        size_t width = tdf_min_size(TDF_BLOCK, count - left);
        for (size_t row = top; row < bottom; row++) {
            double measures[TDF_BLOCK];
            tdf_space_measures(dense->space, row, left, width, measures);
            make_keys(dense, measures, width, tdf_dense_row(dense, row) + left);
            if (dense->kept_measures)
                memcpy(tdf_dense_kept_row(dense, row) + left, measures,
                       tdf_min_size(width, row - left) * sizeof *measures);
        }
        for (size_t column = left; column < tdf_min_size(left + TDF_BLOCK, top); column++)
            for (size_t row = top; row < bottom; row++)
                tdf_dense_row(dense, column)[row] = tdf_dense_row(dense, row)[column];
        if (dense->space->n_coordinates > TDF_BLOCK)
            TDF_TRY(tdf_poll(context));
    }
    for (size_t row = top; row < bottom; row++) {
        tdf_dense_row(dense, row)[row] = TDF_KEY_NEVER;
        memset(tdf_dense_row(dense, row) + count, 0xff, (n_slots - count) * sizeof(uint16_t));
    }
    return TDAFEAT_OK;
}

static void find_farthest(tdf_dense *dense, size_t slot)
{
    dense->farthest[slot] =
        dense->kernels->greatest(tdf_dense_row(dense, slot), tdf_dense_blocks(dense));
}

tdafeat_status tdf_dense_fill(tdf_dense *dense, tdafeat_context *context, double threshold)
{
    double limit = tdf_space_measure_limit(dense->space, threshold);
    double typical = typical_measure(dense->space, limit);
    dense->scale = fit_scale(dense->space, typical, limit);
    dense->keys_are_exact = true;
    tdf_boxes_fill(&dense->boxes, dense->space, typical);
    TDF_TRY(tdf_run_tasks(context, tdf_dense_blocks(dense), fill_band, dense));
    memset(dense->farthest, 0xff, dense->space->stride * sizeof *dense->farthest);
    for (size_t slot = 0; slot < dense->space->count; slot++)
        find_farthest(dense, slot);
    return TDAFEAT_OK;
}

void tdf_dense_measure_slot(tdf_dense *dense, uint32_t slot)
{
    size_t count = tdf_dense_blocks(dense) * TDF_BLOCK;
    uint16_t *restrict row = tdf_dense_row(dense, slot);
    const uint16_t *restrict farthest = dense->farthest;
    tdf_space_measures(dense->space, slot, 0, count, dense->measures);
    make_keys(dense, dense->measures, count, row);
    for (size_t other = 0; other < dense->space->stride; other++)
        row[other] |= farthest[other] == TDF_KEY_NEVER ? TDF_KEY_NEVER : 0;
}

void tdf_dense_add(tdf_dense *dense, uint32_t slot)
{
    const uint16_t *row = tdf_dense_row(dense, slot);
    uint16_t *column = dense->keys + slot;
    for (size_t other = 0, count = dense->space->count; other < count; other++)
        column[other * dense->stride] = row[other];
    for (size_t other = 0; dense->kept_measures && other < dense->space->count; other++)
        if (other != slot)
            tdf_dense_kept_row(dense, tdf_max_size(slot, other))[tdf_min_size(slot, other)] =
                dense->measures[other];
    tdf_boxes_set(&dense->boxes, dense->space, slot);
    dense->kernels->raise(dense->farthest, row, tdf_dense_blocks(dense));
    find_farthest(dense, slot);
}

void tdf_dense_remove(tdf_dense *dense, uint32_t slot)
{
    const uint16_t *row = tdf_dense_row(dense, slot);
    dense->farthest[slot] = TDF_KEY_NEVER;
    for (size_t other = 0, count = dense->space->count; other < count; other++) {
        tdf_dense_row(dense, other)[slot] = TDF_KEY_NEVER;
        if (row[other] == dense->farthest[other] && row[other] != TDF_KEY_NEVER)
            find_farthest(dense, other);
    }
}

uint16_t tdf_dense_enclosing_key(const tdf_dense *dense)
{
    uint16_t key = dense->kernels->least_from(dense->farthest, tdf_dense_blocks(dense), 0);
    return key < TDF_KEY_MAX ? key : TDF_KEY_MAX;
}

uint16_t tdf_dense_typical_key(const tdf_dense *dense, uint32_t slot)
{
    const uint16_t *row = tdf_dense_row(dense, slot);
    size_t count = dense->space->count;
    size_t half = dense->kernels->count_in_range(row, count, 0, TDF_KEY_MAX) / 2;
    unsigned key = 0;
    for (unsigned step = 0x8000; step >= 2 * TDF_KEY_OCTAVE; step /= 2)
        if (dense->kernels->count_in_range(row, count, 0, (uint16_t)(key + step - 1)) <= half)
            key += step;
    return (uint16_t)key;
}

bool tdf_dense_is_stray(const tdf_dense *dense, uint32_t slot)
{
    const uint16_t *row = tdf_dense_row(dense, slot);
    size_t count = dense->space->count;
    size_t suited =
        dense->kernels->count_in_range(row, count, LOWEST_SUITED_KEY, HIGHEST_SUITED_KEY);
    return 2 * suited < dense->kernels->count_in_range(row, count, 0, TDF_KEY_MAX) ||
           tdf_boxes_blur(&dense->boxes, slot);
}
