/* How far a problem's limits let its numbers go, once all the limits are taken together. */
#pragma once

#include "gen/request.h"

struct gen_ranges {
    uint64_t min_n; /* as struct gen_request means it */
    uint64_t max_n;
    bool n_is_limited;   /* otherwise max_n is only the most that Sprague can read */
    unsigned n_field;    /* NO_FIELD if no count stands outside a group */
    bool counts_nothing; /* as in `a b` */

    uint64_t min_cases; /* 1 or more, unless the count of cases may be 0 */
    uint64_t max_cases; /* UINT32_MAX if nothing limits them */

    /* For each field, or a word's length. No valid input goes beyond them, and `gen --suite`
     * reaches both ends, except where the limits leave gaps that no reasoning about ranges sees. */
    struct bounds fields[MAX_FIELDS];
    field_set sizes; /* the fields that count something, and the words */
};

/* Reads the request's problem and subtask. Its `max_value`, if set, stands in for a missing upper
 * limit on any number that counts nothing. Fails with SPG_BAD_REQUEST, naming the limits, if they
 * cannot be met, or if a field other than n and the count of cases lacks one. */
bool gen_request_ranges(const struct gen_request *request, struct gen_ranges *ranges,
                        spg_error *error);
