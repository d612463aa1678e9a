/* Makes terms for the parser, and one term out of another. */
#include "format/parser.h"

enum { MAX_TERMS_IN_ALL = 400000 }; /* lists multiply, so a small file could ask for many */

bool term_check_size(struct parser *parser, const struct term *term) {
    return (term->depth <= MAX_TERM_DEPTH && term->size <= MAX_TERMS &&
            parser->term_count <= MAX_TERMS_IN_ALL) ||
           LEXER_FAIL(&parser->lexer, parser->lexer.previous_end,
                      "found a longer expression, expected at most %d parts in a row and %d in all",
                      MAX_TERM_DEPTH, MAX_TERMS);
}

/* A long list, as in `1 <= a, b, c <= 9`, is a long `and`. Each of its parts becomes a limit of its
 * own, so an `and` is held to MAX_LIMITS parts and not to the size of one expression. */
const struct term *term_make(struct parser *parser, struct term term) {
    const struct term *left = term.left;
    const struct term *right = term.right != NULL ? term.right : left;
    if (term.operation >= OPERATION_ADD && term.operation <= OPERATION_ABS &&
        left->operation == OPERATION_NUMBER && right->operation == OPERATION_NUMBER) {
        const struct number number = term_value(&term, NULL);
        if (number.state == NUMBER_EXACT)
            term = (struct term){OPERATION_NUMBER, .number = number.value};
    }
    term_measure(&term);
    const bool is_list = ++parser->term_count <= MAX_TERMS_IN_ALL &&
                         term.operation == OPERATION_AND &&
                         term.depth <= MAX_LIMITS + MAX_TERM_DEPTH;
    return is_list || term_check_size(parser, &term)
               ? arena_copy(parser->arena, &term, sizeof term, parser->error)
               : NULL;
}

const struct term *term_number(struct parser *parser, int128 number) {
    return term_make(parser, (struct term){OPERATION_NUMBER, .number = number});
}

const struct term *term_join(struct parser *parser, enum operation operation,
                             const struct term *left, const struct term *right) {
    const bool is_logic = operation == OPERATION_AND || operation == OPERATION_OR;
    return left != NULL && right != NULL
               ? term_make(parser, (struct term){operation, is_logic ? TYPE_CONDITION : TYPE_NUMBER,
                                                 .left = left, right})
               : NULL;
}

const struct term *term_list(struct parser *parser, const struct term *const *items,
                             unsigned count) {
    const struct term *list = NULL;
    while (count-- > 0 && items[count] != NULL &&
           (list = term_make(parser, (struct term){OPERATION_PAIR, .left = items[count],
                                                   .right = list})) != NULL)
        if (count == 0)
            return list;
    return NULL;
}

const struct term *term_expect(struct parser *parser, const struct term *term, enum term_type type,
                               const char *at) {
    if (term == NULL || term->type == type)
        return term;
    const struct lexer *lexer = &parser->lexer;
    if (type == TYPE_CONDITION) {
        lexer_unexpected(lexer, "one of <= < = != > >= in");
        return NULL;
    }
    const int length = quoted_length(at, lexer->previous_end);
    if (term->type == TYPE_WORD && term->operation == OPERATION_FIELD)
        LEXER_FAIL(lexer, at, "found the word '%s', expected a number such as len(%s)",
                   parser->fields[term->field].name, parser->fields[term->field].name);
    else if (term->type == TYPE_CONDITION)
        LEXER_FAIL(lexer, at, "found '%.*s', expected a number; count() makes one of a condition",
                   length, at);
    else
        LEXER_FAIL(lexer, at,
                   "found '%.*s', expected a number; compare letters with letters, as in "
                   "s[i] = \"0\"",
                   length, at);
    return NULL;
}

const struct term *term_compare(struct parser *parser, const struct term *left,
                                enum relation relation, const struct term *right) {
    if (left == NULL || right == NULL)
        return NULL;
    const enum operation operation =
        left->type == TYPE_WORD ? OPERATION_COMPARE_WORDS : OPERATION_COMPARE;
    return term_make(parser,
                     (struct term){operation, TYPE_CONDITION, left, right, .relation = relation});
}

/* NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH */

const struct term *term_negated(struct parser *parser, const struct term *condition) {
    struct term negated = *condition;
    if (condition->operation != OPERATION_AND && condition->operation != OPERATION_OR) {
        negated.relation = relation_negated(condition->relation);
        return term_make(parser, negated);
    }
    const struct term *left = term_negated(parser, condition->left);
    return term_join(parser, condition->operation == OPERATION_OR ? OPERATION_AND : OPERATION_OR,
                     left, term_negated(parser, condition->right));
}

const struct term *term_plain(struct parser *parser, const struct term *term) {
    struct term plain = *term;
    if (term->operation == OPERATION_LENGTH || term->operation == OPERATION_FIELD)
        plain = (struct term){OPERATION_FIELD, .text = term->text,
                              .field = term->operation == OPERATION_FIELD ? term->field
                                                                          : term->left->field};
    else if ((term->left != NULL && (plain.left = term_plain(parser, term->left)) == NULL) ||
             (term->right != NULL && (plain.right = term_plain(parser, term->right)) == NULL))
        return NULL;
    return term_make(parser, plain);
}

/* NOLINTEND(misc-no-recursion) */
