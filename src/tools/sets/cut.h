/* Cuts an input into smaller ones: whole, checked cases in strict form. */
#pragma once

#include "engine/run.h"

/* One piece. It lasts until `deliver` returns. */
struct cut_piece {
    uint64_t first_case; /* in the whole input, counted from 1 */
    uint64_t cases;
    bool looks_counted;  /* bare by detection, but it starts with a tree of one vertex */
    uint64_t size;       /* of the text */
    struct stream *text; /* with its own case count or closing line; `deliver` closes it */
};

struct cut {
    /* Each piece takes as many cases as these allow; 0 stands for no limit. A case that is over a
     * limit by itself gets a piece of its own. */
    uint64_t max_cases;
    uint64_t max_bytes;
    const struct limit_set *limits; /* optional; of these, the count of cases and the sums bind */

    spg_layout layout; /* of the pieces; SPG_LAYOUT_DETECT for that of the input */

    /* Optional: only the cases from `first_case` to `last_case`. Later ones are not looked at. */
    uint64_t first_case;
    uint64_t last_case;

    /* Called in input order, by one thread at a time; the input waits meanwhile. If a case is bad,
     * all before it are still delivered. An input without cases has no pieces. */
    bool (*deliver)(void *context, const struct cut_piece *piece, spg_error *error);
    void *context;
};

/* Like run_input. The `emit` and the output of the run are not used. */
bool cut_input(struct worker *worker, const struct run *run, const struct cut *cut,
               struct stream *input, const char *name, struct run_totals *totals, spg_error *error);
