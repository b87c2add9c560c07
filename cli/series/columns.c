#include "series/columns.h"

#include "app/error.h"

#include <math.h>

enum {
    LISTED_COLUMNS = 30
};

gboolean columns_is_time(const Columns *columns, size_t column)
{
    for (size_t i = 0; i < columns->time.count; i++)
        if (columns->time.columns[i] == column)
            return TRUE;
    return FALSE;
}

gboolean columns_is_value(const Columns *columns, size_t column)
{
    for (size_t i = 0; i < columns->channels; i++)
        if (columns->values[i] == column)
            return TRUE;
    return FALSE;
}

char *columns_list(const Head *head)
{
    GString *list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(head->width, LISTED_COLUMNS); i++) {
        Span name = span_of(head->columns[i].name), example = span_of(head_cell(head, 0, i)->text);
        g_string_append_printf(list, "%s%zu ", i > 0 ? ", " : "", i + 1);
        if (span_is_empty(name))
            g_string_append_printf(list, "(%.*s)", SPAN_QUOTED(example));
        else
            g_string_append_printf(list, "\"%.*s\"", SPAN_QUOTED(name));
    }
    if (head->width > LISTED_COLUMNS)
        g_string_append_printf(list, " and %zu more", head->width - LISTED_COLUMNS);
    return g_string_free(list, FALSE);
}

static gboolean names_equal(const char *a, const char *b)
{
    return *a && g_str_equal(a, b);
}

static size_t count_named(const Head *head, const char *name,
                          gboolean (*match)(const char *, const char *), size_t *column)
{
    size_t count = 0;
    for (size_t i = 0; i < head->width; i++) {
        if (match(head->columns[i].name, name)) {
            *column = i;
            count++;
        }
    }
    return count;
}

gboolean columns_find(const Table *table, const char *option, const char *wanted, size_t *column,
                      GError **error)
{
    const Head *head = &table->head;
    guint64 number = 0;
    if (g_ascii_string_to_unsigned(wanted, 10, 1, head->width, &number, NULL)) {
        *column = number - 1;
        return TRUE;
    }
    size_t count = count_named(head, wanted, names_equal, column);
    if (count == 0)
        count = count_named(head, wanted, names_match, column);
    if (count == 1)
        return TRUE;
    g_autofree char *list = columns_list(head);
    return fail_data(error, "%s has %s \"%s\"; give %s a %s: %s", text_file_name(table->file),
                     count ? "several columns called" : "no column", wanted, option,
                     count ? "number" : "name or a number", list);
}

static gboolean find_values(Columns *columns, const Table *table, const char *wanted,
                            GError **error)
{
    /* A name may hold a comma itself. */
    size_t column = 0;
    gboolean single = !*wanted || count_named(&table->head, wanted, names_equal, &column) > 0;
    g_auto(GStrv) names =
        single ? g_strdupv((char *[]){(char *)wanted, NULL}) : g_strsplit(wanted, ",", -1);
    columns->values = g_new(size_t, g_strv_length(names));
    for (char **name = names; *name; name++) {
        if (!columns_find(table, "--column", g_strstrip(*name), &column, error))
            return FALSE;
        columns->values[columns->channels++] = column;
    }
    return TRUE;
}

static gboolean is_row_number(const Head *head, size_t index)
{
    const Column *column = &head->columns[index];
    if (column->meaning.role == ROLE_INDEX || column->meaning.role == ROLE_SYMBOL)
        return head_is_counter(head, index) || g_str_has_prefix(column->name, "Unnamed");
    if (index > 0 || (*column->name && !g_str_equal(column->name, "#")))
        return FALSE;
    double first = head_cell(head, 0, index)->number;
    if (head->header)
        return first == floor(first);
    return head->rows->len > 2 && (first == 0 || first == 1) && head_is_counter(head, index);
}

static gboolean is_free(const Columns *columns, const Head *head, size_t index)
{
    return !columns_is_time(columns, index) && index != columns->by &&
           head->columns[index].kind != CELL_DATE && head->columns[index].kind != CELL_CLOCK;
}

