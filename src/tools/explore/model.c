/* The cases are collected first, and then dealt into rounds, each of which has some of every size.
 * So a slow model, which has time for only the first round, still meets them all. */
#include "explore/model.h"

#include <inttypes.h>
#include <string.h>

#include "base/clock.h"
#include "engine/evaluate.h"
#include "explore/small_cases.h"
#include "format/write.h"
#include "games/games.h"
#include "gen/ranges.h"

enum {
    MOVES_FOR_CASE = 100000,
    TINY_CASES = 30, /* the first, which are all in the first round */
    MOST_WITHOUT_SEARCH = 1000,
    ROUNDS = 61,
    CASES_IN_INPUT = 250,
    SHOWN_LETTERS = 60,
};
static const double SECONDS = 1; /* for collecting, and again until the last round starts */

struct kept_case {
    const char *text;
    const char *line;
};

struct comparison {
    struct jury jury; /* which always runs the model */
    struct worker *worker;
    struct model_check *check;
    struct arena arena;
    struct buffer cases; /* of struct kept_case */
    double end;          /* of the time for collecting them */
    uint64_t least_in_input;
    uint64_t most_in_input;
    struct format format;
    struct buffer text;
    struct test test;
};

static bool plays_within(const struct comparison *comparison, const struct tokens *tokens,
                         uint64_t budget, spg_error *error) {
    struct problem problem = *comparison->jury.problem;
    problem.search_budget = budget;
    const struct run run = {.problem = &problem, .detail = DETAIL_VERDICTS};
    return evaluate_tokens(comparison->worker, &run, tokens, NULL, error);
}

static bool keep(struct comparison *comparison, const struct tokens *tokens, const char *line,
                 spg_error *error) {
    struct arena *arena = &comparison->arena;
    struct buffer *text = &comparison->text;
    text->size = 0;
    if (!format_write_case(&comparison->format, tokens, true, text, error))
        return false;
    const struct kept_case kept = {arena_copy(arena, text->data, text->size, error),
                                   arena_copy(arena, line, strlen(line), error)};
    return kept.text != NULL && kept.line != NULL &&
           buffer_append(&comparison->cases, &kept, sizeof kept, error);
}

/* A game shows that it searches by outgrowing the least budget. */
static enum visit_result collect(void *context, const struct tokens *tokens, const char *line,
                                 spg_error *error) {
    struct comparison *comparison = context;
    struct model_check *check = comparison->check;
    if (!check->is_made)
        check->is_made = !plays_within(comparison, tokens, 1, error) && error->beyond_search;
    if (!check->is_made && comparison->cases.size > MOST_WITHOUT_SEARCH * sizeof(struct kept_case))
        return VISIT_ENOUGH;
    if (plays_within(comparison, tokens, MOVES_FOR_CASE, error))
        return !keep(comparison, tokens, line, error) ? VISIT_FAILED
               : clock_seconds() > comparison->end    ? VISIT_TOO_LARGE
                                                      : VISIT_GO_ON;
    const enum visit_result result = small_case_failed(line, error);
    if (check->obstacle.status == SPG_OK)
        check->obstacle = *error;
    return result;
}

/* Fails if the answers differ. Otherwise *is_compared says whether the input was valid, and all of
 * it was compared. */
static bool try_input(struct comparison *comparison, const struct kept_case *cases, size_t count,
                      bool *is_compared, spg_error *error) {
    const struct format *format = &comparison->format;
    const size_t total = MAX(count, comparison->least_in_input);
    struct buffer *text = &comparison->text;
    struct test *test = &comparison->test;
    text->size = 0;
    spool_clear(&test->input);
    bool fine = format_write_start(format, total, text, error);
    for (size_t i = 0; fine && i < total; i++)
        fine = (i == 0 || format_write_between(format, text, error)) &&
               buffer_printf(text, error, "%s", cases[i % count].text);
    if (!fine || !format_write_end(format, text, error) ||
        !spool_write(&test->input, text->data, text->size, error))
        return false;
    const struct phrase name =
        count == 1 ? phrase("the case %s", cases->line) : phrase("small cases");
    test->name = name.text;
    test->layout = format->layout;
    *is_compared = jury_validate(&comparison->jury, comparison->worker, test, 0, error);
    if (!*is_compared)
        return error->status == SPG_BAD_INPUT;
    const bool agrees = jury_answer(&comparison->jury, comparison->worker, test, error);
    *is_compared = !agrees || test->compared_cases == total;
    return agrees;
}

