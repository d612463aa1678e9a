#include "gen/case.h"

#include "gen/check.h"
#include "gen/repair/repair.h"
#include "gen/winners/search.h"

enum {
    /* Drawing gives way to the repair after so many attempts, or tokens that they have wasted, or
     * gaps between allowed values. The repair then has as many attempts. */
    MAX_DEAD_ENDS = 96,
    MAX_WASTED_TOKENS = 1 << 22,
    FEW_GAPS = 256,
    MANY_GAPS = 1 << 17 /* for the first cases of an input */
};

/* Keeps the streams of the fields apart from those of plan_random. */
static const uint64_t FIELD_STREAMS = 0x6669656c64730001;

void gen_memory_free(struct gen_memory *memory) {
    buffer_free(&memory->tokens);
    buffer_free(&memory->words);
    for (size_t f = 0; f < MAX_FIELDS; f++)
        region_free(&memory->drafts[f]);
    key_set_free(&memory->used_words);
    structure_memory_free(&memory->structure);
    limit_memory_free(&memory->limits);
    region_free(&memory->changed_at);
    buffer_free(&memory->repeats);
    buffer_free(&memory->heap_runs);
    region_free(&memory->odd_depth);
    buffer_free(&memory->winners);
    buffer_free(&memory->saved_tokens);
    key_set_free(&memory->tried);
}

/* With a byte before it, no word's span is a small number, such as a closing line's. */
bool tokens_append(const struct format *format, const struct tokens *tokens, struct buffer *numbers,
                   struct buffer *words, spg_error *error) {
    if (!buffer_append(numbers, tokens->numbers, tokens->count * sizeof(int64_t), error))
        return false;
    if (!format->has_words)
        return true;
    int64_t *copy = (int64_t *)(void *)(numbers->data + numbers->size) - tokens->count;
    const size_t origin = words->size;
    const struct window window = window_of(tokens);
    struct walker walker;
    walker_init(&walker, format, tokens->case_count);
    for (struct item item; walker_next(&walker, &window, &item) == WALK_ITEM;)
        for (size_t i = 0; i < item_length(&item); i++) {
            const size_t column = i % item.width;
            if (column < item_labels(&item) || !step_reads_word(format, item_column(&item, column)))
                continue;
            const int64_t span = copy[item.start + i];
            copy[item.start + i] = span_make(words->size + 1 - origin, span_length(span));
            if (!buffer_append(words, " ", 1, error) ||
                !buffer_append(words, tokens->words + span_offset(span), span_length(span), error))
                return false;
        }
    return true;
}

/* The attempts at one case. */
struct attempts {
    struct maker *maker;
    uint64_t index;
    struct random design_stream; /* goes on through all of them */
    struct random at_structure;  /* where it stood after the present design was drawn */
    struct random seeds;
    unsigned dead_ends;
    size_t wasted_tokens;
};

static void redraw_design(struct attempts *attempts) {
    struct maker *maker = attempts->maker;
    maker->design =
        plan_draw(maker->plan, attempts->index, maker->failed_attempts, &attempts->design_stream);
    attempts->at_structure = attempts->design_stream;
    maker->other_seed = random_next(&attempts->seeds);
}

static void redraw_all(struct attempts *attempts) {
    struct maker *maker = attempts->maker;
    redraw_design(attempts);
    for (unsigned f = 0; f < maker->plan->request.problem->format.field_count; f++)
        maker->seeds[f] = random_next(&attempts->seeds);
}

/* After the wrong player has won, each field in turn is drawn again, and the rest stays as it is.
 * For n, that means the design and the structures. */
static void redraw_one_field(struct attempts *attempts, uint64_t turn) {
    struct maker *maker = attempts->maker;
    const struct analysis *analysis = maker->plan->analysis;
    const struct format *format = analysis->conditions.format;
    unsigned field = (unsigned)(turn % (format->field_count + 1));
    if (analysis->is_plain || field == format->field_count || field == format->count_field ||
        field == analysis->conditions.n_field)
        redraw_design(attempts);
    else
        attempts->design_stream = attempts->at_structure;
    if (field < format->field_count)
        maker->seeds[field] = random_next(&attempts->seeds);
}

static enum attempt draw_and_repair(struct maker *maker) {
    enum attempt attempt = maker_make(maker);
    if (attempt != ATTEMPT_MADE ||
        (maker->conditions->repaired_fields == 0 && !maker->leaves_more_to_repair))
        return attempt;
    attempt =
        repair_case(maker, (struct repair_request){~maker->other_seed, .kept_token = NO_TOKEN});
    return attempt == ATTEMPT_MADE && maker_looks_closing(maker) ? ATTEMPT_DEAD_END : attempt;
}

