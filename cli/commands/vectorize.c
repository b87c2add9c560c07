/* tdafeat vectorize: diagrams as vectors on a grid, or as rows of descriptors. */
#include "app/error.h"
#include "commands/commands.h"
#include "diagrams/diagrams.h"
#include "diagrams/vectors.h"
#include "extract/grid.h"
#include "output/csv.h"

#include <tdafeat/descriptors.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_descriptors, tdafeat_descriptors_free)

enum {
    MOST_PANELS = 12
};

typedef struct {
    const char *output, *plot, *descriptors;
    SizeList homology;
    TextList fit;
    VectorOptions vector;
    DiagramOptions reading;
} Options;

typedef struct {
    const Options *options;
    tdafeat_context *context;
    const GArray *diagrams; /* those of --fit, and from `first` on the operands' */
    size_t first;
    SizeList dimensions;
    Output *output;
    Chart *chart; /* NULL without --plot */
} Job;

static void add_options(Options *o, Arguments *arguments)
{
    ARGUMENTS_ADD(arguments, option_output(&o->output));
    vector_options_add(&o->vector, arguments);
    ARGUMENTS_ADD(
        arguments,
        option_repeated("fit", &o->fit, "DIAGRAM",
                        "Fit the grid to this file; may be repeated (the first diagram)"),
        option_text("descriptors", &o->descriptors, "LIST",
                    "In place of --kind: one row for each diagram, as features gives it"),
        option_sizes("homology", &o->homology, "K,...", "The dimensions (those with bars)"),
        option_text("plot", &o->plot, "FILE.svg", "Draw the vectors"),
        option_text("by", &o->reading.by, "NAME|none",
                    "Split a file into a diagram for each value"),
        option_diagram_columns(&o->reading));
    descriptors_help_add(arguments);
}

static gboolean check_options(const Options *o, const Arguments *arguments, GError **error)
{
    static const char *const for_kind[] = {
        "kind", "range", "lifetime-range", "size", "layers", "power", "sigma", "fit", "plot"};
    for (size_t i = 0; o->descriptors && i < G_N_ELEMENTS(for_kind); i++)
        if (arguments_given(arguments, for_kind[i]))
            return fail_usage(error, "--%s does not go with --descriptors", for_kind[i]);
    if (!o->descriptors && !arguments_given(arguments, "kind"))
        return fail_usage(error,
                          "give --kind betti, landscape, silhouette or image, or --descriptors");
    if (o->fit.count > 0 && !vector_options_need_fit(&o->vector))
        return fail_usage(error, "--fit and --range give two grids; leave out one of them");
    for (size_t i = 0; i < o->homology.count; i++)
        if (o->homology.items[i] > TDAFEAT_MAX_HOMOLOGY ||
            (i > 0 && o->homology.items[i] <= o->homology.items[i - 1]))
            return fail_usage(error, "--homology takes ascending dimensions up to %d",
                              TDAFEAT_MAX_HOMOLOGY);
    return TRUE;
}

static const char *name_of(const Job *job, size_t diagram)
{
    gboolean several = job->diagrams->len - job->first > 1 ||
                       (job->options->reading.by && !g_str_equal(job->options->reading.by, "none"));
    return several ? diagrams_at(job->diagrams, diagram)->name : NULL;
}

static gboolean write_descriptors(const Job *job, tdafeat_descriptors *descriptors, GError **error)
{
    size_t n_columns = tdafeat_descriptors_columns(descriptors);
    if (name_of(job, 0))
        csv_text(job->output, "diagram");
    for (size_t k = 0; k < job->dimensions.count; k++)
        for (size_t i = 0; i < n_columns; i++) {
            g_autofree char *name =
                g_strdup_printf("h%zu_%s", job->dimensions.items[k],
                                tdafeat_descriptors_column_name(descriptors, i));
            csv_text(job->output, name);
        }
    csv_end_row(job->output);
    g_autofree double *values = g_new(double, n_columns);
    for (size_t i = 0; i < job->diagrams->len; i++) {
        if (name_of(job, i))
            csv_text(job->output, name_of(job, i));
        for (size_t k = 0; k < job->dimensions.count; k++) {
            if (!check(job->context,
                       tdafeat_descriptors_apply(descriptors,
                                                 diagrams_at(job->diagrams, i)->diagram, NULL,
                                                 job->dimensions.items[k], values, n_columns),
                       error))
                return FALSE;
            csv_numbers(job->output, values, n_columns);
        }
        csv_end_row(job->output);
        if (!output_check(job->output, error))
            return FALSE;
    }
    return TRUE;
}

static tdafeat_descriptors *open_descriptors(const Options *o, tdafeat_context *context,
                                             GError **error)
{
    g_autoptr(tdafeat_descriptors) descriptors = NULL;
    size_t n_lags = 0;
    if (!check(context, tdafeat_descriptors_new(context, o->descriptors, &descriptors), error) ||
        !check(context, tdafeat_descriptors_set_threshold(descriptors, o->vector.threshold), error))
        return NULL;
    tdafeat_descriptors_lags(descriptors, &n_lags);
    if (n_lags == 0)
        return g_steal_pointer(&descriptors);
    fail_usage(error, "distances are for tdafeat features and tdafeat distance");
    return NULL;
}

