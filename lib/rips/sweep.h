#ifndef TDF_RIPS_SWEEP_H
#define TDF_RIPS_SWEEP_H

#include "rips/survey.h"

/* Feeds the cells of a settled survey to its reducer in order, deepening edges where a class is
 * waiting to die. The bars are left as measures. */
tdafeat_status tdf_sweep(tdf_survey *survey, size_t n_points, tdafeat_diagram *diagram);

#endif
