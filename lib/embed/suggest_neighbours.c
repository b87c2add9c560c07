/* False nearest neighbours (Kennel, Brown and Abarbanel 1992): points that are close only because
 * the embedding has too few coordinates fly apart in the next one. */
#include "embed/suggest_methods.h"

#include <math.h>

#include "core/numbers.h"
#include "core/sort.h"

enum {
    MOST_QUERIES = 1000,
    MOST_POINTS = 20000,
    FEWEST_POINTS = 10
};

/* In standard deviations. Distances that differ by less are ties. */
#define ROUNDING 1e-9

/* Long series are thinned to evenly spaced points. */
typedef struct cloud {
    tdf_signal signal;
    size_t delay, n_dimensions;
    size_t spacing, n_points;
    double resolution;   /* no two values are known to be closer than this */
    double *coordinates; /* n_points of each of n_dimensions + 1; later ones stop early */
    double *squares;     /* the squared distances from the query */
} cloud;

/* The points that have coordinate number `dimension`, the one after an embedding's last. */
static size_t points_reaching(const cloud *points, size_t dimension)
{
    size_t span = tdf_size_product(dimension, points->delay);
    return span < points->signal.length ? (points->signal.length - span - 1) / points->spacing + 1
                                        : 0;
}

/* The smallest step between values: the tick of quantised data, and next to nothing otherwise. */
static double resolution_of(const cloud *points)
{
    double *sorted = points->squares, least = INFINITY;
    for (size_t i = 0; i < points->n_points; i++)
        sorted[i] = points->coordinates[i];
    tdf_sort_numbers(sorted, points->n_points);
    for (size_t i = 1; i < points->n_points; i++)
        if (sorted[i] - sorted[i - 1] > ROUNDING)
            least = fmin(least, sorted[i] - sorted[i - 1]);
    return least < INFINITY ? least : ROUNDING;
}

/* Adds a coordinate to the distances, and gives the least. */
static double add_coordinate(const double *restrict coordinate, size_t query, size_t count,
                             double *restrict squares)
{
    double origin = coordinate[query], least[4] = {INFINITY, INFINITY, INFINITY, INFINITY};
    for (size_t i = 0; i < count; i++)
        squares[i] += (coordinate[i] - origin) * (coordinate[i] - origin);
    size_t i = 0;
    for (; i + 4 <= count; i += 4) /* four minima at once do not wait for each other */
        for (size_t k = 0; k < 4; k++)
            least[k] = least[k] < squares[i + k] ? least[k] : squares[i + k];
    for (; i < count; i++)
        least[0] = fmin(least[0], squares[i]);
    return fmin(fmin(least[0], least[1]), fmin(least[2], least[3]));
}

/* Repeated values make ties, and each tied neighbour gets an equal vote. */
static double share_false(const cloud *points, const double *next, size_t query, size_t count,
                          double least_square)
{
    double distance = sqrt(least_square), tied = (distance + ROUNDING) * (distance + ROUNDING);
    double leap = 15 * fmax(distance, points->resolution);
    size_t n_tied = 0, n_false = 0;
    for (size_t i = 0; i < count; i++)
        if (points->squares[i] <= tied) {
            double gap = fabs(next[i] - next[query]);
            n_tied++;
            n_false += gap > leap || least_square + gap * gap > 4;
        }
    return (double)n_false / (double)n_tied;
}

/* Adds to each dimension's x the queries that it could judge, and to its y the false ones. */
static void judge(const cloud *points, size_t query, tdf_curve_point *tallies)
{
    /* Samples within a delay of each other are close in time, not on the attractor. */
    size_t too_near = points->delay / points->spacing;
    for (size_t i = 0; i < points->n_points; i++)
        points->squares[i] = i + too_near >= query && i <= query + too_near ? INFINITY : 0;
    for (size_t dimension = 1; dimension <= points->n_dimensions; dimension++) {
        size_t count = points_reaching(points, dimension);
        const double *next = points->coordinates + dimension * points->n_points;
        if (query >= count)
            return;
        double least = add_coordinate(next - points->n_points, query, count, points->squares);
        if (least == INFINITY)
            return;
        tallies[dimension - 1].x++;
        tallies[dimension - 1].y += share_false(points, next, query, count, least);
    }
}

