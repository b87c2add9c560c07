/* Sorting doubles, none of which is NaN, in ascending order. */
#ifndef TDF_CORE_NUMBERS_H
#define TDF_CORE_NUMBERS_H

#include <stddef.h>

void tdf_sort_numbers(double *values, size_t count);

/* Sorts into `out`, in linear time if the values are spread over their range. `buckets` has room
 * for 2 * count + 1. */
void tdf_sort_spread(const double *values, size_t count, size_t *buckets, double *out);

#endif
