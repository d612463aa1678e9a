/* sprague gen: makes one input, or a whole test set. */
#include <inttypes.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/common.h"
#include "cli/gen_suite.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/solver_options.h"
#include "cli/target.h"
#include "gen/input.h"
#include "jury/valid_input.h"

enum { DEFAULT_CASES = 10 };

static const double USUAL_SECONDS = 10; /* for a solution, where the problem has no time */

static const struct cli_option CASES = {
    .name = "cases", .value = "T", .help = "how many cases (default 10, if allowed)"};
static const struct cli_option SIZE = {
    .name = "size", .value = "SIZE", .help = "as many cases as make about this much text: 2G"};
static const struct cli_option N = {.name = "vertices",
                                    .letter = 'n',
                                    .value = "N|MIN..MAX",
                                    .help = "the n of each case (default up to 20)"};

static const char *shape_at(size_t index) {
    return index <= GEN_LAST_SHAPE ? gen_shape_name((enum gen_shape)index) : NULL;
}

static const struct cli_option SHAPE = {.name = "shape",
                                        .value = "NAME",
                                        .name_at = shape_at,
                                        .help = "the shape of each case (default mixed)"};

/* The choices of these two are in the order of their enums. */
static const struct cli_option WINNER = {
    .name = "winner",
    .value = "any|first|second|mixed",
    .choice = true,
    .help = "who wins (default mixed; any with --shape or --pattern)"};
static const struct cli_option BLACK = {.name = "black",
                                        .value = "any|ear|side|inside",
                                        .choice = true,
                                        .help = "where a polygon's black triangle lies"};

static const struct cli_option SEED = {
    .name = "seed", .value = "S", .help = "another number gives other cases (default 1)"};
static const struct cli_option NO_SHUFFLE = {.name = "no-shuffle",
                                             .help = "keep labels and rows in the order built"};
static const struct cli_option SUITE = {.name = "suite",
                                        .help = "write a whole test set to -o FOLDER or FILE.zip"};
static const struct cli_option EFFORT = {
    .name = "effort", .value = "X", .help = "let --suite search X times as long (default 1)"};
static const struct cli_option FORCE = {.name = "force",
                                        .help = "let --suite replace files that differ"};

static const struct cli_option ALL = {.name = "all",
                                      .help = "write every case with that n, up to isomorphism"};

static const char *pattern_at(size_t index) {
    return index < GEN_PATTERNS ? gen_pattern_name((enum gen_pattern)index) : NULL;
}

static const struct cli_option PATTERN = {.name = "pattern",
                                          .value = "NAME",
                                          .name_at = pattern_at,
                                          .help = "how numbers and words look (default mixed)"};
static const struct cli_option LARGEST = {
    .name = "largest", .help = "make n and every other size as large as the limits allow"};
static const struct cli_option MAX_VALUE = {
    .name = "max-value", .value = "V", .help = "keep numbers between -V and V, except sizes"};
static const struct cli_option SUBTASK = {
    .name = "subtask", .value = "K", .help = "keep to the limits of subtask K"};

/* What the three ways to run share. */
struct generation {
    const struct args *args;
    struct worker *worker;
    struct problem problem;
    struct jury jury;
    struct gen_reference reference;
    struct gen_request request; /* without its range of n */
};

static bool refuse_with(const struct args *args, const struct cli_option *one,
                        const struct cli_option *const *others, spg_error *error) {
    return !args_has(args, one) ||
           args_refuse(args, others, phrase("does not go with --%s", one->name).text, error);
}

static bool check_combination(const struct args *args, spg_error *error) {
    if (!refuse_with(args, &SUITE,
                     OPTIONS(&SIZE, &SHAPE, &WINNER, &BLACK, &NO_SHUFFLE, &OPTION_ZSTD, &PATTERN,
                             &LARGEST, &ALL),
                     error) ||
        !refuse_with(args, &ALL,
                     OPTIONS(&CASES, &SIZE, &SHAPE, &WINNER, &BLACK, &SEED, &NO_SHUFFLE, &PATTERN,
                             &LARGEST, &OPTION_REFERENCE),
                     error) ||
        !refuse_with(args, &OPTION_FOR, OPTIONS(&SUBTASK), error) ||
        !refuse_with(args, &CASES, OPTIONS(&SIZE), error))
        return false;
    if (args_has(args, &SUITE))
        return true;
    if (!args_refuse(args, OPTIONS(&OPTION_FOR, &EFFORT, &FORCE), "needs --suite", error))
        return false;
    bool has_reference = args_has(args, &OPTION_REFERENCE);
    if (!has_reference && (args_has(args, &OPTION_WIN) || args_has(args, &OPTION_LOSE)))
        return error_set(error, SPG_BAD_REQUEST,
                         "--win and --lose word the answers of a --suite; did you mean --winner?");
    return args_has(args, &WINNER) ||
           args_refuse(args, OPTIONS(&OPTION_REFERENCE), "needs --winner or --suite", error);
}

