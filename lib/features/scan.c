#include "features/scan.h"

/* `prepared` moves on as it fills, unless it is only scratch space. */
static tdafeat_status take_all(const tdafeat_extractor *extractor, tdf_preparer *preparer,
                               const double *samples, size_t count, double *prepared,
                               tdf_scan *scan)
{
    size_t channels = extractor->prepare.channels;
    uint64_t start = tdf_preparer_released(preparer), next_row = tdf_next_row(extractor, start);
    for (size_t i = 0, n_new; i < count; i++) {
        scan->bad_index = i;
        TDF_TRY(tdf_preparer_propose(preparer, samples + i * channels, prepared, &n_new));
        tdf_preparer_commit(preparer);
        scan->n_prepared += n_new;
        if (scan->prepared)
            prepared += n_new * channels;
        if (start + scan->n_prepared == next_row) {
            if (scan->row_indices && scan->n_rows < scan->capacity)
                scan->row_indices[scan->n_rows] = i;
            scan->n_rows++;
            next_row += extractor->stride; /* if this wraps, it is to a position already passed */
        }
    }
    scan->bad_index = SIZE_MAX;
    if (scan->n_rows > scan->capacity)
        return tdf_fail(extractor->context, TDAFEAT_ERR_CAPACITY,
                        "there are %zu rows, and room for %zu", scan->n_rows, scan->capacity);
    return TDAFEAT_OK;
}

tdafeat_status tdf_scan_samples(const tdafeat_extractor *extractor, tdf_preparer *preparer,
                                const double *samples, size_t count, tdf_scan *scan)
{
    if (scan->prepared)
        return take_all(extractor, preparer, samples, count, scan->prepared, scan);
    double *scratch = tdf_allocate(extractor->context, tdf_prepare_lead(&extractor->prepare),
                                   extractor->prepare.channels * sizeof *scratch);
    if (!scratch)
        return TDAFEAT_ERR_MEMORY;
    tdafeat_status status = take_all(extractor, preparer, samples, count, scratch, scan);
    tdf_release(extractor->context, scratch);
    return status;
}
