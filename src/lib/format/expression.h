/* The tree of terms that every count and every limit is made of, and its arithmetic. */
#pragma once

#include "base/error.h"

/* Wide enough for the product of two fields, so that a limit such as `a*b <= 1e18` is exact. */
__extension__ typedef __int128 int128;

/* A field is known by its index, and a set of fields is a bit for each. */
enum { MAX_FIELDS = 64, NO_FIELD = MAX_FIELDS };
typedef uint64_t field_set;

static inline field_set field_bit(unsigned field) {
    return field < MAX_FIELDS ? (field_set)1 << field : 0;
}

static inline bool field_set_has(field_set fields, unsigned field) {
    return (fields & field_bit(field)) != 0;
}

enum relation {
    RELATION_LESS,
    RELATION_AT_MOST,
    RELATION_EQUAL,
    RELATION_UNEQUAL,
    RELATION_AT_LEAST,
    RELATION_GREATER
};

static inline bool relation_holds(enum relation relation, int128 left, int128 right) {
    switch (relation) {
    case RELATION_LESS:
        return left < right;
    case RELATION_AT_MOST:
        return left <= right;
    case RELATION_EQUAL:
        return left == right;
    case RELATION_UNEQUAL:
        return left != right;
    case RELATION_AT_LEAST:
        return left >= right;
    default:
        return left > right;
    }
}

/* The relation that holds exactly when this one does not. */
static inline enum relation relation_negated(enum relation relation) {
    static const enum relation NEGATED[] = {
        [RELATION_LESS] = RELATION_AT_LEAST, [RELATION_AT_MOST] = RELATION_GREATER,
        [RELATION_EQUAL] = RELATION_UNEQUAL, [RELATION_UNEQUAL] = RELATION_EQUAL,
        [RELATION_AT_LEAST] = RELATION_LESS, [RELATION_GREATER] = RELATION_AT_MOST};
    return NEGATED[relation];
}

/* The same relation with its sides swapped. */
static inline enum relation relation_mirrored(enum relation relation) {
    const bool is_order = relation != RELATION_EQUAL && relation != RELATION_UNEQUAL;
    return is_order ? (enum relation)(RELATION_GREATER - relation) : relation;
}

/* Functions recurse over a tree, so the parser keeps it within these. */
enum { MAX_TERM_DEPTH = 128, MAX_TERMS = 1024 };

enum operation {
    OPERATION_NUMBER,
    OPERATION_FIELD, /* the latest value of `field`; for a word, its length */

    /* On the numbers `left` and `right`. A minus sign subtracts from 0. */
    OPERATION_ADD,
    OPERATION_SUBTRACT,
    OPERATION_MULTIPLY,
    OPERATION_DIVIDE,    /* rounds down */
    OPERATION_REMAINDER, /* of that division, so -1 % 3 is 2 */
    OPERATION_POWER,
    OPERATION_MIN,
    OPERATION_MAX,
    OPERATION_GCD,
    OPERATION_ABS, /* of `left` alone */

    /* These are 1 if they hold and 0 if not. The parser turns `if` and sets into them. */
    OPERATION_COMPARE, /* `left` and `right`, by `relation` */
    OPERATION_AND,
    OPERATION_OR,

    /* The rest stand only in clauses (clause.h), since they need the whole case. */
    OPERATION_COMPARE_WORDS, /* in the order of ASCII; `right` may be an OPERATION_TEXT */
    OPERATION_HAS_ONLY, /* the word or letter `left` is of `letters`; RELATION_UNEQUAL negates */
    OPERATION_TEXT,
    OPERATION_AXIS,      /* the position, from 1, along axis `index` */
    OPERATION_AGGREGATE, /* the result of the limit's clause `index` */
    OPERATION_LENGTH,    /* of the word `left` */
    OPERATION_LETTER,    /* the code of letter `right` of the word `left` */
    OPERATION_PAIR,      /* a list of `left` and, unless it is NULL, the further pair `right` */

    /* These look in the list of `step`, within the row `left` of the group around it, if any. */
    OPERATION_SIZE,   /* how many rows or elements it has there */
    OPERATION_ROW,    /* row `right` of that group, to be the `left` of another of these */
    OPERATION_VALUE,  /* the number or the word at position `right`; `index` is a table's column */
    OPERATION_PARENT, /* the same for end `index` of an edge that is written as a parent */

    OPERATION_DEGREE /* only while a limit is parsed */
};

#define OPERATION_BIT(operation) ((uint32_t)1 << (operation))

/* What a struct expression may hold. */
#define PLAIN_OPERATIONS (OPERATION_BIT(OPERATION_OR + 1) - 1)

enum term_type { TYPE_NUMBER, TYPE_CONDITION, TYPE_WORD, TYPE_LETTER };

/* Several terms may share an operand. */
struct term {
    enum operation operation;
    enum term_type type;
    const struct term *left; /* NULL where there is no such operand */
    const struct term *right;

    int128 number;
    enum relation relation;
    unsigned field;
    unsigned step;
    unsigned index;
    const char *text;        /* as written, or NULL; the word of an OPERATION_TEXT, `number` long */
    const uint64_t *letters; /* a bit for each ASCII character */

