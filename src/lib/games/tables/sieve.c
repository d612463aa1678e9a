#include "games/tables/sieve.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"

enum {
    MOST_PARTS = 1 << 15,
    MOST_BITS = 1 << 26, /* parts times values; it bounds both the bitmaps and the lists */
    LINE_BITS = 512,
    SHORT_SAMPLE = 768,    /* parts for a rare value, if other values are common */
    LONG_SAMPLE = 4096,    /* if none are, so that each candidate that is left costs far more */
    SAMPLE_PER_VALUE = 16, /* The parts of one value tend to fail for the same heaps. */
    WORK_PER_GROUP = 2 * GROUP_SIZE,
    VALUES_PER_PIECE = 16, /* that a thread takes at a time */
    WORK_WORTH_SHARING = 1500000,
};

static const uint64_t EVEN_HEAPS = 0x5555555555555555;

/* Which parts: the rare ones, which reach the common values, or the sample for the rare values. */
enum kind { RARE_PARTS, ANY_PARTS, KINDS };

/* The parts of value g are heaps[starts[g]] up to heaps[starts[g + 1]]. */
struct parts {
    uint32_t *starts;
    uint32_t *heaps;
};

struct frequency {
    uint32_t count;
    uint32_t value;
};

/* What the sieve finds out about one value. */
struct row {
    uint64_t left[BLOCK_WORDS]; /* the heaps of the block that are not seen to reach it */
    size_t groups_used;
};

struct sieve {
    struct rarity rarity;
    size_t bound;
    size_t end;
    struct parts parts[KINDS];
    struct frequency *frequencies; /* of all values among the recent heaps, highest first */

    /* Bit `value * stride + history + heap - origin` is set for the heaps from `origin - history`
     * up to `marked`. When they would not fit, the origin moves on. */
    uint8_t *bitmaps;
    size_t stride;
    size_t history;
    size_t origin;
    size_t marked;

    /* List `KINDS * value + kind` ends where the next starts. Its places are for a block at the
     * origin, and a move that takes OCTAL_MAX_DIGITS stones. */
    size_t sieved; /* how many values have lists */
    struct buffer groups;
    size_t *list_starts;

    struct row *rows; /* for each value */
    uint64_t *candidates;
    uint64_t last_work; /* of the block before */
};

static bool group_parts(struct sieve *sieve, const uint16_t *values, enum kind kind) {
    struct parts *parts = &sieve->parts[kind];
    parts->starts = calloc(sieve->bound + 2, sizeof *parts->starts);
    parts->heaps = calloc(sieve->end + 1, sizeof *parts->heaps);
    if (parts->starts == NULL || parts->heaps == NULL)
        return false;
    for (size_t heap = BLOCK + 1; heap < sieve->end; heap++)
        if (kind == ANY_PARTS || !is_common(sieve->rarity, values[heap], heap))
            parts->starts[values[heap] + 2]++;
    for (size_t value = 0; value < sieve->bound; value++)
        parts->starts[value + 2] += parts->starts[value + 1];
    for (size_t heap = BLOCK + 1; heap < sieve->end; heap++)
        if (kind == ANY_PARTS || !is_common(sieve->rarity, values[heap], heap))
            parts->heaps[parts->starts[values[heap] + 1]++] = (uint32_t)heap;
    return true;
}

static int compare_frequencies(const void *left, const void *right) {
    const struct frequency *a = left;
    const struct frequency *b = right;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->value < b->value ? -1 : 1;
}

static void rank_values(struct sieve *sieve, const struct known_heaps *known) {
    for (size_t value = 0; value < sieve->bound; value++)
        sieve->frequencies[value].value = (uint32_t)value;
    for (size_t heap = known->size - sieve->end; heap < known->size; heap++)
        sieve->frequencies[known->values[heap]].count++;
    /* Leave out the highest values, as long as fewer than one heap of a block has any of them. */
    size_t above = 0;
    for (sieve->sieved = sieve->bound; sieve->sieved > 0; sieve->sieved--)
        if ((above += sieve->frequencies[sieve->sieved - 1].count) > sieve->end / BLOCK)
            break;
    qsort(sieve->frequencies, sieve->bound, sizeof *sieve->frequencies, compare_frequencies);
}

/* The heaps of a block, as a word that repeats, for which `value` is found with these parts. */
static uint64_t heaps_served(const struct sieve *sieve, size_t value, enum kind kind) {
    uint64_t common = (is_common(sieve->rarity, value, 0) ? EVEN_HEAPS : 0) |
                      (is_common(sieve->rarity, value, 1) ? ~EVEN_HEAPS : 0);
    return kind == RARE_PARTS ? common : ~common;
}

