#include "explain/explain.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/answers.h"
#include "engine/evaluate.h"
#include "explain/replies.h"
#include "format/record.h"
#include "games/games.h"
#include "gen/case.h"
#include "per_game/per_game.h"

struct explainer {
    struct explained explained; /* its position is set only while the case is being played */
    uint64_t case_number;
    uint64_t case_count;
    uint64_t verdict_number;
    uint64_t verdict_count;

    struct answers *answers;
    struct worker *worker;
    struct tokens tokens; /* in the next two */
    struct buffer numbers;
    struct buffer words;
    struct record record;
    struct buffer answer; /* what `solve` prints for the verdict, without the last newline */
    bool (*write)(const struct explainer *explainer, struct buffer *text, spg_error *error);
};

static bool is_one_of_several(const struct explainer *explainer) {
    return explainer->explained.problem->binding.verdicts_for != VERDICT_FOR_CASE;
}

/* ---- Words ---- */

static void print_structure(struct printer *printer, const struct table *structure) {
    static const char *const NAMES[STRUCTURE_KINDS] = {
        [STRUCTURE_TREE] = "tree",   [STRUCTURE_PARENTS] = "tree",    [STRUCTURE_FOREST] = "forest",
        [STRUCTURE_GRAPH] = "graph", [STRUCTURE_DIGRAPH] = "digraph", [STRUCTURE_DAG] = "DAG"};
    enum structure_kind kind = structure->step->structure;
    if (!STRUCTURE_FORMS[kind].has_edges) {
        PRINT(printer, "%u corners", structure->n);
        return;
    }
    PRINT(printer, "a %s with %u %s", NAMES[kind], structure->n,
          structure->n == 1 ? "vertex" : "vertices");
    if (STRUCTURE_FORMS[kind].counts_rows)
        PRINT(printer, " and %zu edge%s", structure->row_count, plural(structure->row_count));
}

static void print_heading(struct printer *printer, const struct explainer *explainer) {
    const struct problem *problem = explainer->explained.problem;
    const struct record *record = &explainer->record;
    size_t heaps = explainer->explained.position->heap_count;
    PRINT(printer, "Case     %" PRIu64 " of %" PRIu64, explainer->case_number,
          explainer->case_count);
    if (is_one_of_several(explainer))
        PRINT(printer, ", verdict %" PRIu64 " of %" PRIu64, explainer->verdict_number,
              explainer->verdict_count);
    PRINT(printer, ": %s", problem->game->name);
    if (problem->binding.parameters[0] != '\0')
        PRINT(printer, "(%s)", problem->binding.parameters);
    if (record->structure_count > 1) {
        PRINT(printer, " on %zu structures", record->structure_count);
    } else if (record->structure_count == 1) {
        PRINT(printer, " on ");
        print_structure(printer, record->structures);
    } else if (binding_gives_heaps(&problem->binding)) {
        PRINT(printer, " on %zu heap%s", heaps, plural(heaps));
    }
}

/* Prints a heading and what `print` says, or nothing if that says nothing. */
static void print_part(struct printer *printer, const char *heading,
                       void (*print)(struct printer *, const struct explained *),
                       const struct explained *explained) {
    size_t before = printer->text->size;
    PRINT(printer, "\n%-9s", heading);
    size_t after_heading = printer->text->size;
    print(printer, explained);
    if (printer->text->size == after_heading)
        printer->text->size = before;
}

static void print_reasoning(struct printer *printer, const struct explained *explained) {
    const struct game_notes *notes = game_notes_of(explained->problem);
    const spg_verdict *verdict = &explained->verdict;
    const char *theorem = notes->theorem;
    if (theorem != NULL)
        PRINT(printer, "\nTheorem  %s", theorem);
    print_part(printer, "Here", notes->print_evidence, explained);
    if (verdict->draw)
        PRINT(printer, "\nWinner   Neither player: the game never ends.");
    else
        PRINT(printer, "\nWinner   The %s player.", verdict->first_wins ? "first" : "second");
    if (verdict->first_wins)
        print_part(printer, "Move", notes->print_move, explained);
    else if (!verdict->draw)
        print_part(printer, "Replies", replies_print, explained);
}

static void print_answer(struct printer *printer, const char *answer) {
    PRINT(printer, "\nAnswer   ");
    for (const char *end; (end = strchr(answer, '\n')) != NULL; answer = end + 1)
        PRINT(printer, "%.*s" NEXT_LINE, (int)(end - answer), answer);
    PRINT(printer, "%s\n", answer);
}

static bool write_words(const struct explainer *explainer, struct buffer *text, spg_error *error) {
    struct printer printer = {.text = text, .error = error};
    const char *rules = explainer->explained.problem->game->summary;
    print_heading(&printer, explainer);
    if (rules != NULL)
        PRINT(&printer, "\nRules    %s", rules);
    if (problem_has_winners(explainer->explained.problem))
        print_reasoning(&printer, &explainer->explained);
    print_answer(&printer, explainer->answer.data);
    return !printer.failed;
}

