#include "rips/changes.h"

enum {
    COARSE_BELOW_TYPICAL = 5 * TDF_KEY_OCTAVE /* of the 8 octaves that coarse keys tell apart */
};

static void release_detail(tdf_survey *survey, tdf_standing standing, uint32_t detail)
{
    if (standing >= TDF_CRITICAL_SHALLOW)
        tdf_cells_remove(&survey->reducer.cells, detail);
    else
        tdf_pool_give_back(&survey->guards, detail);
}

/* Rows must be withdrawn last first, since the last row moves into the gap. */
static tdafeat_status withdraw(tdf_survey *survey, tdf_standing standing, size_t i)
{
    tdf_ledger_row row = tdf_ledger_get(&survey->ledgers[standing], i);
    tdf_ledger_remove(&survey->ledgers[standing], i);
    if (row.key == TDF_KEY_NEVER)
        return TDAFEAT_OK;
    release_detail(survey, standing, row.detail);
    return TDF_APPEND(survey->context, survey->doubtful, ((tdf_slot_pair){row.high, row.low}));
}

static tdafeat_status withdraw_found_rows(tdf_survey *survey, tdf_standing standing)
{
    for (size_t i = 0; i < survey->rows.count; i++)
        tdf_ledger_prefetch(&survey->ledgers[standing], survey->rows.items[i]);
    for (size_t i = survey->rows.count; i-- > 0;)
        TDF_TRY(withdraw(survey, standing, survey->rows.items[i]));
    return TDAFEAT_OK;
}

tdafeat_status tdf_survey_find_rows(tdf_survey *survey, const tdf_ledger *ledger,
                                    const uint16_t *column, uint16_t low, uint16_t high)
{
    TDF_TRY(TDF_RESERVE(survey->context, survey->rows, ledger->capacity));
    survey->rows.count =
        survey->dense.kernels->list_in_range(column, ledger->count, low, high, survey->rows.items);
    return TDAFEAT_OK;
}

tdafeat_status tdf_survey_expire(tdf_survey *survey)
{
    uint16_t now = (uint16_t)survey->dense.graph.now;
    for (tdf_standing standing = 0; standing < TDF_N_STANDINGS; standing++) {
        const tdf_ledger *ledger = &survey->ledgers[standing];
        TDF_TRY(
            tdf_survey_find_rows(survey, ledger, ledger->columns.expiry, (uint16_t)(now - 1), now));
        TDF_TRY(withdraw_found_rows(survey, standing));
    }
    return TDAFEAT_OK;
}

static void spare_rows_that_pass(tdf_survey *survey, const tdf_ledger *ledger, const uint16_t *row)
{
    size_t n_failed = 0;
    for (size_t i = 0; survey->guards.words.items && i < survey->rows.count; i++)
        __builtin_prefetch(tdf_pool_at(&survey->guards, ledger->details[survey->rows.items[i]]));
    for (size_t i = 0; i < survey->rows.count; i++) {
        uint32_t found = survey->rows.items[i];
        tdf_pooled guards = ledger->details[found];
        survey->rows.items[n_failed] = found;
        n_failed += !guards || !tdf_passes_guards(tdf_pool_at(&survey->guards, guards), row,
                                                  ledger->columns.key[found]);
    }
    survey->rows.count = n_failed;
}

tdafeat_status tdf_survey_admit(tdf_survey *survey, uint32_t slot)
{
    const tdf_dense *dense = &survey->dense;
    const uint16_t *row = tdf_dense_row(dense, slot);
    uint16_t typical = tdf_dense_typical_key(dense, slot);
    tdf_newcomer newcomer = {.row = row,
                             .n_slots = dense->space->stride,
                             .coarse_row = survey->coarse_row,
                             .base = typical > COARSE_BELOW_TYPICAL ? typical - COARSE_BELOW_TYPICAL
                                                                    : 0};
    dense->kernels->make_coarse(&newcomer);
    for (tdf_standing standing = TDF_GUARDED_SHALLOW; standing < TDF_N_STANDINGS; standing++) {
        const tdf_ledger *ledger = &survey->ledgers[standing];
        TDF_TRY(TDF_RESERVE(survey->context, survey->rows, ledger->capacity));
        survey->rows.count = dense->kernels->list_threatened(&newcomer, ledger->columns,
                                                             ledger->count, survey->rows.items);
        if (standing < TDF_CRITICAL_SHALLOW)
            spare_rows_that_pass(survey, ledger, row);
        TDF_TRY(withdraw_found_rows(survey, standing));
    }
    return tdf_survey_mark_new(survey, slot);
}

tdafeat_status tdf_survey_mark_new(tdf_survey *survey, uint32_t slot)
{
    if (survey->is_new[slot])
        return TDAFEAT_OK;
    survey->is_new[slot] = true;
    return TDF_APPEND(survey->context, survey->new_slots, slot);
}

static inline bool is_old(const tdf_survey *survey, size_t slot)
{
    return !survey->is_new[slot] && !tdf_dense_is_vacant(&survey->dense, slot);
}

tdafeat_status tdf_survey_settle(tdf_survey *survey)
{
    uint16_t reached = survey->reach;
    survey->reach = tdf_dense_enclosing_key(&survey->dense);
    if (survey->reach > reached) {
        const tdf_ledger *unseen = &survey->ledgers[TDF_UNSEEN];
        TDF_TRY(tdf_survey_find_rows(survey, unseen, unseen->columns.key, 0, survey->reach));
        TDF_TRY(withdraw_found_rows(survey, TDF_UNSEEN));
    }
    for (size_t i = 0; i < survey->doubtful.count; i++) {
        tdf_slot_pair pair = survey->doubtful.items[i];
        if (i + 1 < survey->doubtful.count) {
            tdf_dense_prefetch_row(&survey->dense, survey->doubtful.items[i + 1].high);
            tdf_dense_prefetch_row(&survey->dense, survey->doubtful.items[i + 1].low);
        }
        if (is_old(survey, pair.high) && is_old(survey, pair.low))
            TDF_TRY(tdf_survey_edge(survey, pair.high, pair.low));
    }
    survey->doubtful.count = 0;
    for (size_t i = 0; i < survey->new_slots.count; i++) {
        uint32_t slot = survey->new_slots.items[i];
        if (!tdf_dense_is_vacant(&survey->dense, slot))
            TDF_TRY(tdf_survey_slot(survey, slot, survey->dense.space->count));
        survey->is_new[slot] = false;
    }
    survey->new_slots.count = 0;
    return TDAFEAT_OK;
}

tdafeat_status tdf_survey_deepen(tdf_survey *survey, tdf_standing standing, size_t place)
{
    tdf_ledger *ledger = &survey->ledgers[standing];
    tdf_ledger_row row = tdf_ledger_get(ledger, place);
    /* The next tdf_survey_expire() clears the void row away, whether or not time has moved on. */
    tdf_ledger_set(
        ledger, place,
        (tdf_ledger_row){.key = TDF_KEY_NEVER, .expiry = (uint16_t)survey->dense.graph.now});
    bool has_cells = standing == TDF_CRITICAL_SHALLOW;
    if (!has_cells)
        release_detail(survey, standing, row.detail);
    return tdf_survey_examine(survey, row.high, row.low, survey->max_homology, survey->max_homology,
                              has_cells ? row.detail : TDF_NO_CELL);
}
