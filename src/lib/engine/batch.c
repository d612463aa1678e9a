#include "engine/evaluation.h"

/* How many of the next `most` cases to read together. */
static size_t count_cases(const struct case_reader *reader, size_t most) {
    size_t count = 1;
    for (size_t step = BATCH_CASES / 2; step > 0; step /= 2)
        if (count + step <= most &&
            span_start(reader->span, reader->next.index + count + step) - reader->next.token <=
                COLUMN_TOKENS)
            count += step;
    return count;
}

static bool read_columns(struct evaluation *evaluation, size_t count, spg_error *error) {
    const struct case_span *span = evaluation->reader.span;
    const size_t first = evaluation->reader.next.index;
    struct places starts = {.stride = span->length};
    if (span->starts != NULL)
        starts = (struct places){span->starts + first, .offset = 0 - (size_t)span->starts[first]};
    struct window window = window_after(span->window, evaluation->reader.next.token);
    window.count = place_at(starts, count);
    window.lookahead = 0;
    return columns_read(&evaluation->memory->columns, &window, starts, count,
                        &evaluation->memory->reader.arena, error);
}

/* Where no empty line may stand between the cases, they are checked as one. */
static bool keeps_form(struct evaluation *evaluation, size_t count, struct form *form) {
    const struct case_reader *reader = &evaluation->reader;
    const struct columns *columns = &evaluation->memory->columns;
    struct walker *walker = &reader->memory->walker;
    const bool as_one =
        columns->line_ends != NULL && case_reader_gap(reader, reader->next.index) == BLANK_NONE;
    for (size_t i = as_one ? count - 1 : 0, start = 0; i < count; i++) {
        const enum blank_lines after = case_reader_gap(reader, reader->next.index + i);
        const size_t end = place_at(columns->starts, i + 1);
        struct position position;
        spg_error unused;
        walker_start(walker, start);
        if (!(columns->line_ends != NULL
                  ? form_has_line_ends(form, columns->line_ends + start, end - start, after)
                  : form_check_case(form, walker, &columns->window, after, &position, &unused)))
            return false;
        start = end;
    }
    return true;
}

static bool read_cases(struct evaluation *evaluation, size_t *count, spg_error *error) {
    const struct limit_set *limits = evaluation->run->limits;
    struct case_reader *reader = &evaluation->reader;
    struct evaluation_memory *memory = evaluation->memory;
    struct form form = reader->span->form;
    form.at = reader->next.mark;
    if (!read_columns(evaluation, *count, error) ||
        (evaluation->needs.structure != NULL &&
         !batch_gather_structures(evaluation, count, error)) ||
        (limits != NULL && !limits_hold_in_cases(limits, &memory->columns.index, *count,
                                                 &memory->reader.limits, error)) ||
        (form.marks != NULL && !keeps_form(evaluation, *count, &form)) ||
        (evaluation->needs.heaps && !batch_find_heaps(evaluation, count, error)))
        return false;
    reader->next.index += *count;
    reader->next.token = span_start(reader->span, reader->next.index);
    reader->next.mark = form.at;
    return true;
}

enum check_result batch_take(struct evaluation *evaluation, size_t most, size_t *count,
                             spg_error *error) {
    arena_reset(&evaluation->memory->reader.arena);
    const size_t read = *count =
        count_cases(&evaluation->reader, MIN(most, evaluation->most_cases));
    if (!read_cases(evaluation, count, error))
        return error->status == SPG_SYSTEM ? CHECK_NO_MEMORY : CHECK_REFUSED;
    evaluation->most_cases =
        MIN(2 * (*count < read ? *count : evaluation->most_cases), BATCH_CASES);
    return evaluation->needs.structure != NULL ? batch_check_structures(evaluation, *count)
                                               : CHECK_PASSED;
}
