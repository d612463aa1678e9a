#include "format/columns.h"

#include <string.h>

#include "format/row_block.h"
#include "format/words.h"

/* ---- Preparing ---- */

static bool selects_a_choice(const struct format *format, const struct step *step) {
    return step > format->steps && step[-1].kind == STEP_CHOICE;
}

/* Also notes the fields that its limits read. */
static bool has_own_checks(struct columns *columns, unsigned index) {
    const struct limit_set *limits = columns->request.limits;
    const struct step *step = &columns->request.format->steps[index];
    if (step->kind == STEP_CONSTANT)
        return !selects_a_choice(columns->request.format, step);
    if (limits == NULL || step->field == NO_FIELD)
        return false;
    const struct bounds bounds = limits->bounds[step->field];
    bool has_checks = bounds.low > INT64_MIN || bounds.high < INT64_MAX;
    for (const struct limit *limit = limits_at(limits, index); limit < limits_at(limits, index + 1);
         limit++) {
        has_checks |= limit->is_simple;
        columns->needed |= limit->is_simple ? limit_fields(limit) : 0;
    }
    return has_checks;
}

bool columns_start(struct columns *columns, const struct column_request *request,
                   spg_error *error) {
    const struct format *format = request->format;
    columns->steps =
        region_reserve(&columns->room, format->step_count * sizeof *columns->steps, error);
    if (columns->steps == NULL)
        return false;
    columns->request = *request;
    columns->needed = format->counts;
    for (unsigned i = 0; i < format->step_count; i++) {
        const struct step *step = &format->steps[i];
        struct step_column *column = &columns->steps[i];
        column->inside = step->holds;
        column->has_checks = has_own_checks(columns, i);
        for (unsigned outer = step->outer; outer != NO_STEP; outer = format->steps[outer].outer) {
            columns->steps[outer].inside |= column->inside;
            columns->steps[outer].has_checks |= column->has_checks;
        }
        if (step->kind == STEP_GROUP && step->width == 0)
            column->row = row_length_of(format, step);
    }
    return true;
}

void columns_free(struct columns *columns) {
    case_index_free(&columns->index);
    region_free(&columns->room);
}

/* ---- One token of each row ---- */

static bool has_spans(const struct columns *columns) {
    return columns->source.type == TOKENS_SPANS;
}

/* Turns the spans into numbers, if the tokens were scanned as spans. */
static bool type_numbers(const struct columns *columns, const struct row_block *block) {
    const struct window spans = columns->source;
    const struct places at = block->at;
    const bool strict = columns->request.strict;
    int64_t *typed = without_const(columns->window.tokens);
    bool fine = true;
    for (size_t i = 0, count = has_spans(columns) ? block->count : 0; i < count; i++)
        fine &= words_read_number(&spans, place_at(at, i), strict, &typed[place_at(at, i)]);
    return fine;
}

/* Moves the spans to the copy of the text, and ends each word there. */
static void type_words(const struct columns *columns, const struct row_block *block) {
    const int64_t *spans = columns->source.tokens;
    const struct places at = block->at;
    const uint64_t shift =
        (uint64_t)span_make(FIRST_WORD_OFFSET, 0) - (uint64_t)span_make(span_offset(spans[0]), 0);
    int64_t *typed = without_const(columns->window.tokens);
    char *words = columns->words;
    for (size_t i = 0, count = block->count; i < count; i++) {
        const size_t place = place_at(at, i);
        const int64_t span = typed[place] = (int64_t)((uint64_t)spans[place] + shift);
        words[span_offset(span) + span_length(span)] = '\0';
    }
}

static ALWAYS_INLINE void gather_from(struct window window, struct places at, size_t count,
                                      int64_t mask, int64_t *restrict values) {
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        values[i] = window_token(&window, place_at(at, i)) & mask;
}

