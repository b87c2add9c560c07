/* What a baseline says is normal, how far a row is from that, and how far is too far. */
#ifndef TDF_MONITOR_BASELINE_H
#define TDF_MONITOR_BASELINE_H

#include "core/memory.h"

/* Larger values are refused, so that their differences stay finite. */
#define TDF_LARGEST_FEATURE 1e300
/* No deviation is larger, whatever the value and the spread. */
#define TDF_LARGEST_DEVIATION 1e50

enum {
    /* The fewest overlaps in a baseline that leave rows to fit on while others are held out. */
    TDF_LEAST_OVERLAPS = 3
};

/* One column's norm. A steady column has no spread. */
typedef struct tdf_norm {
    double centre;
    double spread;
} tdf_norm;

/* Signed, in spreads. */
double tdf_deviation(tdf_norm norm, double value);

/* Rows spaced evenly over the baseline. Those `overlap` or more apart share no data. */
typedef struct tdf_baseline {
    const double *rows;
    size_t n_rows;
    size_t n_columns;
    size_t overlap;
} tdf_baseline;

/* Finds a norm for each column, and the score that should start an alarm. */
tdafeat_status tdf_calibrate(tdafeat_context *context, tdf_baseline baseline, tdf_norm *norms,
                             double *threshold);

#endif
