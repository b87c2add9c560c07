#include "cloud/cloud.h"

#include "app/error.h"
#include "cloud/rows.h"

#include <math.h>

void cloud_clear(Cloud *cloud)
{
    g_free(cloud->values);
    g_free(cloud->from);
    g_free(cloud->to);
    g_free(cloud->names);
    *cloud = (Cloud){0};
}

static gboolean check_width(const Rows *rows, size_t row, size_t expected, const char *reason,
                            GError **error)
{
    size_t width = rows->items[row].width;
    return width == expected ||
           fail_data(error, "%s: line %zu has %zu number%s, not %zu: %s", rows->name,
                     rows->items[row].line, width, plural(width), expected, reason);
}

static gboolean check_widths(const Rows *rows, size_t expected, const char *reason, GError **error)
{
    for (size_t row = 0; row < rows->count; row++)
        if (!check_width(rows, row, expected, reason, error))
            return FALSE;
    return TRUE;
}

static gboolean fail_at(const Rows *rows, size_t index, const char *fault, GError **error)
{
    size_t row = 0, column = index;
    while (column >= rows->items[row].width)
        column -= rows->items[row++].width;
    return fail_data(error, "%s: line %zu, number %zu is %g: %s", rows->name, rows->items[row].line,
                     column + 1, rows->values[index], fault);
}

static gboolean check_distances(const Rows *rows, GError **error)
{
    for (size_t i = 0; i < rows->n_values; i++)
        if (!(rows->values[i] >= 0))
            return fail_at(rows, i,
                           isnan(rows->values[i]) ? "NaN is no distance; write inf for no edge"
                                                  : "a distance cannot be negative",
                           error);
    return TRUE;
}

static gboolean looks_like_distances(const Rows *rows)
{
    size_t n = rows->count;
    gboolean looks = n > 1 && rows->items[0].width == n;
    for (size_t i = 0; looks && i < n; i++)
        looks = rows->values[i * n + i] == 0 &&
                fabs(rows->values[i] - rows->values[i * n]) <= 1e-3 * rows->values[i];
    return looks;
}

static gboolean take_points(Cloud *cloud, const Rows *rows, GError **error)
{
    cloud->n_points = rows->count;
    cloud->n_coordinates = rows->items[0].width;
    gboolean triangular = rows->count > 2 && rows->items[1].width == 2 && rows->items[2].width == 3;
    if (!check_widths(rows, cloud->n_coordinates,
                      triangular ? "ragged rows are not points; is it --format lower?"
                                 : "the rows are ragged, and every point needs all its coordinates",
                      error))
        return FALSE;
    for (size_t i = 0; i < rows->n_values; i++)
        if (!isfinite(rows->values[i]))
            return fail_at(rows, i, "a coordinate cannot be NaN or infinite", error);
    if (looks_like_distances(rows))
        note("%s: each row is read as a point; if this is a matrix, add --format distances",
             rows->name);
    return TRUE;
}

static gboolean take_distances(Cloud *cloud, const Rows *rows, GError **error)
{
    size_t n = cloud->n_points = rows->count;
    if (!check_widths(rows, n, "the matrix is ragged or not square", error) ||
        !check_distances(rows, error))
        return FALSE;
    for (size_t i = 0; i < n; i++)
        if (rows->values[i * n + i] != 0)
            return fail_at(rows, i * n + i, "the diagonal must be zero", error);
    return TRUE;
}

/* With its diagonal, a triangle would pass for the distances of one more point. */
static gboolean has_diagonal(const Rows *rows, gboolean upper)
{
    gboolean zeros = rows->count > 3, others = FALSE;
    for (size_t row = 0, start = 0; zeros && row < rows->count; start += rows->items[row++].width)
        zeros = rows->values[upper ? start : start + row] == 0;
    for (size_t i = 0; zeros && i < rows->n_values; i++)
        others |= rows->values[i] != 0;
    return zeros && others;
}

static gboolean check_triangle(const Rows *rows, gboolean upper, GError **error)
{
    const char *reason = upper ? "each row of an upper triangle is one shorter than the last"
                               : "each row of a lower triangle is one longer than the last";
    g_autofree char *ragged = g_strconcat("the matrix is ragged; ", reason, NULL);
    for (size_t row = 0; row < rows->count; row++)
        if (!check_width(rows, row, upper ? rows->count - row : row + 1, ragged, error))
            return FALSE;
    if (has_diagonal(rows, upper))
        return fail_data(error,
                         "%s: every row %s with 0, like a diagonal, which must be left out; if "
                         "these are true distances, put all the numbers on one line",
                         rows->name, upper ? "starts" : "ends");
    return TRUE;
}

static gboolean take_triangle(Cloud *cloud, const Rows *rows, gboolean upper, GError **error)
{
    gboolean flat = rows->count == 1 || rows->count == rows->n_values;
    if ((!flat && !check_triangle(rows, upper, error)) || !check_distances(rows, error))
        return FALSE;
    size_t n = cloud->n_points = (size_t)sqrt(2.0 * (double)rows->n_values) + 1;
    if (n * (n - 1) / 2 != rows->n_values)
        return fail_data(error, "%s: %zu numbers do not make a triangle: %zu points need %zu",
                         rows->name, rows->n_values, n, n * (n - 1) / 2);
    cloud->format = CLOUD_LOWER;
    if (!upper)
        return TRUE;
    cloud->values = g_try_new(double, rows->n_values);
    if (!cloud->values)
        return rows_fail_too_large(rows, error);
    const double *next = rows->values;
    for (size_t i = 0; i < n; i++)
        for (size_t j = i + 1; j < n; j++)
            cloud->values[j * (j - 1) / 2 + i] = *next++;
    return TRUE;
}

static gboolean take_edges(Cloud *cloud, Rows *rows, GError **error)
{
    if (!check_widths(rows, 3, "an edge is two point numbers and a length", error))
        return FALSE;
    for (size_t i = 0; i < rows->n_values; i++) {
        double value = rows->values[i];
        if (i % 3 < 2 && !(value >= 0 && value < G_MAXUINT32 - 1 && value == floor(value)))
            return fail_at(rows, i, "a point number is a whole number from 0 to 4294967293", error);
    }
    if (!check_distances(rows, error))
        return FALSE;
    cloud->n_edges = rows->count;
    cloud->from = g_try_new(size_t, rows->count);
    cloud->to = g_try_new(size_t, rows->count);
    if (!cloud->from || !cloud->to)
        return rows_fail_too_large(rows, error);
    for (size_t i = 0; i < rows->count; i++) {
        cloud->from[i] = (size_t)rows->values[3 * i];
        cloud->to[i] = (size_t)rows->values[3 * i + 1];
        cloud->n_points = MAX(cloud->n_points, MAX(cloud->from[i], cloud->to[i]) + 1);
        rows->values[i] = rows->values[3 * i + 2];
    }
    return TRUE;
}

gboolean cloud_read(Cloud *cloud, const char *path, CloudFormat format,
                    const SeriesOptions *options, GError **error)
{
    g_auto(Rows) rows = {0};
    if (!rows_read(&rows, path, options, error))
        return FALSE;
    cloud->format = format;
    gboolean ok = format == CLOUD_POINTS      ? take_points(cloud, &rows, error)
                  : format == CLOUD_DISTANCES ? take_distances(cloud, &rows, error)
                  : format == CLOUD_SPARSE
                      ? take_edges(cloud, &rows, error)
                      : take_triangle(cloud, &rows, format == CLOUD_UPPER, error);
    if (!cloud->values)
        cloud->values = g_steal_pointer(&rows.values);
    return ok;
}