/* A case that was built for its winner is played in the same pass that validates it. */
static enum attempt make_checked(struct worker *worker, struct maker *maker) {
    enum attempt attempt = draw_and_repair(maker);
    if (maker->is_too_large) {
        plan_refuse_as_too_large(maker->plan, maker->error);
        return ATTEMPT_FAILED;
    }
    if (attempt != ATTEMPT_MADE)
        return attempt;
    attempt = maker->is_aimed ? check_winners(worker, maker, true) : check_limits(worker, maker);
    maker->has_failed_check |= attempt == ATTEMPT_DEAD_END;
    return attempt;
}

static bool gives_up_largest(const struct maker *maker) {
    const struct conditions *conditions = maker->conditions;
    return maker->plan->request.sizes == GEN_SIZES_LARGEST &&
           (conditions->sizes != 0 || conditions->format->size_field != NO_FIELD) &&
           plan_near_end(maker->plan, (struct interval){0, 1}, maker->failed_attempts).low == 0;
}

/* Returns false if there has been enough of them. */
static bool prepare_next_attempt(struct attempts *attempts) {
    struct maker *maker = attempts->maker;
    attempts->wasted_tokens += maker_token_count(maker);
    maker->failed_attempts++;
    if (++attempts->dead_ends == MAX_DEAD_ENDS ||
        (!maker->leaves_more_to_repair && gives_up_largest(maker)) ||
        attempts->wasted_tokens > MAX_WASTED_TOKENS || maker->gaps_left < 0) {
        if (maker->leaves_more_to_repair)
            return false;
        maker->leaves_more_to_repair = true;
        maker->gaps_left = 0;
        attempts->wasted_tokens = attempts->dead_ends = maker->failed_attempts = 0;
    }
    redraw_all(attempts);
    return maker->repair_work_done <= maker->repair_work;
}

/* Fails with SPG_BAD_REQUEST after too many dead ends. */
static bool make_valid(struct worker *worker, struct attempts *attempts) {
    struct maker *maker = attempts->maker;
    enum attempt attempt = ATTEMPT_MADE;
    do
        attempt = make_checked(worker, maker);
    while (attempt == ATTEMPT_DEAD_END && prepare_next_attempt(attempts));
    if (attempt != ATTEMPT_DEAD_END)
        return attempt == ATTEMPT_MADE;
    const spg_error last = *maker->error;
    plan_refuse(maker->plan->analysis, &maker->plan->request,
                "none was found within the problem's limits", maker->error);
    if (maker->obstacle != NULL)
        error_append(maker->error, "; the last attempt failed at '%s'", maker->obstacle);
    else if (maker->has_failed_check)
        error_append(maker->error, "; in the last attempt, %s", last.message);
    return false;
}

static bool refuse_winner(const struct winner_search *search) {
    const struct maker *maker = search->maker;
    const struct plan *plan = maker->plan;
    struct gen_request request = plan->request;
    request.winner = maker->design.winner;
    const spg_error refusal = *maker->error;
    return plan_refuse(
        plan->analysis, &request,
        search->is_refused
            ? refusal.message
            : "a search found none; another size or shape may have one, if the game allows it",
        maker->error);
}

static bool make_with_winner(struct worker *worker, struct attempts *attempts) {
    struct maker *maker = attempts->maker;
    const struct plan *plan = maker->plan;
    struct winner_search search = winner_search_start(worker, maker, random_next(&attempts->seeds));
    for (;;) {
        if (!make_valid(worker, attempts))
            return false;
        if (maker->design.winner == GEN_WINNER_ANY ||
            (maker->is_aimed && winner_search_has_won(&search)))
            return true;
        maker->has_failed_check |= maker->is_aimed;
        enum attempt attempt = winner_search_try(&search);
        bool is_over = winner_search_is_over(&search);
        if (attempt == ATTEMPT_MADE ||
            (attempt == ATTEMPT_DEAD_END && is_over && plan->winner_is_optional))
            attempt = maker->heaps != 0 ? check_limits(worker, maker) : ATTEMPT_MADE;
        if (attempt != ATTEMPT_DEAD_END)
            return attempt == ATTEMPT_MADE;
        if (is_over)
            return refuse_winner(&search);
        maker->failed_attempts += !plan->winner_is_optional && !plan->analysis->is_plain;
        redraw_one_field(attempts, search.candidates - 1);
    }
}

/* The maker is too large to zero for each small case. */
static void start(struct attempts *attempts, struct maker *maker, struct gen_memory *memory,
                  const struct plan *plan, uint64_t index, spg_error *error) {
    *attempts =
        (struct attempts){.maker = maker,
                          .index = index,
                          .design_stream = plan_random(plan, index),
                          .seeds = random_stream(plan->request.seed ^ FIELD_STREAMS, index)};
    maker->plan = plan;
    maker->memory = memory;
    maker->random = &attempts->design_stream;
    maker->failed_attempts = 0;
    maker->has_failed_check = maker->leaves_more_to_repair = false;
    maker->gaps_left =
        FEW_GAPS +
        (plan->extras.room == NULL && index < MANY_GAPS ? MANY_GAPS / (1 + (int64_t)index) : 0);
    maker->repair_work = maker->repair_work_done = 0;
    maker->earlier_words = 0;
    maker->listing = NULL;
    maker->error = error;
    redraw_all(attempts);
}

