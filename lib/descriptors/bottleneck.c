/* A radius is enough if the bars farther than it from the diagonal can all be matched within it.
 * That can be asked of each diagram in turn: two matchings that cover one side's long bars each
 * combine into one that covers both (Mendelsohn and Dulmage). So short bars cost almost nothing. */
#include "descriptors/matching.h"

/* Matches the long bars of one diagram, the rows, to any of the other, the columns. */
typedef struct cover {
    tdafeat_context *context;
    const tdf_tree_searches *searches;
    const tdf_site *rows, *columns;
    size_t n_rows;
    const tdf_bar_tree *tree; /* of the columns */
    size_t *row_of;           /* for each column */
    size_t *column_of;        /* for each row */
    size_t *waiting;          /* long rows without a column */
    size_t n_waiting;
    size_t *path;
    uint8_t *vacant, *unvisited;
    double radius;
} cover;

static tdafeat_status start_cover(tdf_matcher *matcher, size_t side, cover *out)
{
    const tdf_bar_tree *tree = &matcher->trees[1 - side];
    size_t n_rows = matcher->sides[side].count, n_columns = tree->n_sites;
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->indices, n_columns + 3 * n_rows));
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->subsets, 2 * tree->nodes.count));
    size_t *indices = matcher->indices.items;
    *out = (cover){.context = matcher->context,
                   .searches = matcher->searches,
                   .rows = matcher->sides[side].items,
                   .columns = matcher->sides[1 - side].items,
                   .n_rows = n_rows,
                   .tree = tree,
                   .row_of = indices,
                   .column_of = indices + n_columns,
                   .waiting = indices + n_columns + n_rows,
                   .path = indices + n_columns + 2 * n_rows,
                   .vacant = matcher->subsets.items,
                   .unvisited = matcher->subsets.items + tree->nodes.count};
    for (size_t i = 0; i < n_columns + n_rows; i++)
        indices[i] = TDF_NO_BAR;
    tdf_subset_fill(tree, out->unvisited);
    return TDAFEAT_OK;
}

/* Each bar needs a partner or the diagonal. Often that alone gives the answer. */
static double raise_to_loneliest(const cover *state, double bound)
{
    for (size_t row = state->n_rows; row-- > 0;) {
        tdf_bar bar = state->rows[row].bar;
        if (tdf_gap_to_diagonal(bar) > bound &&
            state->searches->any_within(state->tree, state->unvisited, bar, bound) == TDF_NO_BAR)
            bound = state->searches->least_gap(state->tree, state->unvisited, bar,
                                               tdf_gap_to_diagonal(bar));
    }
    return bound;
}

/* Keeps the pairs that are still allowed and needed. */
static void change_radius(cover *state, double radius)
{
    state->radius = radius;
    state->n_waiting = 0;
    tdf_subset_fill(state->tree, state->vacant);
    for (size_t row = 0; row < state->n_rows; row++) {
        tdf_bar bar = state->rows[row].bar;
        bool needed = tdf_gap_to_diagonal(bar) > radius;
        size_t column = state->column_of[row];
        if (column != TDF_NO_BAR && needed && tdf_gap(bar, state->columns[column].bar) <= radius) {
            tdf_subset_remove(state->tree, state->vacant, column);
            continue;
        }
        if (column != TDF_NO_BAR)
            state->row_of[column] = state->column_of[row] = TDF_NO_BAR;
        if (needed)
            state->waiting[state->n_waiting++] = row;
    }
}

static size_t take_near(const cover *state, uint8_t *subset, size_t row)
{
    size_t column =
        state->searches->any_within(state->tree, subset, state->rows[row].bar, state->radius);
    if (column != TDF_NO_BAR)
        tdf_subset_remove(state->tree, subset, column);
    return column;
}

/* Depth first through unvisited columns, looking for a vacant one at each step (Pothen and Fan). */
static bool augment(cover *state, size_t start)
{
    size_t depth = 0;
    state->path[depth++] = start;
    size_t column = take_near(state, state->vacant, start);
    while (column == TDF_NO_BAR) {
        size_t taken = take_near(state, state->unvisited, state->path[depth - 1]);
        if (taken != TDF_NO_BAR) {
            state->path[depth++] = state->row_of[taken];
            column = take_near(state, state->vacant, state->row_of[taken]);
        } else if (--depth == 0) {
            return false;
        }
    }
    while (depth > 0) {
        size_t row = state->path[--depth], given_up = state->column_of[row];
        state->column_of[row] = column;
        state->row_of[column] = row;
        column = given_up;
    }
    return true;
}

