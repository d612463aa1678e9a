#include "jury/piece_list.h"

#include <assert.h>
#include <inttypes.h>

#include "io/decode.h"

spg_layout solver_layout(const struct problem *problem, spg_layout found) {
    return problem->from_file ? problem->own_layout : found;
}

struct cut solver_cut(const struct problem *problem, uint64_t cases_per_run) {
    if (cases_per_run != 0)
        return (struct cut){.max_cases = cases_per_run};
    return (struct cut){.limits = problem->limits};
}

bool piece_list_add(struct piece_list *pieces, struct stream *text, uint64_t cases,
                    spg_error *error) {
    struct piece_place last = {.first_case = 1};
    if (pieces->count > 0)
        last = piece_list_at(pieces, pieces->count - 1);
    struct piece_place place = {last.offset + last.size, 0, last.first_case + last.cases, cases};
    bool ok = stream_copy(text, NULL, spool_sink(&pieces->text), error);
    place.size = pieces->text.size - place.offset;
    ok = ok && buffer_append(&pieces->places, &place, sizeof place, error);
    pieces->count += ok;
    return ok;
}

static bool keep_piece(void *context, const struct cut_piece *piece, spg_error *error) {
    return piece_list_add(context, piece->text, piece->cases, error);
}

/* Without a format, a test is bytes that count as one case. */
static bool keep_bytes(struct piece_list *pieces, const struct run *run, struct stream *input,
                       const char *name, spg_error *error) {
    bool ok =
        piece_list_add(pieces, run->raw ? input : decode_compression(input, 1, error), 1, error);
    pieces->totals =
        (struct run_totals){.layout = SPG_LAYOUT_BARE, .cases = 1, .bytes = pieces->text.size};
    return ok || error_add_place(error, name);
}

bool piece_list_cut(struct piece_list *pieces, struct worker *worker, const struct run *run,
                    struct cut cut, struct stream *input, const char *name, spg_error *error) {
    piece_list_free(pieces);
    if (run->problem->format.step_count == 0 && cut.max_cases == 0)
        return keep_bytes(pieces, run, input, name, error);
    cut.layout = solver_layout(run->problem, SPG_LAYOUT_DETECT);
    cut.deliver = keep_piece;
    cut.context = pieces;
    return cut_input(worker, run, &cut, input, name, &pieces->totals, error);
}

struct piece_place piece_list_at(const struct piece_list *pieces, size_t index) {
    assert(index < pieces->count);
    return ((const struct piece_place *)(const void *)pieces->places.data)[index];
}

bool piece_list_copy(const struct piece_list *pieces, size_t index, struct spool *to,
                     spg_error *error) {
    struct piece_place place = piece_list_at(pieces, index);
    spool_clear(to);
    return stream_copy(spool_read(&pieces->text, place.offset, place.size, error), NULL,
                       spool_sink(to), error);
}

void piece_list_free(struct piece_list *pieces) {
    spool_free(&pieces->text);
    buffer_free(&pieces->places);
    *pieces = (struct piece_list){0};
}

struct phrase cases_name(uint64_t first_case, uint64_t cases) {
    return cases == 1 ? phrase("case %" PRIu64, first_case)
                      : phrase("cases %" PRIu64 "..%" PRIu64, first_case, first_case + cases - 1);
}