/* The one free column with the role, NO_COLUMN if `*count` is not 1. A plain name beats a hint. */
static size_t find_role(const Columns *columns, const Head *head, Role role, gboolean hints,
                        size_t *count)
{
    size_t found = NO_COLUMN;
    *count = 0;
    for (gboolean loose = FALSE; loose <= hints && *count == 0; loose++) {
        for (size_t i = 0; i < head->width; i++) {
            Meaning meaning = head->columns[i].meaning;
            if (meaning.role == role && meaning.loose == loose && is_free(columns, head, i)) {
                found = i;
                ++*count;
            }
        }
    }
    return *count == 1 ? found : NO_COLUMN;
}

/* A name such as "c" or "AAPL.Close" is a price only beside an open, a high and a low. */
static gboolean names_bars(const Columns *columns, const Head *head)
{
    size_t count = 1;
    for (Role role = ROLE_OPEN; role <= ROLE_LOW && count > 0; role++)
        find_role(columns, head, role, TRUE, &count);
    return count > 0;
}

/* Sets the bars from the names. Returns whether any column is named as a close. */
static gboolean find_named_bars(Columns *columns, const Head *head)
{
    gboolean hints = names_bars(columns, head);
    size_t count = 0;
    for (int field = BAR_OPEN; field <= BAR_LOW; field++)
        columns->bars[field] = find_role(columns, head, ROLE_OPEN + field, hints, &count);
    count = 0;
    for (Role role = ROLE_CLOSE; role <= ROLE_PRICE && count == 0; role++)
        columns->bars[BAR_CLOSE] = find_role(columns, head, role, hints, &count);
    return count > 0;
}

/* Whether four columns behave as open, high, low and close do, and in no other order. */
static gboolean behave_as_bars(const Head *head, size_t first, int direction)
{
    size_t good = 0, bad = 0;
    double close_to_open = 0, open_to_close = 0, previous[BAR_FIELDS] = {0};
    for (size_t row = 0; row < head->rows->len; row++) {
        double bar[BAR_FIELDS];
        for (size_t field = 0; field < BAR_FIELDS; field++)
            bar[field] = head_cell(head, row, first + field)->number;
        if (isnan(bar[BAR_OPEN] + bar[BAR_HIGH] + bar[BAR_LOW] + bar[BAR_CLOSE]))
            continue;
        if (good + bad > 0) {
            close_to_open += fabs(bar[BAR_OPEN] - previous[BAR_CLOSE]);
            open_to_close += fabs(bar[BAR_CLOSE] - previous[BAR_OPEN]);
        }
        gboolean inside = bar[BAR_HIGH] >= MAX(bar[BAR_OPEN], bar[BAR_CLOSE]) &&
                          bar[BAR_LOW] <= MIN(bar[BAR_OPEN], bar[BAR_CLOSE]) && bar[BAR_LOW] > 0;
        good += inside;
        bad += !inside;
        memcpy(previous, bar, sizeof bar);
    }
    /* A bar opens near the close before it. */
    gboolean swapped = direction > 0 ? 2 * open_to_close < close_to_open
                                     : direction < 0 && 2 * close_to_open < open_to_close;
    return good > 20 * bad && !swapped;
}

static void find_unnamed_bars(Columns *columns, const Head *head)
{
    size_t first = columns->time.columns[columns->time.count - 1] + 1;
    while (first < head->width && head->columns[first].kind == CELL_TEXT)
        first++;
    if (first + BAR_FIELDS <= head->width && behave_as_bars(head, first, columns->time.direction))
        for (size_t field = 0; field < BAR_FIELDS; field++)
            columns->bars[field] = first + field;
}

/* Amounts with a unit that is not known, such as "12.5 kg", may be the series all the same. */
static CellKind apparent_kind(const Head *head, size_t column)
{
    const char *text = head_cell(head, 0, column)->text;
    size_t digits = strspn(text, "+-0123456789");
    gboolean amount = digits > 0 && (text[digits] == '.' || text[digits] == ',') &&
                      g_ascii_isdigit(text[digits + 1]);
    return amount && head->columns[column].kind == CELL_TEXT ? CELL_NUMBER
                                                             : head->columns[column].kind;
}

