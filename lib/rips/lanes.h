/* Sixty-four 16-bit keys as one value, for kernels.c. The plain C version says what each operation
 * means; the other two are the same operations in AVX2 and AVX-512. Bit i of a mask is lane i. */
#ifndef TDF_RIPS_LANES_H
#define TDF_RIPS_LANES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* With GCC's sanitizers, the plain loops take minutes to compile inline. */
#if !defined(__AVX2__) && (defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__))
#define LANES_INLINE static __attribute__((noinline, unused))
#else
#define LANES_INLINE static inline __attribute__((always_inline))
#endif

#if defined(__AVX512BW__)
#include <immintrin.h>
typedef __m512i part;
typedef __m512i_u unaligned_part;
#define PART(operation) _mm512_##operation
#elif defined(__AVX2__)
#include <immintrin.h>
typedef __m256i part;
typedef __m256i_u unaligned_part;
#define PART(operation) _mm256_##operation
#else
typedef uint16_t part;
typedef uint16_t __attribute__((may_alias)) unaligned_part;
#endif

enum {
    N_PARTS = 128 / sizeof(part)
};

typedef struct lanes {
    part parts[N_PARTS];
} lanes;

#ifdef PART
#define CHOOSE(vector, plain) PART(vector)
#else
#define CHOOSE(vector, plain) (uint16_t)(plain)
#endif

#define DEFINE_LANEWISE(name, vector, plain)                                                       \
    LANES_INLINE lanes name(lanes left, lanes right)                                               \
    {                                                                                              \
        for (int i = 0; i < N_PARTS; i++) {                                                        \
            part a = left.parts[i], b = right.parts[i];                                            \
            left.parts[i] = CHOOSE(vector(a, b), plain);                                           \
        }                                                                                          \
        return left;                                                                               \
    }

DEFINE_LANEWISE(lanes_max, max_epu16, a > b ? a : b)
DEFINE_LANEWISE(lanes_min, min_epu16, a < b ? a : b)
DEFINE_LANEWISE(lanes_add, add_epi16, a + b)
DEFINE_LANEWISE(lanes_subtract, sub_epi16, a - b)
DEFINE_LANEWISE(lanes_excess, subs_epu16, a > b ? a - b : 0)
DEFINE_LANEWISE(lanes_product_low, mullo_epi16, ((uint32_t)a * b))
DEFINE_LANEWISE(lanes_product_high, mulhi_epu16, ((uint32_t)a * b) >> 16)

#define DEFINE_BITWISE(name, expression)                                                           \
    LANES_INLINE lanes name(lanes left, lanes right)                                               \
    {                                                                                              \
        for (int i = 0; i < N_PARTS; i++) {                                                        \
            part a = left.parts[i], b = right.parts[i];                                            \
            left.parts[i] = (part)(expression);                                                    \
        }                                                                                          \
        return left;                                                                               \
    }

DEFINE_BITWISE(lanes_and, (a & b))
DEFINE_BITWISE(lanes_or, (a | b))
DEFINE_BITWISE(lanes_without, (a & ~b))

LANES_INLINE lanes lanes_load(const uint16_t *keys)
{
    lanes result;
    for (int i = 0; i < N_PARTS; i++)
        result.parts[i] = ((const unaligned_part *)keys)[i];
    return result;
}

LANES_INLINE void lanes_store(uint16_t *keys, lanes value)
{
    for (int i = 0; i < N_PARTS; i++)
        ((unaligned_part *)keys)[i] = value.parts[i];
}

LANES_INLINE lanes lanes_of(uint16_t key)
{
    lanes result;
    for (int i = 0; i < N_PARTS; i++)
        result.parts[i] = CHOOSE(set1_epi16((short)key), key);
    return result;
}

#if defined(__AVX512BW__)

LANES_INLINE uint64_t join_masks(__mmask32 low, __mmask32 high)
{
    return _cvtmask64_u64(_mm512_kunpackd(high, low));
}

LANES_INLINE uint64_t lanes_equal(lanes a, lanes b)
{
    return join_masks(_mm512_cmpeq_epu16_mask(a.parts[0], b.parts[0]),
                      _mm512_cmpeq_epu16_mask(a.parts[1], b.parts[1]));
}

LANES_INLINE uint64_t lanes_at_most(lanes a, lanes b)
{
    return join_masks(_mm512_cmple_epu16_mask(a.parts[0], b.parts[0]),
                      _mm512_cmple_epu16_mask(a.parts[1], b.parts[1]));
}

LANES_INLINE lanes lanes_min_where(lanes a, lanes b, uint64_t mask)
{
    for (int i = 0; i < N_PARTS; i++)
        a.parts[i] = _mm512_mask_min_epu16(a.parts[i], (__mmask32)(mask >> (32 * i)), a.parts[i],
                                           b.parts[i]);
    return a;
}

LANES_INLINE __m256i fold_min(lanes a)
{
    __m512i half = _mm512_min_epu16(a.parts[0], a.parts[1]);
    return _mm256_min_epu16(_mm512_castsi512_si256(half), _mm512_extracti64x4_epi64(half, 1));
}

