#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#include "bench/bench_set.h"
#include "bench/benchmark.h"
#include "bench/report.h"
#include "bench/scale.h"
#include "cli/game_operand.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/set_options.h"
#include "cli/solver_options.h"
#include "scan/kernel.h"
#include "sets/samples.h"

static const struct cli_option OPTION_RUNS = {
    .name = "runs",
    .value = "N",
    .help = "time N runs of each (default: up to 10 on one input, 1 on a set, 3 with --scale)"};
static const struct cli_option OPTION_NAME = {
    .name = "name", .value = "NAME", .help = "what to call a --solver in the reports"};
static const struct cli_option OPTION_SCALE = {
    .name = "scale", .help = "estimate how the time grows with n, shape by shape"};
static const struct cli_option OPTION_ALL = {
    .name = "all",
    .help = "run the problem's solutions on all tests, even once a verdict is settled"};
static const struct cli_option OPTION_PLOT = {
    .name = "plot", .value = "FILE.svg", .help = "also draw a chart"};

static const double USUAL_TIMEOUT = 10;
enum { MOST_RUNS = 1000000 };

/* Generated inputs. Our own engine needs large ones to be timed at all. */
enum { SOLVER_N = 100000, SOLVER_SUM_N = 1000000, SOLVER_MOST_PIECES = 20, OWN_SCALE_N = 4000000 };
static const uint64_t OWN_SIZE = 128 * MIB;

enum mode { MODE_INPUT, MODE_SET, MODE_SCALE };

struct bench {
    const struct args *args;
    struct problem problem;
    struct jury jury;
    enum mode mode;
    bool is_listed; /* the problem's own solutions are run */
    uint64_t runs;
    uint64_t cases_per_run;
    struct input_maker maker; /* without INPUT */
    struct report_files reports;

    struct worker *worker;
    struct buffer entries; /* struct bench_entry */
    json_t *names;         /* theirs; Jansson sees to it that they are UTF-8 */
    struct bench_input input;
    struct progress progress;
    struct benchmark benchmark; /* the mode says which of these three is run */
    struct scale scale;
    struct bench_set on_set;
    struct set set;
    struct word_list paths; /* of the set, if the samples were added */
};

/* ---- Options ---- */

static bool names_a_set(const struct args *args) {
    struct stat status;
    spg_error ignored; /* reading the input will say */
    bool archive = false;
    return args->operand_count > 2 ||
           (args->operand_count == 2 && stat(args->operands[1], &status) == 0 &&
            (S_ISDIR(status.st_mode) ||
             (set_detect_archive(args->operands[1], &archive, &ignored) && archive)));
}

static bool choose_mode(struct bench *bench, spg_error *error) {
    const struct args *args = bench->args;
    bool scaling = args_has(args, &OPTION_SCALE);
    bool has_paths = common_set_paths(args).count > 0;
    bench->is_listed =
        !args_has(args, &OPTION_SOLVER) && bench->problem.manifest.solutions.count > 0;
    bool is_set = names_a_set(args) ||
                  (has_paths && (bench->is_listed || game_operand_package_rules() != NULL));
    bench->mode = scaling ? MODE_SCALE : is_set ? MODE_SET : MODE_INPUT;
    if (has_paths && !args_refuse(args, OPTIONS(&OPTION_SCALE, &OPTION_LARGEST_N),
                                  "is for generated inputs: give no INPUT", error))
        return false;
    if (bench->mode != MODE_INPUT && args_has(args, &OPTION_CASES_PER_RUN))
        return error_set(error, SPG_BAD_REQUEST, "%s does not go with --cases-per-run",
                         scaling ? "--scale" : "a set of tests");
    if (args_has(args, &OPTION_SOLVER))
        return true;
    if (!args_refuse(args,
                     bench->is_listed ? OPTIONS(&OPTION_NAME)
                                      : OPTIONS(&OPTION_NAME, &OPTION_REFERENCE, &OPTION_CHECKER),
                     "needs --solver", error))
        return false;
    return bench->mode != MODE_SET || bench->is_listed ||
           error_set(error, SPG_BAD_REQUEST,
                     "a set of tests needs --solver, a program to judge, unless the problem lists "
                     "its solutions");
}

/* The answer files of a package are the truth. Validators decide on subtasks, and on generated
 * inputs. */
