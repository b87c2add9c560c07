#include "rips/kernels.h"

#include <math.h>

#include "rips/apex.h"
#include "rips/bit_links.h"
#include "rips/lanes.h"

/* Calls a function with a constant number of axes, so that its loop over them unrolls. */
#define FOR_AXES(n_axes, function, ...)                                                            \
    ((n_axes) == 0   ? function(0, __VA_ARGS__)                                                    \
     : (n_axes) <= 3 ? function(3, __VA_ARGS__)                                                    \
     : (n_axes) == 4 ? function(4, __VA_ARGS__)                                                    \
                     : function(TDF_MAX_AXES, __VA_ARGS__))

enum {
    POINTS_AT_ONCE = 32,
    /* On the score of a point that will leave before the edge, and take its verdict with it. */
    SHORT_LIFE_PENALTY = 1536,
    HIGHEST_BOX_SCORE = 60000
};

LANES_INLINE void measure_with(tdafeat_metric metric, const double *point, const double *columns,
                               size_t stride, size_t n_coordinates, size_t count, double *measures)
{
    for (size_t first = 0; first < count; first += POINTS_AT_ONCE) {
        double sums[POINTS_AT_ONCE] = {0};
        for (size_t c = 0; c < n_coordinates; c++)
            for (size_t i = 0; i < POINTS_AT_ONCE; i++)
                sums[i] =
                    tdf_add_to_measure(metric, sums[i], columns[c * stride + first + i] - point[c]);
        for (size_t i = 0; i < POINTS_AT_ONCE; i++)
            measures[first + i] = sums[i];
    }
}

static void measure(tdafeat_metric metric, const double *point, const double *columns,
                    size_t stride, size_t n_coordinates, size_t count, double *measures)
{
    if (metric == TDAFEAT_METRIC_EUCLIDEAN)
        measure_with(TDAFEAT_METRIC_EUCLIDEAN, point, columns, stride, n_coordinates, count,
                     measures);
    else if (metric == TDAFEAT_METRIC_MANHATTAN)
        measure_with(TDAFEAT_METRIC_MANHATTAN, point, columns, stride, n_coordinates, count,
                     measures);
    else
        measure_with(TDAFEAT_METRIC_CHEBYSHEV, point, columns, stride, n_coordinates, count,
                     measures);
}

/* The minimum is taken on the bits, because one of integers vectorises. */
static size_t relax(const double *restrict measures, uint64_t source, size_t count,
                    double *restrict best, uint64_t *restrict best_source)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        bool shorter = measures[i] < best[i];
        double measure = shorter ? measures[i] : best[i];
        best_source[i] ^= (best_source[i] ^ source) & -(uint64_t)shorter;
        best[i] = measure;
        int64_t bits = (int64_t)tdf_bits_of(measure);
        least = bits < least ? bits : least;
    }
    double shortest;
    memcpy(&shortest, &least, sizeof shortest);
    uint64_t nearest = 0;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t place = best[i] == shortest ? i : 0;
        nearest = place > nearest ? place : nearest;
    }
    return nearest;
}

static bool make_keys(tdf_key_scale scale, const double *restrict measures, size_t count,
                      uint16_t *restrict keys)
{
    uint64_t rounded = 0;
    for (size_t i = 0; i < count; i++) {
        int64_t key = tdf_key_of(scale, measures[i]);
        keys[i] = (uint16_t)key;
        rounded |= key == TDF_KEY_ABSENT ? 0 : tdf_key_rounding(scale, key, measures[i]);
    }
    return rounded == 0;
}

static uint64_t equal_in_block(const uint16_t *keys, uint16_t key)
{
    return lanes_equal(lanes_load(keys), lanes_of(key));
}

