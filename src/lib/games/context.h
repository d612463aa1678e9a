/* What stands behind the calls that a game makes in sprague.h, and the few more that built-in games
 * may make. */
#pragma once

#include "base/arena.h"
#include "base/pool.h"
#include "base/progress.h"
#include "format/columns.h"
#include "format/record.h"
#include "scan/kernel.h"

/* The thread that plays the case, whose pool can share the making of a table. */
struct worker *context_worker(const spg_case *game_case);

/* Says which vector instructions may be used. */
static inline const struct kernel *context_kernel(const spg_case *game_case);

/* Hears how far a table has grown. */
struct progress_callback context_table_progress(const spg_case *game_case);

/* In a decide_many_function: a field's value in each of the cases, if it is a single integer
 * outside any group; otherwise NULL. */
const int64_t *context_singles(const spg_case *cases, unsigned field);

/* Ends the run at this case with that error, as spg_refuse does for bad input. */
void context_fail(const spg_case *game_case, const spg_error *error);

/* ---- For the engine ---- */

/* One thread's own. Zeroed, it is ready. */
struct spg_context {
    struct worker *worker;
    const struct kernel *kernel;
    struct progress_callback table_progress;
    const struct problem *problem;
    const struct format *format;

    /* The case that is being played. */
    uint64_t case_number;          /* from 1 */
    const struct columns *columns; /* its batch */
    size_t index;                  /* of the case in `columns` */
    const struct table *tables;    /* for spg_structure, with the two members below */
    const spg_case *structures;
    size_t structure_count;

    struct buffer printed;
    bool failed;
    spg_error error; /* the first failure */

    /* The rest is private. */
    field_set read;  /* of this case */
    field_set asked; /* by any case so far, so that one walk reads all that the game will want */
    bool is_used;    /* by this case */
    bool has_choices;
    unsigned stand_in_moves; /* that spg_best has given since this case failed */
    struct record record;
    struct arena scratch;
    struct spg_minimax *searches; /* a list */

    /* The latest find of spg_structure, so that a loop over all of them takes linear time. */
    const char *found_kind;
    size_t found_index;
    size_t found_at;
};

/* The tokens of the case that is being played. */
struct window context_case_tokens(const struct spg_context *context);

/* How many moves a search may list for one case: `usual`, unless the game or the problem says. */
uint64_t context_most_moves(const struct spg_context *context, uint64_t usual);

void context_forget_case(struct spg_context *context);

/* To be called before a case is played. Most games use none of the calls, and then it costs next to
 * nothing. */
static inline void context_start_case(struct spg_context *context, uint64_t case_number,
                                      size_t index) {
    context->case_number = case_number;
    context->index = index;
    if (UNLIKELY(context->is_used))
        context_forget_case(context);
}

void context_free(struct spg_context *context);

static inline const struct kernel *context_kernel(const spg_case *game_case) {
    return game_case->context->kernel;
}
