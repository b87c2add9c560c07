/* The inner loop of the period, built once for each instruction set. */
#ifndef TDF_TOPCAP_CORRELATION_H
#define TDF_TOPCAP_CORRELATION_H

#include <stddef.h>

#include "core/dispatch.h"

/* 2 sum a[i] b[i] / sum (a[i]^2 + b[i]^2), or 0 if the divisor is 0. */
typedef double tdf_correlation_fn(const double *a, const double *b, size_t count);

tdf_correlation_fn TDF_EACH_ISA(tdf_correlation);

#endif
