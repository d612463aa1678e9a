#include "format/columns.h"

#include <string.h>

#include "format/fast_limits.h"
#include "format/table.h"
#include "format/words.h"

static const struct step *end_of(const struct format *format) {
    return format->steps + format->step_count;
}

static const struct step_column *column_of(const struct columns *columns,
                                           const struct format *format, const struct step *step) {
    return &columns->steps[step - format->steps];
}

bool columns_suit(const struct format *format) {
    unsigned structures = 0;
    bool has_root = format->root_field == NO_FIELD;
    for (const struct step *step = format->steps; step < end_of(format);
         step = step_after(format, step)) {
        if (step->kind == STEP_GROUP && step->width == 0)
            return false;
        structures += step->kind == STEP_STRUCTURE;
        has_root |= step->kind == STEP_VALUE && step->field == format->root_field;
    }
    return format->step_count <= COLUMN_STEPS && format->field_count <= COLUMN_STEPS + 1 &&
           structures <= 1 && has_root;
}

/* Gives `values` what case `i` has in those fields, which are single values. */
static ALWAYS_INLINE void load_values(const struct columns *columns, field_set fields, size_t i,
                                      int64_t *values) {
    for (; fields != 0; fields &= fields - 1)
        values[__builtin_ctzll(fields)] = columns->values[__builtin_ctzll(fields)][i];
}

/* ---- Reading ---- */

/* The framer has seen to it that each count has a value, and that it is small. */
static void read_counts(const struct columns *columns, const struct expression *count,
                        uint32_t *restrict counts) {
    const size_t cases = columns->count;
    if (count->is_linear) {
        const int64_t *values = columns->values[count->field];
        const uint32_t factor = (uint32_t)count->factor;
        const uint32_t constant = (uint32_t)count->constant;
        for (size_t i = 0; i < cases; i++)
            counts[i] = factor * (uint32_t)values[i] + constant;
        return;
    }
    int64_t values[MAX_FIELDS] = {0};
    for (size_t i = 0; i < cases; i++) {
        int128 value = 0;
        load_values(columns, count->fields, i, values);
        expression_value(count, values, &value);
        counts[i] = (uint32_t)value;
    }
}

static void read_values(const struct columns *columns, const uint32_t *start, int64_t mask,
                        int64_t *restrict values) {
    const size_t cases = columns->count;
    const uint32_t *narrow = columns->window.tokens;
    const int64_t *wide = columns->window.tokens;
    if (columns->window.type == TOKENS_NARROW)
        for (size_t i = 0; i < cases; i++)
            values[i] = narrow[start[i]];
    else
        for (size_t i = 0; i < cases; i++)
            values[i] = wide[start[i]] & mask;
}

/* Turns the spans of a step that should be numbers into those, in `typed`. */
static bool read_numbers(const struct columns *columns, const struct format *format,
                         const struct step *step, const struct window *spans, bool strict,
                         int64_t *typed) {
    const struct step_column *column = column_of(columns, format, step);
    const struct item item = item_of_step(step);
    const bool is_single = item.kind == ITEM_VALUE;
    bool fine = true;
    for (size_t k = 0; k < item.width; k++) {
        if (k >= item_labels(&item) && step_reads_word(format, item_column(&item, k)))
            continue;
        for (size_t i = 0; i < columns->count; i++)
            for (size_t at = column->start[i] + k, rows = is_single ? 1 : column->rows[i]; rows > 0;
                 rows--, at += item.width)
                fine &= words_read_number(spans, at, strict, &typed[at]);
    }
    return fine;
}

/* `next` is where the step after `before` starts in each case. */
static void find_starts(const struct columns *columns, const struct step *before,
                        const struct step_column *its, uint32_t *restrict next) {
    const size_t cases = columns->count;
    const uint32_t width = (uint32_t)item_of_step(before).width;
    if (step_has_count(before))
        for (size_t i = 0; i < cases; i++)
            next[i] = its->start[i] + width * its->rows[i];
    else
        for (size_t i = 0; i < cases; i++)
            next[i] = its->start[i] + 1;
}

