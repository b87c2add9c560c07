/* A shortcut past the cocycles. If a cell's boundary can be moved down to a cycle whose latest
 * simplex started a living class, that class is the youngest in it, and dies. The cycle is kept: it
 * proves the same pair in later windows at no cost, for as long as its vertices stay. */
#ifndef TDF_RIPS_COLUMNS_H
#define TDF_RIPS_COLUMNS_H

#include "rips/cells.h"
#include "rips/flow.h"

/* Reduces the flow's chain until a living class leads it or none can, and makes it the column of a
 * cell. Leaves the cell without one if that takes more than the flow's allowance, or needs the
 * column of a cell that has none. No living class is older than `lowest`. */
tdafeat_status tdf_reduce_column(tdf_cells *cells, tdf_flow *flow, double lowest, uint32_t cell);

/* A cell keeps its serial only while its link is unchanged, so it still leads the cycle. */
static inline bool tdf_column_leads_to_living_class(const tdf_cells *cells,
                                                    const tdf_column *column)
{
    if (column->pivot == TDF_NO_CELL)
        return false;
    const tdf_cell *pivot = &cells->all.items[column->pivot];
    return pivot->serial == column->pivot_serial && pivot->killer == TDF_NO_CELL;
}

/* A cycle that exists before every living class was born is a boundary. */
static inline bool tdf_column_is_boundary(const tdf_cells *cells, const tdf_column *column,
                                          double lowest)
{
    return column->n_terms == 0 ||
           ((const tdf_term *)tdf_pool_at(&cells->pool, column->terms))->measure < lowest;
}

#endif
