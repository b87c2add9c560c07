#include "rips/tracker.h"

#include "rips/changes.h"
#include "rips/sweep.h"

#define NO_SLOT UINT32_MAX

enum {
    LAST_TIME = TDF_FOREVER - 2 * TDF_DENSE_MAX_POINTS
};

tdafeat_status tdf_tracker_init(tdf_tracker *tracker, tdafeat_context *context,
                                const tdf_rips_options *options, const tdf_ring *ring)
{
    *tracker = (tdf_tracker){.ring = ring, .threshold = options->threshold};
    tracker->survey.context = context;
    TDF_TRY(tdf_space_init_points(&tracker->space, context, options->metric, ring->window,
                                  ring->n_coordinates));
    size_t n_slots = tracker->space.stride;
    tracker->last_copy_leaves = tdf_allocate(context, n_slots, sizeof(tdf_time));
    tracker->slot_of = tdf_allocate(context, ring->window, sizeof(uint32_t));
    tracker->vacancies = tdf_allocate(context, ring->window, sizeof(uint32_t));
    if (!tracker->last_copy_leaves || !tracker->slot_of || !tracker->vacancies)
        return TDAFEAT_ERR_MEMORY;
    return tdf_survey_init(&tracker->survey, context, &tracker->space, options, true);
}

void tdf_tracker_release(tdf_tracker *tracker)
{
    tdafeat_context *context = tracker->survey.context;
    tdf_survey_release(&tracker->survey);
    tdf_space_release(&tracker->space, context);
    tdf_release(context, tracker->last_copy_leaves);
    tdf_release(context, tracker->slot_of);
    tdf_release(context, tracker->vacancies);
}

/* The ring's end as far as leaving goes: it is one past `n_taken` after a provisional point. */
static uint64_t tracked_end(const tdf_tracker *tracker)
{
    return tracker->origin + (uint64_t)tracker->survey.dense.graph.now;
}

bool tdf_tracker_can_follow(const tdf_tracker *tracker, uint64_t n_firm)
{
    const tdf_ring *ring = tracker->ring;
    return n_firm >= tracker->n_taken && ring->end >= tracked_end(tracker) &&
           tracker->n_taken >= tdf_ring_start(ring) && ring->end - tracker->origin < LAST_TIME &&
           tracker->n_strays <= ring->window / 8;
}

static bool is_copy(const tdf_tracker *tracker, uint32_t slot, const double *point)
{
    const double *held = tdf_space_point(&tracker->space, slot);
    for (size_t c = 0; c < tracker->space.n_coordinates; c++)
        if (held[c] != point[c])
            return false;
    return true;
}

/* Notes that the ring's point `index` is held in a slot, and returns when it leaves. */
static tdf_time note_copy(tdf_tracker *tracker, uint32_t slot, uint64_t index)
{
    tracker->slot_of[index % tracker->ring->window] = slot;
    return tracker->last_copy_leaves[slot] =
               (tdf_time)(index + tracker->ring->window + 1 - tracker->origin);
}

