/* The values of one case, field by field. */
#pragma once

#include "base/buffer.h"
#include "format/limits.h"
#include "format/walker.h"

/* A structure as the case has it. */
struct table {
    const struct step *step;
    uint32_t n;
    size_t row_count;
    size_t start; /* the token at which its rows start */

    int64_t root;      /* as the input labels it, and not yet checked */
    size_t root_token; /* NO_TOKEN if no field names the root, or none has been read */

    /* What the limits allow. */
    const struct limit *min_degree_limit;
    const struct limit *max_degree_limit;
    int64_t min_degree;
    int64_t max_degree;
};

#define NO_TOKEN SIZE_MAX

/* Zeroed, it is ready. It may be used for one case after another. */
struct record {
    spg_values fields[MAX_FIELDS]; /* in the input's order; a word is a span */
    spg_values choices;            /* the first number of each row that had a choice */
    struct table *structures;
    size_t structure_count;

    /* The rest is private. */
    struct buffer gathered[MAX_FIELDS];
    struct buffer chosen;
    struct buffer tables;
    int64_t case_count;
    int64_t root; /* the latest */
    size_t root_token;
    size_t rooted; /* how many of the tables have their root */
};

/* Reads a whole case that fits the format, and fills in the `wanted` fields and the choices. The
 * values may point into the tokens. It fails only for lack of memory. */
bool record_read(struct record *record, const struct format *format, const struct tokens *tokens,
                 field_set wanted, spg_error *error);

struct record_request {
    field_set fields;
    bool choices;
    const struct limit_set *limits; /* for the structures' bounds on degrees; or NULL */
};

/* The same for the case at which the walker has been started, which may be cut short or not fit the
 * format. In the last event it fails with SPG_BAD_INPUT and *position, and the record has what came
 * before. The window must not be of spans. */
bool record_walk(struct record *record, struct walker *walker, const struct window *window,
                 const struct record_request *request, struct position *position, spg_error *error);

void record_free(struct record *record);
