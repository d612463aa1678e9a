/* What `validate` and `stats` share: a problem, and the set of tests to check against it. */
#pragma once

#include "cli/common.h"
#include "cli/progress.h"
#include "cli/set_options.h"
#include "sets/walk.h"

extern const struct cli_option OPTION_TESTS_SUBTASK;

#define SET_COMMAND_OPTIONS                                                                        \
    &OPTION_TESTS_SUBTASK, &OPTION_MAX_N, &OPTION_MAX_CASES, &OPTION_MAX_SUM_N, SET_OPTIONS,       \
        COMMON_OPTIONS

struct set_command {
    const struct args *args;
    struct problem problem; /* its limits as the options changed them */
    unsigned subtask;       /* from --subtask, or 0 */
    struct operands paths;
    bool with_answers; /* for the caller to set, as in struct set_options */
    struct set set;
    struct walk walk;
    struct worker *worker;
    struct progress progress;
    size_t failures; /* how many tests were bad or could not be read */
    size_t unread;   /* how many of those were not read because of their names */
    int status;      /* the exit status that the gravest of those calls for */
};

/* Reads the problem and the options, and opens an engine. Call set_command_close whatever the
 * outcome. */
bool set_command_start(struct set_command *command, const struct args *args, spg_error *error);
void set_command_close(struct set_command *command);

/* No paths stand for standard input. The walk may visit tests already, but reports none. */
bool set_command_open(struct set_command *command, char *const *paths, size_t path_count,
                      struct walk walk, spg_error *error);

/* The subtask whose limits a test is held to: that of --subtask, or else of its folder, or else 0.
 * Fails with SPG_BAD_INPUT if the folder names one that the problem lacks. */
bool set_command_subtask(const struct set_command *command, const struct member *test,
                         unsigned *subtask, spg_error *error);

/* Walks the tests, shows progress, names the files that only look like tests, and counts the other
 * files. */
bool set_command_walk(struct set_command *command, spg_error *error);

/* For `report`: prints a test's failure and counts it. */
void set_command_fail(struct set_command *command, const spg_error *failure);
