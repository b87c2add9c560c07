/* If w lies strictly inside every ball of radius |uv| that holds u and v, then w is adjacent to all
 * of the link of uv, whichever other points come or go, and the link is a cone. These are the tests
 * for that, each safe against rounding. */
#ifndef TDF_RIPS_APEX_H
#define TDF_RIPS_APEX_H

#include "rips/kernels.h"

#define TDF_EVERY_ORTHANT UINT32_MAX

static inline float tdf_greater(float a, float b)
{
    return a > b ? a : b;
}

/* The least squared length with this key, in a unit that keeps its own square a normal float. */
static inline float tdf_squared_length_of(uint32_t key)
{
    uint32_t bits = (key << 13) + (96U << 23);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Euclidean: the angle uwv exceeds 150 degrees. With squared lengths a = uw, b = wv and c = uv, the
 * law of cosines makes this t = c - a - b > 0 and t^2 > 3ab. Here c is the bottom of its key, a and
 * b are the tops of theirs, and 3 is 3.01. So each leg is at least 2^-12 of the edge, and the angle
 * has a margin far above any rounding in the measures. */
static inline bool tdf_angle_is_flat(uint32_t key_uw, uint32_t key_wv, uint32_t key_uv)
{
    float a = tdf_squared_length_of(key_uw + 1), b = tdf_squared_length_of(key_wv + 1);
    float t = tdf_squared_length_of(key_uv) - a - b;
    return t * __builtin_fabsf(t) > 3.01F * a * b;
}

/* Chebyshev and Manhattan balls are boxes, and there several witnesses can stand in for one apex.
 *
 * Take the points strictly within r/2 of the middle m of uv, where r = |uv|. They are members of
 * the link, and adjacent to one another. On one axis, such a point that is above u or v is within r
 * of every member from m - r/2 up, and one that is below u or v, of every member from m + r/2 down.
 * A clique is at most r wide, so on each axis it lies on one of those two sides: it has an
 * *orthant*. If every orthant has a witness, the stars of the witnesses cover the link. Every
 * intersection of those stars is a cone, so by the nerve theorem the link is contractible.
 *
 * This gives the orthants that w serves, a bit for each. A point between u and v on every axis
 * serves them all, and is an apex. */
static inline __attribute__((always_inline)) uint32_t
tdf_orthants_served(size_t n_axes, const tdf_box_columns *boxes, size_t u, size_t w, size_t v)
{
    float margin = boxes->margins[u] + boxes->margins[v], length = 0.0F, twice_from_middle = 0.0F;
    uint32_t missed = 0;
#pragma GCC unroll 8
    for (size_t axis = 0; axis < n_axes; axis++) {
        const float *at = boxes->axes[axis];
        float past_u = at[w] - at[u], past_v = at[w] - at[v];
        missed |= tdf_greater(past_u, past_v) > margin ? 0 : boxes->upper_orthants[axis];
        missed |= tdf_greater(-past_u, -past_v) > margin ? 0 : boxes->lower_orthants[axis];
        length = tdf_greater(length, __builtin_fabsf(at[u] - at[v]));
        twice_from_middle = tdf_greater(twice_from_middle, __builtin_fabsf(past_u + past_v));
    }
    return twice_from_middle < length - 2 * margin ? ~missed : 0;
}

#endif
