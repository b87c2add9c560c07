/** @file
 *  Delay embedding (Takens 1981): a series becomes a cloud of points. */
#ifndef TDAFEAT_EMBED_H
#define TDAFEAT_EMBED_H

#include <stddef.h>
#include <tdafeat/core.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The options of a delay embedding. @since 0.1 */
typedef struct tdafeat_embedding tdafeat_embedding;

/** Creates an embedding of one channel, with dimension 3, delay 1 and skip 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_embedding_new(tdafeat_context *context, tdafeat_embedding **out);

/** Frees the embedding. @since 0.1 */
TDAFEAT_API void tdafeat_embedding_free(tdafeat_embedding *embedding);

/** Sets how many coordinates each channel gives to a point; at least 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_embedding_set_dimension(tdafeat_embedding *embedding,
                                                           size_t dimension);

/** Sets the samples between two coordinates of a point; at least 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_embedding_set_delay(tdafeat_embedding *embedding, size_t delay);

/** Sets the samples between the starts of two points; at least 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_embedding_set_skip(tdafeat_embedding *embedding, size_t skip);

/** Sets how many values make one sample; at least 1. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_embedding_set_channels(tdafeat_embedding *embedding,
                                                          size_t channels);

/** Embeds `length` samples. A point has channels * dimension coordinates, channel after channel:
 *  coordinate k of a channel, in point i, is its value at sample i * skip + k * delay.
 *  Allocates nothing.
 *  @param embedding      The options.
 *  @param series         `length` rows of one value for each channel.
 *  @param length         The number of samples.
 *  @param[out] points    Room for `capacity` doubles; NULL asks only for the count.
 *  @param capacity       In doubles.
 *  @param[out] n_points  (length - 1 - (dimension - 1) * delay) / skip + 1.
 *  @retval TDAFEAT_ERR_TOO_SHORT   Not even one point fits.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A sample is NaN or infinite; the message says which.
 *  @retval TDAFEAT_ERR_CAPACITY    `points` is too small and untouched; *n_points is set.
 *  @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_embedding_apply(const tdafeat_embedding *embedding,
                                                   const double *series, size_t length,
                                                   double *points, size_t capacity,
                                                   size_t *n_points);

#ifdef __cplusplus
}
#endif
#endif
