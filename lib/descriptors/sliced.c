/* Each diagram is joined by the other's bars moved onto the diagonal, which makes two sets of one
 * size. On a line these are best matched in order. */
#include "descriptors/matching.h"

#include "core/numbers.h"

/* From its series, for |x| <= pi / 2: libm's last bit depends on the processor. */
static double sine(double x)
{
    double sum = 1;
    for (int n = 22; n > 0; n -= 2)
        sum = 1 - sum * (x * x * (1.0 / (n * (n + 1))));
    return sum * x;
}

/* Merges the projected bars with the other diagram's middles times `factor`. */
static void merge_projections(const double *bars, size_t n_bars, const double *middles,
                              size_t n_middles, double factor, double *out)
{
    ptrdiff_t step = factor < 0 ? -1 : 1, middle = factor < 0 ? (ptrdiff_t)n_middles - 1 : 0;
    const double *bars_end = bars + n_bars;
    while (bars < bars_end && n_middles > 0) {
        double moved = middles[middle] * factor;
        size_t take_middle = moved < *bars;
        *out++ = tdf_lesser(moved, *bars);
        bars += 1 - take_middle;
        n_middles -= take_middle;
        middle += step * (ptrdiff_t)take_middle;
    }
    while (bars < bars_end)
        *out++ = *bars++;
    for (; n_middles > 0; n_middles--, middle += step)
        *out++ = middles[middle] * factor;
}

/* Measured from `origin`, a point of the diagonal, so that a large offset costs no precision. */
static void project_sorted(tdf_matcher *matcher, size_t side, double origin, tdf_bar direction,
                           double *scratch, double *out)
{
    const tdf_sites *sites = &matcher->sides[side];
    for (size_t i = 0; i < sites->count; i++) {
        tdf_bar bar = sites->items[i].bar;
        scratch[i] =
            (bar.birth - origin) * direction.birth + (bar.death - origin) * direction.death;
    }
    tdf_sort_spread(scratch, sites->count, matcher->indices.items, out);
}

tdafeat_status tdf_sliced(tdf_matcher *matcher, size_t n_directions, double *out)
{
    const tdf_sites *sides = matcher->sides;
    size_t n_bars = sides[0].count + sides[1].count;
    *out = 0;
    if (n_bars == 0)
        return TDAFEAT_OK;
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->numbers, 4 * n_bars));
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->indices, 2 * n_bars + 1));
    double *numbers = matcher->numbers.items, *projected = numbers + n_bars;
    double *middles[2] = {numbers, numbers + sides[0].count};
    double *lines[2] = {numbers + 2 * n_bars, numbers + 3 * n_bars};
    double origin = INFINITY;
    for (size_t side = 0; side < 2; side++)
        if (sides[side].count > 0)
            origin = tdf_lesser(origin, sides[side].items[0].bar.birth);
    for (size_t side = 0; side < 2; side++)
        project_sorted(matcher, side, origin, (tdf_bar){0.5, 0.5}, projected, middles[side]);

    for (size_t k = 0; k < n_directions; k++) {
        TDF_TRY(tdf_poll(matcher->context));
        double angle = TDF_PI * ((double)k / (double)n_directions - 0.5);
        tdf_bar direction = {sine(TDF_PI / 2 - fabs(angle)), sine(angle)};
        for (size_t side = 0; side < 2; side++) {
            project_sorted(matcher, side, origin, direction, lines[side], projected);
            merge_projections(projected, sides[side].count, middles[1 - side],
                              sides[1 - side].count, direction.birth + direction.death,
                              lines[side]);
        }
        double sum = 0;
        for (size_t i = 0; i < n_bars; i++)
            sum += fabs(lines[0][i] - lines[1][i]);
        *out += sum;
    }
    *out /= (double)n_directions;
    return TDAFEAT_OK;
}
