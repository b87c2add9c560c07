#include "rips/landmarks.h"

#include <math.h>

static tdafeat_status take_farthest_points(tdafeat_context *context, const tdf_space *space,
                                           double *nearest, double *measures,
                                           tdf_landmarks *landmarks)
{
    for (size_t i = 0; i < space->count; i++)
        nearest[i] = INFINITY;
    size_t farthest = 0;
    for (landmarks->count = 0; landmarks->count < landmarks->wanted; landmarks->count++) {
        TDF_TRY(tdf_poll(context));
        landmarks->points[landmarks->count] = farthest;
        tdf_space_measures(space, farthest, 0, space->count, measures);
        nearest[farthest] = -1.0; /* so that it is not taken again */
        double greatest = -1.0;
        for (size_t i = 0; i < space->count; i++) {
            nearest[i] = measures[i] < nearest[i] ? measures[i] : nearest[i];
            if (nearest[i] > greatest) {
                greatest = nearest[i];
                farthest = i;
            }
        }
    }
    landmarks->radius = tdf_space_is_squared(space) ? sqrt(nearest[farthest]) : nearest[farthest];
    return TDAFEAT_OK;
}

tdafeat_status tdf_choose_landmarks(tdafeat_context *context, const tdf_space *space,
                                    tdf_landmarks *landmarks)
{
    landmarks->count = space->count;
    if (landmarks->wanted == 0 || landmarks->wanted >= space->count)
        return TDAFEAT_OK;
    landmarks->points = tdf_allocate(context, landmarks->wanted, sizeof(size_t));
    double *scratch = tdf_allocate(context, space->stride, 2 * sizeof(double));
    tdafeat_status status = TDAFEAT_ERR_MEMORY;
    if (landmarks->points && scratch)
        status = take_farthest_points(context, space, scratch, scratch + space->stride, landmarks);
    tdf_release(context, scratch);
    return status;
}
