/* For one diagram: finds the few edges that may have critical triangles, because their links may
 * not be connected. It grows the graph as a matrix of bits, in groups of edges with neighbouring
 * keys.
 *
 * Within a group the order is not known, so there are two matrices: the edges that are *surely*
 * earlier than all of the group, and those that *may* be. A link is connected if its sure members
 * are, by sure edges, and every other possible member has a sure edge to one of them. */
#ifndef TDF_RIPS_SCREEN_H
#define TDF_RIPS_SCREEN_H

#include "rips/dense.h"

typedef struct tdf_keyed_pair {
    tdf_slot_pair pair;
    uint16_t key;
} tdf_keyed_pair;

typedef struct tdf_screen {
    tdafeat_context *context;
    const tdf_dense *dense;
    uint16_t last_key;
    tdf_bit_graph bits;
    uint16_t *slots;    /* of each vertex; the central vertices come first */
    uint16_t *vertices; /* of each slot */
    double *sample;     /* of measures, in order */
    size_t next_sample;

    /* The loaded edges, as pairs of vertices. Group 0 is before `first_key`, and each later one has
     * 2^shift keys. */
    uint32_t first_key;
    uint32_t end_key;
    int shift;
    TDF_ARRAY(tdf_slot_pair) edges;
    TDF_ARRAY(uint32_t) group_ends;
    size_t next_group;
    TDF_ARRAY(tdf_keyed_pair) unsorted;

    /* The group in hand, and those of its edges whose links may not be connected. */
    const tdf_slot_pair *group;
    size_t group_size;
    TDF_ARRAY(tdf_slot_pair) doubtful;
} tdf_screen;

/* The graph must be filled. Edges after `last_key` are ignored. */
tdafeat_status tdf_screen_init(tdf_screen *screen, tdafeat_context *context, const tdf_dense *dense,
                               uint16_t last_key);
void tdf_screen_release(tdf_screen *screen);

/* Takes the group of `*key` in hand, and moves the key past it. Keys must ascend. */
tdafeat_status tdf_screen_take_group(tdf_screen *screen, uint16_t *key);
tdafeat_status tdf_screen_list_doubtful(tdf_screen *screen);

#endif
