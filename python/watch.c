/* The library polls far more often than Python's lock can be taken, so this passes on only a few of
 * its polls and progress reports each second. */
#include <time.h>

#include <tdafeat/core.h>

static const double SECONDS_BETWEEN_VISITS = 0.05;

/* Mirrored by _Watch in _native.py. */
typedef struct watch {
    tdafeat_cancel_fn visit_python;
    double next_visit;
    size_t done;
    size_t total;
    int stopped;
} watch;

static int should_stop(void *user)
{
    watch *self = user;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (self->next_visit == 0.0) {
        self->next_visit = now + SECONDS_BETWEEN_VISITS;
    } else if (now >= self->next_visit && !self->stopped) {
        self->next_visit = now + SECONDS_BETWEEN_VISITS;
        self->stopped = self->visit_python(NULL);
    }
    return self->stopped;
}

static void note_progress(void *user, size_t done, size_t total)
{
    watch *self = user;
    self->done = done;
    self->total = total;
}

TDAFEAT_API void tdafeat_python_watch(tdafeat_context *context, watch *self);

void tdafeat_python_watch(tdafeat_context *context, watch *self)
{
    tdafeat_context_set_cancel(context, should_stop, self);
    tdafeat_context_set_progress(context, note_progress, self);
}
