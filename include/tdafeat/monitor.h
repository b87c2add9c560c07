/** @file
 *  A causal monitor over rows of features. Its first rows are the baseline, which it takes for
 *  normal; every later row gets a score, a change-of-regime score and perhaps an alarm. The
 *  definitions are in docs/live.md. */
#ifndef TDAFEAT_MONITOR_H
#define TDAFEAT_MONITOR_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Scores rows against a baseline. @since 0.1 */
typedef struct tdafeat_monitor tdafeat_monitor;

/** Creates a monitor for rows of `columns` numbers. `overlap` is how many rows in succession share
 *  data: tdafeat_extractor_overlap(), or 1 for independent rows. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_monitor_new(tdafeat_context *context, size_t columns,
                                               size_t overlap, tdafeat_monitor **out);

/** Frees the monitor. @since 0.1 */
TDAFEAT_API void tdafeat_monitor_free(tdafeat_monitor *monitor);

/** Sets how many rows make the baseline; 0 restores the default, which follows from the overlap.
 *  @retval TDAFEAT_ERR_ARGUMENT  They are too few to calibrate on; the message gives the least.
 *  @retval TDAFEAT_ERR_STATE     A row was pushed since the last reset. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_monitor_set_baseline(tdafeat_monitor *monitor, size_t rows);

/** How many rows make the baseline. @since 0.1 */
TDAFEAT_API size_t tdafeat_monitor_baseline(const tdafeat_monitor *monitor);

/** The numbers in a row. @since 0.1 */
TDAFEAT_API size_t tdafeat_monitor_columns(const tdafeat_monitor *monitor);

/** Multiplies the calibrated threshold, from the next row on: above the default, 1, for fewer
 *  alarms, and between 0 and 1 for more. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_monitor_set_tolerance(tdafeat_monitor *monitor, double factor);

/** Takes one row. A call that fails has not taken it.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A value is NaN or infinite. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_monitor_push(tdafeat_monitor *monitor, const double *row);

/** Non-zero once the baseline is complete. Up to and including its last row, the scores and the
 *  alarm are 0. @since 0.1 */
TDAFEAT_API int tdafeat_monitor_ready(const tdafeat_monitor *monitor);

/** The robust distance of the last row from the baseline. Always finite. @since 0.1 */
TDAFEAT_API double tdafeat_monitor_score(const tdafeat_monitor *monitor);

/** The change-of-regime score: how far the recent rows are from those before them. It falls back
 *  once a new regime has settled, where the score stays high. @since 0.1 */
TDAFEAT_API double tdafeat_monitor_change(const tdafeat_monitor *monitor);

/** The score above which an alarm starts; 0 until the monitor is ready. @since 0.1 */
TDAFEAT_API double tdafeat_monitor_threshold(const tdafeat_monitor *monitor);

/** Non-zero while an alarm lasts. @since 0.1 */
TDAFEAT_API int tdafeat_monitor_alarm(const tdafeat_monitor *monitor);

/** Lists the columns that added most to the last score, the largest first, and each one's share of
 *  it, from 0 to 1. `shares` may be NULL.
 *  @return How many were written, at most `capacity`. @since 0.1 */
TDAFEAT_API size_t tdafeat_monitor_drivers(const tdafeat_monitor *monitor, size_t *columns,
                                           double *shares, size_t capacity);

/** Forgets every row and keeps the options, so that the next rows are a new baseline. @since 0.1 */
TDAFEAT_API void tdafeat_monitor_reset(tdafeat_monitor *monitor);

/** Writes the monitor's state and sets *size; a NULL `buffer` asks only for the size.
 *  @retval TDAFEAT_ERR_CAPACITY  `buffer` is too small; *size is set. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_monitor_save(const tdafeat_monitor *monitor, void *buffer,
                                                size_t capacity, size_t *size);

/** Creates a monitor that continues a saved one, bit for bit.
 *  @retval TDAFEAT_ERR_FORMAT  The state is damaged, cut short or from a later release.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_monitor_restore(tdafeat_context *context, const void *buffer,
                                                   size_t size, tdafeat_monitor **out);

#ifdef __cplusplus
}
#endif
#endif
