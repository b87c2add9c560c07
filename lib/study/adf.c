/* The augmented Dickey-Fuller test. The change d[t] = y[t] - y[t - 1] is regressed on the columns
 * 1, y[t - 1], d[t - 1], d[t - 2], ... With d[t] as one more column, the triangle R of a QR
 * factorisation holds the residual sum of squares of every prefix of them. Rows are folded into R a
 * block at a time, so the whole matrix is never formed. */
#include <gsl/gsl_cdf.h>
#include <lapacke.h>
#include <string.h>
#include <tdafeat/preprocess.h>

#include "baselines/linalg.h"
#include "baselines/values.h"
#include "core/memory.h"

enum {
    CONSTANT,
    LEVEL,
    FIRST_LAG
};

enum {
    MIN_LENGTH = 6,
    BLOCK_ROWS = 256,
    PANEL_COLUMNS = 8
};

/* A column that keeps less than this share of its length, once the earlier ones are taken out of
 * it, is a combination of them but for rounding. */
static const double DEPENDENT = 1e-10;

typedef struct regression {
    tdafeat_context *context;
    const double *series;
    double mean; /* taken off the level, which only the constant notices */
    size_t lags;
    size_t stride; /* of the triangle's columns */
    double *triangle, *block, *reflectors, *work;
} regression;

static size_t response_column(const regression *fit)
{
    return FIRST_LAG + fit->lags;
}

static double *entry(const regression *fit, size_t row, size_t column)
{
    return &fit->triangle[column * fit->stride + row];
}

static double sum_of_squares(const regression *fit, size_t column, size_t first_row)
{
    const double *values = entry(fit, first_row, column);
    return tdf_centred_dot(values, 0.0, values, 0.0, column + 1 - first_row);
}

static bool is_lost_in_rounding(const regression *fit, size_t column, size_t first_row)
{
    return sum_of_squares(fit, column, first_row) <=
           DEPENDENT * DEPENDENT * sum_of_squares(fit, column, 0);
}

static void write_changes(const double *series, size_t count, double *changes)
{
    for (size_t i = 0; i < count; i++)
        changes[i] = series[i + 1] - series[i];
}

/* Adds the rows t from `first` up to `end`. */
static tdafeat_status add_rows(const regression *fit, size_t first, size_t end)
{
    lapack_int n_columns = (lapack_int)response_column(fit) + 1;
    lapack_int panel = n_columns < PANEL_COLUMNS ? n_columns : PANEL_COLUMNS;
    for (size_t start = first; start < end; start += BLOCK_ROWS) {
        TDF_TRY(tdf_poll(fit->context));
        size_t count = tdf_min_size(BLOCK_ROWS, end - start);
        const double *previous = fit->series + start - 1;
        for (size_t i = 0; i < count; i++) {
            fit->block[CONSTANT * count + i] = 1.0;
            fit->block[LEVEL * count + i] = previous[i] - fit->mean;
        }
        for (size_t lag = 0; lag < fit->lags; lag++)
            write_changes(previous - lag - 1, count, fit->block + (FIRST_LAG + lag) * count);
        write_changes(previous, count, fit->block + response_column(fit) * count);
        TDF_TRY(tdf_lock_blas(fit->context));
        (void)LAPACKE_dtpqrt_work(LAPACK_COL_MAJOR, (lapack_int)count, n_columns, 0, panel,
                                  fit->triangle, (lapack_int)fit->stride, fit->block,
                                  (lapack_int)count, fit->reflectors, panel, fit->work);
        tdf_unlock_blas();
    }
    return TDAFEAT_OK;
}

/* The lag of least AIC. The search ends where a lag adds nothing new. */
static size_t choose_lag(const regression *fit, size_t n_rows)
{
    size_t best = 0;
    double least = INFINITY;
    for (size_t lags = 0; lags <= fit->lags; lags++) {
        size_t n_terms = FIRST_LAG + lags;
        if (is_lost_in_rounding(fit, n_terms - 1, n_terms - 1))
            break;
        double residual = sum_of_squares(fit, response_column(fit), n_terms);
        double aic = (double)n_rows * log(residual) + 2.0 * (double)lags;
        if (aic < least) {
            least = aic;
            best = lags;
        }
    }
    return best;
}

