#include "descriptors/catalog.h"

#include <math.h>
#include <tdafeat/descriptors.h>

#include "core/numbers.h"
#include "descriptors/distance.h"
#include "descriptors/elementary.h"
#include "descriptors/vectorizer.h"

/* Most functions have no parameters. */
#define UNUSED __attribute__((unused))

static double entropy(const tdf_bars *bars, const double *arguments UNUSED)
{
    if (bars->totals.n_mortal < 2)
        return 0;
    return bars->kernels->entropy(bars->lifetimes, bars->count, bars->totals.total);
}

static double amplitude(const tdf_bars *bars, const double *arguments UNUSED)
{
    return bars->totals.longest;
}

static double count(const tdf_bars *bars, const double *arguments UNUSED)
{
    size_t n_bars = bars->totals.n_mortal + bars->totals.n_immortal;
    if (bars->items != bars->given) /* a bar born at the threshold is cut to nothing, but counts */
        for (size_t i = 0; i < bars->count; i++)
            n_bars +=
                bars->given[i].death == INFINITY && bars->items[i].death == bars->items[i].birth;
    return (double)n_bars;
}

static double total(const tdf_bars *bars, const double *arguments UNUSED)
{
    return bars->totals.total;
}

static double mean(const tdf_bars *bars, const double *arguments UNUSED)
{
    return bars->totals.n_mortal ? bars->totals.total / (double)bars->totals.n_mortal : 0;
}

static tdafeat_status prepare_norm(tdafeat_context *context, tdf_descriptor *descriptor)
{
    descriptor->n_named = 1;
    if (descriptor->arguments[0] < 1)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "p must be at least 1");
    return TDAFEAT_OK;
}

static double norm(const tdf_bars *bars, const double *arguments)
{
    double p = arguments[0];
    if (bars->totals.n_mortal < 2 || p == INFINITY)
        return bars->totals.longest;
    if (p == 1)
        return bars->totals.total;
    return bars->totals.longest * tdf_root(tdf_bars_weigh(bars, p), p);
}

static double normalized_entropy(const tdf_bars *bars, const double *arguments)
{
    if (bars->totals.n_mortal < 2)
        return 0;
    return tdf_lesser(entropy(bars, arguments) / tdf_log((double)bars->totals.n_mortal), 1);
}

static double longest_birth(const tdf_bars *bars, const double *arguments UNUSED)
{
    if (bars->totals.n_mortal == 0)
        return 0;
    size_t i = 0;
    while (bars->lifetimes[i] != bars->totals.longest)
        i++;
    return bars->items[i].birth;
}

static tdafeat_status read_count(tdafeat_context *context, const char *name, double value,
                                 int least, size_t *out)
{
    TDF_TRY(tdf_check_count(context, name, value, least));
    *out = (size_t)value;
    return TDAFEAT_OK;
}

static tdafeat_status prepare_longest(tdafeat_context *context, tdf_descriptor *descriptor)
{
    descriptor->point_label = "";
    return read_count(context, "k", descriptor->arguments[0], 1, &descriptor->n_points);
}

/* Collects candidates, and raises the bar for them whenever there are twice as many as needed. From
 * the end, where H0 has its longest. */
static tdafeat_status longest(const tdf_descriptor *descriptor, const tdf_bars *bars,
                              const tdf_bars *earlier UNUSED, double *values)
{
    size_t k = descriptor->n_points, n_kept = 0;
    double *kept = bars->scratch, least = 0;
    for (size_t i = bars->count; i-- > 0;) {
        if (bars->lifetimes[i] <= least)
            continue;
        kept[n_kept++] = bars->lifetimes[i];
        if (n_kept == 2 * k) {
            tdf_sort_numbers(kept, n_kept);
            memcpy(kept, kept + k, k * sizeof *kept);
            n_kept = k;
            least = kept[0];
        }
    }
    tdf_sort_numbers(kept, n_kept);
    for (size_t i = 0; i < k; i++)
        values[i] = i < n_kept ? kept[n_kept - 1 - i] : 0;
    return TDAFEAT_OK;
}

/* At each t the layers of a landscape are the tents in another order, so its norms need no grid: a
 * tent has area l^2/4, and its square l^3/12. */
static double landscape_l1(const tdf_bars *bars, const double *arguments UNUSED)
{
    double unit = bars->totals.longest;
    return unit > 0 ? tdf_bars_weigh(bars, 2) / 4 * unit * unit : 0;
}

