#include "rips/screen.h"

#include "core/numbers.h"
#include "core/sort.h"

enum {
    /* There is a sample for every two points, so each stands for as many edges as there are points.
     */
    FEWEST_SAMPLES_LOADED = 8,
    MOST_LOADS = 8,
    EDGES_BETWEEN_POLLS = 1024,
    POINTS_PER_GROUP_EDGE = 8
};

static inline bool is_less(const uint64_t *a, const uint64_t *b)
{
    return *a < *b;
}

TDF_DEFINE_SORT(sort_words, uint64_t, is_less)

static size_t count_samples(const tdf_screen *screen)
{
    return screen->dense->space->count / 2;
}

static inline uint64_t *row_of(const tdf_screen *screen, uint64_t *matrix, size_t vertex)
{
    return matrix + vertex * screen->bits.n_words;
}

/* In many dimensions the central points are adjacent to nearly all others, so are the best hubs. */
static void number_vertices(tdf_screen *screen, uint64_t *order)
{
    size_t count = screen->dense->space->count;
    for (size_t slot = 0; slot < count; slot++)
        order[slot] =
            (uint64_t)screen->dense->kernels->sum(tdf_dense_row(screen->dense, slot), count) << 16 |
            slot;
    sort_words(order, count);
    for (size_t vertex = 0; vertex < count; vertex++) {
        screen->slots[vertex] = (uint16_t)order[vertex];
        screen->vertices[screen->slots[vertex]] = (uint16_t)vertex;
        tdf_set_add(row_of(screen, screen->bits.sure, vertex), vertex);
    }
}

tdafeat_status tdf_screen_init(tdf_screen *screen, tdafeat_context *context, const tdf_dense *dense,
                               uint16_t last_key)
{
    size_t count = dense->space->count;
    size_t n_words = (count + TDF_BITS_AT_ONCE - 1) / TDF_BITS_AT_ONCE * (TDF_BITS_AT_ONCE / 64);
    *screen = (tdf_screen){
        .context = context,
        .dense = dense,
        .last_key = last_key,
        .bits = {.n_words = n_words,
                 .sure = tdf_allocate_zeroed(context, 2 * count + 3, n_words * sizeof(uint64_t))},
        .slots = tdf_allocate(context, 2 * count, sizeof(uint16_t)),
        .sample = tdf_allocate(context, count, sizeof(double)),
    };
    uint64_t *order = tdf_allocate(context, count, sizeof *order);
    bool complete = screen->bits.sure && screen->slots && screen->sample && order;
    if (complete) {
        screen->bits.possible = row_of(screen, screen->bits.sure, count);
        screen->bits.scratch = row_of(screen, screen->bits.possible, count);
        screen->vertices = screen->slots + count;
        number_vertices(screen, order);
        for (size_t i = 0; i < count_samples(screen); i++)
            screen->sample[i] = tdf_space_sample_measure(dense->space, i + 1);
        tdf_sort_numbers(screen->sample, count_samples(screen));
    }
    tdf_release(context, order);
    return complete ? TDAFEAT_OK : TDAFEAT_ERR_MEMORY;
}

void tdf_screen_release(tdf_screen *screen)
{
    tdf_release(screen->context, screen->bits.sure);
    tdf_release(screen->context, screen->slots);
    tdf_release(screen->context, screen->sample);
    tdf_release(screen->context, screen->edges.items);
    tdf_release(screen->context, screen->group_ends.items);
    tdf_release(screen->context, screen->unsorted.items);
    tdf_release(screen->context, screen->doubtful.items);
}

static uint32_t sampled_key(const tdf_screen *screen, size_t i)
{
    return i < count_samples(screen) ? (uint32_t)tdf_key_of(screen->dense->scale, screen->sample[i])
                                     : TDF_KEY_MAX;
}

/* Each load is a pass over all the keys, and about doubles the graph, since the wait may end soon.
 */
static uint32_t choose_end_key(tdf_screen *screen, uint16_t first_key)
{
    while (sampled_key(screen, screen->next_sample) < first_key)
        screen->next_sample++;
    screen->next_sample +=
        tdf_max_size(FEWEST_SAMPLES_LOADED,
                     tdf_min_size(screen->next_sample, count_samples(screen) / MOST_LOADS));
    return (uint32_t)tdf_min_size(sampled_key(screen, screen->next_sample), screen->last_key) + 1;
}