/* The rows that a failed search reached outnumber the columns near them. They go on doing so until
 * one of them reaches another column or the diagonal. */
static double radius_to_escape(const cover *state, size_t start)
{
    double least = INFINITY;
    for (size_t row = 0; row < state->n_rows; row++) {
        size_t column = state->column_of[row];
        if (row != start && (column == TDF_NO_BAR || tdf_subset_has(state->unvisited, column)))
            continue;
        tdf_bar bar = state->rows[row].bar;
        least = state->searches->least_gap(state->tree, state->unvisited, bar,
                                           tdf_lesser(least, tdf_gap_to_diagonal(bar)));
    }
    return least;
}

static double radius_in_use(const cover *state)
{
    double radius = 0;
    for (size_t row = 0; row < state->n_rows; row++) {
        size_t column = state->column_of[row];
        tdf_bar bar = state->rows[row].bar;
        radius =
            tdf_greater(radius, column == TDF_NO_BAR ? tdf_gap_to_diagonal(bar)
                                                     : tdf_gap(bar, state->columns[column].bar));
    }
    return radius;
}

/* Moves one of the bounds to `radius` or past it, and always onto a cost that occurs. */
static tdafeat_status try_radius(cover *state, double radius, double *lower, double *upper)
{
    change_radius(state, radius);
    while (state->n_waiting > 0) {
        TDF_TRY(tdf_poll(state->context));
        tdf_subset_fill(state->tree, state->unvisited);
        if (!augment(state, state->waiting[0])) {
            *lower = radius_to_escape(state, state->waiting[0]);
            return TDAFEAT_OK;
        }
        size_t n_left = 0;
        for (size_t i = 1; i < state->n_waiting; i++)
            if (!augment(state, state->waiting[i]))
                state->waiting[n_left++] = state->waiting[i];
        state->n_waiting = n_left;
    }
    *upper = radius_in_use(state);
    return TDAFEAT_OK;
}

/* Raises `lower` to the least radius that covers the rows. */
static tdafeat_status raise_to_cover(cover *state, double *lower)
{
    double upper = radius_in_use(state);
    for (double radius = *lower; *lower < upper;) {
        TDF_TRY(try_radius(state, radius, lower, &upper));
        radius = tdf_lesser(*lower * 1.5, *lower + (upper - *lower) / 2);
        if (radius >= upper)
            radius = *lower;
    }
    return TDAFEAT_OK;
}

/* Bars with one birth, as in H0, are best paired by rank, each pair matched or dropped whole. */
static double bottleneck_by_rank(const tdf_sites *a, const tdf_sites *b)
{
    double distance = 0;
    for (size_t rank = 1; rank <= tdf_max_size(a->count, b->count); rank++) {
        tdf_ranked_pair pair = tdf_pair_at_rank(a, b, rank);
        distance =
            tdf_greater(distance, tdf_lesser(pair.gap, tdf_greater(pair.drops[0], pair.drops[1])));
    }
    return distance;
}

tdafeat_status tdf_bottleneck(tdf_matcher *matcher, double *out)
{
    tdf_sites *sides = matcher->sides;
    if (tdf_on_one_line(&sides[0], &sides[1])) {
        *out = bottleneck_by_rank(&sides[0], &sides[1]);
        return TDAFEAT_OK;
    }
    *out = 0;
    cover state;
    for (size_t side = 0; side < 2; side++)
        TDF_TRY(tdf_bar_tree_build(matcher->context, &matcher->trees[side], &sides[side]));
    for (size_t side = 0; side < 2; side++) {
        TDF_TRY(start_cover(matcher, side, &state));
        *out = raise_to_loneliest(&state, *out);
    }
    for (size_t side = 0; side < 2; side++) {
        TDF_TRY(start_cover(matcher, side, &state));
        TDF_TRY(raise_to_cover(&state, out));
    }
    return TDAFEAT_OK;
}
