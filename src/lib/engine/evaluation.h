/* What the files behind evaluate.h share. evaluate.c goes through a span batch by batch, batch.c
 * reads and checks one, play.c plays it, and heavy.c gives slow cases to other threads. */
#pragma once

#include "engine/case_reader.h"
#include "games/context.h"
#include "games/games.h"

enum { BATCH_CASES = COLUMN_CASES };

/* One thread's own. Zeroed, it is ready. */
struct evaluation_memory {
    spg_case cases[BATCH_CASES];
    struct window windows[BATCH_CASES]; /* unless the cases were read as columns */
    struct columns columns;
    struct table table; /* only its `step`, for cases that have one structure each */
    struct tokens tokens[BATCH_CASES];
    spg_verdict verdicts[BATCH_CASES];
    spg_values heaps[BATCH_CASES];
    spg_case positions[BATCH_CASES]; /* with `on each`: the case, with the heaps of each verdict */
    struct answer_text texts[BATCH_CASES];
    struct reader_memory reader;
    struct check_memory check;
    struct spg_context context;
    struct region narrow; /* for evaluate_case */
};

void evaluation_memory_free(struct evaluation_memory *memory);

/* What a run and its game ask for, and so which shortcuts the evaluation may take. */
struct needs {
    bool verdicts;
    bool moves;
    bool alone;      /* one case in a batch */
    bool by_columns; /* for the cases that are small */
    struct record_request record;
    decide_many_function *decide_many; /* or NULL */

    /* Of the structures: */
    const struct step *structure; /* the first, or NULL */
    bool degrees;
    bool order;
    fold_function *fold;
};

struct needs needs_of(const struct run *run, const struct case_span *span);

/* Tells when a thread has worked on a span for so long that its cases count as heavy. */
struct heavy_watch {
    double seconds;
    double started;
    double next_look;
    bool is_heavy;
};

void heavy_watch_start(struct heavy_watch *watch, const struct worker *worker);
bool heavy_watch_look(struct heavy_watch *watch);

struct evaluation {
    struct worker *worker;
    struct unit *unit; /* or NULL */
    struct buffer *text;
    const struct run *run;
    struct needs needs;
    struct evaluation_memory *memory;
    struct case_reader reader;
    bool in_columns; /* whether the present batch was read so */
    size_t done;     /* cases that have been emitted */
    struct heavy_watch watch;
    bool watches_each_case;
};

/* Writes the unit's text out if it has grown large. */
bool evaluation_bound_text(const struct evaluation *evaluation, spg_error *error);

/* Evaluates the cases after those that are `done`, on all the threads that are free. */
bool heavy_share(const struct evaluation *evaluation, struct position *position, spg_error *error);

/* Takes up to `most` cases into the memory and checks them. *count is how many it tried. After
 * CHECK_REFUSED, *error is as it was unless it has the cause. */
enum check_result batch_take(struct evaluation *evaluation, size_t most, size_t *count,
                             spg_error *error);

/* Gives the case that has just been read its heaps. */
bool play_find_heaps(struct evaluation *evaluation, spg_case *game_case, spg_error *error);

/* Plays and emits the first `count` cases of the memory, or fewer if it watches each case and they
 * are heavy. If the game fails, those before are emitted, and *failed is the index of the case;
 * after any other failure it is `count`. */
bool play_batch(struct evaluation *evaluation, size_t count, uint64_t first_case, size_t *failed,
                spg_error *error);
