/* spg_value and spg_best: they find the thread's search for the rules, start it afresh for each
 * case, and hand its failure to the case. */
#include <stdlib.h>
#include <string.h>

#include "games/context.h"
#include "games/problems.h"
#include "games/rules/minimax.h"

enum { USUAL_MAX_MOVES = 100000000 };

void minimax_forget_case(struct spg_minimax *list) {
    for (struct spg_minimax *search = list; search != NULL; search = search->next)
        search->is_started = false;
}

void minimax_free(struct spg_minimax *list) {
    for (struct spg_minimax *search = list, *next = NULL; search != NULL; search = next) {
        next = search->next;
        memo_free(&search->memo);
        memo_free(&search->detours);
        buffer_free(&search->moves);
        buffer_free(&search->path);
        buffer_free(&search->numbers);
        buffer_free(&search->graph.nodes);
        buffer_free(&search->graph.edges);
        buffer_free(&search->graph.heap);
        free(search);
    }
}

/* Makes a memo empty, with the game's limit. */
static bool reset_memo(struct memo *memo, const spg_game *game, spg_error *error) {
    if (memo->table != NULL && memo->limit == memo_limit_of(game->max_memory)) {
        memo_clear(memo);
        return true;
    }
    memo_free(memo);
    return memo_init(memo, game->max_memory, MEMO_FOR_ONE_THREAD, error);
}

static bool start_case(struct spg_minimax *search, const spg_case *game_case) {
    const struct spg_context *context = game_case->context;
    const spg_game *game = context->problem->game;
    search->most_moves = context_most_moves(context, USUAL_MAX_MOVES);
    search->work_left =
        (int64_t)MIN(search->most_moves, INT64_MAX / MINIMAX_MOVE_WORK) * MINIMAX_MOVE_WORK;
    /* A budget is meant to bound the time, and rules may read the whole case for each position. */
    search->work_for_position =
        context->problem->search_budget != 0 ? (int64_t)context_case_tokens(context).count / 4 : 0;
    search->winners_only =
        game->winners_only && search->rules.endless >= -1 && search->rules.endless <= 1;
    search->gain_bits = 0;
    search->on_cycle = NULL;
    search->is_started = reset_memo(&search->memo, game, &search->error) &&
                         reset_memo(&search->detours, game, &search->error);
    return search->is_started;
}

/* The search that has served these rules in this case, or else one that is free. */
static struct spg_minimax *find_search(struct spg_context *context, const spg_rules *rules,
                                       spg_error *error) {
    struct spg_minimax *unused = NULL;
    for (struct spg_minimax *search = context->searches; search != NULL; search = search->next) {
        if (!search->is_started)
            unused = search;
        else if (search->rules.moves == rules->moves && search->rules.endless == rules->endless)
            return search;
    }
    if (unused != NULL)
        return unused;
    unused = allocate_zeroed(1, sizeof *unused, error);
    if (unused == NULL)
        return NULL;
    unused->next = context->searches;
    return context->searches = unused;
}

static bool check_call(const struct spg_minimax *search, const spg_rules *rules, size_t count,
                       int player, spg_error *error) {
    if (search->is_running)
        return error_set(error, SPG_BAD_REQUEST, "the rules ask for a value of their own game");
    if (rules->moves == NULL)
        return error_set(error, SPG_BAD_REQUEST, "the game's spg_rules has no `moves`");
    return ((player == 0 || player == 1) && count <= PACKED_MAX_COUNT) ||
           error_set(error, SPG_BAD_REQUEST,
                     "the game starts a search with the player %d and %zu numbers, expected 0 or 1 "
                     "and at most %d",
                     player, count, PACKED_MAX_COUNT);
}

struct question {
    spg_values start;
    int player;
    bool wants_move;
    int64_t value; /* the answer */
};

static bool run(struct spg_minimax *search, struct question *question) {
    if (setjmp(search->way_out) != 0)
        return false;
    const struct memo_entry *start = minimax_solve(search, question->start, question->player);
    if (start == NULL || (question->wants_move && !minimax_find_best(search, start)))
        return false;
    question->value = start->value;
    return true;
}

/* Returns the search, or NULL if the case has failed, now or earlier. */
static const struct spg_minimax *ask(const spg_case *game_case, const spg_rules *rules,
                                     struct question *question) {
    struct spg_context *context = game_case->context;
    context->is_used = true;
    if (context->failed)
        return NULL;
    spg_error error;
    struct spg_minimax *search = find_search(context, rules, &error);
    const spg_values start = question->start;
    if (search == NULL || !check_call(search, rules, start.count, question->player, &error)) {
        context_fail(game_case, &error);
        return NULL;
    }
    search->rules = *rules;
    search->game_case = *game_case;
    if (context->problem->binding.verdicts_for != VERDICT_FOR_CASE)
        search->game_case.heaps = NULL; /* values outlast the verdict whose heaps these are */
    search->position = (spg_position){.state = game_case->state, .minimax = search};
    search->is_running = true;
    const bool fine =
        (search->is_started || start_case(search, game_case)) && run(search, question);
    search->is_running = false;
    if (fine)
        return search;
    refusal_add_position(&(struct game_position){.numbers = start.at, .count = start.count},
                         &search->error);
    if (search->error.beyond_search && !context->problem->game->winners_only &&
        search->gain_bits == 0)
        error_append(&search->error, "; if it has no scores, set `winners_only`");
    context_fail(game_case, &search->error);
    return NULL;
}

int64_t spg_value(const spg_case *game_case, const spg_rules *rules, const int64_t *start,
                  size_t count, int player) {
    struct question question = {{start, count}, player, .wants_move = false};
    ask(game_case, rules, &question);
    return question.value;
}

/* A game need not check for a failure: it may read the numbers of a move that it knows must be
 * there. A loop that plays until there is none still ends. */
static spg_values stand_in_for_move(const spg_case *game_case, size_t count) {
    enum { MOST_STAND_INS = 100, SPARE_NUMBERS = 1000 };
    if (game_case->context->stand_in_moves++ >= MOST_STAND_INS)
        return (spg_values){0};
    return (spg_values){spg_scratch(game_case, count + SPARE_NUMBERS, sizeof(int64_t)), 0};
}

spg_values spg_best(const spg_case *game_case, const spg_rules *rules, const int64_t *start,
                    size_t count, int player) {
    struct question question = {{start, count}, player, .wants_move = true};
    const struct spg_minimax *search = ask(game_case, rules, &question);
    if (search == NULL)
        return stand_in_for_move(game_case, count);
    const spg_position *after = &search->position;
    int64_t *copy =
        after->at != NULL ? spg_scratch(game_case, after->count + 1, sizeof *copy) : NULL;
    if (copy == NULL)
        return (spg_values){0};
    memcpy(copy, after->at, after->count * sizeof *copy);
    copy[after->count] = after->player;
    return (spg_values){copy, after->count};
}
