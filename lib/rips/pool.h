/* Small arrays that come and go at every step, recycled so that a warm step allocates nothing. */
#ifndef TDF_RIPS_POOL_H
#define TDF_RIPS_POOL_H

#include "core/memory.h"

/* Names an array in a pool; 0 is none. */
typedef uint32_t tdf_pooled;

/* All zeros is an empty pool. */
typedef struct tdf_pool {
    TDF_ARRAY(uint64_t) words;
    tdf_pooled free_lists[64];
} tdf_pool;

/* Taking an array may move all the others. */
tdafeat_status tdf_pool_take(tdf_pool *pool, tdafeat_context *context, size_t bytes,
                             tdf_pooled *out);
void tdf_pool_give_back(tdf_pool *pool, tdf_pooled handle);
void tdf_pool_clear(tdf_pool *pool);

static inline void *tdf_pool_at(const tdf_pool *pool, tdf_pooled handle)
{
    return pool->words.items + handle;
}

#endif
