#include "engine/evaluate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/evaluation.h"
#include "engine/state.h"
#include "structure/shape.h"

void evaluation_memory_free(struct evaluation_memory *memory) {
    if (memory == NULL)
        return;
    columns_free(&memory->columns);
    buffer_free(&memory->structures.tables);
    buffer_free(&memory->structures.gathered);
    reader_memory_free(&memory->reader);
    check_memory_free(&memory->check);
    context_free(&memory->context);
    region_free(&memory->narrow);
    free(memory);
}

bool evaluate_name_failure(uint32_t n, uint64_t case_number, spg_error *error) {
    if (error->status == SPG_SYSTEM && n > 0)
        error_system(error, error->system_error, "no room for a case with n = %" PRIu32, n);
    else if (error->status == SPG_SYSTEM)
        error_system(error, error->system_error, "no room for the case");
    error->case_number = case_number;
    return false;
}

static struct evaluation_memory *memory_of(struct worker *worker, spg_error *error) {
    struct scratch *scratch = scratch_of(worker);
    if (scratch->evaluation == NULL)
        scratch->evaluation = calloc(1, sizeof *scratch->evaluation);
    if (scratch->evaluation == NULL)
        error_no_memory(error);
    return scratch->evaluation;
}

/* The evaluation needs its worker, run and text. */
static bool begin(struct evaluation *evaluation, const struct case_span *span, spg_error *error) {
    const struct problem *problem = evaluation->run->problem;
    struct evaluation_memory *memory = evaluation->memory = memory_of(evaluation->worker, error);
    if (memory == NULL)
        return false;
    evaluation->needs = needs_of(evaluation->run, span);
    evaluation->most_cases = BATCH_CASES;
    evaluation->reader.run = evaluation->run;
    evaluation->reader.span = span;
    evaluation->reader.memory = &memory->reader;
    walker_init(&memory->reader.walker, &problem->format, span->window.case_count);
    if (!columns_start(&memory->columns, &evaluation->needs.columns, error))
        return false;

    struct spg_context *context = &memory->context;
    context->worker = evaluation->worker;
    context->kernel = engine_of(evaluation->worker)->kernel;
    context->table_progress = evaluation->run->table_progress;
    context->format = &problem->format;
    context->columns = &memory->columns;
    context->structure_count = context->asked = 0;
    const size_t count = MIN(span->count, BATCH_CASES);
    const bool has_many_verdicts = problem->binding.verdicts_for != VERDICT_FOR_CASE;
    memset(memory->verdicts, 0, (has_many_verdicts ? BATCH_CASES : count) * sizeof(spg_verdict));
    memset(memory->cases, 0, count * sizeof *memory->cases);
    for (spg_case *game_case = memory->cases; game_case < memory->cases + count; game_case++) {
        game_case->base = problem->format.base;
        game_case->state = problem->prepared;
        game_case->context = context;
    }
    return true;
}

/* ---- A batch ---- */

/* A run that trusts its input still comes upon a flaw where it needs the order. */
static bool trusts_structures(const struct evaluation *evaluation) {
    return evaluation->run->check_level == CHECK_LEVEL_RANGES && !evaluation->needs.order &&
           evaluation->needs.fold == NULL;
}

/* How many of `count` cases come before the first bad one. If the plain checks find none, the last
 * was refused for what *error already says. */
static size_t count_sound(struct evaluation *evaluation, size_t count, struct position *position,
                          spg_error *error) {
    check_memory_free(&evaluation->memory->check); /* to make room for the search */
    size_t start = 0;
    for (size_t i = 0; i < count; i++) {
        start = evaluation->reader.next.token;
        arena_reset(&evaluation->memory->reader.arena);
        if (!case_is_sound(&evaluation->reader, trusts_structures(evaluation), position, error))
            return i;
    }
    fault_at(start, position);
    return count - 1;
}

