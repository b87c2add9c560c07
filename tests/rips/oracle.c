#include "oracle.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "trials.h"

typedef struct filtration {
    const double *matrix;
    size_t n_points;
    unsigned bits; /* of one vertex in a simplex */
    double threshold;
    uint64_t prime;
} filtration;

typedef struct simplex {
    double value;
    uint64_t vertices; /* ascending, the last in the lowest bits */
    size_t listed_at;
} simplex;

typedef struct entry {
    size_t row;
    uint64_t coefficient;
} entry;

typedef struct column {
    entry *entries; /* by falling row, so the pivot is first */
    size_t count;
} column;

/* The simplices of one dimension. */
typedef struct level {
    size_t n_vertices;
    size_t count;
    simplex *listed; /* in lexicographic order */
    simplex *sorted; /* in the order of the filtration */
    size_t *row_of;  /* from the first order to the second */
    bool *kills;     /* by row: it ends a class of the dimension below */
} level;

static size_t vertex_at(const filtration *f, uint64_t vertices, size_t from_last)
{
    return (vertices >> (from_last * f->bits)) & ((1U << f->bits) - 1);
}

static int by_value(const void *left, const void *right)
{
    const simplex *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->vertices < b->vertices ? -1 : 1;
}

static void append_simplex(level *cells, double value, uint64_t vertices)
{
    if ((cells->count & (cells->count + 1)) == 0)
        cells->listed = reallocated(cells->listed, 2 * cells->count + 1, sizeof(simplex));
    cells->listed[cells->count] = (simplex){value, vertices, cells->count};
    cells->count++;
}

static void sort_level(level *cells)
{
    cells->sorted = zeroed(cells->count, sizeof(simplex));
    cells->row_of = zeroed(cells->count, sizeof(size_t));
    cells->kills = zeroed(cells->count, sizeof(bool));
    for (size_t i = 0; i < cells->count; i++)
        cells->sorted[i] = cells->listed[i];
    qsort(cells->sorted, cells->count, sizeof(simplex), by_value);
    for (size_t row = 0; row < cells->count; row++)
        cells->row_of[cells->sorted[row].listed_at] = row;
}

static void free_level(level *cells)
{
    free(cells->listed);
    free(cells->sorted);
    free(cells->row_of);
    free(cells->kills);
}

static level list_vertices(const filtration *f)
{
    level cells = {.n_vertices = 1};
    for (size_t vertex = 0; vertex < f->n_points; vertex++)
        append_simplex(&cells, 0.0, vertex);
    sort_level(&cells);
    return cells;
}

static level list_cofaces(const filtration *f, const level *faces)
{
    level cells = {.n_vertices = faces->n_vertices + 1};
    for (size_t i = 0; i < faces->count; i++) {
        const simplex *face = &faces->listed[i];
        for (size_t added = vertex_at(f, face->vertices, 0) + 1; added < f->n_points; added++) {
            double value = face->value;
            for (size_t k = 0; k < faces->n_vertices; k++)
                value =
                    fmax(value, f->matrix[vertex_at(f, face->vertices, k) * f->n_points + added]);
            if (isfinite(value) && value <= f->threshold) {
                assert_true(cells.n_vertices * f->bits < 64);
                append_simplex(&cells, value, face->vertices << f->bits | added);
            }
        }
    }
    sort_level(&cells);
    return cells;
}

static size_t row_of_face(const filtration *f, const level *faces, uint64_t vertices, size_t omit)
{
    size_t shift = omit * f->bits, low = 0, high = faces->count;
    uint64_t face = (vertices >> shift >> f->bits) << shift | (vertices & ((1ULL << shift) - 1));
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(faces->listed[middle].vertices <= face ? &low : &high) = middle;
    }
    return faces->row_of[low];
}

/* `sum` += `factor` * `term`, by way of `scratch`. */
static void add_column(column *sum, column term, uint64_t factor, uint64_t prime, column *scratch)
{
    size_t i = 0, j = 0;
    scratch->count = 0;
    while (i < sum->count || j < term.count) {
        entry next = {0, 0};
        if (i < sum->count && (j == term.count || sum->entries[i].row >= term.entries[j].row))
            next = sum->entries[i++];
        else
            next.row = term.entries[j].row;
        if (j < term.count && term.entries[j].row == next.row)
            next.coefficient = (next.coefficient + factor * term.entries[j++].coefficient) % prime;
        if (next.coefficient)
            scratch->entries[scratch->count++] = next;
    }
    column result = *scratch;
    *scratch = *sum;
    *sum = result;
}

/* A copy whose pivot has coefficient 1. */
static column normalized(column given, uint64_t prime)
{
    uint64_t inverse = 1, power = given.entries[0].coefficient;
    for (uint64_t exponent = prime - 2; exponent; exponent /= 2, power = power * power % prime)
        inverse = exponent % 2 ? inverse * power % prime : inverse;
    column copy = {zeroed(given.count, sizeof(entry)), given.count};
    for (size_t i = 0; i < given.count; i++)
        copy.entries[i] =
            (entry){given.entries[i].row, given.entries[i].coefficient * inverse % prime};
    return copy;
}

/* The boundary of a simplex, less every multiple of an earlier column that cancels an entry. The
 * rows of faces that ended a class are left out, as they can never be pivots. */
