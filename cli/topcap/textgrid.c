/* To Praat a text file is a sequence of numbers, "strings" and <flags>. All else, such as `xmin =`
 * or `item [1]:`, is a comment, so one grammar covers the long and the short form. */
#include "topcap/textgrid.h"

#include "app/error.h"
#include "text/file.h"
#include "text/numbers.h"

#include <math.h>
#include <stdint.h>

typedef enum {
    TOKEN_END,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_FLAG
} TokenKind;

typedef struct {
    const char *name;
    const char *at, *end;
    size_t line;
    TextGrid *grid;
    GError **error;
} Parser;

static gboolean ends_word(char byte)
{
    return g_ascii_isspace(byte) || byte == '=' || byte == '[' || byte == '"';
}

static Span take_word(Parser *parser)
{
    const char *start = parser->at++;
    while (parser->at < parser->end && !ends_word(*parser->at))
        parser->at++;
    return (Span){start, parser->at};
}

/* Moves up to `byte`, but not past the end of the line. */
static void skip_to(Parser *parser, char byte)
{
    while (parser->at < parser->end && *parser->at != byte && *parser->at != '\n')
        parser->at++;
}

/* Moves to the start of the next token. */
static TokenKind find_token(Parser *parser)
{
    while (parser->at < parser->end) {
        char byte = *parser->at;
        if (g_ascii_isdigit(byte) || byte == '-' || byte == '+' || byte == '.')
            return TOKEN_NUMBER;
        if (byte == '"' || byte == '<')
            return byte == '"' ? TOKEN_STRING : TOKEN_FLAG;
        if (byte == '!' || byte == '[')
            skip_to(parser, byte == '[' ? ']' : '\n');
        else if (ends_word(byte))
            parser->line += *parser->at++ == '\n';
        else
            take_word(parser);
    }
    return TOKEN_END;
}

static gboolean fail_expected(const Parser *parser, const char *what)
{
    if (parser->at == parser->end)
        return fail_data(parser->error, "%s is cut short: it ends where %s should be", parser->name,
                         what);
    return fail_data(parser->error, "%s: line %zu: expected %s", parser->name, parser->line, what);
}

static gboolean read_number(Parser *parser, const char *what, double *value)
{
    if (find_token(parser) != TOKEN_NUMBER)
        return fail_expected(parser, what);
    Span word = take_word(parser);
    char decimal_mark = span_has(word, ',') ? ',' : '.';
    if (number_scan(word.start, word.end, decimal_mark, value) != word.end || !isfinite(*value))
        return fail_data(parser->error, "%s: line %zu: \"%.*s\" is not %s", parser->name,
                         parser->line, SPAN_QUOTED(word), what);
    return TRUE;
}

static gboolean read_count(Parser *parser, const char *what, size_t *count)
{
    double value = 0;
    if (!read_number(parser, what, &value))
        return FALSE;
    if (value < 0 || value > G_MAXINT || value != floor(value))
        return fail_data(parser->error, "%s: line %zu: %g cannot be %s", parser->name, parser->line,
                         value, what);
    *count = (size_t)value;
    return TRUE;
}

/* A string may span lines, and a doubled quote stands for one. */
static gboolean read_string(Parser *parser, const char *what, const char **value)
{
    if (find_token(parser) != TOKEN_STRING)
        return fail_expected(parser, what);
    size_t first_line = parser->line;
    g_autoptr(GString) text = g_string_new(NULL);
    for (parser->at++; parser->at < parser->end; parser->at++) {
        if (*parser->at == '"' && (++parser->at == parser->end || *parser->at != '"')) {
            *value = g_string_chunk_insert_const(parser->grid->strings, g_strstrip(text->str));
            return TRUE;
        }
        parser->line += *parser->at == '\n';
        g_string_append_c(text, *parser->at);
    }
    return fail_data(parser->error, "%s: line %zu: the quote is never closed", parser->name,
                     first_line);
}

static gboolean read_times(Parser *parser, double *start, double *end)
{
    return read_number(parser, "a start time", start) && read_number(parser, "an end time", end);
}

static gboolean read_interval(Parser *parser, GArray *intervals)
{
    Interval interval = {0};
    if (!read_times(parser, &interval.start, &interval.end))
        return FALSE;
    if (interval.end < interval.start)
        return fail_data(parser->error, "%s: line %zu: the interval ends at %g, before it starts",
                         parser->name, parser->line, interval.end);
    if (!read_string(parser, "a label in quotes", &interval.label))
        return FALSE;
    g_array_append_val(intervals, interval);
    return TRUE;
}

