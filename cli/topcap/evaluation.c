#include "topcap/evaluation.h"

#include "app/error.h"
#include "output/csv.h"

Examples examples_of(const Phones *phones)
{
    Examples examples = {.features = g_new(double, 2 * (size_t)phones->len),
                         .labels = g_new(int, phones->len),
                         .speakers = g_new(size_t, phones->len)};
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    gboolean all_known = TRUE;
    for (size_t i = 0; i < phones->len; i++) {
        const Phone *phone = phones_at(phones, i);
        if (!phone_is_accepted(phone) || phone->voicing == UNLABELLED)
            continue;
        if (!g_hash_table_contains(numbers, phone->speaker))
            g_hash_table_insert(numbers, (gpointer)phone->speaker,
                                GSIZE_TO_POINTER(examples.n_speakers++));
        all_known = all_known && *phone->speaker;
        memcpy(&examples.features[2 * examples.count], phone->features, sizeof phone->features);
        examples.labels[examples.count] = (int)phone->voicing;
        examples.speakers[examples.count++] =
            GPOINTER_TO_SIZE(g_hash_table_lookup(numbers, phone->speaker));
    }
    if (!all_known) {
        g_clear_pointer(&examples.speakers, g_free);
        examples.n_speakers = 0;
    }
    return examples;
}

void examples_clear(Examples *examples)
{
    g_free(examples->features);
    g_free(examples->labels);
    g_free(examples->speakers);
}

void evaluation_clear(Evaluation *evaluation)
{
    for (size_t i = 0; i < evaluation->count; i++)
        g_free(evaluation->scores[i].curve);
}

gboolean evaluation_add(Evaluation *evaluation, const char *name, const double *probabilities,
                        GError **error)
{
    const Examples *examples = evaluation->examples;
    size_t capacity = 2 * (examples->count + 1);
    Score *score = &evaluation->scores[evaluation->count++];
    *score = (Score){.name = name, .auc = NAN, .curve = g_new(double, capacity)};
    if (!check(evaluation->context,
               tdafeat_classifier_confusion(evaluation->classifier, probabilities, examples->labels,
                                            examples->count, score->confusion),
               error))
        return FALSE;
    size_t voiceless = score->confusion[0] + score->confusion[1];
    size_t voiced = score->confusion[2] + score->confusion[3];
    score->count = voiceless + voiced;
    score->accuracy = (double)(score->confusion[0] + score->confusion[3]) / (double)score->count;
    score->majority = (double)MAX(voiceless, voiced) / (double)score->count;
    note("%s: %.1f%% of %zu phones are right; the larger class is %.1f%%", name,
         100 * score->accuracy, score->count, 100 * score->majority);
    return voiceless == 0 || voiced == 0 ||
           check(evaluation->context,
                 tdafeat_classifier_roc(evaluation->classifier, probabilities, examples->labels,
                                        examples->count, score->curve, capacity, &score->n_points,
                                        &score->auc),
                 error);
}

void evaluation_write(const Evaluation *evaluation, Output *output)
{
    csv_header(output, "split,phones,accuracy,majority,auc,true_voiceless,false_voiced,"
                       "false_voiceless,true_voiced");
    for (size_t i = 0; i < evaluation->count; i++) {
        const Score *score = &evaluation->scores[i];
        csv_text(output, score->name);
        csv_size(output, score->count);
        csv_numbers(output, (double[]){score->accuracy, score->majority, score->auc}, 3);
        for (size_t cell = 0; cell < G_N_ELEMENTS(score->confusion); cell++)
            csv_size(output, score->confusion[cell]);
        csv_end_row(output);
    }
}
