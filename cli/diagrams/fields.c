#include "diagrams/fields.h"

#include "app/error.h"

#include <math.h>

static gboolean is_among(const char *name, const char *words)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_strv_contains((const char *const *)list, g_strdelimit(g_strstrip(lower), " -", '_'));
}

static Field field_named(const char *name)
{
    if (is_among(name, "dimension dim homology homology_dimension degree h q"))
        return FIELD_DIMENSION;
    if (is_among(name, "birth births birth_time b"))
        return FIELD_BIRTH;
    if (is_among(name, "death deaths death_time d"))
        return FIELD_DEATH;
    gboolean known =
        is_among(name, "_ field lifetime persistence length birth_from birth_to "
                       "death_from death_to note notes comment comments remark remarks");
    return known || !*name ? FIELD_IGNORED : FIELD_UNKNOWN;
}

static gboolean could_be_dimensions(const Head *head, size_t column)
{
    for (size_t row = 0; row < head->rows->len; row++) {
        double value = head_cell(head, row, column)->number;
        if (value < 0 || value > TDAFEAT_MAX_HOMOLOGY || value > floor(value))
            return FALSE;
    }
    return TRUE;
}

static gboolean could_be_bars(const Head *head, size_t column)
{
    for (size_t row = 0; row < head->rows->len; row++)
        if (head_cell(head, row, column + 1)->number < head_cell(head, row, column)->number)
            return FALSE;
    return TRUE;
}

/* Without names, three columns have the dimension first, as ours and GUDHI's do, unless only
 * giotto-tda's order fits. NULL if the numbers cannot tell. */
static const char *usual_names(const Head *head)
{
    if (head->width == 2)
        return "birth,death";
    if (head->width == 4 && could_be_dimensions(head, 1) && !head_is_counter(head, 0))
        return "field,dimension,birth,death";
    if (head->width != 3)
        return NULL;
    gboolean first = could_be_dimensions(head, 0) && could_be_bars(head, 1);
    gboolean last = could_be_dimensions(head, 2) && could_be_bars(head, 0);
    return last && !first ? "birth,death,dimension" : "dimension,birth,death";
}

static GStrv column_names(const Table *table, const DiagramOptions *options, GError **error)
{
    const Head *head = &table->head;
    const char *file = text_file_name(table->file);
    const char *list = options->columns || head->header ? options->columns : usual_names(head);
    if (!list && !head->header) {
        fail_data(error,
                  "%s has %zu column%s and no header; name them, as in --columns birth,death", file,
                  head->width, plural(head->width));
        return NULL;
    }
    g_auto(GStrv) names = list ? g_strsplit(list, ",", -1) : g_new0(char *, head->width + 1);
    for (size_t i = 0; !list && i < head->width; i++)
        names[i] = g_strdup(head->columns[i].name);
    if (g_strv_length(names) != head->width) {
        fail_data(error, "%s has %zu column%s, but --columns names %u", file, head->width,
                  plural(head->width), g_strv_length(names));
        return NULL;
    }
    return g_steal_pointer(&names);
}

/* A column that is not understood may tell several diagrams apart, which must not be merged. */
gboolean fields_find(const Table *table, const DiagramOptions *options, size_t columns[N_FIELDS],
                     GError **error)
{
    const char *file = text_file_name(table->file), *unknown = NULL;
    g_auto(GStrv) names = column_names(table, options, error);
    if (!names)
        return FALSE;
    for (Field field = 0; field < N_FIELDS; field++)
        columns[field] = NO_COLUMN;
    for (size_t i = 0; names[i]; i++) {
        gboolean is_key = options->by && g_ascii_strcasecmp(names[i], options->by) == 0;
        Field field = is_key ? FIELD_KEY : field_named(names[i]);
        if (field == FIELD_UNKNOWN && !unknown)
            unknown = names[i];
        if (field < N_FIELDS && columns[field] != NO_COLUMN)
            return fail_data(error, "%s: columns %zu and %zu mean the same; see --columns", file,
                             columns[field] + 1, i + 1);
        if (field < N_FIELDS)
            columns[field] = i;
    }
    if (columns[FIELD_BIRTH] == NO_COLUMN || columns[FIELD_DEATH] == NO_COLUMN)
        return fail_data(error,
                         "%s has no columns named birth and death. Name its columns with "
                         "--columns, or make a diagram of it with tdafeat diagram",
                         file);
    if (options->by && columns[FIELD_KEY] == NO_COLUMN && !g_str_equal(options->by, "none"))
        return fail_data(error, "%s has no column \"%s\" for --by", file, options->by);
    if (unknown && !options->by)
        return fail_data(error,
                         "%s: the column \"%.60s\" may tell several diagrams apart. Split them "
                         "with vectorize --by, or ignore it with --by none",
                         file, unknown);
    return TRUE;
}

gboolean fields_are_named(const Head *head)
{
    if (head->lines->len == 0)
        return FALSE;
    const HeadLine *last = &g_array_index(head->lines, HeadLine, head->lines->len - 1);
    g_autofree char *text = g_ascii_strdown(last->text, -1);
    return strstr(text, "birth") && strstr(text, "death");
}
