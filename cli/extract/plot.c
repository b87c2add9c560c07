#include "extract/plot.h"

#include "app/error.h"
#include "output/chart.h"

#include <math.h>

enum {
    MAX_SERIES = 3, /* side by side */
    MAX_PANELS = 12,
    MAX_LINES = 10,
    BUCKETS = 1000
};

/* The least and greatest value in each stretch of the series. */
typedef struct {
    double low[BUCKETS], high[BUCKETS];
} Track;

/* A panel: one measure, such as "h1_entropy", with a line for each delay and window. */
typedef struct {
    char *name;
    char *labels[MAX_LINES];
    size_t columns[MAX_LINES], count;
} Measure;

typedef struct {
    size_t length, bucket_size;
    Track *channels[MAX_LINES], *features[MAX_PANELS][MAX_LINES], *score, *threshold;
} Tracks;

struct FeaturePlot {
    const SeriesFile *file;
    Measure measures[MAX_PANELS];
    size_t n_measures, n_series, columns_left_out;
    gboolean monitored;
    Tracks tracks[MAX_SERIES];
    GPtrArray *all_tracks;
};

static Track *add_track(FeaturePlot *plot)
{
    Track *track = g_new(Track, 1);
    for (size_t i = 0; i < BUCKETS; i++)
        track->low[i] = track->high[i] = NAN;
    g_ptr_array_add(plot->all_tracks, track);
    return track;
}

static void track_add(Track *track, size_t bucket, double value)
{
    track->low[bucket] = fmin(track->low[bucket], value);
    track->high[bucket] = fmax(track->high[bucket], value);
}

/* Files a column under its measure: "tau72_w336_h1_entropy" is a line of "h1_entropy". */
static void add_column(FeaturePlot *plot, const char *name, size_t column)
{
    const char *window = strstr(name, "_w");
    const char *split = window ? strchr(window + 1, '_') : NULL;
    const char *measured = split ? split + 1 : name;
    g_autofree char *title =
        g_strconcat(g_str_has_prefix(name, "tau") ? "" : "sublevel ", measured, NULL);
    g_strdelimit(title, "_", ' ');
    Measure *measure = plot->measures;
    while (measure < plot->measures + plot->n_measures && !g_str_equal(measure->name, title))
        measure++;
    if (measure == plot->measures + MAX_PANELS || measure->count == MAX_LINES) {
        plot->columns_left_out++;
        return;
    }
    if (measure->count == 0) {
        measure->name = g_steal_pointer(&title);
        plot->n_measures++;
    }
    measure->labels[measure->count] = g_strndup(name, split ? (size_t)(split - name) : 0);
    measure->columns[measure->count++] = column;
}

static void start_tracks(FeaturePlot *plot, Tracks *tracks, const Series *series)
{
    tracks->length = series->length;
    tracks->bucket_size = series->length / BUCKETS + 1;
    for (size_t channel = 0; channel < MIN(series->channels, MAX_LINES); channel++) {
        tracks->channels[channel] = add_track(plot);
        for (size_t i = 0; i < series->length; i++)
            track_add(tracks->channels[channel], i / tracks->bucket_size,
                      series->values[i * series->channels + channel]);
    }
    for (size_t i = 0; i < plot->n_measures; i++)
        for (size_t line = 0; line < plot->measures[i].count; line++)
            tracks->features[i][line] = add_track(plot);
    tracks->score = add_track(plot);
    tracks->threshold = add_track(plot);
}

FeaturePlot *feature_plot_new(const SeriesFile *file, GStrv column_names, gboolean monitored)
{
    FeaturePlot *plot = g_new0(FeaturePlot, 1);
    plot->file = file;
    plot->monitored = monitored;
    plot->n_series = MIN(file->count, MAX_SERIES);
    plot->all_tracks = g_ptr_array_new_with_free_func(g_free);
    for (size_t column = 0; column_names[column]; column++)
        add_column(plot, column_names[column], column);
    for (size_t i = 0; i < plot->n_series; i++)
        start_tracks(plot, &plot->tracks[i], &file->series[i]);
    return plot;
}

void feature_plot_free(FeaturePlot *plot)
{
    for (Measure *measure = plot->measures; measure < plot->measures + plot->n_measures;
         measure++) {
        g_free(measure->name);
        for (size_t line = 0; line < measure->count; line++)
            g_free(measure->labels[line]);
    }
    g_ptr_array_unref(plot->all_tracks);
    g_free(plot);
}

