/* The text of limits. place_limits.c ties each one to the steps of the input. */
#include <string.h>

#include "format/parser.h"
#include "format/repeats.h"

static bool at_end_of_limit(const struct lexer *lexer) {
    int kind = lexer->symbol.kind;
    if (kind == '.') /* as at the end of a sentence */
        return lexer_peek(lexer) == '\n' || lexer_peek(lexer) == SYMBOL_END;
    return kind == '\n' || kind == ';' || kind == ',' || kind == SYMBOL_END;
}

/* A letter that is no field must be a subscript somewhere in its limit. */
static bool letters_are_subscripts(struct parser *parser) {
    for (unsigned letter = 0; letter < COUNT_OF(parser->letter_at); letter++) {
        if (parser->letter_at[letter] != NULL && (parser->subscript_letters >> letter & 1) == 0) {
            lexer_go_back(&parser->lexer, parser->letter_at[letter]);
            return refuse_name(parser);
        }
    }
    return true;
}

/* ---- Limits that are known by a word ---- */

struct worded_limit {
    struct limit limit;
    const struct term *arguments[MAX_CLAUSES / 2];
    unsigned count;
};

/* Whether a bracket is at hand that has a comma of its own. */
static bool starts_tuple(struct lexer ahead) {
    for (unsigned depth = lexer_take(&ahead, '('); depth > 0 && ahead.symbol.kind != SYMBOL_END;
         lexer_advance(&ahead)) {
        const int kind = ahead.symbol.kind;
        if (depth == 1 && kind == ',')
            return true;
        depth += kind == '(' || kind == '[' || kind == '{';
        depth -= kind == ')' || kind == ']' || kind == '}';
    }
    return false;
}

/* A value, or several in brackets, as a list. */
static const struct term *parse_tuple(struct parser *parser) {
    struct lexer *lexer = &parser->lexer;
    const bool is_tuple = starts_tuple(*lexer) && lexer_take(lexer, '(');
    const struct term *items[MAX_TUPLE_WIDTH];
    unsigned count = 0;
    do {
        const char *start = lexer->symbol.start;
        const struct term *item = items[count++] = parse_value(parser);
        if (item == NULL ||
            (item->operation != OPERATION_FIELD && !term_expect(parser, item, TYPE_NUMBER, start)))
            return NULL;
    } while (is_tuple && count < MAX_TUPLE_WIDTH && lexer_take(lexer, ','));
    return !is_tuple || lexer_expect(lexer, ')', "')' after at most 8 values")
               ? term_list(parser, items, count)
               : NULL;
}

/* Whether each value of two tuples can equal its counterpart. */
static bool are_alike(const struct term *one, const struct term *other) {
    for (; one != NULL && other != NULL; one = one->right, other = other->right)
        if (one->left->type != other->left->type)
            return false;
    return one == other;
}

/* Just a name, as in distinct(a) or distinct(a_i), stays within an array or a group. All else is
 * about the whole case, and leaves the limit without a field. */
static bool parse_arguments(struct parser *parser, struct worded_limit *worded) {
    struct lexer *lexer = &parser->lexer;
    const bool is_sorted = worded->limit.kind == LIMIT_SORTED;
    lexer_advance(lexer);
    const struct symbol first = lexer->symbol;
    do {
        const char *start = lexer->symbol.start;
        const struct term *tuple = worded->arguments[worded->count++] = parse_tuple(parser);
        if (tuple == NULL)
            return false;
        if (!are_alike(tuple, worded->arguments[0]))
            return LEXER_FAIL(lexer, start, "found '%.*s', expected values of one kind",
                              quoted_length(start, lexer->previous_end), start);
    } while (!is_sorted && worded->count < COUNT_OF(worded->arguments) && lexer_take(lexer, ','));
    const struct term *term = worded->arguments[0]->left;
    const bool is_name =
        worded->count == 1 && first.kind == SYMBOL_NAME && term->operation == OPERATION_FIELD &&
        term_list_length(term->left) <= 1U + is_sorted && !term_subscripts_matter(parser, term);
    const bool is_one = worded->count == 1 && worded->arguments[0]->axes == 0 &&
                        (worded->arguments[0]->fields & ~parser->format->singles) == 0;
    if (is_one || (is_sorted && !is_name) ||
        (is_name && field_set_has(parser->format->singles, term->field)))
        return LEXER_FAIL(lexer, first.start,
                          "found '%.*s', expected an array, or a name in a group",
                          quoted_length(first.start, lexer->previous_end), first.start);
    worded->limit.field = is_name ? term->field : NO_FIELD;
    return lexer_expect(lexer, ')',
                        is_sorted ? "')' after one name" : "')' after at most 16 names");
}

