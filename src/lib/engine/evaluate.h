/* Checks cases whose tokens are all in memory, and plays the game on them. */
#pragma once

#include "engine/queue.h"
#include "engine/run.h"
#include "format/form.h"

/* Checks one case as `run` says, and calls its `emit` (with `text`, as case 1). The limits on sums
 * are not checked, since they bind a file. Not for use from inside another run's `emit`. */
bool evaluate_tokens(struct worker *worker, const struct run *run, const struct tokens *tokens,
                     struct buffer *text, spg_error *error);

/* The same for a game with its usual input: a tree or a polygon, of which only `n`, `root` and
 * `rows` are read, or heaps. */
bool evaluate_case(struct worker *worker, const struct run *run, const spg_case *game_case,
                   struct buffer *text, spg_error *error);

/* How the run's input is to be scanned. */
enum token_type evaluate_token_type(const struct run *run);

/* Consecutive cases, which the framer has found to follow their counts. */
struct case_span {
    struct window window;
    size_t count;
    uint64_t first_case;
    struct form form;       /* its marks are NULL unless the run is strict */
    enum blank_lines after; /* the last case */

    /* Either the `length` that all have, or where each starts and then where the last ends, in some
     * larger window. */
    size_t length;
    const uint32_t *starts;

    /* When to look whether the cases are so heavy that other threads should take some of them. */
    enum { SHARING_NEVER, SHARING_AFTER_BATCHES, SHARING_AFTER_CASES } sharing;
};

/* The token at which case `index` starts; for `count`, the end of the last. */
static inline size_t span_start(const struct case_span *span, size_t index) {
    return span->starts != NULL ? span->starts[index] - span->starts[0] : index * span->length;
}

/* Emits the cases up to the first bad one, to the unit's text. For that one, *error has the case
 * number and the cause, and *position says where. If no token is to blame, that is NO_TOKEN. */
bool evaluate_span(struct unit *unit, const struct run *run, const struct case_span *span,
                   struct position *position, spg_error *error);

/* Whether the start of a case, which is all that the span has, is free of faults. Otherwise as
 * above. */
bool evaluate_start(struct worker *worker, const struct run *run, const struct case_span *span,
                    struct position *position, spg_error *error);

/* Completes the error for a case that could not be held. `n` is 0 if it has no structure. */
bool evaluate_name_failure(uint32_t n, uint64_t case_number, spg_error *error);
