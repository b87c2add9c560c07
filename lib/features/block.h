/* The columns of one diagram of the grid, at any position of a prepared signal.
 *
 * A block is a cache: its answers depend on the signal alone, and come quickest when the positions
 * ascend. Streams and batches both compute through it, which is why they give the same bits. */
#ifndef TDF_FEATURES_BLOCK_H
#define TDF_FEATURES_BLOCK_H

#include "features/extractor.h"

/* Prepared samples, from number `start` on. They must cover the span before any position asked. */
typedef struct tdf_signal {
    const double *values;
    uint64_t start;
    uint64_t provisional; /* the position of a sample that will be taken back; 0 for none */
} tdf_signal;

typedef struct tdf_block tdf_block;

/* About how many bytes the block comes to hold; SIZE_MAX if that overflows. */
size_t tdf_block_memory(const tdafeat_extractor *extractor, size_t index);

/* Makes *block, unless it exists. A block may outlive the worker's context that it was made or
 * used with: each call takes the context that hears its errors and may cancel it. */
tdafeat_status tdf_block_open(tdafeat_context *caller, const tdafeat_extractor *extractor,
                              size_t index, tdf_block **block);
void tdf_block_free(tdf_block *block);

/* Says that it will be asked for only so many rows, before the first. It changes only speed. */
void tdf_block_expect(tdf_block *block, size_t n_rows);

/* Writes the block's own columns of `row`. */
tdafeat_status tdf_block_row(tdafeat_context *caller, tdf_block *block, tdf_signal signal,
                             uint64_t position, double *row);

tdafeat_status tdf_block_diagram(tdafeat_context *caller, tdf_block *block, tdf_signal signal,
                                 uint64_t position, tdafeat_diagram *diagram);

/* Forgets what it has seen of the samples after `position`, since they may yet change. NULL is
 * accepted. */
void tdf_block_rewind(tdf_block *block, uint64_t position);

#endif
