#include "series/amount.h"

#include "text/numbers.h"

enum {
    LONGEST_AMOUNT = 80,
    MINUS_SIGN = 0x2212,
    RIGHT_QUOTE = 0x2019
};

static gboolean is_currency(gunichar character)
{
    return g_unichar_type(character) == G_UNICODE_CURRENCY_SYMBOL;
}

/* The end of a currency sign or code at `at`, or `at`. Units such as ms or kB are not among them,
 * as they change from row to row with the size of the number. */
static const char *skip_currency(const char *at, const char *end)
{
    static const char *const codes[] = {"US$", "R$",  "C$",  "A$",  "HK$", "USD", "EUR", "GBP",
                                        "CHF", "JPY", "CNY", "CAD", "AUD", "SEK", "NOK", "DKK",
                                        "PLN", "kr",  "zł",  "Kč",  "円",  "元",  "°C",  "°F"};
    for (size_t i = 0; i < G_N_ELEMENTS(codes) && at < end && !g_ascii_isdigit(*at); i++)
        if ((size_t)(end - at) >= strlen(codes[i]) && memcmp(at, codes[i], strlen(codes[i])) == 0)
            return at + strlen(codes[i]);
    return at < end && is_currency(g_utf8_get_char(at)) ? g_utf8_next_char(at) : at;
}

static const char *skip_spaces(const char *at, const char *end)
{
    while (at < end && g_unichar_isspace(g_utf8_get_char(at)))
        at = g_utf8_next_char(at);
    return at;
}

static const char *skip_sign(const char *at, const char *end, int *signs, gboolean *negative)
{
    gunichar character = at < end ? g_utf8_get_char(at) : 0;
    if (character != '+' && character != '-' && character != MINUS_SIGN)
        return at;
    ++*signs;
    *negative = character != '+';
    return g_utf8_next_char(at);
}

static gboolean is_thousands_mark(gunichar character, char decimal_mark)
{
    return character == (decimal_mark == '.' ? ',' : '.') || character == '\'' ||
           character == RIGHT_QUOTE || g_unichar_isspace(character);
}

/* Copies the digits before the decimal mark to `*out`. Returns their end, or NULL if they are
 * grouped other than in threes (or, as in India, in twos and a last three). */
static const char *copy_whole_part(const char *at, const char *end, char decimal_mark, char **out)
{
    const char *first = at;
    gunichar mark = 0;
    for (size_t digits = 0;;) {
        if (at < end && g_ascii_isdigit(*at)) {
            *(*out)++ = *at++;
            digits++;
            continue;
        }
        gunichar character = at < end ? g_utf8_get_char(at) : 0;
        const char *next = at < end ? g_utf8_next_char(at) : end;
        if (next >= end || !g_ascii_isdigit(*next) || !is_thousands_mark(character, decimal_mark))
            return !mark || digits == 3 ? at : NULL;
        gboolean fits = mark ? character == mark && (digits == 3 || (digits == 2 && mark == ','))
                             : digits >= 1 && digits <= 3 && *first != '0';
        if (!fits)
            return NULL;
        mark = character;
        digits = 0;
        at = next;
    }
}

static gboolean parse_decorated(Span cell, char decimal_mark, double *value)
{
    if (span_length(cell) > LONGEST_AMOUNT)
        return FALSE;
    const char *at = cell.start, *end = cell.end;
    gboolean negative = end - at > 2 && *at == '(' && end[-1] == ')';
    int signs = negative;
    at = skip_sign(skip_spaces(at + signs, end - signs), end - signs, &signs, &negative);
    end -= *cell.start == '(' && end[-1] == ')';
    at = skip_sign(skip_spaces(skip_currency(at, end), end), end, &signs, &negative);
    if (signs > 1 || at >= end || !(g_ascii_isdigit(*at) || *at == decimal_mark))
        return FALSE;

    char plain[LONGEST_AMOUNT], *out = plain;
    const char *rest = copy_whole_part(at, end, decimal_mark, &out);
    if (!rest)
        return FALSE;
    memcpy(out, rest, (size_t)(end - rest));
    const char *scanned = number_scan(plain, out + (end - rest), decimal_mark, value);
    /* "1,234e5" is no number with thousands. */
    if (!scanned || (rest - at > out - plain && scanned > out && *out != decimal_mark))
        return FALSE;
    at = skip_spaces(rest + (scanned - out), end);
    at = at < end && *at == '%' ? at + 1 : skip_currency(at, end);
    if (signs == 0) /* some accounting programs put it last */
        at = skip_sign(at, end, &signs, &negative);
    *value = negative ? -*value : *value;
    return skip_spaces(at, end) == end;
}

gboolean amount_parse(Span cell, unsigned decimal, double *value)
{
    char mark = decimal == DECIMAL_COMMA ? ',' : '.';
    return !span_is_empty(cell) && (number_scan(cell.start, cell.end, mark, value) == cell.end ||
                                    parse_decorated(cell, mark, value));
}

unsigned amount_readings(Span cell, double *value)
{
    double by_comma = 0;
    gboolean comma = amount_parse(cell, DECIMAL_COMMA, &by_comma);
    if (amount_parse(cell, DECIMAL_POINT, value))
        return comma ? DECIMAL_EITHER : DECIMAL_POINT;
    *value = by_comma;
    return comma ? DECIMAL_COMMA : 0;
}

gboolean amount_is_missing(Span cell)
{
    static const char *const words[] = {
        "",   "null", "na", "n/a",     "nan",         "none", "#n/a",     "<na>", "nd", "\\n", "-",
        "--", ".",    "?",  "missing", "unavailable", "#nv",  "#n/a n/a", "n.a.", "..", "–",   "—"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (span_is(cell, words[i]))
            return TRUE;
    return FALSE;
}
