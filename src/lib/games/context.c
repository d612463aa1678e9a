#include "games/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "games/problems.h"
#include "games/rules/minimax.h"

struct worker *context_worker(const spg_case *game_case) {
    return game_case->context->worker;
}

struct progress_callback context_table_progress(const spg_case *game_case) {
    return game_case->context->table_progress;
}

void context_fail(const spg_case *game_case, const spg_error *error) {
    struct spg_context *context = game_case->context;
    if (!context->failed)
        context->error = *error;
    context->failed = true;
}

uint64_t context_most_moves(const struct spg_context *context, uint64_t usual) {
    const struct problem *problem = context->problem;
    const uint64_t most = problem->game->max_moves != 0 ? problem->game->max_moves : usual;
    return problem->search_budget != 0 ? MIN(most, problem->search_budget) : most;
}

void context_forget_case(struct spg_context *context) {
    context->is_used = context->has_choices = false;
    context->read = 0;
    context->found_kind = NULL;
    context->found_index = context->found_at = 0;
    context->stand_in_moves = 0;
    arena_reset(&context->scratch);
    minimax_forget_case(context->searches);
}

void context_free(struct spg_context *context) {
    buffer_free(&context->printed);
    record_free(&context->record);
    arena_free(&context->scratch);
    minimax_free(context->searches);
}

/* ---- Fields ---- */

struct window context_case_tokens(const struct spg_context *context) {
    struct window window = context->columns->window;
    window.count = place_at(context->columns->starts, context->index + 1);
    return window_after(window, place_at(context->columns->starts, context->index));
}

const int64_t *context_singles(const spg_case *cases, unsigned field) {
    const struct spg_context *context = cases->context;
    const struct format *format = context->format;
    const unsigned step = format->fields[field].step;
    return field_set_has(format->singles & ~format->words, field) && step != NO_STEP
               ? context->columns->steps[step].values + context->index
               : NULL;
}

static bool read_fields(const spg_case *game_case, field_set fields, bool choices) {
    struct spg_context *context = game_case->context;
    context->is_used = true;
    context->asked |= fields;
    if ((fields & ~context->read) == 0 && (!choices || context->has_choices))
        return true;
    struct record_request request = {context->asked & ~context->read,
                                     .choices = choices && !context->has_choices};
    const struct window window = context_case_tokens(context);
    struct walker walker;
    struct position unused;
    spg_error error;
    walker_init(&walker, context->format, window.case_count);
    if (!record_walk(&context->record, &walker, &window, &request, &unused, &error)) {
        context_fail(game_case, &error);
        return false;
    }
    context->read |= request.fields;
    context->has_choices |= choices;
    return true;
}

static spg_values values_of(const spg_case *game_case, const char *name, bool words) {
    const struct spg_context *context = game_case->context;
    const struct format *format = context->format;
    unsigned field = format_find_field(format, name);
    if (field == NO_FIELD || format->fields[field].is_word != words) {
        spg_error error;
        error_set(&error, SPG_BAD_REQUEST, "the game reads the %s '%s', which the input lacks",
                  words ? "word" : "integer field", name);
        context_fail(game_case, &error);
        return (spg_values){0};
    }
    const struct window *window = &context->columns->window;
    const struct field *about = &format->fields[field];
    if (!about->repeats && about->step != NO_STEP && window->type == TOKENS_WIDE) {
        const struct index_run run = columns_run(context->columns, about->step, context->index);
        return (spg_values){(const int64_t *)window->tokens + run.start, run.count};
    }
    bool fine = read_fields(game_case, field_bit(field), false);
    return fine ? context->record.fields[field] : (spg_values){0};
}

static bool has_value(const spg_case *game_case, spg_values values, const char *name,
                      size_t index) {
    if (index < values.count)
        return true;
    spg_error error;
    error_set(&error, SPG_BAD_REQUEST,
              "the game reads value %zu of '%s', of which the case has %zu", index + 1, name,
              values.count);
    context_fail(game_case, &error);
    return false;
}

spg_values spg_field(const spg_case *game_case, const char *name) {
    return values_of(game_case, name, false);
}

int64_t spg_number(const spg_case *game_case, const char *name) {
    spg_values values = values_of(game_case, name, false);
    return has_value(game_case, values, name, 0) ? values.at[0] : 0;
}

const char *spg_word(const spg_case *game_case, const char *name, size_t index) {
    spg_values spans = values_of(game_case, name, true);
    if (!has_value(game_case, spans, name, index))
        return "";
    return game_case->context->columns->window.words + span_offset(spans.at[index]);
}

spg_values spg_choices(const spg_case *game_case) {
    return read_fields(game_case, 0, true) ? game_case->context->record.choices : (spg_values){0};
}

/* ---- The other calls ---- */

const spg_case *spg_structure(const spg_case *game_case, const char *kind, size_t index) {
    struct spg_context *context = game_case->context;
    if (kind == NULL)
        return index < context->structure_count ? &context->structures[index] : NULL;
    bool goes_on = context->found_kind != NULL && strcmp(context->found_kind, kind) == 0 &&
                   context->found_index <= index;
    size_t seen = goes_on ? context->found_index : 0;
    for (size_t at = goes_on ? context->found_at : 0; at < context->structure_count; at++) {
        const char *name = STRUCTURE_FORMS[context->tables[at].step->structure].name;
        if (strcmp(name, kind) == 0 && seen++ == index) {
            context->is_used = true;
            context->found_kind = name;
            context->found_index = index;
            context->found_at = at;
            return &context->structures[at];
        }
    }
    return NULL;
}

void *spg_scratch(const spg_case *game_case, size_t count, size_t size) {
    spg_error error;
    game_case->context->is_used = true;
    void *room = arena_zeroed(&game_case->context->scratch, count, size, &error);
    if (room == NULL)
        context_fail(game_case, &error);
    return room;
}

void spg_print(const spg_case *game_case, const char *format, ...) {
    spg_error error;
    va_list arguments;
    va_start(arguments, format);
    if (!buffer_vprintf(&game_case->context->printed, &error, format, arguments))
        context_fail(game_case, &error);
    va_end(arguments);
}

void spg_refuse(const spg_case *game_case, const char *format, ...) {
    spg_error error = {.status = SPG_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    context_fail(game_case, &error);
}
