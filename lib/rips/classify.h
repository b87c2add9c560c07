/* Finds the critical cells of one edge and, if it has none, the reason why.
 *
 * A cell's size is its number of link vertices: 0 for the edge itself, 1 for a triangle. */
#ifndef TDF_RIPS_CLASSIFY_H
#define TDF_RIPS_CLASSIFY_H

#include "rips/guards.h"
#include "rips/matching.h"

typedef struct tdf_verdict {
    TDF_ARRAY(uint32_t) cells; /* for each: its size, then its link vertices, in placing order */
    bool is_cone;              /* so that there are no cells of any size */

    /* The rest is for a graph that slides. An edge with cells keeps them until its link changes.
     * An edge without any stays so until `expires`, if every point that joins the link passes the
     * guards. */
    tdf_time expires;
    TDF_ARRAY(uint32_t) guards;
} tdf_verdict;

/* Finds the cells of up to `max_size` link vertices. A sliding graph allows at most 2. */
tdafeat_status tdf_classify(tdf_matching *matching, tdf_edge edge, size_t max_size,
                            tdf_verdict *verdict);

void tdf_verdict_release(tdf_verdict *verdict, tdafeat_context *context);

#endif
