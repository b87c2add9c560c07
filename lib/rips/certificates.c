#include "rips/certificates.h"

#include <math.h>

#include "core/sort.h"
#include "rips/apex.h"

enum {
    /* A much closer neighbour is lost in the keys' rounding, and vouches for almost nothing. */
    CLOSEST_WITNESS = 7 * TDF_KEY_OCTAVE,
    MOST_WITNESSES_OF_MEMBERS = 24, /* any nearer neighbour on the right side will do */
    SEARCH_STEP = TDF_KEY_OCTAVE / 16
};

tdafeat_status tdf_certifier_init(tdf_certifier *certifier, tdafeat_context *context,
                                  const tdf_dense *dense, size_t max_homology)
{
    size_t n_slots = dense->space->stride;
    /* See matching.h for why not above H2. */
    bool may_skip_cones = max_homology == 1 || max_homology == 2;
    bool has_test = tdf_space_is_squared(dense->space) || dense->boxes.columns.n_axes > 0;
    *certifier = (tdf_certifier){
        .dense = dense,
        .finds_apexes = may_skip_cones && has_test,
        .finds_members = max_homology <= 1,
        .certified_until = tdf_allocate_zeroed(context, n_slots, sizeof(tdf_time)),
        .inhabited_until = tdf_allocate_zeroed(context, n_slots, sizeof(tdf_time)),
        .orthants = tdf_allocate(context, n_slots, sizeof(uint32_t)),
        .witnesses = tdf_allocate(context, n_slots, sizeof(uint32_t)),
        .by_leaving = tdf_allocate(context, n_slots, sizeof(uint64_t)),
    };
    /* A sliding graph does better with an apex chosen for its long life. */
    if (max_homology == 2 && !dense->leaves) {
        certifier->recent_apexes = tdf_allocate_zeroed(context, n_slots, 2 * sizeof(uint16_t));
        if (!certifier->recent_apexes)
            return TDAFEAT_ERR_MEMORY;
    }
    bool complete = certifier->certified_until && certifier->inhabited_until &&
                    certifier->witnesses && certifier->orthants && certifier->by_leaving;
    return complete ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
}

void tdf_certifier_release(tdf_certifier *certifier, tdafeat_context *context)
{
    tdf_release(context, certifier->certified_until);
    tdf_release(context, certifier->inhabited_until);
    tdf_release(context, certifier->orthants);
    tdf_release(context, certifier->witnesses);
    tdf_release(context, certifier->by_leaving);
    tdf_release(context, certifier->recent_apexes);
}

/* For apexes: about as many as it takes until one more would vouch for no new edge. */
static size_t witnesses_wanted(const tdf_dense *dense)
{
    return (size_t)((dense->leaves ? 3.0 : 1.2) * sqrt((double)dense->space->count));
}

/* The nearest neighbours from a key on, about `wanted` of them. */
static size_t choose_witnesses(tdf_certifier *certifier, uint32_t slot, uint16_t low, size_t wanted)
{
    const tdf_dense *dense = certifier->dense;
    const uint16_t *row = tdf_dense_row(dense, slot);
    size_t count = dense->space->count;
    unsigned high = low;
    for (unsigned step = 0x8000; step >= SEARCH_STEP; step /= 2)
        if (high + step <= TDF_KEY_MAX &&
            dense->kernels->count_in_range(row, count, low, (uint16_t)(high + step)) < wanted)
            high += step;
    high = (unsigned)tdf_min_size(high + SEARCH_STEP, TDF_KEY_MAX);
    size_t found =
        dense->kernels->list_in_range(row, count, low, (uint16_t)high, certifier->witnesses);
    return tdf_min_size(found, 2 * wanted);
}

static inline bool is_greater(const uint64_t *a, const uint64_t *b)
{
    return *a > *b;
}

TDF_DEFINE_SORT(sort_descending, uint64_t, is_greater)

/* Witnesses that vouch together do so until one leaves. In this order that is the last one met. */
static void put_longest_lived_first(tdf_certifier *certifier, size_t n_witnesses)
{
    uint32_t *witnesses = certifier->witnesses;
    for (size_t i = 0; i < n_witnesses; i++)
        certifier->by_leaving[i] =
            (uint64_t)certifier->dense->leaves[witnesses[i]] << 32 | witnesses[i];
    sort_descending(certifier->by_leaving, n_witnesses);
    for (size_t i = 0; i < n_witnesses; i++)
        witnesses[i] = (uint32_t)certifier->by_leaving[i];
}

