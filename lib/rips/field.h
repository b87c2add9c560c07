/* Arithmetic modulo a prime below 65,536. */
#ifndef TDF_RIPS_FIELD_H
#define TDF_RIPS_FIELD_H

#include <stdint.h>

static inline uint32_t tdf_times(uint32_t a, uint32_t b, uint32_t prime)
{
    return b == 1 ? a : a * b % prime;
}

/* By Fermat's little theorem. */
static inline uint32_t tdf_inverse(uint32_t value, uint32_t prime)
{
    uint32_t result = 1;
    for (uint32_t power = prime - 2; power > 0; power /= 2, value = value * value % prime)
        if (power % 2)
            result = result * value % prime;
    return result;
}

#endif
