#include "rips/cells.h"

#include "core/sort.h"

void tdf_cells_init(tdf_cells *cells, tdafeat_context *context)
{
    *cells = (tdf_cells){.context = context, .first_unused = TDF_NO_CELL};
}

void tdf_cells_release(tdf_cells *cells)
{
    tdf_release(cells->context, cells->all.items);
    tdf_release(cells->context, cells->pool.words.items);
    tdf_release(cells->context, cells->fresh.items);
    tdf_release(cells->context, cells->fed.items);
}

void tdf_cells_clear(tdf_cells *cells)
{
    cells->all.count = 0;
    cells->fresh.count = 0;
    cells->fed.count = 0;
    cells->first_unused = TDF_NO_CELL;
    tdf_pool_clear(&cells->pool);
}

static tdafeat_status take_number(tdf_cells *cells, uint32_t *number)
{
    if (cells->first_unused != TDF_NO_CELL) {
        *number = cells->first_unused;
        cells->first_unused = cells->all.items[*number].sibling;
        return TDAFEAT_OK;
    }
    if (cells->all.count == TDF_NO_CELL)
        return tdf_fail(cells->context, TDAFEAT_ERR_MEMORY, "there are over 2^32 critical cells");
    TDF_TRY(TDF_RESERVE(cells->context, cells->all, cells->all.count + 1));
    *number = (uint32_t)cells->all.count++;
    return TDAFEAT_OK;
}

static tdafeat_status push_fresh(tdf_cells *cells, tdf_entry entry)
{
    TDF_TRY(TDF_RESERVE(cells->context, cells->fresh, cells->fresh.count + 1));
    tdf_entry *heap = cells->fresh.items;
    size_t place = cells->fresh.count++;
    for (; place > 0 && tdf_entry_before(&entry, &heap[(place - 1) / 2]); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = entry;
    return TDAFEAT_OK;
}

tdf_entry tdf_cells_pop_fresh(tdf_cells *cells)
{
    tdf_entry *heap = cells->fresh.items, top = heap[0];
    size_t count = --cells->fresh.count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += tdf_entry_before(&heap[child + 1], &heap[child]);
        if (!tdf_entry_before(&heap[child], &heap[count]))
            break;
        heap[hole] = heap[child];
    }
    heap[hole] = heap[count];
    return top;
}

static inline bool is_less(const uint32_t *a, const uint32_t *b)
{
    return *a < *b;
}

TDF_DEFINE_SORT(sort_vertices, uint32_t, is_less)

tdafeat_status tdf_cells_add(tdf_cells *cells, tdf_link *link, const tdf_verdict *verdict,
                             size_t min_size, size_t max_size, uint32_t *first)
{
    for (size_t next = 0; next < verdict->cells.count; next += 1 + verdict->cells.items[next]) {
        const uint32_t *at = verdict->cells.items + next;
        size_t size = *at;
        if (size < min_size || size > max_size)
            continue;
        tdf_cell cell = {.serial = ++cells->last_serial, .sibling = *first};
        if (size > 0) {
            TDF_TRY(tdf_pool_take(&cells->pool, cells->context, size * sizeof *at, &cell.vertices));
            sort_vertices(
                memcpy(tdf_pool_at(&cells->pool, cell.vertices), at + 1, size * sizeof *at), size);
        }
        TDF_TRY(take_number(cells, first));
        cells->all.items[*first] = cell;
        TDF_TRY(push_fresh(cells, (tdf_entry){tdf_link_edge(link), *first, (uint16_t)size,
                                              link->key, cell.serial}));
    }
    return TDAFEAT_OK;
}

void tdf_cells_remove(tdf_cells *cells, uint32_t first)
{
    while (first != TDF_NO_CELL) {
        tdf_cell *cell = &cells->all.items[first];
        uint32_t next = cell->sibling;
        tdf_pool_give_back(&cells->pool, cell->vertices);
        tdf_pool_give_back(&cells->pool, cell->cycle.terms);
        cell->serial = 0;
        cell->sibling = cells->first_unused;
        cells->first_unused = first;
        first = next;
    }
}

void tdf_cells_drop_last_fed(tdf_cells *cells)
{
    uint32_t cell = cells->fed.items[--cells->fed.count].cell;
    cells->all.items[cell].sibling = TDF_NO_CELL;
    tdf_cells_remove(cells, cell);
}

uint32_t tdf_cells_find(const tdf_cells *cells, const tdf_term *simplex)
{
    tdf_edge edge = tdf_term_edge(simplex);
    const tdf_entry *entry = cells->fed.items;
    for (size_t count = cells->fed.count; count > 1; count -= count / 2)
        entry += tdf_edge_before(&entry[count / 2 - 1].edge, &edge) ? count / 2 : 0;
    for (size_t size = simplex->n_vertices - 2U;; entry++)
        if (entry->size == size &&
            (size == 0 || memcmp(tdf_pool_at(&cells->pool, cells->all.items[entry->cell].vertices),
                                 simplex->vertices + 2, size * sizeof(uint32_t)) == 0))
            return entry->cell;
}

tdafeat_status tdf_cells_add_cycle(const tdf_cells *cells, uint32_t cell, uint32_t factor,
                                   tdf_chain *chain)
{
    const tdf_cycle *cycle = &cells->all.items[cell].cycle;
    chain->expires = tdf_earlier(chain->expires, cycle->expires);
    return tdf_chain_add_multiple(chain, tdf_pool_at(&cells->pool, cycle->terms), cycle->n_terms,
                                  factor);
}