bool gen_draft_case(struct gen_memory *memory, const struct plan *plan, uint64_t index,
                    struct tokens *draft, enum gen_winner *winner) {
    struct maker maker;
    struct attempts attempts;
    spg_error ignored;
    start(&attempts, &maker, memory, plan, index, &ignored);
    maker.earlier_words = memory->words.size;
    *winner = maker.design.winner;
    bool is_played = *winner != GEN_WINNER_ANY;
    if ((is_played &&
         (plan->aim == NULL || plan->request.problem->binding.verdicts_for != VERDICT_FOR_CASE)) ||
        draw_and_repair(&maker) != ATTEMPT_MADE)
        return false;
    *draft = maker.tokens;
    if (!is_played || maker.is_aimed)
        return true;
    struct winner_search search = winner_search_start(NULL, &maker, random_next(&attempts.seeds));
    return winner_search_guess(&search);
}

void gen_draft_free_values(const struct plan *plan, uint64_t first, size_t count, int64_t *tokens) {
    const struct format *format = &plan->request.problem->format;
    const uint64_t seed = plan->request.seed ^ FIELD_STREAMS;
    const size_t length = format->step_count;
    for (size_t step = 0; step < length; step++) {
        const unsigned field = format->steps[step].field;
        for (size_t i = 0; i < count; i++) {
            struct random seeds = random_stream(seed, first + i);
            random_skip(&seeds, 1 + field); /* as redraw_all takes them */
            tokens[i * length + step] = (int64_t)random_next(&seeds);
        }
        pattern_lone_numbers(plan->request.pattern,
                             interval_bounds(interval_prefer(plan->ranges[field], plan->window)),
                             tokens + step, count, length);
    }
}

static bool may_be_smaller(const struct maker *maker) {
    const struct plan *plan = maker->plan;
    const struct conditions *conditions = maker->conditions;
    if (!gives_up_largest(maker))
        return false;
    return conditions->sizes != field_bit(conditions->n_field) || conditions->n_field == NO_FIELD ||
           maker->design.n < plan->n[maker->design.winner].high;
}

bool gen_planned_case(struct worker *worker, struct gen_memory *memory, const struct plan *plan,
                      uint64_t index, struct planned_case *made, spg_error *error) {
    struct maker maker;
    struct attempts attempts;
    start(&attempts, &maker, memory, plan, index, error);
    if (!make_with_winner(worker, &attempts))
        return false;
    memory->has_made_smaller |= may_be_smaller(&maker);
    made->tokens = maker.tokens;
    made->n = maker.design.n;
    for (unsigned s = 0; made->added != NULL && s < plan->analysis->conditions.sum_count; s++)
        made->added[s] = plan->room[s] - maker.room[s];
    return true;
}

bool gen_repair(struct worker *worker, struct gen_memory *memory, const struct plan *plan,
                const struct tokens *edited, size_t kept_token, uint64_t seed,
                struct tokens *repaired, spg_error *error) {
    struct maker maker = {
        .plan = plan, .memory = memory, .conditions = &plan->analysis->conditions, .error = error};
    memory->tokens.size = memory->words.size = 0;
    if (!tokens_append(maker.conditions->format, edited, &memory->tokens, &memory->words, error))
        return false;
    maker.tokens = (struct tokens){maker_tokens(&maker), edited->count, memory->words.data,
                                   edited->case_count};
    enum attempt attempt =
        repair_case(&maker, (struct repair_request){seed, kept_token, .is_gentle = true});
    if (attempt == ATTEMPT_MADE && !maker_looks_closing(&maker))
        attempt = check_limits(worker, &maker);
    if (maker.obstacle != NULL && attempt != ATTEMPT_FAILED)
        return error_set(error, SPG_BAD_REQUEST, "cannot change the case to meet '%s'",
                         maker.obstacle);
    if (attempt == ATTEMPT_DEAD_END)
        error->status = SPG_BAD_REQUEST;
    *repaired = maker.tokens;
    return attempt == ATTEMPT_MADE;
}

bool gen_tokens(struct worker *worker, struct gen_memory *memory, const struct gen_request *request,
                struct tokens *made, spg_error *error) {
    struct analysis analysis;
    struct plan plan;
    struct planned_case planned = {0};
    bool ok = analysis_for_request(&analysis, request, error) &&
              plan_make(&plan, &analysis, request, NULL, error) &&
              gen_planned_case(worker, memory, &plan, 0, &planned, error);
    *made = planned.tokens;
    analysis_free(&analysis);
    return ok;
}
