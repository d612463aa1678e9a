#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/evaluation.h"
#include "format/describe.h"

#define MAX_VERDICTS 2000000000 /* for one range of numbers */

/* ---- Heaps that are single values ---- */

static bool find_range(const struct evaluation *evaluation, size_t index, int64_t *ends,
                       spg_error *error) {
    const struct binding *binding = &evaluation->run->problem->binding;
    const field_set fields = binding->first.fields | binding->last.fields;
    int64_t values[MAX_FIELDS];
    int128 first = 0;
    int128 last = 0;
    columns_load_singles(&evaluation->memory->columns, fields, index, values);
    if (!expression_value(&binding->first, values, &first) ||
        !expression_value(&binding->last, values, &last) || first != (int64_t)first ||
        last != (int64_t)last || last - first >= MAX_VERDICTS) {
        error_set(error, SPG_BAD_INPUT, "found the range %s..%s", binding->first.text,
                  binding->last.text);
        describe_values(&evaluation->run->problem->format, fields, values, error);
        error_append(error, ", expected at most %d numbers", MAX_VERDICTS);
        return false;
    }
    const bool is_empty = first > last; /* its ends are then no heaps, and may be anything */
    ends[0] = is_empty ? 1 : (int64_t)first;
    ends[1] = is_empty ? 0 : (int64_t)last;
    return true;
}

static bool find_ranges(struct evaluation *evaluation, size_t *count, spg_error *error) {
    struct batch_heaps *heaps = &evaluation->memory->heaps;
    int64_t *ends =
        arena_reserve(&evaluation->memory->reader.arena, *count, 2 * sizeof *ends, error);
    heaps->of_cases = (struct heap_lists){ends, .width = 2};
    for (size_t i = 0; ends != NULL && i < *count; i++, ends += 2) {
        if (!find_range(evaluation, i, ends, error)) {
            *count = i + 1;
            return false;
        }
        heaps->first_verdict[i + 1] = heaps->first_verdict[i] + (uint64_t)(ends[1] - ends[0] + 1);
    }
    return ends != NULL;
}

static bool find_singles(struct evaluation *evaluation, size_t count, spg_error *error) {
    const struct problem *problem = evaluation->run->problem;
    const struct step_column *steps = evaluation->memory->columns.steps;
    const struct field *fields = problem->format.fields;
    const size_t width = problem->binding.field_count;
    struct heap_lists *lists = &evaluation->memory->heaps.of_cases;
    *lists =
        (struct heap_lists){steps[fields[problem->binding.fields[0]].step].values, .width = width};
    if (width == 1)
        return true;
    int64_t *heaps =
        arena_reserve(&evaluation->memory->reader.arena, count, width * sizeof *heaps, error);
    for (size_t k = 0; heaps != NULL && k < width; k++) {
        const int64_t *values = steps[fields[problem->binding.fields[k]].step].values;
        for (size_t i = 0; i < count; i++)
            heaps[i * width + k] = values[i];
    }
    return (lists->numbers = heaps) != NULL;
}

/* ---- Where a field stands, by the index ---- */

/* Runs in the input's order. A row that has chosen to be without the field has a run of zeros. */
struct field_runs {
    const struct index_run *next;
    const struct index_run *end;
    size_t column;
    size_t stride;
    bool are_single; /* no run has more than one value */
};

static bool is_absent(struct index_run run) {
    return (run.start | run.count) == 0;
}

static struct field_runs runs_of_step(const struct case_index *index, const struct step *step) {
    const struct step *list = &index->format->steps[step->list];
    const struct item table = item_of_step(list);
    const size_t count = case_index_run_count(index, step->list);
    const struct index_run *runs = case_index_runs(index, step->list);
    return (struct field_runs){
        runs, count > 0 ? runs + count : runs,
        table.kind == ITEM_TABLE ? (size_t)(step - list - 1) + item_labels(&table) : 0, table.width,
        table.kind == ITEM_VALUE};
}

static int compare_starts(const void *left, const void *right) {
    const size_t one = ((const struct index_run *)left)->start;
    const size_t other = ((const struct index_run *)right)->start;
    return (one > other) - (one < other);
}

