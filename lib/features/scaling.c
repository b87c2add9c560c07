#include "features/scaling.h"

#include <math.h>
#include <string.h>

static const double LOWER_QUANTILE = 0.02, UPPER_QUANTILE = 0.98;

/* How many of the values are less than `value`. */
static size_t rank_of(const double *sorted, size_t count, double value)
{
    size_t rank = 0;
    for (; count > 1; count -= count / 2)
        rank += sorted[rank + count / 2 - 1] < value ? count / 2 : 0;
    return rank + (count == 1 && sorted[rank] < value);
}

void tdf_apply_change(const tdf_sorted_change *change)
{
    double *sorted = change->sorted;
    size_t place = rank_of(sorted, change->count, change->arriving);
    size_t hole =
        change->leaving ? rank_of(sorted, change->count, *change->leaving) : change->count;
    if (hole < place) {
        place--;
        memmove(sorted + hole, sorted + hole + 1, (place - hole) * sizeof *sorted);
    } else {
        memmove(sorted + place + 1, sorted + place, (hole - place) * sizeof *sorted);
    }
    sorted[place] = change->arriving;
}

static size_t count_staying(const tdf_sorted_change *change)
{
    return change->count - (change->leaving != NULL);
}

static double staying_value(const tdf_sorted_change *change, size_t rank)
{
    return change->sorted[rank + (change->leaving && change->sorted[rank] >= *change->leaving)];
}

/* The newcomer has this rank if it falls between the two values that stay around it. */
static double value_of_rank(const tdf_sorted_change *change, size_t rank)
{
    if (rank > 0 && change->arriving < staying_value(change, rank - 1))
        return staying_value(change, rank - 1);
    if (rank < count_staying(change) && change->arriving > staying_value(change, rank))
        return staying_value(change, rank);
    return change->arriving;
}

/* Type 7 of Hyndman and Fan, for at least two values and a probability below 1. */
static double quantile(const tdf_sorted_change *change, double probability)
{
    double position = (double)count_staying(change) * probability;
    size_t rank = (size_t)position;
    double below = value_of_rank(change, rank);
    return below + (position - (double)rank) * (value_of_rank(change, rank + 1) - below);
}

tdf_scale tdf_winsor_caps(const tdf_sorted_change *change)
{
    double low = quantile(change, LOWER_QUANTILE), high = quantile(change, UPPER_QUANTILE);
    if (low == high) {
        low = value_of_rank(change, 0);
        high = value_of_rank(change, count_staying(change));
    }
    return (tdf_scale){low, high - low};
}

double tdf_winsorise(tdf_scale caps, double value)
{
    if (caps.extent == 0.0)
        return 0.0;
    double scaled = 2.0 * (value - caps.origin) / caps.extent - 1.0;
    return scaled < -1.0 ? -1.0 : scaled > 1.0 ? 1.0 : scaled;
}

/* Measuring from the first value gives a constant an sd of exactly 0, and measuring in units of the
 * widest deviation keeps the squares in range. */
tdf_scale tdf_mean_and_sd(const double *values, size_t count, size_t step)
{
    double sum = 0.0, unit = 0.0, squares = 0.0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i * step] - values[0];
        unit = fmax(unit, fabs(values[i * step] - values[0]));
    }
    double mean = values[0] + sum / (double)count;
    for (size_t i = 0; i < count && unit > 0.0; i++) {
        double deviation = (values[i * step] - mean) / unit;
        squares += deviation * deviation;
    }
    return (tdf_scale){mean, unit * sqrt(squares / (double)count)};
}

double tdf_standardize(tdf_scale mean_and_sd, double value)
{
    return mean_and_sd.extent == 0.0 ? 0.0 : (value - mean_and_sd.origin) / mean_and_sd.extent;
}
