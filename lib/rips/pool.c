#include "rips/pool.h"

#include <string.h>

/* The word before an array holds its size class; the first word of a free one, the next free one.
 * Classes hold 2, 3, 4, 6, 8, 12, ... words, so at most a third is wasted. */
static size_t words_in_class(unsigned size_class)
{
    return (size_t)(2 + size_class % 2) << size_class / 2;
}

static unsigned class_for(size_t words)
{
    if (words <= 2)
        return 0;
    unsigned size_class = 2 * (62 - (unsigned)__builtin_clzll(words - 1)) + 1;
    return size_class + (words > words_in_class(size_class));
}

tdafeat_status tdf_pool_take(tdf_pool *pool, tdafeat_context *context, size_t bytes,
                             tdf_pooled *out)
{
    unsigned size_class = class_for(1 + (bytes + sizeof(uint64_t) - 1) / sizeof(uint64_t));
    if (size_class < 64 && pool->free_lists[size_class]) {
        *out = pool->free_lists[size_class];
        pool->free_lists[size_class] = (tdf_pooled)pool->words.items[*out];
        return TDAFEAT_OK;
    }
    size_t start = pool->words.count, end = start + words_in_class(size_class);
    if (end > UINT32_MAX)
        return tdf_fail(context, TDAFEAT_ERR_MEMORY, "the cycles need more than 32 GB");
    TDF_TRY(TDF_RESERVE(context, pool->words, end));
    pool->words.items[start] = size_class;
    pool->words.count = end;
    *out = (tdf_pooled)(start + 1);
    return TDAFEAT_OK;
}

void tdf_pool_give_back(tdf_pool *pool, tdf_pooled handle)
{
    if (!handle)
        return;
    tdf_pooled *free_list = &pool->free_lists[pool->words.items[handle - 1]];
    pool->words.items[handle] = *free_list;
    *free_list = handle;
}

void tdf_pool_clear(tdf_pool *pool)
{
    pool->words.count = 0;
    memset(pool->free_lists, 0, sizeof pool->free_lists);
}
