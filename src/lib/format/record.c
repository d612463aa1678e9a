#include "format/record.h"

#include <inttypes.h>

#include "format/limit_check.h"

static void clear(struct record *record, const struct record_request *request,
                  const struct format *format, const struct window *window) {
    for (field_set fields = request->fields; fields != 0; fields &= fields - 1) {
        unsigned field = (unsigned)__builtin_ctzll(fields);
        record->fields[field].count = 0;
        record->gathered[field].size = 0;
    }
    if (UNLIKELY(request->fields & field_bit(format->count_field))) {
        record->case_count = window->case_count;
        record->fields[format->count_field] = (spg_values){&record->case_count, 1};
    }
    if (request->choices)
        record->choices.count = record->chosen.size = 0;
    record->tables.size = 0;
    record->structure_count = record->rooted = 0;
    record->root_token = NO_TOKEN;
}

/* Values that already stand together in the window are not copied, until more come. */
static bool add_values(spg_values *values, struct buffer *gathered, const struct window *window,
                       size_t start, size_t count, size_t stride, spg_error *error) {
    if (values->count == 0 && (stride == 1 || count <= 1) && window->type == TOKENS_WIDE) {
        *values = (spg_values){(const int64_t *)window->tokens + start, count};
        return true;
    }
    if (gathered->size == 0 && values->count > 0 &&
        !buffer_append(gathered, values->at, values->count * sizeof(int64_t), error))
        return false;
    int64_t *to = (int64_t *)buffer_reserve(gathered, count * sizeof *to, error);
    if (to == NULL)
        return false;
    for (size_t i = 0; i < count; i++)
        to[i] = window_token(window, start + i * stride);
    gathered->size += count * sizeof *to;
    values->at = (const int64_t *)gathered->data;
    values->count += count;
    return true;
}

/* Gives the root that has been read to the structures that have none yet. */
static void give_root(struct record *record) {
    for (; record->rooted < record->structure_count; record->rooted++) {
        record->structures[record->rooted].root = record->root;
        record->structures[record->rooted].root_token = record->root_token;
    }
}

/* Adds a single value, or an array. */
static bool add_line(struct record *record, const struct format *format, const struct item *item,
                     const struct window *window, field_set wanted, spg_error *error) {
    const unsigned field = item->step->field;
    if (field == format->root_field) {
        record->root = window_token(window, record->root_token = item->start);
        give_root(record);
    }
    return !field_set_has(wanted, field) ||
           add_values(&record->fields[field], &record->gathered[field], window, item->start,
                      item_present(item, window), 1, error);
}

static bool root_comes_first(const struct format *format, const struct step *structure) {
    for (const struct step *step = format->steps; step < structure; step++)
        if (step->kind == STEP_VALUE && step->field == format->root_field)
            return true;
    return false;
}

static bool add_structure(struct record *record, const struct walker *walker,
                          const struct item *table, const struct limit_set *limits,
                          spg_error *error) {
    const struct format *format = walker->format;
    struct table *added = (struct table *)buffer_reserve(&record->tables, sizeof *added, error);
    if (added == NULL)
        return false;
    *added = (struct table){.step = table->step,
                            .n = table->n,
                            .row_count = table->rows,
                            .start = table->start,
                            .root = format->base,
                            .root_token = NO_TOKEN};
    limits_bound_degrees(limits, format, walker->values, added);
    record->tables.size += sizeof *added;
    record->structures = (struct table *)record->tables.data;
    record->structure_count++;
    if (record->root_token != NO_TOKEN && root_comes_first(format, table->step))
        give_root(record);
    return true;
}

/* Adds the `wanted` columns, of the rows that the window has. */
static bool add_columns(struct record *record, const struct item *table,
                        const struct window *window, field_set wanted, spg_error *error) {
    for (size_t column = item_labels(table); wanted != 0 && column < table->width; column++) {
        unsigned field = item_column(table, column)->field;
        if (wanted & field_bit(field) &&
            !add_values(&record->fields[field], &record->gathered[field], window,
                        table->start + column, item_present(table, window) / table->width,
                        table->width, error))
            return false;
    }
    return true;
}

/* The walker reads no token of a table, so its constants are checked here. */
static bool constants_fit(const struct item *item, const struct window *window,
                          struct position *position, spg_error *error) {
    size_t end = item->start + item_present(item, window);
    const struct step *wrong = NULL;
    for (size_t column = item_labels(item); column < item->width; column++) {
        const struct step *step = item_column(item, column);
        for (size_t at = item->start + column; step->kind == STEP_CONSTANT && at < end;
             at += item->width) {
            if (window_token(window, at) != step->constant) {
                wrong = step;
                end = at;
            }
        }
    }
    if (wrong == NULL)
        return true;
    error_set(error, SPG_BAD_INPUT, "found %" PRId64 ", expected %" PRId64,
              window_token(window, end), wrong->constant);
    return fault_at(end, position);
}

static bool add_item(struct record *record, const struct walker *walker, const struct item *item,
                     const struct window *window, const struct record_request *request,
                     spg_error *error) {
    const struct format *format = walker->format;
    const struct step *step = item->step;
    size_t present = item_present(item, window);
    if (item->kind == ITEM_TABLE)
        return (step->kind != STEP_STRUCTURE ||
                add_structure(record, walker, item, request->limits, error)) &&
               (present < item->width || add_columns(record, item, window, request->fields, error));
    if (step->kind == STEP_VALUE || step->kind == STEP_ARRAY)
        return add_line(record, format, item, window, request->fields, error);
    bool is_choice =
        step->kind == STEP_CONSTANT && step > format->steps && step[-1].kind == STEP_CHOICE;
    return !request->choices || !is_choice ||
           add_values(&record->choices, &record->chosen, window, item->start, 1, 1, error);
}

bool record_walk(struct record *record, struct walker *walker, const struct window *window,
                 const struct record_request *request, struct position *position,
                 spg_error *error) {
    assert(window->type != TOKENS_SPANS);
    clear(record, request, walker->format, window);
    walker->skips_empty_rows = walker->format->first_structure == NO_STEP;
    struct item item;
    enum walk_result result = WALK_ITEM;
    while ((result = walker_next(walker, window, &item)) == WALK_ITEM)
        if (!add_item(record, walker, &item, window, request, error) ||
            (item.kind == ITEM_TABLE && !constants_fit(&item, window, position, error)))
            return false;
    if (result == WALK_STARVED)
        return walker_check_ahead(walker, position, error);
    return result == WALK_DONE || walker_explain(walker, window, position, error);
}

bool record_read(struct record *record, const struct format *format, const struct tokens *tokens,
                 field_set wanted, spg_error *error) {
    struct window window = window_of(tokens);
    struct record_request request = {wanted, .choices = true};
    struct position unused;
    struct walker walker;
    walker_init(&walker, format, tokens->case_count);
    return record_walk(record, &walker, &window, &request, &unused, error);
}

void record_free(struct record *record) {
    for (size_t field = 0; field < MAX_FIELDS; field++)
        buffer_free(&record->gathered[field]);
    buffer_free(&record->chosen);
    buffer_free(&record->tables);
}
