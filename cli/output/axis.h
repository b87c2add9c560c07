/* One axis of a chart: its range, its ticks, and where a value falls on it. */
#ifndef CLI_OUTPUT_AXIS_H
#define CLI_OUTPUT_AXIS_H

#include <glib.h>

typedef struct {
    double position;
    char *name;
} Tick;

typedef struct {
    char *label;
    gboolean dates, logarithmic, fixed;
    double low, high;   /* if fixed */
    double least, most; /* of the data */
    double least_positive;
    GArray *named_ticks;
} Axis;

void axis_init(Axis *axis, const char *label);
void axis_clear(Axis *axis);
void axis_include(Axis *axis, double value);
void axis_add_tick(Axis *axis, double position, const char *name);

/* An axis laid on the page. */
typedef struct {
    gboolean logarithmic;
    double low, high; /* logarithms, if it is logarithmic */
    double from, to;  /* their pixels */
} Scale;

Scale axis_scale(const Axis *axis, double from, double to);

/* NaN for a value that the scale cannot show. */
double scale_pixel(const Scale *scale, double value);

/* Ticks at least `spacing` pixels apart, unless they are named. */
GArray *axis_ticks(const Axis *axis, const Scale *scale, double spacing);

#endif
