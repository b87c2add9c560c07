/* How well probabilities match labels: the confusion matrix and the ROC curve. */
#include <math.h>

#include "core/memory.h"
#include "core/sort.h"
#include "study/classifier.h"

typedef struct outcome {
    double probability;
    int label;
} outcome;

static bool likelier(const outcome *a, const outcome *b)
{
    return a->probability > b->probability;
}

TDF_DEFINE_SORT(sort_outcomes, outcome, likelier)

tdafeat_status tdafeat_classifier_confusion(const tdafeat_classifier *classifier,
                                            const double *probabilities, const int *labels,
                                            size_t n_phones, size_t *counts)
{
    TDF_TRY(tdf_check_labels(classifier->context, labels, n_phones));
    counts[0] = counts[1] = counts[2] = counts[3] = 0;
    for (size_t i = 0; i < n_phones; i++)
        if (!isnan(probabilities[i]))
            counts[2 * labels[i] + (probabilities[i] > 0.5)]++;
    return TDAFEAT_OK;
}

/* Lowers the threshold past each distinct probability, and returns the number of points. `totals`
 * holds the size of each class; `curve` may be NULL. */
static size_t trace_curve(const outcome *sorted, const size_t *totals, double *curve, double *area)
{
    size_t count = totals[0] + totals[1];
    size_t passed[2] = {0, 0};
    size_t n_points = 0;
    double twice_pairs = 0.0; /* a tied pair counts for half of a rightly ordered one */
    for (size_t i = 0;; n_points++) {
        if (curve)
            for (size_t label = 0; label < 2; label++)
                curve[2 * n_points + label] = (double)passed[label] / (double)totals[label];
        if (i == count)
            break;
        size_t before[2] = {passed[0], passed[1]};
        for (double level = sorted[i].probability; i < count && sorted[i].probability == level; i++)
            passed[sorted[i].label]++;
        twice_pairs += (double)(passed[0] - before[0]) * (double)(passed[1] + before[1]);
    }
    *area = twice_pairs / (2.0 * (double)totals[0] * (double)totals[1]);
    return n_points + 1;
}

static tdafeat_status write_curve(tdafeat_context *context, const outcome *sorted,
                                  const size_t *totals, double *curve, size_t capacity,
                                  size_t *n_points, double *area)
{
    if (totals[0] == 0 || totals[1] == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "an ROC curve needs both classes");
    *n_points = trace_curve(sorted, totals, NULL, area);
    if (!curve)
        return TDAFEAT_OK;
    if (capacity / 2 < *n_points)
        return tdf_fail(context, TDAFEAT_ERR_CAPACITY, "%zu points do not fit in %zu values",
                        *n_points, capacity);
    trace_curve(sorted, totals, curve, area);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_classifier_roc(const tdafeat_classifier *classifier,
                                      const double *probabilities, const int *labels,
                                      size_t n_phones, double *curve, size_t capacity,
                                      size_t *n_points, double *area)
{
    tdafeat_context *context = classifier->context;
    TDF_TRY(tdf_check_labels(context, labels, n_phones));
    outcome *outcomes = tdf_allocate(context, n_phones, sizeof *outcomes);
    if (!outcomes)
        return TDAFEAT_ERR_MEMORY;
    size_t totals[2] = {0, 0};
    size_t count = 0;
    for (size_t i = 0; i < n_phones; i++)
        if (!isnan(probabilities[i])) {
            outcomes[count++] = (outcome){probabilities[i], labels[i]};
            totals[labels[i]]++;
        }
    sort_outcomes(outcomes, count);
    tdafeat_status status = write_curve(context, outcomes, totals, curve, capacity, n_points, area);
    tdf_release(context, outcomes);
    return status;
}
