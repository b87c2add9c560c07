#include "rips/cocycles.h"

#include <math.h>

/* The era of a node whose parts are not all living classes yet. */
#define UNRESOLVED UINT32_MAX

static tdafeat_context *context_of(const tdf_cocycles *cocycles)
{
    return cocycles->cells->context;
}

void tdf_cocycles_release(tdf_cocycles *cocycles)
{
    if (!cocycles->cells)
        return;
    tdafeat_context *context = context_of(cocycles);
    tdf_release(context, cocycles->nodes.items);
    tdf_release(context, cocycles->table.items);
    tdf_release(context, cocycles->pool.words.items);
    tdf_release(context, cocycles->parts.items);
    tdf_release(context, cocycles->stack.items);
}

void tdf_cocycles_clear(tdf_cocycles *cocycles)
{
    if (cocycles->nodes.count > 0)
        tdf_pool_clear(&cocycles->pool);
    cocycles->nodes.count = 0;
    cocycles->table.count = 0;
    cocycles->era = 1;
}

static const tdf_term *term_of(const tdf_cocycles *cocycles, uint32_t node)
{
    return tdf_pool_at(&cocycles->pool, cocycles->nodes.items[node].term);
}

static tdf_part *parts_of(const tdf_cocycles *cocycles, const tdf_node *node)
{
    return tdf_pool_at(&cocycles->pool, node->parts);
}

static uint32_t hash_of(const tdf_term *term)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < term->n_vertices; i++)
        hash = (hash + term->vertices[i] + 1) * 0x9e3779b97f4a7c15U;
    return (uint32_t)(hash >> 32);
}

/* Where a simplex is in the table, or belongs. */
static tdf_bucket *bucket_of(const tdf_cocycles *cocycles, const tdf_term *term, uint32_t hash)
{
    for (size_t place = hash;; place++) {
        tdf_bucket *bucket = &cocycles->table.items[place & (cocycles->table.count - 1)];
        if (bucket->node == TDF_NO_NODE ||
            (bucket->hash == hash && tdf_same_simplex(term_of(cocycles, bucket->node), term)))
            return bucket;
    }
}

static tdafeat_status grow_table(tdf_cocycles *cocycles)
{
    size_t size = tdf_max_size(256, 4 * cocycles->table.count);
    TDF_TRY(TDF_RESERVE(context_of(cocycles), cocycles->table, size));
    cocycles->table.count = size;
    memset(cocycles->table.items, 0xff, size * sizeof(tdf_bucket));
    for (uint32_t node = 0; node < cocycles->nodes.count; node++) {
        uint32_t hash = hash_of(term_of(cocycles, node));
        *bucket_of(cocycles, term_of(cocycles, node), hash) = (tdf_bucket){hash, node};
    }
    return TDAFEAT_OK;
}

/* The pool runs out of handles before the nodes run out of numbers. */
static tdafeat_status find_node(tdf_cocycles *cocycles, const tdf_term *term, uint32_t *node)
{
    if (3 * cocycles->nodes.count >= 2 * cocycles->table.count)
        TDF_TRY(grow_table(cocycles));
    uint32_t hash = hash_of(term);
    tdf_bucket *bucket = bucket_of(cocycles, term, hash);
    if (bucket->node == TDF_NO_NODE) {
        size_t size = cocycles->flow->chain.term_size;
        tdf_node fresh = {.founder = TDF_NO_CELL};
        TDF_TRY(tdf_pool_take(&cocycles->pool, context_of(cocycles), size, &fresh.term));
        ((tdf_term *)memcpy(tdf_pool_at(&cocycles->pool, fresh.term), term, size))->coefficient = 1;
        TDF_TRY(TDF_APPEND(context_of(cocycles), cocycles->nodes, fresh));
        *bucket = (tdf_bucket){hash, (uint32_t)(cocycles->nodes.count - 1)};
    }
    *node = bucket->node;
    return TDAFEAT_OK;
}

/* Lists the terms of the chain as parts. On those before every living class all cocycles are 0. */
static tdafeat_status list_chain(tdf_cocycles *cocycles, double lowest)
{
    const tdf_chain *chain = &cocycles->flow->chain;
    cocycles->parts.count = 0;
    for (const tdf_heap_item *item = chain->heap.items;
         item < chain->heap.items + chain->heap.count; item++) {
        tdf_part part = {.coefficient = item->term->coefficient};
        if (item->measure < lowest)
            continue;
        TDF_TRY(find_node(cocycles, item->term, &part.node));
        TDF_TRY(TDF_APPEND(context_of(cocycles), cocycles->parts, part));
    }
    return TDAFEAT_OK;
}

