#include "rips/reducer.h"

#include <math.h>

#include "rips/cycles.h"

/* What a sweep may spend on cycles. Where they fill in, as on random matrices, cocycles do not. */
enum {
    TERMS_PER_POINT = 96,
    TERMS_PER_CELL = 8
};

tdafeat_status tdf_reducer_init(tdf_reducer *reducer, tdf_matching *matching, size_t max_homology,
                                size_t prime)
{
    tdafeat_context *context = matching->context;
    const tdf_graph *graph = matching->link.graph;
    *reducer = (tdf_reducer){
        .context = context,
        .max_homology = max_homology,
        .slides = graph->leaves != NULL,
        .cocycles = {.flow = &reducer->flow, .cells = &reducer->cells},
        .classes = tdf_allocate(context, max_homology + 1, sizeof(tdf_classes)),
        .parents = tdf_allocate(context, graph->n_vertices, sizeof(uint32_t)),
    };
    tdf_cells_init(&reducer->cells, context);
    if (!reducer->classes || !reducer->parents)
        return TDAFEAT_ERR_MEMORY;
    return tdf_flow_init(&reducer->flow, matching, prime, tdf_max_size(max_homology, 1));
}

void tdf_reducer_release(tdf_reducer *reducer)
{
    tdf_cocycles_release(&reducer->cocycles);
    tdf_cells_release(&reducer->cells);
    tdf_flow_release(&reducer->flow);
    tdf_release(reducer->context, reducer->classes);
    tdf_release(reducer->context, reducer->parents);
}

static tdf_barcode *barcode_of(const tdf_reducer *reducer, size_t dimension)
{
    return &reducer->diagram->barcodes.items[dimension];
}

tdafeat_status tdf_reducer_start(tdf_reducer *reducer, size_t n_points, size_t n_slots,
                                 tdafeat_diagram *diagram)
{
    reducer->diagram = diagram;
    reducer->cells.fed.count = 0;
    reducer->flow.chain.allowance = (int64_t)n_points * TERMS_PER_POINT;
    tdf_cocycles_clear(&reducer->cocycles);
    tdafeat_diagram_clear(diagram);
    TDF_TRY(tdf_diagram_extend(diagram, reducer->max_homology + 1));
    TDF_TRY(TDF_RESERVE(diagram->context, barcode_of(reducer, 0)->bars, n_points));
    if (!reducer->slides)
        TDF_TRY(TDF_RESERVE(diagram->context, barcode_of(reducer, 0)->edges, n_points));
    memset(reducer->classes, 0, (reducer->max_homology + 1) * sizeof *reducer->classes);
    reducer->classes[0].n_alive = n_points;
    for (size_t slot = 0; slot < n_slots; slot++)
        reducer->parents[slot] = (uint32_t)slot;
    return TDAFEAT_OK;
}

/* Few paths are longer than three steps, so the loop is seldom entered, and well predicted. */
static inline uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    uint32_t root = parents[parents[parents[vertex]]];
    while (parents[root] != root)
        root = parents[root] = parents[parents[root]];
    return parents[vertex] = root;
}

/* A component is named by its first point. */
static void end_component(tdf_reducer *reducer, size_t root, double death, size_t low, size_t high)
{
    tdf_barcode *barcode = barcode_of(reducer, 0);
    barcode->bars.items[barcode->bars.count++] = (tdf_bar){0.0, death};
    if (!reducer->slides)
        barcode->edges.items[barcode->edges.count++] = (tdf_bar_edges){{root, root}, {low, high}};
    reducer->classes[0].n_alive--;
}

static bool merge_components(tdf_reducer *reducer, const tdf_edge *edge)
{
    uint32_t a = find_root(reducer->parents, edge->high),
             b = find_root(reducer->parents, edge->low);
    if (a == b)
        return false;
    uint32_t older = a < b ? a : b, younger = a < b ? b : a;
    reducer->parents[younger] = older;
    end_component(reducer, younger, edge->measure, edge->low, edge->high);
    return true;
}

void tdf_reducer_close_component(tdf_reducer *reducer, uint32_t vertex)
{
    if (reducer->parents[vertex] == vertex)
        end_component(reducer, vertex, INFINITY, TDAFEAT_NO_POINT, TDAFEAT_NO_POINT);
}

static tdafeat_status start_class(tdf_reducer *reducer, const tdf_entry *entry)
{
    size_t dimension = entry->size + 1U;
    if (dimension > reducer->max_homology)
        return TDAFEAT_OK;
    tdf_barcode *barcode = barcode_of(reducer, dimension);
    tdf_cell *cell = &reducer->cells.all.items[entry->cell];
    cell->killer = TDF_NO_CELL;
    cell->node = TDF_NO_NODE;
    cell->bar = (uint32_t)barcode->bars.count;
    reducer->classes[dimension].n_alive++;
    tdf_bar bar = {entry->edge.measure, INFINITY};
    tdf_bar_edges edges = {{entry->edge.low, entry->edge.high},
                           {TDAFEAT_NO_POINT, TDAFEAT_NO_POINT}};
    if (!reducer->slides)
        TDF_TRY(TDF_APPEND(reducer->diagram->context, barcode->edges, edges));
    return TDF_APPEND(reducer->diagram->context, barcode->bars, bar);
}

