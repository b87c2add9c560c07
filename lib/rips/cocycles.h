/* Persistent cohomology: one cocycle for each living class, evaluated on demand.
 *
 * The cocycle of a class is 1 on the cell that started it. Clearing makes all cocycles 0 on every
 * simplex that ended a class one dimension down, be it critical or matched with a face. On any
 * other simplex their values follow from its flow, since cocycles vanish on boundaries. A new cell
 * ends the youngest class whose cocycle is not 0 on its boundary, and that cocycle is added to the
 * others to make them 0 there (de Silva, Morozov and Vejdemo-Johansson 2011).
 *
 * The cocycles are stored across: each simplex that was met holds its values, as a sum of classes.
 */
#ifndef TDF_RIPS_COCYCLES_H
#define TDF_RIPS_COCYCLES_H

#include "rips/cells.h"
#include "rips/flow.h"

typedef struct tdf_part {
    uint32_t node;
    uint32_t coefficient;
} tdf_part;

/* A simplex. Its values are those of the sum of its parts. */
typedef struct tdf_node {
    tdf_pooled term;
    tdf_pooled parts;
    uint32_t n_parts;
    uint32_t founder; /* the cell, if this simplex started a class that is alive */
    uint32_t
        resolved_at; /* `era` when all its parts were last living classes; 0 before any parts */
    uint32_t sum;    /* scratch: its coefficient in the sum being formed, plus one */
} tdf_node;

typedef struct tdf_bucket {
    uint32_t hash;
    uint32_t node;
} tdf_bucket;

typedef struct tdf_cocycles {
    tdf_flow *flow;
    tdf_cells *cells;
    TDF_ARRAY(tdf_node) nodes;
    TDF_ARRAY(tdf_bucket) table; /* nodes by their vertices, with open addressing */
    tdf_pool pool;
    TDF_ARRAY(tdf_part) parts;
    TDF_ARRAY(uint32_t) stack;
    uint32_t era; /* advances with every death */
} tdf_cocycles;

/* All zeros but for `flow` and `cells` is a valid start. */
void tdf_cocycles_release(tdf_cocycles *cocycles);
void tdf_cocycles_clear(tdf_cocycles *cocycles);

/* Evaluates the cocycles on the flow's chain, which holds a new cell's boundary. Gives the founder
 * of the class that the cell ends, or TDF_NO_CELL. No living class is older than `lowest`. */
tdafeat_status tdf_cocycles_pair(tdf_cocycles *cocycles, double lowest, uint32_t *victim);

/* Notes that a class was ended by its killer's cycle instead. */
void tdf_cocycles_note_death(tdf_cocycles *cocycles, const tdf_cell *founder);

#endif
