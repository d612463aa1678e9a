/* Conditions: chains of comparisons, sets, and the words `and`, `or` and `if`. */
#include <assert.h>
#include <string.h>

#include "format/parser.h"

enum { MAX_CHAIN = 2 * MAX_FIELDS };

/* In `1 <= u, v <= n`, the items 1, u, v and n are in the lists 0, 1, 1 and 2. */
struct chain {
    struct chain_item {
        const struct term *term;
        const char *start;
        const char *end;
        unsigned list;
        enum relation relation; /* between the list before and this one */
    } items[MAX_CHAIN];
    unsigned count;
};

static bool at_in(const struct lexer *lexer) {
    return lexer->symbol.kind == SYMBOL_IN || lexer_is_word(lexer, "in");
}

/* ---- Commas ----
 *
 * Statements use a comma both within a list, as in `1 <= u, v <= n`, and between two limits, as in
 * `v <= n, u != v`. The question arises for a list between two comparisons. */

/* Items from `first` up to `end` are that list. The item at `end` follows the next comparison. */
struct middle_list {
    const struct parser *parser;
    const struct chain_item *items;
    unsigned first;
    unsigned end;
};

static field_set lone_field(const struct term *term) {
    return term->operation == OPERATION_FIELD || term->operation == OPERATION_LENGTH ? term->fields
                                                                                     : 0;
}

/* Whether the item would make no sense as one name among others. */
static bool stands_alone(const struct term *term) {
    const uint32_t calls = OPERATION_BIT(OPERATION_MIN) | OPERATION_BIT(OPERATION_MAX) |
                           OPERATION_BIT(OPERATION_AGGREGATE) | OPERATION_BIT(OPERATION_DEGREE);
    return term->fields == 0 || (OPERATION_BIT(term->operation) & calls) != 0;
}

/* A chain goes one way, and names nothing twice. */
static bool breaks_chain(const struct middle_list *list, unsigned item) {
    const struct chain_item *items = list->items;
    const enum relation before = items[item].relation;
    const enum relation after = items[list->end].relation;
    field_set earlier_lists = 0;
    field_set this_list = 0;
    for (unsigned i = 0; i < item; i++)
        *(i < list->first ? &earlier_lists : &this_list) |= lone_field(items[i].term);
    return !(MAX(before, after) <= RELATION_AT_MOST || MIN(before, after) >= RELATION_AT_LEAST) ||
           (items[item].term->fields & earlier_lists) != 0 ||
           (items[item].term->fields & ~this_list) == 0 ||
           (lone_field(items[list->end].term) & (earlier_lists | this_list)) != 0;
}

/* Whether the input has all of one term's fields before any of the other's. */
static bool is_read_before(const struct term *one, const struct term *other) {
    return one->fields < (other->fields & (0 - other->fields));
}

enum comma { COMMA_JOINS, COMMA_PARTS, COMMA_IN_DOUBT };

/* What the comma before the item does, if no plain number stands beside it. */
static enum comma read_comma(const struct middle_list *list, unsigned item) {
    const struct term *lower = list->items[list->first - 1].term;
    const struct term *upper = list->items[list->end].term;
    const struct term *one = list->items[item - 1].term;
    const struct term *other = list->items[item].term;
    if (breaks_chain(list, item))
        return COMMA_PARTS;
    if (list->first == 1 && lower->fields == 0)
        return COMMA_JOINS;
    const bool is_bounded = is_read_before(upper, one) && is_read_before(upper, other);
    if (is_bounded && is_read_before(lower, one) && is_read_before(lower, other))
        return COMMA_JOINS;
    const field_set singles = list->parser->format->singles;
    if (((one->fields & ~singles) == 0) != ((other->fields & ~singles) == 0))
        return COMMA_PARTS;
    const bool are_neighbours =
        one->fields << 1 == other->fields || other->fields << 1 == one->fields;
    return is_bounded && are_neighbours ? COMMA_JOINS : COMMA_IN_DOUBT;
}

