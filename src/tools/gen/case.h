/* Makes single cases in memory. Each has passed the validator, and has been played if a winner was
 * asked for. */
#pragma once

#include "base/pool.h"
#include "format/limit_check.h"
#include "gen/structures/structures.h"

/* Reused from one case to the next, by one thread at a time. Start with it zeroed. */
struct gen_memory {
    struct buffer tokens;
    struct buffer words;
    struct region drafts[MAX_FIELDS];
    struct key_set used_words;
    struct structure_memory structure;

    /* For repairs. */
    struct limit_memory limits;
    struct region changed_at;
    struct buffer repeats;

    /* For steering a case to its winner. */
    struct buffer heap_runs;
    struct region odd_depth;
    struct buffer winners;
    struct buffer saved_tokens;
    struct key_set tried;

    bool has_made_smaller; /* some case that was to be the largest was found only below that */
};

void gen_memory_free(struct gen_memory *memory);

/* Appends a case that fits the format. Its spans then count from where `words` ended before. */
bool tokens_append(const struct format *format, const struct tokens *tokens, struct buffer *numbers,
                   struct buffer *words, spg_error *error);

/* Makes one case of any problem. The tokens last until `memory` is used again; format/write.h turns
 * them into text. Fails with SPG_BAD_REQUEST and the reason if there is no such case. `worker` is
 * an engine's, and plays the game, so this is not for use from inside a run's `emit`. */
bool gen_tokens(struct worker *worker, struct gen_memory *memory, const struct gen_request *request,
                struct tokens *made, spg_error *error);

struct plan;

/* What a test set must know about a case beside its tokens. */
struct planned_case {
    struct tokens tokens;
    uint64_t n;
    int128 *added; /* optional: gets what the case adds to each sum of the plan's conditions */
};

/* The same for case `index` of a plan, counted from 0. No case depends on another. */
bool gen_planned_case(struct worker *worker, struct gen_memory *memory, const struct plan *plan,
                      uint64_t index, struct planned_case *made, spg_error *error);

/* The first attempt at that case, not yet checked. If it is valid and *winner wins it, it is what
 * gen_planned_case gives. Its words follow those that `memory` holds. Returns false if there is no
 * such attempt. */
bool gen_draft_case(struct gen_memory *memory, const struct plan *plan, uint64_t index,
                    struct tokens *draft, enum gen_winner *winner);

/* The same for `count` cases of a plan that `has_free_values`, a field at a time. */
void gen_draft_free_values(const struct plan *plan, uint64_t first, size_t count, int64_t *tokens);

/* Changes as few values of an edited case as it can, until the case passes the validator and adds
 * no more to each sum than the plan has room for. Counts and `kept_token`,
 * which may be NO_TOKEN, stay as they are. The tokens must follow the format, and must not lie in
 * `memory`. Fails with SPG_BAD_REQUEST and the limit if it finds no way. */
bool gen_repair(struct worker *worker, struct gen_memory *memory, const struct plan *plan,
                const struct tokens *edited, size_t kept_token, uint64_t seed,
                struct tokens *repaired, spg_error *error);
