/* Gives each listed solution what it deserves. Every verdict here comes from a real start. */
#include <inttypes.h>
#include <stdlib.h>

#include "jury/score.h"
#include "search/first.h"
#include "suite/draft.h"

enum { FAILURES_WANTED = 2, SHRINK_SECONDS = 20 };

/* A bit for each verdict by which the solution should fail somewhere in the subtask. */
static unsigned wanted_verdicts(const struct solution *solution, unsigned subtask) {
    switch (solution->deserves) {
    case DESERVES_ACCEPTED:
        return 0;
    case DESERVES_WRONG:
        return 1U << VERDICT_WRONG;
    case DESERVES_SLOW:
        return 1U << VERDICT_TOO_SLOW;
    case DESERVES_SUBTASKS:
        return (solution->subtasks & subtask_bit(subtask)) != 0 ? 0 : ANY_REJECTION;
    default:
        return ANY_REJECTION;
    }
}

static bool is_rejected(const struct standing *standing) {
    return standing->failed_tests > 0 || standing->is_over_limit;
}

struct phrase draft_list_alive(const struct draft *draft) {
    const struct jury *jury = draft->suite->jury;
    struct phrase names = {""};
    for (size_t i = 0; i < jury->solution_count; i++)
        if (wanted_verdicts(&jury->solutions[i], draft->space.subtask) != 0 &&
            !is_rejected(&draft->standings[i]))
            names = phrase("%s, %s", names.text, jury->solutions[i].name);
    return names;
}

/* ---- One solution on the tests of the subtask ---- */

struct judging {
    struct draft *draft;
    const struct solution *solution;
    struct standing *standing;
    struct jury jury;
    unsigned verdicts;        /* those to stop at */
    size_t start;             /* the first test to try */
    struct attempt *attempts; /* for each test */
    size_t count;             /* of the tests when it began */
};

/* `failure` may be NULL. */
static bool attempt_test(const struct judging *judging, const struct draft_test *stored,
                         struct attempt *attempt, struct failure *failure, spg_error *error) {
    const struct jury *jury = &judging->jury;
    struct buffer input = {0};
    struct buffer answer = {0};
    struct spool output = {0};
    struct test test = {0};
    bool ok = draft_read(judging->draft, stored, &input, &answer, error) &&
              test_start(&test, &judging->draft->space, &input, error) &&
              spool_write(&test.answer, answer.data, answer.size, error);
    test.cases = stored->cases;
    test.answered_by = jury_has_answers(jury) ? ANSWERED_BY_FILE : ANSWERED_BY_NOBODY;
    ok = ok && jury_attempt(jury, &test, judging->solution->program, &output, attempt, error) &&
         (failure == NULL || failure_record(failure, &test, &output, attempt, error));
    test_free(&test);
    spool_free(&output);
    buffer_free(&input);
    buffer_free(&answer);
    return ok;
}

/* A bad solution must fail a secret test. */
static bool takes_part(const struct judging *judging, const struct draft_test *test) {
    unsigned subtask = judging->draft->space.subtask;
    return (test->subtasks & subtask_bit(subtask)) != 0 &&
           (!test->is_sample || wanted_verdicts(judging->solution, subtask) == 0);
}

static bool judge_test(void *context, struct worker *worker, size_t index, bool *stops,
                       spg_error *error) {
    const struct judging *judging = context;
    const struct draft_test *test =
        draft_tests(judging->draft, &(size_t){0}) + judging->start + index;
    struct attempt *attempt = &judging->attempts[judging->start + index];
    if (!takes_part(judging, test))
        return true;
    if (worker == judging->draft->worker)
        progress_report(judging->draft->search.progress, index, 0);
    bool ok = attempt_test(judging, test, attempt, NULL, error);
    *stops = (judging->verdicts >> attempt->verdict & 1) != 0;
    return ok;
}

/* Goes on to the next test with one of the verdicts. *found is NULL if there is none. */
static bool judge_on(struct judging *judging, struct draft_test **found, spg_error *error) {
    struct draft *draft = judging->draft;
    struct draft_test *tests = draft_tests(draft, &(size_t){0});
    size_t left = judging->count - judging->start;
    size_t first = left;
    draft->activity = phrase("judging %s", judging->solution->name);
    bool ok = find_first(draft->worker, left, judge_test, judging, &first, error);
    *found = ok && first < left ? &tests[judging->start + first] : NULL;
    for (size_t end = judging->start + MIN(first + 1, left); judging->start < end;
         judging->start++) {
        struct standing *standing = judging->standing;
        standing->tests += takes_part(judging, &tests[judging->start]);
        standing->slowest =
            MAX(standing->slowest, attempt_seconds(&judging->attempts[judging->start]));
    }
    return ok;
}

/* ---- A solution that should pass ---- */

