/* Why an edge has no cells, in a form against which a newcomer to its link can be tested.
 *
 * Each level of the matching without cells is held together by its *hubs*: the centre, whose star
 * is a cone, or on the last level a connected set that every member is adjacent to. A guard names
 * the vertex that led to the level, and the hubs. A newcomer that is not adjacent to the vertex is
 * not on that level; one that is adjacent to a hub joins its star. So newcomers that pass every
 * guard leave the argument as it was, however many come and whether or not they are adjacent to
 * each other. So does the leaving of any member but a hub, which only shrinks a star.
 *
 * A list of guards is a run of words: for each guard the vertex, the number of hubs, and the hubs.
 */
#ifndef TDF_RIPS_GUARDS_H
#define TDF_RIPS_GUARDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    TDF_GUARD_VERTEX,
    TDF_GUARD_N_HUBS,
    TDF_GUARD_HUBS,
    TDF_END_OF_GUARDS = UINT16_MAX /* in place of a vertex, in a stored list */
};

/* For a newcomer with this row of keys, and an edge with this key. Equal keys count against the
 * newcomer, which at worst costs a needless second look. */
static inline bool tdf_passes_guards(const uint16_t *guard, const uint16_t *row, uint16_t key)
{
    for (; *guard != TDF_END_OF_GUARDS; guard += TDF_GUARD_HUBS + guard[TDF_GUARD_N_HUBS]) {
        bool passes = row[guard[TDF_GUARD_VERTEX]] > key;
        for (size_t i = 0; i < guard[TDF_GUARD_N_HUBS]; i++)
            passes |= row[guard[TDF_GUARD_HUBS + i]] < key;
        if (!passes)
            return false;
    }
    return true;
}

#endif
