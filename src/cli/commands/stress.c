#include <ctype.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/explore_check.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/solver_options.h"
#include "cli/target.h"
#include "io/path.h"
#include "report/layout_hint.h"
#include "sets/set.h"
#include "stress/stress.h"

static const struct cli_option OPTION_TIME = {
    .name = "time", .value = "SECONDS", .help = "search for so long (default 10)"};
static const struct cli_option OPTION_STRESS_SEED = {
    .name = "seed", .value = "S", .help = "choose other random cases (default 1)"};
static const struct cli_option OPTION_FAILING = {
    .name = "output",
    .letter = 'o',
    .value = "FILE",
    .help = "save the failing input there (default failing.in)"};

static const double USUAL_SECONDS = 10;
static const double USUAL_TIMEOUT = 2;

enum { LAYOUT_PROVEN_N = 4 }; /* a solver that is right up to here reads the input as it is meant */

/* ---- The report ---- */

static bool append_quoted(struct buffer *line, const char *text, spg_error *error) {
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+./";
    if (text[0] != '\0' && text[strspn(text, PLAIN)] == '\0')
        return buffer_printf(line, error, "%s", text);
    bool ok = buffer_printf(line, error, "'");
    for (; ok && *text != '\0'; text++) {
        if (*text == '\'')
            ok = buffer_printf(line, error, "'\\''");
        else /* report_line shows a control character as \xNN, which $'...' reads back */
            ok =
                buffer_printf(line, error, iscntrl((unsigned char)*text) ? "'$'%c''" : "%c", *text);
    }
    return ok && buffer_printf(line, error, "'");
}

/* A solver reads plain text, so a compressed file goes through zstd on its way. */
static bool show_repeat(const struct jury *jury, const struct program *solver, const char *path,
                        spg_error *error) {
    bool compressed = path_ends_with(path, ".zst");
    bool piped = compressed || jury->file_io != NULL;
    struct buffer line = {0};
    if (solver->is_source || jury->interactor != NULL) {
        report_line(stdout, "Saved as %s.", path);
        return true;
    }
    bool ok = !piped || (buffer_printf(&line, error, compressed ? "zstd -dc < " : "cat < ") &&
                         append_quoted(&line, path, error));
    if (jury->file_io != NULL)
        ok = ok && buffer_printf(&line, error, " > ") &&
             append_quoted(&line, jury->file_io, error) && buffer_printf(&line, error, ".in && ");
    else if (piped)
        ok = ok && buffer_printf(&line, error, " | ");
    ok = ok && buffer_printf(&line, error, "sh -c ") && append_quoted(&line, solver->name, error) &&
         (piped || (buffer_printf(&line, error, " < ") && append_quoted(&line, path, error)));
    if (ok) {
        report_line(stdout, "Saved as %s. To repeat it:", path);
        report_line(stdout, "  %s", line.data);
    }
    buffer_free(&line);
    return ok;
}

static void show_report(const struct jury *jury, const struct stress_report *report) {
    const struct failure *failure = &report->failure;
    if (!report->has_failure) {
        stress_show_coverage(stdout, report);
        if (!jury_can_judge(jury))
            report_line(stdout,
                        "'%s' has no answers, so a wrong one would not show. Give --reference.",
                        jury->problem->name);
        return;
    }
    failure_show(stdout, failure, &report->problem.format);
    if (failure->attempt.verdict == VERDICT_WRONG && jury->checker != NULL &&
        !failure->has_expected)
        printf("\nThe checker's ANSWER file was empty. If it reads that, give --reference.\n");
    if (report->small_n < LAYOUT_PROVEN_N)
        report_layout_hint(stdout, jury->problem);
    putchar('\n');
}

/* ---- The command ---- */

/* An earlier find, or whatever else has the name, is not ours to replace. */
static void choose_free_name(char *name, size_t room) {
    struct stat status;
    (void)snprintf(name, room, "failing.in");
    for (unsigned number = 2; lstat(name, &status) == 0; number++)
        (void)snprintf(name, room, "failing-%u.in", number);
}

/* A new file may go among the problem's own tests, but may not replace one. */
static bool protect_tests(struct file_list list, spg_error *error) {
    const struct set_options options = {.tests_optional = true};
    bool ok = true;
    for (unsigned i = 0; ok && i < list.count; i++) {
        struct set set = {0};
        ok = access(list.files[i].path, F_OK) != 0 ||
             (set_open_one(&set, list.files[i].path, &options, error) &&
              set_protect(&set, target_files(), error));
        set_close(&set);
    }
    return ok;
}

