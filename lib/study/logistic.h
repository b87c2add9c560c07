/* Ridge-penalised logistic regression on the two standardised TopCap features. */
#ifndef TDF_STUDY_LOGISTIC_H
#define TDF_STUDY_LOGISTIC_H

#include <tdafeat/topcap.h>

#include "core/context.h"

typedef struct tdf_examples {
    const double *features; /* finite (birth, lifetime) pairs */
    const int *labels;      /* 0 or 1, and both occur */
    size_t count;
} tdf_examples;

tdafeat_status tdf_fit_logistic(tdafeat_context *context, tdf_examples examples, double penalty,
                                tdafeat_topcap_model *model);

#endif
