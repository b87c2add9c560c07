/** @file
 *  How much of a series' structure a feature matrix keeps, and the statistics that compare such
 *  scores. Part of libtdafeat-baselines. */
#ifndef TDAFEAT_SCORES_H
#define TDAFEAT_SCORES_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The place of each score in an array of TDAFEAT_SCORES doubles. @since 0.1 */
typedef enum tdafeat_score {
    TDAFEAT_SCORE_SS = 0,  /**< Spectral similarity, from 0.59 to 1; higher is better. */
    TDAFEAT_SCORE_MSE = 1, /**< Normalised squared error, from 0 to 4; lower is better. */
    TDAFEAT_SCORE_SM = 2   /**< Similarity of moments, from 0 to 1; higher is better. */
} tdafeat_score;

/** The number of scores. It never changes. @since 0.1 */
#define TDAFEAT_SCORES 3

/** The most columns that a scorer takes. @since 0.1 */
#define TDAFEAT_MAX_SCORED_COLUMNS 4096

/** Reduces a feature matrix to its *representative*, the first principal component of its
 *  standardised columns, and scores that against targets. @since 0.1 */
typedef struct tdafeat_scorer tdafeat_scorer;

/** Creates a scorer with no features. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_scorer_new(tdafeat_context *context, tdafeat_scorer **out);

/** Frees the scorer. @since 0.1 */
TDAFEAT_API void tdafeat_scorer_free(tdafeat_scorer *scorer);

/** Signs the representative so that its largest loading is positive, as scikit-learn does. By
 *  default it is signed so that it correlates positively with the target. @since 0.1 */
TDAFEAT_API void tdafeat_scorer_set_loading_sign(tdafeat_scorer *scorer, int loading_sign);

/** Takes the target's spectrum over all its samples and cuts it to the representative's number of
 *  bins, as the paper does. By default both spectra are of the same rows. @since 0.1 */
TDAFEAT_API void tdafeat_scorer_set_truncated_spectra(tdafeat_scorer *scorer, int truncated);

/** Takes a copy of the features, at least 2 rows of 1 column, and selects every column.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A cell is NaN or infinite. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_scorer_set_features(tdafeat_scorer *scorer,
                                                       const double *features, size_t n_rows,
                                                       size_t n_columns);

/** Scores only some columns from now on. This is far cheaper than setting features again.
 *  @param keep  Non-zero for each column to use, at least one; NULL for all. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_scorer_select(tdafeat_scorer *scorer, const unsigned char *keep);

/** The representative, a value for each row, with its largest loading positive. Valid until the
 *  features or the selection change; NULL without features. @since 0.1 */
TDAFEAT_API const double *tdafeat_scorer_representative(const tdafeat_scorer *scorer);

/** Scores the features against a target.
 *  @param first_index  The sample of `target` that the first row is stamped with.
 *  @param[out] scores  TDAFEAT_SCORES values.
 *  @retval TDAFEAT_ERR_STATE  There are no features.
 *  @retval TDAFEAT_ERR_DATA   The target is constant over the rows. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_scorer_score(tdafeat_scorer *scorer, const double *target,
                                                size_t length, size_t first_index, double *scores);

/** The one-sided periodogram of a series of any length, less its mean, as SciPy's default.
 *  @param[out] power  `length` / 2 + 1 values; bin k is k cycles in the series. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_periodogram(tdafeat_context *context, const double *series,
                                               size_t length, double *power);

/** Projects `n_points` rows of `n_coordinates`, less their mean, on their leading principal axes.
 *  An axis points the way of its largest entry. Cubic in the number of coordinates.
 *  @param[out] projected  `n_points` rows of `n_axes`, which is from 1 to `n_coordinates`.
 *  @param[out] shares     Of the total variance, for each axis; 0 if there is none. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_principal_components(tdafeat_context *context,
                                                        const double *points, size_t n_points,
                                                        size_t n_coordinates, size_t n_axes,
                                                        double *projected, double *shares);

/** Rescales to (value - least) / (greatest - least + 1e-12). `rescaled` may be `values`.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_min_max(tdafeat_context *context, const double *values,
                                           size_t count, double *rescaled);

/** Ranks values from 1, the least first or, if `descending`, the greatest. Ties share their mean
 *  rank. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_ranks(tdafeat_context *context, const double *values,
                                         size_t count, int descending, double *ranks);

/** The composite of each of `count` variants: the mean of SS, 1 - MSE and SM after min-max across
 *  the variants. Higher is better.
 *  @param scores  `count` rows of TDAFEAT_SCORES values. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_composites(tdafeat_context *context, const double *scores,
                                              size_t count, double *composites);

/** The two-sided Wilcoxon signed-rank test. Zeros are dropped. The p-value is exact, with ties too,
 *  for up to 50 other differences, and from the normal law above that.
 *  @param[out] median     Of all the differences.
 *  @param[out] statistic  The smaller of the two rank sums. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_wilcoxon(tdafeat_context *context, const double *differences,
                                            size_t count, double *median, double *statistic,
                                            double *p_value);

/** Holm's adjustment of p-values for testing them together. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_holm(tdafeat_context *context, const double *p_values,
                                        size_t count, double *adjusted);

#ifdef __cplusplus
}
#endif
#endif
