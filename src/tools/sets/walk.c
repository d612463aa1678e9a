/* Tests are visited in the order in which they are stored, one to a unit of the queue, and their
 * results wait for their turn in natural order.
 *
 * Any thread can open a file, or a member of a zip or a plain tar. A solid archive has one cursor
 * for all. A small test is read from it as its unit is taken; a large one is the last unit of its
 * queue, so that it has the cursor to itself and the other threads come to help with it. */
#include "sets/walk.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "engine/queue.h"
#include "sets/cursor.h"

#define SMALL_TEST (8 * MIB)
#define HEAVY_TEST (8 * MIB) /* what a test counts for, at most, while it waits to be stored */

struct walk_item {
    const struct member *test;
    /* These two are copied from the walk that visits it, since the item may outlive that walk. */
    bool (*visit)(void *context, const struct visit *visit, spg_error *error);
    void (*release)(void *result);
    void *result;
    spg_error *failure;
    bool worked; /* its visit is over, and any failure was its own */
    bool stored; /* for the thread that delivers */
};

/* The list of members moves while it grows, so an early visit needs a copy of its own. */
struct early_item {
    struct walk_item item;
    struct member test;
};

struct walk_thread {
    struct spool small_test;
    spg_error damage; /* to the archive that the thread's test comes from */
    uint64_t counted; /* bytes of the test that progress knows of */
    struct walk_state *state;
};

struct walk_state {
    const struct set *set;
    const struct walk *walk;
    struct walk_thread *threads;

    /* The tests come from a listing, or else they are these: */
    struct listing listing;
    struct walk_item *items;  /* in natural order */
    struct walk_item **order; /* as stored */
    size_t count;

    /* For the thread that takes: */
    size_t taken;
    bool ended;
    struct cursor *cursor;

    _Atomic uint64_t backlog; /* the weight of the tests that are taken but not stored */
    size_t reported;          /* for the thread that delivers */

    pthread_mutex_t lock; /* over the calls of `progress` and `report`, and `done` */
    uint64_t done;
    uint64_t total;
};

static void clear_item(struct walk_item *item) {
    if (item->result != NULL && item->release != NULL)
        item->release(item->result);
    free(item->result);
    free(item->failure);
    *item = (struct walk_item){0};
}

void walk_item_free(struct walk_item *item) {
    if (item != NULL)
        clear_item(item);
    free(item);
}

static bool count_progress(void *context, uint64_t done, uint64_t total) {
    (void)total;
    struct walk_thread *thread = context;
    struct walk_state *state = thread->state;
    if (state->walk->progress.function == NULL || done <= thread->counted)
        return true;
    pthread_mutex_lock(&state->lock);
    state->done += done - thread->counted;
    progress_report(state->walk->progress, state->done, state->total);
    pthread_mutex_unlock(&state->lock);
    thread->counted = done;
    return true;
}

/* ---- Taking ---- */

static bool needs_cursor(const struct walk_item *item) {
    return item->visit == NULL && item->test->location.storage == STORAGE_SOLID;
}

static uint64_t weight_of(const struct member *test) {
    return MIN(test->size, HEAVY_TEST);
}

/* Returns NULL at the end, and after a failure. */
static struct walk_item *next_item(struct walk_state *state, spg_error *error) {
    if (state->listing.next_test == NULL) {
        state->ended = state->taken + 1 == state->count;
        return state->order[state->taken++];
    }
    struct member *test = NULL;
    state->ended = !state->listing.next_test(state->listing.context, &test, error) || test == NULL;
    struct early_item *early = state->ended ? NULL : malloc(sizeof *early);
    if (early == NULL) {
        state->ended = state->ended || !error_no_memory(error);
        return NULL;
    }
    *early = (struct early_item){.item = {.test = &early->test}, .test = *test};
    return test->early = &early->item;
}

/* The queue does not know how much memory results hold. So when too much waits for `store`, this
 * ends the queue, and visit_all starts another. */