static uint64_t hash_point(const double *point, size_t n_coordinates)
{
    uint64_t hash = 0;
    for (size_t c = 0; c < n_coordinates; c++) {
        double value = point[c] + 0.0; /* -0 equals 0 */
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static tdafeat_status place_distinct_points(tdf_tracker *tracker, uint64_t n_firm)
{
    const tdf_ring *ring = tracker->ring;
    size_t n_buckets = 2 * ring->window + 1;
    uint32_t *buckets = tdf_allocate(tracker->survey.context, n_buckets, sizeof *buckets);
    if (!buckets)
        return TDAFEAT_ERR_MEMORY;
    memset(buckets, 0xff, n_buckets * sizeof *buckets);
    tracker->space.count = 0;
    for (uint64_t index = tdf_ring_start(ring); index < n_firm; index++) {
        const double *point = tdf_ring_point(ring, index);
        size_t bucket = hash_point(point, ring->n_coordinates) % n_buckets;
        while (buckets[bucket] != NO_SLOT && !is_copy(tracker, buckets[bucket], point))
            bucket = (bucket + 1) % n_buckets;
        if (buckets[bucket] == NO_SLOT) {
            buckets[bucket] = (uint32_t)tracker->space.count;
            tdf_space_set_point(&tracker->space, buckets[bucket], point);
        }
        tdf_dense_set_leaving(&tracker->survey.dense, buckets[bucket],
                              note_copy(tracker, buckets[bucket], index));
    }
    tdf_release(tracker->survey.context, buckets);
    return TDAFEAT_OK;
}

tdafeat_status tdf_tracker_restart(tdf_tracker *tracker, uint64_t n_firm)
{
    tracker->origin = tracker->ring->end - 1;
    tracker->survey.dense.graph.now = 1;
    tracker->n_taken = n_firm;
    tracker->provisional_slot = NO_SLOT;
    tracker->n_strays = 0;
    TDF_TRY(place_distinct_points(tracker, n_firm));
    tracker->n_vacancies = 0;
    for (size_t slot = tracker->ring->window; slot-- > tracker->space.count;)
        tracker->vacancies[tracker->n_vacancies++] = (uint32_t)slot;
    return tdf_survey_restart(&tracker->survey, tracker->threshold);
}

static void vacate(tdf_tracker *tracker, uint32_t slot)
{
    tdf_dense_remove(&tracker->survey.dense, slot);
    tracker->vacancies[tracker->n_vacancies++] = slot;
}

/* Moves time on by one step, so that the oldest point of a full window leaves. */
static tdafeat_status advance(tdf_tracker *tracker)
{
    uint64_t arriving = tracked_end(tracker);
    tdf_time now = ++tracker->survey.dense.graph.now;
    TDF_TRY(tdf_survey_expire(&tracker->survey));
    if (arriving < tracker->ring->window)
        return TDAFEAT_OK;
    uint32_t slot = tracker->slot_of[arriving % tracker->ring->window];
    if (tracker->survey.dense.leaves[slot] != now)
        return TDAFEAT_OK;
    if (tracker->last_copy_leaves[slot] == now) {
        vacate(tracker, slot);
        return TDAFEAT_OK;
    }
    tdf_dense_set_leaving(&tracker->survey.dense, slot, tracker->last_copy_leaves[slot]);
    return tdf_survey_mark_new(&tracker->survey, slot);
}

/* Measures a point in the next vacant slot; returns the slot of its copy, or else that one. */
static uint32_t find_slot(tdf_tracker *tracker, const double *point)
{
    tdf_dense *dense = &tracker->survey.dense;
    uint32_t vacancy = tracker->vacancies[tracker->n_vacancies - 1];
    tdf_space_set_point(&tracker->space, vacancy, point);
    tdf_dense_measure_slot(dense, vacancy);
    size_t n_close = dense->kernels->list_in_range(tdf_dense_row(dense, vacancy),
                                                   tracker->space.count, 0, 0, dense->slots);
    for (size_t i = 0; i < n_close; i++)
        if (is_copy(tracker, dense->slots[i], point))
            return dense->slots[i];
    return vacancy;
}

static tdafeat_status occupy(tdf_tracker *tracker, uint32_t slot, tdf_time leaves)
{
    tracker->n_vacancies--;
    tdf_dense_set_leaving(&tracker->survey.dense, slot, leaves);
    tdf_dense_add(&tracker->survey.dense, slot);
    tracker->n_strays += tdf_dense_is_stray(&tracker->survey.dense, slot);
    return tdf_survey_admit(&tracker->survey, slot);
}

/* A provisional point leaves now, so all that rests on it expires before the next point comes. */
static tdafeat_status take_point(tdf_tracker *tracker, uint64_t index, bool is_provisional)
{
    if (tracked_end(tracker) == index)
        TDF_TRY(advance(tracker));
    uint32_t slot = find_slot(tracker, tdf_ring_point(tracker->ring, index));
    tdf_time leaves =
        is_provisional ? tracker->survey.dense.graph.now : note_copy(tracker, slot, index);
    if (!tdf_dense_is_vacant(&tracker->survey.dense, slot))
        return TDAFEAT_OK;
    tracker->provisional_slot = is_provisional ? slot : NO_SLOT;
    return occupy(tracker, slot, leaves);
}

tdafeat_status tdf_tracker_diagram(tdf_tracker *tracker, uint64_t n_firm, tdafeat_diagram *diagram)
{
    if (tracker->provisional_slot != NO_SLOT) {
        TDF_TRY(tdf_survey_expire(&tracker->survey));
        vacate(tracker, tracker->provisional_slot);
        tracker->provisional_slot = NO_SLOT;
    }
    for (uint64_t index = tracker->n_taken; index < tracker->ring->end; index++) {
        TDF_TRY(tdf_poll(tracker->survey.context));
        TDF_TRY(take_point(tracker, index, index >= n_firm));
    }
    tracker->n_taken = n_firm;
    TDF_TRY(tdf_survey_settle(&tracker->survey));
    return tdf_sweep(&tracker->survey, tracker->ring->window - tracker->n_vacancies, diagram);
}