static bool blame(struct draft *draft, const struct solution *solution, const struct jury *jury,
                  struct failure *failure, spg_error *error) {
    struct suite_report *report = draft->report;
    report->failure = *failure;
    *failure = (struct failure){0};
    draft->activity = phrase("shrinking a failure of %s", solution->name);
    if (!failure_shrink(&report->failure, draft->worker, &draft->space, jury, solution->program,
                        SHRINK_SECONDS, draft->search.progress, error))
        return false;
    report->failed_name = solution->name;
    return error_set(error, SPG_BAD_INPUT,
                     "%s %s, but fails on a valid input%s; nothing was written", solution->name,
                     deserves_text(solution).text, draft_where(draft).text);
}

bool draft_blame_model(struct draft *draft, spg_error *error) {
    struct input_search *search = &draft->search;
    const struct jury *jury = draft->suite->jury;
    struct failure *last = &search->failures[MAX(search->failure_count, 1) - 1];
    if (!last->is_of_model || jury->solution_count == 0 ||
        jury->solutions[0].program != jury->model)
        return false;
    const spg_error cause = *error;
    blame(draft, &jury->solutions[0], jury, last, error);
    if (!draft->report->failure.repeats) {
        draft->report->failed_name = NULL;
        *error = cause;
    }
    return false;
}

static bool try_good(struct judging *judging, spg_error *error) {
    struct draft *draft = judging->draft;
    struct input_search *search = &draft->search;
    const struct solution *solution = judging->solution;
    struct draft_test *failed = NULL;
    judging->verdicts = ANY_REJECTION;
    if (!judge_on(judging, &failed, error))
        return false;
    if (failed != NULL) {
        struct failure failure = {0};
        const struct attempt first = judging->attempts[judging->start - 1];
        bool ok = attempt_test(judging, failed, &(struct attempt){0}, &failure, error);
        failure.attempt = first;
        ok = ok && blame(draft, solution, &draft->search_jury, &failure, error);
        failure_free(&failure);
        return ok;
    }
    if (solution->program == draft->search_jury.model && draft->search_jury.answers == NULL &&
        draft->search_jury.checker == NULL && draft->search_jury.interactor == NULL)
        return true;
    struct goal goal = {solution->program, ANY_REJECTION, .failures = 1};
    draft_set_goal(draft, &goal, 1.0 / 16, phrase("trying %s", solution->name));
    return input_search_run(search, error) &&
           (search->failure_count == 0 ||
            blame(draft, solution, &draft->search_jury, &search->failures[0], error));
}

/* ---- A solution that should fail ---- */

static void count_failure(struct judging *judging, const struct attempt *attempt) {
    struct standing *standing = judging->standing;
    standing->slowest = MAX(standing->slowest, attempt_seconds(attempt));
    standing->is_over_limit |= attempt->verdict == VERDICT_TOO_SLOW;
    if (attempt->verdict != VERDICT_TOO_SLOW) {
        standing->failed_tests++;
    } else if (attempt_is_twice_too_slow(attempt, &judging->jury)) {
        standing->failed_tests = FAILURES_WANTED;
        standing->is_twice_over = true;
    }
}

static bool add_failures(struct judging *judging, spg_error *error) {
    struct draft *draft = judging->draft;
    const struct input_search *search = &draft->search;
    for (unsigned i = 0; i < search->failure_count; i++) {
        const struct failure *failure = &search->failures[i];
        const struct phrase about =
            phrase("%s: %s", judging->solution->name, verdict_name(failure->attempt.verdict));
        const struct draft_test test = {
            .rank = RANK_NEEDED,
            .about = recipe_describe(&draft->space, &failure->extent, NO_FIELD, about.text),
            .cases = failure->cases};
        if (draft_find(draft, hash_bytes(failure->input.data, failure->input.size)) != NULL)
            continue;
        count_failure(judging, &failure->attempt);
        if (!draft_add(draft, test, &failure->input, &failure->expected, error))
            return false;
    }
    return true;
}

/* It starts from the test that the solution fails, if there is one, or else from its slowest. */
static bool search_for_failures(struct judging *judging, bool climbs, spg_error *error) {
    struct draft *draft = judging->draft;
    unsigned verdicts = judging->verdicts & (climbs ? ~0U : ~(1U << VERDICT_TOO_SLOW));
    bool can_climb = judging->jury.limits.cpu > 0 && (verdicts >> VERDICT_TOO_SLOW & 1) != 0;
    if (judging->standing->failed_tests >= (climbs ? 1 : FAILURES_WANTED) || verdicts == 0 ||
        (climbs && !can_climb))
        return true;
    struct goal goal = {judging->solution->program, verdicts, FAILURES_WANTED, .climbs = climbs};
    draft_set_goal(draft, &goal, climbs ? 0.5 : 2,
                   phrase("%s %s", climbs ? "slowing" : "trying", judging->solution->name));
    size_t start = 0;
    bool has_failed = false;
    for (size_t i = 0; i < judging->count && !has_failed; i++) {
        const struct attempt *attempt = &judging->attempts[i];
        has_failed = !climbs && (verdicts >> attempt->verdict & 1) != 0;
        if (has_failed || attempt_seconds(attempt) > attempt_seconds(&judging->attempts[start]))
            start = i;
    }
    bool ok = (!(climbs || has_failed) ||
               draft_start_from(draft, draft_tests(draft, &(size_t){0}) + start, error)) &&
              input_search_run(&draft->search, error);
    judging->standing->inputs += draft->search.coverage.inputs;
    return ok && add_failures(judging, error);
}

