/* A test: its text, whether it is valid, its subtasks, and its right answer. */
#include <ctype.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "io/decode.h"
#include "io/path.h"
#include "jury/model.h"
#include "jury/piece_list.h"
#include "jury/verdict.h"

/* Where a model can answer, the rules get some 20 ms for a case. */
enum { SEARCH_BUDGET_BESIDE_MODEL = 1000000 };

/* Tests of the size that judges take stay in memory. */
#define INPUT_MEMORY (16 * MIB)

void test_free(struct test *test) {
    spool_free(&test->input);
    spool_free(&test->answer);
    *test = (struct test){0};
}

static bool has_format(const struct jury *jury) {
    return jury->problem->format.step_count > 0;
}

/* ---- Through the engine ---- */

static bool emit_joined_lines(void *answers, const struct batch *batch, struct buffer *text,
                              spg_error *error) {
    const struct run answering = answers_run(answers);
    for (size_t i = 0; i < batch->count; i++) {
        struct batch alone = batch_of_case(batch, i);
        size_t at = text->size;
        if (!answering.emit(answering.emit_context, &alone, text, error))
            return false;
        for (; at + !batch->case_goes_on < text->size; at++)
            if (text->data[at] == '\n')
                text->data[at] = ' ';
    }
    return true;
}

struct pass {
    const struct limit_set *limits; /* optional */
    bool strict;                    /* the text must be in strict form */
    bool is_kept;                   /* it is the test's own `input`, which needs no decoding */
    bool plays;                     /* the game, if there is one, sets the answer */
    struct progress_callback progress;
};

/* Closes `text`. Sets the test's cases, and the layout that was found. */
static bool run_pass(const struct jury *jury, struct worker *worker, struct test *test,
                     struct stream *text, struct pass pass, spg_error *error) {
    struct problem problem = *jury->problem;
    if (test->layout != SPG_LAYOUT_DETECT)
        problem.format.layout = test->layout;
    if (jury->model != NULL && problem.search_budget == 0)
        problem.search_budget = SEARCH_BUDGET_BESIDE_MODEL;
    bool plays = pass.plays && jury->answers != NULL;
    struct run run = plays ? answers_run(jury->answers) : (struct run){0};
    if (plays && jury->joins_lines && !game_line_is_case(&problem)) {
        run.emit = emit_joined_lines;
        run.emit_context = jury->answers;
    }
    run.problem = &problem;
    run.limits = pass.limits;
    run.many_tests = test->many_tests;
    run.check_level = pass.strict          ? CHECK_LEVEL_FORM
                      : jury->assume_valid ? CHECK_LEVEL_RANGES
                                           : CHECK_LEVEL_STRUCTURE;
    run.raw = jury->raw || pass.is_kept;
    run.progress = pass.progress;
    if (plays)
        spool_clear(&test->answer);
    struct run_totals totals = {0};
    bool ok = run_to_sink(worker, run, text, test->name,
                          plays ? spool_sink(&test->answer) : (struct sink){0}, &totals, error);
    test->cases = ok ? totals.cases : test->cases;
    test->found_layout = totals.layout;
    if (plays)
        test->answered_by = ok ? ANSWERED_BY_GAME : ANSWERED_BY_NOBODY;
    return ok;
}

static bool run_on_input(const struct jury *jury, struct worker *worker, struct test *test,
                         struct pass pass, spg_error *error) {
    pass.is_kept = true;
    if (has_format(jury))
        return run_pass(jury, worker, test, spool_read_all(&test->input, error), pass, error);
    test->cases = 1; /* without a format, a test is bytes that count as one case */
    return true;
}

/* ---- Validating ---- */

bool jury_check_limits(const struct jury *jury, struct worker *worker, struct test *test,
                       unsigned subtask, spg_error *error) {
    const struct pass pass = {.limits = problem_limits(jury->problem, subtask)};
    return run_on_input(jury, worker, test, pass, error);
}

