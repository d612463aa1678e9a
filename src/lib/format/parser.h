/* What the parts of the problem-file parser share. problem_file.c calls them in this order. */
#pragma once

#include "base/buffer.h"
#include "format/lexer.h"
#include "format/problem_file.h"

enum key {
    KEY_CASES,
    KEY_BLANK,
    KEY_BASE,
    KEY_INPUT,
    KEY_LIMITS,
    KEY_SUBTASKS,
    KEY_GAME,
    KEY_ROOT,
    KEY_WIN,
    KEY_LOSE,
    KEY_DRAW,
    KEY_BETWEEN,
    KEY_TIME,
    KEY_MEMORY,
    KEY_NAME,
    KEY_STATEMENT,
    KEY_SAMPLES,
    KEY_TESTS,
    KEY_GENERATORS,
    KEY_VALIDATOR,
    KEY_CHECKER,
    KEY_INTERACTOR,
    KEY_SOLUTIONS,
    KEY_COMPARE,
    KEY_COUNT
};

struct parser {
    struct lexer lexer; /* on the value that is being read */
    struct arena *arena;
    spg_error *error;
    const struct problem_changes *changes;
    struct problem_file *file;
    struct format *format; /* the file's */

    struct excerpt whole;
    struct excerpt values[KEY_COUNT];

    struct step *steps; /* with room for MAX_STEPS; the format gets a copy of those in use */
    struct field *fields;
    field_set known[MAX_STEPS]; /* the fields that have a value once that step is read */
    field_set reused;           /* those whose names a later group has taken again */
    bool count_is_unnamed;      /* the file gave the count of cases no name, and it is called T */

    struct buffer limits; /* each struct limit so far, tied to its step */
    size_t term_count;
    unsigned nesting;
    bool follows_relation; /* in a chain of comparisons */
    bool trusts_numbers;   /* the text is not from a statement, so 105 is never 10^5 */

    /* In this limit, for the letters from A on that stand for positions. */
    uint64_t subscript_letters;
    const char *letter_at[64]; /* where one stands as a number, or NULL */
};

static inline void parser_start(struct parser *parser, struct excerpt excerpt, bool in_limits) {
    parser->lexer = lexer_start(excerpt, in_limits, parser->error);
}

/* A copy of the text from `start` to the end of the last symbol that was passed. */
static inline const char *parser_text_from(struct parser *parser, const char *start) {
    size_t size = (size_t)(MAX(parser->lexer.previous_end, start) - start);
    return arena_copy(parser->arena, start, size, parser->error);
}

/* The words of the language are free for fields, which then hide them. */
static inline bool parser_is_keyword(const struct parser *parser, const char *word) {
    return lexer_is_word(&parser->lexer, word) &&
           format_find_field(parser->format, word) == NO_FIELD;
}

/* Whether a word that joins conditions is at hand. */
static inline bool parser_at_logic(const struct parser *parser) {
    const struct lexer *lexer = &parser->lexer;
    return lexer_is_word(lexer, "and") || lexer_is_word(lexer, "or") ||
           lexer_is_word(lexer, "then");
}

/* ---- parse_keys.c ---- */

/* Decodes the text, and finds the value of each key. */
bool parse_keys(struct parser *parser, const struct problem_text *text);

/* Makes an excerpt of the text of an option. */
bool parse_option(struct parser *parser, const char *name, const char *text,
                  struct excerpt *excerpt);

/* ---- make_terms.c. A function that gives a term gives NULL on failure, and those that join
 * terms accept that for an operand. ---- */

/* Works out what the term has from its operands. Arithmetic on numbers gives a number. */
const struct term *term_make(struct parser *parser, struct term term);

/* Fails if the term is too large to be evaluated. term_make checks that, except for an `and`. */
bool term_check_size(struct parser *parser, const struct term *term);

const struct term *term_number(struct parser *parser, int128 number);
const struct term *term_join(struct parser *parser, enum operation operation,
                             const struct term *left, const struct term *right);
const struct term *term_compare(struct parser *parser, const struct term *left,
                                enum relation relation, const struct term *right);