/* Adds the runs with a stride of 1, for which a table's column takes one for each row. */
static bool add_plain_runs(struct buffer *all, struct field_runs runs, spg_error *error) {
    bool fine = true;
    for (; fine && runs.next != runs.end; runs.next++) {
        if (runs.stride == 1)
            fine = buffer_append(all, runs.next, sizeof *runs.next, error);
        for (size_t row = 0; fine && runs.stride > 1 && row < runs.next->count; row++) {
            const struct index_run own = {runs.next->start + row * runs.stride + runs.column, 1};
            fine = buffer_append(all, &own, sizeof own, error);
        }
    }
    return fine;
}

/* A name has several lists only if it stands in groups inside several choices. */
static bool find_runs(struct evaluation_memory *memory, unsigned field, struct field_runs *runs,
                      spg_error *error) {
    const struct case_index *index = &memory->columns.index;
    const struct format *format = index->format;
    const struct step *first = &format->steps[format->fields[field].step];
    const struct step *end = format->steps + format->step_count;
    bool has_one_list = true;
    for (const struct step *step = first; step < end; step++)
        has_one_list &= step->field != field || step->list == first->list;
    *runs = runs_of_step(index, first);
    if (has_one_list)
        return true;
    struct buffer all = {0};
    bool fine = true;
    for (const struct step *step = first; fine && step < end; step++)
        if (step->field == field &&
            (step->list == step - format->steps || step->list == step->outer))
            fine = add_plain_runs(&all, runs_of_step(index, step), error);
    struct index_run *sorted =
        fine ? arena_copy(&memory->reader.arena, all.data, all.size, error) : NULL;
    const size_t count = all.size / sizeof *sorted;
    buffer_free(&all);
    if (sorted == NULL)
        return false;
    qsort(sorted, count, sizeof *sorted, compare_starts);
    *runs = (struct field_runs){sorted, sorted + count, .stride = 1};
    return true;
}

/* No case starts with an empty run, so the last token tells which case a run is of. */
static ALWAYS_INLINE bool next_is_before(const struct field_runs *runs, size_t end) {
    return runs->next != runs->end && runs->next->start + runs->next->count <= end;
}

/* ---- Heaps from those runs ---- */

/* A short run is copied as if it were this long, since that takes no branch. */
enum { FEW_HEAPS = 8 };

/* Copies the values of the runs up to token `end`, `spacing` apart. Returns where the next would
 * go. */
static ALWAYS_INLINE int64_t *copy_runs(struct field_runs *runs, const struct window *window,
                                        size_t end, size_t spacing, int64_t *to) {
    const int64_t *tokens = window->tokens;
    const size_t token_count = window->count;
    struct field_runs own = *runs;
    for (; next_is_before(&own, end); own.next++) {
        const struct index_run run = *own.next;
        const int64_t *from = tokens + run.start + own.column;
        if (own.are_single)
            *to = *from;
        else if (own.stride != 1 || spacing != 1)
            for (size_t i = 0; i < run.count; i++)
                to[i * spacing] = from[i * own.stride];
        else if (run.count <= FEW_HEAPS && run.start + FEW_HEAPS <= token_count)
            memcpy(to, from, FEW_HEAPS * sizeof *to);
        else
            memcpy(to, from, run.count * sizeof *to);
        to += run.count * spacing;
    }
    runs->next = own.next;
    return to;
}

