#include "descriptors/samplers.h"

enum {
    BARS_BETWEEN_POLLS = 256
};

static tdafeat_status poll_now_and_then(tdafeat_context *context, size_t bar)
{
    return (bar + 1) % BARS_BETWEEN_POLLS == 0 ? tdf_poll(context) : TDAFEAT_OK;
}

tdafeat_status tdf_sample_betti(tdf_sampler *sampler, const tdf_bars *bars, double *values)
{
    const tdf_axis *axis = &sampler->scale;
    size_t n_born = 0;
    for (size_t i = 0; i < bars->count; i++) {
        size_t first_dead = tdf_points_below(axis, bars->given[i].death);
        if (first_dead < axis->size)
            values[first_dead]++;
    }
    double n_dead = 0;
    for (size_t point = 0; point < axis->size; point++) {
        while (n_born < bars->count && bars->given[n_born].birth <= axis->points[point])
            n_born++;
        n_dead += values[point];
        values[point] = (double)n_born - n_dead;
    }
    return TDAFEAT_OK;
}

/* The greatest numbers seen so far, in descending order; -INFINITY where there were too few. */
typedef struct podium {
    double *places;
    size_t size;
} podium;

static void clear_podium(podium best)
{
    for (size_t i = 0; i < best.size; i++)
        best.places[i] = -INFINITY;
}

static void offer(podium best, double value)
{
    size_t place = best.size - 1;
    if (value <= best.places[place])
        return;
    for (; place > 0 && best.places[place - 1] < value; place--)
        best.places[place] = best.places[place - 1];
    best.places[place] = value;
}

/* List i, from first[i] through next[], has the bars whose peaks have i points before them. Going
 * through the bars in order leaves the last ones, which tend to die latest, at the front. */
static void list_by_peak(const tdf_axis *axis, const tdf_bars *bars, size_t *first, size_t *next)
{
    for (size_t i = 0; i <= axis->size; i++)
        first[i] = TDF_NO_BAR;
    for (size_t i = 0; i < bars->count; i++)
        if (bars->lifetimes[i] > 0) {
            size_t list = tdf_points_below(axis, bars->items[i].birth + bars->lifetimes[i] / 2);
            next[i] = first[list];
            first[list] = i;
        }
}

/* Merges the rising tents at t into a column that holds the falling ones, lowest layer first. */
static void merge_rising(podium negated_births, double t, double *column, size_t stride)
{
    size_t n_falling = 0, n_rising = 0;
    while (n_falling + n_rising < negated_births.size) {
        if (t + negated_births.places[n_rising] > column[n_falling * stride])
            n_rising++;
        else
            n_falling++;
    }
    while (n_rising > 0) {
        double rising = t + negated_births.places[n_rising - 1];
        double *layer = &column[(n_falling + n_rising - 1) * stride];
        if (n_falling > 0 && column[(n_falling - 1) * stride] < rising) {
            *layer = column[--n_falling * stride];
        } else {
            *layer = rising;
            n_rising--;
        }
    }
}

/* The highest tents at t are those that die latest among the ones past their peak, and those born
 * earliest among the rest. One sweep each way finds them, without visiting a tent at each point. */
tdafeat_status tdf_sample_landscape(tdf_sampler *sampler, const tdf_bars *bars, double *values)
{
    const tdf_axis *axis = &sampler->scale;
    size_t n_layers = tdf_min_size(sampler->layers, bars->totals.n_mortal);
    TDF_TRY(TDF_RESERVE(sampler->context, sampler->numbers, n_layers));
    TDF_TRY(TDF_RESERVE(sampler->context, sampler->links, axis->size + 1 + bars->count));
    size_t *first = sampler->links.items, *next = first + axis->size + 1;
    list_by_peak(axis, bars, first, next);

    podium best = {sampler->numbers.items, n_layers};
    clear_podium(best);
    for (size_t point = 0; point < axis->size; point++) {
        for (size_t i = first[point]; i != TDF_NO_BAR; i = next[i])
            offer(best, bars->items[i].death);
        double t = axis->points[point];
        for (size_t layer = 0; layer < n_layers && best.places[layer] > t; layer++)
            values[layer * axis->size + point] = best.places[layer] - t;
    }
    clear_podium(best);
    for (size_t point = axis->size; point-- > 0;) {
        for (size_t i = first[point + 1]; i != TDF_NO_BAR; i = next[i])
            offer(best, -bars->items[i].birth);
        if (axis->points[point] + best.places[0] > 0)
            merge_rising(best, axis->points[point], values + point, axis->size);
    }
    return TDAFEAT_OK;
}

static tdafeat_status zeroed_numbers(tdf_sampler *sampler, size_t count, double **out)
{
    TDF_TRY(TDF_RESERVE(sampler->context, sampler->numbers, count));
    *out = memset(sampler->numbers.items, 0, count * sizeof **out);
    return TDAFEAT_OK;
}

tdafeat_status tdf_sample_silhouette(tdf_sampler *sampler, const tdf_bars *bars, double *values)
{
    const tdf_axis *axis = &sampler->scale;
    double *sums = NULL;
    TDF_TRY(zeroed_numbers(sampler, tdf_padded(axis->size), &sums));
    double total_weight = tdf_bars_weigh(bars, sampler->power);
    size_t first = 0;
    for (size_t i = 0; i < bars->count; i++) {
        while (first + TDF_LANES < axis->size &&
               axis->points[first + TDF_LANES] <= bars->items[i].birth)
            first += TDF_LANES;
        if (bars->scratch[i] > 0)
            bars->kernels->add_tent(bars->items[i], bars->scratch[i], axis->points + first,
                                    axis->size - first, sums + first);
        TDF_TRY(poll_now_and_then(sampler->context, i));
    }
    for (size_t point = 0; point < axis->size; point++)
        values[point] = sums[point] / total_weight;
    return TDAFEAT_OK;
}

/* A density is the product of a bell along each axis, and bars born together share the first. */
tdafeat_status tdf_sample_image(tdf_sampler *sampler, const tdf_bars *bars, double *values)
{
    const tdf_axis *births = &sampler->scale, *lifetimes = &sampler->lifetime;
    const tdf_descriptor_kernels *kernels = bars->kernels;
    size_t width = tdf_padded(births->size), height = tdf_padded(lifetimes->size);
    double sigma = sampler->sigma > 0 ? sampler->sigma : tdf_greater(births->step, lifetimes->step);
    double *across = NULL;
    TDF_TRY(zeroed_numbers(sampler, width + height + width * lifetimes->size, &across));
    double *up = across + width, *sums = up + height;

    tdf_bars_weigh(bars, sampler->power);
    for (size_t i = 0; i < bars->count; i++) {
        double birth = bars->items[i].birth;
        kernels->add_bell(bars->lifetimes[i], sigma, bars->scratch[i], lifetimes->points, height,
                          up);
        if (i + 1 == bars->count || bars->items[i + 1].birth != birth) {
            kernels->add_bell(birth, sigma, 1, births->points, width, across);
            kernels->add_product(up, lifetimes->size, across, width, sums);
            memset(across, 0, (width + height) * sizeof *across);
        }
        TDF_TRY(poll_now_and_then(sampler->context, i));
    }

    double longest = bars->totals.longest;
    double unit = (sampler->power == 1 ? longest : tdf_power(longest, sampler->power)) / sigma /
                  (2 * TDF_PI * sigma);
    for (size_t row = 0; row < lifetimes->size; row++)
        for (size_t point = 0; point < births->size; point++)
            values[row * births->size + point] = sums[row * width + point] * unit;
    return TDAFEAT_OK;
}
