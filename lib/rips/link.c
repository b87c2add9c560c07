#include "rips/link.h"

/* With more members than this a link recomputes some adjacency, and its memory stays linear. */
enum {
    MOST_CACHED_SETS = 2048
};

tdafeat_status tdf_link_init(tdf_link *link, tdafeat_context *context, const tdf_graph *graph)
{
    size_t n_blocks = graph->link_blocks, n_places = n_blocks * TDF_BLOCK;
    size_t cache_size = tdf_min_size(n_places, MOST_CACHED_SETS) * n_blocks;
    *link = (tdf_link){
        .graph = graph,
        .kernels = tdf_kernels_for(context->cpu),
        .blocks = {.starts = tdf_allocate(context, n_blocks, sizeof(uint32_t)),
                   .members = tdf_allocate(context, n_blocks, sizeof(uint64_t)),
                   .ties = tdf_allocate(context, n_blocks, sizeof(uint64_t))},
        .scores = tdf_allocate_zeroed(context, n_places, sizeof(uint16_t)),
        .known = tdf_allocate(context, n_blocks, sizeof(uint64_t)),
        .cached_at = tdf_allocate(context, n_places, sizeof(uint32_t)),
        .cache = tdf_allocate(context, cache_size, sizeof(uint64_t)),
        .cache_size = cache_size,
    };
    bool complete = link->blocks.starts && link->blocks.members && link->blocks.ties &&
                    link->scores && link->known && link->cached_at && link->cache;
    return complete ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
}

void tdf_link_release(tdf_link *link, tdafeat_context *context)
{
    tdf_release(context, link->blocks.starts);
    tdf_release(context, link->blocks.members);
    tdf_release(context, link->blocks.ties);
    tdf_release(context, link->scores);
    tdf_release(context, link->known);
    tdf_release(context, link->cached_at);
    tdf_release(context, link->cache);
}
