#include "monitor/baseline.h"

#include <math.h>

#include "core/numbers.h"

enum {
    FOLDS = 8
};

/* These make the median and the mean of absolute deviations estimate the sd of a normal law. */
static const double SD_PER_MEDIAN_DEVIATION = 1.4826, SD_PER_MEAN_DEVIATION = 1.2533;
/* A spread below this share of the centre is rounding. */
static const double ROUNDING = 1e-9;
/* Deviations beyond this grow as a square root, and a steady column's never pass it. */
static const double KNEE = 3.0;
/* The headroom leaves about 0.2% of the rows of simulated stationary series above the threshold. */
static const double LEAST_THRESHOLD = 1.0, HEADROOM = 1.4, HIGH_QUANTILE = 0.95;

static double sorted_quantile(const double *sorted, size_t count, double probability)
{
    return sorted[(size_t)((double)(count - 1) * probability)];
}

double tdf_deviation(tdf_norm norm, double value)
{
    double offset = value - norm.centre;
    if (norm.spread == 0.0)
        return offset == 0.0 ? 0.0 : KNEE * (offset / (fabs(value) + fabs(norm.centre)));
    double size = fabs(offset) / norm.spread;
    if (size > KNEE)
        size = fmin(sqrt(KNEE * size), TDF_LARGEST_DEVIATION);
    return copysign(size, offset);
}

/* Overwrites the values. The mean deviation keeps a column that is nearly always the same, such as
 * a small count, from getting a spread far below its jumps. */
static tdf_norm fit_norm(double *values, size_t count)
{
    tdf_sort_numbers(values, count);
    double centre = sorted_quantile(values, count, 0.5), mean = 0.0;
    for (size_t i = 0; i < count; i++) {
        values[i] = fabs(values[i] - centre);
        mean += values[i] / (double)count;
    }
    tdf_sort_numbers(values, count);
    double median = sorted_quantile(values, count, 0.5);
    if (median <= ROUNDING * fabs(centre))
        return (tdf_norm){centre, 0.0};
    return (tdf_norm){centre, fmax(SD_PER_MEDIAN_DEVIATION * median, SD_PER_MEAN_DEVIATION * mean)};
}

/* Fits on every row but those from `gap` to `gap_end` - 1. */
static tdf_norm fit_column(tdf_baseline baseline, size_t column, size_t gap, size_t gap_end,
                           double *scratch)
{
    size_t count = 0;
    for (size_t row = 0; row < baseline.n_rows; row++)
        if (row < gap || row >= gap_end)
            scratch[count++] = baseline.rows[row * baseline.n_columns + column];
    return fit_norm(scratch, count);
}

/* Scores one fold against the rows that share no data with it, as a future row will be scored.
 * Against its own neighbours, which are nearly copies of it, a row would look far too normal. */
static void score_fold(tdf_baseline baseline, size_t fold, double *scores, double *scratch)
{
    size_t first = baseline.n_rows * fold / FOLDS, end = baseline.n_rows * (fold + 1) / FOLDS;
    size_t reach = baseline.overlap - 1, gap = first > reach ? first - reach : 0;
    for (size_t row = first; row < end; row++)
        scores[row] = 0.0;
    for (size_t column = 0; column < baseline.n_columns; column++) {
        tdf_norm norm = fit_column(baseline, column, gap, end + reach, scratch);
        for (size_t row = first; row < end; row++) {
            double deviation =
                tdf_deviation(norm, baseline.rows[row * baseline.n_columns + column]);
            scores[row] += deviation * deviation;
        }
    }
    for (size_t row = first; row < end; row++)
        scores[row] = sqrt(scores[row] / (double)baseline.n_columns);
}

tdafeat_status tdf_calibrate(tdafeat_context *context, tdf_baseline baseline, tdf_norm *norms,
                             double *threshold)
{
    double *scores = tdf_allocate(context, baseline.n_rows, 2 * sizeof *scores);
    if (!scores)
        return TDAFEAT_ERR_MEMORY;
    double *scratch = scores + baseline.n_rows;
    for (size_t column = 0; column < baseline.n_columns; column++)
        norms[column] = fit_column(baseline, column, 0, 0, scratch);
    for (size_t fold = 0; fold < FOLDS; fold++)
        score_fold(baseline, fold, scores, scratch);
    tdf_sort_numbers(scores, baseline.n_rows);
    double high = sorted_quantile(scores, baseline.n_rows, HIGH_QUANTILE);
    *threshold = fmax(LEAST_THRESHOLD, HEADROOM * high);
    tdf_release(context, scores);
    return TDAFEAT_OK;
}
