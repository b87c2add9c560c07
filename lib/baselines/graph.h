/* Weighted graphs as adjacency lists, and the measures that NetF takes of them. A graph keeps its
 * memory from one window to the next. */
#ifndef TDF_BASELINES_GRAPH_H
#define TDF_BASELINES_GRAPH_H

#include "core/memory.h"

typedef struct tdf_arc {
    size_t to;
    double weight;
} tdf_arc;

/* An undirected edge is an arc each way; a loop is one arc. All zeros is an empty graph. */
typedef struct tdf_graph {
    size_t n_nodes;
    TDF_ARRAY(size_t) starts; /* node v has the arcs from starts[v] up to starts[v + 1] */
    TDF_ARRAY(tdf_arc) arcs;
} tdf_graph;

static inline const tdf_arc *tdf_first_arc(const tdf_graph *graph, size_t node)
{
    return graph->arcs.items + graph->starts.items[node];
}

static inline const tdf_arc *tdf_end_arc(const tdf_graph *graph, size_t node)
{
    return tdf_first_arc(graph, node + 1);
}

/* Starts a graph anew. For each node in turn, append its arcs and call tdf_graph_end_node(). */
tdafeat_status tdf_graph_begin(tdafeat_context *context, tdf_graph *graph, size_t n_nodes);

static inline void tdf_graph_end_node(tdf_graph *graph)
{
    graph->starts.items[++graph->n_nodes] = graph->arcs.count;
}

/* Makes `both_ways` of the arcs of `one_way`, which has no loop, and their reverses. */
tdafeat_status tdf_graph_mirror(tdafeat_context *context, const tdf_graph *one_way,
                                tdf_graph *both_ways);

void tdf_graph_release(tdafeat_context *context, tdf_graph *graph);

/* The sum of the weights of all arcs. */
double tdf_total_weight(const tdf_graph *graph);

/* The mean number of arcs on a shortest path, over the ordered pairs of distinct nodes that have
 * one; 0 if none has. */
tdafeat_status tdf_mean_path_length(tdafeat_context *context, const tdf_graph *graph,
                                    double *length);

/* Three times the triangles over the connected triples of an undirected graph, ignoring loops; 0 if
 * there is no triple. */
tdafeat_status tdf_transitivity(tdafeat_context *context, const tdf_graph *graph,
                                double *transitivity);

typedef struct tdf_partition {
    size_t n_communities;
    double modularity;
} tdf_partition;

/* Louvain's communities (Blondel and others, 2008) of an undirected graph that has an arc. Nodes
 * are visited in order, so the result is the same every time. `graph` and `spare` are overwritten.
 */
tdafeat_status tdf_louvain(tdafeat_context *context, tdf_graph *graph, tdf_graph *spare,
                           tdf_partition *partition);

#endif
