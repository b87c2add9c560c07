/* How a diagram answers to change: in three synthetic series, and along the start of a vowel. */
#include "app/context.h"
#include "app/error.h"
#include "commands/commands.h"
#include "output/csv.h"
#include "topcap/figures.h"
#include "topcap/method.h"
#include "topcap/record.h"

#include <tdafeat/scores.h>

enum {
    STEADY = 4, /* the c of a series that does not vary */
    MAX_RECORDS = 2,
    MAX_PREFIX = 10000
};

/* The paper's "lower region" of a diagram. */
static const double LOW_LIFETIME = 0.1;
/* Axes that hold the bars of all twelve synthetic series, so that their diagrams compare. */
static const double SYNTHETIC_BIRTHS = 0.6, SYNTHETIC_LIFETIMES = 2.2;

static const char *const variation_names[] = {"frequency", "amplitude", "average_line"};
static const char *const variation_titles[] = {"Frequency: cos(F t)", "Amplitude: F cos t",
                                               "Average line: F + cos t"};
static const char *const vowels[] = {"ɑ", "ɑː", "AA", "AA0", "AA1", "AA2", NULL};
static const size_t default_prefixes[] = {600, 800, 1000, 1200};

typedef struct {
    size_t dimension, delay, skip;
} Shape;

static const Shape synthetic_shape = {3, 100, 10};
static const Shape vowel_shape = {100, 1, 1};

/* The report is built whether or not it is wanted, which costs little. */
typedef struct {
    tdafeat_context *context;
    tdafeat_topcap *topcap;
    Output *summary, *bars;
    Report *report;
} Study;

typedef struct {
    const char *name;
    size_t c; /* 0 for a record */
    const double *samples;
    size_t length;
} Specimen;

static void write_key(Output *output, const Specimen *specimen)
{
    csv_text(output, specimen->name);
    csv_number(output, specimen->c ? (double)specimen->c : NAN);
    csv_size(output, specimen->length);
}

static gboolean find_diagram(const Study *study, const Specimen *specimen, Shape shape,
                             size_t *n_points, double *longest, GError **error)
{
    tdafeat_context *context = study->context;
    tdafeat_topcap *topcap = study->topcap;
    size_t capacity = specimen->length * shape.dimension;
    g_autofree double *cloud = g_new(double, capacity);
    return check(context, tdafeat_topcap_set_dimension(topcap, shape.dimension), error) &&
           check(context, tdafeat_topcap_set_skip(topcap, shape.skip), error) &&
           check(context,
                 tdafeat_topcap_embed(topcap, specimen->samples, specimen->length, shape.delay,
                                      cloud, capacity, n_points),
                 error) &&
           check(context,
                 tdafeat_topcap_longest_bar(topcap, cloud, *n_points, shape.dimension, longest),
                 error);
}

/* Writes the specimen's rows, and draws its H1 bars in the panel. */
static gboolean examine(const Study *study, const Specimen *specimen, Shape shape, Panel *panel,
                        int colour, GError **error)
{
    size_t n_points = 0, n_low = 0;
    double longest[2];
    if (!find_diagram(study, specimen, shape, &n_points, longest, error))
        return FALSE;
    const tdafeat_diagram *diagram = tdafeat_topcap_diagram(study->topcap);
    const double *bars = tdafeat_diagram_bars(diagram, 1);
    size_t n_bars = tdafeat_diagram_count(diagram, 1);
    g_autofree double *births = figures_column(bars, n_bars, 2, 0);
    g_autofree double *lifetimes = figures_column(bars, n_bars, 2, 1);
    for (size_t i = 0; i < n_bars; i++) {
        lifetimes[i] -= births[i];
        n_low += lifetimes[i] <= LOW_LIFETIME;
        if (study->bars) {
            write_key(study->bars, specimen);
            csv_numbers(study->bars, &bars[2 * i], 2);
            csv_end_row(study->bars);
        }
    }
    panel_points(panel, (Pen){.colour = colour}, births, lifetimes, n_bars);
    panel_rule(panel, (Pen){.colour = COLOUR_GREY, .dashed = TRUE}, AXIS_Y, LOW_LIFETIME);

    write_key(study->summary, specimen);
    csv_size(study->summary, n_points);
    csv_size(study->summary, n_bars);
    csv_size(study->summary, n_low);
    csv_numbers(study->summary, longest, 2);
    csv_end_row(study->summary);
    return TRUE;
}

