#include <math.h>

#include "baselines/graph.h"

static const double LEAST_GAIN = 1e-12;
static const size_t NONE = SIZE_MAX;

/* The state of one level. Each array has an entry for each node, or for each community. */
typedef struct level {
    const tdf_graph *graph;
    double total_weight;
    size_t *community;
    double *strength;
    double *community_strength;
    /* The weight of some arcs into each community: 0, but for those listed in `linked`. */
    double *link;
    size_t *linked;
    /* For contracting: each community's new label, and lists of the members of each label. */
    size_t *label, *first_member, *next_member;
} level;

enum {
    REAL_ARRAYS = 3,
    INDEX_ARRAYS = 5
};

/* Adds a node's arcs to the links, its loop too if `with_loop`; gives the new number listed.
 * Weights are positive, so a link of 0 marks a community that is not listed yet. */
static inline size_t add_links(const level *state, size_t node, bool with_loop, size_t n_linked)
{
    const tdf_graph *graph = state->graph;
    for (const tdf_arc *arc = tdf_first_arc(graph, node), *end = tdf_end_arc(graph, node);
         arc < end; arc++) {
        if (!with_loop && arc->to == node)
            continue;
        size_t community = state->community[arc->to];
        state->linked[n_linked] = community;
        n_linked += !(state->link[community] > 0.0);
        state->link[community] += arc->weight;
    }
    return n_linked;
}

static void start_level(level *state, const tdf_graph *graph)
{
    state->graph = graph;
    for (size_t node = 0; node < graph->n_nodes; node++) {
        double strength = 0.0;
        for (const tdf_arc *arc = tdf_first_arc(graph, node), *end = tdf_end_arc(graph, node);
             arc < end; arc++)
            strength += arc->weight;
        state->community[node] = node;
        state->strength[node] = state->community_strength[node] = strength;
    }
}

/* Puts a node in the adjacent community that gains most; says whether that is a move. */
static bool place_node(const level *state, size_t node)
{
    size_t n_linked = add_links(state, node, false, 0);
    size_t home = state->community[node], best = home;
    double share = state->strength[node] / state->total_weight;
    state->community_strength[home] -= state->strength[node];
    double home_gain = state->link[home] - share * state->community_strength[home];
    double best_gain = -INFINITY;
    for (size_t i = 0; i < n_linked; i++) {
        size_t other = state->linked[i];
        double gain = state->link[other] - share * state->community_strength[other];
        bool better = (gain > best_gain) | ((gain >= best_gain) & (other < best));
        best = better ? other : best;
        best_gain = gain > best_gain ? gain : best_gain;
        state->link[other] = 0.0;
    }
    if (best_gain - home_gain <= LEAST_GAIN)
        best = home;
    state->community[node] = best;
    state->community_strength[best] += state->strength[node];
    return best != home;
}

static bool sweep(const level *state)
{
    bool moved = false;
    for (size_t node = 0; node < state->graph->n_nodes; node++)
        moved |= place_node(state, node);
    return moved;
}

/* Numbers the communities by first appearance and lists their members; gives their number. */
static size_t relabel(level *state)
{
    size_t n_nodes = state->graph->n_nodes, n_labels = 0;
    for (size_t node = 0; node < n_nodes; node++)
        state->label[node] = state->first_member[node] = NONE;
    for (size_t node = 0; node < n_nodes; node++) {
        size_t *label = &state->label[state->community[node]];
        if (*label == NONE)
            *label = n_labels++;
        state->community[node] = *label;
    }
    for (size_t node = n_nodes; node-- > 0;) {
        state->next_member[node] = state->first_member[state->community[node]];
        state->first_member[state->community[node]] = node;
    }
    return n_labels;
}

/* Makes each community one node, with a loop for the weight inside it. */
static tdafeat_status contract(tdafeat_context *context, level *state, tdf_graph *contracted)
{
    const tdf_graph *graph = state->graph;
    size_t n_labels = relabel(state);
    TDF_TRY(tdf_graph_begin(context, contracted, n_labels));
    TDF_TRY(TDF_RESERVE(context, contracted->arcs, graph->arcs.count));
    for (size_t label = 0; label < n_labels; label++) {
        size_t n_linked = 0;
        for (size_t node = state->first_member[label]; node != NONE;
             node = state->next_member[node])
            n_linked = add_links(state, node, true, n_linked);
        for (size_t i = 0; i < n_linked; i++) {
            size_t other = state->linked[i];
            contracted->arcs.items[contracted->arcs.count++] = (tdf_arc){other, state->link[other]};
            state->link[other] = 0.0;
        }
        tdf_graph_end_node(contracted);
    }
    return TDAFEAT_OK;
}

/* With each node a community of its own. */
static double modularity(const level *state)
{
    const tdf_graph *graph = state->graph;
    double sum = 0.0;
    for (size_t node = 0; node < graph->n_nodes; node++) {
        for (const tdf_arc *arc = tdf_first_arc(graph, node), *end = tdf_end_arc(graph, node);
             arc < end; arc++)
            if (arc->to == node)
                sum += arc->weight / state->total_weight;
        double share = state->strength[node] / state->total_weight;
        sum -= share * share;
    }
    return sum;
}

static tdafeat_status climb_levels(tdafeat_context *context, level *state, tdf_graph *graph,
                                   tdf_graph *spare, tdf_partition *partition)
{
    for (start_level(state, graph); sweep(state); start_level(state, graph)) {
        do
            TDF_TRY(tdf_poll(context));
        while (sweep(state));
        TDF_TRY(contract(context, state, spare));
        tdf_graph *finer = graph;
        graph = spare;
        spare = finer;
    }
    *partition = (tdf_partition){graph->n_nodes, modularity(state)};
    return TDAFEAT_OK;
}

tdafeat_status tdf_louvain(tdafeat_context *context, tdf_graph *graph, tdf_graph *spare,
                           tdf_partition *partition)
{
    size_t room = graph->n_nodes + 1; /* add_links() writes one past its list */
    double *reals = tdf_allocate_zeroed(context, room, REAL_ARRAYS * sizeof *reals);
    size_t *indices = tdf_allocate(context, room, INDEX_ARRAYS * sizeof *indices);
    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    if (reals && indices) {
        level state = {.total_weight = tdf_total_weight(graph),
                       .strength = reals,
                       .community_strength = reals + room,
                       .link = reals + 2 * room,
                       .community = indices,
                       .linked = indices + room,
                       .label = indices + 2 * room,
                       .first_member = indices + 3 * room,
                       .next_member = indices + 4 * room};
        status = climb_levels(context, &state, graph, spare, partition);
    }
    tdf_release(context, reals);
    tdf_release(context, indices);
    return status;
}
