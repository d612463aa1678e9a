#include "explore/theorem.h"

#include <inttypes.h>

#include "engine/evaluate.h"
#include "games/games.h"
#include "games/rules/play.h"
#include "per_game/per_game.h"

/* As search_limit_moves counts them. Limits that start high need many for their first case. */
enum { BRIEF_MOVES = 8000000, MOVES_FOR_CASE = 1000000, MOVES_FOR_FIRST_CASE = 40000000 };

struct comparison {
    const struct theorem_request *request;
    struct worker *worker;
    struct theorem_check *check;
    struct problem rules; /* with a budget */
    bool is_brief;
    bool is_left_out;       /* the present case */
    bool has_gaps;          /* some valid case was passed over */
    struct buffer by_rules; /* its verdicts */
    struct buffer by_theorem;
    int128 smallest_size;
};

static bool keep_verdicts(void *context, const struct batch *batch, struct buffer *verdicts,
                          spg_error *error) {
    struct comparison *comparison = context;
    const int64_t least = comparison->request->least_heap;
    for (size_t i = 0; least > 0 && i < batch->verdict_count; i++) {
        const spg_case position = batch_position(batch, i);
        for (size_t k = 0; k < position.heap_count; k++)
            comparison->is_left_out |= position.heaps[k] < least;
    }
    return buffer_append(verdicts, batch->verdicts, batch->verdict_count * sizeof *batch->verdicts,
                         error);
}

static bool ask(struct comparison *comparison, const struct problem *problem,
                const struct tokens *tokens, struct buffer *verdicts, spg_error *error) {
    const struct run run = {.problem = problem,
                            .detail = DETAIL_VERDICTS,
                            .emit = keep_verdicts,
                            .emit_context = comparison};
    verdicts->size = 0;
    return evaluate_tokens(comparison->worker, &run, tokens, verdicts, error);
}

/* Neither the rules nor the theorem may see a case that is left out. */
static bool is_left_out(struct comparison *comparison, const struct tokens *tokens) {
    const spg_game game = game_unplayed(comparison->rules.game);
    struct problem problem = comparison->rules;
    spg_error unused;
    problem.game = &game;
    comparison->is_left_out = false;
    return comparison->request->least_heap > 0 &&
           ask(comparison, &problem, tokens, &comparison->by_rules, &unused) &&
           comparison->is_left_out;
}

static bool agree(const struct theorem_check *check, const spg_verdict *by_rules,
                  const spg_verdict *by_theorem) {
    return by_theorem->first_wins == by_rules->first_wins && !by_theorem->draw &&
           (!check->has_grundy || by_theorem->grundy == by_rules->grundy);
}

static int128 size_of(const struct tokens *tokens) {
    int128 size = (int128)tokens->count << 90;
    for (size_t i = 0; i < tokens->count; i++)
        size += MIN((uint64_t)tokens->numbers[i], 0 - (uint64_t)tokens->numbers[i]);
    return size;
}

static void compare(struct comparison *comparison, const struct tokens *tokens, const char *line) {
    struct theorem_check *check = comparison->check;
    const spg_verdict *by_rules = (const void *)comparison->by_rules.data;
    const spg_verdict *by_theorem = (const void *)comparison->by_theorem.data;
    const size_t count = comparison->by_rules.size / sizeof *by_rules;
    size_t i = 0;
    while (i < count && agree(check, &by_rules[i], &by_theorem[i]))
        i++;
    check->compared += count > 0;
    if (i == count || (check->disagreements++ > 0 && size_of(tokens) >= comparison->smallest_size))
        return;
    comparison->smallest_size = size_of(tokens);
    check->smallest = phrase("%s", line);
    check->verdict = count > 1 ? i + 1 : 0;
    check->by_rules = by_rules[i];
    check->by_theorem = by_theorem[i];
}

