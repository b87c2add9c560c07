#include "output/marks.h"

#include <math.h>

size_t mark_item_size(MarkKind kind)
{
    return kind == MARK_SHADES ? 5 : kind == MARK_SEGMENTS || kind == MARK_RECTANGLES ? 4 : 2;
}

static const char *colour_of(const Mark *mark)
{
    /* Okabe and Ito's palette, with darker colours in place of its yellow. */
    static const char *const palette[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                          "#56b4e9", "#332288", "#8c6d31", "#882255", "#222222"};
    return mark->colour < 0 ? "#888888" : palette[(size_t)mark->colour % G_N_ELEMENTS(palette)];
}

/* Opens a path in the mark's style, up to its data. */
static void start_path(GString *svg, const Mark *mark)
{
    g_string_append_printf(svg, "<path stroke=\"%s\" ", colour_of(mark));
    if (mark->kind == MARK_RECTANGLES)
        g_string_append_printf(svg, "fill=\"%s\" fill-opacity=\"0.45\"", colour_of(mark));
    else if (mark->kind == MARK_POINTS)
        g_string_append(svg, "stroke-width=\"5\" stroke-linecap=\"round\" stroke-opacity=\"0.8\"");
    else
        g_string_append_printf(svg, "fill=\"none\" stroke-width=\"%s\" stroke-linejoin=\"round\"",
                               mark->count > 500 ? "1" : "1.5");
    g_string_append(svg, mark->dashed ? " stroke-dasharray=\"5 4\" d=\"" : " d=\"");
}

static void add_item(GString *svg, MarkKind kind, double x0, double y0, double x1, double y1)
{
    g_string_append_printf(svg, "M%.1f %.1f", x0, y0);
    if (kind == MARK_POINTS)
        g_string_append(svg, "h0.01");
    else if (kind == MARK_RECTANGLES || kind == MARK_SHADES)
        g_string_append_printf(svg, "H%.1fV%.1fH%.1fz", x1, y1, x0);
    else
        g_string_append_printf(svg, "L%.1f %.1f", x1, y1);
}

/* The points of a line in one column of pixels come down to the first, extremes and last. */
static void add_line(GString *svg, const Mark *mark, const Scale *x, const Scale *y)
{
    gboolean joined = FALSE;
    for (size_t i = 0; i < mark->count;) {
        double across = scale_pixel(x, mark->numbers[2 * i]);
        double first = scale_pixel(y, mark->numbers[2 * i + 1]);
        double low = first, high = first, last = first;
        size_t start = i++;
        if (isnan(across) || isnan(first)) {
            joined = FALSE;
            continue;
        }
        for (; i < mark->count; i++) {
            double next = scale_pixel(y, mark->numbers[2 * i + 1]);
            if (isnan(next) || floor(scale_pixel(x, mark->numbers[2 * i])) != floor(across))
                break;
            low = MIN(low, next);
            high = MAX(high, next);
            last = next;
        }
        /* A dash for a point with no neighbour, which would otherwise not show. */
        g_string_append_printf(svg, joined ? "L%.1f %.1f" : "M%.1f %.1fh1h-1", across, first);
        if (i - start > 2)
            g_string_append_printf(svg, "V%.1fV%.1f", low, high);
        if (i - start > 1)
            g_string_append_printf(svg, "V%.1f", last);
        joined = TRUE;
    }
}

static void add_separate_items(GString *svg, const Mark *mark, const Scale *x, const Scale *y)
{
    g_autoptr(GHashTable) drawn = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t size = mark_item_size(mark->kind);
    for (const double *item = mark->numbers; item < mark->numbers + size * mark->count;
         item += size) {
        double x0 = scale_pixel(x, item[0]), x1 = scale_pixel(x, item[size - 2]);
        double y0 = scale_pixel(y, item[1]), y1 = scale_pixel(y, item[size - 1]);
        if (isnan(x0 + y0 + x1 + y1))
            continue;
        char *pixels = g_strdup_printf("%d %d %d %d", (int)x0, (int)y0, (int)x1, (int)y1);
        if (g_hash_table_add(drawn, pixels))
            add_item(svg, mark->kind, x0, y0, x1, y1);
    }
}

static void draw_shades(GString *svg, const Mark *mark, const Scale *x, const Scale *y)
{
    for (const double *item = mark->numbers; item < mark->numbers + 5 * mark->count; item += 5) {
        double shade = item[4];
        if (!isfinite(shade))
            continue;
        g_string_append_printf(
            svg, "<path shape-rendering=\"crispEdges\" fill=\"#%02x%02x%02x\" d=\"",
            (int)(247 - 239 * shade), (int)(251 - 203 * shade), (int)(255 - 148 * shade));
        add_item(svg, mark->kind, scale_pixel(x, item[0]), scale_pixel(y, item[1]),
                 scale_pixel(x, item[2]), scale_pixel(y, item[3]));
        g_string_append(svg, "\"/>\n");
    }
}

static void add_rule(GString *svg, const Mark *mark, const Scale *x, const Scale *y)
{
    double across = scale_pixel(x, mark->numbers[0]), down = scale_pixel(y, mark->numbers[1]);
    if (!isnan(across))
        add_item(svg, MARK_RULE, across, y->from, across, y->to);
    if (!isnan(down))
        add_item(svg, MARK_RULE, x->from, down, x->to, down);
}

void mark_draw(GString *svg, const Mark *mark, const Scale *x, const Scale *y)
{
    if (mark->kind == MARK_SHADES) {
        draw_shades(svg, mark, x, y);
        return;
    }
    start_path(svg, mark);
    if (mark->kind == MARK_LINE)
        add_line(svg, mark, x, y);
    else if (mark->kind == MARK_RULE)
        add_rule(svg, mark, x, y);
    else
        add_separate_items(svg, mark, x, y);
    g_string_append(svg, "\"/>\n");
}

void mark_draw_sample(GString *svg, const Mark *mark, double x, double y)
{
    double half_height = mark->kind == MARK_RECTANGLES ? 4 : 0;
    start_path(svg, mark);
    add_item(svg, mark->kind, mark->kind == MARK_POINTS ? x + 11 : x, y - half_height, x + 16,
             y + half_height);
    g_string_append(svg, "\"/>\n");
}
