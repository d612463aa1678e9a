/* For all commands that read a test set: which of its files are tests, and which are not. */
#pragma once

#include "cli/args.h"
#include "sets/set.h"

extern const struct cli_option OPTION_INPUTS;
extern const struct cli_option OPTION_ANSWERS;
extern const struct cli_option OPTION_SUFFIX;
extern const struct cli_option OPTION_EXCLUDE;
extern const struct cli_option OPTION_LIST_OTHERS;

/* For a command's `options` and `repeatable`. */
#define SET_OPTIONS &OPTION_INPUTS, &OPTION_ANSWERS, &OPTION_EXCLUDE, &OPTION_LIST_OTHERS
#define SET_REPEATABLE OPTIONS(&OPTION_EXCLUDE)

/* common_problem calls this, since its GAME may be a package. */
bool set_options_read(const struct args *args, spg_error *error);

/* The `naming` and `excluded` that it has read. They last as long as the command. */
struct set_options set_options_given(void);

/* On standard error, names the files that look like tests and are not read, and counts the other
 * files, or with -v lists them. *unread_tests is how many evidently are tests. */
bool set_report_other_files(const struct set *set, const struct args *args, size_t *unread_tests,
                            spg_error *error);
