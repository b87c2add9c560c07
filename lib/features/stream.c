/* A stream's state is its preparer and its latest prepared samples; its blocks are caches. A call
 * works past the end of those samples, and moves the end only once nothing more can fail. */
#include <string.h>

#include "features/batch.h"
#include "features/scan.h"
#include "features/tags.h"

static const tdf_record_kind STREAM_RECORD = {'S', "stream state"};

struct tdafeat_stream {
    tdafeat_context *context;
    tdafeat_extractor *extractor;
    tdf_preparer *preparer;
    size_t channels;
    size_t span;
    double *recent; /* room for two spans and the preparer's lead */
    size_t n_recent;
    tdf_block **blocks; /* each is made when first needed */
    size_t n_blocks;
};

static size_t recent_capacity(const tdafeat_extractor *extractor)
{
    size_t samples = tdf_size_sum(tdf_size_product(tdafeat_extractor_span(extractor), 2),
                                  tdf_prepare_lead(&extractor->prepare));
    return tdf_size_product(samples, extractor->prepare.channels);
}

size_t tdafeat_extractor_memory(const tdafeat_extractor *extractor)
{
    size_t bytes = tdf_size_sum(tdf_size_product(recent_capacity(extractor), sizeof(double)),
                                tdf_preparer_memory(&extractor->prepare));
    /* A block's memory depends on its window and its kind, and each kind is a run of blocks. */
    size_t n_windows = extractor->windows.count, n_blocks = tdafeat_extractor_blocks(extractor);
    for (size_t first = 0; first < n_blocks && bytes < SIZE_MAX;) {
        size_t copies = tdf_extractor_block(extractor, first).is_sublevel
                            ? extractor->prepare.channels
                            : extractor->delays.count;
        for (size_t i = 0; i < n_windows; i++)
            bytes = tdf_size_sum(bytes,
                                 tdf_size_product(tdf_block_memory(extractor, first + i), copies));
        first = tdf_size_sum(first, tdf_size_product(copies, n_windows));
    }
    return bytes;
}

static tdafeat_status equip(tdafeat_stream *stream, const tdafeat_extractor *extractor)
{
    TDF_TRY(tdf_extractor_copy(extractor, &stream->extractor));
    TDF_TRY(tdf_preparer_new(stream->context, &extractor->prepare, &stream->preparer));
    if (!(stream->recent =
              tdf_allocate(stream->context, recent_capacity(extractor), sizeof(double))) ||
        !(stream->blocks =
              tdf_allocate_zeroed(stream->context, stream->n_blocks, sizeof *stream->blocks)))
        return TDAFEAT_ERR_MEMORY;
    return TDAFEAT_OK;
}

static tdafeat_status keep_if_ok(tdafeat_status status, tdafeat_stream **stream)
{
    if (status != TDAFEAT_OK) {
        tdafeat_stream_free(*stream);
        *stream = NULL;
    }
    return status;
}

tdafeat_status tdafeat_stream_new(const tdafeat_extractor *extractor, tdafeat_stream **out)
{
    *out = NULL;
    TDF_TRY(tdf_extractor_check_sizes(extractor));
    TDF_TRY(tdf_check_memory(extractor, tdafeat_extractor_memory(extractor)));
    if (!(*out = tdf_allocate(extractor->context, 1, sizeof **out)))
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_stream){.context = extractor->context,
                             .channels = extractor->prepare.channels,
                             .span = tdafeat_extractor_span(extractor),
                             .n_blocks = tdafeat_extractor_blocks(extractor)};
    return keep_if_ok(equip(*out, extractor), out);
}

void tdafeat_stream_free(tdafeat_stream *stream)
{
    if (!stream)
        return;
    for (size_t i = 0; stream->blocks && i < stream->n_blocks; i++)
        tdf_block_free(stream->blocks[i]);
    tdf_release(stream->context, stream->blocks);
    tdf_release(stream->context, stream->recent);
    tdf_preparer_free(stream->preparer);
    tdafeat_extractor_free(stream->extractor);
    tdf_release(stream->context, stream);
}

const tdafeat_extractor *tdafeat_stream_extractor(const tdafeat_stream *stream)
{
    return stream->extractor;
}

uint64_t tdafeat_stream_count(const tdafeat_stream *stream)
{
    return tdf_preparer_samples(stream->preparer);
}

