#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "text/file.h"
#include "topcap/corpus.h"
#include "topcap/evaluation.h"
#include "topcap/figures.h"

static tdafeat_topcap_model *read_model(tdafeat_context *context, const char *path, GError **error)
{
    output_protect(path);
    g_autoptr(TextFile) file = text_file_open(path, SIZE_MAX, error);
    g_autoptr(tdafeat_topcap_model) model = NULL;
    Span text = {0};
    if (!file || !text_file_read_all(file, &text, error) ||
        !check(context, tdafeat_topcap_model_new(context, &model), error))
        return NULL;
    if (!check(context, tdafeat_topcap_model_load(model, text.start, span_length(text)), error)) {
        g_prefix_error(error, "%s: ", text_file_name(file));
        return NULL;
    }
    return g_steal_pointer(&model);
}

/* One for each phone. */
static double *predict_all(tdafeat_context *context, const tdafeat_topcap_model *model,
                           const Phones *phones, GError **error)
{
    g_autofree double *features = g_new(double, 2 * (size_t)phones->len);
    g_autofree double *probabilities = g_new(double, (size_t)phones->len + 1);
    for (size_t i = 0; i < phones->len; i++)
        memcpy(&features[2 * i], phones_at(phones, i)->features, 2 * sizeof *features);
    tdafeat_status status =
        tdafeat_topcap_model_predict(model, features, phones->len, probabilities);
    return check(context, status, error) ? g_steal_pointer(&probabilities) : NULL;
}

static void write_predictions(const Phones *phones, const double *probabilities, Output *output)
{
    phones_write_names(output, FALSE);
    csv_text(output, "probability");
    csv_text(output, "predicted");
    csv_end_row(output);
    for (size_t i = 0; i < phones->len; i++) {
        phone_write(output, phones_at(phones, i), FALSE);
        csv_number(output, probabilities[i]);
        csv_number(output, isnan(probabilities[i]) ? NAN : (double)(probabilities[i] > 0.5));
        csv_end_row(output);
    }
}

/* Scores the phones whose class is known, and writes the report if there is an output for it. */
static gboolean evaluate(tdafeat_context *context, const tdafeat_topcap_model *model,
                         const Phones *phones, Output *report_output, GError **error)
{
    g_autoptr(tdafeat_classifier) classifier = NULL;
    if (!check(context, tdafeat_classifier_new(context, &classifier), error))
        return FALSE;
    g_auto(Examples) examples = examples_of(phones);
    g_auto(Evaluation)
        evaluation = {.context = context, .classifier = classifier, .examples = &examples};
    g_autofree double *probabilities = g_new(double, examples.count);
    tdafeat_status status =
        tdafeat_topcap_model_predict(model, examples.features, examples.count, probabilities);
    if (!check(context, status, error) ||
        (examples.count > 0 && !evaluation_add(&evaluation, "labelled", probabilities, error)))
        return FALSE;
    if (!report_output)
        return TRUE;
    g_autoptr(Report) report = report_new("TopCap: predictions");
    report_paragraph(report,
                     "Of %u phones, %zu were accepted and have a known class. Their scores are a "
                     "fair test only if the model was not fitted to them.",
                     phones->len, examples.count);
    evaluation_report(&evaluation, phones, report);
    return report_commit(report, report_output, error);
}

gboolean command_topcap_predict(int argc, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments =
        arguments_new("topcap predict TABLE|RECORDING|FOLDER...",
                      "The probability that each phone is voiced. Recordings are described with "
                      "the rate and the\n"
                      "options that the model records.",
                      "tdafeat topcap predict --model voicing.model talk.wav -o voicing.csv");
    const char *model_path = NULL, *output_path = NULL, *report_path = NULL;
    g_auto(Selection) selection = {0};
    ContextOptions context_options = {0};
    ARGUMENTS_ADD(arguments,
                  option_text("model", &model_path, "FILE", "As train saved it (needed)"),
                  option_output(&output_path), figures_option(&report_path));
    selection_options_add(&selection, arguments);
    context_options_add(&context_options, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, SIZE_MAX, error) ||
        !selection_prepare(&selection, error))
        return FALSE;
    if (!model_path)
        return fail_usage(error, "--model FILE is needed; \"tdafeat topcap train\" makes one");

    g_autoptr(tdafeat_context) context = context_open(&context_options, error);
    g_autoptr(tdafeat_topcap_model) model = context ? read_model(context, model_path, error) : NULL;
    g_auto(Corpus) corpus = {0};
    if (!model || !corpus_find(&corpus, arguments, &selection, TEXT_IS_TABLE, error))
        return FALSE;
    g_autoptr(Output) output = output_open(output_path, error);
    g_autoptr(Output) report_output = NULL;
    if (!output || !figures_open(report_path, &report_output, error))
        return FALSE;

    g_autoptr(Phones) phones = corpus_read(&corpus, context, &selection, model, error);
    g_autofree double *probabilities = phones ? predict_all(context, model, phones, error) : NULL;
    if (!probabilities || !evaluate(context, model, phones, report_output, error))
        return FALSE;
    write_predictions(phones, probabilities, output);
    return output_commit(output, error);
}
