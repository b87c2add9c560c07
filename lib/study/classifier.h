/* The classifier handle, and the checks of its input. */
#ifndef TDF_STUDY_CLASSIFIER_H
#define TDF_STUDY_CLASSIFIER_H

#include <tdafeat/classifier.h>

#include "study/logistic.h"

struct tdafeat_classifier {
    tdafeat_context *context;
    double penalty;
    uint64_t seed;
    double holdout;
    size_t folds;
};

tdafeat_status tdf_check_labels(tdafeat_context *context, const int *labels, size_t count);

/* Also requires `least` examples of each class. */
tdafeat_status tdf_check_examples(tdafeat_context *context, tdf_examples examples, size_t least);

#endif
