#include "engine/evaluation.h"
#include "engine/state.h"

/* Large enough to keep the peeling wide, and small enough to stay in the nearest caches. */
enum { BATCH_TOKENS = COLUMN_TOKENS, BATCH_VERTICES = BATCH_TOKENS / 2 };

/* ---- Reading many cases as columns ---- */

/* How many of the next `most` cases fit in the columns together. */
static size_t count_small_cases(const struct case_reader *reader, size_t most) {
    size_t count = 0;
    for (size_t step = BATCH_CASES; step > 0; step /= 2)
        if (count + step <= most &&
            span_start(reader->span, reader->next.index + count + step) - reader->next.token <=
                COLUMN_TOKENS)
            count += step;
    return count;
}

static void start_columns(struct columns *columns, const struct case_reader *reader, size_t count) {
    const struct case_span *span = reader->span;
    if (span->starts != NULL) {
        const uint32_t *restrict starts = span->starts + reader->next.index;
        for (size_t i = 0; i <= count; i++)
            columns->starts[i] = starts[i] - starts[0];
    } else {
        for (uint32_t i = 0, length = (uint32_t)span->length; i <= count; i++)
            columns->starts[i] = i * length;
    }
    columns->count = count;
    columns->window = window_after(span->window, reader->next.token);
    columns->window.count = columns->starts[count];
    columns->window.lookahead = 0;
}

/* A graph may have far more vertices than tokens, and each of them may need memory. */
static size_t count_with_few_vertices(const struct columns *columns) {
    size_t count = 1;
    for (size_t vertices = columns->n[0];
         count < columns->count && (vertices += columns->n[count]) <= 2 * (size_t)BATCH_VERTICES;)
        count++;
    return count;
}

/* If it fails, one of the *count cases is at fault, unless *error says that memory ran out. */
static bool take_as_columns(struct evaluation *evaluation, size_t *count, spg_error *error) {
    const struct problem *problem = evaluation->run->problem;
    const struct format *format = &problem->format;
    const struct needs *needs = &evaluation->needs;
    struct case_reader *reader = &evaluation->reader;
    struct evaluation_memory *memory = evaluation->memory;
    struct columns *columns = &memory->columns;
    struct arena *arena = &memory->reader.arena;
    struct form form = reader->span->form;
    start_columns(columns, reader, *count);
    if (!columns_read(columns, format, form.marks != NULL, arena, error))
        return false;
    if (needs->degrees && needs->structure != NULL && step_form(needs->structure)->counts_rows)
        *count = columns->count = count_with_few_vertices(columns);

    const enum blank_lines between = format_blank_lines_to_read(format);
    const bool is_last = reader->next.index + *count == reader->span->count;
    form.at = reader->next.mark;
    if (!columns_keep_limits(columns, &memory->reader.fast) ||
        (reader->has_hard_limits &&
         !limits_hold_in_columns(evaluation->run->limits, format, columns, &memory->reader.limits,
                                 error)) ||
        (form.marks != NULL && !columns_keep_form(columns, format, &form, between,
                                                  is_last ? reader->span->after : between)))
        return false;
    reader->next = (struct reader_place){reader->next.token + columns->starts[*count], form.at,
                                         reader->next.index + *count};
    return (needs->structure == NULL ||
            columns_gather(columns, format, needs->structure, memory->cases, arena, error)) &&
           (needs->record.fields == 0 ||
            columns_find_heaps(columns, format, problem->binding.fields,
                               problem->binding.field_count, memory->cases, arena, error));
}

/* ---- Reading case by case ---- */

static bool gather(struct evaluation *evaluation, const struct table *table,
                   const struct window *window, spg_case *structure, spg_error *error) {
    return table_gather(&evaluation->run->problem->format, table, window, table->row_count,
                        &evaluation->memory->reader.arena, structure, error);
}

/* Sets *count to the cases that it read. If it fails, the next one is at fault. A large case does
 * not share its batch, since its structure would lose the narrow nodes. */
static bool take_by_reading(struct evaluation *evaluation, size_t most, size_t *count,
                            spg_error *error) {
    struct case_reader *reader = &evaluation->reader;
    struct evaluation_memory *memory = evaluation->memory;
    const struct record *record = &memory->reader.record;
    const bool has_heaps =
        evaluation->needs.verdicts && binding_gives_heaps(&evaluation->run->problem->binding);
    const size_t start = reader->next.token;
    size_t vertices = 0;
    for (*count = 0;
         *count < most && reader->next.token - start < BATCH_TOKENS && vertices < BATCH_VERTICES;
         ++*count) {
        spg_case *game_case = &memory->cases[*count];
        const struct reader_place before = reader->next;
        const size_t lines = memory->reader.fast.lines;
        if (!case_read(reader, &memory->windows[*count], error))
            return false;
        if (record->structure_count > 0) {
            if (*count > 0 && record->structures->n > BATCH_VERTICES) {
                reader->next = before;
                memory->reader.fast.lines = lines;
                break;
            }
            if (!gather(evaluation, record->structures, &memory->windows[*count], game_case, error))
                return false;
            vertices += game_case->n;
        }
        if (has_heaps && !play_find_heaps(evaluation, game_case, error))
            return false;
    }
    return true;
}

