/* Commands and their options, declared once. Parsing and help follow from these tables. */
#pragma once

#include "base/error.h"

/* Code asks for an option by the address of its definition. */
struct cli_option {
    const char *name;                     /* without the dashes */
    char letter;                          /* or 0 */
    const char *value;                    /* what it takes, such as "FILE"; NULL for a flag */
    bool value_optional;                  /* as in --zstd[=LEVEL] */
    bool choice;                          /* `value` lists all that it takes, as "a|b|c" */
    const char *(*name_at)(size_t index); /* for completion: its values, NULL past the last */
    const char *help;                     /* one short phrase */
};

/* A list of options that ends with NULL. */
#define OPTIONS(...) ((const struct cli_option *const[]){__VA_ARGS__, NULL})

struct args;

struct command {
    const char *name;
    const char *operands; /* such as "GAME [INPUT...]" */
    size_t min_operands;
    size_t max_operands;
    const char *summary;     /* one line, for the list of commands */
    const char *description; /* paragraphs, wrapped at 80 columns */
    const char *examples;    /* command lines, each of which may follow a "# comment" line */
    const struct cli_option *const *options; /* ends with NULL; --help is added to them */
    int (*run)(const struct args *args);     /* returns the exit status */

    /* Optional, and ends with NULL: those of `options` that take a value and may be given more
     * than once. Repeating any other option that takes a value is an error. */
    const struct cli_option *const *repeatable;

    /* Optional: the exit status for a command line that does not parse, where 2 has another
     * meaning. */
    int (*usage_status)(int argc, char **argv);
};

/* Ends with NULL. */
extern const struct command *const COMMANDS[];

/* NULL for the index after the last. A command's options end with --help. */
const struct cli_option *command_option(const struct command *command, size_t index);

extern const struct command SOLVE_COMMAND;
extern const struct command ANSWER_COMMAND;
extern const struct command JUDGE_COMMAND;
extern const struct command VALIDATE_COMMAND;
extern const struct command GEN_COMMAND;
extern const struct command SPLIT_COMMAND;
extern const struct command STATS_COMMAND;
extern const struct command EXPLAIN_COMMAND;
extern const struct command EXPLORE_COMMAND;
extern const struct command BENCH_COMMAND;
extern const struct command STRESS_COMMAND;
extern const struct command GAMES_COMMAND;
