#include "rips/sparse.h"

#include "core/sort.h"
#include "rips/classify.h"
#include "rips/reducer.h"

#define NO_PLACE UINT32_MAX

/* Searching a list beats reading it when it is this many times longer than what is sought. */
enum {
    LOPSIDED = 16
};

/* An edge with more cells of the top dimension than this has them found again if they are needed.
 */
enum {
    MOST_KEPT_TOP_CELLS = 2
};

/* An edge's rank is its place in the filtration. */
typedef struct neighbour {
    uint32_t vertex;
    uint32_t rank;
} neighbour;

/* The earlier neighbours of one end of the edge in hand, among which its link lies. */
typedef struct candidates {
    uint32_t rank;
    size_t count;
    uint32_t *vertices;
    uint32_t *ranks;       /* of the edges from that end */
    uint32_t *found_ranks; /* of the edges from the vertex last asked about */
    uint32_t *place_of;    /* for every vertex of the graph */
} candidates;

typedef struct sparse_graph {
    tdf_graph graph; /* first, so that its functions lead back here */
    const tdf_edge *edges;
    size_t *starts;
    neighbour *neighbours; /* of each vertex, ascending */
    candidates *candidates;
    uint64_t *deferred; /* the ranks of the edges whose top cells were not kept */
} sparse_graph;

static size_t degree(const sparse_graph *sparse, uint32_t vertex)
{
    return sparse->starts[vertex + 1] - sparse->starts[vertex];
}

/* UINT32_MAX if there is no such edge. `from` has some neighbour. */
static uint32_t rank_of(const sparse_graph *sparse, uint32_t from, uint32_t to)
{
    const neighbour *found = sparse->neighbours + sparse->starts[from];
    for (size_t count = degree(sparse, from); count > 1; count -= count / 2)
        found += found[count / 2].vertex <= to ? count / 2 : 0;
    return found->vertex == to ? found->rank : UINT32_MAX;
}

/* A vertex that is no candidate writes to a spare place, which is faster than a branch. */
static void find_adjacent_candidates(const sparse_graph *sparse, uint32_t vertex, uint64_t *set)
{
    const candidates among = *sparse->candidates;
    uint32_t *found = among.found_ranks;
    if (degree(sparse, vertex) > LOPSIDED * among.count) {
        for (size_t place = 0; place < among.count; place++)
            found[place] = rank_of(sparse, vertex, among.vertices[place]);
    } else {
        const neighbour *next = sparse->neighbours + sparse->starts[vertex];
        memset(found, 0xff, among.count * sizeof *found);
        for (const neighbour *end = next + degree(sparse, vertex); next < end; next++)
            found[tdf_min_size(among.place_of[next->vertex], among.count)] = next->rank;
    }
    for (size_t start = 0; start < among.count; start += TDF_BLOCK) {
        uint64_t word = 0;
        for (size_t place = tdf_min_size(start + TDF_BLOCK, among.count); place-- > start;)
            word = 2 * word + (found[place] < among.rank);
        set[start / TDF_BLOCK] = word;
    }
}

static void choose_candidates(const sparse_graph *sparse, uint32_t end, uint32_t rank)
{
    candidates *among = sparse->candidates;
    for (size_t place = 0; place < among->count; place++)
        among->place_of[among->vertices[place]] = NO_PLACE;
    uint32_t count = 0;
    for (size_t i = sparse->starts[end]; i < sparse->starts[end + 1]; i++) {
        among->vertices[count] = sparse->neighbours[i].vertex;
        among->ranks[count] = sparse->neighbours[i].rank;
        count += sparse->neighbours[i].rank < rank;
    }
    for (uint32_t place = 0; place < count; place++)
        among->place_of[among->vertices[place]] = place;
    among->rank = rank;
    among->count = count;
}

static void load_link(const tdf_graph *graph, tdf_link *link)
{
    const sparse_graph *sparse = (const sparse_graph *)graph;
    const candidates *among = sparse->candidates;
    uint32_t high = link->edge.high, low = link->edge.low;
    bool high_is_smaller = degree(sparse, high) < degree(sparse, low);
    choose_candidates(sparse, high_is_smaller ? high : low, rank_of(sparse, high, low));
    find_adjacent_candidates(sparse, high_is_smaller ? low : high, link->blocks.members);
    link->vertices = among->vertices;
    link->blocks.count = 0;
    /* Ranks grow at least as fast as squared lengths, so their sum is least near the middle. */
    float unit = 32767.0F / ((float)among->rank + 1.0F);
    for (size_t i = 0; i < tdf_blocks(among->count); i++)
        for (uint64_t word = link->blocks.members[i]; word; word &= word - 1) {
            size_t place = tdf_first_place(i, word);
            float sum = (float)among->ranks[place] + (float)among->found_ranks[place];
            link->scores[place] = (uint16_t)(sum * unit);
            link->blocks.count = tdf_blocks(among->count);
        }
    if (link->blocks.count > 0)
        link->centre = tdf_link_centre_of(link, link->blocks.members);
}

