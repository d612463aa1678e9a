/* A heap's value is the least that no move reaches. The sieve leaves each heap of a block a few
 * candidates, which are tried in order against the moves that it has left out:
 *
 *  - the moves that leave at most one heap;
 *  - the splits with a part up to BLOCK, whose other part may lie in the block itself;
 *  - for a common value, the splits with a rare part that the sieve has not tried;
 *  - for a rare value, all the other splits. One of those nearly always reaches it soon. If none
 *    does, the heap is rare itself. */
#include "games/tables/octal_values.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "games/tables/sieve.h"

enum {
    NEAR = (BLOCK / PAIR_STEP + 1) * PAIR_STEP, /* whole steps that hold the parts up to BLOCK */
    SIZE_WORTH_SHARING = 1 << 14,
    HEAPS_PER_PIECE = 8, /* that a thread takes at a time */
    WORK_PER_HEAP = 40,
    WORK_PER_SEARCH = 20,
    PAIRS_PER_WORK = 16,
};

struct rare_heap {
    uint32_t heap;
    uint32_t value;
};

struct octal_values {
    struct known_heaps known;
    size_t most_taken;
    size_t value_limit;
    size_t capacity;
    uint16_t *reversed; /* heap h is at `capacity - 1 - h`, so both parts of splits run forwards */

    size_t bound; /* the sieve takes the values below it */
    struct rarity rarity;
    struct buffer rare; /* the rare heaps above BLOCK, ascending */
    size_t rare_sieved; /* how many of them are below the sieve's end */
    struct sieve *sieve;
    size_t sieve_expires; /* the size at which to make a new one */
};

struct octal_values *octal_values_create(const struct octal_code *code, size_t value_limit,
                                         spg_error *error) {
    assert(value_limit <= OCTAL_VALUE_LIMIT);
    struct octal_values *game = allocate_zeroed(1, sizeof *game, error);
    if (game == NULL)
        return NULL;
    *game = (struct octal_values){
        .known.code = *code, .most_taken = octal_most_taken(code), .value_limit = value_limit};
    for (size_t taken = 0; taken <= game->most_taken; taken++)
        if (code->digits[taken] & LEAVES_TWO_HEAPS)
            game->known.splits[game->known.split_count++] = (uint8_t)taken;
    return game;
}

void octal_values_free(struct octal_values *game) {
    if (game == NULL)
        return;
    free(game->known.values);
    free(game->reversed);
    buffer_free(&game->rare);
    sieve_free(game->sieve);
    free(game);
}

const struct octal_code *octal_values_code(const struct octal_values *game) {
    return &game->known.code;
}

static bool reserve_block(struct octal_values *game, spg_error *error) {
    size_t size = game->known.size;
    if (size + BLOCK <= game->capacity)
        return true;
    size_t capacity = MAX(2 * size, BLOCK);
    uint16_t *values = realloc(game->known.values, capacity * sizeof *values);
    if (values == NULL)
        return error_no_memory(error);
    game->known.values = values;
    uint16_t *reversed = realloc(game->reversed, capacity * sizeof *reversed);
    if (reversed == NULL)
        return error_no_memory(error);
    memcpy(reversed + capacity - size, reversed, size * sizeof *reversed);
    game->reversed = reversed;
    game->capacity = capacity;
    return true;
}

static bool note_if_rare(struct octal_values *game, size_t heap, spg_error *error) {
    struct rare_heap rare = {.heap = (uint32_t)heap, .value = game->known.values[heap]};
    return heap <= BLOCK || !has_common(game->rarity) ||
           is_common(game->rarity, rare.value, heap) ||
           buffer_append(&game->rare, &rare, sizeof rare, error);
}

