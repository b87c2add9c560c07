/* A typed, in-place sort. qsort would call malloc behind the context's back, and is slower.
 *
 * TDF_DEFINE_SORT(name, type, before) defines `static void name(type *items, size_t count)`, where
 * `before(const type *, const type *)` is a strict order. It is not stable. It also defines
 * `name_by_insertion`, for items that are nearly in order. */
#ifndef TDF_CORE_SORT_H
#define TDF_CORE_SORT_H

#include <stddef.h>
#include <stdint.h>

/* The next of a fixed, irregular sequence of numbers below `count`. */
static inline size_t tdf_scatter(uint64_t *state, size_t count)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)((*state >> 16) % count);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` cannot be put in parentheses */
#define TDF_DEFINE_SORT(name, type, before)                                                        \
    static inline void name##_by_insertion(type *items, size_t count)                              \
    {                                                                                              \
        for (size_t next = 1; next < count; next++) {                                              \
            type item = items[next];                                                               \
            size_t place = next;                                                                   \
            for (; place > 0 && before(&item, &items[place - 1]); place--)                         \
                items[place] = items[place - 1];                                                   \
            items[place] = item;                                                                   \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    /* Quicksort with scattered pivots, recursing on the smaller side only. */                     \
    static void name(type *items, size_t count)                                                    \
    {                                                                                              \
        for (uint64_t scatter = count; count > 20;) {                                              \
            type pivot = items[tdf_scatter(&scatter, count - 1)];                                  \
            size_t low = 0, high = count - 1;                                                      \
            for (;; low++, high--) {                                                               \
                while (before(&items[low], &pivot))                                                \
                    low++;                                                                         \
                while (before(&pivot, &items[high]))                                               \
                    high--;                                                                        \
                if (low >= high)                                                                   \
                    break;                                                                         \
                type swapped = items[low];                                                         \
                items[low] = items[high];                                                          \
                items[high] = swapped;                                                             \
            }                                                                                      \
            size_t left = high + 1;                                                                \
            if (left < count - left) {                                                             \
                name(items, left);                                                                 \
                items += left;                                                                     \
                count -= left;                                                                     \
            } else {                                                                               \
                name(items + left, count - left);                                                  \
                count = left;                                                                      \
            }                                                                                      \
        }                                                                                          \
        name##_by_insertion(items, count);                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