static gboolean skip_point(Parser *parser)
{
    double time = 0;
    const char *mark = NULL;
    return read_number(parser, "the time of a point", &time) &&
           read_string(parser, "a mark in quotes", &mark);
}

static int compare_starts(gconstpointer a, gconstpointer b)
{
    double first = ((const Interval *)a)->start, second = ((const Interval *)b)->start;
    return (first > second) - (first < second);
}

static gboolean read_tier(Parser *parser)
{
    const char *kind = "";
    if (!read_string(parser, "the class of a tier", &kind))
        return FALSE;
    gboolean of_intervals = g_str_equal(kind, "IntervalTier");
    if (!of_intervals && !g_str_equal(kind, "TextTier"))
        return fail_data(parser->error, "%s: line %zu: expected \"IntervalTier\" or \"TextTier\"",
                         parser->name, parser->line);
    Tier tier = {0};
    double start = 0, end = 0;
    size_t count = 0;
    if (!read_string(parser, "the name of a tier", &tier.name) ||
        !read_times(parser, &start, &end) || !read_count(parser, "the size of a tier", &count))
        return FALSE;
    if (of_intervals)
        tier.intervals = g_array_new(FALSE, FALSE, sizeof(Interval));
    g_array_append_val(parser->grid->tiers, tier);
    for (size_t i = 0; i < count; i++)
        if (!(of_intervals ? read_interval(parser, tier.intervals) : skip_point(parser)))
            return FALSE;
    if (of_intervals)
        g_array_sort(tier.intervals, compare_starts);
    return TRUE;
}

static gboolean read_signature(Parser *parser)
{
    const char *type = "", *object = "";
    GError **error = g_steal_pointer(&parser->error);
    gboolean known = read_string(parser, "", &type) && g_str_has_prefix(type, "ooTextFile") &&
                     read_string(parser, "", &object) && g_str_equal(object, "TextGrid");
    parser->error = error;
    return known || fail_data(error, "%s is not a TextGrid as Praat's \"Save as text file\" writes",
                              parser->name);
}

static gboolean read_grid(Parser *parser)
{
    if (!read_signature(parser) || !read_times(parser, &parser->grid->start, &parser->grid->end))
        return FALSE;
    if (find_token(parser) != TOKEN_FLAG)
        return fail_expected(parser, "<exists>");
    size_t count = 0;
    if (!span_is(take_word(parser), "<absent>") &&
        !read_count(parser, "the number of tiers", &count))
        return FALSE;
    for (size_t i = 0; i < count; i++)
        if (!read_tier(parser))
            return FALSE;
    return find_token(parser) == TOKEN_END ||
           fail_data(parser->error, "%s: line %zu: there is more than its sizes announce",
                     parser->name, parser->line);
}

static void tier_clear(gpointer tier)
{
    g_clear_pointer(&((Tier *)tier)->intervals, g_array_unref);
}

TextGrid *textgrid_parse(Span text, const char *name, GError **error)
{
    g_autoptr(TextGrid) grid = g_new0(TextGrid, 1);
    grid->tiers = g_array_new(FALSE, FALSE, sizeof(Tier));
    g_array_set_clear_func(grid->tiers, tier_clear);
    grid->strings = g_string_chunk_new(1024);
    Parser parser = {name, text.start, text.end, 1, grid, error};
    return read_grid(&parser) ? g_steal_pointer(&grid) : NULL;
}

TextGrid *textgrid_read(const char *path, GError **error)
{
    g_autoptr(TextFile) file = text_file_open(path, SIZE_MAX, error);
    Span text = {0};
    if (!file || !text_file_read_all(file, &text, error))
        return NULL;
    return textgrid_parse(text, text_file_name(file), error);
}

void textgrid_free(TextGrid *grid)
{
    g_array_unref(grid->tiers);
    g_string_chunk_free(grid->strings);
    g_free(grid);
}

char *textgrid_beside(const char *recording)
{
    static const char *const extensions[] = {".TextGrid", ".textgrid", ".Textgrid", ".textGrid",
                                             ".TEXTGRID"};
    const char *dot = strrchr(recording, '.');
    gboolean has_extension = dot && !strchr(dot, '/');
    g_autofree char *stem = has_extension ? span_dup((Span){recording, dot}) : g_strdup(recording);
    for (size_t i = 0; i < G_N_ELEMENTS(extensions); i++) {
        g_autofree char *path = g_strconcat(stem, extensions[i], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return NULL;
}
