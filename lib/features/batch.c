/* A task is one block over a run of rows, so that its slider stays in cache. The costliest start
 * first, and a block is cut into several runs only as far as the threads need. */
#include "features/batch.h"

#include <math.h>

#include "core/sort.h"
#include "core/threads.h"
#include "rips/slider.h"

enum {
    /* A run worth this many windows from scratch loses little by starting from scratch. */
    LONG_RUN = 64,
    TASKS_PER_THREAD = 8,
    MAX_PROGRESS_WEIGHT = 64
};

/* In the units of row_cost(): about a third of a millisecond, and a few milliseconds. */
static const double COST_WORTH_A_THREAD = 1e4, COST_BETWEEN_POLLS = 1e5;

typedef struct task {
    size_t block;
    size_t first_row; /* within the batch */
    size_t n_rows;
    double row_cost;
    size_t progress_weight; /* of each row */
    bool uses_stream_block;
} task;

typedef struct schedule {
    const tdf_batch *batch;
    size_t threads;
    double total_cost;
    double largest_row_cost;
    size_t total_progress;
    TDF_ARRAY(task) tasks;
} schedule;

tdafeat_status tdf_check_memory(const tdafeat_extractor *extractor, size_t bytes)
{
    tdafeat_context *context = extractor->context;
    size_t limit = tdafeat_context_memory_limit(context);
    if (tdf_size_sum(bytes, tdafeat_context_memory_used(context)) <= limit)
        return TDAFEAT_OK;
    return tdf_fail(context, TDAFEAT_ERR_MEMORY,
                    "out of memory: this grid needs %s %.0f MB, and the memory limit is %.0f MB; "
                    "use smaller or fewer windows (the largest has %zu points)",
                    bytes == SIZE_MAX ? "more than" : "about", ceil((double)bytes / 1e6),
                    ceil((double)limit / 1e6), extractor->windows.largest);
}

/* How many rows cost as much as starting from scratch. */
static size_t rows_per_scratch(const tdafeat_extractor *extractor, tdf_block_layout block)
{
    return block.is_sublevel
               ? 1
               : tdf_slider_scratch_cost(&extractor->rips, block.window) / extractor->stride + 1;
}

/* A rough guess, which only orders and sizes the tasks. */
static double row_cost(const tdafeat_extractor *extractor, tdf_block_layout block)
{
    double window = (double)block.window;
    size_t steps =
        tdf_min_size(extractor->stride, tdf_slider_scratch_cost(&extractor->rips, block.window));
    return block.is_sublevel ? window : window * sqrt(window) * (double)steps;
}

/* Finds the costs, and how many threads the work is worth and the memory allows. */
static tdafeat_status survey(schedule *plan)
{
    const tdf_batch *batch = plan->batch;
    const tdafeat_extractor *extractor = batch->extractor;
    size_t largest_memory = 1;
    for (size_t i = 0; i < tdafeat_extractor_blocks(extractor); i++) {
        double cost = row_cost(extractor, tdf_extractor_block(extractor, i));
        plan->total_cost += cost * (double)batch->n_rows;
        plan->largest_row_cost = fmax(plan->largest_row_cost, cost);
        if (!batch->blocks || !batch->blocks[i])
            largest_memory = tdf_max_size(largest_memory, tdf_block_memory(extractor, i));
    }
    TDF_TRY(tdf_check_memory(extractor, largest_memory));
    size_t room = tdafeat_context_memory_limit(extractor->context) -
                  tdafeat_context_memory_used(extractor->context);
    size_t allowed = tdf_min_size(extractor->context->threads, room / largest_memory);
    plan->threads = (size_t)fmin((double)allowed, 1 + plan->total_cost / COST_WORTH_A_THREAD);
    return TDAFEAT_OK;
}

/* Enough runs to give each thread its part of the block, and more to even out the end. Each adds a
 * start from scratch and shortens that end, and the two balance at about a square root. */
static size_t count_runs(const schedule *plan, double cost, size_t n_scratches)
{
    if (plan->threads == 1)
        return 1;
    double threads = (double)plan->threads * cost / plan->total_cost;
    size_t needed = tdf_min_size((size_t)ceil(threads), n_scratches);
    size_t cheap = tdf_min_size((size_t)ceil(threads * TASKS_PER_THREAD),
                                (size_t)(sqrt((double)n_scratches) / 2));
    return needed == 0 ? 1 : tdf_max_size(needed, cheap / needed * needed);
}

