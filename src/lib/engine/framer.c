#include "engine/framer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "engine/framing.h"

/* A sum needs each of its terms. So where those would be passed over, the length stays unknown. */
static void find_lengths(struct framer *framer, const struct limit_set *limits) {
    const struct format *format = &framer->format;
    for (unsigned i = 0; i < format->step_count; i++)
        if (format->steps[i].kind == STEP_GROUP &&
            !sums_read_steps(limits, i, format->steps[i].link))
            framer->lengths[i] = row_length_of(format, &format->steps[i]);
    struct case_length *of_case = &framer->lengths[format->step_count];
    *of_case = case_length_of(format);
    framer->sums_are_of_headers = header_sums_init(&framer->header_sums, limits, format);
    of_case->is_known &= framer->sums_are_of_headers;
}

bool framer_init(struct framer *framer, spg_error *error) {
    const struct format *format = &framer->format;
    const struct limit_set *limits = framer->many_tests ? NULL : framer->limits;
    if (format->layout != SPG_LAYOUT_BARE)
        framer->format.closing.length = 0;
    framer->most_cases = limits_most_cases(limits, format);
    framer->count = 1;
    walker_init(&framer->walker, format, 1);
    framer->lengths = calloc(format->step_count + 1, sizeof *framer->lengths);
    if (sums_count(limits) > 0)
        framer->sums = calloc(sums_count(limits), sizeof *framer->sums);
    if (framer->lengths == NULL || (sums_count(limits) > 0 && framer->sums == NULL))
        return error_no_memory(error);
    find_lengths(framer, limits);
    return true;
}

void framer_free(struct framer *framer) {
    spills_abandon(framer->spills, framer);
    free(framer->lengths);
    free(framer->sums);
}

/* ---- A case item by item ---- */

/* After a fault, the walker stands just past the token to blame. */
static bool add_to_sums(struct framing *framing, size_t start) {
    struct framer *framer = framing->framer;
    size_t token = 0;
    if (sums_add_item(framer->sums, framer->limits, &framer->walker, &framer->item,
                      &framing->window, start, &token, framing->error))
        return true;
    framer->walker.at = token + 1;
    return fault_at(token, framing->position);
}

/* A count that is past its limit must not be waited for. The case's own check names the limit. */
static bool value_is_within_bounds(const struct framing *framing) {
    const struct framer *framer = framing->framer;
    unsigned field = framer->item.step->field;
    if (framer->limits == NULL || framer->item.kind != ITEM_VALUE || field == NO_FIELD)
        return true;
    int64_t value = framer->walker.values[field];
    if (value >= framer->limits->bounds[field].low && value <= framer->limits->bounds[field].high)
        return true;
    error_set(framing->error, SPG_BAD_INPUT, "found %s = %" PRId64 ", which breaks its limits",
              framer->format.fields[field].name, value);
    return fault_at(framer->item.start, framing->position);
}

/* Follows the present case as far as the chunk goes, and leaves `at` there. */
static enum walk_result walk_case(struct framing *framing) {
    struct framer *framer = framing->framer;
    struct walker *walker = &framer->walker;
    walker->skips_empty_rows = true;
    enum walk_result result = WALK_ITEM;
    bool fine = framer->sums == NULL || walker->at == framing->at || add_to_sums(framing, 0);
    while (fine && (result = walker_next(walker, &framing->window, &framer->item)) == WALK_ITEM) {
        framer->largest_n = MAX(framer->largest_n, framer->item.n);
        fine = value_is_within_bounds(framing) &&
               (framer->sums == NULL || add_to_sums(framing, framer->item.start));
        if (fine)
            framing_pass_whole_rows(framing);
    }
    framing->at = MIN(walker->at, framing->window.count);
    if (result == WALK_FAULT) {
        walker_explain(walker, &framing->window, framing->position, framing->error);
        framing->at += !walker_stopped_at_count(walker);
        fault_at(MAX(framing->at, 1) - 1, framing->position); /* a count may be in another chunk */
    }
    framing->error->case_number = framer->cases;
    return fine ? result : WALK_FAULT;
}

