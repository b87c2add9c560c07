#include "rips/flow.h"

tdafeat_status tdf_flow_init(tdf_flow *flow, tdf_matching *matching, size_t prime,
                             size_t max_dimension)
{
    tdafeat_context *context = matching->context;
    *flow = (tdf_flow){.matching = matching,
                       .levels = tdf_allocate_zeroed(context, max_dimension, sizeof(tdf_terms)),
                       .vertices = tdf_allocate(context, max_dimension + 1, sizeof(uint32_t))};
    tdf_chain_init(&flow->chain, context, matching->link.graph, prime, max_dimension + 1);
    if (!flow->levels || !flow->vertices)
        return TDAFEAT_ERR_MEMORY;
    flow->n_levels = max_dimension;
    return TDAFEAT_OK;
}

void tdf_flow_release(tdf_flow *flow)
{
    tdafeat_context *context = flow->chain.context;
    for (size_t depth = 0; depth < flow->n_levels; depth++)
        tdf_release(context, flow->levels[depth].items);
    tdf_release(context, flow->levels);
    tdf_release(context, flow->vertices);
    tdf_chain_release(&flow->chain);
}

/* Where a link vertex stands in a term, or 0 if it is not there. */
static size_t position_of(const tdf_term *term, uint32_t vertex)
{
    for (size_t i = 2; i < term->n_vertices; i++)
        if (term->vertices[i] == vertex)
            return i;
    return 0;
}

/* With an end of the edge replaced, the simplex belongs to an earlier edge. */
static tdafeat_status replace_end(tdf_flow *flow, const tdf_term *term, size_t end, uint32_t apex)
{
    for (size_t i = 0; i < term->n_vertices; i++)
        flow->vertices[i] = i == end ? apex : term->vertices[i];
    return tdf_chain_add_simplex(&flow->chain, flow->vertices, term->n_vertices, term->coefficient);
}

/* With the outsider of a level replaced by one placed earlier, it goes back to that level. */
static tdafeat_status replace_outsider(tdf_flow *flow, const tdf_term *term, size_t depth,
                                       uint32_t apex)
{
    tdf_term *replaced = tdf_chain_copy_term(&flow->chain, term);
    if (!replaced)
        return TDAFEAT_ERR_MEMORY;
    replaced->vertices[position_of(term, flow->matching->path[depth])] = apex;
    tdf_chain_reorient(&flow->chain, replaced);
    return TDF_APPEND(flow->chain.context, flow->levels[depth], replaced);
}

/* The terms left on a level lie in the star of its centre. Up to a boundary, a simplex is the sum
 * of its copies with one vertex replaced by the centre. The copies that keep the edge and the whole
 * path cancel, with the terms that already hold the centre, because the chain is a cycle. */
static tdafeat_status cone_off(tdf_flow *flow, size_t depth)
{
    const tdf_link *link = &flow->matching->link;
    uint32_t apex = tdf_link_vertex(link, flow->matching->levels[depth].centre);
    tdf_chain_depend_on(&flow->chain, apex);
    tdf_terms *terms = &flow->levels[depth];
    for (size_t i = 0; i < terms->count; i++) {
        tdf_term *term = terms->items[i];
        if (!position_of(term, apex)) {
            TDF_TRY(replace_end(flow, term, 0, apex));
            TDF_TRY(replace_end(flow, term, 1, apex));
            for (size_t above = 0; above < depth; above++)
                TDF_TRY(replace_outsider(flow, term, above, apex));
        }
        tdf_chain_discard_term(&flow->chain, term);
    }
    terms->count = 0;
    return TDAFEAT_OK;
}

/* Moves the terms that hold a vertex to the next level. */
static tdafeat_status pass_down(tdf_flow *flow, size_t depth, uint32_t vertex)
{
    tdf_terms *terms = &flow->levels[depth], *below = terms + 1;
    for (size_t i = terms->count; i-- > 0;)
        if (position_of(terms->items[i], vertex)) {
            TDF_TRY(TDF_APPEND(flow->chain.context, *below, terms->items[i]));
            terms->items[i] = terms->items[--terms->count];
        }
    tdf_chain_combine(&flow->chain, below);
    return TDAFEAT_OK;
}

/* Undoes the placing of the outsiders, last first, until the terms are all in the star. */
static tdafeat_status clear_level(tdf_flow *flow, size_t depth, const tdf_term **critical)
{
    tdf_matching *matching = flow->matching;
    tdf_level *level = &matching->levels[depth];
    TDF_TRY(tdf_matching_tick(matching));
    bool has_free_vertices = flow->levels[depth].items[0]->n_vertices > depth + 2;
    if (!has_free_vertices || !tdf_matching_place_star(matching, depth, false))
        return cone_off(flow, depth);

    tdf_matching_order_outsiders(matching, depth);
    memcpy(level->placed, level->members, matching->link.blocks.count * sizeof *level->placed);
    for (size_t i = level->n_outsiders; i-- > 0;) {
        size_t outsider = (uint32_t)level->outsiders[i];
        tdf_set_remove(level->placed, outsider);
        TDF_TRY(pass_down(flow, depth, tdf_link_vertex(&matching->link, outsider)));
        if (flow->levels[depth + 1].count == 0)
            continue;
        if (tdf_matching_descend(matching, depth, outsider))
            TDF_TRY(clear_level(flow, depth + 1, critical));
        else
            *critical = flow->levels[depth + 1].items[0];
        if (*critical)
            return TDAFEAT_OK;
    }
    if (depth > 0 || level->n_outsiders > 0)
        tdf_chain_combine(&flow->chain, &flow->levels[depth]);
    return cone_off(flow, depth);
}

static tdafeat_status return_terms_to_chain(tdf_flow *flow)
{
    for (tdf_terms *terms = flow->levels; terms < flow->levels + flow->n_levels; terms++)
        while (terms->count > 0)
            TDF_TRY(tdf_chain_push(&flow->chain, terms->items[--terms->count]));
    return TDAFEAT_OK;
}

tdafeat_status tdf_flow_one_edge(tdf_flow *flow, const tdf_term **critical)
{
    tdf_terms *top = flow->levels;
    *critical = NULL;
    TDF_TRY(tdf_matching_tick(flow->matching));
    TDF_TRY(tdf_chain_pop_edge(&flow->chain, top));
    if (top->count == 0)
        return TDAFEAT_OK;
    if (tdf_matching_start(flow->matching, tdf_term_edge(top->items[0])))
        TDF_TRY(clear_level(flow, 0, critical));
    else
        *critical = top->items[0];
    return *critical ? return_terms_to_chain(flow) : TDAFEAT_OK;
}
