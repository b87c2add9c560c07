#include "series/stamp.h"

#include <math.h>

enum {
    FIRST_YEAR = 1678, /* nanoseconds in 64 bits reach no further */
    LAST_YEAR = 2261,
    LONGEST_WORD = 15
};

static const double RECENT = 3e17, LATEST = 9.2e18; /* 1979 and 2261, in nanoseconds */

typedef struct {
    const char *at, *end;
    Stamp *stamp;
    int clock_fields; /* read as plain numbers, as in "2024-01-02 10.30" */
} Scanner;

static char peek(const Scanner *scanner, int ahead)
{
    return scanner->end - scanner->at > ahead ? scanner->at[ahead] : '\0';
}

static gboolean take(Scanner *scanner, char expected)
{
    gboolean found = peek(scanner, 0) == expected;
    scanner->at += found;
    return found;
}

static int count_digits(const Scanner *scanner)
{
    int count = 0;
    while (g_ascii_isdigit(peek(scanner, count)))
        count++;
    return count;
}

/* Takes `count` digits, at most 9, that are known to be there. */
static int take_digits(Scanner *scanner, int count)
{
    int value = 0;
    while (count-- > 0)
        value = 10 * value + (*scanner->at++ - '0');
    return value;
}

/* Takes the digits of a fraction, and returns it in billionths. */
static gint64 take_fraction(Scanner *scanner)
{
    gint64 billionths = 0;
    for (gint64 weight = TIME_SECOND / 10; g_ascii_isdigit(peek(scanner, 0)); weight /= 10)
        billionths += weight * (*scanner->at++ - '0');
    return billionths;
}

/* H:MM[:SS[.f]] or, with no colons, HHMM[SS[f]]. */
static gboolean scan_clock(Scanner *scanner, int digits, gboolean colons)
{
    int parts[3] = {take_digits(scanner, MIN(digits, 2)), 0, 0}, count = 1;
    const char *after_hour = scanner->at;
    while (count < 3 && (colons ? take(scanner, ':') : g_ascii_isdigit(peek(scanner, 0)))) {
        digits = count_digits(scanner);
        if (colons ? digits < 1 || digits > 2 : digits < 2)
            return FALSE;
        parts[count++] = take_digits(scanner, MIN(digits, 2));
    }
    if (count == 3 && peek(scanner, 0) && strchr(".,:", peek(scanner, 0)) &&
        g_ascii_isdigit(peek(scanner, 1)))
        scanner->at++;
    Stamp *stamp = scanner->stamp;
    /* A date may come with a midnight of its own, and the real clock in the next column. */
    gboolean first = stamp->clock == 0;
    stamp->has_clock = TRUE;
    stamp->clock = (parts[0] * 3600 + parts[1] * 60 + parts[2]) * TIME_SECOND;
    stamp->clock += take_fraction(scanner);
    if (colons && scanner->at > after_hour && parts[0] < 24)
        stamp->minutes = (Span){after_hour + 1, scanner->at};
    return first && parts[1] < 60 && parts[2] <= 60 && stamp->clock <= TIME_DAY;
}

/* Hours, minutes or seconds that stand alone after a date. */
static gboolean scan_clock_field(Scanner *scanner, int digits)
{
    static const int seconds[] = {3600, 60, 1}, most[] = {24, 59, 60};
    int field = scanner->clock_fields++, value = take_digits(scanner, digits);
    if (field > 2 || value > most[field] || (field == 0 && scanner->stamp->clock != 0))
        return FALSE;
    scanner->stamp->has_clock = TRUE;
    scanner->stamp->clock += (gint64)value * seconds[field] * TIME_SECOND;
    if (field == 2 && take(scanner, '.'))
        scanner->stamp->clock += take_fraction(scanner);
    return TRUE;
}

static void scan_date_field(Scanner *scanner, int digits)
{
    Stamp *stamp = scanner->stamp;
    stamp->fields[stamp->count++] = (DateField){take_digits(scanner, digits), digits};
}

/* YYYYMMDD, or with the year last, or with two digits for it. A year that comes last starts with 19
 * or 20, where the other form has its month. Seven digits have lost a leading zero. */
static void scan_packed_date(Scanner *scanner, int digits)
{
    gboolean year_first = digits >= 8 && memcmp(scanner->at + 4, "12", 2) <= 0;
    scan_date_field(scanner, year_first ? 4 : digits == 7 ? 1 : 2);
    scan_date_field(scanner, 2);
    scan_date_field(scanner, year_first || digits == 6 ? 2 : 4);
}