    /* Of the term together with all below it. */
    field_set fields;
    uint64_t axes; /* a bit for each `index` of an OPERATION_AXIS */
    uint32_t operations;
    unsigned depth;
    unsigned size;
};

/* Fills in those last members, from the term's operands. */
void term_measure(struct term *term);

static inline bool letters_have(const uint64_t *letters, char letter) {
    return (letters[(unsigned char)letter / 64] >> (unsigned char)letter % 64 & 1) != 0;
}

/* Of a list of OPERATION_PAIR, which may be NULL. */
static inline unsigned term_list_length(const struct term *list) {
    unsigned length = 0;
    for (; list != NULL; list = list->right)
        length++;
    return length;
}

/* What a term comes to. */
struct number {
    int128 value;
    enum number_state {
        NUMBER_EXACT,
        NUMBER_BEYOND,  /* past 128 bits on the way: it is `value`, or further from 0 */
        NUMBER_UNKNOWN, /* such as 1/0, or 2^200 - 2^199; a limit that depends on it fails */
        NUMBER_MISSING  /* a subscript does not exist, so a limit asks nothing here */
    } state;
};

static inline struct number number_exact(int128 value) {
    return (struct number){value, NUMBER_EXACT};
}

static inline bool number_is_true(struct number number) {
    return number.state == NUMBER_EXACT && number.value != 0;
}

/* One operation from OPERATION_ADD to OPERATION_ABS. */
struct number number_apply(enum operation operation, struct number left, struct number right);

/* 1 or 0, unless the numbers are too little known. */
struct number number_compare(enum relation relation, struct number left, struct number right);

/* The quick way for most values: an operation from OPERATION_ADD to OPERATION_OR in 64 bits. It
 * returns false where that will not do, and term_apply() must decide. */
static ALWAYS_INLINE bool operate_quickly(enum operation operation, enum relation relation,
                                          int64_t left, int64_t right, int64_t *result) {
    switch (operation) {
    case OPERATION_ADD:
        return !__builtin_add_overflow(left, right, result);
    case OPERATION_SUBTRACT:
        return !__builtin_sub_overflow(left, right, result);
    case OPERATION_MULTIPLY:
        return !__builtin_mul_overflow(left, right, result);
    case OPERATION_DIVIDE:
        *result = right > 0 ? left / right - (left % right < 0) : 0;
        return right > 0;
    case OPERATION_REMAINDER:
        *result = right > 0 ? left % right + (left % right < 0 ? right : 0) : 0;
        return right > 0;
    case OPERATION_POWER:
        return !__builtin_mul_overflow(left, left, result) && right == 2;
    case OPERATION_MIN:
    case OPERATION_AND:
        *result = MIN(left, right);
        return true;
    case OPERATION_MAX:
    case OPERATION_OR:
        *result = MAX(left, right);
        return true;
    case OPERATION_ABS:
        *result = left < 0 && left > INT64_MIN ? -left : left;
        return left > INT64_MIN;
    default:
        *result = relation_holds(relation, left, right);
        return operation == OPERATION_COMPARE;
    }
}

/* The same on many pairs. `results` may be `left`, and means nothing after a failure. */
bool operate_on_many(enum operation operation, enum relation relation, const int64_t *left,
                     const int64_t *right, int64_t *results, size_t count);

bool relation_holds_for_all(enum relation relation, const int64_t *left, const int64_t *right,
                            size_t count);

/* The operation of a term, from OPERATION_ADD to OPERATION_OR, on the values of its operands. */
struct number term_apply(const struct term *term, struct number left, struct number right);

/* For a term that needs no more than the latest value of each field. */
struct number term_value(const struct term *term, const int64_t *values);

/* factor * x + constant */
struct linear {
    int128 factor;
    int128 constant;
};

/* Whether the term has that form, within 64 bits, where x is every `variable` in it. */
bool term_is_linear(const struct term *term, enum operation variable, struct linear *form);

/* A term that needs no more than the latest value of each field, as a count does. */
struct expression {
    const struct term *root; /* one without fields is a single number */
    field_set fields;        /* those that it reads */
    const char *text;        /* as the problem file has it */

    /* Most expressions are `factor * field + constant`. A plain number has a factor of 0, and its
     * `field` is 0. */
    bool is_linear;
    unsigned field;
    int64_t factor;
    int64_t constant;
};

bool expression_value_in_full(const struct expression *expression, const int64_t *values,
                              int128 *result);

/* `values` has an entry for each field. Returns false if the expression has no exact value. */
static inline bool expression_value(const struct expression *expression, const int64_t *values,
                                    int128 *result) {
    if (UNLIKELY(!expression->is_linear))
        return expression_value_in_full(expression, values, result);
    *result = (int128)expression->factor * values[expression->field] + expression->constant;
    return true;
}

/* The field that the expression is, with nothing done to it; or NO_FIELD. */
static inline unsigned expression_lone_field(const struct expression *expression) {
    bool lone = expression->is_linear && expression->factor == 1 && expression->constant == 0;
    return lone ? expression->field : NO_FIELD;
}

struct expression expression_of(const struct term *root, const char *text);
