#include <inttypes.h>
#include <stdlib.h>

#include "suite/draft.h"

enum {
    USUAL_RUNS = 12000, /* of the model, in the search of one subtask */
    USUAL_CPU_SECONDS = 40,
    MOST_TESTS = 80 /* of one subtask, apart from those that are needed */
};

/* ---- The draft ---- */

struct draft_test *draft_find(const struct draft *draft, uint64_t hash) {
    size_t count = 0;
    struct draft_test *tests = draft_tests(draft, &count);
    for (size_t i = 0; i < count; i++)
        if (tests[i].hash == hash &&
            (tests[i].subtask == 0 || tests[i].subtask == draft->space.subtask))
            return &tests[i];
    return NULL;
}

bool draft_add(struct draft *draft, struct draft_test test, const struct buffer *input,
               const struct buffer *answer, spg_error *error) {
    test.hash = hash_bytes(input->data, input->size);
    struct draft_test *same = draft_find(draft, test.hash);
    if (same != NULL) {
        same->rank = MIN(same->rank, test.rank);
        return true;
    }
    if (!test.is_own)
        test.subtask = draft->space.subtask;
    if (!test.is_own || draft->problem.subtask_count == 0)
        test.subtasks = subtask_bit(test.subtask);
    test.start = draft->texts.size;
    test.input_size = input->size;
    test.answer_size = answer->size;
    return spool_write(&draft->texts, input->data, input->size, error) &&
           spool_write(&draft->texts, answer->data, answer->size, error) &&
           buffer_append(&draft->tests, &test, sizeof test, error);
}

static bool read_text(const struct draft *draft, uint64_t start, uint64_t size, struct buffer *text,
                      spg_error *error) {
    text->size = 0;
    return buffer_reserve(text, size + 1, error) != NULL &&
           stream_copy(spool_read(&draft->texts, start, size, error), NULL, sink_to_buffer(text),
                       error);
}

bool draft_read(const struct draft *draft, const struct draft_test *test, struct buffer *input,
                struct buffer *answer, spg_error *error) {
    return read_text(draft, test->start, test->input_size, input, error) &&
           read_text(draft, test->start + test->input_size, test->answer_size, answer, error);
}

struct phrase draft_where(const struct draft *draft) {
    unsigned subtask = draft->space.subtask;
    return subtask != 0 ? phrase(" in subtask %u", subtask) : phrase("%s", "");
}

bool add_line(struct buffer *lines, struct phrase line, spg_error *error) {
    return buffer_printf(lines, error, "%s\n", line.text);
}

static bool show_progress(void *context, uint64_t inputs, uint64_t unknown) {
    (void)unknown;
    const struct draft *draft = context;
    const struct phrase alive = draft_list_alive(draft);
    draft->suite->show_progress(draft->suite->progress_context,
                                phrase("%s%s: %" PRIu64 " input%s%s%s", draft->activity.text,
                                       draft_where(draft).text, inputs, plural(inputs),
                                       alive.text[0] != '\0' ? "; still alive:" : "",
                                       alive.text + (alive.text[0] != '\0'))
                                    .text);
    return true;
}

void draft_set_goal(struct draft *draft, struct goal *goal, double share, struct phrase activity) {
    const struct suite *suite = draft->suite;
    coverage_add(&draft->coverage, &draft->search.coverage);
    goal->runs = (uint64_t)(USUAL_RUNS * suite->effort * share);
    goal->cpu_seconds = USUAL_CPU_SECONDS * suite->effort * MIN(share, 1);
    draft->activity = activity;
    draft->search.jury = goal->take != NULL ? suite->jury : &draft->search_jury;
    input_search_set_goal(&draft->search, goal);
}

bool draft_start_from(struct draft *draft, const struct draft_test *test, spg_error *error) {
    struct candidate start = {.has_recipe = test->has_recipe, .recipe = test->recipe};
    bool ok =
        case_list_read(&start.input, draft->worker, &draft->problem,
                       spool_read(&draft->texts, test->start, test->input_size, error), error) &&
        (start.input.count == 0 || input_search_try(&draft->search, &start, NULL, 1, error));
    case_list_free(&start.input);
    return ok;
}