static void end_class(tdf_reducer *reducer, uint32_t founder, const tdf_entry *killer)
{
    tdf_cell *cell = &reducer->cells.all.items[founder];
    tdf_barcode *barcode = barcode_of(reducer, killer->size);
    cell->killer = killer->cell;
    barcode->bars.items[cell->bar].death = killer->edge.measure;
    if (!reducer->slides) {
        barcode->edges.items[cell->bar].death[0] = killer->edge.low;
        barcode->edges.items[cell->bar].death[1] = killer->edge.high;
    }
    reducer->classes[killer->size].n_alive--;
}

static double oldest_birth(tdf_reducer *reducer, size_t dimension)
{
    const tdf_bar *bars = barcode_of(reducer, dimension)->bars.items;
    size_t *oldest = &reducer->classes[dimension].oldest;
    while (bars[*oldest].death != INFINITY)
        ++*oldest;
    return bars[*oldest].birth;
}

static tdafeat_status load_boundary(tdf_reducer *reducer, const tdf_entry *entry)
{
    tdf_chain *chain = &reducer->flow.chain;
    const uint32_t *rest =
        tdf_pool_at(&reducer->cells.pool, reducer->cells.all.items[entry->cell].vertices);
    tdf_chain_clear(chain);
    /* Start without the first vertex; each pass swaps the one left out for the next. */
    uint32_t *face = reducer->flow.vertices, left_out = entry->edge.high;
    face[0] = entry->edge.low;
    memcpy(face + 1, rest, entry->size * sizeof *rest);
    for (size_t i = 0, count = entry->size + 1U;; i++) {
        tdf_chain_depend_on(chain, left_out);
        TDF_TRY(tdf_chain_add_simplex(chain, face, count, i % 2 ? chain->prime - 1 : 1));
        if (i == count)
            return TDAFEAT_OK;
        uint32_t next = face[i];
        face[i] = left_out;
        left_out = next;
    }
}

/* Tries the shortcut of cycles.h, from where the last sweep left the cycle if that still holds.
 */
static tdafeat_status pair_by_cycle(tdf_reducer *reducer, const tdf_entry *entry, uint32_t *victim,
                                    bool *paired)
{
    tdf_chain *chain = &reducer->flow.chain;
    tdf_cells *cells = &reducer->cells;
    const tdf_cycle *cycle = &cells->all.items[entry->cell].cycle;
    bool holds = cycle->expires > chain->graph->now;
    if (!holds || !tdf_cycle_leads_to_living_class(cells, cycle)) {
        double lowest = oldest_birth(reducer, entry->size);
        *paired = holds && tdf_cycle_is_boundary(cells, cycle, lowest);
        if (*paired)
            return TDAFEAT_OK;
        tdf_chain_clear(chain);
        chain->allowance += TERMS_PER_CELL;
        TDF_TRY(holds ? tdf_cells_add_cycle(cells, entry->cell, 1, chain)
                      : load_boundary(reducer, entry));
        TDF_TRY(tdf_reduce_cycle(cells, &reducer->flow, lowest, entry->cell));
    }
    *paired = tdf_cycle_is_kept(cycle);
    *victim = cycle->pivot;
    if (*victim != TDF_NO_CELL)
        tdf_cocycles_note_death(&reducer->cocycles, &cells->all.items[*victim]);
    return TDAFEAT_OK;
}

/* The living class that a cell ends, if any: the youngest one in its boundary. */
static tdafeat_status find_victim(tdf_reducer *reducer, const tdf_entry *entry, uint32_t *victim)
{
    bool paired = false;
    if (reducer->slides)
        TDF_TRY(pair_by_cycle(reducer, entry, victim, &paired));
    if (paired)
        return TDAFEAT_OK;
    TDF_TRY(load_boundary(reducer, entry));
    return tdf_cocycles_pair(&reducer->cocycles, oldest_birth(reducer, entry->size), victim);
}

tdafeat_status tdf_reducer_feed(tdf_reducer *reducer, const tdf_entry *entry)
{
    TDF_TRY(TDF_APPEND(reducer->context, reducer->cells.fed, *entry));
    reducer->cells.all.items[entry->cell].bar = TDF_NO_BAR;
    if (entry->size == 0)
        return merge_components(reducer, &entry->edge) ? TDAFEAT_OK : start_class(reducer, entry);
    uint32_t victim = TDF_NO_CELL;
    if (reducer->classes[entry->size].n_alive > 0)
        TDF_TRY(find_victim(reducer, entry, &victim));
    if (victim == TDF_NO_CELL)
        return start_class(reducer, entry);
    end_class(reducer, victim, entry);
    return TDAFEAT_OK;
}
