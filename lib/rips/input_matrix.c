#include "rips/inputs.h"

#include "rips/distances.h"
#include "rips/route.h"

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
                if (!tdf_distances_agree(below, above, largest))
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
        TDF_TRY(tdf_poll(context));
        const double *entries = tdf_space_matrix_row(space, row);
        for (size_t column = 0; column < row; column++)
            TDF_TRY(tdf_check_distance(context, row, column, entries[column], largest));
        for (size_t column = row + 1; !space->triangular && column < space->count; column++)
            TDF_TRY(tdf_check_distance(context, row, column, entries[column], &unused));
    }
    for (size_t row = 0; !space->triangular && row < space->count; row++)
        TDF_TRY(
            tdf_check_distance(context, row, row, tdf_space_matrix_row(space, row)[row], &unused));
    return space->triangular ? TDAFEAT_OK : check_symmetry(context, space, *largest);
}

static tdafeat_status landmark_diagram(tdafeat_context *context, const tdf_rips_options *options,
                                       const tdf_space *whole, const tdf_landmarks *landmarks,
                                       tdafeat_diagram *diagram)
{
    double *lower = tdf_allocate(context, tdf_pairs(landmarks->count), sizeof *lower),
           *next = lower;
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
    double largest = 0.0;
    TDF_TRY(check_matrix(context, &space, &largest));
    tdf_bar_units units = tdf_units_of_distances(largest, options->threshold);
    TDF_TRY(tdf_choose_landmarks(context, &space, landmarks));
    units.origins = landmarks->points;
    TDF_TRY(landmarks->points ? landmark_diagram(context, options, &space, landmarks, diagram)
                              : tdf_route_diagram(context, options, &space, diagram));
    return tdf_finish_bars(context, options, units, diagram);
}
