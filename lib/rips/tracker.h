/* Keeps a survey in step with a ring of points: gives each distinct point a slot and a time to
 * leave.
 *
 * A copy of a point that is already there changes no complex, and takes no slot. When the point's
 * time comes, it stays on as its latest copy, and only its own edges are surveyed again. */
#ifndef TDF_RIPS_TRACKER_H
#define TDF_RIPS_TRACKER_H

#include "rips/ring.h"
#include "rips/survey.h"

typedef struct tdf_tracker {
    const tdf_ring *ring;
    double threshold;
    tdf_space space;
    tdf_survey survey;

    uint64_t origin;            /* the ring's end at time 0 */
    uint64_t n_taken;           /* how many of the ring's points, a provisional one aside */
    tdf_time *last_copy_leaves; /* for each slot */
    uint32_t *slot_of;          /* for each place in the window */
    uint32_t *vacancies;        /* a stack, lowest slot on top */
    size_t n_vacancies;
    uint32_t provisional_slot;
    size_t n_strays; /* points since the restart that the key scale suits badly */
} tdf_tracker;

/* The tracker must not move afterwards. */
tdafeat_status tdf_tracker_init(tdf_tracker *tracker, tdafeat_context *context,
                                const tdf_rips_options *options, const tdf_ring *ring);
void tdf_tracker_release(tdf_tracker *tracker);

/* Whether it can step to the ring's window, where `n_firm` of the points are not provisional. */
bool tdf_tracker_can_follow(const tdf_tracker *tracker, uint64_t n_firm);

tdafeat_status tdf_tracker_restart(tdf_tracker *tracker, uint64_t n_firm);

/* The bars are left as measures. After a failure only a restart is allowed. */
tdafeat_status tdf_tracker_diagram(tdf_tracker *tracker, uint64_t n_firm, tdafeat_diagram *diagram);

#endif