bool columns_read(struct columns *columns, const struct format *format, bool strict,
                  struct arena *arena, spg_error *error) {
    const struct window spans = columns->window;
    int64_t *typed = NULL;
    if (spans.type == TOKENS_SPANS) {
        typed = arena_copy(arena, spans.tokens, spans.count * sizeof *typed, error);
        if (typed == NULL)
            return false;
        columns->window.type = TOKENS_WIDE;
        columns->window.tokens = typed;
    }
    int64_t *case_counts =
        format->count_field != NO_FIELD ? columns->values[format->count_field] : NULL;
    for (size_t i = 0, cases = columns->count; case_counts != NULL && i < cases; i++)
        case_counts[i] = spans.case_count;

    memcpy(columns->steps[0].start, columns->starts, columns->count * sizeof *columns->starts);
    for (const struct step *step = format->steps, *next; step < end_of(format); step = next) {
        struct step_column *column = &columns->steps[step - format->steps];
        if (step_has_count(step))
            read_counts(columns, &step->count, column->rows);
        if (step->kind == STEP_STRUCTURE)
            read_counts(columns, &step->size, columns->n);
        if (typed != NULL && !read_numbers(columns, format, step, &spans, strict, typed))
            return false;
        if (step->kind == STEP_VALUE)
            read_values(columns, column->start,
                        step_reads_word(format, step) ? SCAN_LONGEST_WORD : -1,
                        columns->values[step->field]);
        next = step_after(format, step);
        if (next < end_of(format))
            find_starts(columns, step, column, columns->steps[next - format->steps].start);
    }
    return true;
}

/* ---- Limits ---- */

/* Short words are first copied end to end, each as a block of one size, so that no loop ends at a
 * place that cannot be foreseen. A block may take in the text after its word, up to the last word.
 */
static bool words_have_letters(const struct columns *columns, const uint32_t *start,
                               const struct limit *limit) {
    enum { BLOCK = 32 };
    const int64_t *spans = columns->window.tokens;
    const size_t last_word = span_offset(spans[start[columns->count - 1]]);
    char letters[COLUMN_CASES * BLOCK];
    size_t size = 0;
    bool passes = true;
    for (size_t i = 0; i < columns->count; i++) {
        const int64_t span = spans[start[i]];
        const char *word = columns->window.words + span_offset(span);
        if (span_length(span) > BLOCK || span_offset(span) + BLOCK > last_word) {
            passes &= fast_has_letters(limit, word, span_length(span));
        } else {
            memcpy(letters + size, word, BLOCK);
            size += span_length(span);
        }
    }
    return passes && fast_has_letters(limit, letters, size);
}

/* `singles` are the single values that have been read so far. */
static bool value_keeps_limits(const struct columns *columns, struct fast_reader *reader,
                               const struct fast_step *fast, field_set singles) {
    const uint32_t *start = column_of(columns, reader->format, fast->step)->start;
    bool passes = true;
    if (fast->step->kind == STEP_CONSTANT) {
        for (size_t i = 0; i < columns->count; i++)
            passes &= window_token(&columns->window, start[i]) == fast->step->constant;
        return passes;
    }
    passes =
        are_within(columns->values[fast->field], columns->count, 1, -1, fast->low, fast->width);
    if (!fast->has_checks)
        return passes;
    const unsigned index = (unsigned)(fast->step - reader->format->steps);
    for (const struct limit *limit = limits_at(reader->limits, index);
         limit < limits_at(reader->limits, index + 1); limit++) {
        if (limit->kind == LIMIT_LETTERS) {
            passes &= words_have_letters(columns, start, limit);
        } else if (fast_limit_needs_check(limit)) {
            const struct limit own = *limit;
            for (size_t i = 0; i < columns->count; i++) {
                load_values(columns, limit_fields(&own) & singles, i, reader->values);
                passes &= limit_holds(&own, reader->values);
            }
        }
    }
    return passes;
}

static bool rows_keep_limits(const struct columns *columns, struct fast_reader *reader,
                             const struct fast_step *fast, field_set singles) {
    const struct step_column *column = column_of(columns, reader->format, fast->step);
    const struct item item = item_of_step(fast->step);
    const size_t labels = item_labels(&item);
    const struct fast_step *first = fast + (item.kind == ITEM_TABLE);
    bool has_checks = false;
    for (size_t k = 0; k < item.width - labels; k++)
        has_checks |= first[k].has_checks;
    bool passes = true;
    for (size_t i = 0; has_checks && i < columns->count; i++) {
        load_values(columns, singles, i, reader->values);
        passes &= column->rows[i] == 0 ||
                  fast_columns_pass(reader, first, item.width - labels, &columns->window,
                                    column->start[i] + labels, column->rows[i], item.width);
    }
    for (size_t k = 0; !has_checks && k < item.width - labels; k++) {
        const int64_t *numbers = (const int64_t *)columns->window.tokens + labels + k;
        for (size_t i = 0; first[k].width < UINT64_MAX && i < columns->count; i++)
            passes &= are_within(numbers + column->start[i], column->rows[i], item.width,
                                 first[k].mask, first[k].low, first[k].width);
    }
    return passes;
}

