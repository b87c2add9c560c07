/* Prints the H1 bar of the unit square, through an installed or embedded library. */
#include <stdio.h>
#include <tdafeat/tdafeat.h>

int main(void)
{
    const double square[] = {0, 0, 0, 1, 1, 1, 1, 0};
    tdafeat_context *context = NULL;
    tdafeat_rips *rips = NULL;
    tdafeat_diagram *diagram = NULL;
    if (tdafeat_context_new(&context) || tdafeat_rips_new(context, &rips) ||
        tdafeat_diagram_new(context, &diagram) || tdafeat_rips_points(rips, square, 4, 2, diagram))
        return 1;
    const double *bar = tdafeat_diagram_bars(diagram, 1);
    printf("%.3f %.3f\n", bar[0], bar[1]);
    tdafeat_diagram_free(diagram);
    tdafeat_rips_free(rips);
    tdafeat_context_free(context);
    return 0;
}