/* Finds the option's value among its names. Without the option, that is the first. */
static bool read_name(const struct args *args, const struct cli_option *option, size_t *index,
                      spg_error *error) {
    struct suggestion suggestion = {.typed = args_text(args, option)};
    for (*index = 0; option->name_at(*index) != NULL; ++*index) {
        if (suggestion.typed == NULL || strcmp(suggestion.typed, option->name_at(*index)) == 0)
            return true;
        suggest_offer(&suggestion, option->name_at(*index));
    }
    return suggest_refuse(&suggestion, option->name, "", "'sprague gen --help' lists them", error);
}

static bool ask_reference(void *context, const struct buffer *input, struct buffer *output,
                          spg_error *error) {
    const struct generation *generation = context;
    struct spool spool = {0};
    struct spool printed = {0};
    struct process_result result;
    bool ok = spool_write(&spool, input->data, input->size, error) &&
              jury_run_model(&generation->jury, &spool, &printed, &result, error) &&
              stream_copy(spool_read_all(&printed, error), NULL, sink_to_buffer(output), error);
    spool_free(&spool);
    spool_free(&printed);
    return ok;
}

static bool read_request(struct generation *generation, spg_error *error) {
    const struct args *args = generation->args;
    struct gen_request *request = &generation->request;
    size_t shape = 0;
    size_t pattern = 0;
    uint64_t subtask = 0;
    unsigned duties = args_has(args, &SUITE) ? JURY_ALL_DUTIES : JURY_VALIDATES;
    if (args_has(args, &WINNER) && !problem_has_answers(&generation->problem))
        duties |= JURY_ANSWERS;
    *request = (struct gen_request){.problem = &generation->problem, .seed = 1};
    if (!args_number(args, &SEED, (struct range){0, UINT64_MAX}, &request->seed, error) ||
        !args_number(args, &MAX_VALUE, (struct range){1, INT64_MAX}, &request->max_value, error) ||
        !args_number(args, &SUBTASK, (struct range){1, MAX_SUBTASKS}, &subtask, error) ||
        !read_name(args, &SHAPE, &shape, error) || !read_name(args, &PATTERN, &pattern, error) ||
        !solver_options_jury(args, generation->worker, &generation->problem, duties, USUAL_SECONDS,
                             &generation->jury, error))
        return false;
    request->subtask = (unsigned)subtask;
    request->shape = (enum gen_shape)shape;
    request->pattern = (enum gen_pattern)pattern;
    request->sizes = args_has(args, &LARGEST) ? GEN_SIZES_LARGEST : GEN_SIZES_ANY;
    request->black = (enum gen_black)args_choice(args, &BLACK, GEN_BLACK_ANY);
    bool is_plain = request->shape == GEN_MIXED && request->pattern == GEN_PATTERN_MIXED;
    request->winner =
        (enum gen_winner)args_choice(args, &WINNER, is_plain ? GEN_WINNER_MIXED : GEN_WINNER_ANY);
    request->needs_both_winners = args_has(args, &WINNER);
    request->unshuffled = args_has(args, &NO_SHUFFLE);
    generation->reference = (struct gen_reference){ask_reference, generation};
    request->reference = generation->jury.model != NULL ? &generation->reference : NULL;
    return true;
}

/* ---- One input ---- */

static void report_remarks(const struct gen_remarks *remarks, uint64_t refused) {
    if (refused > 0)
        report_line(stderr,
                    "sprague: the validator refused %" PRIu64 " of the %" PRIu64 " inputs drawn",
                    refused, refused + 1);
    if (remarks->cases > 1 && remarks->one_winner.status != SPG_OK)
        report_line(stderr, "sprague: one player wins every case; %s", remarks->one_winner.message);
    if (remarks->is_below_largest)
        report_line(
            stderr,
            "sprague: no fitting case was found at the largest sizes, so some may be smaller");
    if (remarks->starts_with_lone_one)
        report_line(stderr, "sprague: this input starts with a lone 1; read it with --layout bare");
}

static bool make_input(struct generation *generation, spg_error *error) {
    const struct args *args = generation->args;
    struct progress progress = progress_start(args);
    struct gen_remarks remarks = {0};
    struct gen_input input = {.request = generation->request,
                              .lacks_n = !args_has(args, &N),
                              .lists_all = args_has(args, &ALL),
                              .cases = DEFAULT_CASES,
                              .fits_cases = !args_has(args, &CASES),
                              .progress = progress_bar_callback(&progress),
                              .remarks = &remarks};
    struct target target = {0};
    struct range n = {0};
    bool ok = args_number(args, &CASES, (struct range){0, UINT32_MAX}, &input.cases, error) &&
              args_size(args, &SIZE, &input.size, error) &&
              args_range(args, &N, (struct range){0, INT64_MAX}, &n, error) &&
              target_open(&target, args, args_text(args, &OPTION_OUTPUT), NULL, 0, error);
    input.request.min_n = n.min;
    input.request.max_n = n.max;
    uint64_t refused = 0;
    ok = ok && valid_input_write(&generation->jury, generation->worker, input, target.output,
                                 &refused, error);
    progress_clear(&progress);
    ok = target_close(&target, ok, error);
    if (ok && !args_has(args, &OPTION_QUIET))
        report_remarks(&remarks, refused);
    return ok;
}

