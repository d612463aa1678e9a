/* sprague split: cuts a big input into valid pieces, or pulls cases out of it. */
#include <inttypes.h>
#include <string.h>

#include "cli/common.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/target.h"
#include "sets/cut.h"
#include "sets/pieces.h"

static const struct cli_option OPTION_PIECE_CASES = {
    .name = "cases", .value = "N", .help = "at most N cases in a piece"};
static const struct cli_option OPTION_PIECE_SIZE = {
    .name = "size", .value = "SIZE", .help = "at most SIZE bytes in a piece, such as 50M"};
static const struct cli_option OPTION_ONLY = {
    .name = "only", .value = "K|A..B", .help = "only case K, or cases A to B"};
static const struct cli_option OPTION_PLACE = {
    .name = "output",
    .letter = 'o',
    .value = "PATH",
    .help = "a folder for the pieces; a file with --only alone"};

struct splitting {
    struct problem problem;
    struct cut cut;
    struct run_totals totals;
    struct progress progress;
    const char *name;     /* of the input */
    struct pieces pieces; /* with --cases or --size */
    struct target target; /* without */
    uint64_t cases;       /* delivered */
    bool looks_counted;
};

static bool check_case_limit(const struct problem *problem, uint64_t cases, spg_error *error) {
    uint64_t most = limits_most_cases(problem->limits, &problem->format);
    return cases <= most || error_set(error, SPG_BAD_REQUEST,
                                      "an input of %s has at most %" PRIu64 " case%s, not %" PRIu64,
                                      problem->name, most, plural(most), cases);
}

static bool read_cut(const struct args *args, struct splitting *splitting, spg_error *error) {
    const struct range positive = {1, UINT64_MAX};
    struct cut *cut = &splitting->cut;
    struct range only = {0, 0};
    if (!args_number(args, &OPTION_PIECE_CASES, positive, &cut->max_cases, error) ||
        !args_size(args, &OPTION_PIECE_SIZE, &cut->max_bytes, error) ||
        !args_range(args, &OPTION_ONLY, positive, &only, error))
        return false;
    cut->first_case = only.min;
    cut->last_case = only.max;
    const struct problem *problem = &splitting->problem;
    if (cut->max_cases == 0 && cut->max_bytes == 0)
        return only.min != 0
                   ? check_case_limit(problem, only.max - only.min + 1, error)
                   : error_set(error, SPG_BAD_REQUEST, "give --cases N, --size SIZE or --only K");
    if (!check_case_limit(problem, cut->max_cases, error))
        return false;
    cut->limits = problem->limits;
    return args_has(args, &OPTION_PLACE) ||
           error_set(error, SPG_BAD_REQUEST, "the pieces need a place: give -o FOLDER");
}

static void note_piece(struct splitting *splitting, const struct cut_piece *piece) {
    splitting->cases += piece->cases;
    splitting->looks_counted |= piece->looks_counted;
}

static bool deliver_piece(void *context, const struct cut_piece *piece, spg_error *error) {
    struct splitting *splitting = context;
    uint64_t limit = splitting->cut.max_bytes;
    note_piece(splitting, piece);
    if (limit == 0 || piece->size <= limit)
        return pieces_add(&splitting->pieces, piece, error);
    stream_close(piece->text);
    error_set(error, SPG_BAD_REQUEST,
              "it takes %" PRIu64 " bytes by itself, and --size allows %" PRIu64, piece->size,
              limit);
    error->case_number = piece->first_case;
    return error_add_place(error, splitting->name);
}

static bool has_all_cases(const struct splitting *splitting) {
    const struct cut *cut = &splitting->cut;
    return cut->last_case == 0 || splitting->cases == cut->last_case - cut->first_case + 1;
}

