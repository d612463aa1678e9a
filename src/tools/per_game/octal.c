/* Grundy's game is played as an octal game, and explained as one. */
#include "per_game/heaps.h"

static const struct game_aim AIM = {0};

const struct game_notes OCTAL_NOTES = {
    .aim = &AIM,
    .theorem =
        "A heap's Grundy value is the smallest number that no move reaches." NEXT_LINE
        "A move that leaves two heaps reaches the XOR of their values." NEXT_LINE XOR_OF_VALUES,
    .print_evidence = print_heap_values,
    .print_move = print_move_to_zero,
};
