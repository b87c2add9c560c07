/** @file
 *  TopCap: describes a stretch of an oscillating signal (a *phone*) by the birth and lifetime of
 *  the longest H1 bar of its delay embedding, and classifies it with a fitted model.
 *
 *  The steps are trimming, the period, the delay, the embedding and the longest bar.
 *  tdafeat_topcap_features() runs them all, and each can be called alone. The defaults suit speech
 *  at 16 kHz with samples in [-1, 1]. Every call that takes samples returns TDAFEAT_ERR_NOT_FINITE
 *  if one is NaN or infinite. */
#ifndef TDAFEAT_TOPCAP_H
#define TDAFEAT_TOPCAP_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Which samples count as loud when a phone is trimmed. @since 0.1 */
typedef enum tdafeat_topcap_trimming {
    TDAFEAT_TOPCAP_TRIM_SIGNED = 0,   /**< Those above the threshold. */
    TDAFEAT_TOPCAP_TRIM_ABSOLUTE = 1, /**< Those whose absolute value is above it. */
    TDAFEAT_TOPCAP_TRIM_NONE = 2      /**< All: the phone is kept whole. */
} tdafeat_topcap_trimming;

/** Which strict local maximum of the autocorrelation is the period. @since 0.1 */
typedef enum tdafeat_topcap_peak {
    TDAFEAT_TOPCAP_PEAK_HIGHEST = 0, /**< The earliest of the highest. */
    TDAFEAT_TOPCAP_PEAK_FIRST = 1
} tdafeat_topcap_peak;

/** Whether a phone has features, and if not, why. @since 0.1 */
typedef enum tdafeat_topcap_verdict {
    TDAFEAT_TOPCAP_ACCEPTED = 0,
    TDAFEAT_TOPCAP_SHORT = 1,      /**< Trimming leaves too few samples, or none. */
    TDAFEAT_TOPCAP_FEW_POINTS = 2, /**< The embedding has too few points. */
    TDAFEAT_TOPCAP_NO_LOOP = 3,    /**< The H1 diagram is empty. */
    TDAFEAT_TOPCAP_LONG = 4        /**< There are too many samples or points. */
} tdafeat_topcap_verdict;

/** What the steps found on the way to a verdict. @since 0.1 */
typedef enum tdafeat_topcap_quantity {
    TDAFEAT_TOPCAP_FIRST = 0,  /**< The first sample kept, counted from the phone's start. */
    TDAFEAT_TOPCAP_KEPT = 1,   /**< The number of samples kept. */
    TDAFEAT_TOPCAP_PERIOD = 2, /**< In samples. */
    TDAFEAT_TOPCAP_DELAY = 3,  /**< In samples. */
    TDAFEAT_TOPCAP_POINTS = 4  /**< The size of the cloud. */
} tdafeat_topcap_quantity;

/** "ok", "short", "few_points", "no_loop" or "long". @since 0.1 */
TDAFEAT_API const char *tdafeat_topcap_verdict_text(tdafeat_topcap_verdict verdict);

/** The settings and working memory of the method. @since 0.1 */
typedef struct tdafeat_topcap tdafeat_topcap;

/** Creates a handle with the settings of the authors' code, which the setters name. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_new(tdafeat_context *context, tdafeat_topcap **out);

/** Frees the handle. @since 0.1 */
TDAFEAT_API void tdafeat_topcap_free(tdafeat_topcap *topcap);

/** Sets how phones are trimmed; TDAFEAT_TOPCAP_TRIM_SIGNED by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_trimming(tdafeat_topcap *topcap,
                                                       tdafeat_topcap_trimming trimming);

/** Sets the level that a loud sample exceeds: finite, at least 0, and 0.03 by default.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_trim_threshold(tdafeat_topcap *topcap, double level);

/** Rejects phones with fewer samples after trimming. The default, which 0 restores, is 501, or 500
 *  with TDAFEAT_TOPCAP_TRIM_NONE. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_min_samples(tdafeat_topcap *topcap, size_t count);

/** Rejects phones with more samples after trimming, since the period takes time in their square:
 *  at least 1, and 500,000 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_max_samples(tdafeat_topcap *topcap, size_t count);

/** Sets which peak is the period; TDAFEAT_TOPCAP_PEAK_HIGHEST by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_peak(tdafeat_topcap *topcap,
                                                   tdafeat_topcap_peak peak);

/** Sets the number of coordinates of a point: at least 1, and 100 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_dimension(tdafeat_topcap *topcap, size_t dimension);

/** Sets how many periods a point spans: finite, positive, and 6 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_cycles(tdafeat_topcap *topcap, double cycles);

/** Fixes the delay. The default, 0, derives it from the period. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_delay(tdafeat_topcap *topcap, size_t delay);

/** Sets whether a derived delay is shortened to fit the phone, as it is by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_fallback(tdafeat_topcap *topcap, int enabled);

/** Sets the samples from one point to the next: at least 1, and 5 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_skip(tdafeat_topcap *topcap, size_t skip);

/** Sets whether coordinates wrap from the phone's end to its start, so that any sample can begin a
 *  point. By default they do not. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_circular(tdafeat_topcap *topcap, int enabled);

/** Rejects clouds with fewer points: at least 1, and 40 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_min_points(tdafeat_topcap *topcap, size_t count);

/** Rejects clouds with more points, since time and memory grow at least with their square: at least
 *  1, and 10,000 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_set_max_points(tdafeat_topcap *topcap, size_t count);

/** The number of coordinates of a point. @since 0.1 */
TDAFEAT_API size_t tdafeat_topcap_dimension(const tdafeat_topcap *topcap);

