#include "rips/survey.h"

enum {
    SWEEPS_REMEMBERED = 4
};

tdafeat_status tdf_survey_init(tdf_survey *survey, tdafeat_context *context, const tdf_space *space,
                               const tdf_rips_options *options, bool slides)
{
    *survey = (tdf_survey){.context = context, .max_homology = options->max_homology};
    TDF_TRY(tdf_dense_init(&survey->dense, context, space, slides));
    TDF_TRY(tdf_certifier_init(&survey->certifier, context, &survey->dense, options->max_homology));
    TDF_TRY(
        tdf_matching_init(&survey->matching, context, &survey->dense.graph, options->max_homology));
    TDF_TRY(tdf_reducer_init(&survey->reducer, &survey->matching, options->max_homology,
                             options->field));
    survey->ledgers[TDF_INHABITED].is_brief = !slides;
    survey->ledgers[TDF_GUARDED_SHALLOW].is_brief = !slides;
    survey->is_new = tdf_allocate(context, space->stride, sizeof(bool));
    return survey->is_new ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
}

void tdf_survey_release(tdf_survey *survey)
{
    tdafeat_context *context = survey->context;
    tdf_dense_release(&survey->dense, context);
    tdf_certifier_release(&survey->certifier, context);
    tdf_matching_release(&survey->matching);
    tdf_verdict_release(&survey->verdict, context);
    tdf_reducer_release(&survey->reducer);
    for (size_t i = 0; i < TDF_N_STANDINGS; i++)
        tdf_ledger_release(&survey->ledgers[i], context);
    tdf_release(context, survey->guards.words.items);
    tdf_release(context, survey->rows.items);
    tdf_release(context, survey->doubtful.items);
    tdf_release(context, survey->is_new);
    tdf_release(context, survey->new_slots.items);
    tdf_release(context, survey->previous.items);
}

static inline tdf_time edge_leaves(const tdf_survey *survey, uint32_t a, uint32_t b)
{
    return tdf_graph_edge_leaves(&survey->dense.graph, a, b);
}

/* The slot that is always vacant. As a hub it vouches for no newcomer. */
static inline uint16_t nobody(const tdf_survey *survey)
{
    return (uint16_t)(survey->dense.space->stride - 1);
}

static inline tdafeat_status record(tdf_survey *survey, tdf_standing standing, uint32_t a,
                                    uint32_t b, tdf_time expires, uint16_t hub, uint32_t detail)
{
    tdf_ledger_row row = {.high = (uint16_t)(a > b ? a : b),
                          .low = (uint16_t)(a > b ? b : a),
                          .key = tdf_dense_row(&survey->dense, a)[b],
                          .hub = hub,
                          .expiry = (uint16_t)tdf_earlier(expires, edge_leaves(survey, a, b)),
                          .detail = detail};
    return tdf_ledger_add(&survey->ledgers[standing], survey->context, row);
}

static inline tdafeat_status record_certified(tdf_survey *survey, uint32_t a, uint32_t b,
                                              tdf_time expires)
{
    if (expires >= edge_leaves(survey, a, b))
        return TDAFEAT_OK;
    return record(survey, TDF_CERTIFIED, a, b, expires, 0, 0);
}

/* For H0 a link that is not empty is all there is to know. */
static inline tdafeat_status record_inhabited(tdf_survey *survey, uint32_t a, uint32_t b,
                                              tdf_time expires)
{
    if (survey->max_homology == 0)
        return record_certified(survey, a, b, expires);
    return record(survey, TDF_INHABITED, a, b, expires, 0, 0);
}

/* With a single guard, a newcomer adjacent to its first hub passes, so the scan can skip it. */
static tdafeat_status record_guarded(tdf_survey *survey, tdf_standing standing, uint32_t a,
                                     uint32_t b)
{
    const uint32_t *guards = survey->verdict.guards.items;
    size_t length = survey->verdict.guards.count;
    uint16_t hub = length > 0 && length == 2 + guards[1] ? (uint16_t)guards[2] : nobody(survey);
    tdf_handle handle = 0;
    if (length > 3) {
        TDF_TRY(tdf_pool_take(&survey->guards, survey->context, (length + 1) * sizeof(uint16_t),
                              &handle));
        uint16_t *stored = tdf_pool_at(&survey->guards, handle);
        for (size_t i = 0; i < length; i++)
            stored[i] = (uint16_t)guards[i];
        stored[length] = UINT16_MAX;
    }
    return record(survey, standing, a, b, survey->verdict.expires, hub, handle);
}

