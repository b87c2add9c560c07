/* The critical cells, each with what the reducer last learnt about its boundary. */
#ifndef TDF_RIPS_CELLS_H
#define TDF_RIPS_CELLS_H

#include "rips/chain.h"
#include "rips/classify.h"
#include "rips/pool.h"

#define TDF_NO_CELL UINT32_MAX
#define TDF_NO_BAR UINT32_MAX
#define TDF_NO_NODE UINT32_MAX

/* A cycle that differs from a cell's boundary by the boundary of earlier simplices. That stays true
 * while their vertices remain, whatever else enters or leaves the window. */
typedef struct tdf_cycle {
    tdf_time expires; /* 0 if there is no cycle yet */
    tdf_pooled terms; /* latest first */
    uint32_t n_terms;
    uint32_t pivot; /* the critical cell that leads the cycle, if one is known */
    uint64_t pivot_serial;
    uint16_t pivot_coefficient;
} tdf_cycle;

typedef struct tdf_cell {
    uint64_t serial; /* tells a cell from a later one with its number; 0 while that is unused */
    /* In this sweep: the bar that it started, the cell that ended that, and its cocycle's node. */
    uint32_t bar;
    uint32_t killer;
    uint32_t node;
    uint32_t sibling;    /* the next cell of the same edge */
    tdf_pooled vertices; /* its link vertices, ascending */
    tdf_cycle cycle;
} tdf_cell;

/* A cell's place in the filtration. */
typedef struct tdf_entry {
    tdf_edge edge;
    uint32_t cell;
    uint16_t size; /* how many link vertices it has */
    uint16_t key;
    uint64_t serial;
} tdf_entry;

/* Faces come before cofaces, and cells of one size in the order in which they were placed. */
static inline bool tdf_entry_before(const tdf_entry *a, const tdf_entry *b)
{
    if (a->edge.measure != b->edge.measure || !tdf_same_edge(&a->edge, &b->edge))
        return tdf_edge_before(&a->edge, &b->edge);
    return a->size != b->size ? a->size < b->size : a->serial < b->serial;
}

typedef TDF_ARRAY(tdf_entry) tdf_entries;

typedef struct tdf_cells {
    tdafeat_context *context;
    TDF_ARRAY(tdf_cell) all;
    uint32_t first_unused;
    uint64_t last_serial;
    tdf_pool pool;
    tdf_entries fresh; /* a heap of the cells that no sweep has taken yet, earliest on top */
    tdf_entries fed;   /* those that this sweep has taken, in order */
} tdf_cells;

void tdf_cells_init(tdf_cells *cells, tdafeat_context *context);
void tdf_cells_release(tdf_cells *cells);
void tdf_cells_clear(tdf_cells *cells);

/* Adds a verdict's cells of `min_size` to `max_size` link vertices, in front of the siblings at
 * *first. */
tdafeat_status tdf_cells_add(tdf_cells *cells, tdf_link *link, const tdf_verdict *verdict,
                             size_t min_size, size_t max_size, uint32_t *first);

/* Removes a cell and its siblings. Their entries go stale. */
void tdf_cells_remove(tdf_cells *cells, uint32_t first);

/* Removes that cell alone, where nothing will follow the lists of siblings. */
void tdf_cells_drop_last_fed(tdf_cells *cells);

tdf_entry tdf_cells_pop_fresh(tdf_cells *cells);

/* The cell that a critical simplex is. It must have been fed. */
uint32_t tdf_cells_find(const tdf_cells *cells, const tdf_term *simplex);

/* Adds a multiple of a cell's cycle to a chain. */
tdafeat_status tdf_cells_add_cycle(const tdf_cells *cells, uint32_t cell, uint32_t factor,
                                   tdf_chain *chain);

static inline bool tdf_entry_is_stale(const tdf_cells *cells, const tdf_entry *entry)
{
    return cells->all.items[entry->cell].serial != entry->serial;
}

#endif
