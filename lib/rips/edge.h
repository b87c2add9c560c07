/* The total order of edges, and the 16-bit keys that decide nearly every comparison in it. */
#ifndef TDF_RIPS_EDGE_H
#define TDF_RIPS_EDGE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The measure is the length, or for Euclidean points its square, which orders edges alike. */
typedef struct tdf_edge {
    double measure;
    uint32_t high;
    uint32_t low;
} tdf_edge;

static inline tdf_edge tdf_make_edge(double measure, uint32_t a, uint32_t b)
{
    return (tdf_edge){measure, a > b ? a : b, a > b ? b : a};
}

/* Ties go by the ends' numbers, so two edges keep their order for as long as both exist. */
static inline bool tdf_edge_before(const tdf_edge *a, const tdf_edge *b)
{
    if (a->measure != b->measure)
        return a->measure < b->measure;
    return a->high != b->high ? a->high < b->high : a->low < b->low;
}

static inline bool tdf_same_edge(const tdf_edge *a, const tdf_edge *b)
{
    return a->high == b->high && a->low == b->low;
}

enum {
    TDF_BLOCK = 64,          /* keys are handled this many at a time, one for each bit of a word */
    TDF_KEY_OCTAVE = 2048,   /* keys to a doubling of length */
    TDF_KEY_MAX = 0xfffd,    /* the last key of an edge */
    TDF_KEY_ABSENT = 0xfffe, /* two points with no edge */
    TDF_KEY_NEVER = 0xffff   /* a point and itself, or a vacant slot */
};

static inline size_t tdf_blocks(size_t count)
{
    return (count + TDF_BLOCK - 1) / TDF_BLOCK;
}

/* Among so many points; also where that row of a lower triangle starts. */
static inline size_t tdf_pairs(size_t count)
{
    return count * (count - 1) / 2;
}

/* A key is a window on the exponent and leading digits of a measure. It never decreases as the
 * measure grows, so different keys order two edges exactly; only equal keys need the measures. */
typedef struct tdf_key_scale {
    int64_t origin;
    int shift;
    double limit; /* the greatest measure that is an edge */
} tdf_key_scale;

/* Measures are never negative, so they order like their bits. */
static inline uint64_t tdf_bits_of(double measure)
{
    uint64_t bits;
    memcpy(&bits, &measure, sizeof bits);
    return bits;
}

static inline int64_t tdf_key_of(tdf_key_scale scale, double measure)
{
    int64_t key = (int64_t)(tdf_bits_of(measure) >> scale.shift) - scale.origin;
    key = key < 0 ? 0 : key;
    key = key > TDF_KEY_MAX ? TDF_KEY_MAX : key;
    return measure <= scale.limit ? key : TDF_KEY_ABSENT;
}

/* 0 if a measure is the least that has its key. */
static inline uint64_t tdf_key_rounding(tdf_key_scale scale, int64_t key, double measure)
{
    return tdf_bits_of(measure) ^ (key == 0 ? 0 : (uint64_t)(key + scale.origin) << scale.shift);
}

#endif
