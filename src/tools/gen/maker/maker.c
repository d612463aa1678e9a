#include "gen/maker/maker.h"

#include <assert.h>
#include <string.h>

#include "gen/maker/listing.h"
#include "scan/scan.h"

/* A row that comes to a dead end is made again, as long as such rows are the exception. */
enum { MAX_ROW_RETRIES = 32, FIRST_RETRIES = 128, RETRIES_PER_ROW = 4 };

int64_t *maker_add_tokens(struct maker *maker, size_t count) {
    struct buffer *tokens = &maker->memory->tokens;
    size_t size = count * sizeof(int64_t);
    if (buffer_reserve(tokens, size, maker->error) == NULL)
        return NULL;
    tokens->size += size;
    return maker_tokens(maker) + maker_token_count(maker) - count;
}

struct lookahead maker_lookahead(struct maker *maker, unsigned from, unsigned inside) {
    const struct format *format = maker->conditions->format;
    const struct frame *frame = maker_frame(maker);
    return (struct lookahead){
        .conditions = maker->conditions,
        .ranges = maker->ranges,
        .room = maker->room,
        .from = from,
        .to = frame != NULL ? format->steps[frame->step].link : format->step_count - 1,
        .inside = inside,
        .finished = maker->finished,
        .arrays = maker->arrays,
        .tokens = maker_tokens(maker),
        .ignored =
            maker->listing == NULL ? maker->conditions->waits[maker->leaves_more_to_repair] : NULL,
        .gaps_left =
            maker->leaves_more_to_repair || maker->listing != NULL ? NULL : &maker->gaps_left,
        .obstacle = &maker->obstacle};
}

static bool rest_is_possible(struct maker *maker, unsigned from, unsigned inside) {
    struct lookahead lookahead = maker_lookahead(maker, from, inside);
    return lookahead_allows(&lookahead, NO_FIELD, NULL);
}

/* ---- Closing lines ---- */

static bool token_is(const struct maker *maker, int64_t token, int64_t number) {
    const struct buffer *words = &maker->memory->words;
    if (token == number)
        return true;
    int64_t value = 0;
    return maker->conditions->format->has_words && span_length(token) > 0 &&
           span_offset(token) + span_length(token) <= words->size &&
           scan_span_number(words->data, token, &value) && value == number;
}

/* Whether a reader could take the tokens from `start` on for the closing line. */
static bool looks_closing(struct maker *maker, const struct closing_line *closing, size_t start) {
    if (closing->length == 0)
        return false;
    for (size_t i = 0; i < closing->length && start + i < maker_token_count(maker); i++)
        if (!token_is(maker, maker_tokens(maker)[start + i], closing->numbers[i]))
            return false;
    maker->obstacle = "only the closing line starts with its numbers";
    return true;
}

/* ---- Rows ---- */

static void reset_fields(struct maker *maker, field_set fields) {
    for (field_set rest = fields; rest != 0; rest &= rest - 1)
        maker->ranges[__builtin_ctzll(rest)] = maker->plan->ranges[__builtin_ctzll(rest)];
    maker->finished &= ~fields;
    maker->settled &= ~fields;
}

static unsigned preferred_choice(struct maker *maker, const struct frame *frame, unsigned count) {
    struct pattern *pattern = &maker->others;
    if (maker->listing != NULL)
        return (unsigned)listing_choose(maker->listing, (struct interval){0, count - 1});
    if (frame->retries > 0)
        return random_below(&pattern->random, count);
    unsigned rising = (unsigned)((uint64_t)frame->row * count / frame->rows);
    switch (pattern->kind) {
    case GEN_PATTERN_EQUAL:
        return (unsigned)random_scale(pattern->shared, count);
    case GEN_PATTERN_SORTED:
        return rising;
    case GEN_PATTERN_REVERSED:
        return count - 1 - rising;
    default:
        return random_below(&pattern->random, count);
    }
}

/* Moves *step from the group's first choice to one that is possible. */
static enum attempt choose(struct maker *maker, const struct frame *frame, unsigned *step) {
    const struct step *steps = maker->conditions->format->steps;
    unsigned choices[MAX_STEPS];
    unsigned count = 0;
    do
        choices[count++] = *step;
    while (steps[ *step = steps[*step].link].kind == STEP_CHOICE);
    unsigned preferred = preferred_choice(maker, frame, count);
    for (unsigned i = 0; i < (maker->listing != NULL ? 1 : count); i++) {
        *step = choices[(preferred + i) % count] + 1;
        if (rest_is_possible(maker, *step, *step))
            return ATTEMPT_MADE;
    }
    return ATTEMPT_DEAD_END;
}

