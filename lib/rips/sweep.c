#include "rips/sweep.h"

#include "core/sort.h"

enum {
    FIRST_SPAN = 8,
    WIDEST_SPAN = TDF_KEY_OCTAVE / 4
};

static const tdf_standing shallow_standings[] = {TDF_INHABITED, TDF_GUARDED_SHALLOW,
                                                 TDF_CRITICAL_SHALLOW};
#define N_SHALLOW_STANDINGS (sizeof shallow_standings / sizeof *shallow_standings)

/* The agenda lists the shallow edges of a span of keys, each as its key, standing and row. */
typedef struct cursor {
    tdf_survey *survey;
    size_t next_previous;
    size_t next_on_agenda;
    uint16_t next_unlisted; /* no shallow edge lies between the agenda and this key */
    unsigned span;
    uint16_t key; /* of the last cell fed */
} cursor;

static inline uint16_t key_of_item(uint64_t item)
{
    return (uint16_t)(item >> 48);
}

static inline bool has_lower_key(const uint64_t *a, const uint64_t *b)
{
    return key_of_item(*a) < key_of_item(*b);
}

TDF_DEFINE_SORT(sort_agenda, uint64_t, has_lower_key)

static uint16_t first_shallow_key(const tdf_survey *survey, uint16_t from)
{
    uint16_t first = TDF_KEY_NEVER;
    for (size_t i = 0; i < N_SHALLOW_STANDINGS; i++) {
        const tdf_ledger *ledger = &survey->ledgers[shallow_standings[i]];
        uint16_t key =
            survey->dense.kernels->least_from(ledger->columns.key, tdf_blocks(ledger->count), from);
        first = key < first ? key : first;
    }
    return first;
}

/* Spans widen while they are used up, so that a long wait takes few scans and a short one lists few
 * edges in vain. */
static tdafeat_status refill_agenda(cursor *at)
{
    tdf_survey *survey = at->survey;
    uint16_t low = at->next_unlisted;
    uint16_t high = (uint16_t)tdf_min_size(low + at->span - 1, TDF_KEY_MAX);
    survey->agenda.count = at->next_on_agenda = 0;
    for (size_t i = 0; i < N_SHALLOW_STANDINGS; i++) {
        const tdf_ledger *ledger = &survey->ledgers[shallow_standings[i]];
        TDF_TRY(tdf_survey_find_rows(survey, ledger, ledger->columns.key, low, high));
        TDF_TRY(TDF_RESERVE(survey->context, survey->agenda,
                            survey->agenda.count + survey->rows.count));
        for (size_t j = 0; j < survey->rows.count; j++) {
            uint32_t row = survey->rows.items[j];
            survey->agenda.items[survey->agenda.count++] =
                (uint64_t)ledger->columns.key[row] << 48 | (uint64_t)shallow_standings[i] << 32 |
                row;
        }
    }
    sort_agenda(survey->agenda.items, survey->agenda.count);
    at->next_unlisted = first_shallow_key(survey, high + 1);
    at->span = (unsigned)tdf_min_size((size_t)2 * at->span, WIDEST_SPAN);
    return TDAFEAT_OK;
}

/* The sweep went by such an edge while no class was waiting. */
static bool is_behind(const cursor *at, uint16_t key, const tdf_ledger *ledger, size_t row)
{
    const tdf_entries *fed = &at->survey->reducer.fed;
    if (key != at->key || fed->count == 0)
        return key < at->key;
    tdf_edge edge = tdf_space_edge(at->survey->dense.space, ledger->columns.high[row],
                                   ledger->columns.low[row]);
    return tdf_edge_before(&edge, &fed->items[fed->count - 1].edge);
}