static bool open_jury(struct bench *bench, spg_error *error) {
    const struct args *args = bench->args;
    unsigned duties = game_operand_package_rules() == NULL ? JURY_ANSWERS : 0;
    if (bench->is_listed || args_has(args, &OPTION_SOLVER))
        duties |= JURY_JUDGES | JURY_HAS_SOLUTIONS;
    if (bench->mode == MODE_SET ? bench->problem.subtask_count > 0
                                : args->operand_count == 1 && (duties & JURY_JUDGES))
        duties |= JURY_VALIDATES;
    return solver_options_jury(args, bench->worker, &bench->problem, duties, USUAL_TIMEOUT,
                               &bench->jury, error) &&
           (bench->jury.solution_count == 0 || jury_check_decidable(&bench->jury, error));
}

static bool start_maker(struct bench *bench, spg_error *error) {
    struct input_maker *maker = &bench->maker;
    bool own_scale =
        bench->mode == MODE_SCALE && !args_has(bench->args, &OPTION_SOLVER) && !bench->is_listed;
    return input_maker_start(maker, &bench->problem, own_scale ? OWN_SCALE_N : SOLVER_N, error) &&
           args_number(bench->args, &OPTION_LARGEST_N,
                       (struct range){MAX(maker->ranges.min_n, 1), maker->ranges.max_n},
                       &maker->max_n, error);
}

static bool read_options(struct bench *bench, spg_error *error) {
    const struct args *args = bench->args;
    if (!common_problem(args, &bench->problem, error) || !choose_mode(bench, error))
        return false;
    return solver_options_cases_per_run(args, &bench->cases_per_run, error) &&
           (common_set_paths(args).count > 0 || start_maker(bench, error)) &&
           args_number(args, &OPTION_RUNS, (struct range){1, MOST_RUNS}, &bench->runs, error);
}

/* ---- Who runs ---- */

static bool enter(struct bench *bench, struct bench_entry entry, const char *name,
                  spg_error *error) {
    json_t *text = json_from_text(name);
    if (json_array_append_new(bench->names, text) != 0)
        return error_no_memory(error);
    entry.name = json_string_value(text);
    return buffer_append(&bench->entries, &entry, sizeof entry, error);
}

static size_t count_given(const struct args *args, const struct cli_option *option, size_t end) {
    size_t count = 0;
    for (size_t i = 0; i < end; i++)
        count += args->given[i].option == option;
    return count;
}

/* With a --name for each solver, they pair up in order. Otherwise each follows its --solver. */
static const char *find_name(const struct args *args, size_t solver, size_t *used) {
    bool in_order = count_given(args, &OPTION_NAME, args->given_count) ==
                    count_given(args, &OPTION_SOLVER, args->given_count);
    for (size_t i = 0; i < args->given_count; i++) {
        if (args->given[i].option == &OPTION_NAME &&
            count_given(args, in_order ? &OPTION_NAME : &OPTION_SOLVER, i + 1) == solver + 1) {
            ++*used;
            return args->given[i].value;
        }
    }
    return NULL;
}

/* Only the solutions that deserve to be accepted are worth timing. */
static bool enter_solvers(struct bench *bench, spg_error *error) {
    const struct args *args = bench->args;
    size_t names = 0;
    for (size_t i = 0; i < bench->jury.solution_count; i++) {
        const struct solution *solution = &bench->jury.solutions[i];
        const char *name = solution->is_solver ? find_name(args, i, &names) : NULL;
        if ((bench->mode == MODE_SET || solution->deserves == DESERVES_ACCEPTED) &&
            !enter(bench, (struct bench_entry){.program = solution->program},
                   name != NULL ? name : solution->name, error))
            return false;
    }
    if (bench->entries.size == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s lists no accepted solution to time; give a set of tests",
                         bench->problem.name);
    return names == count_given(args, &OPTION_NAME, args->given_count) ||
           error_set(error, SPG_BAD_REQUEST, "each --name must follow a --solver of its own");
}

/* With `fewest` threads, then twice as many, and so on up to all. */
static bool enter_kernel(struct bench *bench, const char *kernel, unsigned fewest,
                         spg_error *error) {
    unsigned all = engine_threads(bench->worker);
    for (unsigned threads = fewest;; threads = MIN(2 * threads, all)) {
        const struct bench_entry entry = {.engine = {.threads = threads, .kernel = kernel}};
        struct phrase name =
            phrase("sprague, %s kernel, %u thread%s", kernel, threads, plural(threads));
        if (!enter(bench, entry, name.text, error))
            return false;
        if (threads == all)
            return true;
    }
}

