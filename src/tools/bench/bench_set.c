#include "bench/bench_set.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "sets/pairs.h"
#include "sets/walk.h"

/* For the submissions from which a package's time limit follows. */
enum { UNKNOWN_LIMIT_SECONDS = 60 };

/* A `slow` solution may go on for so many times the limit, to show how far it is from passing. */
enum { SLOW_TIME_FACTOR = 2 };

enum round { ROUND_ALL, ROUND_ACCEPTED, ROUND_OTHERS };

struct judging {
    struct bench_set *bench;
    struct pairs pairs;
    enum round round;

    pthread_mutex_t lock; /* for the results, the progress, the arena, and these: */
    struct grade *grades;
    bool any_answer; /* that is not empty */
};

/* Whether verdicts follow the package's groups, and not the order of the tests. */
static bool is_graded(const struct bench_set *bench) {
    return bench->package.root != NULL && bench->jury.package_rules != NULL &&
           bench->package.test_count == bench->set->test_count;
}

static struct grading grade_entry(const struct judging *judging, size_t entry) {
    const struct set_result *result = &judging->bench->results[entry];
    const struct grading grading = {(const struct attempt *const *)result->attempts,
                                    result->reached, judging->grades};
    package_grade(&judging->bench->package, &grading);
    return grading;
}

/* ---- One test ---- */

static bool is_needed(const struct judging *judging, size_t entry, size_t test) {
    const struct bench_set *bench = judging->bench;
    const struct solution *solution = &bench->jury.solutions[entry];
    const struct set_result *result = &bench->results[entry];
    bool is_accepted = solution->deserves == DESERVES_ACCEPTED && !solution->is_solver;
    if (!program_is_ready(solution->program) ||
        (judging->round != ROUND_ALL && is_accepted != (judging->round == ROUND_ACCEPTED)))
        return false;
    if (bench->runs_all || package_has_requirements(&bench->package, solution))
        return true;
    if (is_graded(bench))
        return result->reached[test];
    return score_needs_test(&result->score, solution, bench->tests[test].subtasks) ||
           (bench->package.has_points && result->reached[test]);
}

static bool show_progress(void *context) {
    struct judging *judging = context;
    const struct bench_progress *progress = &judging->bench->progress;
    pthread_mutex_lock(&judging->lock);
    progress_report(progress->callback, progress->done, progress->total);
    pthread_mutex_unlock(&judging->lock);
    return true;
}

/* Kattis's tools give a submission that is to fail in another way a margin of time to do so. */
static struct jury jury_for(const struct bench_set *bench, const struct solution *solution) {
    struct jury jury = bench->jury;
    bool fails_otherwise =
        solution->deserves == DESERVES_WRONG || solution->deserves == DESERVES_CRASH;
    if (is_graded(bench) && fails_otherwise)
        jury.limits.cpu *= MAX(bench->package.time_margin, 1);
    if (!is_graded(bench) && solution->deserves == DESERVES_SLOW)
        jury.limits.cpu_stop = SLOW_TIME_FACTOR * jury.limits.cpu;
    if (is_graded(bench) && solution->deserves == DESERVES_SLOW)
        jury.limits.cpu_stop = jury.limits.cpu;
    return jury;
}

static bool run_entry(const struct bench_set *bench, const struct test *test,
                      const struct solution *solution, struct attempt *kept, spg_error *error) {
    const struct jury jury = jury_for(bench, solution);
    struct spool output = {0};
    bool ok = true;
    for (size_t run = 0; ok && run < MAX(bench->runs, 1) && kept->verdict == VERDICT_ACCEPTED;
         run++) {
        struct attempt attempt;
        ok = jury_attempt(&jury, test, solution->program, &output, &attempt, error);
        if (ok && (run == 0 || attempt.verdict != VERDICT_ACCEPTED ||
                   attempt_seconds(&attempt) < attempt_seconds(kept)))
            *kept = attempt;
    }
    spool_free(&output);
    return ok || error_add_place(error, test->name);
}

