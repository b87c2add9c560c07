/* The TopCap paper's "fundamental variations" of a cosine. */
#include <math.h>

#include "topcap/topcap.h"

tdafeat_status tdafeat_topcap_vary(const tdafeat_topcap *topcap, tdafeat_topcap_variation variation,
                                   double first_factor, double *series)
{
    if ((unsigned)variation > TDAFEAT_TOPCAP_VARY_AVERAGE_LINE || !isfinite(first_factor))
        return tdf_fail(topcap->context, TDAFEAT_ERR_ARGUMENT,
                        "the variation must be a known one, and its factor finite");
    const size_t last = TDAFEAT_TOPCAP_VARIATION_LENGTH - 1;
    for (size_t i = 0; i <= last; i++) {
        double time = 0.01 * (double)i;
        double factor = first_factor + (1.0 - first_factor) * (double)i / (double)last;
        if (variation == TDAFEAT_TOPCAP_VARY_FREQUENCY)
            series[i] = cos(factor * time);
        else if (variation == TDAFEAT_TOPCAP_VARY_AMPLITUDE)
            series[i] = factor * cos(time);
        else
            series[i] = factor + cos(time);
    }
    return TDAFEAT_OK;
}
