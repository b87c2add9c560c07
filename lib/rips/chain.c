#include "rips/chain.h"

#include "core/sort.h"

enum {
    SLAB_TERMS = 512
};

void tdf_chain_init(tdf_chain *chain, tdafeat_context *context, const tdf_graph *graph,
                    size_t prime, size_t max_vertices)
{
    size_t size = offsetof(tdf_term, vertices) + max_vertices * sizeof(uint32_t);
    *chain = (tdf_chain){.context = context,
                         .graph = graph,
                         .prime = (uint32_t)prime,
                         .term_size = size + -size % _Alignof(tdf_term)};
}

void tdf_chain_release(tdf_chain *chain)
{
    for (size_t i = 0; i < chain->slabs.count; i++)
        tdf_release(chain->context, chain->slabs.items[i]);
    tdf_release(chain->context, chain->slabs.items);
    tdf_release(chain->context, chain->heap.items);
}

void tdf_chain_clear(tdf_chain *chain)
{
    chain->heap.count = 0;
    chain->n_terms_made = 0;
    chain->spare = NULL;
    chain->expires = TDF_FOREVER;
}

static bool add_slab(tdf_chain *chain)
{
    if (TDF_RESERVE(chain->context, chain->slabs, chain->slabs.count + 1) != TDAFEAT_OK)
        return false;
    char *slab = tdf_allocate(chain->context, SLAB_TERMS, chain->term_size);
    if (slab)
        chain->slabs.items[chain->slabs.count++] = slab;
    return slab != NULL;
}

/* A spare term holds the address of the next. */
static inline tdf_term *new_term(tdf_chain *chain)
{
    tdf_term *term = chain->spare;
    if (term) {
        memcpy(&chain->spare, term, sizeof(void *));
        return term;
    }
    size_t slab = chain->n_terms_made / SLAB_TERMS, place = chain->n_terms_made % SLAB_TERMS;
    if (slab == chain->slabs.count && !add_slab(chain))
        return NULL;
    chain->n_terms_made++;
    return (tdf_term *)(chain->slabs.items[slab] + place * chain->term_size);
}

void tdf_chain_discard_term(tdf_chain *chain, tdf_term *term)
{
    memcpy(term, &chain->spare, sizeof(void *));
    chain->spare = term;
}

tdf_term *tdf_chain_copy_term(tdf_chain *chain, const tdf_term *term)
{
    tdf_term *copy = new_term(chain);
    return copy ? memcpy(copy, term, chain->term_size) : NULL;
}

static inline int compare_vertices(const tdf_term *a, const tdf_term *b)
{
    for (size_t i = 0; i < a->n_vertices; i++)
        if (a->vertices[i] != b->vertices[i])
            return a->vertices[i] < b->vertices[i] ? -1 : 1;
    return 0;
}

static inline bool item_before(tdf_heap_item a, tdf_heap_item b)
{
    if (a.measure != b.measure)
        return a.measure < b.measure;
    return compare_vertices(a.term, b.term) < 0;
}

