#include "diagrams/diagrams.h"

#include "app/error.h"
#include "diagrams/fields.h"
#include "series/amount.h"
#include "text/numbers.h"

#include <math.h>

typedef struct {
    size_t diagram, homology;
    double ends[2];
} Bar;

typedef struct {
    Table table;
    size_t columns[N_FIELDS];
    unsigned decimal;      /* the marks that are still possible */
    gboolean mark_is_sure; /* some number has it where no thousands mark could be */
    gboolean grouped;      /* some number has both marks */
    GPtrArray *names;      /* of the diagrams, in order of first appearance */
    GHashTable *positions; /* from a name to one more than its place among them */
    GArray *bars;
} Reader;

Option option_diagram_columns(DiagramOptions *options)
{
    return option_text("columns", &options->columns, "NAME,...",
                       "What each column holds: dimension, birth, death, or _ (by the header)");
}

static void named_diagram_clear(void *item)
{
    g_free(((NamedDiagram *)item)->name);
    tdafeat_diagram_free(((NamedDiagram *)item)->diagram);
}

GArray *diagrams_new(void)
{
    GArray *diagrams = g_array_new(FALSE, FALSE, sizeof(NamedDiagram));
    g_array_set_clear_func(diagrams, named_diagram_clear);
    return diagrams;
}

/* Bars seldom have thousands marks, so a lone mark is the decimal one until a number shows better.
 */
static gboolean read_number(Reader *reader, Field field, double *value, GError **error)
{
    size_t column = reader->columns[field];
    Span cell = cells_at(&reader->table.cells, column);
    if (field == FIELD_DIMENSION && span_length(cell) > 1 && g_ascii_tolower(*cell.start) == 'h')
        cell.start++;
    if (span_is(cell, "\u221e"))
        cell = span_of("inf");
    unsigned fitting = amount_readings(cell, value);
    if (fitting == DECIMAL_EITHER && (span_has(cell, '.') || span_has(cell, ',')))
        fitting = reader->grouped       ? reader->decimal
                  : span_has(cell, '.') ? DECIMAL_POINT
                                        : DECIMAL_COMMA;
    else if (fitting != DECIMAL_EITHER)
        reader->mark_is_sure = TRUE;
    reader->grouped |= span_has(cell, '.') && span_has(cell, ',');
    if (fitting && !(fitting & reader->decimal))
        return table_fail_at(&reader->table, column, error,
                             "has another decimal mark than the numbers before it");
    reader->decimal &= fitting;
    if (fitting && amount_parse(cell, reader->decimal, value) && !isnan(*value))
        return TRUE;
    return table_fail_at(&reader->table, column, error, "is not a number%s",
                         field == FIELD_DEATH ? "; a bar that never dies has the death inf" : "");
}

static size_t find_diagram(Reader *reader)
{
    const char *file = text_file_name(reader->table.file);
    Span key = cells_at(&reader->table.cells, reader->columns[FIELD_KEY]);
    g_autofree char *name = g_strdup_printf("%s:%.*s", file, (int)span_length(key), key.start);
    size_t position = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->positions, name));
    if (position > 0)
        return position - 1;
    g_hash_table_insert(reader->positions, name, GSIZE_TO_POINTER(reader->names->len + 1));
    g_ptr_array_add(reader->names, g_steal_pointer(&name));
    return reader->names->len - 1;
}

static gboolean read_bar(Reader *reader, size_t default_homology, GError **error)
{
    const Table *table = &reader->table;
    const size_t *columns = reader->columns;
    Bar bar = {0};
    double dimension = (double)default_homology;
    if (!table_check_width(table, error) ||
        !read_number(reader, FIELD_BIRTH, &bar.ends[0], error) ||
        !read_number(reader, FIELD_DEATH, &bar.ends[1], error))
        return FALSE;
    if (columns[FIELD_DIMENSION] != NO_COLUMN) {
        if (!read_number(reader, FIELD_DIMENSION, &dimension, error))
            return FALSE;
        if (dimension < 0 || dimension > TDAFEAT_MAX_HOMOLOGY || dimension > floor(dimension))
            return table_fail_at(table, columns[FIELD_DIMENSION], error,
                                 "is not a homology dimension from 0 to %d", TDAFEAT_MAX_HOMOLOGY);
    }
    if (!isfinite(bar.ends[0]))
        return table_fail_at(table, columns[FIELD_BIRTH], error, "is not a finite birth");
    if (bar.ends[1] < bar.ends[0])
        return table_fail_at(table, columns[FIELD_DEATH], error, "is a death before its birth, %g",
                             bar.ends[0]);
    bar.homology = (size_t)dimension;
    bar.diagram = columns[FIELD_KEY] == NO_COLUMN ? 0 : find_diagram(reader);
    g_array_append_val(reader->bars, bar);
    return TRUE;
}