static bool parse_shape(struct parser *parser, struct worded_limit *worded) {
    static const char *const SHAPES[] = {"path", "star", "binary"};
    if (!lexer_expect(&parser->lexer, '=', "'=', as in shape = path"))
        return false;
    for (unsigned i = 0; i < COUNT_OF(SHAPES); i++) {
        worded->limit.kind = LIMIT_PATH + i;
        if (lexer_take_word(&parser->lexer, SHAPES[i]))
            return true;
    }
    return lexer_unknown(&parser->lexer, "path, star or binary", SHAPES, COUNT_OF(SHAPES));
}

static const struct keyword {
    const char *word;
    enum limit_kind kind;
    bool (*parse_rest)(struct parser *parser, struct worded_limit *worded);
} KEYWORDS[] = {
    {"distinct", LIMIT_DISTINCT, parse_arguments},
    {"sorted", LIMIT_SORTED, parse_arguments},
    {"shape", LIMIT_PATH, parse_shape},
    {"simple", LIMIT_SIMPLE, NULL},
    {"connected", LIMIT_CONNECTED, NULL},
    {"ordered", LIMIT_ORDERED, NULL},
};

static const struct keyword *find_keyword(const struct parser *parser) {
    for (const struct keyword *keyword = KEYWORDS; keyword < KEYWORDS + COUNT_OF(KEYWORDS);
         keyword++)
        if (keyword->parse_rest == parse_arguments
                ? lexer_is_word(&parser->lexer, keyword->word) && lexer_peek(&parser->lexer) == '('
                : parser_is_keyword(parser, keyword->word))
            return keyword;
    return NULL;
}

bool parser_between_limits(const struct parser *parser) {
    return at_end_of_limit(&parser->lexer) || find_keyword(parser) != NULL ||
           parser_is_keyword(parser, "if") || parser_is_keyword(parser, "then");
}

static bool parse_worded(struct parser *parser, const struct keyword *keyword) {
    const char *start = parser->lexer.symbol.start;
    struct worded_limit worded = {{keyword->kind, .field = NO_FIELD}, .count = 0};
    lexer_advance(&parser->lexer);
    return (keyword->parse_rest == NULL || keyword->parse_rest(parser, &worded)) &&
           (worded.limit.text = parser_text_from(parser, start)) != NULL &&
           letters_are_subscripts(parser) &&
           place_limit(parser, worded.limit, worded.arguments, worded.count, start);
}

/* ---- All other limits ---- */

static bool parse_comparisons(struct parser *parser) {
    const char *start = parser->lexer.symbol.start;
    const struct term *condition =
        term_expect(parser, parse_condition(parser), TYPE_CONDITION, NULL);
    const char *text = condition != NULL ? parser_text_from(parser, start) : NULL;
    return text != NULL && letters_are_subscripts(parser) &&
           place_condition(parser, condition, text, start);
}

/* ---- The whole ---- */

/* A name that is no field, and that stands alone or before a bracket, was meant as a keyword. */
static bool is_mistyped_keyword(const struct parser *parser) {
    struct lexer ahead = parser->lexer;
    const struct name name = lexer_name(&ahead);
    if (!parser_is_keyword(parser, name.text) || strchr(name.text, '_') != NULL ||
        name.text[1] == '\0' || lexer_is_word(&ahead, "degree") || lexer_is_word(&ahead, "if"))
        return false;
    lexer_advance(&ahead);
    if (ahead.symbol.kind == '(')
        return strlen(name.text) > strlen("count"); /* parse_value() knows the shorter calls */
    return (at_end_of_limit(&ahead) && ahead.symbol.kind != ',') ||
           (ahead.symbol.kind == SYMBOL_NAME && !lexer_is_word(&ahead, "in"));
}

static bool refuse_keyword(const struct parser *parser) {
    const char *words[COUNT_OF(KEYWORDS)];
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        words[i] = KEYWORDS[i].word;
    return lexer_unknown(&parser->lexer,
                         "a limit such as 1 <= n <= 100, sum(n) <= 2e5, distinct(a) or connected",
                         words, COUNT_OF(words));
}

static bool parse_limit(struct parser *parser) {
    const struct keyword *keyword = find_keyword(parser);
    parser->subscript_letters = 0;
    memset(parser->letter_at, 0, sizeof parser->letter_at);
    if (keyword != NULL)
        return parse_worded(parser, keyword);
    return is_mistyped_keyword(parser) ? refuse_keyword(parser) : parse_comparisons(parser);
}

bool parse_limits(struct parser *parser, bool one_line) {
    struct lexer *lexer = &parser->lexer;
    while (lexer->symbol.kind != SYMBOL_END && !(one_line && lexer->symbol.kind == '\n')) {
        if (at_end_of_limit(lexer))
            lexer_advance(lexer);
        else if (!parse_limit(parser))
            return false;
        else if (!at_end_of_limit(lexer))
            return lexer_unexpected(lexer,
                                    lexer->symbol.kind == '('
                                        ? "';' or a new line; leave out (1 <= i <= n), write "
                                          "'if i > 1 then' for only some positions, and "
                                          "distinct(a) for a_i != a_j"
                                        : "';' or a new line after the limit");
    }
    return true;
}
