#include <string.h>

#include "engine/evaluation.h"
#include "engine/state.h"

/* So many are checked together: enough to keep the peeling wide, and few enough to stay in the
 * nearest caches. A graph may have far more vertices than tokens, and each may need memory. */
enum { BATCH_VERTICES = COLUMN_TOKENS };

static bool needs_every_vertex(const struct needs *needs) {
    return needs->degrees || needs->fold != NULL;
}

static struct table *tables_of(const struct batch_structures *structures) {
    return (struct table *)(void *)structures->tables.data;
}

static spg_case *gathered_of(const struct batch_structures *structures) {
    return (spg_case *)(void *)structures->gathered.data;
}

/* ---- Where each case has one structure, the case itself is that. ---- */

static size_t count_with_few_vertices(const int64_t *sizes, size_t most) {
    size_t count = 1;
    for (int64_t vertices = sizes[0]; count < most && (vertices += sizes[count]) <= BATCH_VERTICES;)
        count++;
    return count;
}

static bool gather_only_structures(struct evaluation *evaluation, size_t count, spg_error *error) {
    const struct format *format = &evaluation->run->problem->format;
    const struct step *step = evaluation->needs.structure;
    const struct structure_form *form = step_form(step);
    const struct columns *columns = &evaluation->memory->columns;
    const struct step_column *column = &columns->steps[format->first_structure];
    const struct places start = column->start;
    const int64_t *roots = format->root_field != NO_FIELD && form->has_root
                               ? columns->steps[format->fields[format->root_field].step].values
                               : NULL;
    struct arena *arena = &evaluation->memory->reader.arena;
    spg_case *cases = evaluation->memory->cases;
    if (step->width != form->row_width || form->on_one_line || count == 1) {
        for (size_t i = 0; i < count; i++) {
            const struct table table = {step, (uint32_t)column->sizes[i], (size_t)column->values[i],
                                        place_at(start, i),
                                        .root = roots != NULL ? roots[i] : format->base};
            if (!table_gather(format, &table, &columns->window, table.row_count, arena, &cases[i],
                              error))
                return false;
        }
        return true;
    }
    /* The rows hold only labels, so one loop over all the tokens narrows them. */
    const int64_t shift = (int64_t)form->first_label - (int64_t)format->base;
    const uint32_t *labels =
        table_narrow(&columns->window, place_at(columns->starts, count), shift, arena, error);
    const uint32_t usual_root = form->has_root;
    const int64_t *sizes = column->sizes;
    const int64_t *row_counts = column->values;
    for (size_t i = 0; labels != NULL && i < count; i++) {
        cases[i].n = (uint32_t)sizes[i];
        cases[i].root = roots != NULL ? narrow_label(roots[i], shift) : usual_root;
        cases[i].rows = labels + place_at(start, i);
        cases[i].row_count = (size_t)row_counts[i];
    }
    return labels != NULL;
}

/* ---- Otherwise a walk through each case finds its structures, their roots and their limits. ----
 */

static bool gather_from_case(struct evaluation *evaluation, size_t index, size_t *vertices,
                             spg_error *error) {
    struct evaluation_memory *memory = evaluation->memory;
    struct batch_structures *structures = &memory->structures;
    struct reader_memory *reader = &memory->reader;
    const struct record *record = &reader->record;
    const struct window *window = &memory->columns.window;
    const struct spg_context *context = &memory->context;
    struct position unused;
    walker_start(&reader->walker, place_at(memory->columns.starts, index));
    if (!record_walk(&reader->record, &reader->walker, window,
                     &(struct record_request){.limits = evaluation->run->limits}, &unused, error))
        return false;
    structures->first[index + 1] = structures->first[index] + record->structure_count;
    memory->cases[index] = (spg_case){.base = context->format->base,
                                      .state = evaluation->run->problem->prepared,
                                      .context = &memory->context};
    for (size_t i = 0; i < record->structure_count; i++) {
        const struct table *table = &record->structures[i];
        spg_case structure = memory->cases[index];
        *vertices += needs_every_vertex(&evaluation->needs) ? table->n : 1;
        if (!table_gather(context->format, table, window, table->row_count, &reader->arena,
                          &structure, error) ||
            !buffer_append(&structures->tables, table, sizeof *table, error) ||
            !buffer_append(&structures->gathered, &structure, sizeof structure, error))
            return false;
    }
    return true;
}

bool batch_gather_structures(struct evaluation *evaluation, size_t *count, spg_error *error) {
    const struct needs *needs = &evaluation->needs;
    const struct format *format = &evaluation->run->problem->format;
    struct evaluation_memory *memory = evaluation->memory;
    struct batch_structures *structures = &memory->structures;
    if (needs->only_structure) {
        if (needs_every_vertex(needs) && step_form(needs->structure)->counts_rows)
            *count = count_with_few_vertices(memory->columns.steps[format->first_structure].sizes,
                                             *count);
        structures->only = (struct table){.step = needs->structure};
        limits_bound_degrees(evaluation->run->limits, format, NULL, &structures->only);
        return gather_only_structures(evaluation, *count, error);
    }
    structures->tables.size = structures->gathered.size = 0;
    size_t done = 0;
    for (size_t vertices = 0; done < *count && vertices < BATCH_VERTICES; done++)
        if (!gather_from_case(evaluation, done, &vertices, error))
            return false;
    *count = done;
    return true;
}