/* Chooses the mask afresh, and makes a sieve for it. */
static bool renew_sieve(struct octal_values *game, spg_error *error) {
    const struct known_heaps *known = &game->known;
    sieve_free(game->sieve);
    game->sieve = NULL;
    game->sieve_expires = 0;
    for (game->bound = 1; game->bound <= known->largest;)
        game->bound *= 2;
    uint32_t *counts = allocate_zeroed(2 * game->bound, sizeof *counts, error);
    if (counts == NULL)
        return false;
    for (size_t heap = 1; heap < known->size; heap++)
        counts[2 * (size_t)known->values[heap] + heap % 2]++;
    bool found = rarity_find(&known->code, counts, game->bound, &game->rarity, error);
    free(counts);
    if (!found || (game->sieve = sieve_create(known, game->rarity, game->bound, error)) == NULL)
        return false;
    game->rare.size = 0;
    game->rare_sieved = 0;
    for (size_t heap = BLOCK + 1; heap < known->size; heap++) {
        if (!note_if_rare(game, heap, error))
            return false;
        if (heap < sieve_end(game->sieve))
            game->rare_sieved = game->rare.size / sizeof(struct rare_heap);
    }
    game->sieve_expires = known->size + known->size / 2;
    return true;
}

/* The least value that a heap does not reach by splitting into heaps from before its block. */
struct guess {
    size_t value;
    uint64_t work;
};

/* What the search for the values of one block needs. */
struct search {
    const struct octal_values *game;
    const struct lanes *lanes;
    struct candidates candidates;
    const struct guess *guesses; /* for each heap of the block, or NULL */
    uint64_t work;
};

/* Whether a split reaches the value, with a smaller part from `least` to `most`. */
static bool split_reaches(struct search *search, size_t heap, size_t value, size_t least,
                          size_t most) {
    const struct octal_values *game = search->game;
    const struct known_heaps *known = &game->known;
    for (size_t i = 0; i < known->split_count && known->splits[i] < heap; i++) {
        size_t stones = heap - known->splits[i];
        size_t last = MIN(most, octal_largest_part(&known->code, stones));
        if (last < least)
            break;
        const uint16_t *small = known->values + least;
        const uint16_t *large = game->reversed + (game->capacity - 1 - (stones - least));
        size_t count = last - least + 1;
        size_t whole = count - count % PAIR_STEP;
        size_t at = search->lanes->find_xor(small, large, whole, (uint16_t)value);
        search->work += WORK_PER_SEARCH + at / PAIRS_PER_WORK;
        if (at < whole)
            return true;
        for (; at < count; at++)
            if ((size_t)(small[at] ^ large[at]) == value)
                return true;
    }
    return false;
}

/* Whether a split reaches the common value, with a rare part that the sieve has not tried. */
static bool rare_part_reaches(struct search *search, size_t heap, size_t value) {
    const struct known_heaps *known = &search->game->known;
    const struct rare_heap *rare = (const struct rare_heap *)search->game->rare.data;
    size_t count = search->game->rare.size / sizeof *rare;
    size_t first = value < search->candidates.sieved ? search->game->rare_sieved : 0;
    for (size_t i = 0; i < known->split_count && first < count; i++) {
        size_t stones = heap - known->splits[i];
        while (first < count && rare[count - 1].heap >= stones)
            count--;
        search->work += count - first;
        for (size_t k = first; k < count; k++)
            if ((rare[k].value ^ known->values[stones - rare[k].heap]) == value)
                return true;
    }
    return false;
}

/* Whether a move that leaves at most one heap reaches the value. */
static bool take_reaches(const struct octal_values *game, size_t heap, size_t value) {
    const struct known_heaps *known = &game->known;
    for (size_t taken = 1; taken <= MIN(game->most_taken, heap); taken++)
        if (known->values[heap - taken] == value &&
            known->code.digits[taken] & (taken == heap ? LEAVES_NOTHING : LEAVES_ONE_HEAP))
            return true;
    return false;
}