void tdf_certify(tdf_certifier *certifier, uint32_t slot, size_t count)
{
    if (!certifier->finds_apexes && !certifier->finds_members)
        return;
    const tdf_dense *dense = certifier->dense;
    const tdf_kernels *kernels = dense->kernels;
    const tdf_box_columns *boxes = &dense->boxes.columns;
    const uint16_t *row = tdf_dense_row(dense, slot);
    count = tdf_blocks(count) * TDF_BLOCK;
    memset(certifier->certified_until, 0, count * sizeof(tdf_time));
    memset(certifier->inhabited_until, 0, count * sizeof(tdf_time));
    uint16_t typical = tdf_dense_typical_key(dense, slot);
    uint16_t closest = typical > CLOSEST_WITNESS ? typical - CLOSEST_WITNESS : 0;
    size_t n_witnesses = choose_witnesses(certifier, slot, closest, witnesses_wanted(dense));
    if (boxes->n_axes > 0)
        memset(certifier->orthants, 0, count * sizeof(uint32_t));
    if (boxes->n_axes > 0 && dense->leaves)
        put_longest_lived_first(certifier, n_witnesses);
    for (size_t i = 0; i < n_witnesses; i++) {
        uint32_t witness = certifier->witnesses[i];
        if (i + 2 < n_witnesses && !boxes->n_axes)
            tdf_dense_prefetch_row(dense, certifier->witnesses[i + 2]);
        const uint16_t *its_row = tdf_dense_row(dense, witness);
        tdf_time until = tdf_graph_leaves(&dense->graph, witness);
        if (certifier->finds_apexes && boxes->n_axes > 0)
            kernels->cover_by_box(boxes, slot, witness, count, until, certifier->certified_until,
                                  certifier->orthants);
        else if (certifier->finds_apexes)
            kernels->cover_by_angle(row, its_row, row[witness], count, until,
                                    certifier->certified_until);
        if (certifier->finds_members)
            kernels->cover_by_membership(row, its_row, row[witness], count, until,
                                         certifier->inhabited_until);
    }
}

/* For where keys tie, as they do between clusters that are far apart. */
static bool has_tied_member(const tdf_certifier *certifier, size_t n_witnesses, uint32_t u,
                            uint32_t v)
{
    const tdf_dense *dense = certifier->dense;
    const uint16_t *from_u = tdf_dense_row(dense, u);
    for (const uint32_t *w = certifier->witnesses; w < certifier->witnesses + n_witnesses; w++) {
        if (from_u[*w] > from_u[v] || tdf_dense_row(dense, *w)[v] > from_u[v])
            continue;
        tdf_edge uv = tdf_dense_edge(dense, u, v), uw = tdf_dense_edge(dense, u, *w),
                 vw = tdf_dense_edge(dense, v, *w);
        if (tdf_edge_before(&uw, &uv) && tdf_edge_before(&vw, &uv))
            return true;
    }
    return false;
}

size_t tdf_list_maybe_empty(tdf_certifier *certifier, uint32_t slot, uint16_t last_key,
                            uint32_t *slots)
{
    const tdf_dense *dense = certifier->dense;
    size_t wanted = tdf_min_size(witnesses_wanted(dense), MOST_WITNESSES_OF_MEMBERS);
    size_t n_witnesses = choose_witnesses(certifier, slot, 0, wanted), kept = 0;
    size_t count = dense->kernels->list_unless_inhabited(tdf_dense_row(dense, slot), dense->keys,
                                                         dense->stride, certifier->witnesses,
                                                         n_witnesses, slot, last_key, slots);
    for (size_t i = 0; i < count; i++)
        if (!has_tied_member(certifier, n_witnesses, slot, slots[i]))
            slots[kept++] = slots[i];
    return kept;
}

bool tdf_is_lasting_apex(const tdf_certifier *certifier, uint32_t u, uint32_t w, uint32_t v)
{
    if (!certifier->finds_apexes)
        return false;
    const tdf_box_columns *boxes = &certifier->dense->boxes.columns;
    const uint16_t *from_u = tdf_dense_row(certifier->dense, u);
    if (boxes->n_axes == 0)
        return tdf_angle_is_flat(from_u[w], tdf_dense_row(certifier->dense, v)[w], from_u[v]);
    return tdf_orthants_served(boxes->n_axes, boxes, u, w, v) == TDF_EVERY_ORTHANT;
}

static inline void move_to_front(uint16_t recent[2], uint16_t apex)
{
    recent[1] = recent[0] == apex ? recent[1] : recent[0];
    recent[0] = apex;
}

void tdf_note_apex(tdf_certifier *certifier, uint32_t u, uint32_t w, uint32_t v)
{
    if (!certifier->recent_apexes)
        return;
    move_to_front(certifier->recent_apexes + (size_t)2 * u, (uint16_t)w);
    move_to_front(certifier->recent_apexes + (size_t)2 * v, (uint16_t)w);
}

bool tdf_has_recent_apex(tdf_certifier *certifier, uint32_t u, uint32_t v)
{
    if (!certifier->recent_apexes)
        return false;
    const tdf_dense *dense = certifier->dense;
    const uint16_t *from_u = tdf_dense_row(dense, u), *from_v = tdf_dense_row(dense, v);
    uint16_t key = from_u[v], best = 0;
    uint32_t best_key = UINT32_MAX;
    for (size_t i = 0; i < 4; i++) {
        uint16_t guess = certifier->recent_apexes[(size_t)2 * (i % 2 ? u : v) + i / 2];
        uint32_t longer = from_u[guess] > from_v[guess] ? from_u[guess] : from_v[guess];
        best = longer < best_key ? guess : best;
        best_key = longer < best_key ? longer : best_key;
    }
    if (best_key >= key || !dense->kernels->is_apex(from_u, from_v, tdf_dense_row(dense, best),
                                                    tdf_dense_blocks(dense), key))
        return false;
    tdf_note_apex(certifier, u, best, v);
    return true;
}