/* Makes R that of the same rows with fewer lags. */
static void drop_lags(regression *fit, size_t lags)
{
    size_t n_terms = FIRST_LAG + lags;
    double residual = sum_of_squares(fit, response_column(fit), n_terms);
    memmove(entry(fit, 0, n_terms), entry(fit, 0, response_column(fit)), n_terms * sizeof(double));
    *entry(fit, n_terms, n_terms) = sqrt(residual);
    fit->lags = lags;
}

/* The level's coefficient over its standard error. Both come from its row of R's inverse. */
static tdafeat_status level_statistic(const regression *fit, size_t n_rows, double *statistic)
{
    size_t n_terms = response_column(fit);
    lapack_int n = (lapack_int)n_terms;
    double *inverse_row = memset(fit->work, 0, n_terms * sizeof *fit->work);
    inverse_row[LEVEL] = 1.0;
    TDF_TRY(tdf_lock_blas(fit->context));
    lapack_int singular = LAPACKE_dtrtrs_work(LAPACK_COL_MAJOR, 'U', 'T', 'N', n, 1, fit->triangle,
                                              (lapack_int)fit->stride, inverse_row, n);
    tdf_unlock_blas();
    if (singular || is_lost_in_rounding(fit, LEVEL, LEVEL))
        return tdf_fail(fit->context, TDAFEAT_ERR_DATA,
                        "the ADF test is undefined: the series is constant but for its ends");
    double coefficient = tdf_centred_dot(inverse_row, 0.0, entry(fit, 0, n_terms), 0.0, n_terms);
    double variance = sum_of_squares(fit, n_terms, n_terms) / (double)(n_rows - n_terms);
    double leverage = tdf_centred_dot(inverse_row, 0.0, inverse_row, 0.0, n_terms);
    /* A series without noise, such as a pure cycle or a ramp, leaves no doubt either way. */
    if (is_lost_in_rounding(fit, n_terms, n_terms))
        *statistic = fabs(coefficient) < sqrt(DEPENDENT) ? 0.0 : copysign(INFINITY, coefficient);
    else
        *statistic = coefficient / (sqrt(variance) * sqrt(leverage));
    return TDAFEAT_OK;
}

static tdafeat_status run_test(regression *fit, size_t length, double *statistic)
{
    size_t common_start = fit->lags + 1;
    TDF_TRY(add_rows(fit, common_start, length));
    drop_lags(fit, choose_lag(fit, length - common_start));
    TDF_TRY(add_rows(fit, fit->lags + 1, common_start));
    return level_statistic(fit, length - fit->lags - 1, statistic);
}

tdafeat_status tdafeat_adf(tdafeat_context *context, const double *series, size_t length,
                           double *statistic, double *p_value, size_t *lag)
{
    if (length < MIN_LENGTH)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "the series is too short: the ADF test needs %d values, and there are %zu",
                        MIN_LENGTH, length);
    TDF_TRY(tdf_check_values(context, series, length, 1, "sample"));
    if (tdf_is_constant(series, length))
        return tdf_fail(context, TDAFEAT_ERR_DATA, "the series is constant");

    size_t schwert_lags = (size_t)ceil(12.0 * pow((double)length / 100.0, 0.25));
    regression fit = {.context = context,
                      .series = series,
                      .mean = tdf_mean(series, length),
                      .lags = tdf_min_size(schwert_lags, length / 2 - 2)};
    size_t order = fit.stride = response_column(&fit) + 1;
    fit.triangle = tdf_allocate_zeroed(context, order + BLOCK_ROWS + 2 * (size_t)PANEL_COLUMNS,
                                       order * sizeof(double));
    if (!fit.triangle)
        return TDAFEAT_ERR_MEMORY;
    fit.block = fit.triangle + order * order;
    fit.reflectors = fit.block + order * BLOCK_ROWS;
    fit.work = fit.reflectors + order * PANEL_COLUMNS;
    tdafeat_status status = run_test(&fit, length, statistic);
    tdf_release(context, fit.triangle);
    TDF_TRY(status);
    *p_value = tdafeat_adf_p_value(*statistic);
    *lag = fit.lags;
    return TDAFEAT_OK;
}

double tdafeat_adf_p_value(double statistic)
{
    double z = statistic;
    if (isnan(z))
        return NAN;
    if (z < -18.83)
        return 0.0;
    if (z > 2.74)
        return 1.0;
    return gsl_cdf_ugaussian_P(z <= -1.61 ? 2.1659 + z * (1.4412 + z * 0.038269)
                                          : 1.7339 + z * (0.93202 - z * (0.12745 + z * 0.010368)));
}