static void reduce_boundary(const filtration *f, const level *faces, uint64_t vertices,
                            const column *with_pivot, column *sum, column *scratch)
{
    sum->count = 0;
    for (size_t omit = 0; omit <= faces->n_vertices; omit++) {
        entry face = {row_of_face(f, faces, vertices, omit), omit % 2 ? f->prime - 1 : 1};
        if (!faces->kills[face.row])
            add_column(sum, (column){&face, 1}, 1, f->prime, scratch);
    }
    for (size_t i = 0; i < sum->count;) {
        entry term = sum->entries[i];
        if (with_pivot[term.row].count)
            add_column(sum, with_pivot[term.row], f->prime - term.coefficient, f->prime, scratch);
        else
            i++;
    }
}

/* Gives each face the value at which its class dies, and marks the cells that kill. */
static void find_deaths(const filtration *f, const level *faces, level *cells, double *deaths)
{
    column *with_pivot = zeroed(faces->count, sizeof(column));
    column sum = {zeroed(faces->count, sizeof(entry)), 0};
    column scratch = {zeroed(faces->count, sizeof(entry)), 0};
    size_t n_entered = 0, n_alive = 0;
    for (size_t i = 0; i < cells->count; i++) {
        const simplex *cell = &cells->sorted[i];
        while (n_entered < faces->count && faces->sorted[n_entered].value <= cell->value)
            n_alive += !faces->kills[n_entered++];
        if (n_alive == 0)
            continue;
        reduce_boundary(f, faces, cell->vertices, with_pivot, &sum, &scratch);
        if (sum.count) {
            with_pivot[sum.entries[0].row] = normalized(sum, f->prime);
            deaths[sum.entries[0].row] = cell->value;
            cells->kills[i] = true;
            n_alive--;
        }
    }
    for (size_t row = 0; row < faces->count; row++)
        free(with_pivot[row].entries);
    free(with_pivot);
    free(sum.entries);
    free(scratch.entries);
}

static void store_bars(const filtration *f, const level *faces, level *cells, double noise_floor,
                       tdafeat_diagram *diagram)
{
    double *deaths = zeroed(faces->count, sizeof(double));
    double *pairs = zeroed(faces->count, 2 * sizeof(double));
    for (size_t row = 0; row < faces->count; row++)
        deaths[row] = INFINITY;
    find_deaths(f, faces, cells, deaths);
    size_t count = 0;
    for (size_t row = 0; row < faces->count; row++)
        if (!faces->kills[row] && deaths[row] - faces->sorted[row].value > noise_floor) {
            pairs[2 * count] = faces->sorted[row].value;
            pairs[2 * count++ + 1] = deaths[row];
        }
    assert_ok(tdafeat_diagram_set_bars(diagram, faces->n_vertices - 1, pairs, count));
    free(pairs);
    free(deaths);
}

void oracle_diagram(const double *matrix, size_t n_points, const tdf_rips_options *options,
                    tdafeat_diagram *diagram)
{
    filtration f = {matrix, n_points, 1, options->threshold, options->field};
    while (n_points > 1U << f.bits)
        f.bits++;
    tdafeat_diagram_clear(diagram);
    level faces = list_vertices(&f);
    for (size_t homology = 0; homology <= options->max_homology; homology++) {
        level cells = list_cofaces(&f, &faces);
        store_bars(&f, &faces, &cells, options->noise_floor, diagram);
        free_level(&faces);
        faces = cells;
    }
    free_level(&faces);
}

/* Squares are taken in a unit that is a power of two, which changes no digit of the result. */
static double distance(const double *a, const double *b, size_t n_coordinates,
                       tdafeat_metric metric)
{
    double largest = 0.0, sum = 0.0, squares = 0.0;
    for (size_t k = 0; k < n_coordinates; k++) {
        largest = fmax(largest, fabs(a[k] - b[k]));
        sum += fabs(a[k] - b[k]);
    }
    if (metric != TDAFEAT_METRIC_EUCLIDEAN || largest == 0.0)
        return metric == TDAFEAT_METRIC_MANHATTAN ? sum : largest;
    double unit = ldexp(1.0, ilogb(largest));
    for (size_t k = 0; k < n_coordinates; k++)
        squares += ((a[k] - b[k]) / unit) * ((a[k] - b[k]) / unit);
    return sqrt(squares) * unit;
}

double *oracle_distances(const double *points, size_t n_points, size_t n_coordinates,
                         tdafeat_metric metric)
{
    double *matrix = zeroed(n_points * n_points, sizeof(double));
    for (size_t i = 0; i < n_points; i++)
        for (size_t j = 0; j < i; j++)
            matrix[i * n_points + j] = matrix[j * n_points + i] = distance(
                points + i * n_coordinates, points + j * n_coordinates, n_coordinates, metric);
    return matrix;
}

double oracle_floor_of_points(const double *points, size_t n_points, size_t n_coordinates)
{
    double extent = 0.0, magnitude = 0.0;
    for (size_t k = 0; k < n_coordinates; k++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < n_points; i++) {
            low = fmin(low, points[i * n_coordinates + k]);
            high = fmax(high, points[i * n_coordinates + k]);
        }
        extent = fmax(extent, high - low);
        magnitude = fmax(magnitude, fmax(-low, high));
    }
    return 1e-9 * extent + 8 * DBL_EPSILON * magnitude;
}

double oracle_floor_of_matrix(const double *matrix, size_t n_points, double threshold)
{
    double largest = 0.0;
    for (size_t i = 0; i < n_points * n_points; i++)
        largest = isfinite(matrix[i]) ? fmax(largest, matrix[i]) : largest;
    return 1e-9 * fmin(largest, threshold);
}
