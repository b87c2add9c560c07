#include "rips/matching.h"

#include "core/sort.h"

enum {
    CENTRES_TRIED = 4,
    OUTSIDERS_ASKED = 4
};

tdafeat_status tdf_matching_init(tdf_matching *matching, tdafeat_context *context,
                                 const tdf_graph *graph, size_t max_size)
{
    size_t n_blocks = graph->link_blocks, n_levels = max_size + 1;
    size_t level_words = (2 + TDF_BLOCK) * n_blocks;
    *matching = (tdf_matching){
        .context = context,
        .levels = tdf_allocate(context, n_levels, sizeof(tdf_level)),
        .path = tdf_allocate(context, n_levels, sizeof(uint32_t)),
        .words = tdf_allocate(context, n_levels * level_words, sizeof(uint64_t)),
        .scratch = tdf_allocate(context, 3 * n_blocks, sizeof(uint64_t)),
    };
    if (!matching->levels || !matching->path || !matching->words || !matching->scratch)
        return TDAFEAT_ERR_MEMORY;
    TDF_TRY(tdf_link_init(&matching->link, context, graph));
    for (size_t depth = 0; depth < n_levels; depth++) {
        uint64_t *words = matching->words + depth * level_words;
        matching->levels[depth] = (tdf_level){
            .members = words, .placed = words + n_blocks, .outsiders = words + 2 * n_blocks};
    }
    matching->levels[0].members = matching->link.blocks.members;
    return TDAFEAT_OK;
}

void tdf_matching_release(tdf_matching *matching)
{
    if (!matching->context)
        return;
    tdf_link_release(&matching->link, matching->context);
    tdf_release(matching->context, matching->levels);
    tdf_release(matching->context, matching->path);
    tdf_release(matching->context, matching->words);
    tdf_release(matching->context, matching->scratch);
}

static inline bool place_star(tdf_matching *matching, tdf_level *level)
{
    const uint64_t *neighbours = tdf_link_neighbours(&matching->link, level->centre);
    size_t centre_block = level->centre / TDF_BLOCK;
    uint64_t outside = 0, centre_bit = (uint64_t)1 << level->centre % TDF_BLOCK;
    for (size_t i = 0, n_blocks = matching->link.blocks.count; i < n_blocks; i++) {
        uint64_t star = level->members[i] & (neighbours[i] | (i == centre_block ? centre_bit : 0));
        level->placed[i] = star;
        outside |= level->members[i] ^ star;
    }
    level->n_outsiders = 0;
    return outside != 0;
}

/* An apex is adjacent to a failed centre and to all its outsiders. False if no candidate is left.
 */
static bool narrow_candidates(tdf_matching *matching, const tdf_level *level, uint64_t *candidates)
{
    size_t n_blocks = matching->link.blocks.count, n_asked = 0;
    for (size_t i = 0; i < n_blocks; i++)
        candidates[i] &= level->placed[i];
    tdf_set_remove(candidates, level->centre);
    for (size_t block = 0; block < n_blocks && n_asked < OUTSIDERS_ASKED; block++) {
        uint64_t outsiders = level->members[block] ^ level->placed[block];
        for (; outsiders && n_asked < OUTSIDERS_ASKED; outsiders &= outsiders - 1, n_asked++) {
            const uint64_t *neighbours =
                tdf_link_neighbours(&matching->link, tdf_first_place(block, outsiders));
            uint64_t any = 0;
            for (size_t i = 0; i < n_blocks; i++)
                any |= candidates[i] &= neighbours[i];
            if (!any)
                return false;
        }
    }
    return true;
}

/* About half of the links whose most central member is no apex have another that is. Failing that,
 * the last member tried is as good a centre as any, and misses few outsiders. It is in the
 * same component as the first, so a level that is only split into components need not search. */
