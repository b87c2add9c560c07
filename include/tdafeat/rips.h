/** @file
 *  Exact Vietoris-Rips persistence of points, distance matrices and sparse graphs. The scale is the
 *  edge length. The engine chooses its own route; no option selects an algorithm. */
#ifndef TDAFEAT_RIPS_H
#define TDAFEAT_RIPS_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The distance between two points. @since 0.1 */
typedef enum tdafeat_metric {
    TDAFEAT_METRIC_EUCLIDEAN = 0,
    TDAFEAT_METRIC_MANHATTAN = 1,
    TDAFEAT_METRIC_CHEBYSHEV = 2
} tdafeat_metric;

/** Options for Rips diagrams. It holds no working memory between calls. @since 0.1 */
typedef struct tdafeat_rips tdafeat_rips;

/** Creates a handle for Euclidean H0 and H1 over Z/2, with no threshold. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_new(tdafeat_context *context, tdafeat_rips **out);

/** Frees the handle. @since 0.1 */
TDAFEAT_API void tdafeat_rips_free(tdafeat_rips *rips);

/** Sets the highest homology dimension, at most TDAFEAT_MAX_HOMOLOGY. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_set_max_homology(tdafeat_rips *rips, size_t max_homology);

/** Sets the metric for points. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_set_metric(tdafeat_rips *rips, tdafeat_metric metric);

/** Leaves out edges longer than `threshold` (an equal one stays); INFINITY for none. Bars alive at
 *  the threshold are infinite. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_set_threshold(tdafeat_rips *rips, double threshold);

/** Sets the coefficients to Z/`prime`, for a prime below 65,536. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_set_field(tdafeat_rips *rips, size_t prime);

/** Keeps only bars that live longer than `lifetime`: 0 for all of positive length, or
 *  TDAFEAT_NOISE_FLOOR_AUTO to drop those that rounding makes out of exact ties. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_set_noise_floor(tdafeat_rips *rips, double lifetime);

/** Approximates: uses at most `count` farthest-point landmarks, starting from point 0. The default,
 *  0, uses every point and is exact. Sparse input refuses landmarks. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_set_landmarks(tdafeat_rips *rips, size_t count);

/** A bound on the bottleneck distance from the last diagram to the exact one: twice the distance
 *  from the farthest point to its landmark, or 0 without landmarks. For a matrix it holds if the
 *  triangle inequality does, and with a threshold, once infinite bars are cut off there.
 *  @since 0.1 */
TDAFEAT_API double tdafeat_rips_error_bound(const tdafeat_rips *rips);

/** Computes the diagram of `n_points` rows of `n_coordinates` each. If this or one of the next
 *  three calls fails, the diagram is left empty.
 *  @retval TDAFEAT_ERR_TOO_SHORT   There are no points.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A coordinate is NaN or infinite, or a distance overflows.
 *  @retval TDAFEAT_ERR_MEMORY      The work does not fit in the memory limit.
 *  @retval TDAFEAT_ERR_CANCELLED   The cancel callback stopped it. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_points(tdafeat_rips *rips, const double *points,
                                               size_t n_points, size_t n_coordinates,
                                               tdafeat_diagram *diagram);

/** Computes the diagram of an `n_points` by `n_points` matrix, which need not be a metric. Zero is
 *  an edge and INFINITY is none. The lower triangle is used; the upper may differ from it by 1e-4
 *  of the largest finite entry.
 *  @retval TDAFEAT_ERR_NOT_FINITE  An entry is NaN.
 *  @retval TDAFEAT_ERR_DATA  An entry is negative, asymmetric, or non-zero on the diagonal.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_matrix(tdafeat_rips *rips, const double *matrix,
                                               size_t n_points, tdafeat_diagram *diagram);

/** As tdafeat_rips_matrix(), for the entries below the diagonal, row by row: (1,0), (2,0), (2,1),
 *  (3,0) and so on. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_lower(tdafeat_rips *rips, const double *lower,
                                              size_t n_points, tdafeat_diagram *diagram);

/** Computes the diagram of a graph whose edge i joins `from[i]` and `to[i]`, in memory proportional
 *  to its points and edges. An edge may be listed more than once, in either direction, with the
 *  same length (to the rounding allowed in a matrix; the shortest is used). A loop of length 0 is
 *  ignored.
 *  @retval TDAFEAT_ERR_ARGUMENT  There are more than 2^32 - 2 points.
 *  @retval TDAFEAT_ERR_DATA  An end is not below `n_points`, or a length is negative, in conflict
 *                            with another, or non-zero on a loop. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_rips_sparse(tdafeat_rips *rips, const size_t *from,
                                               const size_t *to, const double *lengths,
                                               size_t n_edges, size_t n_points,
                                               tdafeat_diagram *diagram);

#ifdef __cplusplus
}
#endif
#endif
