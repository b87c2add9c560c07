#include "core/diagram.h"

#include <math.h>
#include <string.h>

#include "core/sort.h"

TDF_DEFINE_SORT(sort_bars, tdf_bar, tdf_bar_before)

bool tdf_bars_are_sorted(const tdf_bar *bars, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (tdf_bar_before(&bars[i], &bars[i - 1]))
            return false;
    return true;
}

enum {
    FEW_BARS = 24,
    MOST_TO_DEAL = 1024
};

/* Deals the bars into buckets by birth, or by death if they share one birth, which leaves so little
 * to compare that it is several times faster than quicksort. False if they have no spread. */
static bool deal_bars(tdf_bar *bars, size_t count)
{
    tdf_bar hand[MOST_TO_DEAL], low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        hand[i] = bars[i];
        double birth = bars[i].birth, death = bars[i].death < INFINITY ? bars[i].death : birth;
        low =
            (tdf_bar){low.birth < birth ? low.birth : birth, low.death < death ? low.death : death};
        high = (tdf_bar){high.birth > birth ? high.birth : birth,
                         high.death > death ? high.death : death};
    }
    bool by_birth = low.birth < high.birth;
    double last = (double)(2 * count - 1), origin = by_birth ? low.birth : low.death;
    double density = last / ((by_birth ? high.birth : high.death) - origin);
    if (!(density > 0 && density < INFINITY))
        return false;
    uint16_t bucket_of[MOST_TO_DEAL], starts[2 * MOST_TO_DEAL];
    memset(starts, 0, 2 * count * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        double place = ((by_birth ? bars[i].birth : bars[i].death) - origin) * density;
        starts[bucket_of[i] = (uint16_t)(place < last ? place : last)]++;
    }
    for (size_t bucket = 0, end = 0; bucket < 2 * count; bucket++)
        starts[bucket] = (uint16_t)(end += starts[bucket]);
    for (size_t i = 0; i < count; i++)
        bars[--starts[bucket_of[i]]] = hand[i];
    for (size_t bucket = 2 * count, end = count; bucket-- > 0; end = starts[bucket])
        if (end - starts[bucket] > FEW_BARS)
            sort_bars(bars + starts[bucket], end - starts[bucket]);
    sort_bars_by_insertion(bars, count);
    return true;
}

/* Moves the bars that are before the middle one to the front, with no branch to mispredict. */
static size_t split_bars(tdf_bar *bars, size_t count)
{
    tdf_bar sample[15];
    for (size_t i = 0; i < 15; i++)
        sample[i] = bars[i * (count / 15)];
    sort_bars_by_insertion(sample, 15);
    tdf_bar pivot = sample[7];
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        tdf_bar bar = bars[i];
        bars[i] = bars[before];
        bars[before] = bar;
        before += (size_t)(bar.birth < pivot.birth) |
                  ((size_t)(bar.birth == pivot.birth) & (size_t)(bar.death < pivot.death));
    }
    return before;
}

void tdf_sort_bars(tdf_bar *bars, size_t count)
{
    if (tdf_bars_are_sorted(bars, count))
        return;
    size_t before = count > MOST_TO_DEAL ? split_bars(bars, count) : 0;
    if (before > count / 8 && count - before > count / 8) {
        tdf_sort_bars(bars, before);
        tdf_sort_bars(bars + before, count - before);
        return;
    }
    if (count <= FEW_BARS || count > MOST_TO_DEAL || !deal_bars(bars, count))
        sort_bars(bars, count);
}

tdafeat_status tdafeat_diagram_new(tdafeat_context *context, tdafeat_diagram **out)
{
    *out = tdf_allocate_zeroed(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    (*out)->context = context;
    return TDAFEAT_OK;
}

void tdafeat_diagram_free(tdafeat_diagram *diagram)
{
    if (!diagram)
        return;
    for (size_t i = 0; i < diagram->barcodes.capacity; i++) {
        tdf_release(diagram->context, diagram->barcodes.items[i].bars.items);
        tdf_release(diagram->context, diagram->barcodes.items[i].edges.items);
    }
    tdf_release(diagram->context, diagram->barcodes.items);
    tdf_release(diagram->context, diagram);
}

void tdafeat_diagram_clear(tdafeat_diagram *diagram)
{
    for (size_t i = 0; i < diagram->barcodes.count; i++) {
        diagram->barcodes.items[i].bars.count = 0;
        diagram->barcodes.items[i].edges.count = 0;
    }
    diagram->barcodes.count = 0;
}

tdafeat_status tdf_diagram_extend(tdafeat_diagram *diagram, size_t n_dimensions)
{
    size_t initialised = diagram->barcodes.capacity;
    TDF_TRY(TDF_RESERVE(diagram->context, diagram->barcodes, n_dimensions));
    for (size_t i = initialised; i < diagram->barcodes.capacity; i++)
        diagram->barcodes.items[i] = (tdf_barcode){0};
    diagram->barcodes.count = tdf_max_size(diagram->barcodes.count, n_dimensions);
    return TDAFEAT_OK;
}

static tdafeat_status check_bars(tdafeat_context *context, const double *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        double birth = pairs[2 * i], death = pairs[2 * i + 1];
        if (!isfinite(birth) || isnan(death))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE,
                            "bar %zu is (%g, %g): a birth must be finite, and a death a number", i,
                            birth, death);
        if (death < birth)
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "bar %zu has its death (%g) before its birth (%g)", i, death, birth);
    }
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_diagram_set_bars(tdafeat_diagram *diagram, size_t homology,
                                        const double *pairs, size_t count)
{
    tdafeat_context *context = diagram->context;
    if (homology > TDAFEAT_MAX_HOMOLOGY)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT,
                        "the homology dimension %zu is above the limit of %d", homology,
                        TDAFEAT_MAX_HOMOLOGY);
    TDF_TRY(check_bars(context, pairs, count));
    TDF_TRY(tdf_diagram_extend(diagram, homology + 1));
    tdf_barcode *barcode = &diagram->barcodes.items[homology];
    TDF_TRY(TDF_RESERVE(context, barcode->bars, count));
    if (count > 0)
        memmove(barcode->bars.items, pairs, count * sizeof(tdf_bar));
    barcode->bars.count = count;
    barcode->edges.count = 0;
    tdf_sort_bars(barcode->bars.items, count);
    return TDAFEAT_OK;
}

size_t tdafeat_diagram_dimensions(const tdafeat_diagram *diagram)
{
    return diagram->barcodes.count;
}

size_t tdafeat_diagram_count(const tdafeat_diagram *diagram, size_t homology)
{
    return homology < diagram->barcodes.count ? diagram->barcodes.items[homology].bars.count : 0;
}

const double *tdafeat_diagram_bars(const tdafeat_diagram *diagram, size_t homology)
{
    if (homology >= diagram->barcodes.count)
        return NULL;
    return (const double *)diagram->barcodes.items[homology].bars.items;
}

const size_t *tdafeat_diagram_edges(const tdafeat_diagram *diagram, size_t homology)
{
    if (homology >= diagram->barcodes.count || diagram->barcodes.items[homology].edges.count == 0)
        return NULL;
    return (const size_t *)diagram->barcodes.items[homology].edges.items;
}
