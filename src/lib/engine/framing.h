/* What the files behind framer.h share. framer.c goes through a chunk, and walks a case item by
 * item where it must. framer_hops.c passes whole cases and rows, and framer_lines.c reads the lines
 * outside the cases. */
#pragma once

#include "engine/framer.h"

/* One chunk on its way through the framer. */
struct framing {
    struct framer *framer;
    const struct scanned_chunk *chunk;
    struct window window;
    size_t at;
    struct position *position;
    spg_error *error;

    struct guess *guess;
    uint32_t *starts; /* of the cases that it has begun; NULL if all have one length */
    size_t cases;
    size_t rows;                          /* that it has hopped over */
    const struct case_length *row_length; /* of the latest of those */
};

static inline const struct case_length *length_of_case(const struct framer *framer) {
    return &framer->lengths[framer->format.step_count];
}

static inline bool cases_have_one_length(const struct framer *framer) {
    return framer->sums == NULL && length_is_fixed(length_of_case(framer));
}

/* ---- framer_lines.c. `at` is a token at which a case could start. ---- */

bool framing_closes_at(const struct framing *framing, size_t at);

/* Whether an empty line may or must come before it. */
enum blank_lines framing_blank_line_before(const struct framing *framing, size_t at);

bool framing_read_count(struct framing *framing);
bool framing_read_closing_line(struct framing *framing);

/* Fails for the token that comes after all that the input may have. */
bool framing_refuse_surplus(const struct framing *framing);

/* ---- framer_hops.c ---- */

void framing_pass_whole_cases(struct framing *framing);

/* It passes none unless the walker stands between two rows of a group. */
void framing_pass_whole_rows(struct framing *framing);

/* Tells the next chunks what to guess at, since chunks are mostly like their neighbours. */
void framing_note_what_is_frequent(const struct framing *framing);
