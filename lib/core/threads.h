/* Fork and join on pthreads. No thread outlives the call, so a host may fork between calls. */
#ifndef TDF_CORE_THREADS_H
#define TDF_CORE_THREADS_H

#include "core/context.h"

/* Does one task. `context` is the worker's own: it draws on the caller's memory, is cancelled when
 * the caller is or another task fails, and ends with tdf_run_tasks(). A block may outlive it; a
 * handle may not. `worker` is below tdf_worker_count(), for scratch space that tasks share. */
typedef tdafeat_status (*tdf_task_fn)(tdafeat_context *context, void *job, size_t task,
                                      size_t worker);

size_t tdf_worker_count(const tdafeat_context *context, size_t n_tasks);

/* Runs tasks 0 to n_tasks - 1, started in that order, on the calling thread and as many more as the
 * context allows. The first failure stops the others and becomes the caller's. */
tdafeat_status tdf_run_tasks(tdafeat_context *context, size_t n_tasks, tdf_task_fn run, void *job);

/* As tdf_run_tasks(), for tasks that count `total` units of work with tdf_add_progress(). */
tdafeat_status tdf_run_tasks_with_progress(tdafeat_context *context, size_t n_tasks,
                                           tdf_task_fn run, void *job, size_t total);

/* `context` must be the one that the task was given. */
void tdf_add_progress(tdafeat_context *context, size_t units);

#endif
