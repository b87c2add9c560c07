#ifndef TDF_RIPS_PACKING_H
#define TDF_RIPS_PACKING_H

#include "core/memory.h"

/* Reorders a list of rows of `points` so that each block of them is compact, which gathers a link
 * into few blocks. Keeps only the first copy of a point: another adds just a bar of length zero. */
tdafeat_status tdf_pack_points(tdafeat_context *context, const double *points, size_t n_coordinates,
                               size_t *rows, size_t *count);

#endif
