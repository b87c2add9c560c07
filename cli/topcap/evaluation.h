/* How well predictions match the labels: as numbers, as CSV and as a report. */
#ifndef CLI_TOPCAP_EVALUATION_H
#define CLI_TOPCAP_EVALUATION_H

#include "output/report.h"
#include "topcap/phones.h"

#include <tdafeat/classifier.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_classifier, tdafeat_classifier_free)

/* The phones that have both features and a class, as the library takes them. */
typedef struct {
    size_t count;
    double *features;
    int *labels;
    size_t *speakers;  /* numbers; NULL unless every phone has a speaker */
    size_t n_speakers; /* 0 likewise */
} Examples;

Examples examples_of(const Phones *phones);
void examples_clear(Examples *examples);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Examples, examples_clear)

typedef struct {
    const char *name;
    size_t count;
    size_t confusion[4]; /* entry 2 * class + prediction */
    double accuracy, majority;
    double auc; /* NaN, with no curve, if there is one class */
    double *curve;
    size_t n_points;
} Score;

enum {
    MAX_SCORES = 3
};

/* Start with the first three members. */
typedef struct {
    tdafeat_context *context;
    const tdafeat_classifier *classifier;
    const Examples *examples;
    Score scores[MAX_SCORES];
    size_t count;
} Evaluation;

void evaluation_clear(Evaluation *evaluation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Evaluation, evaluation_clear)

/* Scores one probability for each example, skipping NaN, and says the accuracy in a note. */
gboolean evaluation_add(Evaluation *evaluation, const char *name, const double *probabilities,
                        GError **error);

void evaluation_write(const Evaluation *evaluation, Output *output);

/* Adds the scores, the features of each class, and the rejections. */
void evaluation_report(const Evaluation *evaluation, const Phones *phones, Report *report);

#endif