/* ---- The picture ---- */

static bool check_drawable(const struct explainer *explainer, spg_error *error) {
    const struct record *record = &explainer->record;
    uint64_t number = explainer->case_number;
    if (record->structure_count != 1)
        return error_set(error, SPG_BAD_REQUEST,
                         "case %" PRIu64 " cannot be drawn: a picture shows one tree, graph or "
                         "polygon, and the case has %zu",
                         number, record->structure_count);
    if (record->structures->n > DRAW_MAX_N)
        return error_set(error, SPG_BAD_REQUEST,
                         "case %" PRIu64 " is too big to draw: n is %u, and pictures go up to %d",
                         number, record->structures->n, DRAW_MAX_N);
    return record->structures->row_count <= DRAW_MAX_EDGES ||
           error_set(error, SPG_BAD_REQUEST,
                     "case %" PRIu64
                     " is too big to draw: it has %zu edges, and pictures go up to %d",
                     number, record->structures->row_count, DRAW_MAX_EDGES);
}

static bool write_caption(const struct explainer *explainer, struct buffer *caption,
                          spg_error *error) {
    enum { LONGEST_ANSWER = 200 };
    struct printer printer = {.text = caption, .error = error};
    const struct game_notes *notes = game_notes_of(explainer->explained.problem);
    const spg_verdict *verdict = &explainer->explained.verdict;
    PRINT(&printer, "%s, case %" PRIu64, explainer->explained.problem->name,
          explainer->case_number);
    if (is_one_of_several(explainer))
        PRINT(&printer, ", verdict %" PRIu64, explainer->verdict_number);
    if (verdict->draw)
        PRINT(&printer, ": a draw");
    else if (problem_has_winners(explainer->explained.problem))
        PRINT(&printer, ": the %s player wins", verdict->first_wins ? "first" : "second");
    PRINT(&printer, "\nanswer: %.*s%s", LONGEST_ANSWER, explainer->answer.data,
          strlen(explainer->answer.data) > LONGEST_ANSWER ? "..." : "");
    if (notes->legend != NULL)
        PRINT(&printer, "\n%s", notes->legend);
    if (notes->move_legend != NULL && verdict->move_length > 0)
        PRINT(&printer, "\n%s", notes->move_legend);
    return !printer.failed;
}

static void draw_structure(struct printer *printer, const struct drawing *drawing,
                           enum structure_kind kind) {
    if (!STRUCTURE_FORMS[kind].has_edges) {
        draw_polygon_layout(printer, drawing, 1);
        draw_polygon(printer, drawing);
    } else if (STRUCTURE_FORMS[kind].counts_rows) {
        draw_graph(printer, drawing, STRUCTURE_FORMS[kind].is_directed);
    } else {
        draw_tree_layout(printer, drawing->structure);
        draw_tree(printer, drawing);
    }
}

/* Fails with SPG_BAD_REQUEST if the case has no structure, or one that is too big. */
static bool write_picture(const struct explainer *explainer, struct buffer *dot, spg_error *error) {
    const struct explained *explained = &explainer->explained;
    const struct game_notes *notes = game_notes_of(explained->problem);
    struct printer printer = {.text = dot, .error = error};
    struct buffer caption = {0};
    bool ok = check_drawable(explainer, error) && write_caption(explainer, &caption, error);
    if (ok) {
        struct drawing drawing = {.structure = explained->position,
                                  .base = explained->problem->format.base};
        if (notes->decorate != NULL)
            notes->decorate(&drawing, explained);
        draw_begin(&printer, caption.data);
        draw_structure(&printer, &drawing, explainer->record.structures->step->structure);
        draw_end(&printer);
    }
    buffer_free(&caption);
    return ok && !printer.failed;
}

/* ---- The explainer ---- */

struct explainer *explainer_create(const struct explain_request *request, spg_error *error) {
    struct explainer *explainer = allocate_zeroed(1, sizeof *explainer, error);
    if (explainer == NULL)
        return NULL;
    explainer->explained.problem = request->problem;
    explainer->case_number = request->case_number;
    explainer->verdict_number = request->verdict_number;
    explainer->answers = answers_create(request->problem, ANSWER_WORDS, error);
    if (explainer->answers != NULL)
        return explainer;
    free(explainer);
    return NULL;
}

void explainer_free(struct explainer *explainer) {
    if (explainer == NULL)
        return;
    answers_free(explainer->answers);
    buffer_free(&explainer->numbers);
    buffer_free(&explainer->words);
    record_free(&explainer->record);
    buffer_free(&explainer->answer);
    free(explainer);
}