/* A failed assert() is a validator's way of refusing, and no crash. */
static bool ask_validator(const struct jury *jury, const struct test *test, struct process process,
                          spg_error *error) {
    struct process_result result;
    if (!process_run(&process, &test->input, NULL, &result, error))
        return false;
    bool exited = result.end == PROCESS_EXITED;
    if (exited &&
        (result.code == KATTIS_ACCEPT || (result.code == 0 && jury->package_rules == NULL)))
        return true;
    if (!exited && !(result.end == PROCESS_SIGNALLED && result.code == SIGABRT)) {
        process_blame(&process, &result, error);
        note_hang(&result, error);
        return error_add_place(error, test->name);
    }
    const char *said = process_last_line(&result);
    return error_set(error, SPG_BAD_INPUT, "%s: %s refuses it: %s", test->name,
                     program_title(process.program).text,
                     said[0] != '\0' ? said : process_describe(&result).text);
}

/* A package may name a validator with or without the ending of its file. */
static const char *const *package_arguments(const struct test_rules *rules,
                                            const struct program *validator) {
    const char *own = path_last_part(validator->name);
    for (size_t i = 0; i < rules->validator_count; i++) {
        const char *name = rules->validators[i].name;
        if (name == NULL || strcmp(own, name) == 0 || path_part_is(own, strcspn(own, "."), name))
            return rules->validators[i].arguments;
    }
    return NULL;
}

bool jury_ask_validators(const struct jury *jury, const struct test *test, unsigned subtask,
                         spg_error *error) {
    const struct phrase number = phrase("%u", subtask);
    const char *const group[] = {"--group", number.text, NULL};
    for (size_t i = 0; i < jury->validator_count; i++) {
        struct process process =
            jury_process(jury, jury->validators[i], hang_limits(VALIDATOR_SECONDS));
        process.file_io = NULL;
        process.joins_streams = true;
        process.arguments = subtask > 0 ? group : NULL;
        if (jury->package_rules != NULL)
            process.arguments = package_arguments(rules_of(jury, test), process.program);
        if (!ask_validator(jury, test, process, error))
            return false;
    }
    return true;
}

bool jury_validate(const struct jury *jury, struct worker *worker, struct test *test,
                   unsigned subtask, spg_error *error) {
    return jury_check_limits(jury, worker, test, subtask, error) &&
           jury_ask_validators(jury, test, subtask, error);
}

/* Closes `stored`. */
static bool keep_bytes(const struct jury *jury, struct test *test, struct stream *stored,
                       spg_error *error) {
    spool_clear(&test->input);
    test->input.memory_limit = INPUT_MEMORY;
    test->layout = SPG_LAYOUT_DETECT;
    return spool_fill(&test->input, jury->raw ? stored : decode_compression(stored, 1, error), NULL,
                      error) ||
           error_add_place(error, test->name);
}

bool jury_validate_stored(const struct jury *jury, struct worker *worker, struct test *test,
                          struct stream *stored, unsigned subtask, spg_error *error) {
    const struct pass pass = {.limits = problem_limits(jury->problem, subtask),
                              .strict = true,
                              .progress = test->progress};
    if (jury->validator_count == 0)
        return run_pass(jury, worker, test, stored, pass, error);
    return keep_bytes(jury, test, stored, error) && run_on_input(jury, worker, test, pass, error) &&
           jury_ask_validators(jury, test, subtask, error);
}

/* ---- Subtasks ---- */

/* The number in a folder's name such as subtask2, "Subtask 02" or subtask_2_small; or 0. */
static unsigned long number_after(const char *folder, const char *word) {
    static const char BREAKS[] = " _-.#";
    if (strncasecmp(folder, word, strlen(word)) != 0)
        return 0;
    folder += strlen(word);
    folder += strspn(folder, BREAKS);
    char *end = NULL;
    unsigned long number = isdigit((unsigned char)*folder) ? strtoul(folder, &end, 10) : 0;
    return number > 0 && (*end == '/' || strchr(BREAKS, *end) != NULL) ? number : 0;
}

/* The innermost folder decides. A set may well lie somewhere below a folder such as group5, so that
 * word counts only for the test's own folder, or for the one that holds its folder of inputs. */