static enum visit_result visit(void *context, const struct tokens *tokens, const char *line,
                               spg_error *error) {
    struct comparison *comparison = context;
    struct theorem_check *check = comparison->check;
    if (is_left_out(comparison, tokens))
        return VISIT_GO_ON;
    if (!ask(comparison, &comparison->rules, tokens, &comparison->by_rules, error) ||
        !ask(comparison, comparison->request->problem, tokens, &comparison->by_theorem, error)) {
        const enum visit_result result = small_case_failed(line, error);
        if (!comparison->has_gaps)
            check->obstacle = *error;
        comparison->has_gaps = true;
        return result;
    }
    if (comparison->is_brief && check->compared == 0) {
        search_limit_moves(play_search(&comparison->rules), BRIEF_MOVES);
        comparison->rules.search_budget = MOVES_FOR_CASE;
    }
    compare(comparison, tokens, line);
    return check->disagreements > 0 ? VISIT_ENOUGH : VISIT_GO_ON;
}

static bool run(struct comparison *comparison, spg_error *error) {
    const struct theorem_request *request = comparison->request;
    struct theorem_check *check = comparison->check;
    *check =
        (struct theorem_check){.is_made = true, .has_grundy = request->problem->game->has_grundy};
    comparison->rules = *request->rules;
    comparison->rules.search_budget = MOVES_FOR_FIRST_CASE;
    struct small_cases cases = {.problem = request->problem,
                                .sizes = request->sizes,
                                .most_listed = request->most_listed,
                                .visit = visit,
                                .context = comparison};
    const bool fine = small_cases_visit(&cases, comparison->worker, error);
    check->is_complete = cases.is_complete && !comparison->has_gaps;
    if (!comparison->has_gaps)
        check->obstacle = cases.obstacle;
    buffer_free(&comparison->by_rules);
    buffer_free(&comparison->by_theorem);
    return fine;
}

bool theorem_check_run(const struct theorem_request *request, struct worker *worker,
                       struct theorem_check *check, spg_error *error) {
    search_limit_moves(play_search(request->rules), MOVES_FOR_FIRST_CASE);
    return run(&(struct comparison){.request = request, .worker = worker, .check = check}, error);
}

bool theorem_check_briefly(const struct problem *problem, struct worker *worker,
                           struct theorem_check *check, spg_error *error) {
    *check = (struct theorem_check){0};
    if (problem->game->moves == NULL || !play_has_theorem(problem) ||
        game_is_built_in(problem->game))
        return true;
    struct problem rules;
    if (!play_open_rules(problem, &rules, error)) {
        *check = (struct theorem_check){.is_made = true, .obstacle = *error};
        return error->status != SPG_SYSTEM;
    }
    const struct theorem_request request = {.problem = problem, .rules = &rules};
    search_limit_moves(play_search(&rules), MOVES_FOR_FIRST_CASE);
    const bool fine = run(&(struct comparison){&request, worker, check, .is_brief = true}, error);
    problem_free(&rules);
    return fine;
}

/* ---- The report ---- */

static struct phrase verdict_words(const spg_verdict *verdict, bool has_grundy) {
    const char *winner = verdict->draw         ? "a draw"
                         : verdict->first_wins ? "the first player wins"
                                               : "the second player wins";
    return has_grundy ? phrase("%s, with the value %" PRIu64, winner, verdict->grundy)
                      : phrase("%s", winner);
}

void theorem_check_write(FILE *to, const struct theorem_check *check) {
    if (!check->is_made)
        return;
    if (check->compared == 0) {
        report_line(to, "Theorem  was not checked against the rules: %s",
                    check->obstacle.status != SPG_OK ? check->obstacle.message
                                                     : "no valid case has these sizes");
    } else if (check->disagreements == 0) {
        report_line(to,
                    "Theorem  agrees with the rules on %s%" PRIu64 " valid case%s of these sizes%s",
                    check->is_complete ? "all " : "", check->compared, plural(check->compared),
                    check->is_complete ? "" : ", which are not all");
    } else {
        report_line(to,
                    "Theorem  differs from the rules on %" PRIu64 " of %" PRIu64
                    " valid cases. The smallest is",
                    check->disagreements, check->compared);
        report_line(to, "         %s%s", check->smallest.text,
                    check->verdict != 0 ? phrase(", in verdict %zu", check->verdict).text : "");
        report_line(to, "         by the rules:   %s", verdict_words(&check->by_rules, true).text);
        report_line(to, "         by the theorem: %s",
                    verdict_words(&check->by_theorem, check->has_grundy).text);
    }
}
