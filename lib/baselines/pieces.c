#include "baselines/family.h"
#include "core/memory.h"
#include "core/threads.h"

typedef struct pieces {
    const tdf_family_job *job;
    tdf_rows_fn compute;
    size_t rows_per_task;
} pieces;

static tdafeat_status compute_piece(tdafeat_context *context, void *user, size_t task,
                                    size_t worker)
{
    (void)worker;
    const pieces *all = user;
    size_t first = task * all->rows_per_task;
    size_t end = tdf_min_size(first + all->rows_per_task, all->job->n_rows);
    TDF_TRY(all->compute(context, all->job, first, end));
    tdf_add_progress(context, end - first);
    return TDAFEAT_OK;
}

tdafeat_status tdf_compute_in_pieces(tdafeat_context *context, const tdf_family_job *job,
                                     tdf_rows_fn compute, size_t rows_per_task)
{
    pieces all = {job, compute, rows_per_task};
    size_t n_tasks = (job->n_rows + rows_per_task - 1) / rows_per_task;
    return tdf_run_tasks_with_progress(context, n_tasks, compute_piece, &all, job->n_rows);
}