/** The samples from one point to the next. @since 0.1 */
TDAFEAT_API size_t tdafeat_topcap_skip(const tdafeat_topcap *topcap);

/** Step 1: finds the span from the first loud sample to the last. Both outputs are 0 if there is
 *  none. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_trim(const tdafeat_topcap *topcap, const double *samples,
                                               size_t length, size_t *first, size_t *kept);

/** The curve behind the period. With h = length / 2, writes for each lag k below h
 *  2 sum s[i] s[i+k] / sum (s[i]^2 + s[i+k]^2), over i from (h + k) / 2 to (3h - k) / 2, or 0 if
 *  the divisor is 0. Quadratic in the length.
 *  @retval TDAFEAT_ERR_CAPACITY  `capacity` is below length / 2. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_autocorrelation(tdafeat_topcap *topcap,
                                                          const double *samples, size_t length,
                                                          double *curve, size_t capacity);

/** Step 2: the lag of the chosen peak of that curve, or 0 if it has no peak. The highest peak may
 *  be a multiple of the pitch period. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_period(tdafeat_topcap *topcap, const double *samples,
                                                 size_t length, size_t *period);

/** Step 3: cycles * period / dimension, rounded half to even. With the fallback it is at most
 *  length / dimension, and it is always at least 1. A fixed delay is returned as it is.
 *  @since 0.1 */
TDAFEAT_API size_t tdafeat_topcap_delay(const tdafeat_topcap *topcap, size_t period, size_t length);

/** Step 4: coordinate k of point i is samples[i * skip + k * delay].
 *  @param[out] points  Room for `capacity` doubles; NULL asks only for the count.
 *  @retval TDAFEAT_ERR_TOO_SHORT  Not even one point fits.
 *  @retval TDAFEAT_ERR_CAPACITY   `points` is too small; *n_points is set. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_embed(tdafeat_topcap *topcap, const double *samples,
                                                size_t length, size_t delay, double *points,
                                                size_t capacity, size_t *n_points);

/** Step 5: writes the birth and the lifetime of the longest Euclidean Rips H1 bar of a cloud (the
 *  earliest born on a tie) to `features`, or two NaN if there is no bar. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_longest_bar(tdafeat_topcap *topcap, const double *points,
                                                      size_t n_points, size_t n_coordinates,
                                                      double *features);

/** The whole diagram behind the last tdafeat_topcap_longest_bar(). It belongs to the handle, and
 *  holds until the handle's next call. @since 0.1 */
TDAFEAT_API const tdafeat_diagram *tdafeat_topcap_diagram(const tdafeat_topcap *topcap);

/** Runs every step on one phone. A rejection is a verdict, not a failure.
 *  @param[out] features  The birth and the lifetime; two NaN for a rejected phone. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_features(tdafeat_topcap *topcap, const double *samples,
                                                   size_t length, tdafeat_topcap_verdict *verdict,
                                                   double *features);

/** Runs every step on the phones of a recording, on the context's threads and with its progress
 *  callback. Phone i is samples `starts[i]` to `ends[i]` - 1.
 *  @param[out] verdicts  One for each phone.
 *  @param[out] features  Two for each phone.
 *  @retval TDAFEAT_ERR_ARGUMENT  A phone ends before its start or after `length`. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_batch(tdafeat_topcap *topcap, const double *samples,
                                                size_t length, const size_t *starts,
                                                const size_t *ends, size_t n_phones,
                                                tdafeat_topcap_verdict *verdicts, double *features);

/** A quantity of one phone of the last successful tdafeat_topcap_batch(), or of phone 0 after
 *  tdafeat_topcap_features(). It is 0 if the phone did not reach that step or does not exist.
 *  @since 0.1 */