static uint64_t compare_block(const double *measures, double measure, uint64_t *equal)
{
    uint16_t orders[TDF_BLOCK];
    for (size_t i = 0; i < TDF_BLOCK; i++)
        orders[i] = (uint16_t)((measures[i] > measure) + (measures[i] >= measure));
    *equal = equal_in_block(orders, 1);
    return equal_in_block(orders, 2);
}

static bool find_link(const uint16_t *row_a, const uint16_t *row_b, size_t n_blocks, uint16_t key,
                      tdf_link_blocks *link)
{
    tdf_link_blocks found = *link;
    lanes bound = lanes_of(key);
    uint64_t any_tie = 0;
    size_t count = 0;
    for (size_t start = 0; start < n_blocks * TDF_BLOCK; start += TDF_BLOCK) {
        lanes longer = lanes_max(lanes_load(row_a + start), lanes_load(row_b + start));
        uint64_t members = lanes_at_most(longer, bound), ties = lanes_equal(longer, bound);
        found.starts[count] = (uint32_t)start;
        found.members[count] = members;
        found.ties[count] = ties;
        any_tie |= ties;
        count += members != 0;
    }
    link->count = count;
    return any_tie != 0;
}

/* Adding one wraps the apex's key to itself round to 0. */
static bool is_apex(const uint16_t *row_a, const uint16_t *row_b, const uint16_t *apex_row,
                    size_t n_blocks, uint16_t key)
{
    lanes bound = lanes_of(key), next = lanes_of(key + 1);
    uint64_t outsiders = 0;
    for (size_t start = 0; start < n_blocks * TDF_BLOCK && !outsiders; start += TDF_BLOCK) {
        lanes longer = lanes_max(lanes_load(row_a + start), lanes_load(row_b + start));
        outsiders = lanes_at_most(longer, bound) &
                    lanes_at_most(next, lanes_add(lanes_load(apex_row + start), lanes_of(1)));
    }
    return !outsiders;
}

LANES_INLINE size_t first_in_set(const uint16_t *scores, const uint64_t *set, uint16_t score)
{
    for (size_t block = 0;; block++) {
        uint64_t found =
            set[block] & lanes_equal(lanes_load(scores + block * TDF_BLOCK), lanes_of(score));
        if (found)
            return block * TDF_BLOCK + (size_t)__builtin_ctzll(found);
    }
}

/* Roughly the squared length, relative to the edge's: a parabola over the two octaves below it. */
LANES_INLINE lanes rough_square(lanes keys, lanes foot)
{
    lanes height = lanes_product_low(lanes_excess(keys, foot), lanes_of(11));
    return lanes_product_high(height, height);
}

/* The box between an edge's ends. */
typedef struct box {
    const float *axes[TDF_MAX_AXES];
    float middles[TDF_MAX_AXES];
    float halves[TDF_MAX_AXES];
    float scale;
} box;

LANES_INLINE box box_of(size_t n_axes, const tdf_box_columns *boxes, tdf_edge edge)
{
    box result;
    float longest = 0x1p-100F;
    for (size_t axis = 0; axis < n_axes; axis++) {
        float u = boxes->axes[axis][edge.high], v = boxes->axes[axis][edge.low];
        result.axes[axis] = boxes->axes[axis];
        result.middles[axis] = (u + v) / 2;
        result.halves[axis] = fabsf(u - v) / 2;
        longest = result.halves[axis] > longest ? result.halves[axis] : longest;
    }
    result.scale = HIGHEST_BOX_SCORE / longest;
    return result;
}

/* 0 inside the box, where any point is an apex, and more the farther outside. */
LANES_INLINE lanes distance_from_box(size_t n_axes, const box *between, size_t start)
{
    uint16_t scores[TDF_BLOCK];
    for (size_t i = 0; i < TDF_BLOCK; i++) {
        float outside = -1.0F;
#pragma GCC unroll 8
        for (size_t axis = 0; axis < n_axes; axis++) {
            float distance = fabsf(between->axes[axis][start + i] - between->middles[axis]) -
                             between->halves[axis];
            outside = outside > distance ? outside : distance;
        }
        float score = outside * between->scale + 2 * SHORT_LIFE_PENALTY;
        score = score < HIGHEST_BOX_SCORE ? score : HIGHEST_BOX_SCORE;
        scores[i] = (uint16_t)(int32_t)(outside < 0 ? 0.0F : score);
    }
    return lanes_load(scores);
}