/* The listed parts sum to a boundary, so one of them equals minus the rest: keeps just those. */
static void solve_for(tdf_cocycles *cocycles, uint32_t node)
{
    tdf_part *parts = cocycles->parts.items, *own = parts;
    while (own->node != node)
        own++;
    uint32_t prime = cocycles->flow->chain.prime;
    uint32_t factor = prime - tdf_inverse(own->coefficient, prime);
    *own = parts[--cocycles->parts.count];
    for (size_t i = 0; factor != 1 && i < cocycles->parts.count; i++)
        parts[i].coefficient = parts[i].coefficient * factor % prime;
}

static tdafeat_status adopt_listed_parts(tdf_cocycles *cocycles, uint32_t number, uint32_t era)
{
    tdf_node *node = &cocycles->nodes.items[number];
    size_t size = cocycles->parts.count * sizeof(tdf_part);
    tdf_pool_give_back(&cocycles->pool, node->parts);
    node->parts = 0;
    node->n_parts = (uint32_t)cocycles->parts.count;
    node->resolved_at = era;
    if (size == 0)
        return TDAFEAT_OK;
    TDF_TRY(tdf_pool_take(&cocycles->pool, context_of(cocycles), size, &node->parts));
    memcpy(parts_of(cocycles, node), cocycles->parts.items, size);
    return TDAFEAT_OK;
}

/* A critical simplex is a living class; or its class was ended by a kept cycle, which expresses it
 * in earlier simplices; or it ended a class itself, and is cleared, with no parts. */
static tdafeat_status expand_critical(tdf_cocycles *cocycles, uint32_t node, double lowest)
{
    uint32_t number = tdf_cells_find(cocycles->cells, term_of(cocycles, node));
    tdf_cell *cell = &cocycles->cells->all.items[number];
    cocycles->parts.count = 0;
    if (cell->bar != TDF_NO_BAR && cell->killer == TDF_NO_CELL) {
        cocycles->nodes.items[node].founder = number;
        cell->node = node;
    } else if (cell->bar != TDF_NO_BAR) {
        tdf_chain *chain = &cocycles->flow->chain;
        tdf_chain_clear(chain);
        TDF_TRY(tdf_cells_add_cycle(cocycles->cells, cell->killer, 1, chain));
        TDF_TRY(list_chain(cocycles, fmin(lowest, term_of(cocycles, node)->measure)));
        solve_for(cocycles, node);
    }
    return adopt_listed_parts(cocycles, node, UNRESOLVED);
}

/* Gives a simplex its first parts, all earlier than itself. */
static tdafeat_status expand(tdf_cocycles *cocycles, uint32_t node, double lowest)
{
    const tdf_term *term = term_of(cocycles, node), *critical = NULL;
    tdf_chain_clear(&cocycles->flow->chain);
    TDF_TRY(tdf_chain_add_multiple(&cocycles->flow->chain, term, 1, 1));
    TDF_TRY(tdf_flow_one_edge(cocycles->flow, &critical));
    if (critical && tdf_same_simplex(critical, term))
        return expand_critical(cocycles, node, lowest);
    TDF_TRY(list_chain(cocycles, lowest));
    return adopt_listed_parts(cocycles, node, UNRESOLVED);
}

static inline tdafeat_status add_to_sum(tdf_cocycles *cocycles, uint32_t number, uint32_t amount)
{
    tdf_node *node = &cocycles->nodes.items[number];
    uint32_t prime = cocycles->flow->chain.prime;
    if (node->sum == 0) {
        node->sum = 1;
        TDF_TRY(TDF_APPEND(context_of(cocycles), cocycles->parts, ((tdf_part){number, 0})));
    }
    node->sum += amount;
    node->sum -= node->sum > prime ? prime : 0;
    return TDAFEAT_OK;
}

