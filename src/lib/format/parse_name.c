/* The names of fields, with their subscripts as statements write them: a[i][j], a_{i+1}, a_ij, a_n.
 * A parsed OPERATION_FIELD has its subscripts as the list `left`. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "format/parser.h"

bool refuse_name(const struct parser *parser) {
    const char *names[MAX_FIELDS];
    for (unsigned field = 0; field < parser->format->field_count; field++)
        names[field] = parser->fields[field].name;
    const struct lexer *lexer = &parser->lexer;
    bool in_input = parser->format->steps == NULL;
    const char *expected = in_input ? "the name of an earlier integer" : "a name from the input";
    lexer_unknown(lexer, expected, names, parser->format->field_count);
    if (lexer->in_limits && format_has_vertices(parser->format) && parser->format->ends == 0 &&
        (lexer->symbol.start[0] == 'u' || lexer->symbol.start[0] == 'v'))
        error_append(parser->error, "; the ends of edges need no limit to be in range, and "
                                    "'tree(n) as u v' would name them");
    return false;
}

static bool is_usable(const struct parser *parser, unsigned field) {
    if (field == NO_FIELD || parser->lexer.symbol.kind != SYMBOL_NAME)
        return refuse_name(parser);
    return !field_set_has(parser->reused, field) ||
           lexer_unexpected(&parser->lexer,
                            "a name that stands only once in the input; rename one");
}

bool parse_field(struct parser *parser, unsigned *field) {
    *field = format_find_field(parser->format, lexer_name(&parser->lexer).text);
    return is_usable(parser, *field) && lexer_take(&parser->lexer, SYMBOL_NAME);
}

/* Whether a letter is free to stand for a position. If N is a field, n is more likely a slip. */
static bool is_position(const struct parser *parser, char letter) {
    const char names[2][2] = {{letter}, {(char)(letter ^ ('a' - 'A'))}};
    return isalpha((unsigned char)letter) &&
           format_find_field(parser->format, names[0]) == NO_FIELD &&
           (strchr("ijk", letter) != NULL ||
            format_find_field(parser->format, names[1]) == NO_FIELD);
}

/* Whether the text is one position, or several run together as in a_ij. */
static bool is_positions(const struct parser *parser, const char *text) {
    const size_t length = strlen(text);
    for (size_t i = 0; i < length; i++)
        if (!is_position(parser, text[i]))
            return false;
    return length == 1 || (length > 1 && length <= 3 && strspn(text, "ijk") == length);
}

static const struct term *position_term(struct parser *parser, char letter) {
    return term_make(parser, (struct term){OPERATION_AXIS, .index = (unsigned)(letter - 'A')});
}

struct subscripts {
    const struct term *items[MAX_AXES];
    unsigned count;
};

static bool add_subscript(struct parser *parser, struct subscripts *subscripts,
                          const struct term *term, const char *at) {
    if (term_expect(parser, term, TYPE_NUMBER, at) == NULL)
        return false;
    if (subscripts->count == MAX_AXES)
        return LEXER_FAIL(&parser->lexer, at, "found more subscripts, expected at most %d",
                          MAX_AXES);
    if (term->operation == OPERATION_NUMBER && term->number < 1)
        return LEXER_FAIL(&parser->lexer, at,
                          "found a subscript below 1, expected positions to count from 1");
    if (term->operation == OPERATION_FIELD && parser->format->base == 0 &&
        field_set_has(parser->format->ends | field_bit(parser->format->root_field), term->field))
        return LEXER_FAIL(&parser->lexer, at,
                          "found a vertex as a subscript, expected [%s+1], since vertices count "
                          "from 0 here and positions from 1",
                          parser->fields[term->field].name);
    parser->subscript_letters |= term->axes;
    subscripts->items[subscripts->count++] = term;
    return true;
}

static bool add_positions(struct parser *parser, struct subscripts *subscripts, const char *text) {
    for (; *text != '\0'; text++)
        if (!add_subscript(parser, subscripts, position_term(parser, *text),
                           parser->lexer.symbol.start))
            return false;
    return true;
}

