/* Seeded random numbers that need no state, unlike GSL's, which are allocated with malloc. */
#ifndef TDF_STUDY_RANDOM_H
#define TDF_STUDY_RANDOM_H

#include <stdint.h>

/* Output `index` of SplitMix64 (Steele, Lea and Flood 2014). Different indices never collide. */
static inline uint64_t tdf_random_word(uint64_t seed, uint64_t index)
{
    uint64_t word = seed + (index + 1) * 0x9e3779b97f4a7c15U;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

#endif
