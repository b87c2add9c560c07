/** @file
 *  Fits and validates TopCap models. Part of libtdafeat-baselines; a fitted model needs only
 *  libtdafeat.
 *
 *  `features` holds a (birth, lifetime) pair for each phone, and `labels` 1 for voiced and 0 for
 *  voiceless. A feature that is not finite gives TDAFEAT_ERR_NOT_FINITE, so leave rejected phones
 *  out; another label gives TDAFEAT_ERR_DATA. */
#ifndef TDAFEAT_CLASSIFIER_H
#define TDAFEAT_CLASSIFIER_H

#include <stddef.h>
#include <stdint.h>
#include <tdafeat/core.h>
#include <tdafeat/topcap.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The options of a fit and of its validation. @since 0.1 */
typedef struct tdafeat_classifier tdafeat_classifier;

/** Creates a handle with penalty 1, seed 0, a hold-out of 0.3 and 5 folds. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_new(tdafeat_context *context,
                                                  tdafeat_classifier **out);

/** Frees the handle. @since 0.1 */
TDAFEAT_API void tdafeat_classifier_free(tdafeat_classifier *classifier);

/** Sets the ridge penalty, finite and positive: the fit minimises the summed log loss plus
 *  `penalty` / 2 times the squared weights. It is scikit-learn's 1 / C. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_set_penalty(tdafeat_classifier *classifier,
                                                          double penalty);

/** Sets the seed of the splits. A seed gives the same splits on every machine. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_set_seed(tdafeat_classifier *classifier,
                                                       uint64_t seed);

/** Sets the share of each class that is held out, strictly between 0 and 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_set_holdout(tdafeat_classifier *classifier,
                                                          double share);

/** Sets the number of folds, at least 2. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_set_folds(tdafeat_classifier *classifier,
                                                        size_t folds);

/** Standardises the features and fits a logistic regression to all of them. Sets the model's
 *  coefficients and keeps its settings.
 *  @retval TDAFEAT_ERR_TOO_SHORT  A class has no phone. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_fit(const tdafeat_classifier *classifier,
                                                  const double *features, const int *labels,
                                                  size_t n_phones, tdafeat_topcap_model *model);

/** Holds out a seeded share of each class, and fits (the standardising too) to the rest.
 *  @param[out] probabilities  Of "voiced" for each phone held out, and NaN for the others.
 *  @retval TDAFEAT_ERR_TOO_SHORT  A class has fewer than two phones. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_hold_out(const tdafeat_classifier *classifier,
                                                       const double *features, const int *labels,
                                                       size_t n_phones, double *probabilities);

/** Deals the phones into seeded folds, and predicts each fold from a fit to the others.
 *  @param groups  NULL spreads each class evenly over the folds. Otherwise a number for each phone,
 *                 such as its speaker's: a group stays in one fold, and with fewer groups than
 *                 folds each group is a fold.
 *  @param[out] probabilities  Of "voiced", for each phone.
 *  @retval TDAFEAT_ERR_TOO_SHORT  There is one group, or a class lies wholly in one fold.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_cross_validate(const tdafeat_classifier *classifier,
                                                             const double *features,
                                                             const int *labels,
                                                             const size_t *groups, size_t n_phones,
                                                             double *probabilities);

/** Counts the outcomes, skipping phones whose probability is NaN.
 *  @param[out] counts  Four: entry 2 * label + prediction, where above 0.5 predicts 1.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_confusion(const tdafeat_classifier *classifier,
                                                        const double *probabilities,
                                                        const int *labels, size_t n_phones,
                                                        size_t *counts);

/** The ROC curve and the area under it, skipping phones whose probability is NaN.
 *  @param[out] curve  (false positive rate, true positive rate) pairs from (0, 0) to (1, 1), one
 *                     more than there are distinct probabilities. Room for `capacity` doubles, of
 *                     which 2 * (n_phones + 1) always suffice; NULL leaves the curve out.
 *  @retval TDAFEAT_ERR_TOO_SHORT  A class has no phone.
 *  @retval TDAFEAT_ERR_CAPACITY   `curve` is too small; *n_points is set. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_classifier_roc(const tdafeat_classifier *classifier,
                                                  const double *probabilities, const int *labels,
                                                  size_t n_phones, double *curve, size_t capacity,
                                                  size_t *n_points, double *area);

#ifdef __cplusplus
}
#endif
#endif