static gboolean read_bars(Reader *reader, const char *path, const DiagramOptions *options,
                          GError **error)
{
    if (!table_open(&reader->table, path, &(SeriesOptions){0}, FALSE, error)) {
        /* A header alone is an empty diagram. */
        if (!g_error_matches(*error, CLI_ERROR, CLI_ERROR_DATA) ||
            reader->table.head.rows->len > 0 || !fields_are_named(&reader->table.head))
            return FALSE;
        g_clear_error(error);
        Span line;
        while (text_file_next_line(reader->table.file, &line, error))
            if (!line_is_blank(line))
                return fail_data(error, "%s has no rows of numbers", path);
        return !*error;
    }
    if (!fields_find(&reader->table, options, reader->columns, error))
        return FALSE;
    while (table_next_row(&reader->table, error))
        if (!read_bar(reader, options->homology, error))
            return FALSE;
    if (!*error && reader->decimal == DECIMAL_COMMA && !reader->mark_is_sure &&
        reader->table.head.separator != ';')
        return fail_data(error,
                         "%s: its commas could mark decimals or thousands; save it with a decimal "
                         "point and no thousands marks",
                         text_file_name(reader->table.file));
    return !*error;
}

static int compare_bars(const void *first, const void *second)
{
    const Bar *a = first, *b = second;
    if (a->diagram != b->diagram)
        return a->diagram < b->diagram ? -1 : 1;
    return (int)a->homology - (int)b->homology;
}

static gboolean make_diagrams(Reader *reader, GArray *diagrams, tdafeat_context *context,
                              GError **error)
{
    if (reader->names->len == 0)
        g_ptr_array_add(reader->names, g_strdup(text_file_name(reader->table.file)));
    size_t first = diagrams->len;
    for (size_t i = 0; i < reader->names->len; i++) {
        NamedDiagram added = {0};
        if (!check(context, tdafeat_diagram_new(context, &added.diagram), error))
            return FALSE;
        added.name = g_strdup(reader->names->pdata[i]);
        g_array_append_val(diagrams, added);
    }
    g_array_sort(reader->bars, compare_bars);
    g_autoptr(GArray) pairs = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < reader->bars->len; i++) {
        const Bar *bar = &g_array_index(reader->bars, Bar, i);
        g_array_append_vals(pairs, bar->ends, 2);
        if (i + 1 < reader->bars->len && compare_bars(bar, bar + 1) == 0)
            continue;
        if (!check(context,
                   tdafeat_diagram_set_bars(diagrams_at(diagrams, first + bar->diagram)->diagram,
                                            bar->homology, &g_array_index(pairs, double, 0),
                                            pairs->len / 2),
                   error))
            return FALSE;
        g_array_set_size(pairs, 0);
    }
    return TRUE;
}

gboolean diagrams_read(GArray *diagrams, const char *path, const DiagramOptions *options,
                       tdafeat_context *context, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) positions = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(Bar));
    Reader reader = {
        .decimal = DECIMAL_EITHER, .names = names, .positions = positions, .bars = bars};
    gboolean ok = read_bars(&reader, path, options, error) &&
                  make_diagrams(&reader, diagrams, context, error);
    table_clear(&reader.table);
    return ok;
}

GArray *diagrams_dimensions(const GArray *diagrams)
{
    GArray *dimensions = g_array_new(FALSE, TRUE, sizeof(size_t));
    for (size_t homology = 0; homology <= TDAFEAT_MAX_HOMOLOGY; homology++)
        for (size_t i = 0; i < diagrams->len; i++)
            if (tdafeat_diagram_count(diagrams_at(diagrams, i)->diagram, homology) > 0) {
                g_array_append_val(dimensions, homology);
                break;
            }
    return g_array_set_size(dimensions, MAX(dimensions->len, 1));
}
