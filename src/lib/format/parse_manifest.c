/* The keys that name a problem's files, and `compare`. */
#include <stdlib.h>
#include <string.h>

#include "format/parser.h"
#include "io/path.h"

enum { MAX_ARGUMENTS = 100 };

static bool at_line_end(const struct lexer *lexer) {
    return lexer->symbol.kind == '\n' || lexer->symbol.kind == SYMBOL_END;
}

/* A path or an argument is no symbol: it runs up to a blank, unless it is quoted. */
static const char *parse_word(struct parser *parser, const char *expected) {
    struct lexer *lexer = &parser->lexer;
    struct excerpt word = {.start = lexer->symbol.start, .end = lexer->symbol.start};
    if (at_line_end(lexer) || *word.start == '#' ||
        (lexer->symbol.kind == SYMBOL_FAULTY && lexer->symbol.quoted.start != NULL)) {
        lexer_unexpected(lexer, expected);
        return NULL;
    }
    if (lexer->symbol.kind == SYMBOL_QUOTED) {
        word = lexer->symbol.quoted;
        lexer_advance(lexer);
    } else {
        word.end = skip_word(word.start, lexer->excerpt.end, "\n");
        lexer_go_back(lexer, word.end);
    }
    return arena_copy(parser->arena, word.start, (size_t)(word.end - word.start), parser->error);
}

static bool parse_path(struct parser *parser, struct listed_file *file) {
    const char *start = parser->lexer.symbol.start;
    if ((file->name = parse_word(parser, "the path of a file")) == NULL)
        return false;
    if (file->name[0] == '\0')
        return LEXER_FAIL(&parser->lexer, start, "found empty quotes, expected the path of a file");
    const char *folder = file->name[0] == '/' ? "" : parser->file->manifest.folder;
    char *path =
        arena_reserve(parser->arena, strlen(folder) + strlen(file->name) + 1, 1, parser->error);
    if (path != NULL)
        (void)stpcpy(stpcpy(path, folder), file->name);
    file->path = path;
    return path != NULL;
}

/* ---- What may follow a path. Each parser reads the path too. ---- */

static bool expect_line_end(struct parser *parser) {
    return at_line_end(&parser->lexer) ||
           lexer_unexpected(&parser->lexer, "nothing more; a path with blanks needs quotes");
}

static bool parse_program(struct parser *parser, struct listed_file *file) {
    return parse_path(parser, file) && expect_line_end(parser);
}

static bool parse_generator(struct parser *parser, struct listed_file *file) {
    struct lexer *lexer = &parser->lexer;
    const char *start = lexer->symbol.start;
    const char *arguments[MAX_ARGUMENTS];
    if (!parse_path(parser, file))
        return false;
    while (!at_line_end(lexer)) {
        int kind = lexer->symbol.kind;
        if (kind == '>' || kind == '<' || kind == '|')
            return lexer_unexpected(lexer, "an argument; no shell reads this line, and what the "
                                           "generator prints is the test");
        if (file->argument_count == MAX_ARGUMENTS)
            return lexer_unexpected(lexer, "at most 100 arguments");
        const char *argument = parse_word(parser, "an argument");
        if (argument == NULL)
            return false;
        arguments[file->argument_count++] = argument;
        file->takes_seed |= strstr(argument, SEED_MARK) != NULL;
    }
    file->arguments = arena_copy(parser->arena, arguments, file->argument_count * sizeof *arguments,
                                 parser->error);
    return file->arguments != NULL && (file->line = parser_text_from(parser, start)) != NULL;
}

static bool parse_passed_subtasks(struct parser *parser, struct listed_file *file) {
    struct lexer *lexer = &parser->lexer;
    unsigned count = parser->file->subtask_count;
    do {
        if (lexer->symbol.kind != SYMBOL_NUMBER)
            return lexer_unexpected(lexer, "the number of a subtask that it passes");
        if (lexer->symbol.number < 1 || lexer->symbol.number > count)
            return LEXER_FAIL(lexer, lexer->symbol.start,
                              "found subtask %s, but the problem has %u, counted from 1",
                              lexer_name(lexer).text, count);
        file->subtasks |= subtask_bit((unsigned)lexer->symbol.number);
        lexer_advance(lexer);
    } while (lexer_take(lexer, ',') || !at_line_end(lexer));
    return true;
}

static bool parse_solution(struct parser *parser, struct listed_file *file) {
    static const char *const WORDS[] = {[DESERVES_ACCEPTED] = "accepted",
                                        [DESERVES_WRONG] = "wrong",
                                        [DESERVES_SLOW] = "slow",
                                        [DESERVES_FAILS] = "fails",
                                        [DESERVES_SUBTASKS] = "subtasks"};
    struct lexer *lexer = &parser->lexer;
    if (!parse_path(parser, file))
        return false;
    if (at_line_end(lexer))
        return true;
    while (!lexer_take_word(lexer, WORDS[file->deserves]))
        if (++file->deserves == COUNT_OF(WORDS))
            return lexer_unknown(lexer,
                                 "wrong, slow, fails, subtasks or the next solution's own line",
                                 WORDS, COUNT_OF(WORDS));
    if (file->deserves == DESERVES_SUBTASKS)
        return parse_passed_subtasks(parser, file);
    return at_line_end(lexer) || lexer_unexpected(lexer, "nothing more");
}

/* ---- Lists ---- */

