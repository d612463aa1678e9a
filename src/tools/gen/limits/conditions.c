#include "gen/limits/conditions.h"

#include <string.h>

#include "format/facts.h"

/* The size of the first structure, or else a count or a word's length: the one called n, if any. */
static unsigned main_size(const struct conditions *conditions) {
    const struct format *format = conditions->format;
    field_set counts = conditions->sizes;
    for (unsigned i = 0; i < conditions->limits->count; i++) {
        const struct limit *limit = &conditions->limits->items[i];
        if (limit->kind == LIMIT_COMPARISON && limit->relation == RELATION_EQUAL &&
            field_set_has(conditions->sizes, limit->field))
            counts |= limit->right.fields;
    }
    const field_set singles = format->singles & ~field_bit(format->count_field);
    field_set fields = 0;
    if (format->first_structure != NO_STEP)
        fields = singles & format->steps[format->first_structure].size.fields;
    if (fields == 0)
        fields = singles & counts & field_bit(format->size_field);
    if (fields == 0)
        fields = singles & counts;
    return fields != 0 ? (unsigned)__builtin_ctzll(fields) : NO_FIELD;
}

static void find_sizes(struct conditions *conditions, bool starts_from_main_size) {
    const struct format *format = conditions->format;
    const struct binding *binding = &conditions->problem->binding;
    const unsigned n = format->size_field;
    conditions->sizes = format->counts | format->words;
    if (binding->verdicts_for == VERDICT_FOR_NUMBER)
        conditions->sizes |= binding->last.fields;
    for (field_set rest = format->words; rest != 0; rest &= rest - 1) {
        const struct expression *length =
            facts_exact_value(conditions->limits, format->fields[__builtin_ctzll(rest)].step);
        conditions->lengths |= length != NULL ? length->fields & ~format->words : 0;
    }
    conditions->n_field = main_size(conditions);
    if (!starts_from_main_size && n < MAX_FIELDS && conditions->sizes != 0 &&
        (field_set_has(conditions->sizes, n) || conditions->limits->ranges[n].low >= 0 ||
         n == conditions->n_field)) {
        conditions->n_is_value = n != conditions->n_field && !field_set_has(conditions->sizes, n);
        conditions->n_field = format->fields[n].repeats ? NO_FIELD : n;
        conditions->repeated_n = format->fields[n].repeats ? n : NO_FIELD;
    }
    conditions->sizes |= field_bit(conditions->n_field);
}

/* ---- Sums ---- */

static bool add_addend(struct conditions *conditions, struct sum sum, struct addend addend,
                       spg_error *error) {
    if (addend.sum == MAX_SUMS)
        return sum.source == NULL ||
               error_set(error, SPG_BAD_REQUEST, "gen takes at most %d limits on sums", MAX_SUMS);
    conditions->sums[addend.sum] = sum;
    conditions->sum_count = MAX(conditions->sum_count, addend.sum + 1);
    conditions->addends[conditions->addend_count++] = addend;
    conditions->mentioned |= addend.value.fields;
    if (!sum.counts_rows)
        conditions->summed |= addend.value.fields;
    return true;
}

static bool add_sum(struct conditions *conditions, const struct limit *limit, unsigned scope,
                    spg_error *error) {
    struct addend addend = {limit->left, conditions->sum_count, limit->step, scope};
    for (unsigned i = 0; i < conditions->addend_count; i++) {
        const struct addend *other = &conditions->addends[i];
        if (other->step != limit->step && other->value.fields == limit->left.fields &&
            strcmp(conditions->sums[other->sum].text, limit->text) == 0)
            addend.sum = other->sum;
    }
    const struct sum sum = {limit->text, interval_of(&limit->right, conditions->limits->ranges).low,
                            .source = limit};
    return add_addend(conditions,
                      addend.sum < conditions->sum_count ? conditions->sums[addend.sum] : sum,
                      addend, error);
}

void conditions_add_total(struct conditions *conditions, const char *text,
                          const struct addend *addends, bool is_exact) {
    const bool is_constant = addends[0].value.fields == 0;
    const struct sum sum = {
        text,
        .limit = is_constant ? -interval_of(&addends[0].value, conditions->limits->ranges).low : 0};
    const unsigned number = conditions->sum_count;
    for (unsigned i = is_constant; i < 2; i++)
        add_addend(conditions, sum,
                   (struct addend){addends[i].value, number, addends[i].step, addends[i].scope},
                   NULL);
    conditions->fills_total |= is_exact ? addends[1].value.fields & conditions->sizes : 0;
}