static inline void sift_up(tdf_heap_item *heap, size_t place, tdf_heap_item item)
{
    for (; place > 0 && item_before(heap[(place - 1) / 2], item); place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = item;
}

tdafeat_status tdf_chain_push(tdf_chain *chain, tdf_term *term)
{
    TDF_TRY(TDF_RESERVE(chain->context, chain->heap, chain->heap.count + 1));
    chain->allowance--;
    sift_up(chain->heap.items, chain->heap.count++, (tdf_heap_item){term->measure, term});
    return TDAFEAT_OK;
}

static tdf_term *pop(tdf_chain *chain)
{
    tdf_heap_item *heap = chain->heap.items;
    tdf_term *top = heap[0].term;
    size_t count = --chain->heap.count, hole = 0;
    for (size_t child = 1; child < count; hole = child, child = 2 * child + 1) {
        child += item_before(heap[child], heap[child + 1]);
        heap[hole] = heap[child];
    }
    if (hole < count)
        sift_up(heap, hole, heap[count]);
    return top;
}

static inline void swap_vertices(const tdf_chain *chain, tdf_term *term, size_t i, size_t j)
{
    uint32_t vertex = term->vertices[i];
    term->vertices[i] = term->vertices[j];
    term->vertices[j] = vertex;
    term->coefficient = (uint16_t)(chain->prime - term->coefficient);
}

void tdf_chain_reorient(const tdf_chain *chain, tdf_term *term)
{
    for (size_t next = 3; next < term->n_vertices; next++)
        for (size_t i = next; i > 2 && term->vertices[i] < term->vertices[i - 1]; i--)
            swap_vertices(chain, term, i, i - 1);
}

static inline void move_vertex(const tdf_chain *chain, tdf_term *term, uint32_t vertex, size_t to)
{
    for (size_t from = to + 1; term->vertices[to] != vertex; from++)
        if (term->vertices[from] == vertex)
            swap_vertices(chain, term, from, to);
}

tdafeat_status tdf_chain_add_simplex(tdf_chain *chain, const uint32_t *vertices, size_t count,
                                     uint32_t coefficient)
{
    tdf_term *term = new_term(chain);
    if (!term)
        return TDAFEAT_ERR_MEMORY;
    tdf_edge last = chain->graph->last_edge(chain->graph, vertices, count);
    term->measure = last.measure;
    term->coefficient = (uint16_t)coefficient;
    term->n_vertices = (uint16_t)count;
    for (size_t i = 0; i < count; i++)
        term->vertices[i] = vertices[i];
    move_vertex(chain, term, last.high, 0);
    move_vertex(chain, term, last.low, 1);
    tdf_chain_reorient(chain, term);
    return tdf_chain_push(chain, term);
}

tdafeat_status tdf_chain_add_multiple(tdf_chain *chain, const void *terms, size_t count,
                                      uint32_t factor)
{
    for (size_t i = 0; i < count; i++) {
        tdf_term *term = tdf_chain_copy_term(
            chain, (const tdf_term *)((const char *)terms + i * chain->term_size));
        if (!term)
            return TDAFEAT_ERR_MEMORY;
        term->coefficient = (uint16_t)tdf_times(term->coefficient, factor, chain->prime);
        TDF_TRY(tdf_chain_push(chain, term));
    }
    return TDAFEAT_OK;
}

/* Appends to a sorted list that has room, or adds to its last term if that is the same simplex. */
static inline size_t append_or_sum(tdf_chain *chain, tdf_term **terms, size_t count, tdf_term *term)
{
    if (count == 0 || compare_vertices(terms[count - 1], term) != 0) {
        terms[count] = term;
        return count + 1;
    }
    tdf_term *last = terms[count - 1];
    uint32_t sum = (uint32_t)last->coefficient + term->coefficient;
    last->coefficient = (uint16_t)(sum >= chain->prime ? sum - chain->prime : sum);
    tdf_chain_discard_term(chain, term);
    if (last->coefficient != 0)
        return count;
    tdf_chain_discard_term(chain, last);
    return count - 1;
}

tdafeat_status tdf_chain_pop_edge(tdf_chain *chain, tdf_terms *terms)
{
    size_t start = terms->count;
    while (chain->heap.count > 0) {
        const uint32_t *next = chain->heap.items[0].term->vertices;
        if (terms->count > start &&
            memcmp(next, terms->items[start]->vertices, 2 * sizeof *next) != 0)
            break;
        TDF_TRY(TDF_RESERVE(chain->context, *terms, terms->count + 1));
        terms->count =
            start + append_or_sum(chain, terms->items + start, terms->count - start, pop(chain));
    }
    return TDAFEAT_OK;
}

typedef tdf_term *term_address;

static inline bool term_before(const term_address *a, const term_address *b)
{
    return compare_vertices(*a, *b) < 0;
}

TDF_DEFINE_SORT(sort_terms, term_address, term_before)

void tdf_chain_combine(tdf_chain *chain, tdf_terms *terms)
{
    sort_terms(terms->items, terms->count);
    size_t count = 0;
    for (size_t i = 0; i < terms->count; i++)
        count = append_or_sum(chain, terms->items, count, terms->items[i]);
    terms->count = count;
}