static gboolean scan_number(Scanner *scanner)
{
    Stamp *stamp = scanner->stamp;
    int digits = count_digits(scanner);
    if (peek(scanner, digits) == ':' && digits <= 2)
        return scan_clock(scanner, digits, TRUE);
    if (stamp->count + (stamp->named_month != 0) == 3)
        return digits <= 2 ? scan_clock_field(scanner, digits) : scan_clock(scanner, digits, FALSE);
    if (digits >= 6 && stamp->count == 0 && !stamp->named_month) {
        scan_packed_date(scanner, digits);
        return TRUE;
    }
    if (digits > 4 || digits == 3)
        return FALSE;
    scan_date_field(scanner, digits);
    take(scanner, ':'); /* 02/Jan/2024:10:00 */
    return TRUE;
}

/* +H, +HH, +HHMM or +HH:MM. */
static gboolean scan_offset(Scanner *scanner)
{
    int sign = *scanner->at++ == '-' ? -1 : 1, digits = count_digits(scanner);
    if (digits > 4)
        return FALSE;
    int hours = take_digits(scanner, digits > 2 ? digits - 2 : digits), minutes = 0;
    if (digits > 2 || take(scanner, ':')) {
        if (count_digits(scanner) != 2)
            return FALSE;
        minutes = take_digits(scanner, 2);
    }
    scanner->stamp->zoned = TRUE;
    scanner->stamp->offset = sign * (hours * 3600 + minutes * 60);
    return hours <= 14 && minutes < 60;
}

static int month_of(const char *word)
{
    /* English, German, French, Spanish, Italian, Portuguese and Dutch. */
    static const char *const months[] = {
        " jan january januar janv janvier ene enero gen gennaio janeiro januari ",
        " feb february februar févr février febrero febbraio fev fevereiro februari ",
        " mar march mär märz mrz mars marzo março mrt maart ",
        " apr april avr avril abr abril aprile ",
        " may mai mayo mag maggio maio mei ",
        " jun june juni juin junio giu giugno junho ",
        " jul july juli juil juillet julio lug luglio julho ",
        " aug august août ago agosto augustus ",
        " sep sept september septembre septiembre set settembre setembro ",
        " oct october okt oktober octobre octubre ott ottobre out outubro ",
        " nov november novembre noviembre novembro ",
        " dec december dez dezember déc décembre dic diciembre dicembre dezembro "};
    for (int i = 0; i < 12; i++)
        if (word_is_listed(months[i], word))
            return i + 1;
    return 0;
}

static gboolean apply_zone_name(Stamp *stamp, const char *word)
{
    /* Not CST or IST, which each name several zones. */
    static const struct {
        const char *names;
        int hours;
    } zones[] = {{" z utc gmt wet ", 0}, {" cet bst west ", 1}, {" cest eet ", 2},
                 {" eest msk ", 3},      {" hkt sgt ", 8},      {" jst kst ", 9},
                 {" edt ", -4},          {" est ", -5},         {" mdt ", -6},
                 {" mst pdt ", -7},      {" pst ", -8}};
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        if (word_is_listed(zones[i].names, word)) {
            stamp->offset = stamp->zoned ? stamp->offset : 3600 * zones[i].hours;
            stamp->zoned = TRUE;
            return TRUE;
        }
    }
    /* Any other zone, such as AEST, leaves the clock as it is written. */
    return g_str_has_suffix(word, "t") && strlen(word) <= 5;
}

static gboolean apply_half_day(Stamp *stamp, gboolean afternoon)
{
    const gint64 half = TIME_DAY / 2;
    if (stamp->clock >= half + 3600 * TIME_SECOND) /* "13:00 PM" says it twice */
        return afternoon;
    stamp->clock = stamp->clock % half + (afternoon ? half : 0);
    return TRUE;
}

static gboolean is_letter(char byte)
{
    return g_ascii_isalpha(byte) || (byte & 0x80);
}

static gboolean scan_word(Scanner *scanner)
{
    char word[LONGEST_WORD + 1] = {0};
    for (size_t length = 0; is_letter(peek(scanner, 0)); length++) {
        if (length == LONGEST_WORD)
            return FALSE;
        word[length] = g_ascii_tolower(*scanner->at++);
        int gap = length > 0 || peek(scanner, 0) != '.' ? 0 : peek(scanner, 1) == ' ' ? 2 : 1;
        if (g_ascii_tolower(peek(scanner, gap)) == 'm')
            scanner->at += gap; /* "p.m." or "p. m." */
    }
    Stamp *stamp = scanner->stamp;
    if (stamp->has_clock && (g_str_equal(word, "am") || g_str_equal(word, "pm")))
        return apply_half_day(stamp, *word == 'p');
    int month = month_of(word);
    if (g_str_equal(word, "q") && count_digits(scanner) == 1 && strchr("1234", *scanner->at))
        month = 3 * take_digits(scanner, 1) - 2;
    if (month && !stamp->named_month && stamp->count < 3) {
        stamp->named_month = month;
        return TRUE;
    }
    if (stamp->has_clock && peek(scanner, 0) == '/' && g_ascii_isupper(peek(scanner, 1))) {
        /* A place, such as America/New_York, would need the machine's table of zones. */
        while (g_ascii_isalpha(peek(scanner, 0)) || peek(scanner, 0) == '/' ||
               peek(scanner, 0) == '_')
            scanner->at++;
        return TRUE;
    }
    if (word_is_listed(" d h m ", word)) /* 2024M01 and 10h30, but not a unit */
        return g_ascii_isdigit(peek(scanner, 0));
    static const char fillers[] =
        " st nd rd th at de of uhr г 年 月 日 년 월 일 mon monday tue tues tuesday wed "
        "wednesday thu thur thurs thursday fri friday sat saturday sun sunday ";
    return word_is_listed(fillers, word) || (stamp->has_clock && apply_zone_name(stamp, word));
}