static bool add_group(struct sieve *sieve, struct place_group *group, size_t count) {
    for (size_t i = count; i < GROUP_SIZE; i++)
        group->bytes[i] = group->bytes[0];
    spg_error ignored;
    return buffer_append(&sieve->groups, group, sizeof *group, &ignored);
}

/* Sorts the places of a list into groups by their bit, and adds each group once it is full. */
static bool add_list(struct sieve *sieve, const struct known_heaps *known, size_t value,
                     enum kind kind) {
    const struct parts *parts = &sieve->parts[kind];
    size_t room = kind == RARE_PARTS          ? SIZE_MAX
                  : has_common(sieve->rarity) ? SHORT_SAMPLE
                                              : LONG_SAMPLE;
    /* Two equal parts give 0, so where they are forbidden, keep below half of the heap. */
    bool may_be_equal = known->code.unequal && value == 0 && kind == ANY_PARTS;
    size_t end = may_be_equal ? known->size / 2 : SIZE_MAX;
    struct place_group groups[8];
    size_t counts[8] = {0};
    for (uint32_t bit = 0; bit < 8; bit++)
        groups[bit].bit = bit;
    for (size_t rank = 0; rank < sieve->bound && room > 0; rank++) {
        struct frequency other = sieve->frequencies[rank];
        if (kind == ANY_PARTS && other.count == 0)
            break;
        const uint32_t *starts = parts->starts + (value ^ other.value);
        size_t origin = other.value * sieve->stride + sieve->history - OCTAL_MAX_DIGITS;
        size_t most = kind == RARE_PARTS ? SIZE_MAX : MIN(room, SAMPLE_PER_VALUE);
        size_t stop = starts[0] + MIN(starts[1] - starts[0], most);
        for (size_t i = starts[0]; i < stop && parts->heaps[i] < end; i++, room--) {
            size_t place = origin - parts->heaps[i];
            size_t bit = place % 8;
            groups[bit].bytes[counts[bit]] = (uint32_t)(place / 8);
            counts[bit] = (counts[bit] + 1) % GROUP_SIZE;
            if (counts[bit] == 0 && !add_group(sieve, &groups[bit], GROUP_SIZE))
                return false;
        }
    }
    for (size_t bit = 0; bit < 8; bit++)
        if (counts[bit] > 0 && !add_group(sieve, &groups[bit], counts[bit]))
            return false;
    return true;
}

static bool add_lists(struct sieve *sieve, const struct known_heaps *known) {
    size_t *start = sieve->list_starts;
    for (size_t value = 0; value < sieve->sieved; value++)
        for (enum kind kind = RARE_PARTS; kind < KINDS; kind++) {
            if (heaps_served(sieve, value, kind) != 0 && !add_list(sieve, known, value, kind))
                return false;
            *++start = sieve->groups.size / sizeof(struct place_group);
        }
    return true;
}

/* The first heap that the bitmaps hold. Heap 0 is no part of any split. */
static size_t first_marked(const struct sieve *sieve) {
    return sieve->origin > sieve->history ? sieve->origin - sieve->history : 1;
}

struct sieve *sieve_create(const struct known_heaps *known, struct rarity rarity, size_t bound,
                           spg_error *error) {
    struct sieve *sieve = allocate_zeroed(1, sizeof *sieve, error);
    if (sieve == NULL)
        return NULL;
    size_t end = MIN(known->size, MIN(MOST_PARTS, MOST_BITS / bound));
    size_t history = end + OCTAL_MAX_DIGITS;
    /* An odd number of cache lines, so that the bitmaps do not compete for one set of the cache. */
    size_t stride = ((2 * history / LINE_BITS + 2) | 1) * LINE_BITS;
    *sieve = (struct sieve){.rarity = rarity,
                            .bound = bound,
                            .end = end,
                            .frequencies = calloc(bound, sizeof *sieve->frequencies),
                            .bitmaps = calloc(bound * stride / 8 + LINE_BITS, 1),
                            .stride = stride,
                            .history = history,
                            .origin = known->size,
                            .list_starts = calloc(KINDS * bound + 1, sizeof *sieve->list_starts),
                            .rows = calloc(bound, sizeof *sieve->rows),
                            .candidates = calloc(BLOCK * (bound / 64 + 1), sizeof(uint64_t))};
    sieve->marked = first_marked(sieve);
    if (sieve->frequencies != NULL)
        rank_values(sieve, known);
    if (sieve->frequencies == NULL || sieve->bitmaps == NULL || sieve->list_starts == NULL ||
        sieve->rows == NULL || sieve->candidates == NULL ||
        !group_parts(sieve, known->values, RARE_PARTS) ||
        !group_parts(sieve, known->values, ANY_PARTS) || !add_lists(sieve, known)) {
        sieve_free(sieve);
        error_no_memory(error);
        return NULL;
    }
    return sieve;
}

