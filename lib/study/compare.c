/* The statistics that compare scores. */
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <string.h>
#include <tdafeat/scores.h>

#include "baselines/values.h"
#include "core/memory.h"
#include "core/sort.h"

enum {
    MAX_EXACT_PAIRS = 50
};

static const double RANGE_OFFSET = 1e-12;

static tdafeat_status check_sample(tdafeat_context *context, const double *values, size_t count,
                                   size_t width)
{
    if (count == 0)
        return tdf_fail(context, TDAFEAT_ERR_TOO_SHORT, "there are no values");
    return tdf_check_values(context, values, count, width, "entry");
}

static double rescale(double value, double least, double greatest)
{
    return (value - least) / (greatest - least + RANGE_OFFSET);
}

tdafeat_status tdafeat_min_max(tdafeat_context *context, const double *values, size_t count,
                               double *rescaled)
{
    TDF_TRY(check_sample(context, values, count, 1));
    double least, greatest;
    gsl_stats_minmax(&least, &greatest, values, 1, count);
    for (size_t i = 0; i < count; i++)
        rescaled[i] = rescale(values[i], least, greatest);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_composites(tdafeat_context *context, const double *scores, size_t count,
                                  double *composites)
{
    TDF_TRY(check_sample(context, scores, count, TDAFEAT_SCORES));
    memset(composites, 0, count * sizeof *composites);
    for (size_t score = 0; score < TDAFEAT_SCORES; score++) {
        double least, greatest;
        gsl_stats_minmax(&least, &greatest, scores + score, TDAFEAT_SCORES, count);
        for (size_t i = 0; i < count; i++) {
            double part = rescale(scores[i * TDAFEAT_SCORES + score], least, greatest);
            composites[i] += (score == TDAFEAT_SCORE_MSE ? 1.0 - part : part) / TDAFEAT_SCORES;
        }
    }
    return TDAFEAT_OK;
}

typedef struct keyed {
    double key;
    size_t index;
} keyed;

static bool has_lower_key(const keyed *a, const keyed *b)
{
    return a->key < b->key;
}

TDF_DEFINE_SORT(sort_by_key, keyed, has_lower_key)

static double negated(double value)
{
    return -value;
}

static double itself(double value)
{
    return value;
}

/* The places of the values in order of their keys, to be released; NULL without memory. */
static keyed *put_in_order(tdafeat_context *context, const double *values, size_t count,
                           double (*key_of)(double))
{
    keyed *order = tdf_allocate(context, count, sizeof *order);
    if (!order)
        return NULL;
    for (size_t i = 0; i < count; i++)
        order[i] = (keyed){key_of(values[i]), i};
    sort_by_key(order, count);
    return order;
}

/* Replaces sorted keys by their ranks; gives the sum of t^3 - t over the ties of t keys. */
static double replace_by_ranks(keyed *order, size_t count)
{
    double ties = 0.0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].key == order[first].key)
            end++;
        for (size_t i = first; i < end; i++)
            order[i].key = (double)(first + end + 1) / 2.0;
        double size = (double)(end - first);
        ties += size * size * size - size;
    }
    return ties;
}

tdafeat_status tdafeat_ranks(tdafeat_context *context, const double *values, size_t count,
                             int descending, double *ranks)
{
    TDF_TRY(check_sample(context, values, count, 1));
    keyed *order = put_in_order(context, values, count, descending ? negated : itself);
    if (!order)
        return TDAFEAT_ERR_MEMORY;
    replace_by_ranks(order, count);
    for (size_t i = 0; i < count; i++)
        ranks[order[i].index] = order[i].key;
    tdf_release(context, order);
    return TDAFEAT_OK;
}

/* The share of sign patterns whose positive ranks sum to `statistic` or less. Doubled ranks are
 * whole numbers, and the counts, below 2^50, are exact in doubles. */
static double exact_tail(const keyed *ranked, size_t count, double statistic)
{
    double patterns[MAX_EXACT_PAIRS * (MAX_EXACT_PAIRS + 1) / 2 + 1] = {1.0};
    size_t limit = (size_t)(2.0 * statistic);
    for (size_t i = 0; i < count; i++) {
        size_t doubled = (size_t)(2.0 * ranked[i].key);
        for (size_t sum = limit; sum >= doubled; sum--)
            patterns[sum] += patterns[sum - doubled];
    }
    double tail = 0.0;
    for (size_t sum = 0; sum <= limit; sum++)
        tail += patterns[sum];
    return ldexp(tail, -(int)count);
}

static double normal_tail(double n, double ties, double statistic)
{
    double variance = n * (n + 1.0) * (2.0 * n + 1.0) / 24.0 - ties / 48.0;
    return gsl_cdf_ugaussian_P((statistic - n * (n + 1.0) / 4.0) / sqrt(variance));
}

tdafeat_status tdafeat_wilcoxon(tdafeat_context *context, const double *differences, size_t count,
                                double *median, double *statistic, double *p_value)
{
    TDF_TRY(check_sample(context, differences, count, 1));
    keyed *order = put_in_order(context, differences, count, itself);
    if (!order)
        return TDAFEAT_ERR_MEMORY;
    *median = (order[(count - 1) / 2].key + order[count / 2].key) / 2.0;

    size_t n_ranked = 0;
    for (size_t i = 0; i < count; i++)
        if (differences[i] != 0.0)
            order[n_ranked++] = (keyed){fabs(differences[i]), i};
    sort_by_key(order, n_ranked);
    double ties = replace_by_ranks(order, n_ranked);
    double rank_sums[2] = {0};
    for (size_t i = 0; i < n_ranked; i++)
        rank_sums[differences[order[i].index] > 0.0] += order[i].key;
    *statistic = fmin(rank_sums[0], rank_sums[1]);
    double tail = n_ranked <= MAX_EXACT_PAIRS ? exact_tail(order, n_ranked, *statistic)
                                              : normal_tail((double)n_ranked, ties, *statistic);
    *p_value = fmin(1.0, 2.0 * tail);
    tdf_release(context, order);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_holm(tdafeat_context *context, const double *p_values, size_t count,
                            double *adjusted)
{
    TDF_TRY(check_sample(context, p_values, count, 1));
    for (size_t i = 0; i < count; i++)
        if (p_values[i] < 0.0 || p_values[i] > 1.0)
            return tdf_fail(context, TDAFEAT_ERR_DATA, "p-value %zu is not from 0 to 1", i);
    keyed *order = put_in_order(context, p_values, count, itself);
    if (!order)
        return TDAFEAT_ERR_MEMORY;
    double highest = 0.0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, (double)(count - i) * order[i].key);
        adjusted[order[i].index] = fmin(highest, 1.0);
    }
    tdf_release(context, order);
    return TDAFEAT_OK;
}
