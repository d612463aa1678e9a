#include "gen/batch.h"

#include <string.h>

#include "engine/evaluate.h"
#include "format/write.h"
#include "gen/check.h"

enum { MOST_CASES = COLUMN_CASES, ENOUGH_TOKENS = COLUMN_TOKENS / 2 };

/* Cases as they are after a first attempt, which nearly always is the last. */
struct drafts {
    size_t count;
    uint32_t starts[MOST_CASES + 1]; /* among the tokens, and then the end */
    uint8_t winners[MOST_CASES];     /* that are wanted */
    bool is_wrong[MOST_CASES];
    bool has_winners;
    struct tokens all;
};

void batch_memory_free(struct batch_memory *memory) {
    gen_memory_free(&memory->cases);
    buffer_free(&memory->tokens);
    buffer_free(&memory->words);
    columns_free(&memory->columns);
    arena_free(&memory->arena);
}

static void trade_words(struct batch_memory *memory) {
    const struct buffer words = memory->words;
    memory->words = memory->cases.words;
    memory->cases.words = words;
}

static bool make_free_drafts(struct batch_memory *memory, const struct plan *plan, uint64_t first,
                             size_t count, struct drafts *drafts, spg_error *error) {
    const uint32_t length = plan->request.problem->format.step_count;
    int64_t *tokens =
        (void *)buffer_reserve(&memory->tokens, count * length * sizeof *tokens, error);
    if (tokens == NULL)
        return false;
    gen_draft_free_values(plan, first, count, tokens);
    for (drafts->count = 0; drafts->count < count; drafts->count++)
        drafts->starts[drafts->count + 1] = (uint32_t)(drafts->count + 1) * length;
    drafts->all =
        (struct tokens){tokens, count * length, .case_count = (int64_t)plan->request.cases};
    return true;
}

/* Stops before a case that takes more than one attempt. The words of all lie in one buffer. */
static bool make_drafts(struct batch_memory *memory, const struct plan *plan, uint64_t first,
                        uint64_t end, struct drafts *drafts, spg_error *error) {
    bool ok = true;
    size_t tokens = 0;
    memory->tokens.size = memory->words.size = 0;
    drafts->count = 0;
    drafts->has_winners = false;
    memset(drafts->is_wrong, false, sizeof drafts->is_wrong);
    if (plan->has_free_values)
        return make_free_drafts(memory, plan, first, MIN(end - first, MOST_CASES), drafts, error);
    trade_words(memory);
    while (ok && drafts->count < MIN(end - first, MOST_CASES) && tokens < ENOUGH_TOKENS) {
        enum gen_winner winner = GEN_WINNER_ANY;
        if (!gen_draft_case(&memory->cases, plan, first + drafts->count, &drafts->all, &winner))
            break;
        ok = buffer_append(&memory->tokens, drafts->all.numbers,
                           drafts->all.count * sizeof(int64_t), error);
        tokens += drafts->all.count;
        drafts->has_winners |= winner != GEN_WINNER_ANY;
        drafts->winners[drafts->count] = (uint8_t)winner;
        drafts->starts[++drafts->count] = (uint32_t)tokens;
    }
    trade_words(memory);
    drafts->all.numbers = (const int64_t *)(void *)memory->tokens.data;
    drafts->all.count = tokens;
    drafts->all.words = memory->words.data;
    return ok;
}

static bool compare_winners(void *context, const struct batch *batch, struct buffer *text,
                            spg_error *error) {
    (void)text;
    (void)error;
    struct drafts *drafts = context;
    for (size_t i = 0; i < batch->count; i++) {
        const size_t index = batch->first_case - 1 + i;
        drafts->is_wrong[index] = drafts->winners[index] != GEN_WINNER_ANY &&
                                  drafts->winners[index] != check_winner_of(&batch->verdicts[i]);
    }
    return true;
}

static bool drafts_are_valid(struct unit *unit, const struct plan *plan, struct drafts *drafts) {
    const struct run run = {.problem = plan->request.problem,
                            .limits = plan->analysis->conditions.limits,
                            .many_tests = true,
                            .detail = drafts->has_winners ? DETAIL_VERDICTS : DETAIL_CASES,
                            .emit = drafts->has_winners ? compare_winners : NULL,
                            .emit_context = drafts};
    const struct case_span span = {.window = window_of(&drafts->all),
                                   .count = drafts->count,
                                   .first_case = 1,
                                   .starts = drafts->starts};
    return evaluate_span(unit, &run, &span, &(struct position){0}, &(spg_error){0});
}

/* Fails only for lack of memory. */
static bool read_columns(struct batch_memory *memory, const struct format *format,
                         const struct drafts *drafts, spg_error *error) {
    const struct window window = window_of(&drafts->all);
    arena_reset(&memory->arena);
    return columns_start(&memory->columns,
                         &(struct column_request){format, .wants_line_ends = true}, error) &&
           columns_read(&memory->columns, &window, (struct places){.listed = drafts->starts},
                        drafts->count, &memory->arena, error);
}

/* Writes `count` cases. One that has no valid draft, or a wrong one, is made again with every
 * check. */
static bool write_batch(struct unit *unit, struct batch_memory *memory, const struct plan *plan,
                        const struct drafts *drafts, uint64_t first, size_t count,
                        spg_error *error) {
    const struct format *format = &plan->request.problem->format;
    if (first > 0 && drafts->count > 1 && drafts->all.count <= COLUMN_TOKENS &&
        memchr(drafts->is_wrong, true, drafts->count) == NULL) {
        if (!read_columns(memory, format, drafts, error))
            return false;
        if (format_can_write_columns(&memory->columns))
            return format_write_columns(&memory->columns, drafts->count, unit->text, NULL, error);
    }
    for (size_t i = 0; i < count; i++) {
        struct planned_case made = {.tokens = drafts->all};
        if (i < drafts->count && !drafts->is_wrong[i]) {
            made.tokens.numbers += drafts->starts[i];
            made.tokens.count = drafts->starts[i + 1] - drafts->starts[i];
        } else if (!gen_planned_case(unit->worker, &memory->cases, plan, first + i, &made, error)) {
            return false;
        }
        if (!format_write_case(format, &made.tokens, first + i == 0, unit->text, error))
            return false;
    }
    return true;
}

bool gen_write_cases(struct unit *unit, struct batch_memory *memory, const struct plan *plan,
                     uint64_t first, uint64_t end, spg_error *error) {
    struct drafts drafts = {0};
    size_t undrafted = 1; /* how many cases to make one by one if the next drafts fail */
    while (first < end) {
        if (!make_drafts(memory, plan, first, end - first > 1 ? end : first, &drafts, error))
            return false;
        size_t count = drafts.count;
        if (count > 0 && drafts_are_valid(unit, plan, &drafts)) {
            undrafted = 1;
        } else {
            count = MIN(MAX(count, undrafted), end - first);
            undrafted *= 2;
            drafts.count = 0;
        }
        if (!write_batch(unit, memory, plan, &drafts, first, count, error))
            return false;
        first += count;
    }
    return true;
}
