/* AtCoder ABC368 F. A move replaces one number by a smaller divisor of it.
 *
 *     sprague solve divisors.spg tests.in */
#include <sprague.h>

static void moves(const spg_position *position) {
    int64_t number = position->at[0];
    for (int64_t small = 1; small <= number / small; small++) {
        int64_t large = number / small;
        if (small * large == number && small < number)
            spg_move_to(position, &small, 1);
        if (small * large == number && small < large && large < number)
            spg_move_to(position, &large, 1);
    }
}

const spg_game spg_plugin = {
    .interface_version = SPG_INTERFACE_VERSION,
    .name = "divisors",
    .shape = SPG_HEAPS,
    .layout = SPG_LAYOUT_BARE,
    .win = "Anna",
    .lose = "Bruno",
    .moves = moves,
};