static bool enter_entries(struct bench *bench, spg_error *error) {
    const char *chosen = engine_kernel_name(bench->worker);
    bench->names = json_array();
    if (bench->jury.solution_count > 0)
        return enter_solvers(bench, error);
    if (bench->mode == MODE_SCALE)
        return enter_kernel(bench, chosen, engine_threads(bench->worker), error);
    if (common_forced_kernel() != NULL)
        return enter_kernel(bench, chosen, 1, error);
    for (size_t i = 0; kernel_at(i) != NULL; i++)
        if (!enter_kernel(bench, kernel_at(i)->name, 1, error))
            return false;
    return true;
}

/* ---- On what ---- */

static bool read_input(struct bench *bench, const char *path, spg_error *error) {
    struct stat status;
    bool regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    struct stream *input = infile_open_operand(path, error);
    return input != NULL && bench_input_read(&bench->input, input, common_input_name(path),
                                             regular ? path : NULL, bench->cases_per_run, error);
}

static bool generate_input(struct bench *bench, spg_error *error) {
    const struct input_maker *maker = &bench->maker;
    if (!bench->input.for_solvers)
        return bench_input_generate_large(&bench->input, maker, OWN_SIZE, error);
    uint64_t cases = MAX(SOLVER_SUM_N / MAX(maker->max_n, 1), 2);
    uint64_t per_run =
        bench->cases_per_run != 0 ? bench->cases_per_run : input_maker_cases_per_run(maker);
    struct gen_request request = input_maker_request(maker, maker->max_n, MIN(cases, per_run));
    request.sizes = GEN_SIZES_LARGEST;
    bool made = false;
    return bench_input_generate(&bench->input, request,
                                MIN(MAX(cases / request.cases, 1), SOLVER_MOST_PIECES), &made,
                                error) &&
           made;
}

static bool show_progress(void *context, uint64_t done, uint64_t total) {
    struct bench *bench = context;
    struct phrase share = phrase("%3" PRIu64 "%%  ", 100 * done / MAX(total, 1));
    const struct bench_progress *now =
        bench->mode == MODE_SET ? &bench->on_set.progress : &bench->input.progress;
    progress_show(&bench->progress, "%s%s on %s", total > 0 ? share.text : "", now->entry,
                  now->input);
    return true;
}

/* The problem's samples are among the tests of every upload. So they are here. */
static bool add_samples(struct bench *bench, struct operands paths,
                        const struct set_options *options, spg_error *error) {
    if (!samples_find_missing(bench->worker, &bench->set, bench->problem.manifest.samples,
                              &bench->paths, error))
        return false;
    if (bench->paths.count == 0)
        return true;
    for (size_t i = 0; i < paths.count; i++)
        if (!word_list_add(&bench->paths, error, "%s", paths.items[i]))
            return false;
    set_close(&bench->set);
    return set_open(&bench->set, bench->paths.items, bench->paths.count, options, error);
}

/* A test that went unread would leave a verdict too good. */
static bool open_set(struct bench *bench, spg_error *error) {
    const struct args *args = bench->args;
    const struct set *set = &bench->set;
    struct set_options options = set_options_given();
    options.with_answers = true;
    options.worker = bench->worker;
    const struct operands paths = common_set_paths(args);
    if (!set_open(&bench->set, paths.items, paths.count, &options, error) ||
        !add_samples(bench, paths, &options, error))
        return false;
    size_t unread = 0;
    if (!set_report_other_files(set, args, &unread, error))
        return false;
    if (unread > 0)
        return error_set(error, SPG_BAD_INPUT, "nothing was run, since %zu test%s would be missed",
                         unread, plural(unread));
    return set_protect(set, target_files(), error);
}

static bool measure(struct bench *bench, spg_error *error) {
    const struct args *args = bench->args;
    const struct bench_entry *entries = (const void *)bench->entries.data;
    size_t count = bench->entries.size / sizeof *entries;
    bench_input_start(&bench->input, bench->worker, &bench->jury);
    bench->input.progress.callback = (struct progress_callback){show_progress, bench};
    if (bench->mode == MODE_SCALE) {
        bench->scale = (struct scale){.input = &bench->input,
                                      .entries = entries,
                                      .count = count,
                                      .runs = bench->runs,
                                      .maker = &bench->maker};
        return scale_run(&bench->scale, error);
    }
    if (bench->mode == MODE_SET) {
        bench->on_set =
            (struct bench_set){.jury = bench->jury,
                               .set = &bench->set,
                               .entries = entries,
                               .count = count,
                               .runs = bench->runs,
                               .is_listed = bench->is_listed,
                               .runs_all = !bench->is_listed || args_has(args, &OPTION_ALL),
                               .progress = bench->input.progress};
        return open_set(bench, error) && bench_set_run(&bench->on_set, bench->worker, error);
    }
    bench->benchmark = (struct benchmark){
        .input = &bench->input, .entries = entries, .count = count, .runs = bench->runs};
    return (args->operand_count > 1 ? read_input(bench, args->operands[1], error)
                                    : generate_input(bench, error)) &&
           benchmark_run(&bench->benchmark, error);
}