static gboolean scan_token(Scanner *scanner)
{
    char next = *scanner->at, after = peek(scanner, 1);
    Stamp *stamp = scanner->stamp;
    if (g_ascii_isdigit(next))
        return scan_number(scanner);
    gboolean dashed_clock = next == '-' && scanner->clock_fields % 3 != 0 && !stamp->zoned;
    if ((next == '+' || next == '-') && stamp->has_clock && g_ascii_isdigit(after) && !dashed_clock)
        return scan_offset(scanner);
    /* ISO 8601's two letters need no search among the words. */
    if ((next == 'T' && g_ascii_isdigit(after)) || (next == 'Z' && !after && stamp->has_clock)) {
        stamp->zoned |= *scanner->at++ == 'Z';
        return TRUE;
    }
    if ((next == '(' || next == '[') && stamp->zoned) { /* the zone's name, after its offset */
        scanner->at = scanner->end;
        return TRUE;
    }
    gunichar character = g_utf8_get_char(scanner->at);
    if (is_letter(next) && !g_unichar_isspace(character))
        return scan_word(scanner);
    scanner->at = g_utf8_next_char(scanner->at);
    return strchr("- /.,_@[]", next) || (next & 0x80);
}

static gboolean has_whole_date(const Stamp *stamp)
{
    const DateField *first = &stamp->fields[0], *last = &stamp->fields[stamp->count - 1];
    int parts = stamp->count + (stamp->named_month != 0);
    int long_fields = 0;
    for (int i = 0; i < stamp->count; i++)
        long_fields += stamp->fields[i].digits == 4;
    if (long_fields == 0)
        return parts == 3 && last->digits == 2;
    return parts >= 2 && long_fields == 1 && (first->digits == 4 || last->digits == 4);
}

gboolean stamp_scan(Span cell, Stamp *stamp)
{
    *stamp = (Stamp){0};
    Scanner scanner = {cell.start, cell.end, stamp, 0};
    while (scanner.at < scanner.end)
        if (!scan_token(&scanner))
            return FALSE;
    return stamp->count == 0 ? stamp->has_clock && !stamp->named_month : has_whole_date(stamp);
}

gboolean stamp_resembles_date(const char *text)
{
    gboolean digits = FALSE, month = FALSE;
    for (const char *at = text; *at;) {
        size_t length = strspn(at, "0123456789");
        if (length == 4 && (g_str_has_prefix(at, "19") || g_str_has_prefix(at, "20")))
            return TRUE;
        digits |= length > 0;
        if (length == 0) {
            while (is_letter(at[length]))
                length++;
            g_autofree char *word = g_ascii_strdown(at, (gssize)length);
            month |= month_of(word) != 0;
        }
        at += MAX(length, 1);
    }
    return digits && month;
}

TimeKind stamp_kind(const Stamp *stamp)
{
    return stamp->count == 0 ? TIME_OF_DAY : stamp->zoned ? TIME_ZONED : TIME_CLOCK;
}

gboolean stamp_lacks_century(const Stamp *stamp)
{
    return stamp->count > 0 && stamp->fields[0].digits != 4 &&
           stamp->fields[stamp->count - 1].digits != 4;
}

gboolean stamp_needs_order(const Stamp *stamp)
{
    return stamp->count == 3 && stamp->fields[0].digits != 4;
}

