/* The classifier's options, and the fit to every example. */
#include "study/classifier.h"

#include <math.h>

#include "core/memory.h"

tdafeat_status tdafeat_classifier_new(tdafeat_context *context, tdafeat_classifier **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_classifier){.context = context, .penalty = 1.0, .holdout = 0.3, .folds = 5};
    return TDAFEAT_OK;
}

void tdafeat_classifier_free(tdafeat_classifier *classifier)
{
    if (classifier)
        tdf_release(classifier->context, classifier);
}

tdafeat_status tdafeat_classifier_set_penalty(tdafeat_classifier *classifier, double penalty)
{
    if (!isfinite(penalty) || penalty <= 0.0)
        return tdf_fail(classifier->context, TDAFEAT_ERR_ARGUMENT,
                        "the penalty must be finite and positive");
    classifier->penalty = penalty;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_classifier_set_seed(tdafeat_classifier *classifier, uint64_t seed)
{
    classifier->seed = seed;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_classifier_set_holdout(tdafeat_classifier *classifier, double share)
{
    if (!(share > 0.0 && share < 1.0))
        return tdf_fail(classifier->context, TDAFEAT_ERR_ARGUMENT,
                        "the share held out must be above 0 and below 1");
    classifier->holdout = share;
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_classifier_set_folds(tdafeat_classifier *classifier, size_t folds)
{
    if (folds < 2)
        return tdf_fail(classifier->context, TDAFEAT_ERR_ARGUMENT,
                        "there must be at least 2 folds");
    classifier->folds = folds;
    return TDAFEAT_OK;
}

tdafeat_status tdf_check_labels(tdafeat_context *context, const int *labels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (labels[i] != 0 && labels[i] != 1)
            return tdf_fail(context, TDAFEAT_ERR_DATA, "phone %zu has the label %d, not 0 or 1", i,
                            labels[i]);
    return TDAFEAT_OK;
}

tdafeat_status tdf_check_examples(tdafeat_context *context, tdf_examples examples, size_t least)
{
    TDF_TRY(tdf_check_labels(context, examples.labels, examples.count));
    size_t voiced = 0;
    for (size_t i = 0; i < examples.count; i++) {
        if (!isfinite(examples.features[2 * i]) || !isfinite(examples.features[2 * i + 1]))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE, "a feature of phone %zu is not finite",
                            i);
        voiced += (size_t)examples.labels[i];
    }
    if (voiced < least || examples.count - voiced < least)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "%zu phones are voiced and %zu voiceless, but each class needs %zu or more",
                        voiced, examples.count - voiced, least);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_classifier_fit(const tdafeat_classifier *classifier, const double *features,
                                      const int *labels, size_t n_phones,
                                      tdafeat_topcap_model *model)
{
    tdf_examples examples = {features, labels, n_phones};
    TDF_TRY(tdf_check_examples(classifier->context, examples, 1));
    return tdf_fit_logistic(classifier->context, examples, classifier->penalty, model);
}
