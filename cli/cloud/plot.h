/* The picture of a diagram. */
#ifndef CLI_CLOUD_PLOT_H
#define CLI_CLOUD_PLOT_H

#include "output/chart.h"

#include <tdafeat/core.h>

/* Deaths against births, beside the barcode. `threshold` may be INFINITY. */
Chart *plot_diagram(const tdafeat_diagram *diagram, double threshold, const char *title,
                    const char *scale_label);

#endif
