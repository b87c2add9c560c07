/* Runs many samples through a preparer, and notes where the rows fall. */
#ifndef TDF_FEATURES_SCAN_H
#define TDF_FEATURES_SCAN_H

#include "features/extractor.h"

typedef struct tdf_scan {
    double *prepared;    /* room for the samples and the preparer's lead; or NULL */
    size_t *row_indices; /* room for `capacity`; or NULL */
    size_t capacity;     /* more rows are an error */

    size_t n_prepared;
    size_t n_rows;
    size_t bad_index;
} tdf_scan;

tdafeat_status tdf_scan_samples(const tdafeat_extractor *extractor, tdf_preparer *preparer,
                                const double *samples, size_t count, tdf_scan *scan);

#endif
