#include "topcap/figures.h"

#include <math.h>

enum {
    PANEL_WIDTH = 420,
    PANEL_HEIGHT = 300
};

Option figures_option(const char **path)
{
    return option_text("report", path, "FILE.html", "Also write a report with charts");
}

gboolean figures_open(const char *path, Output **output, GError **error)
{
    *output = path ? output_open(path, error) : NULL;
    return !path || *output;
}

Chart *figures_chart(const char *title, const char *x_label, const char *y_label, Panel **panel)
{
    Chart *chart = chart_new(NULL, 1, PANEL_WIDTH, PANEL_HEIGHT);
    *panel = chart_add_panel(chart, title, x_label, y_label);
    return chart;
}

void figures_table(Report *report, const char *caption, const char *names)
{
    report_table(report, caption);
    report_row(report);
    g_auto(GStrv) cells = g_strsplit(names, ",", -1);
    for (char **cell = cells; *cell; cell++)
        report_cell(report, "%s", *cell);
}

void figures_number_cell(Report *report, double value)
{
    if (isnan(value))
        report_cell(report, "–");
    else
        report_cell(report, "%#.4g", value);
}

double *figures_column(const double *rows, size_t count, size_t width, size_t column)
{
    double *values = g_new(double, count + 1); /* never NULL, which a chart takes for 0, 1, 2 */
    for (size_t i = 0; i < count; i++)
        values[i] = rows[i * width + column];
    return values;
}
