/* Chooses between sliding and starting afresh. */
#include "rips/slider.h"

#include <math.h>

#include "rips/inputs.h"
#include "rips/route.h"
#include "rips/tracker.h"

enum {
    HIGHEST_TRACKED_HOMOLOGY = 2, /* see matching.h */
    /* Beyond this a matrix of keys costs more than tracking saves, where lists could serve. */
    LARGEST_TRACKED_SPARSE = 16384,
    /* What a diagram from scratch costs, in steps: a share of the window, smaller if few edges need
     * classifying, and next to nothing if few need listing. Starting to track costs more. */
    WINDOW_PER_SCRATCH = 16,
    WINDOW_PER_EASY_SCRATCH = 64,
    PAIRS_PER_EASY_EDGE = 16,
    STEPS_PER_SPARSE_SCRATCH = 4,
    WINDOW_PER_START = 8,
    LEDGER_BYTES_PER_POINT = 6000
};

struct tdf_slider {
    tdafeat_context *context;
    tdf_rips_options options;
    tdf_ring ring;
    bool last_is_provisional;
    uint64_t last_diagram_end; /* 0 before the first */
    size_t expected_stride;
    size_t expected_diagrams;
    bool has_tracker;
    bool tracker_is_valid;
    tdf_tracker tracker;
    double *window_copy;
};

static bool may_be_sparse(const tdf_rips_options *options, size_t window)
{
    return window > LARGEST_TRACKED_SPARSE &&
           (options->max_homology == 0 || isfinite(options->threshold));
}

static bool can_track(const tdf_rips_options *options, size_t window)
{
    return options->max_homology <= HIGHEST_TRACKED_HOMOLOGY && window <= TDF_DENSE_MAX_POINTS &&
           !may_be_sparse(options, window);
}

size_t tdf_slider_memory(const tdf_rips_options *options, size_t window, size_t n_coordinates)
{
    size_t n_slots = tdf_size_sum(window, TDF_BLOCK);
    size_t per_slot = tdf_size_product(n_coordinates, 4 * sizeof(double));
    per_slot = tdf_size_sum(per_slot, LEDGER_BYTES_PER_POINT);
    if (!may_be_sparse(options, window))
        per_slot = tdf_size_sum(per_slot, tdf_size_product(n_slots, 5));
    return tdf_size_product(n_slots, per_slot);
}

tdafeat_status tdf_slider_new(tdafeat_context *context, const tdf_rips_options *options,
                              size_t window, size_t n_coordinates, tdf_slider **out)
{
    tdf_slider *slider = tdf_allocate_zeroed(context, 1, sizeof *slider);
    *out = NULL;
    if (!slider)
        return TDAFEAT_ERR_MEMORY;
    slider->context = context;
    slider->options = *options;
    tdf_slider_expect(slider, 1, SIZE_MAX);
    if (tdf_ring_init(&slider->ring, context, window, n_coordinates) == TDAFEAT_OK)
        slider->window_copy =
            tdf_allocate(context, tdf_size_product(window, n_coordinates), sizeof(double));
    if (!slider->window_copy) {
        tdf_slider_free(slider);
        return TDAFEAT_ERR_MEMORY;
    }
    *out = slider;
    return TDAFEAT_OK;
}

static void drop_tracker(tdf_slider *slider)
{
    if (slider->has_tracker)
        tdf_tracker_release(&slider->tracker);
    slider->has_tracker = slider->tracker_is_valid = false;
}

void tdf_slider_free(tdf_slider *slider)
{
    if (!slider)
        return;
    drop_tracker(slider);
    tdf_ring_release(&slider->ring, slider->context);
    tdf_release(slider->context, slider->window_copy);
    tdf_release(slider->context, slider);
}

void tdf_slider_expect(tdf_slider *slider, size_t stride, size_t n_diagrams)
{
    slider->expected_stride = stride;
    slider->expected_diagrams = n_diagrams;
}

void tdf_slider_reset(tdf_slider *slider)
{
    tdf_ring_rewind(&slider->ring, 0);
    slider->last_is_provisional = slider->tracker_is_valid = false;
    slider->last_diagram_end = 0;
}

void tdf_slider_push(tdf_slider *slider, const double *point)
{
    tdf_ring_push(&slider->ring, point);
    slider->last_is_provisional = false;
}

void tdf_slider_push_provisional(tdf_slider *slider, const double *point)
{
    tdf_ring_push(&slider->ring, point);
    slider->last_is_provisional = true;
}

