#include "stats/stats.h"

#include <inttypes.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "io/decode.h"
#include "report/text.h"
#include "stats/collector.h"

bool stats_start(struct stats *stats, struct worker *worker, const struct jury *jury,
                 unsigned only_subtask, spg_error *error) {
    const struct problem *problem = jury->problem;
    *stats = (struct stats){.jury = jury, .only_subtask = only_subtask};
    if (!measures_start(&stats->measures, problem, error))
        return false;
    stats->groups = allocate_zeroed(problem->subtask_count + 1, sizeof *stats->groups, error);
    bool ok = stats->groups != NULL;
    for (unsigned subtask = 0; ok && subtask <= problem->subtask_count; subtask++)
        ok = goals_find(&stats->groups[subtask].goals, worker, &stats->measures, subtask, error);
    return ok;
}

void stats_free(struct stats *stats) {
    for (unsigned i = 0; stats->groups != NULL && i <= stats->measures.problem->subtask_count; i++)
        goals_free(&stats->groups[i].goals);
    free(stats->groups);
    measures_free(&stats->measures);
    buffer_free(&stats->tests);
    word_list_free(&stats->weaknesses);
    word_list_free(&stats->identical);
}

/* Whether the figures alone cannot tell that a test is valid, or which subtasks it is in. */
static bool needs_jury(const struct stats *stats, unsigned subtask) {
    const struct problem *problem = stats->measures.problem;
    const struct limit_set *limits = problem_limits(problem, subtask);
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count; limit++)
        if (!limit->is_range && limit->kind != LIMIT_SUM)
            return true;
    return stats->jury->validator_count > 0 || (subtask == 0 && problem->subtask_count > 0);
}

/* Whether a test's figures keep those of the limits that they can speak for. *others is the number
 * of the rest. */
static bool figures_keep(const struct measures *measures, const struct limit_set *limits,
                         const struct tally *tally, unsigned *others) {
    bool keeps = true;
    *others = 0;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count;
         limit++) {
        const struct measured_limit *sum =
            limit->kind == LIMIT_SUM ? measures_find(measures, limit) : NULL;
        if (sum != NULL && !limit->may_fall && limit_number(limit) < INT64_MAX) {
            keeps &= tally->largest_sums[sum->slot] <= limit_number(limit);
        } else if (limit->is_range && limit->field != measures->problem->format.count_field) {
            const struct value_range seen = tally->fields[limit->field];
            const struct bounds allowed = limits->bounds[limit->field];
            keeps &= !seen.any || (seen.low >= allowed.low && seen.high <= allowed.high);
        } else {
            ++*others;
        }
    }
    return keeps;
}

/* The subtasks of a test that is valid, if its figures settle them all; otherwise 0. The jury then
 * reads it once, and not once for each subtask. */
static subtask_set subtasks_by_figures(const struct stats *stats, const struct tally *tally) {
    const struct problem *problem = stats->measures.problem;
    subtask_set subtasks = 0;
    unsigned shared = 0;
    figures_keep(&stats->measures, problem->limits, tally, &shared);
    for (unsigned subtask = 1, others = 0; subtask <= problem->subtask_count; subtask++) {
        if (!figures_keep(&stats->measures, problem_limits(problem, subtask), tally, &others))
            continue;
        if (others != shared || stats->jury->validator_count > 0)
            return 0;
        subtasks |= subtask_bit(subtask);
    }
    return subtasks;
}

/* The figures are of a test that is well formed, so any fault that the jury finds is in its values.
 */
static bool ask_jury(const struct stats *stats, struct worker *worker, struct test *test,
                     struct test_figures *figures, spg_error *error) {
    const struct jury *jury = stats->jury;
    const bool is_loose = figures->subtask == 0 && jury->problem->subtask_count > 0;
    const subtask_set known = is_loose ? subtasks_by_figures(stats, &figures->tally) : 0;
    const bool is_valid = is_loose && known == 0
                              ? jury_find_subtasks(jury, worker, test, error)
                              : jury_validate(jury, worker, test, figures->subtask, error);
    figures->subtasks |= is_valid ? known | test->subtasks : test->subtasks;
    if (!is_valid)
        figures->fault = *error;
    return is_valid || error->status == SPG_BAD_INPUT;
}