/* Without --fit, to the first diagram alone: a vector never depends on a later one. */
static gboolean fit_grid(const Job *job, tdafeat_vectorizer *vectorizer, size_t homology,
                         GError **error)
{
    if (!vector_options_need_fit(&job->options->vector))
        return TRUE;
    size_t count = MAX(job->first, 1), n_bars = 0;
    g_autofree const tdafeat_diagram **examples = g_new(const tdafeat_diagram *, count);
    for (size_t i = 0; i < count; i++) {
        examples[i] = diagrams_at(job->diagrams, i)->diagram;
        n_bars += tdafeat_diagram_count(examples[i], homology);
    }
    if (tdafeat_vectorizer_fit(vectorizer, examples, count, homology) != TDAFEAT_OK)
        return fail_data(error, "cannot fit the grid: %s", tdafeat_context_message(job->context));
    g_autofree char *grid = vectorizer_describe(&job->options->vector, vectorizer);
    note("H%zu: the grid is %s, fitted to %zu bar%s of %s%s", homology, grid, n_bars,
         plural(n_bars), diagrams_at(job->diagrams, 0)->name,
         count > 1 ? " and the others of --fit" : "");
    return TRUE;
}

static gboolean write_vectors(const Job *job, size_t place, GError **error)
{
    const VectorOptions *options = &job->options->vector;
    size_t homology = job->dimensions.items[place];
    g_autoptr(tdafeat_vectorizer) vectorizer = vectorizer_open(options, job->context, error);
    if (!vectorizer || !fit_grid(job, vectorizer, homology, error))
        return FALSE;
    size_t length = tdafeat_vectorizer_length(vectorizer);
    g_autofree double *values = g_try_new(double, length);
    if (!values)
        return fail_data(error, "%zu values do not fit in memory; see --size", length);
    for (size_t i = job->first; i < job->diagrams->len; i++) {
        if (!check(job->context,
                   tdafeat_vectorizer_apply(vectorizer, diagrams_at(job->diagrams, i)->diagram,
                                            homology, values, length),
                   error))
            return FALSE;
        Vector vector = {(tdafeat_vector_kind)options->kind, vectorizer, name_of(job, i), homology,
                         values};
        if (place == 0 && i == job->first)
            vector_write_header(&vector, job->output);
        vector_write(&vector, job->output);
        if (job->chart)
            vector_draw(&vector, job->chart);
        if (!output_check(job->output, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean run(Job *job, tdafeat_descriptors *descriptors, Output *picture, GError **error)
{
    if (descriptors)
        return write_descriptors(job, descriptors, error);
    size_t n_panels = job->dimensions.count * (job->diagrams->len - job->first);
    if (picture && n_panels > MOST_PANELS)
        return fail_usage(error, "--plot draws up to %d vectors, not %zu", MOST_PANELS, n_panels);
    g_autoptr(Chart) chart = picture ? chart_new(NULL, MIN(n_panels, 3), 420, 340) : NULL;
    job->chart = chart;
    for (size_t place = 0; place < job->dimensions.count; place++)
        if (!write_vectors(job, place, error))
            return FALSE;
    return output_flush(job->output, error) && (!picture || chart_commit(chart, picture, error));
}

gboolean command_vectorize(int argc, char **argv, GError **error)
{
    Options o = {0};
    g_autoptr(Arguments) arguments = arguments_new(
        "vectorize DIAGRAM...", "Turns persistence diagrams into vectors on one grid.",
        "tdafeat vectorize diagram.csv --kind landscape --homology 1 --range 0,2 --size 50");
    add_options(&o, arguments);
    if (!arguments_parse(arguments, argc, argv, 1, SIZE_MAX, error) ||
        !check_options(&o, arguments, error))
        return FALSE;
    o.reading.homology = o.homology.count > 0 ? o.homology.items[0] : 0;
    for (size_t i = 0; i < o.fit.count; i++)
        output_protect(o.fit.items[i]);

    g_autoptr(tdafeat_context) context = context_open(&(ContextOptions){0}, error);
    if (!context)
        return FALSE;
    /* Opening them before anything is read makes bad options fail first. */
    g_autoptr(tdafeat_descriptors) descriptors =
        o.descriptors ? open_descriptors(&o, context, error) : NULL;
    g_autoptr(tdafeat_vectorizer) trial =
        o.descriptors ? NULL : vectorizer_open(&o.vector, context, error);
    g_autoptr(Output) output = descriptors || trial ? output_open(o.output, error) : NULL;
    g_autoptr(Output) picture = output && o.plot ? output_open(o.plot, error) : NULL;
    if (!output || (o.plot && !picture))
        return FALSE;

    g_autoptr(GArray) diagrams = diagrams_new();
    for (size_t i = 0; i < o.fit.count; i++)
        if (!diagrams_read(diagrams, o.fit.items[i], &o.reading, context, error))
            return FALSE;
    Job job = {&o, context, diagrams, diagrams->len, o.homology, output, NULL};
    for (size_t i = 0; i < arguments_count(arguments); i++)
        if (!diagrams_read(diagrams, arguments_operand(arguments, i), &o.reading, context, error))
            return FALSE;
    g_autoptr(GArray) present = diagrams_dimensions(diagrams);
    if (job.dimensions.count == 0)
        job.dimensions = (SizeList){&g_array_index(present, size_t, 0), present->len};
    return run(&job, descriptors, picture, error) && output_commit(output, error);
}
