/** @file
 *  Sublevel persistence of a series itself, with no embedding. As a level rises, a bar is born at
 *  each local minimum and dies where its valley joins a deeper one. There is only H0, and the
 *  deepest valley never dies. For peaks in place of valleys, negate the series. */
#ifndef TDAFEAT_SUBLEVEL_H
#define TDAFEAT_SUBLEVEL_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Options and working memory for sublevel diagrams. @since 0.1 */
typedef struct tdafeat_sublevel tdafeat_sublevel;

/** Creates a handle. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_sublevel_new(tdafeat_context *context, tdafeat_sublevel **out);

/** Frees the handle. @since 0.1 */
TDAFEAT_API void tdafeat_sublevel_free(tdafeat_sublevel *sublevel);

/** As tdafeat_rips_set_noise_floor(), with the samples as coordinates. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_sublevel_set_noise_floor(tdafeat_sublevel *sublevel,
                                                            double lifetime);

/** Computes the diagram of `length` samples. If it fails, the diagram is left empty.
 *  @retval TDAFEAT_ERR_TOO_SHORT   There are no samples.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A sample is NaN or infinite. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_sublevel_series(tdafeat_sublevel *sublevel, const double *series,
                                                   size_t length, tdafeat_diagram *diagram);

#ifdef __cplusplus
}
#endif
#endif
