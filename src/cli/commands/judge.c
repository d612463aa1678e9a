/* sprague judge: is this contestant's output right? */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli/common.h"
#include "cli/game_operand.h"
#include "cli/progress.h"
#include "cli/protocol.h"
#include "cli/report.h"
#include "cli/solver_options.h"
#include "cli/target.h"
#include "io/decode.h"
#include "jury/compare.h"

enum { INPUT, OUTPUT, JURY, FILE_COUNT };

/* What the operands ask for. */
struct request {
    enum protocol protocol;
    char *paths[FILE_COUNT];
    size_t path_count;
    struct buffer report_path; /* empty if there is to be no report */
    bool xml;
    struct operands flags; /* of a Kattis validator */
};

/* How judging ends. The last is no verdict on the contestant. */
enum { RIGHT, WRONG, MALFORMED, FAILED };

static const struct ending {
    const char *words; /* testlib's, which some systems read */
    const char *xml_name;
    int testlib_status;
} ENDINGS[] = {
    [RIGHT] = {"ok", "accepted", TESTLIB_OK},
    [WRONG] = {"wrong answer", "wrong-answer", TESTLIB_WRONG},
    [MALFORMED] = {"wrong output format", "presentation-error", TESTLIB_MALFORMED},
    [FAILED] = {"FAIL", "fail", TESTLIB_FAIL},
};

/* ---- The operands ---- */

static bool read_plain_operands(struct operands given, struct request *request, spg_error *error) {
    if (given.count != 2 && given.count != 3)
        return error_set(error, SPG_BAD_REQUEST, "judge takes GAME INPUT OUTPUT [ANSWER]");
    memcpy(request->paths, given.items, given.count * sizeof *given.items);
    request->path_count = given.count;
    return true;
}

static bool read_testlib_operands(struct operands given, struct request *request,
                                  spg_error *error) {
    request->xml = given.count == 5 && strcasecmp(given.items[4], "-appes") == 0;
    if (given.count != 3 && given.count != 4 && !request->xml)
        return error_set(error, SPG_BAD_REQUEST,
                         "--as testlib takes GAME INPUT OUTPUT ANSWER [REPORT [-appes]]");
    memcpy(request->paths, given.items, sizeof request->paths);
    request->path_count = FILE_COUNT;
    return given.count == 3 || buffer_printf(&request->report_path, error, "%s", given.items[3]);
}

static bool read_kattis_operands(struct operands given, struct request *request, spg_error *error) {
    if (given.count < 3)
        return error_set(error, SPG_BAD_REQUEST,
                         "--as kattis takes GAME INPUT ANSWER FEEDBACK_DIR [FLAG...]");
    request->paths[INPUT] = given.items[0];
    request->paths[OUTPUT] = common_inputs(NULL, 0).items[0];
    request->paths[JURY] = given.items[1];
    request->path_count = FILE_COUNT;
    if (!buffer_printf(&request->report_path, error, "%s/judgemessage.txt", given.items[2]))
        return false;
    request->flags = (struct operands){given.items + 3, given.count - 3};
    return true;
}

static bool read_operands(const struct args *args, struct request *request, spg_error *error) {
    struct operands given = protocol_operands(args);
    if (request->protocol == PROTOCOL_TESTLIB)
        return read_testlib_operands(given, request, error);
    if (request->protocol == PROTOCOL_KATTIS)
        return read_kattis_operands(given, request, error);
    return read_plain_operands(given, request, error);
}

static bool check_standard_input(const struct request *request, spg_error *error) {
    size_t readers = 0;
    for (size_t i = 0; i < request->path_count; i++)
        readers += path_is_dash(request->paths[i]);
    return readers <= 1 ||
           error_set(error, SPG_BAD_REQUEST, "only one of the files can be standard input");
}

/* ---- Judging ---- */

struct judging {
    const struct request *request;
    struct problem problem;
    struct worker *worker;
    struct jury jury;
    struct test test;
    struct stream *output;
    struct stream *answer; /* optional */
    bool lacks_output;
};

/* To a judging system, a solution that wrote no output file is at fault. The test and the jury's
 * answer are still checked first, with an empty text in that file's place. */
