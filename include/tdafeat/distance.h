/** @file
 *  Distances between persistence diagrams.
 *
 *  Matching two bars costs the larger of the gaps between their births and between their deaths;
 *  leaving a bar unmatched costs half its lifetime. Bars that never die match each other in order
 *  of birth, and unequal numbers of them make any distance INFINITY. */
#ifndef TDAFEAT_DISTANCE_H
#define TDAFEAT_DISTANCE_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The kinds of distance. @since 0.1 */
typedef enum tdafeat_distance_kind {
    TDAFEAT_DISTANCE_BOTTLENECK = 0,  /**< The least possible largest cost. Exact. */
    TDAFEAT_DISTANCE_WASSERSTEIN = 1, /**< The least possible p-norm of the costs. Exact. */
    /** The mean, over evenly spaced directions, of the order 1 distance between the projections of
     *  the diagrams on a line (Carriere, Cuturi and Oudot 2017). */
    TDAFEAT_DISTANCE_SLICED = 2
} tdafeat_distance_kind;

/** A distance with its options and working memory. Reusing one saves allocations. @since 0.1 */
typedef struct tdafeat_distance tdafeat_distance;

/** Creates a distance. A setter of something that the kind does not have fails with
 *  TDAFEAT_ERR_ARGUMENT. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_distance_new(tdafeat_context *context,
                                                tdafeat_distance_kind kind, tdafeat_distance **out);

/** Frees the distance. @since 0.1 */
TDAFEAT_API void tdafeat_distance_free(tdafeat_distance *distance);

/** Sets the order p of a Wasserstein distance: 1, the default, or more. INFINITY gives the
 *  bottleneck distance. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_distance_set_order(tdafeat_distance *distance, double order);

/** Sets the directions of a sliced distance, from 1 to 1,000,000; 10 by default. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_distance_set_directions(tdafeat_distance *distance,
                                                           size_t directions);

/** As tdafeat_descriptors_set_threshold(): it keeps the distance between two Rips diagrams finite.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_distance_set_threshold(tdafeat_distance *distance,
                                                          double threshold);

/** Measures between one dimension of two diagrams, in memory proportional to their bars.
 *  @retval TDAFEAT_ERR_NOT_FINITE  The bars are so long that the result overflows.
 *  @retval TDAFEAT_ERR_CANCELLED   The cancel callback stopped it. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_distance_between(tdafeat_distance *distance,
                                                    const tdafeat_diagram *first,
                                                    const tdafeat_diagram *second, size_t homology,
                                                    double *out);

#ifdef __cplusplus
}
#endif
#endif
