/* Reads the cases of a span one by one, plainly and slowly, to find the first fault of a bad one.
 */
#pragma once

#include "engine/evaluate.h"
#include "format/limit_check.h"
#include "format/table.h"
#include "structure/structure.h"

/* What the reader reuses. Zeroed, it is ready. */
struct reader_memory {
    struct record record; /* of the latest case */
    struct walker walker;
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
    bool is_partial; /* the span is only the start of a case */

    struct reader_place next;
    struct window window; /* from the start of the case that case_is_sound is reading */
};

/* Whether an empty line may or must follow that case of the span. */
enum blank_lines case_reader_gap(const struct case_reader *reader, size_t index);

/* Reads the next case with every check. With `trusting`, a structure needs only
 * labels that are in range. *position counts from the start of the span. */
bool case_is_sound(struct case_reader *reader, bool trusting, struct position *position,
                   spg_error *error);

/* What the run's limits ask of a structure. Returns NULL if they ask nothing. */
const struct traits *case_traits(const struct run *run, const struct table *table,
                                 struct traits *traits);
