/* The numbers of a case: single ones, arrays, and the columns of groups. */
#include "format/facts.h"
#include "gen/maker/listing.h"
#include "gen/maker/maker.h"

enum { SWAPS_TRIED = 64 };

/* ---- Drafts ---- */

/* Widens a part of `range`, as far as that goes, to hold `count` values. */
static struct interval widen(struct interval part, struct interval range, size_t count) {
    part.high = MIN(MAX(part.high, part.low + (int128)count - 1), range.high);
    part.low = MAX(MIN(part.low, part.high - (int128)count + 1), range.low);
    return part;
}

static bool is_ordered(const struct maker *maker, unsigned field) {
    return field_set_has(maker->conditions->limits->distinct | maker->conditions->limits->sorted,
                         field) &&
           !maker->conditions->format->fields[field].is_word;
}

/* Distinct values that must suit other fields are easier to find in ascending order. */
static bool must_ascend(const struct maker *maker, unsigned field) {
    return field_set_has(maker->conditions->limits->sorted, field) ||
           (field_set_has(maker->conditions->limits->distinct &
                              maker->conditions->checked_per_value,
                          field) &&
            maker->failed_attempts % 4 == 3);
}

/* A size, or a value that adds to a sum, depends on the room that the earlier ones have left. */
static bool gets_drafts(const struct maker *maker, unsigned field) {
    const struct conditions *conditions = maker->conditions;
    return is_ordered(maker, field) ||
           (maker->listing == NULL &&
            !field_set_has(conditions->sizes | conditions->summed, field));
}

static bool draft(struct maker *maker, struct lookahead *lookahead, unsigned field, size_t count) {
    const struct conditions *conditions = maker->conditions;
    struct column *column = &maker->columns[field];
    bool distinct = field_set_has(conditions->limits->distinct, field);
    struct interval range;
    if (maker->listing != NULL)
        return true;
    if (!pick_find_range(maker, lookahead, field, &range))
        return false;
    struct interval part = range;
    if (field_set_has(conditions->summed, field)) {
        int128 shares[MAX_SUMS];
        for (unsigned s = 0; s < conditions->sum_count; s++)
            shares[s] = conditions->sums[s].counts_rows ? maker->room[s]
                                                        : interval_divide(maker->room[s], count);
        lookahead->room = shares;
        if (!lookahead_trim(lookahead, field, &part))
            part = interval_point(range.low);
        lookahead->room = maker->room;
    }
    part = widen(pick_preferred(maker, field, part), range, distinct ? count : 1);
    if (distinct && part.high - part.low + 1 < (int128)count) {
        maker->obstacle = facts_find_limit(conditions->limits,
                                           conditions->format->fields[field].step, LIMIT_DISTINCT)
                              ->text;
        return false;
    }
    column->bounds = interval_bounds(part);
    pattern_numbers(&column->pattern, column->bounds, distinct, must_ascend(maker, field),
                    column->drafts, count);
    return true;
}

/* With a listing, the drafts only record the values so far. */
static bool take_listed(struct maker *maker, struct lookahead *lookahead, unsigned field,
                        size_t index, int128 *value) {
    struct column *column = &maker->columns[field];
    struct interval range;
    if (!pick_find_range(maker, lookahead, field, &range))
        return false;
    bool distinct = field_set_has(maker->conditions->limits->distinct, field);
    struct interval part =
        widen(pick_preferred(maker, field, range), range, distinct ? index + 1 : 1);
    if (index > 0 && field_set_has(maker->conditions->limits->sorted, field))
        part.low = MAX(part.low, column->drafts[index - 1]);
    if (interval_is_empty(part))
        return false;
    *value = listing_choose(maker->listing, part);
    for (size_t i = 0; distinct && i < index; i++)
        if (column->drafts[i] == *value)
            return false;
    return lookahead_allows_value(lookahead, field, *value);
}

