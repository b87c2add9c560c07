#include "cloud/plot.h"

#include <math.h>
#include <stdlib.h>

enum {
    PANEL_SIZE = 460,
    BARS_SHOWN = 90 /* in the barcode, over all dimensions: more would merge into a block */
};

typedef struct {
    double birth, death;
} Bar;

/* Where infinite bars are drawn: a little past everything finite. */
static double place_of_infinity(const tdafeat_diagram *diagram, double origin, double threshold)
{
    double largest = origin;
    size_t n_infinite = 0;
    for (size_t homology = 0; homology < tdafeat_diagram_dimensions(diagram); homology++) {
        const double *ends = tdafeat_diagram_bars(diagram, homology);
        for (size_t i = 0; i < 2 * tdafeat_diagram_count(diagram, homology); i++) {
            largest = isfinite(ends[i]) ? MAX(largest, ends[i]) : largest;
            n_infinite += !isfinite(ends[i]);
        }
    }
    if (n_infinite > 1 && isfinite(threshold))
        largest = threshold;
    return largest + (largest > origin ? (largest - origin) / 10 : MAX(1, fabs(origin)));
}

static int by_falling_lifetime(const void *left, const void *right)
{
    const Bar *a = left, *b = right;
    double first = a->death - a->birth, second = b->death - b->birth;
    return first != second ? (first < second) - (first > second)
                           : (a->birth > b->birth) - (a->birth < b->birth);
}

static void draw_points(Panel *panel, Pen pen, const Bar *bars, size_t count, double infinity)
{
    g_autofree double *births = g_new(double, count);
    g_autofree double *deaths = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        births[i] = bars[i].birth;
        deaths[i] = MIN(bars[i].death, infinity);
    }
    panel_points(panel, pen, births, deaths, count);
}

/* Draws the `shown` longest of the bars, downwards from `top`. */
static void draw_bars(Panel *panel, Pen pen, const Bar *bars, size_t count, size_t shown,
                      double top, double infinity)
{
    g_autofree Bar *sorted = g_memdup2(bars, count * sizeof *bars);
    qsort(sorted, count, sizeof *sorted, by_falling_lifetime);
    for (size_t i = 0; i < shown; i++) {
        double y = top - (double)i;
        double ends[] = {sorted[i].birth, y, MIN(sorted[i].death, infinity), y};
        panel_segments(panel, pen, ends, 1);
    }
}

Chart *plot_diagram(const tdafeat_diagram *diagram, double threshold, const char *title,
                    const char *scale_label)
{
    size_t n_dimensions = tdafeat_diagram_dimensions(diagram), n_filled = 0;
    for (size_t homology = 0; homology < n_dimensions; homology++)
        n_filled += tdafeat_diagram_count(diagram, homology) > 0;
    size_t most = MAX(BARS_SHOWN / MAX(n_filled, 1), 1);
    gboolean all = TRUE;
    for (size_t homology = 0; homology < n_dimensions; homology++)
        all &= tdafeat_diagram_count(diagram, homology) <= most;
    g_autofree char *barcode_title =
        all ? g_strdup("Barcode")
            : g_strdup_printf("Barcode: the %zu longest of a dimension", most);

    Chart *chart = chart_new(title, 2, PANEL_SIZE, PANEL_SIZE);
    Panel *points = chart_add_panel(chart, "Diagram", "birth", "death");
    Panel *barcode = chart_add_panel(chart, barcode_title, scale_label, NULL);
    double origin = tdafeat_diagram_count(diagram, 0) > 0 ? tdafeat_diagram_bars(diagram, 0)[0] : 0;
    double infinity = place_of_infinity(diagram, origin, threshold), top = 0;
    double low = origin - 0.03 * (infinity - origin), high = infinity + 0.04 * (infinity - origin);
    Pen never = {.label = "never dies", .colour = COLOUR_GREY, .dashed = TRUE};
    panel_segments(points, (Pen){.colour = COLOUR_GREY},
                   (double[]){origin, origin, infinity, infinity}, 1);
    for (size_t homology = 0; homology < n_dimensions; homology++) {
        const Bar *bars = (const Bar *)tdafeat_diagram_bars(diagram, homology);
        size_t count = tdafeat_diagram_count(diagram, homology), shown = MIN(count, most);
        if (count == 0)
            continue;
        g_autofree char *name = g_strdup_printf("H%zu", homology);
        Pen pen = {.colour = (int)homology};
        draw_bars(barcode, pen, bars, count, shown, top, infinity);
        panel_add_tick(barcode, AXIS_Y, top - (double)(shown - 1) / 2, name);
        top -= (double)shown + 2;
        pen.label = name;
        draw_points(points, pen, bars, count, infinity);
    }
    panel_rule(points, never, AXIS_Y, infinity);
    never.label = NULL;
    panel_rule(barcode, never, AXIS_X, infinity);
    panel_set_range(barcode, AXIS_Y, top + 1, 2);
    panel_set_range(barcode, AXIS_X, low, high);
    panel_set_range(points, AXIS_X, low, high);
    panel_set_range(points, AXIS_Y, low, high);
    return chart;
}