/* Field after field for each case, or with `on each`, line after line. */
static bool copy_heaps(struct evaluation *evaluation, struct field_runs *runs, size_t count,
                       spg_error *error) {
    const struct binding *binding = &evaluation->run->problem->binding;
    const struct columns *columns = &evaluation->memory->columns;
    struct arena *arena = &evaluation->memory->reader.arena;
    size_t total = (size_t)FEW_HEAPS + MAX_BOUND_FIELDS; /* a copy may write past the end */
    for (size_t k = 0; k < binding->field_count; k++) {
        total += runs[k].are_single ? (size_t)(runs[k].end - runs[k].next) : 0;
        for (const struct index_run *run = runs[k].next; !runs[k].are_single && run != runs[k].end;
             run++)
            total += run->count;
    }
    int64_t *heaps = arena_reserve(arena, total, sizeof *heaps, error);
    struct index_run *of_cases = arena_reserve(arena, count, sizeof *of_cases, error);
    if (heaps == NULL || of_cases == NULL)
        return false;
    const size_t spacing = binding->verdicts_for == VERDICT_FOR_LINE ? binding->field_count : 1;
    int64_t *to = heaps;
    for (size_t i = 0; i < count; i++) {
        const size_t end = place_at(columns->starts, i + 1);
        int64_t *const start = to;
        for (size_t k = 0; k < binding->field_count; k++)
            to = spacing == 1 ? copy_runs(&runs[k], &columns->window, end, 1, to)
                              : copy_runs(&runs[k], &columns->window, end, spacing, start + k) - k;
        of_cases[i] = (struct index_run){(size_t)(start - heaps), (size_t)(to - start)};
    }
    evaluation->memory->heaps.of_cases = (struct heap_lists){heaps, .runs = of_cases};
    return true;
}

/* Makes a verdict of each line. It closes the gaps in the index, which nothing reads after this. */
static void list_lines(struct evaluation *evaluation, struct field_runs runs, size_t count) {
    const struct columns *columns = &evaluation->memory->columns;
    struct batch_heaps *heaps = &evaluation->memory->heaps;
    struct index_run *lines = without_const(runs.next);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        for (const size_t end = place_at(columns->starts, i + 1); next_is_before(&runs, end);) {
            lines[total] = *runs.next++;
            total += !is_absent(lines[total]);
        }
        heaps->first_verdict[i + 1] = total;
    }
    heaps->of_verdicts = (struct heap_lists){columns->window.tokens, .runs = lines};
}

static bool find_in_index(struct evaluation *evaluation, size_t count, spg_error *error) {
    const struct problem *problem = evaluation->run->problem;
    const struct binding *binding = &problem->binding;
    struct evaluation_memory *memory = evaluation->memory;
    struct field_runs runs[MAX_BOUND_FIELDS] = {0};
    for (size_t k = 0; k < binding->field_count; k++)
        if (!find_runs(memory, binding->fields[k], &runs[k], error))
            return false;
    const struct field_runs first = runs[0];
    const bool by_lines = plays_each_line(problem);
    const struct step *steps = problem->format.steps;
    const unsigned list = steps[problem->format.fields[binding->fields[0]].step].list;
    const bool has_one_run = steps[list].outer == NO_STEP; /* in each case */
    const bool must_be_joined = binding->verdicts_for == VERDICT_FOR_LINE && !by_lines && count > 1;
    if (binding->field_count == 1 && has_one_run && first.stride == 1 && !must_be_joined)
        memory->heaps.of_cases =
            (struct heap_lists){memory->columns.window.tokens, .runs = first.next};
    else if (by_lines && problem->game->start_case == NULL)
        memory->heaps.of_cases = (struct heap_lists){0};
    else if (!copy_heaps(evaluation, runs, count, error))
        return false;
    if (by_lines)
        list_lines(evaluation, first, count);
    return true;
}

bool batch_find_heaps(struct evaluation *evaluation, size_t *count, spg_error *error) {
    const struct problem *problem = evaluation->run->problem;
    struct batch_heaps *heaps = &evaluation->memory->heaps;
    if (problem->binding.verdicts_for == VERDICT_FOR_NUMBER)
        return find_ranges(evaluation, count, error);
    if (!(plays_on_singles(problem) ? find_singles : find_in_index)(evaluation, *count, error))
        return false;
    if (problem->binding.verdicts_for == VERDICT_FOR_CASE || plays_each_line(problem))
        return true;
    const size_t width = problem->binding.field_count;
    heaps->of_verdicts = (struct heap_lists){heap_list(heaps->of_cases, 0).at, .width = width};
    for (size_t i = 0; i < *count; i++)
        heaps->first_verdict[i + 1] =
            heaps->first_verdict[i] + heap_list(heaps->of_cases, i).count / width;
    return true;
}
