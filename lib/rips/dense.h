/* A graph held as a square matrix of keys, two bytes for each ordered pair of slots. */
#ifndef TDF_RIPS_DENSE_H
#define TDF_RIPS_DENSE_H

#include "rips/boxes.h"
#include "rips/link.h"

/* Slots are numbered in 16 bits, and one is always vacant. */
#define TDF_DENSE_MAX_POINTS 65000

typedef struct tdf_dense {
    tdf_graph graph; /* first, so that its functions lead back here */
    const tdf_space *space;
    const tdf_kernels *kernels;
    tdf_key_scale scale;
    atomic_bool keys_are_exact; /* no key has rounded its measure, as with small whole numbers */
    tdf_boxes boxes;
    tdf_time *leaves;     /* NULL unless it slides */
    uint16_t *departures; /* their low bits */
    size_t stride;
    uint16_t *keys;
    uint16_t *farthest;    /* the greatest key in each row; TDF_KEY_NEVER marks a vacant slot */
    double *kept_measures; /* of each pair, by rows below the diagonal, where they are dear */
    double *measures;      /* scratch for one row */
    uint32_t *slots;       /* likewise */
} tdf_dense;

/* The first member of a tdf_dense. */
tdf_graph tdf_dense_graph(size_t n_slots);

tdafeat_status tdf_dense_init(tdf_dense *dense, tdafeat_context *context, const tdf_space *space,
                              bool slides);
void tdf_dense_release(tdf_dense *dense, tdafeat_context *context);

/* Takes all the points of the space, and fits the key scale to them. */
tdafeat_status tdf_dense_fill(tdf_dense *dense, tdafeat_context *context, double threshold);

/* Fills the row of a vacant slot from its point in the space, without adding it yet. */
void tdf_dense_measure_slot(tdf_dense *dense, uint32_t slot);
/* Adds the slot that was last measured. */
void tdf_dense_add(tdf_dense *dense, uint32_t slot);
void tdf_dense_remove(tdf_dense *dense, uint32_t slot);

/* From this key on some point is adjacent to all others. The complex is then a cone, so no later
 * edge matters. */
uint16_t tdf_dense_enclosing_key(const tdf_dense *dense);

/* A key with about half of a row's edges on either side, to within two octaves. */
uint16_t tdf_dense_typical_key(const tdf_dense *dense, uint32_t slot);

/* Whether most edges at a slot have keys near an end of the scale, where they begin to tie. */
bool tdf_dense_is_stray(const tdf_dense *dense, uint32_t slot);

static inline void tdf_dense_set_leaving(tdf_dense *dense, uint32_t slot, tdf_time leaves)
{
    dense->leaves[slot] = leaves;
    dense->departures[slot] = (uint16_t)leaves;
}

static inline uint16_t *tdf_dense_row(const tdf_dense *dense, size_t slot)
{
    return dense->keys + slot * dense->stride;
}

static inline void tdf_dense_prefetch_row(const tdf_dense *dense, size_t slot)
{
    for (size_t i = 0; i < dense->space->count; i += TDF_BLOCK / 2)
        __builtin_prefetch(tdf_dense_row(dense, slot) + i, 0, 2);
}

static inline double *tdf_dense_kept_row(const tdf_dense *dense, size_t slot)
{
    return dense->kept_measures + tdf_pairs(slot);
}

static inline tdf_edge tdf_dense_edge(const tdf_dense *dense, uint32_t a, uint32_t b)
{
    if (!dense->kept_measures)
        return tdf_space_edge(dense->space, a, b);
    tdf_edge edge = tdf_make_edge(0.0, a, b);
    edge.measure = tdf_dense_kept_row(dense, edge.high)[edge.low];
    return edge;
}

static inline size_t tdf_dense_blocks(const tdf_dense *dense)
{
    return tdf_blocks(dense->space->count);
}

static inline bool tdf_dense_is_vacant(const tdf_dense *dense, size_t slot)
{
    return dense->farthest[slot] == TDF_KEY_NEVER;
}

#endif
