#include "cli/solver_options.h"

#include <string.h>

#include "cli/game_operand.h"
#include "cli/target.h"
#include "jury/piece_list.h"
#include "programs/file_io.h"
#include "report/text.h"

const struct cli_option OPTION_SOLVER = {
    .name = "solver", .value = "CMD", .help = "your program: a source file or a shell command"};
const struct cli_option OPTION_REFERENCE = {
    .name = "reference", .value = "CMD", .help = "take this program's answers as the right ones"};
const struct cli_option OPTION_CHECKER = {
    .name = "checker",
    .value = "CMD",
    .help = "judge each output by running CMD INPUT OUTPUT ANSWER, as with testlib"};
const struct cli_option OPTION_FILE_IO = {
    .name = "file-io", .value = "NAME", .help = "the solver reads NAME.in and writes NAME.out"};
const struct cli_option OPTION_RENUMBER = {
    .name = "renumber",
    .value = "LABEL",
    .help = "make the numbers after LABEL, such as 'Case #', go on from one run to the next"};
const struct cli_option OPTION_TIMEOUT = {
    .name = "timeout", .value = "SECONDS", .help = "end a run of the solver after so long"};
const struct cli_option OPTION_CASES_PER_RUN = {
    .name = "cases-per-run", .value = "N", .help = "give the solver N cases at a time"};
const struct cli_option OPTION_LARGEST_N = {
    .name = "max-n", .value = "N", .help = "the largest n to generate"};
const struct cli_option OPTION_WITHIN_SUBTASK = {
    .name = "subtask", .value = "K", .help = "generate only what subtask K allows"};
const struct cli_option OPTION_ASSUME_VALID = {.name = "assume-valid",
                                               .help = "skip the tree and triangulation checks"};

static bool check_file_io(const char *name, spg_error *error) {
    return name == NULL ||
           (name[0] != '\0' && strchr(name, '/') == NULL &&
            strlen(name) + sizeof ".out" < FILE_IO_NAME_SIZE) ||
           error_set(error, SPG_BAD_REQUEST,
                     "--file-io takes a name such as 'task', for task.in and task.out, not '%s'",
                     name);
}

static bool check_options_are_used(const struct args *args, const struct jury *jury,
                                   spg_error *error) {
    return jury->model != NULL || jury->solution_count > 0 ||
           args_refuse(
               args,
               OPTIONS(&OPTION_TIMEOUT, &OPTION_CASES_PER_RUN, &OPTION_FILE_IO, &OPTION_RENUMBER),
               "needs --solver", error);
}

static bool protect_programs(const struct jury *jury, spg_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < jury->program_count; i++) {
        const struct program *program = jury->programs[i];
        ok = program->is_source ? target_protect(FILE_PROGRAM, program->name, error)
                                : target_protect_command(program->name, error);
        for (size_t header = 0; ok && header < program->headers.count; header++)
            ok = target_protect(FILE_PROGRAM, program->headers.items[header], error);
    }
    return ok;
}

/* The error itself has room for only one line of it. */
static void show_build_log(const struct jury *jury, spg_error *error) {
    enum { MOST_LINES = 30 };
    for (size_t i = 0; i < jury->program_count; i++) {
        const struct program *program = jury->programs[i];
        if (program_is_ready(program) || strstr(error->message, program->name) == NULL)
            continue;
        if (program->unsupported && jury->package_rules != NULL)
            error_append(error, "; --exclude leaves it out");
        report_lines(stderr, &program->build_log, MOST_LINES);
        return;
    }
}

bool solver_options_jury(const struct args *args, struct worker *worker,
                         const struct problem *problem, unsigned duties, double usual_seconds,
                         struct jury *jury, spg_error *error) {
    struct jury_options options = {.duties = duties,
                                   .reference = args_text(args, &OPTION_REFERENCE),
                                   .checker = args_text(args, &OPTION_CHECKER),
                                   .file_io = args_text(args, &OPTION_FILE_IO),
                                   .usual_seconds = usual_seconds,
                                   .package_rules = game_operand_package_rules()};
    struct buffer solvers = {0};
    *jury = (struct jury){0};
    if (options.package_rules != NULL && args_has(args, &OPTION_FOR))
        return error_set(error, SPG_BAD_REQUEST,
                         "an upload is made from a problem file, not from a Kattis package");
    bool ok = check_file_io(options.file_io, error) &&
              args_seconds(args, &OPTION_TIMEOUT, &options.timeout, error) &&
              args_all_texts(args, &OPTION_SOLVER, &solvers, error);
    options.solvers = (const char *const *)(void *)solvers.data;
    options.solver_count = solvers.size / sizeof(const char *);
    if (ok && !(ok = jury_open(jury, worker, problem, &options, error)))
        show_build_log(jury, error);
    buffer_free(&solvers);
    return ok && check_options_are_used(args, jury, error) && protect_programs(jury, error);
}

bool solver_options_answering(const struct args *args, bool in_tests, struct jury *jury,
                              spg_error *error) {
    const struct problem *problem = jury->problem;
    if (args_has(args, &OPTION_SOLVER) && args_has(args, &OPTION_REFERENCE))
        return error_set(
            error, SPG_BAD_REQUEST,
            "--solver does not go with --reference here; 'sprague bench' compares them");
    if (jury->model != NULL && jury->answers == NULL &&
        (args_has(args, &OPTION_WIN) || args_has(args, &OPTION_LOSE)))
        return error_set(error, SPG_BAD_REQUEST,
                         "a solver chooses its own words: --%s does not go with --win or --lose",
                         jury->model->role);
    uint64_t cases_per_run = 0;
    if (!solver_options_cases_per_run(args, &cases_per_run, error))
        return false;
    if (cases_per_run != 0 || !in_tests ||
        solver_layout(problem, problem->format.layout) != problem->format.layout)
        jury->pieces = solver_cut(problem, cases_per_run);
    jury->renumber = args_text(args, &OPTION_RENUMBER);
    jury->assume_valid = args_has(args, &OPTION_ASSUME_VALID);
    return true;
}

bool solver_options_cases_per_run(const struct args *args, uint64_t *cases, spg_error *error) {
    *cases = 0;
    return args_number(args, &OPTION_CASES_PER_RUN, (struct range){1, UINT32_MAX}, cases, error);
}
