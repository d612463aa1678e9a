/* The GAME of a command line: a built-in name, a problem file, a plug-in or a Kattis package. */
#pragma once

#include "sets/kattis/package.h"

/* No output may then replace the files that it read or lists. */
bool game_operand_open(const char *operand, const struct problem_changes *changes,
                       struct problem *problem, spg_error *error);

/* NULL unless that was a package. */
const struct test_rules *game_operand_package_rules(void);

/* Removes what was unpacked of a package. */
void game_operand_close(void);
