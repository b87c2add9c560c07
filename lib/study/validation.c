/* Seeded splits, and predictions for phones that a fit has not seen. */
#include <math.h>
#include <string.h>

#include "core/memory.h"
#include "core/sort.h"
#include "study/classifier.h"
#include "study/random.h"

/* A phone's place in the shuffle. */
typedef struct card {
    uint64_t key;
    size_t phone;
} card;

typedef struct split {
    const tdafeat_classifier *classifier;
    tdf_examples examples;
    card *deck;
    size_t *folds; /* of each phone */
    double *training_features;
    int *training_labels;
    tdafeat_topcap_model *model;
} split;

static bool drawn_before(const card *a, const card *b)
{
    return a->key < b->key;
}

TDF_DEFINE_SORT(sort_cards, card, drawn_before)

/* The phones of one group end up side by side. Without groups each phone is its own. */
static void shuffle(split *work, const size_t *groups)
{
    for (size_t i = 0; i < work->examples.count; i++)
        work->deck[i] = (card){tdf_random_word(work->classifier->seed, groups ? groups[i] : i), i};
    sort_cards(work->deck, work->examples.count);
}

/* Fold 0 is held out. Each class keeps at least one phone on either side. */
static void deal_hold_out(split *work)
{
    size_t sizes[2] = {0, 0};
    for (size_t i = 0; i < work->examples.count; i++)
        sizes[work->examples.labels[i]]++;
    size_t quotas[2];
    for (size_t label = 0; label < 2; label++) {
        size_t share = (size_t)round(work->classifier->holdout * (double)sizes[label]);
        quotas[label] = tdf_max_size(1, tdf_min_size(share, sizes[label] - 1));
    }
    size_t dealt[2] = {0, 0};
    for (size_t i = 0; i < work->examples.count; i++) {
        size_t phone = work->deck[i].phone;
        int label = work->examples.labels[phone];
        work->folds[phone] = dealt[label]++ >= quotas[label];
    }
}

/* This and the next return how many units they dealt. */
static size_t deal_by_class(split *work)
{
    size_t dealt = 0;
    for (int label = 0; label < 2; label++)
        for (size_t i = 0; i < work->examples.count; i++)
            if (work->examples.labels[work->deck[i].phone] == label)
                work->folds[work->deck[i].phone] = dealt++ % work->classifier->folds;
    return dealt;
}

static size_t deal_by_group(split *work)
{
    size_t group = 0;
    for (size_t i = 0; i < work->examples.count; i++) {
        group += i > 0 && work->deck[i].key != work->deck[i - 1].key;
        work->folds[work->deck[i].phone] = group % work->classifier->folds;
    }
    return group + 1;
}

static tdafeat_status predict_fold(split *work, size_t fold, double *probabilities)
{
    tdafeat_context *context = work->classifier->context;
    const tdf_examples *all = &work->examples;
    tdf_examples training = {work->training_features, work->training_labels, 0};
    for (size_t i = 0; i < all->count; i++)
        if (work->folds[i] != fold) {
            memcpy(&work->training_features[2 * training.count], &all->features[2 * i],
                   2 * sizeof(double));
            work->training_labels[training.count++] = all->labels[i];
        }
    if (tdf_check_examples(context, training, 1) != TDAFEAT_OK)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT,
                        "one fold holds every phone of a class, so none is left to learn from");
    TDF_TRY(tdf_fit_logistic(context, training, work->classifier->penalty, work->model));
    for (size_t i = 0; i < all->count; i++)
        if (work->folds[i] == fold)
            TDF_TRY(tdafeat_topcap_model_predict(work->model, &all->features[2 * i], 1,
                                                 &probabilities[i]));
    return TDAFEAT_OK;
}

/* Call close_split() whether or not this succeeds. */
static tdafeat_status open_split(split *work, const size_t *groups)
{
    tdafeat_context *context = work->classifier->context;
    size_t count = work->examples.count;
    TDF_TRY(tdf_check_examples(context, work->examples, 2));
    work->deck = tdf_allocate(context, count, sizeof *work->deck);
    work->folds = tdf_allocate(context, count, sizeof *work->folds);
    work->training_features = tdf_allocate(context, count, 2 * sizeof *work->training_features);
    work->training_labels = tdf_allocate(context, count, sizeof *work->training_labels);
    if (!work->deck || !work->folds || !work->training_features || !work->training_labels)
        return TDAFEAT_ERR_MEMORY;
    shuffle(work, groups);
    return tdafeat_topcap_model_new(context, &work->model);
}

static void close_split(split *work)
{
    tdafeat_context *context = work->classifier->context;
    tdf_release(context, work->deck);
    tdf_release(context, work->folds);
    tdf_release(context, work->training_features);
    tdf_release(context, work->training_labels);
    tdafeat_topcap_model_free(work->model);
}

static tdafeat_status hold_out(split *work, double *probabilities)
{
    TDF_TRY(open_split(work, NULL));
    deal_hold_out(work);
    for (size_t i = 0; i < work->examples.count; i++)
        probabilities[i] = NAN;
    return predict_fold(work, 0, probabilities);
}

static tdafeat_status cross_validate(split *work, const size_t *groups, double *probabilities)
{
    TDF_TRY(open_split(work, groups));
    size_t units = groups ? deal_by_group(work) : deal_by_class(work);
    if (units < 2)
        return tdf_fail(work->classifier->context, TDAFEAT_ERR_TOO_SHORT,
                        "every phone is in one group, and a split needs two");
    for (size_t fold = 0; fold < tdf_min_size(units, work->classifier->folds); fold++)
        TDF_TRY(predict_fold(work, fold, probabilities));
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_classifier_hold_out(const tdafeat_classifier *classifier,
                                           const double *features, const int *labels,
                                           size_t n_phones, double *probabilities)
{
    split work = {.classifier = classifier, .examples = {features, labels, n_phones}};
    tdafeat_status status = hold_out(&work, probabilities);
    close_split(&work);
    return status;
}

tdafeat_status tdafeat_classifier_cross_validate(const tdafeat_classifier *classifier,
                                                 const double *features, const int *labels,
                                                 const size_t *groups, size_t n_phones,
                                                 double *probabilities)
{
    split work = {.classifier = classifier, .examples = {features, labels, n_phones}};
    tdafeat_status status = cross_validate(&work, groups, probabilities);
    close_split(&work);
    return status;
}
