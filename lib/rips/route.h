/* Chooses how to hold the graph of a single diagram. */
#ifndef TDF_RIPS_ROUTE_H
#define TDF_RIPS_ROUTE_H

#include "rips/options.h"
#include "rips/space.h"

/* Points must be distinct and ascending in coordinate `axis`. The bars are left as measures. */
tdafeat_status tdf_route_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                 tdf_space *space, size_t axis, tdafeat_diagram *diagram);

#endif