/* ---- Each subtask ---- */

static bool check_sizes(const struct draft *draft, spg_error *error) {
    const struct space *space = &draft->space;
    const struct analysis *analysis = space->analysis;
    const struct format *format = space_format(space);
    if (!analysis->summary.n_is_limited && draft->suite->limits.max_n == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "--suite needs limits, and %s has no upper limit on %s: state one in a "
                         "problem file, or give -n MIN..MAX and --cases T",
                         draft->problem.name, analysis_name_of_n(analysis));
    const char *too_large = space->most_cases > SPACE_MAX_ROWS ? "cases" : NULL;
    for (unsigned f = format->field_count; f-- > 0;)
        if (field_set_has(analysis->conditions.sizes & ~analysis->unlimited, f) ||
            (f == format->size_field && field_set_has(analysis->conditions.sizes, f)))
            if (space->ranges[f].high > SPACE_MAX_ROWS ||
                (int128)space->ranges[f].low * space->most_cases > SPACE_MAX_ROWS)
                too_large = format->fields[f].name;
    return too_large == NULL ||
           error_set(error, SPG_BAD_REQUEST,
                     "with these limits, the %s of one test would add up to more than %d",
                     too_large, SPACE_MAX_ROWS);
}

static bool make_subtask(struct draft *draft, unsigned subtask, spg_error *error) {
    const struct suite *suite = draft->suite;
    struct space_options limits = suite->limits;
    limits.subtask = subtask;
    draft->search = (struct input_search){draft->worker,
                                          &draft->space,
                                          suite->jury,
                                          &draft->generators,
                                          random_mix(suite->seed) + subtask,
                                          .coverage = coverage_empty()};
    if (suite->show_progress != NULL)
        draft->search.progress = (struct progress_callback){show_progress, draft};
    bool ok =
        space_open(&draft->space, &draft->problem, &limits, error) && check_sizes(draft, error);
    draft->space.has_winners &= draft->search_jury.answers != NULL;
    if (!ok && subtask != 0 && error->status == SPG_BAD_REQUEST)
        error_append(error, " (subtask %u)", subtask);
    ok = ok && input_search_open(&draft->search, error) &&
         ((draft_add_made_tests(draft, error) && draft_try_solutions(draft, error)) ||
          draft_blame_model(draft, error));
    coverage_add(&draft->coverage, &draft->search.coverage);
    input_search_close(&draft->search);
    space_close(&draft->space);
    return ok;
}

/* The last subtask is usually the widest, and so the likeliest to reject a bad solution. */
static bool make_subtasks(struct draft *draft, spg_error *error) {
    unsigned only = draft->suite->limits.subtask;
    if (only != 0 || draft->problem.subtask_count == 0)
        return make_subtask(draft, only, error);
    for (unsigned subtask = draft->problem.subtask_count; subtask > 0; subtask--)
        if (!make_subtask(draft, subtask, error))
            return false;
    return true;
}

/* ---- Handing the tests out ---- */

/* What is left of the budget. */
struct room {
    uint64_t tests;
    uint64_t bytes;
    unsigned taken[MAX_SUBTASKS + 1];
};

static void admit(struct draft *draft, struct draft_test *test, struct room *room) {
    uint64_t bytes = test->input_size + test->answer_size;
    bool is_needed = test->rank == RANK_NEEDED;
    bool is_wanted = is_needed || room->taken[test->subtask] < MOST_TESTS;
    test->is_left_out = !is_needed && (!is_wanted || room->tests == 0 || bytes > room->bytes);
    draft->report->left_out += is_wanted && test->is_left_out;
    if (!test->is_left_out) {
        room->taken[test->subtask]++;
        room->tests -= MIN(room->tests, 1);
        room->bytes -= MIN(room->bytes, bytes);
    }
}

