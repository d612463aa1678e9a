/* The `game` line. Which games there are, and what each needs, is for src/lib/games to say. */
#include "format/parser.h"

/* A plug-in's path is no symbol, so the name runs up to a blank or a bracket unless it is quoted.
 * Returns where it ends, or NULL. */
static const char *parse_game_name(struct parser *parser, struct excerpt line) {
    struct lexer *lexer = &parser->lexer;
    struct excerpt name = lexer->symbol.quoted;
    const char *after = lexer->symbol.end;
    if (lexer->symbol.kind != SYMBOL_QUOTED) {
        after = skip_word(line.start, line.end, "(\n");
        name = (struct excerpt){.start = line.start, .end = after};
    }
    if (name.start == name.end) {
        lexer_unexpected(lexer, "the name of a game, or the path of a plug-in");
        return NULL;
    }
    parser->file->binding.name =
        arena_copy(parser->arena, name.start, (size_t)(name.end - name.start), parser->error);
    return parser->file->binding.name != NULL ? after : NULL;
}

/* Keeps the text between the brackets as it is, for the game. Returns where they end, or NULL. */
static const char *parse_parameters(struct parser *parser, const char *open, const char *end) {
    unsigned depth = 0;
    for (const char *at = open; at < end; at++) {
        depth += *at == '(';
        depth -= *at == ')';
        if (depth > 0)
            continue;
        const struct excerpt inside = excerpt_trim((struct excerpt){.start = open + 1, .end = at});
        parser->file->binding.parameters = arena_copy(
            parser->arena, inside.start, (size_t)(inside.end - inside.start), parser->error);
        return parser->file->binding.parameters != NULL ? at + 1 : NULL;
    }
    LEXER_FAIL(&parser->lexer, open, "found a '(' that is never closed, expected ')'");
    return NULL;
}

static bool holds_range(struct lexer ahead) {
    while (ahead.symbol.kind != SYMBOL_END && ahead.symbol.kind != SYMBOL_DOTS)
        lexer_advance(&ahead);
    return ahead.symbol.kind == SYMBOL_DOTS;
}

static bool parse_range(struct parser *parser, struct binding *binding) {
    static const char EXPECTED[] = "an integer of the case outside any group";
    field_set single = 0;
    for (unsigned field = 0; field < parser->format->field_count; field++)
        single |= parser->fields[field].repeats ? 0 : field_bit(field);
    single &= ~field_bit(parser->format->count_field);
    binding->verdicts_for = VERDICT_FOR_NUMBER;
    return parse_count(parser, single, EXPECTED, &binding->first) &&
           lexer_expect(&parser->lexer, SYMBOL_DOTS, "'..', as in 1..n") &&
           parse_count(parser, single, EXPECTED, &binding->last);
}

static bool parse_heap_field(struct parser *parser, struct binding *binding) {
    struct lexer *lexer = &parser->lexer;
    const char *start = lexer->symbol.start;
    unsigned field = 0;
    if (!parse_field(parser, &field))
        return false;
    const char *name = parser->fields[field].name;
    if (parser->fields[field].is_word || parser->fields[field].is_end ||
        field == parser->format->count_field)
        return LEXER_FAIL(lexer, start, "found '%s', expected an integer or an array of the case",
                          name);
    if (binding->field_count == MAX_BOUND_FIELDS)
        return LEXER_FAIL(lexer, start, "found '%s', expected at most %d names after 'on'", name,
                          MAX_BOUND_FIELDS);
    binding->fields[binding->field_count++] = field;
    return true;
}

/* Whether each line holds all the bound fields, as single values, or none of them. */
static bool share_their_lines(const struct format *format, const struct binding *binding) {
    field_set bound = 0;
    for (unsigned i = 0; i < binding->field_count; i++) {
        if (format->fields[binding->fields[i]].is_array)
            return false;
        bound |= field_bit(binding->fields[i]);
    }
    field_set on_line = 0;
    for (unsigned step = 0; step < format->step_count; step++) {
        on_line |= field_bit(format->steps[step].field) & bound;
        if (!format->steps[step].ends_line)
            continue;
        if (on_line != 0 && on_line != bound)
            return false;
        on_line = 0;
    }
    return true;
}

static bool parse_heaps(struct parser *parser, struct binding *binding) {
    struct lexer *lexer = &parser->lexer;
    bool each = lexer_take_word(lexer, "each");
    const char *start = lexer->symbol.start;
    if (holds_range(*lexer))
        return each ? parse_range(parser, binding)
                    : lexer_unexpected(lexer, "'each' before a range, as in 'on each 1..n'");
    do {
        if (!parse_heap_field(parser, binding))
            return false;
    } while (lexer_take(lexer, ',') || lexer->symbol.kind == SYMBOL_NAME);
    binding->verdicts_for = each ? VERDICT_FOR_LINE : VERDICT_FOR_CASE;
    return !each || binding->field_count == 1 || share_their_lines(parser->format, binding) ||
           LEXER_FAIL(lexer, start,
                      "found '%.*s', expected one name after 'each', or single integers that stand "
                      "on one line",
                      quoted_length(start, lexer->previous_end), start);
}

bool parse_game(struct parser *parser, struct excerpt line) {
    struct lexer *lexer = &parser->lexer;
    parser_start(parser, line, false);
    const char *at = parse_game_name(parser, line);
    if (at == NULL)
        return false;
    at = skip_blanks(at, line.end);
    if (at < line.end && *at == '(' && (at = parse_parameters(parser, at, line.end)) == NULL)
        return false;
    line.start = at;
    parser_start(parser, excerpt_trim(line), false);
    if (!lexer_take_word(lexer, "on"))
        return lexer_expect(lexer, SYMBOL_END, "'on' and the names of the heaps, or nothing more");
    return parse_heaps(parser, &parser->file->binding) &&
           lexer_expect(lexer, SYMBOL_END, "nothing more");
}
