/* A table of edges, stored by columns so that it can be scanned with vector instructions. */
#ifndef TDF_RIPS_LEDGER_H
#define TDF_RIPS_LEDGER_H

#include "core/memory.h"
#include "rips/kernels.h"

typedef struct tdf_ledger_row {
    uint16_t high;
    uint16_t low;
    uint16_t key;
    uint16_t hub;
    uint16_t expiry; /* the low bits of a time less than one window ahead */
    uint32_t detail;
} tdf_ledger_row;

/* All zeros is an empty ledger. In the rest of the last block, keys are TDF_KEY_NEVER and slots are
 * valid. */
typedef struct tdf_ledger {
    tdf_edge_columns columns;
    uint32_t *details;
    size_t count;
    size_t capacity;
    bool is_brief; /* it keeps just the edges and their keys; set before the first row */
} tdf_ledger;

tdafeat_status tdf_ledger_open_block(tdf_ledger *ledger, tdafeat_context *context);
void tdf_ledger_release(tdf_ledger *ledger, tdafeat_context *context);

static inline tdf_ledger_row tdf_ledger_get(const tdf_ledger *ledger, size_t i)
{
    const tdf_edge_columns *columns = &ledger->columns;
    if (ledger->is_brief)
        return (tdf_ledger_row){
            .high = columns->high[i], .low = columns->low[i], .key = columns->key[i]};
    return (tdf_ledger_row){columns->high[i], columns->low[i],    columns->key[i],
                            columns->hub[i],  columns->expiry[i], ledger->details[i]};
}

static inline void tdf_ledger_set(tdf_ledger *ledger, size_t i, tdf_ledger_row row)
{
    ledger->columns.high[i] = row.high;
    ledger->columns.low[i] = row.low;
    ledger->columns.key[i] = row.key;
    if (ledger->is_brief)
        return;
    ledger->columns.hub[i] = row.hub;
    ledger->columns.expiry[i] = row.expiry;
    ledger->details[i] = row.detail;
}

static inline void tdf_ledger_prefetch(const tdf_ledger *ledger, size_t i)
{
    __builtin_prefetch(&ledger->columns.high[i]);
    __builtin_prefetch(&ledger->columns.low[i]);
    __builtin_prefetch(&ledger->columns.key[i]);
    if (ledger->is_brief)
        return;
    __builtin_prefetch(&ledger->columns.hub[i]);
    __builtin_prefetch(&ledger->details[i]);
}

static inline tdafeat_status tdf_ledger_add(tdf_ledger *ledger, tdafeat_context *context,
                                            tdf_ledger_row row)
{
    if (ledger->count % TDF_BLOCK == 0)
        TDF_TRY(tdf_ledger_open_block(ledger, context));
    tdf_ledger_set(ledger, ledger->count++, row);
    return TDAFEAT_OK;
}

/* The last row takes its place. */
static inline void tdf_ledger_remove(tdf_ledger *ledger, size_t i)
{
    tdf_ledger_set(ledger, i, tdf_ledger_get(ledger, --ledger->count));
    ledger->columns.key[ledger->count] = TDF_KEY_NEVER;
}

#endif
