/* The inside of a Panel, for chart.c to lay out. */
#ifndef CLI_OUTPUT_PANEL_H
#define CLI_OUTPUT_PANEL_H

#include "output/marks.h"

struct Panel {
    char *title;
    Axis axes[2];
    GPtrArray *marks;
};

Panel *panel_new(const char *title, const char *x_label, const char *y_label);
void panel_free(void *data);

#endif