static bool count_text(const struct stats *stats, const struct visit *visit, struct stream *text,
                       const char *name, struct tally *tally, spg_error *error) {
    struct stats_collector *collector =
        text != NULL
            ? stats_collector_create(&stats->measures, engine_threads(visit->worker), error)
            : NULL;
    if (collector == NULL) {
        stream_close(text);
        return false;
    }
    struct run run = stats_collector_run(collector);
    struct run_totals totals;
    run.progress = visit->progress;
    const bool ok = run_input(visit->worker, &run, text, name, &totals, error);
    stats_collector_tally(collector, tally);
    stats_collector_free(collector);
    return ok;
}

bool stats_read(const struct stats *stats, const struct visit *visit, const char *name,
                struct test_figures *figures, spg_error *error) {
    figures->subtasks = figures->subtask > 0 ? subtask_bit(figures->subtask) : 0;
    if (!needs_jury(stats, figures->subtask))
        return count_text(stats, visit, visit->input, name, &figures->tally, error);
    struct test test = {.name = name};
    struct stream *text = decode_text(visit->input, 1, error);
    if (text != NULL)
        decode_skip_mark(text);
    const bool ok = stream_copy(text, name, spool_sink(&test.input), error) &&
                    count_text(stats, visit, spool_read_all(&test.input, error), name,
                               &figures->tally, error) &&
                    ask_jury(stats, visit->worker, &test, figures, error);
    test_free(&test);
    return ok;
}

bool stats_add(struct stats *stats, const struct member *test, const struct test_figures *figures,
               spg_error *error) {
    for (unsigned subtask = 0; subtask <= stats->measures.problem->subtask_count; subtask++)
        if (subtask == 0 || (figures->subtasks & subtask_bit(subtask)) != 0)
            tally_add(&stats->groups[subtask].tally, &figures->tally);
    stats->held_to_subtasks += figures->subtask > 0;
    stats->checked |= needs_jury(stats, figures->subtask) ? CHECKED_VALIDITY : 0;
    if (figures->fault.status != SPG_OK && stats->invalid_tests++ == 0)
        stats->first_fault = figures->fault;
    const struct counted_test counted = {test, figures->subtasks, figures->tally.fingerprint};
    return buffer_append(&stats->tests, &counted, sizeof counted, error);
}

bool stats_add_weakness(struct stats *stats, unsigned subtask, spg_error *error, const char *format,
                        ...) {
    char text[2 * PATH_MAX];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(text, sizeof text, format, values);
    va_end(values);
    return word_list_add(&stats->weaknesses, error, "%s%s",
                         subtask > 0 ? phrase("subtask %u: ", subtask).text : "", text);
}

/* The problem's own limits judge the set unless all its tests are held to subtasks. */
static bool is_judged(const struct stats *stats, unsigned subtask) {
    if (subtask == 0)
        return stats->held_to_subtasks < stats->groups[0].tally.tests;
    return stats->groups[0].tally.tests > 0 &&
           (stats->only_subtask == 0 || stats->only_subtask == subtask);
}

bool stats_conclude(struct stats *stats, struct worker *worker, const struct set *set,
                    spg_error *error) {
    const struct problem *problem = stats->measures.problem;
    const uint64_t invalid = stats->invalid_tests;
    if (invalid > 0 &&
        !stats_add_weakness(stats, 0, error, "%" PRIu64 " test%s not valid: %s", invalid,
                            invalid == 1 ? " is" : "s are", stats->first_fault.message))
        return false;
    for (unsigned subtask = 0; subtask <= problem->subtask_count; subtask++)
        if (is_judged(stats, subtask) && !stats_find_weaknesses(stats, worker, subtask, error))
            return false;
    return (problem_has_winners(problem) || stats_find_alike_answers(stats, set, error)) &&
           stats_find_identical_tests(stats, error);
}
