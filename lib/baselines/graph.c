#include "baselines/graph.h"

#include <string.h>

tdafeat_status tdf_graph_begin(tdafeat_context *context, tdf_graph *graph, size_t n_nodes)
{
    TDF_TRY(TDF_RESERVE(context, graph->starts, n_nodes + 2));
    TDF_TRY(TDF_RESERVE(context, graph->arcs, n_nodes + 1));
    graph->n_nodes = 0;
    graph->arcs.count = 0;
    graph->starts.items[0] = 0;
    return TDAFEAT_OK;
}

tdafeat_status tdf_graph_mirror(tdafeat_context *context, const tdf_graph *one_way,
                                tdf_graph *both_ways)
{
    size_t n_nodes = one_way->n_nodes;
    TDF_TRY(tdf_graph_begin(context, both_ways, n_nodes));
    TDF_TRY(TDF_RESERVE(context, both_ways->arcs, 2 * one_way->arcs.count));
    both_ways->n_nodes = n_nodes;
    both_ways->arcs.count = 2 * one_way->arcs.count;

    /* A counting sort: filling moves next[v] from the start of v's arcs to the start of v + 1's. */
    size_t *next = both_ways->starts.items + 1;
    next[0] = 0;
    for (size_t node = 0; node < n_nodes; node++)
        next[node + 1] = one_way->starts.items[node + 1] - one_way->starts.items[node];
    for (size_t i = 0; i < one_way->arcs.count; i++)
        next[one_way->arcs.items[i].to + 1]++;
    for (size_t node = 0; node < n_nodes; node++)
        next[node + 1] += next[node];
    for (size_t node = 0; node < n_nodes; node++)
        for (const tdf_arc *arc = tdf_first_arc(one_way, node), *end = tdf_end_arc(one_way, node);
             arc < end; arc++) {
            both_ways->arcs.items[next[node]++] = *arc;
            both_ways->arcs.items[next[arc->to]++] = (tdf_arc){node, arc->weight};
        }
    return TDAFEAT_OK;
}

void tdf_graph_release(tdafeat_context *context, tdf_graph *graph)
{
    tdf_release(context, graph->starts.items);
    tdf_release(context, graph->arcs.items);
}

double tdf_total_weight(const tdf_graph *graph)
{
    double total = 0.0;
    for (size_t i = 0; i < graph->arcs.count; i++)
        total += graph->arcs.items[i].weight;
    return total;
}

/* Two words, which every 64-bit processor handles in one instruction. */
typedef uint64_t word_pair __attribute__((vector_size(16)));

enum {
    PAIRS = 4,
    SET_BITS = PAIRS * 128
};

/* Some of SET_BITS successive nodes. */
typedef struct node_set {
    word_pair pairs[PAIRS];
} node_set;

static void add_node(node_set *set, size_t bit)
{
    set->pairs[bit / 128][bit / 64 % 2] |= (uint64_t)1 << (bit % 64);
}