/* Finds the cells of `min_size` to `max_size` link vertices; `cells` are the smaller ones. */
static tdafeat_status examine(tdf_survey *survey, uint32_t a, uint32_t b, size_t min_size,
                              size_t max_size, uint32_t cells)
{
    tdf_verdict *verdict = &survey->verdict;
    tdf_link *link = &survey->matching.link;
    if (tdf_has_recent_apex(&survey->certifier, a, b))
        return TDAFEAT_OK;
    TDF_TRY(
        tdf_classify(&survey->matching, tdf_make_edge(TDF_UNMEASURED, a, b), max_size, verdict));
    if (verdict->cells.count > 0)
        TDF_TRY(tdf_cells_add(&survey->reducer.cells, link, verdict->cells.items,
                              verdict->cells.count, min_size, &cells));
    if (verdict->is_cone)
        tdf_note_apex(&survey->certifier, a,
                      tdf_link_vertex(link, survey->matching.levels[0].centre), b);
    bool deep = max_size == survey->max_homology || verdict->is_cone || link->blocks.count == 0;
    if (deep && !survey->dense.graph.leaves)
        return TDAFEAT_OK;
    if (verdict->is_cone &&
        tdf_is_lasting_apex(&survey->certifier, a,
                            tdf_link_vertex(link, survey->matching.levels[0].centre), b))
        return record_certified(survey, a, b, verdict->expires);
    if (cells != TDF_NO_CELL)
        return record(survey, deep ? TDF_CRITICAL_DEEP : TDF_CRITICAL_SHALLOW, a, b,
                      verdict->expires, nobody(survey), cells);
    if (max_size == 0)
        return record_inhabited(survey, a, b, verdict->expires);
    return record_guarded(survey, deep ? TDF_GUARDED_DEEP : TDF_GUARDED_SHALLOW, a, b);
}

static inline bool probably_wanted_deep(const tdf_survey *survey, uint16_t key)
{
    return (uint8_t)(survey->sweep - survey->wanted_in[key / TDF_KEYS_PER_BAND]) <
           SWEEPS_REMEMBERED;
}

static tdafeat_status settle_edge(tdf_survey *survey, uint32_t a, uint32_t b)
{
    uint16_t key = tdf_dense_row(&survey->dense, a)[b];
    if (key > survey->reach)
        return survey->dense.graph.leaves ? record(survey, TDF_UNSEEN, a, b, TDF_FOREVER, 0, 0)
                                          : TDAFEAT_OK;
    size_t size = survey->max_homology;
    size -= size > 0 && !probably_wanted_deep(survey, key);
    return examine(survey, a, b, 0, size, TDF_NO_CELL);
}

/* Settles the edges from a slot to those of the first `count` that are not themselves new. */
static tdafeat_status settle_slot(tdf_survey *survey, uint32_t slot, size_t count)
{
    const tdf_certifier *certifier = &survey->certifier;
    const uint16_t *row = tdf_dense_row(&survey->dense, slot);
    uint16_t last_key = survey->dense.graph.leaves ? TDF_KEY_MAX : survey->reach;
    uint32_t *open = survey->dense.slots;
    size_t n_open = 0;
    TDF_TRY(tdf_poll(survey->context));
    tdf_certify(&survey->certifier, slot, count);
    for (uint32_t other = 0; other < count; other++) {
        open[n_open] = other;
        n_open += (row[other] <= last_key) & !survey->is_new[other] &
                  (certifier->certified_until[other] < edge_leaves(survey, slot, other));
    }
    for (size_t i = 0; i < n_open; i++) {
        uint32_t other = open[i];
        if (certifier->certified_until[other])
            TDF_TRY(record_certified(survey, slot, other, certifier->certified_until[other]));
        else if (certifier->inhabited_until[other])
            TDF_TRY(record_inhabited(survey, slot, other, certifier->inhabited_until[other]));
        else
            TDF_TRY(settle_edge(survey, slot, other));
    }
    survey->is_new[slot] = false;
    return TDAFEAT_OK;
}

