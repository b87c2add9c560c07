/* The last points of a sequence, and their extent. */
#ifndef TDF_RIPS_RING_H
#define TDF_RIPS_RING_H

#include "rips/bars.h"

typedef struct tdf_range {
    double low;
    double high;
    bool is_stale; /* a point that may have been at one end has left */
} tdf_range;

typedef struct tdf_ring {
    size_t window;
    size_t n_coordinates;
    uint64_t end;   /* how many points have been pushed */
    double *points; /* one more than the window, so that a push can be taken back */
    tdf_range *ranges;
} tdf_ring;

tdafeat_status tdf_ring_init(tdf_ring *ring, tdafeat_context *context, size_t window,
                             size_t n_coordinates);
void tdf_ring_release(tdf_ring *ring, tdafeat_context *context);

void tdf_ring_push(tdf_ring *ring, const double *point);

/* Goes back to nothing, or to before the last push. */
void tdf_ring_rewind(tdf_ring *ring, uint64_t end);

tdf_extent tdf_ring_extent(tdf_ring *ring);

static inline uint64_t tdf_ring_start(const tdf_ring *ring)
{
    return ring->end > ring->window ? ring->end - ring->window : 0;
}

static inline double *tdf_ring_point(const tdf_ring *ring, uint64_t index)
{
    return ring->points + index % (ring->window + 1) * ring->n_coordinates;
}

#endif
