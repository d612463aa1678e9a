/* How strong a set of tests is: the figures of each test and subtask, and what they miss. */
#pragma once

#include "jury/jury.h"
#include "sets/walk.h"
#include "stats/goals.h"

/* The tests that are held to one set of limits. */
struct stats_group {
    struct goals goals;
    struct tally tally;
};

/* What came of reading one test. */
struct test_figures {
    unsigned subtask;     /* the one that it is held to, by its folder or for all tests; or 0 */
    subtask_set subtasks; /* those that it counts in */
    struct tally tally;
    spg_error fault; /* why it is not valid, if that was checked; or zeroed */
};

struct counted_test {
    const struct member *member;
    subtask_set subtasks;
    uint64_t fingerprint; /* as in struct tally */
};

/* What can be looked at. Not all of it applies to every problem. */
enum stats_check {
    CHECKED_WINNERS = 1,
    CHECKED_NEEDED_CASES = 2,
    CHECKED_ANSWER_FILES = 4,
    CHECKED_SHAPES = 8,
    CHECKED_LIMITS = 16,
    CHECKED_INEQUALITIES = 32,
    CHECKED_VALIDITY = 64,
    CHECKED_IDENTICAL = 128
};

struct stats {
    const struct jury *jury;
    struct measures measures;
    unsigned only_subtask;      /* the one that all tests are held to, or 0 */
    struct stats_group *groups; /* first all the tests, and then those of each subtask */
    uint64_t held_to_subtasks;  /* how many tests are held to one */
    uint64_t invalid_tests;
    spg_error first_fault;
    struct buffer tests; /* of struct counted_test */

    /* Set by stats_conclude: */
    unsigned checked; /* of enum stats_check */
    struct word_list weaknesses;
    struct word_list identical; /* the paths of equal tests, and an empty string after each group */
};

/* Call stats_free whatever the outcome. */
bool stats_start(struct stats *stats, struct worker *worker, const struct jury *jury,
                 unsigned only_subtask, spg_error *error);
void stats_free(struct stats *stats);

/* Reads a test and closes it. The caller sets `subtask`. Any number of threads may do this. */
bool stats_read(const struct stats *stats, const struct visit *visit, const char *name,
                struct test_figures *figures, spg_error *error);

bool stats_add(struct stats *stats, const struct member *test, const struct test_figures *figures,
               spg_error *error);

/* Where no game tells the winners, the set must have been opened `with_answers`. */
bool stats_conclude(struct stats *stats, struct worker *worker, const struct set *set,
                    spg_error *error);

/* ---- The parts of stats_conclude ---- */

/* Like printf, for a weakness of a subtask or, for 0, of the whole set. */
bool stats_add_weakness(struct stats *stats, unsigned subtask, spg_error *error, const char *format,
                        ...) PRINTF_LIKE(4, 5);

/* weakness.c: the ways in which the inputs of a subtask would let a wrong solution through. It
 * generates cases to see what is possible. */
bool stats_find_weaknesses(struct stats *stats, struct worker *worker, unsigned subtask,
                           spg_error *error);

/* alike.c: tests that are identical, and answer files that one guess would match. */
bool stats_find_identical_tests(struct stats *stats, spg_error *error);
bool stats_find_alike_answers(struct stats *stats, const struct set *set, spg_error *error);