static bool open_texts(struct judging *judging, spg_error *error) {
    char *const *paths = judging->request->paths;
    bool raw = judging->request->protocol != PROTOCOL_NONE;
    judging->output = infile_open_operand(paths[OUTPUT], error);
    judging->lacks_output = judging->output == NULL && raw && error->system_error == ENOENT;
    if (judging->lacks_output)
        judging->output = stream_from_memory("", 0, error);
    if (judging->output == NULL)
        return false;
    if (!raw && (judging->output = decode_text(judging->output, 1, error)) == NULL)
        return error_add_place(error, common_input_name(paths[OUTPUT]));
    return paths[JURY] == NULL ||
           (judging->answer = infile_open_operand(paths[JURY], error)) != NULL;
}

/* In a package, the answer file is the truth. */
static bool open_jury(const struct args *args, struct judging *judging, spg_error *error) {
    const struct request *request = judging->request;
    struct jury *jury = &judging->jury;
    bool by_file = judging->answer != NULL && game_operand_package_rules() != NULL;
    const char *unknown = NULL;
    if (!solver_options_jury(args, judging->worker, &judging->problem,
                             JURY_JUDGES | (by_file ? 0 : JURY_ANSWERS), 0, jury, error) ||
        (request->protocol == PROTOCOL_KATTIS &&
         !compare_rule_read_flags(&jury->compare, (const char *const *)request->flags.items,
                                  request->flags.count, &unknown, error)))
        return false;
    jury->raw = request->protocol != PROTOCOL_NONE;
    jury->joins_lines =
        jury->checker == NULL && !jury->compare.lines && !jury->compare.exact_blanks;
    if (jury->interactor != NULL && jury->checker == NULL)
        return error_set(
            error, SPG_BAD_REQUEST,
            "%s is interactive, so there is no output to judge; 'sprague bench' judges "
            "its solutions",
            judging->problem.name);
    if (!jury_can_judge(jury) && judging->answer == NULL)
        return error_set(error, SPG_BAD_REQUEST,
                         "'%s' has no answers of its own; give the jury's ANSWER after OUTPUT, or "
                         "--reference",
                         judging->problem.name);
    return jury_check_decidable(jury, error);
}

static struct stream *take_stream(struct stream **place) {
    struct stream *stream = *place;
    *place = NULL;
    return stream;
}

static bool read_test(const struct args *args, struct judging *judging, spg_error *error) {
    char *const *paths = judging->request->paths;
    struct test *test = &judging->test;
    struct progress progress = progress_start(args);
    *test = (struct test){.name = common_input_name(paths[INPUT]),
                          .progress = progress_bar_callback(&progress)};
    bool ok = jury_read(&judging->jury, judging->worker, test,
                        infile_open_operand(paths[INPUT], error), 0, error);
    progress_clear(&progress);
    const char *fault = test->model_state == MODEL_NOT_RUN ? "the test's input is bad: " : "";
    if (ok && judging->answer != NULL) {
        fault = "the jury's answer is wrong: ";
        ok = jury_take_answer_file(&judging->jury, test, take_stream(&judging->answer),
                                   common_input_name(paths[JURY]), error);
    }
    return ok || (error->status == SPG_BAD_INPUT &&
                  error_set(error, SPG_BAD_INPUT, "%s%s", fault, error->message));
}

static int judge_output(struct judging *judging, spg_error *message) {
    const char *name = common_input_name(judging->request->paths[OUTPUT]);
    uint64_t cases = judging->test.cases;
    struct attempt attempt;
    if (!jury_judge(&judging->jury, &judging->test, take_stream(&judging->output), &attempt,
                    message)) {
        error_add_place(message, name);
        return FAILED;
    }
    if (judging->lacks_output) {
        error_set(message, SPG_BAD_INPUT, "%s: the output file is missing", name);
        return MALFORMED;
    }
    if (attempt.verdict != VERDICT_ACCEPTED) {
        static const char PLAINLY[] = WRONG_ANSWER ": ";
        size_t skipped = path_starts_with(attempt.reason, PLAINLY) ? strlen(PLAINLY) : 0;
        error_set(message, SPG_BAD_INPUT, "%s", attempt.reason + skipped);
        message->case_number = attempt.case_number;
        error_add_place(message, name);
        return attempt.malformed ? MALFORMED : WRONG;
    }
    if (judging->problem.format.step_count == 0)
        error_set(message, SPG_OK, "the output is right");
    else
        error_set(message, SPG_OK, "%" PRIu64 " case%s right", cases, plural(cases));
    return RIGHT;
}