static void load_neighbours(const tdf_graph *graph, tdf_link *link, size_t place, uint64_t *set)
{
    find_adjacent_candidates((const sparse_graph *)graph, link->vertices[place], set);
    for (size_t i = 0; i < link->blocks.count; i++)
        set[i] &= link->blocks.members[i];
}

static tdf_edge last_edge(const tdf_graph *graph, const uint32_t *vertices, size_t count)
{
    const sparse_graph *sparse = (const sparse_graph *)graph;
    size_t last = 0;
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++)
            last = tdf_max_size(last, rank_of(sparse, vertices[j], vertices[i]));
    return sparse->edges[last];
}

static inline bool has_lower_vertex(const neighbour *a, const neighbour *b)
{
    return a->vertex < b->vertex;
}

TDF_DEFINE_SORT(sort_neighbours, neighbour, has_lower_vertex)
TDF_DEFINE_LONG_SORT(sort_edges, tdf_edge, tdf_edge_before)

/* `starts` is all zeros, with two more entries than there are vertices. */
static tdafeat_status list_neighbours(sparse_graph *sparse, tdafeat_context *context,
                                      size_t n_edges)
{
    const tdf_edge *edges = sparse->edges;
    size_t *next = sparse->starts + 1;
    for (size_t rank = 0; rank < n_edges; rank++) {
        next[edges[rank].high + 1]++;
        next[edges[rank].low + 1]++;
    }
    for (size_t vertex = 0; vertex < sparse->graph.n_vertices; vertex++)
        next[vertex + 1] += next[vertex];
    for (uint32_t rank = 0; rank < n_edges; rank++) {
        sparse->neighbours[next[edges[rank].high]++] = (neighbour){edges[rank].low, rank};
        sparse->neighbours[next[edges[rank].low]++] = (neighbour){edges[rank].high, rank};
    }
    for (uint32_t vertex = 0; vertex < sparse->graph.n_vertices; vertex++) {
        if (vertex % TDF_BLOCK == 0)
            TDF_TRY(tdf_poll(context));
        sort_neighbours(sparse->neighbours + sparse->starts[vertex], degree(sparse, vertex));
    }
    return TDAFEAT_OK;
}

static tdafeat_status build(sparse_graph *sparse, tdafeat_context *context, size_t n_edges)
{
    size_t n_vertices = sparse->graph.n_vertices, most_candidates = 0;
    candidates *among = sparse->candidates;
    sparse->starts = tdf_allocate_zeroed(context, n_vertices + 2, sizeof(size_t));
    sparse->neighbours = tdf_allocate(context, n_edges, 2 * sizeof(neighbour));
    among->place_of = tdf_allocate(context, n_vertices, sizeof(uint32_t));
    sparse->deferred = tdf_allocate_zeroed(context, tdf_blocks(n_edges), sizeof(uint64_t));
    if (!sparse->deferred || !sparse->starts || !sparse->neighbours || !among->place_of)
        return TDAFEAT_ERR_MEMORY;
    memset(among->place_of, 0xff, n_vertices * sizeof(uint32_t));
    TDF_TRY(list_neighbours(sparse, context, n_edges));
    for (size_t i = 0; i < n_edges; i++)
        most_candidates =
            tdf_max_size(most_candidates, tdf_min_size(degree(sparse, sparse->edges[i].high),
                                                       degree(sparse, sparse->edges[i].low)));
    sparse->graph.link_blocks = most_candidates / TDF_BLOCK + 1;
    among->vertices = tdf_allocate(context, most_candidates + 1, 3 * sizeof(uint32_t));
    if (!among->vertices)
        return TDAFEAT_ERR_MEMORY;
    among->ranks = among->vertices + most_candidates;
    among->found_ranks = among->ranks + most_candidates;
    return TDAFEAT_OK;
}

static size_t count_cells(const tdf_verdict *verdict, size_t size)
{
    size_t count = 0;
    for (size_t at = 0; at < verdict->cells.count; at += 1 + verdict->cells.items[at])
        count += verdict->cells.items[at] == size;
    return count;
}

static tdafeat_status add_cells(tdf_reducer *reducer, const tdf_verdict *verdict, size_t min_size,
                                size_t max_size)
{
    uint32_t first = TDF_NO_CELL;
    return tdf_cells_add(&reducer->cells, &reducer->flow.matching->link, verdict, min_size,
                         max_size, &first);
}

