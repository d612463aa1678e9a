#include "engine/queue.h"

#include <assert.h>
#include <stdlib.h>

#include "base/counter.h"

/* While one thread evaluates a long case, the others must be able to run many chunks ahead. Slots
 * cost little when they hold no text, so text has a bound of its own. */
enum { SLOTS_PER_THREAD = 256 };
static const size_t WAITING_TEXT_PER_THREAD = 4 * MIB;

/* A unit with its text. */
struct slot {
    struct unit unit;
    struct piece piece;
    struct slot *next_spare;
};

/* A thread that waits for a unit while another is taking. */
struct waiter {
    struct unit *unit;
    struct slot *slot; /* once it has been given that unit */
    bool is_listed;
    pthread_cond_t woken;
    struct waiter *next;
};

struct queue {
    const struct queue_job *job;
    size_t slot_count;
    size_t most_waiting_text;
    pthread_mutex_t take_lock; /* held while a unit is taken, which may mean waiting for input */
    struct counter retired;    /* units written or dropped */

    pthread_mutex_t lock;
    /* Under `lock`: */
    uint64_t taken;
    bool exhausted; /* no more units are to be taken */
    unsigned pauses;
    bool has_taker; /* these two serve a job with `hand_over` */
    struct waiter *waiters;
    bool writing; /* some thread is retiring units */
    size_t waiting_text;
    struct slot *spare;
    uint64_t failed_unit; /* the earliest so far, or UINT64_MAX */
    spg_error error;
    struct slot *slots[]; /* finished units, by number */
};

static bool can_take(const struct queue *queue) {
    return !queue->exhausted && queue->pauses == 0 &&
           queue->taken - queue->retired.value < queue->slot_count &&
           queue->waiting_text < queue->most_waiting_text;
}

static void note_failure(struct queue *queue, uint64_t number, const spg_error *error) {
    queue->exhausted = true;
    if (number <= queue->failed_unit) {
        queue->failed_unit = number;
        queue->error = *error;
    }
}

static struct slot *reserve(struct queue *queue, struct unit *unit) {
    if (!can_take(queue))
        return NULL;
    struct slot *slot = queue->spare != NULL ? queue->spare : calloc(1, sizeof *slot);
    if (slot == NULL) {
        spg_error error;
        error_no_memory(&error);
        note_failure(queue, queue->taken, &error);
        return NULL;
    }
    queue->spare = slot->next_spare;
    slot->piece.bytes.size = 0;
    slot->piece.packed = false;
    unit->number = queue->taken++;
    unit->text = &slot->piece.bytes;
    return slot;
}

/* Returns NULL if there is nothing to take just now. The thread then leaves, to be invited back. */
static struct slot *take(struct queue *queue, struct unit *unit, struct task *task) {
    const struct queue_job *job = queue->job;
    pthread_mutex_lock(&queue->take_lock);
    pthread_mutex_lock(&queue->lock);
    struct slot *slot = reserve(queue, unit);
    pthread_mutex_unlock(&queue->lock);
    bool more = slot != NULL &&
                (job->take != NULL ? job->take(job->context, unit) : unit->number + 1 < job->count);
    if (slot != NULL && !more) {
        pthread_mutex_lock(&queue->lock);
        queue->exhausted = true;
        pthread_mutex_unlock(&queue->lock);
    }
    pthread_mutex_unlock(&queue->take_lock);
    if (more)
        pool_invite(task);
    return slot;
}

/* Called with the lock held. */
static void wake_waiter(struct queue *queue, struct slot *slot) {
    struct waiter *waiter = queue->waiters;
    queue->waiters = waiter->next;
    waiter->slot = slot;
    waiter->is_listed = false;
    pthread_cond_signal(&waiter->woken);
}

/* Likewise. Returns NULL once no thread is taking any more. */
static struct slot *await_unit(struct queue *queue, struct unit *unit) {
    struct waiter self = {unit, .woken = PTHREAD_COND_INITIALIZER};
    while (queue->has_taker && self.slot == NULL) {
        self.is_listed = true;
        self.next = queue->waiters;
        queue->waiters = &self;
        while (self.is_listed)
            pthread_cond_wait(&self.woken, &queue->lock);
    }
    pthread_cond_destroy(&self.woken);
    return self.slot;
}

/* Like take, for a job with `hand_over`. */
static struct slot *take_or_await(struct queue *queue, struct unit *unit, struct task *task) {
    struct worker *const worker = unit->worker;
    pthread_mutex_lock(&queue->lock);
    struct slot *slot = await_unit(queue, unit);
    if (slot != NULL) {
        pthread_mutex_unlock(&queue->lock);
        return slot;
    }
    for (queue->has_taker = true;; wake_waiter(queue, slot)) {
        pthread_mutex_unlock(&queue->lock);
        slot = take(queue, unit, task);
        pthread_mutex_lock(&queue->lock);
        if (slot == NULL || queue->waiters == NULL)
            break;
        struct unit *theirs = queue->waiters->unit;
        queue->job->hand_over(queue->job->context, worker, theirs->worker);
        unit->worker = theirs->worker;
        *theirs = *unit;
        *unit = (struct unit){.worker = worker, .queue = queue};
    }
    queue->has_taker = false;
    while (queue->waiters != NULL) /* there was nothing to take, but by now there may be */
        wake_waiter(queue, NULL);
    pthread_mutex_unlock(&queue->lock);
    return slot;
}

