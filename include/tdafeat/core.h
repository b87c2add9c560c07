/** @file
 *  The context, status codes and the persistence diagram, which every other module uses.
 *
 *  Conventions of the whole library:
 *  - A call that can fail returns a tdafeat_status, leaves its handles usable, and puts the reason
 *    in tdafeat_context_message(). A setter that fails keeps the old value.
 *  - Handles must not be NULL, except in the `_free` functions.
 *  - Arrays are row-major, belong to the caller, and are not kept after the call. */
#ifndef TDAFEAT_CORE_H
#define TDAFEAT_CORE_H

#include <stddef.h>

#if defined(__GNUC__)
#define TDAFEAT_API __attribute__((visibility("default")))
#else
#define TDAFEAT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** The outcome of a call. Values never change; later releases may add more. @since 0.1 */
typedef enum tdafeat_status {
    TDAFEAT_OK = 0,
    TDAFEAT_ERR_ARGUMENT = 1,   /**< An option or argument is out of range. */
    TDAFEAT_ERR_MEMORY = 2,     /**< The allocator or the memory limit refused. */
    TDAFEAT_ERR_TOO_SHORT = 3,  /**< There are too few samples or points. */
    TDAFEAT_ERR_NOT_FINITE = 4, /**< A value is NaN or infinite. */
    TDAFEAT_ERR_DATA = 5,       /**< The data is invalid in another way. */
    TDAFEAT_ERR_CAPACITY = 6,   /**< The caller's output buffer is too small. */
    TDAFEAT_ERR_CANCELLED = 7,  /**< The cancel callback asked to stop. */
    TDAFEAT_ERR_FORMAT = 8,     /**< Stored bytes are damaged or from a later release. */
    TDAFEAT_ERR_STATE = 9       /**< The handle is not ready for this call. */
} tdafeat_status;

/** A short, constant description of a status. @since 0.1 */
TDAFEAT_API const char *tdafeat_status_text(tdafeat_status status);

/** The library's version, such as "0.1.0". @since 0.1 */
TDAFEAT_API const char *tdafeat_version(void);

/** Holds the allocator, limits, callbacks and last error. Every handle is made from a context and
 *  must be freed before it. A context and its handles belong to one thread at a time; different
 *  contexts share nothing. @since 0.1 */
typedef struct tdafeat_context tdafeat_context;

/** Returns `size` bytes aligned as by malloc, or NULL. @since 0.1 */
typedef void *(*tdafeat_allocate_fn)(void *user, size_t size);

/** Takes back a block, with the size that it was allocated with. @since 0.1 */
typedef void (*tdafeat_release_fn)(void *user, void *block, size_t size);

/** Returns non-zero to stop the running call. @since 0.1 */
typedef int (*tdafeat_cancel_fn)(void *user);

/** Hears that `done` of `total` units of a long call are finished. @since 0.1 */
typedef void (*tdafeat_progress_fn)(void *user, size_t done, size_t total);

/** Creates a context that uses malloc and one thread.
 *  @return TDAFEAT_OK, or TDAFEAT_ERR_MEMORY with *out set to NULL. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_context_new(tdafeat_context **out);

/** Creates a context that takes every byte, its own too, from the host. With more than one thread
 *  the two functions are called concurrently. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_context_new_with_allocator(tdafeat_allocate_fn allocate,
                                                              tdafeat_release_fn release,
                                                              void *user, tdafeat_context **out);

/** Frees the context. @since 0.1 */
TDAFEAT_API void tdafeat_context_free(tdafeat_context *context);

/** Why the last failed call failed; "" if none has. Valid until the next call. @since 0.1 */
TDAFEAT_API const char *tdafeat_context_message(const tdafeat_context *context);

/** Sets how many threads a call may use, up to 1024; 0 means one for each available core. They are
 *  joined before the call returns, and never change a result. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_context_set_threads(tdafeat_context *context, size_t threads);

/** The number of threads that a call may use. @since 0.1 */
TDAFEAT_API size_t tdafeat_context_threads(const tdafeat_context *context);

/** Limits the bytes held at one time by the context's handles. The default, which 0 restores, is
 *  half of the machine's memory. @since 0.1 */
TDAFEAT_API void tdafeat_context_set_memory_limit(tdafeat_context *context, size_t bytes);

/** The memory limit, in bytes. @since 0.1 */
TDAFEAT_API size_t tdafeat_context_memory_limit(const tdafeat_context *context);

