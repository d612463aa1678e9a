/* A move takes s stones from one heap, for some s in a set. Whoever cannot move loses.
 *
 * Theorem: if the set is one range l..r, a heap of n has the value (n mod (l + r)) / l. For any
 * other set the values come from a table. Those of several heaps combine by XOR. */
#include "games/subtraction.h"

#include <assert.h>
#include <stdlib.h>

#include "games/context.h"
#include "games/games.h"
#include "games/heaps.h"
#include "games/rules/options.h"

/* Up to here, a table that the whole run shares beats the closed form's divisions. */
enum { LONGEST_TABLED_RANGE = 4096 };

/* The state of one case. */
struct moves {
    struct takes takes;     /* without the ranges that are too large for any of its heaps */
    struct table *table;    /* NULL where the closed form serves */
    struct table_view view; /* it then covers nothing */
};

static void release(void *prepared) {
    struct subtraction_game *game = prepared;
    table_free(game->table);
    table_cache_free(game->cache);
    arena_free(&game->arena);
    free(game);
}

static bool prepare(const spg_setup *setup, void **prepared, spg_error *error) {
    struct subtraction_game *game = allocate_zeroed(1, sizeof *game, error);
    if (game == NULL)
        return false;
    if (move_set_read(setup, &game->arena, &game->moves, error)) {
        struct takes fixed = game->moves.fixed;
        if (game->moves.item_count == 0)
            game->table = table_create_subtraction(fixed.ranges, fixed.count, error);
        else
            game->cache = table_cache_create(error);
    }
    if (game->table == NULL && game->cache == NULL) {
        release(game);
        return false;
    }
    *prepared = game;
    return true;
}

static void list_moves(const spg_position *heap) {
    const struct move_set *set = &((const struct subtraction_game *)heap->state)->moves;
    if (set->item_count > 0)
        options_blame_rules(
            heap->options,
            "need a case's fields, expected moves that are numbers, as in subtraction(1..5)");
    const uint64_t stones = (uint64_t)MAX(heap->at[0], 0);
    for (const struct take_range *range = set->fixed.ranges;
         range < set->fixed.ranges + set->fixed.count; range++)
        for (uint64_t take = range->least; take <= MIN(range->most, stones); take++)
            spg_move_to(heap, &(const int64_t){(int64_t)(stones - take)}, 1);
}

static void *start_case(const spg_case *position) {
    const struct subtraction_game *game = position->state;
    struct moves *moves = spg_scratch(position, 1, sizeof *moves);
    struct takes all;
    uint64_t largest;
    if (moves == NULL || !move_set_of_case(&game->moves, position, &all) ||
        !heaps_find_largest(position, &largest))
        return NULL;
    moves->takes.ranges = all.ranges;
    while (moves->takes.count < MIN(all.count, 2) &&
           all.ranges[moves->takes.count].least <= largest)
        moves->takes.count++;
    bool is_short =
        game->table != NULL && all.count == 1 && all.ranges->most <= LONGEST_TABLED_RANGE;
    if (moves->takes.count < 2 && !is_short)
        return moves;
    moves->takes = all;
    spg_error error;
    struct table_growth growth = heaps_growth(position);
    moves->table =
        game->table ? game->table : table_cache_find(game->cache, all.ranges, all.count, &error);
    if (moves->table == NULL || !table_cover(moves->table, largest, &growth, &moves->view, &error))
        context_fail(position, &error);
    return moves;
}

static uint64_t value_for_range(struct take_range range, uint64_t heap) {
    const uint64_t rest = heap % (range.least + range.most);
    return range.least == 1 ? rest : rest / range.least;
}

static uint64_t value_of(const struct moves *moves, uint64_t heap) {
    if (moves->takes.count != 1)
        return moves->takes.count == 0 ? 0 : table_value(&moves->view, heap);
    return value_for_range(moves->takes.ranges[0], heap);
}