LANES_INLINE size_t score_link_with(size_t n_axes, const tdf_scoring *scoring,
                                    const tdf_link_blocks *link, uint16_t *scores)
{
    tdf_link_blocks blocks = *link;
    tdf_scoring by = *scoring;
    box between = box_of(n_axes, by.boxes, by.edge);
    lanes foot = lanes_excess(lanes_of(by.key), lanes_of(2 * TDF_KEY_OCTAVE)),
          least = lanes_of(UINT16_MAX);
    for (size_t i = 0; i < blocks.count; i++) {
        size_t start = blocks.starts[i];
        lanes score = n_axes > 0 ? distance_from_box(n_axes, &between, start)
                                 : lanes_add(rough_square(lanes_load(by.high_row + start), foot),
                                             rough_square(lanes_load(by.low_row + start), foot));
        if (by.edge_life > 0) {
            lanes life = lanes_subtract(lanes_load(by.departures + start), lanes_of(by.now));
            score = lanes_add_where_less(score, lanes_of(SHORT_LIFE_PENALTY), life,
                                         lanes_of(by.edge_life));
        }
        lanes_store(scores + i * TDF_BLOCK, score);
        least = lanes_min_where(least, score, blocks.members[i]);
    }
    return first_in_set(scores, blocks.members, lanes_least(least));
}

static size_t score_link(const tdf_scoring *scoring, const tdf_link_blocks *link, uint16_t *scores)
{
    return FOR_AXES(scoring->boxes->n_axes, score_link_with, scoring, link, scores);
}

static bool find_neighbours(const uint16_t *row, uint16_t key, tdf_link_blocks *link,
                            uint64_t *neighbours)
{
    tdf_link_blocks blocks = *link;
    lanes bound = lanes_of(key);
    uint64_t any_tie = 0;
    for (size_t i = 0; i < blocks.count; i++) {
        lanes keys = lanes_load(row + blocks.starts[i]);
        uint64_t members = blocks.members[i], ties = members & lanes_equal(keys, bound);
        neighbours[i] = members & lanes_at_most(keys, bound);
        blocks.ties[i] = ties;
        any_tie |= ties;
    }
    return any_tie != 0;
}

static size_t least_in_set(const uint16_t *scores, const uint64_t *set, size_t n_blocks)
{
    lanes least = lanes_of(UINT16_MAX);
    for (size_t block = 0; block < n_blocks; block++)
        least = lanes_min_where(least, lanes_load(scores + block * TDF_BLOCK), set[block]);
    return first_in_set(scores, set, lanes_least(least));
}

/* The lanes of the block at `start` that come before `count`. */
LANES_INLINE uint64_t lanes_in_use(size_t start, size_t count)
{
    return count - start >= TDF_BLOCK ? UINT64_MAX : ((uint64_t)1 << (count - start)) - 1;
}

LANES_INLINE uint64_t in_range(const uint16_t *keys, uint16_t low, uint16_t high)
{
    return lanes_at_most(lanes_subtract(lanes_load(keys), lanes_of(low)),
                         lanes_of((uint16_t)(high - low)));
}

LANES_INLINE size_t list_lanes(uint64_t mask, size_t start, uint32_t *places, size_t count)
{
    for (; mask; mask &= mask - 1)
        places[count++] = (uint32_t)(start + (size_t)__builtin_ctzll(mask));
    return count;
}