/* Adds the bits in ever wider fields, of all the words at once. */
static inline size_t size_of(const node_set *set)
{
    word_pair bytes = {0};
    for (size_t i = 0; i < PAIRS; i++) {
        word_pair bits = set->pairs[i];
        bits -= (bits >> 1) & 0x5555555555555555U;
        bits = (bits & 0x3333333333333333U) + ((bits >> 2) & 0x3333333333333333U);
        bytes += (bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0fU;
    }
    uint64_t both = bytes[0] + bytes[1];
    uint64_t halves = (both & 0x00ff00ff00ff00ffU) + ((both >> 8) & 0x00ff00ff00ff00ffU);
    return (size_t)((halves * 0x0001000100010001U) >> 48);
}

/* Lets each node reach what its neighbours did; gives the pairs now within reach. */
static size_t widen_reach(const tdf_graph *graph, const node_set *restrict reached,
                          node_set *restrict widened)
{
    size_t n_pairs = 0;
    for (size_t node = 0; node < graph->n_nodes; node++) {
        node_set set = reached[node];
        for (const tdf_arc *arc = tdf_first_arc(graph, node), *end = tdf_end_arc(graph, node);
             arc < end; arc++)
            for (size_t i = 0; i < PAIRS; i++)
                set.pairs[i] |= reached[arc->to].pairs[i];
        widened[node] = set;
        n_pairs += size_of(&set);
    }
    return n_pairs;
}

typedef struct path_sums {
    size_t n_paths;
    double total_length;
} path_sums;

/* Breadth-first search towards SET_BITS targets at once. `sets` has two for each node. */
static tdafeat_status add_paths_to(tdafeat_context *context, const tdf_graph *graph,
                                   size_t first_target, node_set *sets, path_sums *sums)
{
    size_t n_nodes = graph->n_nodes;
    size_t n_targets = tdf_min_size(SET_BITS, n_nodes - first_target);
    memset(sets, 0, n_nodes * sizeof *sets);
    for (size_t i = 0; i < n_targets; i++)
        add_node(&sets[first_target + i], i);
    for (size_t length = 1, known = n_targets; known < n_targets * n_nodes; length++) {
        TDF_TRY(tdf_poll(context));
        size_t side = length % 2;
        size_t found =
            widen_reach(graph, sets + (1 - side) * n_nodes, sets + side * n_nodes) - known;
        if (found == 0)
            break;
        known += found;
        sums->n_paths += found;
        sums->total_length += (double)found * (double)length;
    }
    return TDAFEAT_OK;
}

tdafeat_status tdf_mean_path_length(tdafeat_context *context, const tdf_graph *graph,
                                    double *length)
{
    node_set *sets = tdf_allocate(context, graph->n_nodes, 2 * sizeof *sets);
    if (!sets)
        return TDAFEAT_ERR_MEMORY;
    path_sums sums = {0};
    tdafeat_status status = TDAFEAT_OK;
    for (size_t first = 0; status == TDAFEAT_OK && first < graph->n_nodes; first += SET_BITS)
        status = add_paths_to(context, graph, first, sets, &sums);
    tdf_release(context, sets);
    *length = sums.n_paths ? sums.total_length / (double)sums.n_paths : 0.0;
    return status;
}

/* The triples u - v - w that an edge u - w closes, with u < w and v among SET_BITS nodes. */
static size_t closed_triples(const tdf_graph *graph, size_t first_middle, node_set *neighbours)
{
    memset(neighbours, 0, graph->n_nodes * sizeof *neighbours);
    size_t end_middle = tdf_min_size(first_middle + SET_BITS, graph->n_nodes);
    for (size_t middle = first_middle; middle < end_middle; middle++)
        for (const tdf_arc *arc = tdf_first_arc(graph, middle), *end = tdf_end_arc(graph, middle);
             arc < end; arc++)
            if (arc->to != middle)
                add_node(&neighbours[arc->to], middle - first_middle);
    size_t closed = 0;
    for (size_t node = 0; node < graph->n_nodes; node++)
        for (const tdf_arc *arc = tdf_first_arc(graph, node), *end = tdf_end_arc(graph, node);
             arc < end; arc++) {
            if (arc->to <= node)
                continue;
            node_set common = neighbours[node];
            for (size_t i = 0; i < PAIRS; i++)
                common.pairs[i] &= neighbours[arc->to].pairs[i];
            closed += size_of(&common);
        }
    return closed;
}

static double connected_triples(const tdf_graph *graph)
{
    double triples = 0.0;
    for (size_t node = 0; node < graph->n_nodes; node++) {
        size_t degree = 0;
        for (const tdf_arc *arc = tdf_first_arc(graph, node), *end = tdf_end_arc(graph, node);
             arc < end; arc++)
            degree += arc->to != node;
        triples += (double)degree * ((double)degree - 1.0) / 2.0;
    }
    return triples;
}

tdafeat_status tdf_transitivity(tdafeat_context *context, const tdf_graph *graph,
                                double *transitivity)
{
    node_set *neighbours = tdf_allocate(context, graph->n_nodes, sizeof *neighbours);
    if (!neighbours)
        return TDAFEAT_ERR_MEMORY;
    double closed = 0.0;
    tdafeat_status status = TDAFEAT_OK;
    for (size_t first = 0; status == TDAFEAT_OK && first < graph->n_nodes; first += SET_BITS) {
        closed += (double)closed_triples(graph, first, neighbours);
        status = tdf_poll(context);
    }
    tdf_release(context, neighbours);
    *transitivity = closed > 0.0 ? closed / connected_triples(graph) : 0.0;
    return status;
}