/* Going vertex by vertex keeps the lists in cache. Cells of the top dimension are sought
 * everywhere, as in a large sparse graph some class is nearly always waiting to die. */
static tdafeat_status find_cells(const sparse_graph *sparse, tdf_reducer *reducer,
                                 tdf_verdict *verdict)
{
    size_t top = reducer->max_homology;
    for (uint32_t high = 0; high < sparse->graph.n_vertices; high++)
        for (size_t i = sparse->starts[high];
             i < sparse->starts[high + 1] && sparse->neighbours[i].vertex < high; i++) {
            tdf_edge edge = {TDF_UNMEASURED, high, sparse->neighbours[i].vertex};
            TDF_TRY(tdf_classify(reducer->flow.matching, edge, top, verdict));
            bool defers = count_cells(verdict, top) > MOST_KEPT_TOP_CELLS;
            if (defers)
                tdf_set_add(sparse->deferred, sparse->neighbours[i].rank);
            TDF_TRY(add_cells(reducer, verdict, 0, top - defers));
        }
    return TDAFEAT_OK;
}

/* Feeds the cells up to those of an edge. No boundary holds a cell of the top dimension, so none is
 * kept, and memory stays in proportion to the edges. */
static tdafeat_status feed_through(tdf_reducer *reducer, const tdf_edge *last)
{
    tdf_cells *cells = &reducer->cells;
    while (cells->fresh.count > 0 && !tdf_edge_before(last, &cells->fresh.items->edge)) {
        tdf_entry entry = tdf_cells_pop_fresh(cells);
        TDF_TRY(tdf_reducer_feed(reducer, &entry));
        if (entry.size == reducer->max_homology)
            tdf_cells_drop_last_fed(cells);
    }
    return TDAFEAT_OK;
}

static tdafeat_status sweep(const sparse_graph *sparse, size_t n_edges, tdf_reducer *reducer,
                            tdf_verdict *verdict, tdafeat_diagram *diagram)
{
    size_t n_vertices = sparse->graph.n_vertices, top = reducer->max_homology;
    TDF_TRY(tdf_reducer_start(reducer, n_vertices, n_vertices, diagram));
    for (size_t rank = 0; rank < n_edges; rank++) {
        const tdf_edge *edge = &sparse->edges[rank];
        TDF_TRY(tdf_matching_tick(reducer->flow.matching));
        TDF_TRY(feed_through(reducer, edge));
        if (!tdf_set_has(sparse->deferred, rank) || !tdf_reducer_awaits_death(reducer))
            continue;
        TDF_TRY(tdf_classify(reducer->flow.matching, *edge, top, verdict));
        TDF_TRY(add_cells(reducer, verdict, top, top));
        TDF_TRY(feed_through(reducer, edge));
    }
    for (uint32_t vertex = 0; vertex < n_vertices; vertex++)
        tdf_reducer_close_component(reducer, vertex);
    return TDAFEAT_OK;
}

tdafeat_status tdf_sparse_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  tdf_edges *edges, size_t n_vertices, tdafeat_diagram *diagram)
{
    if (edges->count >= UINT32_MAX)
        return tdf_fail(context, TDAFEAT_ERR_MEMORY, "the edge numbers would overflow 32 bits");
    TDF_TRY(sort_edges(context, edges->items, edges->count));
    candidates among = {0};
    sparse_graph sparse = {.graph = {.load_link = load_link,
                                     .load_neighbours = load_neighbours,
                                     .last_edge = last_edge,
                                     .n_vertices = n_vertices},
                           .edges = edges->items,
                           .candidates = &among};
    tdf_matching matching = {0};
    tdf_reducer reducer = {0};
    tdf_verdict verdict = {0};
    tdafeat_status status = build(&sparse, context, edges->count);
    if (status == TDAFEAT_OK)
        status = tdf_matching_init(&matching, context, &sparse.graph, options->max_homology);
    if (status == TDAFEAT_OK)
        status = tdf_reducer_init(&reducer, &matching, options->max_homology, options->field);
    if (status == TDAFEAT_OK)
        status = find_cells(&sparse, &reducer, &verdict);
    if (status == TDAFEAT_OK)
        status = sweep(&sparse, edges->count, &reducer, &verdict, diagram);
    tdf_verdict_release(&verdict, context);
    tdf_reducer_release(&reducer);
    tdf_matching_release(&matching);
    tdf_release(context, sparse.deferred);
    tdf_release(context, sparse.starts);
    tdf_release(context, sparse.neighbours);
    tdf_release(context, among.place_of);
    tdf_release(context, among.vertices);
    return status;
}
