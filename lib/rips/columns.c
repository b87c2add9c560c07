#include "rips/columns.h"

static tdafeat_status store_chain(tdf_cells *cells, tdf_flow *flow, tdf_column *column)
{
    tdf_chain *chain = &flow->chain;
    tdf_terms *terms = flow->levels;
    while (chain->heap.count > 0)
        TDF_TRY(tdf_chain_pop_edge(chain, terms));
    size_t count = terms->count;
    terms->count = 0;
    if (count > 0)
        TDF_TRY(
            tdf_pool_take(&cells->pool, cells->context, count * chain->term_size, &column->terms));
    for (size_t i = 0; i < count; i++)
        memcpy((char *)tdf_pool_at(&cells->pool, column->terms) + i * chain->term_size,
               terms->items[i], chain->term_size);
    column->n_terms = (uint32_t)count;
    column->expires = chain->expires;
    return TDAFEAT_OK;
}

tdafeat_status tdf_reduce_column(tdf_cells *cells, tdf_flow *flow, double lowest, uint32_t cell)
{
    tdf_chain *chain = &flow->chain;
    tdf_column *column = &cells->all.items[cell].column;
    tdf_pool_give_back(&cells->pool, column->terms);
    *column = (tdf_column){.pivot = TDF_NO_CELL};
    while (chain->heap.count > 0 && chain->heap.items[0].measure >= lowest) {
        if (chain->allowance < 0)
            return TDAFEAT_OK;
        const tdf_term *leading = NULL;
        TDF_TRY(tdf_flow_one_edge(flow, &leading));
        if (!leading)
            continue;
        uint32_t pivot = tdf_cells_find(cells, leading), killer = cells->all.items[pivot].killer;
        if (killer == TDF_NO_CELL) {
            column->pivot = pivot;
            column->pivot_serial = cells->all.items[pivot].serial;
            column->pivot_coefficient = leading->coefficient;
            break;
        }
        const tdf_column *earlier = &cells->all.items[killer].column;
        if (earlier->expires == 0)
            return TDAFEAT_OK;
        uint32_t factor =
            tdf_times(chain->prime - leading->coefficient,
                      tdf_inverse(earlier->pivot_coefficient, chain->prime), chain->prime);
        TDF_TRY(tdf_cells_add_column(cells, killer, factor, chain));
    }
    return store_chain(cells, flow, column);
}
