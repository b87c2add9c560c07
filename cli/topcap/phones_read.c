/* Reads a table of phones back, also after a spreadsheet has saved it. */
#include "app/error.h"
#include "series/amount.h"
#include "text/cells.h"
#include "text/file.h"
#include "topcap/phones.h"

typedef enum {
    COLUMN_FILE,
    COLUMN_SPEAKER,
    COLUMN_PHONE,
    COLUMN_VOICED,
    COLUMN_START,
    COLUMN_END,
    COLUMN_STATUS,
    COLUMN_BIRTH,
    COLUMN_LIFETIME,
    COLUMNS
} Column;

static const char *const column_names[COLUMNS] = {"file", "speaker", "phone", "voiced",  "start",
                                                  "end",  "status",  "birth", "lifetime"};

enum {
    LINE_LIMIT = 1 << 20,
    AUTHORS_WIDTH = 4
};

#define ABSENT SIZE_MAX

typedef struct {
    TextFile *file;
    Cells cells;
    char separator; /* 0 until the table's first line is found */
    size_t width;
    size_t places[COLUMNS];
    gboolean authors; /* no header, and the classes are 1 (voiced) and 2 */
} Table;

static void table_clear(Table *table)
{
    g_clear_pointer(&table->file, text_file_free);
    cells_clear(&table->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

/* Features are far below 1,000, so a comma is a decimal mark. */
static gboolean parse_number(Span text, double *value)
{
    return amount_parse(text, span_has(text, ',') ? DECIMAL_COMMA : DECIMAL_POINT, value);
}

/* One bad cell is allowed here, so that the row is refused by name and not skipped as a title. */
static gboolean is_authors_row(const Cells *cells)
{
    double value = 0;
    size_t numbers = 0;
    for (size_t i = 0; i < AUTHORS_WIDTH; i++)
        numbers += (size_t)parse_number(cells_at(cells, i), &value);
    return cells_width(cells) == AUTHORS_WIDTH && numbers >= AUTHORS_WIDTH - 1;
}

static gboolean is_header(Table *table)
{
    for (size_t column = 0; column < COLUMNS; column++) {
        table->places[column] = ABSENT;
        for (size_t i = table->cells.count; i-- > 0;)
            if (span_is(cells_at(&table->cells, i), column_names[column]))
                table->places[column] = i;
    }
    return table->places[COLUMN_BIRTH] != ABSENT && table->places[COLUMN_LIFETIME] != ABSENT;
}

/* Takes the layout from a line, if it is one that starts a table and not a title above it. */
static void try_layout(Table *table, Span line)
{
    char separator = cells_guess_separator(line);
    if (!cells_split(&table->cells, line, separator))
        return;
    gboolean header = is_header(table);
    table->authors = is_authors_row(&table->cells);
    if (table->authors) {
        table->places[COLUMN_BIRTH] = 0;
        table->places[COLUMN_LIFETIME] = 1;
        table->places[COLUMN_VOICED] = 2;
    }
    /* With spaces between cells, a title that says "birth and lifetime" would pass for a header. */
    if (table->authors || (header && separator != ' ')) {
        table->separator = separator;
        table->width = table->cells.count;
    }
}

static Span cell(const Table *table, Column column)
{
    return cells_at(&table->cells, table->places[column]);
}

static gboolean fail_cell(const Table *table, Column column, const char *wanted, GError **error)
{
    return fail_data(error, "%s: line %zu: %s is \"%.*s\", but must be %s",
                     text_file_name(table->file), text_file_line_number(table->file),
                     column_names[column], SPAN_QUOTED(cell(table, column)), wanted);
}

static const char *read_text(const Table *table, Column column)
{
    g_autofree char *text = span_dup(cell(table, column));
    return g_intern_string(text);
}

/* A missing number leaves the value as it is. */
static gboolean read_number(const Table *table, Column column, double *value, GError **error)
{
    Span text = cell(table, column);
    return amount_is_missing(text) || (parse_number(text, value) && isfinite(*value)) ||
           fail_cell(table, column, "a finite number", error);
}

static gboolean read_voicing(const Table *table, Voicing *voicing, GError **error)
{
    Span text = cell(table, COLUMN_VOICED);
    double number = NAN;
    if (amount_is_missing(text))
        return TRUE;
    if (!parse_number(text, &number))
        number = NAN;
    if (number == 1 || span_is(text, "true") || span_is(text, "yes") || span_is(text, "voiced"))
        *voicing = VOICED;
    else if (number == (table->authors ? 2 : 0) || span_is(text, "false") || span_is(text, "no") ||
             span_is(text, "voiceless"))
        *voicing = VOICELESS;
    else
        return fail_cell(table, COLUMN_VOICED,
                         table->authors ? "1 or 2 in a table with no header" : "1 or 0", error);
    return TRUE;
}

static gboolean read_outcome(const Table *table, Phone *phone, GError **error)
{
    const char *accepted = tdafeat_topcap_verdict_text(TDAFEAT_TOPCAP_ACCEPTED);
    Span status = cell(table, COLUMN_STATUS);
    if (!amount_is_missing(status) && !span_is(status, accepted)) {
        phone->status = read_text(table, COLUMN_STATUS);
        return amount_is_missing(cell(table, COLUMN_BIRTH)) ||
               fail_cell(table, COLUMN_STATUS, "ok in a row that has features", error);
    }
    phone->status = g_intern_static_string(accepted);
    for (size_t i = 0; i < G_N_ELEMENTS(phone->features); i++) {
        Column column = COLUMN_BIRTH + i;
        if (amount_is_missing(cell(table, column)))
            return fail_cell(table, column, "a number unless a status rejects the phone", error);
        if (!read_number(table, column, &phone->features[i], error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_row(Table *table, Span line, Phones *phones, GError **error)
{
    const char *name = text_file_name(table->file);
    if (!cells_split(&table->cells, line, table->separator) ||
        cells_width(&table->cells) > table->width)
        return fail_data(error, "%s: line %zu has an open quote, or more than %zu cells", name,
                         text_file_line_number(table->file), table->width);
    if (span_is(cell(table, COLUMN_BIRTH), column_names[COLUMN_BIRTH]))
        return TRUE; /* the header again, where tables were joined */

    gboolean named = table->places[COLUMN_FILE] != ABSENT;
    Phone phone = phone_new(named ? read_text(table, COLUMN_FILE) : name);
    phone.speaker = read_text(table, COLUMN_SPEAKER);
    phone.label = read_text(table, COLUMN_PHONE);
    if (!read_voicing(table, &phone.voicing, error) ||
        !read_number(table, COLUMN_START, &phone.start, error) ||
        !read_number(table, COLUMN_END, &phone.end, error) || !read_outcome(table, &phone, error))
        return FALSE;
    g_array_append_val(phones, phone);
    return TRUE;
}

gboolean phones_read(Phones *phones, const char *path, GError **error)
{
    g_auto(Table) table = {.file = text_file_open(path, LINE_LIMIT, error)};
    if (!table.file)
        return FALSE;
    GError *failure = NULL;
    Span line = {0};
    while (text_file_next_line(table.file, &line, &failure)) {
        if (line_is_blank(line))
            continue;
        gboolean started = table.separator != 0;
        if (!started)
            try_layout(&table, line);
        if ((started || table.authors) && !read_row(&table, line, phones, error))
            return FALSE;
    }
    if (failure) {
        g_propagate_error(error, failure);
        return FALSE;
    }
    return table.separator ||
           fail_data(error,
                     "%s has no columns named birth and lifetime; make it with \"tdafeat "
                     "topcap features\"",
                     text_file_name(table.file));
}