static int64_t label_shift(const struct maker *maker, const struct step *structure) {
    return (int64_t)maker->conditions->format->base - step_form(structure)->first_label;
}

/* Starts the frame's next row, or leaves the frame after its last. Sets the next step. */
static enum attempt next_row(struct maker *maker, unsigned *step) {
    struct frame *frame = maker_frame(maker);
    const struct step *group = &maker->conditions->format->steps[frame->step];
    reset_fields(maker, frame->fields);
    if (frame->row == frame->rows) {
        maker->depth--;
        *step = group->link + 1;
        int64_t *closing = maker_add_tokens(maker, group->closing.length);
        if (closing == NULL)
            return ATTEMPT_FAILED;
        memcpy(closing, group->closing.numbers, group->closing.length * sizeof *closing);
        return ATTEMPT_MADE;
    }
    frame->row_start = maker_token_count(maker);
    frame->heap_runs = maker->memory->heap_runs.size;
    maker_hold_back_sums(maker, frame);
    *step = frame->step + 1;
    unsigned width = frame->labels != NULL ? STRUCTURE_FORMS[group->structure].labels : 0;
    int64_t *labels = maker_add_tokens(maker, width);
    if (labels == NULL)
        return ATTEMPT_FAILED;
    for (unsigned i = 0; i < width; i++)
        labels[i] = frame->labels[frame->row * width + i] + label_shift(maker, group);
    if (group[1].kind == STEP_CHOICE)
        return choose(maker, frame, step);
    if (group->closing.length > 0 && !rest_is_possible(maker, *step, *step))
        return ATTEMPT_DEAD_END;
    return maker_settle_row(maker);
}

static enum attempt end_row(struct maker *maker, unsigned *step) {
    struct frame *frame = maker_frame(maker);
    const struct step *group = &maker->conditions->format->steps[frame->step];
    if (looks_closing(maker, &group->closing, frame->row_start))
        return ATTEMPT_DEAD_END;
    maker_release_sums(maker, frame, false);
    frame->row++;
    frame->retries = 0;
    maker->retries_left += RETRIES_PER_ROW;
    maker->gaps_left += GAPS_PER_VALUE * __builtin_popcountll(frame->fields);
    return next_row(maker, step);
}

/* Takes back the row that came to a dead end. It is made again; or its group closes early; or the
 * row around the group is at a dead end too. */
static enum attempt retry_row(struct maker *maker, unsigned *step) {
    struct frame *frame = maker_frame(maker);
    maker_release_sums(maker, frame, true);
    maker->memory->tokens.size = frame->row_start * sizeof(int64_t);
    maker->memory->heap_runs.size = frame->heap_runs;
    if (frame->retries++ < MAX_ROW_RETRIES && maker->retries_left > 0) {
        maker->retries_left--;
    } else if (maker->conditions->format->steps[frame->step].closing.length > 0) {
        frame->rows = frame->row;
    } else {
        maker->depth--;
        return ATTEMPT_DEAD_END;
    }
    return next_row(maker, step);
}

/* ---- Groups and structures ---- */

static struct frame *push_frame(struct maker *maker, unsigned step, const uint32_t *labels) {
    const struct step *steps = maker->conditions->format->steps;
    assert(maker->depth < MAX_GROUP_DEPTH);
    struct frame *frame = &maker->frames[maker->depth++];
    frame->step = step;
    frame->labels = labels;
    frame->row = frame->retries = 0;
    frame->fields = frame->columns = frame->sums = 0;
    for (unsigned s = step + 1; s < steps[step].link; s++) {
        field_set bit = step_has_field(&steps[s]) ? field_bit(steps[s].field) : 0;
        frame->fields |= bit;
        if (steps[s].kind == STEP_VALUE && format_group_of(steps, s) == step)
            frame->columns |= bit;
    }
    maker_find_sums(maker, frame);
    return frame;
}

/* No limit counts the rows before a closing line, so there are about as many as n; fewer where the
 * group itself comes many times. */