static bool take_test(void *context, struct unit *unit) {
    struct walk_state *state = context;
    struct walk_thread *thread = &state->threads[unit->worker->index];
    thread->counted = 0;
    struct walk_item *item = unit->item = next_item(state, &thread->damage);
    if (item == NULL)
        return false;
    const struct member *test = item->test;
    state->backlog += weight_of(test);
    if (needs_cursor(item)) {
        spool_clear(&thread->small_test);
        if (test->size > SMALL_TEST ||
            !spool_fill(&thread->small_test, cursor_read(state->cursor, test, &thread->damage),
                        test->path, &thread->damage))
            return false;
    }
    bool has_room = state->walk->store == NULL ||
                    state->backlog < 4 * HEAVY_TEST * pool_threads(unit->worker->pool);
    return has_room && !state->walk->one_at_a_time && !state->ended;
}

/* ---- Visiting ---- */

/* A failure that ends the walk goes to visit->damage. */
static bool visit_test(struct walk_state *state, struct walk_thread *thread, struct visit *visit,
                       spg_error *error) {
    const struct walk *walk = state->walk;
    const struct member *test = visit->test;
    bool on_cursor = test->location.storage == STORAGE_SOLID && test->size > SMALL_TEST;
    if (on_cursor)
        visit->input = cursor_read(state->cursor, test, error);
    else if (test->location.storage == STORAGE_SOLID)
        visit->input = spool_read_all(&thread->small_test, error);
    else
        visit->input =
            source_open_member(state->set, test, walk->skips_unread ? NULL : visit->damage, error);
    if (visit->input == NULL) {
        if (source_is_archive(test->source))
            *visit->damage = *error;
        return false;
    }
    bool succeeded = walk->visit(walk->context, visit, error);
    if (on_cursor && state->cursor->damage.status != SPG_OK) {
        *visit->damage = state->cursor->damage;
        return error_add_place(visit->damage, test->path);
    }
    count_progress(thread, test->size, 0);
    visit->input = NULL;
    return succeeded && visit->damage->status == SPG_OK;
}

static bool keep_failure(struct walk_item *item, spg_error *error) {
    item->failure = malloc(sizeof *item->failure);
    if (item->failure == NULL)
        return error_no_memory(error);
    *item->failure = *error;
    return true;
}

static bool work_on_item(struct walk_state *state, struct walk_thread *thread, struct unit *unit,
                         spg_error *error) {
    const struct walk *walk = state->walk;
    struct walk_item *item = unit->item;
    if (item->failure != NULL)
        return true; /* in its early visit */
    bool visited = item->visit != NULL;
    if (!visited) {
        item->visit = walk->visit;
        item->release = walk->release;
        item->result = allocate_zeroed(1, MAX(walk->result_size, 1), error);
        if (item->result == NULL)
            return false;
    }
    struct visit visit = {.test = item->test,
                          .worker = unit->worker,
                          .result = item->result,
                          .progress = {count_progress, thread},
                          .damage = &thread->damage};
    bool early = state->listing.next_test != NULL;
    if ((visited || visit_test(state, thread, &visit, error)) &&
        (early || walk->after_visit == NULL || walk->after_visit(walk->context, &visit, error)))
        return true;
    return (early || walk->report != NULL) && keep_failure(item, error);
}

static bool work_on_test(void *context, struct unit *unit, spg_error *error) {
    struct walk_state *state = context;
    struct walk_thread *thread = &state->threads[unit->worker->index];
    struct walk_item *item = unit->item;
    bool ok =
        item == NULL || thread->damage.status != SPG_OK || work_on_item(state, thread, unit, error);
    if (thread->damage.status != SPG_OK) {
        *error = thread->damage;
        return false;
    }
    if (item != NULL)
        item->worked = ok;
    return ok;
}

/* ---- Storing and reporting ---- */