/* Cases that are not valid together are tried one by one, and so are those on which the model
 * fails, to name the one. */
static bool compare(struct comparison *comparison, const struct kept_case *cases, size_t count,
                    spg_error *error) {
    struct model_check *check = comparison->check;
    bool is_valid = false;
    const bool agrees = try_input(comparison, cases, count, &is_valid, error);
    const spg_error failure = *error;
    for (size_t i = 0; i < count; i++) {
        bool is_compared = agrees && is_valid;
        if (!is_compared && count > 1 && !try_input(comparison, &cases[i], 1, &is_compared, error))
            return false;
        check->compared += is_compared;
        const size_t length = strlen(cases[i].line);
        if (is_compared && length > check->longest_length) {
            check->longest_length = length;
            check->longest = phrase("%.*s%s", SHOWN_LETTERS, cases[i].line,
                                    length > SHOWN_LETTERS ? " ..." : "");
        }
    }
    if (agrees && !is_valid)
        comparison->most_in_input = MAX(count / 2, 1);
    *error = failure;
    return agrees;
}

static bool compare_rounds(struct comparison *comparison, spg_error *error) {
    const struct kept_case *all = (const void *)comparison->cases.data;
    const size_t total = comparison->cases.size / sizeof *all;
    const double end = clock_seconds() + SECONDS;
    struct kept_case group[CASES_IN_INPUT];
    size_t count = 0;
    for (size_t round = 0; round < ROUNDS && (round == 0 || clock_seconds() < end); round++) {
        for (size_t i = 0; i < total; i++) {
            if ((i < TINY_CASES ? 0 : i % ROUNDS) != round)
                continue;
            group[count++] = all[i];
            if (count < comparison->most_in_input)
                continue;
            if (!compare(comparison, group, count, error))
                return false;
            count = 0;
        }
    }
    return count == 0 || compare(comparison, group, count, error);
}

bool model_check_run(const struct jury *jury, struct worker *worker, struct model_check *check,
                     spg_error *error) {
    const struct problem *problem = jury->problem;
    *check = (struct model_check){0};
    if (jury->model == NULL || jury->answers == NULL || jury->interactor != NULL ||
        game_is_built_in(problem->game))
        return true;
    struct gen_ranges ranges;
    spg_error unused;
    if (!gen_request_ranges(&(struct gen_request){.problem = problem}, &ranges, &unused))
        ranges.min_cases = ranges.max_cases = 1;
    struct comparison comparison = {.jury = *jury,
                                    .worker = worker,
                                    .check = check,
                                    .least_in_input = ranges.min_cases,
                                    .most_in_input = MIN(ranges.max_cases, CASES_IN_INPUT),
                                    .format = gen_format(problem),
                                    .end = clock_seconds() + SECONDS};
    comparison.jury.checks_model = true;
    comparison.jury.forked = true;
    struct small_cases cases = {.problem = problem, .visit = collect, .context = &comparison};
    const bool fine = small_cases_visit(&cases, worker, error) &&
                      (!check->is_made || compare_rounds(&comparison, error));
    arena_free(&comparison.arena);
    buffer_free(&comparison.cases);
    buffer_free(&comparison.text);
    test_free(&comparison.test);
    return fine;
}

void model_check_write(FILE *to, const struct model_check *check) {
    if (check->is_made && check->compared == 0)
        report_line(to, "Model    was not checked against the rules: %s",
                    check->obstacle.status != SPG_OK ? check->obstacle.message
                                                     : "no small case is valid");
    else if (check->is_made)
        report_line(to,
                    "Model    agrees with the rules on %" PRIu64 " small case%s. The longest is %s",
                    check->compared, plural(check->compared), check->longest.text);
}
