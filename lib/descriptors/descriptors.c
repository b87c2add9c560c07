#include <tdafeat/descriptors.h>

#include <locale.h>
#include <math.h>
#include <string.h>

#include "descriptors/syntax.h"

enum {
    MAX_ITEMS = 1000,
    MAX_COLUMNS = 1000000
};

struct tdafeat_descriptors {
    tdafeat_context *context;
    TDF_ARRAY(tdf_descriptor) list;
    TDF_ARRAY(tdf_column_name) names;
    TDF_ARRAY(size_t) lags;
    tdf_bars bars, earlier;
};

static size_t width_of(const tdf_descriptor *descriptor)
{
    return tdf_size_product(descriptor->n_rows, descriptor->n_points);
}

/* Where `lag` stands among the lags, or belongs. */
static size_t find_lag(const tdafeat_descriptors *descriptors, size_t lag)
{
    size_t place = 0;
    while (place < descriptors->lags.count && descriptors->lags.items[place] < lag)
        place++;
    return place;
}

static tdafeat_status add_lag(tdafeat_descriptors *descriptors, size_t lag)
{
    size_t place = find_lag(descriptors, lag), n_after = descriptors->lags.count - place;
    if (n_after > 0 && descriptors->lags.items[place] == lag)
        return TDAFEAT_OK;
    TDF_TRY(TDF_APPEND(descriptors->context, descriptors->lags, lag));
    size_t *slot = descriptors->lags.items + place;
    memmove(slot + 1, slot, n_after * sizeof *slot);
    *slot = lag;
    return TDAFEAT_OK;
}

/* Two items share a name only if they share their first. */
static tdafeat_status add_names(tdafeat_descriptors *descriptors, const tdf_descriptor *added)
{
    tdafeat_context *context = descriptors->context;
    size_t n_columns = tdf_size_sum(descriptors->names.count, width_of(added));
    if (n_columns > MAX_COLUMNS)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "there would be more than %d columns",
                        MAX_COLUMNS);
    TDF_TRY(TDF_RESERVE(context, descriptors->names, n_columns));
    tdf_column_name *first = descriptors->names.items + descriptors->names.count;
    tdf_name_columns(added, first);
    const tdf_descriptor *item = descriptors->list.items;
    for (tdf_column_name *name = descriptors->names.items; name < first; name += width_of(item++))
        if (strcmp(name->text, first->text) == 0)
            return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the column %s would come twice",
                            first->text);
    descriptors->names.count = n_columns;
    return TDAFEAT_OK;
}

static tdafeat_status add_item(tdafeat_descriptors *descriptors, const char *text, size_t length)
{
    tdafeat_context *context = descriptors->context;
    if (descriptors->list.count == MAX_ITEMS)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "a list holds at most %d descriptors",
                        MAX_ITEMS);
    TDF_TRY(TDF_APPEND(context, descriptors->list, ((tdf_descriptor){.n_rows = 1, .n_points = 1})));
    tdf_descriptor *item = &descriptors->list.items[descriptors->list.count - 1];
    tdafeat_status status = tdf_parse_descriptor(context, text, length, item);
    if (status == TDAFEAT_OK && item->entry->prepare)
        status = item->entry->prepare(context, item);
    if (status == TDAFEAT_OK)
        status = add_names(descriptors, item);
    if (status == TDAFEAT_OK && item->lag > 0)
        status = add_lag(descriptors, item->lag);
    if (status == TDAFEAT_ERR_ARGUMENT && item->entry)
        tdf_set_message(context, "descriptor %s: %s", item->entry->usage, context->message);
    return status;
}

static tdafeat_status add_items(tdafeat_descriptors *descriptors, const char *list)
{
    for (;;) {
        size_t length = strcspn(list, ",");
        TDF_TRY(add_item(descriptors, list, length));
        if (list[length] == '\0')
            return TDAFEAT_OK;
        list += length + 1;
    }
}

static tdafeat_status add_items_in_c_locale(tdafeat_descriptors *descriptors, const char *list)
{
    locale_t c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!c_locale)
        return tdf_fail(descriptors->context, TDAFEAT_ERR_MEMORY, "out of memory for a locale");
    locale_t host_locale = uselocale(c_locale);
    tdafeat_status status = add_items(descriptors, list);
    uselocale(host_locale);
    freelocale(c_locale);
    return status;
}

