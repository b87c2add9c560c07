/* Logarithms and powers from + - * / alone. libm chooses its code by the processor, and its last
 * bit with it. These give the same bits everywhere, are good to a few units in the last place, and
 * have no branches, so loops over them become vector code. */
#ifndef TDF_DESCRIPTORS_ELEMENTARY_H
#define TDF_DESCRIPTORS_ELEMENTARY_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#define TDF_PI 3.14159265358979323846
#define TDF_LN2 0.69314718055994530942
/* ln 2 in two parts, the first short enough to multiply exactly by any exponent. */
#define TDF_LN2_HIGH 0x1.62e42feep-1
#define TDF_LN2_LOW 0x1.a39ef35793c76p-33

static inline uint64_t tdf_bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double tdf_from_bits(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* One instruction each, where fmin and fmax are calls. */
static inline double tdf_lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double tdf_greater(double a, double b)
{
    return a > b ? a : b;
}

/* For finite x >= 0. Below DBL_MIN, zero included, it is about -709. */
static inline double tdf_log(double x)
{
    const uint64_t root_half = 0x3fe6a09e667f3bcdU, one = 0x3ff0000000000000U;
    /* x = m 2^k, with m between the square roots of 1/2 and 2. */
    uint64_t shifted = tdf_bits_of(x) + (one - root_half);
    double k = tdf_from_bits(0x4330000000000000U | (shifted >> 52)) - (0x1p52 + 1023);
    double m = tdf_from_bits((shifted & 0xfffffffffffffU) + root_half);
    /* ln m = 2 (s + s^3/3 + s^5/5 + ...) */
    double s = (m - 1) / (m + 1), z = s * s, z2 = z * z, z4 = z2 * z2;
    double tail = (2.0 / 3 + 2.0 / 5 * z) + z2 * (2.0 / 7 + 2.0 / 9 * z) +
                  z4 * ((2.0 / 11 + 2.0 / 13 * z) + z2 * (2.0 / 15 + 2.0 / 17 * z) + 2.0 / 19 * z4);
    return k * TDF_LN2_HIGH + (2 * s + (s * z * tail + k * TDF_LN2_LOW));
}

/* Zero below about -708.7, so never a slow subnormal to speak of; infinite above 709.4. */
static inline double tdf_exp(double x)
{
    const double rounder = 0x1.8p52 + 1023;
    x = tdf_lesser(tdf_greater(x, -709.0), 710.0);
    /* x = k ln 2 + r. The low bits of `rounded` are the exponent field of 2^k. */
    double rounded = x * (1 / TDF_LN2) + rounder, k = rounded - rounder;
    double r = (x - k * TDF_LN2_HIGH) - k * TDF_LN2_LOW, r2 = r * r, r4 = r2 * r2;
    double tail = (1.0 / 2 + 1.0 / 6 * r) + r2 * (1.0 / 24 + 1.0 / 120 * r) +
                  r4 * ((1.0 / 720 + 1.0 / 5040 * r) + r2 * (1.0 / 40320 + 1.0 / 362880 * r) +
                        r4 * ((1.0 / 3628800 + 1.0 / 39916800 * r) +
                              r2 * (1.0 / 479001600 + 1.0 / 6227020800 * r)));
    return (1 + (r + r2 * tail)) * tdf_from_bits(tdf_bits_of(rounded) << 52);
}

/* For finite x >= 0 and p >= 0. A zero gives zero, whatever the power. */
static inline double tdf_power(double x, double p)
{
    double power = tdf_exp(p * tdf_log(x));
    return x > 0 ? power : 0;
}

static inline double tdf_root(double x, double p)
{
    return p == 1 ? x : p == 2 ? sqrt(x) : tdf_power(x, 1 / p);
}

#endif
