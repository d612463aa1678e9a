/* A move takes any number of stones from one of two heaps, or the same number from both. Whoever
 * cannot move loses.
 *
 * Theorem (Wythoff): with the golden ratio phi, the lost positions are those whose heaps differ by
 * some k and whose smaller heap is floor(k * phi). */
#include "games/games.h"
#include "games/heaps.h"

static void moves(const spg_position *heaps) {
    const int64_t a = heaps->at[0];
    const int64_t b = heaps->at[1];
    for (int64_t take = 1; take <= MAX(a, b); take++) {
        if (take <= a)
            spg_move_to(heaps, (const int64_t[]){a - take, b}, 2);
        if (take <= b)
            spg_move_to(heaps, (const int64_t[]){a, b - take}, 2);
        if (take <= MIN(a, b))
            spg_move_to(heaps, (const int64_t[]){a - take, b - take}, 2);
    }
}

/* It uses the first 128 bits of 1 / phi. For k up to 2^63 that errs by less than 2^-65, and k / phi
 * is further than 1 / (3k) from any integer, so the result is exact. */
uint64_t wythoff_over_phi(uint64_t k) {
    __extension__ typedef unsigned __int128 product;
    const product high = 0x9e3779b97f4a7c15;
    const product low = 0xf39cc0605cedc834;
    return (uint64_t)((k * high + (k * low >> 64)) >> 64);
}

/* floor(k * phi), since phi = 1 + 1 / phi. */
static uint64_t times_phi(uint64_t k) {
    return k + wythoff_over_phi(k);
}

static void decide(const spg_case *position, spg_verdict *verdict) {
    if (position->heap_count != 2) {
        spg_refuse(position, "found %zu heap%s, expected exactly 2 for wythoff",
                   position->heap_count, plural(position->heap_count));
        return;
    }
    int64_t small = MIN(position->heaps[0], position->heaps[1]);
    int64_t large = MAX(position->heaps[0], position->heaps[1]);
    if (small < 0)
        heaps_refuse_negative(position);
    else
        verdict->first_wins = (uint64_t)small != times_phi((uint64_t)(large - small));
}

/* The other heap of the one lost position that has this heap. */
static uint64_t partner(uint64_t heap) {
    uint64_t k = wythoff_over_phi(heap) + 1;
    return times_phi(k) == heap ? heap + k : wythoff_over_phi(heap);
}

/* Take from both heaps if the lost position with the same difference is below. Otherwise the
 * smaller heap's partner is below the larger heap. The move is the two heaps that are left. */
static void find_move(const spg_case *position, spg_verdict *verdict) {
    bool is_ascending = position->heaps[0] <= position->heaps[1];
    uint64_t small = (uint64_t)position->heaps[!is_ascending];
    uint64_t difference = (uint64_t)position->heaps[is_ascending] - small;
    uint64_t lost = times_phi(difference);
    uint64_t left[2] = {MIN(lost, small), lost < small ? lost + difference : partner(small)};
    spg_add_to_move(verdict, left[!is_ascending]);
    spg_add_to_move(verdict, left[is_ascending]);
}

const spg_game WYTHOFF_GAME = {
    HEAP_GAME,
    .name = "wythoff",
    .summary = "take from one of two heaps, or equally from both; no move loses",
    .decide = decide,
    .find_move = find_move,
    .moves = moves,
    .position_size = 2,
};