/* ---- Copying the case out of the input ---- */

/* Only one batch holds the case, so only one thread writes. */
static bool copy_case(void *context, const struct batch *batch, struct buffer *text,
                      spg_error *error) {
    (void)text;
    struct explainer *explainer = context;
    const struct format *format = &explainer->explained.problem->format;
    uint64_t index = explainer->case_number - batch->first_case;
    if (index >= batch->count || batch->earlier_verdicts > 0)
        return true;
    const struct tokens found = batch_tokens(batch, index);
    if (!tokens_append(format, &found, &explainer->numbers, &explainer->words, error))
        return false;
    explainer->tokens = (struct tokens){(const void *)explainer->numbers.data, found.count,
                                        explainer->words.data, found.case_count};
    return record_read(&explainer->record, format, &explainer->tokens, 0, error);
}

struct run explainer_run(struct explainer *explainer) {
    return (struct run){.problem = explainer->explained.problem,
                        .wants_tokens = true,
                        .emit = copy_case,
                        .emit_context = explainer};
}

/* ---- Playing the copy ---- */

static bool play(struct explainer *explainer, struct run run, struct buffer *text,
                 spg_error *error) {
    run.emit_context = explainer;
    if (evaluate_tokens(explainer->worker, &run, &explainer->tokens, text, error))
        return true;
    if (error->case_number != 0)
        error->case_number = explainer->case_number;
    return false;
}

/* The index in the batch of the verdict to explain. It is past the last if the batch lacks it. */
static uint64_t verdict_index(const struct explainer *explainer, const struct batch *batch) {
    return explainer->verdict_number - 1 - batch->earlier_verdicts;
}

static bool keep_verdict(void *context, const struct batch *batch, struct buffer *text,
                         spg_error *error) {
    struct explainer *explainer = context;
    uint64_t index = verdict_index(explainer, batch);
    explainer->verdict_count += batch->verdict_count;
    if (index >= batch->verdict_count)
        return true;
    explainer->explained.verdict = batch->verdicts[index];
    struct batch alone = batch_of_verdict(batch, index);
    alone.first_case = explainer->case_number;
    alone.earlier_verdicts = 0;
    alone.case_goes_on = false;
    struct run answering = answers_run(explainer->answers);
    return answering.emit(answering.emit_context, &alone, text, error);
}

bool explainer_solve(struct explainer *explainer, struct worker *worker, uint64_t input_cases,
                     spg_error *error) {
    struct buffer *answer = &explainer->answer;
    explainer->worker = worker;
    explainer->case_count = input_cases;
    if (explainer->case_number > input_cases)
        return error_set(error, SPG_BAD_REQUEST,
                         "there is no case %" PRIu64 ": the input has %" PRIu64 " case%s",
                         explainer->case_number, input_cases, plural(input_cases));
    const struct run run = {explainer->explained.problem, .detail = DETAIL_MOVES,
                            .emit = keep_verdict};
    if (!play(explainer, run, answer, error))
        return false;
    if (explainer->verdict_number > explainer->verdict_count)
        return error_set(error, SPG_BAD_REQUEST,
                         "there is no verdict %" PRIu64 ": the case has %" PRIu64 " verdict%s",
                         explainer->verdict_number, explainer->verdict_count,
                         plural(explainer->verdict_count));
    assert(answer->size > 0 && answer->data[answer->size - 1] == '\n');
    answer->data[answer->size - 1] = '\0';
    return true;
}

static bool write_explanation(void *context, const struct batch *batch, struct buffer *text,
                              spg_error *error) {
    struct explainer *explainer = context;
    uint64_t index = verdict_index(explainer, batch);
    if (index >= batch->verdict_count)
        return true;
    spg_case position = batch_position(batch, index);
    explainer->explained.position = &position;
    const bool ok = explainer->write(explainer, text, error);
    explainer->explained.position = NULL;
    return ok;
}

/* Finding a move may use up a tree's values, so the case is read again, and played without moves.
 * A plug-in's search may be long, and its verdict is all that is explained, so it is not played. */
static bool play_again(struct explainer *explainer, struct buffer *text, spg_error *error) {
    struct problem problem = *explainer->explained.problem;
    const spg_game unplayed = game_unplayed(problem.game);
    if (!game_is_built_in(problem.game))
        problem.game = &unplayed;
    const struct run run = {&problem, .detail = DETAIL_TREES, .emit = write_explanation};
    return play(explainer, run, text, error);
}

bool explainer_words(struct explainer *explainer, struct buffer *text, spg_error *error) {
    explainer->write = write_words;
    return play_again(explainer, text, error);
}

bool explainer_picture(struct explainer *explainer, struct buffer *dot, spg_error *error) {
    explainer->write = write_picture;
    return play_again(explainer, dot, error);
}
