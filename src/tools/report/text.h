/* Words for the user. They can quote file names and the output of other programs, so characters
 * that cannot be seen are shown as escapes. That also keeps them from acting on the terminal. */
#pragma once

#include <stdio.h>

#include "base/buffer.h"

/* One line; the newline is added. */
void report_line(FILE *to, const char *format, ...) PRINTF_LIKE(2, 3);

/* The first lines of a text, up to `most`. */
void report_lines(FILE *to, const struct buffer *text, size_t most);

enum markup { MARKUP_NONE, MARKUP_XML, MARKUP_MARKDOWN };

/* Part of a line, in which no character can act as that markup. */
void report_escaped(FILE *to, const char *text, enum markup markup);

static inline void report_text(FILE *to, const char *text) {
    report_escaped(to, text, MARKUP_NONE);
}

/* How many characters report_text shows for it. */
int report_width(const char *text);

/* A few words to go inside a line, cut short if need be. Use it as phrase(...).text. */
struct phrase {
    char text[400];
};
struct phrase phrase(const char *format, ...) PRINTF_LIKE(1, 2);

/* To three digits, or to the unit if it has more. */
struct phrase number_text(double value);

/* Such as "12.3 ms". */
struct phrase time_text(double seconds);

/* Such as "312 bytes" or "1.25 GB". */
struct phrase report_size(double bytes);
