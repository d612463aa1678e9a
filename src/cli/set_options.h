/* For all commands that read a test set: which of its files are tests, and which are not. */
#pragma once

#include "cli/args.h"
#include "sets/set.h"

extern const struct cli_option OPTION_INPUTS;
extern const struct cli_option OPTION_ANSWERS;
extern const struct cli_option OPTION_EXCLUDE;
extern const struct cli_option OPTION_LIST_OTHERS;

/* For a command's `options` and `repeatable`. */
#define SET_OPTIONS &OPTION_INPUTS, &OPTION_ANSWERS, &OPTION_EXCLUDE, &OPTION_LIST_OTHERS
#define SET_REPEATABLE OPTIONS(&OPTION_EXCLUDE)

/* Once read, it must not be moved in memory. */
struct set_choice {
    struct set_options options; /* its `naming` and `excluded` */
    struct naming naming;
    struct buffer excluded;
};

/* `suffix` is that of answers, or NULL. Call set_choice_free whatever the outcome. */
bool set_choice_read(struct set_choice *choice, const struct args *args, const char *suffix,
                     spg_error *error);

/* Accepts a zeroed one. */
void set_choice_free(struct set_choice *choice);

/* On standard error, names the files that look like tests and are not read, and counts the other
 * files, or with -v lists them. *unread_tests is how many evidently are tests. */
bool set_report_other_files(const struct set *set, const struct args *args, size_t *unread_tests,
                            spg_error *error);
