/* Sorting doubles, none of which is NaN, in ascending order. */
#ifndef TDF_CORE_NUMBERS_H
#define TDF_CORE_NUMBERS_H

#include <stddef.h>

void tdf_sort_numbers(double *values, size_t count);

#endif
