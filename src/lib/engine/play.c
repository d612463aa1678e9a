#include <string.h>

#include "engine/evaluation.h"

/* A few numbers can call for any amount of output, so a unit does not hold more than this. */
static const size_t MOST_HELD_TEXT = 16 * MIB;

/* Some of the cases in the memory, on their way to `emit`. */
struct round {
    struct evaluation *evaluation;
    size_t first; /* among the memory's cases */
    struct batch batch;
    uint16_t verdict_ends[BATCH_CASES];
    int64_t numbers[BATCH_CASES]; /* the heaps of a range, which the input does not hold */
};

/* ---- What to play next ---- */

/* With `on each`: as many whole cases as the verdicts have room for, or else a part of one. */
static void take_verdicts(struct round *round, size_t most_cases) {
    const struct batch_heaps *heaps = &round->evaluation->memory->heaps;
    const uint64_t *firsts = heaps->first_verdict + round->first;
    struct batch *batch = &round->batch;
    const uint64_t start = firsts[0] + batch->earlier_verdicts;
    size_t count = 1;
    round->verdict_ends[0] = (uint16_t)MIN(firsts[1] - start, BATCH_CASES);
    for (; count < most_cases && start == firsts[0] && firsts[count + 1] - start <= BATCH_CASES;
         count++)
        round->verdict_ends[count] = (uint16_t)(firsts[count + 1] - start);
    batch->count = count;
    batch->verdict_count = round->verdict_ends[count - 1];
    batch->verdict_ends = round->verdict_ends;
    batch->case_goes_on = firsts[1] - start > BATCH_CASES;
    if (round->evaluation->run->problem->binding.verdicts_for == VERDICT_FOR_LINE) {
        batch->heaps = heap_lists_after(heaps->of_verdicts, start);
        return;
    }
    batch->heaps = (struct heap_lists){round->numbers, .width = 1};
    for (size_t i = 0, verdict = 0; i < count; i++) {
        const int64_t least = heaps->of_cases.numbers[2 * (round->first + i)];
        for (const size_t end = round->verdict_ends[i]; verdict < end; verdict++)
            round->numbers[verdict] = least + (int64_t)(start + verdict - firsts[i]);
    }
}

static void take_cases(struct round *round, size_t most) {
    const struct evaluation *evaluation = round->evaluation;
    struct batch *batch = &round->batch;
    batch->cases = evaluation->memory->cases + round->first;
    batch->first_column = round->first;
    batch->count = batch->verdict_count = most;
    if (!evaluation->needs.heaps)
        return;
    if (evaluation->run->problem->binding.verdicts_for == VERDICT_FOR_CASE)
        batch->heaps = heap_lists_after(evaluation->memory->heaps.of_cases, round->first);
    else
        take_verdicts(round, most);
}

/* ---- Verdicts ---- */

static ALWAYS_INLINE void give_heaps(spg_case *game_case, spg_values heaps) {
    game_case->heaps = heaps.at;
    game_case->heap_count = heaps.count;
}

/* What the loop over the cases reads, in a copy that can stay in registers. */
struct player {
    struct evaluation *evaluation;
    struct evaluation_memory *memory;
    spg_game game;           /* it finds moves only if they are wanted */
    struct heap_lists heaps; /* of the round's cases */
    size_t first;
    uint64_t first_case;
    bool has_several; /* structures, or none in some cases */
};

static ALWAYS_INLINE struct player player_of(const struct round *round) {
    struct evaluation *evaluation = round->evaluation;
    const struct needs *needs = &evaluation->needs;
    struct player player = {evaluation,
                            evaluation->memory,
                            *evaluation->run->problem->game,
                            .first = round->first,
                            round->batch.first_case,
                            needs->structure != NULL && !needs->only_structure};
    if (needs->heaps)
        player.heaps = heap_lists_after(evaluation->memory->heaps.of_cases, round->first);
    if (!needs->moves)
        player.game.find_move = NULL;
    return player;
}

