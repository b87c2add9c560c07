#include "rips/edge_lists.h"

#include <math.h>

/* The least and then the greatest coordinates in one block. */
static void find_bounds(const tdf_space *space, size_t start, double *bounds)
{
    size_t d = space->n_coordinates, end = tdf_min_size(start + TDF_BLOCK, space->count);
    for (size_t c = 0; c < d; c++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t slot = start; slot < end; slot++) {
            double value = tdf_space_column(space, c)[slot];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        bounds[c] = low;
        bounds[d + c] = high;
    }
}

/* Rounding is monotonic, so no two points of the boxes measure less than the gap between them. */
static inline bool may_reach(const tdf_space *space, const double *low, const double *high,
                             const double *bounds, double limit)
{
    double measure = 0.0;
    for (size_t c = 0, d = space->n_coordinates; c < d && measure <= limit; c++) {
        double above = low[c] - bounds[d + c], below = bounds[c] - high[c];
        double gap = above > below ? above : below;
        measure = tdf_add_to_measure(space->metric, measure, gap > 0.0 ? gap : 0.0);
    }
    return measure <= limit;
}

/* From one point to the lower ones of a block. */
static tdafeat_status list_edges_to_block(tdafeat_context *context, const tdf_space *space,
                                          size_t high, size_t start, double limit, tdf_edges *edges)
{
    double measures[TDF_BLOCK] = {0};
    size_t count = tdf_min_size(TDF_BLOCK, high - start);
    uint64_t equal = 0, lower = count == TDF_BLOCK ? UINT64_MAX : ((uint64_t)1 << count) - 1;
    tdf_space_measures(space, high, start, count, measures);
    for (uint64_t near = lower & ~space->kernels->compare_block(measures, limit, &equal); near;
         near &= near - 1) {
        size_t lane = (size_t)__builtin_ctzll(near);
        tdf_edge edge = {measures[lane], (uint32_t)high, (uint32_t)(start + lane)};
        TDF_TRY(TDF_APPEND(context, *edges, edge));
    }
    return TDAFEAT_OK;
}

static tdafeat_status list_edges_from_block(tdafeat_context *context, const tdf_space *space,
                                            size_t block, const double *all_bounds, double limit,
                                            tdf_edges *edges)
{
    size_t d = space->n_coordinates, end = tdf_min_size((block + 1) * TDF_BLOCK, space->count);
    const double *own = all_bounds + 2 * d * block;
    for (size_t other = 0; other <= block; other++) {
        const double *bounds = all_bounds + 2 * d * other;
        if (!may_reach(space, own, own + d, bounds, limit))
            continue;
        TDF_TRY(tdf_poll(context));
        for (size_t high = block * TDF_BLOCK; high < end; high++)
            if (space->matrix || may_reach(space, tdf_space_point(space, high),
                                           tdf_space_point(space, high), bounds, limit))
                TDF_TRY(list_edges_to_block(context, space, high, other * TDF_BLOCK, limit, edges));
    }
    return TDAFEAT_OK;
}

tdafeat_status tdf_list_short_edges(tdafeat_context *context, const tdf_space *space, double limit,
                                    tdf_edges *edges)
{
    size_t n_blocks = tdf_blocks(space->count), d = space->n_coordinates;
    double *bounds = tdf_allocate(context, n_blocks, 2 * d * sizeof *bounds);
    tdafeat_status status = bounds ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
    for (size_t block = 0; block < n_blocks && status == TDAFEAT_OK; block++) {
        find_bounds(space, block * TDF_BLOCK, bounds + 2 * d * block);
        status = list_edges_from_block(context, space, block, bounds, limit, edges);
    }
    tdf_release(context, bounds);
    return status;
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

tdafeat_status tdf_list_tree_edges(tdafeat_context *context, tdf_space *space, double limit,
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
