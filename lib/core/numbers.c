#include "core/numbers.h"

#include <float.h>
#include <stdbool.h>
#include <string.h>

#include "core/sort.h"

enum {
    FEW = 16
};

static inline bool number_before(const double *a, const double *b)
{
    return *a < *b;
}

TDF_DEFINE_SORT(sort_numbers, double, number_before)

void tdf_sort_numbers(double *values, size_t count)
{
    sort_numbers(values, count);
}

/* An insertion sort whose first two steps, which are mostly all that it needs, do not branch. */
static void finish_nearly_sorted(double *values, size_t count)
{
    double second = -DBL_MAX, greatest = values[0];
    for (size_t next = 1; next < count; next++) {
        double value = values[next], lesser = value < greatest ? value : greatest;
        greatest = greatest > value ? greatest : value;
        values[next] = greatest;
        size_t place = next - 1;
        values[place] = second > lesser ? second : lesser;
        if (next > 1) {
            double least = lesser < second ? lesser : second;
            for (place--; place > 0 && least < values[place - 1]; place--)
                values[place] = values[place - 1];
            values[place] = least;
        }
        second = values[next - 1];
    }
}

void tdf_sort_spread(const double *values, size_t count, size_t *buckets, double *out)
{
    double low = DBL_MAX, high = -DBL_MAX;
    for (size_t i = 0; i < count; i++) {
        low = low < values[i] ? low : values[i];
        high = high > values[i] ? high : values[i];
    }
    size_t n_buckets = 2 * count + 1;
    double density = (double)(2 * count) / (high - low);
    if (count < FEW || !(density > 0 && density <= DBL_MAX)) {
        for (size_t i = 0; i < count; i++)
            out[i] = values[i];
        sort_numbers(out, count);
        return;
    }
    memset(buckets, 0, n_buckets * sizeof *buckets);
    for (size_t i = 0; i < count; i++)
        buckets[(ptrdiff_t)((values[i] - low) * density)]++;
    size_t fullest = 0;
    for (size_t bucket = 0, end = 0; bucket < n_buckets; bucket++) {
        size_t size = buckets[bucket];
        fullest = fullest > size ? fullest : size;
        buckets[bucket] = end;
        end += size;
    }
    for (size_t i = 0; i < count; i++)
        out[buckets[(ptrdiff_t)((values[i] - low) * density)]++] = values[i];
    for (size_t bucket = 0, start = 0; fullest > FEW && start < count; start = buckets[bucket++])
        if (buckets[bucket] - start > FEW)
            sort_numbers(out + start, buckets[bucket] - start);
    finish_nearly_sorted(out, count);
}
