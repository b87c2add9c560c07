#include "output/axis.h"

#include <math.h>

static const double MARGIN = 0.03; /* of the data's range, at each end */
static const double FAR_PIXELS = 1e5;

static void tick_clear(void *tick)
{
    g_free(((Tick *)tick)->name);
}

static GArray *ticks_new(void)
{
    GArray *ticks = g_array_new(FALSE, FALSE, sizeof(Tick));
    g_array_set_clear_func(ticks, tick_clear);
    return ticks;
}

static void ticks_take(GArray *ticks, double position, char *name)
{
    Tick tick = {.position = position};
    tick.name = name;
    g_array_append_val(ticks, tick);
}

void axis_init(Axis *axis, const char *label)
{
    *axis = (Axis){.label = g_strdup(label),
                   .least = INFINITY,
                   .most = -INFINITY,
                   .least_positive = INFINITY,
                   .named_ticks = ticks_new()};
}

void axis_clear(Axis *axis)
{
    g_free(axis->label);
    g_array_unref(axis->named_ticks);
}

void axis_include(Axis *axis, double value)
{
    if (!isfinite(value))
        return;
    axis->least = MIN(axis->least, value);
    axis->most = MAX(axis->most, value);
    if (value > 0)
        axis->least_positive = MIN(axis->least_positive, value);
}

void axis_add_tick(Axis *axis, double position, const char *name)
{
    ticks_take(axis->named_ticks, position, g_strdup(name ? name : ""));
    axis_include(axis, position);
}

Scale axis_scale(const Axis *axis, double from, double to)
{
    double least = axis->logarithmic ? axis->least_positive : axis->least;
    double low = axis->fixed ? axis->low : least;
    double high = axis->fixed ? axis->high : axis->most;
    if (axis->logarithmic) {
        low = log10(low);
        high = log10(high);
    }
    if (!(isfinite(low) && isfinite(high) && low <= high)) {
        low = 0;
        high = 1;
    }
    double margin = axis->fixed ? 0 : MARGIN * high - MARGIN * low;
    if (high - low <= MAX(1e-12 * fabs(high), 1e-300)) /* constant, but for rounding */
        margin = axis->dates || fabs(high) < 1e-280 ? 1 : 0.1 * fabs(high);
    return (Scale){axis->logarithmic, MAX(low - margin, -G_MAXDOUBLE),
                   MIN(high + margin, G_MAXDOUBLE), from, to};
}

double scale_pixel(const Scale *scale, double value)
{
    if (scale->logarithmic)
        value = log10(value);
    if (!isfinite(value))
        return NAN;
    /* Halves, so that no difference overflows. */
    double share = (value / 2 - scale->low / 2) / (scale->high / 2 - scale->low / 2);
    return CLAMP(scale->from + share * (scale->to - scale->from), -FAR_PIXELS, FAR_PIXELS);
}

/* The least of 1, 2 or 5 times a power of ten that is at least `step`. */
static double round_step(double step)
{
    double power = pow(10, floor(log10(step)));
    double ratio = step / power;
    return power * (ratio <= 1 ? 1 : ratio <= 2 ? 2 : ratio <= 5 ? 5 : 10);
}

static void add_number_ticks(GArray *ticks, double low, double high, double most)
{
    double step = round_step(high / most - low / most);
    if (floor(high / step) - ceil(low / step) < 1) { /* one tick gives no scale */
        most *= 2;
        step = round_step(high / most - low / most);
    }
    double size = MAX(fabs(low), fabs(high));
    int digits = (int)(floor(log10(size)) - floor(log10(step))) + 1;
    for (int i = 0; i <= most; i++) {
        double value = (ceil(low / step) + i) * step;
        if (value <= high + 1e-9 * step)
            ticks_take(ticks, value,
                       g_strdup_printf("%.*g", MAX(digits, size < 1e7 ? 7 : 1), value));
    }
}

static void add_power_ticks(GArray *ticks, const Scale *scale, double most)
{
    static const double factors[] = {1, 2, 5};
    double decades = scale->high - scale->low;
    int step = (int)ceil(decades / most);
    size_t n_factors = 3 * decades <= most + 1 ? 3 : 1;
    for (int power = (int)floor(scale->low); power <= scale->high; power += step) {
        for (size_t i = 0; i < n_factors; i++) {
            double value = factors[i] * pow(10, power);
            if (log10(value) >= scale->low && log10(value) <= scale->high)
                ticks_take(ticks, value, g_strdup_printf("%g", value));
        }
    }
}

enum {
    MINUTE = 60,
    HOUR = 3600,
    DAY = 86400,
    MONTH = 2629746 /* on average */
};

static GDateTime *date_at(double seconds)
{
    return g_date_time_new_from_unix_utc((gint64)CLAMP(seconds, -6e10, 2e11));
}

static void add_month_ticks(GArray *ticks, const Scale *scale, double least_step)
{
    int months = (int)ceil(least_step / MONTH);
    months = months <= 4 ? months : months <= 6 ? 6 : 12 * (int)round_step(MAX(months / 12.0, 1));
    g_autoptr(GDateTime) first = date_at(scale->low);
    for (int month = 12 * g_date_time_get_year(first) / months * months;; month += months) {
        g_autoptr(GDateTime) date = g_date_time_new_utc(month / 12, month % 12 + 1, 1, 0, 0, 0);
        double seconds = date ? (double)g_date_time_to_unix(date) : INFINITY;
        if (seconds > scale->high)
            return;
        if (seconds >= scale->low)
            ticks_take(ticks, seconds, g_date_time_format(date, months < 12 ? "%Y-%m" : "%Y"));
    }
}

static void add_date_ticks(GArray *ticks, const Scale *scale, double most)
{
    static const int steps[] = {1,       2,          5,          15,          30,
                                MINUTE,  2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                                HOUR,    3 * HOUR,   6 * HOUR,   12 * HOUR,   DAY,
                                2 * DAY, 4 * DAY,    7 * DAY,    14 * DAY};
    double least_step = MIN(scale->high - scale->low, 1e11) / most;
    size_t chosen = 0;
    while (chosen < G_N_ELEMENTS(steps) && steps[chosen] < least_step)
        chosen++;
    if (chosen == G_N_ELEMENTS(steps)) {
        add_month_ticks(ticks, scale, least_step);
        return;
    }
    int step = steps[chosen];
    const char *format = step < MINUTE ? "%H:%M:%S" : step < DAY ? "%m-%d %H:%M" : "%Y-%m-%d";
    for (int i = 0; i <= most; i++) {
        double seconds = (ceil(scale->low / step) + i) * step;
        g_autoptr(GDateTime) date = date_at(seconds);
        if (seconds <= scale->high)
            ticks_take(ticks, seconds, g_date_time_format(date, format));
    }
}

GArray *axis_ticks(const Axis *axis, const Scale *scale, double spacing)
{
    if (axis->named_ticks->len > 0)
        return g_array_ref(axis->named_ticks);
    GArray *ticks = ticks_new();
    double most = MAX(fabs(scale->to - scale->from) / spacing, 3);
    if (axis->dates)
        add_date_ticks(ticks, scale, most);
    else if (!axis->logarithmic)
        add_number_ticks(ticks, scale->low, scale->high, most);
    else if (scale->high - scale->low < 1)
        add_number_ticks(ticks, pow(10, scale->low), pow(10, scale->high), most);
    else
        add_power_ticks(ticks, scale, most);
    return ticks;
}
