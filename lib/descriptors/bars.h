/* One dimension of a diagram, as descriptors, vectorisers and distances all read it: cut at the
 * threshold, and with its lifetimes measured. */
#ifndef TDF_DESCRIPTORS_BARS_H
#define TDF_DESCRIPTORS_BARS_H

#include "descriptors/kernels.h"

#define TDF_NO_BAR SIZE_MAX

typedef struct tdf_bars {
    tdafeat_context *context;
    const tdf_descriptor_kernels *kernels;
    double threshold;

    /* Valid until the diagram changes. */
    const tdf_bar *given; /* as the diagram has them */
    const tdf_bar *items; /* the same after cutting: still by birth, but not by death */
    size_t count;
    tdf_totals totals;
    double *lifetimes; /* one for each item, 0 if it has none */
    double *scratch;   /* as long as the padded lifetimes, for anyone to overwrite */

    TDF_ARRAY(tdf_bar) cut;
    TDF_ARRAY(double) numbers;
} tdf_bars;

tdf_bars tdf_bars_make(tdafeat_context *context);
void tdf_bars_release(tdf_bars *bars);

tdafeat_status tdf_bars_set_threshold(tdf_bars *bars, double threshold);

/* Fails if the total lifetime overflows. */
tdafeat_status tdf_bars_read(tdf_bars *bars, const tdafeat_diagram *diagram, size_t homology);

/* Puts (lifetime / longest)^power in the scratch, and gives the sum. There must be a lifetime. */
static inline double tdf_bars_weigh(const tdf_bars *bars, double power)
{
    return bars->kernels->powers(bars->lifetimes, bars->count, bars->totals.longest, power,
                                 bars->scratch);
}

/* Sizes of grids, layers, lags and the like are whole numbers from `least` to a million. */
tdafeat_status tdf_check_count(tdafeat_context *context, const char *name, double value, int least);

#endif
