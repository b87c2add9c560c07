/* A discrete Morse matching on the simplices that enter with one edge.
 *
 * The star of the link's centre is a cone: its simplices pair off by adding or dropping the centre.
 * The other members, the outsiders, are placed one at a time. Placing f adds f joined to the
 * cliques of its placed neighbours, and those are matched in the same way, one level down. A level
 * with no members leaves one simplex unmatched: the edge and the outsiders that led there. Only
 * these critical cells can start or end a bar.
 *
 * The matching is never stored: classifying and flowing each compute it, from the link and its
 * scores. For an edge with cells of the top dimension the two are the same, since it is classified
 * again whenever its link or its scores change. Any other edge may have been judged from another
 * centre, or passed over on other grounds. Up to H2 that is safe: its critical triangles are the
 * most central members of their components from either centre, and no flow meets a tetrahedron.
 * Above H2 nothing slides, and every edge is matched from the same centre. */
#ifndef TDF_RIPS_MATCHING_H
#define TDF_RIPS_MATCHING_H

#include "rips/link.h"

typedef struct tdf_level {
    uint64_t *members;
    uint64_t *placed;
    uint64_t *outsiders; /* in the order of placing; the low half of each is the place */
    size_t n_outsiders;
    size_t centre;
} tdf_level;

typedef struct tdf_matching {
    tdafeat_context *context;
    tdf_link link;
    tdf_level *levels;
    uint32_t *path; /* the outsider that led from each level to the next */
    uint64_t *words;
    uint64_t *scratch; /* three sets */
    size_t work;       /* since the host was last asked whether to stop */
} tdf_matching;

/* For cells with up to `max_size` link vertices. */
tdafeat_status tdf_matching_init(tdf_matching *matching, tdafeat_context *context,
                                 const tdf_graph *graph, size_t max_size);
void tdf_matching_release(tdf_matching *matching);

/* Starts on an edge, with its link as level 0; false if that is empty. */
static inline bool tdf_matching_start(tdf_matching *matching, tdf_edge edge)
{
    tdf_link_load(&matching->link, edge);
    matching->levels[0].centre = matching->link.centre;
    return matching->link.blocks.count > 0;
}

/* Settles a level's centre and sets `placed` to its star; false if that leaves no outsider. */
bool tdf_matching_place_star(tdf_matching *matching, size_t depth, bool is_last);

/* Follows tdf_matching_place_star() by ordering the outsiders. */
void tdf_matching_order_outsiders(tdf_matching *matching, size_t depth);

/* Makes the next level from the neighbours of an outsider in `placed`; false if it has none. */
bool tdf_matching_descend(tdf_matching *matching, size_t depth, size_t outsider);

static inline bool tdf_sets_meet(const uint64_t *a, const uint64_t *b, size_t n_blocks)
{
    for (size_t i = 0; i < n_blocks; i++)
        if (a[i] & b[i])
            return true;
    return false;
}

static inline void tdf_set_unite(uint64_t *set, const uint64_t *other, size_t n_blocks)
{
    for (size_t i = 0; i < n_blocks; i++)
        set[i] |= other[i];
}

/* Counts a unit of work, and now and then asks the host whether to stop. */
static inline tdafeat_status tdf_matching_tick(tdf_matching *matching)
{
    return ++matching->work % 1024 == 0 ? tdf_poll(matching->context) : TDAFEAT_OK;
}

#endif