/* Fewer cases than were asked for would pass for a valid input, so they are not written. */
static bool deliver_selection(void *context, const struct cut_piece *piece, spg_error *error) {
    struct splitting *splitting = context;
    note_piece(splitting, piece);
    progress_clear(&splitting->progress);
    if (has_all_cases(splitting))
        return stream_copy(piece->text, splitting->name, output_sink(splitting->target.output),
                           error);
    stream_close(piece->text);
    return true;
}

static bool cut_path(const struct args *args, struct splitting *splitting, spg_error *error) {
    struct run run = {.problem = &splitting->problem,
                      .limits = splitting->problem.limits,
                      .many_tests = true,
                      .progress = progress_bar_callback(&splitting->progress)};
    struct worker *worker = common_engine(args, error);
    struct stream *input = worker == NULL ? NULL : infile_open_operand(args->operands[1], error);
    bool ok = input != NULL && cut_input(worker, &run, &splitting->cut, input, splitting->name,
                                         &splitting->totals, error);
    progress_clear(&splitting->progress);
    engine_close(worker);
    uint64_t cases = splitting->totals.cases;
    if (ok && (splitting->cases == 0 || !has_all_cases(splitting)))
        return error_set(error, SPG_BAD_REQUEST, "%s has %" PRIu64 " case%s, so no case %" PRIu64,
                         splitting->name, cases, plural(cases), MAX(splitting->cut.last_case, 1));
    return ok;
}

static bool split(const struct args *args, struct splitting *splitting, spg_error *error) {
    const char *place = args_text(args, &OPTION_PLACE);
    if (splitting->cut.max_cases == 0 && splitting->cut.max_bytes == 0) {
        splitting->cut.deliver = deliver_selection;
        bool ok = target_open(&splitting->target, args, place, args->operands + 1, 1, error) &&
                  cut_path(args, splitting, error);
        return target_close(&splitting->target, ok, error);
    }
    struct pieces *pieces = &splitting->pieces;
    splitting->cut.deliver = deliver_piece;
    bool ok = target_protect(FILE_INPUT, args->operands[1], error) &&
              pieces_start(pieces, place, target_writing(false), error) &&
              cut_path(args, splitting, error) && pieces_commit(pieces, error);
    if (ok && !args_has(args, &OPTION_QUIET))
        report_line(stderr, "%" PRIu64 " case%s in %zu piece%s", splitting->cases,
                    plural(splitting->cases), pieces->count, plural(pieces->count));
    pieces_close(pieces);
    return ok;
}

static int run_split(const struct args *args) {
    struct splitting splitting = {.cut = {.context = &splitting},
                                  .progress = progress_start(args),
                                  .name = common_input_name(args->operands[1])};
    spg_error error;
    if (!common_problem(args, &splitting.problem, &error) || !read_cut(args, &splitting, &error) ||
        !split(args, &splitting, &error))
        return report_error(&error);
    if (splitting.looks_counted)
        report_line(stderr, "sprague: a piece starts with a tree of one vertex, whose '1' looks "
                            "like a case count; read it with --layout bare");
    return SPG_OK;
}

const struct command SPLIT_COMMAND = {
    .name = "split",
    .operands = "GAME INPUT",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "cut a big input into valid pieces, or pull cases out of it",
    .description =
        "Checks INPUT and cuts it between cases into 001.in, 002.in and so on. Each piece\n"
        "is a valid input in strict form, with its own case count if INPUT has one. With\n"
        "--only alone, the chosen cases are written as one input.\n"
        "\n"
        "The pieces appear all together or not at all. A folder that already holds\n"
        "numbered tests is refused.\n",
    .examples = "# pieces that a judge will take\n"
                "sprague split parity huge.in --size 50M -o pieces/\n"
                "# one case, for debugging\n"
                "sprague split parity huge.in --only 4711\n",
    .options = OPTIONS(&OPTION_PIECE_CASES, &OPTION_PIECE_SIZE, &OPTION_ONLY, &OPTION_PLACE,
                       COMMON_OPTIONS),
    .run = run_split,
};
