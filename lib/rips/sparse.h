/* The diagram of a graph given by its edges, in memory proportional to them. */
#ifndef TDF_RIPS_SPARSE_H
#define TDF_RIPS_SPARSE_H

#include "rips/edge_lists.h"
#include "rips/options.h"

/* Sorts the edges, which must be distinct. The bars are left as measures. */
tdafeat_status tdf_sparse_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  tdf_edges *edges, size_t n_vertices, tdafeat_diagram *diagram);

#endif
