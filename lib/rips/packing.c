#include "rips/packing.h"

#include <math.h>

#include "core/sort.h"
#include "rips/edge.h"

enum {
    POINTS_SAMPLED = 24
};

typedef struct ranked_point {
    double value; /* on the axis being sorted */
    const double *coordinates;
    size_t n_coordinates;
} ranked_point;

static inline int compare_points(const ranked_point *a, const ranked_point *b)
{
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    for (size_t c = 0; c < a->n_coordinates; c++)
        if (a->coordinates[c] != b->coordinates[c])
            return a->coordinates[c] < b->coordinates[c] ? -1 : 1;
    return 0;
}

static inline bool point_before(const ranked_point *a, const ranked_point *b)
{
    int order = compare_points(a, b);
    return order != 0 ? order < 0 : a->coordinates < b->coordinates;
}

TDF_DEFINE_SORT(sort_points, ranked_point, point_before)

static void sort_along_widest_axis(ranked_point *points, size_t count)
{
    size_t widest_axis = 0, step = count / POINTS_SAMPLED + 1;
    double widest = 0.0;
    for (size_t c = 0; c < points->n_coordinates; c++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < count; i += step) {
            double value = points[i].coordinates[c];
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
        widest_axis = high - low > widest ? c : widest_axis;
        widest = high - low > widest ? high - low : widest;
    }
    for (size_t i = 0; i < count; i++)
        points[i].value = points[i].coordinates[widest_axis];
    sort_points(points, count);
}

/* Cuts sorted points into slabs of whole blocks, as for a cube, and each slab in the same way. */
static tdafeat_status cut_into_slabs(tdafeat_context *context, ranked_point *points, size_t count)
{
    size_t n_blocks = tdf_blocks(count), n_slabs = 2;
    if (n_blocks <= 2)
        return TDAFEAT_OK;
    TDF_TRY(tdf_poll(context));
    while (n_slabs * n_slabs * n_slabs < n_blocks / 2)
        n_slabs++;
    size_t size = (n_blocks + n_slabs - 1) / n_slabs * TDF_BLOCK;
    for (size_t start = 0; start < count; start += size) {
        sort_along_widest_axis(points + start, tdf_min_size(size, count - start));
        TDF_TRY(cut_into_slabs(context, points + start, tdf_min_size(size, count - start)));
    }
    return TDAFEAT_OK;
}

tdafeat_status tdf_pack_points(tdafeat_context *context, const double *points, size_t n_coordinates,
                               size_t *rows, size_t *count)
{
    ranked_point *ranked = tdf_allocate(context, *count, sizeof *ranked);
    if (!ranked)
        return TDAFEAT_ERR_MEMORY;
    for (size_t i = 0; i < *count; i++)
        ranked[i] = (ranked_point){0.0, points + rows[i] * n_coordinates, n_coordinates};
    sort_along_widest_axis(ranked, *count);
    size_t n_distinct = 1;
    for (size_t i = 1; i < *count; i++)
        if (compare_points(&ranked[n_distinct - 1], &ranked[i]) != 0)
            ranked[n_distinct++] = ranked[i];
    tdafeat_status status = cut_into_slabs(context, ranked, n_distinct);
    for (size_t i = 0; i < n_distinct; i++)
        rows[i] = (size_t)(ranked[i].coordinates - points) / n_coordinates;
    *count = n_distinct;
    tdf_release(context, ranked);
    return status;
}