/* Distinct drafts only trade places, so that they stay distinct. */
static bool swap_in(struct column *column, struct lookahead *lookahead, unsigned field,
                    size_t index, size_t count) {
    for (size_t i = 0; i < MIN(count - index, SWAPS_TRIED); i++) {
        size_t other = i == 0 || count - index <= SWAPS_TRIED
                           ? index + i
                           : index + random_up_to(&column->pattern.random, count - index - 1);
        int64_t value = column->drafts[other];
        if (lookahead_allows_value(lookahead, field, value)) {
            column->drafts[other] = column->drafts[index];
            column->drafts[index] = value;
            return true;
        }
    }
    return false;
}

/* Makes draft number `index` of `count` a value that fits. */
static bool mend_draft(struct maker *maker, struct lookahead *lookahead, unsigned field,
                       size_t index, size_t count) {
    struct column *column = &maker->columns[field];
    bool distinct = field_set_has(maker->conditions->limits->distinct, field);
    int128 value = maker->listing == NULL ? column->drafts[index] : 0;
    bool is_found = true;
    if (maker->listing != NULL) {
        is_found = take_listed(maker, lookahead, field, index, &value);
    } else if (must_ascend(maker, field)) {
        struct interval range = maker->plan->ranges[field];
        if (index > 0)
            range.low = (int128)column->drafts[index - 1] + distinct;
        is_found = pick_nearest_allowed(lookahead, field, range, &value);
    } else if (distinct) {
        return swap_in(column, lookahead, field, index, count);
    } else if (maker_is_retrying(maker) || !lookahead_allows_value(lookahead, field, value)) {
        is_found = pick_value(maker, lookahead, field, &value, &(struct bounds){0});
    }
    if (is_found)
        column->drafts[index] = (int64_t)value;
    return is_found;
}

static bool needs_mending(const struct maker *maker, unsigned field) {
    return field_set_has(maker->conditions->checked_per_value, field) || maker->listing != NULL;
}

enum attempt maker_draft_columns(struct maker *maker) {
    const struct frame *frame = maker_frame(maker);
    const struct step *steps = maker->conditions->format->steps;
    field_set undrawn = frame->rows > 0 ? frame->columns : 0;
    for (unsigned s = frame->step + 1; undrawn != 0 && s < steps[frame->step].link; s++) {
        unsigned field = steps[s].field;
        if (steps[s].kind != STEP_VALUE || !field_set_has(undrawn, field))
            continue;
        struct column *column = &maker->columns[field];
        column->word_group = ++maker->word_groups;
        column->last_word = 0;
        column->full_lengths = 0;
        column->scope = NO_STEP;
        if (!gets_drafts(maker, field))
            continue;
        column->drafts = region_reserve(&maker->memory->drafts[field],
                                        frame->rows * sizeof *column->drafts, maker->error);
        if (column->drafts == NULL)
            return ATTEMPT_FAILED;
        struct lookahead lookahead = maker_lookahead(maker, frame->step + 1, s);
        if (draft(maker, &lookahead, field, frame->rows)) {
            column->scope = frame->step;
            undrawn &= ~field_bit(field);
        } else if (steps[frame->step + 1].kind != STEP_CHOICE) {
            return ATTEMPT_DEAD_END;
        }
    }
    return ATTEMPT_MADE;
}

static bool has_drafts(struct maker *maker, unsigned field) {
    return maker->depth > 0 && maker->columns[field].scope == maker_frame(maker)->step;
}

enum attempt maker_settle_row(struct maker *maker) {
    const struct conditions *conditions = maker->conditions;
    const struct frame *frame = maker_frame(maker);
    field_set ordered =
        frame->columns & (conditions->limits->distinct | conditions->limits->sorted);
    for (; ordered != 0; ordered &= ordered - 1) {
        unsigned field = (unsigned)__builtin_ctzll(ordered);
        if (!has_drafts(maker, field) || !needs_mending(maker, field))
            continue;
        struct lookahead lookahead = maker_lookahead(maker, frame->step + 1, frame->step + 1);
        if (!mend_draft(maker, &lookahead, field, frame->row, frame->rows))
            return ATTEMPT_DEAD_END;
        maker->ranges[field] = interval_point(maker->columns[field].drafts[frame->row]);
        maker->settled |= field_bit(field);
    }
    return ATTEMPT_MADE;
}