bool subtask_of_folder(const struct problem *problem, const char *path, unsigned *subtask,
                       spg_error *error) {
    unsigned long number = 0;
    const char *name = path_last_part(path);
    for (const char *folder = path, *rest; folder < name; folder = rest) {
        rest = strchr(folder, '/') + 1;
        bool is_near =
            rest == name || (strchr(rest, '/') + 1 == name &&
                             (path_starts_with(rest, "in/") || path_starts_with(rest, "input")));
        unsigned long found = number_after(folder, "subtask");
        if (found == 0 && is_near)
            found = MAX(number_after(folder, "group"), number_after(folder, "sub"));
        number = found != 0 ? found : number;
    }
    unsigned count = problem->subtask_count;
    *subtask = number <= count ? (unsigned)number : 0;
    return number <= count || count == 0 ||
           error_set(error, SPG_BAD_INPUT,
                     "%s: its folder is for subtask %lu, but the problem has %u subtask%s", path,
                     number, count, plural(count));
}

bool jury_find_subtasks(const struct jury *jury, struct worker *worker, struct test *test,
                        spg_error *error) {
    unsigned count = jury->problem->subtask_count;
    unsigned of_folder = 0;
    if (!subtask_of_folder(jury->problem, test->name, &of_folder, error))
        return false;
    test->subtasks = of_folder > 0 ? subtask_bit(of_folder) : 0;
    for (unsigned subtask = 1; of_folder == 0 && subtask <= count; subtask++) {
        if (jury_validate(jury, worker, test, subtask, error))
            test->subtasks |= subtask_bit(subtask);
        else if (error->status != SPG_BAD_INPUT)
            return false;
    }
    if (count == 0 || test->subtasks != 0)
        return true;
    return jury_validate(jury, worker, test, 0, error) &&
           error_set(error, SPG_BAD_INPUT, "%s: it keeps the limits of no subtask", test->name);
}

/* ---- The right answer ---- */

/* Beyond the search of the rules, the answer holds the cases before that one. */
static bool ask_game(const struct jury *jury, struct worker *worker, struct test *test,
                     uint64_t *answered_cases, spg_error *error) {
    if (test->answered_by != ANSWERED_BY_GAME &&
        !run_on_input(jury, worker, test, (struct pass){.plays = true}, error)) {
        *answered_cases = error->case_number - (error->case_number > 0);
        return error->beyond_search && jury->model != NULL &&
               run_on_input(jury, worker, test, (struct pass){0}, error);
    }
    *answered_cases = test->cases;
    return true;
}

/* Without a checker, nothing reads what an interactor writes. */
static bool needs_model(const struct jury *jury, const struct test *test) {
    if (jury->model == NULL || test->cases == 0)
        return false;
    if (test->answered_by == ANSWERED_BY_GAME)
        return jury->checks_model;
    return jury->interactor == NULL || jury->checker != NULL;
}

static bool ask_model(const struct jury *jury, struct worker *worker, struct test *test,
                      uint64_t game_cases, struct spool *printed, spg_error *error) {
    bool by_game = test->answered_by == ANSWERED_BY_GAME;
    test->model_state = MODEL_FAILED;
    if (!model_answer_test(jury, worker, test, printed, error))
        return false;
    if (game_cases > 0 && (jury->interactor == NULL || jury->checker != NULL)) {
        struct test by_rules = *test;
        by_rules.answered_by = ANSWERED_BY_GAME;
        if (!jury_compare_model(jury, &by_rules, printed, by_game, error)) {
            test->model_state = error->status == SPG_BAD_INPUT ? MODEL_CONTRADICTS : MODEL_ANSWERED;
            return error_add_place(error, test->name);
        }
        test->compared_cases = by_game || jury->checker == NULL ? game_cases : 0;
    }
    test->model_state = MODEL_ANSWERED;
    if (!by_game || (jury->model_kind != MODEL_LISTED && jury->interactor == NULL)) {
        struct spool own = *printed;
        *printed = test->answer;
        test->answer = own;
        test->answered_by = ANSWERED_BY_MODEL;
    }
    return true;
}

