#include <inttypes.h>
#include <string.h>

#include "engine/evaluation.h"
#include "format/describe.h"

#define MAX_VERDICTS 2000000000 /* for one range of numbers */

/* A few numbers can call for any amount of output, so a unit does not hold more than this. */
static const size_t MOST_HELD_TEXT = 16 * MIB;

/* ---- Heaps ---- */

static bool find_range(struct evaluation *evaluation, spg_case *game_case, spg_error *error) {
    const struct binding *binding = &evaluation->run->problem->binding;
    const int64_t *values = evaluation->memory->reader.fast.values;
    int128 first = 0;
    int128 last = 0;
    if (!expression_value(&binding->first, values, &first) ||
        !expression_value(&binding->last, values, &last) || first != (int64_t)first ||
        last != (int64_t)last || last - first >= MAX_VERDICTS) {
        error_set(error, SPG_BAD_INPUT, "found the range %s..%s", binding->first.text,
                  binding->last.text);
        describe_values(&evaluation->run->problem->format,
                        binding->first.fields | binding->last.fields, values, error);
        error_append(error, ", expected at most %d numbers", MAX_VERDICTS);
        return false;
    }
    const bool is_empty = first > last; /* its ends are then no heaps, and may be anything */
    const int64_t ends[] = {is_empty ? 1 : (int64_t)first, is_empty ? 0 : (int64_t)last};
    game_case->heaps = arena_copy(&evaluation->memory->reader.arena, ends, sizeof ends, error);
    game_case->heap_count = COUNT_OF(ends);
    return game_case->heaps != NULL;
}

/* Field after field, or with `on each`, line after line. */
static bool copy_heaps(struct evaluation *evaluation, spg_case *game_case, spg_error *error) {
    const struct binding *binding = &evaluation->run->problem->binding;
    const spg_values *fields = evaluation->memory->reader.record.fields;
    size_t count = 0;
    for (unsigned i = 0; i < binding->field_count; i++)
        count += fields[binding->fields[i]].count;
    int64_t *heaps = arena_reserve(&evaluation->memory->reader.arena, count, sizeof *heaps, error);
    if (heaps == NULL)
        return false;
    const bool by_line = binding->verdicts_for == VERDICT_FOR_LINE;
    const size_t stride = by_line ? binding->field_count : 1;
    for (size_t i = 0, start = 0; i < binding->field_count; i++) {
        spg_values values = fields[binding->fields[i]];
        assert(!by_line || values.count * stride == count);
        for (size_t k = 0; k < values.count; k++)
            heaps[start + k * stride] = values.at[k];
        start += by_line ? 1 : values.count;
    }
    game_case->heaps = heaps;
    game_case->heap_count = count;
    return true;
}

/* Only `start_case` and `emit` can see all the lines as one array. */
static bool join_lines(struct evaluation *evaluation, spg_case *game_case, spg_error *error) {
    size_t line_count = 0;
    const spg_values *lines = record_lines(&evaluation->memory->reader.record, &line_count);
    game_case->heaps = NULL;
    game_case->heap_count = 0;
    if (evaluation->run->problem->game->start_case == NULL &&
        evaluation->run->detail != DETAIL_TREES)
        return true;
    for (size_t i = 0; i < line_count; i++)
        game_case->heap_count += lines[i].count;
    int64_t *to =
        arena_reserve(&evaluation->memory->reader.arena, game_case->heap_count, sizeof *to, error);
    game_case->heaps = to;
    for (size_t i = 0; to != NULL && i < line_count; i++)
        to = mempcpy(to, lines[i].at, lines[i].count * sizeof *to);
    return to != NULL;
}

bool play_find_heaps(struct evaluation *evaluation, spg_case *game_case, spg_error *error) {
    const struct binding *binding = &evaluation->run->problem->binding;
    const struct record *record = &evaluation->memory->reader.record;
    if (binding->verdicts_for == VERDICT_FOR_NUMBER)
        return find_range(evaluation, game_case, error);
    if (evaluation->reader.request.lines_of != NO_FIELD)
        return join_lines(evaluation, game_case, error);
    unsigned field = binding->fields[0];
    if (binding->field_count > 1 || (record_holds_copy(record, field) && !evaluation->needs.alone))
        return copy_heaps(evaluation, game_case, error);
    game_case->heaps = record->fields[field].at;
    game_case->heap_count = record->fields[field].count;
    return true;
}

/* ---- Verdicts ---- */

/* A game on a tree or a polygon knows only the labels of sprague.h. */
static void relabel_moves(const struct problem *problem, spg_verdict *verdicts, size_t count) {
    spg_shape shape = problem->game->shape;
    uint64_t shift = (uint64_t)problem->format.base - (shape != SPG_POLYGON);
    if (shift == 0 || shape == SPG_HEAPS || shape == SPG_FIELDS || problem->game->vertex_numbers)
        return;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < MIN(verdicts[i].move_length, COUNT_OF(verdicts[i].move)); k++)
            verdicts[i].move[k] += shift;
}

