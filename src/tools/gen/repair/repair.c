#include "gen/repair/repair.h"

#include <string.h>

#include "gen/repair/mend.h"

enum {
    /* A repair ends after so many sweeps in a row without fewer failures; a small case gets more.
     */
    LEAST_PATIENCE = 4,
    MOST_PATIENCE = 24,
    SMALL_CASE = 1 << 16,

    /* All the attempts at one case may try so many changes. */
    LEAST_WORK = 1 << 17,
    WORK_PER_VALUE = 32
};

struct repair {
    struct maker *maker;
    struct repair_request request;
    struct mender mender;
    struct limit_memory *memory;
    unsigned sweep;
};

/* ---- What may change ---- */

/* A value must not move where the size of something depends on it. */
static field_set fixed_fields(const struct repair *repair) {
    const struct conditions *conditions = repair->maker->conditions;
    const struct format *format = conditions->format;
    field_set fixed =
        (conditions->sizes & ~format->words) | conditions->lengths | field_bit(format->count_field);
    if (repair->maker->plan->request.sizes == GEN_SIZES_LARGEST)
        fixed |= field_bit(format->size_field) & ~format->words;
    return fixed;
}

/* In l < r with distinct(l, r), the last free value may be one that only the other field can have.
 * So fields whose ranges differ no more than that share one, and an exchange puts them in order. */
static void share_ranges(struct interval *ranges, field_set fields) {
    const int most_apart = __builtin_popcountll(fields) - 1;
    struct interval shared = {INTERVAL_HUGE, -INTERVAL_HUGE};
    for (field_set rest = fields; rest != 0; rest &= rest - 1) {
        shared.low = MIN(shared.low, ranges[__builtin_ctzll(rest)].low);
        shared.high = MAX(shared.high, ranges[__builtin_ctzll(rest)].high);
    }
    for (field_set rest = fields; rest != 0; rest &= rest - 1) {
        struct interval *own = &ranges[__builtin_ctzll(rest)];
        if (own->low - shared.low + shared.high - own->high <= most_apart)
            *own = shared;
    }
}

/* Cuts the ranges of the repeated fields to what the single values leave them. */
static void find_ranges(struct repair *repair) {
    const struct plan *plan = repair->maker->plan;
    const struct conditions *conditions = repair->maker->conditions;
    const struct format *format = conditions->format;
    struct editor *editor = &repair->mender.editor;
    struct interval *ranges = editor->ranges;
    memcpy(ranges, plan->ranges, sizeof editor->ranges);
    for (field_set rest = editor->singles & ~format->words; rest != 0; rest &= rest - 1) {
        const struct step *step = &format->steps[format->fields[__builtin_ctzll(rest)].step];
        ranges[step->field] =
            interval_point(editor->tokens[case_index_run(editor->index, step->list, 0).start]);
    }
    analysis_trim(plan->analysis, ranges, plan->room, NO_STEP, NULL);
    for (field_set rest = editor->singles & ~editor->fixed; rest != 0; rest &= rest - 1)
        ranges[__builtin_ctzll(rest)] = plan->ranges[__builtin_ctzll(rest)];
    for (unsigned i = 0; i < conditions->repaired_count; i++)
        share_ranges(ranges, limit_distinct_fields(&conditions->repaired[i]) &
                                 ~(editor->fixed | format->words));
}

static bool start_editor(struct repair *repair) {
    struct maker *maker = repair->maker;
    struct editor *editor = &repair->mender.editor;
    const struct format *format = maker->conditions->format;
    editor->singles = format->singles & ~field_bit(format->count_field);
    editor->fixed = fixed_fields(repair);
    editor->entry_count =
        maker->tokens.count + maker->memory->words.size - maker->earlier_words + 1;
    editor->changed_at = region_reserve(
        &maker->memory->changed_at, editor->entry_count * sizeof *editor->changed_at, maker->error);
    if (editor->changed_at == NULL)
        return false;
    memset(editor->changed_at, 0, editor->entry_count * sizeof *editor->changed_at);
    maker->repair_work =
        MAX(maker->repair_work, LEAST_WORK + WORK_PER_VALUE * (int64_t)editor->entry_count);
    repair->mender.work_left = maker->repair_work - maker->repair_work_done;
    return true;
}

/* ---- Values that must be in order ---- */

