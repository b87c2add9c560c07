#include "rips/ledger.h"

tdafeat_status tdf_ledger_grow(tdf_ledger *ledger, tdafeat_context *context)
{
    size_t capacity = ledger->capacity + (tdf_blocks(ledger->capacity) / 2 + 1) * TDF_BLOCK;
    uint32_t *details = tdf_allocate(context, capacity, sizeof(uint32_t) + 5 * sizeof(uint16_t));
    if (!details)
        return TDAFEAT_ERR_MEMORY;
    tdf_edge_columns *columns = &ledger->columns;
    uint16_t **each[] = {&columns->high, &columns->low, &columns->key, &columns->hub,
                         &columns->expiry};
    uint16_t *column = (uint16_t *)(details + capacity);
    for (size_t i = 0; i < sizeof each / sizeof *each; i++, column += capacity) {
        if (ledger->count > 0)
            memcpy(column, *each[i], ledger->count * sizeof *column);
        memset(column + ledger->count, each[i] == &columns->key ? 0xff : 0,
               (capacity - ledger->count) * sizeof *column);
        *each[i] = column;
    }
    if (ledger->count > 0)
        memcpy(details, ledger->details, ledger->count * sizeof *details);
    tdf_release(context, ledger->details);
    ledger->details = details;
    ledger->capacity = capacity;
    return TDAFEAT_OK;
}

void tdf_ledger_clear(tdf_ledger *ledger)
{
    if (ledger->count > 0)
        memset(ledger->columns.key, 0xff, ledger->count * sizeof(uint16_t));
    ledger->count = 0;
}

void tdf_ledger_release(tdf_ledger *ledger, tdafeat_context *context)
{
    tdf_release(context, ledger->details);
}
