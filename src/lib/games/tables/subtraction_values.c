/* The options of a heap through one range of moves are a window of earlier heaps, which slides by
 * one from each heap to the next. So a count of each value in the windows is cheap to keep, and a
 * tree of bits over the counts finds the values that are in none. A short range is not worth that:
 * each of its moves just marks the value that it reaches. */
#include "games/tables/subtraction_values.h"

#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_SHORT_RANGE = 8,
    LEVELS = 5, /* of 64 branches each, which is enough for 2^30 values */
    WORK_PER_HEAP = 20,
    WORK_PER_WINDOW = 10,
};

struct subtraction_values {
    size_t size; /* how many heaps are done */
    uint32_t largest;

    /* Indexed by value, below `capacity`, in one allocation that starts at full[0]: */
    size_t capacity;
    uint64_t *full[LEVELS]; /* a bit for each count above 0; then for each word that is all ones */
    uint32_t *counts;       /* how often the value is in the windows */
    uint32_t *marks;        /* the last heap from which a single move reached the value */

    /* Each ascending. The arrays follow `ranges`. */
    struct take_range *windows;
    uint64_t *singles;
    size_t window_count;
    size_t single_count;
    size_t range_count;
    struct take_range ranges[];
};

static int compare_ranges(const void *left, const void *right) {
    const struct take_range *a = left;
    const struct take_range *b = right;
    return (a->least > b->least) - (a->least < b->least);
}

size_t take_ranges_merge(struct take_range *ranges, size_t count) {
    if (count < 2)
        return count;
    qsort(ranges, count, sizeof *ranges, compare_ranges);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        if (ranges[i].least > ranges[last].most + 1)
            ranges[++last] = ranges[i];
        else
            ranges[last].most = MAX(ranges[last].most, ranges[i].most);
    }
    return last + 1;
}

struct subtraction_values *subtraction_values_create(const struct take_range *ranges, size_t count,
                                                     spg_error *error) {
    size_t per_range = 2 * sizeof *ranges + LONGEST_SHORT_RANGE * sizeof(uint64_t);
    struct subtraction_values *game = malloc(sizeof *game + count * per_range);
    if (game == NULL) {
        error_no_memory(error);
        return NULL;
    }
    *game = (struct subtraction_values){.range_count = count};
    game->windows = game->ranges + count;
    game->singles = (uint64_t *)(game->windows + count);
    for (size_t i = 0; i < count; i++) {
        struct take_range range = game->ranges[i] = ranges[i];
        if (range.most - range.least >= LONGEST_SHORT_RANGE)
            game->windows[game->window_count++] = range;
        else
            for (uint64_t take = range.least; take <= range.most; take++)
                game->singles[game->single_count++] = take;
    }
    return game;
}

void subtraction_values_free(struct subtraction_values *game) {
    if (game != NULL)
        free(game->full[0]);
    free(game);
}

bool subtraction_has_moves(const struct subtraction_values *game, const struct take_range *ranges,
                           size_t count) {
    return count == game->range_count && memcmp(ranges, game->ranges, count * sizeof *ranges) == 0;
}

uint64_t subtraction_most_taken(const struct subtraction_values *game, uint64_t bound) {
    for (size_t i = game->range_count; i-- > 0;)
        if (game->ranges[i].least < bound)
            return MIN(game->ranges[i].most, bound - 1);
    return 0;
}

uint64_t subtraction_next_take(const struct subtraction_values *game, uint64_t bound) {
    for (size_t i = 0; i < game->range_count; i++)
        if (game->ranges[i].most >= bound)
            return MAX(game->ranges[i].least, bound);
    return (uint64_t)INT64_MAX + 1;
}

static inline void enter(struct subtraction_values *game, size_t value) {
    if (game->counts[value]++ > 0)
        return;
    for (size_t level = 0; level < LEVELS; level++, value /= 64)
        if ((game->full[level][value / 64] |= 1ULL << value % 64) != UINT64_MAX)
            break;
}

static inline void leave(struct subtraction_values *game, size_t value) {
    if (--game->counts[value] > 0)
        return;
    for (size_t level = 0; level < LEVELS; level++, value /= 64) {
        uint64_t before = game->full[level][value / 64];
        game->full[level][value / 64] = before & ~(1ULL << value % 64);
        if (before != UINT64_MAX)
            break;
    }
}

/* The least value from `value` on that is in no window. */
static inline size_t next_absent(const struct subtraction_values *game, size_t value) {
    size_t level = 0;
    uint64_t absent;
    while ((absent = ~game->full[level][value / 64] >> value % 64) == 0) {
        value = value / 64 + 1;
        level++;
    }
    value += (size_t)__builtin_ctzll(absent);
    while (level-- > 0)
        value = value * 64 + (size_t)__builtin_ctzll(~game->full[level][value]);
    return value;
}

/* Makes room for the values below `needed`. */
static bool reserve(struct subtraction_values *game, size_t needed, spg_error *error) {
    if (needed <= game->capacity)
        return true;
    size_t capacity = 2 * needed;
    size_t words = 0;
    for (size_t level = 0; level < LEVELS; level++)
        words += (capacity >> (6 * level + 6)) + 1;
    uint64_t *memory = allocate_zeroed(words + capacity, sizeof *memory, error);
    if (memory == NULL)
        return false;
    uint64_t *old = game->full[0];
    for (size_t level = 0; level < LEVELS; level++) {
        if (old != NULL)
            memcpy(memory, game->full[level],
                   ((game->capacity >> (6 * level + 6)) + 1) * sizeof *memory);
        game->full[level] = memory;
        memory += (capacity >> (6 * level + 6)) + 1;
    }
    if (old != NULL)
        memcpy(memory, game->counts, game->capacity * sizeof *game->counts);
    free(old);
    game->counts = (uint32_t *)memory;
    game->marks = game->counts + capacity;
    game->capacity = capacity;
    return true;
}

/* Returns how many windows reach below the heap. */
static size_t slide_windows(struct subtraction_values *game, const uint32_t *values, size_t heap) {
    size_t i = 0;
    for (; i < game->window_count && game->windows[i].least <= heap; i++) {
        enter(game, values[heap - game->windows[i].least]);
        if (game->windows[i].most < heap)
            leave(game, values[heap - game->windows[i].most - 1]);
    }
    return i;
}

bool subtraction_values_add(struct subtraction_values *game, uint32_t *values, size_t size,
                            uint64_t *work, spg_error *error) {
    /* Each heap raises the largest value by at most one. */
    if (!reserve(game, game->largest + (size - game->size) + 2, error))
        return false;
    const uint64_t *singles = game->singles;
    uint32_t *marks = game->marks;
    size_t usable = 0;
    for (size_t heap = game->size; heap < size; heap++) {
        const uint32_t mark = (uint32_t)heap + 1;
        size_t windows = slide_windows(game, values, heap);
        while (usable < game->single_count && singles[usable] <= heap)
            usable++;
        for (size_t i = usable; i-- > 0;)
            marks[values[heap - singles[i]]] = mark;
        size_t value = next_absent(game, 0);
        while (marks[value] == mark)
            value = game->counts[value + 1] == 0 ? value + 1 : next_absent(game, value + 1);
        values[heap] = (uint32_t)value;
        game->largest = MAX(game->largest, values[heap]);
        *work += WORK_PER_HEAP + WORK_PER_WINDOW * windows + usable;
    }
    game->size = size;
    return true;
}