/* ---- Steps ---- */

/* Where a row could be taken for its group's closing line, a single heap keeps clear of that
 * line's number, and an array stays as it is. */
static void avoid_closing_lines(const struct maker *maker, struct heap_run *run) {
    for (const struct frame *frame = maker->frames; frame < maker->frames + maker->depth; frame++) {
        const struct closing_line *line = &maker->conditions->format->steps[frame->step].closing;
        if (run->count == 0 || run->start - frame->row_start >= line->length)
            continue;
        int64_t number = line->numbers[run->start - frame->row_start];
        int64_t value = maker_tokens(maker)[run->start];
        if (run->count > 1)
            run->bounds = (struct bounds){INT64_MAX, INT64_MIN};
        else if (value > number)
            run->bounds.low = MAX(run->bounds.low, number + 1);
        else if (value < number)
            run->bounds.high = MIN(run->bounds.high, number - 1);
    }
}

static bool note_heaps(struct maker *maker, unsigned field, size_t count, struct bounds bounds) {
    const struct conditions *conditions = maker->conditions;
    struct buffer *runs = &maker->memory->heap_runs;
    if (!field_set_has(maker->heaps, field))
        return true;
    struct heap_run run = {.start = maker_token_count(maker) - count,
                           .count = count,
                           .bounds = bounds,
                           .may_grow = !field_set_has(conditions->summed, field),
                           .is_sorted_array = field_set_has(
                               conditions->limits->sorted & conditions->format->arrays, field)};
    if (field_set_has(conditions->sizes | field_bit(conditions->format->root_field), field))
        run.bounds = (struct bounds){INT64_MAX, INT64_MIN};
    avoid_closing_lines(maker, &run);
    if (runs->size > 0) {
        const struct heap_run *last =
            (const struct heap_run *)(void *)(runs->data + runs->size) - 1;
        run.earlier = last->earlier + last->count;
    }
    return buffer_append(runs, &run, sizeof run, maker->error);
}

/* The first structure chooses the root, if the limits let it be any vertex. */
static bool choose_root(struct maker *maker, struct lookahead *lookahead, unsigned field,
                        int128 *value) {
    const struct conditions *conditions = maker->conditions;
    int128 first = conditions->format->base;
    struct bounds bounds;
    if (maker->structure_count > 0) {
        *value = maker->root + first - 1;
        if (maker->root != 0 && lookahead_allows_value(lookahead, field, *value))
            return true;
        maker->is_aimed = false;
        return !maker->root_is_bound && pick_value(maker, lookahead, field, value, &bounds);
    }
    const struct interval n = interval_of(
        &conditions->format->steps[conditions->format->first_structure].size, maker->ranges);
    maker->root_token = maker_token_count(maker);
    maker->root_is_free = maker->plan->root_is_free && n.low == n.high;
    *value = first;
    if (maker->root_is_free || (maker->listing != NULL && !maker->listing->labelled &&
                                lookahead_allows_value(lookahead, field, first)))
        return true;
    return pick_value(maker, lookahead, field, value, &bounds);
}

static bool choose_value(struct maker *maker, unsigned step, int128 *value, struct bounds *bounds) {
    const struct conditions *conditions = maker->conditions;
    unsigned field = conditions->format->steps[step].field;
    *value = maker->ranges[field].low;
    *bounds = interval_bounds(maker->ranges[field]);
    if (field == conditions->n_field && !conditions->format->fields[field].is_word)
        return true;
    struct lookahead lookahead = maker_lookahead(maker, step, step);
    if (field == conditions->format->root_field && conditions->format->first_structure != NO_STEP)
        return choose_root(maker, &lookahead, field, value);
    if (!has_drafts(maker, field))
        return pick_value(maker, &lookahead, field, value, bounds);
    const struct frame *frame = maker_frame(maker);
    if (needs_mending(maker, field) && !field_set_has(maker->settled, field) &&
        !mend_draft(maker, &lookahead, field, frame->row, frame->rows))
        return false;
    *bounds = maker->columns[field].bounds;
    *value = maker->columns[field].drafts[frame->row];
    return true;
}