static size_t rows_until_closing(struct maker *maker, struct frame *frame) {
    const struct gen_request *request = &maker->plan->request;
    size_t affordable = NESTED_UNTIL_ROWS;
    for (const struct frame *outer = maker->frames; outer < frame; outer++)
        affordable /= outer->rows;
    struct interval rows = {0,
                            MIN(MIN(MAX(request->max_n, 1), MAX_UNTIL_ROWS), MAX(affordable, 2))};
    if (maker->listing != NULL)
        return (size_t)listing_choose(maker->listing, (struct interval){0, maker->design.n});
    for (field_set rest = frame->columns & maker->conditions->limits->distinct; rest != 0;
         rest &= rest - 1) {
        unsigned field = (unsigned)__builtin_ctzll(rest);
        struct lookahead lookahead = maker_lookahead(maker, frame->step + 1, frame->step + 1);
        struct interval range = maker->ranges[field];
        if (lookahead_trim(&lookahead, field, &range))
            rows.high = MIN(rows.high, conditions_count_values(maker->conditions, field, range));
    }
    rows = plan_near_end(maker->plan, rows, maker->failed_attempts);
    frame->rows =
        (size_t)rows.low + random_up_to(&maker->others.random, (size_t)(rows.high - rows.low));
    for (bool fits = false; !fits && frame->rows > 0; frame->rows /= fits ? 1 : 2) {
        maker_hold_back_sums(maker, frame);
        fits = rest_is_possible(maker, frame->step + 1, frame->step + 1);
        maker_release_sums(maker, frame, true);
    }
    return frame->rows;
}

/* Where no value needs a check of its own, the table is filled column by column. */
static enum attempt fill_table(struct maker *maker, struct frame *frame) {
    const struct step *table = &maker->conditions->format->steps[frame->step];
    const size_t rows = frame->rows;
    const size_t width = table->width;
    const size_t labels = frame->labels != NULL ? STRUCTURE_FORMS[table->structure].labels : 0;
    const int64_t shift = label_shift(maker, table);
    int64_t *tokens = maker_add_tokens(maker, rows * width);
    if (tokens == NULL)
        return ATTEMPT_FAILED;
    if (labels == width)
        for (size_t i = 0; i < rows * width; i++)
            tokens[i] = frame->labels[i] + shift;
    const int64_t *columns[MAX_STEPS];
    for (size_t i = labels; i < width; i++) {
        const struct step *step = table + 1 + i - labels;
        columns[i] = step->kind == STEP_VALUE ? maker->columns[step->field].drafts : NULL;
    }
    for (size_t row = 0; labels < width && row < rows; row++, tokens += width) {
        for (size_t i = 0; i < labels; i++)
            tokens[i] = frame->labels[row * labels + i] + shift;
        for (size_t i = labels; i < width; i++)
            tokens[i] = columns[i] != NULL ? columns[i][row] : table[1 + i - labels].constant;
    }
    frame->row = rows;
    return ATTEMPT_MADE;
}

static enum attempt enter(struct maker *maker, unsigned *step) {
    const struct step *group = &maker->conditions->format->steps[*step];
    const uint32_t *labels = NULL;
    maker_charge(maker, *step, false);
    if (group->kind == STEP_STRUCTURE) {
        enum attempt attempt = maker_structure(maker, *step, &labels);
        if (attempt != ATTEMPT_MADE || STRUCTURE_FORMS[group->structure].on_one_line) {
            *step = group->link + 1;
            return attempt;
        }
    }
    struct frame *frame = push_frame(maker, *step, labels);
    frame->rows = scope_is_counted(group) ? (size_t)interval_of(&group->count, maker->ranges).low
                                          : rows_until_closing(maker, frame);
    enum attempt attempt = maker_draft_columns(maker);
    bool needs_checks =
        (frame->fields & (maker->conditions->checked_per_value | maker->heaps)) != 0 ||
        (frame->fields != 0 && maker->listing != NULL);
    if (attempt == ATTEMPT_MADE && group->width > 0 && !needs_checks)
        attempt = fill_table(maker, frame);
    if (attempt == ATTEMPT_MADE)
        return next_row(maker, step);
    maker->depth--;
    return attempt;
}

/* ---- The case ---- */

