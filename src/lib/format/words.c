#include "format/words.h"

#include <string.h>

struct typing {
    const struct window *spans; /* of this case alone */
    bool strict;
    int64_t *tokens;
    char *words;
    size_t word_bytes;
};

bool refuse_leading_zero(const char *number, spg_error *error) {
    return error_set(error, SPG_BAD_INPUT, "found %s, expected a plain number",
                     *number == '-' ? "a zero after a minus sign" : "a leading zero");
}

static void copy_word(struct typing *typing, size_t index) {
    int64_t span = window_token(typing->spans, index);
    char *to = typing->words + typing->word_bytes;
    memcpy(to, typing->spans->words + span_offset(span), span_length(span));
    to[span_length(span)] = '\0';
    typing->tokens[index] = span_make(typing->word_bytes, span_length(span));
    typing->word_bytes += span_length(span) + 1;
}

static bool read_number(struct typing *typing, size_t index, struct position *position,
                        spg_error *error) {
    int64_t span = window_token(typing->spans, index);
    const char *text = typing->spans->words + span_offset(span);
    const char *end = text + span_length(span);
    const char *bad = text;
    if (UNLIKELY(!scan_span_number(typing->spans->words, span, &typing->tokens[index]))) {
        scan_wide_token(text, end, &typing->tokens[index], &bad);
        scan_wide_explain(bad, end, error);
    } else if (typing->strict && !word_is_plain_number(typing->spans, index)) {
        refuse_leading_zero(text, error);
    } else {
        return true;
    }
    *position = (struct position){.token = index, .inside = (size_t)(bad - text)};
    return false;
}

static bool holds_word(const struct format *format, const struct item *item, size_t column) {
    return column >= item_labels(item) && step_reads_word(format, item_column(item, column));
}

static bool type_item(struct typing *typing, const struct format *format, const struct item *item,
                      struct position *position, spg_error *error) {
    size_t end = item->start + item_present(item, typing->spans);
    for (size_t index = item->start, column = 0; index < end; index++) {
        if (holds_word(format, item, column))
            copy_word(typing, index);
        else if (!words_read_number(typing->spans, index, typing->strict, &typing->tokens[index]) &&
                 !read_number(typing, index, position, error))
            return false;
        column = column + 1 < item->width ? column + 1 : 0;
    }
    return true;
}

/* The case's tokens, and the one that the walker refuses if there is one. */
static struct window find_case(struct walker *walker, const struct window *spans) {
    size_t start = walker->at;
    struct item item;
    enum walk_result result = WALK_ITEM;
    walker->skips_empty_rows = true;
    while (result == WALK_ITEM)
        result = walker_next(walker, spans, &item);
    struct window alone = *spans;
    bool refuses_token = result == WALK_FAULT && !walker_stopped_at_count(walker);
    window_cut(&alone, MIN(walker->at + refuses_token, spans->count));
    return window_after(alone, start);
}

static bool reserve(struct typing *typing, struct arena *arena, spg_error *error) {
    const struct window *spans = typing->spans;
    typing->word_bytes = FIRST_WORD_OFFSET;
    typing->words = arena_reserve(arena, FIRST_WORD_OFFSET + words_text_size(spans) + 1, 1, error);
    typing->tokens = arena_reserve(arena, spans->count, sizeof(int64_t), error);
    return typing->words != NULL && typing->tokens != NULL;
}

bool words_type_case(struct walker *walker, const struct window *spans, bool strict,
                     struct arena *arena, struct window *typed, struct position *position,
                     spg_error *error) {
    const struct window alone = find_case(walker, spans);
    struct typing typing = {.spans = &alone, .strict = strict};
    if (!reserve(&typing, arena, error))
        return false;
    *typed = (struct window){TOKENS_WIDE, typing.tokens, alone.count,
                             0,           typing.words,  spans->case_count};
    bool fine = true;
    struct item item;
    walker_start(walker, 0);
    walker->skips_empty_rows = true;
    while (fine && walker_next(walker, &alone, &item) == WALK_ITEM)
        fine = type_item(&typing, walker->format, &item, position, error);
    if (fine && walker->at < alone.count)
        fine = read_number(&typing, walker->at, position, error);
    if (!fine)
        typed->count = position->token;
    return fine;
}
