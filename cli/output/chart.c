#include "output/chart.h"

#include "app/error.h"
#include "output/panel.h"
#include "text/markup.h"

#include <math.h>
#include <string.h>

/* In pixels. */
static const double LINE = 17, LETTER = 6.8, SAMPLE = 21, RIGHT_MARGIN = 16, TITLE_HEIGHT = 30;
static const double TICK_SPACING[] = {[AXIS_X] = 72, [AXIS_Y] = 26};

enum {
    NAME_LIMIT = 24, /* characters, in a tick or a legend */
    LEGEND_LINES = 4
};

struct Chart {
    char *title;
    size_t columns;
    double width, height; /* of a panel */
    GPtrArray *panels;
};

typedef struct {
    double left, top, width, height;
} Area;

Chart *chart_new(const char *title, size_t columns, double panel_width, double panel_height)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){g_strdup(title), MAX(columns, 1), panel_width, panel_height,
                     g_ptr_array_new_with_free_func(panel_free)};
    return chart;
}

void chart_free(Chart *chart)
{
    g_ptr_array_unref(chart->panels);
    g_free(chart->title);
    g_free(chart);
}

Panel *chart_add_panel(Chart *chart, const char *title, const char *x_label, const char *y_label)
{
    Panel *panel = panel_new(title, x_label, y_label);
    g_ptr_array_add(chart->panels, panel);
    return panel;
}

static double name_width(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    glong letters = g_utf8_strlen(valid, -1);
    return LETTER * (double)MIN(letters, NAME_LIMIT);
}

static double widest_tick(const GArray *ticks)
{
    double widest = 0;
    for (guint i = 0; i < ticks->len; i++)
        widest = fmax(widest, name_width(g_array_index(ticks, Tick, i).name));
    return widest;
}

typedef struct {
    const char *anchor, *attributes;
    int angle;
    double room; /* 0 for a name */
} TextStyle;

static void draw_text(GString *svg, double x, double y, TextStyle style, const char *text)
{
    if (!text)
        return;
    g_string_append_printf(svg, "<text x=\"%.1f\" y=\"%.1f\"", x, y);
    if (style.anchor)
        g_string_append_printf(svg, " text-anchor=\"%s\"", style.anchor);
    if (style.angle)
        g_string_append_printf(svg, " transform=\"rotate(%d %.1f %.1f)\"", style.angle, x, y);
    g_string_append_printf(svg, "%s>", style.attributes ? style.attributes : "");
    markup_append(svg, text, style.room > 0 ? (size_t)(style.room / (LETTER - 0.6)) : NAME_LIMIT);
    g_string_append(svg, "</text>\n");
}

/* Draws the title and the legend in lines across the top of `area`, and returns their height. */
static double draw_heading(GString *svg, const Panel *panel, Area area)
{
    TextStyle title = {.attributes = " font-weight=\"bold\"", .room = area.width * 0.9};
    draw_text(svg, area.left, area.top + 12, title, panel->title);
    double x = panel->title ? 1.12 * LETTER * (double)strlen(panel->title) + SAMPLE : 0;
    int line = 0;
    g_autoptr(GHashTable) listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < panel->marks->len; i++) {
        const Mark *mark = panel->marks->pdata[i];
        if (!mark->label || !g_hash_table_add(listed, mark->label))
            continue;
        double width = SAMPLE + name_width(mark->label);
        if (x > 0 && x + width > area.width) {
            if (line + 1 == LEGEND_LINES)
                break;
            line++;
            x = 0;
        }
        mark_draw_sample(svg, mark, area.left + x, area.top + line * LINE + 8);
        draw_text(svg, area.left + x + SAMPLE, area.top + line * LINE + 12, (TextStyle){0},
                  mark->label);
        x += width + 12;
    }
    return x > 0 ? (line + 1) * LINE + 2 : 4;
}

/* The height under the plot for names of ticks that must slant to fit, or 0. */
static double slanted_height(const Axis *axis, double width)
{
    double widest = widest_tick(axis->named_ticks);
    return (widest + 2) * axis->named_ticks->len > width ? 0.65 * widest : 0;
}

static void draw_axis(GString *svg, const Axis *axis, AxisName name, const Scale *scale, Area plot)
{
    g_autoptr(GArray) ticks = axis_ticks(axis, scale, TICK_SPACING[name] * (axis->dates ? 1.2 : 1));
    double bottom = plot.top + plot.height;
    TextStyle below = {.anchor = "middle"};
    if (slanted_height(axis, plot.width) > 0)
        below = (TextStyle){.anchor = "end", .angle = -40};
    for (guint i = 0; i < ticks->len; i++) {
        const Tick *tick = &g_array_index(ticks, Tick, i);
        double at = scale_pixel(scale, tick->position);
        if (!(at > -0.5 && at < fmax(scale->from, scale->to) + 0.5))
            continue;
        g_string_append(svg, "<path stroke=\"#e4e4e4\" d=\"");
        if (name == AXIS_X) {
            g_string_append_printf(svg, "M%.1f %.1fV%.1f\"/>", plot.left + at, plot.top,
                                   bottom + 3);
            if (below.angle || at + name_width(tick->name) / 2 < plot.width + RIGHT_MARGIN)
                draw_text(svg, plot.left + at, bottom + 15, below, tick->name);
        } else {
            g_string_append_printf(svg, "M%.1f %.1fh%.1f\"/>", plot.left - 3, plot.top + at,
                                   plot.width + 3);
            draw_text(svg, plot.left - 6, plot.top + at + 4, (TextStyle){.anchor = "end"},
                      tick->name);
        }
    }
}