/* The next token of each row, or for a word its length. The result may lie in `room`. */
static const int64_t *gather(const struct columns *columns, const struct row_block *block,
                             bool is_word, int64_t *room) {
    const struct window window = columns->window;
    const struct places at = block->at;
    if (is_word)
        gather_from(window, at, block->count, SCAN_LONGEST_WORD, room);
    else if (at.listed != NULL || at.stride != 1 || window.type == TOKENS_NARROW)
        gather_from(window, at, block->count, -1, room);
    else
        return (const int64_t *)window.tokens + at.offset;
    return room;
}

/* Notes a line end after the latest token of each row. */
static void end_lines(const struct columns *columns, const struct row_block *block) {
    const struct places at = block->at;
    uint8_t *line_ends = columns->line_ends;
    if (line_ends == NULL)
        return;
#pragma GCC unroll 4
    for (size_t i = 0, count = block->count; i < count; i++)
        line_ends[place_at(at, i) - 1]++;
}

/* Passes a line's numbers that are no fields: a structure's labels, or a closing line. */
static bool pass_numbers(const struct columns *columns, struct row_block *block, size_t count,
                         bool ends_line) {
    for (size_t i = 0; i < count; i++, block->at.offset++)
        if (!type_numbers(columns, block))
            return false;
    if (ends_line)
        end_lines(columns, block);
    return true;
}

/* For a value, a constant, or an element of an array. */
static bool read_token(const struct columns *columns, struct row_block *block,
                       const struct step *step, int64_t *room) {
    const bool is_word = step_reads_word(columns->request.format, step);
    const bool has_checks = column_of(columns, step)->has_checks;
    if (is_word && has_spans(columns))
        type_words(columns, block);
    else if (!is_word && !type_numbers(columns, block))
        return false;
    if (block->outer != NULL && !has_checks && !field_set_has(columns->needed, step->field))
        return true;
    const int64_t *values = gather(columns, block, is_word, room);
    if (step->field != NO_FIELD) {
        block->fields |= field_bit(step->field);
        block->values[step->field] = values;
    }
    return !has_checks || rows_keep_limits(columns, block, step, values);
}

/* ---- The index ---- */

static bool is_indexed(const struct columns *columns, const struct step *step) {
    return (column_of(columns, step)->inside & columns->request.indexed) != 0;
}

/* Adds a run for each row, which starts at `start` and has `counts` positions, or else one. */
static bool add_runs(struct columns *columns, const struct row_block *block,
                     const struct step *step, struct places start, const int64_t *counts) {
    const struct row_block *rows = block->is_choice ? block->outer : block;
    struct index_run *restrict runs = case_index_extend(
        &columns->index, step->list, rows->first_row, rows->count, columns->error);
    const uint8_t *parents = block->is_choice ? block->parents : NULL;
    if (runs == NULL)
        return false;
#pragma GCC unroll 2
    for (size_t i = 0, count = block->count; i < count; i++)
        runs[parents != NULL ? parents[i] : i] =
            (struct index_run){place_at(start, i), counts != NULL ? (size_t)counts[i] : 1};
    return true;
}

/* The runs of a group are of its rows, which have just been listed from number `first` on. */
static bool add_group_runs(struct columns *columns, const struct row_block *block,
                           const struct step *group, size_t first) {
    const int64_t *counts = column_of(columns, group)->values;
    uint32_t starts[COLUMN_CASES];
    for (size_t i = 0, rows = 0; i < block->count; rows += (size_t)counts[i++])
        starts[i] = (uint32_t)rows;
    return add_runs(columns, block, group, (struct places){starts, .offset = first}, counts);
}

/* ---- The steps. NOLINTBEGIN(misc-no-recursion): within MAX_GROUP_DEPTH ---- */

static bool read_value(struct columns *columns, struct row_block *block, const struct step *step) {
    struct step_column *column = column_of(columns, step);
    const bool is_in_table =
        step->outer != NO_STEP && columns->request.format->steps[step->outer].width > 0;
    if (!read_token(columns, block, step, column->value_room) ||
        (is_indexed(columns, step) && !is_in_table &&
         !add_runs(columns, block, step, block->at, NULL)))
        return false;
    column->values = field_set_has(block->fields, step->field) ? block->values[step->field] : NULL;
    block->at.offset++;
    return true;
}

