/* The small valid cases of a problem, each once: those on which a search of the rules can be held
 * against a theorem or a model solution. */
#pragma once

#include "base/pool.h"
#include "gen/request.h"

struct case_sizes {
    uint64_t min_n; /* as struct gen_request means it */
    uint64_t max_n;
    uint64_t max_value;
};

/* The sizes for a wish. Where the limits allow nothing that small, they count from the limits. For
 * a problem that counts nothing, `max_n` is 0. */
struct case_sizes small_cases_sizes(const struct problem *problem, struct case_sizes wanted);

enum visit_result {
    VISIT_GO_ON,
    VISIT_TOO_LARGE, /* for the search; after a few such cases, other sizes are tried */
    VISIT_ENOUGH,    /* the cases of the present sizes are still visited, and no others */
    VISIT_FAILED
};

struct small_cases {
    const struct problem *problem;

    /* Optional. All cases within these sizes come first, up to `most_listed` of them. Unless those
     * are all, or without sizes, some thousands follow: all the tiniest, and random larger ones. */
    const struct case_sizes *sizes;
    uint64_t most_listed;
    bool only_lists; /* none follow, and the first that is too large is the last */

    /* `line` is the case's text, with " / " between its lines. Both last until it returns. */
    enum visit_result (*visit)(void *context, const struct tokens *tokens, const char *line,
                               spg_error *error);
    void *context;

    bool is_complete; /* a result: every case within `sizes` was visited, and none was too large */
    spg_error
        obstacle; /* a result: why some sizes have no cases; SPG_OK if nothing was in the way */
};

/* `worker` is an engine's. It fails only if `visit` or the system does. */
bool small_cases_visit(struct small_cases *cases, struct worker *worker, spg_error *error);

/* Replaces *line with the lines of a text, with " / " between them, and a terminator. */
bool small_case_line(const struct buffer *text, struct buffer *line, spg_error *error);

/* For a `visit` whose game has failed with *error: names the case there, and says how to go on. A
 * case that the game refuses, or that its search cannot reach, is passed over. */
enum visit_result small_case_failed(const char *line, spg_error *error);
