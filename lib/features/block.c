#include "features/block.h"

#include <tdafeat/sublevel.h>

#include "core/diagram.h"
#include "embed/embedding.h"
#include "rips/slider.h"

enum {
    /* A diagram from further back than this many rows is computed again instead of kept. */
    MAX_KEPT_ROWS = 256,
    /* Generous, for all dimensions together and for arrays that grow by doubling. */
    BAR_BYTES_PER_POINT = 4 * sizeof(tdf_bar)
};

/* Follows the signal at the present row, or at one lag behind it. */
typedef struct cursor {
    tdf_slider *slider;
    uint64_t position;        /* of the slider's last point; 0 if it has none */
    uint64_t first_full;      /* the position at which its window first filled */
    bool can_retract;         /* the slider's last call was a push */
    tdafeat_diagram *diagram; /* for a lag whose diagram was not kept */
} cursor;

typedef struct kept_diagram {
    tdafeat_diagram *diagram;
    uint64_t position; /* 0 if it is not valid */
} kept_diagram;

struct tdf_block {
    tdafeat_context context; /* its own, since it may pass from one worker to another */
    const tdafeat_extractor *extractor;
    tdf_block_layout layout;
    tdf_embedding_shape shape;
    tdafeat_descriptors *descriptors;
    tdafeat_sublevel *sublevel;
    double *scratch; /* one point, or one channel's window */
    const size_t *lags;
    size_t n_lags;
    cursor *cursors;                 /* the present, then each lag */
    const tdafeat_diagram **earlier; /* for each lag */
    kept_diagram *kept;              /* a ring of the latest rows' diagrams */
    size_t n_kept;
    size_t expected_rows;
};

static size_t count_kept(const tdafeat_extractor *extractor)
{
    size_t n_lags, n_kept = 1;
    const size_t *lags = tdafeat_descriptors_lags(extractor->descriptors, &n_lags);
    for (size_t i = 0; i < n_lags; i++)
        if (lags[i] % extractor->stride == 0 && lags[i] / extractor->stride <= MAX_KEPT_ROWS)
            n_kept = lags[i] / extractor->stride + 1;
    return n_kept;
}

static size_t count_coordinates(const tdafeat_extractor *extractor)
{
    return tdf_size_product(extractor->prepare.channels, extractor->dimension);
}

size_t tdf_block_memory(const tdafeat_extractor *extractor, size_t index)
{
    tdf_block_layout layout = tdf_extractor_block(extractor, index);
    size_t n_lags;
    tdafeat_descriptors_lags(extractor->descriptors, &n_lags);
    size_t slider = layout.is_sublevel ? 0
                                       : tdf_slider_memory(&extractor->rips, layout.window,
                                                           count_coordinates(extractor));
    /* The descriptors' working memory is like one more diagram. */
    size_t diagrams =
        tdf_size_product(layout.window, (count_kept(extractor) + n_lags + 1) * BAR_BYTES_PER_POINT);
    size_t names = tdafeat_descriptors_columns(extractor->descriptors) * TDAFEAT_COLUMN_NAME_SIZE;
    return tdf_size_sum(tdf_size_sum(tdf_size_product(slider, n_lags + 1), diagrams),
                        sizeof(tdf_block) + names);
}

static void enter(tdf_block *block, const tdafeat_context *caller)
{
    block->context.cancel = caller->cancel;
    block->context.cancel_user = caller->cancel_user;
}

static tdafeat_status leave(const tdf_block *block, tdafeat_context *caller, tdafeat_status status)
{
    return status == TDAFEAT_OK ? status : tdf_fail(caller, status, "%s", block->context.message);
}

