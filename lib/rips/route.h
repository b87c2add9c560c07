/* Chooses how to hold the graph of a single diagram. */
#ifndef TDF_RIPS_ROUTE_H
#define TDF_RIPS_ROUTE_H

#include "rips/options.h"
#include "rips/space.h"

/* The space may be scrambled. The bars are left as measures. */
tdafeat_status tdf_route_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                 tdf_space *space, tdafeat_diagram *diagram);

#endif
