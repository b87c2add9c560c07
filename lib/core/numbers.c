#include "core/numbers.h"

#include <stdbool.h>

#include "core/sort.h"

static inline bool number_before(const double *a, const double *b)
{
    return *a < *b;
}

TDF_DEFINE_SORT(sort_numbers, double, number_before)

void tdf_sort_numbers(double *values, size_t count)
{
    sort_numbers(values, count);
}