static bool add_row_counts(struct conditions *conditions, spg_error *error) {
    const struct format *format = conditions->format;
    const struct sum sum = {"gen's limit on the rows of a case", INTERVAL_HUGE,
                            .counts_rows = true};
    for (unsigned s = 0; s < format->step_count; s++) {
        const struct step *step = &format->steps[s];
        struct addend addend = {step->count, conditions->sum_count, s,
                                conditions->format->steps[s].outer};
        bool is_word = step_has_field(step) && format->fields[step->field].is_word;
        if (is_word)
            addend.value = (struct expression){.fields = field_bit(step->field),
                                               .is_linear = true,
                                               .field = step->field,
                                               .factor = 1};
        if ((is_word || scope_is_counted(step)) && !add_addend(conditions, sum, addend, error))
            return false;
    }
    return true;
}

/* ---- Limits ---- */

static void add_distinct(struct conditions *conditions, const struct limit *limit) {
    const struct format *format = conditions->format;
    struct distinct distinct = {field_bit(limit->field), .text = limit->text};
    if (limit->kind == LIMIT_CONDITION && limit->clause_count == 1 &&
        limit->clauses->fold == FOLD_DISTINCT && !limit->clauses->has_letters)
        distinct.fields = limit->clauses->term->fields;
    else if (limit->kind != LIMIT_DISTINCT)
        return;
    if (distinct.fields == 0 || (distinct.fields & format->ends) != 0)
        return;
    distinct.step = format->fields[63 - __builtin_clzll(distinct.fields)].step;
    if (distinct.step != NO_STEP && conditions_scope_of(conditions, distinct.step) != NO_STEP)
        conditions->distincts[conditions->distinct_count++] = distinct;
}

static bool add_limit(struct conditions *conditions, const struct limit *limit, struct buffer *list,
                      spg_error *error) {
    unsigned scope = limit->step < conditions->format->step_count
                         ? conditions_scope_of(conditions, limit->step)
                         : NO_STEP;
    struct condition condition = {limit->left, limit->relation, limit->right,
                                  limit->text, limit->step,     .scope = scope};
    const unsigned left = expression_lone_field(&limit->left);
    const unsigned right = expression_lone_field(&limit->right);
    if (MAX(left, right) != NO_FIELD && relation_mirrored(limit->relation) != limit->relation) {
        condition.lesser = limit->relation <= RELATION_AT_MOST ? left : right;
        condition.greater = limit->relation <= RELATION_AT_MOST ? right : left;
    }
    add_distinct(conditions, limit);
    if (limit->clause_count > 0 && limit->kind != LIMIT_SUM)
        conditions->repaired[conditions->repaired_count++] = *limit;
    for (unsigned i = 0; limit->kind == LIMIT_CONDITION && i < limit->clause_count; i++)
        conditions->repaired_fields |= limit->clauses[i].term->fields;
    if (limit->kind == LIMIT_COMPARISON)
        return buffer_append(list, &condition, sizeof condition, error);
    return limit->kind != LIMIT_SUM || add_sum(conditions, limit, scope, error);
}

/* Whether the condition leaves `field` one range without gaps, once its other fields are known. */
static bool bounds_field(const struct condition *condition, unsigned field) {
    field_set bit = field_bit(field);
    bool on_left = (condition->left.fields & bit) != 0;
    const struct expression *own = on_left ? &condition->left : &condition->right;
    const struct expression *other = on_left ? &condition->right : &condition->left;
    return condition->relation != RELATION_UNEQUAL && own->is_linear && own->factor == 1 &&
           (other->fields & bit) == 0;
}

static bool is_open(const struct conditions *conditions, const struct condition *condition) {
    field_set fields = condition->left.fields | condition->right.fields;
    if (__builtin_popcountll(fields) != 1)
        return fields != 0 || condition->scope != NO_STEP;
    unsigned field = (unsigned)__builtin_ctzll(fields);
    bool always_binds = condition->scope == NO_STEP;
    if (!always_binds) {
        const struct step *step = &conditions->format->steps[condition->step];
        always_binds = step_has_field(step) && step->field == field;
    }
    return !always_binds || !bounds_field(condition, field);
}

static void note_fields_to_check(struct conditions *conditions, const struct condition *condition) {
    field_set fields = condition->left.fields | condition->right.fields;
    conditions->mentioned |= fields;
    bool in_choice = condition->scope != NO_STEP &&
                     conditions->format->steps[condition->scope].kind == STEP_CHOICE;
    for (field_set rest = fields; rest != 0; rest &= rest - 1) {
        unsigned field = (unsigned)__builtin_ctzll(rest);
        field_set others = fields & ~field_bit(field);
        bool is_plain = conditions->format->fields[field].step == condition->step && !in_choice &&
                        bounds_field(condition, field) &&
                        (others & conditions->format->arrays) == 0;
        for (; is_plain && others != 0; others &= others - 1) {
            unsigned step = conditions->format->fields[__builtin_ctzll(others)].step;
            is_plain = step == NO_STEP || conditions->format->steps[step].outer != condition->scope;
        }
        if (!is_plain)
            conditions->checked_per_value |= field_bit(field);
    }
}

/* Drawing would meet a set or a remainder by going to the next allowed value, which is nearly
 * always the same one. It may fail altogether where values are tied together. */
