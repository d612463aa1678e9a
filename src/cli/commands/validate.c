/* sprague validate: exact form and the problem's limits. The engine does the checking. */
#include <inttypes.h>

#include "cli/protocol.h"
#include "cli/report.h"
#include "cli/set_command.h"
#include "cli/solver_options.h"
#include "cli/target.h"
#include "sets/kattis/package.h"
#include "uploads/validator/validator.h"

static const struct cli_option OPTION_EMIT = {
    .name = "emit", .value = "FILE", .help = "write a C++ validator that needs no Sprague"};

struct validation {
    struct set_command command;
    struct jury jury;
    struct package package;
    uint64_t cases;
    size_t invalid_inputs; /* of a package */
};

static bool check_test(void *context, const struct visit *visit, spg_error *error) {
    const struct validation *validation = context;
    struct test test = {.name = common_input_name(visit->test->path),
                        .rules = package_rules(&validation->package, visit->test),
                        .progress = visit->progress};
    unsigned subtask = 0;
    if (!set_command_subtask(&validation->command, visit->test, &subtask, error)) {
        stream_close(visit->input);
        return false;
    }
    bool ok =
        jury_validate_stored(&validation->jury, visit->worker, &test, visit->input, subtask, error);
    *(uint64_t *)visit->result = test.cases;
    test_free(&test);
    return ok;
}

static bool count_test(void *context, const struct member *test, void *result,
                       const spg_error *failure, spg_error *error) {
    (void)test;
    struct validation *validation = context;
    if (failure != NULL && jury_program_hung(failure)) {
        *error = *failure;
        return false;
    }
    if (failure != NULL)
        set_command_fail(&validation->command, failure);
    else
        validation->cases += *(const uint64_t *)result;
    return true;
}

static bool must_be_refused(void *context, const struct member *member) {
    return package_must_refuse(&((const struct validation *)context)->package, member);
}

static bool count_refusal(void *context, const struct member *input, void *result,
                          const spg_error *failure, spg_error *error) {
    struct validation *validation = context;
    spg_error fault;
    validation->invalid_inputs++;
    if (failure != NULL && failure->status == SPG_BAD_INPUT)
        return true;
    error_set(&fault, SPG_BAD_INPUT, "%s: every validator accepts it, expected one to refuse it",
              input->path);
    return count_test(context, input, result, failure != NULL ? failure : &fault, error);
}

/* A package that stands for the problem may have inputs to try its validators on. */
static bool try_invalid_inputs(struct validation *validation, spg_error *error) {
    const struct walk walk = {must_be_refused, check_test, sizeof(uint64_t),
                              .report = count_refusal, .context = validation};
    return validation->package.root == NULL ||
           (package_read_invalid_inputs(&validation->package, error) &&
            set_walk(validation->command.worker, &validation->command.set, &walk, error));
}

static void print_summary(const struct validation *validation) {
    size_t tests = validation->command.set.test_count + validation->command.unread;
    size_t invalid = validation->invalid_inputs;
    if (validation->command.failures == 0 && validation->command.problem.format.step_count == 0)
        report_line(stdout, "valid: %zu test%s%s", tests, plural(tests),
                    invalid > 0 ? phrase("; refused as they should be: %zu", invalid).text : "");
    else if (validation->command.failures == 0)
        report_line(stdout, "valid: %zu test%s, %" PRIu64 " case%s", tests, plural(tests),
                    validation->cases, plural(validation->cases));
    else if (tests + invalid > 1)
        report_line(stdout, "not valid: %zu of %zu tests", validation->command.failures,
                    tests + invalid);
}

static int status_for(enum protocol protocol, int status) {
    if (protocol == PROTOCOL_TESTLIB)
        return status == SPG_OK ? TESTLIB_OK : TESTLIB_FAIL;
    if (protocol == PROTOCOL_KATTIS && status <= SPG_BAD_INPUT)
        return status == SPG_OK ? KATTIS_ACCEPT : KATTIS_REJECT;
    return status;
}

