/* In a format with words every token is scanned as a span. This finds which of them are numbers. */
#pragma once

#include <string.h>

#include "base/arena.h"
#include "format/walker.h"

/* Where the words of a typed window start, so that no span equals a number of a closing line. */
enum { FIRST_WORD_OFFSET = 1 };

/* The bytes from the start of the first span to the end of the last. */
static inline size_t words_text_size(const struct window *spans) {
    if (spans->count == 0)
        return 0;
    const int64_t last = window_token(spans, spans->count - 1);
    return span_offset(last) + span_length(last) - span_offset(window_token(spans, 0));
}

/* Reads the case at which the walker has been started in `spans`, and makes *typed a window of
 * numbers and words that starts with that case and lives in the arena. With `strict`, a number must
 * have no leading zero.
 *
 * A case that is cut short or does not follow the format is typed as far as it goes. If a token
 * should be a number and is not, it fails with SPG_BAD_INPUT and *position, which counts from the
 * start of the case, and *typed ends before that token. */
bool words_type_case(struct walker *walker, const struct window *spans, bool strict,
                     struct arena *arena, struct window *typed, struct position *position,
                     spg_error *error);

/* The error for a number such as 01 or -0. Returns false. */
bool refuse_leading_zero(const char *number, spg_error *error);

/* Reads up to 8 digits with no branch for each, from the 8 bytes that end with them. */
static ALWAYS_INLINE bool words_read_short_number(const char *words, int64_t span,
                                                  int64_t *number) {
    const uint64_t each = 0x0101010101010101;
    const size_t end = span_offset(span) + span_length(span);
    uint64_t bytes = 0;
    if (span_length(span) > sizeof bytes || end < sizeof bytes)
        return false;
    memcpy(&bytes, words + end - sizeof bytes, sizeof bytes);
    uint64_t digits = (bytes ^ '0' * each) & UINT64_MAX << 8 * (sizeof bytes - span_length(span));
    uint64_t twos = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
    uint64_t fours = (twos * 100 + (twos >> 16)) & 0x0000ffff0000ffff;
    *number = (uint32_t)(fours * 10000 + (fours >> 32));
    return ((digits + 0x76 * each) & 0x80 * each) == 0; /* no byte was above 9 */
}

/* Whether the span at `index` is a number, and with `strict` one that has no leading zero. */
static ALWAYS_INLINE bool words_read_number(const struct window *spans, size_t index, bool strict,
                                            int64_t *number) {
    const int64_t span = ((const int64_t *)spans->tokens)[index];
    return (words_read_short_number(spans->words, span, number) ||
            scan_span_number(spans->words, span, number)) &&
           (!strict || word_is_plain_number(spans, index));
}
