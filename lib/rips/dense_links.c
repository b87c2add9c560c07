/* Reads links off the matrix of keys, and turns to the measures wherever keys tie. */
#include "rips/dense.h"

enum {
    FEW_TIES = 5 /* with more, it is faster to measure their whole block */
};

/* Among edges from `from` as long as `edge`, those to the slots below this one come before it. */
static uint32_t first_late_slot(const tdf_edge *edge, uint32_t from)
{
    if (from >= edge->high)
        return from == edge->high ? edge->low : 0;
    return edge->high + (from < edge->low);
}

/* Of some slots in one block, those whose edge to `from` shares the key of the link's edge and does
 * not come before it. */
static uint64_t late_among(const tdf_dense *dense, tdf_link *link, uint32_t from, uint32_t start,
                           uint64_t ties)
{
    uint32_t first_late = first_late_slot(&link->edge, from);
    uint64_t late_if_equal = first_late <= start              ? UINT64_MAX
                             : first_late - start < TDF_BLOCK ? UINT64_MAX << (first_late - start)
                                                              : 0;
    if (dense->keys_are_exact)
        return ties & late_if_equal;
    double measure = tdf_link_edge(link).measure, measures[TDF_BLOCK];
    uint64_t longer = 0, equal = 0, beyond_few = ties;
    for (int i = 0; i < FEW_TIES; i++)
        beyond_few &= beyond_few - 1;
    if (beyond_few && !dense->space->matrix && !dense->kept_measures) {
        tdf_space_measures(dense->space, from, start, TDF_BLOCK, measures);
        longer = dense->kernels->compare_block(measures, measure, &equal);
        return ties & (longer | (equal & late_if_equal));
    }
    for (uint64_t left = ties; left; left &= left - 1) {
        unsigned lane = (unsigned)__builtin_ctzll(left);
        double other = tdf_dense_edge(dense, from, start + lane).measure;
        longer |= (uint64_t)(other > measure) << lane;
        equal |= (uint64_t)(other == measure) << lane;
    }
    return longer | (equal & late_if_equal);
}

static uint64_t late_from_end(const tdf_dense *dense, tdf_link *link, uint32_t end, uint32_t start,
                              uint64_t members)
{
    uint64_t ties =
        members & dense->kernels->equal_in_block(tdf_dense_row(dense, end) + start, link->key);
    return ties ? late_among(dense, link, end, start, ties) : 0;
}

static void settle_membership_ties(const tdf_dense *dense, tdf_link *link)
{
    tdf_link_blocks *blocks = &link->blocks;
    size_t kept = 0;
    for (size_t i = 0; i < blocks->count; i++) {
        uint64_t members = blocks->members[i], ties = blocks->ties[i];
        uint32_t start = blocks->starts[i];
        if (ties) {
            members &= ~late_from_end(dense, link, link->edge.high, start, ties);
            members &= ~late_from_end(dense, link, link->edge.low, start, ties & members);
        }
        blocks->starts[kept] = start;
        blocks->members[kept] = members;
        kept += members != 0;
    }
    blocks->count = kept;
}

static void load_link(const tdf_graph *graph, tdf_link *link)
{
    const tdf_dense *dense = (const tdf_dense *)graph;
    const uint16_t *high = tdf_dense_row(dense, link->edge.high);
    const uint16_t *low = tdf_dense_row(dense, link->edge.low);
    link->key = high[link->edge.low];
    if (dense->kernels->find_link(high, low, tdf_dense_blocks(dense), link->key, &link->blocks))
        settle_membership_ties(dense, link);
    if (link->blocks.count == 0)
        return;
    tdf_time leaves = tdf_graph_edge_leaves(graph, link->edge.high, link->edge.low);
    tdf_scoring scoring = {.high_row = high,
                           .low_row = low,
                           .boxes = &dense->boxes.columns,
                           .departures = dense->departures,
                           .edge = link->edge,
                           .key = link->key,
                           .now = (uint16_t)graph->now,
                           .edge_life = graph->leaves ? (uint16_t)(leaves - graph->now) : 0};
    link->centre = dense->kernels->score_link(&scoring, &link->blocks, link->scores);
}

static void load_neighbours(const tdf_graph *graph, tdf_link *link, size_t place, uint64_t *set)
{
    const tdf_dense *dense = (const tdf_dense *)graph;
    tdf_link_blocks *blocks = &link->blocks;
    uint32_t from = tdf_link_vertex(link, place);
    if (!dense->kernels->find_neighbours(tdf_dense_row(dense, from), link->key, blocks, set))
        return;
    for (size_t i = 0; i < blocks->count; i++)
        if (blocks->ties[i])
            set[i] &= ~late_among(dense, link, from, blocks->starts[i], blocks->ties[i]);
}

static tdf_edge last_edge(const tdf_graph *graph, const uint32_t *vertices, size_t count)
{
    const tdf_dense *dense = (const tdf_dense *)graph;
    uint16_t last_key = 0;
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++) {
            uint16_t key = tdf_dense_row(dense, vertices[j])[vertices[i]];
            last_key = key > last_key ? key : last_key;
        }
    tdf_edge last = {.measure = -1.0};
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++)
            if (tdf_dense_row(dense, vertices[j])[vertices[i]] == last_key) {
                tdf_edge edge = tdf_dense_edge(dense, vertices[i], vertices[j]);
                last = tdf_edge_before(&last, &edge) ? edge : last;
            }
    return last;
}

tdf_graph tdf_dense_graph(size_t n_slots)
{
    return (tdf_graph){.load_link = load_link,
                       .load_neighbours = load_neighbours,
                       .last_edge = last_edge,
                       .n_vertices = n_slots,
                       .link_blocks = n_slots / TDF_BLOCK};
}
