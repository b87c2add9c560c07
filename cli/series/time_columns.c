#include "app/error.h"
#include "series/columns.h"
#include "series/stamp.h"

#include <math.h>

/* What the first rows say about a column as a source of times. */
typedef struct {
    size_t cells;                  /* of the column's kind; the counts below are of these */
    size_t dates, months, clocks;  /* could be 2024-01-02 or 20240102; 202401; 10.30.00 */
    size_t like_dates, wholes;     /* text with a year or a month in it; digits alone */
    size_t minutes, long_decimals; /* as days, whole minutes; with more than 4 decimals */
    gboolean has_clock, zoned, short_first, turns; /* a date starts with 2 digits; ups and downs */
    double least, most;                            /* in size */
    double first;                                  /* in nanoseconds, if it is a date or an epoch */
    size_t longest, moves;
    int direction;
} Profile;

static gboolean read_date(const char *before, const char *text, const char *after, Stamp *stamp,
                          gint64 *time)
{
    g_autofree char *joined = g_strconcat(before, text, after, NULL);
    return stamp_scan(span_of(joined), stamp) &&
           (stamp_time(stamp, ORDER_DMY, time) || stamp_time(stamp, ORDER_MDY, time) ||
            stamp_time(stamp, ORDER_YMD, time));
}

/* Returns the cell as a quantity that grows with time. */
static double profile_cell(Profile *profile, const HeadCell *cell)
{
    Stamp stamp;
    gint64 time = 0;
    size_t length = strlen(cell->text);
    gboolean whole = strspn(cell->text, "0123456789") == length;
    profile->months += whole && length == 6 && cell->number > 190000 && cell->number < 210000 &&
                       read_date("", cell->text, "01", &stamp, &time);
    profile->clocks += read_date("2000-01-01 ", cell->text, "", &stamp, &time) && stamp.has_clock;
    gboolean dated = read_date("", cell->text, "", &stamp, &time);
    /* Ten digits that start with 16 to 18 are an epoch, whatever else they could be. */
    if (cell->kind == CELL_NUMBER)
        dated &= whole && (length <= 8 || stamp.fields[0].value >= 1900);
    profile->dates += dated;
    profile->wholes += whole;
    profile->like_dates += cell->kind == CELL_TEXT && stamp_resembles_date(cell->text);
    profile->minutes += fabs(remainder(1440 * cell->number, 1)) < 0.01;
    profile->long_decimals += fabs(remainder(1e4 * cell->number, 1)) > 0.01;
    profile->has_clock |= dated && stamp.clock != 0;
    profile->zoned |= dated && stamp.zoned;
    profile->short_first |= dated && stamp.fields[0].digits < 4;
    profile->least = fmin(profile->least, fabs(cell->number));
    profile->most = fmax(profile->most, fabs(cell->number));
    profile->longest = MAX(profile->longest, length);
    if (profile->cells++ == 0)
        profile->first = dated ? (double)time : cell->number * (double)epoch_unit(cell->number);
    return cell->kind == CELL_NUMBER ? cell->number : (double)time;
}

