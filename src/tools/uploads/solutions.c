/* Runs the solutions on the very texts that are packed, and counts the verdicts in their order, as
 * the judge will. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "engine/queue.h"
#include "uploads/judge.h"

/* ---- A judge's stricter comparison, of two texts that have the same words ---- */

static int peek_character(struct stream *text) {
    return text->next < text->end || stream_peek(text, 1) > 0 ? (unsigned char)*text->next : EOF;
}

/* Sets `gap` to what counts of the white space that comes next, and passes over the word after it.
 */
static bool read_gap(struct stream *text, enum spacing spacing, struct buffer *gap,
                     spg_error *error) {
    size_t line_start = gap->size = 0;
    int next;
    for (; (next = peek_character(text)) != EOF && isspace(next); stream_skip(text, 1)) {
        if (next == '\n' && spacing == SPACING_WITHIN_LINES)
            gap->size = line_start++;
        const bool counts = spacing != SPACING_LINES || (next == '\n' && gap->size == 0);
        if (counts && !buffer_append(gap, text->next, 1, error))
            return false;
    }
    if (next == EOF)
        gap->size = 0;
    while ((next = peek_character(text)) != EOF && !isspace(next))
        stream_skip(text, 1);
    return stream_check(text, error);
}

static bool compare_gaps(enum spacing spacing, const struct spool *output,
                         const struct spool *answer, bool *same, spg_error *error) {
    struct stream *found = spool_read_all(output, error);
    struct stream *right = found != NULL ? spool_read_all(answer, error) : NULL;
    struct buffer a = {0};
    struct buffer b = {0};
    bool ok = right != NULL;
    for (bool is_first = true; ok && *same && peek_character(right) != EOF; is_first = false) {
        ok = read_gap(found, spacing, &a, error) && read_gap(right, spacing, &b, error);
        *same = (is_first && spacing == SPACING_LINES) ||
                (a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0));
    }
    buffer_free(&a);
    buffer_free(&b);
    stream_close(found);
    stream_close(right);
    return ok;
}

static enum spacing spacing_of(const struct upload *upload) {
    return upload->has_checker ? SPACING_FREE : upload->judge->spacing;
}

/* Clears *same if they differ. Most outputs are right to the byte, which is far quicker to see. */
static bool compare_spacing(const struct upload *upload, const struct test *test,
                            const struct spool *output, bool *same, spg_error *error) {
    struct jury exact = *upload->jury;
    exact.compare.exact_blanks = true;
    struct attempt attempt;
    return spacing_of(upload) == SPACING_FREE ||
           (jury_judge(&exact, test, spool_read_all(output, error), &attempt, error) &&
            (attempt.verdict == VERDICT_ACCEPTED ||
             compare_gaps(spacing_of(upload), output, &test->answer, same, error)));
}

/* ---- The runs. Each unit of a queue is one solution on one test, and its text the attempt. ----
 */

struct judging {
    const struct upload *upload;
    struct jury jury;             /* with the judge's limit on output */
    struct phrase *first_failure; /* by solution */
    pthread_mutex_t lock;         /* for the scores */
};

static const struct upload_test *test_of(const struct judging *judging, const struct unit *unit) {
    return &judging->upload->tests[unit->number / judging->jury.solution_count];
}

static size_t solution_of(const struct judging *judging, const struct unit *unit) {
    return unit->number % judging->jury.solution_count;
}

static bool needs_judging(const struct upload *upload, const struct solution *solution) {
    return !upload->request.solutions_were_judged ||
           (spacing_of(upload) != SPACING_FREE &&
            (solution->program != upload->jury->model || upload->jury->answers != NULL)) ||
           (upload->judge->sorts_solutions && solution->deserves != DESERVES_ACCEPTED);
}

static bool is_needed(struct judging *judging, const struct unit *unit) {
    const size_t index = solution_of(judging, unit);
    const struct solution *solution = &judging->jury.solutions[index];
    const subtask_set subtasks = test_of(judging, unit)->subtasks & ~subtask_bit(0);
    pthread_mutex_lock(&judging->lock);
    const bool needs_test = score_needs_test(&judging->upload->scores[index], solution, subtasks);
    pthread_mutex_unlock(&judging->lock);
    return needs_test && needs_judging(judging->upload, solution);
}

