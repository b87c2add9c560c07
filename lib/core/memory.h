/* Every byte of the library comes through here, so that the host's allocator and limit see it.
 * Blocks are aligned to 64 bytes. A failure sets the context's message. */
#ifndef TDF_CORE_MEMORY_H
#define TDF_CORE_MEMORY_H

#include <stdint.h>

#include "core/context.h"

/* Room for `count` items, or NULL, also if the size overflows. A count of 0 is fine. */
void *tdf_allocate(tdafeat_context *context, size_t count, size_t item_size);
void *tdf_allocate_zeroed(tdafeat_context *context, size_t count, size_t item_size);

/* NULL is accepted. */
void tdf_release(tdafeat_context *context, void *block);

/* Sizes that stick at SIZE_MAX, which no allocation grants, instead of wrapping. */
static inline size_t tdf_size_product(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t tdf_size_sum(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t tdf_min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t tdf_max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* A growable array. All zeros is an empty one; tdf_release() on `items` frees it. */
#define TDF_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

/* Makes room for `needed` items, keeping the contents and the count; gives a status. */
#define TDF_RESERVE(context, array, needed)                                                        \
    ((needed) <= (array).capacity ? TDAFEAT_OK                                                     \
                                  : tdf_grow((context), &(array).items, &(array).capacity,         \
                                             (needed), sizeof *(array).items))

/* Appends one item; gives a status. */
#define TDF_APPEND(context, array, item)                                                           \
    (TDF_RESERVE(context, array, (array).count + 1) == TDAFEAT_OK                                  \
         ? ((array).items[(array).count++] = (item), TDAFEAT_OK)                                   \
         : TDAFEAT_ERR_MEMORY)

/* `items_address` is the address of the pointer to the items. */
tdafeat_status tdf_grow(tdafeat_context *context, void *items_address, size_t *capacity,
                        size_t needed, size_t item_size);

#endif
