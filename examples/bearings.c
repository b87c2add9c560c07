/* TopCap on vibration: tells two machines apart by the shape of their signals, not their loudness.
 *
 *     make bearings
 *     ./bearings healthy.csv faulty.csv
 *
 * Each file has one sample a line, and may have a header. Both are cut into frames, and every frame
 * is given mean 0 and standard deviation 1. A model is fitted to the first half of each record and
 * scored on the second. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <tdafeat/classifier.h>
#include <tdafeat/topcap.h>

enum {
    FRAME = 600,
    MAX_FRAMES = 1000 /* of one record */
};

typedef struct frames {
    double features[2 * 2 * MAX_FRAMES];
    int labels[2 * MAX_FRAMES];
    size_t count;
} frames;

static void require(const tdafeat_context *context, tdafeat_status status)
{
    if (status == TDAFEAT_OK)
        return;
    fprintf(stderr, "%s\n", context ? tdafeat_context_message(context) : "out of memory");
    exit(1);
}

static size_t read_frame(FILE *file, double *frame)
{
    size_t count = 0;
    for (char line[256]; count < FRAME && fgets(line, sizeof line, file);) {
        char *end = NULL;
        frame[count] = strtod(line, &end);
        count += end != line;
    }
    return count;
}

static void equalise_loudness(double *frame)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < FRAME; i++)
        mean += frame[i] / FRAME;
    for (size_t i = 0; i < FRAME; i++)
        variance += (frame[i] - mean) * (frame[i] - mean) / FRAME;
    for (size_t i = 0; i < FRAME; i++)
        frame[i] = variance > 0 ? (frame[i] - mean) / sqrt(variance) : 0;
}

/* Adds the record's earlier frames to halves[0], and its later ones to halves[1]. */
static void describe_record(tdafeat_context *context, tdafeat_topcap *topcap, const char *path,
                            int label, frames *halves)
{
    FILE *file = fopen(path, "r");
    if (!file) {
        perror(path);
        exit(1);
    }
    double frame[FRAME], features[MAX_FRAMES][2], sums[2] = {0, 0};
    size_t read = 0, accepted = 0;
    for (; read < MAX_FRAMES && read_frame(file, frame) == FRAME; read++) {
        equalise_loudness(frame);
        tdafeat_topcap_verdict verdict = TDAFEAT_TOPCAP_ACCEPTED;
        require(context,
                tdafeat_topcap_features(topcap, frame, FRAME, &verdict, features[accepted]));
        accepted += verdict == TDAFEAT_TOPCAP_ACCEPTED;
    }
    fclose(file);

    for (size_t i = 0; i < accepted; i++) {
        frames *half = &halves[i >= accepted / 2];
        for (size_t j = 0; j < 2; j++)
            sums[j] += half->features[2 * half->count + j] = features[i][j];
        half->labels[half->count++] = label;
    }
    printf("%s: %zu of %zu frames accepted; mean birth %.2f, mean lifetime %.2f\n", path, accepted,
           read, sums[0] / (double)accepted, sums[1] / (double)accepted);
}

static void classify(tdafeat_context *context, const frames *training, const frames *test)
{
    tdafeat_classifier *classifier = NULL;
    tdafeat_topcap_model *model = NULL;
    double probabilities[2 * MAX_FRAMES];
    size_t counts[4];
    require(context, tdafeat_classifier_new(context, &classifier));
    require(context, tdafeat_topcap_model_new(context, &model));
    require(context, tdafeat_classifier_fit(classifier, training->features, training->labels,
                                            training->count, model));
    require(context,
            tdafeat_topcap_model_predict(model, test->features, test->count, probabilities));
    require(context, tdafeat_classifier_confusion(classifier, probabilities, test->labels,
                                                  test->count, counts));
    printf("%zu of %zu later frames are given to the right record\n", counts[0] + counts[3],
           test->count);
    tdafeat_topcap_model_free(model);
    tdafeat_classifier_free(classifier);
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: %s FIRST.csv SECOND.csv\n", argv[0]);
        return 2;
    }
    tdafeat_context *context = NULL;
    tdafeat_topcap *topcap = NULL;
    require(NULL, tdafeat_context_new(&context));
    require(context, tdafeat_topcap_new(context, &topcap));
    /* A machine has no silence to trim. In a steady signal the highest peak of the autocorrelation
     * is a chance multiple of the period, so take the first. */
    require(context, tdafeat_topcap_set_trimming(topcap, TDAFEAT_TOPCAP_TRIM_NONE));
    require(context, tdafeat_topcap_set_peak(topcap, TDAFEAT_TOPCAP_PEAK_FIRST));

    static frames halves[2];
    describe_record(context, topcap, argv[1], 0, halves);
    describe_record(context, topcap, argv[2], 1, halves);
    classify(context, &halves[0], &halves[1]);
    tdafeat_topcap_free(topcap);
    tdafeat_context_free(context);
    return 0;
}