/* Moves each row past `counts` times `width` tokens. */
static void pass_rows(struct row_block *block, const int64_t *restrict counts, size_t width,
                      uint32_t *restrict room) {
    const struct places at = block->at;
    if (block->count == 1) { /* only a row that is alone can be too long for 32 bits */
        block->at.offset += (size_t)counts[0] * width;
        return;
    }
    for (size_t i = 0, count = block->count; i < count; i++)
        room[i] = (uint32_t)(place_at(at, i) - at.offset) + (uint32_t)counts[i] * (uint32_t)width;
    block->at.listed = room;
}

/* Often all the tokens from the first array to the last lie within the limits of the elements. */
static bool needs_its_rows(const struct columns *columns, const struct row_block *block,
                           const struct item *table) {
    const struct step_column *column = column_of(columns, table->step);
    const size_t last = block->count - 1;
    if (has_spans(columns) || (columns->line_ends != NULL && !item_is_on_one_line(table)))
        return true;
    return column->has_checks &&
           (table->kind != ITEM_ARRAY ||
            !tokens_keep_limits(columns, table->step, place_at(block->at, 0),
                                place_at(block->at, last) + (size_t)column->values[last]));
}

/* For an array too. */
static bool read_table(struct columns *columns, struct row_block *block, const struct step *step) {
    struct step_column *column = column_of(columns, step);
    const struct item table = item_of_step(step);
    column->values = row_counts(columns, block, &step->count, column->value_room);
    if (step->kind == STEP_STRUCTURE && block->outer == NULL)
        column->sizes = row_counts(columns, block, &step->size, column->size_room);
    if ((is_indexed(columns, step) && !add_runs(columns, block, step, block->at, column->values)) ||
        (needs_its_rows(columns, block, &table) && !list_table_rows(columns, block, step)))
        return false;
    const struct format *format = columns->request.format;
    if (columns->line_ends != NULL || step_after(format, step) < format->steps + format->step_count)
        pass_rows(block, column->values, table.width, column->end_room);
    if (item_is_on_one_line(&table) && item_ends_line(&table))
        end_lines(columns, block);
    return true;
}

static bool read_group(struct columns *columns, struct row_block *block, const struct step *group) {
    struct step_column *column = column_of(columns, group);
    const size_t first_row = column->rows_so_far;
    const size_t closing = group->closing.length;
    if (closing == 0)
        column->values = row_counts(columns, block, &group->count, column->value_room);
    return list_group_rows(columns, block, group) &&
           (!is_indexed(columns, group) || add_group_runs(columns, block, group, first_row)) &&
           pass_numbers(columns, block, closing, closing > 0);
}

/* Reads from `step` to the end of the case, the row or the choice. */
static bool read_steps(struct columns *columns, struct row_block *block, const struct step *step) {
    const struct format *format = columns->request.format;
    for (; step < format->steps + format->step_count && step->kind != STEP_END &&
           step->kind != STEP_CHOICE;
         step = step_after(format, step)) {
        column_of(columns, step)->start = block->at;
        if (!(!step_has_count(step)                         ? read_value
              : step->kind != STEP_GROUP || step->width > 0 ? read_table
                                                            : read_group)(columns, block, step))
            return false;
        if (!step_has_count(step) && step->ends_line)
            end_lines(columns, block);
    }
    return true;
}

static bool read_choice(struct columns *columns, const struct row_block *rows,
                        const int64_t *selectors, const struct step *choice) {
    const int64_t number = choice[1].constant;
    const struct places at = rows->at;
    uint8_t parents[COLUMN_CASES] = {0};
    uint32_t starts[COLUMN_CASES];
    size_t count = 0;
#pragma GCC unroll 4
    for (size_t i = 0, all = rows->count; i < all; i++) {
        parents[count] = (uint8_t)i;
        count += selectors[i] == number;
    }
    for (size_t i = 0; i < count; i++)
        starts[i] = (uint32_t)(place_at(at, parents[i]) - at.offset);
    struct row_block chosen;
    row_block_start(&chosen, rows);
    chosen.count = count;
    chosen.at = (struct places){starts, .offset = at.offset};
    chosen.is_choice = true;
    chosen.parents = parents;
    return count == 0 || read_steps(columns, &chosen, choice + 1);
}

