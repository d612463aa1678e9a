/* The positions are taken in rounds. One thread lists a round, all threads solve it, and one
 * records the results in order, so they do not depend on the number of threads. */
#include "explore/explore.h"

#include <stdlib.h>
#include <string.h>

#include "engine/state.h"
#include "games/games.h"
#include "games/octal.h"
#include "games/rules/canonical.h"
#include "games/rules/play.h"
#include "games/subtraction.h"
#include "search/first.h"

enum {
    ROUND_SIZE = 4096,
    GRAIN = 16, /* positions that a thread takes at once */
};

struct round {
    struct exploration *exploration;
    struct search *search;
    struct progress_callback progress;
    uint64_t done; /* positions in earlier rounds */
    uint64_t total;

    size_t count;
    struct round_item {
        struct small_case position;
        uint32_t value;
    } items[ROUND_SIZE];
    spg_error *error;
};

static bool solve_item(const struct round *round, struct round_item *item, struct arena *arena,
                       spg_error *error) {
    const spg_game *game = round->exploration->problem->game;
    const spg_case view = explore_view(round->exploration, &item->position);
    struct game_position position = {.numbers = view.heaps, .count = view.heap_count};
    arena_reset(arena);
    return (view.n == 0 || position_from_case(game, &view, arena, &position, error)) &&
           search_value(round->search, &position, &item->value, error);
}

static bool solve_grain(void *context, struct worker *worker, size_t grain, bool *stops,
                        spg_error *error) {
    struct round *round = context;
    struct arena arena = {0};
    if (worker->index == 0)
        progress_report(round->progress, round->done + grain * GRAIN, round->total);
    for (size_t i = grain * GRAIN; !*stops && i < MIN((grain + 1) * GRAIN, round->count); i++)
        *stops = !solve_item(round, &round->items[i], &arena, error);
    arena_free(&arena);
    return !*stops;
}

static void record(struct exploration *exploration, uint64_t index, const struct round_item *item) {
    if (exploration->numbers > 0) {
        exploration->values[index] = item->value;
        return;
    }
    struct size_result *size = &exploration->sizes[item->position.n];
    exploration->count++;
    size->cases++;
    if (item->value != 0)
        return;
    /* With numbers, the first few would all be on one tree, so a reservoir samples them all. */
    uint64_t place = size->second_wins++;
    if (place >= EXPLORE_KEPT_LOST && exploration->problem->game->vertex_numbers)
        place = hash_mix(place) % size->second_wins;
    if (place < EXPLORE_KEPT_LOST)
        size->lost[place] = item->position;
}

static bool finish_round(struct round *round, struct worker *worker) {
    const size_t grains = (round->count + GRAIN - 1) / GRAIN;
    if (!find_first(worker, grains, solve_grain, round, &(size_t){0}, round->error))
        return false;
    for (size_t i = 0; i < round->count; i++)
        record(round->exploration, round->done++, &round->items[i]);
    round->count = 0;
    return true;
}

static bool add_position(struct round *round, const struct small_case *position,
                         struct worker *worker) {
    round->items[round->count++].position = *position;
    return round->count < ROUND_SIZE || finish_round(round, worker);
}

static bool search_numbers(struct round *round, struct worker *worker) {
    for (uint64_t index = 0; index < round->total; index++) {
        const struct small_case position = explore_numbers_at(round->exploration, index);
        if (!add_position(round, &position, worker))
            return false;
    }
    return finish_round(round, worker);
}

/* Counts upwards, with the last vertex as the lowest digit. Returns false past the last. */
static bool next_numbers(struct small_case *tree, struct bounds values) {
    for (uint32_t i = tree->n; i-- > 0; tree->numbers[i] = values.low) {
        if (tree->numbers[i] < values.high) {
            tree->numbers[i]++;
            return true;
        }
    }
    return false;
}

/* Every way to put numbers on the vertices of a tree, once up to isomorphism. */
static bool search_numberings(struct round *round, const struct small_case *bare,
                              struct worker *worker) {
    const struct exploration *exploration = round->exploration;
    const spg_game *game = exploration->problem->game;
    struct small_case tree = *bare;
    for (uint32_t i = 0; i < tree.n; i++)
        tree.numbers[i] = exploration->vertex_values.low;
    const spg_case view = explore_view(exploration, &tree);
    struct arena arena = {0};
    struct memo seen;
    bool fine = memo_init(&seen, UINT64_MAX, MEMO_FOR_ONE_THREAD, round->error);
    for (bool is_left = true; fine && is_left;
         is_left = next_numbers(&tree, exploration->vertex_values)) {
        struct canonical_vertex work[CENSUS_MAX_N + 1];
        uint64_t words[CENSUS_MAX_N + 1];
        struct game_position position;
        const size_t earlier = seen.count;
        arena_reset(&arena);
        fine = position_from_case(game, &view, &arena, &position, round->error) &&
               memo_add(&seen, canonical_write(&position, game->unrooted, work, words), 0,
                        round->error) &&
               (seen.count == earlier || add_position(round, &tree, worker));
    }
    memo_free(&seen);
    arena_free(&arena);
    return fine;
}

