#include "baselines/linalg.h"

#include <lapacke.h>
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "core/memory.h"

enum {
    BUFFER_MEGABYTES = 130
};

static const double LOADING_TIE = 1e-9;

static pthread_mutex_t blas_lock = PTHREAD_MUTEX_INITIALIZER;

/* Only a limit on the address space is likely to refuse the buffer, which is mostly untouched. */
static bool has_room_for_buffer(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return true;
    void *volatile probe = malloc((size_t)BUFFER_MEGABYTES << 20);
    bool granted = probe != NULL;
    free(probe);
    return granted;
}

tdafeat_status tdf_lock_blas(tdafeat_context *context)
{
    if (!has_room_for_buffer())
        return tdf_fail(context, TDAFEAT_ERR_MEMORY,
                        "out of memory: OpenBLAS needs %d MB more address space", BUFFER_MEGABYTES);
    pthread_mutex_lock(&blas_lock);
    return TDAFEAT_OK;
}

void tdf_unlock_blas(void)
{
    pthread_mutex_unlock(&blas_lock);
}

static double sign_of_largest(const double *vector, size_t order)
{
    double largest = 0.0;
    for (size_t i = 0; i < order; i++)
        largest = fmax(largest, fabs(vector[i]));
    size_t first = 0;
    while (fabs(vector[first]) < largest - LOADING_TIE)
        first++;
    return vector[first] < 0.0 ? -1.0 : 1.0;
}

tdafeat_status tdf_leading_axis(tdafeat_context *context, double *matrix, size_t order,
                                double *axis)
{
    /* The sizes that dsyevd documents. */
    size_t n_reals = 1 + 6 * order + 2 * order * order, n_integers = 3 + 5 * order;
    if (n_reals > INT_MAX)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%zu dimensions are too many", order);
    double *work = tdf_allocate(context, n_reals + n_integers, sizeof *work);
    if (!work)
        return TDAFEAT_ERR_MEMORY;
    lapack_int n = (lapack_int)order;
    double *eigenvalues = axis;
    if (tdf_lock_blas(context) != TDAFEAT_OK) {
        tdf_release(context, work);
        return TDAFEAT_ERR_MEMORY;
    }
    lapack_int failure = LAPACKE_dsyevd_work(
        LAPACK_COL_MAJOR, 'V', 'U', n, matrix, n, eigenvalues, work, (lapack_int)n_reals,
        (lapack_int *)(work + n_reals), (lapack_int)n_integers);
    tdf_unlock_blas();
    tdf_release(context, work);
    if (failure)
        return tdf_fail(context, TDAFEAT_ERR_DATA, "the principal axis could not be found");

    const double *leading = matrix + (order - 1) * order;
    double sign = sign_of_largest(leading, order);
    for (size_t i = 0; i < order; i++)
        axis[i] = sign * leading[i];
    return TDAFEAT_OK;
}
