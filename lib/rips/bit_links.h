/* The test of screen.h, on rows of bits, for kernels.c. */
#ifndef TDF_RIPS_BIT_LINKS_H
#define TDF_RIPS_BIT_LINKS_H

#include "rips/kernels.h"
#include "rips/lanes.h"

#define NO_BIT SIZE_MAX

enum {
    WORDS_AT_ONCE = TDF_BITS_AT_ONCE / 64,
    LANES_PER_WORD = 4
};

LANES_INLINE lanes load_bits(const uint64_t *words)
{
    return lanes_load((const uint16_t *)words);
}

LANES_INLINE void store_bits(uint64_t *words, lanes bits)
{
    lanes_store((uint16_t *)words, bits);
}

LANES_INLINE uint64_t lanes_with_bits(lanes bits)
{
    return ~lanes_equal(bits, lanes_of(0));
}

LANES_INLINE size_t first_bit(size_t n_words, const uint64_t *set)
{
    for (size_t i = 0; i < n_words; i += WORDS_AT_ONCE) {
        uint64_t some = lanes_with_bits(load_bits(set + i));
        if (some) {
            size_t word = i + (size_t)__builtin_ctzll(some) / LANES_PER_WORD;
            return word * 64 + (size_t)__builtin_ctzll(set[word]);
        }
    }
    return NO_BIT;
}

LANES_INLINE size_t last_bit(size_t n_words, const uint64_t *set)
{
    for (size_t i = n_words; i > 0;) {
        i -= WORDS_AT_ONCE;
        uint64_t some = lanes_with_bits(load_bits(set + i));
        if (some) {
            size_t word = i + (size_t)(63 - __builtin_clzll(some)) / LANES_PER_WORD;
            return word * 64 + (size_t)(63 - __builtin_clzll(set[word]));
        }
    }
    return NO_BIT;
}

LANES_INLINE bool bits_meet(size_t n_words, const uint64_t *a, const uint64_t *b)
{
    lanes common = lanes_of(0);
    for (size_t i = 0; i < n_words; i += WORDS_AT_ONCE)
        common = lanes_or(common, lanes_and(load_bits(a + i), load_bits(b + i)));
    return lanes_with_bits(common) != 0;
}

/* Starts from the star of the most central sure member. Then the least central of the members left,
 * or else the most central, joins if it touches what is reached. If it is sure, so does its star.
 */
LANES_INLINE bool is_surely_connected(size_t n_words, const tdf_bit_graph *graph,
                                      tdf_slot_pair edge)
{
    uint64_t *sure = graph->scratch, *left = sure + n_words, *reached = left + n_words;
    size_t u = edge.high * n_words, v = edge.low * n_words;
    for (size_t i = 0; i < n_words; i += WORDS_AT_ONCE) {
        store_bits(sure + i,
                   lanes_and(load_bits(graph->sure + u + i), load_bits(graph->sure + v + i)));
        store_bits(left + i, lanes_and(load_bits(graph->possible + u + i),
                                       load_bits(graph->possible + v + i)));
        store_bits(reached + i, lanes_of(0));
    }
    for (size_t hub = first_bit(n_words, sure); hub != NO_BIT;) {
        const uint64_t *star = graph->sure + hub * n_words;
        uint64_t bit = (uint64_t)1 << hub % 64;
        if (sure[hub / 64] & bit)
            for (size_t i = 0; i < n_words; i += WORDS_AT_ONCE) {
                lanes joining = load_bits(star + i);
                store_bits(left + i, lanes_without(load_bits(left + i), joining));
                store_bits(reached + i, lanes_or(load_bits(reached + i),
                                                 lanes_and(load_bits(sure + i), joining)));
            }
        else
            left[hub / 64] &= ~bit;
        hub = last_bit(n_words, left);
        if (hub == NO_BIT)
            return true;
        if (bits_meet(n_words, graph->sure + hub * n_words, reached))
            continue;
        hub = first_bit(n_words, left);
        if (!bits_meet(n_words, graph->sure + hub * n_words, reached))
            return false;
    }
    return false;
}

LANES_INLINE size_t list_unless_connected_with(size_t n_words, tdf_bit_graph graph,
                                               const tdf_slot_pair *edges, size_t n_edges,
                                               tdf_slot_pair *doubtful)
{
    size_t found = 0;
    for (size_t i = 0; i < n_edges; i++) {
        if (!is_surely_connected(n_words, &graph, edges[i]))
            doubtful[found++] = edges[i];
    }
    return found;
}

static size_t list_unless_connected(const tdf_bit_graph *graph, const tdf_slot_pair *edges,
                                    size_t n_edges, tdf_slot_pair *doubtful)
{
    return graph->n_words == WORDS_AT_ONCE
               ? list_unless_connected_with(WORDS_AT_ONCE, *graph, edges, n_edges, doubtful)
               : list_unless_connected_with(graph->n_words, *graph, edges, n_edges, doubtful);
}

#endif
