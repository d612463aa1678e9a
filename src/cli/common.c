#include "cli/common.h"

#include <stdlib.h>
#include <string.h>

#include "cli/game_operand.h"
#include "cli/set_options.h"

const struct cli_option OPTION_THREADS = {
    .name = "threads", .letter = 'j', .value = "N", .help = "use N threads (default: all CPUs)"};
const struct cli_option OPTION_QUIET = {.name = "quiet", .letter = 'q', .help = "show no progress"};
const struct cli_option OPTION_LAYOUT = {.name = "layout",
                                         .value = "counted|bare",
                                         .choice = true,
                                         .help = "whether a case count comes first"};
const struct cli_option OPTION_ROOTED = {.name = "rooted",
                                         .help = "each tree's header is 'n root'"};
const struct cli_option OPTION_WIN = {
    .name = "win", .value = "TEXT", .help = "words for a win; may hold {case} {move} {grundy}"};
const struct cli_option OPTION_LOSE = {
    .name = "lose", .value = "TEXT", .help = "words for a loss; may hold {case} {grundy}"};
const struct cli_option OPTION_INPUT = {
    .name = "input", .value = "LINES", .help = "how a case is written, as in 'n q; a[n]; {l r}*q'"};
const struct cli_option OPTION_LIMITS = {
    .name = "limits", .value = "LIMITS", .help = "further limits, as in '1 <= n <= 2e5; a < 1e9'"};
const struct cli_option OPTION_BASE = {
    .name = "base", .value = "0|1", .choice = true, .help = "the first vertex label"};
const struct cli_option OPTION_MAX_N = {
    .name = "max-n", .value = "N", .help = "the largest n of a case"};
const struct cli_option OPTION_MAX_CASES = {
    .name = "max-cases", .value = "T", .help = "the most cases in a test"};
const struct cli_option OPTION_MAX_SUM_N = {
    .name = "max-sum-n", .value = "N", .help = "the largest sum of n over a test"};

static bool read_changes(const struct args *args, struct problem_changes *changes,
                         spg_error *error) {
    static const spg_layout LAYOUTS[] = {SPG_LAYOUT_COUNTED, SPG_LAYOUT_BARE, SPG_LAYOUT_DETECT};
    const struct range positive = {1, INT64_MAX};
    *changes = (struct problem_changes){.input = args_text(args, &OPTION_INPUT),
                                        .limits = args_text(args, &OPTION_LIMITS),
                                        .base = args_text(args, &OPTION_BASE),
                                        .layout = LAYOUTS[args_choice(args, &OPTION_LAYOUT, 2)],
                                        .rooted = args_has(args, &OPTION_ROOTED)};
    return args_number(args, &OPTION_MAX_N, positive, &changes->max_n, error) &&
           args_number(args, &OPTION_MAX_CASES, positive, &changes->max_cases, error) &&
           args_number(args, &OPTION_MAX_SUM_N, positive, &changes->max_sum_n, error);
}

bool common_problem(const struct args *args, struct problem *problem, spg_error *error) {
    static struct problem owner; /* of the memory, which lasts as long as the command */
    struct problem_changes changes;
    if (!read_changes(args, &changes, error) || !set_options_read(args, error) ||
        !game_operand_open(args->operands[0], &changes, &owner, error))
        return false;
    *problem = owner;
    if (args_has(args, &OPTION_WIN))
        problem->win = args_text(args, &OPTION_WIN);
    if (args_has(args, &OPTION_LOSE))
        problem->lose = args_text(args, &OPTION_LOSE);
    return true;
}

bool common_subtask(const struct args *args, const struct cli_option *option,
                    const struct problem *problem, unsigned *subtask, spg_error *error) {
    if (args_has(args, option) && problem->subtask_count == 0)
        return error_set(error, SPG_BAD_REQUEST, "%s has no subtasks", problem->name);
    uint64_t number = 0;
    bool ok = args_number(args, option, (struct range){1, problem->subtask_count}, &number, error);
    *subtask = (unsigned)number;
    return ok;
}

const char *common_forced_kernel(void) {
    const char *name = getenv("SPRAGUE_KERNEL");
    return name != NULL && name[0] != '\0' ? name : NULL;
}

struct worker *common_engine(const struct args *args, spg_error *error) {
    uint64_t threads = 0;
    if (!args_number(args, &OPTION_THREADS, (struct range){1, POOL_MAX_THREADS}, &threads, error))
        return NULL;
    const struct engine_options options = {.threads = (unsigned)threads,
                                           .kernel = common_forced_kernel()};
    return engine_open(&options, error);
}

struct operands common_set_paths(const struct args *args) {
    bool is_own = args->operand_count == 1 && game_operand_package_rules() != NULL;
    return (struct operands){args->operands + !is_own, args->operand_count - !is_own};
}

struct operands common_inputs(char *const *paths, size_t count) {
    static char dash[] = "-";
    static char *const standard_input[] = {dash};
    return count > 0 ? (struct operands){paths, count} : (struct operands){standard_input, 1};
}

const char *common_input_name(const char *path) {
    return path_is_dash(path) ? "<stdin>" : path;
}
