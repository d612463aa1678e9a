/* A move takes any number of stones from one heap. Whoever cannot move loses.
 *
 * Theorem (Bouton): the Grundy value is the XOR of the heaps. */
#include "games/games.h"
#include "games/heaps.h"

static void moves(const spg_position *heap) {
    for (int64_t left = 0; left < heap->at[0]; left++)
        spg_move_to(heap, &left, 1);
}

static void decide(const spg_case *position, spg_verdict *verdict) {
    spg_set_grundy(verdict, heaps_combine(position).sum);
}

bool nim_decide_many(void *prepared, const struct positions *positions, spg_verdict *verdicts) {
    (void)prepared;
    return heaps_combine_many(positions, verdicts) <= INT64_MAX;
}

static void find_move(const spg_case *position, spg_verdict *verdict) {
    uint64_t sum = spg_grundy(verdict);
    size_t i = 0;
    while (!can_cancel((uint64_t)position->heaps[i], sum))
        i++;
    spg_add_to_move(verdict, i + 1);
    spg_add_to_move(verdict, (uint64_t)position->heaps[i] ^ sum);
}

const spg_game NIM_GAME = {
    HEAP_GAME,          .name = "nim",    .summary = "take any stones from one heap; no move loses",
    .has_grundy = true, .decide = decide, .find_move = find_move,
    .moves = moves,
};