/* Copies the values of the fields, in the order of the input, to `values`; or back from there. */
static size_t move_values(const struct repair *repair, field_set fields, int64_t *values,
                          bool back) {
    const struct editor *editor = &repair->mender.editor;
    struct walker walker;
    struct item item;
    size_t count = 0;
    walker_init(&walker, editor->index->format, editor->index->window.case_count);
    while (walker_next(&walker, &editor->index->window, &item) == WALK_ITEM)
        for (size_t i = 0; item.kind < ITEM_GROUP && i < item_length(&item); i++) {
            const size_t column = i % item.width;
            if (column < item_labels(&item) ||
                !field_set_has(fields, item_column(&item, column)->field))
                continue;
            int64_t *token = &editor->tokens[item.start + i];
            *(back ? token : &values[count]) = back ? values[count] : *token;
            count++;
        }
    return count;
}

/* Finds the two positions that a limit such as r_i < l_{i+1} or a_{i+1} - a_i >= k compares: their
 * tokens, the left one first, and their fields. Returns false if it is no such limit. */
static bool find_compared(const struct limit_failure *failure, size_t tokens[2],
                          field_set *fields) {
    const struct term *term = failure->clause->term;
    if (!term_is_inequality(term) || !failure->clause->has_letters)
        return false;
    const struct term *sides[] = {term->left, term->right};
    const int varying = term->left->axes == 0;
    const struct term *difference = sides[varying];
    if (sides[!varying]->axes == 0 && difference->operation == OPERATION_SUBTRACT) {
        sides[varying] = difference->left;
        sides[!varying] = difference->right;
    }
    for (int side = 0; side < 2; side++) {
        const struct term *value = sides[side];
        while (value->operation > OPERATION_FIELD && value->operation <= OPERATION_MULTIPLY)
            value = value->left->axes != 0 ? value->left : value->right;
        if (value->operation != OPERATION_VALUE ||
            failure->state.index->format->fields[value->field].is_end || value->axes == 0 ||
            !clause_token(value, &failure->state, &tokens[side]))
            return false;
        *fields |= field_bit(value->field);
    }
    return true;
}

/* Whether the limit lets two close values stand in either order, as a_{i+1} <= a_i + 1 does. */
static bool allows_both_orders(struct editor *editor, const struct limit_failure *failure,
                               const size_t tokens[2]) {
    int64_t *values[] = {&editor->tokens[tokens[0]], &editor->tokens[tokens[1]]};
    const int64_t before[] = {*values[0], *values[1]};
    bool holds = true;
    for (int larger = 0; larger < 2; larger++) {
        *values[!larger] = MIN(before[0], INT64_MAX - 1);
        *values[larger] = *values[!larger] + 1;
        holds &= number_is_true(clause_value(failure->clause->term, &failure->state));
    }
    *values[0] = before[0];
    *values[1] = before[1];
    return holds;
}

/* Where a limit puts positions in order, changing value after value would push them all to one end
 * of their range. They are sorted first. Returns false unless the limit compares two positions. */
static bool put_in_order(struct repair *repair, const struct limit_failure *failure, bool sorts) {
    struct editor *editor = &repair->mender.editor;
    const struct term *term = failure->clause->term;
    size_t tokens[2];
    field_set fields = 0;
    if (!find_compared(failure, tokens, &fields))
        return false;
    if (!editor_keeps_distinct(editor, fields) && allows_both_orders(editor, failure, tokens))
        return true;
    struct buffer *scratch = repair->mender.repeats;
    scratch->size = 0;
    if (!sorts || (fields & editor->fixed) != 0)
        return true;
    int64_t *values =
        (void *)buffer_reserve(scratch, editor->entry_count * sizeof *values, editor->error);
    editor->has_failed |= values == NULL;
    if (values == NULL)
        return true;
    const size_t count = move_values(repair, fields, values, false);
    sort_numbers(values, count);
    if ((tokens[0] < tokens[1]) != (term->relation < RELATION_EQUAL))
        reverse_numbers(values, count);
    move_values(repair, fields, values, true);
    return true;
}

/* ---- Sweeps ---- */

static void mend_limit(struct repair *repair, const struct limit *limit,
                       struct limit_failure *failure) {
    struct mender *mender = &repair->mender;
    const bool is_gentle = repair->request.is_gentle;
    mender->limit = limit;
    mender->ignores_later = repair->sweep == 0 && !is_gentle;
    mender->is_nearest = is_gentle ? repair->sweep % 4 != 3 : repair->sweep % 4 % 3 != 0;
    if (failure->clause->fold == FOLD_DISTINCT) {
        const struct clause *first = limit->clauses;
        while (first->fold != FOLD_DISTINCT)
            first++;
        mend_distinct(mender, first, &failure->state);
        return;
    }
    if (failure->clause->fold == FOLD_SORTED) {
        mend_sorted(mender, failure->clause, &failure->state);
        return;
    }
    mender->is_nearest |= put_in_order(repair, failure, repair->sweep == 0 && !is_gentle);
    mend_condition(mender, failure->clause, &failure->state);
}

