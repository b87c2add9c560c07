#include "rips/sweep.h"

#include "rips/changes.h"
#include "rips/screen.h"

enum {
    FIRST_SPAN_TIMES_POINTS = 4 * TDF_KEY_OCTAVE,
    LOOK_AHEAD = 8,
    WIDEST_SPAN = TDF_KEY_OCTAVE / 16
};

static const tdf_standing shallow_standings[] = {TDF_INHABITED, TDF_GUARDED_SHALLOW,
                                                 TDF_CRITICAL_SHALLOW};
#define N_SHALLOW_STANDINGS (sizeof shallow_standings / sizeof *shallow_standings)

typedef struct cursor {
    tdf_survey *survey;
    size_t next_previous;
    uint16_t key;          /* of the last cell fed */
    uint16_t next_shallow; /* no edge from `key` up to this one is shallow */
    size_t span;
    tdf_screen *screen; /* in place of the ledgers, or NULL; all zeros until it is needed */
} cursor;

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

/* The sweep went by such an edge while no class was waiting. */
static bool is_behind(const cursor *at, uint32_t a, uint32_t b, uint16_t key)
{
    const tdf_entries *fed = &at->survey->reducer.cells.fed;
    if (key > at->key || fed->count == 0)
        return false;
    tdf_edge edge = tdf_dense_edge(&at->survey->dense, a, b);
    return tdf_edge_before(&edge, &fed->items[fed->count - 1].edge);
}

/* Finds the cells of some sizes, on some edges of the screen. */
static tdafeat_status examine_screened(const cursor *at, const tdf_slot_pair *edges, size_t count,
                                       size_t min_size, size_t max_size)
{
    for (size_t i = 0; i < count; i++) {
        TDF_TRY(tdf_matching_tick(&at->survey->matching));
        uint32_t a = at->screen->slots[edges[i].high], b = at->screen->slots[edges[i].low];
        if (!is_behind(at, a, b, tdf_dense_row(&at->survey->dense, a)[b]))
            TDF_TRY(tdf_survey_examine(at->survey, a, b, min_size, max_size, TDF_NO_CELL));
    }
    return TDAFEAT_OK;
}

/* Finds the triangles of the next group of edges, which only the doubtful ones can have. Finds its
 * tetrahedra if an H2 class is alive, or one of those triangles may start one. */
static tdafeat_status screen_next_group(cursor *at)
{
    tdf_survey *survey = at->survey;
    tdf_screen *screen = at->screen;
    if (!screen->context)
        TDF_TRY(tdf_screen_init(screen, survey->context, &survey->dense, survey->reach));
    at->next_shallow = at->next_shallow > at->key ? at->next_shallow : at->key;
    TDF_TRY(tdf_screen_take_group(screen, &at->next_shallow));
    if (survey->max_homology == 2 && tdf_reducer_awaits_death(&survey->reducer))
        return examine_screened(at, screen->group, screen->group_size, 1, 2);
    size_t n_cells = survey->reducer.cells.fresh.count;
    TDF_TRY(tdf_screen_list_doubtful(screen));
    TDF_TRY(examine_screened(at, screen->doubtful.items, screen->doubtful.count, 1, 1));
    if (survey->max_homology == 2 && survey->reducer.cells.fresh.count > n_cells)
        return examine_screened(at, screen->group, screen->group_size, 2, 2);
    return TDAFEAT_OK;
}

/* Deepens the next span of keys. Spans widen as a wait goes on, so that a long wait takes few scans
 * and a short one deepens few edges in vain. */
static tdafeat_status deepen_span(cursor *at)
{
    tdf_survey *survey = at->survey;
    uint16_t low = at->next_shallow;
    if (low < at->key) {
        at->next_shallow = first_shallow_key(survey, at->key);
        at->span = 1 + FIRST_SPAN_TIMES_POINTS / survey->dense.space->count;
        return TDAFEAT_OK;
    }
    uint16_t high = (uint16_t)tdf_min_size(low + at->span - 1, survey->reach);
    for (size_t i = 0; i < N_SHALLOW_STANDINGS; i++) {
        const tdf_ledger *ledger = &survey->ledgers[shallow_standings[i]];
        TDF_TRY(tdf_survey_find_rows(survey, ledger, ledger->columns.key, low, high));
        for (size_t j = 0; j < survey->rows.count; j++) {
            if (j + LOOK_AHEAD < survey->rows.count)
                tdf_ledger_prefetch(ledger, survey->rows.items[j + LOOK_AHEAD]);
            size_t row = survey->rows.items[j];
            if (!is_behind(at, ledger->columns.high[row], ledger->columns.low[row],
                           ledger->columns.key[row]))
                TDF_TRY(tdf_survey_deepen(survey, shallow_standings[i], row));
        }
    }
    at->next_shallow = first_shallow_key(survey, high + 1);
    at->span *= at->span < WIDEST_SPAN ? 2 : 1;
    return TDAFEAT_OK;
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
    if (++at->next_previous + LOOK_AHEAD < at->survey->previous.count)
        __builtin_prefetch(&cells->all.items[next[LOOK_AHEAD].cell]);
    return *next;
}

static inline void note_wanted(tdf_survey *survey, size_t from, size_t to)
{
    for (size_t band = from / TDF_KEYS_PER_BAND; band <= to / TDF_KEYS_PER_BAND; band++)
        survey->wanted_in[band] = survey->sweep;
}

static tdafeat_status sweep(tdf_survey *survey, tdf_screen *screen, size_t n_points,
                            tdafeat_diagram *diagram)
{
    tdf_reducer *reducer = &survey->reducer;
    tdf_entries spare = survey->previous;
    survey->previous = reducer->cells.fed;
    reducer->cells.fed = spare;
    survey->sweep++;
    TDF_TRY(tdf_reducer_start(reducer, n_points, survey->dense.space->count, diagram));

    cursor at = {.survey = survey, .span = 1, .screen = screen};
    bool screens_all = screen && survey->max_homology == 2; /* any triangle may start a class */
    for (;;) {
        const tdf_entry *next = peek(&at);
        bool in_reach = next && next->key <= survey->reach;
        uint16_t limit = in_reach ? next->key : survey->reach;
        bool awaits_death = survey->max_homology > 0 && tdf_reducer_awaits_death(reducer);
        if ((awaits_death || screens_all) && at.next_shallow <= limit) {
            TDF_TRY(screen ? screen_next_group(&at) : deepen_span(&at));
            continue;
        }
        if (awaits_death)
            note_wanted(survey, at.key, limit);
        if (!in_reach)
            break;
        tdf_entry entry = take(&at, next);
        at.key = entry.key;
        TDF_TRY(tdf_reducer_feed(reducer, &entry));
    }
    /* Cells beyond the enclosing radius keep their places in the order, for when it grows again.
     * The reducer is done, so it never takes them for fed. */
    for (const tdf_entry *next = peek(&at); next; next = peek(&at))
        TDF_TRY(TDF_APPEND(survey->context, reducer->cells.fed, take(&at, next)));

    for (uint32_t slot = 0; reducer->classes[0].n_alive > 0; slot++)
        if (!tdf_dense_is_vacant(&survey->dense, slot))
            tdf_reducer_close_component(reducer, slot);
    return TDAFEAT_OK;
}

tdafeat_status tdf_sweep(tdf_survey *survey, size_t n_points, tdafeat_diagram *diagram)
{
    if (!survey->is_screened)
        return sweep(survey, NULL, n_points, diagram);
    tdf_screen screen = {0};
    tdafeat_status status = sweep(survey, &screen, n_points, diagram);
    tdf_screen_release(&screen);
    return status;
}
