/* In most formats a few single numbers fix the length of a case, as in `n m; graph(n, m); k; a[k]`.
 * The framer can then hop over a whole case in one step. The same goes for a row of a group such as
 * `{k p[k]}`, or of one whose choices each have a fixed length. */
#pragma once

#include "format/walker.h"

enum { MAX_LENGTH_TERMS = 4, SMALL_CHOICES = 16 };

/* A case has `constant` tokens, plus `factor` times each of these numbers in it. */
struct case_length {
    bool is_known; /* whether the format is of that kind */
    size_t header; /* tokens that must be there to read the first term */
    int64_t constant;
    unsigned term_count;
    struct length_term {
        /* Its place is `token`, plus each earlier term's number times its shift. */
        size_t token;
        int64_t shifts[MAX_LENGTH_TERMS - 1];

        int64_t factor;
        int64_t in_rows;  /* its factor in the matrix's number of rows, */
        int64_t in_width; /* and in the length of one */
        int64_t low;      /* between these, every count that reads the number is in range */
        int64_t high;
    } terms[MAX_LENGTH_TERMS];

    /* A group such as `{a[m]}*n` adds the product of two more such sums, with these constants. */
    bool has_matrix;
    int64_t matrix_rows;
    int64_t matrix_width;

    /* In place of all that, the length of a row that starts with a small number; 0 if unknown. */
    bool is_by_choice;
    uint8_t by_choice[SMALL_CHOICES];

    /* For rows whose length is not known, as those of `{a[m]}*n`: whether it is the same for all
     * the rows of a group, so that the latest one gives it. */
    bool is_like_latest;

    bool may_close; /* a closing line may stand in its place, which starts with: */
    int64_t closing;
};

struct case_length case_length_of(const struct format *format);
struct case_length row_length_of(const struct format *format, const struct step *group);

/* Whether all cases have `constant` tokens, so that none need be read to find them. */
static inline bool length_is_fixed(const struct case_length *length) {
    return length->is_known && length->term_count == 0 && !length->is_by_choice &&
           !length->may_close && !length->has_matrix;
}

/* The largest number that is sure to divide the length of every case. */
size_t length_divisor(const struct case_length *length);

/* Whether a case is two parts whose lengths follow one rule, as in `n; a[n]; m; b[m]`. If so, *half
 * becomes that rule. */
bool length_has_equal_halves(const struct case_length *length, struct case_length *half);

/* Hops over up to `most` cases or rows from token *at on, and returns how many. It stops at one
 * that is not whole, has a count out of range, or may be the closing line. Unless `starts` is NULL,
 * it gets the first token of each. */
size_t hop_over(const struct case_length *length, const struct window *window, size_t *at,
                size_t most, uint32_t *starts);

/* The length of the rows that the walker stands between, from `lengths`, which has that of each
 * group by its step. NULL if it stands elsewhere, or the window has no more tokens. */
static inline const struct case_length *length_of_next_rows(const struct case_length *lengths,
                                                            const struct walker *walker,
                                                            const struct window *window) {
    return walker_is_between_rows(walker) && walker->at < window->count
               ? &lengths[walker->groups[walker->depth - 1].step - walker->format->steps]
               : NULL;
}

/* Takes the walker over as many of those rows as it can. */
void hop_over_rows(const struct case_length *lengths, struct walker *walker,
                   const struct window *window);

/* ---- One hop. Each waits for the one before, so the usual kinds get loops of their own. ---- */

enum hop_kind { HOP_NARROW, HOP_ONE_TERM, HOP_BY_CHOICE, HOP_ANY };

static inline enum hop_kind hop_kind_of(const struct case_length *length, enum token_type type) {
    if (type == TOKENS_SPANS || length->may_close || length->has_matrix)
        return HOP_ANY;
    if (length->is_by_choice)
        return HOP_BY_CHOICE;
    return type == TOKENS_NARROW ? HOP_NARROW : length->term_count == 1 ? HOP_ONE_TERM : HOP_ANY;
}

/* Calls an inlined function whose first parameter is the kind, in one copy for each kind. */
#define WITH_CONSTANT_HOP(function, kind, ...)                                                     \
    ((kind) == HOP_NARROW      ? function(HOP_NARROW, __VA_ARGS__)                                 \
     : (kind) == HOP_ONE_TERM  ? function(HOP_ONE_TERM, __VA_ARGS__)                               \
     : (kind) == HOP_BY_CHOICE ? function(HOP_BY_CHOICE, __VA_ARGS__)                              \
                               : function(HOP_ANY, __VA_ARGS__))

/* The length of the case or row at token `at`, whose header must be in the window. It is 0 where
 * hop_over would stop, unless it is only the end of the case that lies past the window. */
static ALWAYS_INLINE size_t hop_length(enum hop_kind kind, const struct case_length *length,
                                       struct window window, size_t at) {
    if (kind != HOP_ANY)
        window.type = kind == HOP_NARROW ? TOKENS_NARROW : TOKENS_WIDE;
    int64_t number = 0;
    if (kind == HOP_ANY && length->may_close && window_number(&window, at, &number) &&
        number == length->closing)
        return 0;
    if (kind == HOP_BY_CHOICE || (kind == HOP_ANY && length->is_by_choice))
        return window_number(&window, at, &number) && (uint64_t)number < SMALL_CHOICES
                   ? length->by_choice[number]
                   : 0;
    size_t tokens = (size_t)length->constant;
    size_t numbers[MAX_LENGTH_TERMS];
    for (unsigned i = 0; i < (kind == HOP_ANY ? length->term_count : 1); i++) {
        const struct length_term *term = &length->terms[i];
        size_t place = at + term->token;
        for (unsigned earlier = 0; earlier < i; earlier++)
            place += (size_t)term->shifts[earlier] * numbers[earlier];
        if (UNLIKELY((i > 0 && place >= window.count) || !window_number(&window, place, &number) ||
                     (uint64_t)number - (uint64_t)term->low > (uint64_t)(term->high - term->low)))
            return 0;
        tokens += (size_t)term->factor * (numbers[i] = (size_t)number);
    }
    if (kind != HOP_ANY || !length->has_matrix)
        return tokens;
    size_t rows = (size_t)length->matrix_rows;
    size_t width = (size_t)length->matrix_width;
    for (unsigned i = 0; i < length->term_count; i++) {
        rows += (size_t)length->terms[i].in_rows * numbers[i];
        width += (size_t)length->terms[i].in_width * numbers[i];
    }
    return width - 1 < MAX_COUNT ? tokens + rows * width : 0; /* empty rows must be counted */
}