static bool record(struct judging *judging, size_t entry, size_t test,
                   const struct attempt *attempt, spg_error *error) {
    struct bench_set *bench = judging->bench;
    struct set_result *result = &bench->results[entry];
    result->attempts[test] = arena_copy(&bench->arena, attempt, sizeof *attempt, error);
    score_add(&result->score, bench->tests[test].subtasks, attempt);
    if (bench->package.root != NULL && attempt->verdict != VERDICT_ACCEPTED)
        grade_entry(judging, entry);
    return result->attempts[test] != NULL;
}

static bool run_entries(struct judging *judging, const struct test *test, size_t index,
                        spg_error *error) {
    struct bench_set *bench = judging->bench;
    bool ok = true;
    pthread_mutex_lock(&judging->lock);
    judging->any_answer |= test->answer.size > 0 || test->answered_by != ANSWERED_BY_MODEL;
    for (size_t entry = 0; ok && entry < bench->count; entry++, bench->progress.done++) {
        if (!is_needed(judging, entry, index))
            continue;
        struct attempt attempt = {0};
        bench->progress.entry = bench->entries[entry].name;
        bench->progress.input = test->name;
        progress_report(bench->progress.callback, bench->progress.done, bench->progress.total);
        pthread_mutex_unlock(&judging->lock);
        ok = run_entry(bench, test, &bench->jury.solutions[entry], &attempt, error);
        pthread_mutex_lock(&judging->lock);
        ok = ok && record(judging, entry, index, &attempt, error);
    }
    pthread_mutex_unlock(&judging->lock);
    return ok;
}

/* A solver is judged by the game or the reference alone. Otherwise an answer file must be right,
 * and the model is not asked if it is about to be judged by that file. */
static bool read_test(const struct judging *judging, const struct visit *visit, struct test *test,
                      spg_error *error) {
    const struct bench_set *bench = judging->bench;
    const struct pair *pair = pairs_of(&judging->pairs, visit->test).items;
    struct jury jury = bench->jury;
    struct stream *file = NULL;
    if ((jury.answers == NULL || bench->is_listed) && jury.model_kind == MODEL_LISTED &&
        !pair_open_answer(pair, bench->set, &file, NULL, error)) {
        stream_close(visit->input);
        return false;
    }
    jury.model = file != NULL && bench->is_listed && jury.answers == NULL ? NULL : jury.model;
    /* What a solution deserves in a subtask holds only within the limits of that subtask. */
    bool validates = bench->is_listed && jury.problem->subtask_count > 0;
    unsigned flags = READ_KEEP | READ_SUBTASKS | (validates ? READ_VALIDATE : 0);
    bool ok = jury_read(&jury, visit->worker, test, visit->input, flags, error) &&
              (test->cases > 0 ||
               error_set(error, SPG_BAD_INPUT, "%s: found no cases, expected a test", test->name));
    if (ok && file != NULL)
        return jury_take_answer_file(&jury, test, file, pair->path, error);
    stream_close(file);
    return ok && (test->rules == NULL || test->answered_by != ANSWERED_BY_NOBODY ||
                  jury.interactor != NULL ||
                  error_set(error, SPG_BAD_INPUT, "%s has no answer file", test->name));
}

static int compare_tests(const void *member, const void *test) {
    const struct member *other = ((const struct bench_test *)test)->member;
    return ((const struct member *)member > other) - ((const struct member *)member < other);
}

static bool run_test(void *context, const struct visit *visit, spg_error *error) {
    struct judging *judging = context;
    struct bench_set *bench = judging->bench;
    struct bench_test *listed =
        bsearch(visit->test, bench->tests, bench->set->test_count, sizeof *listed, compare_tests);
    assert(listed != NULL);
    struct test test = {.name = visit->test->path,
                        .rules = package_rules(&bench->package, visit->test)};
    bool ok = read_test(judging, visit, &test, error);
    listed->subtasks = test.subtasks;
    ok = ok && run_entries(judging, &test, (size_t)(listed - bench->tests), error);
    test_free(&test);
    return ok;
}

