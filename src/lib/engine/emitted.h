/* What a run's `emit` function is given. */
#pragma once

#include "format/columns.h"
#include "games/heap_lists.h"

/* What a game with `write` printed for one verdict. */
struct answer_text {
    const char *text;
    size_t size;
};

/* Consecutive cases that passed their checks. Everything in it lasts until `emit` returns.
 *
 * Usually each case has one verdict. With `on each` it has any number, and one that has very many
 * comes alone in several batches, in order and on one thread. */
struct batch {
    uint64_t first_case; /* counted from 1 */
    size_t count;
    const spg_case *cases; /* without their heaps; see batch_position */
    unsigned worker_index; /* below engine_threads(), for state kept by thread */

    size_t verdict_count;
    const spg_verdict *verdicts;     /* zeroed with DETAIL_CASES, or if the game has no answers */
    const struct answer_text *texts; /* one for each verdict if the game has `write`, or NULL */
    struct heap_lists heaps;         /* of each verdict */

    /* With `on each`: for each case but the last, where its verdicts end. Otherwise NULL. */
    const uint16_t *verdict_ends;
    uint64_t earlier_verdicts; /* of this case, in earlier batches */
    bool case_goes_on;         /* in the next batch */

    /* All the values of the cases, step by step, among those of some cases around them. */
    const struct columns *columns;
    size_t first_column; /* the index there of the first case */
};

/* For a run that `wants_tokens`. */
static inline struct tokens batch_tokens(const struct batch *batch, size_t index) {
    const struct window *all = &batch->columns->window;
    const size_t start = place_at(batch->columns->starts, batch->first_column + index);
    const size_t end = place_at(batch->columns->starts, batch->first_column + index + 1);
    assert(all->type == TOKENS_WIDE);
    return (struct tokens){(const int64_t *)all->tokens + start, end - start, all->words,
                           all->case_count};
}

/* Where the verdicts of case `index` end. */
static inline size_t batch_verdict_end(const struct batch *batch, size_t index) {
    return batch->verdict_ends == NULL ? index + 1
           : index + 1 == batch->count ? batch->verdict_count
                                       : batch->verdict_ends[index];
}

/* One case of the batch, as a batch of its own. */
struct batch batch_of_case(const struct batch *batch, size_t index);

/* Likewise one verdict of a batch that has one case. */
struct batch batch_of_verdict(const struct batch *batch, size_t index);

/* The case as its game saw it for verdict `index` of the batch. */
spg_case batch_position(const struct batch *batch, size_t index);