static const struct term *field_term(struct parser *parser, unsigned field,
                                     const struct subscripts *subscripts) {
    struct term term = {OPERATION_FIELD, .field = field};
    if (subscripts->count > 0 &&
        (term.left = term_list(parser, subscripts->items, subscripts->count)) == NULL)
        return NULL;
    if (parser->fields[field].is_word && parser->lexer.in_limits)
        term.type = subscripts->count > parser->fields[field].dimensions ? TYPE_LETTER : TYPE_WORD;
    return term_make(parser, term);
}

/* Reads a name such as a_i, a_1 or a_n, or the a_ of a_{i+1}, as a field and its subscript. */
static bool split_name(struct parser *parser, unsigned *field, struct subscripts *subscripts) {
    const struct lexer *lexer = &parser->lexer;
    struct name name = lexer_name(lexer);
    char *mark = strrchr(name.text, '_');
    if (mark == NULL || !lexer->in_limits)
        return refuse_name(parser);
    *mark++ = '\0';
    *field = format_find_field(parser->format, name.text);
    if (!is_usable(parser, *field))
        return false;
    const unsigned other = format_find_field(parser->format, mark);
    const char *at = lexer->symbol.start;
    if (*mark == '\0')
        return lexer_peek(lexer) == '{' || refuse_name(parser);
    if (other != NO_FIELD)
        return is_usable(parser, other) &&
               add_subscript(parser, subscripts, field_term(parser, other, &(struct subscripts){0}),
                             at);
    if (strspn(mark, "0123456789") < strlen(mark))
        return is_positions(parser, mark) ? add_positions(parser, subscripts, mark)
                                          : refuse_name(parser);
    if (mark[1] != '\0' && parser->fields[*field].dimensions + parser->fields[*field].is_word > 1)
        return lexer_unexpected(lexer, "brackets that tell one subscript from two, as in s[1][1]");
    return add_subscript(parser, subscripts, term_number(parser, strtoll(mark, NULL, 10)), at);
}

/* Passes [i], [i][j], {i+1} and {i,j}. */
static bool parse_subscripts(struct parser *parser, struct subscripts *subscripts) {
    struct lexer *lexer = &parser->lexer;
    while (lexer->in_limits && (lexer->symbol.kind == '[' || lexer->symbol.kind == '{')) {
        const int closing = lexer->symbol.kind == '[' ? ']' : '}';
        do {
            lexer_advance(lexer);
            const char *start = lexer->symbol.start;
            const struct name name = lexer_name(lexer);
            if (name.text[1] != '\0' && is_positions(parser, name.text) &&
                format_find_field(parser->format, name.text) == NO_FIELD) {
                if (!add_positions(parser, subscripts, name.text))
                    return false;
                lexer_advance(lexer);
            } else if (!add_subscript(parser, subscripts, parse_value(parser), start)) {
                return false;
            }
        } while (lexer->symbol.kind == ',');
        if (!lexer_expect(lexer, closing, closing == ']' ? "']'" : "'}'"))
            return false;
    }
    return true;
}

const struct term *parse_name(struct parser *parser) {
    struct lexer *lexer = &parser->lexer;
    const struct name name = lexer_name(lexer);
    struct subscripts subscripts = {0};
    unsigned field = format_find_field(parser->format, name.text);
    if (lexer->in_limits && name.text[1] == '\0' && is_position(parser, name.text[0]) &&
        lexer_peek(lexer) != '[') {
        parser->letter_at[name.text[0] - 'A'] = lexer->symbol.start;
        lexer_advance(lexer);
        return position_term(parser, name.text[0]);
    }
    if (field != NO_FIELD ? !is_usable(parser, field) : !split_name(parser, &field, &subscripts))
        return NULL;
    lexer_advance(lexer);
    return parse_subscripts(parser, &subscripts) ? field_term(parser, field, &subscripts) : NULL;
}

const struct term *term_word_of(struct parser *parser, const struct term *letter) {
    struct subscripts subscripts = {0};
    for (const struct term *pair = letter->left;
         subscripts.count < parser->fields[letter->field].dimensions; pair = pair->right)
        subscripts.items[subscripts.count++] = pair->left;
    return field_term(parser, letter->field, &subscripts);
}