static void draw_panel(GString *svg, const Panel *panel, Area area, double left_margin)
{
    const Axis *x_axis = &panel->axes[AXIS_X], *y_axis = &panel->axes[AXIS_Y];
    Area plot = {area.left + left_margin, area.top + 4, 0, 0};
    plot.width = fmax(area.width - left_margin - RIGHT_MARGIN, 10);
    plot.top += draw_heading(svg, panel, plot);
    double under = LINE + 6 + slanted_height(x_axis, plot.width) + (x_axis->label ? LINE : 0);
    plot.height = fmax(area.top + area.height - under - plot.top, 10);

    Scale x = axis_scale(x_axis, 0, plot.width), y = axis_scale(y_axis, plot.height, 0);
    draw_axis(svg, x_axis, AXIS_X, &x, plot);
    draw_axis(svg, y_axis, AXIS_Y, &y, plot);
    draw_text(svg, plot.left + plot.width / 2, area.top + area.height - 7,
              (TextStyle){.anchor = "middle", .room = plot.width}, x_axis->label);
    draw_text(svg, area.left + 14, plot.top + plot.height / 2,
              (TextStyle){.anchor = "middle", .angle = -90, .room = area.height}, y_axis->label);

    /* An inner <svg> clips, and needs no id that could clash with another chart's in a page. */
    g_autofree char *place = g_strdup_printf("x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\"",
                                             plot.left, plot.top, plot.width, plot.height);
    g_string_append_printf(svg, "<rect %s fill=\"none\" stroke=\"#999\"/>\n<svg %s>\n", place,
                           place);
    for (guint i = 0; i < panel->marks->len; i++)
        mark_draw(svg, panel->marks->pdata[i], &x, &y);
    g_string_append(svg, "</svg>\n");
}

/* One margin for all panels, so that their plots line up. */
static double measure_left_margin(const Chart *chart)
{
    double margin = 0;
    for (guint i = 0; i < chart->panels->len; i++) {
        const Axis *axis = &((const Panel *)chart->panels->pdata[i])->axes[AXIS_Y];
        Scale scale = axis_scale(axis, chart->height, 0);
        g_autoptr(GArray) ticks = axis_ticks(axis, &scale, TICK_SPACING[AXIS_Y]);
        margin = fmax(margin, widest_tick(ticks) + 16 + (axis->label ? LINE : 0));
    }
    return margin;
}

char *chart_svg(const Chart *chart)
{
    size_t rows = (chart->panels->len + chart->columns - 1) / chart->columns;
    double top = chart->title ? TITLE_HEIGHT : 0;
    double width = chart->width * (double)chart->columns;
    double height = top + chart->height * (double)rows;
    GString *svg = g_string_new(NULL);
    g_string_append_printf(svg,
                           "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" "
                           "height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" font-family=\"Helvetica,"
                           "Arial,sans-serif\" font-size=\"12\" fill=\"#222\">\n"
                           "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
                           width, height, width, height);
    TextStyle title = {"middle", " font-size=\"15\" font-weight=\"bold\"", 0, width * 0.75};
    draw_text(svg, width / 2, 21, title, chart->title);
    double left_margin = measure_left_margin(chart);
    for (size_t i = 0; i < chart->panels->len; i++) {
        size_t row = i / chart->columns, column = i % chart->columns;
        Area area = {chart->width * (double)column, top + chart->height * (double)row, chart->width,
                     chart->height};
        draw_panel(svg, chart->panels->pdata[i], area, left_margin);
    }
    g_string_append(svg, "</svg>\n");
    return g_string_free(svg, FALSE);
}

Output *chart_open_output(const char *path, GError **error)
{
    const char *dot = strrchr(path, '.');
    if (dot && g_regex_match_simple("^.(png|jpe?g|gif|pdf|csv)$", dot, G_REGEX_CASELESS, 0)) {
        fail_usage(error, "--plot writes SVG, so %s should end in .svg", path);
        return NULL;
    }
    return output_open(path, error);
}

gboolean chart_commit(const Chart *chart, Output *output, GError **error)
{
    g_autofree char *svg = chart_svg(chart);
    output_text(output, svg);
    return output_commit(output, error);
}
