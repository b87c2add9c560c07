/* Matrices and edge lists. */
#include "rips/inputs.h"

#include <math.h>

#include "core/sort.h"
#include "rips/bars.h"
#include "rips/route.h"
#include "rips/sparse.h"

/* An edge list with more edges than this share of the pairs is no larger as a matrix. */
enum {
    PAIRS_PER_DENSE_EDGE = 8
};

static tdafeat_status reject_distance(tdafeat_context *context, size_t a, size_t b, double distance)
{
    if (isnan(distance))
        return tdf_fail(context, TDAFEAT_ERR_NOT_FINITE, "the distance at (%zu, %zu) is NaN", a, b);
    if (distance < 0.0)
        return tdf_fail(context, TDAFEAT_ERR_DATA, "the distance at (%zu, %zu) is negative: %g", a,
                        b, distance);
    return tdf_fail(context, TDAFEAT_ERR_DATA,
                    "the distance at (%zu, %zu) is on the diagonal, so must be 0, not %g", a, b,
                    distance);
}

/* Also keeps the largest finite distance. */
static inline tdafeat_status check_distance(tdafeat_context *context, size_t a, size_t b,
                                            double distance, double *largest)
{
    if (!(distance >= 0.0) || (a == b && distance != 0.0))
        return reject_distance(context, a, b, distance);
    *largest = distance > *largest && distance != INFINITY ? distance : *largest;
    return TDAFEAT_OK;
}

static inline bool agree(double a, double b, double largest)
{
    return a == b || fabs(a - b) <= TDF_ASYMMETRY_ALLOWED * largest;
}

static tdafeat_status check_symmetry(tdafeat_context *context, const tdf_space *space,
                                     double largest)
{
    size_t n = space->count;
    for (size_t left = 0; left < n; left += TDF_BLOCK) {
        TDF_TRY(tdf_poll(context));
        for (size_t row = left; row < n; row++)
            for (size_t column = left; column < tdf_min_size(left + TDF_BLOCK, row); column++) {
                double below = space->matrix[row * n + column];
                double above = space->matrix[column * n + row];
                if (!agree(below, above, largest))
                    return tdf_fail(
                        context, TDAFEAT_ERR_DATA,
                        "the matrix is asymmetric: (%zu, %zu) is %g but (%zu, %zu) is %g", row,
                        column, below, column, row, above);
            }
    }
    return TDAFEAT_OK;
}

/* Gives the largest finite entry below the diagonal. */
static tdafeat_status check_matrix(tdafeat_context *context, const tdf_space *space,
                                   double *largest)
{
    double unused = 0.0;
    for (size_t row = 0; row < space->count; row++) {
        const double *entries = tdf_space_matrix_row(space, row);
        for (size_t column = 0; column < row; column++)
            TDF_TRY(check_distance(context, row, column, entries[column], largest));
        for (size_t column = row + 1; !space->triangular && column < space->count; column++)
            TDF_TRY(check_distance(context, row, column, entries[column], &unused));
    }
    for (size_t row = 0; !space->triangular && row < space->count; row++)
        TDF_TRY(check_distance(context, row, row, tdf_space_matrix_row(space, row)[row], &unused));
    return space->triangular ? TDAFEAT_OK : check_symmetry(context, space, *largest);
}

static double *allocate_triangle(tdafeat_context *context, size_t count)
{
    return tdf_allocate(context, tdf_size_product(count, count - 1) / 2, sizeof(double));
}

static tdafeat_status landmark_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                       const tdf_space *whole, const tdf_landmarks *landmarks,
                                       tdafeat_diagram *diagram)
{
    double *lower = allocate_triangle(context, landmarks->count), *next = lower;
    if (!lower)
        return TDAFEAT_ERR_MEMORY;
    for (size_t row = 0; row < landmarks->count; row++)
        for (size_t column = 0; column < row; column++)
            *next++ = tdf_space_edge(whole, (uint32_t)landmarks->points[row],
                                     (uint32_t)landmarks->points[column])
                          .measure;
    tdf_space space = tdf_space_of_matrix(context, lower, landmarks->count, true);
    tdafeat_status status = tdf_route_diagram(context, options, &space, diagram);
    tdf_release(context, lower);
    return status;
}

