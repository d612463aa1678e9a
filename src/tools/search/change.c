#include "search/change.h"

#include <string.h>

#include "gen/winners/aim.h"
#include "search/merge_vertices.h"

enum { MOST_PARTS = 32 * MIB }; /* a larger count cannot be one of rows that exist */

/* ---- The subject ---- */

/* The root, and the tokens of a game on a graph. */
static field_set vertex_fields(const struct problem *problem) {
    const struct game_aim *aim = aim_of(problem);
    field_set fields = field_bit(problem->format.root_field);
    for (unsigned i = 0; aim != NULL && aim->heaps_are_labels && i < problem->binding.field_count;
         i++)
        fields |= field_bit(problem->binding.fields[i]);
    return fields;
}

bool subject_choose(struct subject *subject, const struct case_list *input, size_t target,
                    spg_error *error) {
    subject->input = input;
    subject->target = target;
    subject->tokens = case_list_at(input, target, NULL);
    return outline_make(&subject->outline, &subject->problem->format, subject->limits,
                        &subject->tokens, vertex_fields(subject->problem), error);
}

struct case_edit subject_edit(const struct subject *subject, struct arena *scratch) {
    return (struct case_edit){&subject->problem->format, subject->limits, subject->tokens,
                              .scratch = scratch, .vertex_fields = vertex_fields(subject->problem)};
}

size_t subject_parts(const struct subject *subject, size_t dimension) {
    if (dimension >= outline_dimension_count(&subject->outline))
        return 0;
    const struct dimension *parts = outline_dimension(&subject->outline, dimension);
    const struct step *structure = parts->structure.step;
    bool keeps_root =
        structure != NULL && structure->structure != STRUCTURE_FOREST && parts->size > 0;
    return parts->size <= MOST_PARTS ? parts->size - keeps_root : 0;
}

void change_memory_free(struct change_memory *memory) {
    edited_case_free(&memory->changed);
    edited_case_free(&memory->mended);
    arena_free(&memory->scratch);
    gen_memory_free(&memory->gen);
}

/* ---- Making a change ---- */

static bool drop_parts(struct change_memory *memory, const struct subject *subject,
                       const struct change *change, bool *fits, spg_error *error) {
    struct case_edit edit = subject_edit(subject, &memory->scratch);
    const struct dimension from = *outline_dimension(&subject->outline, change->dimension);
    size_t roots = from.size - subject_parts(subject, change->dimension);
    struct merge_plan plan = {0};
    bool *dropped = arena_zeroed(edit.scratch, from.size, sizeof *dropped, error);
    if (dropped == NULL || (from.structure.step != NULL &&
                            !merge_plan_make(&plan, &from.structure, edit.tokens.numbers,
                                             edit.format->base, from.root, edit.scratch, error)))
        return false;
    for (size_t i = change->begin; i < change->end; i++)
        dropped[plan.order != NULL ? plan.order[i + roots] - 1 : i] = true;
    edit.removal =
        &(struct removal){from, dropped, change->end - change->begin, change->cuts_edges};
    return case_edit_apply(&edit, &memory->mended, fits, error);
}

static bool change_in_place(struct change_memory *memory, const struct subject *subject,
                            const struct change *change, bool *fits, spg_error *error) {
    struct case_edit edit = subject_edit(subject, &memory->scratch);
    struct edited_case *changed = &memory->changed;
    size_t letters = 0;
    const struct tokens old = case_list_at(subject->input, subject->target, &letters);
    changed->numbers.size = changed->words.size = 0;
    if (!buffer_append(&changed->numbers, old.numbers, old.count * sizeof *old.numbers, error) ||
        !buffer_append(&changed->words, old.words, letters, error) ||
        !(change->kind < CHANGE_RELABEL ? change_values : change_edges)(memory, subject, change,
                                                                        error))
        return false;
    edit.tokens = edited_case_tokens(changed, subject->input->count);
    return !tokens_fit(edit.format, &edit.tokens, letters) ||
           case_edit_apply(&edit, &memory->mended, fits, error);
}

bool change_apply(struct worker *worker, struct change_memory *memory,
                  const struct subject *subject, const struct change *change,
                  struct case_list *changed, spg_error *error) {
    const struct case_list *input = subject->input;
    case_list_cut(changed, 0);
    if (change->kind == CHANGE_DROP_CASES)
        return case_list_append(changed, input, 0, change->begin, error) &&
               case_list_append(changed, input, change->end, input->count, error);
    bool fits = false;
    arena_reset(&memory->scratch);
    if (!(change->kind == CHANGE_DROP_PARTS ? drop_parts : change_in_place)(memory, subject, change,
                                                                            &fits, error))
        return false;
    if (!fits)
        return true;
    const struct tokens mended = edited_case_tokens(&memory->mended, input->count);
    struct tokens repaired = mended;
    if (subject->plan != NULL && !gen_repair(worker, &memory->gen, subject->plan, &mended, NO_TOKEN,
                                             change->seed, &repaired, error))
        return error->status == SPG_BAD_REQUEST;
    return case_list_append(changed, input, 0, subject->target, error) &&
           case_list_add(changed, &subject->problem->format, &repaired, error) &&
           case_list_append(changed, input, subject->target + 1, input->count, error);
}

/* ---- Between two inputs ---- */

/* The numbers come first, and then the letters. */
static bool differs_at(const struct case_list *one, const struct case_list *other, size_t at) {
    size_t tokens = case_list_tokens(one);
    return at < tokens ? case_list_numbers(one)[at] != case_list_numbers(other)[at]
                       : one->words.data[at - tokens] != other->words.data[at - tokens];
}

size_t change_distance(const struct case_list *one, const struct case_list *other) {
    if (one->count != other->count || one->count == 0 ||
        memcmp(one->ends.data, other->ends.data, one->ends.size) != 0)
        return SIZE_MAX;
    size_t distance = 0;
    for (size_t at = 0; at < case_list_length(one); at++)
        distance += differs_at(one, other, at);
    return distance;
}

bool change_halfway(const struct format *format, const struct case_list *from,
                    const struct case_list *to, bool takes_first_half, struct case_list *between,
                    spg_error *error) {
    size_t distance = change_distance(from, to);
    size_t tokens = case_list_tokens(from);
    if (!case_list_copy(between, from, error))
        return false;
    int64_t *numbers = case_list_numbers(between);
    for (size_t at = 0, seen = 0; distance != SIZE_MAX && seen < distance; at++) {
        if (!differs_at(from, to, at))
            continue;
        bool is_taken = (seen++ < distance / 2) == takes_first_half;
        if (distance == 1 && at < tokens)
            numbers[at] += (int64_t)(((int128)case_list_numbers(to)[at] - numbers[at]) / 2);
        else if (distance > 1 && is_taken && at < tokens)
            numbers[at] = case_list_numbers(to)[at];
        else if (distance > 1 && is_taken)
            between->words.data[at - tokens] = to->words.data[at - tokens];
    }
    bool is_of_use = change_distance(from, between) > 0;
    for (size_t i = 0; is_of_use && i < between->count; i++) {
        size_t letters = 0;
        const struct tokens one = case_list_at(between, i, &letters);
        is_of_use = tokens_fit(format, &one, letters);
    }
    if (!is_of_use)
        case_list_cut(between, 0);
    return true;
}