/* Lists a sum of living classes and resolved nodes as a sum of living classes alone. */
static tdafeat_status substitute(tdf_cocycles *cocycles, const tdf_part *parts, size_t count)
{
    uint32_t prime = cocycles->flow->chain.prime;
    cocycles->parts.count = 0;
    for (const tdf_part *part = parts; part < parts + count; part++) {
        const tdf_node *node = &cocycles->nodes.items[part->node];
        if (node->founder != TDF_NO_CELL)
            TDF_TRY(add_to_sum(cocycles, part->node, part->coefficient));
        const tdf_part *inner = parts_of(cocycles, node);
        for (size_t i = 0; i < node->n_parts; i++)
            TDF_TRY(add_to_sum(cocycles, inner[i].node,
                               tdf_times(inner[i].coefficient, part->coefficient, prime)));
    }
    size_t kept = 0;
    for (size_t i = 0; i < cocycles->parts.count; i++) {
        uint32_t number = cocycles->parts.items[i].node;
        cocycles->parts.items[kept] = (tdf_part){number, cocycles->nodes.items[number].sum - 1};
        kept += cocycles->parts.items[kept].coefficient != 0;
        cocycles->nodes.items[number].sum = 0;
    }
    cocycles->parts.count = kept;
    return TDAFEAT_OK;
}

static inline bool is_resolved(const tdf_cocycles *cocycles, const tdf_node *node)
{
    return node->founder != TDF_NO_CELL || node->resolved_at == cocycles->era ||
           (node->resolved_at != 0 && node->n_parts == 0);
}

/* One step towards resolving the node on top of the stack. */
static tdafeat_status work_on_top(tdf_cocycles *cocycles, double lowest)
{
    size_t height = cocycles->stack.count;
    uint32_t number = cocycles->stack.items[height - 1];
    tdf_node *node = &cocycles->nodes.items[number];
    if (is_resolved(cocycles, node)) {
        cocycles->stack.count--;
        return TDAFEAT_OK;
    }
    if (node->resolved_at == 0)
        return expand(cocycles, number, lowest);
    const tdf_part *parts = parts_of(cocycles, node);
    bool all_alive = true;
    for (size_t i = 0; i < node->n_parts; i++) {
        const tdf_node *part = &cocycles->nodes.items[parts[i].node];
        all_alive &= part->founder != TDF_NO_CELL;
        if (!is_resolved(cocycles, part))
            TDF_TRY(TDF_APPEND(context_of(cocycles), cocycles->stack, parts[i].node));
    }
    if (all_alive)
        node->resolved_at = cocycles->era;
    if (all_alive || cocycles->stack.count > height)
        return TDAFEAT_OK;
    TDF_TRY(substitute(cocycles, parts, node->n_parts));
    return adopt_listed_parts(cocycles, number, cocycles->era);
}

/* Lists the values on the chain. */
static tdafeat_status evaluate(tdf_cocycles *cocycles, double lowest)
{
    tdf_part faces[TDAFEAT_MAX_HOMOLOGY + 2];
    TDF_TRY(list_chain(cocycles, lowest));
    size_t n_faces = cocycles->parts.count;
    cocycles->stack.count = 0;
    for (size_t i = 0; i < n_faces; i++) {
        faces[i] = cocycles->parts.items[i];
        TDF_TRY(TDF_APPEND(context_of(cocycles), cocycles->stack, faces[i].node));
    }
    while (cocycles->stack.count > 0) {
        TDF_TRY(tdf_matching_tick(cocycles->flow->matching));
        TDF_TRY(work_on_top(cocycles, lowest));
    }
    return substitute(cocycles, faces, n_faces);
}

tdafeat_status tdf_cocycles_pair(tdf_cocycles *cocycles, double lowest, uint32_t *victim)
{
    TDF_TRY(evaluate(cocycles, lowest));
    const tdf_cell *cells = cocycles->cells->all.items;
    *victim = TDF_NO_CELL;
    for (size_t i = 0; i < cocycles->parts.count; i++) {
        uint32_t founder = cocycles->nodes.items[cocycles->parts.items[i].node].founder;
        if (*victim == TDF_NO_CELL || cells[founder].bar > cells[*victim].bar)
            *victim = founder;
    }
    if (*victim == TDF_NO_CELL)
        return TDAFEAT_OK;
    uint32_t node = cells[*victim].node;
    cocycles->nodes.items[node].founder = TDF_NO_CELL;
    solve_for(cocycles, node);
    return adopt_listed_parts(cocycles, node, ++cocycles->era);
}

void tdf_cocycles_note_death(tdf_cocycles *cocycles, const tdf_cell *founder)
{
    if (founder->node == TDF_NO_NODE)
        return;
    tdf_node *node = &cocycles->nodes.items[founder->node];
    node->founder = TDF_NO_CELL;
    node->resolved_at = 0;
    cocycles->era++;
}
