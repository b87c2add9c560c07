#include "rips/ledger.h"

/* Gives a column its part of a new block of memory. */
static void *move_column(char **next, const void *old, size_t count, size_t capacity, size_t size)
{
    void *column = *next;
    *next += capacity * size;
    return count > 0 ? memcpy(column, old, tdf_blocks(count) * TDF_BLOCK * size) : column;
}

static tdafeat_status grow(tdf_ledger *ledger, tdafeat_context *context, size_t count)
{
    size_t capacity = tdf_blocks(count) * TDF_BLOCK, used = ledger->count, size = sizeof(uint16_t);
    char *next = tdf_allocate(context, capacity, ledger->is_brief ? 3 * size : 7 * size);
    if (!next)
        return TDAFEAT_ERR_MEMORY;
    tdf_edge_columns *columns = &ledger->columns, old = *columns;
    columns->high = move_column(&next, old.high, used, capacity, size);
    columns->low = move_column(&next, old.low, used, capacity, size);
    columns->key = move_column(&next, old.key, used, capacity, size);
    if (!ledger->is_brief) {
        columns->hub = move_column(&next, old.hub, used, capacity, size);
        columns->expiry = move_column(&next, old.expiry, used, capacity, size);
        ledger->details = move_column(&next, ledger->details, used, capacity, 2 * size);
    }
    tdf_release(context, old.high);
    ledger->capacity = capacity;
    return TDAFEAT_OK;
}

tdafeat_status tdf_ledger_open_block(tdf_ledger *ledger, tdafeat_context *context)
{
    if (ledger->count == ledger->capacity)
        TDF_TRY(grow(ledger, context, ledger->count + ledger->count / 2 + 1));
    size_t size = TDF_BLOCK * sizeof(uint16_t);
    memset(ledger->columns.key + ledger->count, 0xff, size);
    if (!ledger->is_brief) {
        memset(ledger->columns.expiry + ledger->count, 0, size);
        memset(ledger->columns.high + ledger->count, 0, size);
        memset(ledger->columns.low + ledger->count, 0, size);
        memset(ledger->columns.hub + ledger->count, 0, size);
    }
    return TDAFEAT_OK;
}

void tdf_ledger_release(tdf_ledger *ledger, tdafeat_context *context)
{
    tdf_release(context, ledger->columns.high);
}