static bool write_slot(const struct queue_job *job, const struct slot *slot, bool whole,
                       spg_error *error) {
    if (job->output != NULL && !output_write_piece(job->output, &slot->piece, error))
        return false;
    if (job->deliver != NULL && !job->deliver(job->context, &slot->unit, error))
        return false;
    return !whole || job->written == NULL || job->written(job->context, slot->unit.progress, error);
}

/* Writes the units that are next in order. Called with the lock held; drops it while it writes. */
static void retire(struct queue *queue, struct worker *worker, struct task *task) {
    for (;;) {
        uint64_t number = queue->retired.value;
        struct slot *slot = queue->slots[number % queue->slot_count];
        if (slot == NULL)
            return;
        uint64_t failed_unit = queue->failed_unit;
        pthread_mutex_unlock(&queue->lock);
        spg_error error;
        slot->unit.worker = worker;
        bool fine =
            number > failed_unit || write_slot(queue->job, slot, number < failed_unit, &error);
        pthread_mutex_lock(&queue->lock);
        if (!fine)
            note_failure(queue, number, &error);

        bool was_held_back = !can_take(queue);
        queue->slots[number % queue->slot_count] = NULL;
        queue->waiting_text -= slot->piece.bytes.size;
        slot->next_spare = queue->spare;
        queue->spare = slot;
        counter_add(&queue->retired, 1);
        if (was_held_back && can_take(queue))
            pool_invite(task);
    }
}

static void work_on(struct queue *queue, struct unit *unit, struct slot *slot, struct task *task) {
    const struct queue_job *job = queue->job;
    spg_error error;
    bool fine = job->work(job->context, unit, &error) &&
                (job->output == NULL || output_pack(job->output, &slot->piece, &error));
    slot->unit = *unit;

    pthread_mutex_lock(&queue->lock);
    if (!fine)
        note_failure(queue, unit->number, &error);
    queue->slots[unit->number % queue->slot_count] = slot;
    queue->waiting_text += slot->piece.bytes.size;
    if (!queue->writing) {
        queue->writing = true;
        retire(queue, unit->worker, task);
        queue->writing = false;
    }
    pthread_mutex_unlock(&queue->lock);
}

static void serve(void *context, struct worker *worker, struct task *task) {
    struct queue *queue = context;
    for (;;) {
        struct unit unit = {.worker = worker, .queue = queue};
        struct slot *slot =
            (queue->job->hand_over != NULL ? take_or_await : take)(queue, &unit, task);
        if (slot == NULL)
            return;
        work_on(queue, &unit, slot, task);
        if (queue->job->prepare != NULL)
            queue->job->prepare(queue->job->context);
    }
}

bool queue_run(struct worker *worker, const struct queue_job *job, spg_error *error) {
    assert(job->deliver == NULL || job->output == NULL); /* an output may compress the text */
    if (job->take == NULL && job->count == 0)
        return true;
    size_t threads = pool_threads(worker->pool);
    size_t slot_count = threads * SLOTS_PER_THREAD;
    struct queue *queue = calloc(1, sizeof *queue + slot_count * sizeof(struct slot *));
    if (queue == NULL)
        return error_no_memory(error);
    *queue = (struct queue){.job = job,
                            .slot_count = slot_count,
                            .most_waiting_text = threads * WAITING_TEXT_PER_THREAD,
                            .take_lock = PTHREAD_MUTEX_INITIALIZER,
                            .retired = COUNTER_INITIALIZER,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .failed_unit = UINT64_MAX};
    /* The last thread to finish a unit retires all that wait, and so finds room to take the next.
     * When all have left, then, the queue is exhausted. */
    pool_share(worker, serve, queue);

    bool fine = queue->failed_unit == UINT64_MAX;
    if (!fine)
        *error = queue->error;
    while (queue->spare != NULL) {
        struct slot *slot = queue->spare;
        queue->spare = slot->next_spare;
        buffer_free(&slot->piece.bytes);
        free(slot);
    }
    free(queue);
    return fine;
}

/* Waits until all earlier units are retired, and returns whether they went well. */
static bool await_earlier_units(const struct unit *unit) {
    struct queue *queue = unit->queue;
    counter_await(&queue->retired, unit->number);
    pthread_mutex_lock(&queue->lock);
    bool first = queue->failed_unit > unit->number;
    pthread_mutex_unlock(&queue->lock);
    return first;
}

bool queue_stop_at(struct unit *unit) {
    pthread_mutex_lock(&unit->queue->lock);
    unit->queue->exhausted = true;
    pthread_mutex_unlock(&unit->queue->lock);
    return await_earlier_units(unit);
}

bool queue_write_now(struct unit *unit, spg_error *error) {
    const struct queue_job *job = unit->queue->job;
    if (!await_earlier_units(unit))
        return error_set(error, SPG_CANCELLED, "cancelled");
    bool fine = (job->output == NULL ||
                 output_write(job->output, unit->text->data, unit->text->size, error)) &&
                (job->deliver == NULL || job->deliver(job->context, unit, error));
    unit->text->size = 0;
    return fine;
}

void queue_pause(struct unit *unit) {
    pthread_mutex_lock(&unit->queue->lock);
    unit->queue->pauses++;
    pthread_mutex_unlock(&unit->queue->lock);
}

void queue_resume(struct unit *unit) {
    pthread_mutex_lock(&unit->queue->lock);
    unit->queue->pauses--;
    pthread_mutex_unlock(&unit->queue->lock);
}
