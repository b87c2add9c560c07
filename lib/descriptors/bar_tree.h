/* A search tree over bars as points of the plane, under the maximum norm. Each node holds the
 * bounding boxes of eight children, so one vector operation measures them all; in a leaf the boxes
 * are the bars themselves. */
#ifndef TDF_DESCRIPTORS_BAR_TREE_H
#define TDF_DESCRIPTORS_BAR_TREE_H

#include "descriptors/bars.h"
#include "descriptors/costs.h"

/* A bar of positive, finite length, and how many times it occurs. */
typedef struct tdf_site {
    tdf_bar bar;
    size_t mass;
} tdf_site;

typedef TDF_ARRAY(tdf_site) tdf_sites;

/* An unused lane is an empty box, infinitely far from everything. */
typedef struct tdf_tree_node {
    double first_birth[TDF_LANES], last_birth[TDF_LANES];
    double first_death[TDF_LANES], last_death[TDF_LANES];
    double prize[TDF_LANES]; /* no less than that of any bar in the box */
} tdf_tree_node;

/* Level 0 holds the leaves. Lane i of a level, counting across its nodes, stands for node i of the
 * level below, or in a leaf for site i. */
typedef struct tdf_bar_tree {
    TDF_ARRAY(tdf_tree_node) nodes;
    size_t level_start[24];
    size_t top;
    size_t n_sites;
} tdf_bar_tree;

/* Reorders the sites, of which there must be some. Prizes are left unset. */
tdafeat_status tdf_bar_tree_build(tdafeat_context *context, tdf_bar_tree *tree, tdf_sites *sites);

/* A subset of the sites is a byte for each node, with a bit for each lane that holds a member. */
void tdf_subset_fill(const tdf_bar_tree *tree, uint8_t *subset);

static inline bool tdf_subset_has(const uint8_t *subset, size_t site)
{
    return subset[site / TDF_LANES] >> site % TDF_LANES & 1;
}

static inline void tdf_subset_remove(const tdf_bar_tree *tree, uint8_t *subset, size_t site)
{
    for (size_t level = 0; level <= tree->top; level++, site /= TDF_LANES) {
        uint8_t *members = &subset[tree->level_start[level] + site / TDF_LANES];
        *members &= (uint8_t) ~(1U << site % TDF_LANES);
        if (*members)
            return;
    }
}

/* The boxes above keep their prizes when this one falls, until tdf_bar_tree_tighten(). */
static inline void tdf_bar_tree_set_prize(tdf_bar_tree *tree, size_t site, double prize)
{
    tree->nodes.items[site / TDF_LANES].prize[site % TDF_LANES] = prize;
    for (size_t level = 1; level <= tree->top; level++) {
        site /= TDF_LANES;
        double *bound =
            &tree->nodes.items[tree->level_start[level] + site / TDF_LANES].prize[site % TDF_LANES];
        if (*bound >= prize)
            return;
        *bound = prize;
    }
}

void tdf_bar_tree_tighten(tdf_bar_tree *tree);

typedef struct tdf_tree_searches {
    /* Some member within `radius` of the bar, or TDF_NO_BAR. */
    size_t (*any_within)(const tdf_bar_tree *tree, const uint8_t *subset, tdf_bar bar,
                         double radius);
    /* The gap to the nearest member, or `limit` if that is less. */
    double (*least_gap)(const tdf_bar_tree *tree, const uint8_t *subset, tdf_bar bar, double limit);
    /* The site with the least cost less prize, if that is below *least, which it then replaces;
     * otherwise TDF_NO_BAR. */
    size_t (*best_bargain)(const tdf_bar_tree *tree, tdf_tariff tariff, tdf_bar bar, double *least);
} tdf_tree_searches;

extern const tdf_tree_searches TDF_EACH_ISA(tdf_tree_searches);

#endif
