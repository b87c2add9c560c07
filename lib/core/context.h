/* The context as the modules see it: errors and cancelling. */
#ifndef TDF_CORE_CONTEXT_H
#define TDF_CORE_CONTEXT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <tdafeat/core.h>

/* Shared by a context and the contexts of its worker threads. */
typedef struct tdf_account {
    tdafeat_allocate_fn allocate;
    tdafeat_release_fn release;
    void *user;
    size_t limit;
    atomic_size_t used;
    atomic_size_t peak;
} tdf_account;

struct tdafeat_context {
    tdf_account *account;
    size_t threads;
    tdafeat_cpu cpu;
    tdafeat_cancel_fn cancel;
    void *cancel_user;
    tdafeat_progress_fn progress;
    void *progress_user;
    char message[320];
};

/* Returns from the calling function unless `call` gives TDAFEAT_OK. */
#define TDF_TRY(call)                                                                              \
    do {                                                                                           \
        tdafeat_status tdf_try_status = (call);                                                    \
        if (tdf_try_status != TDAFEAT_OK)                                                          \
            return tdf_try_status;                                                                 \
    } while (0)

/* Arguments may point into the present message, to add to it. */
void tdf_set_message(tdafeat_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

/* Records why a call failed, and gives `status`. A macro, so that analysers see the value. */
#define tdf_fail(context, status, ...) (tdf_set_message((context), __VA_ARGS__), (status))

/* TDAFEAT_ERR_CANCELLED if the host wants the call to stop. */
tdafeat_status tdf_poll(tdafeat_context *context);

void tdf_report_progress(tdafeat_context *context, size_t done, size_t total);

/* The best instruction set that both the processor and this build have. */
tdafeat_cpu tdf_best_cpu(void);

size_t tdf_available_cores(void);
size_t tdf_physical_memory(void);

#endif
