/* Each diagram is joined by the other's bars moved onto the diagonal, which makes two sets of one
 * size. On a line these are best matched in order. */
#include "descriptors/matching.h"

/* A row holds one bar in several directions: first as its own side has it, then as the other. */
enum {
    DIRECTIONS_AT_ONCE = TDF_LANES / 2
};

/* From its series, for |x| <= pi / 2: libm's last bit depends on the processor. */
static double sine(double x)
{
    double sum = 1;
    for (int n = 22; n > 0; n -= 2)
        sum = 1 - sum * (x * x * (1.0 / (n * (n + 1))));
    return sum * x;
}

/* Measured from `origin`, a point of the diagonal, so that a large offset costs no precision. */
static void project(const tdf_sites *sites, size_t side, double origin, const tdf_bar *directions,
                    tdf_row *restrict rows)
{
    tdf_row birth_weights, death_weights;
    for (size_t lane = 0; lane < TDF_LANES; lane++) {
        tdf_bar direction = directions[lane % DIRECTIONS_AT_ONCE];
        bool own = lane / DIRECTIONS_AT_ONCE == side;
        birth_weights[lane] = own ? direction.birth : (direction.birth + direction.death) / 2;
        death_weights[lane] = own ? direction.death : birth_weights[lane];
    }
    for (size_t i = 0; i < sites->count; i++) {
        tdf_bar bar = {sites->items[i].bar.birth - origin, sites->items[i].bar.death - origin};
        for (size_t lane = 0; lane < TDF_LANES; lane++)
            rows[i][lane] = bar.birth * birth_weights[lane] + bar.death * death_weights[lane];
    }
}

/* The sum of the distances along these directions. Those that are (0, 0) add nothing. */
static double slice(tdf_matcher *matcher, double origin, const tdf_bar *directions)
{
    const tdf_sites *sides = matcher->sides;
    size_t n_bars = sides[0].count + sides[1].count;
    tdf_row *rows = (tdf_row *)matcher->numbers.items;
    project(&sides[0], 0, origin, directions, rows);
    project(&sides[1], 1, origin, directions, rows + sides[0].count);
    for (size_t i = n_bars * TDF_LANES; i < tdf_padded(n_bars) * TDF_LANES; i++)
        matcher->numbers.items[i] = INFINITY;
    matcher->kernels->sort_lanes(rows, tdf_padded(n_bars));
    double sums[DIRECTIONS_AT_ONCE] = {0}, total = 0;
    for (size_t i = 0; i < n_bars; i++)
        for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
            sums[k] += fabs(rows[i][k] - rows[i][DIRECTIONS_AT_ONCE + k]);
    for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
        total += sums[k];
    return total;
}

tdafeat_status tdf_sliced(tdf_matcher *matcher, size_t n_directions, double *out)
{
    const tdf_sites *sides = matcher->sides;
    double origin = INFINITY;
    for (size_t side = 0; side < 2; side++)
        if (sides[side].count > 0)
            origin = tdf_lesser(origin, sides[side].items[0].bar.birth);
    *out = 0;
    if (origin == INFINITY)
        return TDAFEAT_OK;
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->numbers,
                        tdf_padded(sides[0].count + sides[1].count) * TDF_LANES));
    for (size_t first = 0; first < n_directions; first += DIRECTIONS_AT_ONCE) {
        TDF_TRY(tdf_poll(matcher->context));
        tdf_bar directions[DIRECTIONS_AT_ONCE] = {0};
        for (size_t k = 0; k < DIRECTIONS_AT_ONCE && first + k < n_directions; k++) {
            double angle = TDF_PI * ((double)(first + k) / (double)n_directions - 0.5);
            directions[k] = (tdf_bar){sine(TDF_PI / 2 - fabs(angle)), sine(angle)};
        }
        *out += slice(matcher, origin, directions);
    }
    *out /= (double)n_directions;
    return TDAFEAT_OK;
}
