#include "rips/route.h"

#include <math.h>

#include "rips/sparse.h"
#include "rips/sweep.h"

enum {
    ALWAYS_DENSE = 1024,
    SAMPLED_PAIRS = 4096,
    PAIRS_PER_SPARSE_EDGE = 32 /* with fewer edges than this, lists are smaller and faster */
};

static bool suits_lists(const tdf_space *space, double limit)
{
    if (space->count <= ALWAYS_DENSE)
        return false;
    size_t n_edges = 0;
    for (size_t i = 0; i < SAMPLED_PAIRS; i++)
        n_edges += tdf_space_sample_measure(space, i) <= limit;
    return n_edges * PAIRS_PER_SPARSE_EDGE < SAMPLED_PAIRS;
}

/* A single coordinate can show that two points are too far apart. */
static bool is_out_of_reach(const tdf_space *space, size_t axis, size_t a, size_t b, double limit)
{
    return !space->matrix && tdf_add_to_measure(space->metric, 0.0,
                                                tdf_space_point(space, b)[axis] -
                                                    tdf_space_point(space, a)[axis]) > limit;
}

static tdafeat_status list_short_edges(tdafeat_context *context, const tdf_space *space,
                                       size_t axis, double limit, tdf_edges *edges)
{
    size_t nearest = 0;
    for (size_t high = 1; high < space->count; high++) {
        TDF_TRY(tdf_poll(context));
        while (is_out_of_reach(space, axis, nearest, high, limit))
            nearest++;
        for (size_t start = nearest - nearest % TDF_BLOCK; start < high; start += TDF_BLOCK) {
            double measures[TDF_BLOCK];
            size_t count = tdf_min_size(TDF_BLOCK, high - start);
            tdf_space_measures(space, high, start, count, measures);
            for (size_t i = 0; i < count; i++)
                if (measures[i] <= limit)
                    TDF_TRY(TDF_APPEND(context, *edges,
                                       ((tdf_edge){measures[i], high, (uint32_t)(start + i)})));
        }
    }
    return TDAFEAT_OK;
}

typedef struct outside_tree {
    double *measures;
    double *best;
    uint64_t *best_source;
    uint64_t *vertices;
} outside_tree;

/* Prim's algorithm. The points outside the tree are kept at the front of the space. */
static tdafeat_status grow_tree(tdafeat_context *context, tdf_space *space, double limit,
                                outside_tree outside, tdf_edges *edges)
{
    for (size_t i = 0; i < space->count; i++) {
        outside.best[i] = INFINITY;
        outside.best_source[i] = 0;
        outside.vertices[i] = i;
    }
    for (size_t last = space->count - 1, joining = last; last > 0; last--) {
        TDF_TRY(tdf_poll(context));
        uint64_t vertex = outside.vertices[joining];
        tdf_space_measures(space, joining, 0, last + 1, outside.measures);
        tdf_space_set_point(space, joining, tdf_space_point(space, last));
        outside.measures[joining] = outside.measures[last];
        outside.best[joining] = outside.best[last];
        outside.best_source[joining] = outside.best_source[last];
        outside.vertices[joining] = outside.vertices[last];
        joining = space->kernels->relax(outside.measures, vertex, last, outside.best,
                                        outside.best_source);
        tdf_edge edge = tdf_make_edge(outside.best[joining], (uint32_t)outside.vertices[joining],
                                      (uint32_t)outside.best_source[joining]);
        if (edge.measure <= limit)
            TDF_TRY(TDF_APPEND(context, *edges, edge));
    }
    return TDAFEAT_OK;
}

/* A minimum spanning tree has the same H0 as the whole graph. This scrambles the space. */
static tdafeat_status list_tree_edges(tdafeat_context *context, tdf_space *space, double limit,
                                      tdf_edges *edges)
{
    size_t stride = space->stride;
    double *numbers = tdf_allocate(context, stride, 2 * sizeof(double));
    uint64_t *vertices = tdf_allocate(context, stride, 2 * sizeof(uint64_t));
    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    if (numbers && vertices)
        status = grow_tree(context, space, limit,
                           (outside_tree){numbers, numbers + stride, vertices, vertices + stride},
                           edges);
    tdf_release(context, numbers);
    tdf_release(context, vertices);
    return status;
}

static tdafeat_status dense_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                    const tdf_space *space, tdafeat_diagram *diagram)
{
    if (space->count > TDF_DENSE_MAX_POINTS)
        return tdf_fail(context, TDAFEAT_ERR_MEMORY,
                        "%zu points are too many to join nearly all in pairs (the limit is %d)",
                        space->count, TDF_DENSE_MAX_POINTS);
    tdf_survey survey;
    tdafeat_status status = tdf_survey_init(&survey, context, space, options, false);
    if (status == TDAFEAT_OK)
        status = tdf_survey_restart(&survey, options->threshold);
    if (status == TDAFEAT_OK)
        status = tdf_sweep(&survey, space->count, diagram);
    tdf_survey_release(&survey);
    return status;
}

tdafeat_status tdf_route_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                 tdf_space *space, size_t axis, tdafeat_diagram *diagram)
{
    double limit = tdf_space_measure_limit(space, options->threshold);
    bool is_sparse = suits_lists(space, limit);
    bool needs_only_tree = options->max_homology == 0 && !space->matrix;
    if (!is_sparse && !needs_only_tree)
        return dense_diagram(context, options, space, diagram);
    tdf_edges edges = {0};
    tdafeat_status status = is_sparse ? list_short_edges(context, space, axis, limit, &edges)
                                      : list_tree_edges(context, space, limit, &edges);
    if (status == TDAFEAT_OK)
        status = tdf_sparse_diagram(context, options, &edges, space->count, diagram);
    tdf_release(context, edges.items);
    return status;
}
