/* The extractor's options, and the layout of blocks and rows that follows from them.
 *
 * A position counts prepared samples: the row at position p ends with the p-th of them. */
#ifndef TDF_FEATURES_EXTRACTOR_H
#define TDF_FEATURES_EXTRACTOR_H

#include <tdafeat/descriptors.h>

#include "features/preparer.h"
#include "rips/options.h"

enum {
    TDF_MAX_AXIS_VALUES = 4096
};

/* The delays or the windows. */
typedef struct tdf_axis {
    size_t *values;
    size_t count;
    size_t largest;
} tdf_axis;

struct tdafeat_extractor {
    tdafeat_context *context;
    tdf_prepare_options prepare;
    size_t dimension;
    tdf_axis delays;
    tdf_axis windows;
    size_t stride;
    tdafeat_filtration filtration;
    tdf_rips_options rips;
    char *descriptor_list;
    tdafeat_descriptors *descriptors; /* for names and lags; each block computes with its own */
};

/* One diagram of the grid, and where its columns are. */
typedef struct tdf_block_layout {
    bool is_sublevel;
    size_t delay;   /* Rips only */
    size_t channel; /* sublevel only */
    size_t window;
    size_t n_homologies;
    size_t first_column;
} tdf_block_layout;

tdf_block_layout tdf_extractor_block(const tdafeat_extractor *extractor, size_t index);

/* The position of the first row after position `after`; UINT64_MAX if there is none. */
uint64_t tdf_next_row(const tdafeat_extractor *extractor, uint64_t after);

/* Fails if a size that follows from the options overflows. */
tdafeat_status tdf_extractor_check_sizes(const tdafeat_extractor *extractor);

tdafeat_status tdf_extractor_copy(const tdafeat_extractor *model, tdafeat_extractor **out);

void tdf_extractor_save(const tdafeat_extractor *extractor, tdf_writer *writer);
tdafeat_status tdf_extractor_load(tdafeat_extractor *extractor, tdf_reader *reader);

#endif