static tdafeat_status list_edges(tdf_screen *screen, uint16_t low, uint16_t high)
{
    const tdf_dense *dense = screen->dense;
    screen->unsorted.count = 0;
    for (size_t slot = 1; slot < dense->space->count; slot++) {
        TDF_TRY(tdf_poll(screen->context));
        const uint16_t *row = tdf_dense_row(dense, slot);
        size_t found = dense->kernels->list_in_range(row, slot, low, high, dense->slots);
        TDF_TRY(TDF_RESERVE(screen->context, screen->unsorted, screen->unsorted.count + found));
        for (size_t i = 0; i < found; i++)
            screen->unsorted.items[screen->unsorted.count + i] = (tdf_keyed_pair){
                {screen->vertices[slot], screen->vertices[dense->slots[i]]}, row[dense->slots[i]]};
        screen->unsorted.count += found;
    }
    return TDAFEAT_OK;
}

static inline size_t group_of(const tdf_screen *screen, uint32_t key)
{
    return key < screen->first_key ? 0 : 1 + ((key - screen->first_key) >> screen->shift);
}

static tdafeat_status sort_into_groups(tdf_screen *screen)
{
    const tdf_keyed_pair *unsorted = screen->unsorted.items;
    size_t count = screen->unsorted.count;
    size_t most_groups = 2 + count * POINTS_PER_GROUP_EDGE / screen->dense->space->count;
    for (screen->shift = 0; group_of(screen, screen->end_key - 1) >= most_groups;)
        screen->shift++;
    size_t n_groups = group_of(screen, screen->end_key - 1) + 1;
    TDF_TRY(TDF_RESERVE(screen->context, screen->edges, count + 1));
    TDF_TRY(TDF_RESERVE(screen->context, screen->group_ends, n_groups + 1));
    screen->group_ends.count = n_groups;
    screen->next_group = 0;
    const tdf_screen fixed = *screen;
    uint32_t *ends = memset(screen->group_ends.items, 0, (n_groups + 1) * sizeof *ends);
    for (size_t i = 0; i < count; i++)
        ends[group_of(&fixed, unsorted[i].key) + 1]++;
    for (size_t group = 1; group < n_groups; group++)
        ends[group] += ends[group - 1];
    for (size_t i = 0; i < count; i++)
        fixed.edges.items[ends[group_of(&fixed, unsorted[i].key)]++] = unsorted[i].pair;
    return TDAFEAT_OK;
}

static size_t start_of(const tdf_screen *screen, size_t group)
{
    return group > 0 ? screen->group_ends.items[group - 1] : 0;
}

static void add_edges(const tdf_screen *screen, uint64_t *matrix, size_t first, size_t end)
{
    const tdf_slot_pair *edges = screen->edges.items;
    for (size_t i = first, n_words = screen->bits.n_words; i < end; i++) {
        tdf_set_add(matrix + edges[i].high * n_words, edges[i].low);
        tdf_set_add(matrix + edges[i].low * n_words, edges[i].high);
    }
}

/* Everything before the group becomes sure. The last group is possible already. */
static void skip_to_group(tdf_screen *screen, size_t group)
{
    size_t first = start_of(screen, screen->next_group), end = start_of(screen, group);
    add_edges(screen, screen->bits.possible, first, end);
    add_edges(screen, screen->bits.sure, first - screen->group_size, end);
    screen->group_size = 0;
    screen->next_group = group;
}

static tdafeat_status load(tdf_screen *screen, uint16_t first_key)
{
    skip_to_group(screen, screen->group_ends.count);
    uint32_t low = screen->end_key;
    screen->first_key = first_key;
    screen->end_key = choose_end_key(screen, first_key);
    TDF_TRY(list_edges(screen, (uint16_t)low, (uint16_t)(screen->end_key - 1)));
    return sort_into_groups(screen);
}

/* Where lengths tie, one group can hold most of the edges. */
tdafeat_status tdf_screen_list_doubtful(tdf_screen *screen)
{
    TDF_TRY(TDF_RESERVE(screen->context, screen->doubtful, screen->group_size));
    screen->doubtful.count = 0;
    for (size_t first = 0; first < screen->group_size; first += EDGES_BETWEEN_POLLS) {
        TDF_TRY(tdf_poll(screen->context));
        screen->doubtful.count += screen->dense->kernels->list_unless_connected(
            &screen->bits, screen->group + first,
            tdf_min_size(EDGES_BETWEEN_POLLS, screen->group_size - first),
            screen->doubtful.items + screen->doubtful.count);
    }
    return TDAFEAT_OK;
}

tdafeat_status tdf_screen_take_group(tdf_screen *screen, uint16_t *key)
{
    if (*key >= screen->end_key)
        TDF_TRY(load(screen, *key));
    size_t group = group_of(screen, *key);
    size_t first = start_of(screen, group), end = start_of(screen, group + 1);
    skip_to_group(screen, group);
    add_edges(screen, screen->bits.possible, first, end);
    screen->group = screen->edges.items + first;
    screen->group_size = end - first;
    screen->next_group = group + 1;
    *key = (uint16_t)tdf_min_size(screen->first_key + (group << screen->shift), screen->end_key);
    return TDAFEAT_OK;
}