bool tdf_matching_place_star(tdf_matching *matching, size_t depth, bool is_last)
{
    tdf_level *level = &matching->levels[depth];
    if (!place_star(matching, level))
        return false;
    if (depth > 0 || is_last)
        return true;
    uint64_t *candidates = matching->scratch;
    memcpy(candidates, level->members, matching->link.blocks.count * sizeof *candidates);
    for (int tried = 1; tried < CENTRES_TRIED && narrow_candidates(matching, level, candidates);
         tried++) {
        level->centre = tdf_link_centre_of(&matching->link, candidates);
        if (!place_star(matching, level))
            return false;
    }
    return true;
}

static inline bool is_less(const uint64_t *a, const uint64_t *b)
{
    return *a < *b;
}

TDF_DEFINE_SORT(sort_by_score, uint64_t, is_less)

/* Moves to the front, in order, those of `count` outsiders that have a neighbour in `placed` by
 * then, and returns how many. Once one is left waiting, `touched` gathers the neighbours of the
 * placed. */
static size_t place_adjacent(tdf_link *link, uint64_t *order, size_t count, uint64_t *placed,
                             uint64_t *touched)
{
    size_t n_blocks = link->blocks.count, n_placed = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t outsider = order[i];
        const uint64_t *neighbours = tdf_link_neighbours(link, (uint32_t)outsider);
        if (!tdf_sets_meet(neighbours, placed, n_blocks))
            continue;
        if (i > n_placed) {
            tdf_set_unite(touched, neighbours, n_blocks);
            memmove(order + n_placed + 1, order + n_placed, (i - n_placed) * sizeof *order);
        }
        order[n_placed++] = outsider;
        tdf_set_add(placed, (uint32_t)outsider);
    }
    return n_placed;
}

/* Places each time the first outsider that a placed one has touched, or else the first of all. */
static void place_waiting(tdf_link *link, uint64_t *order, size_t count, uint64_t *touched)
{
    for (; count > 1; order++, count--) {
        size_t next = 0;
        while (next < count && !tdf_set_has(touched, (uint32_t)order[next]))
            next++;
        next = next < count ? next : 0;
        uint64_t outsider = order[next];
        memmove(order + 1, order, next * sizeof *order);
        order[0] = outsider;
        tdf_set_unite(touched, tdf_link_neighbours(link, (uint32_t)outsider), link->blocks.count);
    }
}

/* Central outsiders go first, which keeps the placed part round. One without a placed neighbour
 * waits while any other has one, so each that is placed alone really starts a new component. */
void tdf_matching_order_outsiders(tdf_matching *matching, size_t depth)
{
    tdf_link *link = &matching->link;
    tdf_level *level = &matching->levels[depth];
    size_t n_blocks = link->blocks.count, count = 0;
    uint64_t *order = level->outsiders, *placed = matching->scratch, *touched = placed + n_blocks;
    for (size_t i = 0; i < n_blocks; i++) {
        placed[i] = level->placed[i];
        touched[i] = 0;
        for (uint64_t word = level->members[i] ^ placed[i]; word; word &= word - 1) {
            size_t place = tdf_first_place(i, word);
            order[count++] = (uint64_t)link->scores[place] << 32 | place;
        }
    }
    level->n_outsiders = count;
    if (count == 1)
        return;
    sort_by_score(order, count);
    size_t n_placed = place_adjacent(link, order, count, placed, touched);
    place_waiting(link, order + n_placed, count - n_placed, touched);
}

bool tdf_matching_descend(tdf_matching *matching, size_t depth, size_t outsider)
{
    tdf_link *link = &matching->link;
    const uint64_t *neighbours = tdf_link_neighbours(link, outsider);
    const uint64_t *placed = matching->levels[depth].placed;
    tdf_level *next = &matching->levels[depth + 1];
    uint64_t any = 0;
    for (size_t i = 0, n_blocks = link->blocks.count; i < n_blocks; i++)
        any |= next->members[i] = neighbours[i] & placed[i];
    matching->path[depth] = tdf_link_vertex(link, outsider);
    if (any)
        next->centre = tdf_link_centre_of(link, next->members);
    return any != 0;
}
