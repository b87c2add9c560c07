/* Turns critical cells, fed in filtration order, into bars. */
#ifndef TDF_RIPS_REDUCER_H
#define TDF_RIPS_REDUCER_H

#include "core/diagram.h"
#include "rips/cocycles.h"
#include "rips/options.h"

/* The classes of one dimension. Their bars are in the diagram, in order of birth, as measures. */
typedef struct tdf_classes {
    size_t n_alive;
    size_t oldest; /* no earlier bar is alive */
} tdf_classes;

typedef struct tdf_reducer {
    tdafeat_context *context;
    size_t max_homology;
    bool slides; /* then it keeps cycles between sweeps; otherwise, the edges of the bars */
    tdf_cells cells;
    tdf_flow flow;
    tdf_cocycles cocycles;

    /* The state of one sweep. */
    tdafeat_diagram *diagram;
    tdf_classes *classes;
    uint32_t *parents; /* of each vertex, for union-find */
} tdf_reducer;

tdafeat_status tdf_reducer_init(tdf_reducer *reducer, tdf_matching *matching, size_t max_homology,
                                size_t prime);
void tdf_reducer_release(tdf_reducer *reducer);

/* Starts a sweep over `n_points` vertices, all numbered below `n_slots`. */
tdafeat_status tdf_reducer_start(tdf_reducer *reducer, size_t n_points, size_t n_slots,
                                 tdafeat_diagram *diagram);

tdafeat_status tdf_reducer_feed(tdf_reducer *reducer, const tdf_entry *entry);

/* Whether a class of the highest dimension is alive. If none is, a cell one dimension higher can
 * end nothing and need not be found. */
static inline bool tdf_reducer_awaits_death(const tdf_reducer *reducer)
{
    return reducer->classes[reducer->max_homology].n_alive > 0;
}

/* After the last cell: adds the infinite bar of a vertex's component, if it names one. */
void tdf_reducer_close_component(tdf_reducer *reducer, uint32_t vertex);

#endif
