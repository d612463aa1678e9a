/* --as: standing in for a program that a judging system calls, with its arguments and statuses. */
#pragma once

#include "cli/args.h"
#include "programs/process.h"

enum protocol { PROTOCOL_TESTLIB, PROTOCOL_KATTIS, PROTOCOL_NONE };

extern const struct cli_option OPTION_AS;

enum protocol protocol_of(const struct args *args);

/* For `usage_status` of struct command. Wrong usage normally exits with 2, but testlib would read
 * that as a fault of the contestant's. */
int protocol_usage_status(int argc, char **argv);

/* The operands after GAME. Those with which testlib labels a test, such as `--group 2`, are taken
 * out of `args`. */
struct operands protocol_operands(const struct args *args);
