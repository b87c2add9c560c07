/* Times one diagram of points. Its results are rows of dimension, birth and death. */
#include <math.h>
#include <tdafeat/rips.h>

#include "driver.h"

int main(int argc, char **argv)
{
    (void)argc;
    size_t count = 0, n_coordinates = argument_size(argv, "coordinates", 1);
    const double *points = read_input(&count);
    tdafeat_context *context = new_context(argv);
    tdafeat_rips *rips = NULL;
    tdafeat_diagram *diagram = NULL;

    moment start = now();
    require_ok(context, tdafeat_rips_new(context, &rips));
    require_ok(context, tdafeat_diagram_new(context, &diagram));
    require_ok(context, tdafeat_rips_set_max_homology(rips, argument_size(argv, "homology", 1)));
    require_ok(context, tdafeat_rips_set_metric(rips, argument_size(argv, "metric", 0)));
    require_ok(context, tdafeat_rips_set_field(rips, argument_size(argv, "field", 2)));
    require_ok(context,
               tdafeat_rips_set_threshold(rips, argument_real(argv, "threshold", INFINITY)));
    require_ok(context,
               tdafeat_rips_points(rips, points, count / n_coordinates, n_coordinates, diagram));
    write_time(since(start));

    for (size_t homology = 0; homology < tdafeat_diagram_dimensions(diagram); homology++) {
        const double *bars = tdafeat_diagram_bars(diagram, homology);
        for (size_t i = 0; i < tdafeat_diagram_count(diagram, homology); i++)
            write_results((double[]){(double)homology, bars[2 * i], bars[2 * i + 1]}, 3);
    }
    return 0;
}
