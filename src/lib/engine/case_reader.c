#include "engine/case_reader.h"

#include "format/words.h"

void reader_memory_free(struct reader_memory *memory) {
    record_free(&memory->record);
    limit_memory_free(&memory->limits);
    arena_free(&memory->arena);
}

const struct traits *case_traits(const struct run *run, const struct table *table,
                                 struct traits *traits) {
    size_t step = (size_t)(table->step - run->problem->format.steps);
    if (run->limits == NULL || run->limits->first[step] == run->limits->first[step + 1])
        return NULL;
    *traits = (struct traits){.min_degree = table->min_degree, .max_degree = table->max_degree};
    if (table->min_degree_limit != NULL)
        traits->min_degree_text = table->min_degree_limit->text;
    if (table->max_degree_limit != NULL)
        traits->max_degree_text = table->max_degree_limit->text;
    const char **const texts[] = {
        [LIMIT_SIMPLE] = &traits->simple,   [LIMIT_CONNECTED] = &traits->connected,
        [LIMIT_ORDERED] = &traits->ordered, [LIMIT_PATH] = &traits->path,
        [LIMIT_STAR] = &traits->star,       [LIMIT_BINARY] = &traits->binary};
    for (unsigned i = run->limits->first[step]; i < run->limits->first[step + 1]; i++)
        if (texts[run->limits->items[i].kind] != NULL)
            *texts[run->limits->items[i].kind] = run->limits->items[i].text;
    return traits;
}

/* ---- The checks of a case's text. Each finds its own first fault, counted from the case. ---- */

static bool find_tokens(struct case_reader *reader, struct window *window,
                        struct position *position, spg_error *error) {
    const struct case_span *span = reader->span;
    if (span->window.type != TOKENS_SPANS) {
        *window = window_after(span->window, reader->next.token);
        return true;
    }
    walker_start(&reader->memory->walker, reader->next.token);
    return words_type_case(&reader->memory->walker, &span->window, span->form.marks != NULL,
                           &reader->memory->arena, window, position, error);
}

enum blank_lines case_reader_gap(const struct case_reader *reader, size_t index) {
    return index + 1 >= reader->span->count
               ? reader->span->after
               : format_blank_lines_to_read(&reader->run->problem->format);
}

static bool read_record(struct case_reader *reader, struct position *position, spg_error *error) {
    walker_start(&reader->memory->walker, 0);
    return record_walk(&reader->memory->record, &reader->memory->walker, &reader->window,
                       &(struct record_request){.limits = reader->run->limits}, position, error);
}

static bool check_form(struct case_reader *reader, struct position *position, spg_error *error) {
    const struct case_span *span = reader->span;
    struct form form = {span->form.marks + reader->next.mark, span->form.count - reader->next.mark,
                        0};
    walker_start(&reader->memory->walker, 0);
    bool fine = form_check_case(&form, &reader->memory->walker, &reader->window,
                                case_reader_gap(reader, reader->next.index), position, error);
    reader->next.mark += form.at;
    /* The start of a case may lack the blanks after its last token, but none before it. */
    return fine || (reader->is_partial && form.at == form.count &&
                    position->token + 1 >= span->window.count);
}

static bool check_limits(struct case_reader *reader, struct position *position, spg_error *error) {
    walker_start(&reader->memory->walker, 0);
    return limits_check(reader->run->limits, &reader->memory->walker, &reader->window,
                        &reader->memory->limits, position, error);
}

/* ---- Finding the first fault ---- */

struct search {
    struct case_reader *reader;
    struct position first; /* its token is NO_TOKEN while there is no fault */
    spg_error *error;

    /* For the check that is running. */
    struct position position;
    spg_error found;
};

/* Keeps what a check found unless something comes before it. Returns false to end the search, if
 * the failure is not the input's. */
static bool note(struct search *search, bool passed) {
    const struct position *position = &search->position;
    if (passed)
        return true;
    bool is_input = search->found.status == SPG_BAD_INPUT;
    if (!is_input || position->token < search->first.token ||
        (position->token == search->first.token && position->past <= search->first.past)) {
        search->first = is_input ? *position : (struct position){.token = NO_TOKEN};
        *search->error = search->found;
    }
    return is_input;
}

static bool rows_fit_together(struct search *search, struct table table) {
    const struct case_reader *reader = search->reader;
    const struct format *format = &reader->run->problem->format;
    size_t sound = search->first.token + (search->first.past > 0);
    sound = MAX(MIN(sound, reader->window.count), table.start);
    size_t rows = MIN((sound - table.start) / table.step->width, table.row_count);

    struct traits room;
    const struct traits *traits = case_traits(reader->run, &table, &room);
    if (format->root_field != NO_FIELD && table.root_token >= sound) {
        table.root = format->base;
        room.binary = NULL; /* it depends on the root */
    }
    spg_case structure = {0};
    if (!table_gather(format, &table, &reader->window, rows, &reader->memory->arena, &structure,
                      &search->found))
        return false;
    struct structure_view view = {table.step->structure, &structure, rows == table.row_count,
                                  format->base, traits};
    size_t row = 0;
    if (structure_is_sound(&view, &row, &search->found))
        return true;
    size_t token = table.start - (rows == 0 && table.start > 0);
    if (row < structure.row_count)
        token = table_token_of_row(&table, &structure, row);
    return fault_at(token, &search->position);
}

static bool search_structures(struct search *search, bool trusting) {
    const struct case_reader *reader = search->reader;
    const struct format *format = &reader->run->problem->format;
    const struct record *record = &reader->memory->record;
    for (size_t i = 0; i < record->structure_count; i++) {
        const struct table *table = &record->structures[i];
        note(search, table_root_fits(format, table, &search->position, &search->found));
        if (table->start > search->first.token)
            continue;
        note(search,
             table_labels_fit(format, table, &reader->window, &search->position, &search->found));
        if (!trusting && !note(search, rows_fit_together(search, *table)))
            return false;
    }
    return true;
}

bool case_is_sound(struct case_reader *reader, bool trusting, struct position *position,
                   spg_error *error) {
    struct search search = {.reader = reader, .first.token = NO_TOKEN, .error = error};
    struct position *at = &search.position;
    spg_error *found = &search.found;
    *position = search.first;
    if (!note(&search, find_tokens(reader, &reader->window, at, found)) ||
        !note(&search, read_record(reader, at, found)))
        return false;
    size_t length = MIN(reader->memory->walker.at, reader->window.count);
    if ((reader->span->form.marks != NULL && !note(&search, check_form(reader, at, found))) ||
        (reader->run->limits != NULL && !note(&search, check_limits(reader, at, found))) ||
        !search_structures(&search, trusting))
        return false;
    if (search.first.token != NO_TOKEN) {
        *position = search.first;
        position->token += reader->next.token;
        return false;
    }
    reader->next.token += length;
    reader->next.index++;
    return true;
}
