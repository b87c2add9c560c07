/* The two ways to scale a channel, and the sorted window that gives rolling quantiles. */
#ifndef TDF_FEATURES_SCALING_H
#define TDF_FEATURES_SCALING_H

#include <stddef.h>

/* The lower cap and the distance to the upper one, or a mean and an sd. */
typedef struct tdf_scale {
    double origin;
    double extent;
} tdf_scale;

/* Sorted values with one to be added, and perhaps one to be removed, as if that were done. */
typedef struct tdf_sorted_change {
    double *sorted;
    size_t count;
    const double *leaving; /* NULL if none is */
    double arriving;
} tdf_sorted_change;

/* Makes the change; there must be room for it. */
void tdf_apply_change(const tdf_sorted_change *change);

/* The 2% and 98% quantiles after the change, or the least and greatest value if those are equal. */
tdf_scale tdf_winsor_caps(const tdf_sorted_change *change);

/* Clips to the caps, and maps them to -1 and 1. */
double tdf_winsorise(tdf_scale caps, double value);

/* Of `count` values that are `step` apart. */
tdf_scale tdf_mean_and_sd(const double *values, size_t count, size_t step);

double tdf_standardize(tdf_scale mean_and_sd, double value);

#endif