/* Gives the open case the tokens from `start` on that the walk has passed. */
static bool add_part(struct framing *framing, size_t start, enum walk_result result,
                     struct part *part) {
    struct framer *framer = framing->framer;
    size_t promised = result == WALK_STARVED ? framer->walker.at - framing->at : 0;
    spg_error failure;
    if (framer->open == NULL)
        framer->open = spill_open(framer->spills, framer, &failure);
    if (framer->open == NULL || !spill_add_part(framer->open, framing->chunk, start,
                                                framing->at - start, promised, part, &failure)) {
        if (result == WALK_FAULT)
            return false;
        *framing->error = failure;
        evaluate_name_failure(framer->largest_n, framer->cases, framing->error);
        return fault_at(start, framing->position);
    }
    framer->open->case_number = framer->cases;
    framer->open->largest_n = framer->largest_n;
    part->is_last = result == WALK_DONE;
    if (result == WALK_DONE)
        framer->open = NULL;
    else if (result == WALK_STARVED)
        walker_shift(&framer->walker, framing->window.count);
    return result != WALK_FAULT;
}

/* ---- A chunk ---- */

/* Passes whole cases, and returns how the one that it stops in went; WALK_DONE if it is in none. */
static enum walk_result pass_cases(struct framing *framing, size_t *end) {
    struct framer *framer = framing->framer;
    for (;;) {
        framing_pass_whole_cases(framing);
        *end = framing->at;
        if (framing->starts != NULL)
            framing->starts[framing->cases] = (uint32_t)framing->at;
        if (framing->at == framing->window.count || framer->cases == framer->most_cases ||
            framing_closes_at(framing, framing->at))
            return WALK_DONE;
        framer->cases++;
        framing->cases++;
        framer->largest_n = 0;
        walker_start(&framer->walker, framing->at);
        enum walk_result result = walk_case(framing);
        if (result != WALK_DONE)
            return result;
    }
}

static bool frame_cases(struct framing *framing, struct frame *frame) {
    struct framer *framer = framing->framer;
    const size_t start = frame->whole_start = framing->at;
    const uint64_t cases_before = framer->cases;
    size_t end = start;
    enum walk_result result = pass_cases(framing, &end);

    struct case_span *whole = &frame->whole;
    whole->first_case = cases_before + 1;
    whole->count = framer->cases - cases_before - (result != WALK_DONE);
    whole->starts = framing->starts;
    whole->length = framing->starts == NULL ? (size_t)length_of_case(framer)->constant : 0;
    whole->window = framing->window;
    window_cut(&whole->window, end);
    whole->window = window_after(whole->window, start);
    if (framing->chunk->form.marks != NULL) {
        size_t first_mark = scanned_marks_before(framing->chunk, start);
        whole->form.marks = framing->chunk->form.marks + first_mark;
        whole->form.count = scanned_marks_before(framing->chunk, end) - first_mark;
    }
    whole->after = result == WALK_DONE ? framing_blank_line_before(framing, end)
                                       : format_blank_lines_to_read(&framer->format);
    if (result != WALK_DONE)
        return add_part(framing, end, result, &frame->tail);
    return end == framing->window.count ||
           (framing_closes_at(framing, end) ? framing_read_closing_line(framing)
                                            : framing_refuse_surplus(framing));
}

static bool frame_chunk(struct framing *framing, struct frame *frame) {
    struct framer *framer = framing->framer;
    if (framer->format.layout == SPG_LAYOUT_COUNTED && !framer->count_read &&
        framing->window.count > 0 && !framing_read_count(framing))
        return false;
    frame->case_count = framing->window.case_count = framer->count;
    if (framer->closing_read > 0)
        return framing_read_closing_line(framing);
    if (framer->open != NULL) {
        if (!add_part(framing, 0, walk_case(framing), &frame->head))
            return false;
        if (!frame->head.is_last)
            return true;
        frame->after_head = framing_blank_line_before(framing, framing->at);
    }
    return frame_cases(framing, frame);
}

bool framer_frame(struct framer *framer, const struct scanned_chunk *chunk,
                  struct preparation *preparation, struct frame *frame, struct position *position,
                  spg_error *error) {
    struct framing framing = {.framer = framer,
                              .chunk = chunk,
                              .window = chunk->window,
                              .position = position,
                              .error = error,
                              .guess = &preparation->guess,
                              .starts = cases_have_one_length(framer) ? NULL : preparation->starts};
    *frame = (struct frame){0};
    const bool fine = frame_chunk(&framing, frame);
    framing_note_what_is_frequent(&framing);
    return fine;
}

uint64_t framer_next_case(const struct framer *framer) {
    if (framer->open != NULL)
        return framer->cases;
    bool case_may_start = framer->format.layout == SPG_LAYOUT_BARE
                              ? framer->closing_read == 0
                              : framer->count_read && framer->cases < framer->most_cases;
    return case_may_start ? framer->cases + 1 : 0;
}
