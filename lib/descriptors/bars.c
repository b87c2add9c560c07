#include "descriptors/bars.h"

#include <math.h>

#include "descriptors/elementary.h"

tdf_bars tdf_bars_make(tdafeat_context *context)
{
    return (tdf_bars){.context = context,
                      .kernels = TDF_FOR_CPU(tdf_descriptor_kernels, context->cpu),
                      .threshold = INFINITY};
}

void tdf_bars_release(tdf_bars *bars)
{
    tdf_release(bars->context, bars->cut.items);
    tdf_release(bars->context, bars->numbers.items);
}

tdafeat_status tdf_bars_set_threshold(tdf_bars *bars, double threshold)
{
    if (!(threshold > -INFINITY))
        return tdf_fail(bars->context, TDAFEAT_ERR_ARGUMENT,
                        "the threshold must be a number or infinity, not %g", threshold);
    bars->threshold = threshold;
    return TDAFEAT_OK;
}

static tdafeat_status cut_at_threshold(tdf_bars *bars, size_t homology)
{
    TDF_TRY(TDF_RESERVE(bars->context, bars->cut, bars->count));
    bool spare_next = homology == 0;
    for (size_t i = 0; i < bars->count; i++) {
        tdf_bar bar = bars->given[i];
        if (bar.death == INFINITY) {
            if (!spare_next)
                bar.death = tdf_greater(bars->threshold, bar.birth);
            spare_next = false;
        }
        bars->cut.items[i] = bar;
    }
    bars->items = bars->cut.items;
    return TDAFEAT_OK;
}

tdafeat_status tdf_bars_read(tdf_bars *bars, const tdafeat_diagram *diagram, size_t homology)
{
    bars->items = bars->given = (const tdf_bar *)tdafeat_diagram_bars(diagram, homology);
    bars->count = tdafeat_diagram_count(diagram, homology);
    if (bars->threshold < INFINITY)
        TDF_TRY(cut_at_threshold(bars, homology));
    size_t room = tdf_padded(bars->count + 1);
    TDF_TRY(TDF_RESERVE(bars->context, bars->numbers, 2 * room));
    bars->lifetimes = bars->numbers.items;
    bars->scratch = bars->numbers.items + room;
    bars->totals = bars->kernels->measure(bars->items, bars->count, bars->lifetimes);
    if (bars->totals.total == INFINITY)
        return tdf_fail(bars->context, TDAFEAT_ERR_NOT_FINITE,
                        "the total lifetime of the H%zu bars overflows: scale the data down",
                        homology);
    return TDAFEAT_OK;
}

tdafeat_status tdf_check_count(tdafeat_context *context, const char *name, double value, int least)
{
    if (value >= least && value <= 1e6 && value == floor(value))
        return TDAFEAT_OK;
    return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                    "%s must be a whole number from %d to 1000000, not %.15g", name, least, value);
}
