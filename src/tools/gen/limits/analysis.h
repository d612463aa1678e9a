/* What follows from a problem's limits, whatever is asked of the generator. */
#pragma once

#include "gen/limits/lookahead.h"
#include "gen/ranges.h"

enum {
    USUAL_MAX_HEAP = 1000, /* in a game under its own name, which has no limits */

    /* A group that ends with a closing line has no limit either. It gets up to so many rows, and
     * inside other groups about so many in all. */
    MAX_UNTIL_ROWS = 1000,
    NESTED_UNTIL_ROWS = 4000
};

struct analysis {
    struct conditions conditions;
    struct gen_ranges summary;
    struct interval ranges[MAX_FIELDS];
    int128 least[MAX_SUMS]; /* that one case adds to each sum */

    field_set unlimited; /* the sizes that lack an upper limit */
    field_set values;    /* the other numbers, unless a limit ties them to a size */

    bool has_one_structure; /* in every case */
    bool is_plain;          /* just n, perhaps a root, and a tree or a triangulation */
};

/* Reads the request's problem, subtask, `is_about_main_size` and `max_value`, which stands in for
 * missing upper limits on numbers. Call analysis_free whatever the outcome. */
bool analysis_for_request(struct analysis *analysis, const struct gen_request *request,
                          spg_error *error);

void analysis_free(struct analysis *analysis);

/* Copies `text`, with the name of the problem's size field in place of each word n. */
void analysis_name_n(const struct analysis *analysis, const char *text, char *named, size_t size);

/* That name, or "n" if there is no such field. */
static inline const char *analysis_name_of_n(const struct analysis *analysis) {
    unsigned field = analysis->conditions.n_field;
    return field != NO_FIELD ? analysis->conditions.format->fields[field].name : "n";
}

/* Cuts each of the ranges to what the others and `room` allow, given that the scopes around the
 * step `inside` have a row. If nothing is left, returns false and appends the cause to *reason,
 * unless that is NULL. */
bool analysis_trim(const struct analysis *analysis, struct interval *ranges, const int128 *room,
                   unsigned inside, spg_error *reason);