/* Returns how it ended. *message is what there is to say. */
static int decide(const struct args *args, const struct request *request, spg_error *message) {
    struct judging judging = {.request = request};
    bool ok = check_standard_input(request, message) &&
              common_problem(args, &judging.problem, message) && open_texts(&judging, message) &&
              (judging.worker = common_engine(args, message)) != NULL &&
              open_jury(args, &judging, message) && read_test(args, &judging, message);
    int ending = ok ? judge_output(&judging, message) : FAILED;
    stream_close(judging.output);
    stream_close(judging.answer);
    test_free(&judging.test);
    jury_close(&judging.jury);
    engine_close(judging.worker);
    return ending;
}

/* ---- Telling the judging system ---- */

static bool check_report_path(const struct request *request, spg_error *error) {
    for (size_t i = 0; i < request->path_count; i++)
        if (!target_protect(FILE_INPUT, request->paths[i], error))
            return false;
    return target_protect(FILE_OUTPUT, request->report_path.data, error);
}

/* The report is written in place, since the system may hold the file open, or allow no other. */
static bool write_report(const struct request *request, int ending, const char *message,
                         spg_error *error) {
    const char *path = request->report_path.data;
    if (!check_report_path(request, error))
        return false;
    FILE *report = fopen(path, "we");
    if (report == NULL)
        return error_system(error, errno, "%s: cannot create", path);
    if (request->xml)
        (void)fprintf(report, "<?xml version=\"1.0\" encoding=\"utf-8\"?><result outcome = \"%s\">",
                      ENDINGS[ending].xml_name);
    report_escaped(report, message, request->xml ? MARKUP_XML : MARKUP_NONE);
    (void)fputs(request->xml ? "</result>\n" : "\n", report);
    bool written = !ferror(report);
    return (fclose(report) == 0 && written) || error_system(error, errno, "%s: cannot write", path);
}

static int tell_system(const struct request *request, int ending, spg_error *message) {
    spg_error error;
    if (request->report_path.size > 0 && !write_report(request, ending, message->message, &error)) {
        if (ending == FAILED)
            report_error(message);
        ending = FAILED;
        *message = error;
    }
    report_line(stderr, "%s %s", ENDINGS[ending].words, message->message);
    if (request->protocol == PROTOCOL_TESTLIB)
        return ENDINGS[ending].testlib_status;
    if (ending == FAILED)
        return (int)message->status;
    return ending == RIGHT ? KATTIS_ACCEPT : KATTIS_REJECT;
}

static int tell_user(int ending, const spg_error *message) {
    if (ending != RIGHT)
        return report_error(message);
    report_line(stdout, "ok: %s", message->message);
    return SPG_OK;
}

static int run_judge(const struct args *args) {
    struct request request = {.protocol = protocol_of(args)};
    spg_error message;
    int ending =
        read_operands(args, &request, &message) ? decide(args, &request, &message) : FAILED;
    int status = request.protocol == PROTOCOL_NONE ? tell_user(ending, &message)
                                                   : tell_system(&request, ending, &message);
    buffer_free(&request.report_path);
    return status;
}

const struct command JUDGE_COMMAND = {
    .name = "judge",
    .operands = "GAME INPUT OUTPUT [ANSWER]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "check a contestant's output",
    .description = "Works out the answers to INPUT and compares OUTPUT with them word by word, so\n"
                   "white space is free. Names the first wrong case. The jury's ANSWER, if it is\n"
                   "given, is checked too. For a problem without a game, such as 'any', the right\n"
                   "answers are those of --reference or the model solution, or else ANSWER.\n"
                   "\n"
                   "--as testlib takes INPUT OUTPUT ANSWER [REPORT [-appes]] and exits with 0 for\n"
                   "right, 1 for wrong, 2 for malformed and 3 for no verdict.\n"
                   "\n"
                   "--as kattis takes INPUT ANSWER FEEDBACK_DIR [FLAG...], reads the output\n"
                   "from standard input, ignores letter case, writes judgemessage.txt, and exits\n"
                   "with 42 for right, 43 for wrong and another status for no verdict.\n"
                   "\n"
                   "A bad input, a wrong ANSWER or any failure of the judge gives no verdict.",
    .examples = "./solution < 1.in | sprague judge atcoder-agc017d 1.in -\n"
                "# the body of a testlib checker\n"
                "sprague judge atcoder-agc017d --as testlib -- \"$@\"",
    .options =
        OPTIONS(&OPTION_AS, &OPTION_REFERENCE, &OPTION_CHECKER, WORD_OPTIONS, COMMON_OPTIONS),
    .run = run_judge,
    .usage_status = protocol_usage_status,
};
