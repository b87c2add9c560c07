#include "rips/route.h"

#include "rips/sparse.h"
#include "rips/sweep.h"

enum {
    ALWAYS_DENSE = 1024,
    SAMPLED_PAIRS = 4096,
    PAIRS_PER_SPARSE_EDGE = 32 /* with fewer edges than this, lists are smaller and faster */
};

double tdf_route_edge_share(const tdf_space *space, double limit)
{
    size_t n_pairs = tdf_min_size(SAMPLED_PAIRS, space->count - 1), n_edges = 0;
    for (size_t i = 0; i < n_pairs; i++)
        n_edges += tdf_space_sample_measure(space, i) <= limit;
    return n_pairs > 0 ? (double)n_edges / (double)n_pairs : 1.0;
}

bool tdf_route_suits_lists(const tdf_space *space, double limit)
{
    return space->count > ALWAYS_DENSE &&
           tdf_route_edge_share(space, limit) * PAIRS_PER_SPARSE_EDGE < 1.0;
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
                                 tdf_space *space, tdafeat_diagram *diagram)
{
    double limit = tdf_space_measure_limit(space, options->threshold);
    bool is_sparse = tdf_route_suits_lists(space, limit);
    bool needs_only_tree = options->max_homology == 0 && !space->matrix;
    if (!is_sparse && !needs_only_tree)
        return dense_diagram(context, options, space, diagram);
    tdf_edges edges = {0};
    tdafeat_status status = is_sparse ? tdf_list_short_edges(context, space, limit, &edges)
                                      : tdf_list_tree_edges(context, space, limit, &edges);
    if (status == TDAFEAT_OK)
        status = tdf_sparse_diagram(context, options, &edges, space->count, diagram);
    tdf_release(context, edges.items);
    return status;
}
