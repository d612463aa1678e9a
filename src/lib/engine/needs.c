#include "engine/evaluation.h"

static bool plays_on_its_structure(const struct problem *problem) {
    return problem->game->shape != SPG_HEAPS && problem->game->shape != SPG_FIELDS;
}

enum token_type evaluate_token_type(const struct run *run) {
    const struct problem *problem = run->problem;
    if (problem->format.has_words)
        return TOKENS_SPANS;
    bool is_narrow = problem->shape != SPG_FIELDS && problem->format.closing.length == 0 &&
                     !run->wants_tokens && !binding_gives_heaps(&problem->binding) &&
                     (!problem_has_answers(problem) || plays_on_its_structure(problem));
    return is_narrow ? TOKENS_NARROW : TOKENS_WIDE;
}

/* Whether each case has exactly one structure, and at most one root. */
static bool has_one_structure(const struct format *format) {
    unsigned structures = 0;
    for (const struct step *step = format->steps; step < format->steps + format->step_count; step++)
        if (step->kind == STEP_STRUCTURE)
            structures += step->outer == NO_STEP ? 1 : 2;
    return structures == 1 &&
           (format->root_field == NO_FIELD || field_set_has(format->singles, format->root_field));
}

static bool degrees_depend_on_fields(const struct limit_set *limits) {
    for (unsigned i = 0; limits != NULL && i < limits->count; i++)
        if (limits->items[i].kind == LIMIT_DEGREE && limits->items[i].right.fields != 0)
            return true;
    return false;
}

static bool may_have_empty_rows(const struct format *format) {
    for (const struct step *step = format->steps; step < format->steps + format->step_count; step++)
        if (step->kind == STEP_GROUP && step_has_count(step + 1))
            return true;
    return false;
}

static struct column_request request_of(const struct run *run, const struct case_span *span,
                                        bool needs_heaps) {
    const struct problem *problem = run->problem;
    const bool strict = span->form.marks != NULL;
    struct column_request request = {&problem->format, run->limits, .strict = strict,
                                     .wants_line_ends = strict || run->wants_line_ends};
    if (run->limits != NULL)
        request.indexed = run->limits->checked_by_clauses;
    if (needs_heaps && !plays_on_singles(problem))
        request.indexed |= binding_fields(&problem->binding);
    request.indexes_empty_rows =
        needs_heaps && plays_each_line(problem) && may_have_empty_rows(&problem->format);
    return request;
}

struct needs needs_of(const struct run *run, const struct case_span *span) {
    const struct problem *problem = run->problem;
    const spg_game *game = problem->game;
    struct needs needs = {.verdicts = run->detail != DETAIL_CASES && problem_has_answers(problem),
                          .moves = run->detail == DETAIL_MOVES && game->find_move != NULL};
    const bool shows_orders = run->detail >= DETAIL_ORDERS;
    if (problem->format.first_structure != NO_STEP)
        needs.structure = &problem->format.steps[problem->format.first_structure];
    bool sees_all = needs.verdicts && game->fold == NULL && !game->degrees_only;
    bool sees_structures = (sees_all || needs.moves || shows_orders) &&
                           game->shape != SPG_POLYGON && problem->format.first_structure != NO_STEP;
    needs.order = sees_structures && (!game->rows_only || shows_orders);
    needs.degrees = needs.order || (needs.verdicts && game->degrees_only);
    needs.fold = needs.verdicts ? game->fold : NULL;
    needs.heaps = needs.verdicts && binding_gives_heaps(&problem->binding);
    needs.columns = request_of(run, span, needs.heaps);
    needs.only_structure =
        has_one_structure(&problem->format) && !degrees_depend_on_fields(run->limits);
    needs.alone = run->detail == DETAIL_TREES || needs.columns.indexes_empty_rows ||
                  (shows_orders && needs.structure != NULL && !has_one_structure(&problem->format));
    if (!needs.moves && run->detail != DETAIL_TREES)
        needs.decide_many = game_decide_many(game);
    return needs;
}
