/* Points along the axes in which a Chebyshev or Manhattan ball is a box: the coordinates, or all
 * their signed sums. In single precision, each with a bound on its rounding. */
#ifndef TDF_RIPS_BOXES_H
#define TDF_RIPS_BOXES_H

#include "rips/space.h"

typedef struct tdf_boxes {
    tdf_box_columns columns; /* no axes if the metric has no boxes, or too many sides */
    double origin[TDF_MAX_AXES];
    double unit;
} tdf_boxes;

tdafeat_status tdf_boxes_init(tdf_boxes *boxes, tdafeat_context *context, const tdf_space *space);
void tdf_boxes_release(tdf_boxes *boxes, tdafeat_context *context);

/* Takes all the points of the space, whose edges are about `typical_length` long. */
void tdf_boxes_fill(tdf_boxes *boxes, const tdf_space *space, double typical_length);
void tdf_boxes_set(tdf_boxes *boxes, const tdf_space *space, size_t slot);

/* Whether a point is so far from the origin that its rounding hides typical edges. */
bool tdf_boxes_blur(const tdf_boxes *boxes, size_t slot);

#endif