static tdafeat_status add_tasks(schedule *plan, size_t index)
{
    const tdf_batch *batch = plan->batch;
    tdf_block_layout block = tdf_extractor_block(batch->extractor, index);
    size_t n_scratches = batch->n_rows / rows_per_scratch(batch->extractor, block);
    task run = {.block = index, .row_cost = row_cost(batch->extractor, block)};
    run.progress_weight = (size_t)ceil(MAX_PROGRESS_WEIGHT * run.row_cost / plan->largest_row_cost);
    plan->total_progress += run.progress_weight * batch->n_rows;
    for (size_t left = count_runs(plan, run.row_cost * (double)batch->n_rows, n_scratches);
         left > 0; left--) {
        run.first_row += run.n_rows;
        run.n_rows = (batch->n_rows - run.first_row) / left;
        /* Long runs leave no new block behind, so that their memory is one block for a thread. */
        run.uses_stream_block =
            batch->blocks && left == 1 && (batch->blocks[index] || n_scratches < LONG_RUN);
        TDF_TRY(TDF_APPEND(batch->extractor->context, plan->tasks, run));
    }
    return TDAFEAT_OK;
}

static bool is_costlier(const task *a, const task *b)
{
    return a->row_cost * (double)a->n_rows > b->row_cost * (double)b->n_rows;
}

TDF_DEFINE_SORT(sort_tasks, task, is_costlier)

static tdafeat_status compute_run(tdafeat_context *context, const tdf_batch *batch, const task *run,
                                  tdf_block **block)
{
    size_t n_columns = tdafeat_extractor_columns(batch->extractor);
    size_t rows_per_poll = (size_t)(COST_BETWEEN_POLLS / run->row_cost) + 1;
    TDF_TRY(tdf_block_open(context, batch->extractor, run->block, block));
    if (!run->uses_stream_block)
        tdf_block_expect(*block, run->n_rows);
    for (size_t row = run->first_row, end = row + run->n_rows; row < end;) {
        size_t n_rows = tdf_min_size(rows_per_poll, end - row);
        for (size_t i = 0; i < n_rows; i++, row++)
            TDF_TRY(tdf_block_row(context, *block, batch->signal,
                                  batch->first_row + (uint64_t)row * batch->extractor->stride,
                                  batch->rows + row * n_columns));
        tdf_add_progress(context, n_rows * run->progress_weight);
        TDF_TRY(tdf_poll(context));
    }
    return TDAFEAT_OK;
}

static tdafeat_status run_task(tdafeat_context *context, void *job, size_t number, size_t worker)
{
    (void)worker;
    const schedule *plan = job;
    const task *run = &plan->tasks.items[number];
    tdf_block *own = NULL;
    tdafeat_status status =
        compute_run(context, plan->batch, run,
                    run->uses_stream_block ? &plan->batch->blocks[run->block] : &own);
    tdf_block_free(own);
    return status;
}

static tdafeat_status plan_and_run(schedule *plan)
{
    const tdafeat_extractor *extractor = plan->batch->extractor;
    TDF_TRY(survey(plan));
    for (size_t i = 0; i < tdafeat_extractor_blocks(extractor); i++)
        TDF_TRY(add_tasks(plan, i));
    sort_tasks(plan->tasks.items, plan->tasks.count);

    tdafeat_context team = *extractor->context;
    team.threads = plan->threads;
    tdafeat_status status =
        tdf_run_tasks_with_progress(&team, plan->tasks.count, run_task, plan, plan->total_progress);
    return status == TDAFEAT_OK ? status : tdf_fail(extractor->context, status, "%s", team.message);
}

tdafeat_status tdf_run_batch(const tdf_batch *batch)
{
    if (batch->n_rows == 0)
        return TDAFEAT_OK;
    schedule plan = {.batch = batch};
    tdafeat_status status = plan_and_run(&plan);
    tdf_release(batch->extractor->context, plan.tasks.items);
    return status;
}
