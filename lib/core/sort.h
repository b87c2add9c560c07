/* A typed, in-place sort. qsort would call malloc behind the context's back, and is slower.
 *
 * TDF_DEFINE_SORT(name, type, before) defines `static void name(type *items, size_t count)`, where
 * `before(const type *, const type *)` is a strict order. It is not stable. It also defines
 * `name_by_insertion`, for items that are nearly in order. */
#ifndef TDF_CORE_SORT_H
#define TDF_CORE_SORT_H

#include <stddef.h>
#include <stdint.h>

#include "core/context.h"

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
    /* Splits at a scattered pivot, and returns the size of the first part. */                     \
    static inline size_t name##_split(type *items, size_t count, uint64_t *scatter)                \
    {                                                                                              \
        type pivot = items[tdf_scatter(scatter, count - 1)];                                       \
        for (size_t low = 0, high = count - 1;; low++, high--) {                                   \
            while (before(&items[low], &pivot))                                                    \
                low++;                                                                             \
            while (before(&pivot, &items[high]))                                                   \
                high--;                                                                            \
            if (low >= high)                                                                       \
                return high + 1;                                                                   \
            type swapped = items[low];                                                             \
            items[low] = items[high];                                                              \
            items[high] = swapped;                                                                 \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    /* Quicksort, recursing on the smaller side only. */                                           \
    static void name(type *items, size_t count)                                                    \
    {                                                                                              \
        for (uint64_t scatter = count; count > 20;) {                                              \
            size_t left = name##_split(items, count, &scatter), right = count - left;              \
            name(left < right ? items : items + left, left < right ? left : right);                \
            items += left < right ? left : 0;                                                      \
            count = left < right ? right : left;                                                   \
        }                                                                                          \
        name##_by_insertion(items, count);                                                         \
    }

/* The same as `tdafeat_status name(context, items, count)`, which the host can cancel. */
#define TDF_DEFINE_LONG_SORT(name, type, before)                                                   \
    TDF_DEFINE_SORT(name##_at_once, type, before)                                                  \
    static tdafeat_status name(tdafeat_context *context, type *items, size_t count)                \
    {                                                                                              \
        for (uint64_t scatter = count; count > 100000;) {                                          \
            TDF_TRY(tdf_poll(context));                                                            \
            size_t left = name##_at_once_split(items, count, &scatter), right = count - left;      \
            TDF_TRY(                                                                               \
                name(context, left < right ? items : items + left, left < right ? left : right));  \
            items += left < right ? left : 0;                                                      \
            count = left < right ? right : left;                                                   \
        }                                                                                          \
        name##_at_once(items, count);                                                              \
        return TDAFEAT_OK;                                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