static bool write_reports(struct bench *bench, spg_error *error) {
    if (bench->mode == MODE_SCALE)
        return report_files_write(&bench->reports, &SCALE_REPORT, &bench->scale, error);
    if (bench->mode == MODE_SET)
        return report_files_write(&bench->reports, &SET_REPORT, &bench->on_set, error);
    return report_files_write(&bench->reports, &BENCHMARK_REPORT, &bench->benchmark, error);
}

static int run_bench(const struct args *args) {
    spg_error error = {0};
    struct bench bench = {.args = args, .progress = progress_start(args)};
    bool ok = read_options(&bench, &error) &&
              report_files_open(&bench.reports, args, &OPTION_PLOT, &error) &&
              (bench.worker = common_engine(args, &error)) != NULL && open_jury(&bench, &error) &&
              enter_entries(&bench, &error) && measure(&bench, &error);
    progress_clear(&bench.progress);
    ok = ok && write_reports(&bench, &error);
    size_t failures = bench.benchmark.failures + bench.scale.failures + bench.on_set.failures;
    int status = bench.on_set.not_run > 0 ? SPG_BAD_REQUEST : failures > 0 ? SPG_BAD_INPUT : SPG_OK;

    report_files_close(&bench.reports);
    benchmark_free(&bench.benchmark);
    scale_free(&bench.scale);
    bench_set_free(&bench.on_set);
    set_close(&bench.set);
    word_list_free(&bench.paths);
    jury_close(&bench.jury);
    bench_input_close(&bench.input);
    json_decref(bench.names);
    buffer_free(&bench.entries);
    engine_close(bench.worker);
    return ok ? status : report_error(&error);
}

const struct command BENCH_COMMAND = {
    .name = "bench",
    .operands = "GAME [INPUT | PATH...]",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .summary = "judge and time solvers on your tests, or time Sprague itself",
    .description =
        "Given a folder, an archive or several files, runs each --solver on each test as\n"
        "a judge would, and shows a table of verdicts, times and points. Without\n"
        "--solver it runs the problem's solutions, each of which must get what it\n"
        "deserves. GAME may be a Kattis package, which is then the set too.\n"
        "\n"
        "Given one INPUT (- is standard input), checks each solver's answers, and then\n"
        "times and ranks the right ones. Without INPUT, one is generated. Without\n"
        "--solver, it times Sprague itself, by kernel and thread count.\n"
        "\n"
        "A run may take the problem's time and memory. If it has no time, that is 10\n"
        "seconds, plus 1 for each megabyte of input. Any failure gives exit status 1.\n"
        "\n" SOLVER_LAYOUT_HELP,
    .examples = "# Which solutions pass which tests?\n"
                "sprague bench my.spg tests/ --solver ./a --name model --solver ./b --name slow\n"
                "# Does every submission of a Kattis package belong in its folder?\n"
                "sprague bench ./package\n"
                "# Which is faster?\n"
                "sprague bench luogu-p8347 --solver ./mine --solver 'python3 theirs.py'\n"
                "# Is it quadratic on some shape?\n"
                "sprague bench atcoder-agc017d --solver ./mine --scale --plot growth.svg\n"
                "# How fast is Sprague on this machine?\n"
                "sprague bench parity big.in",
    .options =
        OPTIONS(SOLVER_OPTIONS, &OPTION_NAME, &OPTION_REFERENCE, &OPTION_CHECKER, &OPTION_RUNS,
                &OPTION_ALL, &OPTION_SCALE, &OPTION_CASES_PER_RUN, &OPTION_LARGEST_N, &OPTION_JSON,
                &OPTION_MARKDOWN, &OPTION_PLOT, SET_OPTIONS, WORD_OPTIONS, COMMON_OPTIONS),
    .repeatable = OPTIONS(&OPTION_SOLVER, &OPTION_NAME, &OPTION_EXCLUDE),
    .run = run_bench,
};