static uint64_t position_of(const tdafeat_stream *stream)
{
    return tdf_preparer_released(stream->preparer);
}

static tdf_signal signal_of(const tdafeat_stream *stream)
{
    return (tdf_signal){.values = stream->recent, .start = position_of(stream) - stream->n_recent};
}

static void rewind_blocks(tdafeat_stream *stream)
{
    for (size_t i = 0; i < stream->n_blocks; i++)
        tdf_block_rewind(stream->blocks[i], position_of(stream));
}

/* Makes the last span of `count` prepared samples the recent ones. */
static void keep_last_span(tdafeat_stream *stream, const double *prepared, size_t count)
{
    stream->n_recent = tdf_min_size(count, stream->span);
    memmove(stream->recent, prepared + (count - stream->n_recent) * stream->channels,
            stream->n_recent * stream->channels * sizeof(double));
}

static tdafeat_status compute_row(tdafeat_stream *stream, uint64_t position, bool is_peek,
                                  double *row)
{
    tdf_signal signal = signal_of(stream);
    signal.provisional = is_peek ? position : 0;
    TDF_TRY(tdf_poll(stream->context));
    for (size_t i = 0; i < stream->n_blocks; i++) {
        TDF_TRY(tdf_block_open(stream->context, stream->extractor, i, &stream->blocks[i]));
        TDF_TRY(tdf_block_row(stream->context, stream->blocks[i], signal, position, row));
    }
    return TDAFEAT_OK;
}

