#include "rips/cycles.h"

static tdafeat_status store_chain(tdf_cells *cells, tdf_flow *flow, tdf_cycle *cycle)
{
    tdf_chain *chain = &flow->chain;
    tdf_terms *terms = flow->levels;
    while (chain->heap.count > 0)
        TDF_TRY(tdf_chain_pop_edge(chain, terms));
    size_t count = terms->count;
    terms->count = 0;
    if (count > 0)
        TDF_TRY(
            tdf_pool_take(&cells->pool, cells->context, count * chain->term_size, &cycle->terms));
    for (size_t i = 0; i < count; i++)
        memcpy((char *)tdf_pool_at(&cells->pool, cycle->terms) + i * chain->term_size,
               terms->items[i], chain->term_size);
    cycle->n_terms = (uint32_t)count;
    cycle->expires = chain->expires;
    return TDAFEAT_OK;
}

tdafeat_status tdf_reduce_cycle(tdf_cells *cells, tdf_flow *flow, double lowest, uint32_t cell)
{
    tdf_chain *chain = &flow->chain;
    tdf_cycle *cycle = &cells->all.items[cell].cycle;
    tdf_pool_give_back(&cells->pool, cycle->terms);
    *cycle = (tdf_cycle){.pivot = TDF_NO_CELL};
    while (chain->heap.count > 0 && chain->heap.items[0].measure >= lowest) {
        if (chain->allowance < 0)
            return TDAFEAT_OK;
        const tdf_term *leading = NULL;
        TDF_TRY(tdf_flow_one_edge(flow, &leading));
        if (!leading)
            continue;
        uint32_t pivot = tdf_cells_find(cells, leading), killer = cells->all.items[pivot].killer;
        if (killer == TDF_NO_CELL) {
            cycle->pivot = pivot;
            cycle->pivot_serial = cells->all.items[pivot].serial;
            cycle->pivot_coefficient = leading->coefficient;
            break;
        }
        const tdf_cycle *earlier = &cells->all.items[killer].cycle;
        if (!tdf_cycle_is_kept(earlier))
            return TDAFEAT_OK;
        uint32_t factor =
            tdf_times(chain->prime - leading->coefficient,
                      tdf_inverse(earlier->pivot_coefficient, chain->prime), chain->prime);
        TDF_TRY(tdf_cells_add_cycle(cells, killer, factor, chain));
    }
    return store_chain(cells, flow, cycle);
}