static double landscape_l2(const tdf_bars *bars, const double *arguments UNUSED)
{
    double unit = bars->totals.longest;
    return unit > 0 ? sqrt(tdf_bars_weigh(bars, 3) / 12 * unit) * unit : 0;
}

static double giotto_entropy(const tdf_bars *bars, const double *arguments)
{
    return bars->totals.n_mortal ? entropy(bars, arguments) / TDF_LN2 : -1;
}

static double giotto_amplitude(const tdf_bars *bars, const double *arguments UNUSED)
{
    return bars->totals.longest / 2;
}

static double giotto_count(const tdf_bars *bars, const double *arguments UNUSED)
{
    return (double)bars->totals.n_mortal;
}

/* `range` is a start and a stop. */
static tdafeat_status set_axis(tdafeat_context *context, tdf_descriptor *descriptor,
                               tdafeat_axis axis, const double *range, double size, size_t *out)
{
    TDF_TRY(read_count(context, "a size", size, 2, out));
    TDF_TRY(tdafeat_vectorizer_set_size(descriptor->vectorizer, axis, *out));
    return tdafeat_vectorizer_set_range(descriptor->vectorizer, axis, range[0], range[1]);
}

static tdafeat_status prepare_curve(tdafeat_context *context, tdf_descriptor *descriptor,
                                    tdafeat_vector_kind kind)
{
    descriptor->point_label = "t";
    TDF_TRY(tdafeat_vectorizer_new(context, kind, &descriptor->vectorizer));
    return set_axis(context, descriptor, TDAFEAT_AXIS_SCALE, descriptor->arguments,
                    descriptor->arguments[2], &descriptor->n_points);
}

static tdafeat_status prepare_betti(tdafeat_context *context, tdf_descriptor *descriptor)
{
    return prepare_curve(context, descriptor, TDAFEAT_VECTOR_BETTI);
}

static tdafeat_status prepare_landscape(tdafeat_context *context, tdf_descriptor *descriptor)
{
    descriptor->row_label = "k";
    TDF_TRY(prepare_curve(context, descriptor, TDAFEAT_VECTOR_LANDSCAPE));
    TDF_TRY(read_count(context, "layers", descriptor->arguments[3], 1, &descriptor->n_rows));
    return tdafeat_vectorizer_set_layers(descriptor->vectorizer, descriptor->n_rows);
}

static tdafeat_status prepare_silhouette(tdafeat_context *context, tdf_descriptor *descriptor)
{
    TDF_TRY(prepare_curve(context, descriptor, TDAFEAT_VECTOR_SILHOUETTE));
    return tdafeat_vectorizer_set_power(descriptor->vectorizer, descriptor->arguments[3]);
}

static tdafeat_status prepare_image(tdafeat_context *context, tdf_descriptor *descriptor)
{
    enum {
        BIRTHS = 0,
        LIFETIMES = 2,
        SIZE = 4,
        SIGMA,
        POWER,
        LIFETIME_SIZE
    };
    const double *arguments = descriptor->arguments;
    descriptor->row_label = "l";
    descriptor->point_label = "b";
    TDF_TRY(tdafeat_vectorizer_new(context, TDAFEAT_VECTOR_IMAGE, &descriptor->vectorizer));
    TDF_TRY(set_axis(context, descriptor, TDAFEAT_AXIS_SCALE, arguments + BIRTHS, arguments[SIZE],
                     &descriptor->n_points));
    TDF_TRY(set_axis(context, descriptor, TDAFEAT_AXIS_LIFETIME, arguments + LIFETIMES,
                     arguments[isnan(arguments[LIFETIME_SIZE]) ? SIZE : LIFETIME_SIZE],
                     &descriptor->n_rows));
    if (!isnan(arguments[SIGMA]))
        TDF_TRY(tdafeat_vectorizer_set_sigma(descriptor->vectorizer, arguments[SIGMA]));
    return tdafeat_vectorizer_set_power(descriptor->vectorizer, arguments[POWER]);
}

static tdafeat_status vector(const tdf_descriptor *descriptor, const tdf_bars *bars,
                             const tdf_bars *earlier UNUSED, double *values)
{
    return tdf_vectorize(descriptor->vectorizer, bars, values);
}

