#include "rips/ring.h"

#include <math.h>
#include <string.h>

tdafeat_status tdf_ring_init(tdf_ring *ring, tdafeat_context *context, size_t window,
                             size_t n_coordinates)
{
    size_t n_values = tdf_size_product(tdf_size_sum(window, 1), n_coordinates);
    *ring = (tdf_ring){.window = window,
                       .n_coordinates = n_coordinates,
                       .points = tdf_allocate(context, n_values, sizeof(double)),
                       .ranges = tdf_allocate_zeroed(context, n_coordinates, sizeof(tdf_range))};
    if (!ring->points || !ring->ranges)
        return TDAFEAT_ERR_MEMORY;
    tdf_ring_rewind(ring, 0);
    return TDAFEAT_OK;
}

void tdf_ring_release(tdf_ring *ring, tdafeat_context *context)
{
    tdf_release(context, ring->points);
    tdf_release(context, ring->ranges);
}

static inline void widen(tdf_range *range, double value)
{
    range->low = value < range->low ? value : range->low;
    range->high = value > range->high ? value : range->high;
}

void tdf_ring_push(tdf_ring *ring, const double *point)
{
    const double *leaving =
        ring->end >= ring->window ? tdf_ring_point(ring, tdf_ring_start(ring)) : NULL;
    for (size_t c = 0; c < ring->n_coordinates; c++) {
        tdf_range *range = &ring->ranges[c];
        widen(range, point[c]);
        range->is_stale |= leaving && leaving[c] != point[c] &&
                           (leaving[c] == range->low || leaving[c] == range->high);
    }
    memcpy(tdf_ring_point(ring, ring->end++), point, ring->n_coordinates * sizeof *point);
}

void tdf_ring_rewind(tdf_ring *ring, uint64_t end)
{
    ring->end = end;
    for (size_t c = 0; c < ring->n_coordinates; c++)
        ring->ranges[c].is_stale = true;
}

static tdf_range find_range(const tdf_ring *ring, size_t coordinate)
{
    tdf_range range = {INFINITY, -INFINITY, false};
    size_t place = tdf_ring_start(ring) % (ring->window + 1);
    for (uint64_t left = ring->end - tdf_ring_start(ring); left > 0; left--) {
        widen(&range, ring->points[place * ring->n_coordinates + coordinate]);
        place = place == ring->window ? 0 : place + 1;
    }
    return range;
}

tdf_extent tdf_ring_extent(tdf_ring *ring)
{
    tdf_extent extent = {0};
    for (size_t c = 0; c < ring->n_coordinates; c++) {
        if (ring->ranges[c].is_stale)
            ring->ranges[c] = find_range(ring, c);
        tdf_extent_include(&extent, ring->ranges[c].low, ring->ranges[c].high);
    }
    return extent;
}
