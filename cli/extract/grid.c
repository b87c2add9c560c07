#include "extract/grid.h"

#include "app/error.h"

#include <math.h>

void descriptors_help_add(Arguments *arguments)
{
    g_autoptr(GString) help = g_string_new("Descriptors:\n");
    for (size_t i = 0; tdafeat_descriptor_usage(i); i++)
        g_string_append_printf(help, "  %s\n      %s\n", tdafeat_descriptor_usage(i),
                               tdafeat_descriptor_summary(i));
    arguments_add_help(arguments, help->str);
}

void grid_options_add(GridOptions *options, Arguments *arguments)
{
    *options = (GridOptions){.dimension = 3,
                             .max_homology = 2,
                             .stride = 1,
                             .field = 2,
                             .threshold = INFINITY,
                             .noise_floor = TDAFEAT_NOISE_FLOOR_AUTO,
                             .descriptors = TDAFEAT_DEFAULT_DESCRIPTORS};
    ARGUMENTS_ADD(
        arguments, option_size("dimension", &options->dimension, "D", "Embedding dimension (3)"),
        option_sizes("delays", &options->delays, "N,...", "Delays, in samples (72,168)"),
        option_sizes("windows", &options->windows, "N,...",
                     "Windows, in points (336,504,720,1080)"),
        option_size("max-homology", &options->max_homology, "K", "Highest homology dimension (2)"),
        option_choice("metric", &options->metric, "euclidean|manhattan|chebyshev",
                      "Distance between points (euclidean)"),
        option_size("stride", &options->stride, "N", "Keep every Nth row, from the first (1)"),
        option_text("descriptors", &options->descriptors, "NAME,...",
                    "What to measure in each diagram (" TDAFEAT_DEFAULT_DESCRIPTORS ")"),
        option_choice("filtration", &options->filtration, "rips|sublevel|both",
                      "Diagrams of the embedding, or of the series itself (rips)"),
        option_real("threshold", &options->threshold, "LENGTH", "Leave out longer edges (none)"),
        option_size("field", &options->field, "PRIME", "Coefficients modulo a prime (2)"),
        option_real("noise-floor", &options->noise_floor, "LIFETIME",
                    "Keep only longer bars; 0 keeps all (just above rounding)"));
    descriptors_help_add(arguments);
}

static gboolean accepted(tdafeat_context *context, const char *option, tdafeat_status status,
                         GError **error)
{
    if (check(context, status, error))
        return TRUE;
    g_prefix_error(error, "--%s: ", option);
    return FALSE;
}

tdafeat_extractor *grid_open(const GridOptions *options, tdafeat_context *context, GError **error)
{
    g_autoptr(tdafeat_extractor) extractor = NULL;
    if (!check(context, tdafeat_extractor_new(context, &extractor), error))
        return NULL;
#define SET(option, setter, ...)                                                                   \
    accepted(context, option, tdafeat_extractor_set_##setter(extractor, __VA_ARGS__), error)
    SizeList delays = options->delays, windows = options->windows;
    gboolean ok = SET("dimension", dimension, options->dimension) &&
                  (!delays.count || SET("delays", delays, delays.items, delays.count)) &&
                  (!windows.count || SET("windows", windows, windows.items, windows.count)) &&
                  SET("max-homology", max_homology, options->max_homology) &&
                  SET("metric", metric, (tdafeat_metric)options->metric) &&
                  SET("stride", stride, options->stride) &&
                  SET("filtration", filtration, (tdafeat_filtration)options->filtration) &&
                  SET("threshold", threshold, options->threshold) &&
                  SET("field", field, options->field) &&
                  SET("noise-floor", noise_floor, options->noise_floor) &&
                  SET("descriptors", descriptors, options->descriptors);
#undef SET
    return ok ? g_steal_pointer(&extractor) : NULL;
}

GStrv grid_column_names(const tdafeat_extractor *extractor)
{
    size_t count = tdafeat_extractor_columns(extractor);
    GStrv names = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++) {
        char name[TDAFEAT_COLUMN_NAME_SIZE] = "";
        tdafeat_extractor_column_name(extractor, i, name, sizeof name);
        names[i] = g_strdup(name);
    }
    return names;
}
