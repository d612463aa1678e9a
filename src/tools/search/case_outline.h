/* The places at which a case can change. */
#pragma once

#include "base/buffer.h"
#include "format/limits.h"
#include "format/walker.h"

/* Something that has parts to lose: a value that counts something, a word, or a group with a
 * closing line. */
struct dimension {
    const struct step *step;
    size_t token;          /* where it starts */
    size_t size;           /* its structure's n, or else its value, letters or rows */
    struct item structure; /* the first whose n it gives; without one, `step` is NULL there */
    uint32_t root;         /* of that, from 1 */
};

/* A number that counts nothing, or one letter of a word. */
struct slot {
    size_t at; /* among the tokens, or the letters */
    bool is_letter;
    unsigned field;
    int64_t simplest; /* the allowed number nearest to 0, or the first allowed letter */
};

static inline int64_t slot_value(const struct slot *slot, const struct tokens *tokens) {
    return slot->is_letter ? tokens->words[slot->at] : tokens->numbers[slot->at];
}

/* Start with it zeroed. Both lists are in the input's order. */
struct outline {
    struct buffer dimensions;
    struct buffer slots;
};

/* Replaces the outline with that of a valid case. The simplest value of `vertex_fields` is the
 * first label. */
bool outline_make(struct outline *outline, const struct format *format,
                  const struct limit_set *limits, const struct tokens *tokens,
                  field_set vertex_fields, spg_error *error);

static inline size_t outline_dimension_count(const struct outline *outline) {
    return outline->dimensions.size / sizeof(struct dimension);
}

static inline struct dimension *outline_dimension(const struct outline *outline, size_t index) {
    return (struct dimension *)(void *)outline->dimensions.data + index;
}

static inline size_t outline_slot_count(const struct outline *outline) {
    return outline->slots.size / sizeof(struct slot);
}

static inline const struct slot *outline_slot(const struct outline *outline, size_t index) {
    return (const struct slot *)(const void *)outline->slots.data + index;
}

void outline_free(struct outline *outline);

/* The fields on which the length of an array, a group, a structure or a word depends. */
field_set outline_size_fields(const struct format *format, const struct limit_set *limits);

/* The integer of the case to which a count only adds a constant, or NO_FIELD. */
unsigned outline_counted_field(const struct format *format, const struct expression *count);
