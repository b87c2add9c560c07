/* The library context of a command, with --threads and --memory-limit. */
#ifndef CLI_APP_CONTEXT_H
#define CLI_APP_CONTEXT_H

#include "app/arguments.h"

#include <tdafeat/core.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_context, tdafeat_context_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tdafeat_diagram, tdafeat_diagram_free)

/* All zero is the default. */
typedef struct {
    size_t threads;      /* 0: all cores */
    size_t memory_limit; /* 0: half of what the machine, or the container, has */
} ContextOptions;

void context_options_add(ContextOptions *options, Arguments *arguments);

/* A context that stops on a signal and reports to the progress bar; see progress_start(). */
tdafeat_context *context_open(const ContextOptions *options, GError **error);

/* A one-thread context for one of `workers` threads, with its share of the parent's memory limit.
 * It stops on a signal and reports no progress. */
tdafeat_context *context_open_worker(const tdafeat_context *parent, size_t workers, GError **error);

#endif
