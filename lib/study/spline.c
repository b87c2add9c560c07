/* The not-a-knot cubic spline, solved for its slope at each knot. */
#include <lapacke.h>
#include <limits.h>
#include <tdafeat/preprocess.h>

#include "baselines/linalg.h"
#include "baselines/values.h"
#include "core/memory.h"

typedef struct spline {
    size_t count;
    double *times, *values, *slopes;
    double *below, *diagonal, *above; /* the tridiagonal system; row i has below[i] */
} spline;

enum {
    ARRAYS = 6
};

static double width(const spline *curve, size_t piece)
{
    return curve->times[piece + 1] - curve->times[piece];
}

static double chord_slope(const spline *curve, size_t piece)
{
    return (curve->values[piece + 1] - curve->values[piece]) / width(curve, piece);
}

/* The equation of an end knot, whose piece is `outer`; `neighbour` multiplies the next slope in.
 * With three knots the outer piece is a parabola; with more it is the same cubic as `inner`. */
static void set_end_condition(const spline *curve, size_t knot, size_t outer, size_t inner,
                              double *neighbour)
{
    if (curve->count == 3) {
        curve->diagonal[knot] = *neighbour = 1.0;
        curve->slopes[knot] = 2.0 * chord_slope(curve, outer);
        return;
    }
    double near = width(curve, outer), far = width(curve, inner), both = near + far;
    curve->diagonal[knot] = far;
    *neighbour = both;
    curve->slopes[knot] = ((near + 2.0 * both) * far * chord_slope(curve, outer) +
                           near * near * chord_slope(curve, inner)) /
                          both;
}

static tdafeat_status solve_slopes(tdafeat_context *context, const spline *curve)
{
    size_t last = curve->count - 1;
    if (curve->count == 2) {
        curve->slopes[0] = curve->slopes[1] = chord_slope(curve, 0);
        return TDAFEAT_OK;
    }
    for (size_t i = 1; i < last; i++) {
        double before = width(curve, i - 1), after = width(curve, i);
        curve->below[i] = after;
        curve->diagonal[i] = 2.0 * (before + after);
        curve->above[i] = before;
        curve->slopes[i] =
            3.0 * (after * chord_slope(curve, i - 1) + before * chord_slope(curve, i));
    }
    set_end_condition(curve, 0, 0, 1, &curve->above[0]);
    set_end_condition(curve, last, last - 1, last - 2, &curve->below[last]);

    lapack_int n = (lapack_int)curve->count;
    TDF_TRY(tdf_lock_blas(context));
    lapack_int failure = LAPACKE_dgtsv_work(LAPACK_COL_MAJOR, n, 1, curve->below + 1,
                                            curve->diagonal, curve->above, curve->slopes, n);
    tdf_unlock_blas();
    if (failure)
        return tdf_fail(context, TDAFEAT_ERR_DATA, "the times are too close together for a spline");
    return TDAFEAT_OK;
}

static double evaluate(const spline *curve, size_t piece, double time)
{
    double chord = chord_slope(curve, piece);
    double from_start = time - curve->times[piece];
    double u = from_start / width(curve, piece);
    double bend =
        (curve->slopes[piece] - chord) * (1.0 - u) - (curve->slopes[piece + 1] - chord) * u;
    return curve->values[piece] + from_start * (chord + (1.0 - u) * bend);
}

static double time_of(const double *times, size_t index)
{
    return times ? times[index] : (double)index;
}

static tdafeat_status check_times(tdafeat_context *context, const double *times, size_t length)
{
    TDF_TRY(tdf_check_values(context, times, length, 1, "the time of sample"));
    for (size_t i = 1; i < length; i++)
        if (times[i] <= times[i - 1])
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "a spline needs ascending times, but sample %zu is no later than the "
                            "one before",
                            i);
    return TDAFEAT_OK;
}

/* Whether a missing value has a finite one on each side. */
static bool has_inner_gap(const double *values, size_t length)
{
    size_t runs = 0;
    for (size_t i = 0; i < length; i++)
        runs += isfinite(values[i]) && (i == 0 || !isfinite(values[i - 1]));
    return runs > 1;
}

static tdafeat_status fill(tdafeat_context *context, spline *curve, const double *times,
                           double *values, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (isfinite(values[i])) {
            curve->times[curve->count] = time_of(times, i);
            curve->values[curve->count++] = values[i];
        }
    TDF_TRY(tdf_check_values(context, curve->values, curve->count, 1, "known value"));
    TDF_TRY(solve_slopes(context, curve));
    for (size_t i = 0, passed = 0; passed < curve->count; i++) {
        if (isfinite(values[i]))
            passed++;
        else if (passed > 0)
            values[i] = evaluate(curve, passed - 1, time_of(times, i));
    }
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_spline_fill(tdafeat_context *context, const double *times, double *values,
                                   size_t length)
{
    if (!has_inner_gap(values, length))
        return TDAFEAT_OK;
    if (length > INT_MAX)
        return tdf_fail(context, TDAFEAT_ERR_DATA, "a spline takes at most %d samples", INT_MAX);
    if (times)
        TDF_TRY(check_times(context, times, length));
    double *block = tdf_allocate(context, length, ARRAYS * sizeof *block);
    if (!block)
        return TDAFEAT_ERR_MEMORY;
    spline curve = {.times = block,
                    .values = block + length,
                    .slopes = block + 2 * length,
                    .below = block + 3 * length,
                    .diagonal = block + 4 * length,
                    .above = block + 5 * length};
    tdafeat_status status = fill(context, &curve, times, values, length);
    tdf_release(context, block);
    return status;
}
