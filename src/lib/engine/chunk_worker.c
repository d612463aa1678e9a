#include "engine/chunk_worker.h"

#include <string.h>

#include "base/clock.h"
#include "engine/evaluation.h"
#include "engine/state.h"
#include "format/words.h"

/* One chunk on its way through. */
struct work {
    struct shared_input *input;
    struct unit *unit;
    const struct chunk *chunk;
    struct passage passage;
    struct scanned_chunk scanned;
    uint64_t lines;
    const char *bad; /* the byte at which scanning stopped, for what `fault` says; or NULL */
    struct frame frame;

    /* A fault in the text or the framing. It is reported only if all before it is sound. */
    bool faulty;
    size_t fault_token; /* or NO_TOKEN, if it lies past them all */
    spg_error fault;
};

/* ---- Scanning ---- */

static struct scanned scan(const struct work *work, const char *text, size_t size, void *to) {
    const struct kernel *kernel = engine_of(work->unit->worker)->kernel;
    switch (work->input->token_type) {
    case TOKENS_NARROW:
        return scan_text(kernel, text, size, work->input->newline, to);
    case TOKENS_WIDE:
        return scan_wide(kernel, text, size, work->input->newline, to);
    default:
        return scan_words(kernel, text, size, work->input->newline, to);
    }
}

static void explain_bad_token(struct work *work) {
    static bool (*const EXPLAIN[])(const char *, const char *,
                                   spg_error *) = {[TOKENS_NARROW] = scan_explain,
                                                   [TOKENS_WIDE] = scan_wide_explain,
                                                   [TOKENS_SPANS] = scan_words_explain};
    EXPLAIN[work->input->token_type](work->bad, work->passage.end, &work->fault);
}

static void scan_lookahead(struct work *work, void *tokens) {
    const struct chunk *chunk = work->chunk;
    struct window *window = &work->scanned.window;
    assert(window->type != TOKENS_NARROW);
    int64_t *ahead = (int64_t *)tokens + window->count;
    window->lookahead = scan(work, work->passage.end, chunk->lookahead_size, ahead).count;
    for (size_t i = 0; window->type == TOKENS_SPANS && i < window->lookahead; i++)
        ahead[i] += span_make(chunk->size, 0);
}

/* Lists the marks, and stops the chunk at what no case could be blamed for. */
static void scan_marks(struct work *work, uint8_t *marks) {
    const struct kernel *kernel = engine_of(work->unit->worker)->kernel;
    const char *text = work->chunk->text;
    struct scanned_chunk *scanned = &work->scanned;
    const char *end = work->bad != NULL ? work->bad : work->passage.end;
    struct blanks blanks = scan_blanks(kernel, text, (size_t)(end - text), marks);
    if (text < end && scan_is_blank(*text)) {
        form_refuse_start(*(work->bad = text), &work->fault);
        blanks.count = scanned->window.count = 0;
    } else if (blanks.leading_zero != NULL && scanned->window.type != TOKENS_SPANS) {
        refuse_leading_zero(work->bad = blanks.leading_zero, &work->fault);
        blanks = scan_blanks(kernel, text, (size_t)(work->bad - text), marks);
        scanned->window.count = 0;
        for (size_t i = 0; i < blanks.count; i++)
            scanned->window.count += mark_ends_token(marks[i]);
    }
    uint8_t all = 0;
    for (size_t i = 0; i < blanks.count; i++)
        all |= marks[i];
    scanned->form = (struct form){.marks = marks, .count = blanks.count};
    scanned->marks_are_plain = mark_ends_token(all);
}

static bool scan_chunk(struct work *work) {
    struct scratch *scratch = scratch_of(work->unit->worker);
    const struct chunk *chunk = work->chunk;
    const enum token_type type = work->input->token_type;
    const bool strict = work->input->run->check_level == CHECK_LEVEL_FORM;
    size_t room = scan_room(chunk->size + chunk->lookahead_size) * token_size(type);
    void *tokens = region_reserve(&scratch->tokens, room, &work->fault);
    if (tokens == NULL || (strict && region_reserve(&scratch->marks, chunk->size + KERNEL_BLOCK,
                                                    &work->fault) == NULL))
        return false;
    struct scanned scanned = scan(work, chunk->text, chunk->size, tokens);
    work->scanned.window = (struct window){type, tokens, scanned.count, .words = chunk->text};
    work->lines = scanned.lines;
    work->bad = scanned.bad;
    if (work->bad != NULL)
        explain_bad_token(work);
    if (strict)
        scan_marks(work, scratch->marks.data);
    if (work->bad == NULL && chunk->lookahead_size > 0)
        scan_lookahead(work, tokens);
    work->scanned.text_follows = work->bad != NULL || !chunk->last || chunk->error != NULL;
    return true;
}