static bool read_choices(struct columns *columns, const struct row_block *rows,
                         const struct step *choice) {
    if (!type_numbers(columns, rows))
        return false;
    const int64_t *selectors = gather(columns, rows, false, column_of(columns, choice)->value_room);
    for (; choice->kind == STEP_CHOICE; choice = &columns->request.format->steps[choice->link])
        if ((has_spans(columns) || columns->line_ends != NULL || is_indexed(columns, choice) ||
             column_of(columns, choice)->has_checks) &&
            !read_choice(columns, rows, selectors, choice))
            return false;
    return true;
}

bool read_row_block(struct columns *columns, struct row_block *rows, const struct step *step) {
    if (step->kind == STEP_ARRAY)
        return read_token(columns, rows, step, column_of(columns, step)->size_room);
    if (step[1].kind == STEP_CHOICE)
        return read_choices(columns, rows, step + 1);
    const struct item table = item_of_step(step);
    const size_t labels = item_labels(&table);
    return pass_numbers(columns, rows, labels,
                        labels > 0 && labels == table.width && !item_is_on_one_line(&table)) &&
           read_steps(columns, rows, step + 1);
}

/* NOLINTEND(misc-no-recursion) */

/* ---- The cases ---- */

/* Makes room for the numbers that spans turn out to be, and copies their text for the words. */
static bool start_typing(struct columns *columns, struct arena *arena, spg_error *error) {
    const struct window *spans = &columns->source;
    const size_t size = words_text_size(spans);
    columns->window.type = TOKENS_WIDE;
    columns->window.tokens = arena_reserve(arena, spans->count, sizeof(int64_t), error);
    columns->window.words = columns->words =
        arena_reserve(arena, FIRST_WORD_OFFSET + size + 1, 1, error);
    if (columns->window.tokens == NULL || columns->words == NULL)
        return false;
    memset(columns->words, 0, FIRST_WORD_OFFSET);
    memcpy(columns->words + FIRST_WORD_OFFSET, spans->words + span_offset(window_token(spans, 0)),
           size);
    return true;
}

bool columns_read(struct columns *columns, const struct window *window, struct places starts,
                  size_t count, struct arena *arena, spg_error *error) {
    const struct format *format = columns->request.format;
    assert(count <= COLUMN_CASES && (count == 1 || window->count <= COLUMN_TOKENS));
    columns->count = count;
    columns->starts = starts;
    columns->window = columns->source = *window;
    columns->error = error;
    columns->line_ends = NULL;
    if ((has_spans(columns) && !start_typing(columns, arena, error)) ||
        (columns->request.wants_line_ends &&
         (columns->line_ends = arena_zeroed(arena, window->count, 1, error)) == NULL))
        return false;
    case_index_start(&columns->index, format, &columns->window, columns->request.indexed);
    walker_init(&columns->walker, format, window->case_count);
    for (unsigned i = 0; i < format->step_count; i++)
        columns->steps[i].rows_so_far = 0;
    struct row_block cases;
    row_block_start(&cases, NULL);
    cases.count = count;
    cases.at = starts;
    return read_steps(columns, &cases, format->steps);
}

void columns_load_singles(const struct columns *columns, field_set fields, size_t i,
                          int64_t *values) {
    values[0] = 0; /* a plain number still multiplies this by 0 */
    for (; fields != 0; fields &= fields - 1) {
        const unsigned field = (unsigned)__builtin_ctzll(fields);
        const unsigned step = columns->request.format->fields[field].step;
        values[field] =
            step != NO_STEP ? columns->steps[step].values[i] : columns->window.case_count;
    }
}
