/* The network simplex method, on a network that is never written out. Mass leaves the first
 * diagram's bars, the sources, for the second's, the sinks; the diagonal gives and takes any amount
 * and is the root of the spanning tree. A search of the sinks finds each arc worth bringing in. */
#include "descriptors/matching.h"

#include <float.h>

/* The nodes are numbered: the diagonal, the sinks in the order of their search tree, the sources.
 */
enum {
    DIAGONAL = 0,
    NO_NODE = 0
};

/* With its arc to the parent, which points up from a source and down to a sink. */
typedef struct tdf_flow_node {
    double cost;
    double potential; /* the two ends of a tree arc add up to its cost */
    double error;     /* bounds the rounding in the potential */
    uint32_t flow;
    uint32_t depth;
    uint32_t parent, first_child, next, previous;
} flow_node;

typedef struct network {
    flow_node *nodes;
    uint32_t n_sinks, n_nodes;
    const tdf_site *sinks, *sources;
    tdf_bar_tree *tree;
    const tdf_tree_searches *searches;
    tdf_tariff tariff;
    double dearest;
} network;

typedef struct arc {
    uint32_t from, to;
    double saving;
} arc;

static bool is_source(const network *net, uint32_t node)
{
    return node > net->n_sinks;
}

static const tdf_site *site_of(const network *net, uint32_t node)
{
    return is_source(net, node) ? &net->sources[node - net->n_sinks - 1] : &net->sinks[node - 1];
}

static double cost_of(const network *net, uint32_t from, uint32_t to)
{
    if (from != DIAGONAL && to != DIAGONAL)
        return tdf_cost(net->tariff, tdf_gap(site_of(net, from)->bar, site_of(net, to)->bar));
    double gap = tdf_gap_to_diagonal(site_of(net, from == DIAGONAL ? to : from)->bar);
    return tdf_lesser(tdf_cost(net->tariff, gap), net->dearest);
}

/* Arcs are priced against this, so one that seems to save really does, and the method ends. */
static double sure_potential(const flow_node *node)
{
    return node->potential - node->error;
}

static void attach(flow_node *nodes, uint32_t node, uint32_t parent)
{
    uint32_t next = nodes[parent].first_child;
    nodes[node].parent = parent;
    nodes[node].previous = NO_NODE;
    nodes[node].next = next;
    nodes[next].previous = node; /* harmless if there is none: the root's is never read */
    nodes[parent].first_child = node;
}

static void detach(flow_node *nodes, uint32_t node)
{
    uint32_t previous = nodes[node].previous, next = nodes[node].next;
    if (previous == NO_NODE)
        nodes[nodes[node].parent].first_child = next;
    else
        nodes[previous].next = next;
    nodes[next].previous = previous;
}

static void update_subtree(network *net, uint32_t top)
{
    flow_node *nodes = net->nodes;
    for (uint32_t at = top;;) {
        flow_node *node = &nodes[at];
        const flow_node *parent = &nodes[node->parent];
        node->depth = parent->depth + 1;
        node->potential = node->cost - parent->potential;
        node->error = parent->error + 2 * DBL_EPSILON * fabs(node->potential);
        if (!is_source(net, at))
            tdf_bar_tree_set_prize(net->tree, at - 1, sure_potential(node));
        if (node->first_child != NO_NODE) {
            at = node->first_child;
            continue;
        }
        while (at != top && nodes[at].next == NO_NODE)
            at = nodes[at].parent;
        if (at == top)
            return;
        at = nodes[at].next;
    }
}

/* The cycle that an arc closes, and where it is cut. */
typedef struct cycle {
    uint32_t apex;
    uint32_t leaving;
    uint32_t amount;
    bool leaves_above_source;
} cycle;

/* Of the arcs that run dry, the last one on the way round from the apex leaves. That keeps the tree
 * strongly feasible, which rules out cycling (Cunningham). */
static cycle find_cycle(const network *net, arc entering)
{
    const flow_node *nodes = net->nodes;
    uint32_t from = entering.from, to = entering.to;
    uint32_t dry_from = NO_NODE, dry_to = NO_NODE, least_from = UINT32_MAX, least_to = UINT32_MAX;
    while (from != to) {
        if (nodes[from].depth > nodes[to].depth) {
            if (is_source(net, from) && nodes[from].flow < least_from)
                least_from = nodes[dry_from = from].flow;
            from = nodes[from].parent;
        } else {
            if (!is_source(net, to) && nodes[to].flow <= least_to)
                least_to = nodes[dry_to = to].flow;
            to = nodes[to].parent;
        }
    }
    return least_from < least_to ? (cycle){from, dry_from, least_from, true}
                                 : (cycle){from, dry_to, least_to, false};
}

