#include "output/panel.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void mark_free(void *data)
{
    Mark *mark = data;
    g_free(mark->label);
    g_free(mark->numbers);
    g_free(mark);
}

Panel *panel_new(const char *title, const char *x_label, const char *y_label)
{
    Panel *panel = g_new0(Panel, 1);
    panel->title = g_strdup(title);
    axis_init(&panel->axes[AXIS_X], x_label);
    axis_init(&panel->axes[AXIS_Y], y_label);
    panel->marks = g_ptr_array_new_with_free_func(mark_free);
    return panel;
}

void panel_free(void *data)
{
    Panel *panel = data;
    g_free(panel->title);
    axis_clear(&panel->axes[AXIS_X]);
    axis_clear(&panel->axes[AXIS_Y]);
    g_ptr_array_unref(panel->marks);
    g_free(panel);
}

void panel_set_range(Panel *panel, AxisName axis, double low, double high)
{
    panel->axes[axis].fixed = TRUE;
    panel->axes[axis].low = low;
    panel->axes[axis].high = high;
}

void panel_set_dates(Panel *panel, AxisName axis)
{
    panel->axes[axis].dates = TRUE;
}

void panel_set_logarithmic(Panel *panel, AxisName axis)
{
    panel->axes[axis].logarithmic = TRUE;
}

void panel_add_tick(Panel *panel, AxisName axis, double position, const char *name)
{
    axis_add_tick(&panel->axes[axis], position, name);
}

/* Takes `numbers`, and widens the axes to hold them. */
static void add_mark(Panel *panel, MarkKind kind, Pen pen, double *numbers, size_t count)
{
    Mark *mark = g_new(Mark, 1);
    *mark = (Mark){kind, g_strdup(pen.label), pen.colour, pen.dashed, NULL, count};
    mark->numbers = numbers ? numbers : g_new0(double, 1);
    g_ptr_array_add(panel->marks, mark);
    size_t size = mark_item_size(kind);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < MIN(size, 4); j++)
            axis_include(&panel->axes[j % 2], mark->numbers[size * i + j]);
}

static double *pair_up(const double *x, const double *y, size_t count)
{
    double *pairs = g_new(double, 2 * count);
    for (size_t i = 0; i < count; i++) {
        pairs[2 * i] = x ? x[i] : (double)i;
        pairs[2 * i + 1] = y[i];
    }
    return pairs;
}

void panel_line(Panel *panel, Pen pen, const double *x, const double *y, size_t count)
{
    add_mark(panel, MARK_LINE, pen, pair_up(x, y, count), count);
}

void panel_points(Panel *panel, Pen pen, const double *x, const double *y, size_t count)
{
    add_mark(panel, MARK_POINTS, pen, pair_up(x, y, count), count);
}

void panel_bars(Panel *panel, Pen pen, const double *x, const double *y, size_t count, double width)
{
    double *corners = g_new(double, 4 * count);
    for (size_t i = 0; i < count; i++) {
        double centre = x ? x[i] : (double)i;
        const double bar[] = {centre - width / 2, 0, centre + width / 2, y[i]};
        memcpy(corners + 4 * i, bar, sizeof bar);
    }
    add_mark(panel, MARK_RECTANGLES, pen, corners, count);
}

void panel_segments(Panel *panel, Pen pen, const double *ends, size_t count)
{
    add_mark(panel, MARK_SEGMENTS, pen, g_memdup2(ends, 4 * count * sizeof *ends), count);
}

void panel_rule(Panel *panel, Pen pen, AxisName axis, double position)
{
    double point[] = {NAN, NAN};
    point[axis] = position;
    add_mark(panel, MARK_RULE, pen, g_memdup2(point, sizeof point), 1);
}

static int compare_numbers(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

static double quantile(const double *sorted, size_t count, double share)
{
    double place = (double)(count - 1) * share;
    size_t below = (size_t)place, above = MIN(below + 1, count - 1);
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

void panel_box(Panel *panel, Pen pen, double x, const double *values, size_t count)
{
    axis_include(&panel->axes[AXIS_X], x - 0.5);
    axis_include(&panel->axes[AXIS_X], x + 0.5);
    g_autofree double *sorted = g_new(double, count);
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            sorted[n++] = values[i];
    if (n == 0)
        return;
    qsort(sorted, n, sizeof *sorted, compare_numbers);
    double lower = quantile(sorted, n, 0.25), upper = quantile(sorted, n, 0.75);
    double median = quantile(sorted, n, 0.5), reach = 1.5 * (upper - lower);
    const double box[] = {x - 0.3, lower, x + 0.3, upper};
    add_mark(panel, MARK_RECTANGLES, pen, g_memdup2(box, sizeof box), 1);

    pen.label = NULL;
    double low = lower, high = upper;
    for (size_t i = 0; i < n; i++) {
        if (sorted[i] < lower - reach || sorted[i] > upper + reach) {
            panel_points(panel, pen, &x, &sorted[i], 1);
        } else {
            low = MIN(low, sorted[i]);
            high = MAX(high, sorted[i]);
        }
    }
    const double strokes[][4] = {{x - 0.3, median, x + 0.3, median},
                                 {x, low, x, lower},
                                 {x, upper, x, high},
                                 {x - 0.12, low, x + 0.12, low},
                                 {x - 0.12, high, x + 0.12, high}};
    add_mark(panel, MARK_SEGMENTS, pen, g_memdup2(strokes, sizeof strokes), G_N_ELEMENTS(strokes));
}

void panel_image(Panel *panel, const double *values, size_t rows, size_t columns,
                 const double corners[4])
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < rows * columns; i++) {
        least = fmin(least, values[i]);
        most = fmax(most, values[i]);
    }
    double width = (corners[2] - corners[0]) / (double)columns;
    double height = (corners[3] - corners[1]) / (double)rows;
    double *cells = g_new(double, 5 * rows * columns);
    for (size_t row = 0, i = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++, i++) {
            double x = corners[0] + width * (double)column, y = corners[1] + height * (double)row;
            double shade = most > least ? (values[i] - least) / (most - least) : 0;
            const double cell[] = {x, y, x + width, y + height, shade};
            memcpy(cells + 5 * i, cell, sizeof cell);
        }
    }
    add_mark(panel, MARK_SHADES, (Pen){0}, cells, rows * columns);
}
