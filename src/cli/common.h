/* What most commands start with: the GAME operand, an engine, and an input. */
#pragma once

#include "cli/args.h"
#include "engine/run.h"
#include "io/infile.h"
#include "io/path.h"

extern const struct cli_option OPTION_THREADS;
extern const struct cli_option OPTION_QUIET;
extern const struct cli_option OPTION_LAYOUT;
extern const struct cli_option OPTION_ROOTED;
extern const struct cli_option OPTION_WIN;
extern const struct cli_option OPTION_LOSE;
extern const struct cli_option OPTION_INPUT;
extern const struct cli_option OPTION_LIMITS;
extern const struct cli_option OPTION_BASE;
extern const struct cli_option OPTION_MAX_N;
extern const struct cli_option OPTION_MAX_CASES;
extern const struct cli_option OPTION_MAX_SUM_N;

/* For a command's table: the options of all that take a GAME, and of those that use its answers. */
#define COMMON_OPTIONS                                                                             \
    &OPTION_INPUT, &OPTION_LIMITS, &OPTION_BASE, &OPTION_LAYOUT, &OPTION_ROOTED, &OPTION_THREADS,  \
        &OPTION_QUIET
#define WORD_OPTIONS &OPTION_WIN, &OPTION_LOSE

/* The problem that the first operand names, as changed by those of the options above that the
 * command takes. Call it once. The caller frees nothing. */
bool common_problem(const struct args *args, struct problem *problem, spg_error *error);

/* The subtask that `option` names, or 0. */
bool common_subtask(const struct args *args, const struct cli_option *option,
                    const struct problem *problem, unsigned *subtask, spg_error *error);

/* The kernel that SPRAGUE_KERNEL names, or NULL. */
const char *common_forced_kernel(void);

/* Opens an engine by -j and SPRAGUE_KERNEL. */
struct worker *common_engine(const struct args *args, spg_error *error);

/* The operands after GAME or, if there are none and GAME is a package, that package. */
struct operands common_set_paths(const struct args *args);

/* These paths, or "-" if there are none. */
struct operands common_inputs(char *const *paths, size_t count);

/* What messages call such a path. */
const char *common_input_name(const char *path);