/* ---- Framing ---- */

static void note_fault_at(struct work *work, const char *byte) {
    work->faulty = true;
    place_error(place_of_byte(&work->passage, byte), &work->fault);
}

/* What stops the input after all of the chunk's tokens, if anything does. */
static void find_fault_at_end(struct work *work) {
    const struct framer *framer = &work->input->framer;
    const struct chunk *chunk = work->chunk;
    if (work->bad != NULL) {
        work->fault.case_number = scan_is_blank(*work->bad) ? 0 : framer_next_case(framer);
        note_fault_at(work, work->bad);
    } else if (chunk->error != NULL) {
        work->fault = *chunk->error;
        work->faulty = true;
    } else if (chunk->last && !framer_finish(framer, &work->fault)) {
        note_fault_at(work, work->passage.end);
    } else if (chunk->ends_in_ctrl_z && work->input->run->check_level == CHECK_LEVEL_FORM) {
        error_set(&work->fault, SPG_BAD_INPUT, "found a Ctrl-Z, expected the end of the input");
        note_fault_at(work, work->passage.end);
    }
}

/* The serial step. `last_line` is the length of the chunk's unfinished last line. */
static void frame_in_turn(struct work *work, struct preparation *preparation, size_t last_line) {
    struct shared_input *input = work->input;
    work->passage.start = input->place;
    input->place.line += work->lines;
    input->place.column = (work->lines > 0 ? 1 : input->place.column) + last_line;

    struct position position;
    spg_error error;
    if (framer_frame(&input->framer, &work->scanned, preparation, &work->frame, &position,
                     &error)) {
        find_fault_at_end(work);
    } else {
        work->faulty = true;
        work->fault = error;
        work->fault_token = position.token;
        place_error(place_of_position(&work->passage, position, NULL), &work->fault);
    }
    const struct part *tail = &work->frame.tail;
    if (tail->spill != NULL) {
        tail->spill->origin = work->passage;
        tail->spill->origin_index = tail->start;
    }
}

/* The tokens of all earlier chunks, if the framer wants to know. */
static uint64_t count_tokens(const struct work *work) {
    struct shared_input *input = work->input;
    if (!framer_counts_tokens(&input->framer))
        return 0;
    counter_await(&input->counted, work->unit->number);
    const uint64_t before = input->tokens;
    input->tokens += work->scanned.window.count;
    counter_add(&input->counted, 1);
    return before;
}

static void prepare_to_frame(struct work *work, struct preparation *preparation) {
    const struct window *window = &work->scanned.window;
    const uint64_t tokens_before = count_tokens(work);
    if (work->faulty)
        return;
    spg_error error;
    preparation->starts = region_reserve(&scratch_of(work->unit->worker)->starts,
                                         2 * (window->count + 1) * sizeof(uint32_t), &error);
    if (preparation->starts != NULL) {
        framer_prepare(&work->input->framer, window, tokens_before, preparation);
    } else {
        work->faulty = true;
        work->fault = error;
    }
}

/* Returns false if an earlier chunk has ended the input. */
static bool scan_and_frame(struct work *work) {
    struct shared_input *input = work->input;
    const struct chunk *chunk = work->chunk;
    work->faulty = !scan_chunk(work);
    const char *newline =
        work->lines > 0 ? memrchr(chunk->text, input->newline, chunk->size) : NULL;
    size_t last_line = newline != NULL ? (size_t)(work->passage.end - newline) - 1 : chunk->size;
    struct preparation preparation;
    prepare_to_frame(work, &preparation);

    counter_await(&input->turn, work->unit->number);
    const double started = clock_seconds();
    bool wanted = !input->framer.stopped;
    if (wanted && !work->faulty)
        frame_in_turn(work, &preparation, last_line);
    input->framer.stopped |= work->faulty;
    input->framing_seconds += clock_seconds() - started;
    counter_add(&input->turn, 1);
    return wanted;
}

/* ---- Evaluating ---- */

/* Completes an error from evaluate.h, whose position counts from the chunk's token `start`. */
static bool blame_in_chunk(const struct work *work, size_t start, struct position position,
                           spg_error *error) {
    if (position.token != NO_TOKEN) {
        position.token += start;
        place_error(place_of_position(&work->passage, position, NULL), error);
    }
    return error->case_number != 0 && error_add_place(error, work->input->name);
}