/* Sets *part to the item that starts another limit, or to 0. */
static bool find_parting_comma(const struct middle_list *list, unsigned *part) {
    for (*part = list->first + 1; *part < list->end; ++*part)
        if (stands_alone(list->items[*part - 1].term) || stands_alone(list->items[*part].term))
            return true;
    for (*part = list->first + 1; *part < list->end; ++*part) {
        const enum comma comma = read_comma(list, *part);
        if (comma != COMMA_JOINS)
            return comma == COMMA_PARTS ||
                   LEXER_FAIL(&list->parser->lexer, list->items[*part - 1].end,
                              "found a comma that could join '%s' and '%s' or part two limits, "
                              "expected ';' between limits, each of which names one of them",
                              list->items[*part - 1].term->text, list->items[*part].term->text);
    }
    *part = 0;
    return true;
}

/* ---- Chains. NOLINTBEGIN(misc-no-recursion): parse_value() bounds the nesting ---- */

static bool add_item(struct parser *parser, struct chain *chain, struct chain_item item) {
    item.start = parser->lexer.symbol.start;
    if (chain->count == MAX_CHAIN)
        return LEXER_FAIL(&parser->lexer, item.start,
                          "found a longer limit, expected at most %d parts", MAX_CHAIN);
    const bool follows_relation = parser->follows_relation;
    parser->follows_relation = item.list > 0;
    item.term = parse_value(parser);
    parser->follows_relation = follows_relation;
    item.end = parser->lexer.previous_end;
    chain->items[chain->count++] = item;
    return item.term != NULL;
}

/* Passes a comma, unless it is plain that no further item follows. */
static bool take_comma(struct parser *parser) {
    const struct lexer at_comma = parser->lexer;
    if (lexer_take(&parser->lexer, ',') && !parser_between_limits(parser))
        return true;
    parser->lexer = at_comma;
    return false;
}

/* Reads up to a comma that parts two limits. There may be only one list. */
static bool parse_chain(struct parser *parser, struct chain *chain) {
    struct lexer *lexer = &parser->lexer;
    struct chain_item item = {0};
    struct middle_list before = {parser, chain->items, 0, 0}; /* the list before the present one */
    unsigned part = 0;
    for (chain->count = 0; part == 0;) {
        if (!add_item(parser, chain, item))
            return false;
        const unsigned last = chain->count - 1;
        const bool is_condition = chain->items[last].term->type == TYPE_CONDITION;
        if (item.list > 1 && last == before.end && !find_parting_comma(&before, &part))
            return false;
        if (part == 0 && item.list > 0 && last > before.end && (at_in(lexer) || is_condition))
            part = before.end + 1;
        if (part != 0)
            break;
        enum relation relation = 0;
        if (lexer_take_relation(lexer, &relation)) {
            item = (struct chain_item){.list = item.list + 1, .relation = relation};
            before.first = before.end;
            before.end = chain->count;
        } else if (is_condition || !take_comma(parser)) {
            return true;
        }
    }
    chain->count = part;
    lexer_go_back(lexer, chain->items[part - 1].end);
    return true;
}

/* The name of a_i, a_i+1 or a_i-1, if its subscript is one letter or is left out; or NULL. */
static const struct term *shifted_name(const struct term *term) {
    if ((term->operation == OPERATION_ADD || term->operation == OPERATION_SUBTRACT) &&
        term->right->operation == OPERATION_NUMBER)
        term = term->left;
    const bool is_simple = term->operation == OPERATION_FIELD &&
                           (term->left == NULL || (term->left->left->operation == OPERATION_AXIS &&
                                                   term->left->right == NULL));
    return is_simple ? term : NULL;
}

/* As in `a_i < a_i+1`, which has lost its braces, and in `count(a = a_i)`. */
static bool is_same_element(const struct term *one, const struct term *other) {
    one = shifted_name(one);
    other = shifted_name(other);
    return one != NULL && other != NULL && one->field == other->field &&
           __builtin_popcountll(one->axes | other->axes) == 1;
}

