#include "format/write.h"

#include <string.h>

#include "base/decimal.h"
#include "format/columns.h"

enum { TOKENS_AT_ONCE = 512 }; /* so that room for the worst case stays small */
enum { NUMBER_ROOM = DECIMAL_ROOM + 2 };

/* Most numbers are small and have no sign, and those take far fewer steps. */
static ALWAYS_INLINE char *put_number(char *to, int64_t number, bool has_signs) {
    if (!has_signs)
        return decimal_put(to, (uint64_t)number);
    *to = '-';
    return decimal_put(to + (number < 0), number < 0 ? 0 - (uint64_t)number : (uint64_t)number);
}

static ALWAYS_INLINE char *put_each(bool has_signs, char *to, const int64_t *restrict numbers,
                                    const char *restrict blanks, size_t count, const char *start,
                                    uint32_t *restrict ends) {
#pragma GCC unroll 2
    for (size_t i = 0; i < count; i++) {
        const char blank = blanks[i];
        to = put_number(to, numbers[i], has_signs);
        *to++ = blank;
        if (ends != NULL)
            ends[i] = (uint32_t)(to - start);
    }
    return to;
}

/* Writes each number with its blank after it. Unless `ends` is NULL, it gets how far from
 * `start` each ends. */
static ALWAYS_INLINE char *put_numbers(char *to, const int64_t *numbers, const char *blanks,
                                       size_t count, const char *start, uint32_t *restrict ends) {
    int64_t any = 0;
    for (size_t i = 0; i < count; i++)
        any |= numbers[i];
    return any < 0 ? put_each(true, to, numbers, blanks, count, start, ends)
                   : put_each(false, to, numbers, blanks, count, start, ends);
}

/* Writes `count` numbers that stand in rows of `width`, with `blanks` after those of a row. */
static bool write_rows(const int64_t *numbers, size_t count, const char *blanks, size_t width,
                       struct buffer *text, spg_error *error) {
    char repeated[TOKENS_AT_ONCE];
    const size_t at_once = MIN(count, TOKENS_AT_ONCE / width * width);
    for (size_t i = 0; i < at_once; i++)
        repeated[i] = (char)(i < width ? blanks[i] : repeated[i - width]);
    for (size_t done = 0; done < count; done += at_once) {
        const size_t now = MIN(count - done, at_once);
        char *to = buffer_reserve(text, now * NUMBER_ROOM, error);
        if (to == NULL)
            return false;
        text->size =
            (size_t)(put_numbers(to, numbers + done, repeated, now, NULL, NULL) - text->data);
    }
    return true;
}

/* Each has a space after it, which the end of its line then replaces. */
static bool write_numbers(const int64_t *numbers, size_t count, struct buffer *text,
                          spg_error *error) {
    return write_rows(numbers, count, " ", 1, text, error);
}

static bool write_token(const struct format *format, const struct step *step,
                        const struct tokens *tokens, size_t index, struct buffer *text,
                        spg_error *error) {
    int64_t token = tokens->numbers[index];
    if (step == NULL || !step_reads_word(format, step))
        return write_numbers(&token, 1, text, error);
    return buffer_append(text, tokens->words + span_offset(token), span_length(token), error) &&
           buffer_append(text, " ", 1, error);
}

static bool end_line(struct buffer *text, spg_error *error) {
    if (text->size == 0 || text->data[text->size - 1] != ' ')
        return buffer_append(text, "\n", 1, error);
    text->data[text->size - 1] = '\n';
    return true;
}

static bool write_table_with_words(const struct format *format, const struct item *item,
                                   const struct tokens *tokens, struct buffer *text,
                                   spg_error *error) {
    for (size_t i = 0; i < item_length(item); i++) {
        size_t column = i % item->width;
        const struct step *step = column < item_labels(item) ? NULL : item_column(item, column);
        if (!write_token(format, step, tokens, item->start + i, text, error))
            return false;
        text->data[text->size - 1] = item_separator(item, column);
    }
    return true;
}

static bool write_table(const struct item *item, const int64_t *numbers, struct buffer *text,
                        spg_error *error) {
    char separators[MAX_STEPS + 3];
    for (size_t column = 0; column < item->width; column++)
        separators[column] = item_separator(item, column);
    return write_rows(numbers, item_length(item), separators, item->width, text, error);
}

