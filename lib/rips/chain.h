/* A sum of simplices over Z/p, from which the latest can be taken. */
#ifndef TDF_RIPS_CHAIN_H
#define TDF_RIPS_CHAIN_H

#include "rips/field.h"
#include "rips/link.h"

/* A simplex, oriented as its last edge (high end first) and then the other vertices ascending. */
typedef struct tdf_term {
    double measure;
    uint16_t coefficient;
    uint16_t n_vertices;
    uint32_t vertices[];
} tdf_term;

typedef TDF_ARRAY(tdf_term *) tdf_terms;

typedef struct tdf_heap_item {
    double measure;
    tdf_term *term;
} tdf_heap_item;

typedef struct tdf_chain {
    tdafeat_context *context;
    const tdf_graph *graph;
    uint32_t prime;
    size_t term_size;
    TDF_ARRAY(tdf_heap_item) heap; /* equal simplices are summed only as they reach the top */
    tdf_time expires;              /* when the first vertex that took part leaves */
    int64_t allowance;             /* goes down by one for each term pushed */

    TDF_ARRAY(char *) slabs; /* terms never move */
    size_t n_terms_made;
    tdf_term *spare;
} tdf_chain;

void tdf_chain_init(tdf_chain *chain, tdafeat_context *context, const tdf_graph *graph,
                    size_t prime, size_t max_vertices);
void tdf_chain_release(tdf_chain *chain);

/* Also takes back every term. */
void tdf_chain_clear(tdf_chain *chain);

/* A term that is not yet in the chain, or NULL if memory ran out. */
tdf_term *tdf_chain_copy_term(tdf_chain *chain, const tdf_term *term);
void tdf_chain_discard_term(tdf_chain *chain, tdf_term *term);

tdafeat_status tdf_chain_push(tdf_chain *chain, tdf_term *term);

/* Adds a clique that is oriented as written. */
tdafeat_status tdf_chain_add_simplex(tdf_chain *chain, const uint32_t *vertices, size_t count,
                                     uint32_t coefficient);

/* Adds `factor` times the `count` terms at `terms`, which are term_size apart. */
tdafeat_status tdf_chain_add_multiple(tdf_chain *chain, const void *terms, size_t count,
                                      uint32_t factor);

/* Moves the terms of the latest edge that has any to the end of `terms`; none if the chain is 0. */
tdafeat_status tdf_chain_pop_edge(tdf_chain *chain, tdf_terms *terms);

/* Sums equal simplices in a list, and drops those that cancel. */
void tdf_chain_combine(tdf_chain *chain, tdf_terms *terms);

/* Puts the vertices after the last edge back in order, changing the sign to match. */
void tdf_chain_reorient(const tdf_chain *chain, tdf_term *term);

static inline void tdf_chain_depend_on(tdf_chain *chain, uint32_t vertex)
{
    chain->expires = tdf_earlier(chain->expires, tdf_graph_leaves(chain->graph, vertex));
}

static inline bool tdf_same_simplex(const tdf_term *a, const tdf_term *b)
{
    bool same = a->n_vertices == b->n_vertices;
    for (size_t i = 0; same && i < a->n_vertices; i++)
        same = a->vertices[i] == b->vertices[i];
    return same;
}

static inline tdf_edge tdf_term_edge(const tdf_term *term)
{
    return (tdf_edge){term->measure, term->vertices[0], term->vertices[1]};
}

#endif