static bool deliver_test(void *context, const struct unit *unit, spg_error *error) {
    struct walk_state *state = context;
    const struct walk *walk = state->walk;
    struct walk_item *item = unit->item;
    if (item == NULL || !item->worked)
        return true;
    struct visit visit = {.test = item->test, .worker = unit->worker, .result = item->result};
    bool ok =
        item->failure != NULL || walk->store == NULL || walk->store(walk->context, &visit, error);
    item->stored = true;
    state->backlog -= weight_of(item->test);
    while (ok && state->reported < state->count && state->items[state->reported].stored) {
        item = &state->items[state->reported++];
        pthread_mutex_lock(&state->lock);
        ok = walk->report == NULL ||
             walk->report(walk->context, item->test, item->result, item->failure, error);
        pthread_mutex_unlock(&state->lock);
        clear_item(item);
    }
    return ok;
}

/* ---- The whole ---- */

static bool visit_all(struct worker *worker, struct walk_state *state, spg_error *error) {
    unsigned threads = pool_threads(worker->pool);
    state->threads = allocate_zeroed(threads, sizeof *state->threads, error);
    if (state->threads == NULL)
        return false;
    for (unsigned i = 0; i < threads; i++) {
        state->threads[i].state = state;
        state->threads[i].small_test.memory_limit = SMALL_TEST;
    }
    struct queue_job job = {
        .take = take_test, .work = work_on_test, .deliver = deliver_test, .context = state};
    bool ok = true;
    while (ok && !state->ended)
        ok = queue_run(worker, &job, error);
    for (unsigned i = 0; i < threads; i++)
        spool_free(&state->threads[i].small_test);
    free(state->threads);
    return ok;
}

bool walk_early(const struct set *set, struct listing listing, spg_error *error) {
    assert(set->options.early != NULL && set->options.worker != NULL);
    struct walk_state state = {.set = set,
                               .walk = set->options.early,
                               .listing = listing,
                               .cursor = listing.cursor,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    return visit_all(set->options.worker, &state, error);
}

/* Files come first, in natural order; then each archive, from its start. */
static int compare_as_stored(const void *left, const void *right) {
    const struct member *a = (*(struct walk_item *const *)left)->test;
    const struct member *b = (*(struct walk_item *const *)right)->test;
    if (source_is_archive(a->source) != source_is_archive(b->source))
        return source_is_archive(a->source) ? 1 : -1;
    if (source_is_archive(a->source) && a->source != b->source)
        return a->source < b->source ? -1 : 1;
    if (a->location.position != b->location.position)
        return a->location.position < b->location.position ? -1 : 1;
    return (a > b) - (a < b);
}

static void choose_tests(struct walk_state *state) {
    const struct walk *walk = state->walk;
    for (size_t i = 0; i < state->set->member_count; i++) {
        const struct member *member = &state->set->members[i];
        if (walk->wanted != NULL ? !walk->wanted(walk->context, member)
                                 : member->role != MEMBER_TEST)
            continue;
        struct walk_item *item = state->order[state->count] = &state->items[state->count];
        state->count++;
        if (member->early != NULL && member->early->visit == walk->visit) {
            *item = *member->early;
            item->worked = item->stored = false;
            *member->early = (struct walk_item){0};
        } else {
            state->total += member->size;
        }
        item->test = member;
    }
    qsort(state->order, state->count, sizeof(struct walk_item *), compare_as_stored);
    state->ended = state->count == 0;
}

bool set_walk(struct worker *worker, const struct set *set, const struct walk *walk,
              spg_error *error) {
    struct cursor cursor = {0};
    struct walk_state state = {.set = set,
                               .walk = walk,
                               .items = calloc(set->member_count + 1, sizeof *state.items),
                               .order = calloc(set->member_count + 1, sizeof(struct walk_item *)),
                               .cursor = &cursor,
                               .lock = PTHREAD_MUTEX_INITIALIZER};
    bool ok = state.items != NULL && state.order != NULL;
    if (ok)
        choose_tests(&state);
    ok = ok ? visit_all(worker, &state, error) : error_no_memory(error);
    cursor_close(&cursor);
    for (size_t i = state.reported; i < state.count; i++)
        clear_item(&state.items[i]);
    free(state.items);
    free(state.order);
    return ok;
}