void sieve_free(struct sieve *sieve) {
    if (sieve == NULL)
        return;
    for (size_t kind = 0; kind < KINDS; kind++) {
        free(sieve->parts[kind].starts);
        free(sieve->parts[kind].heaps);
    }
    free(sieve->frequencies);
    free(sieve->bitmaps);
    buffer_free(&sieve->groups);
    free(sieve->rows);
    free(sieve->list_starts);
    free(sieve->candidates);
    free(sieve);
}

size_t sieve_end(const struct sieve *sieve) {
    return sieve->end;
}

static inline size_t bit_of(const struct sieve *sieve, const uint16_t *values, size_t heap) {
    return values[heap] * sieve->stride + sieve->history + heap - sieve->origin;
}

/* Brings the bitmaps up to the start of the next block. */
static void mark_heaps(struct sieve *sieve, const struct known_heaps *known) {
    if (sieve->history + known->size - sieve->origin > sieve->stride) {
        for (size_t heap = first_marked(sieve); heap < sieve->marked; heap++)
            sieve->bitmaps[bit_of(sieve, known->values, heap) / 8] = 0;
        sieve->origin = known->size;
        sieve->marked = first_marked(sieve);
    }
    const struct sieve fixed = *sieve; /* which the stores below cannot be taken to change */
    for (size_t heap = fixed.marked; heap < known->size; heap++) {
        size_t bit = bit_of(&fixed, known->values, heap);
        fixed.bitmaps[bit / 8] |= (uint8_t)(1U << bit % 8);
    }
    sieve->marked = known->size;
}

struct block {
    struct sieve *sieve;
    const struct known_heaps *known;
    const struct lanes *lanes;
};

static void sieve_list(const struct block *block, size_t value, enum kind kind, struct row *row) {
    const struct sieve *sieve = block->sieve;
    uint64_t served = heaps_served(sieve, value, kind);
    if (served == 0)
        return;
    uint64_t left[BLOCK_WORDS];
    for (size_t word = 0; word < BLOCK_WORDS; word++)
        left[word] = word < BLOCK / 64 ? served : served >> (64 - BLOCK % 64);
    const size_t *start = sieve->list_starts + KINDS * value + kind;
    const struct place_group *groups = (const struct place_group *)sieve->groups.data;
    for (size_t i = 0; i < block->known->split_count && start[0] < start[1]; i++) {
        size_t base =
            block->known->size - sieve->origin + OCTAL_MAX_DIGITS - block->known->splits[i];
        row->groups_used += block->lanes->clear_bits(left, sieve->bitmaps, base, groups + start[0],
                                                     start[1] - start[0]);
    }
    for (size_t word = 0; word < BLOCK_WORDS; word++)
        row->left[word] |= left[word];
}

static void sieve_values(void *context, size_t begin, size_t end) {
    const struct block *block = context;
    for (size_t value = begin; value < end; value++) {
        struct row row = {0};
        sieve_list(block, value, RARE_PARTS, &row);
        sieve_list(block, value, ANY_PARTS, &row);
        block->sieve->rows[value] = row;
    }
}

struct candidates sieve_block(struct sieve *sieve, const struct known_heaps *known,
                              const struct lanes *lanes, struct worker *worker, uint64_t *work) {
    assert(known->largest < sieve->bound && known->size % BLOCK == 0);
    mark_heaps(sieve, known);
    struct block block = {sieve, known, lanes};
    if (worker != NULL && sieve->last_work >= WORK_WORTH_SHARING)
        pool_for(worker, sieve->sieved, VALUES_PER_PIECE, sieve_values, &block);
    else
        sieve_values(&block, 0, sieve->sieved);

    const size_t words = sieve->sieved / 64 + 1;
    uint64_t *bits = memset(sieve->candidates, 0, BLOCK * words * sizeof *bits);
    sieve->last_work = 0;
    for (size_t value = 0; value < sieve->sieved; value++) {
        const struct row *row = &sieve->rows[value];
        sieve->last_work += WORK_PER_GROUP * row->groups_used;
        for (size_t word = 0; word < BLOCK_WORDS; word++)
            for (uint64_t left = row->left[word]; left != 0; left &= left - 1) {
                size_t heap = 64 * word + (size_t)__builtin_ctzll(left);
                bits[heap * words + value / 64] |= 1ULL << value % 64;
            }
    }
    *work += sieve->last_work;
    return (struct candidates){.bits = bits, .words = words, .sieved = sieve->sieved};
}
