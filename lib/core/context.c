#include "core/context.h"

#include <stdlib.h>

enum {
    MAX_THREADS = 1024
};

/* A context made by the host, which owns its account. */
typedef struct root_context {
    tdafeat_context context;
    tdf_account account;
} root_context;

const char *tdafeat_version(void)
{
    return TDF_VERSION;
}

const char *tdafeat_status_text(tdafeat_status status)
{
    switch (status) {
    case TDAFEAT_OK:
        return "success";
    case TDAFEAT_ERR_ARGUMENT:
        return "invalid argument";
    case TDAFEAT_ERR_MEMORY:
        return "out of memory";
    case TDAFEAT_ERR_TOO_SHORT:
        return "too little data";
    case TDAFEAT_ERR_NOT_FINITE:
        return "a value is not finite";
    case TDAFEAT_ERR_DATA:
        return "invalid data";
    case TDAFEAT_ERR_CAPACITY:
        return "the output buffer is too small";
    case TDAFEAT_ERR_CANCELLED:
        return "cancelled";
    case TDAFEAT_ERR_FORMAT:
        return "unreadable stored data";
    case TDAFEAT_ERR_STATE:
        return "the handle is not ready for this call";
    }
    return "unknown status";
}

static void *allocate_with_libc(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release_with_libc(void *user, void *block, size_t size)
{
    (void)user;
    (void)size;
    free(block);
}

tdafeat_status tdafeat_context_new(tdafeat_context **out)
{
    return tdafeat_context_new_with_allocator(allocate_with_libc, release_with_libc, NULL, out);
}

tdafeat_status tdafeat_context_new_with_allocator(tdafeat_allocate_fn allocate,
                                                  tdafeat_release_fn release, void *user,
                                                  tdafeat_context **out)
{
    *out = NULL;
    if (!allocate || !release)
        return TDAFEAT_ERR_ARGUMENT;
    root_context *root = allocate(user, sizeof *root);
    if (!root)
        return TDAFEAT_ERR_MEMORY;
    *root = (root_context){
        .context = {.account = &root->account, .threads = 1, .cpu = tdf_best_cpu()},
        .account = {.allocate = allocate, .release = release, .user = user},
    };
    atomic_init(&root->account.used, sizeof *root);
    atomic_init(&root->account.peak, sizeof *root);
    tdafeat_context_set_memory_limit(&root->context, 0);
    *out = &root->context;
    return TDAFEAT_OK;
}

void tdafeat_context_free(tdafeat_context *context)
{
    if (context)
        context->account->release(context->account->user, context, sizeof(root_context));
}

const char *tdafeat_context_message(const tdafeat_context *context)
{
    return context->message;
}

tdafeat_status tdafeat_context_set_threads(tdafeat_context *context, size_t threads)
{
    if (threads > MAX_THREADS)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "%zu threads are more than the limit of %d",
                        threads, MAX_THREADS);
    context->threads = threads ? threads : tdf_available_cores();
    return TDAFEAT_OK;
}

size_t tdafeat_context_threads(const tdafeat_context *context)
{
    return context->threads;
}

void tdafeat_context_set_memory_limit(tdafeat_context *context, size_t bytes)
{
    context->account->limit = bytes ? bytes : tdf_physical_memory() / 2;
}

size_t tdafeat_context_memory_limit(const tdafeat_context *context)
{
    return context->account->limit;
}

size_t tdafeat_context_memory_used(const tdafeat_context *context)
{
    return atomic_load(&context->account->used);
}

size_t tdafeat_context_memory_peak(const tdafeat_context *context)
{
    return atomic_load(&context->account->peak);
}

void tdafeat_context_set_cancel(tdafeat_context *context, tdafeat_cancel_fn cancel, void *user)
{
    context->cancel = cancel;
    context->cancel_user = user;
}

void tdafeat_context_set_progress(tdafeat_context *context, tdafeat_progress_fn progress,
                                  void *user)
{
    context->progress = progress;
    context->progress_user = user;
}

tdafeat_status tdafeat_context_limit_cpu(tdafeat_context *context, tdafeat_cpu highest)
{
    if ((unsigned)highest > TDAFEAT_CPU_AVX512)
        return tdf_fail(context, TDAFEAT_ERR_ARGUMENT, "unknown instruction set %d", (int)highest);
    tdafeat_cpu best = tdf_best_cpu();
    context->cpu = highest < best ? highest : best;
    return TDAFEAT_OK;
}

tdafeat_cpu tdafeat_context_cpu(const tdafeat_context *context)
{
    return context->cpu;
}