static bool open_tests(struct validation *validation, struct walk walk, spg_error *error) {
    struct set_command *command = &validation->command;
    const struct args *args = command->args;
    const struct problem *problem = &command->problem;
    struct jury *jury = &validation->jury;
    if (problem->format.step_count == 0 && problem->manifest.validators.count == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "'%s' has no format to hold the tests to; give --input, or a problem file",
                         problem->name);
    if (!solver_options_jury(args, command->worker, problem, JURY_VALIDATES, 0, jury, error))
        return false;
    jury->raw = protocol_of(args) != PROTOCOL_NONE;
    const struct operands paths = jury->raw ? protocol_operands(args) : common_set_paths(args);
    return set_command_open(command, paths.items, paths.count, walk, error) &&
           (jury->package_rules == NULL ||
            package_open_set(&validation->package, command->worker, &command->set, jury, error));
}

static int emit_validator(const struct args *args) {
    const char *path = args_text(args, &OPTION_EMIT);
    enum validator_system system =
        protocol_of(args) == PROTOCOL_KATTIS ? VALIDATOR_KATTIS : VALIDATOR_TESTLIB;
    struct problem problem;
    struct buffer text = {0};
    struct target target = {0};
    spg_error error;
    bool ok = (args->operand_count == 1 && !args_has(args, &OPTION_TESTS_SUBTASK)) ||
              error_set(&error, SPG_BAD_REQUEST,
                        "--emit writes one validator for all tests, so it takes no PATH and no "
                        "--subtask");
    ok = ok && common_problem(args, &problem, &error) &&
         validator_write(&problem, system, &text, &error) &&
         target_open_report(&target, args, path, NULL, 0, &error) &&
         output_write(target.output, text.data, text.size, &error);
    buffer_free(&text);
    return target_close(&target, ok, &error) ? SPG_OK : report_error(&error);
}

static int run_validate(const struct args *args) {
    if (args_has(args, &OPTION_EMIT))
        return emit_validator(args);
    struct validation validation = {0};
    struct set_command *command = &validation.command;
    struct walk walk = {.visit = check_test,
                        .result_size = sizeof(uint64_t),
                        .report = count_test,
                        .context = &validation};
    spg_error error;
    if (!set_command_start(command, args, &error) || !open_tests(&validation, walk, &error) ||
        !set_command_walk(command, &error) || !try_invalid_inputs(&validation, &error))
        set_command_fail(command, &error);
    else if (protocol_of(args) == PROTOCOL_NONE)
        print_summary(&validation);
    package_close(&validation.package);
    jury_close(&validation.jury);
    set_command_close(command);
    return status_for(protocol_of(args), command->status);
}

const struct command VALIDATE_COMMAND = {
    .name = "validate",
    .operands = "GAME [PATH...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "check tests for exact form and limits",
    .description =
        "Checks every test in the files, folders and archives, and names the first fault\n"
        "of each: in the form (LF line ends, single spaces, the problem's lines, a final\n"
        "newline, no leading zeros, nothing before or after), in a tree, graph or\n"
        "triangulation, or in the limits. A test in a folder subtaskK must also keep the\n"
        "limits of subtask K. Then the problem's own validator must accept it.\n"
        "\n"
        "--as testlib exits with 0 or 3. --as kattis exits with 42 for a valid test and\n"
        "43 for an invalid one.\n"
        "\n"
        "--emit writes the same checks as one C++ file, for a judge. It exits as with\n"
        "--as testlib, which suits Polygon, unless --as kattis is given.",
    .examples = "sprague validate luogu-p8347 tests.zip\n"
                "sprague validate stones.spg --subtask 2 small.in\n"
                "# a Kattis package, by its own input validators\n"
                "sprague validate ./package\n"
                "# a format without a problem file\n"
                "sprague validate any --input 'n; a[n]' --limits '1 <= a <= 1e9' tests/\n"
                "# an input validator for Kattis\n"
                "sprague validate stones.spg --as kattis --emit validator.cpp",
    .options = OPTIONS(&OPTION_AS, &OPTION_EMIT, SET_COMMAND_OPTIONS),
    .repeatable = SET_REPEATABLE,
    .run = run_validate,
    .usage_status = protocol_usage_status,
};
