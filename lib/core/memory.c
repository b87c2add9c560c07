#include "core/memory.h"

#include <string.h>

enum {
    ALIGNMENT = 64,
    SMALLEST_ARRAY = 16
};

/* Sits just before each block. */
typedef struct block_header {
    void *start;
    size_t size;
} block_header;

static size_t megabytes(size_t bytes)
{
    return bytes / 1000000 + (bytes % 1000000 != 0);
}

static bool charge(tdf_account *account, size_t size)
{
    size_t used = atomic_load(&account->used);
    do {
        if (used > account->limit || size > account->limit - used)
            return false;
    } while (!atomic_compare_exchange_weak(&account->used, &used, used + size));

    size_t peak = atomic_load(&account->peak);
    while (peak < used + size && !atomic_compare_exchange_weak(&account->peak, &peak, used + size))
        continue;
    return true;
}

void *tdf_allocate(tdafeat_context *context, size_t count, size_t item_size)
{
    tdf_account *account = context->account;
    size_t size =
        tdf_size_sum(tdf_size_product(count, item_size), sizeof(block_header) + ALIGNMENT);
    if (size > PTRDIFF_MAX) {
        tdf_set_message(context, "out of memory: the size needed overflows");
        return NULL;
    }
    if (!charge(account, size)) {
        tdf_set_message(context,
                        "out of memory: %zu MB more, with %zu MB in use, is over the memory limit "
                        "of %zu MB",
                        megabytes(size), megabytes(atomic_load(&account->used)),
                        megabytes(account->limit));
        return NULL;
    }
    char *start = account->allocate(account->user, size);
    if (!start) {
        atomic_fetch_sub(&account->used, size);
        tdf_set_message(context, "out of memory: could not allocate %zu MB", megabytes(size));
        return NULL;
    }
    char *block = start + sizeof(block_header);
    block += -(uintptr_t)block % ALIGNMENT;
    memcpy(block - sizeof(block_header), &(block_header){start, size}, sizeof(block_header));
    return block;
}

void *tdf_allocate_zeroed(tdafeat_context *context, size_t count, size_t item_size)
{
    void *block = tdf_allocate(context, count, item_size);
    return block ? memset(block, 0, count * item_size) : NULL;
}

void tdf_release(tdafeat_context *context, void *block)
{
    if (!block)
        return;
    /* The context itself may live in the block. */
    tdf_account *account = context->account;
    block_header header;
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    account->release(account->user, header.start, header.size);
    atomic_fetch_sub(&account->used, header.size);
}

tdafeat_status tdf_grow(tdafeat_context *context, void *items_address, size_t *capacity,
                        size_t needed, size_t item_size)
{
    size_t grown =
        tdf_max_size(tdf_max_size(needed, SMALLEST_ARRAY), tdf_size_product(*capacity, 2));
    void *items = tdf_allocate(context, grown, item_size);
    if (!items)
        return TDAFEAT_ERR_MEMORY;
    void *old_items;
    memcpy(&old_items, items_address, sizeof old_items);
    if (old_items)
        memcpy(items, old_items, *capacity * item_size);
    tdf_release(context, old_items);
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return TDAFEAT_OK;
}
