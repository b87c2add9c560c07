#include "descriptors/vectorizer.h"

#include <float.h>

#include "descriptors/samplers.h"

struct tdafeat_vectorizer {
    tdafeat_context *context;
    tdafeat_vector_kind kind;
    tdf_sampler sampler;
    tdf_bars bars;
};

static const struct {
    const char *name;
    tdafeat_status (*sample)(tdf_sampler *sampler, const tdf_bars *bars, double *values);
} kinds[] = {
    [TDAFEAT_VECTOR_BETTI] = {"a Betti curve", tdf_sample_betti},
    [TDAFEAT_VECTOR_LANDSCAPE] = {"a landscape", tdf_sample_landscape},
    [TDAFEAT_VECTOR_SILHOUETTE] = {"a silhouette", tdf_sample_silhouette},
    [TDAFEAT_VECTOR_IMAGE] = {"an image", tdf_sample_image},
};

tdafeat_status tdafeat_vectorizer_new(tdafeat_context *context, tdafeat_vector_kind kind,
                                      tdafeat_vectorizer **out)
{
    *out = NULL;
    if ((size_t)kind >= sizeof kinds / sizeof *kinds)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown kind of vector %d", (int)kind);
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    bool image = kind == TDAFEAT_VECTOR_IMAGE;
    tdf_sampler sampler = {.context = context,
                           .scale.size = image ? 20 : 100,
                           .lifetime.size = image ? 20 : 1,
                           .layers = kind == TDAFEAT_VECTOR_LANDSCAPE ? 5 : 1,
                           .power = 1};
    **out = (tdafeat_vectorizer){context, kind, sampler, tdf_bars_make(context)};
    return TDAFEAT_OK;
}

void tdafeat_vectorizer_free(tdafeat_vectorizer *vectorizer)
{
    if (!vectorizer)
        return;
    tdf_bars_release(&vectorizer->bars);
    tdf_release(vectorizer->context, vectorizer->sampler.scale.points);
    tdf_release(vectorizer->context, vectorizer->sampler.lifetime.points);
    tdf_release(vectorizer->context, vectorizer->sampler.numbers.items);
    tdf_release(vectorizer->context, vectorizer->sampler.links.items);
    tdf_release(vectorizer->context, vectorizer);
}

static tdafeat_status require(const tdafeat_vectorizer *vectorizer, bool has, const char *option)
{
    if (has)
        return TDAFEAT_OK;
    return tdf_fail(vectorizer->context, TDAFEAT_ERR_ARGUMENT, "%s has no %s",
                    kinds[vectorizer->kind].name, option);
}

static tdafeat_status find_axis(tdafeat_vectorizer *vectorizer, tdafeat_axis axis, tdf_axis **out)
{
    if (axis != TDAFEAT_AXIS_SCALE && axis != TDAFEAT_AXIS_LIFETIME)
        return tdf_fail(vectorizer->context, TDAFEAT_ERR_ARGUMENT, "unknown axis %d", (int)axis);
    *out = axis == TDAFEAT_AXIS_SCALE ? &vectorizer->sampler.scale : &vectorizer->sampler.lifetime;
    return require(vectorizer,
                   axis == TDAFEAT_AXIS_SCALE || vectorizer->kind == TDAFEAT_VECTOR_IMAGE,
                   "lifetime axis");
}

