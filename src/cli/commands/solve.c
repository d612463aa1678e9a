#include <inttypes.h>

#include "base/clock.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/solver_options.h"
#include "cli/target.h"
#include "jury/model.h"

static const struct cli_option OPTION_FORMAT = {.name = "format",
                                                .value = "words|jsonl",
                                                .choice = true,
                                                .help =
                                                    "jsonl adds Grundy values and winning moves"};
static const struct cli_option OPTION_VERBOSE = {
    .name = "verbose", .letter = 'v', .help = "end with a line of cases, bytes, time and rate"};

struct solve_job {
    const struct args *args;
    struct jury jury;        /* if it has a model, that answers, */
    struct answers *answers; /* and otherwise the game */
    struct worker *worker;
    struct target target;
    struct run_totals totals;
};

static bool choose_source(struct solve_job *job, const struct problem *problem, spg_error *error) {
    const struct args *args = job->args;
    enum answer_format format = (enum answer_format)args_choice(args, &OPTION_FORMAT, ANSWER_WORDS);
    unsigned duties = JURY_SOLVER_ANSWERS | (problem_has_answers(problem) ? 0 : JURY_ANSWERS);
    if (problem->manifest.interactor.count > 0 && !problem_has_answers(problem))
        return error_set(error, SPG_BAD_REQUEST,
                         "%s is interactive, so an input has no answer; 'sprague bench' judges its "
                         "solutions",
                         problem->name);
    if (!solver_options_jury(args, job->worker, problem, duties, 0, &job->jury, error) ||
        !solver_options_answering(args, false, &job->jury, error))
        return false;
    if (job->jury.model != NULL)
        return format == ANSWER_WORDS ||
               error_set(
                   error, SPG_BAD_REQUEST,
                   "a solver chooses its own words: --solver does not go with --format jsonl");
    if (format == ANSWER_JSONL && (args_has(args, &OPTION_WIN) || args_has(args, &OPTION_LOSE)))
        return error_set(error, SPG_BAD_REQUEST, "--format jsonl has no words for --win or --lose");
    return (job->answers = answers_create(problem, format, error)) != NULL;
}

static bool solve_input(struct solve_job *job, const char *path, spg_error *error) {
    struct stream *input = infile_open_operand(path, error);
    if (input == NULL)
        return false;
    struct progress progress = progress_start(job->args);
    progress.enabled &= !job->target.on_terminal;
    struct run run = job->answers != NULL ? answers_run(job->answers)
                                          : (struct run){.problem = job->jury.problem};
    run.many_tests = true;
    run.check_level = job->jury.assume_valid ? CHECK_LEVEL_RANGES : CHECK_LEVEL_STRUCTURE;
    run.output = job->target.output;
    run.progress = progress_bar_callback(&progress);
    run.table_progress = progress_table_callback(&progress);
    const char *name = common_input_name(path);
    struct run_totals totals = {0};
    bool fine = job->answers != NULL ? run_input(job->worker, &run, input, name, &totals, error)
                                     : model_answer_input(&job->jury, job->worker, &run, input,
                                                          name, &totals, error);
    progress_clear(&progress);
    job->totals.cases += totals.cases;
    job->totals.bytes += totals.bytes;
    return fine;
}

static bool solve_inputs(struct solve_job *job, spg_error *error) {
    const struct args *args = job->args;
    struct operands inputs = common_inputs(args->operands + 1, args->operand_count - 1);
    bool fine = target_open(&job->target, args, args_text(args, &OPTION_OUTPUT), inputs.items,
                            inputs.count, error);
    for (size_t i = 0; fine && i < inputs.count; i++)
        fine = solve_input(job, inputs.items[i], error);
    return target_close(&job->target, fine, error);
}

static void report_rate(const struct solve_job *job, double seconds) {
    double bytes = (double)job->totals.bytes;
    unsigned threads = engine_threads(job->worker);
    report_line(stderr, "%" PRIu64 " case%s, %s in %.3f s, %s/s, %u thread%s, %s kernel",
                job->totals.cases, plural(job->totals.cases), report_size(bytes).text, seconds,
                report_size(bytes / seconds).text, threads, plural(threads),
                engine_kernel_name(job->worker));
}

static int run_solve(const struct args *args) {
    double started = clock_seconds();
    spg_error error;
    struct problem problem;
    struct solve_job job = {.args = args};
    bool fine = common_problem(args, &problem, &error) &&
                (job.worker = common_engine(args, &error)) != NULL &&
                choose_source(&job, &problem, &error) && solve_inputs(&job, &error);
    if (fine && args_has(args, &OPTION_VERBOSE))
        report_rate(&job, clock_seconds() - started);
    engine_close(job.worker);
    answers_free(job.answers);
    jury_close(&job.jury);
    return fine ? SPG_OK : report_error(&error);
}

const struct command SOLVE_COMMAND = {
    .name = "solve",
    .operands = "GAME [INPUT...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "print the answer of every case",
    .description =
        "Checks that every case fits the problem's format, with real trees, graphs and\n"
        "triangulations, and writes its answer. An input may be in zstd, gzip or xz; - or\n"
        "none is standard input.",
    .examples = "sprague solve parity big.in -o big.ans\n"
                "sprague solve stones.spg < test.in\n"
                "sprague solve 'octal(0.77)' heaps.in\n"
                "# Grundy values and winning moves\n"
                "sprague solve hackenbush --format jsonl tests.in.zst\n"
                "# Your own words\n"
                "sprague solve polygon --win 'Case #{case}: YES' --lose 'Case #{case}: NO' a.in",
    .options = OPTIONS(&OPTION_OUTPUT, &OPTION_ZSTD, &OPTION_FORMAT, ANSWERING_OPTIONS,
                       COMMON_OPTIONS, &OPTION_VERBOSE),
    .run = run_solve,
};