static bool try_solution(void *context, struct unit *unit, spg_error *error) {
    struct judging *judging = context;
    if (!is_needed(judging, unit))
        return true;
    const struct upload *upload = judging->upload;
    const struct upload_test *packed = test_of(judging, unit);
    struct program *program = judging->jury.solutions[solution_of(judging, unit)].program;
    struct test test = {.name = packed->name, .answered_by = packed->answered_by};
    struct spool output = {0};
    struct attempt attempt;
    bool is_spaced_right = true;
    bool ok = spool_fill(&test.input, upload_read(upload, &packed->input, error), NULL, error) &&
              spool_fill(&test.answer, upload_read(upload, &packed->answer, error), NULL, error) &&
              jury_attempt(&judging->jury, &test, program, &output, &attempt, error) &&
              (attempt.verdict != VERDICT_ACCEPTED ||
               compare_spacing(upload, &test, &output, &is_spaced_right, error));
    spool_free(&output);
    test_free(&test);
    if (!is_spaced_right)
        attempt_reject(&attempt, VERDICT_WRONG,
                       "its words are right, but %s also wants the answer's lines and blanks",
                       upload->judge->name);
    return ok && buffer_append(unit->text, &attempt, sizeof attempt, error);
}

/* An attempt that an earlier test has made needless is dropped, so that the scores are the same on
 * any number of threads. */
static bool count_attempt(void *context, const struct unit *unit, spg_error *error) {
    (void)error;
    struct judging *judging = context;
    if (unit->text->size == 0 || !is_needed(judging, unit))
        return true;
    const struct attempt *attempt = (const void *)unit->text->data;
    const struct upload_test *test = test_of(judging, unit);
    const size_t index = solution_of(judging, unit);
    struct score *score = &judging->upload->scores[index];
    if (score->first_failure == VERDICT_ACCEPTED && attempt->verdict != VERDICT_ACCEPTED)
        judging->first_failure[index] = phrase("; %s: %s", test->name, attempt->reason);
    pthread_mutex_lock(&judging->lock);
    score_add(score, test->subtasks & ~subtask_bit(0), attempt);
    pthread_mutex_unlock(&judging->lock);
    return true;
}

static bool check_deserved(const struct judging *judging, size_t index, spg_error *error) {
    const struct upload *upload = judging->upload;
    const struct solution *solution = &upload->jury->solutions[index];
    const struct score *score = &upload->scores[index];
    if (!needs_judging(upload, solution) || score_is_deserved(score, solution))
        return true;
    struct phrase result = judging->first_failure[index];
    if (score->first_failure == VERDICT_ACCEPTED)
        result = phrase(", but passes every test");
    else if (solution->deserves == DESERVES_SUBTASKS)
        result = phrase(", but passes %s%s", subtasks_text(score_passed(score)).text, result.text);
    return error_set(error, SPG_BAD_INPUT, "no upload was written: %s %s%s", solution->name,
                     deserves_text(solution).text, result.text);
}

void judge_solutions(struct upload *upload) {
    const size_t count = upload->jury->solution_count;
    if (upload->failed || count == 0)
        return;
    spg_error *error = &upload->error;
    struct judging judging = {upload, *upload->jury, calloc(count, sizeof(struct phrase)),
                              PTHREAD_MUTEX_INITIALIZER};
    const struct queue_job job = {upload->test_count * count, .work = try_solution,
                                  .deliver = count_attempt, .context = &judging};
    if (upload->judge->least_output > 0)
        judging.jury.limits.output = output_limit(upload) * MIB;
    upload->scores = calloc(count, sizeof *upload->scores);
    bool ok = judging.first_failure != NULL && upload->scores != NULL;
    if (!ok)
        error_no_memory(error);
    ok = ok && queue_run(upload->worker, &job, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = check_deserved(&judging, i, error);
    free(judging.first_failure);
    pack_check(upload, ok);
}
