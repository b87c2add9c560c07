/* A bitonic sorting network makes the same comparisons whatever the data, so it sorts each lane of
 * a table at once, without a branch. Rows past the end count as infinite, and never move. */
#include "descriptors/lanes.h"

enum {
    BLOCK = 8
}; /* rows that stay in registers */

static inline void order(double *low, double *high)
{
    double lesser = tdf_lesser(*low, *high);
    *high = tdf_greater(*low, *high);
    *low = lesser;
}

static inline void order_pairs(double *values, const uint8_t (*pairs)[2], size_t n_pairs)
{
#pragma GCC unroll 19
    for (size_t i = 0; i < n_pairs; i++)
        order(&values[pairs[i][0]], &values[pairs[i][1]]);
}

static const uint8_t sorter[][2] = {{0, 2}, {1, 3}, {4, 6}, {5, 7}, {0, 4}, {1, 5}, {2, 6},
                                    {3, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}, {2, 4}, {3, 5},
                                    {1, 4}, {3, 6}, {1, 2}, {3, 4}, {5, 6}};
static const uint8_t cleaner[][2] = {{0, 4}, {1, 5}, {2, 6}, {3, 7}, {0, 2}, {1, 3},
                                     {4, 6}, {5, 7}, {0, 1}, {2, 3}, {4, 5}, {6, 7}};

static inline void order_block(tdf_row *rows, const uint8_t (*pairs)[2], size_t n_pairs)
{
    EACH_LANE
    {
        double values[BLOCK];
        for (size_t i = 0; i < BLOCK; i++)
            values[i] = rows[i][lane];
        order_pairs(values, pairs, n_pairs);
        for (size_t i = 0; i < BLOCK; i++)
            rows[i][lane] = values[i];
    }
}

static inline void order_rows(double *restrict low, double *restrict high)
{
    EACH_LANE order(&low[lane], &high[lane]);
}

/* Two stages in one pass over the memory. */
static inline void order_four_rows(double *restrict a, double *restrict b, double *restrict c,
                                   double *restrict d)
{
    EACH_LANE
    {
        order(&a[lane], &c[lane]);
        order(&b[lane], &d[lane]);
        order(&a[lane], &b[lane]);
        order(&c[lane], &d[lane]);
    }
}

static size_t power_of_two_below(size_t count)
{
    return (size_t)1 << (63 - __builtin_clzll(count - 1));
}

/* Sorts lanes that rise and then fall, or are a rotation of such. */
static void clean(tdf_row *rows, size_t count)
{
    if (count == BLOCK) {
        order_block(rows, cleaner, sizeof cleaner / sizeof *cleaner);
        return;
    }
    size_t half = power_of_two_below(count), quarter = half / 2;
    if (count == 2 * half && quarter >= BLOCK) {
        for (size_t i = 0; i < quarter; i++)
            order_four_rows(rows[i], rows[i + quarter], rows[i + half], rows[i + half + quarter]);
        for (size_t start = 0; start < count; start += quarter)
            clean(rows + start, quarter);
        return;
    }
    for (size_t i = half; i < count; i++)
        order_rows(rows[i - half], rows[i]);
    clean(rows, half);
    clean(rows + half, count - half);
}

void TDF_THIS_ISA(tdf_merge_lanes)(tdf_row *rows, size_t count)
{
    clean(rows, count);
}

void TDF_THIS_ISA(tdf_sort_lanes)(tdf_row *rows, size_t count)
{
    if (count == BLOCK) {
        order_block(rows, sorter, sizeof sorter / sizeof *sorter);
        return;
    }
    size_t half = power_of_two_below(count);
    TDF_THIS_ISA(tdf_sort_lanes)(rows, half);
    TDF_THIS_ISA(tdf_sort_lanes)(rows + half, count - half);
    for (size_t i = half; i < count; i++)
        order_rows(rows[2 * half - 1 - i], rows[i]);
    clean(rows, half);
    clean(rows + half, count - half);
}