static tdafeat_status lay_out(tdafeat_context *context, tdf_axis *axis, size_t size, double start,
                              double stop)
{
    double step = (stop - start) / (double)(size - 1);
    if (!(step >= DBL_MIN && step <= DBL_MAX))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "a grid must go up from a finite start to a finite stop, not from %g to %g",
                        start, stop);
    double *points = tdf_allocate(context, tdf_padded(size), sizeof *points);
    if (!points)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < tdf_padded(size); i++)
        points[i] = i + 1 < size ? tdf_lesser(start + (double)i * step, stop) : stop;
    tdf_release(context, axis->points);
    *axis = (tdf_axis){size, points, step};
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_vectorizer_set_size(tdafeat_vectorizer *vectorizer, tdafeat_axis axis,
                                           size_t size)
{
    tdf_axis *found = NULL;
    TDF_TRY(find_axis(vectorizer, axis, &found));
    TDF_TRY(tdf_check_count(vectorizer->context, "the size of a grid", (double)size, 2));
    if (found->points)
        return lay_out(vectorizer->context, found, size, found->points[0],
                       found->points[found->size - 1]);
    found->size = size;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_vectorizer_set_range(tdafeat_vectorizer *vectorizer, tdafeat_axis axis,
                                            double start, double stop)
{
    tdf_axis *found = NULL;
    TDF_TRY(find_axis(vectorizer, axis, &found));
    return lay_out(vectorizer->context, found, found->size, start, stop);
}

tdafeat_status tdafeat_vectorizer_set_layers(tdafeat_vectorizer *vectorizer, size_t layers)
{
    TDF_TRY(require(vectorizer, vectorizer->kind == TDAFEAT_VECTOR_LANDSCAPE, "layers"));
    TDF_TRY(tdf_check_count(vectorizer->context, "the number of layers", (double)layers, 1));
    vectorizer->sampler.layers = layers;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_vectorizer_set_power(tdafeat_vectorizer *vectorizer, double power)
{
    TDF_TRY(require(vectorizer,
                    vectorizer->kind == TDAFEAT_VECTOR_SILHOUETTE ||
                        vectorizer->kind == TDAFEAT_VECTOR_IMAGE,
                    "weights to raise to a power"));
    if (!(power >= 0 && power <= DBL_MAX))
        return tdf_fail(vectorizer->context, TDAFEAT_ERR_ARGUMENT,
                        "the power must be finite and at least 0, not %g", power);
    vectorizer->sampler.power = power;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_vectorizer_set_sigma(tdafeat_vectorizer *vectorizer, double sigma)
{
    TDF_TRY(require(vectorizer, vectorizer->kind == TDAFEAT_VECTOR_IMAGE, "sigma"));
    if (!(sigma >= DBL_MIN && sigma <= DBL_MAX))
        return tdf_fail(vectorizer->context, TDAFEAT_ERR_ARGUMENT,
                        "sigma must be finite and above 0, not %g", sigma);
    vectorizer->sampler.sigma = sigma;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_vectorizer_set_threshold(tdafeat_vectorizer *vectorizer, double threshold)
{
    return tdf_bars_set_threshold(&vectorizer->bars, threshold);
}

typedef struct extent {
    double first, last, longest;
} extent;

static void widen(extent *span, const tdf_bars *bars, tdafeat_vector_kind kind)
{
    for (size_t i = 0; i < bars->count; i++) {
        tdf_bar bar = bars->items[i];
        bool mortal = bars->lifetimes[i] > 0;
        if (!mortal && !(kind == TDAFEAT_VECTOR_BETTI && bars->given[i].death == INFINITY))
            continue;
        span->first = tdf_lesser(span->first, bar.birth);
        span->last =
            tdf_greater(span->last, mortal && kind != TDAFEAT_VECTOR_IMAGE ? bar.death : bar.birth);
    }
    span->longest = tdf_greater(span->longest, bars->totals.longest);
}

tdafeat_status tdafeat_vectorizer_fit(tdafeat_vectorizer *vectorizer,
                                      const tdafeat_diagram *const *diagrams, size_t n_diagrams,
                                      size_t homology)
{
    extent span = {INFINITY, -INFINITY, 0};
    for (size_t i = 0; i < n_diagrams; i++) {
        TDF_TRY(tdf_bars_read(&vectorizer->bars, diagrams[i], homology));
        widen(&span, &vectorizer->bars, vectorizer->kind);
    }
    if (span.first > span.last)
        span.first = span.last = 0;
    if (span.longest == 0)
        span.longest = tdf_greater(1, fabs(span.first));
    if (span.first == span.last) /* as in H0, where all bars are born together */
        span.last += span.longest;
    if (!vectorizer->sampler.scale.points)
        TDF_TRY(
            tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_SCALE, span.first, span.last));
    if (vectorizer->kind == TDAFEAT_VECTOR_IMAGE && !vectorizer->sampler.lifetime.points)
        TDF_TRY(tdafeat_vectorizer_set_range(vectorizer, TDAFEAT_AXIS_LIFETIME, 0, span.longest));
    return TDAFEAT_OK;
}

const double *tdafeat_vectorizer_grid(const tdafeat_vectorizer *vectorizer, tdafeat_axis axis,
                                      size_t *count)
{
    tdf_axis found = {0};
    if (axis == TDAFEAT_AXIS_SCALE)
        found = vectorizer->sampler.scale;
    else if (axis == TDAFEAT_AXIS_LIFETIME)
        found = vectorizer->sampler.lifetime;
    *count = found.points ? found.size : 0;
    return found.points;
}

size_t tdafeat_vectorizer_length(const tdafeat_vectorizer *vectorizer)
{
    const tdf_sampler *sampler = &vectorizer->sampler;
    return tdf_size_product(sampler->layers * sampler->lifetime.size, sampler->scale.size);
}

tdafeat_status tdf_vectorize(tdafeat_vectorizer *vectorizer, const tdf_bars *bars, double *values)
{
    size_t length = tdafeat_vectorizer_length(vectorizer);
    memset(values, 0, length * sizeof *values);
    if (bars->totals.n_mortal == 0 && vectorizer->kind != TDAFEAT_VECTOR_BETTI)
        return TDAFEAT_OK;
    TDF_TRY(kinds[vectorizer->kind].sample(&vectorizer->sampler, bars, values));
    /* The curves are bounded by the total lifetime, which is finite. */
    for (size_t i = 0; vectorizer->kind == TDAFEAT_VECTOR_IMAGE && i < length; i++)
        if (!isfinite(values[i]))
            return tdf_fail(vectorizer->context, TDAFEAT_ERR_NOT_FINITE,
                            "the image overflows: lower the power or raise sigma");
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_vectorizer_apply(tdafeat_vectorizer *vectorizer,
                                        const tdafeat_diagram *diagram, size_t homology,
                                        double *values, size_t length)
{
    if (!vectorizer->sampler.scale.points ||
        (vectorizer->kind == TDAFEAT_VECTOR_IMAGE && !vectorizer->sampler.lifetime.points))
        return tdf_fail(vectorizer->context, TDAFEAT_ERR_STATE,
                        "the grid has no range yet: set one or fit it to diagrams");
    if (length != tdafeat_vectorizer_length(vectorizer))
        return tdf_fail(vectorizer->context, TDAFEAT_ERR_CAPACITY,
                        "the grids do not match: this one gives %zu values, not %zu",
                        tdafeat_vectorizer_length(vectorizer), length);
    TDF_TRY(tdf_bars_read(&vectorizer->bars, diagram, homology));
    return tdf_vectorize(vectorizer, &vectorizer->bars, values);
}

tdafeat_status tdafeat_vectorizer_apply_many(tdafeat_vectorizer *vectorizer, const double *pairs,
                                             const size_t *counts, size_t n_diagrams,
                                             size_t homology, double *values, size_t length)
{
    tdafeat_context *context = vectorizer->context;
    tdafeat_diagram *diagram = NULL;
    tdafeat_status status = tdafeat_diagram_new(context, &diagram);
    for (size_t i = 0, first = 0; status == TDAFEAT_OK && i < n_diagrams; first += counts[i++]) {
        const double *bars = counts[i] > 0 ? pairs + 2 * first : NULL;
        status = tdafeat_diagram_set_bars(diagram, homology, bars, counts[i]);
        if (status == TDAFEAT_OK)
            status = tdafeat_vectorizer_apply(vectorizer, diagram, homology, values + i * length,
                                              length);
        if (status == TDAFEAT_OK)
            status = tdf_poll(context);
        else
            tdf_set_message(context, "diagram %zu: %s", i, context->message);
    }
    tdafeat_diagram_free(diagram);
    return status;
}
