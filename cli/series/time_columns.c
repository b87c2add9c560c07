#include "app/error.h"
#include "series/columns.h"
#include "series/stamp.h"

#include <math.h>

/* What the first rows say about a column as a source of times. */
typedef struct {
    gboolean all_dates, all_whole; /* 20240102 is both */
    gboolean has_clock, zoned;
    double least, most; /* in size */
    size_t longest;
    int direction;
} Profile;

static Profile profile_column(const Head *head, size_t column)
{
    Profile profile = {.all_dates = TRUE, .all_whole = TRUE, .least = INFINITY};
    size_t ups = 0, downs = 0;
    double previous = NAN;
    for (size_t row = 0; row < head->rows->len; row++) {
        const HeadCell *cell = head_cell(head, row, column);
        if (cell->kind != head->columns[column].kind)
            continue;
        Stamp stamp;
        gint64 time = 0;
        gboolean dated =
            stamp_scan(span_of(cell->text), &stamp) &&
            (stamp_time(&stamp, ORDER_DMY, &time) || stamp_time(&stamp, ORDER_MDY, &time));
        gboolean whole = !cell->text[strspn(cell->text, "0123456789")];
        /* Ten digits that start with 16 to 18 are an epoch, whatever else they could be. */
        profile.all_dates &= dated && whole && stamp.fields[0].value >= 1900;
        profile.all_whole &= whole;
        profile.has_clock |= dated && stamp.clock != 0;
        profile.zoned |= dated && stamp.zoned;
        profile.least = fmin(profile.least, fabs(cell->number));
        profile.most = fmax(profile.most, fabs(cell->number));
        profile.longest = MAX(profile.longest, strlen(cell->text));
        double value = cell->kind == CELL_NUMBER ? cell->number : (double)time;
        ups += value > previous;
        downs += value < previous;
        previous = value;
    }
    profile.direction = 10 * downs <= ups ? 1 : 10 * ups <= downs ? -1 : 0;
    if (ups + downs == 0 && head->rows->len > 2)
        profile.direction = 0;
    return profile;
}

static gboolean has_other_numbers(const Head *head, size_t column)
{
    for (size_t other = 0; other < head->width; other++)
        if (other != column &&
            (head->columns[other].kind == CELL_NUMBER ||
             (head->columns[other].kind == CELL_EMPTY && *head->columns[other].name)))
            return TRUE;
    return FALSE;
}

/* Day numbers from 1954 to 2050, under a name that promises a date. Under "time" they could as well
 * be seconds. */
static gboolean is_serial(const Column *column, const Profile *profile)
{
    g_autofree char *name = g_ascii_strdown(column->name, -1);
    return profile->least >= 20000 && profile->most <= 55000 &&
           (strstr(name, "date") || strstr(name, "datum") || strstr(name, "fecha"));
}

static TimeColumns read_as_time(const Head *head, size_t column, const Profile *profile)
{
    TimeColumns time = {SOURCE_STAMP, {column}, 1, .direction = profile->direction};
    if (head->columns[column].kind == CELL_NUMBER && !profile->all_dates) {
        /* If the unit changes, it starts as the first row's. */
        gboolean all_recent = epoch_unit(profile->least) != 0;
        gint64 first = all_recent ? epoch_unit(head_cell(head, 0, column)->number) : 0;
        time.epoch_unit = first ? first : epoch_unit(profile->most);
        /* A count that starts near 0 is the time since a recording began. */
        if (fabs(head_cell(head, 0, column)->number) < 1)
            time.epoch_unit = 0;
        time.source = time.epoch_unit                              ? SOURCE_EPOCH
                      : is_serial(&head->columns[column], profile) ? SOURCE_SERIAL
                                                                   : SOURCE_NUMBER;
    }
    return time;
}

/* How good a source of times a column is. */
typedef enum {
    MERIT_NONE,
    MERIT_UNREADABLE, /* named as times, and so to be refused: they may run backwards */
    MERIT_NUMBERS,
    MERIT_CLOCKS,
    MERIT_LIKELY_DATES,
    MERIT_DATES,
    MERIT_INSTANTS
} Merit;

static Merit merit_of_numbers(const Head *head, size_t index, const Profile *profile)
{
    const Column *column = &head->columns[index];
    gboolean hinted = column->meaning.role == ROLE_TIME, named = hinted && !column->meaning.loose;
    gboolean placed = !*column->name || (index == 0 && column->meaning.role == ROLE_NONE);
    gboolean steady = profile->direction != 0;
    if (profile->all_dates)
        return hinted || (placed && steady) ? MERIT_LIKELY_DATES : MERIT_NONE;
    gint64 unit = epoch_unit(profile->most);
    if (unit && (named || (hinted && steady)))
        return MERIT_INSTANTS;
    if (unit && placed && steady && epoch_unit(profile->least))
        return index == 0 && !*column->name ? MERIT_INSTANTS : MERIT_LIKELY_DATES;
    gboolean temperature = g_str_equal(column->name, "T") && profile->least > 0;
    return named || (hinted && steady && !temperature) ? MERIT_NUMBERS : MERIT_NONE;
}

