#include "core/threads.h"

#include <pthread.h>
#include <time.h>

#include "core/memory.h"

enum {
    WAIT_NANOSECONDS = 20000000,
    NANOSECONDS_PER_SECOND = 1000000000
};

typedef struct team {
    tdafeat_context *caller;
    tdf_task_fn run;
    void *job;
    size_t n_tasks;
    size_t total_units;
    atomic_size_t next_task;
    atomic_size_t done_units;
    atomic_bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t thread_ended;
    size_t running_threads;
} team;

typedef struct worker {
    tdafeat_context context; /* first, so that a task's context leads back here */
    team *team;
    size_t number; /* 0 is the calling thread, the only one that runs the host's callbacks */
    pthread_t thread;
    tdafeat_status failure; /* set only by the worker that stopped the team */
} worker;

static void stop_team(worker *self, tdafeat_status failure)
{
    if (!atomic_exchange(&self->team->stopped, true))
        self->failure = failure;
}

static int should_stop(void *user)
{
    worker *self = user;
    tdafeat_context *caller = self->team->caller;
    return atomic_load(&self->team->stopped) ||
           (self->number == 0 && caller->cancel && caller->cancel(caller->cancel_user));
}

void tdf_add_progress(tdafeat_context *context, size_t units)
{
    worker *self = (worker *)context;
    team *all = self->team;
    size_t done = atomic_fetch_add(&all->done_units, units) + units;
    if (self->number == 0 && all->total_units)
        tdf_report_progress(all->caller, done, all->total_units);
}

static void take_tasks(worker *self)
{
    team *all = self->team;
    for (size_t task; (task = atomic_fetch_add(&all->next_task, 1)) < all->n_tasks;) {
        tdafeat_status status = tdf_poll(&self->context);
        if (status == TDAFEAT_OK)
            status = all->run(&self->context, all->job, task, self->number);
        if (status != TDAFEAT_OK) {
            stop_team(self, status);
            return;
        }
    }
}

static void *run_thread(void *user)
{
    worker *self = user;
    take_tasks(self);
    pthread_mutex_lock(&self->team->lock);
    self->team->running_threads--;
    pthread_cond_signal(&self->team->thread_ended);
    pthread_mutex_unlock(&self->team->lock);
    return NULL;
}

/* Waits a moment at most. */
static bool threads_have_ended(team *all)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_nsec += WAIT_NANOSECONDS;
    deadline.tv_sec += deadline.tv_nsec / NANOSECONDS_PER_SECOND;
    deadline.tv_nsec %= NANOSECONDS_PER_SECOND;
    pthread_mutex_lock(&all->lock);
    if (all->running_threads > 0)
        pthread_cond_timedwait(&all->thread_ended, &all->lock, &deadline);
    bool ended = all->running_threads == 0;
    pthread_mutex_unlock(&all->lock);
    return ended;
}

/* Returns how many workers there are. If the system refuses a thread, the others do its share. */
static size_t start_threads(team *all, worker *workers, size_t wanted)
{
    size_t started = 1;
    pthread_mutex_lock(&all->lock);
    while (started < wanted &&
           pthread_create(&workers[started].thread, NULL, run_thread, &workers[started]) == 0)
        started++;
    all->running_threads = started - 1;
    pthread_mutex_unlock(&all->lock);
    return started;
}

static tdafeat_status run_team(team *all, worker *workers, size_t n_workers)
{
    n_workers = start_threads(all, workers, n_workers);
    take_tasks(&workers[0]);
    while (n_workers > 1 && !threads_have_ended(all)) {
        tdf_add_progress(&workers[0].context, 0);
        if (!atomic_load(&all->stopped) && tdf_poll(&workers[0].context) != TDAFEAT_OK)
            stop_team(&workers[0], TDAFEAT_ERR_CANCELLED);
    }
    for (size_t i = 1; i < n_workers; i++)
        pthread_join(workers[i].thread, NULL);
    for (size_t i = 0; i < n_workers; i++)
        if (workers[i].failure != TDAFEAT_OK)
            return tdf_fail(all->caller, workers[i].failure, "%s", workers[i].context.message);
    tdf_add_progress(&workers[0].context, 0);
    return TDAFEAT_OK;
}

size_t tdf_worker_count(const tdafeat_context *context, size_t n_tasks)
{
    return tdf_max_size(1, tdf_min_size(context->threads, n_tasks));
}

tdafeat_status tdf_run_tasks_with_progress(tdafeat_context *context, size_t n_tasks,
                                           tdf_task_fn run, void *job, size_t total)
{
    size_t n_workers = tdf_worker_count(context, n_tasks);
    worker alone;
    worker *workers = n_workers == 1 ? &alone : tdf_allocate(context, n_workers, sizeof *workers);
    if (!workers)
        return TDAFEAT_ERR_MEMORY;
    team all = {.caller = context,
                .run = run,
                .job = job,
                .n_tasks = n_tasks,
                .total_units = total,
                .lock = PTHREAD_MUTEX_INITIALIZER,
                .thread_ended = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < n_workers; i++)
        workers[i] = (worker){.context = {.account = context->account,
                                          .threads = 1,
                                          .cpu = context->cpu,
                                          .cancel = should_stop,
                                          .cancel_user = &workers[i]},
                              .team = &all,
                              .number = i};
    tdafeat_status status = run_team(&all, workers, n_workers);
    pthread_cond_destroy(&all.thread_ended);
    pthread_mutex_destroy(&all.lock);
    if (workers != &alone)
        tdf_release(context, workers);
    return status;
}

tdafeat_status tdf_run_tasks(tdafeat_context *context, size_t n_tasks, tdf_task_fn run, void *job)
{
    return tdf_run_tasks_with_progress(context, n_tasks, run, job, 0);
}