void feature_plot_add(FeaturePlot *plot, const Series *series, size_t index, const double *row,
                      const tdafeat_monitor *monitor)
{
    size_t place = (size_t)(series - plot->file->series);
    if (place >= plot->n_series)
        return;
    Tracks *tracks = &plot->tracks[place];
    size_t bucket = index / tracks->bucket_size;
    for (size_t i = 0; i < plot->n_measures; i++)
        for (size_t line = 0; line < plot->measures[i].count; line++)
            track_add(tracks->features[i][line], bucket, row[plot->measures[i].columns[line]]);
    if (monitor && tdafeat_monitor_score(monitor) > 0) { /* it is 0 through the baseline */
        track_add(tracks->score, bucket, tdafeat_monitor_score(monitor));
        track_add(tracks->threshold, bucket, tdafeat_monitor_threshold(monitor));
    }
}

/* Times of day wrap round, so they cannot be an axis. */
static gboolean has_time_axis(const Series *series)
{
    return time_has_date(series->time_style.kind) || series->time_style.kind == TIME_NUMBER;
}

static double position_of(const Series *series, size_t index)
{
    return has_time_axis(series) ? time_seconds(series->time_style.kind, series->times[index])
                                 : (double)index;
}

/* One panel of one series, as it is drawn. */
typedef struct {
    Panel *panel;
    const Series *series;
    const Tracks *tracks;
} Canvas;

static void draw_track(Canvas canvas, const Track *track, Pen pen)
{
    double x[2 * BUCKETS], y[2 * BUCKETS];
    size_t count = 0;
    for (size_t bucket = 0; bucket < BUCKETS; bucket++) {
        if (isnan(track->low[bucket]))
            continue;
        /* Start from the end that is nearer to the line so far. */
        gboolean falling = count > 0 && 2 * y[count - 1] > track->low[bucket] + track->high[bucket];
        x[count] = x[count + 1] = position_of(canvas.series, bucket * canvas.tracks->bucket_size);
        y[count + falling] = track->low[bucket];
        y[count + !falling] = track->high[bucket];
        count += 2;
    }
    panel_line(canvas.panel, pen, x, y, count);
}

static Canvas add_canvas(Chart *chart, const FeaturePlot *plot, size_t place, const char *title,
                         gboolean last)
{
    const Series *series = &plot->file->series[place];
    gboolean dates = time_has_date(series->time_style.kind);
    const char *x_label = !last || dates ? NULL : has_time_axis(series) ? "time" : "index";
    Canvas canvas = {chart_add_panel(chart, title, x_label, NULL), series, &plot->tracks[place]};
    panel_set_range(canvas.panel, AXIS_X, position_of(series, 0),
                    position_of(series, canvas.tracks->length - 1));
    if (dates)
        panel_set_dates(canvas.panel, AXIS_X);
    return canvas;
}

static void draw_series(Chart *chart, const FeaturePlot *plot, size_t place)
{
    const Series *series = &plot->file->series[place];
    Canvas canvas = add_canvas(chart, plot, place, series->key ? series->key : "series", FALSE);
    for (size_t i = 0; i < MIN(series->channels, MAX_LINES); i++)
        draw_track(canvas, canvas.tracks->channels[i],
                   (Pen){plot->file->channel_names[i], series->channels > 1 ? (int)i : COLOUR_GREY,
                         FALSE});
}

static void draw_score(Chart *chart, const FeaturePlot *plot, size_t place)
{
    Canvas canvas = add_canvas(chart, plot, place, "monitor", FALSE);
    draw_track(canvas, canvas.tracks->score, (Pen){"score", 1, FALSE});
    draw_track(canvas, canvas.tracks->threshold, (Pen){"alarm threshold", COLOUR_GREY, TRUE});
}

static void draw_measure(Chart *chart, const FeaturePlot *plot, size_t place, size_t index)
{
    const Measure *measure = &plot->measures[index];
    Canvas canvas = add_canvas(chart, plot, place, measure->name, index + 1 == plot->n_measures);
    /* The colours mean the same from panel to panel, so a legend stands only where they change. */
    gboolean legend = index == 0 || !g_str_equal(measure->labels[0], measure[-1].labels[0]);
    for (size_t line = 0; line < measure->count; line++)
        draw_track(canvas, canvas.tracks->features[index][line],
                   (Pen){legend ? measure->labels[line] : NULL, (int)line, FALSE});
}

gboolean feature_plot_commit(const FeaturePlot *plot, Output *output, GError **error)
{
    size_t count = plot->n_series;
    if (count < plot->file->count)
        note("the plot shows the first %zu of %zu series", count, plot->file->count);
    if (plot->columns_left_out > 0)
        note("the plot leaves out %zu column%s", plot->columns_left_out,
             plural(plot->columns_left_out));
    g_autoptr(Chart) chart = chart_new(plot->file->asset, count, count > 1 ? 620 : 1100, 150);
    for (size_t place = 0; place < count; place++)
        draw_series(chart, plot, place);
    for (size_t place = 0; place < count && plot->monitored; place++)
        draw_score(chart, plot, place);
    for (size_t index = 0; index < plot->n_measures; index++)
        for (size_t place = 0; place < count; place++)
            draw_measure(chart, plot, place, index);
    return chart_commit(chart, output, error);
}