/* The game may have answered already, while the test was read. */
static bool complete_answer(const struct jury *jury, struct worker *worker, struct test *test,
                            spg_error *error) {
    uint64_t game_cases = 0;
    if (jury->answers != NULL && !ask_game(jury, worker, test, &game_cases, error))
        return false;
    struct spool printed = {0};
    bool ok =
        !needs_model(jury, test) || ask_model(jury, worker, test, game_cases, &printed, error);
    spool_free(&printed);
    if (test->cases == 0 && jury->model != NULL && test->answered_by == ANSWERED_BY_NOBODY)
        test->answered_by = ANSWERED_BY_MODEL;
    return ok;
}

static void forget_answer(struct test *test) {
    spool_clear(&test->answer);
    test->answered_by = ANSWERED_BY_NOBODY;
    test->model_state = MODEL_NOT_RUN;
    test->compared_cases = 0;
}

bool jury_answer(const struct jury *jury, struct worker *worker, struct test *test,
                 spg_error *error) {
    forget_answer(test);
    return (jury->answers != NULL || run_on_input(jury, worker, test, (struct pass){0}, error)) &&
           complete_answer(jury, worker, test, error);
}

/* ---- Reading ---- */

/* Writes the cases of the test's `input` again, in strict form. */
static bool rewrite(const struct jury *jury, struct worker *worker, struct test *test,
                    const struct limit_set *limits, spg_error *error) {
    const struct run run = {.problem = jury->problem,
                            .limits = limits,
                            .many_tests = test->many_tests,
                            .check_level =
                                jury->assume_valid ? CHECK_LEVEL_RANGES : CHECK_LEVEL_STRUCTURE,
                            .raw = jury->raw};
    struct piece_list pieces = {0};
    struct stream *text = spool_read_all(&test->input, error);
    bool ok = text != NULL &&
              piece_list_cut(&pieces, worker, &run, (struct cut){0}, text, test->name, error);
    struct spool strict = pieces.text;
    pieces.text = test->input;
    test->input = strict;
    test->cases = pieces.totals.cases;
    test->found_layout = pieces.totals.layout;
    test->was_rewritten = true;
    piece_list_free(&pieces);
    return ok;
}

/* Most tests are in strict form already. One pass then checks and answers them. */
static bool keep_input(const struct jury *jury, struct worker *worker, struct test *test,
                       struct stream *stored, const struct limit_set *limits, spg_error *error) {
    const struct pass pass = {
        .limits = limits, .strict = true, .plays = true, .progress = test->progress};
    if (!keep_bytes(jury, test, stored, error))
        return false;
    bool is_ready = run_on_input(jury, worker, test, pass, error);
    if (!is_ready &&
        (error->status != SPG_BAD_INPUT || (error->beyond_search && jury->model == NULL)))
        return false;
    if (!has_format(jury))
        return true;
    is_ready &= solver_layout(jury->problem, test->found_layout) == test->found_layout;
    if (!is_ready && !rewrite(jury, worker, test, limits, error))
        return false;
    test->layout = solver_layout(jury->problem, test->found_layout);
    return true;
}

bool jury_read(const struct jury *jury, struct worker *worker, struct test *test,
               struct stream *stored, unsigned flags, spg_error *error) {
    bool validates = flags & READ_VALIDATE;
    unsigned subtask = 0;
    if (stored == NULL ||
        (validates && !subtask_of_folder(jury->problem, test->name, &subtask, error))) {
        stream_close(stored);
        return false;
    }
    forget_answer(test);
    test->was_rewritten = false;
    if (flags == 0 && has_format(jury) && jury->model == NULL && jury->checker == NULL) {
        const struct pass pass = {.plays = true, .progress = test->progress};
        return run_pass(jury, worker, test, stored, pass, error);
    }
    return keep_input(jury, worker, test, stored,
                      validates ? problem_limits(jury->problem, subtask) : NULL, error) &&
           (!validates || jury_ask_validators(jury, test, subtask, error)) &&
           (!(flags & READ_SUBTASKS) || jury_find_subtasks(jury, worker, test, error)) &&
           complete_answer(jury, worker, test, error);
}
