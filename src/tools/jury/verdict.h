/* What the parts of the jury share. Private to src/tools/jury. */
#pragma once

#include "jury/jury.h"
#include "report/text.h"

/* A program of the jury that takes longer hangs. */
enum { CHECKER_SECONDS = 60, VALIDATOR_SECONDS = 10 };

/* Whether the game's answers have exactly one line for each case. */
bool game_line_is_case(const struct problem *problem);

/* NULL unless the test or the problem is a package's. */
static inline const struct test_rules *rules_of(const struct jury *jury, const struct test *test) {
    return test->rules != NULL ? test->rules : jury->package_rules;
}

static inline struct process_limits hang_limits(double seconds) {
    return (struct process_limits){
        .cpu = seconds, .cpu_stop = seconds, .idle = seconds, .per_mb = 1};
}

/* Marks the failure in *error for jury_program_hung, if that is how the program ended. */
static inline bool note_hang(const struct process_result *result, spg_error *error) {
    bool is_endless = process_out_of_time(result) || result->end == PROCESS_PRINTED_TOO_MUCH;
    if (is_endless && error->status == SPG_BAD_REQUEST)
        error->system_error = ETIMEDOUT;
    return false;
}

/* How a solution is run, or with the model's limits the model. */
static inline struct process jury_process(const struct jury *jury, struct program *program,
                                          struct process_limits limits) {
    return (struct process){.program = program,
                            .limits = limits,
                            .file_io = jury->file_io,
                            .forked = jury->forked,
                            .still_wanted = jury->still_wanted,
                            .context = jury->context};
}

/* Fails with SPG_BAD_INPUT if what the model printed contradicts the game's answer, which unless it
 * is `whole` has only the first cases. */
bool jury_compare_model(const struct jury *jury, const struct test *test,
                        const struct spool *printed, bool whole, spg_error *error);

/* Fails with SPG_BAD_INPUT and "printed 3 lines for 5 cases", or the like. A game takes exactly one
 * line a case, besides blank ones, and `tree` at least one. Nothing is known of other problems. */
bool check_line_count(const struct problem *problem, const struct spool *output, uint64_t cases,
                      spg_error *error);

#define FILE_IO_HINT " (if it reads NAME.in and writes NAME.out, give --file-io NAME)"

/* "printed nothing", with a hint at --file-io. */
struct phrase no_output_text(const struct jury *jury);

/* ---- checker.c ---- */

/* Sets the verdict, the share and the reason. */
bool checker_judge(const struct jury *jury, const struct test *test, const struct spool *output,
                   struct attempt *attempt, spg_error *error);

/* Runs the solution with the interactor, and sets attempt->process. Sets the verdict too, unless
 * the solution failed before the interactor had refused it: *failed_first says so. */
bool interactor_judge(const struct jury *jury, const struct test *test,
                      const struct process *solution, struct spool *written,
                      struct attempt *attempt, bool *failed_first, spg_error *error);
