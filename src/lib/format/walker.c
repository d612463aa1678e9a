#include "format/walker.h"

#include <string.h>

void walker_init(struct walker *walker, const struct format *format, int64_t case_count) {
    /* A count that is a plain number still multiplies the value of field 0 by 0. */
    size_t fields = MAX(format->field_count, 1);
    memset(walker->values, 0, fields * sizeof walker->values[0]);
    memset(walker->token_of, 0, fields * sizeof walker->token_of[0]);
    walker->format = format;
    if (format->count_field != NO_FIELD)
        walker->values[format->count_field] = case_count;
    walker_start(walker, 0);
}

void walker_start_row(struct walker *walker, const struct step *group, size_t at) {
    walker_start(walker, at);
    walker->groups[walker->depth++] = (struct open_group){group, 1, at, 0};
    walker->step = &walker->format->steps[group->link];
    walker->before_row = walker->skips_empty_rows = true;
}

void walker_shift(struct walker *walker, size_t count) {
    assert(walker->at >= count);
    walker->at -= count;
    for (unsigned i = 0; i < walker->depth; i++)
        walker->groups[i].row_start -= count; /* it may wrap, since it is only compared with `at` */
}

bool walker_sees_closing(const struct walker *walker, const struct window *window, size_t at,
                         const struct closing_line *line, const struct step *otherwise) {
    /* Where a word could stand, 00 is not the number 0. */
    return window_has_line(window, at, line) &&
           (window->type != TOKENS_SPANS || !step_reads_word(walker->format, otherwise) ||
            word_is_plain_number(window, at));
}

static enum walk_result open_group(struct walker *walker, struct item *item) {
    const struct step *step = walker->step;
    size_t rows = 0;
    if (step->closing.length == 0 && !walker_count(walker, &step->count, 0, MAX_COUNT, &rows))
        return WALK_FAULT;
    assert(walker->depth < MAX_GROUP_DEPTH);
    walker->groups[walker->depth++] = (struct open_group){step, rows, walker->at, 0};
    walker->step = &walker->format->steps[step->link];
    walker->before_row = true;
    *item = (struct item){.kind = ITEM_GROUP, .step = step, .start = walker->at, .width = 1};
    return WALK_ITEM;
}

static enum walk_result close_group(struct walker *walker, struct item *item) {
    const struct step *step = walker->groups[--walker->depth].step;
    *item = (struct item){ITEM_GROUP_END, step, walker->at, step->closing.length, 1, 0};
    walker->at += step->closing.length;
    walker->step = &walker->format->steps[step->link + 1];
    walker->before_row = false;
    return WALK_ITEM;
}

/* The first step of the choice that the next token selects, or NULL. */
static const struct step *choose(const struct walker *walker, const struct window *window,
                                 const struct step *choice) {
    int64_t number = 0;
    if (!window_number(window, walker->at, &number))
        return NULL;
    for (; choice->kind == STEP_CHOICE; choice = &walker->format->steps[choice->link])
        if (choice[1].constant == number)
            return choice + 1;
    return NULL;
}

static bool count_empty_row(struct walker *walker, struct open_group *group) {
    walker->empty_rows++;
    if (walker->skips_empty_rows) {
        const uint64_t rest = group->rows_left * (walker->empty_rows - group->empty_rows);
        walker->empty_rows += (size_t)MIN(rest, MAX_EMPTY_ROWS);
        group->rows_left = 0;
    }
    return walker->empty_rows <= MAX_EMPTY_ROWS;
}

/* At the end of a row, or before the first: ends the group, or takes the next row's first item. */
static enum walk_result next_row(struct walker *walker, const struct window *window,
                                 struct item *item) {
    struct open_group *group = &walker->groups[walker->depth - 1];
    const struct closing_line *closing = &group->step->closing;
    const struct step *first = group->step + 1;
    if (!walker->before_row && walker->at == group->row_start && !count_empty_row(walker, group))
        return WALK_FAULT;
    walker->before_row = true;
    if (closing->length == 0 && group->rows_left == 0)
        return close_group(walker, item);
    if (walker->at == window->count && (closing->length > 0 || first->kind == STEP_CHOICE))
        return WALK_STARVED;
    if (walker_sees_closing(walker, window, walker->at, closing, first))
        return close_group(walker, item);
    if (first->kind == STEP_CHOICE && (first = choose(walker, window, first)) == NULL)
        return WALK_FAULT;

    group->rows_left--;
    group->row_start = walker->at;
    group->empty_rows = walker->empty_rows;
    walker->before_row = false;
    walker->step = first;
    if (first->kind == STEP_VALUE || first->kind == STEP_CONSTANT)
        return walk_value(walker, window, item);
    return first->kind == STEP_ARRAY || first->width > 0 ? walk_rows(walker, item)
                                                         : open_group(walker, item);
}

enum walk_result walk_group(struct walker *walker, const struct window *window, struct item *item) {
    return walker->step->kind == STEP_GROUP ? open_group(walker, item)
                                            : next_row(walker, window, item);
}