tdafeat_status tdf_matrix_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                  const double *matrix, size_t n_points, bool triangular,
                                  tdf_landmarks *landmarks, tdafeat_diagram *diagram)
{
    static const double no_entries[1] = {0};
    tdf_space space =
        tdf_space_of_matrix(context, matrix ? matrix : no_entries, n_points, triangular);
    tdf_bar_units units = {0};
    TDF_TRY(check_matrix(context, &space, &units.extent.widest));
    TDF_TRY(tdf_choose_landmarks(context, &space, landmarks));
    units.origins = landmarks->points;
    TDF_TRY(landmarks->points ? landmark_diagram(context, options, &space, landmarks, diagram)
                              : tdf_route_diagram(context, options, &space, diagram));
    return tdf_finish_bars(context, options, units, diagram);
}

static tdafeat_status read_edges(tdafeat_context *context, const tdf_edge_list *list,
                                 tdf_edges *edges, double *largest)
{
    TDF_TRY(TDF_RESERVE(context, *edges, list->n_edges));
    for (size_t i = 0; i < list->n_edges; i++) {
        size_t a = list->from[i], b = list->to[i];
        if (a >= list->n_points || b >= list->n_points)
            return tdf_fail(context, TDAFEAT_ERR_DATA,
                            "edge %zu joins points %zu and %zu, but there are only %zu", i, a, b,
                            list->n_points);
        TDF_TRY(check_distance(context, a, b, list->lengths[i], largest));
        if (a != b)
            edges->items[edges->count++] =
                tdf_make_edge(list->lengths[i] + 0.0, (uint32_t)a, (uint32_t)b);
    }
    return TDAFEAT_OK;
}

static inline bool ends_before(const tdf_edge *a, const tdf_edge *b)
{
    if (tdf_same_edge(a, b))
        return a->measure < b->measure;
    return a->high != b->high ? a->high < b->high : a->low < b->low;
}

TDF_DEFINE_SORT(sort_by_ends, tdf_edge, ends_before)

/* Keeps the shortest listing of each edge, if it is within the threshold. */
static tdafeat_status keep_distinct(tdafeat_context *context, tdf_edges *edges, double largest,
                                    double threshold)
{
    sort_by_ends(edges->items, edges->count);
    size_t kept = 0;
    for (size_t i = 0; i < edges->count;) {
        tdf_edge first = edges->items[i];
        for (i++; i < edges->count && tdf_same_edge(&first, &edges->items[i]); i++)
            if (!agree(first.measure, edges->items[i].measure, largest))
                return tdf_fail(context, TDAFEAT_ERR_DATA,
                                "the edge (%zu, %zu) is listed with two lengths, %g and %g",
                                (size_t)first.low, (size_t)first.high, first.measure,
                                edges->items[i].measure);
        if (first.measure <= threshold && first.measure != INFINITY)
            edges->items[kept++] = first;
    }
    edges->count = kept;
    return TDAFEAT_OK;
}

static tdafeat_status diagram_as_matrix(tdafeat_context *context, const tdf_rips_options *options,
                                        const tdf_edges *edges, size_t n_points,
                                        tdafeat_diagram *diagram)
{
    double *lower = allocate_triangle(context, n_points);
    if (!lower)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < n_points * (n_points - 1) / 2; i++)
        lower[i] = INFINITY;
    for (const tdf_edge *edge = edges->items; edge < edges->items + edges->count; edge++)
        lower[(size_t)edge->high * (edge->high - 1) / 2 + edge->low] = edge->measure;
    tdf_space space = tdf_space_of_matrix(context, lower, n_points, true);
    tdafeat_status status = tdf_route_diagram(context, options, &space, diagram);
    tdf_release(context, lower);
    return status;
}

tdafeat_status tdf_edge_list_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                     tdf_edge_list list, tdafeat_diagram *diagram)
{
    tdf_edges edges = {0};
    tdf_bar_units units = {0};
    tdafeat_status status = read_edges(context, &list, &edges, &units.extent.widest);
    if (status == TDAFEAT_OK)
        status = keep_distinct(context, &edges, units.extent.widest, options->threshold);
    if (status == TDAFEAT_OK) {
        size_t n = list.n_points;
        status = edges.count > tdf_size_product(n, n - 1) / 2 / PAIRS_PER_DENSE_EDGE
                     ? diagram_as_matrix(context, options, &edges, n, diagram)
                     : tdf_sparse_diagram(context, options, &edges, n, diagram);
    }
    tdf_release(context, edges.items);
    return status == TDAFEAT_OK ? tdf_finish_bars(context, options, units, diagram) : status;
}
