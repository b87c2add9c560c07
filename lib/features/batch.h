/* Many rows at once, on the context's threads. */
#ifndef TDF_FEATURES_BATCH_H
#define TDF_FEATURES_BATCH_H

#include "features/block.h"

typedef struct tdf_batch {
    const tdafeat_extractor *extractor;
    tdf_block **blocks; /* a stream's, to use and leave warm where that pays; or NULL */
    tdf_signal signal;
    uint64_t first_row; /* its position; the others follow at the stride */
    size_t n_rows;
    double *rows;
} tdf_batch;

tdafeat_status tdf_run_batch(const tdf_batch *batch);

/* Refuses work that would take `bytes` more than the context may have. */
tdafeat_status tdf_check_memory(const tdafeat_extractor *extractor, size_t bytes);

#endif