/* Fills in verdict or text `index` of the batch. Returns false if the game failed. */
static ALWAYS_INLINE bool decide(struct evaluation_memory *memory, const spg_game *game,
                                 const spg_case *game_case, size_t index) {
    if (UNLIKELY(game->write != NULL)) {
        size_t start = memory->context.printed.size;
        game->write(game_case);
        memory->texts[index].size = memory->context.printed.size - start;
        return !memory->context.failed;
    }
    spg_verdict *verdict = &memory->verdicts[index];
    game->decide(game_case, verdict);
    if (game->find_move != NULL && verdict->first_wins && !memory->context.failed)
        game->find_move(game_case, verdict);
    return !memory->context.failed;
}

/* A copy of the game, which can stay in registers. It finds moves only if they are wanted. */
static spg_game game_to_play(const struct evaluation *evaluation) {
    spg_game game = *evaluation->run->problem->game;
    if (!evaluation->needs.moves)
        game.find_move = NULL;
    return game;
}

static ALWAYS_INLINE bool start_case(const struct evaluation *evaluation, const spg_game *game,
                                     bool in_columns, size_t index) {
    struct evaluation_memory *memory = evaluation->memory;
    context_start_case(&memory->context,
                       in_columns ? &memory->columns.window : &memory->windows[index]);
    memory->context.columns = in_columns ? &memory->columns : NULL;
    memory->context.index = index;
    if (in_columns || !evaluation->needs.alone)
        memory->context.structures = &memory->cases[index];
    if (game->start_case == NULL)
        return true;
    spg_case *game_case = &memory->cases[index];
    game_case->state = evaluation->run->problem->prepared;
    game_case->state = game->start_case(game_case);
    return !memory->context.failed;
}

bool evaluation_bound_text(const struct evaluation *evaluation, spg_error *error) {
    return evaluation->unit == NULL || evaluation->unit->text->size < MOST_HELD_TEXT ||
           queue_write_now(evaluation->unit, error);
}

static const struct tokens *list_tokens(const struct evaluation *evaluation, size_t count) {
    struct evaluation_memory *memory = evaluation->memory;
    if (evaluation->in_columns) {
        const struct window all = memory->columns.window;
        const uint32_t *starts = memory->columns.starts;
        for (size_t i = 0; i < count; i++)
            memory->tokens[i] =
                (struct tokens){(const int64_t *)all.tokens + starts[i], starts[i + 1] - starts[i],
                                all.words, all.case_count};
    } else {
        for (const struct window *own = memory->windows; own < memory->windows + count; own++)
            memory->tokens[own - memory->windows] =
                (struct tokens){own->tokens, own->count, own->words, own->case_count};
    }
    return memory->tokens;
}

static bool emit(const struct evaluation *evaluation, struct batch batch, spg_error *error) {
    const struct run *run = evaluation->run;
    struct evaluation_memory *memory = evaluation->memory;
    batch.cases = memory->cases;
    batch.verdicts = memory->verdicts;
    batch.columns = evaluation->in_columns ? &memory->columns : NULL;
    batch.worker_index = evaluation->worker->index;
    if (evaluation->needs.verdicts && run->problem->game->write != NULL) {
        const char *text = memory->context.printed.size > 0 ? memory->context.printed.data : "";
        for (size_t i = 0; i < batch.verdict_count; text += memory->texts[i++].size)
            memory->texts[i].text = text;
        batch.texts = memory->texts;
        memory->context.printed.size = 0;
    } else if (evaluation->needs.verdicts) {
        relabel_moves(run->problem, memory->verdicts, batch.verdict_count);
    }
    if (run->wants_tokens)
        batch.tokens = list_tokens(evaluation, batch.count);
    if (run->emit == NULL)
        return true;
    return run->emit(run->emit_context, &batch, evaluation->text, error) &&
           evaluation_bound_text(evaluation, error);
}

/* Returns false if the positions have to be played one by one. */
static bool decide_together(const struct evaluation *evaluation, const spg_case *positions,
                            size_t count) {
    spg_verdict *verdicts = evaluation->memory->verdicts;
    if (evaluation->needs.decide_many != NULL && count > 1 &&
        evaluation->needs.decide_many(evaluation->run->problem->prepared, positions, count,
                                      verdicts))
        return true;
    memset(verdicts, 0, count * sizeof *verdicts);
    return false;
}

/* A verdict for each case. Returns how many it played. */
static size_t play_cases(struct evaluation *evaluation, size_t count) {
    struct evaluation_memory *memory = evaluation->memory;
    const spg_game game = game_to_play(evaluation);
    if (decide_together(evaluation, memory->cases, count))
        return count;
    const bool in_columns = evaluation->in_columns;
    const bool watches = evaluation->watches_each_case;
    size_t played = 0;
    while (played < count && start_case(evaluation, &game, in_columns, played) &&
           decide(memory, &game, &memory->cases[played], played)) {
        played++;
        if (watches && heavy_watch_look(&evaluation->watch))
            break;
    }
    return played;
}