static bool play(struct evaluation *evaluation, struct reader_place start, size_t count,
                 struct position *position, spg_error *error) {
    uint64_t first_case = evaluation->reader.span->first_case + start.index;
    size_t failed = 0;
    if (play_batch(evaluation, count, first_case, &failed, error))
        return true;
    if (failed == count)
        return fault_at(NO_TOKEN, position);
    error->case_number = first_case + failed;
    return fault_at(span_start(evaluation->reader.span, start.index + failed), position);
}

/* Completes *error for a batch that was not taken, as far as batch_take can tell. */
static bool explain_refusal(const struct evaluation *evaluation, enum check_result result,
                            uint64_t first_case, spg_error *error) {
    if (result == CHECK_NO_MEMORY) {
        error_no_memory(error);
        return evaluate_name_failure(evaluation->memory->cases->n, first_case, error);
    }
    return error->status == SPG_OK &&
           error_set(error, SPG_SYSTEM, "internal error: the two checks disagree");
}

/* Plays the next `count` cases, which the plain checks have passed. */
static bool play_sound_cases(struct evaluation *evaluation, size_t count, struct position *position,
                             spg_error *error) {
    evaluation->watches_each_case = false;
    for (size_t taken = 0; count > 0; count -= taken) {
        const struct reader_place start = evaluation->reader.next;
        const enum check_result result = batch_take(evaluation, count, &taken, error);
        if (result != CHECK_PASSED)
            return explain_refusal(evaluation, result,
                                   evaluation->reader.span->first_case + start.index, error);
        if (!play(evaluation, start, taken, position, error))
            return false;
    }
    return true;
}

static bool evaluate_batch(struct evaluation *evaluation, size_t most, struct position *position,
                           spg_error *error) {
    const struct reader_place start = evaluation->reader.next;
    const uint64_t first_case = evaluation->reader.span->first_case + start.index;
    size_t count = 0;
    error->status = SPG_OK;
    enum check_result result = batch_take(evaluation, most, &count, error);
    if (result == CHECK_PASSED)
        return play(evaluation, start, count, position, error);
    explain_refusal(evaluation, result, first_case, error);
    if (result == CHECK_NO_MEMORY)
        return fault_at(NO_TOKEN, position);
    evaluation->reader.next = start;
    size_t sound = count_sound(evaluation, count, position, error);
    error->case_number = first_case + sound;

    /* The cases before the bad one count, and a failure among them is the earlier fault. */
    spg_error earlier = {0};
    struct position earlier_position = {.token = NO_TOKEN};
    evaluation->reader.next = start;
    if (!play_sound_cases(evaluation, sound, &earlier_position, &earlier)) {
        *position = earlier_position;
        *error = earlier;
    }
    return false;
}

/* A thread that waits for a task helps with deeper ones. In the middle of a case it must not start
 * on other cases, so the tasks of a case count as deeper than all others. */
enum { DEPTH_OF_A_CASE = 1 << 16 };

static bool evaluate(struct evaluation *evaluation, const struct case_span *span,
                     struct position *position, spg_error *error) {
    fault_at(NO_TOKEN, position);
    if (!begin(evaluation, span, error))
        return false;
    if (span->sharing != SHARING_NEVER)
        heavy_watch_start(&evaluation->watch, evaluation->worker);
    evaluation->watches_each_case = span->sharing == SHARING_AFTER_CASES;
    bool fine = true;
    evaluation->worker->depth += DEPTH_OF_A_CASE;
    do {
        const size_t most = evaluation->needs.alone ? 1 : BATCH_CASES;
        fine =
            evaluate_batch(evaluation, MIN(span->count - evaluation->done, most), position, error);
    } while (fine && evaluation->done < span->count &&
             (span->sharing == SHARING_NEVER || !heavy_watch_look(&evaluation->watch)));
    evaluation->worker->depth -= DEPTH_OF_A_CASE;
    return fine && (evaluation->done == span->count || heavy_share(evaluation, position, error));
}

