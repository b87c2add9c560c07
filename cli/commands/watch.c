#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "watch/session.h"

static gboolean check_usage(const WatchOptions *options, const Arguments *arguments, GError **error)
{
    if (options->prepare.mode == PREPARE_PAPER)
        return fail_usage(error, "--prepare paper needs the whole series; use --prepare causal");
    if (arguments_given(arguments, "save-every") && !options->state)
        return fail_usage(error, "--save-every needs --state");
    if (options->save_every < 0)
        return fail_usage(error, "--save-every cannot be negative");
    if (g_strcmp0(options->state, "-") == 0)
        return fail_usage(error, "--state must name a file");
    return monitor_options_check(&options->monitor, arguments, error);
}

gboolean command_watch(int argc, char **argv, GError **error)
{
    WatchOptions options = {.save_every = 0.25};
    ContextOptions resources = {0};
    g_autoptr(Arguments) arguments = arguments_new(
        "watch [FILE]",
        "Writes the row that `features` would as each line arrives, from standard input by "
        "default.",
        "tail -f -n +1 prices.csv | tdafeat watch --state btc.state --monitor");
    Option output = option_output(&options.output);
    output.help = "Write the rows here as they come; with --state, append (standard output)";
    ARGUMENTS_ADD(arguments, output,
                  option_text("state", &options.state, "FILE",
                              "Resume from this file, and keep it up to date"),
                  option_real("save-every", &options.save_every, "SECONDS",
                              "The longest that a line waits to be saved (0.25)"));
    series_options_add(&options.series, arguments);
    context_options_add(&resources, arguments);
    size_t first_row_option = arguments_added(arguments);
    grid_options_add(&options.grid, arguments);
    prepare_options_add(&options.prepare, arguments);
    monitor_options_add(&options.monitor, arguments);
    if (!arguments_parse(arguments, argc, argv, 0, 1, error) ||
        !check_usage(&options, arguments, error))
        return FALSE;
    options.input = arguments_count(arguments) ? arguments_operand(arguments, 0) : "-";
    options.rows_specified = arguments_given_from(arguments, first_row_option);

    g_autoptr(tdafeat_context) context = context_open(&resources, error);
    return context && watch_run(&options, context, error);
}
