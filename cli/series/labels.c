#include "series/labels.h"

#include "app/error.h"

#include <math.h>

/* Whether the first rows repeat their values in the column, as names do and measurements and
 * serial numbers do not. */
static gboolean has_few_values(const Head *head, size_t column)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < head->rows->len; row++) {
        const HeadCell *cell = head_cell(head, row, column);
        if (cell->kind == CELL_NUMBER && cell->number != floor(cell->number))
            return FALSE;
        g_hash_table_add(seen, cell->text);
    }
    return g_hash_table_size(seen) < head->rows->len;
}

static void add_label(Labels *labels, size_t column, gboolean names_series)
{
    if (labels->count < WATCHED_LABELS)
        labels->items[labels->count++] = (Label){.column = column, .names_series = names_series};
}

static gboolean names_series(const Head *head, size_t index)
{
    const Column *column = &head->columns[index];
    if (column->meaning.role != ROLE_SYMBOL)
        return FALSE;
    /* "id" may number the rows, and "sensor" may be what it measured. */
    if (column->kind == CELL_TEXT)
        return !(column->meaning.loose || names_match(column->name, "id")) ||
               has_few_values(head, index);
    g_autofree char *name = g_ascii_strdown(column->name, -1);
    return (g_str_has_suffix(name, "id") || g_str_has_prefix(name, "sym") ||
            g_str_has_prefix(name, "tick")) &&
           has_few_values(head, index);
}

void labels_init(Labels *labels, const Head *head, const Columns *columns,
                 const SeriesOptions *options)
{
    *labels = (Labels){0};
    for (int rank = 0; rank < 3 && !options->by; rank++) {
        for (size_t i = 0; i < head->width && labels->count < WATCHED_LABELS; i++) {
            if (columns_is_time(columns, i) || columns_is_value(columns, i))
                continue;
            const Column *column = &head->columns[i];
            gboolean named = names_series(head, i);
            if (rank == 0   ? named
                : rank == 1 ? !named && column->kind == CELL_TEXT
                            : !named && column->kind == CELL_NUMBER &&
                                  column->meaning.role < ROLE_OPEN && has_few_values(head, i))
                add_label(labels, i, named);
        }
    }
}

static guint64 hash_of(Span cell)
{
    guint64 hash = 0;
    for (const char *at = cell.start; at < cell.end; at++)
        hash = (hash ^ (guchar)*at) * G_GUINT64_CONSTANT(0x100000001b3);
    return hash;
}

void labels_watch(Labels *labels, const Table *table, gboolean same_time)
{
    for (Label *label = labels->items; label < labels->items + labels->count; label++) {
        guint64 hash = hash_of(cells_at(&table->cells, label->column));
        if (hash == 0) /* an empty cell names nothing */
            continue;
        if (label->previous && hash != label->previous) {
            label->changed_at = label->changed_at ? label->changed_at : table->line;
            label->splits += same_time;
        }
        label->previous = hash;
    }
    labels->rows++;
    labels->same_times += same_time;
}

gboolean labels_check(const Labels *labels, const Table *table, gboolean overlapping,
                      GError **error)
{
    const char *name = text_file_name(table->file);
    for (const Label *label = labels->items; label < labels->items + labels->count; label++) {
        gboolean interleaved =
            4 * labels->same_times > labels->rows && 10 * label->splits >= 9 * labels->same_times;
        if (!label->changed_at || !(label->names_series || interleaved || overlapping))
            continue;
        const char *column_name = table->head.columns[label->column].name;
        g_autofree char *column = table_describe_column(table, label->column);
        g_autofree char *option = *column_name && !strpbrk(column_name, " \"'<>|&;$`()*?\\")
                                      ? g_strdup(column_name)
                                      : g_strdup_printf("%zu", label->column + 1);
        return fail_data(error,
                         "%s holds several series: %s changes at line %zu; split them with --by "
                         "%s, or give --by none if they are one",
                         name, column, label->changed_at, option);
    }
    if (overlapping)
        return fail_data(error,
                         "%s goes over the same times more than once, with other values; split its "
                         "series with --by COLUMN, sort them into one with --by none, or keep the "
                         "rows as they are with --time-column none",
                         name);
    return TRUE;
}