static bool search_sizes(struct round *round, struct worker *worker) {
    const struct exploration *exploration = round->exploration;
    const spg_game *game = exploration->problem->game;
    struct census census = explore_census(game, exploration->min_n, exploration->max_n);
    struct small_case position = {0};
    for (spg_case next; census_next(&census, &next);) {
        const size_t length = census.shape == SPG_POLYGON ? 3 * (next.n - 2) : 2 * (next.n - 1);
        position.n = next.n;
        memcpy(position.rows, next.rows, length * sizeof *next.rows);
        if (!(game->vertex_numbers ? search_numberings : add_position)(round, &position, worker))
            return false;
    }
    return finish_round(round, worker);
}

static bool search_all(struct exploration *exploration, struct search *search,
                       struct worker *worker, struct progress_callback progress, spg_error *error) {
    struct round *round = allocate_zeroed(1, sizeof *round, error);
    if (round == NULL)
        return false;
    round->exploration = exploration;
    round->search = search;
    round->progress = progress;
    round->total = exploration->count;
    round->error = error;
    const bool fine =
        exploration->numbers > 0 ? search_numbers(round, worker) : search_sizes(round, worker);
    free(round);
    return fine;
}

/* ---- One heap ---- */

/* NULL unless the game is built in and has a table of values. */
static struct table *heap_table(const struct problem *problem) {
    if (problem->game == &OCTAL_GAME || problem->game == &GRUNDY_GAME)
        return ((const struct octal_game *)problem->prepared)->table;
    if (problem->game == &SUBTRACTION_GAME)
        return ((const struct subtraction_game *)problem->prepared)->table;
    return NULL;
}

static bool read_table(struct exploration *exploration, struct table *table,
                       const struct table_growth *growth, spg_error *error) {
    struct table_view view;
    if (!table_cover(table, exploration->max_n, growth, &view, error))
        return false;
    for (uint64_t i = 0; i < exploration->count; i++)
        exploration->values[i] = table_value(&view, exploration->min_n + i);
    exploration->period = table_period(table, exploration->max_n);
    return true;
}

/* The longest run of last values that holds its period at least three times. Read backwards, such a
 * run is a prefix, whose shortest period follows from its longest border (Knuth, Morris and Pratt).
 */
static bool guess_period(struct exploration *exploration, spg_error *error) {
    enum { FEWEST_REPEATS = 3, FEWEST_VALUES = 8 };
    const size_t count = exploration->count;
    const uint32_t *last = exploration->values + count - 1;
    uint32_t *border = allocate_zeroed(count + 1, sizeof *border, error);
    if (border == NULL)
        return false;
    for (uint32_t length = 2, matched = 0; length <= count; length++) {
        const uint32_t value = *(last - (length - 1));
        while (matched > 0 && *(last - matched) != value)
            matched = border[matched];
        matched += *(last - matched) == value;
        border[length] = matched;
        const uint32_t period = length - matched;
        if (length >= MAX(count / 2, FEWEST_VALUES) && length / period >= FEWEST_REPEATS)
            exploration->likely_period = (struct period){exploration->max_n + 1 - length, period};
    }
    free(border);
    return true;
}

/* ---- The whole ---- */

/* Cases of numbers get a few positions side by side, since that is where theorems go wrong. */
static bool check_theorem(struct exploration *exploration, const struct problem *rules,
                          uint64_t max_n, struct worker *worker, spg_error *error) {
    enum { MOST_POSITIONS = 3, MORE_CASES = 10000, CASES_FOR_TREE = 8 };
    const struct problem *problem = exploration->problem;
    const struct bounds values = exploration->vertex_values;
    const uint32_t numbers = exploration->numbers;
    const bool is_one_position = position_size(problem->game) == SPG_ALL_NUMBERS;
    const struct case_sizes sizes = small_cases_sizes(
        problem,
        numbers > 0
            ? (struct case_sizes){0, (uint64_t)numbers * (is_one_position ? 1 : MOST_POSITIONS),
                                  max_n}
            : (struct case_sizes){exploration->min_n, max_n,
                                  (uint64_t)MAX(values.high, -values.low)});
    const uint64_t positions = numbers == 1 ? max_n : exploration->count;
    const struct theorem_request request = {
        .problem = problem,
        .rules = rules,
        .sizes = &sizes,
        .most_listed = positions * (numbers > 0 ? 1 : CASES_FOR_TREE) + MORE_CASES,
        .least_heap = numbers > 0 && exploration->min_n > explore_least_number(problem)
                          ? (int64_t)exploration->min_n
                          : 0};
    return theorem_check_run(&request, worker, &exploration->check, error);
}

bool explore_run(struct exploration *exploration, struct worker *worker,
                 struct progress_callback progress, spg_error *error) {
    const struct problem *problem = exploration->problem;
    struct table *table = heap_table(problem);
    const struct table_growth growth = {engine_of(worker)->kernel, worker, progress};
    struct problem rules;
    if (!play_open_rules(problem, &rules, error))
        return false;
    const uint64_t searched_n =
        MIN(exploration->max_n, table != NULL ? EXPLORE_SEARCHED_HEAPS : UINT64_MAX);
    const bool fine =
        (table != NULL ? read_table(exploration, table, &growth, error)
                       : search_all(exploration, play_search(&rules), worker, progress, error)) &&
        (exploration->numbers != 1 || exploration->period.length != 0 ||
         guess_period(exploration, error)) &&
        (!play_has_theorem(problem) ||
         check_theorem(exploration, &rules, searched_n, worker, error));
    problem_free(&rules);
    return fine;
}
