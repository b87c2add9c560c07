/* The ways to compare the finite bars of two diagrams, and the memory that they share. */
#ifndef TDF_DESCRIPTORS_MATCHING_H
#define TDF_DESCRIPTORS_MATCHING_H

#include "descriptors/bar_tree.h"

typedef struct tdf_matcher {
    tdafeat_context *context;
    const tdf_descriptor_kernels *kernels;
    const tdf_tree_searches *searches;
    /* Each comparison is given these by birth and then death, with a mass of 1, and may spoil them.
     */
    tdf_sites sides[2];
    tdf_bar_tree trees[2];
    TDF_ARRAY(size_t) indices;
    TDF_ARRAY(double) numbers;
    TDF_ARRAY(uint8_t) subsets;
    TDF_ARRAY(struct tdf_flow_node) flow;
} tdf_matcher;

/* Whether pairing by rank makes sense: the bars share one birth, or one side has none. */
static inline bool tdf_on_one_line(const tdf_sites *a, const tdf_sites *b)
{
    if (a->count == 0 || b->count == 0)
        return true;
    double birth = a->items[0].bar.birth;
    return a->items[a->count - 1].bar.birth == birth && b->items[0].bar.birth == birth &&
           b->items[b->count - 1].bar.birth == birth;
}

typedef struct tdf_ranked_pair {
    double gap;      /* INFINITY if a side has run out */
    double drops[2]; /* to the diagonal */
} tdf_ranked_pair;

/* Rank 1 is the last bar of each side. */
static inline tdf_ranked_pair tdf_pair_at_rank(const tdf_sites *a, const tdf_sites *b, size_t rank)
{
    tdf_bar first = rank <= a->count ? a->items[a->count - rank].bar : (tdf_bar){0};
    tdf_bar second = rank <= b->count ? b->items[b->count - rank].bar : (tdf_bar){0};
    return (tdf_ranked_pair){rank <= a->count && rank <= b->count ? tdf_gap(first, second)
                                                                  : INFINITY,
                             {tdf_gap_to_diagonal(first), tdf_gap_to_diagonal(second)}};
}

tdafeat_status tdf_bottleneck(tdf_matcher *matcher, double *out);

/* The least sum of costs, for bars on one line. */
tdafeat_status tdf_align(tdf_matcher *matcher, tdf_tariff tariff, double *out);

/* The same for any bars. In some matching no cost may be above `ceiling`. */
tdafeat_status tdf_transport(tdf_matcher *matcher, tdf_tariff tariff, double ceiling, double *out);

tdafeat_status tdf_sliced(tdf_matcher *matcher, size_t n_directions, double *out);

#endif