static tdafeat_status equip(tdf_block *block)
{
    tdafeat_context *context = &block->context;
    const tdafeat_extractor *extractor = block->extractor;
    bool is_sublevel = block->layout.is_sublevel;
    if (!(block->cursors = tdf_allocate_zeroed(context, block->n_lags + 1, sizeof(cursor))) ||
        !(block->kept = tdf_allocate_zeroed(context, block->n_kept, sizeof(kept_diagram))) ||
        !(block->earlier = tdf_allocate(context, block->n_lags, sizeof *block->earlier)) ||
        !(block->scratch = tdf_allocate(
              context, is_sublevel ? block->layout.window : count_coordinates(extractor),
              sizeof(double))))
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < block->n_kept; i++)
        TDF_TRY(tdafeat_diagram_new(context, &block->kept[i].diagram));
    for (size_t i = 1; i <= block->n_lags; i++)
        TDF_TRY(tdafeat_diagram_new(context, &block->cursors[i].diagram));
    TDF_TRY(tdafeat_descriptors_new(context, extractor->descriptor_list, &block->descriptors));
    if (!is_sublevel)
        return tdafeat_descriptors_set_threshold(block->descriptors, extractor->rips.threshold);
    TDF_TRY(tdafeat_sublevel_new(context, &block->sublevel));
    return tdafeat_sublevel_set_noise_floor(block->sublevel, extractor->rips.noise_floor);
}

tdafeat_status tdf_block_open(tdafeat_context *caller, const tdafeat_extractor *extractor,
                              size_t index, tdf_block **block)
{
    if (*block)
        return TDAFEAT_OK;
    tdf_block *made = tdf_allocate(caller, 1, sizeof *made);
    if (!made)
        return TDAFEAT_ERR_MEMORY;
    tdf_block_layout layout = tdf_extractor_block(extractor, index);
    *made = (tdf_block){.context = {.account = caller->account, .threads = 1, .cpu = caller->cpu},
                        .extractor = extractor,
                        .layout = layout,
                        .shape = {extractor->prepare.channels, extractor->dimension, layout.delay},
                        .n_kept = count_kept(extractor),
                        .expected_rows = SIZE_MAX};
    made->lags = tdafeat_descriptors_lags(extractor->descriptors, &made->n_lags);
    tdafeat_status status = leave(made, caller, equip(made));
    if (status == TDAFEAT_OK)
        *block = made;
    else
        tdf_block_free(made);
    return status;
}

void tdf_block_free(tdf_block *block)
{
    if (!block)
        return;
    for (size_t i = 0; block->cursors && i <= block->n_lags; i++) {
        tdf_slider_free(block->cursors[i].slider);
        tdafeat_diagram_free(block->cursors[i].diagram);
    }
    for (size_t i = 0; block->kept && i < block->n_kept; i++)
        tdafeat_diagram_free(block->kept[i].diagram);
    tdafeat_descriptors_free(block->descriptors);
    tdafeat_sublevel_free(block->sublevel);
    tdf_release(&block->context, block->scratch);
    tdf_release(&block->context, block->earlier);
    tdf_release(&block->context, block->kept);
    tdf_release(&block->context, block->cursors);
    tdf_release(&block->context, block);
}

void tdf_block_expect(tdf_block *block, size_t n_rows)
{
    block->expected_rows = n_rows;
}

static const double *sample_at(const tdf_block *block, tdf_signal signal, uint64_t number)
{
    return signal.values + (size_t)(number - signal.start) * block->shape.channels;
}

static tdafeat_status sublevel_diagram(tdf_block *block, tdf_signal signal, uint64_t position,
                                       tdafeat_diagram *diagram)
{
    size_t window = block->layout.window, channels = block->shape.channels;
    const double *series = sample_at(block, signal, position - window);
    if (channels > 1) {
        for (size_t i = 0; i < window; i++)
            block->scratch[i] = series[i * channels + block->layout.channel];
        series = block->scratch;
    }
    return tdafeat_sublevel_series(block->sublevel, series, window, diagram);
}

static tdafeat_status rips_diagram(tdf_block *block, cursor *at, tdf_signal signal,
                                   uint64_t position, tdafeat_diagram *diagram)
{
    size_t window = block->layout.window, point_span = tdf_point_span(block->shape);
    if (!at->slider) {
        TDF_TRY(tdf_slider_new(&block->context, &block->extractor->rips, window,
                               count_coordinates(block->extractor), &at->slider));
        tdf_slider_expect(at->slider, block->extractor->stride, block->expected_rows);
    }
    if (at->position == 0 || position < at->position || position < at->first_full ||
        position - at->position >= window) {
        tdf_slider_reset(at->slider);
        at->first_full = position;
        at->position = position - window;
    }
    while (at->position < position) {
        at->position++;
        tdf_embed_point(block->shape, sample_at(block, signal, at->position - point_span),
                        block->scratch);
        if (at->position == signal.provisional)
            tdf_slider_push_provisional(at->slider, block->scratch);
        else
            tdf_slider_push(at->slider, block->scratch);
        at->can_retract = true;
    }
    return tdf_slider_diagram(at->slider, diagram);
}