static size_t count_in_range(const uint16_t *keys, size_t count, uint16_t low, uint16_t high)
{
    size_t found = 0;
    for (size_t start = 0; start < count; start += TDF_BLOCK)
        found += (size_t)__builtin_popcountll(in_range(keys + start, low, high) &
                                              lanes_in_use(start, count));
    return found;
}

static size_t list_in_range(const uint16_t *keys, size_t count, uint16_t low, uint16_t high,
                            uint32_t *places)
{
    size_t found = 0;
    for (size_t start = 0; start < count; start += TDF_BLOCK)
        found = list_lanes(in_range(keys + start, low, high) & lanes_in_use(start, count), start,
                           places, found);
    return found;
}

/* Subtracting `low` wraps the keys below it round to the top. */
static uint16_t least_from(const uint16_t *keys, size_t n_blocks, uint16_t low)
{
    lanes least = lanes_of((uint16_t)(TDF_KEY_NEVER - low));
    for (size_t block = 0; block < n_blocks; block++)
        least =
            lanes_min(least, lanes_subtract(lanes_load(keys + block * TDF_BLOCK), lanes_of(low)));
    return (uint16_t)(lanes_least(least) + low);
}

/* Subtracting from TDF_KEY_ABSENT wraps TDF_KEY_NEVER round to the top. */
static uint16_t greatest(const uint16_t *keys, size_t n_blocks)
{
    lanes top = lanes_of(TDF_KEY_ABSENT), least = top;
    for (size_t block = 0; block < n_blocks; block++)
        least = lanes_min(least, lanes_subtract(top, lanes_load(keys + block * TDF_BLOCK)));
    return (uint16_t)(TDF_KEY_ABSENT - lanes_least(least));
}

static void raise_keys(uint16_t *keys, const uint16_t *floors, size_t n_blocks)
{
    for (size_t start = 0; start < n_blocks * TDF_BLOCK; start += TDF_BLOCK)
        lanes_store(keys + start, lanes_max(lanes_load(keys + start), lanes_load(floors + start)));
}

/* A key in one byte, which never decreases as the key grows. It is finest above `base`. */
LANES_INLINE lanes coarse(lanes keys, uint16_t base)
{
    lanes steps = lanes_product_high(lanes_excess(keys, lanes_of(base)),
                                     lanes_of(65536 / TDF_KEYS_PER_COARSE_KEY));
    return lanes_min(steps, lanes_of(UINT8_MAX));
}

static void make_coarse(const tdf_newcomer *newcomer)
{
    for (size_t start = 0; start < newcomer->n_slots; start += TDF_BLOCK) {
        uint16_t keys[TDF_BLOCK];
        lanes_store(keys, coarse(lanes_load(newcomer->row + start), newcomer->base));
        for (size_t i = 0; i < TDF_BLOCK; i++)
            newcomer->coarse_row[start + i] = (uint8_t)keys[i];
    }
}

/* The coarse keys let through every threat, and a few more that the keys themselves turn back. */
static size_t list_threatened(const tdf_newcomer *newcomer, tdf_edge_columns edges, size_t n_edges,
                              uint32_t *places)
{
    const uint8_t *table = newcomer->coarse_row;
    size_t size = newcomer->n_slots, n_suspects = 0, found = 0;
    uint16_t base = newcomer->base;
    for (size_t start = 0; start < n_edges; start += TDF_BLOCK) {
        lanes key = coarse(lanes_load(edges.key + start), base);
        lanes longer = lanes_max(lanes_look_up(table, size, lanes_load(edges.high + start)),
                                 lanes_look_up(table, size, lanes_load(edges.low + start)));
        lanes to_hub = lanes_look_up(table, size, lanes_load(edges.hub + start));
        uint64_t suspects = lanes_at_most(longer, key) & lanes_at_most(key, to_hub);
        n_suspects = list_lanes(suspects & lanes_in_use(start, n_edges), start, places, n_suspects);
    }
    const uint16_t *row = newcomer->row;
    for (size_t i = 0; i < n_suspects; i++) {
        uint32_t at = places[found] = places[i];
        uint16_t key = edges.key[at];
        found += (row[edges.high[at]] <= key) & (row[edges.low[at]] <= key) &
                 (key <= row[edges.hub[at]]);
    }
    return found;
}

