/* Moves a cycle down the filtration along the matching, by adding boundaries to it. */
#ifndef TDF_RIPS_FLOW_H
#define TDF_RIPS_FLOW_H

#include "rips/chain.h"
#include "rips/matching.h"

typedef struct tdf_flow {
    tdf_matching *matching;
    tdf_chain chain;
    tdf_terms *levels; /* the terms of the edge in hand that hold the path to each level */
    size_t n_levels;
    uint32_t *vertices;
} tdf_flow;

/* For cycles of up to `max_dimension`, which is at least 1. */
tdafeat_status tdf_flow_init(tdf_flow *flow, tdf_matching *matching, size_t prime,
                             size_t max_dimension);
void tdf_flow_release(tdf_flow *flow);

/* Clears the latest edge from the chain, unless it meets a critical cell. Then it gives that term,
 * which stays in the chain and is now its latest. */
tdafeat_status tdf_flow_one_edge(tdf_flow *flow, const tdf_term **critical);

#endif