bool columns_keep_limits(const struct columns *columns, struct fast_reader *reader) {
    const struct format *format = reader->format;
    field_set singles = 0;
    bool passes = true;
    for (const struct step *step = format->steps; passes && step < end_of(format);
         step = step_after(format, step)) {
        singles |= step->kind == STEP_VALUE ? field_bit(step->field) : 0;
        passes = (step_has_count(step) ? rows_keep_limits : value_keeps_limits)(
            columns, reader, &reader->steps[step - format->steps], singles);
    }
    return passes;
}

/* ---- Form ---- */

enum { MAY_HAVE_ONE_MORE = 0x80 };

static void count_line_ends(const struct columns *columns, const struct step *step,
                            const struct step_column *column, uint8_t *restrict ends) {
    const struct item item = item_of_step(step);
    const size_t cases = columns->count;
    if (item_is_on_one_line(&item)) {
        const bool is_single = item.kind == ITEM_VALUE;
        for (size_t i = 0; item_ends_line(&item) && i < cases; i++)
            ends[column->start[i] + (is_single ? 1 : column->rows[i]) - 1]++;
        return;
    }
    for (size_t k = 0; k < item.width; k++)
        for (size_t i = 0; item_separator(&item, k) == '\n' && i < cases; i++)
            for (size_t at = column->start[i] + k, rows = column->rows[i]; rows > 0;
                 rows--, at += item.width)
                ends[at] = 1;
}

void columns_count_line_ends(const struct columns *columns, const struct format *format,
                             uint8_t *ends) {
    memset(ends, 0, columns->starts[columns->count]);
    for (const struct step *step = format->steps; step < end_of(format);
         step = step_after(format, step))
        count_line_ends(columns, step, column_of(columns, format, step), ends);
}

/* The usual event: no line is empty, so each token has one mark. */
static bool has_plain_marks(const uint8_t *ends, size_t count, const uint8_t *marks) {
    uint8_t differences = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t lines = ends[i] % MAY_HAVE_ONE_MORE;
        differences |= (uint8_t)((marks[i] ^ (lines == 0 ? ' ' : '\n')) | lines >> 1);
    }
    return differences == 0;
}

static bool take_mark(struct form *form, uint8_t mark) {
    const bool is_next = form->at < form->count && form->marks[form->at] == mark;
    form->at += is_next;
    return is_next;
}

bool columns_keep_form(const struct columns *columns, const struct format *format,
                       struct form *form, enum blank_lines between, enum blank_lines after) {
    static const uint8_t GAPS[] = {[BLANK_BETWEEN] = 1, [BLANK_ALLOWED] = MAY_HAVE_ONE_MORE};
    const size_t count = columns->starts[columns->count];
    uint8_t ends[COLUMN_TOKENS];
    columns_count_line_ends(columns, format, ends);
    for (size_t i = 1; between != BLANK_NONE && i < columns->count; i++)
        ends[columns->starts[i] - 1] += GAPS[between];
    ends[count - 1] += GAPS[after];

    size_t token = 0;
    if (count <= form->count - form->at && mark_ends_token(form->marks[form->at + count - 1]) &&
        has_plain_marks(ends, count - 1, form->marks + form->at))
        form->at += token = count - 1;
    bool passes = true;
    for (; token < count; token++) {
        const size_t lines = ends[token] % MAY_HAVE_ONE_MORE;
        passes &= take_mark(form, lines == 0 ? ' ' : '\n');
        for (size_t line = 1; line < lines; line++)
            passes &= take_mark(form, MARK_EMPTY_LINE);
        if (ends[token] & MAY_HAVE_ONE_MORE)
            take_mark(form, MARK_EMPTY_LINE);
    }
    return passes && (form->at == form->count || mark_ends_token(form->marks[form->at]));
}

