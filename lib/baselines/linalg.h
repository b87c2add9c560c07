/* What the second library shares of BLAS and LAPACK. */
#ifndef TDF_BASELINES_LINALG_H
#define TDF_BASELINES_LINALG_H

#include "core/context.h"

/* Serial builds of OpenBLAS share one buffer and give wrong results when two threads call them, so
 * every BLAS or LAPACK call stands between these two. Use only LAPACKE's column-major `_work`
 * routines: the others allocate behind the context's back. Locking fails if OpenBLAS could not get
 * that buffer, as it would try for ever. */
tdafeat_status tdf_lock_blas(tdafeat_context *context);
void tdf_unlock_blas(void);

/* The unit eigenvector of the greatest eigenvalue of a symmetric `order` by `order` matrix, which
 * is overwritten. Its largest entry is positive: the first of those that tie but for rounding. */
tdafeat_status tdf_leading_axis(tdafeat_context *context, double *matrix, size_t order,
                                double *axis);

#endif
