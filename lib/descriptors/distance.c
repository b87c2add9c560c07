#include "descriptors/distance.h"

#include <float.h>

#include "core/sort.h"
#include "descriptors/matching.h"

struct tdafeat_distance {
    tdafeat_distance_kind kind;
    double order; /* how the costs add up: INFINITY for the bottleneck, 1 for sliced */
    size_t n_directions;
    tdf_bars bars[2];
    tdf_matcher matcher;
};

tdafeat_status tdafeat_distance_new(tdafeat_context *context, tdafeat_distance_kind kind,
                                    tdafeat_distance **out)
{
    *out = NULL;
    if ((unsigned)kind > TDAFEAT_DISTANCE_SLICED)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown kind of distance %d", (int)kind);
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_distance){
        .kind = kind,
        .order = kind == TDAFEAT_DISTANCE_BOTTLENECK ? INFINITY : 1,
        .n_directions = 10,
        .bars = {tdf_bars_make(context), tdf_bars_make(context)},
        .matcher = {.context = context,
                    .kernels = TDF_FOR_CPU(tdf_descriptor_kernels, context->cpu),
                    .searches = TDF_FOR_CPU(tdf_tree_searches, context->cpu)},
    };
    return TDAFEAT_OK;
}

void tdafeat_distance_free(tdafeat_distance *distance)
{
    if (!distance)
        return;
    tdf_matcher *matcher = &distance->matcher;
    for (size_t side = 0; side < 2; side++) {
        tdf_bars_release(&distance->bars[side]);
        tdf_release(matcher->context, matcher->sides[side].items);
        tdf_release(matcher->context, matcher->trees[side].nodes.items);
    }
    tdf_release(matcher->context, matcher->indices.items);
    tdf_release(matcher->context, matcher->numbers.items);
    tdf_release(matcher->context, matcher->subsets.items);
    tdf_release(matcher->context, matcher->flow.items);
    tdf_release(matcher->context, distance);
}

tdafeat_status tdafeat_distance_set_order(tdafeat_distance *distance, double order)
{
    tdafeat_context *context = distance->matcher.context;
    if (distance->kind != TDAFEAT_DISTANCE_WASSERSTEIN)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "only a Wasserstein distance has an order");
    if (!(order >= 1))
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the order must be at least 1, not %g",
                        order);
    distance->order = order;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_distance_set_directions(tdafeat_distance *distance, size_t directions)
{
    tdafeat_context *context = distance->matcher.context;
    if (distance->kind != TDAFEAT_DISTANCE_SLICED)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "only a sliced distance has directions");
    TDF_TRY(tdf_check_count(context, "the number of directions", (double)directions, 1));
    distance->n_directions = directions;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_distance_set_threshold(tdafeat_distance *distance, double threshold)
{
    TDF_TRY(tdf_bars_set_threshold(&distance->bars[0], threshold));
    return tdf_bars_set_threshold(&distance->bars[1], threshold);
}

static inline bool site_before(const tdf_site *a, const tdf_site *b)
{
    return tdf_bar_before(&a->bar, &b->bar);
}

TDF_DEFINE_SORT(sort_sites, tdf_site, site_before)

static tdafeat_status collect_sites(const tdf_bars *bars, tdf_sites *sites)
{
    TDF_TRY(TDF_RESERVE(bars->context, *sites, bars->totals.n_mortal));
    size_t count = 0;
    bool sorted = true; /* unless a threshold cut a bar below the death of another */
    for (size_t i = 0; i < bars->count; i++)
        if (bars->lifetimes[i] > 0) {
            sites->items[count] = (tdf_site){bars->items[i], 1};
            sorted &= count == 0 || !site_before(&sites->items[count], &sites->items[count - 1]);
            count++;
        }
    sites->count = count;
    if (!sorted)
        sort_sites(sites->items, count);
    return TDAFEAT_OK;
}

static bool comes_before(const tdf_sites *a, const tdf_sites *b)
{
    if (a->count != b->count)
        return a->count < b->count;
    return a->count > 0 && memcmp(a->items, b->items, a->count * sizeof *a->items) < 0;
}

/* The sides take a fixed order, so that even the rounding of a distance is symmetric. */
static tdafeat_status collect_sides(tdf_matcher *matcher, const tdf_bars *first,
                                    const tdf_bars *second)
{
    TDF_TRY(collect_sites(first, &matcher->sides[0]));
    TDF_TRY(collect_sites(second, &matcher->sides[1]));
    if (comes_before(&matcher->sides[1], &matcher->sides[0])) {
        tdf_sites swapped = matcher->sides[0];
        matcher->sides[0] = matcher->sides[1];
        matcher->sides[1] = swapped;
    }
    return TDAFEAT_OK;
}