/* The only column of numbers. If there is none, the only one that could have been. */
static size_t find_only_numbers(const Columns *columns, const Head *head)
{
    static const CellKind kinds[] = {CELL_NUMBER, CELL_EMPTY, CELL_TEXT};
    size_t found = NO_COLUMN, count = 0;
    for (size_t k = 0; k < G_N_ELEMENTS(kinds) && count == 0; k++) {
        for (size_t i = 0; i < head->width; i++) {
            if (apparent_kind(head, i) == kinds[k] && is_free(columns, head, i) &&
                !(head->width > 1 + columns->time.count && is_row_number(head, i))) {
                found = i;
                count++;
            }
        }
    }
    return count == 1 ? found : NO_COLUMN;
}

static gboolean choose_value(Columns *columns, const Table *table, gboolean names_close,
                             GError **error)
{
    const Head *head = &table->head;
    size_t column = columns->bars[BAR_CLOSE];
    if (column == NO_COLUMN && !names_close)
        column = find_only_numbers(columns, head);
    if (column == NO_COLUMN) {
        g_autofree char *list = columns_list(head);
        gboolean maybe_one = !head->header && head->width == 2 && head->separator == ',';
        return fail_data(error, "%s: no column is clearly the %s; choose with --column: %s%s",
                         text_file_name(table->file),
                         names_close || names_bars(columns, head) ? "close" : "series or its close",
                         list, maybe_one ? " (or --separator none, if a line is one number)" : "");
    }
    columns->values = g_memdup2(&column, sizeof column);
    columns->channels = 1;
    return TRUE;
}

/* Leaves out text, and the unnamed row numbers that pandas writes. */
static gboolean choose_all_values(Columns *columns, const Table *table, GError **error)
{
    const Head *head = &table->head;
    columns->values = g_new(size_t, head->width);
    for (size_t i = 0; i < head->width; i++) {
        const Column *column = &head->columns[i];
        gboolean unnamed = !*column->name || g_str_has_prefix(column->name, "Unnamed");
        gboolean filler = unnamed && (column->kind == CELL_EMPTY || is_row_number(head, i));
        if (is_free(columns, head, i) && column->kind != CELL_TEXT && !filler)
            columns->values[columns->channels++] = i;
    }
    return columns->channels > 0 ||
           fail_data(error, "%s has no column of numbers", text_file_name(table->file));
}

static gboolean is_price(const Columns *columns, const Head *head, size_t column)
{
    Meaning meaning = head->columns[column].meaning;
    for (size_t field = 0; field < BAR_FIELDS; field++)
        if (columns->bars[field] == column && columns->bars[BAR_CLOSE] != NO_COLUMN)
            return TRUE;
    /* Temperatures have a high and a low too. */
    if (meaning.role >= ROLE_OPEN && meaning.role <= ROLE_LOW)
        return names_bars(columns, head);
    return meaning.role >= ROLE_CLOSE && (!meaning.loose || names_bars(columns, head));
}

gboolean columns_choose(Columns *columns, const Table *table, const SeriesOptions *options,
                        GError **error)
{
    const Head *head = &table->head;
    *columns = (Columns){.by = NO_COLUMN};
    gboolean grouped = options->by && !span_is(span_of(options->by), "none");
    if ((options->column && !find_values(columns, table, options->column, error)) ||
        (grouped && !columns_find(table, "--by", options->by, &columns->by, error)) ||
        !time_columns_choose(columns, table, options->time_column, error))
        return FALSE;

    if (options->all_columns)
        return choose_all_values(columns, table, error);
    gboolean names_close = find_named_bars(columns, head);
    if ((!head->header || head_is_numbered_header(head, head->header)) && columns->time.count > 0)
        find_unnamed_bars(columns, head);
    if (!options->column && !choose_value(columns, table, names_close, error))
        return FALSE;

    columns->prices = TRUE;
    for (size_t i = 0; i < columns->channels; i++)
        columns->prices &= is_price(columns, head, columns->values[i]);
    columns->has_bars = options->want_bars && columns->prices;
    for (size_t field = 0; field < BAR_FIELDS; field++)
        columns->has_bars &= columns->bars[field] != NO_COLUMN;
    return TRUE;
}