static Merit merit(const Head *head, size_t index, const Profile *profile)
{
    Meaning meaning = head->columns[index].meaning;
    switch (head->columns[index].kind) {
    case CELL_DATE:
        return profile->zoned ? MERIT_INSTANTS : MERIT_DATES;
    case CELL_CLOCK:
        return MERIT_CLOCKS;
    case CELL_TEXT:
        return meaning.role == ROLE_TIME && !meaning.loose ? MERIT_UNREADABLE : MERIT_NONE;
    case CELL_NUMBER:
        return has_other_numbers(head, index) ? merit_of_numbers(head, index, profile) : MERIT_NONE;
    default:
        return MERIT_NONE;
    }
}

static void add_clock(TimeColumns *time, const Head *head, size_t column)
{
    time->columns[time->count++] = column;
    if (head->columns[column].kind == CELL_NUMBER) {
        size_t longest = profile_column(head, column).longest;
        time->clock_digits = longest + longest % 2;
    }
}

/* Adds the time of day to a date that has none: the nearest column of clocks after it, or before.
 */
static void find_clock(Columns *columns, const Head *head)
{
    size_t date = columns->time.columns[0];
    for (size_t step = 1; step < head->width; step++) {
        size_t index = (date + step) % head->width;
        const Column *column = &head->columns[index];
        gboolean named = (column->meaning.role == ROLE_TIME && !column->meaning.loose) ||
                         names_match(column->name, "hour");
        gboolean clock = column->kind == CELL_CLOCK;
        if (named && column->kind == CELL_NUMBER && has_other_numbers(head, index)) {
            Profile profile = profile_column(head, index);
            clock = profile.all_whole && profile.longest <= 6;
        }
        if (clock && !columns_is_value(columns, index)) {
            add_clock(&columns->time, head, index);
            return;
        }
    }
}

/* Columns named year and month, and so on for as long as they last. */
static gboolean find_calendar_parts(Columns *columns, const Head *head)
{
    static const char *const parts[] = {"year", "month", "day", "hour", "minute", "second"};
    TimeColumns time = {.source = SOURCE_STAMP};
    for (size_t part = 0; part < G_N_ELEMENTS(parts) && time.count == part; part++)
        for (size_t index = 0; index < head->width && time.count == part; index++)
            if (span_is(span_of(head->columns[index].name), parts[part]) &&
                head->columns[index].kind != CELL_DATE && !columns_is_value(columns, index) &&
                index != columns->by)
                time.columns[time.count++] = index;
    if (time.count >= 2)
        columns->time = time;
    return time.count >= 2;
}

static void choose_by_merit(Columns *columns, const Head *head)
{
    Merit best = MERIT_NONE;
    gboolean lacks_clock = FALSE;
    for (size_t index = 0; index < head->width; index++) {
        const Column *column = &head->columns[index];
        if (columns_is_value(columns, index) || index == columns->by ||
            (column->kind == CELL_NUMBER && column->meaning.role >= ROLE_SYMBOL))
            continue;
        Profile profile = profile_column(head, index);
        Merit column_merit = merit(head, index, &profile);
        if (column_merit > best) {
            best = column_merit;
            columns->time = read_as_time(head, index, &profile);
            lacks_clock = columns->time.source == SOURCE_STAMP && !profile.has_clock &&
                          column->kind != CELL_CLOCK;
        }
    }
    if (best < MERIT_DATES && find_calendar_parts(columns, head))
        lacks_clock = columns->time.count == 3;
    if (lacks_clock)
        find_clock(columns, head);
}

static gboolean choose_by_name(TimeColumns *time, const Table *table, const char *wanted,
                               GError **error)
{
    g_auto(GStrv) names = g_strsplit(wanted, ",", 2);
    size_t column = 0;
    if (!columns_find(table, "--time-column", names[0] ? names[0] : "", &column, error))
        return FALSE;
    Profile profile = profile_column(&table->head, column);
    *time = read_as_time(&table->head, column, &profile);
    if (!names[1])
        return TRUE;
    if (!columns_find(table, "--time-column", names[1], &column, error))
        return FALSE;
    time->source = SOURCE_STAMP;
    add_clock(time, &table->head, column);
    return TRUE;
}

gboolean time_columns_choose(Columns *columns, const Table *table, const char *wanted,
                             GError **error)
{
    TimeColumns *time = &columns->time;
    if (!wanted)
        choose_by_merit(columns, &table->head);
    else if (!span_is(span_of(wanted), "none") && !choose_by_name(time, table, wanted, error))
        return FALSE;
    size_t next = time->count > 0 ? time->columns[time->count - 1] + 1 : 0;
    if (head_is_clock_suffix(&table->head, next))
        time->columns[time->count++] = next;
    return TRUE;
}
