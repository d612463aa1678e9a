/* The work queue: units are taken in order, worked on in parallel, and written in order.
 *
 * A unit gets its slot in a bounded ring when it is taken, and the slot holds its text or its error
 * until all earlier units are written. A full ring is the back-pressure. Queues nest: a unit may
 * run a queue of its own on its worker, and threads with nothing else to do will help. */
#pragma once

#include "base/pool.h"
#include "io/output.h"

struct queue;

struct unit {
    uint64_t number; /* from 0, in the order taken */
    struct worker *worker;
    struct buffer *text; /* empty; for the unit's output */
    uint64_t progress;   /* for the unit to set; handed to `written` */
    void *item;          /* for the unit to set; handed to `deliver` */
    struct queue *queue;
};

struct queue_job {
    /* Either `count` units, or as many as `take` finds. It is called by one thread at a time,
     * which then works on the unit, and returns false if this unit is the last. */
    uint64_t count;
    bool (*take)(void *context, struct unit *unit);

    /* Optional, for a `take` that is the slow step, as a decoder is. A thread then goes on taking,
     * with the decoder's data in its cache, for as long as others wait for its units. This moves
     * what `take` has left with the one thread to the other. */
    void (*hand_over)(void *context, struct worker *from, struct worker *to);

    /* Called in parallel. If it fails, its text is still written, but no later unit's is. */
    bool (*work)(void *context, struct unit *unit, spg_error *error);

    /* Optional, in parallel, before a thread waits for its turn to take. */
    void (*prepare)(void *context);

    /* Optional. Called in order, by one thread at a time, with each unit whose text is to be
     * written. The unit's `worker` is then that of the calling thread. */
    bool (*deliver)(void *context, const struct unit *unit, spg_error *error);

    /* Optional, in order, after each unit's text is written. */
    bool (*written)(void *context, uint64_t progress, spg_error *error);

    void *context;
    struct output *output; /* NULL discards the text. The caller finishes it. */
};

/* Fails with the error of the earliest unit that failed. */
bool queue_run(struct worker *worker, const struct queue_job *job, spg_error *error);

/* For a unit that is going to fail: stops the taking, and waits until all earlier units are
 * written. Returns false if one of those failed, so that this unit's error will not be used. */
bool queue_stop_at(struct unit *unit);

/* For a unit whose text has grown large: waits until all earlier units are written, then writes
 * that text and empties it. It fails if one of those failed, and this unit's error is then not
 * used. */
bool queue_write_now(struct unit *unit, spg_error *error);

/* Between these, no unit is taken, so the other threads are free for this unit's own tasks. */
void queue_pause(struct unit *unit);
void queue_resume(struct unit *unit);