static bool write_item(const struct format *format, const struct item *item,
                       const struct tokens *tokens, struct buffer *text, spg_error *error) {
    const int64_t *numbers = tokens->numbers + item->start;
    if (item->kind == ITEM_VALUE)
        return write_token(format, item->step, tokens, item->start, text, error);
    if (item_is_on_one_line(item))
        return write_numbers(numbers, item->rows, text, error);
    return format->has_words ? write_table_with_words(format, item, tokens, text, error)
                             : write_table(item, numbers, text, error);
}

bool format_write_item(const struct format *format, const struct item *item,
                       const struct tokens *tokens, bool is_finished, struct buffer *text,
                       spg_error *error) {
    return write_item(format, item, tokens, text, error) &&
           (!is_finished || !item_is_on_one_line(item) || !item_ends_line(item) ||
            end_line(text, error));
}

bool format_write_between(const struct format *format, struct buffer *text, spg_error *error) {
    return format->blank_lines != BLANK_BETWEEN || buffer_append(text, "\n", 1, error);
}

bool format_write_start(const struct format *format, uint64_t case_count, struct buffer *text,
                        spg_error *error) {
    int64_t count = (int64_t)case_count;
    return format->layout != SPG_LAYOUT_COUNTED ||
           (write_numbers(&count, 1, text, error) && end_line(text, error));
}

bool format_write_case(const struct format *format, const struct tokens *tokens, bool is_first,
                       struct buffer *text, spg_error *error) {
    if (!is_first && !format_write_between(format, text, error))
        return false;
    const struct window window = window_of(tokens);
    struct walker walker;
    walker_init(&walker, format, tokens->case_count);
    struct item item;
    enum walk_result result = WALK_ITEM;
    while ((result = walker_next(&walker, &window, &item)) == WALK_ITEM) {
        assert(walker.at <= tokens->count);
        if (!format_write_item(format, &item, tokens, true, text, error))
            return false;
    }
    assert(result == WALK_DONE && walker.at == tokens->count);
    return true;
}

bool format_can_write_columns(const struct columns *columns) {
    return columns->line_ends != NULL && columns->window.count <= COLUMN_TOKENS &&
           !columns->request.format->has_words;
}

bool format_write_columns(const struct columns *columns, size_t count, struct buffer *text,
                          uint32_t *restrict ends, spg_error *error) {
    const struct places starts = columns->starts;
    const size_t token_count = place_at(starts, count);
    const bool has_gap = columns->request.format->blank_lines == BLANK_BETWEEN;
    uint8_t lines[COLUMN_TOKENS];
    memcpy(lines, columns->line_ends, token_count);
    for (size_t i = 1; has_gap && i < count; i++)
        lines[place_at(starts, i) - 1]++;
    char blanks[COLUMN_TOKENS];
    uint8_t most_lines = 0;
    for (size_t at = 0; at < token_count; at++) {
        blanks[at] = lines[at] > 0 ? '\n' : ' ';
        most_lines = MAX(most_lines, lines[at]);
    }
    char *const start = buffer_reserve(text, token_count * (NUMBER_ROOM + most_lines) + 1, error);
    if (start == NULL)
        return false;

    /* The tokens are written in runs, each of which goes up to the next empty line. */
    uint32_t token_ends[COLUMN_TOKENS];
    const int64_t *numbers = columns->window.tokens;
    char *to = start + has_gap;
    *start = '\n';
    for (size_t first = 0, last = 0; first < token_count; first = last + 1) {
        for (last = most_lines > 1 ? first : token_count - 1;
             last + 1 < token_count && lines[last] <= 1;)
            last++;
        to = put_numbers(to, numbers + first, blanks + first, last + 1 - first, start,
                         token_ends + first);
        for (size_t line = 1; line < lines[last]; line++)
            *to++ = '\n';
        token_ends[last] = (uint32_t)(to - start);
    }
#pragma GCC unroll 4
    for (size_t i = 1; ends != NULL && i < count; i++)
        ends[i - 1] = token_ends[place_at(starts, i) - 1] - has_gap;
    text->size += (size_t)(to - start);
    return true;
}

bool format_write_end(const struct format *format, struct buffer *text, spg_error *error) {
    const struct closing_line *closing = &format->closing;
    return format->layout != SPG_LAYOUT_BARE || closing->length == 0 ||
           (write_numbers(closing->numbers, closing->length, text, error) && end_line(text, error));
}
