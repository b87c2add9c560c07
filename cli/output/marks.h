/* What a panel draws, as SVG elements. Marks that would cover each other are drawn once. */
#ifndef CLI_OUTPUT_MARKS_H
#define CLI_OUTPUT_MARKS_H

#include "output/axis.h"
#include "output/chart.h"

/* With the numbers that make one item. */
typedef enum {
    MARK_LINE,       /* x, y */
    MARK_POINTS,     /* x, y */
    MARK_SEGMENTS,   /* x0, y0, x1, y1 */
    MARK_RECTANGLES, /* x0, y0, x1, y1 */
    MARK_SHADES,     /* x0, y0, x1, y1, and a shade from 0 to 1 */
    MARK_RULE        /* x, y; the one that is NaN runs across the panel */
} MarkKind;

typedef struct {
    MarkKind kind;
    char *label;
    int colour;
    gboolean dashed;
    double *numbers;
    size_t count;
} Mark;

size_t mark_item_size(MarkKind kind);

/* The scales start at pixel 0, at the top left. */
void mark_draw(GString *svg, const Mark *mark, const Scale *x, const Scale *y);

/* Its sample in a legend, 18 pixels wide, centred on `y`. */
void mark_draw_sample(GString *svg, const Mark *mark, double x, double y);

#endif
