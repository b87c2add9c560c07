/* The delay embedding of one point, for modules that embed as they go. */
#ifndef TDF_EMBED_EMBEDDING_H
#define TDF_EMBED_EMBEDDING_H

#include "core/memory.h"

typedef struct tdf_embedding_shape {
    size_t channels;
    size_t dimension;
    size_t delay;
} tdf_embedding_shape;

/* How many samples one point stretches over; SIZE_MAX if that overflows. */
static inline size_t tdf_point_span(tdf_embedding_shape shape)
{
    return tdf_size_sum(tdf_size_product(shape.dimension - 1, shape.delay), 1);
}

/* Writes the point whose earliest sample is `first`. */
static inline void tdf_embed_point(tdf_embedding_shape shape, const double *first, double *point)
{
    for (size_t channel = 0; channel < shape.channels; channel++)
        for (size_t k = 0; k < shape.dimension; k++)
            *point++ = first[k * shape.delay * shape.channels + channel];
}

/* Sets an option that counts something and cannot be 0. */
tdafeat_status tdf_set_count(tdafeat_context *context, const char *name, size_t value,
                             size_t *option);

#endif