/* Deepens the next shallow edge, if there is one up to the key `limit`. */
static tdafeat_status deepen_next(cursor *at, uint16_t limit, bool *deepened)
{
    tdf_survey *survey = at->survey;
    for (;;) {
        if (at->next_on_agenda == survey->agenda.count) {
            if (at->next_unlisted < at->key) {
                at->next_unlisted = first_shallow_key(survey, at->key);
                at->span = FIRST_SPAN;
            }
            if (at->next_unlisted > limit)
                return TDAFEAT_OK;
            TDF_TRY(refill_agenda(at));
            continue;
        }
        uint64_t item = survey->agenda.items[at->next_on_agenda];
        if (key_of_item(item) > limit)
            return TDAFEAT_OK;
        at->next_on_agenda++;
        tdf_standing standing = (tdf_standing)(item >> 32 & 0xff);
        if (!is_behind(at, key_of_item(item), &survey->ledgers[standing], (uint32_t)item)) {
            *deepened = true;
            return tdf_survey_deepen(survey, standing, (uint32_t)item);
        }
    }
}

/* The earlier of the next cell kept from the last sweep and the next fresh one, or NULL. */
static inline const tdf_entry *peek(cursor *at)
{
    tdf_cells *cells = &at->survey->reducer.cells;
    const tdf_entries *previous = &at->survey->previous;
    while (at->next_previous < previous->count &&
           tdf_entry_is_stale(cells, &previous->items[at->next_previous]))
        at->next_previous++;
    while (cells->fresh.count > 0 && tdf_entry_is_stale(cells, cells->fresh.items))
        tdf_cells_pop_fresh(cells);
    const tdf_entry *fresh = cells->fresh.count > 0 ? cells->fresh.items : NULL;
    if (at->next_previous == previous->count)
        return fresh;
    const tdf_entry *kept = &previous->items[at->next_previous];
    return fresh && tdf_entry_before(fresh, kept) ? fresh : kept;
}

static inline tdf_entry take(cursor *at, const tdf_entry *next)
{
    tdf_cells *cells = &at->survey->reducer.cells;
    if (next == cells->fresh.items)
        return tdf_cells_pop_fresh(cells);
    at->next_previous++;
    return *next;
}

static inline void note_wanted(tdf_survey *survey, size_t from, size_t to)
{
    for (size_t band = from / TDF_KEYS_PER_BAND; band <= to / TDF_KEYS_PER_BAND; band++)
        survey->wanted_in[band] = survey->sweep;
}

tdafeat_status tdf_sweep(tdf_survey *survey, size_t n_points, tdafeat_diagram *diagram)
{
    tdf_reducer *reducer = &survey->reducer;
    tdf_entries spare = survey->previous;
    survey->previous = reducer->fed;
    reducer->fed = spare;
    survey->agenda.count = 0;
    survey->sweep++;
    TDF_TRY(tdf_reducer_start(reducer, n_points, survey->dense.space->count, diagram));

    cursor at = {.survey = survey, .span = FIRST_SPAN};
    for (;;) {
        const tdf_entry *next = peek(&at);
        bool in_reach = next && next->key <= survey->reach;
        if (survey->max_homology > 0 && tdf_reducer_awaits_death(reducer)) {
            uint16_t limit = in_reach ? next->key : survey->reach;
            bool deepened = false;
            TDF_TRY(deepen_next(&at, limit, &deepened));
            if (deepened)
                continue;
            note_wanted(survey, at.key, limit);
        }
        if (!in_reach)
            break;
        tdf_entry entry = take(&at, next);
        at.key = entry.key;
        TDF_TRY(tdf_reducer_feed(reducer, &entry));
    }
    /* Cells beyond the enclosing radius keep their places, for when it grows again. */
    for (const tdf_entry *next = peek(&at); next; next = peek(&at))
        TDF_TRY(TDF_APPEND(survey->context, reducer->fed, take(&at, next)));

    for (uint32_t slot = 0; reducer->classes[0].n_alive > 0; slot++)
        if (!tdf_dense_is_vacant(&survey->dense, slot))
            tdf_reducer_close_component(reducer, slot);
    return TDAFEAT_OK;
}