static tdafeat_status compute(tdf_block *block, cursor *at, tdf_signal signal, uint64_t position,
                              tdafeat_diagram *diagram)
{
    if (block->layout.is_sublevel)
        return sublevel_diagram(block, signal, position, diagram);
    return rips_diagram(block, at, signal, position, diagram);
}

static kept_diagram *slot_of(const tdf_block *block, uint64_t position)
{
    if (block->n_kept == 1)
        return block->kept;
    return &block->kept[position / block->extractor->stride % block->n_kept];
}

/* Makes the slot of `position` hold its diagram. */
static tdafeat_status keep_diagram(tdf_block *block, tdf_signal signal, uint64_t position)
{
    kept_diagram *slot = slot_of(block, position);
    if (slot->position != position) {
        slot->position = 0;
        TDF_TRY(compute(block, block->cursors, signal, position, slot->diagram));
        slot->position = position;
    }
    return TDAFEAT_OK;
}

static tdafeat_status find_earlier(tdf_block *block, tdf_signal signal, uint64_t position)
{
    for (size_t i = 0; i < block->n_lags; i++) {
        uint64_t then = position - block->lags[i];
        const kept_diagram *kept = slot_of(block, then);
        cursor *behind = &block->cursors[i + 1];
        block->earlier[i] = kept->position == then ? kept->diagram : behind->diagram;
        if (kept->position != then)
            TDF_TRY(compute(block, behind, signal, then, behind->diagram));
    }
    return TDAFEAT_OK;
}

static tdafeat_status describe(tdf_block *block, tdf_signal signal, uint64_t position, double *row)
{
    const kept_diagram *now = slot_of(block, position);
    TDF_TRY(keep_diagram(block, signal, position));
    TDF_TRY(find_earlier(block, signal, position));
    size_t n_columns = tdafeat_descriptors_columns(block->descriptors);
    for (size_t homology = 0; homology < block->layout.n_homologies; homology++)
        TDF_TRY(tdafeat_descriptors_apply(
            block->descriptors, now->diagram, block->earlier, homology,
            row + block->layout.first_column + homology * n_columns, n_columns));
    return TDAFEAT_OK;
}

tdafeat_status tdf_block_row(tdafeat_context *caller, tdf_block *block, tdf_signal signal,
                             uint64_t position, double *row)
{
    enter(block, caller);
    return leave(block, caller, describe(block, signal, position, row));
}

static tdafeat_status copy_diagram(const tdafeat_diagram *from, tdafeat_diagram *to)
{
    for (size_t homology = 0; homology < tdafeat_diagram_dimensions(from); homology++)
        TDF_TRY(tdafeat_diagram_set_bars(to, homology, tdafeat_diagram_bars(from, homology),
                                         tdafeat_diagram_count(from, homology)));
    return TDAFEAT_OK;
}

tdafeat_status tdf_block_diagram(tdafeat_context *caller, tdf_block *block, tdf_signal signal,
                                 uint64_t position, tdafeat_diagram *diagram)
{
    kept_diagram *now = slot_of(block, position);
    enter(block, caller);
    TDF_TRY(leave(block, caller, keep_diagram(block, signal, position)));
    return copy_diagram(now->diagram, diagram);
}

void tdf_block_rewind(tdf_block *block, uint64_t position)
{
    for (size_t i = 0; block && i < block->n_kept; i++)
        if (block->kept[i].position > position)
            block->kept[i].position = 0;
    for (size_t i = 0; block && i <= block->n_lags; i++) {
        cursor *at = &block->cursors[i];
        if (at->position == position + 1 && at->can_retract) {
            tdf_slider_retract(at->slider);
            at->position = position;
            at->can_retract = false;
        } else if (at->position > position) {
            at->position = 0;
        }
    }
}