/* ---- Before and after the runs ---- */

static bool make_room(struct judging *judging, spg_error *error) {
    struct bench_set *bench = judging->bench;
    struct arena *arena = &bench->arena;
    const struct set *set = bench->set;
    size_t parts = MAX(package_group_count(&bench->package), MAX_SUBTASKS) + 1;
    bench->tests = arena_zeroed(arena, set->test_count, sizeof *bench->tests, error);
    bench->parts = arena_zeroed(arena, parts, sizeof *bench->parts, error);
    bench->results = arena_zeroed(arena, bench->count, sizeof *bench->results, error);
    judging->grades = arena_zeroed(arena, parts, sizeof *judging->grades, error);
    if (bench->tests == NULL || bench->parts == NULL || bench->results == NULL ||
        judging->grades == NULL)
        return false;
    for (size_t i = 0, test = 0; i < set->member_count; i++)
        if (set->members[i].role == MEMBER_TEST)
            bench->tests[test++].member = &set->members[i];
    for (size_t i = 0; i < bench->count; i++) {
        struct set_result *result = &bench->results[i];
        result->attempts =
            (struct attempt **)arena_zeroed(arena, set->test_count, sizeof(void *), error);
        result->reached = arena_zeroed(arena, set->test_count, sizeof(bool), error);
        result->points = arena_zeroed(arena, parts, sizeof(double), error);
        if (result->attempts == NULL || result->reached == NULL || result->points == NULL)
            return false;
        if (bench->package.root != NULL)
            grade_entry(judging, i);
    }
    return true;
}

static bool has_groups_for_points(const struct bench_set *bench) {
    return bench->package.has_points && bench->jury.problem->subtask_count == 0;
}

/* Call it before any run, while the grades are those of a submission that passes every test. */
static void list_groups(const struct judging *judging) {
    struct bench_set *bench = judging->bench;
    const struct package *package = &bench->package;
    for (size_t i = 1; i <= package_group_count(package); i++) {
        const struct package_group *group =
            package_group_at(package, i % package_group_count(package));
        if (group->parent != NULL && strcmp(group->parent->name, "secret/") != 0)
            continue;
        struct bench_part *part = &bench->parts[bench->part_count++];
        *part = (struct bench_part){
            .number = group->index,
            .name = phrase("%.*s", (int)strlen(group->name) - 1, group->name),
            .points = isfinite(group->max_score) ? group->max_score
                                                 : judging->grades[group->index].points};
        for (size_t test = 0; test < package->test_count; test++)
            part->tests +=
                strncmp(package->tests[test].name, group->name, strlen(group->name)) == 0;
    }
}

static void list_subtasks(struct bench_set *bench) {
    const struct problem *problem = bench->jury.problem;
    struct bench_part *whole = &bench->parts[problem->subtask_count];
    for (unsigned subtask = 1; subtask <= problem->subtask_count; subtask++) {
        struct bench_part *part = &bench->parts[subtask - 1];
        *part = (struct bench_part){subtask, phrase("subtask %u", subtask),
                                    .points = (double)problem->subtasks[subtask - 1].points};
        for (size_t test = 0; test < bench->set->test_count; test++)
            part->tests += (bench->tests[test].subtasks & subtask_bit(subtask)) != 0;
        whole->points += part->points;
        bench->part_count = subtask + 1;
    }
}

