/* Reads the cases of a span one by one, and finds the first fault of a bad one. */
#pragma once

#include "engine/evaluate.h"
#include "format/fast_reader.h"
#include "format/limit_check.h"
#include "format/table.h"
#include "structure/structure.h"

/* What the reader reuses. Zeroed, it is ready. */
struct reader_memory {
    struct record record; /* of the latest case */
    struct walker walker;
    struct fast_reader fast;
    struct limit_memory limits;
    struct arena arena; /* for words and rows; its user resets it */
};

void reader_memory_free(struct reader_memory *memory);

/* Where the next case starts. */
struct reader_place {
    size_t token;
    size_t mark;
    size_t index; /* among the span's cases */
};

struct case_reader {
    const struct run *run;
    const struct case_span *span;
    struct reader_memory *memory;
    struct record_request request;
    bool has_hard_limits; /* which the fast reader leaves out */
    bool is_partial;      /* the span is only the start of a case */

    struct reader_place next;
    struct window window; /* from the start of the case that case_is_sound is reading */
};

/* The reader must be zeroed, except perhaps for `is_partial`. */
void case_reader_init(struct case_reader *reader, const struct run *run,
                      const struct case_span *span, struct record_request request,
                      struct reader_memory *memory);

/* Reads the next case into the record, and makes *window that case alone, never of spans. It checks
 * all but the structures and the spaces. It fails if the case is bad, and may then leave *error as
 * it was. */
bool case_read(struct case_reader *reader, struct window *window, spg_error *error);

/* Checks the spaces of the cases that have been read since `start`. */
bool case_reader_finish_form(struct case_reader *reader, struct reader_place start);

/* Reads the next case with every check, plainly and slowly. With `trusting`, a structure needs only
 * labels that are in range. *position counts from the start of the span. */
bool case_is_sound(struct case_reader *reader, bool trusting, struct position *position,
                   spg_error *error);

/* What the run's limits ask of a structure. Returns NULL if they ask nothing. */
const struct traits *case_traits(const struct run *run, const struct table *table,
                                 struct traits *traits);
