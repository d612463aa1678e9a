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

/* Whether the structures of several cases can be checked together: each case has exactly one, and
 * the limits ask the same of all. */
static bool structures_are_alike(const struct run *run) {
    const struct format *format = &run->problem->format;
    unsigned structures = 0;
    for (unsigned i = 0, group_end = 0; i < format->step_count; i++) {
        if (format->steps[i].kind == STEP_GROUP)
            group_end = MAX(group_end, format->steps[i].link);
        if (format->steps[i].kind == STEP_STRUCTURE)
            structures += i < group_end ? 2 : 1;
    }
    for (unsigned i = 0; run->limits != NULL && i < run->limits->count; i++)
        if (run->limits->items[i].kind == LIMIT_DEGREE && run->limits->items[i].right.fields != 0)
            return false;
    return structures <= 1;
}

static bool has_limit_on_degrees(const struct limit_set *limits) {
    for (unsigned i = 0; limits != NULL && i < limits->count; i++)
        if (limits->items[i].kind == LIMIT_DEGREE)
            return true;
    return false;
}

static struct record_request request_of(const struct problem *problem, bool verdicts) {
    const struct binding *binding = &problem->binding;
    struct record_request request = {.lines_of = NO_FIELD};
    for (unsigned i = 0; verdicts && i < binding->field_count; i++) {
        request.fields |= field_bit(binding->fields[i]);
        if (binding->verdicts_for == VERDICT_FOR_LINE &&
            problem->format.fields[binding->fields[i]].is_array)
            request.lines_of = binding->fields[i];
    }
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
    needs.alone = run->detail == DETAIL_TREES || !structures_are_alike(run) ||
                  (needs.verdicts && problem->binding.verdicts_for != VERDICT_FOR_CASE);
    needs.record = request_of(problem, needs.verdicts);
    needs.by_columns = !needs.alone && span_has_starts(span) && columns_suit(&problem->format) &&
                       !has_limit_on_degrees(run->limits) &&
                       (needs.record.fields & field_bit(problem->format.count_field)) == 0;
    needs.decide_many = needs.moves ? NULL : game_decide_many(game);
    return needs;
}