/* Pairs the infinite bars in order of birth. Gives the largest gap for an infinite order, and
 * otherwise the sum of the costs. */
static double match_immortal(const tdf_bars *first, const tdf_bars *second, tdf_tariff tariff)
{
    double result = 0;
    const tdf_bar *a = first->items, *b = second->items;
    for (size_t pair = 0; pair < first->totals.n_immortal; pair++, a++, b++) {
        while (a->death != INFINITY)
            a++;
        while (b->death != INFINITY)
            b++;
        double gap = fabs(a->birth - b->birth);
        result =
            tariff.order == INFINITY ? tdf_greater(result, gap) : result + tdf_cost(tariff, gap);
    }
    return result;
}

static tdafeat_status bottleneck(tdf_matcher *matcher, const tdf_bars *first,
                                 const tdf_bars *second, double *out)
{
    TDF_TRY(collect_sides(matcher, first, second));
    TDF_TRY(tdf_bottleneck(matcher, out));
    *out = tdf_greater(*out, match_immortal(first, second, (tdf_tariff){1, INFINITY}));
    return TDAFEAT_OK;
}

/* With order 1 the cost is a metric, so a bar that both diagrams have is best matched to itself. */
static void cancel_shared(tdf_sites *a, tdf_sites *b)
{
    size_t i = 0, j = 0, kept_a = 0, kept_b = 0;
    while (i < a->count || j < b->count) {
        if (j == b->count || (i < a->count && site_before(&a->items[i], &b->items[j]))) {
            a->items[kept_a++] = a->items[i++];
        } else if (i == a->count || site_before(&b->items[j], &a->items[i])) {
            b->items[kept_b++] = b->items[j++];
        } else {
            i++;
            j++;
        }
    }
    a->count = kept_a;
    b->count = kept_b;
}

/* Above order 1, gaps are measured in bottleneck distances. The best sum of powers then lies
 * between 1 and the number of bars, whatever the order and the scale of the data. */
static tdafeat_status wasserstein(tdf_matcher *matcher, const tdf_bars *first,
                                  const tdf_bars *second, double order, double *out)
{
    double unit = 1, sum = 0;
    if (order > 1) {
        TDF_TRY(bottleneck(matcher, first, second, &unit));
        *out = unit;
        if (unit == 0 || unit == INFINITY)
            return TDAFEAT_OK;
        if (order == 2) /* a power of two divides exactly */
            unit = ldexp(1, ilogb(unit));
    }
    tdf_tariff tariff = {unit, order};
    TDF_TRY(collect_sides(matcher, first, second));
    if (order == 1)
        cancel_shared(&matcher->sides[0], &matcher->sides[1]);
    if (tdf_on_one_line(&matcher->sides[0], &matcher->sides[1]))
        TDF_TRY(tdf_align(matcher, tariff, &sum));
    else
        TDF_TRY(tdf_transport(matcher, tariff, order > 1 ? 4 : INFINITY, &sum));
    *out = unit * tdf_root(sum + match_immortal(first, second, tariff), order);
    return TDAFEAT_OK;
}

static tdafeat_status sliced(tdf_matcher *matcher, const tdf_bars *first, const tdf_bars *second,
                             size_t n_directions, double *out)
{
    TDF_TRY(collect_sides(matcher, first, second));
    TDF_TRY(tdf_sliced(matcher, n_directions, out));
    *out += match_immortal(first, second, (tdf_tariff){1, 1});
    return TDAFEAT_OK;
}

tdafeat_status tdf_measure_distance(tdafeat_distance *distance, const tdf_bars *first,
                                    const tdf_bars *second, double *out)
{
    tdf_matcher *matcher = &distance->matcher;
    double result = INFINITY;
    if (first->totals.n_immortal == second->totals.n_immortal) {
        if (distance->kind == TDAFEAT_DISTANCE_SLICED)
            TDF_TRY(sliced(matcher, first, second, distance->n_directions, &result));
        else if (distance->order == INFINITY)
            TDF_TRY(bottleneck(matcher, first, second, &result));
        else
            TDF_TRY(wasserstein(matcher, first, second, distance->order, &result));
        if (!isfinite(result))
            return tdf_fail(matcher->context, TDAFEAT_ERR_NOT_FINITE,
                            "the distance overflows: scale the data down");
    }
    *out = result;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_distance_between(tdafeat_distance *distance, const tdafeat_diagram *first,
                                        const tdafeat_diagram *second, size_t homology, double *out)
{
    TDF_TRY(tdf_bars_read(&distance->bars[0], first, homology));
    TDF_TRY(tdf_bars_read(&distance->bars[1], second, homology));
    return tdf_measure_distance(distance, &distance->bars[0], &distance->bars[1], out);
}