tdafeat_status tdafeat_descriptors_new(tdafeat_context *context, const char *list,
                                       tdafeat_descriptors **out)
{
    *out = NULL;
    if (!list)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "the list of descriptors is NULL");
    tdafeat_descriptors *descriptors = tdf_allocate(context, 1, sizeof *descriptors);
    if (!descriptors)
        return TDAFEAT_ERR_MEMORY;
    *descriptors = (tdafeat_descriptors){
        .context = context, .bars = tdf_bars_make(context), .earlier = tdf_bars_make(context)};
    tdafeat_status status = add_items_in_c_locale(descriptors, list);
    if (status == TDAFEAT_OK)
        *out = descriptors;
    else
        tdafeat_descriptors_free(descriptors);
    return status;
}

void tdafeat_descriptors_free(tdafeat_descriptors *descriptors)
{
    if (!descriptors)
        return;
    for (size_t i = 0; i < descriptors->list.count; i++) {
        tdafeat_vectorizer_free(descriptors->list.items[i].vectorizer);
        tdafeat_distance_free(descriptors->list.items[i].distance);
    }
    tdf_bars_release(&descriptors->bars);
    tdf_bars_release(&descriptors->earlier);
    tdf_release(descriptors->context, descriptors->list.items);
    tdf_release(descriptors->context, descriptors->names.items);
    tdf_release(descriptors->context, descriptors->lags.items);
    tdf_release(descriptors->context, descriptors);
}

tdafeat_status tdafeat_descriptors_set_threshold(tdafeat_descriptors *descriptors, double threshold)
{
    TDF_TRY(tdf_bars_set_threshold(&descriptors->bars, threshold));
    return tdf_bars_set_threshold(&descriptors->earlier, threshold);
}

size_t tdafeat_descriptors_columns(const tdafeat_descriptors *descriptors)
{
    return descriptors->names.count;
}

const char *tdafeat_descriptors_column_name(const tdafeat_descriptors *descriptors, size_t column)
{
    return column < descriptors->names.count ? descriptors->names.items[column].text : NULL;
}

const size_t *tdafeat_descriptors_lags(const tdafeat_descriptors *descriptors, size_t *count)
{
    *count = descriptors->lags.count;
    return descriptors->lags.items;
}

static tdafeat_status read_earlier(tdafeat_descriptors *descriptors,
                                   const tdafeat_diagram *const *earlier, size_t lag,
                                   size_t homology)
{
    const tdafeat_diagram *diagram = earlier ? earlier[find_lag(descriptors, lag)] : NULL;
    if (!diagram)
        return tdf_fail(descriptors->context, TDAFEAT_ERR_ARGUMENT,
                        "a distance needs a second diagram, the one at lag %zu", lag);
    return tdf_bars_read(&descriptors->earlier, diagram, homology);
}

tdafeat_status tdafeat_descriptors_apply(tdafeat_descriptors *descriptors,
                                         const tdafeat_diagram *diagram,
                                         const tdafeat_diagram *const *earlier, size_t homology,
                                         double *values, size_t capacity)
{
    if (capacity < descriptors->names.count)
        return tdf_fail(descriptors->context, TDAFEAT_ERR_CAPACITY,
                        "the descriptors have %zu columns, but there is room for %zu",
                        descriptors->names.count, capacity);
    const tdf_bars *bars = &descriptors->bars;
    TDF_TRY(tdf_bars_read(&descriptors->bars, diagram, homology));
    for (size_t i = 0, column = 0; i < descriptors->list.count; i++) {
        const tdf_descriptor *item = &descriptors->list.items[i];
        if (item->entry->value) {
            values[column] = item->entry->value(bars, item->arguments);
            if (!isfinite(values[column]))
                return tdf_fail(descriptors->context, TDAFEAT_ERR_NOT_FINITE,
                                "the H%zu %s overflows: scale the data down", homology,
                                descriptors->names.items[column].text);
        } else {
            if (item->lag > 0)
                TDF_TRY(read_earlier(descriptors, earlier, item->lag, homology));
            TDF_TRY(item->entry->columns(item, bars, &descriptors->earlier, values + column));
        }
        column += width_of(item);
    }
    return TDAFEAT_OK;
}