static void note_who_meets(struct conditions *conditions, const struct condition *condition) {
    const uint32_t leave_gaps = OPERATION_BIT(OPERATION_REMAINDER) | OPERATION_BIT(OPERATION_GCD) |
                                OPERATION_BIT(OPERATION_OR);
    const struct format *format = conditions->format;
    const field_set values =
        (condition->left.fields | condition->right.fields) & ~conditions->sizes;
    const bool has_gaps = ((condition->left.root->operations | condition->right.root->operations) &
                           leave_gaps) != 0 &&
                          (values & ~field_bit(format->count_field)) != 0;
    conditions->waits[0][conditions->count] = has_gaps;
    conditions->waits[1][conditions->count] = has_gaps || __builtin_popcountll(values) > 1;
    conditions->repaired_fields |= has_gaps ? values : 0;
}

static bool store(struct conditions *conditions, const struct buffer *list, spg_error *error) {
    const struct condition *gathered = (const void *)list->data;
    size_t count = list->size / sizeof *gathered;
    conditions->items = arena_reserve(&conditions->arena, count + 1, sizeof *gathered, error);
    for (int i = 0; i < 2; i++)
        conditions->waits[i] =
            arena_zeroed(&conditions->arena, count + MAX_SUMS, sizeof(bool), error);
    if (conditions->items == NULL || conditions->waits[0] == NULL || conditions->waits[1] == NULL)
        return false;
    for (size_t i = 0; i < count; i++)
        if (is_open(conditions, &gathered[i])) {
            note_who_meets(conditions, &gathered[i]);
            note_fields_to_check(conditions, &gathered[i]);
            conditions->items[conditions->count++] = gathered[i];
        }
    conditions->open_count = conditions->count;
    for (size_t i = 0; i < count; i++)
        if (!is_open(conditions, &gathered[i]))
            conditions->items[conditions->count++] = gathered[i];
    for (unsigned i = 0; i < conditions->addend_count; i++) {
        const struct addend *addend = &conditions->addends[i];
        conditions->sums[addend->sum].is_uneven |=
            (addend->value.fields & conditions->limits->distinct & ~conditions->limits->lettered) !=
            0;
    }
    conditions->checked_per_value |= conditions->summed | conditions->sizes;
    return true;
}

bool conditions_gather(struct conditions *conditions, const struct problem *problem,
                       unsigned subtask, bool starts_from_main_size, spg_error *error) {
    *conditions =
        (struct conditions){.problem = problem, .format = &problem->format, .repeated_n = NO_FIELD};
    if (subtask > problem->subtask_count)
        return error_set(error, SPG_BAD_REQUEST, "%s has %u subtask%s, so none is number %u",
                         problem->name, problem->subtask_count, plural(problem->subtask_count),
                         subtask);
    if (problem->format.step_count == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s has no format to make cases of; give a problem file, or --input and "
                         "--limits",
                         problem->name);
    const struct limit_set *limits = problem_limits(problem, subtask);
    conditions->limits = limits;
    find_sizes(conditions, starts_from_main_size);
    struct arena *arena = &conditions->arena;
    const size_t most = 2 * limits->count + problem->format.step_count;
    conditions->addends = arena_reserve(arena, most, sizeof *conditions->addends, error);
    conditions->distincts = arena_reserve(arena, most, sizeof *conditions->distincts, error);
    conditions->repaired = arena_reserve(arena, most, sizeof *conditions->repaired, error);
    struct buffer list = {0};
    bool ok = conditions->addends != NULL && conditions->distincts != NULL &&
              conditions->repaired != NULL;
    for (unsigned i = 0; ok && i < limits->count; i++)
        ok = add_limit(conditions, &limits->items[i], &list, error);
    ok = ok && add_row_counts(conditions, error) && implied_conditions(conditions, &list, error) &&
         store(conditions, &list, error);
    buffer_free(&list);
    return ok;
}

void conditions_free(struct conditions *conditions) {
    arena_free(&conditions->arena);
}

const uint64_t *conditions_letters(const struct conditions *conditions, unsigned field) {
    static const uint64_t A_TO_Z[] = {0, (((uint64_t)1 << 26) - 1) << ('a' - 64)};
    const struct limit_set *limits = conditions->limits;
    return field_set_has(limits->lettered, field) ? limits->letters[field] : A_TO_Z;
}

int128 conditions_count_values(const struct conditions *conditions, unsigned field,
                               struct interval range) {
    const uint64_t *letters = conditions_letters(conditions, field);
    int letter_count = __builtin_popcountll(letters[0]) + __builtin_popcountll(letters[1]);
    if (!conditions->format->fields[field].is_word || letter_count == 1)
        return range.high - range.low + 1;
    int128 words = 0;
    int128 of_length = 1;
    for (int128 length = 1; letter_count > 0 && length <= range.high; length++) {
        of_length *= letter_count;
        if (of_length > INT64_MAX)
            return of_length;
        words += length >= range.low ? of_length : 0;
    }
    return words;
}
