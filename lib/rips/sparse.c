#include "rips/sparse.h"

#include "core/sort.h"
#include "rips/classify.h"
#include "rips/reducer.h"

#define NO_PLACE UINT32_MAX

/* Searching a list beats reading it when it is this many times longer than what is sought. */
enum {
    LOPSIDED = 16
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

static inline void note_if_earlier(candidates *among, uint32_t place, uint32_t rank, uint64_t *set)
{
    among->found_ranks[place] = rank;
    set[place / TDF_BLOCK] |= (uint64_t)(rank < among->rank) << place % TDF_BLOCK;
}

static void find_adjacent_candidates(const sparse_graph *sparse, uint32_t vertex, uint64_t *set)
{
    candidates *among = sparse->candidates;
    memset(set, 0, tdf_blocks(among->count) * sizeof *set);
    if (degree(sparse, vertex) > LOPSIDED * among->count) {
        for (uint32_t place = 0; place < among->count; place++)
            note_if_earlier(among, place, rank_of(sparse, vertex, among->vertices[place]), set);
        return;
    }
    for (size_t i = sparse->starts[vertex]; i < sparse->starts[vertex + 1]; i++) {
        neighbour next = sparse->neighbours[i];
        if (among->place_of[next.vertex] != NO_PLACE)
            note_if_earlier(among, among->place_of[next.vertex], next.rank, set);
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
TDF_DEFINE_SORT(sort_edges, tdf_edge, tdf_edge_before)

/* `starts` is all zeros, with two more entries than there are vertices. */
static void list_neighbours(sparse_graph *sparse, size_t n_edges)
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
    for (uint32_t vertex = 0; vertex < sparse->graph.n_vertices; vertex++)
        sort_neighbours(sparse->neighbours + sparse->starts[vertex], degree(sparse, vertex));
}

static tdafeat_status build(sparse_graph *sparse, tdafeat_context *context, size_t n_edges)
{
    size_t n_vertices = sparse->graph.n_vertices, most_candidates = 0;
    candidates *among = sparse->candidates;
    sparse->starts = tdf_allocate_zeroed(context, n_vertices + 2, sizeof(size_t));
    sparse->neighbours = tdf_allocate(context, n_edges, 2 * sizeof(neighbour));
    among->place_of = tdf_allocate(context, n_vertices, sizeof(uint32_t));
    if (!sparse->starts || !sparse->neighbours || !among->place_of)
        return TDAFEAT_ERR_MEMORY;
    memset(among->place_of, 0xff, n_vertices * sizeof(uint32_t));
    list_neighbours(sparse, n_edges);
    for (size_t i = 0; i < n_edges; i++)
        most_candidates =
            tdf_max_size(most_candidates, tdf_min_size(degree(sparse, sparse->edges[i].high),
                                                       degree(sparse, sparse->edges[i].low)));
    sparse->graph.link_blocks = most_candidates / TDF_BLOCK + 1;
    among->vertices = tdf_allocate(context, most_candidates, 3 * sizeof(uint32_t));
    if (!among->vertices)
        return TDAFEAT_ERR_MEMORY;
    among->ranks = among->vertices + most_candidates;
    among->found_ranks = among->ranks + most_candidates;
    return TDAFEAT_OK;
}

/* Cells of the top dimension are sought only while a class is waiting to die. */
static tdafeat_status feed_edge(tdf_reducer *reducer, tdf_edge edge, tdf_verdict *verdict)
{
    tdf_matching *matching = reducer->flow.matching;
    size_t top = reducer->max_homology, min_size = 0;
    size_t max_size = top == 0 || tdf_reducer_awaits_death(reducer) ? top : top - 1;
    do {
        uint32_t first = TDF_NO_CELL;
        TDF_TRY(tdf_classify(matching, edge, max_size, verdict));
        if (verdict->cells.count > 0)
            TDF_TRY(tdf_cells_add(&reducer->cells, &matching->link, verdict->cells.items,
                                  verdict->cells.count, min_size, &first));
        while (reducer->cells.fresh.count > 0) {
            tdf_entry entry = tdf_cells_pop_fresh(&reducer->cells);
            TDF_TRY(tdf_reducer_feed(reducer, &entry));
        }
        min_size = ++max_size;
    } while (max_size == top && tdf_reducer_awaits_death(reducer));
    return TDAFEAT_OK;
}

static tdafeat_status sweep(tdf_reducer *reducer, const tdf_edges *edges, size_t n_vertices,
                            tdf_verdict *verdict, tdafeat_diagram *diagram)
{
    TDF_TRY(tdf_reducer_start(reducer, n_vertices, n_vertices, diagram));
    for (size_t rank = 0; rank < edges->count; rank++)
        TDF_TRY(feed_edge(reducer, edges->items[rank], verdict));
    for (uint32_t vertex = 0; vertex < n_vertices; vertex++)
        tdf_reducer_close_component(reducer, vertex);
    return TDAFEAT_OK;
}

tdafeat_status tdf_sparse_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  tdf_edges *edges, size_t n_vertices, tdafeat_diagram *diagram)
{
    if (edges->count >= UINT32_MAX)
        return tdf_fail(context, TDAFEAT_ERR_MEMORY, "the edge numbers would overflow 32 bits");
    sort_edges(edges->items, edges->count);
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
        status = sweep(&reducer, edges, n_vertices, &verdict, diagram);
    tdf_verdict_release(&verdict, context);
    tdf_reducer_release(&reducer);
    tdf_matching_release(&matching);
    tdf_release(context, sparse.starts);
    tdf_release(context, sparse.neighbours);
    tdf_release(context, among.place_of);
    tdf_release(context, among.vertices);
    return status;
}