void tdf_slider_retract(tdf_slider *slider)
{
    tdf_ring_rewind(&slider->ring, slider->ring.end - 1);
    slider->last_is_provisional = false;
    slider->tracker_is_valid &= slider->tracker.n_taken <= slider->ring.end;
}

static tdafeat_status diagram_from_scratch(tdf_slider *slider, tdafeat_diagram *diagram)
{
    const tdf_ring *ring = &slider->ring;
    size_t count = ring->end - tdf_ring_start(ring), d = ring->n_coordinates;
    for (size_t i = 0; i < count; i++)
        memcpy(slider->window_copy + i * d, tdf_ring_point(ring, tdf_ring_start(ring) + i),
               d * sizeof(double));
    tdf_landmarks every_point = {0};
    TDF_TRY(tdf_points_diagram(slider->context, &slider->options, slider->window_copy, count, d,
                               &every_point, diagram));
    for (size_t dimension = 0; dimension < diagram->barcodes.count; dimension++)
        diagram->barcodes.items[dimension].edges.count = 0;
    return TDAFEAT_OK;
}

static tdafeat_status diagram_by_tracking(tdf_slider *slider, tdf_extent extent,
                                          tdafeat_diagram *diagram)
{
    tdf_tracker *tracker = &slider->tracker;
    uint64_t n_firm = slider->ring.end - slider->last_is_provisional;
    if (!slider->has_tracker) {
        slider->has_tracker = true;
        TDF_TRY(tdf_tracker_init(tracker, slider->context, &slider->options, &slider->ring));
    }
    if (!slider->tracker_is_valid || !tdf_tracker_can_follow(tracker, n_firm))
        TDF_TRY(tdf_tracker_restart(tracker, n_firm));
    slider->tracker_is_valid = true;
    TDF_TRY(tdf_tracker_diagram(tracker, n_firm, diagram));
    tdf_bar_units units = {.squared = tdf_space_is_squared(&tracker->space), .extent = extent};
    return tdf_finish_bars(slider->context, &slider->options, units, diagram);
}

size_t tdf_slider_scratch_cost(const tdf_rips_options *options, size_t window)
{
    return 2 + window / (options->max_homology == 0 ? WINDOW_PER_EASY_SCRATCH : WINDOW_PER_SCRATCH);
}

/* A threshold makes starting afresh cheaper, as far as it leaves edges out. */
static size_t present_scratch_cost(const tdf_slider *slider)
{
    const tdf_ring *ring = &slider->ring;
    size_t cost = tdf_slider_scratch_cost(&slider->options, ring->window);
    if (!isfinite(slider->options.threshold))
        return cost;
    tdf_space recent = {.count = ring->end - tdf_ring_start(ring),
                        .metric = slider->options.metric,
                        .n_coordinates = ring->n_coordinates,
                        .points = ring->points};
    double limit = tdf_space_measure_limit(&recent, slider->options.threshold);
    if (tdf_route_suits_lists(&recent, limit))
        return STEPS_PER_SPARSE_SCRATCH;
    bool is_easy = tdf_route_edge_share(&recent, limit) * PAIRS_PER_EASY_EDGE < 1.0;
    return is_easy ? 2 + ring->window / WINDOW_PER_EASY_SCRATCH : cost;
}

/* The next step is taken to be as long as the last. */
static bool tracking_pays(const tdf_slider *slider)
{
    const tdf_ring *ring = &slider->ring;
    uint64_t last = slider->last_diagram_end;
    uint64_t steps = last == 0 ? slider->expected_stride : ring->end > last ? ring->end - last : 0;
    if (steps <= 1 && slider->tracker_is_valid)
        return true;
    size_t scratch = present_scratch_cost(slider);
    if (steps >= scratch)
        return false;
    size_t saving = tdf_size_product(scratch - steps, slider->expected_diagrams - 1);
    return slider->tracker_is_valid || saving > ring->window / WINDOW_PER_START;
}

tdafeat_status tdf_slider_diagram(tdf_slider *slider, tdafeat_diagram *diagram)
{
    tdf_extent extent = tdf_ring_extent(&slider->ring);
    bool tracks = can_track(&slider->options, slider->ring.window) && tracking_pays(slider) &&
                  tdf_extent_exponent(extent) == 0;
    slider->tracker_is_valid &= tracks;
    slider->last_diagram_end = slider->ring.end;
    tdafeat_status status = tracks ? diagram_by_tracking(slider, extent, diagram)
                                   : diagram_from_scratch(slider, diagram);
    if (status != TDAFEAT_OK) {
        drop_tracker(slider);
        tdafeat_diagram_clear(diagram);
    }
    return status;
}
