/** @file
 *  Chooses the delay and dimension of an embedding from the series. Wherever the data gives no
 *  clear choice, as noise does not, the answer is 0. docs/suggest.md has the rules. */
#ifndef TDAFEAT_SUGGEST_H
#define TDAFEAT_SUGGEST_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A method, what it chooses, and its curve. @since 0.1 */
typedef enum tdafeat_suggest_method {
    TDAFEAT_SUGGEST_AUTOCORRELATION = 0,    /**< A delay; the correlation at each lag. */
    TDAFEAT_SUGGEST_MUTUAL_INFORMATION = 1, /**< A delay; the information, in nats, at each lag. */
    TDAFEAT_SUGGEST_PERIOD = 2,             /**< A delay; the share of variance at each period. */
    TDAFEAT_SUGGEST_FALSE_NEIGHBOURS = 3    /**< A dimension; the share that is false in each. */
} tdafeat_suggest_method;

/** The options and the results of a search. @since 0.1 */
typedef struct tdafeat_suggester tdafeat_suggester;

/** Creates a suggester. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_suggester_new(tdafeat_context *context, tdafeat_suggester **out);

/** Frees the suggester. @since 0.1 */
TDAFEAT_API void tdafeat_suggester_free(tdafeat_suggester *suggester);

/** Limits the delays that are tried. They never pass a quarter of the series, which is also what
 *  the default, 0, means. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_suggester_set_max_delay(tdafeat_suggester *suggester,
                                                           size_t max_delay);

/** Limits the dimensions that are tried, from 1 to 100; 10 by default. Those that do not fit in the
 *  series are skipped. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_suggester_set_max_dimension(tdafeat_suggester *suggester,
                                                               size_t max_dimension);

/** Fixes the delay for which a dimension is sought. The default, 0, uses the one that is found.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_suggester_set_delay(tdafeat_suggester *suggester, size_t delay);

/** Studies `length` samples of one channel. After a failure there are no results.
 *  @retval TDAFEAT_ERR_TOO_SHORT   There are fewer than 20 samples.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A sample is NaN or infinite.
 *  @retval TDAFEAT_ERR_DATA        The series is constant.
 *  @retval TDAFEAT_ERR_CANCELLED   The cancel callback stopped it. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_suggester_run(tdafeat_suggester *suggester, const double *series,
                                                 size_t length);

/** What one method chose, or 0. @since 0.1 */
TDAFEAT_API size_t tdafeat_suggester_choice(const tdafeat_suggester *suggester,
                                            tdafeat_suggest_method method);

/** The curve behind a choice: `count` rows of (x, y) with x ascending, valid until the next run.
 *  @since 0.1 */
TDAFEAT_API const double *tdafeat_suggester_curve(const tdafeat_suggester *suggester,
                                                  tdafeat_suggest_method method, size_t *count);

/** The dominant period in samples, or 0. @since 0.1 */
TDAFEAT_API double tdafeat_suggester_period(const tdafeat_suggester *suggester);

/** The delay to use, all methods considered. It is 0 if the series shows neither a period nor a
 *  dimension, unless it was fixed. @since 0.1 */
TDAFEAT_API size_t tdafeat_suggester_delay(const tdafeat_suggester *suggester);

/** The dimension to use with that delay, or 0. @since 0.1 */
TDAFEAT_API size_t tdafeat_suggester_dimension(const tdafeat_suggester *suggester);

/** A window, in points, to start from: about two cycles, and one that fits in the series, in
 *  dimension 3 if none was found. It is 0 without a delay. @since 0.1 */
TDAFEAT_API size_t tdafeat_suggester_window(const tdafeat_suggester *suggester);

#ifdef __cplusplus
}
#endif
#endif
