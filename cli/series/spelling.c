#include "series/spelling.h"

#include "series/amount.h"
#include "text/numbers.h"

#include <math.h>

enum {
    ANY_ORDER = (1 << DATE_ORDERS) - 1
};

static gboolean is_single(unsigned bits)
{
    return (bits & (bits - 1)) == 0;
}

static void narrow(Readings *readings, unsigned fitting, size_t line)
{
    if ((readings->possible & fitting) != 0 && (readings->possible & ~fitting) != 0)
        *readings = (Readings){readings->possible & fitting, line};
}

void spelling_init(Spelling *spelling, const SeriesOptions *options)
{
    *spelling = (Spelling){
        .decimals = {options->decimal ? (unsigned)options->decimal : DECIMAL_EITHER, 0},
        .orders = {options->date_order ? 1U << (options->date_order - 1) : ANY_ORDER, 0}};
}

static ReadResult fail_conflict(const Table *table, size_t column, const Readings *readings,
                                const char *what, const char *option, GError **error)
{
    if (readings->narrowed_at)
        table_fail_at(table, column, error, "has another %s than line %zu", what,
                      readings->narrowed_at);
    else
        table_fail_at(table, column, error, "has another %s than %s gives", what, option);
    return READ_BAD;
}

static ReadResult read_any_number(Spelling *spelling, const Table *table, size_t column,
                                  double *value, GError **error)
{
    Span cell = cells_at(&table->cells, column);
    Readings *decimals = &spelling->decimals;
    if (decimals->possible == DECIMAL_EITHER && (span_has(cell, '.') || span_has(cell, ','))) {
        unsigned fitting = amount_readings(cell, value);
        double by_comma = 0;
        if (fitting == DECIMAL_EITHER && amount_parse(cell, DECIMAL_COMMA, &by_comma)) {
            table_fail_at(table, column, error,
                          "could be %.10g or %.10g; settle it with --decimal point or --decimal "
                          "comma",
                          *value, by_comma);
            return READ_DOUBT_DECIMAL;
        }
        narrow(decimals, fitting, table->line);
    }
    if (amount_parse(cell, decimals->possible, value)) {
        *value = isfinite(*value) ? *value : NAN;
        return READ_OK;
    }
    if (amount_readings(cell, value))
        return fail_conflict(table, column, decimals, "decimal mark", "--decimal", error);
    *value = NAN;
    if (amount_is_missing(cell))
        return READ_OK;
    table_fail_at(table, column, error, "is not a number");
    return READ_BAD;
}

ReadResult spelling_read_number(Spelling *spelling, const Table *table, size_t column,
                                double *value, GError **error)
{
    Span cell = cells_at(&table->cells, column);
    if (number_scan(cell.start, cell.end, spelling_plain_mark(spelling), value) == cell.end &&
        isfinite(*value))
        return READ_OK;
    return read_any_number(spelling, table, column, value, error);
}

/* The row's date and time, joined in `buffer` if they are in several columns; empty if they cannot
 * be. */
static Span stamp_text(const Table *table, const TimeColumns *columns, char buffer[STAMP_TEXT_SIZE])
{
    Span first = cells_at(&table->cells, columns->columns[0]);
    if (columns->lacks_day)
        return (Span){buffer,
                      buffer + g_snprintf(buffer, STAMP_TEXT_SIZE, "%.*s01", SPAN_QUOTED(first))};
    if (columns->count == 1)
        return first;
    char *out = buffer;
    for (size_t i = 0; i < columns->count; i++) {
        Span cell = cells_at(&table->cells, columns->columns[i]);
        if ((size_t)(out - buffer) + span_length(cell) + columns->clock_digits >= STAMP_TEXT_SIZE ||
            (i < 2 && span_is_empty(cell)))
            return span_of("");
        for (size_t length = span_length(cell);
             i + 1 == columns->count && length < columns->clock_digits; length++)
            *out++ = '0';
        memcpy(out, cell.start, span_length(cell));
        out += span_length(cell);
        *out++ = ' ';
    }
    return (Span){buffer, out};
}

static gboolean scan_stamp(const Table *table, const TimeColumns *columns, Stamp *stamp)
{
    char buffer[STAMP_TEXT_SIZE];
    gboolean ok = stamp_scan(stamp_text(table, columns, buffer), stamp);
    stamp->minutes = (Span){0};
    return ok;
}

