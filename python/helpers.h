/* What the bindings do in C, through the public ABI, because Python is too slow at it. */
#ifndef TDAFEAT_PYTHON_HELPERS_H
#define TDAFEAT_PYTHON_HELPERS_H

#include <tdafeat/core.h>

/* Mirrored by _Watch in _native.py. */
typedef struct watch {
    tdafeat_cancel_fn visit_python;
    double next_visit;
    size_t done;
    size_t total;
    _Atomic int stopped;
} watch;

/* The library polls far more often than Python's lock can be taken, so this passes on only a few of
 * its polls and progress reports each second. */
TDAFEAT_API void tdafeat_python_watch(tdafeat_context *context, watch *self);

/* Writes the running total of the bars after each dimension, and returns the dimensions. */
TDAFEAT_API size_t tdafeat_python_count_bars(const tdafeat_diagram *diagram, size_t *totals);

/* Writes every dimension's bars in a row, and their edges: TDAFEAT_NO_POINT if there are none. */
TDAFEAT_API void tdafeat_python_copy_bars(const tdafeat_diagram *diagram, double *bars,
                                          size_t *edges);

#endif