gboolean stamp_time(const Stamp *stamp, DateOrder order, gint64 *time)
{
    *time = stamp->clock;
    if (stamp->count == 0)
        return TRUE;
    const DateField *fields = stamp->fields;
    int last = stamp->count - 1;
    gboolean year_first = fields[0].digits == 4 || (order == ORDER_YMD && fields[last].digits != 4);
    DateField year = fields[year_first ? 0 : last];
    const DateField *others = fields + year_first;
    int month = stamp->named_month, day = last > 0 ? others[0].value : 1;
    if (!month) {
        gboolean day_first = last == 2 && !year_first && order == ORDER_DMY;
        month = others[day_first].value;
        day = last == 2 ? others[!day_first].value : 1;
    }
    if (year.digits == 2)
        year.value += year.value < 50 ? 2000 : 1900;
    if ((order == ORDER_YMD && !year_first && stamp_needs_order(stamp)) ||
        year.value < FIRST_YEAR || year.value > LAST_YEAR ||
        !g_date_valid_dmy((GDateDay)day, (GDateMonth)month, (GDateYear)year.value))
        return FALSE;
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)day, (GDateMonth)month, (GDateYear)year.value);
    gint64 days = (gint64)g_date_get_julian(&date) - TIME_EPOCH_JULIAN_DAY;
    *time += days * TIME_DAY - stamp->offset * TIME_SECOND;
    return TRUE;
}

/* Reads MM, MM:SS or MM:SS.f, as nanoseconds. */
static inline gboolean read_minutes(const char *text, size_t length, gint64 *time)
{
    if (length != 2 && (length < 5 || text[2] != ':'))
        return FALSE;
    guint seconds = 0;
    for (size_t at = 0; at < 4; at += 3) {
        guint tens = at < length ? (guint)(text[at] - '0') : 0;
        guint units = at < length ? (guint)(text[at + 1] - '0') : 0;
        if (tens > 5 || units > 9)
            return FALSE;
        seconds = 60 * seconds + 10 * tens + units;
    }
    *time = seconds * TIME_SECOND;
    if (length <= 5)
        return TRUE;
    Scanner fraction = {text + 6, text + length, NULL, 0};
    *time += take_fraction(&fraction);
    return text[5] == '.' && length > 6 && fraction.at == fraction.end;
}

void stamp_remember(StampMemo *memo, Span cell, const Stamp *stamp, gint64 time)
{
    gint64 minutes = 0;
    gboolean split = stamp->minutes.start &&
                     read_minutes(stamp->minutes.start, span_length(stamp->minutes), &minutes);
    memo->length = span_length(cell) <= sizeof memo->text ? span_length(cell) : 0;
    memcpy(memo->text, cell.start, memo->length);
    memo->minutes_start = split ? (size_t)(stamp->minutes.start - cell.start) : memo->length;
    memo->minutes_end = split ? (size_t)(stamp->minutes.end - cell.start) : memo->length;
    memo->hour = split ? time - minutes : time;
    memo->kind = stamp_kind(stamp);
}

gboolean stamp_recall(const StampMemo *memo, Span cell, gint64 *time)
{
    size_t start = memo->minutes_start, end = memo->minutes_end;
    gint64 minutes = 0;
    if (span_is_empty(cell) || span_length(cell) != memo->length ||
        memcmp(cell.start, memo->text, start) != 0 ||
        (end > start && !read_minutes(cell.start + start, end - start, &minutes)))
        return FALSE;
    for (; end < memo->length; end++)
        if (cell.start[end] != memo->text[end])
            return FALSE;
    *time = memo->hour + minutes;
    return TRUE;
}

gint64 epoch_unit(double epoch)
{
    for (gint64 unit = TIME_SECOND; unit > 0; unit /= 1000)
        if (fabs(epoch) * (double)unit >= RECENT && fabs(epoch) * (double)unit < LATEST)
            return unit;
    return 0;
}

gboolean epoch_whole_time(Span cell, gint64 unit, gint64 *time)
{
    guint64 whole = 0;
    for (const char *at = cell.start; at < cell.end; at++) {
        if ((guint)(*at - '0') > 9)
            return FALSE;
        whole = 10 * whole + (guint)(*at - '0');
    }
    return span_length(cell) <= 19 && !__builtin_mul_overflow(whole, unit, time) &&
           *time >= (gint64)RECENT && *time < (gint64)LATEST;
}

gboolean epoch_time(Span cell, double rounded, gint64 unit, gint64 *time)
{
    if (!(fabs(rounded) * (double)unit < LATEST))
        return FALSE;
    Scanner scanner = {cell.start, cell.end, NULL, 0};
    guint64 whole = 0;
    while (g_ascii_isdigit(peek(&scanner, 0)))
        whole = 10 * whole + (guint64)(*scanner.at++ - '0');
    gint64 fraction = take(&scanner, '.') || take(&scanner, ',') ? take_fraction(&scanner) : 0;
    if (scanner.at == scanner.end && fabs((double)whole - rounded) <= 1)
        *time = (gint64)whole * unit + fraction / (TIME_SECOND / unit);
    else /* a sign, an exponent or thousands marks */
        *time = (gint64)rounded * unit + llround((rounded - trunc(rounded)) * (double)unit);
    return TRUE;
}
