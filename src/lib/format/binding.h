/* The `game` line of a problem file: NAME(PARAMETERS) on FIELDS. */
#pragma once

#include "format/format.h"

enum verdicts_for {
    VERDICT_FOR_CASE,   /* `on a b`, or no `on`: all values of the fields are one game */
    VERDICT_FOR_LINE,   /* `on each a`, or `on each a b` for single values on one line */
    VERDICT_FOR_NUMBER, /* `on each 1..n` */
};

enum { MAX_BOUND_FIELDS = 8 };

struct binding {
    const char *name;       /* or the path of a plug-in; NULL without a game */
    const char *parameters; /* the text between the brackets; "" if there are none */
    enum verdicts_for verdicts_for;
    unsigned fields[MAX_BOUND_FIELDS]; /* integers or arrays, never words */
    unsigned field_count;
    struct expression first; /* of the numbers; they read no field that repeats, and no array */
    struct expression last;
};

static inline field_set binding_fields(const struct binding *binding) {
    field_set fields = 0;
    for (unsigned i = 0; i < binding->field_count; i++)
        fields |= field_bit(binding->fields[i]);
    return fields;
}

static inline bool binding_gives_heaps(const struct binding *binding) {
    return binding->field_count > 0 || binding->verdicts_for == VERDICT_FOR_NUMBER;
}