/* Compares numbers with numbers, words with words, and letters with letters. */
static const struct term *compare(struct parser *parser, struct chain_item left,
                                  enum relation relation, struct chain_item right) {
    assert(left.term != NULL && right.term != NULL);
    if (is_same_element(left.term, right.term)) {
        LEXER_FAIL(&parser->lexer, left.start,
                   "found '%.*s', which compares an element with itself, expected two; the next "
                   "after a_i is a_{i+1}",
                   quoted_length(left.start, right.end), left.start);
        return NULL;
    }
    if (left.term->operation == OPERATION_TEXT || right.term->type == TYPE_CONDITION) {
        const struct chain_item other = left;
        left = right;
        right = other;
        relation = relation_mirrored(relation);
    }
    const struct term *one = left.term;
    const struct term *other = right.term;
    if (one->type == TYPE_LETTER && other->operation == OPERATION_TEXT && other->number == 1)
        return term_compare(parser, one, relation, term_number(parser, other->text[0]));
    if (one->type == other->type && one->type != TYPE_CONDITION && one->operation != OPERATION_TEXT)
        return term_compare(parser, one, relation, other);
    if (one->type == TYPE_CONDITION || one->type == TYPE_NUMBER || other->type == TYPE_NUMBER) {
        const struct chain_item *odd = one->type == TYPE_NUMBER ? &right : &left;
        parser->lexer.previous_end = odd->end;
        return term_expect(parser, odd->term, TYPE_NUMBER, odd->start);
    }
    LEXER_FAIL(&parser->lexer, right.start,
               "found '%.*s', expected a letter of the input to be compared with a letter, and a "
               "word with a word",
               quoted_length(right.start, right.end), right.start);
    return NULL;
}

/* Joins a further part to what there is so far, which is NULL at first. False on failure. */
static bool extend(struct parser *parser, const struct term **so_far, enum operation operation,
                   const struct term *part) {
    *so_far = *so_far == NULL ? part : term_join(parser, operation, *so_far, part);
    return *so_far != NULL;
}

/* The ends of `1 <= a_i < a_{i+1} <= 9` bind every element, even if there is only one. */
static bool add_ends(struct parser *parser, const struct chain *chain, const struct term **all) {
    const struct chain_item *first = chain->items;
    const struct chain_item *last = &chain->items[chain->count - 1];
    const bool falls = last->relation >= RELATION_AT_LEAST;
    bool matters = false;
    for (const struct chain_item *item = first + 1; item <= last; item++) {
        if ((falls ? relation_mirrored(item->relation) : item->relation) > RELATION_AT_MOST ||
            item->term->type != TYPE_NUMBER)
            return true;
        matters |= item->term->axes != 0 && term_subscripts_matter(parser, item->term);
    }
    for (const struct chain_item *item = first + 1; matters && item < last; item++) {
        const struct term *term = item->term;
        if (term->operation != OPERATION_FIELD || term->axes == 0 ||
            term_subscripts_matter(parser, term))
            continue;
        if (item->list > 1 && first->term->axes == 0 &&
            !extend(parser, all, OPERATION_AND,
                    term_compare(parser, first->term, first[1].relation, term)))
            return false;
        if (item->list + 1 < last->list && last->term->axes == 0 &&
            !extend(parser, all, OPERATION_AND,
                    term_compare(parser, term, last->relation, last->term)))
            return false;
    }
    return true;
}

/* In `1 <= u != v <= n`, the signs on either side of the != bind both names. */
static bool add_across_unequal(struct parser *parser, const struct chain *chain,
                               const struct term **all) {
    const struct chain_item *end = chain->items + chain->count;
    for (const struct chain_item *left = chain->items, *middle = left; left < end; left++) {
        while (middle < end && middle->list <= left->list)
            middle++;
        for (const struct chain_item *right = middle; right < end; right++) {
            const bool is_before = middle->relation == RELATION_UNEQUAL;
            const bool is_after = right->relation == RELATION_UNEQUAL;
            if (right->list != left->list + 2 || (is_before && is_after))
                continue;
            if (((is_before && left->list > 0) || (is_after && right->list < end[-1].list)) &&
                !extend(parser, all, OPERATION_AND,
                        compare(parser, *left, (is_after ? middle : right)->relation, *right)))
                return false;
        }
    }
    return true;
}

