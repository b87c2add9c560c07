#include "bars.h"

void random_bars(uint64_t *seed, shape kind, bar *bars, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double birth = random_uniform(seed), lifetime = random_uniform(seed);
        if (kind == NEAR_DIAGONAL)
            lifetime = pow(lifetime, 6) / 4;
        if (kind == FAR_FROM_DIAGONAL)
            lifetime += 3;
        if (kind == BORN_TOGETHER || kind == BORN_TOGETHER_ON_A_LATTICE)
            birth = 0;
        if (kind == ON_A_LATTICE || kind == BORN_TOGETHER_ON_A_LATTICE) {
            birth = floor(4 * birth) / 4;
            lifetime = floor(6 * lifetime) / 4;
        }
        bars[i] = (bar){birth, birth + lifetime};
    }
}

tdafeat_diagram *diagram_of(tdafeat_context *context, const bar *bars, size_t count)
{
    tdafeat_diagram *diagram = NULL;
    assert_ok(tdafeat_diagram_new(context, &diagram));
    assert_ok(tdafeat_diagram_set_bars(diagram, 0, (const double *)bars, count));
    return diagram;
}
