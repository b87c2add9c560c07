#include "rips/boxes.h"

#include <math.h>

static size_t count_axes(const tdf_space *space)
{
    size_t d = space->n_coordinates;
    if (space->matrix || space->metric == TDAFEAT_METRIC_EUCLIDEAN || d > TDF_MAX_AXES)
        return 0;
    size_t n_axes = space->metric == TDAFEAT_METRIC_CHEBYSHEV ? d : (size_t)1 << (d - 1);
    return n_axes <= TDF_MAX_AXES ? n_axes : 0;
}

tdafeat_status tdf_boxes_init(tdf_boxes *boxes, tdafeat_context *context, const tdf_space *space)
{
    size_t n_axes = count_axes(space);
    *boxes = (tdf_boxes){.columns.n_axes = n_axes};
    if (n_axes == 0)
        return TDAFEAT_OK;
    boxes->columns.margins =
        tdf_allocate_zeroed(context, (n_axes + 1) * space->stride, sizeof(float));
    if (!boxes->columns.margins)
        return TDAFEAT_ERR_MEMORY;
    /* A word has room for the orthants of five axes. On any further one, every orthant is taken to
     * lie on both sides. */
    static const uint32_t upper[] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00, 0xffff0000};
    for (size_t i = 0; i < TDF_MAX_AXES; i++) {
        size_t axis = i % n_axes;
        bool has_sides = axis < sizeof upper / sizeof *upper;
        boxes->columns.axes[i] = boxes->columns.margins + (axis + 1) * space->stride;
        boxes->columns.upper_orthants[i] = has_sides ? upper[axis] : UINT32_MAX;
        boxes->columns.lower_orthants[i] = has_sides ? ~upper[axis] : UINT32_MAX;
    }
    return TDAFEAT_OK;
}

void tdf_boxes_release(tdf_boxes *boxes, tdafeat_context *context)
{
    tdf_release(context, boxes->columns.margins);
}

void tdf_boxes_fill(tdf_boxes *boxes, const tdf_space *space, double typical_length)
{
    if (boxes->columns.n_axes == 0)
        return;
    memcpy(boxes->origin, tdf_space_point(space, space->count / 2),
           space->n_coordinates * sizeof(double));
    boxes->unit = ldexp(1.0, -ilogb(fmax(typical_length, 0x1p-900)));
    for (size_t slot = 0; slot < space->count; slot++)
        tdf_boxes_set(boxes, space, slot);
}

/* The margin is 16 times a float's rounding, and above anything that underflows. A point too far
 * away for a float gets an infinite one. */
void tdf_boxes_set(tdf_boxes *boxes, const tdf_space *space, size_t slot)
{
    if (boxes->columns.n_axes == 0)
        return;
    const double *point = tdf_space_point(space, slot);
    double offsets[TDF_MAX_AXES] = {0}, size = 0x1p-60;
    for (size_t c = 0; c < space->n_coordinates; c++) {
        offsets[c] = (point[c] - boxes->origin[c]) * boxes->unit;
        size += fabs(offsets[c]);
    }
    bool fits = size < 0x1p100;
    boxes->columns.margins[slot] = fits ? (float)(0x1p-20 * size) : INFINITY;
    for (size_t axis = 0; axis < boxes->columns.n_axes; axis++) {
        double sum = 0.0;
        for (size_t c = 0; c < space->n_coordinates; c++)
            sum += axis >> c & 1 ? -offsets[c] : offsets[c];
        double position = space->metric == TDAFEAT_METRIC_CHEBYSHEV ? offsets[axis] : sum;
        boxes->columns.axes[axis][slot] = fits ? (float)position : 0x1p110F;
    }
}

bool tdf_boxes_blur(const tdf_boxes *boxes, size_t slot)
{
    return boxes->columns.n_axes > 0 && boxes->columns.margins[slot] > 0x1p-10F;
}