/* The time in each of the orders `wanted`. Returns those in which there is such a day. */
static unsigned read_orders(const Stamp *stamp, unsigned wanted, gint64 times[DATE_ORDERS])
{
    unsigned fitting = 0;
    for (DateOrder order = 0; order < DATE_ORDERS; order++)
        if ((wanted >> order & 1) && stamp_time(stamp, order, &times[order]))
            fitting |= 1U << order;
    return fitting;
}

static ReadResult fail_not_time(const Table *table, const TimeColumns *columns, GError **error)
{
    Stamp stamp;
    size_t column = columns->columns[0];
    if (columns->count > 1 && !scan_stamp(table, columns, &stamp) &&
        stamp_scan(cells_at(&table->cells, column), &stamp))
        column = columns->columns[1];
    table_fail_at(table, column, error,
                  "is not a date or time (of the years 1678 to 2261); --time-column chooses "
                  "another column, or none");
    return READ_BAD;
}

static ReadResult order_stamp(Spelling *spelling, const Table *table, const TimeColumns *columns,
                              const Stamp *stamp, gint64 *time, GError **error)
{
    Readings *orders = &spelling->orders;
    if (!stamp_needs_order(stamp)) {
        DateOrder order = orders->possible == 1U << ORDER_YMD ? ORDER_YMD : ORDER_DMY;
        return stamp_time(stamp, order, time) ? READ_OK : fail_not_time(table, columns, error);
    }

    gint64 times[DATE_ORDERS] = {0};
    unsigned fitting = read_orders(stamp, orders->possible, times);
    if (!fitting && read_orders(stamp, ANY_ORDER, times))
        return fail_conflict(table, columns->columns[0], orders, "order of day and month",
                             "--date-order", error);
    if (!fitting)
        return fail_not_time(table, columns, error);
    narrow(orders, fitting, table->line);
    *time = times[g_bit_nth_lsf(fitting, -1)];
    for (DateOrder order = 0; order < DATE_ORDERS; order++) {
        if ((fitting >> order & 1) && times[order] != *time) {
            table_fail_at(table, columns->columns[0], error,
                          "could have the day or the %s first; settle it with --date-order %s",
                          fitting >> ORDER_MDY & 1 ? "month" : "year",
                          fitting >> ORDER_YMD & 1 ? "dmy, mdy or ymd" : "dmy or mdy");
            return READ_DOUBT_ORDER;
        }
    }
    return READ_OK;
}

ReadResult spelling_read_stamp(Spelling *spelling, const Table *table, const TimeColumns *columns,
                               gint64 *time, TimeKind *kind, GError **error)
{
    char buffer[STAMP_TEXT_SIZE];
    Span text = stamp_text(table, columns, buffer);
    if (!stamp_recall(&spelling->last_stamp, text, time)) {
        Stamp stamp;
        ReadResult result = stamp_scan(text, &stamp)
                                ? order_stamp(spelling, table, columns, &stamp, time, error)
                                : fail_not_time(table, columns, error);
        if (result != READ_OK)
            return result;
        const StampMemo *last = &spelling->last_stamp;
        if (stamp_lacks_century(&stamp) && time_has_date(last->kind) &&
            fabs((double)*time - (double)last->hour) > 90.0 * 365 * TIME_DAY) {
            table_fail_at(table, columns->columns[0], error,
                          "could be in either century; write the years with four digits, or keep "
                          "the rows as they are with --time-column none");
            return READ_BAD;
        }
        stamp_remember(&spelling->last_stamp, text, &stamp, *time);
        spelling->offset = stamp.offset;
    }
    *kind = spelling->last_stamp.kind;
    return READ_OK;
}

/* What rows have shown while a doubt lasts. */
typedef struct {
    unsigned decimals_elsewhere; /* marks that cells of other columns need */
    gboolean ungrouped;          /* a whole number above 999 has no thousands mark */
    gboolean dressed;            /* a chosen cell has a comma or quotes */
    double previous[DATE_ORDERS], travel[DATE_ORDERS]; /* the time passed, forth and back */
    size_t dates;
} Evidence;

