#include "descriptors/bar_tree.h"

#include "core/sort.h"

static double coordinate(const tdf_site *site, bool by_death)
{
    return by_death ? site->bar.death : site->bar.birth;
}

/* Moves the sites below `limit` to the front, without a branch to mispredict, and counts them. */
static size_t partition(tdf_site *sites, size_t count, bool by_death, double limit, bool inclusive)
{
    size_t n_below = 0;
    for (size_t i = 0; i < count; i++) {
        tdf_site site = sites[i];
        double x = coordinate(&site, by_death);
        sites[i] = sites[n_below];
        sites[n_below] = site;
        n_below += inclusive ? x <= limit : x < limit;
    }
    return n_below;
}

/* Puts the `rank` least sites first. */
static void select_least(tdf_site *sites, size_t count, size_t rank, bool by_death)
{
    for (uint64_t scatter = count; rank > 0 && rank < count;) {
        double pivot = coordinate(&sites[tdf_scatter(&scatter, count)], by_death);
        size_t split = partition(sites, count, by_death, pivot, false);
        if (split == 0) {
            split = partition(sites, count, by_death, pivot, true);
            if (split >= rank)
                return;
        }
        if (split > rank) {
            count = split;
        } else {
            sites += split;
            count -= split;
            rank -= split;
        }
    }
}

/* Splits along the wider side at a power of two, so that every node's sites lie together. */
static void arrange(tdf_site *sites, size_t count)
{
    while (count > TDF_LANES) {
        tdf_bar low = sites[0].bar, high = low;
        for (size_t i = 1; i < count; i++) {
            tdf_bar bar = sites[i].bar;
            low = (tdf_bar){tdf_lesser(low.birth, bar.birth), tdf_lesser(low.death, bar.death)};
            high =
                (tdf_bar){tdf_greater(high.birth, bar.birth), tdf_greater(high.death, bar.death)};
        }
        size_t split = TDF_LANES;
        while (2 * split < count)
            split *= 2;
        select_least(sites, count, split, high.death - low.death > high.birth - low.birth);
        arrange(sites + split, count - split);
        count = split;
    }
}

static double greatest_lane(const double *lanes)
{
    double greatest = lanes[0];
    for (size_t lane = 1; lane < TDF_LANES; lane++)
        greatest = tdf_greater(greatest, lanes[lane]);
    return greatest;
}

static size_t lanes_in_use(const tdf_bar_tree *tree, size_t level)
{
    return level == 0 ? tree->n_sites : tree->level_start[level] - tree->level_start[level - 1];
}

static void set_box(tdf_tree_node *level, size_t index, tdf_bar first, tdf_bar last)
{
    tdf_tree_node *node = &level[index / TDF_LANES];
    size_t lane = index % TDF_LANES;
    node->first_birth[lane] = first.birth;
    node->first_death[lane] = first.death;
    node->last_birth[lane] = last.birth;
    node->last_death[lane] = last.death;
    node->prize[lane] = -INFINITY;
}

static void fill_level(tdf_bar_tree *tree, size_t level, const tdf_site *sites)
{
    tdf_tree_node *nodes = tree->nodes.items + tree->level_start[level];
    size_t n_used = lanes_in_use(tree, level);
    for (size_t i = 0; i < n_used; i++) {
        if (level == 0) {
            set_box(nodes, i, sites[i].bar, sites[i].bar);
            continue;
        }
        const tdf_tree_node *child = nodes - n_used + i;
        set_box(nodes, i,
                (tdf_bar){tdf_least_of_lanes(child->first_birth),
                          tdf_least_of_lanes(child->first_death)},
                (tdf_bar){greatest_lane(child->last_birth), greatest_lane(child->last_death)});
    }
    for (size_t i = n_used; i < tdf_padded(n_used); i++)
        set_box(nodes, i, (tdf_bar){INFINITY, INFINITY}, (tdf_bar){-INFINITY, -INFINITY});
}

tdafeat_status tdf_bar_tree_build(tdafeat_context *context, tdf_bar_tree *tree, tdf_sites *sites)
{
    tree->n_sites = sites->count;
    tree->top = 0;
    tree->level_start[0] = 0;
    for (size_t n_lanes = sites->count; n_lanes > TDF_LANES; tree->top++) {
        n_lanes = tdf_padded(n_lanes) / TDF_LANES;
        tree->level_start[tree->top + 1] = tree->level_start[tree->top] + n_lanes;
    }
    size_t n_nodes = tree->level_start[tree->top] + 1;
    TDF_TRY(TDF_RESERVE(context, tree->nodes, n_nodes));
    tree->nodes.count = n_nodes;
    arrange(sites->items, sites->count);
    for (size_t level = 0; level <= tree->top; level++)
        fill_level(tree, level, sites->items);
    return TDAFEAT_OK;
}

void tdf_subset_fill(const tdf_bar_tree *tree, uint8_t *subset)
{
    memset(subset, UINT8_MAX, tree->nodes.count);
    for (size_t level = 0; level <= tree->top; level++) {
        size_t n_used = lanes_in_use(tree, level);
        if (n_used % TDF_LANES != 0)
            subset[tree->level_start[level] + n_used / TDF_LANES] =
                (uint8_t)((1U << n_used % TDF_LANES) - 1);
    }
}

void tdf_bar_tree_tighten(tdf_bar_tree *tree)
{
    for (size_t level = 1; level <= tree->top; level++) {
        tdf_tree_node *nodes = tree->nodes.items + tree->level_start[level];
        size_t n_used = lanes_in_use(tree, level);
        for (size_t i = 0; i < n_used; i++)
            nodes[i / TDF_LANES].prize[i % TDF_LANES] = greatest_lane((nodes - n_used + i)->prize);
    }
}