/* ---- Several verdicts for a case ---- */

static uint64_t count_verdicts(const struct evaluation *evaluation, const spg_case *game_case) {
    const struct binding *binding = &evaluation->run->problem->binding;
    if (binding->verdicts_for == VERDICT_FOR_NUMBER)
        return game_case->heaps[0] > game_case->heaps[1]
                   ? 0
                   : (uint64_t)(game_case->heaps[1] - game_case->heaps[0]) + 1;
    size_t count = game_case->heap_count / binding->field_count;
    if (evaluation->reader.request.lines_of != NO_FIELD)
        record_lines(&evaluation->memory->reader.record, &count);
    return count;
}

/* Gives the memory the heaps of `count` verdicts, from number `first` on. `numbers` is room for
 * heaps that the input does not hold. */
static void find_positions(const struct evaluation *evaluation, uint64_t first, size_t count,
                           int64_t *numbers) {
    const struct binding *binding = &evaluation->run->problem->binding;
    struct evaluation_memory *memory = evaluation->memory;
    const int64_t *heaps = memory->cases->heaps;
    if (binding->verdicts_for == VERDICT_FOR_NUMBER) {
        for (size_t i = 0; i < count; i++) {
            numbers[i] = heaps[0] + (int64_t)(first + i);
            memory->heaps[i] = (spg_values){&numbers[i], 1};
        }
    } else if (evaluation->reader.request.lines_of != NO_FIELD) {
        const spg_values *lines = record_lines(&memory->reader.record, &(size_t){0});
        for (size_t i = 0; i < count; i++)
            memory->heaps[i] = lines[first + i];
    } else {
        for (size_t i = 0, width = binding->field_count; i < count; i++)
            memory->heaps[i] = (spg_values){heaps + (first + i) * width, width};
    }
    for (size_t i = 0; i < count; i++) {
        memory->positions[i].heaps = memory->heaps[i].at;
        memory->positions[i].heap_count = memory->heaps[i].count;
    }
}

/* Returns false with the context's failure, or with *error. */
static bool play_each(const struct evaluation *evaluation, uint64_t case_number, spg_error *error) {
    const spg_game game = game_to_play(evaluation);
    struct evaluation_memory *memory = evaluation->memory;
    if (!start_case(evaluation, &game, false, 0))
        return false;
    const uint64_t total = count_verdicts(evaluation, memory->cases);
    for (size_t i = 0; i < MIN(total, BATCH_CASES); i++)
        memory->positions[i] = memory->cases[0];
    int64_t numbers[BATCH_CASES];
    struct batch batch = {.first_case = case_number, .count = 1, .heaps = memory->heaps};
    do {
        batch.earlier_verdicts += batch.verdict_count;
        batch.verdict_count = MIN(total - batch.earlier_verdicts, BATCH_CASES);
        batch.case_goes_on = batch.earlier_verdicts + batch.verdict_count < total;
        find_positions(evaluation, batch.earlier_verdicts, batch.verdict_count, numbers);
        if (!decide_together(evaluation, memory->positions, batch.verdict_count))
            for (size_t i = 0; i < batch.verdict_count; i++)
                if (!decide(memory, &game, &memory->positions[i], i))
                    return false;
        if (!emit(evaluation, batch, error))
            return false;
    } while (batch.case_goes_on);
    return true;
}

bool play_batch(struct evaluation *evaluation, size_t count, uint64_t first_case, size_t *failed,
                spg_error *error) {
    struct spg_context *context = &evaluation->memory->context;
    const bool verdicts = evaluation->needs.verdicts;
    size_t played = 0;
    *failed = count;
    context->problem = evaluation->run->problem;
    context->case_number = first_case - 1;
    context->failed = false;
    context->printed.size = 0;
    if (verdicts && evaluation->run->problem->binding.verdicts_for != VERDICT_FOR_CASE) {
        size_t size = evaluation->text != NULL ? evaluation->text->size : 0;
        if (play_each(evaluation, first_case, error)) {
            evaluation->done++;
            return true;
        }
        if (!context->failed)
            return false;
        if (evaluation->text != NULL) /* a bad case gets no answer, unless that has gone out */
            evaluation->text->size = MIN(evaluation->text->size, size);
    } else {
        played = verdicts ? play_cases(evaluation, count) : count;
        struct batch batch = {.first_case = first_case, .count = played, .verdict_count = played};
        if (played > 0 && !emit(evaluation, batch, error))
            return false;
        evaluation->done += played;
        if (!context->failed)
            return true;
    }
    *failed = played;
    *error = context->error;
    return false;
}
