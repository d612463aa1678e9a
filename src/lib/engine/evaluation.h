/* What the files behind evaluate.h share. evaluate.c goes through a span batch by batch. batch.c
 * reads and checks one, with batch_structures.c and batch_heaps.c, and play.c plays it. heavy.c
 * gives slow cases to other threads. */
#pragma once

#include "engine/case_reader.h"
#include "games/context.h"
#include "games/games.h"

enum { BATCH_CASES = COLUMN_CASES };

/* The structures of a batch's cases, in the input's order. */
struct batch_structures {
    struct table only;             /* its `step`, if each case has just that one */
    struct buffer tables;          /* or else a struct table for each, */
    struct buffer gathered;        /* and an spg_case, */
    size_t first[BATCH_CASES + 1]; /* with the first of each case */
};

/* The heaps of a batch's cases. */
struct batch_heaps {
    struct heap_lists of_cases; /* as the `start_case` of sprague.h describes them */

    /* With `on each`. The verdicts are numbered through the batch. */
    uint64_t first_verdict[BATCH_CASES + 1];
    struct heap_lists of_verdicts; /* except for a range of numbers */
};

/* One thread's own. Zeroed, it is ready. */
struct evaluation_memory {
    struct columns columns;
    spg_case cases[BATCH_CASES];
    struct batch_structures structures;
    struct batch_heaps heaps;
    spg_verdict verdicts[BATCH_CASES];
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
    bool heaps;
    bool alone; /* one case in a batch */
    struct column_request columns;
    decide_many_function *decide_many; /* or NULL */

    /* Of the structures: */
    const struct step *structure; /* the first, or NULL */
    bool only_structure;          /* each case has just that, and the limits ask the same of all */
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
    size_t done;       /* cases that have been emitted */
    size_t most_cases; /* to read next: fewer than usual, after a batch that was cut short */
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

/* Its steps, for the *count cases in the columns. The first may lower that, to bound the memory.
 * The last fails as batch_take does. */
bool batch_gather_structures(struct evaluation *evaluation, size_t *count, spg_error *error);
enum check_result batch_check_structures(struct evaluation *evaluation, size_t count);
bool batch_find_heaps(struct evaluation *evaluation, size_t *count, spg_error *error);

/* Lets spg_structure find those of one case, which get its heaps and its state. */
void batch_show_structures(const struct evaluation *evaluation, size_t index);

/* Whether `on each` gives a verdict for each line of an array. */
static inline bool plays_each_line(const struct problem *problem) {
    return problem->binding.verdicts_for == VERDICT_FOR_LINE &&
           problem->format.fields[problem->binding.fields[0]].is_array;
}

/* Whether the heaps are single values outside any group, which the columns then hold. */
static inline bool plays_on_singles(const struct problem *problem) {
    return (binding_fields(&problem->binding) & ~problem->format.singles) == 0;
}

/* Plays and emits the first `count` cases of the memory, or fewer if it watches each case and they
 * are heavy. If the game fails, those before are emitted, and *failed is the index of the case;
 * after any other failure it is `count`. */
bool play_batch(struct evaluation *evaluation, size_t count, uint64_t first_case, size_t *failed,
                spg_error *error);