bool evaluate_span(struct unit *unit, const struct run *run, const struct case_span *span,
                   struct position *position, spg_error *error) {
    struct evaluation evaluation = {
        .worker = unit->worker, .unit = unit, .text = unit->text, .run = run};
    return span->count == 0 || evaluate(&evaluation, span, position, error);
}

bool evaluate_start(struct worker *worker, const struct run *run, const struct case_span *span,
                    struct position *position, spg_error *error) {
    struct evaluation evaluation = {.worker = worker, .run = run, .reader.is_partial = true};
    if (!begin(&evaluation, span, error))
        return fault_at(NO_TOKEN, position);
    arena_reset(&evaluation.memory->reader.arena);
    if (case_is_sound(&evaluation.reader, trusts_structures(&evaluation), position, error))
        return true;
    error->case_number = span->first_case;
    return false;
}

/* ---- One case from memory ---- */

static bool evaluate_window(struct worker *worker, const struct run *run, struct window window,
                            struct buffer *text, spg_error *error) {
    struct evaluation evaluation = {.worker = worker, .text = text, .run = run};
    struct case_span span = {.window = window, .count = 1, .first_case = 1, .length = window.count};
    struct position unused;
    return evaluate(&evaluation, &span, &unused, error);
}

bool evaluate_tokens(struct worker *worker, const struct run *run, const struct tokens *tokens,
                     struct buffer *text, spg_error *error) {
    struct window window = window_of(tokens);
    struct walker walker;
    struct item item = {0};
    enum walk_result result = WALK_ITEM;
    walker_init(&walker, &run->problem->format, tokens->case_count);
    while (result == WALK_ITEM)
        result = walker_next(&walker, &window, &item);
    struct position unused;
    if (result == WALK_FAULT)
        return walker_explain(&walker, &window, &unused, error);
    if (result == WALK_STARVED || (result == WALK_DONE && walker.at < window.count))
        return error_set(error, SPG_BAD_INPUT, "found %zu tokens, expected exactly one case",
                         window.count);
    return evaluate_window(worker, run, window, text, error);
}

/* The usual input of a game on heaps is their count and then the heaps. */
static bool evaluate_heaps(struct worker *worker, const struct run *run, const spg_case *game_case,
                           struct buffer *text, spg_error *error) {
    const int64_t count = (int64_t)game_case->heap_count;
    struct buffer numbers = {0};
    bool fine = buffer_append(&numbers, &count, sizeof count, error) &&
                buffer_append(&numbers, game_case->heaps, (size_t)count * sizeof count, error);
    struct tokens tokens = {(const int64_t *)numbers.data, (size_t)count + 1, .case_count = 1};
    fine = fine && evaluate_tokens(worker, run, &tokens, text, error);
    buffer_free(&numbers);
    return fine;
}

bool evaluate_case(struct worker *worker, const struct run *run, const spg_case *game_case,
                   struct buffer *text, spg_error *error) {
    if (run->problem->game->shape == SPG_HEAPS)
        return evaluate_heaps(worker, run, game_case, text, error);
    const spg_shape shape = run->problem->shape;
    const uint32_t n = game_case->n;
    assert(shape != SPG_FIELDS);
    if (n < shape_min_n(shape) || n > SPG_MAX_N)
        return error_set(error, SPG_BAD_INPUT, "found n = %" PRIu32 ", expected %" PRIu32 " to %d",
                         n, shape_min_n(shape), SPG_MAX_N);
    const size_t header = shape_header_length(shape);
    const size_t length = shape_case_length(shape, n);
    struct evaluation_memory *memory = memory_of(worker, error);
    uint32_t *numbers =
        memory != NULL ? region_reserve(&memory->narrow, length * sizeof *numbers, error) : NULL;
    if (numbers == NULL)
        return false;
    memcpy(numbers, (const uint32_t[]){n, game_case->root}, header * sizeof *numbers);
    if (length > header)
        memcpy(numbers + header, game_case->rows, (length - header) * sizeof *numbers);
    struct window window = {TOKENS_NARROW, numbers, length, .case_count = 1};
    return evaluate_window(worker, run, window, text, error);
}