/* ---- What a game is played on ---- */

/* Where a field's values stand: in column `offset` of a step's rows. */
struct field_place {
    const struct step *step;
    size_t offset;
    size_t width;
};

static struct field_place place_of(const struct format *format, unsigned field) {
    for (const struct step *step = format->steps;; step = step_after(format, step)) {
        assert(step < end_of(format));
        const struct item item = item_of_step(step);
        for (size_t k = item_labels(&item); k < item.width; k++)
            if (item_column(&item, k)->field == field)
                return (struct field_place){step, k, item.width};
    }
}

/* Copies the values of one field to the end of each case's heaps, which are in the arena. */
static void add_heaps(const struct columns *columns, const struct step_column *column,
                      struct field_place place, spg_case *cases) {
    const bool is_single = !step_has_count(place.step);
    for (size_t i = 0; i < columns->count; i++) {
        const size_t rows = is_single ? 1 : column->rows[i];
        int64_t *to = (int64_t *)without_const(cases[i].heaps) + cases[i].heap_count;
        for (size_t row = 0; row < rows; row++)
            to[row] =
                window_token(&columns->window, column->start[i] + place.offset + row * place.width);
        cases[i].heap_count += rows;
    }
}

bool columns_find_heaps(const struct columns *columns, const struct format *format,
                        const unsigned *fields, size_t field_count, spg_case *cases,
                        struct arena *arena, spg_error *error) {
    const struct field_place first = place_of(format, fields[0]);
    bool stand_together = true;
    const struct step *next = first.step;
    for (size_t k = 0; k < field_count; k++) {
        const struct field_place place = place_of(format, fields[k]);
        stand_together &= place.step == next && place.width == 1;
        next = step_after(format, place.step);
    }
    const size_t count = columns->count;
    if (stand_together) {
        const int64_t *tokens = columns->window.tokens;
        const uint32_t *start = column_of(columns, format, first.step)->start;
        const uint32_t *end =
            next < end_of(format) ? column_of(columns, format, next)->start : columns->starts + 1;
        for (size_t i = 0; i < count; i++) {
            cases[i].heaps = tokens + start[i];
            cases[i].heap_count = end[i] - start[i];
        }
        return true;
    }
    /* A field may be named more than once. */
    int64_t *room = arena_reserve(arena, columns->starts[count], field_count * sizeof *room, error);
    if (room == NULL)
        return false;
    for (size_t i = 0; i < count; i++) {
        cases[i].heaps = room + columns->starts[i] * field_count;
        cases[i].heap_count = 0;
    }
    for (size_t k = 0; k < field_count; k++) {
        const struct field_place place = place_of(format, fields[k]);
        add_heaps(columns, column_of(columns, format, place.step), place, cases);
    }
    return true;
}

bool columns_gather(const struct columns *columns, const struct format *format,
                    const struct step *structure, spg_case *cases, struct arena *arena,
                    spg_error *error) {
    const struct structure_form *form = step_form(structure);
    const struct step_column *column = column_of(columns, format, structure);
    const int64_t *roots =
        format->root_field != NO_FIELD ? columns->values[format->root_field] : NULL;
    const size_t count = columns->count;
    if (structure->width != form->row_width || form->on_one_line) {
        for (size_t i = 0; i < count; i++) {
            const struct table table = {structure, columns->n[i], column->rows[i], column->start[i],
                                        .root = roots != NULL ? roots[i] : format->base};
            if (!table_gather(format, &table, &columns->window, table.row_count, arena, &cases[i],
                              error))
                return false;
        }
        return true;
    }
    /* The rows hold only labels, so one loop over all the tokens narrows them. */
    const int64_t shift = (int64_t)form->first_label - (int64_t)format->base;
    const uint32_t *labels =
        table_narrow(&columns->window, columns->starts[count], shift, arena, error);
    const uint32_t usual_root = form->has_root;
    for (size_t i = 0; labels != NULL && i < count; i++) {
        cases[i].n = columns->n[i];
        cases[i].root =
            roots != NULL && form->has_root ? narrow_label(roots[i], shift) : usual_root;
        cases[i].rows = labels + column->start[i];
        cases[i].row_count = column->rows[i];
    }
    return labels != NULL;
}