static tdafeat_status prepare_distance(tdafeat_context *context, tdf_descriptor *descriptor,
                                       tdafeat_distance_kind kind, size_t n_named)
{
    descriptor->n_named = n_named;
    TDF_TRY(read_count(context, "the lag", descriptor->arguments[0], 1, &descriptor->lag));
    return tdafeat_distance_new(context, kind, &descriptor->distance);
}

static tdafeat_status prepare_bottleneck(tdafeat_context *context, tdf_descriptor *descriptor)
{
    return prepare_distance(context, descriptor, TDAFEAT_DISTANCE_BOTTLENECK, 1);
}

static tdafeat_status prepare_wasserstein(tdafeat_context *context, tdf_descriptor *descriptor)
{
    TDF_TRY(prepare_distance(context, descriptor, TDAFEAT_DISTANCE_WASSERSTEIN, 2));
    return tdafeat_distance_set_order(descriptor->distance, descriptor->arguments[1]);
}

static tdafeat_status prepare_sliced(tdafeat_context *context, tdf_descriptor *descriptor)
{
    size_t n_directions = 0;
    TDF_TRY(prepare_distance(context, descriptor, TDAFEAT_DISTANCE_SLICED, 1));
    TDF_TRY(read_count(context, "directions", descriptor->arguments[1], 1, &n_directions));
    return tdafeat_distance_set_directions(descriptor->distance, n_directions);
}

static tdafeat_status distance(const tdf_descriptor *descriptor, const tdf_bars *bars,
                               const tdf_bars *earlier, double *values)
{
    return tdf_measure_distance(descriptor->distance, bars, earlier, values);
}

const tdf_descriptor_entry tdf_catalog[] = {
    {"entropy", "-sum p ln p, where p is a bar's share of the total lifetime", .value = entropy},
    {"amplitude", "the longest lifetime", .value = amplitude},
    {"count", "the number of bars, infinite ones included", .value = count},
    {"total", "the sum of the lifetimes", .value = total},
    {"mean", "the mean lifetime", .value = mean},
    {"norm[:p=2]", "the p-norm of the lifetimes", prepare_norm, .value = norm},
    {"normalized_entropy", "the entropy over the logarithm of the number of lifetimes",
     .value = normalized_entropy},
    {"longest_birth", "the birth of the longest bar, the earliest on a tie",
     .value = longest_birth},
    {"longest[:k=3]", "the k longest lifetimes", prepare_longest, .columns = longest},
    {"landscape_l1", "the L1 norm of the whole landscape", .value = landscape_l1},
    {"landscape_l2", "the L2 norm of the whole landscape", .value = landscape_l2},
    {"giotto_entropy", "giotto-tda's entropy: in bits, and -1 for no bars",
     .value = giotto_entropy},
    {"giotto_amplitude", "giotto-tda's bottleneck amplitude: half the longest lifetime",
     .value = giotto_amplitude},
    {"giotto_count", "giotto-tda's count: without the infinite bar", .value = giotto_count},
    {"betti:start:stop[:size=100]", "the Betti curve on a grid", prepare_betti, .columns = vector},
    {"landscape:start:stop[:size=100:layers=5]", "the landscape on a grid", prepare_landscape,
     .columns = vector},
    {"silhouette:start:stop[:size=100:power=1]", "the silhouette on a grid", prepare_silhouette,
     .columns = vector},
    {"image:start:stop:lifetime_start:lifetime_stop[:size=20:sigma:power=1:lifetime_size]",
     "the persistence image on a grid of births and lifetimes", prepare_image, .columns = vector},
    {"bottleneck[:lag=1]", "the bottleneck distance from the diagram that many samples ago",
     prepare_bottleneck, .columns = distance},
    {"wasserstein[:lag=1:order=1]", "the Wasserstein distance from that diagram",
     prepare_wasserstein, .columns = distance},
    {"sliced[:lag=1:directions=10]", "the sliced Wasserstein distance from that diagram",
     prepare_sliced, .columns = distance},
};

const size_t tdf_catalog_size = sizeof tdf_catalog / sizeof *tdf_catalog;

const char *tdafeat_descriptor_usage(size_t index)
{
    return index < tdf_catalog_size ? tdf_catalog[index].usage : NULL;
}

const char *tdafeat_descriptor_summary(size_t index)
{
    return index < tdf_catalog_size ? tdf_catalog[index].summary : NULL;
}
