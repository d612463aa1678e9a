/* Steers a case to its winner by playing it, and changing it where the wrong player wins. */
#pragma once

#include "gen/maker/maker.h"

struct winner_search {
    struct worker *worker;
    struct maker *maker;
    struct random random;
    uint64_t candidates; /* cases that have been made */
    uint64_t plays_left;
    uint64_t work_left; /* in tokens and verdicts */
    bool is_refused;    /* the game refused the last case, and the maker's error says why */
};

struct winner_search winner_search_start(struct worker *worker, struct maker *maker, uint64_t seed);

/* For a case that the maker has just made. A dead end leaves it valid, with the wrong winner. */
enum attempt winner_search_try(struct winner_search *search);

/* Makes the change that winner_search_try would make before its first play. Returns false if the
 * case then starts like the closing line, or adds too much to a sum. */
bool winner_search_guess(struct winner_search *search);

/* Whether the case that was played last has the winners that are wanted. */
bool winner_search_has_won(const struct winner_search *search);

bool winner_search_is_over(const struct winner_search *search);