/* A sum binds a whole input, of which the case has its share. */
static bool keeps_to_sum(struct repair *repair, unsigned s) {
    struct maker *maker = repair->maker;
    const struct limit *limit = maker->conditions->sums[s].source;
    struct clause_state state = {.index = &repair->memory->index};
    state.aggregates[0] = clause_fold(limit->clauses, &state);
    maker->room[s] = maker->plan->room[s] - interval_nearest(ANY_VALUE, state.aggregates[0].value);
    if (maker->room[s] >= 0)
        return true;
    repair->mender.limit = limit;
    if (repair->mender.editor.changed_at != NULL)
        mend_aggregate(&repair->mender, 0, interval_point(maker->plan->room[s]), &state);
    return false;
}

/* Returns the text of a limit that failed, or NULL. Before the editor is started, it only looks. */
static const char *sweep(struct repair *repair) {
    const struct conditions *conditions = repair->maker->conditions;
    struct editor *editor = &repair->mender.editor;
    const char *failed = NULL;
    for (unsigned i = 0; i < conditions->repaired_count && !editor->has_failed; i++) {
        const struct limit *limit = &conditions->repaired[i];
        struct limit_failure failure;
        editor->has_failed = !limit_find_failure(limit, repair->memory, &failure, editor->error);
        if (editor->has_failed || failure.clause == NULL)
            continue;
        failed = limit->text;
        if (editor->changed_at == NULL)
            return failed;
        repair->mender.failures++;
        mend_limit(repair, limit, &failure);
    }
    for (unsigned s = 0; s < conditions->sum_count; s++)
        if (conditions->sums[s].source != NULL && !keeps_to_sum(repair, s)) {
            repair->mender.failures++;
            failed = conditions->sums[s].text;
        }
    return failed;
}

/* A small case is often hopeless as it was drawn, and costs little to draw again. So the first
 * attempts at it give up soon. A gentle repair has only one attempt. */
static size_t patience_of(const struct repair *repair) {
    const size_t attempts =
        repair->request.is_gentle ? MOST_PATIENCE : repair->maker->failed_attempts;
    return MIN(LEAST_PATIENCE + MIN(SMALL_CASE / repair->mender.editor.entry_count, 2 * attempts),
               MOST_PATIENCE);
}

static const char *sweep_until_valid(struct repair *repair) {
    struct mender *mender = &repair->mender;
    struct editor *editor = &mender->editor;
    const size_t patience = patience_of(repair);
    uint64_t fewest = UINT64_MAX;
    for (size_t stalled = 0;; repair->sweep++) {
        if (repair->sweep == 0 || editor->has_changed_single)
            find_ranges(repair);
        editor->has_changed_single = false;
        editor->goes_backwards = repair->sweep % 2 == 1;
        editor->frees_singles = stalled % 3 == 2;
        mender->failures = 0;
        const char *failed = sweep(repair);
        mender->work_left -= (int64_t)(editor->entry_count / 4);
        stalled = mender->failures < fewest - fewest / 8 ? 0 : stalled + 1;
        fewest = MIN(fewest, mender->failures);
        if (failed == NULL || stalled > patience || mender->work_left <= 0 || editor->has_failed)
            return failed;
    }
}

enum attempt repair_case(struct maker *maker, struct repair_request request) {
    struct gen_memory *memory = maker->memory;
    struct repair repair = {maker, request, .memory = &memory->limits};
    repair.mender = (struct mender){.editor = {.plan = maker->plan,
                                               .tokens = maker_tokens(maker),
                                               .words = &memory->words,
                                               .index = &memory->limits.index,
                                               .random = {request.seed},
                                               .error = maker->error,
                                               .kept_token = request.kept_token,
                                               .edges_ascend = maker_edges_ascend(maker)},
                                    .seen = &memory->used_words,
                                    .repeats = &memory->repeats};
    if (!case_index_read(&memory->limits.index, maker->conditions->format, &maker->tokens,
                         maker->error))
        return ATTEMPT_FAILED;
    maker->obstacle = sweep(&repair);
    if (maker->obstacle != NULL) {
        if (!start_editor(&repair))
            return ATTEMPT_FAILED;
        maker->obstacle = sweep_until_valid(&repair);
        maker->repair_work_done = maker->repair_work - repair.mender.work_left;
        maker->tokens.words = memory->words.data;
    }
    if (repair.mender.editor.has_failed)
        return ATTEMPT_FAILED;
    return maker->obstacle == NULL ? ATTEMPT_MADE : ATTEMPT_DEAD_END;
}
