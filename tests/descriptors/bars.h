/* Diagrams for the tests of descriptors, vectorisers and distances. */
#ifndef TESTS_DESCRIPTORS_BARS_H
#define TESTS_DESCRIPTORS_BARS_H

#include <math.h>

#include "support/support.h"

typedef struct bar {
    double birth, death;
} bar;

/* Each is hard on something. */
typedef enum shape {
    SCATTERED,
    NEAR_DIAGONAL,
    FAR_FROM_DIAGONAL,
    BORN_TOGETHER,
    ON_A_LATTICE, /* repeats, ties, and bars of length zero */
    BORN_TOGETHER_ON_A_LATTICE,
    N_SHAPES
} shape;

void random_bars(uint64_t *seed, shape kind, bar *bars, size_t count);

/* A diagram with these bars in H0, to be freed. */
tdafeat_diagram *diagram_of(tdafeat_context *context, const bar *bars, size_t count);

/* Gives a function its `bars, count` arguments. */
#define BARS(...) (const bar[]){__VA_ARGS__}, COUNT_OF(((const bar[]){__VA_ARGS__}))
#define NO_BARS NULL, 0

#endif