/* The heap's least candidate from `value` on. */
static size_t next_candidate(const struct candidates *candidates, size_t heap, size_t value) {
    const uint64_t *bits = candidates->bits + heap % BLOCK * candidates->words;
    for (size_t from = value; from < candidates->sieved; from = (from | 63) + 1)
        if (bits[from / 64] >> from % 64 != 0)
            return from + (size_t)__builtin_ctzll(bits[from / 64] >> from % 64);
    return MAX(value, candidates->sieved);
}

struct guessing {
    const struct search *search;
    struct guess *guesses;
};

static void guess_values(void *context, size_t begin, size_t end) {
    const struct guessing *guessing = context;
    struct search search = *guessing->search;
    for (size_t i = begin; i < end; i++) {
        size_t heap = search.game->known.size + i;
        size_t value = next_candidate(&search.candidates, heap, 0);
        search.work = 0;
        while (value < search.game->value_limit &&
               split_reaches(&search, heap, value, i + 1, SIZE_MAX))
            value = next_candidate(&search.candidates, heap, value + 1);
        guessing->guesses[i] = (struct guess){value, search.work};
    }
}

/* Without common values every heap needs a search of all its splits. Nearly all of those lie before
 * the block, so threads can share its heaps. */
static void guess_block(struct search *search, struct guess *guesses, struct worker *worker) {
    struct guessing guessing = {search, guesses};
    if (worker != NULL)
        pool_for(worker, BLOCK, HEAPS_PER_PIECE, guess_values, &guessing);
    else
        guess_values(&guessing, 0, BLOCK);
    for (size_t i = 0; i < BLOCK; i++)
        search->work += guesses[i].work;
    search->guesses = guesses;
}

static size_t find_value(struct search *search, size_t heap) {
    const struct guess *guess = search->guesses != NULL ? &search->guesses[heap % BLOCK] : NULL;
    for (size_t value = guess != NULL ? guess->value : 0;; value++) {
        value = next_candidate(&search->candidates, heap, value);
        if (value >= search->game->value_limit)
            return value;
        if (split_reaches(search, heap, value, 1, NEAR) || take_reaches(search->game, heap, value))
            continue;
        if (guess != NULL && value == guess->value)
            return value;
        if (is_common(search->game->rarity, value, heap)
                ? !rare_part_reaches(search, heap, value)
                : !split_reaches(search, heap, value, NEAR + 1, SIZE_MAX))
            return value;
    }
}

bool octal_values_add(struct octal_values *game, uint32_t *values, const struct kernel *kernel,
                      struct worker *worker, uint64_t *work, spg_error *error) {
    struct known_heaps *known = &game->known;
    struct search search = {.game = game, .lanes = lanes_for(kernel)};
    bool stale = known->size >= game->sieve_expires || known->largest >= game->bound;
    if (!reserve_block(game, error) || (stale && !renew_sieve(game, error)) ||
        !buffer_reserve(&game->rare, BLOCK * sizeof(struct rare_heap), error))
        return false;
    search.candidates = sieve_block(game->sieve, known, search.lanes, worker, &search.work);
    struct guess guesses[BLOCK];
    if (!has_common(game->rarity) && known->split_count > 0 && known->size >= SIZE_WORTH_SHARING)
        guess_block(&search, guesses, worker);
    for (size_t i = 0, heap = known->size; i < BLOCK; i++, heap++) {
        size_t value = find_value(&search, heap);
        if (value >= game->value_limit)
            return error_set(error, SPG_BAD_INPUT,
                             "found a heap out of reach, expected at most %zu: after that this "
                             "game's values outgrow its table",
                             known->size - 1);
        values[i] = known->values[heap] = game->reversed[game->capacity - 1 - heap] =
            (uint16_t)value;
    }
    for (size_t i = 0; i < BLOCK; i++, known->size++) {
        known->largest = MAX(known->largest, values[i]);
        (void)note_if_rare(game, known->size, error); /* The room for it is reserved. */
    }
    *work += search.work + BLOCK * WORK_PER_HEAP;
    return true;
}
