/* Makes consecutive cases as text. Small ones are checked many at a time, since the engine takes
 * longer to start on one than gen takes to make it. */
#pragma once

#include "engine/queue.h"
#include "format/columns.h"
#include "gen/case.h"
#include "gen/plan.h"

/* Reused from one batch to the next, by one thread at a time. Start with it zeroed. */
struct batch_memory {
    struct gen_memory cases;
    struct buffer tokens;
    struct buffer words;
    struct columns columns;
    struct arena arena;
};

void batch_memory_free(struct batch_memory *memory);

/* Appends the plan's cases from `first` up to `end` to the unit's text. They are those that
 * gen_planned_case gives. */
bool gen_write_cases(struct unit *unit, struct batch_memory *memory, const struct plan *plan,
                     uint64_t first, uint64_t end, spg_error *error);