/* Everything in a push that can fail. The blocks may be left ahead of the stream. */
static tdafeat_status propose(tdafeat_stream *stream, const double *sample, bool is_peek,
                              double *row, int *has_row, size_t *n_prepared)
{
    *has_row = 0;
    if (stream->n_recent > 2 * stream->span)
        keep_last_span(stream, stream->recent, stream->n_recent);
    TDF_TRY(tdf_preparer_propose(stream->preparer, sample,
                                 stream->recent + stream->n_recent * stream->channels, n_prepared));
    uint64_t position = position_of(stream);
    if (position + *n_prepared != tdf_next_row(stream->extractor, position))
        return TDAFEAT_OK;
    TDF_TRY(compute_row(stream, position + *n_prepared, is_peek, row));
    *has_row = 1;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_stream_push(tdafeat_stream *stream, const double *sample, double *row,
                                   int *has_row)
{
    size_t n_prepared;
    tdafeat_status status = propose(stream, sample, false, row, has_row, &n_prepared);
    if (status != TDAFEAT_OK) {
        rewind_blocks(stream);
        return status;
    }
    tdf_preparer_commit(stream->preparer);
    stream->n_recent += n_prepared;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_stream_peek(tdafeat_stream *stream, const double *sample, double *row,
                                   int *has_row)
{
    size_t n_prepared;
    tdafeat_status status = propose(stream, sample, true, row, has_row, &n_prepared);
    rewind_blocks(stream);
    return status;
}

/* Works on copies of the preparer and of the recent samples. Without `rows`, computes none. */
static tdafeat_status take_many(tdafeat_stream *stream, const double *samples, size_t count,
                                double *rows, tdf_scan *scan)
{
    const tdafeat_extractor *extractor = stream->extractor;
    size_t sample_size = stream->channels * sizeof(double);
    size_t room = tdf_size_sum(count, stream->n_recent + tdf_prepare_lead(&extractor->prepare));
    double *prepared = tdf_allocate(stream->context, room, sample_size);
    if (!prepared)
        return TDAFEAT_ERR_MEMORY;
    memcpy(prepared, stream->recent, stream->n_recent * sample_size);
    scan->prepared = prepared + stream->n_recent * stream->channels;

    tdf_preparer *preparer;
    tdafeat_status status = tdf_preparer_copy(stream->preparer, &preparer);
    if (status == TDAFEAT_OK)
        status = tdf_scan_samples(extractor, preparer, samples, count, scan);
    if (status == TDAFEAT_OK && rows)
        status = tdf_run_batch(
            &(tdf_batch){.extractor = extractor,
                         .blocks = stream->blocks,
                         .signal = {.values = prepared, .start = signal_of(stream).start},
                         .first_row = tdf_next_row(extractor, position_of(stream)),
                         .n_rows = scan->n_rows,
                         .rows = rows});
    if (status == TDAFEAT_OK) {
        tdf_preparer_free(stream->preparer);
        stream->preparer = preparer;
        keep_last_span(stream, prepared, stream->n_recent + scan->n_prepared);
    } else {
        tdf_preparer_free(preparer);
        rewind_blocks(stream);
    }
    tdf_release(stream->context, prepared);
    return status;
}

tdafeat_status tdafeat_stream_push_many(tdafeat_stream *stream, const double *samples, size_t count,
                                        double *rows, size_t *indices, size_t capacity,
                                        size_t *n_rows)
{
    tdf_scan scan = {.row_indices = indices, .capacity = rows ? capacity : 0};
    tdafeat_status status = take_many(stream, samples, count, rows, &scan);
    *n_rows = status == TDAFEAT_OK || status == TDAFEAT_ERR_CAPACITY ? scan.n_rows : 0;
    return status;
}

tdafeat_status tdafeat_stream_warm(tdafeat_stream *stream, const double *samples, size_t count)
{
    return take_many(stream, samples, count, NULL, &(tdf_scan){.capacity = SIZE_MAX});
}

void tdafeat_stream_reset(tdafeat_stream *stream)
{
    tdf_preparer_reset(stream->preparer);
    stream->n_recent = 0;
    rewind_blocks(stream);
}

tdafeat_status tdafeat_stream_diagram(tdafeat_stream *stream, size_t block,
                                      tdafeat_diagram *diagram)
{
    tdafeat_diagram_clear(diagram);
    if (block >= stream->n_blocks)
        return tdf_fail(stream->context, TDAFEAT_ERR_ARGUMENT,
                        "there is no block %zu: the grid has %zu", block, stream->n_blocks);
    if (position_of(stream) < stream->span)
        return tdf_fail(stream->context, TDAFEAT_ERR_TOO_SHORT,
                        "there is no diagram before the first row, which needs %zu samples",
                        tdafeat_extractor_min_samples(stream->extractor));
    TDF_TRY(tdf_block_open(stream->context, stream->extractor, block, &stream->blocks[block]));
    return tdf_block_diagram(stream->context, stream->blocks[block], signal_of(stream),
                             position_of(stream), diagram);
}

static void write_state(const void *object, tdf_writer *writer)
{
    const tdafeat_stream *stream = object;
    size_t n_saved = tdf_min_size(stream->n_recent, stream->span);
    tdf_extractor_save(stream->extractor, writer);
    tdf_preparer_save(stream->preparer, writer);
    tdf_put_numbers(writer, TDF_TAG_SIGNAL,
                    stream->recent + (stream->n_recent - n_saved) * stream->channels,
                    n_saved * stream->channels);
}

tdafeat_status tdafeat_stream_save(const tdafeat_stream *stream, void *buffer, size_t capacity,
                                   size_t *size)
{
    return tdf_record_save(stream->context, STREAM_RECORD, write_state, stream, buffer, capacity,
                           size);
}

static tdafeat_status read_state(tdf_reader *reader, tdafeat_extractor *extractor,
                                 tdafeat_stream **out)
{
    TDF_TRY(tdf_extractor_load(extractor, reader));
    TDF_TRY(tdafeat_stream_new(extractor, out));
    tdafeat_stream *stream = *out;
    TDF_TRY(tdf_preparer_load(stream->preparer, reader));
    uint64_t position = position_of(stream);
    stream->n_recent = position < stream->span ? (size_t)position : stream->span;
    TDF_TRY(tdf_get_numbers(reader, TDF_TAG_SIGNAL, TDF_LARGEST_VALUE, stream->recent,
                            stream->n_recent * stream->channels));
    return tdf_record_close(reader);
}

tdafeat_status tdafeat_stream_restore(tdafeat_context *context, const void *buffer, size_t size,
                                      tdafeat_stream **out)
{
    tdf_reader reader;
    tdafeat_extractor *extractor;
    *out = NULL;
    TDF_TRY(tdf_record_open(context, STREAM_RECORD, buffer, size, &reader));
    TDF_TRY(tdafeat_extractor_new(context, &extractor));
    tdafeat_status status = read_state(&reader, extractor, out);
    tdafeat_extractor_free(extractor);
    return keep_if_ok(status, out);
}
