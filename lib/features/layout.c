/* What follows from an extractor's options: its blocks, its columns, and where its rows fall. */
#include <stdio.h>

#include "embed/embedding.h"
#include "features/extractor.h"

static size_t count_rips_blocks(const tdafeat_extractor *extractor)
{
    if (extractor->filtration == TDAFEAT_FILTRATION_SUBLEVEL)
        return 0;
    return extractor->delays.count * extractor->windows.count;
}

static size_t count_sublevel_blocks(const tdafeat_extractor *extractor)
{
    if (extractor->filtration == TDAFEAT_FILTRATION_RIPS)
        return 0;
    return tdf_size_product(extractor->prepare.channels, extractor->windows.count);
}

/* A row is a run of barcodes, each with the same descriptors. */
static size_t count_rips_barcodes(const tdafeat_extractor *extractor)
{
    return count_rips_blocks(extractor) * (extractor->rips.max_homology + 1);
}

size_t tdafeat_extractor_channels(const tdafeat_extractor *extractor)
{
    return extractor->prepare.channels;
}

const size_t *tdafeat_extractor_delays(const tdafeat_extractor *extractor, size_t *count)
{
    *count = extractor->delays.count;
    return extractor->delays.values;
}

const size_t *tdafeat_extractor_windows(const tdafeat_extractor *extractor, size_t *count)
{
    *count = extractor->windows.count;
    return extractor->windows.values;
}

size_t tdafeat_extractor_blocks(const tdafeat_extractor *extractor)
{
    return tdf_size_sum(count_rips_blocks(extractor), count_sublevel_blocks(extractor));
}

size_t tdafeat_extractor_columns(const tdafeat_extractor *extractor)
{
    return tdf_size_product(
        tdf_size_sum(count_rips_barcodes(extractor), count_sublevel_blocks(extractor)),
        tdafeat_descriptors_columns(extractor->descriptors));
}

tdf_block_layout tdf_extractor_block(const tdafeat_extractor *extractor, size_t index)
{
    size_t n_rips = count_rips_blocks(extractor), n_windows = extractor->windows.count;
    size_t per_barcode = tdafeat_descriptors_columns(extractor->descriptors);
    tdf_block_layout block = {.is_sublevel = index >= n_rips,
                              .window = extractor->windows.values[index % n_windows]};
    if (block.is_sublevel) {
        block.channel = (index - n_rips) / n_windows;
        block.n_homologies = 1;
        block.first_column = (count_rips_barcodes(extractor) + index - n_rips) * per_barcode;
    } else {
        block.delay = extractor->delays.values[index / n_windows];
        block.n_homologies = extractor->rips.max_homology + 1;
        block.first_column = index * block.n_homologies * per_barcode;
    }
    return block;
}

static int name_column(const tdafeat_extractor *extractor, size_t column, char *name,
                       size_t capacity)
{
    size_t per_barcode = tdafeat_descriptors_columns(extractor->descriptors);
    size_t barcode = column / per_barcode, n_rips = count_rips_barcodes(extractor);
    const char *descriptor =
        tdafeat_descriptors_column_name(extractor->descriptors, column % per_barcode);
    if (barcode < n_rips) {
        size_t n_homologies = extractor->rips.max_homology + 1;
        tdf_block_layout block = tdf_extractor_block(extractor, barcode / n_homologies);
        return snprintf(name, capacity, "tau%zu_w%zu_h%zu_%s", block.delay, block.window,
                        barcode % n_homologies, descriptor);
    }
    tdf_block_layout block =
        tdf_extractor_block(extractor, count_rips_blocks(extractor) + barcode - n_rips);
    if (extractor->prepare.channels == 1)
        return snprintf(name, capacity, "sublevel_w%zu_h0_%s", block.window, descriptor);
    return snprintf(name, capacity, "sublevel_c%zu_w%zu_h0_%s", block.channel + 1, block.window,
                    descriptor);
}

tdafeat_status tdafeat_extractor_column_name(const tdafeat_extractor *extractor, size_t column,
                                             char *name, size_t capacity)
{
    if (column >= tdafeat_extractor_columns(extractor))
        return tdf_fail(extractor->context, TDAFEAT_ERR_ARGUMENT,
                        "there is no column %zu: a row has %zu", column,
                        tdafeat_extractor_columns(extractor));
    size_t size = (size_t)name_column(extractor, column, name, capacity) + 1;
    if (size > capacity)
        return tdf_fail(extractor->context, TDAFEAT_ERR_CAPACITY,
                        "the name takes %zu bytes, and there is room for %zu", size, capacity);
    return TDAFEAT_OK;
}

size_t tdafeat_extractor_span(const tdafeat_extractor *extractor)
{
    size_t span = extractor->windows.largest, n_lags;
    if (count_rips_blocks(extractor) > 0) {
        tdf_embedding_shape widest = {.dimension = extractor->dimension,
                                      .delay = extractor->delays.largest};
        span = tdf_size_sum(span - 1, tdf_point_span(widest));
    }
    const size_t *lags = tdafeat_descriptors_lags(extractor->descriptors, &n_lags);
    return n_lags > 0 ? tdf_size_sum(span, lags[n_lags - 1]) : span;
}

static size_t first_row(const tdafeat_extractor *extractor)
{
    return tdf_max_size(tdafeat_extractor_span(extractor), tdf_prepare_lead(&extractor->prepare));
}

uint64_t tdf_next_row(const tdafeat_extractor *extractor, uint64_t after)
{
    size_t first = first_row(extractor);
    if (after < first)
        return first;
    uint64_t step = extractor->stride - (after - first) % extractor->stride;
    return step > UINT64_MAX - after ? UINT64_MAX : after + step;
}

size_t tdafeat_extractor_min_samples(const tdafeat_extractor *extractor)
{
    return tdf_size_sum(first_row(extractor), tdf_prepare_offset(&extractor->prepare));
}

size_t tdafeat_extractor_history(const tdafeat_extractor *extractor)
{
    return tdf_size_sum(tdafeat_extractor_span(extractor) - 1,
                        tdf_prepare_history(&extractor->prepare));
}

size_t tdafeat_extractor_overlap(const tdafeat_extractor *extractor)
{
    return (tdafeat_extractor_span(extractor) - 1) / extractor->stride + 1;
}

size_t tdafeat_extractor_max_rows(const tdafeat_extractor *extractor, size_t length)
{
    size_t needed = tdafeat_extractor_min_samples(extractor);
    return length < needed ? 0 : (length - needed) / extractor->stride + 1;
}

tdafeat_status tdf_extractor_check_sizes(const tdafeat_extractor *extractor)
{
    size_t longest = tdf_max_size(tdafeat_extractor_min_samples(extractor), extractor->dimension);
    size_t n_numbers = tdf_max_size(tdf_size_product(longest, extractor->prepare.channels),
                                    tdafeat_extractor_columns(extractor));
    if (n_numbers > PTRDIFF_MAX / sizeof(double))
        return tdf_fail(extractor->context, TDAFEAT_ERR_ARGUMENT,
                        "the sizes overflow: the dimension, delays, windows, calibration or number "
                        "of channels is far too large");
    return TDAFEAT_OK;
}