/* Permuting each 128 bytes of the table in turn is faster than gathering, unless it is large. */
LANES_INLINE lanes lanes_permute(const uint8_t *table, size_t size, lanes index)
{
    __m512i even_bytes = _mm512_set_epi64(
        0x7e7c7a7876747270, 0x6e6c6a6866646260, 0x5e5c5a5856545250, 0x4e4c4a4846444240,
        0x3e3c3a3836343230, 0x2e2c2a2826242220, 0x1e1c1a1816141210, 0x0e0c0a0806040200);
    __m512i found = _mm512_permutex2var_epi8(index.parts[0], even_bytes, index.parts[1]);
    __m512i pieces = _mm512_permutex2var_epi8(_mm512_srli_epi16(index.parts[0], 7), even_bytes,
                                              _mm512_srli_epi16(index.parts[1], 7));
    for (size_t start = 0; start < size; start += 128)
        found = _mm512_mask2_permutex2var_epi8(
            _mm512_loadu_si512(table + start), found,
            _mm512_cmpeq_epi8_mask(pieces, _mm512_set1_epi8((char)(start / 128))),
            _mm512_loadu_si512(table + start + 64));
    return (lanes){{_mm512_cvtepu8_epi16(_mm512_castsi512_si256(found)),
                    _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(found, 1))}};
}

#elif defined(__AVX2__)

LANES_INLINE uint64_t lanes_equal(lanes a, lanes b)
{
    uint64_t mask = 0;
    for (int i = 0; i < N_PARTS; i += 2) {
        __m256i bytes = _mm256_packs_epi16(_mm256_cmpeq_epi16(a.parts[i], b.parts[i]),
                                           _mm256_cmpeq_epi16(a.parts[i + 1], b.parts[i + 1]));
        mask |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xd8))
                << (16 * i);
    }
    return mask;
}

LANES_INLINE uint64_t lanes_at_most(lanes a, lanes b)
{
    return lanes_equal(lanes_max(a, b), b);
}

LANES_INLINE lanes lanes_min_where(lanes a, lanes b, uint64_t mask)
{
    __m256i bit = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192,
                                    16384, INT16_MIN);
    for (int i = 0; i < N_PARTS; i++) {
        __m256i chosen = _mm256_and_si256(_mm256_set1_epi16((short)(mask >> (16 * i))), bit);
        b.parts[i] =
            _mm256_or_si256(b.parts[i], _mm256_cmpeq_epi16(chosen, _mm256_setzero_si256()));
    }
    return lanes_min(a, b);
}

LANES_INLINE __m256i fold_min(lanes a)
{
    return _mm256_min_epu16(_mm256_min_epu16(a.parts[0], a.parts[1]),
                            _mm256_min_epu16(a.parts[2], a.parts[3]));
}

#else

/* With this table and no branch, compilers use the vectors that every processor has. */
#define BITS_OF_BYTE 1, 2, 4, 8, 16, 32, 64, 128
static const uint8_t bit_of_lane[64] = {BITS_OF_BYTE, BITS_OF_BYTE, BITS_OF_BYTE, BITS_OF_BYTE,
                                        BITS_OF_BYTE, BITS_OF_BYTE, BITS_OF_BYTE, BITS_OF_BYTE};

LANES_INLINE uint64_t lanes_equal(lanes a, lanes b)
{
    uint8_t equal[64];
    for (int i = 0; i < 64; i++)
        equal[i] = a.parts[i] == b.parts[i] ? UINT8_MAX : 0;
    for (int i = 0; i < 64; i++)
        equal[i] &= bit_of_lane[i];
    uint64_t mask = 0;
    for (size_t i = 0; i < 64; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, equal + i, sizeof bytes);
        mask |= (bytes * 0x0101010101010101U) >> 56 << i; /* the sum of the eight bytes */
    }
    return mask;
}

LANES_INLINE uint64_t lanes_at_most(lanes a, lanes b)
{
    return lanes_equal(lanes_max(a, b), b);
}

LANES_INLINE lanes lanes_min_where(lanes a, lanes b, uint64_t mask)
{
    uint8_t chosen[64];
    for (size_t i = 0; i < 64; i += 8)
        memset(chosen + i, (uint8_t)(mask >> i), 8);
    for (int i = 0; i < 64; i++)
        b.parts[i] |= chosen[i] & bit_of_lane[i] ? 0 : UINT16_MAX;
    return lanes_min(a, b);
}

#endif

LANES_INLINE lanes lanes_add_where_less(lanes sum, lanes extra, lanes a, lanes b)
{
#if defined(__AVX512BW__)
    for (int i = 0; i < N_PARTS; i++)
        sum.parts[i] =
            _mm512_mask_add_epi16(sum.parts[i], _mm512_cmplt_epu16_mask(a.parts[i], b.parts[i]),
                                  sum.parts[i], extra.parts[i]);
    return sum;
#else
    return lanes_add(sum, lanes_product_low(lanes_min(lanes_excess(b, a), lanes_of(1)), extra));
#endif
}

LANES_INLINE uint16_t lanes_least(lanes a)
{
#ifdef PART
    __m256i folded = fold_min(a);
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(
        _mm_min_epu16(_mm256_castsi256_si128(folded), _mm256_extracti128_si256(folded, 1))));
#else
    uint16_t least = UINT16_MAX;
    for (int i = 0; i < 64; i++)
        least = a.parts[i] < least ? a.parts[i] : least;
    return least;
#endif
}

LANES_INLINE lanes lanes_gather(const uint8_t *table, lanes index)
{
    uint16_t keys[64];
    lanes_store(keys, index);
    for (int i = 0; i < 64; i++)
        keys[i] = table[keys[i]];
    return lanes_load(keys);
}

/* The table is padded to 128 bytes. */
LANES_INLINE lanes lanes_look_up(const uint8_t *table, size_t size, lanes index)
{
#if defined(__AVX512BW__)
    if (size <= 64 * 128)
        return lanes_permute(table, size, index);
#endif
    (void)size;
    return lanes_gather(table, index);
}

#endif
