/* Each diagram is joined by the other's bars moved onto the diagonal, which makes two sets of one
 * size. On a line these are best matched in order. */
#include "descriptors/matching.h"

/* A row holds several directions of one side, and then the same of the other. */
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

/* A slot is a direction, but the first gives the midpoints, and those past the last are (0, 0).
 * Neither kind adds to the distance. */
static tdf_bar direction_of(size_t slot, size_t n_directions)
{
    if (slot == 0)
        return (tdf_bar){0.5, 0.5};
    if (slot > n_directions)
        return (tdf_bar){0, 0};
    double angle = TDF_PI * ((double)(slot - 1) / (double)n_directions - 0.5);
    return (tdf_bar){sine(TDF_PI / 2 - fabs(angle)), sine(angle)};
}

typedef struct {
    const tdf_matcher *matcher;
    double origin;        /* on the diagonal: measured from it, a large offset costs no precision */
    size_t half;          /* rows for the larger side */
    tdf_row *rows;        /* a half for the other side's midpoints, and a half for a side's bars */
    double *midpoints[2]; /* rising */
    double birth_weights[DIRECTIONS_AT_ONCE], death_weights[DIRECTIONS_AT_ONCE];
} slicer;

static void pad(tdf_row *rows, size_t count, size_t side)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
            rows[i][side * DIRECTIONS_AT_ONCE + k] = INFINITY;
}

static void project_bars(slicer s, size_t side)
{
    const tdf_sites *sites = &s.matcher->sides[side];
    tdf_row *rows = s.rows + s.half;
    for (size_t i = 0; i < sites->count; i++) {
        tdf_bar bar = {sites->items[i].bar.birth - s.origin, sites->items[i].bar.death - s.origin};
        double *lanes = rows[i] + side * DIRECTIONS_AT_ONCE;
        for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
            lanes[k] = bar.birth * s.birth_weights[k] + bar.death * s.death_weights[k];
    }
    pad(rows + sites->count, s.half - sites->count, side);
}

/* The diagonal keeps its order in any projection, or turns it round, so these need no sorting. They
 * are written falling, into the lanes of the other side. */
static void project_midpoints(slicer s, size_t side)
{
    double keeping[DIRECTIONS_AT_ONCE], turning[DIRECTIONS_AT_ONCE];
    for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++) {
        keeping[k] = tdf_greater(s.birth_weights[k] + s.death_weights[k], 0);
        turning[k] = tdf_lesser(s.birth_weights[k] + s.death_weights[k], 0);
    }
    size_t count = s.matcher->sides[side].count;
    pad(s.rows, s.half - count, 1 - side);
    for (size_t i = 0; i < count; i++) {
        double falling = s.midpoints[side][count - 1 - i], rising = s.midpoints[side][i];
        double *lanes = s.rows[s.half - count + i] + (1 - side) * DIRECTIONS_AT_ONCE;
        for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
            lanes[k] = falling * keeping[k] + rising * turning[k];
    }
}

/* The sum of the distances along the slots from `first` on. */
static double slice(slicer s, size_t first, size_t n_directions)
{
    const tdf_sites *sides = s.matcher->sides;
    for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++) {
        tdf_bar direction = direction_of(first + k, n_directions);
        s.birth_weights[k] = direction.birth;
        s.death_weights[k] = direction.death;
    }
    for (size_t side = 0; side < 2; side++)
        project_bars(s, side);
    s.matcher->kernels->sort_lanes(s.rows + s.half, s.half);
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; first == 0 && i < sides[side].count; i++)
            s.midpoints[side][i] = s.rows[s.half + i][side * DIRECTIONS_AT_ONCE];
        project_midpoints(s, side);
    }
    s.matcher->kernels->merge_lanes(s.rows, 2 * s.half);

    double sums[DIRECTIONS_AT_ONCE] = {0}, total = 0;
    for (size_t i = 0; i < sides[0].count + sides[1].count; i++)
        for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
            sums[k] += fabs(s.rows[i][k] - s.rows[i][DIRECTIONS_AT_ONCE + k]);
    for (size_t k = 0; k < DIRECTIONS_AT_ONCE; k++)
        total += sums[k];
    return total;
}

tdafeat_status tdf_sliced(tdf_matcher *matcher, size_t n_directions, double *out)
{
    const tdf_sites *sides = matcher->sides;
    slicer s = {.matcher = matcher,
                .origin = INFINITY,
                .half = tdf_padded(tdf_max_size(sides[0].count, sides[1].count))};
    for (size_t side = 0; side < 2; side++)
        if (sides[side].count > 0)
            s.origin = tdf_lesser(s.origin, sides[side].items[0].bar.birth);
    *out = 0;
    if (s.half == 0)
        return TDAFEAT_OK;
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->numbers, 2 * s.half * (TDF_LANES + 1)));
    s.rows = (tdf_row *)matcher->numbers.items;
    s.midpoints[0] = matcher->numbers.items + 2 * s.half * TDF_LANES;
    s.midpoints[1] = s.midpoints[0] + s.half;
    for (size_t first = 0; first <= n_directions; first += DIRECTIONS_AT_ONCE) {
        TDF_TRY(tdf_poll(matcher->context));
        *out += slice(s, first, n_directions);
    }
    *out /= (double)n_directions;
    return TDAFEAT_OK;
}
