#include "series/times.h"

#include "text/numbers.h"

#include <math.h>

/* Negating the bits of a negative double puts all doubles in the order of integers. */
gint64 time_from_number(double number)
{
    gint64 bits = 0;
    memcpy(&bits, &number, sizeof bits);
    return bits < 0 ? G_MININT64 - bits : bits;
}

double time_seconds(TimeKind kind, gint64 time)
{
    if (kind != TIME_NUMBER) {
        gint64 whole = time / TIME_SECOND;
        return (double)whole + (double)(time % TIME_SECOND) / TIME_SECOND;
    }
    gint64 bits = time < 0 ? G_MININT64 - time : time;
    double number = 0;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static char *put_digits(char *out, guint value, int count, char after)
{
    for (int i = count - 1; i >= 0; i--, value /= 10)
        out[i] = (char)('0' + value % 10);
    out[count] = after;
    return out + count + 1;
}

static char *put_date(char *out, gint64 days)
{
    GDate date = {0};
    g_date_set_julian(&date, (guint32)(days + TIME_EPOCH_JULIAN_DAY));
    out = put_digits(out, g_date_get_year(&date), 4, '-');
    out = put_digits(out, g_date_get_month(&date), 2, '-');
    return put_digits(out, g_date_get_day(&date), 2, 'T');
}

int time_decimals(gint64 time)
{
    return time % TIME_SECOND == 0 ? 0 : time % 1000000 == 0 ? 3 : time % 1000 == 0 ? 6 : 9;
}

static char *put_clock(char *out, gint64 time, int least_decimals)
{
    guint seconds = (guint)(time / TIME_SECOND);
    out = put_digits(out, seconds / 3600, 2, ':');
    out = put_digits(out, seconds / 60 % 60, 2, ':');
    out = put_digits(out, seconds % 60, 2, '.');
    int decimals = time_decimals(time);
    decimals = MAX(decimals, least_decimals);
    if (decimals == 0)
        return out - 1;
    put_digits(out, (guint)(time % TIME_SECOND), 9, '\0');
    return out + decimals;
}

char *time_format(char text[TIME_TEXT_SIZE], TimeStyle style, gint64 time)
{
    char *out = text;
    if (style.kind == TIME_NUMBER) {
        out = number_format(out, time_seconds(style.kind, time));
    } else if (style.kind != TIME_NONE) {
        gint64 days = time / TIME_DAY - (time % TIME_DAY < 0);
        if (time_has_date(style.kind))
            out = put_date(out, days);
        out = put_clock(out, (time % TIME_DAY + TIME_DAY) % TIME_DAY, style.decimals);
        if (style.kind == TIME_ZONED)
            *out++ = 'Z';
    }
    *out = '\0';
    return out;
}

void csv_time(Output *output, TimeStyle style, gint64 time)
{
    char *out = time_format(output_reserve(output, TIME_TEXT_SIZE), style, time);
    *out++ = ',';
    output_advance(output, out);
}

char *time_span_text(TimeKind kind, double span)
{
    static const struct {
        double seconds;
        const char *name;
    } units[] = {{86400, "d"}, {3600, "h"}, {60, "min"}};
    if (kind == TIME_NUMBER)
        return g_strdup_printf("%g", span);
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        if (fmod(span, units[i].seconds) == 0 || span >= 10 * units[i].seconds)
            return g_strdup_printf("%g %s", round(10 * span / units[i].seconds) / 10,
                                   units[i].name);
    return g_strdup_printf("%g s", span);
}
