/* The engine's inner loops, built once for each instruction set. Arrays of keys are padded to whole
 * blocks, and a set has one 64-bit word for each block. */
#ifndef TDF_RIPS_KERNELS_H
#define TDF_RIPS_KERNELS_H

#include <tdafeat/rips.h>

#include "core/dispatch.h"
#include "rips/edge.h"

/* The slots that may belong to a link. Blocks with none are left out. */
typedef struct tdf_link_blocks {
    size_t count;
    uint32_t *starts;  /* the first slot of each block */
    uint64_t *members; /* the set itself */
    uint64_t *ties;    /* where the last kernel met the edge's own key, which decides nothing */
} tdf_link_blocks;

/* Edges, one to a row, each with the point that vouches for it. */
typedef struct tdf_edge_columns {
    uint16_t *high;
    uint16_t *low;
    uint16_t *key;
    uint16_t *hub;
    uint16_t *expiry;
} tdf_edge_columns;

typedef struct tdf_slot_pair {
    uint16_t high;
    uint16_t low;
} tdf_slot_pair;

enum {
    TDF_MAX_AXES = 8,
    TDF_KEYS_PER_COARSE_KEY = 64,
    TDF_BITS_AT_ONCE = 16 * TDF_BLOCK
};

typedef struct tdf_newcomer {
    const uint16_t *row;
    size_t n_slots;
    uint8_t *coarse_row; /* the row in bytes, for looking up; it has room for a block more */
    uint16_t base;       /* the key at which those bytes start to rise */
} tdf_newcomer;

/* See screen.h. Rows are padded to TDF_BITS_AT_ONCE, and a vertex is surely adjacent to itself. */
typedef struct tdf_bit_graph {
    size_t n_words;
    uint64_t *sure;
    uint64_t *possible;
    uint64_t *scratch; /* three rows */
} tdf_bit_graph;

/* See boxes.h. */
typedef struct tdf_box_columns {
    size_t n_axes;
    float *axes[TDF_MAX_AXES]; /* those past the count repeat the others */
    float *margins;
    uint32_t upper_orthants[TDF_MAX_AXES]; /* see apex.h */
    uint32_t lower_orthants[TDF_MAX_AXES];
} tdf_box_columns;

/* What a link's members are scored by: low for a likely apex that will outlast the edge. */
typedef struct tdf_scoring {
    const uint16_t *high_row;
    const uint16_t *low_row;
    const tdf_box_columns *boxes;
    const uint16_t *departures; /* the low bits of when each slot's point leaves */
    tdf_edge edge;
    uint16_t key;
    uint16_t now;
    uint16_t edge_life; /* 0 if nothing leaves */
} tdf_scoring;