static bool try_bad(struct judging *judging, spg_error *error) {
    struct standing *standing = judging->standing;
    judging->jury.limits.cpu_stop = 2 * judging->jury.limits.cpu;
    while (standing->failed_tests < FAILURES_WANTED && judging->start < judging->count) {
        struct draft_test *failed = NULL;
        if (!judge_on(judging, &failed, error))
            return false;
        if (failed != NULL) {
            failed->rank = RANK_NEEDED;
            count_failure(judging, &judging->attempts[judging->start - 1]);
        }
    }
    bool seems_slow = standing->slowest > judging->jury.limits.cpu / 4;
    return search_for_failures(judging, seems_slow, error) &&
           search_for_failures(judging, !seems_slow, error);
}

/* Says how a bad solution has done: in the whole suite, or for a partial one in this subtask. */
static bool report_standing(struct draft *draft, const struct solution *solution,
                            const struct standing *standing, struct phrase where,
                            spg_error *error) {
    struct suite_report *report = draft->report;
    double limit = draft->suite->jury->limits.cpu;
    const struct phrase slowest = phrase("; its slowest run took %s of %s",
                                         time_text(standing->slowest).text, time_text(limit).text);
    bool is_timed = solution->deserves != DESERVES_WRONG && limit > 0;
    draft->survivors += !is_rejected(standing);
    if (!is_rejected(standing))
        return add_line(&report->warnings,
                        phrase("%s %s, but that was not seen%s on %" PRIu64
                               " tests, nor on %" PRIu64 " further inputs%s.",
                               solution->name, deserves_text(solution).text, where.text,
                               standing->tests, standing->inputs, is_timed ? slowest.text : ""),
                        error);
    if (standing->failed_tests == 0)
        return add_line(&report->warnings,
                        phrase("%s is too slow%s, but by less than twice the limit%s.",
                               solution->name, where.text, slowest.text),
                        error);
    const char *how = standing->is_twice_over       ? "takes twice the time limit"
                      : standing->failed_tests == 1 ? "fails one test"
                                                    : "fails at least two tests";
    return add_line(&report->notes, phrase("%s %s%s.", solution->name, how, where.text), error);
}

/* ---- All of them ---- */

static bool try_solution(struct draft *draft, size_t index, spg_error *error) {
    const struct solution *solution = &draft->suite->jury->solutions[index];
    struct judging judging = {draft, solution, &draft->standings[index], *draft->suite->jury,
                              .verdicts = wanted_verdicts(solution, draft->space.subtask)};
    draft_tests(draft, &judging.count);
    judging.attempts = calloc(judging.count, sizeof *judging.attempts);
    if (judging.attempts == NULL)
        return error_no_memory(error);
    bool is_bad = judging.verdicts != 0;
    bool ok = is_bad ? try_bad(&judging, error) : try_good(&judging, error);
    free(judging.attempts);
    return ok && (!is_bad || solution->deserves != DESERVES_SUBTASKS ||
                  report_standing(draft, solution, judging.standing, draft_where(draft), error));
}

/* The bad ones come first, since the good ones must pass the tests that those add. */
bool draft_try_solutions(struct draft *draft, spg_error *error) {
    const struct jury *jury = draft->suite->jury;
    for (size_t i = 0; i < jury->solution_count; i++)
        if (jury->solutions[i].deserves == DESERVES_SUBTASKS)
            draft->standings[i] = (struct standing){0};
    for (int is_good = 0; is_good < 2; is_good++)
        for (size_t i = 0; i < jury->solution_count; i++)
            if ((wanted_verdicts(&jury->solutions[i], draft->space.subtask) == 0) == is_good &&
                !try_solution(draft, i, error))
                return false;
    return true;
}

/* In one subtask alone, a wrong or slow solution may well pass. */
bool draft_check_survivors(struct draft *draft, spg_error *error) {
    const struct jury *jury = draft->suite->jury;
    size_t in_subtasks = draft->survivors;
    for (size_t i = 0; i < jury->solution_count; i++) {
        const struct solution *solution = &jury->solutions[i];
        if (solution->deserves != DESERVES_ACCEPTED && solution->deserves != DESERVES_SUBTASKS &&
            !report_standing(draft, solution, &draft->standings[i], phrase("%s", ""), error))
            return false;
    }
    size_t survivors = draft->suite->limits.subtask != 0 ? in_subtasks : draft->survivors;
    return survivors == 0 ||
           error_set(error, SPG_BAD_INPUT,
                     "not every solution gets what it deserves, so nothing was written; add a test "
                     "or a generator that rejects it, or raise --effort");
}
