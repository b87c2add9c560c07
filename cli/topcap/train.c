#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "topcap/corpus.h"
#include "topcap/evaluation.h"
#include "topcap/figures.h"

typedef struct {
    const char *output_path, *model_path, *report_path;
    size_t seed, folds;
    double holdout, penalty;
} TrainOptions;

typedef struct {
    TrainOptions options;
    tdafeat_context *context;
    tdafeat_classifier *classifier;
    tdafeat_topcap_model *model;
    Output *output, *model_output, *report_output;
} Training;

static void training_clear(Training *training)
{
    g_clear_pointer(&training->output, output_free);
    g_clear_pointer(&training->model_output, output_free);
    g_clear_pointer(&training->report_output, output_free);
    tdafeat_topcap_model_free(training->model);
    tdafeat_classifier_free(training->classifier);
    tdafeat_context_free(training->context);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Training, training_clear)

static gboolean open_classifier(Training *training, GError **error)
{
    tdafeat_context *context = training->context;
    const TrainOptions *options = &training->options;
    if (!check(context, tdafeat_classifier_new(context, &training->classifier), error))
        return FALSE;
    tdafeat_classifier *classifier = training->classifier;
    return check(context, tdafeat_classifier_set_seed(classifier, options->seed), error) &&
           check(context, tdafeat_classifier_set_folds(classifier, options->folds), error) &&
           check(context, tdafeat_classifier_set_holdout(classifier, options->holdout), error) &&
           check(context, tdafeat_classifier_set_penalty(classifier, options->penalty), error);
}

static gboolean open_outputs(Training *training, GError **error)
{
    training->output = output_open(training->options.output_path, error);
    return training->output &&
           figures_open(training->options.model_path, &training->model_output, error) &&
           figures_open(training->options.report_path, &training->report_output, error);
}

/* Data that cannot be split by speaker still has the other two scores. */
static gboolean validate_by_speaker(Evaluation *evaluation, double *probabilities, GError **error)
{
    const Examples *examples = evaluation->examples;
    if (examples->n_speakers < 2) {
        note("no split by speaker: it needs two speakers or more (see --speaker)");
        return TRUE;
    }
    tdafeat_status status = tdafeat_classifier_cross_validate(
        evaluation->classifier, examples->features, examples->labels, examples->speakers,
        examples->count, probabilities);
    if (status == TDAFEAT_ERR_TOO_SHORT) {
        note("no split by speaker: %s", tdafeat_context_message(evaluation->context));
        return TRUE;
    }
    return check(evaluation->context, status, error) &&
           evaluation_add(evaluation, "by-speaker", probabilities, error);
}

static gboolean validate(Evaluation *evaluation, GError **error)
{
    tdafeat_context *context = evaluation->context;
    const Examples *examples = evaluation->examples;
    g_autofree double *probabilities = g_new(double, examples->count);
    return check(context,
                 tdafeat_classifier_hold_out(evaluation->classifier, examples->features,
                                             examples->labels, examples->count, probabilities),
                 error) &&
           evaluation_add(evaluation, "hold-out", probabilities, error) &&
           check(context,
                 tdafeat_classifier_cross_validate(evaluation->classifier, examples->features,
                                                   examples->labels, NULL, examples->count,
                                                   probabilities),
                 error) &&
           evaluation_add(evaluation, "cross-validation", probabilities, error) &&
           validate_by_speaker(evaluation, probabilities, error);
}

static gboolean commit_model(const Training *training, GError **error)
{
    size_t size = 0;
    if (!check(training->context, tdafeat_topcap_model_save(training->model, NULL, 0, &size),
               error))
        return FALSE;
    char *text = output_reserve(training->model_output, size);
    if (!check(training->context, tdafeat_topcap_model_save(training->model, text, size, &size),
               error))
        return FALSE;
    output_advance(training->model_output, text + size);
    return output_commit(training->model_output, error);
}

static gboolean commit_report(const Training *training, const Evaluation *evaluation,
                              const Phones *phones, GError **error)
{
    const TrainOptions *options = &training->options;
    g_autoptr(Report) report = report_new("TopCap: voiced or voiceless");
    report_paragraph(report,
                     "Logistic regression on the standardised birth and lifetime of %zu phones, "
                     "out of %u. Every score is of phones that its fit did not see (seed %zu).",
                     evaluation->examples->count, phones->len, options->seed);
    report_item(report, "hold-out: %g%% of each class is set aside.", 100 * options->holdout);
    report_item(report, "cross-validation: each of %zu folds is set aside in turn.",
                options->folds);
    report_item(report, "by-speaker: %s",
                evaluation->count == MAX_SCORES
                    ? "the same, with all of a speaker's phones in one fold."
                    : "not made, as it needs both classes from two or more known speakers.");
    evaluation_report(evaluation, phones, report);
    return report_commit(report, training->report_output, error);
}

static gboolean train(const Training *training, const Phones *phones, GError **error)
{
    g_auto(Examples) examples = examples_of(phones);
    g_auto(Evaluation) evaluation = {
        .context = training->context, .classifier = training->classifier, .examples = &examples};
    if (!validate(&evaluation, error) ||
        !check(training->context,
               tdafeat_classifier_fit(training->classifier, examples.features, examples.labels,
                                      examples.count, training->model),
               error))
        return FALSE;
    if (!training->model_output)
        note("the model is not kept; --model FILE saves it");
    evaluation_write(&evaluation, training->output);
    return (!training->model_output || commit_model(training, error)) &&
           (!training->report_output || commit_report(training, &evaluation, phones, error)) &&
           output_commit(training->output, error);
}

gboolean command_topcap_train(int argc, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = arguments_new(
        "topcap train TABLE|RECORDING|FOLDER...",
        "Fits a voiced-or-voiceless model, and writes its scores on phones that a fit did not "
        "see.\n"
        "The model records the options of the method: with a table, give those that made it.",
        "tdafeat topcap train phones.csv --model voicing.model --report voicing.html");
    g_auto(Training) training = {.options = {.folds = 5, .holdout = 0.3, .penalty = 1.0}};
    TrainOptions *options = &training.options;
    g_auto(Selection) selection = {0};
    MethodOptions method_options = {0};
    ContextOptions context_options = {0};
    ARGUMENTS_ADD(
        arguments, option_output(&options->output_path),
        option_text("model", &options->model_path, "FILE", "Save the model, fitted to every phone"),
        figures_option(&options->report_path),
        option_size("seed", &options->seed, "N", "Of the splits (0)"),
        option_real("holdout", &options->holdout, "SHARE", "Set aside for a test (0.3)"),
        option_size("folds", &options->folds, "K", "Of the cross-validation (5)"),
        option_real("penalty", &options->penalty, "L", "On the squared weights (1)"));
    selection_options_add(&selection, arguments);
    method_options_add(&method_options, arguments);
    context_options_add(&context_options, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, SIZE_MAX, error) ||
        !selection_prepare(&selection, error))
        return FALSE;

    training.context = context_open(&context_options, error);
    if (!training.context || !open_classifier(&training, error))
        return FALSE;
    training.model = method_open(training.context, &method_options, error);
    g_auto(Corpus) corpus = {0};
    if (!training.model || !corpus_find(&corpus, arguments, &selection, TEXT_IS_TABLE, error) ||
        !open_outputs(&training, error))
        return FALSE;
    g_autoptr(Phones) phones =
        corpus_read(&corpus, training.context, &selection, training.model, error);
    return phones && train(&training, phones, error);
}
