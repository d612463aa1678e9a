/* sprague explore: the values of all small positions, from a game's rules. */
#include <inttypes.h>
#include <string.h>

#include "cli/common.h"
#include "cli/json.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "explore/answers.h"
#include "explore/explore.h"

static const struct cli_option OPTION_N = {
    .name = "size",
    .letter = 'n',
    .value = "N",
    .help = "every position up to this size, or MIN..MAX (default: a quick look)"};
static const struct cli_option OPTION_HEAPS = {
    .name = "heaps",
    .value = "K",
    .help = "how many heaps, if all of a case's are one position (default: 3)"};
static const struct cli_option OPTION_MAX_VALUE = {
    .name = "max-value",
    .value = "V",
    .help = "keep the other numbers between -V and V (default: 2)"};
static const struct cli_option OPTION_PICTURE = {
    .name = "output",
    .letter = 'o',
    .value = "FILE.svg",
    .help = "also draw the values, a map, or a gallery of the lost positions"};

/* What the options ask for, with 0 for one that is not given. */
struct wishes {
    struct range n;
    bool has_n;
    bool has_min_n;
    uint64_t heaps;
    uint64_t max_value;
};

static bool read_wishes(const struct args *args, const spg_game *game, struct wishes *wishes,
                        spg_error *error) {
    const char *typed = args_text(args, &OPTION_N);
    *wishes = (struct wishes){.has_n = typed != NULL,
                              .has_min_n = typed != NULL && strstr(typed, "..") != NULL};
    if (!args_range(args, &OPTION_N, (struct range){0, INT64_MAX}, &wishes->n, error) ||
        !args_number(args, &OPTION_HEAPS, (struct range){1, EXPLORE_MAX_NUMBERS}, &wishes->heaps,
                     error) ||
        !args_number(args, &OPTION_MAX_VALUE, (struct range){1, INT64_MAX}, &wishes->max_value,
                     error))
        return false;
    if (!wishes->has_min_n)
        wishes->n.min = 0;
    if (wishes->max_value != 0 && game->moves != NULL && !game->vertex_numbers)
        return error_set(error, SPG_BAD_REQUEST,
                         "--max-value is for numbers beside an n; for this game, give -n");
    return wishes->heaps == 0 || game->position_size == SPG_ALL_NUMBERS ||
           error_set(error, SPG_BAD_REQUEST,
                     "--heaps is for a game whose heaps are all one position, such as misere");
}

static bool allows_picture(const struct args *args, bool can_be_drawn, spg_error *error) {
    return can_be_drawn || !args_has(args, &OPTION_PICTURE) ||
           error_set(error, SPG_BAD_REQUEST,
                     "a picture shows one or two numbers, and these cases have more");
}

static bool show_progress(void *progress, uint64_t done, uint64_t total) {
    if (total == 0)
        progress_show(progress, "%" PRIu64 " positions", done);
    else
        progress_show(progress, "%" PRIu64 " of %" PRIu64 " positions", done, total);
    return true;
}

static bool explore_moves(const struct args *args, const struct problem *problem,
                          struct wishes wishes, struct worker *worker, struct report_files *files,
                          bool *is_refuted, spg_error *error) {
    struct explore_request request = {
        .problem = problem,
        .numbers = explore_position_size(problem->game, (uint32_t)wishes.heaps),
        .vertex_values = explore_vertex_values(problem, (int64_t)wishes.max_value)};
    request.max_n = wishes.has_n ? wishes.n.max : explore_usual_n(&request);
    request.min_n = wishes.has_min_n ? wishes.n.min : explore_least_number(problem);
    if (request.max_n < request.min_n)
        request.max_n += request.min_n;
    struct exploration exploration;
    struct progress progress = progress_start(args);
    bool ok = explore_start(&exploration, &request, error) &&
              allows_picture(args, request.numbers <= 2, error) &&
              explore_run(&exploration, worker,
                          (struct progress_callback){show_progress, &progress}, error);
    progress_clear(&progress);
    ok = ok && report_files_write(files, &EXPLORATION_REPORT, &exploration, error);
    *is_refuted = exploration.check.disagreements > 0;
    explore_free(&exploration);
    return ok;
}

static bool explore_cases(const struct args *args, const struct problem *problem,
                          struct wishes wishes, struct worker *worker, struct report_files *files,
                          spg_error *error) {
    struct case_answers answers = {
        .problem = problem,
        .sizes = case_answers_sizes(
            problem, (struct case_sizes){wishes.n.min, wishes.n.max, wishes.max_value})};
    const bool ok = allows_picture(args, case_answers_axes(problem) != 0, error) &&
                    case_answers_find(&answers, worker, error) &&
                    report_files_write(files, &CASE_ANSWERS_REPORT, &answers, error);
    case_answers_free(&answers);
    return ok;
}

static int run_explore(const struct args *args) {
    struct problem problem;
    struct wishes wishes;
    struct report_files files = {0};
    struct worker *worker = NULL;
    bool is_refuted = false;
    spg_error error;
    const bool ok =
        common_problem(args, &problem, &error) &&
        read_wishes(args, problem.game, &wishes, &error) &&
        report_files_open(&files, args, &OPTION_PICTURE, &error) &&
        (worker = common_engine(args, &error)) != NULL &&
        (problem.game->moves != NULL
             ? explore_moves(args, &problem, wishes, worker, &files, &is_refuted, &error)
             : explore_cases(args, &problem, wishes, worker, &files, &error));
    engine_close(worker);
    report_files_close(&files);
    return !ok ? report_error(&error) : is_refuted ? SPG_BAD_INPUT : SPG_OK;
}

const struct command EXPLORE_COMMAND = {
    .name = "explore",
    .operands = "GAME",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "solve all small positions by the rules, and check a theorem",
    .description =
        "Searches the game's rules for the Grundy value of every position up to a size,\n"
        "and shows the pattern: the values and the period of one heap, a table for two\n"
        "numbers, or how many trees or triangulations of each size are lost.\n"
        "A tree whose vertices carry numbers is tried with all small numbers.\n"
        "\n"
        "If the game has a theorem too, the two are compared on the valid cases of those\n"
        "sizes. Where they differ, it shows the smallest such case and exits with 1.\n"
        "\n"
        "For a game without `moves`, it lists the small valid cases with their answers.",
    .examples = "sprague explore 'octal(0.77)' -n 200\n"
                "sprague explore wythoff -n 30 -o map.svg\n"
                "# the trees on which the second player wins\n"
                "sprague explore parity -n 10 -o gallery.svg",
    .options = OPTIONS(&OPTION_N, &OPTION_HEAPS, &OPTION_MAX_VALUE, &OPTION_PICTURE, &OPTION_JSON,
                       &OPTION_THREADS, &OPTION_QUIET),
    .run = run_explore,
};
