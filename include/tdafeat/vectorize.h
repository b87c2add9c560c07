/** @file
 *  Vectorisations: the bars of one homology dimension, sampled on a fixed grid.
 *
 *  A bar that never dies is counted by the Betti curve, and left out of the others, which need its
 *  lifetime. No bars give zeros. */
#ifndef TDAFEAT_VECTORIZE_H
#define TDAFEAT_VECTORIZE_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** What is sampled. A bar's tent at t is max(0, min(t - birth, death - t)), and its weight is its
 *  lifetime to a power. @since 0.1 */
typedef enum tdafeat_vector_kind {
    TDAFEAT_VECTOR_BETTI = 0,      /**< The number of bars with birth <= t < death. */
    TDAFEAT_VECTOR_LANDSCAPE = 1,  /**< The k-th highest tent; one row for each layer k. */
    TDAFEAT_VECTOR_SILHOUETTE = 2, /**< The weighted mean of the tents. */
    /** The weighted sum of normal densities around each (birth, lifetime); one row for each
     *  lifetime of the grid, the shortest first. */
    TDAFEAT_VECTOR_IMAGE = 3
} tdafeat_vector_kind;

/** The axes of a grid. @since 0.1 */
typedef enum tdafeat_axis {
    TDAFEAT_AXIS_SCALE = 0,   /**< Along a row: the t of a curve, or the births of an image. */
    TDAFEAT_AXIS_LIFETIME = 1 /**< Across the rows of an image. */
} tdafeat_axis;

/** A vectorisation with its grid and working memory. @since 0.1 */
typedef struct tdafeat_vectorizer tdafeat_vectorizer;

/** Creates a vectoriser with 100 grid points (20 by 20 for an image) and 5 layers. Its ranges must
 *  be set or fitted before it is applied. A setter of something that the kind does not have fails
 *  with TDAFEAT_ERR_ARGUMENT. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_new(tdafeat_context *context,
                                                  tdafeat_vector_kind kind,
                                                  tdafeat_vectorizer **out);

/** Frees the vectoriser. @since 0.1 */
TDAFEAT_API void tdafeat_vectorizer_free(tdafeat_vectorizer *vectorizer);

/** Sets the number of evenly spaced points on an axis, from 2 to 1,000,000. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_set_size(tdafeat_vectorizer *vectorizer,
                                                       tdafeat_axis axis, size_t size);

/** Sets the first and last point of an axis; `start` must be below `stop`. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_set_range(tdafeat_vectorizer *vectorizer,
                                                        tdafeat_axis axis, double start,
                                                        double stop);

/** Sets the number of layers of a landscape, from 1 to 1,000,000. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_set_layers(tdafeat_vectorizer *vectorizer,
                                                         size_t layers);

/** Weighs the bars of a silhouette or image by their lifetime to this power. The default is 1, and
 *  0 weighs all bars alike. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_set_power(tdafeat_vectorizer *vectorizer,
                                                        double power);

/** Sets the standard deviation of an image's densities. The default is the larger of the grid's two
 *  steps, so that no bar falls between the points. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_set_sigma(tdafeat_vectorizer *vectorizer,
                                                        double sigma);

/** As tdafeat_descriptors_set_threshold(). It does not change a Betti curve. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_set_threshold(tdafeat_vectorizer *vectorizer,
                                                            double threshold);

/** Gives each axis that has no range yet the one that spans these diagrams' bars: from the first
 *  birth to the last finite end for a curve; the births, and from 0 to the longest lifetime, for an
 *  image. A range that was set or fitted before stays, so later data cannot move the grid. With no
 *  bars a range is 0 to 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_fit(tdafeat_vectorizer *vectorizer,
                                                  const tdafeat_diagram *const *diagrams,
                                                  size_t n_diagrams, size_t homology);

/** The points of an axis, valid until a setter is called. NULL, with a count of 0, if the kind has
 *  no such axis or it has no range yet. @since 0.1 */
TDAFEAT_API const double *tdafeat_vectorizer_grid(const tdafeat_vectorizer *vectorizer,
                                                  tdafeat_axis axis, size_t *count);

/** The length of a vector: its rows times the points of TDAFEAT_AXIS_SCALE. @since 0.1 */
TDAFEAT_API size_t tdafeat_vectorizer_length(const tdafeat_vectorizer *vectorizer);

/** Samples one dimension of a diagram into `length` numbers.
 *  @retval TDAFEAT_ERR_STATE       An axis has no range.
 *  @retval TDAFEAT_ERR_CAPACITY    `length` is not tdafeat_vectorizer_length(): it belongs to
 *                                  another grid.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A value overflows. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_apply(tdafeat_vectorizer *vectorizer,
                                                    const tdafeat_diagram *diagram, size_t homology,
                                                    double *values, size_t length);

/** As tdafeat_diagram_set_bars() and tdafeat_vectorizer_apply() for each of `n_diagrams` in turn.
 *  Their (birth, death) pairs follow each other, diagram i having `counts[i]` of them, and `values`
 *  gets a row of `length` for each. A message names the diagram at fault. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_vectorizer_apply_many(tdafeat_vectorizer *vectorizer,
                                                         const double *pairs, const size_t *counts,
                                                         size_t n_diagrams, size_t homology,
                                                         double *values, size_t length);

#ifdef __cplusplus
}
#endif
#endif