/* By rank; and within a rank, the subtasks take turns. */
static void fit_budget(struct draft *draft) {
    const struct suite_budget budget = draft->suite->budget;
    struct room room = {budget.tests != 0 ? budget.tests : UINT64_MAX,
                        .bytes = budget.bytes != 0 ? budget.bytes : UINT64_MAX};
    size_t count = 0;
    struct draft_test *tests = draft_tests(draft, &count);
    for (enum rank rank = 0; rank < RANKS; rank++)
        for (size_t turn = 0; turn < count; turn++) {
            unsigned seen[MAX_SUBTASKS + 1] = {0};
            for (struct draft_test *test = tests; test < tests + count; test++)
                if (test->rank == rank && seen[test->subtask]++ == turn)
                    admit(draft, test, &room);
        }
}

static bool hand_out(struct draft *draft, spg_error *error) {
    const struct suite *suite = draft->suite;
    size_t count = 0;
    const struct draft_test *tests = draft_tests(draft, &count);
    struct buffer input = {0};
    struct buffer answer = {0};
    bool has_answers = jury_has_answers(suite->jury);
    bool ok = true;
    for (unsigned subtask = 0; subtask <= draft->problem.subtask_count; subtask++) {
        unsigned numbers[2] = {0};
        for (const struct draft_test *test = tests; ok && test < tests + count; test++) {
            if (test->subtask != subtask || test->is_left_out)
                continue;
            const struct suite_test taken = {subtask,
                                             ++numbers[test->is_sample],
                                             test->is_sample,
                                             test->rank == RANK_NEEDED,
                                             test->subtasks & ~subtask_bit(0),
                                             test->about.text,
                                             test->cases,
                                             &input,
                                             has_answers || test->answer_size > 0 ? &answer : NULL};
            ok = draft_read(draft, test, &input, &answer, error) &&
                 suite->take(suite->context, &taken, error);
        }
    }
    buffer_free(&input);
    buffer_free(&answer);
    return ok;
}

static bool check_answers(const struct draft *draft, spg_error *error) {
    size_t count = 0;
    const struct draft_test *tests = draft_tests(draft, &count);
    for (size_t i = 0; i < count; i++)
        if (tests[i].answer_size > 0)
            return true;
    return draft->suite->jury->model == NULL || jury_allow_no_answers(draft->suite->jury, error);
}

/* The search asks a built-in game, which is faster than any program. Another game may be a slow
 * search of its rules, so there it asks the model. */
static struct jury jury_for_search(const struct jury *jury) {
    struct jury quick = *jury;
    quick.checks_model = false;
    if (jury->model != NULL && aim_of(jury->problem) == NULL)
        quick.answers = NULL;
    return quick;
}

bool suite_make(struct worker *worker, const struct suite *suite, struct suite_report *report,
                spg_error *error) {
    const struct jury *jury = suite->jury;
    *report = (struct suite_report){0};
    struct draft draft = {suite,
                          report,
                          worker,
                          *jury->problem,
                          .standings = calloc(jury->solution_count + 1, sizeof *draft.standings),
                          .search_jury = jury_for_search(jury)};
    draft.problem.format = gen_format(jury->problem);
    bool ok = (draft.standings != NULL || error_no_memory(error)) &&
              generators_open(&draft.generators, worker, jury->problem, error) &&
              draft_add_own_tests(&draft, error) && make_subtasks(&draft, error) &&
              (jury->validator_count == 0 ||
               add_line(&report->notes, coverage_describe_refusals(&draft.coverage), error)) &&
              check_answers(&draft, error) && draft_check_survivors(&draft, error);
    if (ok)
        fit_budget(&draft);
    ok = ok && hand_out(&draft, error);
    generators_close(&draft.generators);
    buffer_free(&draft.tests);
    spool_free(&draft.texts);
    free(draft.standings);
    return ok;
}

void suite_report_free(struct suite_report *report) {
    buffer_free(&report->notes);
    buffer_free(&report->warnings);
    failure_free(&report->failure);
}
