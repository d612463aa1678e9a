#include "engine/framer.h"

#include <inttypes.h>
#include <stdlib.h>

#include "format/describe.h"
#include "format/limit_check.h"
#include "format/words.h"

/* One chunk on its way through the framer. */
struct framing {
    struct framer *framer;
    const struct scanned_chunk *chunk;
    struct window window;
    size_t at;
    struct position *position;
    spg_error *error;

    struct guess *guess;
    uint32_t *starts; /* of the cases that it has begun; NULL if all have one length */
    size_t cases;
    size_t rows;                          /* that it has hopped over */
    const struct case_length *row_length; /* of the latest of those */
};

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

static const struct case_length *length_of_case(const struct framer *framer) {
    return &framer->lengths[framer->format.step_count];
}

static bool cases_have_one_length(const struct framer *framer) {
    return framer->sums == NULL && length_is_fixed(length_of_case(framer));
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

static bool closes_at(const struct framing *framing, size_t at) {
    const struct framer *framer = framing->framer;
    return walker_sees_closing(&framer->walker, &framing->window, at, &framer->format.closing,
                               framer->format.steps);
}

/* ---- The lines outside the cases ---- */

/* Whether an empty line may or must come before token `at`, where a case could start. */
static enum blank_lines blank_line_before(const struct framing *framing, size_t at) {
    const struct framer *framer = framing->framer;
    bool text_follows =
        at < framing->window.count + framing->window.lookahead || framing->chunk->text_follows;
    const enum blank_lines blank_lines = format_blank_lines_to_read(&framer->format);
    if (blank_lines == BLANK_NONE || !text_follows || closes_at(framing, at))
        return BLANK_NONE;
    if (framer->cases == 0)
        return blank_lines == BLANK_BETWEEN ? BLANK_NONE : BLANK_ALLOWED;
    return framer->cases < framer->most_cases ? blank_lines : BLANK_ALLOWED;
}

/* Passes the next token, and in a strict run checks how it is written. */
static bool pass_token(struct framing *framing, bool ends_line, enum blank_lines after) {
    const struct window *window = &framing->window;
    size_t token = framing->at++;
    struct form form = framing->chunk->form;
    if (form.marks == NULL)
        return true;
    if (window->type == TOKENS_SPANS && !word_is_plain_number(window, token))
        return refuse_leading_zero(window->words + span_offset(window_token(window, token)),
                                   framing->error) ||
               fault_at(token, framing->position);
    form.at = scanned_marks_before(framing->chunk, token);
    return form_check_token(&form, ends_line, after, framing->position, framing->error);
}

static bool read_count(struct framing *framing) {
    struct framer *framer = framing->framer;
    int64_t count = 0;
    if (!window_number(&framing->window, 0, &count) || count < 0) {
        error_set(framing->error, SPG_BAD_INPUT, "found ");
        describe_token(&framing->window, 0, framing->error);
        error_append(framing->error, ", expected the number of cases");
        return fault_at(0, framing->position);
    }
    if (framer->format.one_case && framer->limits != NULL && !framer->many_tests && count != 1) {
        error_set(framing->error, SPG_BAD_INPUT, "found a count of %" PRId64 " cases, expected 1",
                  count);
        return fault_at(0, framing->position);
    }
    framer->count_read = true;
    framer->most_cases = (uint64_t)count;
    framer->count = count;
    walker_init(&framer->walker, &framer->format, count);
    if (framer->limits != NULL && !framer->many_tests &&
        !limits_check_count(framer->limits, &framer->walker, framing->error))
        return fault_at(0, framing->position);
    return pass_token(framing, true, blank_line_before(framing, 1));
}

static bool refuse_surplus(const struct framing *framing) {
    const struct framer *framer = framing->framer;
    spg_error *error = framing->error;
    uint64_t most = framer->most_cases;
    error_set(error, SPG_BAD_INPUT, "found more %s, expected ",
              framer->format.has_words ? "text" : "numbers");
    if (framer->closing_read < framer->format.closing.length)
        describe_closing(&framer->format.closing, error);
    else
        error_append(error, "the end of the input");
    if (framer->closing_read > 0)
        error_append(error, " after the closing line");
    else
        error_append(error, " after %s %" PRIu64 " case%s",
                     framer->count_read ? "the count's" : "the limit of", most, plural(most));
    if (framer->count_read && framer->layout_was_detected && most == 1)
        error_append(error, " (if that 1 is a tree, give --layout bare)");
    return fault_at(framing->at, framing->position);
}

static bool read_closing_line(struct framing *framing) {
    struct framer *framer = framing->framer;
    while (framing->at < framing->window.count) {
        if (framer->closing_read == framer->format.closing.length)
            return refuse_surplus(framing);
        if (!pass_token(framing, ++framer->closing_read == framer->format.closing.length,
                        BLANK_NONE))
            return false;
    }
    return true;
}

/* ---- Guessing ---- */

/* With less than this many in a chunk, or with longer ones, a guess is seldom met or saves little.
 */
enum { FEWEST_GUESSED = 4, LONGEST_GUESSED = 1024, LONGEST_OVER_USUAL = 8, MANY_ROWS = 64 };

/* Chunks are mostly like their neighbours. */
static void note_what_is_frequent(const struct framing *framing) {
    struct framer *framer = framing->framer;
    const bool by_rows = framing->rows > MANY_ROWS * framing->cases || !framer->sums_are_of_headers;
    const size_t count = by_rows ? framing->rows : framing->cases;
    const struct case_length *length = by_rows ? framing->row_length : length_of_case(framer);
    framer->usual_length = framing->window.count / MAX(count, 1) + 1;
    framer->frequent = count >= FEWEST_GUESSED && framer->usual_length <= LONGEST_GUESSED &&
                               !(by_rows ? length_is_fixed(length) : cases_have_one_length(framer))
                           ? length
                           : NULL;
}

/* Where all lengths are even, say, hops from an odd token would never meet a case. */
bool framer_counts_tokens(const struct framer *framer) {
    return !cases_have_one_length(framer) && length_divisor(length_of_case(framer)) > 1;
}

void framer_prepare(const struct framer *framer, const struct window *window,
                    uint64_t tokens_before, struct preparation *preparation) {
    struct guess *guess = &preparation->guess;
    guess->length = framer->frequent;
    if (guess->length == NULL)
        return;
    const bool of_cases = guess->length == length_of_case(framer);
    const bool has_count = framer->format.layout == SPG_LAYOUT_COUNTED;
    struct walker walker;
    walker_init(&walker, &framer->format, framer->count);
    guess->walker = &walker;
    guess->of_rows = framer->lengths;
    guess->sums = of_cases && framer->sums != NULL ? &framer->header_sums : NULL;
    guess->longest = LONGEST_OVER_USUAL * MIN(framer->usual_length, LONGEST_GUESSED);
    guess->stride = of_cases ? length_divisor(guess->length) : 1;
    guess->first = (guess->stride + has_count - tokens_before % guess->stride) % guess->stride;
    guess->starts = preparation->starts + window->count + 2;
    guess_make(guess, window);
    guess->walker = NULL;
}

/* ---- A case or a row in one step ---- */

/* Adds the cases to the sums, with their `terms` if those are known. It stops before one that would
 * take a sum past its limit, for walk_case to refuse, and returns how many came before. */
static size_t add_cases_to_sums(struct framing *framing, const uint32_t *starts, size_t count,
                                const struct header_terms *terms) {
    struct framer *framer = framing->framer;
    if (count == 0 ||
        (terms != NULL && header_terms_add(terms, &framer->header_sums, framer->sums)))
        return count;
    for (size_t done = 0, now = count; done < count;) {
        struct header_terms found;
        header_terms_find(&found, &framer->header_sums, &framer->walker, &framing->window,
                          starts + done, now);
        if (header_terms_add(&found, &framer->header_sums, framer->sums)) {
            done += now;
        } else if (now == 1) {
            framing->at = starts[done];
            return done;
        }
        now = 1;
    }
    return count;
}

/* Like hop_over, with the guessed hops where it meets them. It looks for those after 4 of its own,
 * after 8 more, and so on. With `starts` the hops are over cases, which are added to the sums. */
static size_t hop(struct framing *framing, const struct case_length *length, size_t *at,
                  size_t most, uint32_t *starts) {
    const bool has_guess = framing->guess->length == length;
    size_t tries = has_guess ? FEWEST_GUESSED : SIZE_MAX;
    for (size_t count = 0;;) {
        uint32_t *next = starts != NULL ? starts + count : NULL;
        const struct header_terms *terms = NULL;
        const size_t guessed =
            has_guess ? guess_follow(framing->guess, at, most - count, next, &terms) : 0;
        const size_t hops =
            guessed > 0 ? guessed
                        : hop_over(length, &framing->window, at, MIN(most - count, tries), next);
        const size_t kept = next != NULL && framing->framer->sums != NULL
                                ? add_cases_to_sums(framing, next, hops, terms)
                                : hops;
        count += kept;
        if (kept < hops || (guessed == 0 && hops < tries))
            return count;
        tries = guessed > 0 ? FEWEST_GUESSED : 2 * tries;
    }
}

static void pass_whole_cases(struct framing *framing) {
    struct framer *framer = framing->framer;
    const size_t count =
        hop(framing, length_of_case(framer), &framing->at, framer->most_cases - framer->cases,
            framing->starts != NULL ? framing->starts + framing->cases : NULL);
    framer->cases += count;
    framing->cases += count;
}

/* Passes whole rows, if the walker stands between two rows of a group. */
static void pass_whole_rows(struct framing *framing) {
    struct framer *framer = framing->framer;
    struct walker *walker = &framer->walker;
    const struct case_length *length =
        length_of_next_rows(framer->lengths, walker, &framing->window);
    if (length == NULL || length->is_like_latest) {
        hop_over_rows(framer->lengths, walker, &framing->window);
        return;
    }
    struct open_group *group = &walker->groups[walker->depth - 1];
    const size_t count =
        hop(framing, length, &walker->at, length->may_close ? SIZE_MAX : group->rows_left, NULL);
    group->rows_left -= count;
    framing->rows += count;
    if (count > 0)
        framing->row_length = length;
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
            pass_whole_rows(framing);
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
        pass_whole_cases(framing);
        *end = framing->at;
        if (framing->starts != NULL)
            framing->starts[framing->cases] = (uint32_t)framing->at;
        if (framing->at == framing->window.count || framer->cases == framer->most_cases ||
            closes_at(framing, framing->at))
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
    whole->after = result == WALK_DONE ? blank_line_before(framing, end)
                                       : format_blank_lines_to_read(&framer->format);
    if (result != WALK_DONE)
        return add_part(framing, end, result, &frame->tail);
    return end == framing->window.count ||
           (closes_at(framing, end) ? read_closing_line(framing) : refuse_surplus(framing));
}

static bool frame_chunk(struct framing *framing, struct frame *frame) {
    struct framer *framer = framing->framer;
    if (framer->format.layout == SPG_LAYOUT_COUNTED && !framer->count_read &&
        framing->window.count > 0 && !read_count(framing))
        return false;
    frame->case_count = framing->window.case_count = framer->count;
    if (framer->closing_read > 0)
        return read_closing_line(framing);
    if (framer->open != NULL) {
        if (!add_part(framing, 0, walk_case(framing), &frame->head))
            return false;
        if (!frame->head.is_last)
            return true;
        frame->after_head = blank_line_before(framing, framing->at);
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
    note_what_is_frequent(&framing);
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

bool framer_finish(const struct framer *framer, spg_error *error) {
    const struct closing_line *closing = &framer->format.closing;
    if (framer->open != NULL) {
        walker_explain_end(&framer->walker, &framer->item, framer->walker.at, error);
        error->case_number = framer->cases;
        return false;
    }
    if (!framer->count_read && framer->cases == 0 && framer->closing_read == 0)
        return error_set(error, SPG_BAD_INPUT, "found an empty input, expected a case or a count");
    if (framer->closing_read == closing->length &&
        (!framer->count_read || framer->cases == framer->most_cases))
        return sums_finish(framer->sums, framer->limits, error);
    error_set(error, SPG_BAD_INPUT,
              "found the end of the input after %" PRIu64 " case%s, expected ", framer->cases,
              plural(framer->cases));
    if (framer->count_read)
        error_append(error, "the count's %" PRIu64, framer->most_cases);
    else
        describe_closing(closing, error);
    error->case_number = framer->cases + 1;
    return false;
}
