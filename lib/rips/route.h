/* Chooses how to hold the graph of a single diagram. */
#ifndef TDF_RIPS_ROUTE_H
#define TDF_RIPS_ROUTE_H

#include "rips/options.h"
#include "rips/space.h"

/* The share of a sample of pairs that is within the limit, and whether that is few enough for
 * lists. They read only `points` or `matrix`. */
double tdf_route_edge_share(const tdf_space *space, double limit);
bool tdf_route_suits_lists(const tdf_space *space, double limit);

/* The space may be scrambled. The bars are left as measures. */
tdafeat_status tdf_route_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                 tdf_space *space, tdafeat_diagram *diagram);

#endif
