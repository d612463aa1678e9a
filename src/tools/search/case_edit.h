/* Copies a case without some of its parts, and mends what depends on them.
 *
 * Say that `n` loses three parts. Then every array, group, structure and word whose length follows
 * from `n` loses the same three, fields that are limited by `n` are relabelled, and every value is
 * moved into its limits. The copy always fits the format. That it keeps the limits is likely, and
 * for the caller to check. */
#pragma once

#include "base/arena.h"
#include "search/case_outline.h"

/* A case that owns its memory. Start with it zeroed. */
struct edited_case {
    struct buffer numbers; /* int64_t */
    struct buffer words;
};

struct removal {
    struct dimension from;
    const bool *dropped; /* for each part; for a vertex, by its label */
    size_t count;        /* of those that are set */
    bool cuts_edges;     /* a graph's vertices take their edges with them, and do not merge */
};

struct case_edit {
    const struct format *format;
    const struct limit_set *limits;
    struct tokens tokens;          /* must fit the format */
    const struct removal *removal; /* NULL only mends the values */
    struct arena *scratch;
    field_set vertex_fields; /* those that name a vertex although no limit says so */
};

/* Replaces *copy. If *fits comes back false, the case cannot be mended and the copy is of no use.
 */
bool case_edit_apply(const struct case_edit *edit, struct edited_case *copy, bool *fits,
                     spg_error *error);

/* Fields that name one of the things that another field counts, as `l` and `r` do under
 * `1 <= l <= r <= n`. */
struct label_fields {
    field_set fields;
    int64_t past_count[MAX_FIELDS]; /* by how much the last label exceeds the count: 0 or -1 */
};

/* The fields whose values name parts of that dimension. */
struct label_fields case_edit_label_fields(const struct case_edit *edit,
                                           const struct dimension *of);

/* Whether they are one whole case, whose words lie within so many letters. A change can spoil
 * that: a lowered count may have counted before, and a row may have come to look like a closing
 * line. */
bool tokens_fit(const struct format *format, const struct tokens *tokens, size_t letters);

static inline struct tokens edited_case_tokens(const struct edited_case *edited, size_t cases) {
    return (struct tokens){(const void *)edited->numbers.data,
                           edited->numbers.size / sizeof(int64_t), edited->words.data,
                           (int64_t)cases};
}

void edited_case_free(struct edited_case *edited);
