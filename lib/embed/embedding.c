#include "embed/embedding.h"

#include <math.h>
#include <tdafeat/embed.h>

struct tdafeat_embedding {
    tdafeat_context *context;
    tdf_embedding_shape shape;
    size_t skip;
};

tdafeat_status tdf_set_count(tdafeat_context *context, const char *name, size_t value,
                             size_t *option)
{
    if (value == 0)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the %s must be at least 1, not 0", name);
    *option = value;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_embedding_new(tdafeat_context *context, tdafeat_embedding **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_embedding){context, {.channels = 1, .dimension = 3, .delay = 1}, .skip = 1};
    return TDAFEAT_OK;
}

void tdafeat_embedding_free(tdafeat_embedding *embedding)
{
    if (embedding)
        tdf_release(embedding->context, embedding);
}

tdafeat_status tdafeat_embedding_set_dimension(tdafeat_embedding *embedding, size_t dimension)
{
    return tdf_set_count(embedding->context, "dimension", dimension, &embedding->shape.dimension);
}

tdafeat_status tdafeat_embedding_set_delay(tdafeat_embedding *embedding, size_t delay)
{
    return tdf_set_count(embedding->context, "delay", delay, &embedding->shape.delay);
}

tdafeat_status tdafeat_embedding_set_skip(tdafeat_embedding *embedding, size_t skip)
{
    return tdf_set_count(embedding->context, "skip", skip, &embedding->skip);
}

tdafeat_status tdafeat_embedding_set_channels(tdafeat_embedding *embedding, size_t channels)
{
    return tdf_set_count(embedding->context, "number of channels", channels,
                         &embedding->shape.channels);
}

static tdafeat_status count_points(const tdafeat_embedding *embedding, size_t length,
                                   size_t *n_points)
{
    tdf_embedding_shape shape = embedding->shape;
    size_t span = tdf_point_span(shape);
    if (span == SIZE_MAX || tdf_size_product(length, shape.channels) == SIZE_MAX)
        return tdf_fail(embedding->context, TDAFEAT_ERR_ARGUMENT,
                        "the size of this embedding overflows");
    if (length < span)
        return tdf_fail(embedding->context, TDAFEAT_ERR_TOO_SHORT,
                        "the series is too short: dimension %zu with delay %zu needs %zu samples, "
                        "and there are %zu",
                        shape.dimension, shape.delay, span, length);
    *n_points = (length - span) / embedding->skip + 1;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_embedding_apply(const tdafeat_embedding *embedding, const double *series,
                                       size_t length, double *points, size_t capacity,
                                       size_t *n_points)
{
    tdf_embedding_shape shape = embedding->shape;
    *n_points = 0;
    TDF_TRY(count_points(embedding, length, n_points));
    if (!points)
        return TDAFEAT_OK;

    size_t n_coordinates = shape.channels * shape.dimension;
    size_t needed = tdf_size_product(*n_points, n_coordinates);
    if (needed > capacity)
        return tdf_fail(embedding->context, TDAFEAT_ERR_CAPACITY,
                        "the points need room for %zu numbers, and there is room for %zu", needed,
                        capacity);
    for (size_t i = 0; i < length * shape.channels; i++)
        if (!isfinite(series[i]))
            return tdf_fail(embedding->context, TDAFEAT_ERR_NOT_FINITE,
                            "the sample at index %zu is %g, not a finite number",
                            i / shape.channels, series[i]);
    for (size_t i = 0; i < *n_points; i++)
        tdf_embed_point(shape, series + i * embedding->skip * shape.channels,
                        points + i * n_coordinates);
    return TDAFEAT_OK;
}
