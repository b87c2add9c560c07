#include "helpers.h"

#include <string.h>
#include <time.h>

static const double SECONDS_BETWEEN_VISITS = 0.05;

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
        self->stopped |= self->visit_python(NULL);
    }
    return self->stopped;
}

static void note_progress(void *user, size_t done, size_t total)
{
    watch *self = user;
    self->done = done;
    self->total = total;
}

void tdafeat_python_watch(tdafeat_context *context, watch *self)
{
    tdafeat_context_set_cancel(context, should_stop, self);
    tdafeat_context_set_progress(context, note_progress, self);
}

size_t tdafeat_python_count_bars(const tdafeat_diagram *diagram, size_t *totals)
{
    size_t dimensions = tdafeat_diagram_dimensions(diagram), total = 0;
    for (size_t homology = 0; homology < dimensions; homology++)
        totals[homology] = total += tdafeat_diagram_count(diagram, homology);
    return dimensions;
}

void tdafeat_python_copy_bars(const tdafeat_diagram *diagram, double *bars, size_t *edges)
{
    for (size_t homology = 0; homology < tdafeat_diagram_dimensions(diagram); homology++) {
        size_t count = tdafeat_diagram_count(diagram, homology);
        if (count == 0)
            continue;
        memcpy(bars, tdafeat_diagram_bars(diagram, homology), 2 * count * sizeof *bars);
        const size_t *known = tdafeat_diagram_edges(diagram, homology);
        for (size_t i = 0; i < 4 * count; i++)
            *edges++ = known ? known[i] : TDAFEAT_NO_POINT;
        bars += 2 * count;
    }
}