static void decide(const spg_case *position, spg_verdict *verdict) {
    const struct moves *moves = position->state;
    uint64_t sum = 0;
    if (moves->view.covered > 0)
        sum = heaps_value(position, &moves->view);
    else
        for (size_t i = 0; i < position->heap_count; i++)
            sum ^= value_of(moves, (uint64_t)position->heaps[i]);
    spg_set_grundy(verdict, sum);
}

/* For one range whose ends are numbers or single values. */
static bool decide_many_by_range(const struct set_item *item, const struct positions *positions,
                                 spg_verdict *verdicts) {
    const struct positions own = *positions;
    const bool least_varies = item->least.field != NULL;
    const bool most_varies = item->most.field != NULL;
    const int64_t *leasts =
        least_varies ? context_singles(own.cases, item->least.index) : &item->least.number;
    const int64_t *mosts =
        most_varies ? context_singles(own.cases, item->most.index) : &item->most.number;
    if (leasts == NULL || mosts == NULL)
        return false;
    for (size_t i = 0; i < own.case_count; i++)
        if (leasts[i * least_varies] < 1 || leasts[i * least_varies] > mosts[i * most_varies])
            return false;
    int64_t any = 0;
    for (size_t i = 0, case_index = 0; i < own.count; i++) {
        case_index = positions_case(&own, i, case_index);
        const struct take_range range = {(uint64_t)leasts[case_index * least_varies],
                                         (uint64_t)mosts[case_index * most_varies]};
        const spg_values heaps = heap_list(own.heaps, i);
        uint64_t sum = 0;
        for (size_t k = 0; k < heaps.count; k++) {
            any |= heaps.at[k];
            sum ^= value_for_range(range, (uint64_t)heaps.at[k]);
        }
        spg_set_grundy(&verdicts[i], sum);
    }
    return any >= 0;
}

/* A table serves where the moves are the same in every case, once it covers all the heaps. */
bool subtraction_decide_many(void *prepared, const struct positions *positions,
                             spg_verdict *verdicts) {
    const struct subtraction_game *game = prepared;
    const struct move_set *set = &game->moves;
    if (set->is_one_range && (game->table == NULL || set->range.most.number > LONGEST_TABLED_RANGE))
        return decide_many_by_range(&set->range, positions, verdicts);
    return game->table != NULL && heaps_look_up_many(game->table, positions, verdicts);
}

/* The fewest stones that take a heap to a value smaller than its own. */
static uint64_t find_take(const struct moves *moves, uint64_t heap, uint64_t wanted) {
    const struct take_range *range = moves->takes.ranges;
    if (moves->takes.count == 1) {
        uint64_t last_wanted = (wanted + 1) * range->least - 1;
        return MAX(heap % (range->least + range->most) - last_wanted, range->least);
    }
    uint64_t take = 0;
    for (; take == 0; range++) {
        assert(range < moves->takes.ranges + moves->takes.count);
        take = table_find_take(moves->table, &moves->view, heap, *range, (uint32_t)wanted);
    }
    return take;
}

static void find_move(const spg_case *position, spg_verdict *verdict) {
    const struct moves *moves = position->state;
    uint64_t sum = spg_grundy(verdict);
    size_t i = 0;
    while (!can_cancel(value_of(moves, (uint64_t)position->heaps[i]), sum))
        i++;
    uint64_t heap = (uint64_t)position->heaps[i];
    spg_add_to_move(verdict, i + 1);
    spg_add_to_move(verdict, heap - find_take(moves, heap, value_of(moves, heap) ^ sum));
}

const spg_game SUBTRACTION_GAME = {
    HEAP_GAME,
    .name = "subtraction",
    .summary = "take as many stones as a set allows, as in subtraction(1 3..5); no move loses",
    .has_grundy = true,
    .prepare = prepare,
    .release = release,
    .start_case = start_case,
    .decide = decide,
    .find_move = find_move,
    .moves = list_moves,
};