/* `index` counts within the round. Returns false if the game failed. */
static ALWAYS_INLINE bool start_case(const struct player *player, size_t index) {
    struct evaluation_memory *memory = player->memory;
    spg_case *game_case = &memory->cases[player->first + index];
    context_start_case(&memory->context, player->first_case + index, player->first + index);
    give_heaps(game_case, heap_list(player->heaps, index));
    memory->context.structures = game_case;
    if (UNLIKELY(player->has_several))
        batch_show_structures(player->evaluation, player->first + index);
    if (player->game.start_case == NULL)
        return true;
    game_case->state = player->evaluation->run->problem->prepared;
    game_case->state = player->game.start_case(game_case);
    if (player->has_several)
        batch_show_structures(player->evaluation, player->first + index);
    return !memory->context.failed;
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

/* A verdict for each case. Returns how many it played. */
static size_t play_cases(const struct round *round) {
    const struct player player = player_of(round);
    const spg_case *cases = round->batch.cases;
    const size_t count = round->batch.count;
    const bool watches = player.evaluation->watches_each_case;
    size_t played = 0;
    while (played < count && start_case(&player, played) &&
           decide(player.memory, &player.game, &cases[played], played)) {
        played++;
        if (UNLIKELY(watches) && heavy_watch_look(&player.evaluation->watch))
            break;
    }
    return played;
}

/* The same with `on each`. */
static size_t play_each(const struct round *round, bool is_started) {
    const struct player player = player_of(round);
    const struct batch batch = round->batch;
    for (size_t played = 0, i = 0; played < batch.count; played++) {
        if ((played > 0 && player.evaluation->watches_each_case &&
             heavy_watch_look(&player.evaluation->watch)) ||
            (!is_started && !start_case(&player, played)))
            return played;
        spg_case position = batch.cases[played];
        for (const size_t end = round->verdict_ends[played]; i < end; i++) {
            give_heaps(&position, heap_list(batch.heaps, i));
            if (!decide(player.memory, &player.game, &position, i))
                return played;
        }
    }
    return batch.count;
}

/* Returns how many cases it played: fewer if the game failed, or if they proved heavy. A case that
 * takes several rounds is started in the first, since the game may refuse it as a whole. */
static size_t play_round(const struct round *round) {
    const struct evaluation *evaluation = round->evaluation;
    const struct batch *batch = &round->batch;
    const bool is_part = batch->case_goes_on || batch->earlier_verdicts > 0;
    if (is_part && batch->earlier_verdicts == 0) {
        const struct player player = player_of(round);
        if (!start_case(&player, 0))
            return 0;
    }
    const struct positions positions = {batch->verdict_count, batch->heaps, batch->cases,
                                        batch->count, batch->verdict_ends};
    evaluation->memory->context.index = round->first;
    if (evaluation->needs.decide_many != NULL && positions.count > 1 &&
        evaluation->needs.decide_many(evaluation->run->problem->prepared, &positions,
                                      evaluation->memory->verdicts))
        return batch->count;
    memset(evaluation->memory->verdicts, 0, positions.count * sizeof(spg_verdict));
    return batch->verdict_ends != NULL ? play_each(round, is_part) : play_cases(round);
}

/* ---- Emitting ---- */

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

bool evaluation_bound_text(const struct evaluation *evaluation, spg_error *error) {
    return evaluation->unit == NULL || evaluation->unit->text->size < MOST_HELD_TEXT ||
           queue_write_now(evaluation->unit, error);
}

/* Emits the first `count` cases of the round. */
static bool emit(const struct round *round, size_t count, spg_error *error) {
    const struct evaluation *evaluation = round->evaluation;
    const struct run *run = evaluation->run;
    struct evaluation_memory *memory = evaluation->memory;
    struct batch batch = round->batch;
    batch.verdict_count = batch_verdict_end(&batch, count - 1);
    batch.count = count;
    if (evaluation->needs.verdicts && run->problem->game->write != NULL) {
        const char *text = memory->context.printed.size > 0 ? memory->context.printed.data : "";
        for (size_t i = 0; i < batch.verdict_count; text += memory->texts[i++].size)
            memory->texts[i].text = text;
        batch.texts = memory->texts;
        memory->context.printed.size = 0;
    } else if (evaluation->needs.verdicts) {
        relabel_moves(run->problem, memory->verdicts, batch.verdict_count);
    }
    if (run->emit == NULL)
        return true;
    return run->emit(run->emit_context, &batch, evaluation->text, error) &&
           evaluation_bound_text(evaluation, error);
}

bool play_batch(struct evaluation *evaluation, size_t count, uint64_t first_case, size_t *failed,
                spg_error *error) {
    struct spg_context *context = &evaluation->memory->context;
    struct buffer *text = evaluation->text;
    struct round round;
    round.evaluation = evaluation;
    round.batch = (struct batch){.worker_index = evaluation->worker->index,
                                 .verdicts = evaluation->memory->verdicts,
                                 .columns = &evaluation->memory->columns};
    context->problem = evaluation->run->problem;
    context->failed = false;
    context->printed.size = 0;
    *failed = count;
    struct batch *batch = &round.batch;
    size_t size_before_case = 0;
    for (round.first = 0; round.first < count && !context->failed;) {
        if (batch->earlier_verdicts == 0 && text != NULL)
            size_before_case = text->size;
        batch->first_case = first_case + round.first;
        take_cases(&round, count - round.first);
        const size_t played = evaluation->needs.verdicts ? play_round(&round) : batch->count;
        if (played > 0 && !emit(&round, played, error))
            return false;
        if (played == 0 && text != NULL) /* a bad case gets no answer, unless that has gone out */
            text->size = MIN(text->size, size_before_case);
        batch->earlier_verdicts += batch->verdict_count;
        if (played > 0 && batch->case_goes_on)
            continue;
        batch->earlier_verdicts = 0;
        round.first += played;
        evaluation->done += played;
        if (evaluation->watches_each_case && heavy_watch_look(&evaluation->watch))
            break;
    }
    if (!context->failed)
        return true;
    *failed = round.first;
    *error = context->error;
    return false;
}