static Profile profile_column(const Head *head, size_t column)
{
    Profile profile = {.least = INFINITY};
    size_t ups = 0, downs = 0;
    double previous = NAN;
    for (size_t row = 0; row < head->rows->len; row++) {
        const HeadCell *cell = head_cell(head, row, column);
        if (cell->kind != head->columns[column].kind)
            continue;
        double value = profile_cell(&profile, cell);
        ups += value > previous;
        downs += value < previous;
        previous = value;
        profile.moves +=
            row > 0 && !g_str_equal(cell->text, head_cell(head, row - 1, column)->text);
    }
    profile.turns = ups > 0 && downs > 0;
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

/* Under "time", a number could as well be seconds. */
static gboolean promises_date(const Column *column)
{
    g_autofree char *name = g_ascii_strdown(column->name, -1);
    return strstr(name, "date") || strstr(name, "datum") || strstr(name, "fecha");
}

/* Day numbers from 1954 to 2050. A time of day leaves decimals that seconds would not have. */
static gboolean is_serial(const Column *column, const Profile *profile)
{
    return profile->least >= 20000 && profile->most <= 55000 &&
           (promises_date(column) ||
            (profile->minutes == profile->cells && profile->long_decimals > 0));
}

/* Many counts could be 240102 or 1022024, and few could be 20240102. */
static gboolean is_packed_date(const Column *column, const Profile *profile)
{
    return profile->dates == profile->cells && (!profile->short_first || promises_date(column));
}

static gboolean is_packed_month(const Column *column, const Profile *profile)
{
    return profile->months == profile->cells && (profile->moves > 12 || promises_date(column));
}

static TimeColumns read_as_time(const Head *head, size_t column, const Profile *profile)
{
    TimeColumns time = {SOURCE_STAMP, {column}, 1, .direction = profile->direction};
    if (head->columns[column].kind != CELL_NUMBER)
        return time;
    time.lacks_day = is_packed_month(&head->columns[column], profile);
    if (!time.lacks_day && !is_packed_date(&head->columns[column], profile)) {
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
    MERIT_UNREADABLE, /* by name or looks, and so to be refused: they may run backwards */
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
    gboolean placed = !*column->name || g_str_equal(column->name, "0") ||
                      (index == 0 && column->meaning.role == ROLE_NONE);
    gboolean steady = profile->direction != 0;
    if (is_packed_date(column, profile) || is_packed_month(column, profile))
        return hinted || steady ? MERIT_LIKELY_DATES : MERIT_NONE;
    gint64 unit = epoch_unit(profile->most);
    if (unit && (named || (hinted && steady)))
        return MERIT_INSTANTS;
    if (unit && placed && steady && epoch_unit(profile->least))
        return index == 0 && !*column->name ? MERIT_INSTANTS : MERIT_LIKELY_DATES;
    gboolean temperature = g_str_equal(column->name, "T") && profile->least > 0;
    /* A day or an hour that starts again is no order to sort by. */
    return named || (hinted && steady && !profile->turns && !temperature) ? MERIT_NUMBERS
                                                                          : MERIT_NONE;
}

static gboolean is_named_time(const Column *column)
{
    return column->meaning.role == ROLE_TIME && !column->meaning.loose;
}

/* 10h30, or 10.30.00, which has the shape of a date. */
static gboolean is_odd_clock(const Column *column, const Profile *profile)
{
    return is_named_time(column) && (column->kind == CELL_TEXT || column->kind == CELL_DATE) &&
           profile->clocks == profile->cells && profile->dates < profile->cells;
}

static Merit merit(const Head *head, size_t index, const Profile *profile)
{
    const Column *column = &head->columns[index];
    if (is_odd_clock(column, profile))
        return MERIT_UNREADABLE; /* with no date beside it */
    switch (column->kind) {
    case CELL_DATE:
        return profile->zoned ? MERIT_INSTANTS : MERIT_DATES;
    case CELL_CLOCK:
        return MERIT_CLOCKS;
    case CELL_TEXT:
        return is_named_time(column) ||
                       (2 * profile->like_dates > profile->cells && profile->moves > 0)
                   ? MERIT_UNREADABLE
                   : MERIT_NONE;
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
        gboolean clock = column->kind == CELL_CLOCK;
        if (!clock && (is_named_time(column) || names_match(column->name, "hour"))) {
            Profile profile = profile_column(head, index);
            clock = is_odd_clock(column, &profile) ||
                    (column->kind == CELL_NUMBER && profile.wholes == profile.cells &&
                     profile.longest <= 6 && has_other_numbers(head, index));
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

typedef struct {
    const Column *column;
    Profile profile;
    Merit merit;
} Candidate;

/* Two columns of dates that disagree are about different things, as an expiry and a trade are. */
static gboolean is_better(const Candidate *later, const Candidate *best)
{
    if (MIN(later->merit, best->merit) < MERIT_LIKELY_DATES)
        return later->merit > best->merit;
    gboolean agree = fabs(later->profile.first - best->profile.first) < 2.0 * TIME_DAY;
    if (!agree && is_named_time(later->column) != is_named_time(best->column))
        return is_named_time(later->column);
    if (later->profile.moves > 2 * best->profile.moves)
        return TRUE;
    return best->profile.moves <= 2 * later->profile.moves && later->merit > best->merit &&
           (agree || best->merit == MERIT_LIKELY_DATES);
}

static void choose_by_merit(Columns *columns, const Head *head)
{
    Candidate best = {0};
    gboolean lacks_clock = FALSE;
    for (size_t index = 0; index < head->width; index++) {
        const Column *column = &head->columns[index];
        if (columns_is_value(columns, index) || index == columns->by ||
            (column->kind == CELL_NUMBER && column->meaning.role >= ROLE_SYMBOL))
            continue;
        Candidate next = {.column = column, .profile = profile_column(head, index)};
        next.merit = merit(head, index, &next.profile);
        if (is_better(&next, &best)) {
            best = next;
            columns->time = read_as_time(head, index, &next.profile);
            lacks_clock = columns->time.source == SOURCE_STAMP && !next.profile.has_clock &&
                          column->kind != CELL_CLOCK && !columns->time.lacks_day;
        }
    }
    if (best.merit < MERIT_DATES && find_calendar_parts(columns, head))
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
