/** @file
 *  Descriptors: named numbers that summarise the bars of one homology dimension.
 *
 *  A bar that never dies is counted wherever bars are counted, and left out wherever a lifetime is
 *  needed. A bar of length zero is ignored. No result depends on the processor. */
#ifndef TDAFEAT_DESCRIPTORS_H
#define TDAFEAT_DESCRIPTORS_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The three descriptors of the multiscale paper. @since 0.1 */
#define TDAFEAT_DEFAULT_DESCRIPTORS "entropy,amplitude,count"

/** How descriptor `index` is written, such as "norm[:p=2]"; NULL past the last. @since 0.1 */
TDAFEAT_API const char *tdafeat_descriptor_usage(size_t index);

/** A line that says what descriptor `index` measures; NULL past the last. @since 0.1 */
TDAFEAT_API const char *tdafeat_descriptor_summary(size_t index);

/** A list of descriptors, with its working memory. @since 0.1 */
typedef struct tdafeat_descriptors tdafeat_descriptors;

/** Creates the descriptors of a comma-separated list, such as "entropy,norm:3,betti:0:2:size=20".
 *  Parameters follow a name after colons, in their order or as `name=value`. Letter case and spaces
 *  around a word do not matter, and the decimal mark is a point in every locale.
 *  @retval TDAFEAT_ERR_ARGUMENT  A name or parameter is wrong, or a column comes twice.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_descriptors_new(tdafeat_context *context, const char *list,
                                                   tdafeat_descriptors **out);

/** Frees the descriptors. @since 0.1 */
TDAFEAT_API void tdafeat_descriptors_free(tdafeat_descriptors *descriptors);

/** Gives the threshold that the diagrams were computed with; the default, INFINITY, is none. Bars
 *  that never die are then taken to end at it, except the oldest one of H0. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_descriptors_set_threshold(tdafeat_descriptors *descriptors,
                                                             double threshold);

/** How many numbers the list gives for one homology dimension. @since 0.1 */
TDAFEAT_API size_t tdafeat_descriptors_columns(const tdafeat_descriptors *descriptors);

/** The name of a column, valid as long as the handle; NULL past the last. @since 0.1 */
TDAFEAT_API const char *tdafeat_descriptors_column_name(const tdafeat_descriptors *descriptors,
                                                        size_t column);

/** The lags of the list's distances: how many steps back each compares with. They are distinct and
 *  ascending, and valid as long as the handle. Most lists have none. @since 0.1 */
TDAFEAT_API const size_t *tdafeat_descriptors_lags(const tdafeat_descriptors *descriptors,
                                                   size_t *count);

/** Describes one dimension of a diagram; one that it does not hold has no bars. Allocates only
 *  when a diagram needs more room than any before it.
 *  @param earlier  One diagram for each of tdafeat_descriptors_lags(); NULL if there are no lags.
 *  @param[out] values  Room for `capacity` numbers, of which one for each column is written.
 *  @retval TDAFEAT_ERR_ARGUMENT    An earlier diagram is missing.
 *  @retval TDAFEAT_ERR_CAPACITY    There are more columns than `capacity`.
 *  @retval TDAFEAT_ERR_NOT_FINITE  The bars are so long that a result overflows. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_descriptors_apply(tdafeat_descriptors *descriptors,
                                                     const tdafeat_diagram *diagram,
                                                     const tdafeat_diagram *const *earlier,
                                                     size_t homology, double *values,
                                                     size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