/* Opens `target` unless -o has done so. */
static bool save(const struct args *args, const struct jury *jury, const struct buffer *input,
                 struct target *target, spg_error *error) {
    char name[32];
    const char *path = args_text(args, &OPTION_FAILING);
    if (path == NULL) {
        choose_free_name(name, sizeof name);
        path = name;
    }
    report_flush(NULL);
    bool written = (target->output != NULL || target_open(target, args, path, NULL, 0, error)) &&
                   output_write(target->output, input->data, input->size, error);
    return target_close(target, written, error) &&
           (strcmp(path, "-") == 0 || show_repeat(jury, jury->solutions[0].program, path, error));
}

static bool show_search(void *progress, uint64_t inputs, uint64_t unknown) {
    (void)unknown;
    progress_show(progress, "searching: %" PRIu64 " input%s tried", inputs, plural(inputs));
    return true;
}

static bool show_shrinking(void *progress, uint64_t tries, uint64_t unknown) {
    (void)unknown;
    progress_show(progress, "shrinking: %" PRIu64 " input%s tried", tries, plural(tries));
    return true;
}

static bool read_options(const struct args *args, const struct problem *problem,
                         struct stress *stress, spg_error *error) {
    const struct range any = {0, UINT64_MAX};
    return (args_has(args, &OPTION_SOLVER) ||
            error_set(error, SPG_BAD_REQUEST, "stress needs --solver, the program to try")) &&
           common_subtask(args, &OPTION_WITHIN_SUBTASK, problem, &stress->subtask, error) &&
           args_number(args, &OPTION_LARGEST_N, (struct range){1, INT64_MAX}, &stress->max_n,
                       error) &&
           args_seconds(args, &OPTION_TIME, &stress->seconds, error) &&
           args_number(args, &OPTION_STRESS_SEED, any, &stress->seed, error);
}

static int run_stress(const struct args *args) {
    spg_error error = {0};
    struct problem problem;
    struct jury jury = {0};
    struct progress progress = progress_start(args);
    struct stress stress = {&jury, .seed = 1, .seconds = USUAL_SECONDS,
                            .progress = {show_search, &progress},
                            .shrink_progress = {show_shrinking, &progress}};
    struct stress_report report = {0};
    struct target target = {0};
    struct worker *worker = NULL;
    const char *path = args_text(args, &OPTION_FAILING);
    bool ok = common_problem(args, &problem, &error) &&
              read_options(args, &problem, &stress, &error) &&
              (worker = common_engine(args, &error)) != NULL &&
              solver_options_jury(args, worker, &problem, JURY_ALL_DUTIES, USUAL_TIMEOUT, &jury,
                                  &error) &&
              jury_check_decidable(&jury, &error) &&
              explore_check_jury(&jury, worker, args_has(args, &OPTION_QUIET), &error) &&
              (path == NULL || (protect_tests(problem.manifest.samples, &error) &&
                                protect_tests(problem.manifest.tests, &error) &&
                                target_open(&target, args, path, args->operands, 1, &error))) &&
              stress_run(worker, &stress, &report, &error);
    progress_clear(&progress);
    if (ok)
        show_report(&jury, &report);
    ok = ok && (!report.has_failure || save(args, &jury, &report.failure.input, &target, &error));
    target_close(&target, false, &error);
    stress_report_free(&report);
    jury_close(&jury);
    engine_close(worker);
    return !ok ? report_error(&error) : report.has_failure ? SPG_BAD_INPUT : SPG_OK;
}

const struct command STRESS_COMMAND = {
    .name = "stress",
    .operands = "GAME --solver CMD",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "find the smallest input that a solver gets wrong",
    .description =
        "Tries a solver on every small case, then on random and adversarial ones up to\n"
        "the limits, alone and several to an input. A wrong answer, crash or time-out is\n"
        "shrunk to a minimal input, which is shown and saved; the exit status is then 1.\n"
        "\n"
        "The right answers are the game's, or those of --reference. A run may take the\n"
        "problem's time and memory. If it has no time, that is 2 seconds, plus 1 for each\n"
        "megabyte of input.\n"
        "\n" SOLVER_LAYOUT_HELP,
    .examples = "sprague stress timus-1045 --solver ./mine\n"
                "# Any problem, against a brute force\n"
                "sprague stress sum.spg --solver ./fast --reference 'python3 brute.py'\n"
                "# For a minute, on trees that a slow solver can finish\n"
                "sprague stress parity --solver 'python3 brute.py' --max-n 12 --time 60",
    .options = OPTIONS(SOLVER_OPTIONS, &OPTION_REFERENCE, &OPTION_CHECKER, &OPTION_TIME,
                       &OPTION_LARGEST_N, &OPTION_WITHIN_SUBTASK, &OPTION_STRESS_SEED,
                       &OPTION_FAILING, WORD_OPTIONS, COMMON_OPTIONS),
    .run = run_stress,
};