/* ---- A test set ---- */

/* Where the problem has no limit on n, -n and --cases state the limits. */
static bool read_limits(const struct generation *generation, struct space_options *limits,
                        spg_error *error) {
    const struct args *args = generation->args;
    const struct problem *problem = &generation->problem;
    struct gen_ranges ranges;
    if (!args_has(args, &N) && !args_has(args, &CASES))
        return true;
    if (!gen_request_ranges(&generation->request, &ranges, error))
        return false;
    if (problem->from_file && ranges.n_is_limited)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s has its own limits, so its --suite takes neither -n nor --cases",
                         problem->name);
    struct range n = {0};
    limits->max_cases = !problem->from_file && problem->format.layout == SPG_LAYOUT_BARE;
    if (!args_range(args, &N, (struct range){ranges.min_n, ranges.max_n}, &n, error) ||
        !args_number(args, &CASES, (struct range){1, UINT32_MAX}, &limits->max_cases, error))
        return false;
    bool from_given = args_has(args, &N) && strstr(args_text(args, &N), "..") != NULL;
    limits->min_n = from_given ? n.min : MIN(n.max, (uint64_t)gen_usual_n(&ranges, 0).low);
    limits->max_n = n.max;
    return true;
}

static bool make_suite(const struct generation *generation, spg_error *error) {
    const struct args *args = generation->args;
    const struct gen_request *request = &generation->request;
    const char *path = args_text(args, &OPTION_OUTPUT);
    if (path == NULL || strcmp(path, "-") == 0)
        return error_set(error, SPG_BAD_REQUEST, "--suite needs -o FOLDER or -o FILE.zip");
    struct suite suite = {&generation->jury, request->seed, .effort = 1, .files = target_files(),
                          .limits = {request->subtask, .max_value = request->max_value}};
    if (!args_seconds(args, &EFFORT, &suite.effort, error))
        return error_set(error, SPG_BAD_REQUEST,
                         "--effort takes a positive number, such as 4 or 0.5, not '%s'",
                         args_text(args, &EFFORT));
    return read_limits(generation, &suite.limits, error) &&
           gen_suite_write(generation->worker, suite, path, args_has(args, &FORCE), args, error);
}

static int run_gen(const struct args *args) {
    spg_error error;
    struct generation generation = {.args = args};
    bool ok = common_problem(args, &generation.problem, &error) &&
              check_combination(args, &error) &&
              (generation.worker = common_engine(args, &error)) != NULL &&
              read_request(&generation, &error) &&
              (args_has(args, &SUITE) ? make_suite(&generation, &error)
                                      : make_input(&generation, &error));
    engine_close(generation.worker);
    jury_close(&generation.jury);
    return ok ? 0 : report_error(&error);
}

const struct command GEN_COMMAND = {
    .name = "gen",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "make tests, or a whole test set",
    .description =
        "Makes random cases of a game or a problem file, within all its limits, of the\n"
        "shape and with the winner that you ask for. The same options give the same bytes\n"
        "on any machine. The input starts with the number of cases, unless --layout\n"
        "or the problem says otherwise.\n"
        "\n"
        "Trees: random, deep, path, star, caterpillar, broom, spider, binary, k-ary, odd.\n"
        "Graphs: random, sparse, dense, layered, long, cycles, star.\n"
        "Triangulations: random, fan, zigzag, balanced.\n"
        "Patterns: uniform, tiny, extreme, equal, sorted, reversed, powers, lowest,\n"
        "highest.\n"
        "\n"
        "With --suite it writes a whole test set for each subtask: every limit and shape,\n"
        "what a search with the model finds, and tests that each listed bad solution\n"
        "fails. For a game under its own name, -n and --cases state the limits.",
    .examples = "# five large trees on which the second player wins\n"
                "sprague gen parity --cases 5 -n 100000 --winner second\n"
                "# two gigabytes of paths, compressed\n"
                "sprague gen hackenbush --size 2G -n 1000..5000 --shape path -o paths.in.zst\n"
                "# a judge problem's tests, ready to upload\n"
                "sprague gen timus-1045 --suite --for qduoj -o tests.zip\n"
                "# your own problem's tests, answered by your own solution\n"
                "sprague gen mine.spg --suite --reference ./model -o tests\n"
                "# every tree up to n = 10\n"
                "sprague gen tree --all -n 1..10",
    .options = OPTIONS(&CASES, &SIZE, &N, &LARGEST, &SHAPE, &PATTERN, &MAX_VALUE, &WINNER, &BLACK,
                       &SEED, &NO_SHUFFLE, &SUBTASK, &ALL, &SUITE, &EFFORT, &OPTION_FOR, &FORCE,
                       &OPTION_REFERENCE, &OPTION_FILE_IO, &OPTION_OUTPUT, &OPTION_ZSTD,
                       COMMON_OPTIONS, WORD_OPTIONS),
    .run = run_gen,
};