static tdafeat_status draw_curve(tdafeat_context *context, cloud *points, tdf_finding *finding)
{
    for (size_t dimension = 0; dimension <= points->n_dimensions; dimension++)
        for (size_t i = 0; i < points_reaching(points, dimension); i++)
            points->coordinates[dimension * points->n_points + i] =
                points->signal.values[i * points->spacing + dimension * points->delay];
    points->resolution = resolution_of(points);
    for (size_t i = 0; i < points->n_dimensions; i++)
        TDF_TRY(tdf_plot(context, finding, 0, 0));
    tdf_curve_point *curve = finding->curve.items;
    size_t n_queries = tdf_min_size(points->n_points, MOST_QUERIES);
    for (size_t i = 0; i < n_queries; i++) {
        TDF_TRY(tdf_poll(context));
        judge(points, i * points->n_points / n_queries, curve);
    }
    size_t count = 0;
    for (; count < points->n_dimensions && curve[count].x >= FEWEST_POINTS; count++)
        curve[count] = (tdf_curve_point){(double)(count + 1), curve[count].y / curve[count].x};
    finding->curve.count = count;
    return TDAFEAT_OK;
}

/* Noise on a signal leaves a floor of false neighbours; in noise alone the floor is high. */
static size_t first_unfolded(const tdf_curve_point *curve, size_t count)
{
    double floor = 1;
    for (size_t i = 0; i < count; i++)
        floor = fmin(floor, curve[i].y);
    for (size_t i = 0; i < count && floor <= 0.04; i++)
        if (curve[i].y <= floor + 0.01)
            return i + 1;
    return 0;
}

tdafeat_status tdf_find_dimension(tdafeat_context *context, tdf_signal signal, size_t delay,
                                  size_t max_dimension, tdf_finding *finding)
{
    cloud points = {signal, delay, max_dimension, .spacing = (signal.length - 1) / MOST_POINTS + 1};
    points.n_points = points_reaching(&points, 0);
    points.squares = tdf_allocate(context, (max_dimension + 2) * points.n_points, sizeof(double));
    if (!points.squares)
        return TDAFEAT_ERR_MEMORY;
    points.coordinates = points.squares + points.n_points;
    tdafeat_status status = draw_curve(context, &points, finding);
    tdf_release(context, points.squares);
    finding->choice = first_unfolded(finding->curve.items, finding->curve.count);
    return status;
}

tdafeat_status tdf_confirm_dimension(tdafeat_context *context, tdf_signal signal,
                                     tdf_finding *finding)
{
    size_t dimension = finding->choice;
    if (dimension == 0)
        return TDAFEAT_OK;
    double *shuffled = tdf_allocate_zeroed(context, signal.length, sizeof *shuffled);
    if (!shuffled)
        return TDAFEAT_ERR_MEMORY;
    uint64_t scatter = 1;
    for (size_t i = 0; i < signal.length; i++) {
        size_t place = tdf_scatter(&scatter, i + 1);
        shuffled[i] = shuffled[place];
        shuffled[place] = signal.values[i];
    }
    tdf_finding noise = {0};
    tdafeat_status status =
        tdf_find_dimension(context, (tdf_signal){shuffled, signal.length}, 1, dimension, &noise);
    double margin = 0.02 + 2 / sqrt((double)signal.length);
    if (noise.curve.count < dimension ||
        noise.curve.items[dimension - 1].y < finding->curve.items[dimension - 1].y + margin)
        finding->choice = 0;
    tdf_release(context, noise.curve.items);
    tdf_release(context, shuffled);
    return status;
}
