/* Small pieces that the TopCap reports share. */
#ifndef CLI_TOPCAP_FIGURES_H
#define CLI_TOPCAP_FIGURES_H

#include "app/arguments.h"
#include "output/report.h"

/* --report FILE */
Option figures_option(const char **path);

/* Opens an output only if it has a path. */
gboolean figures_open(const char *path, Output **output, GError **error);

/* A chart of one panel, of which two fit side by side. */
Chart *figures_chart(const char *title, const char *x_label, const char *y_label, Panel **panel);

/* Starts a table, with a header from names with commas between them. */
void figures_table(Report *report, const char *caption, const char *names);

/* Four significant digits, or a dash for NaN. */
void figures_number_cell(Report *report, double value);

/* A copy of one column of `count` rows. */
double *figures_column(const double *rows, size_t count, size_t width, size_t column);

#endif