static enum attempt take_step(struct maker *maker, unsigned *step) {
    const struct step *taken = &maker->conditions->format->steps[*step];
    switch (taken->kind) {
    case STEP_VALUE:
        return maker_value(maker, (*step)++);
    case STEP_ARRAY:
        return maker_array(maker, (*step)++);
    case STEP_CONSTANT: {
        int64_t *token = maker_add_tokens(maker, 1);
        if (token == NULL)
            return ATTEMPT_FAILED;
        *token = taken->constant;
        ++*step;
        return ATTEMPT_MADE;
    }
    case STEP_GROUP:
    case STEP_STRUCTURE:
        return enter(maker, step);
    default: /* the end of the group, or of one of its choices */
        return end_row(maker, step);
    }
}

static void start_case(struct maker *maker) {
    enum { PATIENCE = 12 }; /* with the pattern that was asked for */
    const struct plan *plan = maker->plan;
    const struct conditions *conditions = &plan->analysis->conditions;
    const struct binding *binding = &conditions->problem->binding;
    const bool has_given_up = maker->failed_attempts >= PATIENCE;
    const bool has_cost_much = maker->repair_work_done > maker->repair_work / 16;
    enum gen_pattern pattern = has_given_up    ? GEN_PATTERN_MIXED
                               : has_cost_much ? GEN_PATTERN_UNIFORM
                                               : plan->request.pattern;
    const enum gen_pattern *patterns = has_given_up || has_cost_much ? NULL : plan->extras.patterns;
    maker->conditions = conditions;
    for (unsigned f = 0; f < conditions->format->field_count; f++) {
        maker->ranges[f] = plan->ranges[f];
        maker->columns[f].pattern = pattern_start(patterns != NULL ? patterns[f] : pattern,
                                                  (struct random){maker->seeds[f]});
        maker->columns[f].scope = NO_STEP;
        maker->columns[f].last_word = 0;
        maker->columns[f].word_group = maker->columns[f].full_lengths = 0;
    }
    for (unsigned s = 0; s < conditions->sum_count; s++)
        maker->room[s] = plan->room[s];
    maker->others = pattern_start(pattern, (struct random){maker->other_seed});
    maker->finished = maker->settled = maker->heaps = 0;
    for (unsigned i = 0; maker->design.winner != GEN_WINNER_ANY && i < binding->field_count; i++)
        maker->heaps |= field_bit(binding->fields[i]);
    maker->depth = maker->root = 0;
    maker->structure_count = maker->word_groups = maker->vertex_count = 0;
    maker->retries_left = FIRST_RETRIES;
    maker->root_token = SIZE_MAX;
    maker->is_aimed = maker->is_too_large = false;
    maker->obstacle = NULL;
    maker->memory->tokens.size = maker->memory->heap_runs.size = 0;
    maker->memory->words.size = maker->earlier_words;
    key_set_clear(&maker->memory->used_words);
}

/* Where few values of n are allowed, a design that was drawn without one gets the next. */
static void set_n(struct maker *maker) {
    const unsigned field = maker->conditions->n_field;
    int128 n = maker->design.n;
    struct lookahead lookahead = maker_lookahead(maker, 0, NO_STEP);
    if (maker->leaves_more_to_repair &&
        pick_nearest_allowed(&lookahead, field, maker->plan->n[maker->design.winner], &n))
        maker->design.n = (uint64_t)n;
    maker->ranges[field] = interval_point(maker->design.n);
}

enum attempt maker_make(struct maker *maker) {
    start_case(maker);
    const struct conditions *conditions = maker->conditions;
    const struct format *format = conditions->format;
    if (conditions->n_field != NO_FIELD)
        set_n(maker);
    if (maker->plan->n_may_fail && !rest_is_possible(maker, 0, NO_STEP))
        return ATTEMPT_DEAD_END;
    for (unsigned step = 0; step < format->step_count;) {
        enum attempt attempt = take_step(maker, &step);
        if (attempt != ATTEMPT_FAILED && maker->gaps_left < 0)
            return ATTEMPT_DEAD_END;
        while (attempt == ATTEMPT_DEAD_END && maker->depth > 0 && maker->listing == NULL)
            attempt = retry_row(maker, &step);
        if (attempt != ATTEMPT_MADE)
            return attempt;
    }
    maker->tokens =
        (struct tokens){maker_tokens(maker), maker_token_count(maker), maker->memory->words.data,
                        format->count_field != NO_FIELD ? (int64_t)maker->plan->request.cases : 1};
    return maker_looks_closing(maker) ? ATTEMPT_DEAD_END : ATTEMPT_MADE;
}

bool maker_looks_closing(struct maker *maker) {
    return looks_closing(maker, &maker->conditions->format->closing, 0);
}
