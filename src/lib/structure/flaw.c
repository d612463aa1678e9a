#include "structure/flaw.h"

#include <assert.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "structure/graph/union_find.h"

struct row_text flaw_describe_row(const struct flaw_search *search, size_t row) {
    const struct structure_form *form = &STRUCTURE_FORMS[search->kind];
    const size_t width = flaw_row_width(search);
    struct row_text name;
    int used = snprintf(name.text, sizeof name.text, "%s", form->row_name);
    for (size_t i = 0; i < width; i++)
        used += snprintf(name.text + used, sizeof name.text - (size_t)used, "%s %" PRIu32,
                         i == form->labels ? " for vertex" : "",
                         flaw_shown_label(search, search->structure->rows[row * width + i]));
    return name;
}

void flaw_in_row(struct flaw_search *search, size_t row, const char *format, ...) {
    assert(row < search->count);
    char reason[sizeof search->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    error_set(search->error, SPG_BAD_INPUT, "found %s, %s", flaw_describe_row(search, row).text,
              reason);
    search->count = row;
    search->result = CHECK_REFUSED;
}

void flaw_in_whole(struct flaw_search *search, const char *format, ...) {
    assert(flaw_may_be_in_whole(search));
    *search->error = (spg_error){.status = SPG_BAD_INPUT};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(search->error->message, sizeof search->error->message, format, arguments);
    va_end(arguments);
    search->result = CHECK_REFUSED;
}

/* With no rows left to look at, nothing can take this error's place. */
static void *end_without_memory(struct flaw_search *search) {
    error_no_memory(search->error);
    search->count = 0;
    search->result = CHECK_NO_MEMORY;
    return NULL;
}

void *flaw_memory(struct flaw_search *search, size_t count, size_t size) {
    void *memory = flaw_reserve(search, count * size);
    return memory != NULL ? memset(memory, 0, count * size) : NULL;
}

void *flaw_reserve(struct flaw_search *search, size_t size) {
    void *memory = check_reserve(&search->memory->work, size);
    return memory != NULL ? memory : end_without_memory(search);
}

const struct compact_rows *flaw_compact_rows(struct flaw_search *search) {
    if (search->compact.n == 0 &&
        !compact_labels(search->structure, search->count * flaw_row_width(search),
                        &search->memory->labels, &search->compact))
        return end_without_memory(search);
    return &search->compact;
}

void flaw_find_loop(struct flaw_search *search, const char *expected) {
    const uint32_t *rows = search->structure->rows;
    for (size_t row = 0; row < search->count; row++)
        if (rows[2 * row] == rows[2 * row + 1])
            flaw_in_row(search, row, "a loop, expected %s", expected);
}

/* ---- Trees: the first edge that closes a cycle, whatever the directions ---- */

static bool repeats_an_edge(const uint32_t *rows, size_t row) {
    const uint32_t *edge = rows + 2 * row;
    bool repeated = false;
    for (const uint32_t *earlier = rows; earlier < edge; earlier += 2)
        repeated |= MIN(earlier[0], earlier[1]) == MIN(edge[0], edge[1]) &&
                    MAX(earlier[0], earlier[1]) == MAX(edge[0], edge[1]);
    return repeated;
}

void flaw_find_in_tree(struct flaw_search *search) {
    flaw_find_loop(search, "two different vertices");
    const struct compact_rows *tree = flaw_compact_rows(search);
    uint32_t *joined = tree == NULL ? NULL : flaw_memory(search, tree->n + 1, sizeof *joined);
    uint64_t joins = 0;
    for (size_t row = 0; joined != NULL && row < search->count; row++, joins >>= 1) {
        if (row % UNION_FIND_BLOCK == 0)
            joins = union_find_add(joined, tree->rows + 2 * row, search->count - row);
        if (joins & 1)
            continue;
        const bool repeats = search->kind == STRUCTURE_TREE && repeats_an_edge(tree->rows, row);
        flaw_in_row(search, row, "which %s, expected a %s",
                    repeats ? "repeats an earlier edge" : "closes a cycle",
                    search->kind == STRUCTURE_FOREST ? "forest" : "tree");
    }
}