static void sum_up(const struct judging *judging, size_t entry) {
    struct bench_set *bench = judging->bench;
    const struct solution *solution = &bench->jury.solutions[entry];
    struct set_result *result = &bench->results[entry];
    struct attempt *const *attempts = result->attempts;
    size_t *first = &result->first_failed;
    while (*first < bench->set->test_count &&
           (attempts[*first] == NULL || attempts[*first]->verdict == VERDICT_ACCEPTED))
        ++*first;
    result->verdict =
        *first < bench->set->test_count ? attempts[*first]->verdict : VERDICT_ACCEPTED;
    result->is_deserved = score_is_deserved(&result->score, solution);
    const struct grading grading =
        bench->package.root != NULL ? grade_entry(judging, entry) : (struct grading){0};
    for (size_t i = 0; i < bench->part_count; i++)
        result->points[i] = has_groups_for_points(bench)
                                ? judging->grades[bench->parts[i].number].points
                                : score_points(&result->score, bench->jury.problem,
                                               (unsigned)bench->parts[i].number);
    if (is_graded(bench)) {
        double best = bench->part_count > 0 ? bench->parts[bench->part_count - 1].points : 0;
        result->verdict = judging->grades[0].verdict;
        if (!solution->is_solver)
            result->is_deserved = package_is_deserved(&bench->package, solution, &grading, best);
    }
    result->is_deserved &= program_is_ready(solution->program);
    bench->not_run += !program_is_ready(solution->program);
    bench->failures += !result->is_deserved;
}

/* A package's limit leaves its submissions a wide margin, so its tests can run side by side. */
static bool run_round(struct judging *judging, struct worker *worker, enum round round,
                      spg_error *error) {
    const struct walk walk = {.visit = run_test,
                              .one_at_a_time =
                                  !(is_graded(judging->bench) && judging->bench->is_listed),
                              .context = judging};
    judging->round = round;
    return set_walk(worker, judging->bench->set, &walk, error);
}

static void set_time_limit(struct bench_set *bench, double seconds) {
    struct process_limits *limits = &bench->jury.limits;
    uint64_t output = limits->output;
    *limits = process_judge_limits(seconds, limits->memory);
    limits->output = output;
}

static bool run_rounds(struct judging *judging, struct worker *worker, spg_error *error) {
    struct bench_set *bench = judging->bench;
    for (size_t i = 0; i < bench->count; i++) {
        const struct solution *solution = &bench->jury.solutions[i];
        bench->infers_time |= is_graded(bench) && bench->jury.limits.per_mb > 0 &&
                              solution->deserves == DESERVES_ACCEPTED && !solution->is_solver &&
                              program_is_ready(solution->program);
    }
    bench->progress.total = bench->set->test_count * bench->count * (bench->infers_time ? 2 : 1);
    if (!bench->infers_time)
        return run_round(judging, worker, ROUND_ALL, error);
    set_time_limit(bench, UNKNOWN_LIMIT_SECONDS);
    if (!run_round(judging, worker, ROUND_ACCEPTED, error))
        return false;
    double slowest = 0;
    for (size_t i = 0; i < bench->count; i++)
        if (bench->results[i].score.counts[VERDICT_TOO_SLOW] == 0)
            slowest = MAX(slowest, bench->results[i].score.slowest);
    set_time_limit(bench, package_time_limit(&bench->package, slowest));
    return run_round(judging, worker, ROUND_OTHERS, error);
}

bool bench_set_run(struct bench_set *bench, struct worker *worker, spg_error *error) {
    struct judging judging = {.bench = bench, .lock = PTHREAD_MUTEX_INITIALIZER};
    bench->jury.still_wanted = show_progress;
    bench->jury.context = &judging;
    bench->progress.entry = "the jury";
    bench->progress.input = "the tests";
    bool ok = package_open_set(&bench->package, worker, bench->set, &bench->jury, error) &&
              make_room(&judging, error) && pairs_make(&judging.pairs, bench->set, error);
    if (ok && has_groups_for_points(bench))
        list_groups(&judging);
    ok = ok && run_rounds(&judging, worker, error) &&
         (judging.any_answer || jury_allow_no_answers(&bench->jury, error));
    if (ok)
        list_subtasks(bench);
    for (size_t i = 0; ok && i < bench->count; i++)
        sum_up(&judging, i);
    pairs_free(&judging.pairs);
    return ok;
}

void bench_set_free(struct bench_set *bench) {
    package_close(&bench->package);
    arena_free(&bench->arena);
}
