/* tdafeat suggest: a delay and a dimension chosen from the data, and the curves behind them. */
#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "extract/preparation.h"
#include "output/chart.h"
#include "output/csv.h"
#include "paper/companion.h"

#include <math.h>
#include <tdafeat/suggest.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_suggester, tdafeat_suggester_free)

static const struct {
    const char *name, *chooses;
    const char *title, *x_label, *y_label;
} methods[] = {
    [TDAFEAT_SUGGEST_AUTOCORRELATION] = {"autocorrelation", "delay", "Autocorrelation", "lag",
                                         "correlation"},
    [TDAFEAT_SUGGEST_MUTUAL_INFORMATION] = {"mutual_information", "delay", "Mutual information",
                                            "lag", "nats"},
    [TDAFEAT_SUGGEST_PERIOD] = {"period", "delay", "Dominant period", "period",
                                "share of variance"},
    [TDAFEAT_SUGGEST_FALSE_NEIGHBOURS] = {"false_neighbours", "dimension",
                                          "False nearest neighbours", "dimension", "share false"},
};

#define EACH_METHOD                                                                                \
    for (tdafeat_suggest_method method = 0; method < G_N_ELEMENTS(methods); method++)

typedef struct {
    const char *output, *plot;
    size_t max_delay, max_dimension, delay;
    gboolean brief, command;
    SeriesOptions reading;
    PrepareOptions preparation;
} Options;

typedef struct {
    const Options *options;
    const char *input_words; /* the file and how it is read, for a shell */
    tdafeat_context *context;
    tdafeat_suggester *suggester;
    Output *output;
} Job;

static void add_options(Options *o, Arguments *arguments)
{
    *o = (Options){.max_dimension = 10};
    ARGUMENTS_ADD(
        arguments, option_output(&o->output),
        option_text("plot", &o->plot, "FILE.svg", "Draw the curves"),
        option_flag("brief", &o->brief, "Print the choices without the curves"),
        option_flag("command", &o->command, "Print only the features command"),
        option_size("max-delay", &o->max_delay, "N",
                    "The longest delay to try (a quarter of the series)"),
        option_size("max-dimension", &o->max_dimension, "D", "The highest dimension to try (10)"),
        option_size("delay", &o->delay, "N", "Find the dimension for this delay (the one found)"));
    prepare_options_add(&o->preparation, arguments);
    series_options_add(&o->reading, arguments);
}