static bool parse_list(struct parser *parser, enum key key,
                       bool (*parse_file)(struct parser *, struct listed_file *),
                       struct file_list *list) {
    struct lexer *lexer = &parser->lexer;
    if (parser->values[key].start == NULL)
        return true;
    parser_start(parser, parser->values[key], false);
    struct buffer files = {0};
    bool fine = true;
    do {
        struct listed_file file = {0};
        fine =
            parse_file(parser, &file) && buffer_append(&files, &file, sizeof file, parser->error);
        list->count++;
        while (lexer_take(lexer, '\n'))
            continue;
    } while (fine && lexer->symbol.kind != SYMBOL_END);
    list->files = fine ? arena_copy(parser->arena, files.data, files.size, parser->error) : NULL;
    buffer_free(&files);
    return list->files != NULL;
}

static bool fail_at_key(struct parser *parser, enum key key, const char *message) {
    return excerpt_fail(&parser->whole, parser->values[key].start, parser->error, "%s", message);
}

static bool parse_one_program(struct parser *parser, enum key key, struct file_list *list) {
    return parse_list(parser, key, parse_program, list) &&
           (list->count <= 1 || fail_at_key(parser, key, "found several programs, expected one"));
}

static bool parse_solutions(struct parser *parser, struct file_list *list) {
    if (!parse_list(parser, KEY_SOLUTIONS, parse_solution, list))
        return false;
    return list->count == 0 || list->files[0].deserves == DESERVES_ACCEPTED ||
           parser->file->binding.name != NULL ||
           fail_at_key(parser, KEY_SOLUTIONS,
                       "found a solution that is meant to fail, expected the model first");
}

/* ---- compare ---- */

/* Reads 1e-6, 10^-6 or 0.000001. Gives 0 for anything else. */
static double read_tolerance(const char *text) {
    double value = 0;
    double scale = 1;
    text = skip_decimal(text, text + strlen(text), &value);
    bool is_power = *text == '^' && value == 10;
    if ((is_power || *text == 'e' || *text == 'E') && text[1] == '-') {
        char *end = NULL;
        for (long zeros = MIN(strtol(text + 2, &end, 10), 100) + is_power; zeros > 0; zeros--)
            scale *= 10;
        text = end;
    }
    return *text == '\0' ? value / scale : 0;
}

static bool parse_tolerance(struct parser *parser, struct compare_rule *rule) {
    struct lexer *lexer = &parser->lexer;
    const char *start = lexer->symbol.start;
    char text[32] = {0};
    size_t length = MIN(strspn(start, "0123456789.eE^-"), sizeof text - 1);
    length = MIN(length, (size_t)(lexer->excerpt.end - start));
    memcpy(text, start, length);
    rule->has_tolerance = true;
    rule->absolute = rule->relative = read_tolerance(text);
    if (!(rule->absolute > 0 && rule->absolute < 1))
        return LEXER_FAIL(lexer, start,
                          "found no number between 0 and 1, expected a tolerance such as 1e-6");
    lexer_go_back(lexer, start + length);
    return true;
}

static bool parse_compare(struct parser *parser, struct manifest *manifest) {
    static const char *const WORDS[] = {"any", "tolerance", "lines"};
    struct lexer *lexer = &parser->lexer;
    struct compare_rule *rule = &manifest->compare;
    manifest->has_compare = parser->values[KEY_COMPARE].start != NULL;
    if (!manifest->has_compare)
        return true;
    if (manifest->checker.count > 0)
        return fail_at_key(parser, KEY_COMPARE,
                           "found 'compare' beside a checker, expected only one of the two");
    parser_start(parser, parser->values[KEY_COMPARE], false);
    do {
        if (lexer_take_word(lexer, "any")) {
            if (!(rule->any_case = lexer_take_word(lexer, "case")))
                return lexer_unexpected(lexer, "'case' after 'any'");
        } else if (lexer_take_word(lexer, "lines")) {
            rule->lines = true;
        } else if (!lexer_take_word(lexer, "tolerance")) {
            return lexer_unknown(lexer, "'any case', 'tolerance 1e-6' or 'lines'", WORDS,
                                 COUNT_OF(WORDS));
        } else if (!parse_tolerance(parser, rule)) {
            return false;
        }
        while (lexer_take(lexer, ';') || lexer_take(lexer, ',') || lexer_take(lexer, '\n'))
            continue;
    } while (lexer->symbol.kind != SYMBOL_END);
    return true;
}

bool parse_manifest(struct parser *parser) {
    struct manifest *manifest = &parser->file->manifest;
    const char *path = parser->whole.name;
    size_t length = (size_t)(path_last_part(path) - path);
    manifest->folder = length > 0 ? arena_copy(parser->arena, path, length, parser->error) : "./";
    return manifest->folder != NULL &&
           parse_list(parser, KEY_STATEMENT, parse_path, &manifest->statement) &&
           parse_list(parser, KEY_SAMPLES, parse_path, &manifest->samples) &&
           parse_list(parser, KEY_TESTS, parse_path, &manifest->tests) &&
           parse_list(parser, KEY_GENERATORS, parse_generator, &manifest->generators) &&
           parse_list(parser, KEY_VALIDATOR, parse_program, &manifest->validators) &&
           parse_one_program(parser, KEY_CHECKER, &manifest->checker) &&
           parse_one_program(parser, KEY_INTERACTOR, &manifest->interactor) &&
           parse_solutions(parser, &manifest->solutions) && parse_compare(parser, manifest);
}