/** The bytes that the context and its handles hold now. @since 0.1 */
TDAFEAT_API size_t tdafeat_context_memory_used(const tdafeat_context *context);

/** The most bytes that they have held at one time. @since 0.1 */
TDAFEAT_API size_t tdafeat_context_memory_peak(const tdafeat_context *context);

/** Sets a function that long calls poll many times a second, on the calling thread only. When it
 *  returns non-zero the call ends with TDAFEAT_ERR_CANCELLED. NULL removes it. @since 0.1 */
TDAFEAT_API void tdafeat_context_set_cancel(tdafeat_context *context, tdafeat_cancel_fn cancel,
                                            void *user);

/** Sets a function that batches report to, on the calling thread only. NULL removes it.
 *  @since 0.1 */
TDAFEAT_API void tdafeat_context_set_progress(tdafeat_context *context,
                                              tdafeat_progress_fn progress, void *user);

/** Instruction sets, from the least to the most capable. All give the same bits. @since 0.1 */
typedef enum tdafeat_cpu {
    TDAFEAT_CPU_PLAIN = 0,
    TDAFEAT_CPU_AVX2 = 1,
    TDAFEAT_CPU_AVX512 = 2 /**< with VBMI, as from Ice Lake and Zen 4 */
} tdafeat_cpu;

/** Forbids instructions above `highest` for handles made from now on. By default the best that the
 *  processor has are used. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_context_limit_cpu(tdafeat_context *context, tdafeat_cpu highest);

/** The instruction set in use. @since 0.1 */
TDAFEAT_API tdafeat_cpu tdafeat_context_cpu(const tdafeat_context *context);

/** A persistence diagram: for each homology dimension, bars (birth, death) sorted by birth and then
 *  death. A bar that never dies has death INFINITY. @since 0.1 */
typedef struct tdafeat_diagram tdafeat_diagram;

/** The highest homology dimension that a diagram can hold. @since 0.1 */
#define TDAFEAT_MAX_HOMOLOGY 125

/** Stands for "no point" in tdafeat_diagram_edges(). @since 0.1 */
#define TDAFEAT_NO_POINT ((size_t)-1)

/** The default noise floor: 1e-9 times the widest range of one coordinate, plus 8 DBL_EPSILON times
 *  the largest absolute coordinate; for a matrix or graph, 1e-9 times its largest finite entry.
 *  @since 0.1 */
#define TDAFEAT_NOISE_FLOOR_AUTO (-1.0)

/** Creates an empty diagram. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_diagram_new(tdafeat_context *context, tdafeat_diagram **out);

/** Frees the diagram. @since 0.1 */
TDAFEAT_API void tdafeat_diagram_free(tdafeat_diagram *diagram);

/** Removes every bar. @since 0.1 */
TDAFEAT_API void tdafeat_diagram_clear(tdafeat_diagram *diagram);

/** Replaces the bars of one dimension with `count` (birth, death) pairs, in any order.
 *  @retval TDAFEAT_ERR_NOT_FINITE  A birth is not finite, or a death is NaN.
 *  @retval TDAFEAT_ERR_DATA        A death comes before its birth. @since 0.1 */
TDAFEAT_API tdafeat_status tdafeat_diagram_set_bars(tdafeat_diagram *diagram, size_t homology,
                                                    const double *pairs, size_t count);

/** One more than the highest dimension that was computed or set. @since 0.1 */
TDAFEAT_API size_t tdafeat_diagram_dimensions(const tdafeat_diagram *diagram);

/** The number of bars in a dimension; 0 for one that the diagram does not hold. @since 0.1 */
TDAFEAT_API size_t tdafeat_diagram_count(const tdafeat_diagram *diagram, size_t homology);

/** The (birth, death) pairs of a dimension, valid until the diagram changes. It may be NULL when
 *  there are none. @since 0.1 */
TDAFEAT_API const double *tdafeat_diagram_bars(const tdafeat_diagram *diagram, size_t homology);

/** Four point numbers for each bar: the ends of its birth edge, then of its death edge, the lower
 *  first. An H0 bar is born at one point, named twice; an infinite bar has TDAFEAT_NO_POINT for its
 *  death. NULL unless the bars come from a tdafeat_rips call. @since 0.1 */
TDAFEAT_API const size_t *tdafeat_diagram_edges(const tdafeat_diagram *diagram, size_t homology);

#ifdef __cplusplus
}
#endif
#endif
