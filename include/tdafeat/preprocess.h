/** @file
 *  Whole-series preparation, as in the multiscale paper. Every step but the log-returns looks at
 *  later samples, so none of this is for backtests. Part of libtdafeat-baselines. */
#ifndef TDAFEAT_PREPROCESS_H
#define TDAFEAT_PREPROCESS_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Turns prices into the working signal: fills gaps by spline, takes log-returns, winsorises them,
 *  differences them once if the ADF test finds a unit root, and scales them to [-1, 1].
 *  @since 0.1 */
typedef struct tdafeat_preprocessor tdafeat_preprocessor;

/** What a run found and did. Counts and flags are whole numbers. @since 0.1 */
typedef enum tdafeat_preprocess_fact {
    TDAFEAT_PREPROCESS_FILLED = 0,            /**< Missing prices that the spline filled. */
    TDAFEAT_PREPROCESS_LONGEST_GAP = 1,       /**< The most of them in a row. */
    TDAFEAT_PREPROCESS_DROPPED = 2,           /**< Missing prices dropped from the two ends. */
    TDAFEAT_PREPROCESS_LOWER_CAP = 3,         /**< The least return after winsorising. */
    TDAFEAT_PREPROCESS_UPPER_CAP = 4,         /**< The greatest. */
    TDAFEAT_PREPROCESS_CLIPPED = 5,           /**< Returns that were moved to a cap. */
    TDAFEAT_PREPROCESS_ADF_STATISTIC = 6,     /**< Of the winsorised returns. */
    TDAFEAT_PREPROCESS_ADF_P = 7,             /**< Its p-value. */
    TDAFEAT_PREPROCESS_ADF_LAG = 8,           /**< The lag that AIC chose. */
    TDAFEAT_PREPROCESS_DIFFERENCED = 9,       /**< 1 if that p-value was 0.05 or more, else 0. */
    TDAFEAT_PREPROCESS_RETEST_STATISTIC = 10, /**< ADF after differencing; else NaN. */
    TDAFEAT_PREPROCESS_RETEST_P = 11          /**< Its p-value; else NaN. */
} tdafeat_preprocess_fact;

/** Creates a preprocessor that winsorises at the quantiles 0.02 and 0.98. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_preprocessor_new(tdafeat_context *context,
                                                    tdafeat_preprocessor **out);

/** Frees the preprocessor. @since 0.1 */
TDAFEAT_API void tdafeat_preprocessor_free(tdafeat_preprocessor *preprocessor);

/** Sets the winsorising quantiles, 0 <= lower < upper <= 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_preprocessor_set_quantiles(tdafeat_preprocessor *preprocessor,
                                                              double lower, double upper);

/** Prepares a series. A price that is not finite is missing. On failure the last result stays.
 *  @param times  Ascending, in any unit; NULL for evenly spaced samples.
 *  @retval TDAFEAT_ERR_DATA       A price is not positive, or the returns are constant.
 *  @retval TDAFEAT_ERR_TOO_SHORT  There are too few prices for the ADF test. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_preprocessor_run(tdafeat_preprocessor *preprocessor,
                                                    const double *times, const double *prices,
                                                    size_t length);

/** The length of the working signal; 0 before the first run. @since 0.1 */
TDAFEAT_API size_t tdafeat_preprocessor_length(const tdafeat_preprocessor *preprocessor);

/** The input index of the signal's first value; the others follow without a break. A return has
 *  the index of its later price. @since 0.1 */
TDAFEAT_API size_t tdafeat_preprocessor_first_index(const tdafeat_preprocessor *preprocessor);

/** The working signal, valid until the next run. @since 0.1 */
TDAFEAT_API const double *tdafeat_preprocessor_signal(const tdafeat_preprocessor *preprocessor);

/** The filled price at each value of the signal, valid until the next run. @since 0.1 */
TDAFEAT_API const double *tdafeat_preprocessor_prices(const tdafeat_preprocessor *preprocessor);

/** One fact of the last run; NaN before the first, or for an unknown fact. @since 0.1 */
TDAFEAT_API double tdafeat_preprocessor_fact(const tdafeat_preprocessor *preprocessor,
                                             tdafeat_preprocess_fact fact);

/** Replaces each value that is not finite by the not-a-knot cubic spline through the others (a
 *  parabola through three, a line through two). Those before the first finite value or after the
 *  last stay as they are.
 *  @param times  Strictly ascending; NULL for evenly spaced samples. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_spline_fill(tdafeat_context *context, const double *times,
                                               double *values, size_t length);

/** Clips values to their own quantiles `lower` and `upper` (type 7, NumPy's default).
 *  @param[out] caps  The two quantiles; may be NULL. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_winsorise(tdafeat_context *context, double *values,
                                             size_t length, double lower, double upper,
                                             double *caps);

/** The augmented Dickey-Fuller test with a constant and no trend, the lag chosen by AIC, as
 *  statsmodels' `adfuller`. A small p-value speaks for stationarity. If each value follows exactly
 *  from those before, the statistic is infinite, or 0 for a unit root.
 *  @retval TDAFEAT_ERR_TOO_SHORT  Fewer than 6 samples.
 *  @retval TDAFEAT_ERR_DATA       The series is constant, or is so but for its ends. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_adf(tdafeat_context *context, const double *series,
                                       size_t length, double *statistic, double *p_value,
                                       size_t *lag);

/** MacKinnon's (1994) p-value for a statistic of that test. @since 0.1 */
TDAFEAT_API double tdafeat_adf_p_value(double statistic);

/** The circular maximal-overlap wavelet transform with Daubechies' four-tap filter (db2), for any
 *  length and 1 to 30 levels. The paper uses 5.
 *  @param[out] coefficients  `levels` + 1 runs of `length` values: W1, W2, ..., then the last V.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_modwt(tdafeat_context *context, const double *series,
                                         size_t length, size_t levels, double *coefficients);

/** The multiresolution bands of that transform, which add up to the series.
 *  @param[out] bands  `levels` + 1 runs of `length` values: D1, D2, ..., then the smooth.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_modwt_bands(tdafeat_context *context, const double *series,
                                               size_t length, size_t levels, double *bands);

#ifdef __cplusplus
}
#endif
#endif