/* ---- Checking ---- */

/* The limits ask the same of all the `cases` as of `table`. */
static enum check_result check(const struct evaluation *evaluation, const struct table *table,
                               spg_case *cases, size_t count) {
    const struct engine *engine = engine_of(evaluation->worker);
    const bool is_giant = count == 1 && cases->n >= engine->giant_n;
    const struct check_request request = {.cases = cases,
                                          .count = count,
                                          .trusting =
                                              evaluation->run->check_level == CHECK_LEVEL_RANGES,
                                          .degrees = evaluation->needs.degrees,
                                          .order = evaluation->needs.order,
                                          .fold = evaluation->needs.fold,
                                          .team = is_giant ? evaluation->worker : NULL,
                                          .memory = &evaluation->memory->check,
                                          .avx2 = engine->kernel->avx2};
    struct traits traits;
    return structure_check(table->step->structure, &request,
                           case_traits(evaluation->run, table, &traits));
}

/* Every limit on structures binds all those of a kind, but a bound on degrees may vary. */
static bool are_alike(const struct table *one, const struct table *other) {
    return one->step->structure == other->step->structure &&
           one->min_degree_limit == other->min_degree_limit &&
           one->max_degree_limit == other->max_degree_limit &&
           one->min_degree == other->min_degree && one->max_degree == other->max_degree;
}

/* How many of the next `most` structures can be checked together. */
static size_t count_alike(const struct table *tables, size_t most) {
    size_t count = 1;
    for (size_t vertices = tables->n; count < MIN(most, BATCH_CASES) &&
                                      are_alike(tables, &tables[count]) &&
                                      (vertices += tables[count].n) <= BATCH_VERTICES;)
        count++;
    return count;
}

/* The next check reuses the memory in which this one left its results. */
static bool keep_results(struct arena *arena, spg_case *structure) {
    const size_t by_vertex = (structure->n + (size_t)1) * sizeof(uint32_t);
    const spg_case old = *structure;
    spg_error unused;
    return (old.order == NULL ||
            (structure->order = arena_copy(arena, old.order, old.row_count * sizeof *old.order,
                                           &unused)) != NULL) &&
           (old.degree == NULL ||
            (structure->degree = arena_copy(arena, old.degree, by_vertex, &unused)) != NULL) &&
           (old.value == NULL ||
            (structure->value = arena_copy(arena, old.value, by_vertex, &unused)) != NULL);
}

static enum check_result check_every_structure(struct evaluation *evaluation, size_t count) {
    struct evaluation_memory *memory = evaluation->memory;
    const size_t *first = memory->structures.first;
    const struct table *tables = tables_of(&memory->structures);
    spg_case *gathered = gathered_of(&memory->structures);
    for (size_t done = 0, total = first[count]; done < total;) {
        const size_t end = done + count_alike(tables + done, total - done);
        const enum check_result result =
            check(evaluation, tables + done, gathered + done, end - done);
        if (result != CHECK_PASSED) {
            memory->cases->n = tables[done].n; /* for the message if there is no room */
            return result;
        }
        for (; done < end; done++)
            if (end < total && !keep_results(&memory->reader.arena, &gathered[done]))
                return CHECK_NO_MEMORY;
    }
    for (size_t i = 0; i < count; i++)
        if (first[i] < first[i + 1])
            memory->cases[i] = gathered[first[i]];
    return CHECK_PASSED;
}

enum check_result batch_check_structures(struct evaluation *evaluation, size_t count) {
    struct evaluation_memory *memory = evaluation->memory;
    const enum check_result result =
        evaluation->needs.only_structure
            ? check(evaluation, &memory->structures.only, memory->cases, count)
            : check_every_structure(evaluation, count);
    batch_show_structures(evaluation, 0);
    return result;
}

void batch_show_structures(const struct evaluation *evaluation, size_t index) {
    struct evaluation_memory *memory = evaluation->memory;
    const struct batch_structures *structures = &memory->structures;
    struct spg_context *context = &memory->context;
    const spg_case *game_case = &memory->cases[index];
    if (evaluation->needs.only_structure) {
        context->tables = &structures->only;
        context->structures = game_case;
        context->structure_count = 1;
        return;
    }
    const size_t first = structures->first[index];
    context->structure_count = structures->first[index + 1] - first;
    if (context->structure_count == 0)
        return;
    spg_case *own = gathered_of(structures) + first;
    context->tables = tables_of(structures) + first;
    context->structures = own;
    for (size_t i = 0; i < context->structure_count; i++) {
        own[i].heaps = game_case->heaps;
        own[i].heap_count = game_case->heap_count;
        own[i].state = game_case->state;
    }
}
