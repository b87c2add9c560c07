/* Picks out the edges of a space that a diagram needs, where those are few. */
#ifndef TDF_RIPS_EDGE_LISTS_H
#define TDF_RIPS_EDGE_LISTS_H

#include "rips/space.h"

typedef TDF_ARRAY(tdf_edge) tdf_edges;

/* Those with a measure up to `limit`. It is fast if each block of points is compact. */
tdafeat_status tdf_list_short_edges(tdafeat_context *context, const tdf_space *space, double limit,
                                    tdf_edges *edges);

/* Those of a minimum spanning tree, which has the same H0 as the whole graph, up to `limit`. The
 * space must hold points, and is scrambled. */
tdafeat_status tdf_list_tree_edges(tdafeat_context *context, tdf_space *space, double limit,
                                   tdf_edges *edges);

#endif
