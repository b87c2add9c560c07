#include <tdafeat/sublevel.h>

#include "core/diagram.h"
#include "core/noise_floor.h"
#include "descriptors/elementary.h"

struct tdafeat_sublevel {
    tdafeat_context *context;
    double noise_floor;
    TDF_ARRAY(double) turns;
};

tdafeat_status tdafeat_sublevel_new(tdafeat_context *context, tdafeat_sublevel **out)
{
    *out = tdf_allocate(context, 1, sizeof **out);
    if (!*out)
        return TDAFEAT_ERR_MEMORY;
    **out = (tdafeat_sublevel){.context = context, .noise_floor = TDAFEAT_NOISE_FLOOR_AUTO};
    return TDAFEAT_OK;
}

void tdafeat_sublevel_free(tdafeat_sublevel *sublevel)
{
    if (!sublevel)
        return;
    tdf_release(sublevel->context, sublevel->turns.items);
    tdf_release(sublevel->context, sublevel);
}

tdafeat_status tdafeat_sublevel_set_noise_floor(tdafeat_sublevel *sublevel, double lifetime)
{
    return tdf_set_noise_floor(sublevel->context, &sublevel->noise_floor, lifetime);
}

static tdafeat_status find_floor(const tdafeat_sublevel *sublevel, const double *series,
                                 size_t length, double *out)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < length; i++) {
        if (!isfinite(series[i]))
            return tdf_fail(sublevel->context, TDAFEAT_ERR_NOT_FINITE,
                            "sample %zu is %g, not a finite number", i, series[i]);
        low = tdf_lesser(low, series[i]);
        high = tdf_greater(high, series[i]);
    }
    if (high - low == INFINITY)
        return tdf_fail(sublevel->context, TDAFEAT_ERR_NOT_FINITE,
                        "the range of the series overflows: scale it down");
    *out = tdf_noise_floor(sublevel->noise_floor, high - low, tdf_greater(-low, high));
    return TDAFEAT_OK;
}

/* Writes the peaks and valleys in turn, between two walls of infinite height, and counts them. */
static size_t find_turns(const double *series, size_t length, double *turns)
{
    size_t last = 1;
    turns[0] = INFINITY;
    turns[1] = series[0] + 0.0; /* no negative zero */
    for (size_t i = 1; i < length; i++) {
        last += (series[i] > series[i - 1]) == last % 2;
        turns[last] = series[i] + 0.0;
    }
    last += last % 2;
    turns[last] = INFINITY;
    return last + 1;
}

/* A swing that lies within the swings on both sides is a bar, and the series without it has the
 * same other bars. Removing such swings leaves the deepest valley alone between the walls. */
static size_t pair_turns(double *turns, size_t n_turns, double noise_floor, tdf_bar *bars)
{
    size_t n_bars = 0, n_open = 0;
    for (size_t i = 0; i < n_turns; i++) {
        double next = turns[i];
        for (bool peak = i % 2 == 0; n_open >= 3; n_open -= 2) {
            const double *open = turns + n_open - 3;
            tdf_bar inner = peak ? (tdf_bar){open[2], open[1]} : (tdf_bar){open[1], open[2]};
            tdf_bar outer = peak ? (tdf_bar){open[0], next} : (tdf_bar){next, open[0]};
            if (inner.birth < outer.birth || inner.death > outer.death)
                break;
            bars[n_bars] = inner;
            n_bars += inner.death - inner.birth > noise_floor;
        }
        turns[n_open++] = next;
    }
    bars[n_bars] = (tdf_bar){turns[1], INFINITY};
    return n_bars + 1;
}

static tdafeat_status find_bars(tdafeat_sublevel *sublevel, const double *series, size_t length,
                                tdafeat_diagram *diagram)
{
    if (length == 0)
        return tdf_fail(sublevel->context, TDAFEAT_ERR_TOO_SHORT, "the series has no samples");
    double noise_floor = 0;
    TDF_TRY(find_floor(sublevel, series, length, &noise_floor));
    TDF_TRY(TDF_RESERVE(sublevel->context, sublevel->turns, tdf_size_sum(length, 2)));
    size_t n_turns = find_turns(series, length, sublevel->turns.items);
    TDF_TRY(tdf_diagram_extend(diagram, 1));
    tdf_barcode *h0 = &diagram->barcodes.items[0];
    TDF_TRY(TDF_RESERVE(diagram->context, h0->bars, n_turns / 2));
    h0->bars.count = pair_turns(sublevel->turns.items, n_turns, noise_floor, h0->bars.items);
    tdf_sort_bars(h0->bars.items, h0->bars.count);
    return TDAFEAT_OK;
}

tdafeat_status tdafeat_sublevel_series(tdafeat_sublevel *sublevel, const double *series,
                                       size_t length, tdafeat_diagram *diagram)
{
    tdafeat_diagram_clear(diagram);
    tdafeat_status status = find_bars(sublevel, series, length, diagram);
    if (status != TDAFEAT_OK)
        tdafeat_diagram_clear(diagram);
    return status;
}
