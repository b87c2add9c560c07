/* Each block is computed alone, from its own first full window to the end of the signal. Any set of
 * rows, under either kind of stamp, is then a matter of picking from the same cached blocks. */
#include "app/error.h"
#include "app/progress.h"
#include "study/plan.h"

const char *const METRIC_NAMES[3] = {"euclidean", "manhattan", "chebyshev"};

/* Blocks are in the order of tdafeat_extractor_blocks(). */
static tdafeat_extractor *open_block(const Plan *plan, int metric, size_t block, GError **error)
{
    size_t n_delays, n_windows;
    const size_t *delays = tdafeat_extractor_delays(plan->extractor, &n_delays);
    const size_t *windows = tdafeat_extractor_windows(plan->extractor, &n_windows);
    size_t delay = block / n_windows;
    gboolean sublevel = plan->grid.filtration == TDAFEAT_FILTRATION_SUBLEVEL || delay == n_delays;
    GridOptions grid = plan->grid;
    grid.metric = metric;
    grid.filtration = sublevel ? TDAFEAT_FILTRATION_SUBLEVEL : TDAFEAT_FILTRATION_RIPS;
    grid.delays = (SizeList){delays + (sublevel ? 0 : delay), 1};
    grid.windows = (SizeList){windows + block % n_windows, 1};
    return grid_open(&grid, plan->context, error);
}

/* The saved state of a stream with no samples is a complete record of the options. */
static char *block_path(const Plan *plan, const tdafeat_extractor *block, const double *signal,
                        size_t length, GError **error)
{
    tdafeat_context *context = plan->context;
    g_autoptr(tdafeat_stream) stream = NULL;
    size_t size;
    if (!check(context, tdafeat_stream_new(block, &stream), error) ||
        !check(context, tdafeat_stream_save(stream, NULL, 0, &size), error))
        return NULL;
    g_autofree void *recipe = g_malloc(size);
    if (!check(context, tdafeat_stream_save(stream, recipe, size, &size), error))
        return NULL;
    return cache_path(&plan->cache, recipe, size, signal, length);
}

static gboolean obtain_block(Plan *plan, const tdafeat_extractor *block, const double *signal,
                             size_t length, FeatureTable *rows, GError **error)
{
    rows->n_rows = tdafeat_extractor_max_rows(block, length);
    rows->n_columns = tdafeat_extractor_columns(block);
    g_autofree char *path = block_path(plan, block, signal, length, error);
    if (!path || !feature_table_allocate(plan->context, rows, error))
        return FALSE;
    if (cache_load(&plan->cache, path, rows))
        return TRUE;
    tdafeat_status status = tdafeat_extractor_run(block, signal, length, rows->cells, NULL,
                                                  rows->n_rows, &rows->n_rows);
    return check(plan->context, status, error) && cache_store(&plan->cache, path, rows, error);
}

gboolean topology_compute(Plan *plan, int metric, const double *signal, size_t length,
                          const char *label, FeatureTable *table, GError **error)
{
    table->n_columns = tdafeat_extractor_columns(plan->extractor);
    if (!feature_table_allocate(plan->context, table, error))
        return FALSE;
    size_t n_blocks = tdafeat_extractor_blocks(plan->extractor);
    for (size_t i = 0, column = 0; i < n_blocks; i++) {
        g_autoptr(tdafeat_extractor) block = open_block(plan, metric, i, error);
        if (!block)
            return FALSE;
        g_autofree char *step = g_strdup_printf("%s, block %zu/%zu", label, i + 1, n_blocks);
        progress_start(step);
        /* Where the window of the table's first row starts. */
        size_t start = table->first;
        if (!plan->families.start_stamps)
            start -= tdafeat_extractor_span(block) - 1;
        size_t phase = start % table->stride;
        g_auto(FeatureTable) rows = {0};
        if (!obtain_block(plan, block, signal + phase, length - phase, &rows, error))
            return FALSE;
        const double *cells = rows.cells + start / table->stride * rows.n_columns;
        for (size_t row = 0; row < table->n_rows; row++)
            memcpy(table->cells + row * table->n_columns + column, cells + row * rows.n_columns,
                   rows.n_columns * sizeof *cells);
        column += rows.n_columns;
    }
    return TRUE;
}
