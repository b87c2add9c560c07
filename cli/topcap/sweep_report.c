#include "topcap/figures.h"
#include "topcap/sweep.h"

/* Trials that follow each other and vary one parameter. */
typedef struct {
    const Trial *first;
    size_t count;
} Curve;

typedef double Measure(const Trial *trial);

static double lifetime(const Trial *trial)
{
    return trial->lifetime;
}

static double points(const Trial *trial)
{
    return (double)trial->points;
}

static double milliseconds(const Trial *trial)
{
    return 1000 * trial->seconds;
}

static size_t parameter(const Trial *trial)
{
    const size_t values[] = {trial->dimension, trial->skip, trial->delay};
    return values[trial->study];
}

static void add_chart(Report *report, Curve curve, const char *x_label, const char *y_label,
                      Measure *measure)
{
    g_autofree double *x = g_new(double, curve.count);
    g_autofree double *y = g_new(double, curve.count);
    for (size_t i = 0; i < curve.count; i++) {
        x[i] = (double)parameter(&curve.first[i]);
        y[i] = measure(&curve.first[i]);
    }
    Panel *panel = NULL;
    g_autoptr(Chart) chart = figures_chart(NULL, x_label, y_label, &panel);
    panel_rule(panel, (Pen){.colour = COLOUR_GREY}, AXIS_Y, 0); /* keeps small changes small */
    panel_line(panel, (Pen){0}, x, y, curve.count);
    panel_points(panel, (Pen){0}, x, y, curve.count);
    report_chart(report, chart, NULL);
}

static void add_table(Report *report, Curve curve)
{
    figures_table(report, NULL, "Skip,Delay,Points,Birth,Lifetime,Milliseconds");
    for (const Trial *trial = curve.first; trial < curve.first + curve.count; trial++) {
        report_row(report);
        report_cell(report, "%zu", trial->skip);
        report_cell(report, "%zu", trial->delay);
        report_cell(report, "%zu", trial->points);
        figures_number_cell(report, trial->birth);
        figures_number_cell(report, trial->lifetime);
        figures_number_cell(report, milliseconds(trial));
    }
}

static void add_curve(Report *report, Curve curve)
{
    if (curve.first->study == STUDY_DIMENSION) {
        report_heading(report, "Dimension");
        report_paragraph(report, "The delay follows the dimension. Where it rounds to a new value "
                                 "the number of points jumps, and so does the lifetime.");
        add_chart(report, curve, "dimension", "lifetime", lifetime);
        add_chart(report, curve, "dimension", "lifetime / √dimension", trial_scaled_lifetime);
        add_chart(report, curve, "dimension", "points", points);
        add_chart(report, curve, "dimension", "milliseconds", milliseconds);
        return;
    }
    const char *name = curve.first->study == STUDY_SKIP ? "skip" : "delay";
    report_heading(report, "%c%s, at dimension %zu", g_ascii_toupper(*name), name + 1,
                   curve.first->dimension);
    add_chart(report, curve, name, "lifetime", lifetime);
    add_chart(report, curve, name, "points", points);
    add_table(report, curve);
}

static void add_view(Report *report, const Sweep *sweep)
{
    const Trial *base = &sweep->base;
    report_heading(report, "The cloud, by PCA");
    report_paragraph(report,
                     "%zu points of dimension %zu, with delay %zu and skip %zu. The line joins "
                     "them in order of time.",
                     base->points, base->dimension, base->delay, base->skip);
    for (size_t axis = 1; sweep->view && axis < sweep->view_axes; axis++) {
        g_autofree double *x = figures_column(sweep->view, base->points, sweep->view_axes, 0);
        g_autofree double *y = figures_column(sweep->view, base->points, sweep->view_axes, axis);
        g_autofree char *x_label =
            g_strdup_printf("component 1 (%.0f%% of the variance)", 100 * sweep->view_shares[0]);
        g_autofree char *y_label =
            g_strdup_printf("component %zu (%.0f%%)", axis + 1, 100 * sweep->view_shares[axis]);
        Panel *panel = NULL;
        g_autoptr(Chart) chart = figures_chart(NULL, x_label, y_label, &panel);
        panel_line(panel, (Pen){.colour = COLOUR_GREY}, x, y, base->points);
        panel_points(panel, (Pen){0}, x, y, base->points);
        report_chart(report, chart, NULL);
    }
}

static gboolean continues(const Trial *first, const Trial *next)
{
    return next->study == first->study &&
           (first->study == STUDY_DIMENSION || next->dimension == first->dimension);
}

gboolean sweep_commit_report(const Sweep *sweep, Output *output, GError **error)
{
    g_autoptr(Report) report = report_new("TopCap: parameter studies");
    report_paragraph(report, "%s has %zu samples after trimming, and a period of %zu.", sweep->name,
                     sweep->length, sweep->period);
    Panel *panel = NULL;
    g_autoptr(Chart) chart = figures_chart(NULL, "sample", "level", &panel);
    panel_line(panel, (Pen){0}, NULL, sweep->samples, sweep->length);
    report_chart(report, chart, NULL);
    add_view(report, sweep);

    const Trial *trials = (const Trial *)sweep->trials->data;
    for (size_t done = 0; done < sweep->trials->len;) {
        Curve curve = {trials + done, 0};
        for (; done < sweep->trials->len && continues(curve.first, &trials[done]); done++)
            curve.count++;
        add_curve(report, curve);
    }
    return report_commit(report, output, error);
}
