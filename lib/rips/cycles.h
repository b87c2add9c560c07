/* A shortcut past the cocycles. If a cell's boundary can be moved down to a cycle whose latest
 * simplex started a living class, that class is the youngest in it, and dies. The cycle is kept: it
 * proves the same pair in later windows at no cost, for as long as its vertices stay. */
#ifndef TDF_RIPS_CYCLES_H
#define TDF_RIPS_CYCLES_H

#include "rips/cells.h"
#include "rips/flow.h"

/* Reduces the flow's chain until a living class leads it or none can, and makes it the cycle of a
 * cell. Leaves the cell without one if that takes more than the flow's allowance, or needs the
 * cycle of a cell that has none. No living class is older than `lowest`. */
tdafeat_status tdf_reduce_cycle(tdf_cells *cells, tdf_flow *flow, double lowest, uint32_t cell);

static inline bool tdf_cycle_is_kept(const tdf_cycle *cycle)
{
    return cycle->expires != 0;
}

/* A cell keeps its serial only while its link is unchanged, so it still leads the cycle. */
static inline bool tdf_cycle_leads_to_living_class(const tdf_cells *cells, const tdf_cycle *cycle)
{
    if (cycle->pivot == TDF_NO_CELL)
        return false;
    const tdf_cell *pivot = &cells->all.items[cycle->pivot];
    return pivot->serial == cycle->pivot_serial && pivot->killer == TDF_NO_CELL;
}

/* A cycle that exists before every living class was born is a boundary. */
static inline bool tdf_cycle_is_boundary(const tdf_cells *cells, const tdf_cycle *cycle,
                                         double lowest)
{
    return cycle->n_terms == 0 ||
           ((const tdf_term *)tdf_pool_at(&cells->pool, cycle->terms))->measure < lowest;
}

#endif
