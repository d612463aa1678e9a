#include <inttypes.h>

#include "engine/framing.h"
#include "format/describe.h"
#include "format/limit_check.h"
#include "format/words.h"

bool framing_closes_at(const struct framing *framing, size_t at) {
    const struct framer *framer = framing->framer;
    return walker_sees_closing(&framer->walker, &framing->window, at, &framer->format.closing,
                               framer->format.steps);
}

enum blank_lines framing_blank_line_before(const struct framing *framing, size_t at) {
    const struct framer *framer = framing->framer;
    bool text_follows =
        at < framing->window.count + framing->window.lookahead || framing->chunk->text_follows;
    const enum blank_lines blank_lines = format_blank_lines_to_read(&framer->format);
    if (blank_lines == BLANK_NONE || !text_follows || framing_closes_at(framing, at))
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

bool framing_read_count(struct framing *framing) {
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
    return pass_token(framing, true, framing_blank_line_before(framing, 1));
}

bool framing_refuse_surplus(const struct framing *framing) {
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

bool framing_read_closing_line(struct framing *framing) {
    struct framer *framer = framing->framer;
    while (framing->at < framing->window.count) {
        if (framer->closing_read == framer->format.closing.length)
            return framing_refuse_surplus(framing);
        if (!pass_token(framing, ++framer->closing_read == framer->format.closing.length,
                        BLANK_NONE))
            return false;
    }
    return true;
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