/* ---- Checking the structures ---- */

static enum check_result check(const struct evaluation *evaluation, enum structure_kind kind,
                               const struct traits *traits, spg_case *cases, size_t count) {
    const struct engine *engine = engine_of(evaluation->worker);
    bool giant = count == 1 && cases->n >= engine->giant_n;
    struct check_request request = {.cases = cases,
                                    .count = count,
                                    .trusting = evaluation->run->check_level == CHECK_LEVEL_RANGES,
                                    .degrees = evaluation->needs.degrees,
                                    .order = evaluation->needs.order,
                                    .fold = evaluation->needs.fold,
                                    .team = giant ? evaluation->worker : NULL,
                                    .memory = &evaluation->memory->check,
                                    .avx2 = engine->kernel->avx2};
    return structure_check(kind, &request, traits);
}

static enum check_result check_table(const struct evaluation *evaluation, const struct table *table,
                                     spg_case *cases, size_t count) {
    struct traits traits;
    return check(evaluation, table->step->structure, case_traits(evaluation->run, table, &traits),
                 cases, count);
}

/* The next check reuses the memory in which this one left its results. */
static bool keep_results(struct arena *arena, spg_case *structure, spg_error *error) {
    size_t by_vertex = (structure->n + (size_t)1) * sizeof(uint32_t);
    const spg_case old = *structure;
    return (old.order == NULL ||
            (structure->order =
                 arena_copy(arena, old.order, old.row_count * sizeof *old.order, error)) != NULL) &&
           (old.degree == NULL ||
            (structure->degree = arena_copy(arena, old.degree, by_vertex, error)) != NULL) &&
           (old.value == NULL ||
            (structure->value = arena_copy(arena, old.value, by_vertex, error)) != NULL);
}

/* For a lone case, whose record is still there. The case itself is its first structure. */
static enum check_result check_every_structure(struct evaluation *evaluation) {
    struct evaluation_memory *memory = evaluation->memory;
    const struct record *record = &memory->reader.record;
    const size_t count = record->structure_count;
    spg_error unused;
    spg_case *game_case = memory->cases;
    spg_case *structures =
        count <= 1 ? game_case
                   : arena_reserve(&memory->reader.arena, count, sizeof *structures, &unused);
    if (structures == NULL)
        return CHECK_NO_MEMORY;
    game_case->order = NULL;
    game_case->degree = game_case->value = NULL;
    if (count == 0) {
        game_case->rows = NULL;
        game_case->row_count = game_case->n = game_case->root = 0;
    }
    for (size_t i = 0; i < count; i++) {
        structures[i] = *game_case;
        if (i > 0 &&
            !gather(evaluation, &record->structures[i], memory->windows, &structures[i], &unused))
            return CHECK_NO_MEMORY;
        enum check_result result =
            check_table(evaluation, &record->structures[i], &structures[i], 1);
        if (result != CHECK_PASSED)
            return result;
        if (i + 1 < count && !keep_results(&memory->reader.arena, &structures[i], &unused))
            return CHECK_NO_MEMORY;
    }
    *game_case = *structures;
    memory->context.tables = record->structures;
    memory->context.structures = structures;
    memory->context.structure_count = count;
    return CHECK_PASSED;
}

/* ---- Both ---- */

enum check_result batch_take(struct evaluation *evaluation, size_t most, size_t *count,
                             spg_error *error) {
    struct evaluation_memory *memory = evaluation->memory;
    const struct reader_place start = evaluation->reader.next;
    arena_reset(&memory->reader.arena);
    *count = evaluation->needs.by_columns ? count_small_cases(&evaluation->reader, most) : 0;
    evaluation->in_columns = *count > 0;
    memory->reader.fast.lines = 0;
    if (evaluation->in_columns ? !take_as_columns(evaluation, count, error)
                               : !take_by_reading(evaluation, most, count, error)) {
        *count += !evaluation->in_columns;
        return error->status == SPG_SYSTEM ? CHECK_NO_MEMORY : CHECK_REFUSED;
    }
    if (!evaluation->in_columns && !case_reader_finish_form(&evaluation->reader, start))
        return CHECK_REFUSED;
    if (evaluation->needs.alone)
        return check_every_structure(evaluation);
    if (evaluation->needs.structure == NULL)
        return CHECK_PASSED;
    memory->table = (struct table){.step = evaluation->needs.structure};
    memory->context.tables = &memory->table;
    memory->context.structure_count = 1;
    return check_table(evaluation,
                       evaluation->in_columns ? &memory->table : memory->reader.record.structures,
                       memory->cases, *count);
}
