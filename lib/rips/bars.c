#include "rips/bars.h"

#include <math.h>

#include "core/noise_floor.h"
#include "core/sort.h"

void tdf_extent_include(tdf_extent *extent, double low, double high)
{
    extent->widest = fmax(extent->widest, high - low);
    extent->largest = fmax(extent->largest, fmax(fabs(low), fabs(high)));
}

int tdf_extent_exponent(tdf_extent extent)
{
    bool is_safe = extent.largest == 0.0 || (extent.largest > 0x1p-400 && extent.largest < 0x1p480);
    return is_safe ? 0 : ilogb(extent.largest);
}

static double noise_floor(const tdf_rips_options *options, const tdf_bar_units *units)
{
    double floor =
        tdf_noise_floor(options->noise_floor, units->extent.widest, units->extent.largest);
    return options->noise_floor == TDAFEAT_NOISE_FLOOR_AUTO ? ldexp(floor, units->exponent) : floor;
}

static bool convert_to_lengths(tdf_barcode *barcode, const tdf_bar_units *units)
{
    double *values = (double *)barcode->bars.items;
    size_t count = 2 * barcode->bars.count;
    if (units->squared)
        for (size_t i = 0; i < count; i++)
            values[i] = sqrt(values[i]);
    for (size_t i = 0; units->exponent != 0 && i < count; i++) {
        bool was_finite = isfinite(values[i]);
        values[i] = ldexp(values[i], units->exponent);
        if (was_finite && !isfinite(values[i]))
            return false;
    }
    return true;
}

static void drop_noise(tdf_barcode *barcode, double floor)
{
    tdf_bar *bars = barcode->bars.items;
    size_t count = barcode->bars.count, kept = 0;
    while (kept < count && bars[kept].death - bars[kept].birth > floor)
        kept++;
    for (size_t i = kept, has_edges = barcode->edges.count > 0; i < count; i++) {
        bool is_kept = bars[i].death - bars[i].birth > floor;
        bars[kept] = bars[i];
        if (has_edges)
            barcode->edges.items[kept] = barcode->edges.items[i];
        kept += is_kept;
    }
    barcode->bars.count = kept;
    barcode->edges.count = tdf_min_size(barcode->edges.count, kept);
}

static void renumber(size_t ends[2], const size_t *origins)
{
    if (ends[0] == TDAFEAT_NO_POINT)
        return;
    size_t a = origins[ends[0]], b = origins[ends[1]];
    ends[0] = tdf_min_size(a, b);
    ends[1] = tdf_max_size(a, b);
}

typedef struct bar_with_edges {
    tdf_bar bar;
    tdf_bar_edges edges;
} bar_with_edges;

static inline bool comes_before(const bar_with_edges *a, const bar_with_edges *b)
{
    return tdf_bar_before(&a->bar, &b->bar);
}

TDF_DEFINE_SORT(sort_with_edges, bar_with_edges, comes_before)

static tdafeat_status sort_barcode(tdafeat_context *context, tdf_barcode *barcode)
{
    size_t count = barcode->bars.count;
    if (barcode->edges.count == 0 || tdf_bars_are_sorted(barcode->bars.items, count)) {
        tdf_sort_bars(barcode->bars.items, count);
        return TDAFEAT_OK;
    }
    bar_with_edges *both = tdf_allocate(context, count, sizeof *both);
    if (!both)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < count; i++)
        both[i] = (bar_with_edges){barcode->bars.items[i], barcode->edges.items[i]};
    sort_with_edges(both, count);
    for (size_t i = 0; i < count; i++) {
        barcode->bars.items[i] = both[i].bar;
        barcode->edges.items[i] = both[i].edges;
    }
    tdf_release(context, both);
    return TDAFEAT_OK;
}

tdafeat_status tdf_finish_bars(tdafeat_context *context, const tdf_rips_options *options,
                               tdf_bar_units units, tdafeat_diagram *diagram)
{
    double floor = noise_floor(options, &units);
    for (size_t dimension = 0; dimension < diagram->barcodes.count; dimension++) {
        tdf_barcode *barcode = &diagram->barcodes.items[dimension];
        if (!convert_to_lengths(barcode, &units))
            return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE,
                            "the points are so far apart that a distance overflows");
        drop_noise(barcode, floor);
        for (size_t i = 0; units.origins && i < barcode->edges.count; i++) {
            renumber(barcode->edges.items[i].birth, units.origins);
            renumber(barcode->edges.items[i].death, units.origins);
        }
        TDF_TRY(sort_barcode(context, barcode));
    }
    return TDAFEAT_OK;
}
