/* The calls that take a whole series. */
#include "features/batch.h"
#include "features/scan.h"

static tdafeat_status too_short(tdafeat_context *context, const char *purpose, size_t needed,
                                size_t length)
{
    return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                    "the series is too short: %s needs %zu samples, and it has %s%zu", purpose,
                    needed, length < needed ? "" : "too many missing ones among its ", length);
}

static tdafeat_status check_length(const tdafeat_extractor *extractor, size_t length)
{
    TDF_TRY(tdf_extractor_check_sizes(extractor));
    size_t needed = tdafeat_extractor_min_samples(extractor);
    return length < needed ? too_short(extractor->context, "the first row", needed, length)
                           : TDAFEAT_OK;
}

static tdafeat_status scan_series(const tdafeat_extractor *extractor, const double *series,
                                  size_t length, tdf_scan *scan)
{
    tdf_preparer *preparer;
    TDF_TRY(tdf_preparer_new(extractor->context, &extractor->prepare, &preparer));
    tdafeat_status status = tdf_scan_samples(extractor, preparer, series, length, scan);
    tdf_preparer_free(preparer);
    if (status == TDAFEAT_OK && scan->n_rows == 0)
        return too_short(extractor->context, "the first row",
                         tdafeat_extractor_min_samples(extractor), length);
    return status;
}

tdafeat_status tdafeat_extractor_check(const tdafeat_extractor *extractor, const double *series,
                                       size_t length, size_t *n_rows, size_t *bad_index)
{
    tdf_scan scan = {.capacity = SIZE_MAX, .bad_index = SIZE_MAX};
    tdafeat_status status = check_length(extractor, length);
    if (status == TDAFEAT_OK)
        status = scan_series(extractor, series, length, &scan);
    *n_rows = status == TDAFEAT_OK ? scan.n_rows : 0;
    if (bad_index)
        *bad_index = scan.bad_index;
    return status;
}

tdafeat_status tdafeat_extractor_run(const tdafeat_extractor *extractor, const double *series,
                                     size_t length, double *rows, size_t *indices, size_t capacity,
                                     size_t *n_rows)
{
    *n_rows = 0;
    TDF_TRY(check_length(extractor, length));
    tdf_scan scan = {.row_indices = indices, .capacity = capacity};
    scan.prepared =
        tdf_allocate(extractor->context, length, extractor->prepare.channels * sizeof(double));
    if (!scan.prepared)
        return TDAFEAT_ERR_MEMORY;
    tdafeat_status status = scan_series(extractor, series, length, &scan);
    if (status == TDAFEAT_OK)
        status = tdf_run_batch(&(tdf_batch){.extractor = extractor,
                                            .signal = {.values = scan.prepared},
                                            .first_row = tdf_next_row(extractor, 0),
                                            .n_rows = scan.n_rows,
                                            .rows = rows});
    tdf_release(extractor->context, scan.prepared);
    if (status == TDAFEAT_OK || status == TDAFEAT_ERR_CAPACITY)
        *n_rows = scan.n_rows;
    return status;
}

static tdafeat_status prepare_all(tdf_preparer *preparer, size_t channels, const double *series,
                                  size_t length, double *prepared, size_t *indices,
                                  size_t *bad_index)
{
    for (size_t i = 0, n_new; i < length; i++) {
        size_t n_values = (size_t)tdf_preparer_values(preparer);
        double *end = prepared + (size_t)tdf_preparer_released(preparer) * channels;
        *bad_index = i;
        TDF_TRY(tdf_preparer_propose(preparer, series + i * channels, end, &n_new));
        tdf_preparer_commit(preparer);
        if (indices && tdf_preparer_values(preparer) > n_values)
            indices[n_values] = i;
    }
    *bad_index = SIZE_MAX;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_extractor_prepare(const tdafeat_extractor *extractor, const double *series,
                                         size_t length, double *prepared, size_t *indices,
                                         size_t *n_prepared, size_t *bad_index)
{
    const tdf_prepare_options *options = &extractor->prepare;
    size_t needed = tdf_size_sum(tdf_prepare_lead(options), tdf_prepare_offset(options)), unwanted;
    bad_index = bad_index ? bad_index : &unwanted;
    *bad_index = SIZE_MAX;
    *n_prepared = 0;
    if (length < needed)
        return too_short(extractor->context, "this preparation", needed, length);
    tdf_preparer *preparer;
    TDF_TRY(tdf_preparer_new(extractor->context, options, &preparer));
    tdafeat_status status =
        prepare_all(preparer, options->channels, series, length, prepared, indices, bad_index);
    if (status == TDAFEAT_OK)
        *n_prepared = (size_t)tdf_preparer_released(preparer);
    tdf_preparer_free(preparer);
    if (status == TDAFEAT_OK && *n_prepared == 0)
        return too_short(extractor->context, "this preparation", needed, length);
    return status;
}