TDAFEAT_API size_t tdafeat_topcap_detail(const tdafeat_topcap *topcap, size_t phone,
                                         tdafeat_topcap_quantity quantity);

/** The ways in which a synthetic cosine drifts with a factor F. @since 0.1 */
typedef enum tdafeat_topcap_variation {
    TDAFEAT_TOPCAP_VARY_FREQUENCY = 0,   /**< cos(F t) */
    TDAFEAT_TOPCAP_VARY_AMPLITUDE = 1,   /**< F cos t */
    TDAFEAT_TOPCAP_VARY_AVERAGE_LINE = 2 /**< F + cos t */
} tdafeat_topcap_variation;

/** The number of samples of a synthetic series. It never changes. @since 0.1 */
#define TDAFEAT_TOPCAP_VARIATION_LENGTH 2200

/** Writes one of the paper's synthetic series, at t = 0, 0.01, 0.02 and so on, with F running
 *  evenly from `first_factor` to 1. The paper starts it at 0.25, 0.5, 0.75 and 1.
 *  @param[out] series  TDAFEAT_TOPCAP_VARIATION_LENGTH samples. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_vary(const tdafeat_topcap *topcap,
                                               tdafeat_topcap_variation variation,
                                               double first_factor, double *series);

/** A logistic model on standardised birth and lifetime, with the settings that its features were
 *  made with. tdafeat_classifier_fit() fits one. @since 0.1 */
typedef struct tdafeat_topcap_model tdafeat_topcap_model;

/** Creates a model with no coefficients yet, the default settings and a rate of 16,000.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_model_new(tdafeat_context *context,
                                                    tdafeat_topcap_model **out);

/** Frees the model. @since 0.1 */
TDAFEAT_API void tdafeat_topcap_model_free(tdafeat_topcap_model *model);

/** Makes the log-odds of "voiced" intercept + sum weights[i] (feature[i] - means[i]) / scales[i].
 *  Each array has two entries: for the birth, then for the lifetime.
 *  @retval TDAFEAT_ERR_ARGUMENT  A value is not finite, or a scale not positive. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_model_set_coefficients(tdafeat_topcap_model *model,
                                                                 const double *means,
                                                                 const double *scales,
                                                                 const double *weights,
                                                                 double intercept);

/** Reads the coefficients back.
 *  @retval TDAFEAT_ERR_STATE  The model has none yet. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_model_coefficients(const tdafeat_topcap_model *model,
                                                             double *means, double *scales,
                                                             double *weights, double *intercept);

/** Records how the model's features are made: with the settings of `topcap`, from audio at `rate`
 *  samples a second (0 for any rate). @since 0.1 */
TDAFEAT_API void tdafeat_topcap_model_set_settings(tdafeat_topcap_model *model,
                                                   const tdafeat_topcap *topcap, size_t rate);

/** Gives `topcap` the recorded settings, so that its features suit the model. @since 0.1 */
TDAFEAT_API void tdafeat_topcap_model_configure(const tdafeat_topcap_model *model,
                                                tdafeat_topcap *topcap);

/** The recorded sample rate. The library does not resample. @since 0.1 */
TDAFEAT_API size_t tdafeat_topcap_model_rate(const tdafeat_topcap_model *model);

/** Writes the probability of "voiced" for each of `n_phones` (birth, lifetime) pairs; above 0.5 is
 *  voiced. A pair with a NaN, as a rejected phone has, gives NaN.
 *  @retval TDAFEAT_ERR_STATE       The model has no coefficients yet.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A feature is infinite. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_model_predict(const tdafeat_topcap_model *model,
                                                        const double *features, size_t n_phones,
                                                        double *probabilities);

/** Writes the model as versioned ASCII text that every later release reads back exactly, whatever
 *  the locale. No terminating NUL is written.
 *  @param[out] text  Room for `capacity` bytes; NULL asks only for the size.
 *  @retval TDAFEAT_ERR_STATE     The model has no coefficients yet.
 *  @retval TDAFEAT_ERR_CAPACITY  `text` is too small and untouched; *size is set. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_model_save(const tdafeat_topcap_model *model, char *text,
                                                     size_t capacity, size_t *size);

/** Replaces the model with the one in `size` bytes of text.
 *  @retval TDAFEAT_ERR_FORMAT  The text is damaged, cut short or from a later release. The model
 *                              is unchanged. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_topcap_model_load(tdafeat_topcap_model *model, const char *text,
                                                     size_t size);

#ifdef __cplusplus
}
#endif
#endif
