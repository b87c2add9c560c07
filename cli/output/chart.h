/* SVG charts: a grid of panels, each with axes fitted to what is drawn in it and a legend of its
 * labels. Data and text are copied, any text may be NULL, and text stays text. A value that is not
 * finite is left out. Long series are thinned to what the picture can show, keeping their peaks. */
#ifndef CLI_OUTPUT_CHART_H
#define CLI_OUTPUT_CHART_H

#include "output/output.h"

typedef struct Chart Chart;
typedef struct Panel Panel;

/* Panels fill rows of `columns`. Sizes are in pixels, axes included; text is 12 high. */
Chart *chart_new(const char *title, size_t columns, double panel_width, double panel_height);
void chart_free(Chart *chart);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Chart, chart_free)

/* The panel belongs to the chart. */
Panel *chart_add_panel(Chart *chart, const char *title, const char *x_label, const char *y_label);

/* An <svg> element: a whole file, or part of a page. */
char *chart_svg(const Chart *chart);
/* Opens the file that --plot names, which must not promise another format. */
Output *chart_open_output(const char *path, GError **error);
/* Writes it and commits the output. */
gboolean chart_commit(const Chart *chart, Output *output, GError **error);

typedef enum {
    AXIS_X,
    AXIS_Y
} AxisName;

/* Fixes a range; what lies outside it is cut off. */
void panel_set_range(Panel *panel, AxisName axis, double low, double high);
/* The values are seconds since 1970, and are labelled as dates. */
void panel_set_dates(Panel *panel, AxisName axis);
void panel_set_logarithmic(Panel *panel, AxisName axis);
/* Adds a named tick. An axis that has any shows no others. */
void panel_add_tick(Panel *panel, AxisName axis, double position, const char *name);

enum {
    COLOUR_GREY = -1 /* the others count from 0, in a palette that suits colour-blind readers */
};

/* How a mark is drawn, such as (Pen){.label = "H1", .colour = 1}. */
typedef struct {
    const char *label;
    int colour;
    gboolean dashed;
} Pen;

/* In these, a NULL `x` stands for 0, 1, 2 and so on. */
void panel_line(Panel *panel, Pen pen, const double *x, const double *y, size_t count);
void panel_points(Panel *panel, Pen pen, const double *x, const double *y, size_t count);
/* Translucent bars from 0 to y, centred on x, so that histograms can overlap. */
void panel_bars(Panel *panel, Pen pen, const double *x, const double *y, size_t count,
                double width);
/* Separate strokes, from rows of x0, y0, x1, y1: a barcode, a diagonal. */
void panel_segments(Panel *panel, Pen pen, const double *ends, size_t count);
/* A line across the panel, at `position` on the axis. */
void panel_rule(Panel *panel, Pen pen, AxisName axis, double position);
/* An upright box plot at x: quartiles, whiskers to 1.5 times their distance, and outliers. */
void panel_box(Panel *panel, Pen pen, double x, const double *values, size_t count);
/* Cells shaded from the least value to the greatest. Row 0 is the lowest, and the cells fill the
 * rectangle x0, y0, x1, y1. */
void panel_image(Panel *panel, const double *values, size_t rows, size_t columns,
                 const double corners[4]);

#endif
