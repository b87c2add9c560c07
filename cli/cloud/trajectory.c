#include "cloud/trajectory.h"

#include "app/error.h"

#include <tdafeat/embed.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_embedding, tdafeat_embedding_free)

typedef struct {
    const char *path;
    const double *values;
    const size_t *indices; /* where each sample is in the series as it was read */
    size_t length, channels;
} Prepared;

void trajectory_options_add(TrajectoryOptions *options, Arguments *arguments)
{
    *options = (TrajectoryOptions){.dimension = 3, .delay = 1, .skip = 1, .end = SIZE_MAX};
    ARGUMENTS_ADD(
        arguments, option_size("dimension", &options->dimension, "D", "Embedding dimension (3)"),
        option_size("delay", &options->delay, "N", "Samples between two coordinates (1)"),
        option_size("skip", &options->skip, "N", "Samples between two points (1)"),
        option_size("window", &options->window, "N", "Use only the last N points (all)"),
        option_size("end", &options->end, "INDEX", "Leave out the samples after this one (none)"));
    prepare_options_add(&options->prepare, arguments);
}

static tdafeat_embedding *open_embedding(const TrajectoryOptions *options, size_t channels,
                                         tdafeat_context *context, GError **error)
{
    g_autoptr(tdafeat_embedding) e = NULL;
    gboolean ok = check(context, tdafeat_embedding_new(context, &e), error) &&
                  check(context, tdafeat_embedding_set_dimension(e, options->dimension), error) &&
                  check(context, tdafeat_embedding_set_delay(e, options->delay), error) &&
                  check(context, tdafeat_embedding_set_skip(e, options->skip), error) &&
                  check(context, tdafeat_embedding_set_channels(e, channels), error);
    return ok ? g_steal_pointer(&e) : NULL;
}

/* Embeds all the samples, or as few of the last as the window needs. */
static gboolean embed(Cloud *cloud, const Prepared *signal, const TrajectoryOptions *options,
                      tdafeat_context *context, GError **error)
{
    size_t length = signal->length, channels = signal->channels, count = 0;
    g_autoptr(tdafeat_embedding) embedding = open_embedding(options, channels, context, error);
    if (!embedding ||
        !check(context, tdafeat_embedding_apply(embedding, signal->values, length, NULL, 0, &count),
               error))
        return FALSE;
    size_t reach = (options->dimension - 1) * options->delay, first = 0;
    if (options->window > count)
        return fail_data(error,
                         "%s: the window is too long for %zu prepared samples: %.0f are needed",
                         signal->path, length,
                         (double)reach + (double)(options->window - 1) * (double)options->skip + 1);
    if (options->window) {
        count = options->window;
        first = length - 1 - reach - (count - 1) * options->skip;
    }
    *cloud = (Cloud){.format = CLOUD_POINTS,
                     .n_points = count,
                     .n_coordinates = channels * options->dimension,
                     .names = g_try_new(size_t, count)};
    cloud->values = g_try_malloc_n(count, cloud->n_coordinates * sizeof(double));
    if (!cloud->values || !cloud->names)
        return fail_data(error, "%zu points do not fit in memory; see --window and --skip", count);
    for (size_t i = 0; i < count; i++)
        cloud->names[i] = signal->indices[first + reach + i * options->skip];
    return check(context,
                 tdafeat_embedding_apply(embedding, signal->values + first * channels,
                                         length - first, cloud->values,
                                         count * cloud->n_coordinates, &count),
                 error);
}

gboolean trajectory_embed(Cloud *cloud, const SeriesFile *file, const Series *series,
                          const TrajectoryOptions *options, tdafeat_context *context,
                          GError **error)
{
    if (options->end != SIZE_MAX && options->end >= series->length)
        return fail_data(error, "%s: --end %zu is past the last of %zu samples, which count from 0",
                         file->path, options->end, series->length);
    size_t length = options->end == SIZE_MAX ? series->length : options->end + 1;
    g_autofree double *values = g_new(double, length * series->channels);
    g_autofree size_t *indices = g_new(size_t, length);
    return prepare_series(&options->prepare, file, series, context, values, indices, &length,
                          error) &&
           embed(cloud, &(Prepared){file->path, values, indices, length, series->channels}, options,
                 context, error);
}
