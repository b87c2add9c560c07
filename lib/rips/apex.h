/* If w lies strictly inside every ball of radius |uv| that holds u and v, then w is adjacent to all
 * of the link of uv, whichever other points come or go, and the link is a cone. These are the tests
 * for that, each safe against rounding. */
#ifndef TDF_RIPS_APEX_H
#define TDF_RIPS_APEX_H

#include "rips/edge.h"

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

/* Chebyshev and Manhattan: a ball is a box, so w must lie strictly between u and v on every axis,
 * by more than the margins of u and v. This is how far inside it is on one axis. */
static inline float tdf_clearance(float u, float w, float v)
{
    float side = w < u ? -1.0F : 1.0F, past_u = side * (w - u), short_of_v = side * (v - w);
    return past_u < short_of_v ? past_u : short_of_v;
}

#endif