/* The arguments that `features` takes too: all but this command's own options. */
static char *shared_words(int argc, char **argv)
{
    static const char *const flags[] = {"--brief", "--command", NULL};
    static const char *const valued[] = {
        "-o", "--output", "--plot", "--max-delay", "--max-dimension", "--delay", NULL};
    GString *words = g_string_new(NULL);
    for (int i = 1; i < argc; i++) {
        g_autofree char *name = g_strndup(argv[i], strcspn(argv[i], "="));
        if (g_strv_contains(valued, name)) {
            i += !strchr(argv[i], '=');
        } else if (!g_strv_contains(flags, name)) {
            gboolean plain =
                *argv[i] &&
                !argv[i][strspn(argv[i], G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_=./,")];
            g_autofree char *word = plain ? g_strdup(argv[i]) : g_shell_quote(argv[i]);
            g_string_append_printf(words, " %s", word);
        }
    }
    return g_string_free(words, FALSE);
}

static gboolean study(const Job *job, const SeriesFile *file, const Series *series, GError **error)
{
    g_autofree double *values = g_new(double, series->length);
    size_t length = series->length;
    return prepare_series(&job->options->preparation, file, series, job->context, values, NULL,
                          &length, error) &&
           check_series(job->context, tdafeat_suggester_run(job->suggester, values, length), file,
                        series, SIZE_MAX, error);
}

static void write_row(Output *output, const char *key, const char *quantity, const char *method,
                      double x, double value)
{
    if (key)
        csv_text(output, key);
    csv_text(output, quantity);
    csv_text(output, method);
    csv_numbers(output, (double[]){x, value}, 2);
    csv_end_row(output);
}

static void write_choice(Output *output, const char *key, const char *quantity, const char *method,
                         double choice)
{
    write_row(output, key, quantity, method, NAN, choice > 0 ? choice : NAN);
}

static void write_table(const Job *job, const char *key)
{
    const tdafeat_suggester *suggester = job->suggester;
    Output *output = job->output;
    write_choice(output, key, "delay", "suggested", (double)tdafeat_suggester_delay(suggester));
    write_choice(output, key, "dimension", "suggested",
                 (double)tdafeat_suggester_dimension(suggester));
    write_choice(output, key, "window", "suggested", (double)tdafeat_suggester_window(suggester));
    write_choice(output, key, "period", "period", tdafeat_suggester_period(suggester));
    EACH_METHOD
    write_choice(output, key, methods[method].chooses, methods[method].name,
                 (double)tdafeat_suggester_choice(suggester, method));
    if (job->options->brief)
        return;
    EACH_METHOD
    {
        size_t count = 0;
        const double *curve = tdafeat_suggester_curve(suggester, method, &count);
        for (size_t i = 0; i < count; i++)
            write_row(output, key, "curve", methods[method].name, curve[2 * i], curve[2 * i + 1]);
    }
}

static char *describe_choice(const tdafeat_suggester *suggester, tdafeat_suggest_method method)
{
    size_t choice = tdafeat_suggester_choice(suggester, method);
    if (choice == 0)
        return g_strdup_printf("%s: no clear choice", methods[method].title);
    if (method == TDAFEAT_SUGGEST_PERIOD)
        return g_strdup_printf("%s of %.5g: delay %zu", methods[method].title,
                               tdafeat_suggester_period(suggester), choice);
    return g_strdup_printf("%s: %s %zu", methods[method].title, methods[method].chooses, choice);
}

/* NULL if there is no clear choice. */
static char *features_command(const Job *job)
{
    size_t delay = tdafeat_suggester_delay(job->suggester);
    size_t dimension = tdafeat_suggester_dimension(job->suggester);
    if (delay == 0)
        return NULL;
    return g_strdup_printf(
        "tdafeat features --dimension %zu --delays %zu --windows %zu --max-homology 1%s",
        dimension > 0 ? dimension : 3, delay, tdafeat_suggester_window(job->suggester),
        job->input_words);
}

static void explain(const Job *job, const char *key, const char *command)
{
    const tdafeat_suggester *suggester = job->suggester;
    if (key)
        note("%s:", key);
    EACH_METHOD
    {
        g_autofree char *choice = describe_choice(suggester, method);
        note("%s", choice);
    }
    if (!command) {
        note("there is no clear choice: like noise or a drift, the series has no dominant period "
             "and no low dimension. Choose delays from what it means, such as a day or a week");
        return;
    }
    if (tdafeat_suggester_dimension(suggester) == 0)
        note("the command keeps the usual dimension, 3");
    if (tdafeat_suggester_window(suggester) < 3 * tdafeat_suggester_delay(suggester))
        note("the window is shorter than a cycle: widen it, or use fewer samples for each cycle");
    note("try: %s", command);
}

static gboolean report(const Job *job, const char *key, GError **error)
{
    g_autofree char *command = features_command(job);
    if (!job->options->command) {
        write_table(job, key);
    } else if (command) {
        output_text(job->output, command);
        output_text(job->output, "\n");
    }
    /* On a terminal the verdict should come last. */
    if (!output_flush(job->output, error))
        return FALSE;
    explain(job, key, command);
    return command || !job->options->command || fail_data(error, "there is no command to suggest");
}

static gboolean draw(const tdafeat_suggester *suggester, const char *title, Output *picture,
                     GError **error)
{
    g_autoptr(Chart) chart = chart_new(title, 2, 460, 300);
    EACH_METHOD
    {
        g_autofree char *verdict = describe_choice(suggester, method);
        Panel *panel =
            chart_add_panel(chart, verdict, methods[method].x_label, methods[method].y_label);
        size_t count = 0;
        const double *curve = tdafeat_suggester_curve(suggester, method, &count);
        g_autofree double *x = g_new(double, count + 1), *y = g_new(double, count + 1);
        for (size_t i = 0; i < count; i++) {
            x[i] = curve[2 * i];
            y[i] = curve[2 * i + 1];
        }
        panel_line(panel, (Pen){0}, x, y, count);
        double choice = (double)tdafeat_suggester_choice(suggester, method);
        if (method == TDAFEAT_SUGGEST_PERIOD) {
            panel_set_logarithmic(panel, AXIS_X);
            choice = tdafeat_suggester_period(suggester);
        }
        if (method == TDAFEAT_SUGGEST_FALSE_NEIGHBOURS)
            panel_points(panel, (Pen){0}, x, y, count);
        if (choice > 0)
            panel_rule(panel, (Pen){.colour = 1, .dashed = TRUE}, AXIS_X, choice);
    }
    return chart_commit(chart, picture, error);
}

static gboolean suggest_for(const Job *job, SeriesFile *file, GError **error)
{
    if (file->series[0].channels > 1)
        return fail_usage(error, "suggest studies one column at a time; see --column");
    if (job->options->preparation.mode == PREPARE_PAPER &&
        !paper_prepare_file(job->context, file, error))
        return FALSE;
    for (const Series *series = file->series; series < file->series + file->count; series++) {
        if (!study(job, file, series, error))
            return FALSE;
        if (series == file->series && !job->options->command) {
            if (file->by_name)
                csv_text(job->output, file->by_name);
            csv_header(job->output, "quantity,method,x,value");
        }
        if (!report(job, series->key, error))
            return FALSE;
    }
    return TRUE;
}

static tdafeat_suggester *open_suggester(const Options *o, tdafeat_context *context, GError **error)
{
    g_autoptr(tdafeat_suggester) s = NULL;
    gboolean ok = check(context, tdafeat_suggester_new(context, &s), error) &&
                  check(context, tdafeat_suggester_set_max_delay(s, o->max_delay), error) &&
                  check(context, tdafeat_suggester_set_max_dimension(s, o->max_dimension), error) &&
                  check(context, tdafeat_suggester_set_delay(s, o->delay), error);
    return ok ? g_steal_pointer(&s) : NULL;
}

gboolean command_suggest(int argc, char **argv, GError **error)
{
    Options o;
    g_autofree char *input_words = shared_words(argc, argv);
    g_autoptr(Arguments) arguments =
        arguments_new("suggest FILE",
                      "Chooses a delay and a dimension from a series, or says that none is clear.",
                      "tdafeat suggest signal.csv --brief --plot curves.svg");
    add_options(&o, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, 1, error))
        return FALSE;
    o.reading.fill_round_the_clock = o.preparation.mode == PREPARE_PAPER;
    if (o.preparation.mode == PREPARE_PAPER && !companion_require(error))
        return FALSE;

    g_autoptr(tdafeat_context) context = context_open(&(ContextOptions){0}, error);
    g_autoptr(tdafeat_suggester) suggester = context ? open_suggester(&o, context, error) : NULL;
    g_autoptr(Output) output = suggester ? output_open(o.output, error) : NULL;
    g_autoptr(Output) picture = output && o.plot ? output_open(o.plot, error) : NULL;
    if (!output || (o.plot && !picture))
        return FALSE;
    g_autoptr(SeriesFile) file =
        series_file_read(arguments_operand(arguments, 0), &o.reading, error);
    if (!file)
        return FALSE;
    if (o.plot && file->count > 1)
        return fail_usage(error, "--plot draws one series, and --by makes several");
    prepare_options_settle(&o.preparation, file, FALSE);
    g_autofree char *preparation = prepare_describe(&o.preparation);
    series_file_note(file, preparation);
    Job job = {&o, input_words, context, suggester, output};
    return suggest_for(&job, file, error) &&
           (!picture || draw(suggester, file->asset, picture, error)) &&
           output_commit(output, error);
}
