#include "app/context.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "topcap/corpus.h"

gboolean command_topcap_features(int argc, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = arguments_new(
        "topcap features RECORDING|FOLDER...",
        "The birth and lifetime of the longest loop of each consonant in the TextGrid beside a\n"
        "recording, or of the whole recording if it has none.",
        "tdafeat topcap features corpus/ --speaker '([0-9]+)-' -o phones.csv");
    const char *output_path = NULL;
    gboolean details = FALSE;
    g_auto(Selection) selection = {0};
    MethodOptions method_options = {0};
    ContextOptions context_options = {0};
    ARGUMENTS_ADD(arguments, option_output(&output_path),
                  option_flag("details", &details, "Add first, kept, period, delay and points"));
    selection_options_add(&selection, arguments);
    method_options_add(&method_options, arguments);
    context_options_add(&context_options, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, SIZE_MAX, error) ||
        !selection_prepare(&selection, error))
        return FALSE;

    g_autoptr(tdafeat_context) context = context_open(&context_options, error);
    g_autoptr(tdafeat_topcap_model) method =
        context ? method_open(context, &method_options, error) : NULL;
    g_auto(Corpus) corpus = {0};
    if (!method || !corpus_find(&corpus, arguments, &selection, TEXT_IS_SERIES, error))
        return FALSE;
    g_autoptr(Output) output = output_open(output_path, error);
    g_autoptr(Phones) phones =
        output ? corpus_read(&corpus, context, &selection, method, error) : NULL;
    if (!phones)
        return FALSE;

    phones_write_names(output, details);
    csv_end_row(output);
    for (size_t i = 0; i < phones->len; i++) {
        phone_write(output, phones_at(phones, i), details);
        csv_end_row(output);
    }
    return output_commit(output, error);
}
