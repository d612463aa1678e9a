#include "search/case_list.h"

#include <string.h>

#include "gen/case.h"

struct case_end {
    size_t tokens;
    size_t letters;
};

/* Where case `index` starts, which for `count` is the end of the list. */
static struct case_end start_of(const struct case_list *list, size_t index) {
    const struct case_end *ends = (const void *)list->ends.data;
    return index > 0 ? ends[index - 1] : (struct case_end){0};
}

static bool end_case(struct case_list *list, spg_error *error) {
    const struct case_end end = {case_list_tokens(list), list->words.size};
    if (!buffer_append(&list->ends, &end, sizeof end, error))
        return false;
    list->count++;
    return true;
}

struct tokens case_list_at(const struct case_list *list, size_t index, size_t *letters) {
    const struct case_end start = start_of(list, index);
    const struct case_end end = start_of(list, index + 1);
    if (letters != NULL)
        *letters = end.letters - start.letters;
    return (struct tokens){case_list_numbers(list) + start.tokens, end.tokens - start.tokens,
                           list->words.data != NULL ? list->words.data + start.letters : NULL,
                           (int64_t)list->count};
}

bool case_list_add(struct case_list *list, const struct format *format, const struct tokens *tokens,
                   spg_error *error) {
    return tokens_append(format, tokens, &list->numbers, &list->words, error) &&
           end_case(list, error);
}

bool case_list_append(struct case_list *list, const struct case_list *from, size_t begin,
                      size_t end, spg_error *error) {
    for (size_t i = begin; i < end; i++) {
        size_t letters = 0;
        const struct tokens tokens = case_list_at(from, i, &letters);
        if (!buffer_append(&list->numbers, tokens.numbers, tokens.count * sizeof(int64_t), error) ||
            !buffer_append(&list->words, tokens.words, letters, error) || !end_case(list, error))
            return false;
    }
    return true;
}

bool case_list_copy(struct case_list *list, const struct case_list *from, spg_error *error) {
    case_list_cut(list, 0);
    return case_list_append(list, from, 0, from->count, error);
}

void case_list_cut(struct case_list *list, size_t count) {
    const struct case_end end = start_of(list, count);
    list->numbers.size = end.tokens * sizeof(int64_t);
    list->words.size = end.letters;
    list->ends.size = count * sizeof end;
    list->count = count;
}

void case_list_free(struct case_list *list) {
    buffer_free(&list->numbers);
    buffer_free(&list->words);
    buffer_free(&list->ends);
    list->count = 0;
}

/* ---- Text ---- */

struct reading {
    struct case_list *list;
    const struct format *format;
};

/* The engine emits in no order, and delivers in order. So each case travels as text: the sizes of
 * its numbers and its letters, and then those. */
static bool pack_cases(void *context, const struct batch *batch, struct buffer *text,
                       spg_error *error) {
    const struct reading *reading = context;
    struct case_list one = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < batch->count && batch->earlier_verdicts == 0; i++) {
        const struct tokens tokens = batch_tokens(batch, i);
        case_list_cut(&one, 0);
        ok = case_list_add(&one, reading->format, &tokens, error) &&
             buffer_append(text, one.ends.data, one.ends.size, error) &&
             buffer_append(text, one.numbers.data, one.numbers.size, error) &&
             buffer_append(text, one.words.data, one.words.size, error);
    }
    case_list_free(&one);
    return ok;
}

static bool unpack_cases(void *context, struct buffer *text, spg_error *error) {
    struct case_list *list = ((struct reading *)context)->list;
    for (size_t at = 0; at < text->size;) {
        struct case_end sizes;
        memcpy(&sizes, text->data + at, sizeof sizes);
        const char *numbers = text->data + at + sizeof sizes;
        size_t bytes = sizes.tokens * sizeof(int64_t);
        if (!buffer_append(&list->numbers, numbers, bytes, error) ||
            !buffer_append(&list->words, numbers + bytes, sizes.letters, error) ||
            !end_case(list, error))
            return false;
        at += sizeof sizes + bytes + sizes.letters;
    }
    return true;
}

bool case_list_read(struct case_list *list, struct worker *worker, const struct problem *problem,
                    struct stream *text, spg_error *error) {
    struct reading reading = {list, &problem->format};
    const struct run run = {.problem = problem,
                            .wants_tokens = true,
                            .emit = pack_cases,
                            .deliver = unpack_cases,
                            .emit_context = &reading};
    case_list_cut(list, 0);
    return text != NULL &&
           run_input(worker, &run, text, "an input", &(struct run_totals){0}, error);
}

bool case_list_write(const struct case_list *list, struct input_text *text, spg_error *error) {
    input_text_clear(text);
    for (size_t i = 0; i < list->count; i++) {
        const struct tokens tokens = case_list_at(list, i, NULL);
        if (!input_text_add(text, &tokens, error))
            return false;
    }
    return input_text_finish(text, error);
}

uint64_t hash_bytes(const char *data, size_t size) {
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, data + at, MIN(size - at, sizeof word));
        hash = random_mix(hash + word) + 1;
    }
    return hash != 0 ? hash : 1;
}

/* ---- The ranges of the fields ---- */

struct field_ranges field_ranges_empty(void) {
    struct field_ranges extent;
    for (unsigned f = 0; f < MAX_FIELDS; f++)
        extent.fields[f] = (struct bounds){INT64_MAX, INT64_MIN};
    return extent;
}

static struct bounds span_both(struct bounds one, struct bounds other) {
    return (struct bounds){MIN(one.low, other.low), MAX(one.high, other.high)};
}

void field_ranges_add(struct field_ranges *extent, const struct field_ranges *other) {
    for (unsigned f = 0; f < MAX_FIELDS; f++)
        extent->fields[f] = span_both(extent->fields[f], other->fields[f]);
}

bool case_list_measure(const struct case_list *list, const struct format *format,
                       struct record *record, struct field_ranges *extent, spg_error *error) {
    *extent = field_ranges_empty();
    for (size_t c = 0; c < list->count; c++) {
        const struct tokens tokens = case_list_at(list, c, NULL);
        if (!record_read(record, format, &tokens, ~field_bit(format->count_field), error))
            return false;
        for (unsigned f = 0; f < format->field_count; f++) {
            const spg_values values = record->fields[f];
            struct bounds seen = extent->fields[f];
            for (size_t i = 0; f != format->count_field && i < values.count; i++) {
                int64_t value =
                    format->fields[f].is_word ? (int64_t)span_length(values.at[i]) : values.at[i];
                seen = span_both(seen, (struct bounds){value, value});
            }
            extent->fields[f] = seen;
        }
    }
    return true;
}