/* ---- Sets ---- */

static const struct term *parse_letters(struct parser *parser, const struct chain_item *item) {
    struct lexer *lexer = &parser->lexer;
    const struct excerpt quoted = lexer->symbol.quoted;
    if (item->term->operation != OPERATION_FIELD || item->term->type == TYPE_NUMBER) {
        LEXER_FAIL(lexer, item->start,
                   "found '%.*s', expected a word before 'in' and letters; numbers are written "
                   "{0, 2..9}",
                   quoted_length(item->start, item->end), item->start);
        return NULL;
    }
    uint64_t *letters = arena_zeroed(parser->arena, 2, sizeof *letters, parser->error);
    for (const char *at = quoted.start; letters != NULL && at < quoted.end; at++) {
        const char *start = at;
        if (quoted.end - at > 2 && at[1] == '-')
            at += 2;
        const unsigned first = (unsigned char)*start;
        const unsigned last = (unsigned char)*at;
        const bool is_operators = first == '+' && at != start; /* as in "+-/" */
        if (first <= ' ' || last > '~' || first > last || is_operators) {
            LEXER_FAIL(lexer, start,
                       "found something else, expected printable ASCII characters and rising "
                       "ranges such as a-z, with no blanks; to allow '-', put it first or last");
            return NULL;
        }
        for (unsigned letter = first; letter <= last; letter++)
            letters[letter / 64] |= (uint64_t)1 << letter % 64;
    }
    lexer_advance(lexer);
    return letters == NULL
               ? NULL
               : term_make(parser, (struct term){OPERATION_HAS_ONLY, TYPE_CONDITION, item->term,
                                                 .relation = RELATION_EQUAL, .letters = letters});
}

static bool parse_set_item(struct parser *parser, struct chain_item *item) {
    struct lexer *lexer = &parser->lexer;
    item->start = lexer->symbol.start;
    if (lexer->symbol.kind == SYMBOL_NUMBER && strncmp(item->start, "00", 2) == 0)
        return lexer_unexpected(lexer, "no commas within the numbers of a set");
    item->term = parse_value(parser);
    item->end = lexer->previous_end;
    return item->term != NULL;
}

/* One value, or a range such as 1..9. */
static const struct term *parse_member(struct parser *parser, const struct chain_item *item) {
    struct chain_item low = {0};
    struct chain_item high = {0};
    const bool trusts_numbers = parser->trusts_numbers;
    parser->trusts_numbers = true;
    const bool is_read = parse_set_item(parser, &low);
    parser->trusts_numbers = trusts_numbers;
    if (!is_read || !lexer_take(&parser->lexer, SYMBOL_DOTS))
        return is_read ? compare(parser, *item, RELATION_EQUAL, low) : NULL;
    const struct term *above = compare(parser, *item, RELATION_AT_LEAST, low);
    return above != NULL && parse_set_item(parser, &high)
               ? term_join(parser, OPERATION_AND, above,
                           compare(parser, *item, RELATION_AT_MOST, high))
               : NULL;
}

static const struct term *parse_set(struct parser *parser, const struct chain_item *item) {
    struct lexer *lexer = &parser->lexer;
    if (lexer->symbol.kind == SYMBOL_QUOTED &&
        lexer->symbol.quoted.start < lexer->symbol.quoted.end)
        return parse_letters(parser, item);
    const char *list_start = lexer->list_start;
    lexer->list_start = lexer->symbol.start;
    if (!lexer_expect(lexer, '{', "letters in quotes, as in \"a-z\", or a set, as in {0, 2..9}"))
        return NULL;
    const struct term *any = NULL;
    do
        if (!extend(parser, &any, OPERATION_OR, parse_member(parser, item)))
            return NULL;
    while (lexer_take(lexer, ','));
    lexer->list_start = list_start;
    return lexer_expect(lexer, '}', "',' or '}'") ? any : NULL;
}

