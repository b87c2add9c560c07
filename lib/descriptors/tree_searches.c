#include "descriptors/bar_tree.h"
#include "descriptors/lanes.h"

typedef struct search {
    const tdf_bar_tree *tree;
    const uint8_t *subset;
    tdf_bar bar;
    tdf_tariff tariff;
    double limit;
    size_t found;
} search;

/* For a bar of a leaf this is tdf_gap(), bit for bit, and for a box no more than that of any bar in
 * it. */
static inline void measure_gaps(const tdf_tree_node *restrict node, tdf_bar bar,
                                double *restrict gaps)
{
    EACH_LANE
    {
        double births =
            tdf_greater(node->first_birth[lane] - bar.birth, bar.birth - node->last_birth[lane]);
        double deaths =
            tdf_greater(node->first_death[lane] - bar.death, bar.death - node->last_death[lane]);
        gaps[lane] = tdf_greater(tdf_greater(births, deaths), 0);
    }
}

static size_t first_lane(unsigned lanes)
{
    return (size_t)__builtin_ctz(lanes);
}

static size_t least_lane(const double *values, unsigned lanes)
{
    size_t least = first_lane(lanes);
    while (lanes &= lanes - 1)
        least = values[first_lane(lanes)] < values[least] ? first_lane(lanes) : least;
    return least;
}

static size_t find_any(const search *query, size_t level, size_t index)
{
    size_t node = query->tree->level_start[level] + index;
    double gaps[TDF_LANES];
    measure_gaps(&query->tree->nodes.items[node], query->bar, gaps);
    unsigned lanes = tdf_lanes_below(gaps, query->limit, true) & query->subset[node];
    for (; lanes; lanes &= lanes - 1) {
        size_t found = index * TDF_LANES + first_lane(lanes);
        if (level > 0)
            found = find_any(query, level - 1, found);
        if (found != TDF_NO_BAR)
            return found;
    }
    return TDF_NO_BAR;
}

static size_t any_within(const tdf_bar_tree *tree, const uint8_t *subset, tdf_bar bar,
                         double radius)
{
    return find_any(&(search){tree, subset, bar, .limit = radius}, tree->top, 0);
}

static void find_nearest(search *query, size_t level, size_t index)
{
    size_t node = query->tree->level_start[level] + index;
    double gaps[TDF_LANES];
    measure_gaps(&query->tree->nodes.items[node], query->bar, gaps);
    for (unsigned lanes = query->subset[node];
         lanes &= tdf_lanes_below(gaps, query->limit, false);) {
        size_t lane = least_lane(gaps, lanes);
        lanes &= ~(1U << lane);
        if (level == 0)
            query->limit = gaps[lane];
        else
            find_nearest(query, level - 1, index * TDF_LANES + lane);
    }
}

static double least_gap(const tdf_bar_tree *tree, const uint8_t *subset, tdf_bar bar, double limit)
{
    search query = {tree, subset, bar, .limit = limit};
    find_nearest(&query, tree->top, 0);
    return query.limit;
}

static inline void charge(const tdf_tree_node *restrict node, tdf_tariff tariff,
                          double *restrict gaps)
{
    EACH_LANE gaps[lane] = tdf_cost(tariff, gaps[lane]) - node->prize[lane];
}

static void find_bargain(search *query, size_t level, size_t index)
{
    const tdf_tree_node *node = &query->tree->nodes.items[query->tree->level_start[level] + index];
    double prices[TDF_LANES];
    measure_gaps(node, query->bar, prices);
    tdf_tariff tariff = query->tariff;
    if (tariff.order == 1) /* the usual orders as constants, for the compiler to fold */
        charge(node, (tdf_tariff){tariff.unit, 1}, prices);
    else if (tariff.order == 2)
        charge(node, (tdf_tariff){tariff.unit, 2}, prices);
    else
        charge(node, tariff, prices);
    double least = tdf_least_of_lanes(prices);
    if (least >= query->limit)
        return;
    size_t best = first_lane(tdf_lanes_below(prices, least, true));
    if (level == 0) {
        query->limit = least;
        query->found = index * TDF_LANES + best;
        return;
    }
    find_bargain(query, level - 1, index * TDF_LANES + best);
    unsigned lanes = tdf_lanes_below(prices, query->limit, false) & ~(1U << best);
    for (; lanes; lanes &= lanes - 1)
        if (prices[first_lane(lanes)] < query->limit)
            find_bargain(query, level - 1, index * TDF_LANES + first_lane(lanes));
}

static size_t best_bargain(const tdf_bar_tree *tree, tdf_tariff tariff, tdf_bar bar, double *least)
{
    search query = {tree, NULL, bar, tariff, *least, TDF_NO_BAR};
    find_bargain(&query, tree->top, 0);
    *least = query.limit;
    return query.found;
}

const tdf_tree_searches TDF_THIS_ISA(tdf_tree_searches) = {
    .any_within = any_within,
    .least_gap = least_gap,
    .best_bargain = best_bargain,
};