typedef struct tdf_kernels {
    /* Measures from `point` to `count` points, whose coordinate c starts at columns[c * stride]. */
    void (*measure)(tdafeat_metric metric, const double *point, const double *columns,
                    size_t stride, size_t n_coordinates, size_t count, double *measures);
    /* A step of Prim's algorithm: offers each point the edge from `source`, and returns the point
     * whose best edge is the shortest. */
    size_t (*relax)(const double *measures, uint64_t source, size_t count, double *best,
                    uint64_t *best_source);
    /* True if no key rounds its measure. */
    bool (*make_keys)(tdf_key_scale scale, const double *measures, size_t count, uint16_t *keys);
    uint64_t (*equal_in_block)(const uint16_t *keys, uint16_t key);
    /* Returns which of a block of measures are greater than one, and gives which are equal. */
    uint64_t (*compare_block)(const double *measures, double measure, uint64_t *equal);

    /* Finds the slots whose keys in both rows are at most `key`; true if there are ties. */
    bool (*find_link)(const uint16_t *row_a, const uint16_t *row_b, size_t n_blocks, uint16_t key,
                      tdf_link_blocks *link);
    /* Whether the keys alone show that a member of a link is adjacent to all the others. */
    bool (*is_apex)(const uint16_t *row_a, const uint16_t *row_b, const uint16_t *apex_row,
                    size_t n_blocks, uint16_t key);
    /* Returns the first place with the least score. */
    size_t (*score_link)(const tdf_scoring *scoring, const tdf_link_blocks *link, uint16_t *scores);
    /* Finds the members whose keys in `row` are at most `key`; true if there are ties. */
    bool (*find_neighbours)(const uint16_t *row, uint16_t key, tdf_link_blocks *link,
                            uint64_t *neighbours);
    /* The first place with the least score in a set that is not empty. */
    size_t (*least_in_set)(const uint16_t *scores, const uint64_t *set, size_t n_blocks);

    size_t (*count_in_range)(const uint16_t *keys, size_t count, uint16_t low, uint16_t high);
    /* Lists the places of the keys from `low` to `high`, and returns how many there are. */
    size_t (*list_in_range)(const uint16_t *keys, size_t count, uint16_t low, uint16_t high,
                            uint32_t *places);
    /* TDF_KEY_NEVER if no key is `low` or more. */
    uint16_t (*least_from)(const uint16_t *keys, size_t n_blocks, uint16_t low);
    /* The greatest key other than TDF_KEY_NEVER, or 0. */
    uint16_t (*greatest)(const uint16_t *keys, size_t n_blocks);
    void (*raise)(uint16_t *keys, const uint16_t *floors, size_t n_blocks);

    void (*make_coarse)(const tdf_newcomer *newcomer);
    /* Lists the edges whose link the newcomer may be in, while not surely adjacent to the hub. */
    size_t (*list_threatened)(const tdf_newcomer *newcomer, tdf_edge_columns edges, size_t n_edges,
                              uint32_t *places);

    /* Copies out the edges whose links the bits do not show to be connected. */
    size_t (*list_unless_connected)(const tdf_bit_graph *graph, const tdf_slot_pair *edges,
                                    size_t n_edges, tdf_slot_pair *doubtful);
    /* Lists the slots below `count` whose edges in `row` are at most `last_key`, and have no
     * witness that is surely in their link. The rows of keys are `stride` apart. */
    size_t (*list_unless_inhabited)(const uint16_t *row, const uint16_t *keys, size_t stride,
                                    const uint32_t *witnesses, size_t n_witnesses, size_t count,
                                    uint16_t last_key, uint32_t *slots);
    uint32_t (*sum)(const uint16_t *keys, size_t count);

    /* Each raises cover[v] to `until` where the witness vouches for the edge from one point to v:
     * by a test of apex.h, or as a member of the link. Witnesses of boxes come in order of falling
     * `until`, and `served` gathers their orthants. */
    void (*cover_by_angle)(const uint16_t *row, const uint16_t *witness_row, uint16_t witness_key,
                           size_t count, int32_t until, int32_t *cover);
    void (*cover_by_box)(const tdf_box_columns *boxes, size_t slot, size_t witness, size_t count,
                         int32_t until, int32_t *cover, uint32_t *served);
    void (*cover_by_membership)(const uint16_t *row, const uint16_t *witness_row,
                                uint16_t witness_key, size_t count, int32_t until, int32_t *cover);
} tdf_kernels;

extern const tdf_kernels TDF_EACH_ISA(tdf_kernels);

static inline const tdf_kernels *tdf_kernels_for(tdafeat_cpu cpu)
{
    return TDF_FOR_CPU(tdf_kernels, cpu);
}

/* Adds one coordinate to a measure. Every path sums in coordinate order, so all round alike. */
static inline double tdf_add_to_measure(tdafeat_metric metric, double measure, double difference)
{
    double size = __builtin_fabs(difference);
    if (metric == TDAFEAT_METRIC_EUCLIDEAN)
        return measure + difference * difference;
    if (metric == TDAFEAT_METRIC_MANHATTAN)
        return measure + size;
    return size > measure ? size : measure;
}

#endif