static gboolean is_quoted(const Table *table, Span cell)
{
    g_autofree char *quoted = g_strdup_printf("\"%.*s\"", SPAN_QUOTED(cell));
    return !span_is_empty(cell) &&
           g_strstr_len(table->text.start, (gssize)span_length(table->text), quoted);
}

static void weigh_numbers(Spelling *spelling, const Table *table, const Columns *columns,
                          Evidence *evidence)
{
    gboolean quoted = table->cells.quoted;
    /* Between commas, with no quotes, only the chosen columns can tell. */
    gboolean all = quoted || table->head.separator != ',';
    for (size_t column = 0; column < MIN(table->cells.count, table->head.width); column++) {
        gboolean is_time = columns_is_time(columns, column);
        gboolean chosen =
            is_time ? columns->time.source == SOURCE_NUMBER : columns_is_value(columns, column);
        if (!chosen && (is_time || !all))
            continue;
        Span cell = table->cells.items[column];
        double value = 0;
        unsigned fitting = amount_readings(cell, &value);
        if (chosen) {
            narrow(&spelling->decimals, fitting, table->line);
            evidence->dressed =
                evidence->dressed || span_has(cell, ',') || (quoted && is_quoted(table, cell));
        } else if (fitting != DECIMAL_EITHER) {
            evidence->decimals_elsewhere |= fitting;
        }
        evidence->ungrouped |=
            fitting && value >= 1000 && !span_has(cell, '.') && !span_has(cell, ',');
    }
}

static void conclude_decimal(Spelling *spelling, const Table *table, const Evidence *evidence)
{
    char separator = table->head.separator;
    /* Whoever writes a decimal comma separates cells by semicolons or tabs, or quotes them. */
    gboolean plain =
        !evidence->dressed && separator != ';' && (separator != '\t' || evidence->ungrouped);
    if (evidence->decimals_elsewhere)
        narrow(&spelling->decimals, evidence->decimals_elsewhere, table->line);
    else if (plain)
        narrow(&spelling->decimals, DECIMAL_POINT, table->line);
}

static void weigh_date(Spelling *spelling, const Table *table, const Columns *columns,
                       Evidence *evidence)
{
    Stamp stamp;
    gint64 times[DATE_ORDERS] = {0};
    if (!scan_stamp(table, &columns->time, &stamp) || !stamp_needs_order(&stamp))
        return;
    unsigned fitting = read_orders(&stamp, spelling->orders.possible, times);
    if (!fitting)
        return;
    narrow(&spelling->orders, fitting, table->line);
    for (DateOrder order = 0; order < DATE_ORDERS; order++) {
        if (evidence->dates > 0)
            evidence->travel[order] += fabs((double)times[order] - evidence->previous[order]);
        evidence->previous[order] = (double)times[order];
    }
    evidence->dates++;
}

/* A year of two digits could be at either end, and is the end that changes far less. */
static void conclude_order(Spelling *spelling, const Table *table, const Evidence *evidence)
{
    double year_last = INFINITY, year_first = evidence->travel[ORDER_YMD];
    for (DateOrder order = ORDER_DMY; order <= ORDER_MDY; order++)
        if (spelling->orders.possible >> order & 1)
            year_last = MIN(year_last, evidence->travel[order]);
    if (4 * year_first < year_last)
        narrow(&spelling->orders, 1U << ORDER_YMD, table->line);
    else if (4 * year_last < year_first)
        narrow(&spelling->orders, ~(1U << ORDER_YMD), table->line);
}

gboolean spelling_settle(Spelling *spelling, Table *table, const Columns *columns, ReadResult doubt,
                         GError **error)
{
    gboolean decimal = doubt == READ_DOUBT_DECIMAL;
    const Readings *readings = decimal ? &spelling->decimals : &spelling->orders;
    unsigned before = readings->possible;
    size_t lines_skipped = table->lines_skipped;
    Evidence evidence = {0};
    text_file_hold(table->file);
    do
        (decimal ? weigh_numbers : weigh_date)(spelling, table, columns, &evidence);
    while (!is_single(readings->possible) && !table->live && table_next_row(table, error));
    if (*error)
        return FALSE;
    text_file_rewind(table->file);
    if (!table_next_row(table, error))
        return FALSE;
    table->lines_skipped = lines_skipped;
    (decimal ? conclude_decimal : conclude_order)(spelling, table, &evidence);
    return readings->possible != before;
}
