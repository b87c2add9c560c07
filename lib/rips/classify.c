#include "rips/classify.h"

static tdafeat_status add_cell(tdf_matching *matching, size_t size, tdf_verdict *verdict)
{
    TDF_TRY(TDF_APPEND(matching->context, verdict->cells, (uint32_t)size));
    for (size_t i = 0; i < size; i++)
        TDF_TRY(TDF_APPEND(matching->context, verdict->cells, matching->path[i]));
    return TDAFEAT_OK;
}

static bool slides(const tdf_matching *matching)
{
    return matching->link.graph->leaves != NULL;
}

/* Adds a hub to the guard that begins at `start`. The verdict rests on it, so expires with it. */
static tdafeat_status add_hub(tdf_matching *matching, size_t start, size_t place,
                              tdf_verdict *verdict)
{
    uint32_t hub = tdf_link_vertex(&matching->link, place);
    verdict->expires = tdf_earlier(verdict->expires, matching->link.graph->leaves[hub]);
    verdict->guards.items[start + TDF_GUARD_N_HUBS]++;
    return TDF_APPEND(matching->context, verdict->guards, hub);
}

static inline tdafeat_status guard(tdf_matching *matching, uint32_t vertex, size_t hub,
                                   tdf_verdict *verdict)
{
    if (!slides(matching))
        return TDAFEAT_OK;
    size_t start = verdict->guards.count;
    TDF_TRY(TDF_RESERVE(matching->context, verdict->guards, start + TDF_GUARD_HUBS));
    verdict->guards.items[start + TDF_GUARD_VERTEX] = vertex;
    verdict->guards.items[start + TDF_GUARD_N_HUBS] = 0;
    verdict->guards.count += TDF_GUARD_HUBS;
    return add_hub(matching, start, hub, verdict);
}

/* Places a member with all its neighbours; true if any of those was new. */
static bool place_with_neighbours(tdf_matching *matching, tdf_level *level, size_t place)
{
    const uint64_t *neighbours = tdf_link_neighbours(&matching->link, place);
    uint64_t any_new = 0;
    for (size_t i = 0, n_blocks = matching->link.blocks.count; i < n_blocks; i++) {
        any_new |= neighbours[i] & level->members[i] & ~level->placed[i];
        level->placed[i] |= neighbours[i] & level->members[i];
    }
    tdf_set_add(level->placed, place);
    return any_new != 0;
}

/* Joins an outsider and its neighbours to the placed part, if it touches that. The hubs remain a
 * connected set that every member is adjacent to, which is what keeps the level connected. */
static tdafeat_status try_to_join(tdf_matching *matching, tdf_level *level, size_t outsider,
                                  size_t start, tdf_verdict *verdict, bool *joined)
{
    tdf_link *link = &matching->link;
    const uint64_t *neighbours = tdf_link_neighbours(link, outsider);
    uint64_t *contacts = matching->scratch, any_contact = 0;
    for (size_t i = 0; i < link->blocks.count; i++)
        any_contact |= contacts[i] = neighbours[i] & level->placed[i];
    if (!any_contact)
        return TDAFEAT_OK;
    *joined = true;
    bool brought_others = place_with_neighbours(matching, level, outsider);
    if (!slides(matching))
        return TDAFEAT_OK;
    TDF_TRY(add_hub(matching, start, tdf_link_centre_of(link, contacts), verdict));
    return brought_others ? add_hub(matching, start, outsider, verdict) : TDAFEAT_OK;
}

/* A member that had no placed neighbour has one now only if it is adjacent to a newly placed one.
 * Asking whichever side is smaller loads each row a bounded number of times, even in a long, thin
 * link. False if every member is placed. */
static bool find_hopeful(tdf_link *link, const tdf_level *level, uint64_t *placed_before,
                         uint64_t *hopeful)
{
    size_t n_blocks = link->blocks.count;
    uint64_t any_waiting = 0;
    for (size_t i = 0; i < n_blocks; i++)
        any_waiting |= hopeful[i] = level->members[i] & ~level->placed[i];
    if (!any_waiting)
        return false;
    int surplus = 0;
    for (size_t i = 0; i < n_blocks; i++)
        surplus += __builtin_popcountll(hopeful[i]) -
                   __builtin_popcountll(level->placed[i] ^ placed_before[i]);
    if (surplus > 0) {
        memset(hopeful, 0, n_blocks * sizeof *hopeful);
        for (size_t i = 0; i < n_blocks; i++)
            for (uint64_t fresh = level->placed[i] ^ placed_before[i]; fresh; fresh &= fresh - 1)
                tdf_set_unite(hopeful, tdf_link_neighbours(link, tdf_first_place(i, fresh)),
                              n_blocks);
    }
    for (size_t i = 0; i < n_blocks; i++)
        placed_before[i] = level->placed[i];
    return true;
}