static gboolean study_variation(const Study *study, tdafeat_topcap_variation variation,
                                GError **error)
{
    report_heading(study->report, "%s", variation_titles[variation]);
    double series[TDAFEAT_TOPCAP_VARIATION_LENGTH];
    for (size_t c = 1; c <= STEADY; c++) {
        Specimen specimen = {variation_names[variation], c, series, G_N_ELEMENTS(series)};
        if (!check(study->context,
                   tdafeat_topcap_vary(study->topcap, variation, (double)c / STEADY, series),
                   error))
            return FALSE;
        g_autofree char *title = g_strdup_printf("c = %zu", c);
        g_autoptr(Chart) chart = chart_new(title, 1, 250, 200);
        panel_line(chart_add_panel(chart, NULL, "sample", "level"), (Pen){0}, NULL, series,
                   specimen.length);
        Panel *diagram = chart_add_panel(chart, NULL, "birth", "lifetime");
        panel_set_range(diagram, AXIS_X, 0, SYNTHETIC_BIRTHS);
        panel_set_range(diagram, AXIS_Y, -LOW_LIFETIME, SYNTHETIC_LIFETIMES);
        if (!examine(study, &specimen, synthetic_shape, diagram, 0, error))
            return FALSE;
        report_chart(study->report, chart, NULL);
    }
    return TRUE;
}

static gboolean draw_spectrum(const Study *study, const Specimen *specimen, size_t rate,
                              Chart *chart, int colour, GError **error)
{
    size_t n_bins = specimen->length / 2 + 1;
    g_autofree double *frequencies = g_new(double, n_bins);
    g_autofree double *power = g_new(double, n_bins);
    if (!check(study->context,
               tdafeat_periodogram(study->context, specimen->samples, specimen->length, power),
               error))
        return FALSE;
    for (size_t bin = 0; bin < n_bins; bin++) {
        frequencies[bin] = (double)(bin * MAX(rate, 1)) / (double)specimen->length;
        power[bin] = 10 * log10(power[bin]);
    }
    Panel *panel = chart_add_panel(chart, NULL, rate ? "Hz" : "cycles a sample", "power, dB");
    /* Bin 0 holds only the rounding of the mean. */
    panel_line(panel, (Pen){.colour = colour}, frequencies + 1, power + 1, n_bins - 1);
    return TRUE;
}

static gboolean study_prefix(const Study *study, const Record *records, size_t n_records,
                             size_t length, GError **error)
{
    report_heading(study->report, "The first %zu samples", length);
    for (size_t i = 0; i < n_records; i++) {
        Specimen specimen = {records[i].name, 0, records[i].samples, length};
        g_autoptr(Chart) chart = chart_new(NULL, 1, 420, 190);
        panel_line(chart_add_panel(chart, specimen.name, "sample", "level"),
                   (Pen){.colour = (int)i}, NULL, specimen.samples, length);
        Panel *diagram = chart_add_panel(chart, NULL, "birth", "lifetime");
        if (!examine(study, &specimen, vowel_shape, diagram, (int)i, error) ||
            !draw_spectrum(study, &specimen, records[i].rate, chart, (int)i, error))
            return FALSE;
        report_chart(study->report, chart, NULL);
    }
    return TRUE;
}

static gboolean run_studies(const Study *study, const Record *records, size_t n_records,
                            SizeList prefixes, GError **error)
{
    csv_header(study->summary, "series,c,samples,points,bars,low_bars,birth,lifetime");
    if (study->bars)
        csv_header(study->bars, "series,c,samples,birth,death");
    report_paragraph(study->report,
                     "In each synthetic series F rises steadily from c / 4 to 1, so c = 4 is a "
                     "plain cosine with one loop, and a smaller c varies more. Under each series "
                     "are its H1 bars; those below the dashed line live %g or less.",
                     LOW_LIFETIME);
    for (size_t variation = 0; variation < G_N_ELEMENTS(variation_names); variation++)
        if (!study_variation(study, variation, error))
            return FALSE;
    for (size_t i = 0; n_records > 0 && i < prefixes.count; i++)
        if (!study_prefix(study, records, n_records, prefixes.items[i], error))
            return FALSE;
    return TRUE;
}

