#include "rips/inputs.h"

#include "core/sort.h"
#include "rips/distances.h"
#include "rips/route.h"
#include "rips/sparse.h"

/* An edge list with more edges than this share of the pairs is no larger as a matrix. */
enum {
    PAIRS_PER_DENSE_EDGE = 8
};

static tdafeat_status read_edges(tdafeat_context *context, const tdf_input_graph *list,
                                 tdf_edges *edges, double *largest)
{
    TDF_TRY(TDF_RESERVE(context, *edges, list->n_edges));
    for (size_t i = 0; i < list->n_edges; i++) {
        size_t a = list->from[i], b = list->to[i];
        if (a >= list->n_points || b >= list->n_points)
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "edge %zu joins points %zu and %zu, but there are only %zu", i, a, b,
                            list->n_points);
        TDF_TRY(tdf_check_distance(context, a, b, list->lengths[i], largest));
        if (a != b)
            edges->items[edges->count++] =
                tdf_make_edge(list->lengths[i] + 0.0, (uint32_t)a, (uint32_t)b);
    }
    return TDAFEAT_OK;
}

static inline bool ends_before(const tdf_edge *a, const tdf_edge *b)
{
    if (tdf_same_edge(a, b))
        return a->measure < b->measure;
    return a->high != b->high ? a->high < b->high : a->low < b->low;
}

TDF_DEFINE_LONG_SORT(sort_by_ends, tdf_edge, ends_before)

/* Keeps the shortest listing of each edge, if it is within the threshold. */
static tdafeat_status keep_distinct(tdafeat_context *context, tdf_edges *edges, double largest,
                                    double threshold)
{
    TDF_TRY(sort_by_ends(context, edges->items, edges->count));
    size_t kept = 0;
    for (size_t i = 0; i < edges->count;) {
        tdf_edge first = edges->items[i];
        for (i++; i < edges->count && tdf_same_edge(&first, &edges->items[i]); i++)
            if (!tdf_distances_agree(first.measure, edges->items[i].measure, largest))
                return tdf_fail(context, TDAFEAT_ERR_DATA,
                                "the edge (%zu, %zu) is listed with two lengths, %g and %g",
                                (size_t)first.low, (size_t)first.high, first.measure,
                                edges->items[i].measure);
        if (first.measure <= threshold && first.measure != INFINITY)
            edges->items[kept++] = first;
    }
    edges->count = kept;
    return TDAFEAT_OK;
}

static tdafeat_status diagram_as_matrix(tdafeat_context *context, const tdf_rips_options *options,
                                        const tdf_edges *edges, size_t n_points,
                                        tdafeat_diagram *diagram)
{
    double *lower = tdf_allocate(context, tdf_pairs(n_points), sizeof *lower);
    if (!lower)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < tdf_pairs(n_points); i++)
        lower[i] = INFINITY;
    for (const tdf_edge *edge = edges->items; edge < edges->items + edges->count; edge++)
        lower[tdf_pairs(edge->high) + edge->low] = edge->measure;
    tdf_space space = tdf_space_of_matrix(context, lower, n_points, true);
    tdafeat_status status = tdf_route_diagram(context, options, &space, diagram);
    tdf_release(context, lower);
    return status;
}

tdafeat_status tdf_graph_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                 tdf_input_graph list, tdafeat_diagram *diagram)
{
    tdf_edges edges = {0};
    double largest = 0.0;
    tdafeat_status status = read_edges(context, &list, &edges, &largest);
    if (status == TDAFEAT_OK)
        status = keep_distinct(context, &edges, largest, options->threshold);
    if (status == TDAFEAT_OK) {
        size_t n = list.n_points;
        status = edges.count > tdf_size_product(n, n - 1) / 2 / PAIRS_PER_DENSE_EDGE
                     ? diagram_as_matrix(context, options, &edges, n, diagram)
                     : tdf_sparse_diagram(context, options, &edges, n, diagram);
    }
    tdf_release(context, edges.items);
    return status == TDAFEAT_OK
               ? tdf_finish_bars(context, options,
                                 tdf_units_of_distances(largest, options->threshold), diagram)
               : status;
}
