#include "rips/kernels.h"

#include <math.h>

#include "rips/lanes.h"

#ifndef TDF_ISA
#define TDF_ISA plain
#endif
#define JOIN(a, b) a##b
#define KERNELS_FOR(isa) JOIN(tdf_kernels_, isa)

enum {
    POINTS_AT_ONCE = 32
};

static inline __attribute__((always_inline)) void
measure_with(tdafeat_metric metric, const double *point, const double *columns, size_t stride,
             size_t n_coordinates, size_t count, double *measures)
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

/* Doubles that are not negative order like their bits, and a minimum of integers vectorises. */
static size_t relax(const double *restrict measures, uint64_t source, size_t count,
                    double *restrict best, uint64_t *restrict best_source)
{
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        bool shorter = measures[i] < best[i];
        double measure = shorter ? measures[i] : best[i];
        best_source[i] ^= (best_source[i] ^ source) & -(uint64_t)shorter;
        best[i] = measure;
        int64_t bits;
        memcpy(&bits, &measure, sizeof bits);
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

static void make_keys(tdf_key_scale scale, const double *restrict measures, size_t count,
                      uint16_t *restrict keys)
{
    for (size_t i = 0; i < count; i++)
        keys[i] = tdf_key_of(scale, measures[i]);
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

static inline size_t first_in_set(const uint16_t *scores, const uint64_t *set, uint16_t score)
{
    for (size_t block = 0;; block++) {
        uint64_t found =
            set[block] & lanes_equal(lanes_load(scores + block * TDF_BLOCK), lanes_of(score));
        if (found)
            return block * TDF_BLOCK + (size_t)__builtin_ctzll(found);
    }
}

/* Roughly the squared length, relative to the edge's: a parabola over the two octaves below it. */
static inline lanes rough_square(lanes keys, lanes bound)
{
    lanes height = lanes_excess(lanes_of(2 * TDF_KEY_OCTAVE), lanes_excess(bound, keys));
    height = lanes_product_low(height, lanes_of(11));
    return lanes_product_high(height, height);
}

static size_t score_link(const uint16_t *row_a, const uint16_t *row_b, uint16_t key,
                         const tdf_link_blocks *link, uint16_t *scores)
{
    tdf_link_blocks blocks = *link;
    lanes bound = lanes_of(key), least = lanes_of(UINT16_MAX);
    for (size_t i = 0; i < blocks.count; i++) {
        lanes score = lanes_add(rough_square(lanes_load(row_a + blocks.starts[i]), bound),
                                rough_square(lanes_load(row_b + blocks.starts[i]), bound));
        lanes_store(scores + i * TDF_BLOCK, score);
        least = lanes_min_where(least, score, blocks.members[i]);
    }
    return first_in_set(scores, blocks.members, lanes_least(least));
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
static inline uint64_t lanes_in_use(size_t start, size_t count)
{
    return count - start >= TDF_BLOCK ? UINT64_MAX : ((uint64_t)1 << (count - start)) - 1;
}

static inline uint64_t in_range(const uint16_t *keys, uint16_t low, uint16_t high)
{
    return lanes_at_most(lanes_subtract(lanes_load(keys), lanes_of(low)),
                         lanes_of((uint16_t)(high - low)));
}

static inline size_t list_lanes(uint64_t mask, size_t start, uint32_t *places, size_t count)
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

static size_t list_threatened(const uint16_t *row, size_t n_blocks, tdf_edge_columns edges,
                              size_t n_edges, uint32_t *places)
{
    size_t found = 0;
    for (size_t start = 0; start < n_edges; start += TDF_BLOCK) {
        lanes key = lanes_load(edges.key + start);
        lanes longer = lanes_max(lanes_look_up(row, n_blocks, lanes_load(edges.high + start)),
                                 lanes_look_up(row, n_blocks, lanes_load(edges.low + start)));
        lanes to_hub = lanes_look_up(row, n_blocks, lanes_load(edges.hub + start));
        uint64_t threatened = lanes_at_most(longer, key) & lanes_at_most(key, to_hub);
        found = list_lanes(threatened & lanes_in_use(start, n_edges), start, places, found);
    }
    return found;
}

/* The least squared length with this key, in a unit that keeps its own square a normal float. */
static inline float squared_length_of(uint32_t key)
{
    uint32_t bits = (key << 13) + (96U << 23);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline int32_t raised_if(bool vouched, int32_t cover, int32_t until)
{
    int32_t offer = vouched ? until : 0;
    return offer > cover ? offer : cover;
}

static void cover_by_angle(const uint16_t *restrict row, const uint16_t *restrict witness_row,
                           uint16_t witness_key, size_t count, int32_t until,
                           int32_t *restrict cover)
{
    float a = squared_length_of(witness_key + 1U), bound = 3.01F * a;
    for (size_t v = 0; v < count; v++) {
        float b = squared_length_of(witness_row[v] + 1U);
        float t = squared_length_of(row[v]) - a - b;
        cover[v] = raised_if(t * fabsf(t) > bound * b, cover[v], until);
    }
}

static void cover_by_box(const tdf_box_view *view, size_t witness, size_t count, int32_t until,
                         int32_t *restrict cover)
{
    for (size_t start = 0; start < count; start += TDF_BLOCK) {
        float clearance[TDF_BLOCK];
        for (size_t i = 0; i < TDF_BLOCK; i++)
            clearance[i] = INFINITY;
        for (size_t axis = 0; axis < view->n_axes; axis++) {
            const float *offsets = view->offsets[axis];
            float side = offsets[witness] < 0 ? -1.0F : 1.0F, near = fabsf(offsets[witness]);
            for (size_t i = 0; i < TDF_BLOCK; i++) {
                float far = side * offsets[start + i] - near;
                far = far < near ? far : near;
                clearance[i] = clearance[i] < far ? clearance[i] : far;
            }
        }
        for (size_t i = 0; i < TDF_BLOCK; i++)
            cover[start + i] =
                raised_if(clearance[i] > view->margins[start + i], cover[start + i], until);
    }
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

const tdf_kernels KERNELS_FOR(TDF_ISA) = {
    .measure = measure,
    .relax = relax,
    .make_keys = make_keys,
    .find_link = find_link,
    .score_link = score_link,
    .find_neighbours = find_neighbours,
    .least_in_set = least_in_set,
    .count_in_range = count_in_range,
    .list_in_range = list_in_range,
    .least_from = least_from,
    .greatest = greatest,
    .raise = raise_keys,
    .list_threatened = list_threatened,
    .cover_by_angle = cover_by_angle,
    .cover_by_box = cover_by_box,
    .cover_by_membership = cover_by_membership,
};