enum attempt maker_value(struct maker *maker, unsigned step) {
    const struct format *format = maker->conditions->format;
    unsigned field = format->steps[step].field;
    int128 value = 0;
    struct bounds bounds = {0};
    if (!choose_value(maker, step, &value, &bounds))
        return ATTEMPT_DEAD_END;
    maker->ranges[field] = interval_point(value);
    int64_t token = (int64_t)value;
    enum attempt attempt = format->fields[field].is_word
                               ? maker_word(maker, step, (size_t)value, &token)
                               : ATTEMPT_MADE;
    if (attempt != ATTEMPT_MADE)
        return attempt;
    if (field_set_has(maker->conditions->mentioned, field))
        maker_charge(maker, step, false);
    int64_t *place = maker_add_tokens(maker, 1);
    if (place == NULL)
        return ATTEMPT_FAILED;
    *place = token;
    return note_heaps(maker, field, 1, bounds) ? ATTEMPT_MADE : ATTEMPT_FAILED;
}

/* Limits compare the element with those at the same place in earlier arrays. */
static void look_at_elements(struct maker *maker, size_t index) {
    for (field_set rest = maker->finished; rest != 0; rest &= rest - 1) {
        int field = __builtin_ctzll(rest);
        const struct drawn_array *array = &maker->arrays[field];
        maker->ranges[field] = index < array->count
                                   ? interval_point(maker_tokens(maker)[array->start + index])
                                   : maker->plan->ranges[field];
    }
}

static bool mend_array(struct maker *maker, unsigned step, size_t count) {
    const struct conditions *conditions = maker->conditions;
    unsigned field = conditions->format->steps[step].field;
    struct column *column = &maker->columns[field];
    struct lookahead lookahead = maker_lookahead(maker, step, step);
    int128 shares[MAX_SUMS];
    lookahead.room = shares;
    bool is_found = true;
    for (size_t i = 0; is_found && i < count; i++) {
        for (unsigned s = 0; s < conditions->sum_count; s++)
            shares[s] = maker->room[s];
        for (unsigned a = 0; a < conditions->addend_count; a++) {
            const struct addend *addend = &conditions->addends[a];
            if (addend->scope == step)
                shares[addend->sum] = maker_share(
                    maker, addend->sum, interval_of(&addend->value, maker->ranges).low, i, count);
        }
        look_at_elements(maker, i);
        maker->gaps_left += GAPS_PER_VALUE;
        int128 value = 0;
        struct bounds bounds = column->bounds;
        if (gets_drafts(maker, field))
            is_found = mend_draft(maker, &lookahead, field, i, count);
        else if ((is_found = pick_value(maker, &lookahead, field, &value, &bounds)))
            column->drafts[i] = (int64_t)value;
        maker->ranges[field] = interval_point(is_found ? column->drafts[i] : 0);
        maker_charge(maker, step, true);
        maker->ranges[field] = maker->plan->ranges[field];
    }
    look_at_elements(maker, SIZE_MAX);
    return is_found;
}

enum attempt maker_array(struct maker *maker, unsigned step) {
    const struct step *array = &maker->conditions->format->steps[step];
    unsigned field = array->field;
    struct column *column = &maker->columns[field];
    size_t count = (size_t)interval_of(&array->count, maker->ranges).low;
    column->drafts = maker_add_tokens(maker, count);
    if (column->drafts == NULL)
        return ATTEMPT_FAILED;
    column->bounds = interval_bounds(maker->ranges[field]);
    struct lookahead lookahead = maker_lookahead(maker, step, step);
    if (count > 0 && gets_drafts(maker, field) && !draft(maker, &lookahead, field, count))
        return ATTEMPT_DEAD_END;
    if (needs_mending(maker, field) && !mend_array(maker, step, count))
        return ATTEMPT_DEAD_END;
    maker_charge(maker, step, false);
    maker->arrays[field] = (struct drawn_array){maker_token_count(maker) - count, count};
    maker->finished |= field_bit(field) & maker->conditions->checked_per_value;
    return note_heaps(maker, field, count, column->bounds) ? ATTEMPT_MADE : ATTEMPT_FAILED;
}