static size_t list_unless_inhabited(const uint16_t *row, const uint16_t *keys, size_t stride,
                                    const uint32_t *witnesses, size_t n_witnesses, size_t count,
                                    uint16_t last_key, uint32_t *slots)
{
    size_t found = 0;
    for (size_t start = 0; start < count; start += TDF_BLOCK) {
        lanes best = lanes_of(last_key);
        for (size_t i = 0; i < n_witnesses; i++)
            best = lanes_min(best, lanes_max(lanes_of(row[witnesses[i]]),
                                             lanes_load(keys + witnesses[i] * stride + start)));
        found =
            list_lanes(lanes_at_most(lanes_load(row + start), best) & lanes_in_use(start, count),
                       start, slots, found);
    }
    return found;
}

static uint32_t sum(const uint16_t *keys, size_t count)
{
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += keys[i];
    return total;
}

LANES_INLINE int32_t raised_if(bool vouched, int32_t cover, int32_t until)
{
    int32_t offer = vouched ? until : 0;
    return offer > cover ? offer : cover;
}

static void cover_by_angle(const uint16_t *restrict row, const uint16_t *restrict witness_row,
                           uint16_t witness_key, size_t count, int32_t until,
                           int32_t *restrict cover)
{
    for (size_t v = 0; v < count; v++)
        cover[v] =
            raised_if(tdf_angle_is_flat(witness_key, witness_row[v], row[v]), cover[v], until);
}

LANES_INLINE void cover_by_box_with(size_t n_axes, const tdf_box_columns *boxes, size_t slot,
                                    size_t witness, size_t count, int32_t until,
                                    int32_t *restrict cover, uint32_t *restrict served)
{
    tdf_box_columns columns = *boxes;
    for (size_t v = 0; v < count; v++) {
        served[v] |= tdf_orthants_served(n_axes, &columns, slot, witness, v);
        cover[v] = raised_if(served[v] == TDF_EVERY_ORTHANT, cover[v], until);
    }
}

static void cover_by_box(const tdf_box_columns *boxes, size_t slot, size_t witness, size_t count,
                         int32_t until, int32_t *restrict cover, uint32_t *restrict served)
{
    FOR_AXES(boxes->n_axes, cover_by_box_with, boxes, slot, witness, count, until, cover, served);
}

static void cover_by_membership(const uint16_t *restrict row, const uint16_t *restrict witness_row,
                                uint16_t witness_key, size_t count, int32_t until,
                                int32_t *restrict cover)
{
    for (size_t v = 0; v < count; v++) {
        uint16_t longer = witness_row[v] > witness_key ? witness_row[v] : witness_key;
        cover[v] = raised_if(longer < row[v], cover[v], until);
    }
}

const tdf_kernels TDF_THIS_ISA(tdf_kernels) = {
    .measure = measure,
    .relax = relax,
    .make_keys = make_keys,
    .equal_in_block = equal_in_block,
    .compare_block = compare_block,
    .find_link = find_link,
    .is_apex = is_apex,
    .score_link = score_link,
    .find_neighbours = find_neighbours,
    .least_in_set = least_in_set,
    .count_in_range = count_in_range,
    .list_in_range = list_in_range,
    .least_from = least_from,
    .greatest = greatest,
    .raise = raise_keys,
    .make_coarse = make_coarse,
    .list_threatened = list_threatened,
    .list_unless_connected = list_unless_connected,
    .list_unless_inhabited = list_unless_inhabited,
    .sum = sum,
    .cover_by_angle = cover_by_angle,
    .cover_by_box = cover_by_box,
    .cover_by_membership = cover_by_membership,
};