tdafeat_status tdf_survey_restart(tdf_survey *survey, double threshold)
{
    for (size_t i = 0; i < TDF_N_STANDINGS; i++)
        survey->ledgers[i].count = 0;
    tdf_pool_clear(&survey->guards);
    tdf_cells_clear(&survey->reducer.cells);
    survey->doubtful.count = 0;
    survey->new_slots.count = 0;
    memset(survey->is_new, 0, survey->dense.space->stride * sizeof(bool));
    memset(survey->wanted_in, 0, sizeof survey->wanted_in);
    survey->sweep = SWEEPS_REMEMBERED;
    TDF_TRY(tdf_dense_fill(&survey->dense, survey->context, threshold));
    survey->reach = tdf_dense_enclosing_key(&survey->dense);
    for (uint32_t slot = 1; slot < survey->dense.space->count; slot++)
        TDF_TRY(settle_slot(survey, slot, slot));
    return TDAFEAT_OK;
}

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
        TDF_TRY(tdf_survey_find_rows(survey, ledger, ledger->columns.expiry, now, now));
        TDF_TRY(withdraw_found_rows(survey, standing));
    }
    return TDAFEAT_OK;
}

/* Equal keys count against the newcomer, which at worst costs a needless second look. */
static bool passes_guards(const uint16_t *guard, const uint16_t *row, uint16_t key)
{
    for (; *guard != UINT16_MAX; guard += 2 + guard[1]) {
        bool passes = row[guard[0]] > key;
        for (size_t i = 0; i < guard[1]; i++)
            passes |= row[guard[2 + i]] < key;
        if (!passes)
            return false;
    }
    return true;
}

static void spare_rows_that_pass(tdf_survey *survey, const tdf_ledger *ledger, const uint16_t *row)
{
    size_t n_failed = 0;
    for (size_t i = 0; survey->guards.words.items && i < survey->rows.count; i++)
        __builtin_prefetch(tdf_pool_at(&survey->guards, ledger->details[survey->rows.items[i]]));
    for (size_t i = 0; i < survey->rows.count; i++) {
        uint32_t found = survey->rows.items[i];
        tdf_handle guards = ledger->details[found];
        survey->rows.items[n_failed] = found;
        n_failed += !guards || !passes_guards(tdf_pool_at(&survey->guards, guards), row,
                                              ledger->columns.key[found]);
    }
    survey->rows.count = n_failed;
}

tdafeat_status tdf_survey_admit(tdf_survey *survey, uint32_t slot)
{
    const tdf_dense *dense = &survey->dense;
    const uint16_t *row = tdf_dense_row(dense, slot);
    for (tdf_standing standing = TDF_GUARDED_SHALLOW; standing < TDF_N_STANDINGS; standing++) {
        const tdf_ledger *ledger = &survey->ledgers[standing];
        TDF_TRY(TDF_RESERVE(survey->context, survey->rows, ledger->capacity));
        survey->rows.count = dense->kernels->list_threatened(
            row, dense->graph.link_blocks, ledger->columns, ledger->count, survey->rows.items);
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
        if (is_old(survey, pair.high) && is_old(survey, pair.low))
            TDF_TRY(settle_edge(survey, pair.high, pair.low));
    }
    survey->doubtful.count = 0;
    for (size_t i = 0; i < survey->new_slots.count; i++) {
        uint32_t slot = survey->new_slots.items[i];
        if (!tdf_dense_is_vacant(&survey->dense, slot))
            TDF_TRY(settle_slot(survey, slot, survey->dense.space->count));
        survey->is_new[slot] = false;
    }
    survey->new_slots.count = 0;
    return TDAFEAT_OK;
}

tdafeat_status tdf_survey_deepen(tdf_survey *survey, tdf_standing standing, size_t i)
{
    tdf_ledger *ledger = &survey->ledgers[standing];
    tdf_ledger_row row = tdf_ledger_get(ledger, i);
    /* The void row is cleared away at the next step. */
    tdf_ledger_set(
        ledger, i,
        (tdf_ledger_row){.key = TDF_KEY_NEVER, .expiry = (uint16_t)(survey->dense.graph.now + 1)});
    bool has_cells = standing == TDF_CRITICAL_SHALLOW;
    if (!has_cells)
        release_detail(survey, standing, row.detail);
    return examine(survey, row.high, row.low, survey->max_homology, survey->max_homology,
                   has_cells ? row.detail : TDF_NO_CELL);
}