/* On the last level only the outsiders that start a component are cells. Each is the most central
 * member outside the earlier components, whatever the order of placing, so members can be placed
 * many at a time. */
static tdafeat_status find_components(tdf_matching *matching, size_t depth, size_t start,
                                      tdf_verdict *verdict)
{
    tdf_link *link = &matching->link;
    tdf_level *level = &matching->levels[depth];
    size_t n_blocks = link->blocks.count;
    uint64_t *waiting = matching->scratch, *hopeful = waiting + n_blocks,
             *placed_before = hopeful + n_blocks;
    for (size_t i = 0; i < n_blocks; i++) {
        hopeful[i] = level->members[i];
        placed_before[i] = level->placed[i];
    }
    do {
        bool joined = false;
        TDF_TRY(tdf_matching_tick(matching));
        for (size_t i = 0; i < n_blocks; i++)
            for (uint64_t left = hopeful[i] & level->members[i] & ~level->placed[i]; left;
                 left &= (left - 1) & ~level->placed[i])
                TDF_TRY(try_to_join(matching, level, tdf_first_place(i, left), start, verdict,
                                    &joined));
        if (joined)
            continue;
        for (size_t i = 0; i < n_blocks; i++)
            waiting[i] = level->members[i] & ~level->placed[i];
        size_t root = tdf_link_centre_of(link, waiting);
        matching->path[depth] = tdf_link_vertex(link, root);
        TDF_TRY(add_cell(matching, depth + 1, verdict));
        place_with_neighbours(matching, level, root);
    } while (find_hopeful(link, level, placed_before, hopeful));
    return TDAFEAT_OK;
}

static tdafeat_status classify_level(tdf_matching *matching, size_t depth, size_t max_size,
                                     tdf_verdict *verdict)
{
    size_t start = verdict->guards.count;
    bool is_last = depth + 1 == max_size;
    bool has_outsiders = tdf_matching_place_star(matching, depth, is_last);
    TDF_TRY(guard(matching, depth > 0 ? matching->path[depth - 1] : matching->link.edge.high,
                  matching->levels[depth].centre, verdict));
    if (!has_outsiders)
        return TDAFEAT_OK;
    verdict->is_cone = false;
    if (is_last)
        return find_components(matching, depth, start, verdict);

    TDF_TRY(tdf_matching_tick(matching));
    tdf_level *level = &matching->levels[depth];
    tdf_matching_order_outsiders(matching, depth);
    for (size_t i = 0; i < level->n_outsiders; i++) {
        size_t outsider = (uint32_t)level->outsiders[i];
        TDF_TRY(tdf_matching_descend(matching, depth, outsider)
                    ? classify_level(matching, depth + 1, max_size, verdict)
                    : add_cell(matching, depth + 1, verdict));
        tdf_set_add(level->placed, outsider);
    }
    return TDAFEAT_OK;
}

static tdf_time first_member_leaves(const tdf_link *link)
{
    tdf_time first = TDF_FOREVER;
    for (size_t i = 0; i < link->blocks.count; i++)
        for (uint64_t word = link->blocks.members[i]; word; word &= word - 1)
            first = tdf_earlier(
                first, link->graph->leaves[tdf_link_vertex(link, tdf_first_place(i, word))]);
    return first;
}

tdafeat_status tdf_classify(tdf_matching *matching, tdf_edge edge, size_t max_size,
                            tdf_verdict *verdict)
{
    const tdf_link *link = &matching->link;
    verdict->cells.count = 0;
    verdict->guards.count = 0;
    verdict->is_cone = false;
    verdict->expires = TDF_FOREVER;
    TDF_TRY(tdf_matching_tick(matching));
    if (!tdf_matching_start(matching, edge))
        return add_cell(matching, 0, verdict);
    if (max_size == 0) {
        verdict->expires = tdf_graph_leaves(link->graph, tdf_link_vertex(link, link->centre));
        return TDAFEAT_OK;
    }
    verdict->is_cone = true;
    TDF_TRY(classify_level(matching, 0, max_size, verdict));
    if (verdict->cells.count > 0 && slides(matching))
        verdict->expires = first_member_leaves(link);
    return TDAFEAT_OK;
}

void tdf_verdict_release(tdf_verdict *verdict, tdafeat_context *context)
{
    tdf_release(context, verdict->cells.items);
    tdf_release(context, verdict->guards.items);
}
