/** @file
 *  The eight families of ordinary features that the multiscale paper compares the topological ones
 *  with. Part of libtdafeat-baselines. */
#ifndef TDAFEAT_BASELINES_H
#define TDAFEAT_BASELINES_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A family of features. @since 0.1 */
typedef enum tdafeat_family {
    TDAFEAT_FAMILY_LF = 0,      /**< Lagged values. */
    TDAFEAT_FAMILY_DTF = 1,     /**< Date and time fields. */
    TDAFEAT_FAMILY_DCF = 2,     /**< Rates of change and differences. */
    TDAFEAT_FAMILY_STLF = 3,    /**< STL trend, season and remainder. Sees the whole series. */
    TDAFEAT_FAMILY_TDE_PCA = 4, /**< Delay vectors along their principal axis. */
    TDAFEAT_FAMILY_PBSF = 5,    /**< Returns and ranges of price bars. */
    TDAFEAT_FAMILY_FRUITS = 6,  /**< Iterated sums of a window. */
    TDAFEAT_FAMILY_NETF = 7     /**< Measures of a window's visibility and quantile graphs. */
} tdafeat_family;

/** What a family is computed from. @since 0.1 */
typedef enum tdafeat_family_input {
    TDAFEAT_INPUT_SIGNAL = 0, /**< One value a sample. */
    TDAFEAT_INPUT_CLOCK = 1,  /**< One time a sample: seconds from 1970 on the local clock. */
    TDAFEAT_INPUT_BARS = 2    /**< Four prices a sample: open, high, low, close. */
} tdafeat_family_input;

/** The sampling that the defaults suit. @since 0.1 */
typedef enum tdafeat_cadence {
    TDAFEAT_CADENCE_HOURLY = 0, /**< Horizons 24, 72, 168, 336, 504, 720; period 24; window 504. */
    TDAFEAT_CADENCE_DAILY = 1   /**< Horizons 1, 3, 7, 14, 21, 30; period 7; window 21; no hour. */
} tdafeat_cadence;

/** A family's short name, such as "tde-pca"; NULL past the last family. @since 0.1 */
TDAFEAT_API const char *tdafeat_family_name(tdafeat_family family);

/** What the family is computed from. @since 0.1 */
TDAFEAT_API tdafeat_family_input tdafeat_family_needs(tdafeat_family family);

/** The options of all the families; each uses those that concern it. @since 0.1 */
typedef struct tdafeat_baselines tdafeat_baselines;

/** Creates a handle with the hourly defaults. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_baselines_new(tdafeat_context *context, tdafeat_baselines **out);

/** Frees the handle. @since 0.1 */
TDAFEAT_API void tdafeat_baselines_free(tdafeat_baselines *baselines);

/** Chooses the horizons, period and window that have not been set, and DTF's hour. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_baselines_set_cadence(tdafeat_baselines *baselines,
                                                         tdafeat_cadence cadence);

/** Sets the horizons of LF, DCF and TDE-PCA: 1 to 64 distinct numbers of samples. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_baselines_set_horizons(tdafeat_baselines *baselines,
                                                          const size_t *horizons, size_t count);

/** The longest of the horizons in use. @since 0.1 */
TDAFEAT_API size_t tdafeat_baselines_longest_horizon(const tdafeat_baselines *baselines);

/** Sets STLF's period, at least 2 samples. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_baselines_set_period(tdafeat_baselines *baselines,
                                                        size_t period);

/** Sets the window of FRUITS and NetF, from 4 to 10,000 samples. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_baselines_set_window(tdafeat_baselines *baselines,
                                                        size_t window);

/** Whether STLF discounts outliers, as it does by default. @since 0.1 */
TDAFEAT_API void tdafeat_baselines_set_robust(tdafeat_baselines *baselines, int robust);

/** Makes LF's lag for a horizon h be h. By default it is the paper's: the longest horizon less h,
 *  so that one column is the signal itself. @since 0.1 */
TDAFEAT_API void tdafeat_baselines_set_ordinary_lags(tdafeat_baselines *baselines, int ordinary);

/** Gives FRUITS all 15 words of weight 1 to 4, instead of the paper's 4. @since 0.1 */
TDAFEAT_API void tdafeat_baselines_set_all_words(tdafeat_baselines *baselines, int all_words);

/** Stamps each row with the first sample that it uses, as the paper does, so that it looks ahead.
 *  By default it is the last. DTF, STLF and PBSF do not change. @since 0.1 */
TDAFEAT_API void tdafeat_baselines_set_start_stamps(tdafeat_baselines *baselines, int start_stamps);

/** Fits TDE-PCA's axes on the first `length` samples and gives no row before the last of them,
 *  which makes it causal. The default, 0, fits on the whole series. @since 0.1 */
TDAFEAT_API void tdafeat_baselines_set_fit_length(tdafeat_baselines *baselines, size_t length);

/** The number of columns; 0 for an unknown family. @since 0.1 */
TDAFEAT_API size_t tdafeat_baselines_columns(const tdafeat_baselines *baselines,
                                             tdafeat_family family);

/** A column's name, valid until the next call on the handle; NULL past the last. @since 0.1 */
TDAFEAT_API const char *tdafeat_baselines_column_name(tdafeat_baselines *baselines,
                                                      tdafeat_family family, size_t column);

/** The number of rows that `length` samples give; 0 if they are too few. @since 0.1 */
TDAFEAT_API size_t tdafeat_baselines_rows(const tdafeat_baselines *baselines, tdafeat_family family,
                                          size_t length);

/** The sample that the first row is stamped with; the others follow without a break. @since 0.1 */
TDAFEAT_API size_t tdafeat_baselines_first_index(const tdafeat_baselines *baselines,
                                                 tdafeat_family family);

/** Computes a family, with the context's threads, progress and cancelling.
 *  @param input  `length` samples of what tdafeat_family_needs() names.
 *  @param[out] features  Room for `capacity` doubles, at least rows times columns.
 *  @retval TDAFEAT_ERR_TOO_SHORT   Not even one row fits.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A sample is NaN or infinite, or so large that a feature is.
 *  @retval TDAFEAT_ERR_DATA        A price is not positive, or a time is outside years 1 to 9999.
 *  @retval TDAFEAT_ERR_CAPACITY    `features` is too small, and untouched. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_baselines_compute(tdafeat_baselines *baselines,
                                                     tdafeat_family family, const double *input,
                                                     size_t length, double *features,
                                                     size_t capacity);

/** How many of DCF's rates of change the last computation set to 0, because they were not finite.
 *  @since 0.1 */
TDAFEAT_API size_t tdafeat_baselines_undefined_rates(const tdafeat_baselines *baselines);

#ifdef __cplusplus
}
#endif
#endif
