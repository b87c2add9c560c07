/* Bars with one birth, as in H0, lie on a line, where a best matching never crosses itself. So the
 * two lists of deaths are aligned like two texts, the longest bars first. Cell (i, j) is the least
 * cost of i bars of one and j of the other; all with the same i + j, a front, are found at once. */
#include "descriptors/matching.h"

/* Pairs the bars by rank. Cells that cost more than this matching are on no best path. */
static double cost_by_rank(const tdf_sites *a, const tdf_sites *b, tdf_tariff tariff)
{
    double total = 0;
    for (size_t rank = 1; rank <= tdf_max_size(a->count, b->count); rank++) {
        tdf_ranked_pair pair = tdf_pair_at_rank(a, b, rank);
        total += tdf_lesser(tdf_cost(tariff, pair.gap),
                            tdf_cost(tariff, pair.drops[0]) + tdf_cost(tariff, pair.drops[1]));
    }
    return total;
}

/* Cell (i, j) reads item i of the first list and item m - j of the second, so that both ascend
 * along a front. The spare item of each only meets infinite cells. */
static void list_bars(const tdf_sites *sites, bool longest_first, tdf_tariff tariff, double *deaths,
                      double *drops)
{
    size_t spare = longest_first ? 0 : sites->count;
    deaths[spare] = drops[spare] = 0;
    for (size_t i = 0; i < sites->count; i++) {
        size_t place = longest_first ? sites->count - i : i;
        deaths[place] = sites->items[i].bar.death;
        drops[place] = tdf_cost(tariff, tdf_gap_to_diagonal(sites->items[i].bar));
    }
}

tdafeat_status tdf_align(tdf_matcher *matcher, tdf_tariff tariff, double *out)
{
    const tdf_sites *a = &matcher->sides[0], *b = &matcher->sides[1];
    size_t n = a->count, m = b->count, room = tdf_max_size(n, m) + 3;
    TDF_TRY(TDF_RESERVE(matcher->context, matcher->numbers, 7 * room));
    double *deaths = matcher->numbers.items, *drops = deaths + 2 * room;
    list_bars(a, true, tariff, deaths, drops);
    list_bars(b, false, tariff, deaths + room, drops + room);
    double limit = cost_by_rank(a, b, tariff) * (1 + 1e-6); /* room for rounding */

    /* Fronts are indexed by i, from -1. */
    double *older = drops + 2 * room + 1, *last = older + room, *next = last + room;
    older[-1] = older[0] = last[-1] = last[1] = INFINITY;
    last[0] = 0;
    for (size_t sum = 1, low = 0, end = 1; sum <= n + m; sum++) {
        if (sum % 1024 == 0)
            TDF_TRY(tdf_poll(matcher->context));
        end += end <= n;
        next[(ptrdiff_t)low - 1] = next[low] = INFINITY;
        low += sum - low > m;
        size_t other = room + m - (sum - low);
        tdf_front front = {
            older + low, last + low, {deaths + low, deaths + other}, {drops + low, drops + other}};
        matcher->kernels->advance_front(front, tariff, end - low, next + low);
        while (low + 1 < end && next[low] > limit && last[low] > limit)
            next[low++] = INFINITY;
        while (low + 1 < end && next[end - 1] > limit && last[end - 1] > limit)
            end--;
        next[end] = INFINITY;
        double *spare = older;
        older = last;
        last = next;
        next = spare;
    }
    *out = last[n];
    return TDAFEAT_OK;
}