typedef struct {
    Record items[MAX_RECORDS];
    size_t count;
} Records;

static void records_clear(Records *records)
{
    for (size_t i = 0; i < records->count; i++)
        record_clear(&records->items[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Records, records_clear)

static gboolean read_records(Records *records, const RecordOptions *options,
                             const Arguments *arguments, size_t rate, SizeList prefixes,
                             GError **error)
{
    size_t needed = 0;
    for (size_t i = 0; i < prefixes.count; i++) {
        if (prefixes.items[i] < vowel_shape.dimension || prefixes.items[i] > MAX_PREFIX)
            return fail_usage(error, "--prefixes must be from %zu to %d samples",
                              vowel_shape.dimension, MAX_PREFIX);
        needed = MAX(needed, prefixes.items[i]);
    }
    for (size_t i = 0; i < arguments_count(arguments); i++) {
        Record *record = &records->items[records->count++];
        if (!record_read(record, options, arguments, i, rate, error))
            return FALSE;
        if (record->length < needed)
            return fail_data(error,
                             "%s has %zu samples, and the longest prefix is %zu; see --prefixes, "
                             "--phones, --start and --end",
                             record->name, record->length, needed);
    }
    return TRUE;
}

gboolean command_topcap_variations(int argc, char **argv, GError **error)
{
    g_autoptr(Arguments) arguments = arguments_new(
        "topcap variations [RECORDING [RECORDING]]",
        "The H1 diagrams of cosines whose frequency, amplitude or average line drifts, and of\n"
        "growing prefixes of each recording: of its longest vowel AA if it has a TextGrid.",
        "tdafeat topcap variations first.wav second.wav --report variations.html");
    const char *output_path = NULL, *bars_path = NULL, *report_path = NULL;
    SizeList prefixes = {default_prefixes, G_N_ELEMENTS(default_prefixes)};
    RecordOptions record_options = {.selection.phones = {vowels, G_N_ELEMENTS(vowels) - 1}};
    MethodOptions method_options = {0};
    ContextOptions context_options = {0};
    ARGUMENTS_ADD(arguments, option_output(&output_path), figures_option(&report_path),
                  option_text("bars", &bars_path, "FILE", "Also write every bar, as CSV"),
                  option_sizes("prefixes", &prefixes, "LIST", "In samples (600,800,1000,1200)"));
    record_options_add(&record_options, arguments);
    method_options_add_rate(&method_options, arguments);
    context_options_add(&context_options, arguments);
    if (!arguments_parse(arguments, argc, argv, 0, MAX_RECORDS, error) ||
        !record_options_prepare(&record_options, arguments, error))
        return FALSE;

    g_autoptr(tdafeat_context) context = context_open(&context_options, error);
    g_autoptr(tdafeat_topcap_model) method =
        context ? method_open(context, &method_options, error) : NULL;
    g_autoptr(tdafeat_topcap) topcap = method ? method_new_handle(context, method, error) : NULL;
    g_autoptr(Output) output = topcap ? output_open(output_path, error) : NULL;
    g_autoptr(Output) bars_output = NULL;
    g_autoptr(Output) report_output = NULL;
    g_auto(Records) records = {0};
    if (!output || !figures_open(bars_path, &bars_output, error) ||
        !figures_open(report_path, &report_output, error) ||
        !read_records(&records, &record_options, arguments, tdafeat_topcap_model_rate(method),
                      prefixes, error))
        return FALSE;

    g_autoptr(Report) report = report_new("TopCap: fundamental variations");
    Study study = {context, topcap, output, bars_output, report};
    return run_studies(&study, records.items, records.count, prefixes, error) &&
           (!report_output || report_commit(report, report_output, error)) &&
           (!bars_output || output_commit(bars_output, error)) && output_commit(output, error);
}