const struct term *term_list(struct parser *parser, const struct term *const *items,
                             unsigned count);
const struct term *term_negated(struct parser *parser, const struct term *condition);

/* Fails unless the term, which has just been read from `at` on, is a number or a condition. */
const struct term *term_expect(struct parser *parser, const struct term *term, enum term_type type,
                               const char *at);

/* A parsed term without its subscripts, and with each word in the place of its length. */
const struct term *term_plain(struct parser *parser, const struct term *term);

/* ---- parse_name.c ---- */

/* Passes the name of a field. */
bool parse_field(struct parser *parser, unsigned *field);

/* A field with its subscripts, or a letter that stands for a position. */
const struct term *parse_name(struct parser *parser);

/* The word that a parsed letter is part of. */
const struct term *term_word_of(struct parser *parser, const struct term *letter);

/* Fails for the name at hand, which is no field. */
bool refuse_name(const struct parser *parser);

/* ---- parse_expression.c ---- */

/* A number, a word, a letter, or a condition in brackets. The term has its `text`. */
const struct term *parse_value(struct parser *parser);

/* An expression that reads only single integers among the `allowed` fields. `expected` says what
 * those are. */
bool parse_count(struct parser *parser, field_set allowed, const char *expected,
                 struct expression *expression);

/* An integer of 64 bits, perhaps with a minus sign. */
bool parse_integer(struct parser *parser, const char *expected, int64_t *integer);

/* *result is `from` less `amount`. */
bool expression_less(struct parser *parser, const struct expression *from, unsigned amount,
                     struct expression *result);

/* ---- parse_input.c ---- */

/* The numbers after `until`. */
bool parse_closing_line(struct parser *parser, struct closing_line *closing);

bool parse_input(struct parser *parser, struct excerpt input);

/* ---- parse_condition.c ---- */

const struct term *parse_condition(struct parser *parser);

/* What stands in round brackets: a value, or conditions with commas between them. */
const struct term *parse_bracketed(struct parser *parser);

/* ---- parse_limits.c ---- */

/* Adds limits to parser->limits, up to the end of the excerpt or else of the line. */
bool parse_limits(struct parser *parser, bool one_line);

/* Whether the limit at hand has ended, or else starts with a word such as `distinct` or `if`. */
bool parser_between_limits(const struct parser *parser);

/* ---- make_clauses.c ---- */

#define NEVER_TOGETHER                                                                             \
    "whose names never have values at the same time, expected names from one row and what comes "  \
    "before its group, or subscripts as in x_i < y_i"

/* Whether a parsed term would mean something else without its subscripts. */
bool term_subscripts_matter(const struct parser *parser, const struct term *term);

/* Gives the limit its clauses, with one of that fold for each of the parsed terms. Its `step` and
 * `text` must be set. */
bool make_clauses(struct parser *parser, struct limit *limit, enum fold fold, bool is_by_rows,
                  const struct term *const *terms, unsigned count, const char *at);

/* ---- place_limits.c. `at` is where a limit is written. ---- */

/* Adds a parsed condition, as the plainest kinds of limit that say the same. */
bool place_condition(struct parser *parser, const struct term *condition, const char *text,
                     const char *at);

/* Adds a limit that is known by a word. `terms` are its arguments, each a list. */
bool place_limit(struct parser *parser, struct limit limit, const struct term *const *terms,
                 unsigned count, const char *at);

/* ---- collect_limits.c ---- */

/* Takes out the limits of that kind that hold `field` alone below a plain number. */
void drop_upper_limits(struct parser *parser, enum limit_kind kind, unsigned field);

/* Makes a set of the limits so far. It fails at `at` if they leave some field no value. */
bool collect_limits(struct parser *parser, const char *at, struct limit_set *set);

/* ---- parse_game.c ---- */

bool parse_game(struct parser *parser, struct excerpt line);

/* ---- parse_manifest.c ---- */

/* Call it once the subtasks and the game are known. */
bool parse_manifest(struct parser *parser);