/* Likewise for a case in a spill. A stream no longer has the text of the earlier chunks. */
static bool blame_in_spill(const struct work *work, const struct part *part,
                           const struct case_span *span, struct position position,
                           spg_error *error) {
    const struct shared_input *input = work->input;
    if (position.token >= part->offset)
        return blame_in_chunk(work, part->start - part->offset, position, error);
    if (input->end != NULL) {
        struct passage from = part->spill->origin;
        from.end = input->end;
        position.token += part->spill->origin_index;
        place_error(place_of_position(&from, position, input->chunker.stream), error);
    } else if (span->form.marks != NULL) {
        place_error(place_from_marks(&span->window, &span->form, position,
                                     part->slices[SPILL_MARKS].to, work->passage.start.line),
                    error);
    }
    return error_add_place(error, input->name);
}

static struct case_span await_case(const struct work *work, struct spill *spill) {
    struct scanned_chunk gathered = spill_await(spill, &work->scanned);
    gathered.window.case_count = work->frame.case_count;
    return (struct case_span){
        gathered.window,      1, spill->case_number, gathered.form, .after = work->frame.after_head,
        gathered.window.count};
}

static bool evaluate_head(struct work *work, spg_error *error) {
    const struct part *head = &work->frame.head;
    struct worker *worker = work->unit->worker;
    struct engine *engine = engine_of(worker);
    bool giant = head->spill->largest_n >= engine->giant_n;
    if (giant)
        queue_pause(work->unit);
    struct case_span span = await_case(work, head->spill);
    struct position position;
    bool fine = evaluate_span(work->unit, work->input->run, &span, &position, error) ||
                blame_in_spill(work, head, &span, position, error);
    spill_close(&engine->spills, head->spill);
    if (giant) {
        evaluation_memory_free(scratch_of(worker)->evaluation);
        scratch_of(worker)->evaluation = NULL;
        queue_resume(work->unit);
    }
    return fine;
}

/* While more chunks are coming, the other threads have those, and a rare look is enough. */
static bool evaluate_complete_cases(struct work *work, spg_error *error) {
    struct frame *frame = &work->frame;
    if (engine_threads(work->unit->worker) > 1 && frame->whole.count > 1)
        frame->whole.sharing = work->chunk->last ? SHARING_AFTER_CASES : SHARING_AFTER_BATCHES;
    struct position position;
    return (!frame->head.is_last || evaluate_head(work, error)) &&
           (evaluate_span(work->unit, work->input->run, &frame->whole, &position, error) ||
            blame_in_chunk(work, frame->whole_start, position, error));
}

/* Reports the chunk's fault, unless the case in which it lies has an earlier one. */
static bool report_fault(const struct work *work, spg_error *error) {
    const struct frame *frame = &work->frame;
    const struct part *part = frame->tail.spill != NULL ? &frame->tail : &frame->head;
    if (part->spill != NULL && !part->is_last) {
        struct case_span span = await_case(work, part->spill);
        struct position position;
        if (!evaluate_start(work->unit->worker, work->input->run, &span, &position, error) &&
            position.token != NO_TOKEN &&
            (work->fault_token == NO_TOKEN || position.token + (position.past > 0) + part->start <=
                                                  work->fault_token + part->offset))
            return blame_in_spill(work, part, &span, position, error);
    }
    *error = work->fault;
    return error_add_place(error, work->input->name);
}

bool chunk_work(struct shared_input *input, struct unit *unit, spg_error *error) {
    const struct chunk *chunk = &scratch_of(unit->worker)->chunk;
    struct work work = {
        .input = input,
        .unit = unit,
        .chunk = chunk,
        .passage = {chunk->text, chunk->text + chunk->size, .newline = input->newline},
        .fault_token = NO_TOKEN};
    if (!scan_and_frame(&work))
        return true;
    part_fill(&work.frame.head, &work.scanned);
    part_fill(&work.frame.tail, &work.scanned);
    if (work.faulty && !queue_stop_at(unit))
        return error_set(error, SPG_CANCELLED, "cancelled"); /* an earlier error stands */
    bool fine =
        evaluate_complete_cases(&work, error) && (!work.faulty || report_fault(&work, error));
    stream_release(input->chunker.stream, chunk->text); /* slow, so only now that nobody waits */
    return fine;
}
