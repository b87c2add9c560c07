#include "rips/reducer.h"

#include <math.h>

tdafeat_status tdf_reducer_init(tdf_reducer *reducer, tdf_matching *matching, size_t max_homology,
                                size_t prime)
{
    tdafeat_context *context = matching->context;
    const tdf_graph *graph = matching->link.graph;
    *reducer = (tdf_reducer){
        .context = context,
        .max_homology = max_homology,
        .keeps_edges = !graph->leaves,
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
    tdf_cells_release(&reducer->cells);
    tdf_flow_release(&reducer->flow);
    tdf_release(reducer->context, reducer->terms.items);
    tdf_release(reducer->context, reducer->fed.items);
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
    reducer->fed.count = 0;
    tdafeat_diagram_clear(diagram);
    TDF_TRY(tdf_diagram_extend(diagram, reducer->max_homology + 1));
    TDF_TRY(TDF_RESERVE(diagram->context, barcode_of(reducer, 0)->bars, n_points));
    if (reducer->keeps_edges)
        TDF_TRY(TDF_RESERVE(diagram->context, barcode_of(reducer, 0)->edges, n_points));
    memset(reducer->classes, 0, (reducer->max_homology + 1) * sizeof *reducer->classes);
    reducer->classes[0].n_alive = n_points;
    for (size_t slot = 0; slot < n_slots; slot++)
        reducer->parents[slot] = (uint32_t)slot;
    return TDAFEAT_OK;
}

static inline uint32_t find_root(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

/* A component is named by its first point. */
static void end_component(tdf_reducer *reducer, size_t root, double death, size_t low, size_t high)
{
    tdf_barcode *barcode = barcode_of(reducer, 0);
    barcode->bars.items[barcode->bars.count++] = (tdf_bar){0.0, death};
    if (reducer->keeps_edges)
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
    cell->bar = (uint32_t)barcode->bars.count;
    reducer->classes[dimension].n_alive++;
    tdf_bar bar = {entry->edge.measure, INFINITY};
    tdf_bar_edges edges = {{entry->edge.low, entry->edge.high},
                           {TDAFEAT_NO_POINT, TDAFEAT_NO_POINT}};
    if (reducer->keeps_edges)
        TDF_TRY(TDF_APPEND(reducer->diagram->context, barcode->edges, edges));
    return TDF_APPEND(reducer->diagram->context, barcode->bars, bar);
}

static void end_class(tdf_reducer *reducer, uint32_t founder, const tdf_entry *killer)
{
    tdf_cell *cell = &reducer->cells.all.items[founder];
    tdf_barcode *barcode = barcode_of(reducer, killer->size);
    cell->killer = killer->cell;
    barcode->bars.items[cell->bar].death = killer->edge.measure;
    if (reducer->keeps_edges) {
        barcode->edges.items[cell->bar].death[0] = killer->edge.low;
        barcode->edges.items[cell->bar].death[1] = killer->edge.high;
    }
    reducer->classes[killer->size].n_alive--;
}

/* A cycle that exists before every living class was born is a boundary. */
static double oldest_birth(tdf_reducer *reducer, size_t dimension)
{
    const tdf_bar *bars = barcode_of(reducer, dimension)->bars.items;
    size_t *oldest = &reducer->classes[dimension].oldest;
    while (bars[*oldest].death != INFINITY)
        ++*oldest;
    return bars[*oldest].birth;
}

static uint32_t cell_of_term(const tdf_reducer *reducer, const tdf_term *term)
{
    tdf_edge edge = tdf_term_edge(term);
    const tdf_entry *entry = reducer->fed.items;
    for (size_t count = reducer->fed.count; count > 1; count -= count / 2)
        entry += tdf_edge_before(&entry[count / 2 - 1].edge, &edge) ? count / 2 : 0;
    for (size_t size = term->n_vertices - 2U;; entry++) {
        tdf_handle vertices = reducer->cells.all.items[entry->cell].vertices;
        if (entry->size == size &&
            (size == 0 || memcmp(tdf_pool_at(&reducer->cells.pool, vertices), term->vertices + 2,
                                 size * sizeof(uint32_t)) == 0))
            return entry->cell;
    }
}

static uint32_t inverse(uint32_t value, uint32_t prime)
{
    uint32_t result = 1;
    for (uint32_t power = prime - 2; power > 0; power /= 2, value = value * value % prime)
        if (power % 2)
            result = result * value % prime;
    return result;
}

static tdafeat_status add_column(tdf_reducer *reducer, const tdf_column *column, uint32_t factor)
{
    tdf_chain *chain = &reducer->flow.chain;
    chain->expires = tdf_earlier(chain->expires, column->expires);
    return tdf_chain_add_multiple(chain, tdf_pool_at(&reducer->cells.pool, column->terms),
                                  column->n_terms, factor);
}

static tdafeat_status add_boundary(tdf_reducer *reducer, const tdf_entry *entry)
{
    tdf_chain *chain = &reducer->flow.chain;
    const uint32_t *rest =
        tdf_pool_at(&reducer->cells.pool, reducer->cells.all.items[entry->cell].vertices);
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

static tdafeat_status store_chain(tdf_reducer *reducer, tdf_column *column)
{
    tdf_chain *chain = &reducer->flow.chain;
    tdf_pool *pool = &reducer->cells.pool;
    tdf_terms *terms = &reducer->terms;
    for (terms->count = 0; chain->heap.count > 0;)
        TDF_TRY(tdf_chain_pop_edge(chain, terms));
    tdf_pool_give_back(pool, column->terms);
    column->terms = 0;
    column->n_terms = (uint32_t)terms->count;
    column->expires = chain->expires;
    if (terms->count > 0)
        TDF_TRY(
            tdf_pool_take(pool, reducer->context, terms->count * chain->term_size, &column->terms));
    for (size_t i = 0; i < terms->count; i++)
        memcpy((char *)tdf_pool_at(pool, column->terms) + i * chain->term_size, terms->items[i],
               chain->term_size);
    return TDAFEAT_OK;
}

/* Flows the chain down until a living class leads it, or none can. */
static tdafeat_status reduce_chain(tdf_reducer *reducer, size_t dimension, tdf_column *column)
{
    const tdf_cell *cells = reducer->cells.all.items;
    uint32_t prime = reducer->flow.chain.prime;
    double lowest = oldest_birth(reducer, dimension);
    for (;;) {
        const tdf_term *leading = NULL;
        TDF_TRY(tdf_flow_to_critical(&reducer->flow, lowest, &leading));
        column->pivot = leading ? cell_of_term(reducer, leading) : TDF_NO_CELL;
        if (!leading)
            break;
        const tdf_cell *pivot = &cells[column->pivot];
        if (pivot->killer == TDF_NO_CELL) {
            column->pivot_serial = pivot->serial;
            column->pivot_coefficient = leading->coefficient;
            break;
        }
        const tdf_column *earlier = &cells[pivot->killer].column;
        uint32_t factor =
            (prime - leading->coefficient) * inverse(earlier->pivot_coefficient, prime) % prime;
        TDF_TRY(add_column(reducer, earlier, factor));
        TDF_TRY(tdf_matching_tick(reducer->flow.matching));
    }
    return store_chain(reducer, column);
}

/* A critical cell keeps its number only while its link is unchanged, so it still leads the cycle.
 */
static bool leads_to_living_class(const tdf_reducer *reducer, const tdf_column *column)
{
    if (column->pivot == TDF_NO_CELL)
        return false;
    const tdf_cell *pivot = &reducer->cells.all.items[column->pivot];
    return pivot->serial == column->pivot_serial && pivot->killer == TDF_NO_CELL;
}

static bool is_boundary(tdf_reducer *reducer, size_t dimension, const tdf_column *column)
{
    if (column->n_terms == 0)
        return true;
    const tdf_term *latest = tdf_pool_at(&reducer->cells.pool, column->terms);
    return latest->measure < oldest_birth(reducer, dimension);
}

/* The living class that a cell ends, if any: the youngest one in its boundary. */
static tdafeat_status find_victim(tdf_reducer *reducer, const tdf_entry *entry, uint32_t *victim)
{
    tdf_column *column = &reducer->cells.all.items[entry->cell].column;
    bool holds = column->expires > reducer->flow.chain.graph->now;
    if (!holds || !leads_to_living_class(reducer, column)) {
        if (holds && is_boundary(reducer, entry->size, column))
            return TDAFEAT_OK;
        tdf_chain_clear(&reducer->flow.chain);
        TDF_TRY(holds ? add_column(reducer, column, 1) : add_boundary(reducer, entry));
        TDF_TRY(reduce_chain(reducer, entry->size, column));
    }
    *victim = column->pivot;
    return TDAFEAT_OK;
}

tdafeat_status tdf_reducer_feed(tdf_reducer *reducer, const tdf_entry *entry)
{
    TDF_TRY(TDF_APPEND(reducer->context, reducer->fed, *entry));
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
