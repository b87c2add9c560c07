/* tdafeat distance: how far apart two diagrams are. */
#include "app/error.h"
#include "commands/commands.h"
#include "diagrams/diagrams.h"
#include "output/csv.h"

#include <math.h>
#include <tdafeat/distance.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_distance, tdafeat_distance_free)

typedef struct {
    const char *output;
    int kind;
    double order, threshold;
    size_t directions;
    DiagramOptions reading;
} Options;

static gboolean configure(tdafeat_distance *distance, const Options *o, const Arguments *arguments,
                          tdafeat_context *context, GError **error)
{
    if (o->reading.homology > TDAFEAT_MAX_HOMOLOGY)
        return fail_usage(error, "--homology must be at most %d", TDAFEAT_MAX_HOMOLOGY);
    if (o->reading.by && !g_str_equal(o->reading.by, "none"))
        return fail_usage(error, "a distance is between two diagrams, so --by can only be none");
    gboolean has_order = arguments_given(arguments, "order") &&
                         !(o->kind == TDAFEAT_DISTANCE_SLICED && o->order == 1);
    return (!has_order || check(context, tdafeat_distance_set_order(distance, o->order), error)) &&
           (!arguments_given(arguments, "directions") ||
            check(context, tdafeat_distance_set_directions(distance, o->directions), error)) &&
           check(context, tdafeat_distance_set_threshold(distance, o->threshold), error);
}

static size_t default_homology(const GArray *diagrams)
{
    g_autoptr(GArray) present = diagrams_dimensions(diagrams);
    if (present->len == 1)
        return g_array_index(present, size_t, 0);
    size_t homology = g_array_index(present, size_t, g_array_index(present, size_t, 0) == 0);
    note("the diagrams have bars in %u dimensions; comparing H%zu (see --homology)", present->len,
         homology);
    return homology;
}

gboolean command_distance(int argc, char **argv, GError **error)
{
    Options o = {.threshold = INFINITY};
    g_autoptr(Arguments) arguments =
        arguments_new("distance A B", "Measures the distance between two persistence diagrams.",
                      "tdafeat distance a.csv b.csv --kind wasserstein --order 2 --homology 1");
    ARGUMENTS_ADD(
        arguments, option_output(&o.output),
        option_choice("kind", &o.kind, "bottleneck|wasserstein|sliced",
                      "The distance (bottleneck)"),
        option_size("homology", &o.reading.homology, "K",
                    "The dimension to compare (the only one with bars, or the first above 0)"),
        option_real("order", &o.order, "P", "The order of a Wasserstein distance, from 1 (1)"),
        option_size("directions", &o.directions, "N", "The lines of a sliced distance (10)"),
        option_real("threshold", &o.threshold, "LENGTH",
                    "End infinite bars here, but for the oldest of H0 (none)"),
        option_diagram_columns(&o.reading),
        option_text("by", &o.reading.by, "none", "Ignore columns that are no part of a bar"));
    if (!arguments_parse(arguments, argc, argv, 2, 2, error))
        return FALSE;

    g_autoptr(tdafeat_context) context = context_open(&(ContextOptions){0}, error);
    g_autoptr(tdafeat_distance) distance = NULL;
    if (!context ||
        !check(context, tdafeat_distance_new(context, (tdafeat_distance_kind)o.kind, &distance),
               error) ||
        !configure(distance, &o, arguments, context, error))
        return FALSE;
    g_autoptr(Output) output = output_open(o.output, error);
    g_autoptr(GArray) diagrams = diagrams_new();
    if (!output ||
        !diagrams_read(diagrams, arguments_operand(arguments, 0), &o.reading, context, error) ||
        !diagrams_read(diagrams, arguments_operand(arguments, 1), &o.reading, context, error))
        return FALSE;

    size_t homology =
        arguments_given(arguments, "homology") ? o.reading.homology : default_homology(diagrams);
    double result = 0;
    if (!check(context,
               tdafeat_distance_between(distance, diagrams_at(diagrams, 0)->diagram,
                                        diagrams_at(diagrams, 1)->diagram, homology, &result),
               error))
        return FALSE;
    if (result == INFINITY)
        note("the diagrams have unequal numbers of infinite H%zu bars (see --threshold)", homology);
    csv_number(output, result);
    csv_end_row(output);
    return output_commit(output, error);
}
