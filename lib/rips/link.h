/* The link of an edge uv: the points x for which ux and vx both come before uv, joined by the edges
 * that come before uv. The simplices that enter the filtration with uv are uv joined to the cliques
 * of this graph, so it alone says what uv does to homology.
 *
 * Members are known by their place, a bit in the link's sets. Adjacency is computed on demand. */
#ifndef TDF_RIPS_LINK_H
#define TDF_RIPS_LINK_H

#include "core/memory.h"
#include "rips/kernels.h"

typedef struct tdf_link tdf_link;
typedef struct tdf_graph tdf_graph;

/* Steps of a slider. A point or a fact expires at the first time at which it no longer holds. */
typedef int32_t tdf_time;
#define TDF_FOREVER INT32_MAX

/* What the matching and the reducer need from a filtered graph, dense or sparse. */
struct tdf_graph {
    /* Fills in the members, scores and centre of link->edge. */
    void (*load_link)(const tdf_graph *graph, tdf_link *link);
    void (*load_neighbours)(const tdf_graph *graph, tdf_link *link, size_t place, uint64_t *set);
    /* The last edge of a clique. */
    tdf_edge (*last_edge)(const tdf_graph *graph, const uint32_t *vertices, size_t count);

    size_t n_vertices;
    size_t link_blocks;     /* the most that a link can need */
    const tdf_time *leaves; /* when each vertex does; NULL unless the graph slides */
    tdf_time now;
};

static inline tdf_time tdf_graph_leaves(const tdf_graph *graph, uint32_t vertex)
{
    return graph->leaves ? graph->leaves[vertex] : TDF_FOREVER;
}

static inline tdf_time tdf_earlier(tdf_time a, tdf_time b)
{
    return a < b ? a : b;
}

static inline tdf_time tdf_graph_edge_leaves(const tdf_graph *graph, uint32_t a, uint32_t b)
{
    return tdf_earlier(tdf_graph_leaves(graph, a), tdf_graph_leaves(graph, b));
}

struct tdf_link {
    const tdf_graph *graph;
    const tdf_kernels *kernels;
    tdf_edge edge; /* its measure may be TDF_UNMEASURED; see tdf_link_edge() */
    uint16_t key;
    tdf_link_blocks blocks;   /* the link is empty if there are none */
    const uint32_t *vertices; /* at each place; NULL if places follow the slots of the blocks */
    uint16_t *scores;         /* low for central members; any scores would be correct */
    size_t centre;            /* the first place with the least score */

    uint64_t *known;     /* the places whose neighbours are cached */
    uint32_t *cached_at; /* where, for each of them */
    uint64_t *cache;
    size_t cache_used;
    size_t cache_size;
};

tdafeat_status tdf_link_init(tdf_link *link, tdafeat_context *context, const tdf_graph *graph);
void tdf_link_release(tdf_link *link, tdafeat_context *context);

static inline bool tdf_set_has(const uint64_t *set, size_t place)
{
    return set[place / TDF_BLOCK] >> place % TDF_BLOCK & 1;
}

static inline void tdf_set_add(uint64_t *set, size_t place)
{
    set[place / TDF_BLOCK] |= (uint64_t)1 << place % TDF_BLOCK;
}

static inline void tdf_set_remove(uint64_t *set, size_t place)
{
    set[place / TDF_BLOCK] &= ~((uint64_t)1 << place % TDF_BLOCK);
}

static inline size_t tdf_first_place(size_t block, uint64_t word)
{
    return block * TDF_BLOCK + (size_t)__builtin_ctzll(word);
}

static inline void tdf_link_forget_neighbours(tdf_link *link)
{
    memset(link->known, 0, link->blocks.count * sizeof *link->known);
    link->cache_used = 0;
}

static inline void tdf_link_load(tdf_link *link, tdf_edge edge)
{
    link->edge = edge;
    link->graph->load_link(link->graph, link);
    tdf_link_forget_neighbours(link);
}

/* Few links need their edge's measure, and in many dimensions it costs more than the link. */
#define TDF_UNMEASURED (-1.0)

static inline tdf_edge tdf_link_edge(tdf_link *link)
{
    if (link->edge.measure == TDF_UNMEASURED)
        link->edge =
            link->graph->last_edge(link->graph, (uint32_t[]){link->edge.high, link->edge.low}, 2);
    return link->edge;
}

static inline uint32_t tdf_link_vertex(const tdf_link *link, size_t place)
{
    if (link->vertices)
        return link->vertices[place];
    return link->blocks.starts[place / TDF_BLOCK] + (uint32_t)(place % TDF_BLOCK);
}

/* The members adjacent to one, itself left out. Valid until the next call. */
static inline const uint64_t *tdf_link_neighbours(tdf_link *link, size_t place)
{
    if (!tdf_set_has(link->known, place)) {
        if (link->cache_used + link->blocks.count > link->cache_size)
            tdf_link_forget_neighbours(link);
        link->graph->load_neighbours(link->graph, link, place, link->cache + link->cache_used);
        link->cached_at[place] = (uint32_t)link->cache_used;
        link->cache_used += link->blocks.count;
        tdf_set_add(link->known, place);
    }
    return link->cache + link->cached_at[place];
}

/* The most central member of a set that is not empty. */
static inline size_t tdf_link_centre_of(const tdf_link *link, const uint64_t *set)
{
    return link->kernels->least_in_set(link->scores, set, link->blocks.count);
}

#endif
