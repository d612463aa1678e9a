/* Strict form: is this the one way to write these tokens?
 *
 * The tokens fix the white space between them, so there is nothing to parse again. The scanner
 * lists the text's blanks as marks (see scan_blanks), and they must be those that the format calls
 * for. */
#pragma once

#include "format/walker.h"

enum { MARK_EMPTY_LINE = '\n' + BLANK_AFTER_BLANK };

struct form {
    const uint8_t *marks; /* from those after the window's first token */
    size_t count;
    size_t at; /* the next one to check */
};

/* Checks the case at which the walker has been started, and moves on past its marks. `after` says
 * whether an empty line may or must follow it. If the case is cut short or does not follow the
 * format, only the marks up to there are checked. */
bool form_check_case(struct form *form, struct walker *walker, const struct window *window,
                     enum blank_lines after, struct position *position, spg_error *error);

/* The fast way for `count` tokens that end with a case, given how many line ends should follow each
 * of them, as in columns.h. It says only yes or no. */
bool form_has_line_ends(struct form *form, const uint8_t *line_ends, size_t count,
                        enum blank_lines after);

/* Checks the marks of one token outside any case: a space, or the end of the line and `after`. */
bool form_check_token(struct form *form, bool ends_line, enum blank_lines after,
                      struct position *position, spg_error *error);

/* The error for a blank at the very start of the input. Returns false. */
bool form_refuse_start(char blank, spg_error *error);

/* Whether a mark is the first after a token. */
static inline bool mark_ends_token(uint8_t mark) {
    return mark < BLANK_AFTER_BLANK;
}

static inline bool mark_is_newline(uint8_t mark) {
    return mark % BLANK_AFTER_BLANK == '\n';
}

/* How many of the marks belong to the first `tokens` tokens. */
size_t marks_of_tokens(const uint8_t *marks, size_t count, size_t tokens);
