#include "stats/measures.h"

#include <stdlib.h>
#include <string.h>

/* The collector has one element of one array in hand at a time. */
static bool reads_another_array(const struct format *format, const struct limit *limit) {
    return (limit_fields(limit) & ~field_bit(limit->field) & format->arrays) != 0;
}

/* A problem without an n is shown by its first single value. */
static unsigned find_size_field(const struct format *format) {
    unsigned field = format->size_field;
    for (unsigned step = 0; field == NO_FIELD && step < format->step_count; step++)
        if (format->steps[step].kind == STEP_VALUE)
            field = format->steps[step].field;
    return field;
}

static bool is_measured(const struct format *format, const struct limit *limit) {
    if (limit->kind == LIMIT_SUM)
        return true;
    return limit->kind == LIMIT_COMPARISON && limit->relation != RELATION_EQUAL &&
           limit->relation != RELATION_UNEQUAL && !limit->is_range &&
           !reads_another_array(format, limit);
}

static bool measure_alike(const struct limit *a, const struct limit *b) {
    return a->kind == b->kind && strcmp(a->left.text, b->left.text) == 0 &&
           (a->kind == LIMIT_SUM ||
            (a->relation == b->relation && strcmp(a->right.text, b->right.text) == 0));
}

static const struct measured_limit *find_alike(const struct measured_limit *items, size_t count,
                                               const struct limit *limit) {
    for (size_t i = 0; i < count; i++)
        if (measure_alike(items[i].limit, limit))
            return &items[i];
    return NULL;
}

/* `count` is how many limits are measured so far. Returns how many are after this one. */
static unsigned add_limit(struct measures *measures, unsigned count, const struct limit *limit) {
    unsigned first = measures->first[limit->step];
    if (!is_measured(&measures->problem->format, limit) ||
        find_alike(measures->items + first, count - first, limit) != NULL)
        return count;
    bool is_sum = limit->kind == LIMIT_SUM;
    unsigned *slots = is_sum ? &measures->sum_count : &measures->comparison_count;
    const struct measured_limit *alike = find_alike(measures->items, first, limit);
    if (alike == NULL && *slots == (is_sum ? MAX_MEASURED_SUMS : MAX_MEASURED_COMPARISONS))
        return count;
    measures->items[count] =
        (struct measured_limit){limit, alike != NULL ? alike->slot : (*slots)++};
    return count + 1;
}

bool measures_start(struct measures *measures, const struct problem *problem, spg_error *error) {
    const struct format *format = &problem->format;
    *measures = (struct measures){.problem = problem, .size_field = find_size_field(format)};
    if (format->step_count == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "'%s' does not read its tests, so there is nothing to count; give --input "
                         "or a problem file",
                         problem->name);
    size_t most = 1;
    for (unsigned subtask = 0; subtask <= problem->subtask_count; subtask++)
        most += problem_limits(problem, subtask)->count;
    measures->items = allocate_zeroed(most, sizeof *measures->items, error);
    if (measures->items == NULL)
        return false;
    unsigned count = 0;
    for (unsigned step = 0; step < format->step_count; step++) {
        for (unsigned subtask = 0; subtask <= problem->subtask_count; subtask++) {
            const struct limit_set *limits = problem_limits(problem, subtask);
            for (unsigned i = limits->first[step]; i < limits->first[step + 1]; i++)
                count = add_limit(measures, count, &limits->items[i]);
        }
        measures->first[step + 1] = count;
    }
    return true;
}

void measures_free(struct measures *measures) {
    free(measures->items);
}

const struct measured_limit *measures_find(const struct measures *measures,
                                           const struct limit *limit) {
    const struct format *format = &measures->problem->format;
    if (!is_measured(format, limit))
        return NULL;
    return find_alike(measures->items, measures->first[format->step_count], limit);
}

const struct step *measures_structure(const struct measures *measures) {
    const struct format *format = &measures->problem->format;
    return format->first_structure != NO_STEP ? &format->steps[format->first_structure] : NULL;
}
