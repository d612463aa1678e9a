#include <inttypes.h>

#include "games/games.h"
#include "gen/winners/heaps.h"
#include "per_game/per_game.h"

/* ---- Making cases. The lost pairs are (a, a + k), where a is k times the golden ratio. ---- */

/* The least k for which the smaller heap, or else the larger one, is `size` or more. The larger one
 * is k * phi^2 rounded down, and size / phi^2 = size - size / phi. */
static int128 least_difference(int128 size, bool of_larger) {
    if (size <= 0)
        return 0;
    const int128 quotient = wythoff_over_phi((uint64_t)size);
    return of_larger ? size - quotient : quotient + 1;
}

static struct interval differences(struct bounds bounds, bool of_larger) {
    return (struct interval){least_difference(bounds.low, of_larger),
                             least_difference((int128)bounds.high + 1, of_larger) - 1};
}

static void aim_wythoff(const struct aim *aim, struct heaps *heaps) {
    if (heaps->count != 2 || (aim->first_wins && !aim->near_miss))
        return;
    bool is_swapped = random_coin(heaps->random);
    const struct heap smaller = heaps_at(heaps, is_swapped);
    const struct heap larger = heaps_at(heaps, !is_swapped);
    const struct interval range =
        interval_meet(differences(smaller.bounds, false), differences(larger.bounds, true));
    if (interval_is_empty(range))
        return;
    /* The pair stays about as large as the pattern made it. */
    int128 near = least_difference(MAX(*smaller.at, *larger.at), true);
    int128 k = interval_nearest(range, near - random_below(heaps->random, 3));
    int128 size = k + wythoff_over_phi((uint64_t)k);
    if (aim->first_wins)
        size += random_coin(heaps->random) ? 1 : -1;
    *smaller.at = (int64_t)interval_nearest(interval_of_bounds(smaller.bounds), size);
    *larger.at = (int64_t)interval_nearest(interval_of_bounds(larger.bounds), size + k);
}

static const struct game_aim AIM = {.aim_heaps = aim_wythoff, .heap_count = 2};

/* ---- Explaining ---- */

static void print_evidence(struct printer *printer, const struct explained *explained) {
    const int64_t *heaps = explained->position->heaps;
    int64_t small = MIN(heaps[0], heaps[1]);
    int64_t difference = MAX(heaps[0], heaps[1]) - small;
    PRINT(printer,
          "The heaps are %" PRId64 " and %" PRId64 ", so k is %" PRId64 "." NEXT_LINE
          "The smaller one is %sk times the golden ratio, rounded down.",
          heaps[0], heaps[1], difference, explained->verdict.first_wins ? "not " : "");
}

static void print_move(struct printer *printer, const struct explained *explained) {
    const int64_t *heaps = explained->position->heaps;
    uint64_t left[2] = {spg_move(&explained->verdict, 0), spg_move(&explained->verdict, 1)};
    uint64_t from_first = (uint64_t)heaps[0] - left[0];
    uint64_t from_second = (uint64_t)heaps[1] - left[1];
    uint64_t taken = MAX(from_first, from_second);
    const char *where = from_first == 0 ? "heap 2" : from_second == 0 ? "heap 1" : "both heaps";
    PRINT(printer, "Take %" PRIu64 " stone%s from %s, leaving %" PRIu64 " and %" PRIu64 ".", taken,
          plural(taken), where, left[0], left[1]);
}

const struct game_notes WYTHOFF_NOTES = {
    .aim = &AIM,
    .theorem = "If the heaps differ by k, the second player wins exactly when the" NEXT_LINE
               "smaller one is k times the golden ratio, rounded down.",
    .print_evidence = print_evidence,
    .print_move = print_move,
};
