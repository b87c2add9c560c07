#ifndef TDF_DESCRIPTORS_DISTANCE_H
#define TDF_DESCRIPTORS_DISTANCE_H

#include <tdafeat/distance.h>

#include "descriptors/bars.h"

/* tdafeat_distance_between(), for bars that are already read. */
tdafeat_status tdf_measure_distance(tdafeat_distance *distance, const tdf_bars *first,
                                    const tdf_bars *second, double *out);

#endif