/* ---- Logic ---- */

/* Comparisons, membership of a set, or a single value. */
static const struct term *parse_simple(struct parser *parser) {
    struct lexer *lexer = &parser->lexer;
    struct chain chain;
    if (!parse_chain(parser, &chain))
        return NULL;
    const struct chain_item *end = chain.items + chain.count;
    const struct term *all = NULL;
    if (end[-1].list == 0 && at_in(lexer)) {
        lexer_advance(lexer);
        const char *before_set = lexer->previous_end;
        for (const struct chain_item *item = chain.items; item < end; item++) {
            lexer_go_back(lexer, before_set);
            if (!extend(parser, &all, OPERATION_AND, parse_set(parser, item)))
                return NULL;
        }
    }
    for (const struct chain_item *left = chain.items; left < end; left++)
        for (const struct chain_item *right = left + 1; right < end; right++)
            if (right->list == left->list + 1 &&
                !extend(parser, &all, OPERATION_AND,
                        compare(parser, *left, right->relation, *right)))
                return NULL;
    if (!add_ends(parser, &chain, &all) || !add_across_unequal(parser, &chain, &all))
        return NULL;
    if (all == NULL && chain.count > 1)
        return term_expect(parser, chain.items[0].term, TYPE_CONDITION, NULL);
    return all != NULL ? all : chain.items[0].term;
}

/* `and` binds more tightly than `or`. */
static const struct term *parse_logic(struct parser *parser, enum operation operation) {
    struct lexer *lexer = &parser->lexer;
    const char *word = operation == OPERATION_OR ? "or" : "and";
    const struct term *whole = NULL;
    do {
        const struct term *part =
            operation == OPERATION_OR ? parse_logic(parser, OPERATION_AND) : parse_simple(parser);
        if (whole != NULL || lexer_is_word(lexer, word))
            part = term_expect(parser, part, TYPE_CONDITION, NULL);
        if (!extend(parser, &whole, operation, part))
            return NULL;
    } while (lexer_take_word(lexer, word));
    return whole;
}

const struct term *parse_condition(struct parser *parser) {
    struct lexer *lexer = &parser->lexer;
    const struct term *unless = NULL;
    while (parser_is_keyword(parser, "if")) {
        lexer_advance(lexer);
        const struct term *premise =
            term_expect(parser, parse_logic(parser, OPERATION_OR), TYPE_CONDITION, NULL);
        if (premise == NULL ||
            !extend(parser, &unless, OPERATION_OR, term_negated(parser, premise)))
            return NULL;
        lexer_take(lexer, ',');
        if (!lexer_take_word(lexer, "then")) {
            lexer_unexpected(lexer, "'then'");
            return NULL;
        }
    }
    const struct term *term = parse_logic(parser, OPERATION_OR);
    if (unless == NULL || term_expect(parser, term, TYPE_CONDITION, NULL) == NULL)
        return unless == NULL ? term : NULL;
    if (lexer->symbol.kind == ',' && lexer_peek(lexer) != '\n' && lexer_peek(lexer) != SYMBOL_END) {
        lexer_unexpected(lexer, "'and' if the rest depends on the 'if', and otherwise ';'");
        return NULL;
    }
    return term_join(parser, OPERATION_OR, unless, term);
}

const struct term *parse_bracketed(struct parser *parser) {
    const struct term *all = parse_condition(parser);
    while (all != NULL && all->type == TYPE_CONDITION && lexer_take(&parser->lexer, ','))
        all = term_join(parser, OPERATION_AND, all,
                        term_expect(parser, parse_condition(parser), TYPE_CONDITION, NULL));
    return all;
}

/* NOLINTEND(misc-no-recursion) */
