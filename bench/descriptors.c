/* Times one item of a descriptor list, from unsorted bars. The input is `sets` diagrams of `bars`
 * (birth, death) pairs each, and a distance compares each with the next. The results
 * are the columns of the last. */
#include <tdafeat/descriptors.h>

#include "driver.h"

int main(int argc, char **argv)
{
    (void)argc;
    size_t count = 0, n_bars = argument_size(argv, "bars", 1),
           n_sets = argument_size(argv, "sets", 1);
    const double *pairs = read_input(&count);
    require(count == 2 * n_bars * (n_sets + 1), "the input must have one diagram more than `sets`");
    tdafeat_context *context = new_context(argv);
    tdafeat_descriptors *descriptors = NULL;
    tdafeat_diagram *diagram = NULL, *other = NULL;
    require_ok(context,
               tdafeat_descriptors_new(context, argument_text(argv, "list", ""), &descriptors));
    require_ok(context, tdafeat_diagram_new(context, &diagram));
    require_ok(context, tdafeat_diagram_new(context, &other));
    size_t n_columns = tdafeat_descriptors_columns(descriptors);
    double *values = new_doubles(n_columns);

    size_t n_lags = 0;
    tdafeat_descriptors_lags(descriptors, &n_lags);

    moment start = now();
    for (size_t set = 0; set < n_sets; set++, pairs += 2 * n_bars) {
        require_ok(context, tdafeat_diagram_set_bars(diagram, 0, pairs, n_bars));
        if (n_lags > 0)
            require_ok(context, tdafeat_diagram_set_bars(other, 0, pairs + 2 * n_bars, n_bars));
        require_ok(context, tdafeat_descriptors_apply(descriptors, diagram,
                                                      (const tdafeat_diagram *[]){other}, 0, values,
                                                      n_columns));
    }
    write_time(since(start));
    write_results(values, n_columns);
    return 0;
}
