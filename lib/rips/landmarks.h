#ifndef TDF_RIPS_LANDMARKS_H
#define TDF_RIPS_LANDMARKS_H

#include "rips/space.h"

typedef struct tdf_landmarks {
    size_t wanted; /* 0 for every point */
    size_t count;
    size_t *points; /* to be released; NULL if every point is kept */
    double radius;  /* no point is farther than this from its nearest landmark */
} tdf_landmarks;

/* Starts from point 0, and then always takes the point farthest from those taken. */
tdafeat_status tdf_choose_landmarks(tdafeat_context *context, const tdf_space *space,
                                    tdf_landmarks *landmarks);

#endif
