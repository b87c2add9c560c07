#include "rips/survey.h"

enum {
    SWEEPS_REMEMBERED = 4,
    MOST_COORDINATES_CERTIFIED = 6
};

/* For H2 every edge must be screened, which is slower than certificates wherever those succeed. */
static bool screening_pays(const tdf_survey *survey)
{
    bool is_mostly_certified = survey->certifier.finds_apexes &&
                               survey->dense.space->n_coordinates <= MOST_COORDINATES_CERTIFIED;
    return survey->max_homology <= 1 || (survey->max_homology == 2 && !is_mostly_certified);
}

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
    survey->is_screened = !slides && screening_pays(survey);
    survey->ledgers[TDF_GUARDED_SHALLOW].is_brief = !slides;
    survey->is_new = tdf_allocate(context, space->stride, sizeof(bool));
    survey->coarse_row = tdf_allocate_zeroed(context, space->stride + TDF_BLOCK, 1);
    return survey->is_new && survey->coarse_row ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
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
    tdf_release(context, survey->coarse_row);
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
    bool is_single = length > 0 && length == TDF_GUARD_HUBS + guards[TDF_GUARD_N_HUBS];
    uint16_t hub = is_single ? (uint16_t)guards[TDF_GUARD_HUBS] : nobody(survey);
    bool hub_is_all = length <= TDF_GUARD_HUBS + 1;
    tdf_pooled handle = 0;
    if (!hub_is_all) {
        TDF_TRY(tdf_pool_take(&survey->guards, survey->context, (length + 1) * sizeof(uint16_t),
                              &handle));
        uint16_t *stored = tdf_pool_at(&survey->guards, handle);
        for (size_t i = 0; i < length; i++)
            stored[i] = (uint16_t)guards[i];
        stored[length] = TDF_END_OF_GUARDS;
    }
    return record(survey, standing, a, b, survey->verdict.expires, hub, handle);
}

static inline uint32_t last_centre(const tdf_survey *survey)
{
    return tdf_link_vertex(&survey->matching.link, survey->matching.levels[0].centre);
}

/* Files the last verdict in the ledger that says what can overturn it. */
static tdafeat_status file_verdict(tdf_survey *survey, uint32_t a, uint32_t b, size_t max_size,
                                   uint32_t cells)
{
    const tdf_verdict *verdict = &survey->verdict;
    /* A cone has no cells of any size, and an empty link none but the edge. */
    bool deep = max_size == survey->max_homology || verdict->is_cone ||
                survey->matching.link.blocks.count == 0;
    if (survey->is_screened || (deep && !survey->dense.graph.leaves))
        return TDAFEAT_OK;
    if (verdict->is_cone && tdf_is_lasting_apex(&survey->certifier, a, last_centre(survey), b))
        return record_certified(survey, a, b, verdict->expires);
    if (cells != TDF_NO_CELL)
        return record(survey, deep ? TDF_CRITICAL_DEEP : TDF_CRITICAL_SHALLOW, a, b,
                      verdict->expires, nobody(survey), cells);
    if (max_size == 0)
        return record_inhabited(survey, a, b, verdict->expires);
    return record_guarded(survey, deep ? TDF_GUARDED_DEEP : TDF_GUARDED_SHALLOW, a, b);
}

tdafeat_status tdf_survey_examine(tdf_survey *survey, uint32_t a, uint32_t b, size_t min_size,
                                  size_t max_size, uint32_t cells)
{
    tdf_verdict *verdict = &survey->verdict;
    if (tdf_has_recent_apex(&survey->certifier, a, b))
        return TDAFEAT_OK;
    TDF_TRY(
        tdf_classify(&survey->matching, tdf_make_edge(TDF_UNMEASURED, a, b), max_size, verdict));
    if (verdict->cells.count > 0)
        TDF_TRY(tdf_cells_add(&survey->reducer.cells, &survey->matching.link, verdict, min_size,
                              max_size, &cells));
    if (verdict->is_cone)
        tdf_note_apex(&survey->certifier, a, last_centre(survey), b);
    return file_verdict(survey, a, b, max_size, cells);
}

static inline bool probably_wanted_deep(const tdf_survey *survey, uint16_t key)
{
    return (uint8_t)(survey->sweep - survey->wanted_in[key / TDF_KEYS_PER_BAND]) <
           SWEEPS_REMEMBERED;
}

tdafeat_status tdf_survey_edge(tdf_survey *survey, uint32_t a, uint32_t b)
{
    uint16_t key = tdf_dense_row(&survey->dense, a)[b];
    if (key > survey->reach)
        return survey->dense.graph.leaves ? record(survey, TDF_UNSEEN, a, b, TDF_FOREVER, 0, 0)
                                          : TDAFEAT_OK;
    size_t size = survey->max_homology;
    size -= size > 0 && !probably_wanted_deep(survey, key);
    return tdf_survey_examine(survey, a, b, 0, size, TDF_NO_CELL);
}

tdafeat_status tdf_survey_slot(tdf_survey *survey, uint32_t slot, size_t count)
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
        if (i + 1 < n_open && !certifier->certified_until[open[i + 1]] &&
            !certifier->inhabited_until[open[i + 1]])
            tdf_dense_prefetch_row(&survey->dense, open[i + 1]);
        if (certifier->certified_until[other])
            TDF_TRY(record_certified(survey, slot, other, certifier->certified_until[other]));
        else if (certifier->inhabited_until[other])
            TDF_TRY(record_inhabited(survey, slot, other, certifier->inhabited_until[other]));
        else
            TDF_TRY(tdf_survey_edge(survey, slot, other));
    }
    survey->is_new[slot] = false;
    return TDAFEAT_OK;
}

static tdafeat_status find_critical_edges(tdf_survey *survey, uint32_t slot)
{
    uint32_t *open = survey->dense.slots;
    TDF_TRY(tdf_poll(survey->context));
    size_t n_open = tdf_list_maybe_empty(&survey->certifier, slot, survey->reach, open);
    for (size_t i = 0; i < n_open; i++)
        TDF_TRY(tdf_survey_examine(survey, slot, open[i], 0, 0, TDF_NO_CELL));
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
        TDF_TRY(survey->is_screened ? find_critical_edges(survey, slot)
                                    : tdf_survey_slot(survey, slot, slot));
    return TDAFEAT_OK;
}
