#include "engine/guess.h"

#include <string.h>

enum { SHORTEST_TRAIL = 4 }; /* hops; anything less is not worth keeping */

/* The hops through one part of the window. It lists them at the index of its first token. */
struct chain {
    size_t at;
    size_t stop;           /* no hop starts here or later */
    uint32_t *next;        /* where the next start is listed */
    uint32_t *trail_start; /* and where the first of the present trail was */
    size_t trail_count;
    struct trail trails[MOST_TRAILS];
};

/* Ends the present trail, and tries again from the next token at which a case could start. */
static void end_trail(const struct guess *guess, struct chain *chain) {
    const size_t count = (size_t)(chain->next - chain->trail_start);
    if (count >= SHORTEST_TRAIL && chain->trail_count < MOST_TRAILS)
        chain->trails[chain->trail_count++] = (struct trail){
            (uint32_t)(chain->trail_start - guess->starts), (uint32_t)count, (uint32_t)chain->at};
    chain->trail_start = chain->next;
    chain->at += guess->stride;
}

/* Takes the chains a hop at a time, until one of them stops. They come as separate arrays, so that
 * they can stay in registers. */
static ALWAYS_INLINE void hop_together(enum hop_kind kind, const struct guess *guess,
                                       struct window window, struct chain *chains, size_t count) {
    const struct case_length length = guess->hop;
    const size_t longest = guess->longest;
    size_t at[GUESS_CHAINS];
    uint32_t *next[GUESS_CHAINS];
    for (size_t i = 0; i < count; i++) {
        at[i] = chains[i].at;
        next[i] = chains[i].next;
    }
    for (;;) {
        size_t room = SIZE_MAX;
        for (size_t i = 0; i < count; i++)
            room = MIN(room, chains[i].stop - MIN(at[i], chains[i].stop));
        if (room == 0)
            break;
        for (size_t rounds = (room - 1) / longest + 1; rounds > 0; rounds--) {
#pragma GCC unroll 4
            for (size_t i = 0; i < count; i++) {
                const size_t tokens = hop_length(kind, &length, window, at[i]);
                if (UNLIKELY(tokens - 1 >= longest)) {
                    chains[i].at = at[i];
                    chains[i].next = next[i];
                    end_trail(guess, &chains[i]);
                    at[i] = chains[i].at;
                } else {
                    *next[i]++ = (uint32_t)at[i];
                    at[i] += tokens;
                }
            }
        }
    }
    for (size_t i = 0; i < count; i++) {
        chains[i].at = at[i];
        chains[i].next = next[i];
    }
}

static ALWAYS_INLINE void hop_all(enum hop_kind kind, const struct guess *guess,
                                  const struct window *window, struct chain *chains) {
    hop_together(kind, guess, *window, chains, GUESS_CHAINS);
    for (size_t i = 0; i < GUESS_CHAINS; i++)
        hop_together(kind, guess, *window, &chains[i], 1);
}

/* Where only a walk finds the end of a case. It takes a bounded number of items, since a wrong
 * start may promise any number of empty rows. */
static void walk_chain(const struct guess *guess, const struct window *window,
                       struct chain *chain) {
    while (chain->at < chain->stop) {
        struct window near = *window;
        window_cut(&near, chain->at + guess->longest);
        int64_t number = 0;
        struct item item;
        enum walk_result result = WALK_ITEM;
        walker_start(guess->walker, chain->at);
        for (size_t items = 0; result == WALK_ITEM && items <= 2 * guess->longest; items++)
            if ((result = walker_next(guess->walker, &near, &item)) == WALK_ITEM)
                hop_over_rows(guess->of_rows, guess->walker, &near);
        if (result != WALK_DONE ||
            (guess->length->may_close && window_number(window, chain->at, &number) &&
             number == guess->length->closing)) {
            end_trail(guess, chain);
        } else {
            *chain->next++ = (uint32_t)chain->at;
            chain->at = guess->walker->at;
        }
    }
}

/* The terms of sums serve only one who takes a whole trail, and the first hops of a trail are often
 * wrong. So with sums it is kept in pieces, each four times as long as the one before. */
