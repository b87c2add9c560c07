#include <tdafeat/study.h>

#include "study/random.h"

void tdafeat_shuffle(double *values, size_t count, uint64_t seed)
{
    for (size_t left = count; left > 1; left--) {
        size_t chosen = (size_t)(tdf_random_word(seed, left) % left);
        double value = values[chosen];
        values[chosen] = values[left - 1];
        values[left - 1] = value;
    }
}
