#include "descriptors/catalog.h"

#include <math.h>
#include <tdafeat/descriptors.h>

#include "core/sort.h"
#include "descriptors/elementary.h"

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

static tdafeat_status whole_number(tdafeat_context *context, const char *name, double value,
                                   size_t *out)
{
    if (!(value >= 1 && value <= 1e6) || value != floor(value))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "%s must be a whole number from 1 to 1000000, not %g", name, value);
    *out = (size_t)value;
    return TDAFEAT_OK;
}

static tdafeat_status prepare_longest(tdafeat_context *context, tdf_descriptor *descriptor)
{
    descriptor->point_label = "";
    return whole_number(context, "k", descriptor->arguments[0], &descriptor->n_points);
}

static inline bool longer(const double *a, const double *b)
{
    return *a > *b;
}

TDF_DEFINE_SORT(sort_longest_first, double, longer)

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
            sort_longest_first(kept, n_kept);
            n_kept = k;
            least = kept[k - 1];
        }
    }
    sort_longest_first(kept, n_kept);
    for (size_t i = 0; i < k; i++)
        values[i] = i < n_kept ? kept[i] : 0;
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