static void keep_trail(struct guess *guess, const struct window *window, struct trail trail) {
    for (uint32_t most = 16; guess->sums != NULL && guess->trail_count < MOST_SUMMED_TRAILS;
         most *= 4) {
        const uint32_t count = MIN(trail.count, most);
        const uint32_t *starts = guess->starts + trail.first;
        header_terms_find(&guess->terms[guess->trail_count], guess->sums, guess->walker, window,
                          starts, count);
        if (count == trail.count)
            break;
        guess->trails[guess->trail_count++] = (struct trail){trail.first, count, starts[count]};
        trail.first += count;
        trail.count -= count;
    }
    if (guess->trail_count < COUNT_OF(guess->trails))
        guess->trails[guess->trail_count++] = trail;
}

void guess_make(struct guess *guess, const struct window *window) {
    const struct case_length *length = &guess->hop;
    guess->hop = *guess->length;
    guess->hops_per_case = 1;
    if (guess->sums == NULL && length_has_equal_halves(guess->length, &guess->hop))
        guess->hops_per_case = 2;
    guess->longest = MAX(guess->longest, MAX(length->header, guess->stride));
    guess->trail_count = guess->next_trail = guess->misses = 0;
    if (window->count < guess->first + guess->longest)
        return;
    const size_t strides = (window->count - guess->first - guess->longest) / guess->stride;
    struct chain chains[GUESS_CHAINS];
    for (size_t i = 0; i < GUESS_CHAINS; i++) {
        struct chain *chain = &chains[i];
        chain->at = guess->first + strides * i / GUESS_CHAINS * guess->stride;
        chain->stop = guess->first + strides * (i + 1) / GUESS_CHAINS * guess->stride;
        chain->next = chain->trail_start = guess->starts + chain->at;
        chain->trail_count = 0;
    }
    if (length->is_known)
        WITH_CONSTANT_HOP(hop_all, hop_kind_of(length, window->type), guess, window, chains);
    for (struct chain *chain = chains; chain < chains + GUESS_CHAINS; chain++) {
        if (!length->is_known)
            walk_chain(guess, window, chain);
        end_trail(guess, chain);
        for (size_t i = 0; i < chain->trail_count; i++)
            keep_trail(guess, window, chain->trails[i]);
    }
}

/* The index of the last number that is at most `wanted`, or else 0. */
static size_t find_start(const uint32_t *starts, size_t count, size_t wanted) {
    size_t low = 0;
    for (; count > 1; count -= count / 2)
        low += starts[low + count / 2] <= wanted ? count / 2 : 0;
    return low;
}

size_t guess_follow(struct guess *guess, size_t *at, size_t most, uint32_t *starts,
                    const struct header_terms **terms) {
    *terms = NULL;
    while (guess->next_trail < guess->trail_count && guess->trails[guess->next_trail].end <= *at) {
        guess->next_trail++;
        guess->misses = 0;
    }
    /* A framer that walks asks before every case, so after a miss it is answered ever more rarely.
     */
    const size_t misses = guess->misses++;
    if (guess->next_trail == guess->trail_count ||
        (!guess->length->is_known && (misses & (misses - 1)) != 0))
        return 0;
    const struct trail trail = guess->trails[guess->next_trail];
    const uint32_t *listed = guess->starts + trail.first;
    const size_t from = find_start(listed, trail.count, *at);
    if (listed[from] != *at)
        return 0;
    const size_t step = guess->hops_per_case;
    const size_t count = MIN((trail.count - from) / step, most);
    if (starts != NULL && step == 1)
        memcpy(starts, listed + from, count * sizeof *starts);
    for (size_t i = 0; starts != NULL && step == 2 && i < count; i++)
        starts[i] = listed[from + 2 * i];
    if (guess->sums != NULL && count == trail.count && guess->next_trail < MOST_SUMMED_TRAILS)
        *terms = &guess->terms[guess->next_trail];
    *at = from + step * count < trail.count ? listed[from + step * count] : trail.end;
    return count;
}
