/* Runs the solutions on the very texts that are packed, in their order, as the judge will. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

/* ---- The runs ---- */

/* One solution, on its way through the tests. */
struct trial {
    bool is_due; /* on the test at hand */
    bool failed; /* to be judged at all */
    spg_error error;
    struct phrase first_failure;
};

struct judging {
    const struct upload *upload;
    struct trial *trials;
    struct jury jury; /* with the judge's limit on output */
    struct test test;
};

static bool try_solution(const struct judging *judging, size_t index, spg_error *error) {
    const struct upload *upload = judging->upload;
    const struct test *test = &judging->test;
    struct spool output = {0};
    struct attempt attempt;
    bool is_spaced_right = true;
    bool ok = jury_attempt(&judging->jury, test, upload->jury->solutions[index].program, &output,
                           &attempt, error) &&
              (attempt.verdict != VERDICT_ACCEPTED ||
               compare_spacing(upload, test, &output, &is_spaced_right, error));
    spool_free(&output);
    if (!ok)
        return false;
    if (!is_spaced_right)
        attempt_reject(&attempt, VERDICT_WRONG,
                       "its words are right, but %s also wants the answer's lines and blanks",
                       upload->judge->name);
    struct score *score = &upload->scores[index];
    if (score->first_failure == VERDICT_ACCEPTED && attempt.verdict != VERDICT_ACCEPTED)
        judging->trials[index].first_failure = phrase("; %s: %s", test->name, attempt.reason);
    score_add(score, test->subtasks, &attempt);
    return true;
}

static void try_solutions(void *context, size_t begin, size_t end) {
    const struct judging *judging = context;
    for (size_t i = begin; i < end; i++) {
        struct trial *trial = &judging->trials[i];
        trial->failed = trial->is_due && !try_solution(judging, i, &trial->error);
    }
}

static bool needs_judging(const struct upload *upload, const struct solution *solution) {
    return !upload->request.solutions_were_judged ||
           (spacing_of(upload) != SPACING_FREE &&
            (solution->program != upload->jury->model || upload->jury->answers != NULL)) ||
           (upload->judge->sorts_solutions && solution->deserves != DESERVES_ACCEPTED);
}

static bool load_test(const struct upload *upload, const struct packed_test *packed,
                      struct test *test, spg_error *error) {
    test_free(test);
    *test = (struct test){.name = packed->name,
                          .subtasks = packed->subtasks & ~subtask_bit(0),
                          .answered_by = packed->answered_by};
    return spool_fill(&test->input, upload_read(upload, &packed->input, error), NULL, error) &&
           spool_fill(&test->answer, upload_read(upload, &packed->answer, error), NULL, error);
}

static bool judge_test(struct judging *judging, const struct packed_test *packed,
                       spg_error *error) {
    const struct upload *upload = judging->upload;
    const struct jury *jury = upload->jury;
    bool is_needed = false;
    for (size_t i = 0; i < jury->solution_count; i++) {
        judging->trials[i].is_due = needs_judging(upload, &jury->solutions[i]) &&
                                    score_needs_test(&upload->scores[i], &jury->solutions[i],
                                                     packed->subtasks & ~subtask_bit(0));
        is_needed |= judging->trials[i].is_due;
    }
    if (!is_needed)
        return true;
    if (!load_test(upload, packed, &judging->test, error))
        return false;
    pool_for(upload->worker, jury->solution_count, 1, try_solutions, judging);
    for (size_t i = 0; i < jury->solution_count; i++)
        if (judging->trials[i].failed) {
            *error = judging->trials[i].error;
            return false;
        }
    return true;
}

static bool check_deserved(const struct judging *judging, size_t index, spg_error *error) {
    const struct upload *upload = judging->upload;
    const struct solution *solution = &upload->jury->solutions[index];
    const struct score *score = &upload->scores[index];
    if (!needs_judging(upload, solution) || score_is_deserved(score, solution))
        return true;
    struct phrase result = judging->trials[index].first_failure;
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
    struct judging judging = {upload, calloc(count, sizeof *judging.trials), .jury = *upload->jury};
    if (upload->judge->least_output > 0)
        judging.jury.limits.output = output_limit(upload) * MIB;
    upload->scores = calloc(count, sizeof *upload->scores);
    bool ok = judging.trials != NULL && upload->scores != NULL;
    if (!ok)
        error_no_memory(error);
    for (size_t i = 0; ok && i < upload->test_count; i++)
        ok = judge_test(&judging, &upload->tests[i], error);
    for (size_t i = 0; ok && i < count; i++)
        ok = check_deserved(&judging, i, error);
    test_free(&judging.test);
    free(judging.trials);
    pack_check(upload, ok);
}
