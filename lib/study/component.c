#include "study/component.h"

#include <cblas.h>
#include <float.h>
#include <math.h>

#include "baselines/linalg.h"
#include "core/memory.h"

/* scikit-learn's test: the variance is within the rounding error of computing it. */
static bool is_constant(double mean, double variance, double n)
{
    double mean_error = n * DBL_EPSILON * mean;
    return variance <= n * DBL_EPSILON * variance + mean_error * mean_error;
}

/* `means` and `scales` start at 0. */
static void write_cells(const double *features, const tdf_standardised *out, double *restrict means,
                        double *restrict scales)
{
    size_t n_columns = out->n_columns;
    const double *end = features + out->n_rows * n_columns;
    double n = (double)out->n_rows;
    for (const double *row = features; row < end; row += n_columns)
        for (size_t j = 0; j < n_columns; j++)
            means[j] += row[j] - features[j];
    for (size_t j = 0; j < n_columns; j++)
        means[j] = features[j] + means[j] / n;
    for (const double *row = features; row < end; row += n_columns)
        for (size_t j = 0; j < n_columns; j++)
            scales[j] += (row[j] - means[j]) * (row[j] - means[j]);
    for (size_t j = 0; j < n_columns; j++)
        scales[j] = is_constant(means[j], scales[j] / n, n) ? 0.0 : 1.0 / sqrt(scales[j] / n);
    double *cells = out->cells;
    for (const double *row = features; row < end; row += n_columns, cells += n_columns)
        for (size_t j = 0; j < n_columns; j++)
            cells[j] = (row[j] - means[j]) * scales[j];
}

tdafeat_status tdf_standardise(tdafeat_context *context, const double *features, size_t n_rows,
                               size_t n_columns, tdf_standardised *out)
{
    double *cells = tdf_allocate(context, n_rows + n_columns, n_columns * sizeof *cells);
    double *moments = tdf_allocate_zeroed(context, n_columns, 2 * sizeof *moments);
    if (!cells || !moments) {
        tdf_release(context, cells);
        tdf_release(context, moments);
        return TDAFEAT_ERR_MEMORY;
    }
    *out = (tdf_standardised){n_rows, n_columns, cells, cells + n_rows * n_columns};
    write_cells(features, out, moments, moments + n_columns);
    tdf_release(context, moments);
    int width = (int)n_columns;
    if (tdf_lock_blas(context) != TDAFEAT_OK) {
        tdf_release(context, cells);
        return TDAFEAT_ERR_MEMORY;
    }
    cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, width, (int)n_rows, 1.0 / (double)n_rows,
                cells, width, 0.0, out->correlation, width);
    tdf_unlock_blas();
    return TDAFEAT_OK;
}

tdafeat_status tdf_first_component(tdafeat_context *context, const tdf_standardised *matrix,
                                   const unsigned char *keep, double *component)
{
    size_t order = matrix->n_columns;
    double *selected = tdf_allocate(context, order + 1, order * sizeof *selected);
    if (!selected)
        return TDAFEAT_ERR_MEMORY;
    /* A column that is left out correlates with nothing, so it gets no loading. */
    for (size_t i = 0; i < order; i++)
        for (size_t j = 0; j <= i; j++)
            selected[i * order + j] = selected[j * order + i] =
                !keep || (keep[i] && keep[j]) ? matrix->correlation[i * order + j] : 0.0;
    double *axis = selected + order * order;
    tdafeat_status status = tdf_leading_axis(context, selected, order, axis);
    if (status == TDAFEAT_OK)
        status = tdf_lock_blas(context);
    if (status == TDAFEAT_OK) {
        for (size_t i = 0; keep && i < order; i++)
            axis[i] = keep[i] ? axis[i] : 0.0;
        cblas_dgemv(CblasRowMajor, CblasNoTrans, (int)matrix->n_rows, (int)order, 1.0,
                    matrix->cells, (int)order, axis, 1, 0.0, component, 1);
        tdf_unlock_blas();
    }
    tdf_release(context, selected);
    return status;
}