static void pivot(network *net, arc entering)
{
    flow_node *nodes = net->nodes;
    cycle loop = find_cycle(net, entering);
    if (loop.amount > 0) {
        for (uint32_t at = entering.from; at != loop.apex; at = nodes[at].parent)
            nodes[at].flow += is_source(net, at) ? -loop.amount : loop.amount;
        for (uint32_t at = entering.to; at != loop.apex; at = nodes[at].parent)
            nodes[at].flow += is_source(net, at) ? loop.amount : -loop.amount;
    }
    /* The branch that is cut off hangs from the new arc, so the path between the two turns over. */
    uint32_t top = loop.leaves_above_source ? entering.from : entering.to;
    uint32_t parent = loop.leaves_above_source ? entering.to : entering.from;
    flow_node above = {.cost = cost_of(net, entering.from, entering.to), .flow = loop.amount};
    for (uint32_t at = top; parent != loop.leaving;) {
        flow_node old = nodes[at];
        detach(nodes, at);
        attach(nodes, at, parent);
        nodes[at].cost = above.cost;
        nodes[at].flow = above.flow;
        above = old;
        parent = at;
        at = old.parent;
    }
    update_subtree(net, top);
}

/* Replaces `best` by this node's best arc, if that saves more. */
static void price(const network *net, uint32_t node, arc *best)
{
    double potential = sure_potential(&net->nodes[node]);
    double saving = potential - cost_of(net, node, DIAGONAL);
    if (saving > best->saving)
        *best =
            is_source(net, node) ? (arc){node, DIAGONAL, saving} : (arc){DIAGONAL, node, saving};
    if (!is_source(net, node))
        return;
    double least = potential - best->saving;
    size_t sink =
        net->searches->best_bargain(net->tree, net->tariff, site_of(net, node)->bar, &least);
    if (sink != TDF_NO_BAR)
        *best = (arc){node, (uint32_t)sink + 1, potential - least};
}

static bool coprime(uint64_t a, uint64_t b)
{
    return b == 0 ? a == 1 : coprime(b, a % b);
}

/* Goes round the nodes until none has an arc that saves. Neighbours in turn would hand the same
 * mass along from one to the next, in several times the pivots, so it goes in golden strides. */
static tdafeat_status optimise(tdafeat_context *context, network *net)
{
    enum {
        NODES_FOR_A_PIVOT = 2,
        NODES_BETWEEN_POLLS = 1024
    };
    size_t n_bars = net->n_nodes - 1, stride = (size_t)(0.618 * (double)n_bars);
    while (!coprime(n_bars, stride))
        stride++;
    size_t until_tightening = 1;
    for (bool improved = true; improved;) {
        improved = false;
        arc best = {0};
        for (size_t left = n_bars, bar = 0; left-- > 0;) {
            bar += bar + stride < n_bars ? stride : stride - n_bars;
            price(net, (uint32_t)bar + 1, &best);
            if (best.saving > 0 && left % NODES_FOR_A_PIVOT == 0) {
                pivot(net, best);
                best = (arc){0};
                improved = true;
            }
            if (--until_tightening == 0) {
                tdf_bar_tree_tighten(net->tree);
                until_tightening = 32 + n_bars / 32;
            }
            if (left % NODES_BETWEEN_POLLS == 0)
                TDF_TRY(tdf_poll(context));
        }
    }
    return TDAFEAT_OK;
}

static void merge_repeats(tdf_sites *sites)
{
    size_t n_kept = 0;
    for (size_t i = 0; i < sites->count; i++) {
        tdf_site site = sites->items[i];
        if (n_kept > 0 && !tdf_bar_before(&sites->items[n_kept - 1].bar, &site.bar))
            sites->items[n_kept - 1].mass += site.mass;
        else
            sites->items[n_kept++] = site;
    }
    sites->count = n_kept;
}

tdafeat_status tdf_transport(tdf_matcher *matcher, tdf_tariff tariff, double ceiling, double *out)
{
    tdafeat_context *context = matcher->context;
    tdf_sites *sources = &matcher->sides[0], *sinks = &matcher->sides[1];
    size_t n_bars = sources->count + sinks->count;
    if (n_bars >= UINT32_MAX)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%zu bars are too many to match", n_bars);
    merge_repeats(sources);
    merge_repeats(sinks);
    size_t n_nodes = 1 + sinks->count + sources->count;
    TDF_TRY(TDF_RESERVE(context, matcher->flow, n_nodes));
    TDF_TRY(tdf_bar_tree_build(context, &matcher->trees[0], sinks));
    network net = {.nodes = memset(matcher->flow.items, 0, n_nodes * sizeof(flow_node)),
                   .n_sinks = (uint32_t)sinks->count,
                   .n_nodes = (uint32_t)n_nodes,
                   .sinks = sinks->items,
                   .sources = sources->items,
                   .tree = &matcher->trees[0],
                   .searches = matcher->searches,
                   .tariff = tariff,
                   /* No best matching pays this much for one bar, and more would cost precision. */
                   .dearest = 2 * ceiling * (double)n_bars};
    for (uint32_t node = 1; node < n_nodes; node++) {
        net.nodes[node].cost = cost_of(&net, node, DIAGONAL);
        net.nodes[node].flow = (uint32_t)site_of(&net, node)->mass;
        attach(net.nodes, node, DIAGONAL);
        update_subtree(&net, node);
    }
    TDF_TRY(optimise(context, &net));
    *out = 0;
    for (uint32_t node = 1; node < n_nodes; node++)
        *out += net.nodes[node].cost * net.nodes[node].flow;
    return TDAFEAT_OK;
}
