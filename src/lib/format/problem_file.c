/* Reads the values of a problem file's keys, each after those that it depends on. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/region.h"
#include "format/facts.h"
#include "format/parser.h"

/* Puts the lexer on the key's value, if the file has that key. */
static bool start_key(struct parser *parser, enum key key, bool in_limits) {
    if (parser->values[key].start != NULL)
        parser_start(parser, parser->values[key], in_limits);
    return parser->values[key].start != NULL;
}

static bool expect_end(struct parser *parser) {
    return lexer_expect(&parser->lexer, SYMBOL_END, "nothing more");
}

/* Passes one of `count` words, and tells which. */
static bool parse_one_of(struct parser *parser, const char *const *words, unsigned count,
                         const char *expected, unsigned *index) {
    for (*index = 0; *index < count; ++*index)
        if (lexer_take_word(&parser->lexer, words[*index]))
            return true;
    lexer_unknown(&parser->lexer, expected, words, count);
    return false;
}

/* ---- The format ---- */

static void add_count_field(struct parser *parser, const char *name) {
    parser->format->count_field = parser->format->field_count++;
    parser->fields[parser->format->count_field].name = name;
}

static bool parse_cases(struct parser *parser) {
    struct lexer *lexer = &parser->lexer;
    struct format *format = parser->format;
    if (!start_key(parser, KEY_CASES, false))
        return true;
    if (lexer_take_word(lexer, "one"))
        return expect_end(parser);
    format->one_case = false;
    if (lexer_take_word(lexer, "until")) {
        if (lexer_take_word(lexer, "end") || lexer_take_word(lexer, "EOF"))
            return expect_end(parser);
        if (lexer->symbol.kind == SYMBOL_NAME)
            return lexer_unexpected(lexer, "'end', or the numbers of a closing line");
        return parse_closing_line(parser, &format->closing) && expect_end(parser);
    }
    if (lexer_is_word(lexer, "end") || lexer_is_word(lexer, "EOF") || lexer_is_word(lexer, "bare"))
        return lexer_unexpected(lexer, "'until end' for cases without a count");
    const char *start = lexer->symbol.start;
    if (!lexer_expect(lexer, SYMBOL_NAME,
                      "'one', a name for the count such as T, 'until end', or 'until 0 0'"))
        return false;
    format->layout = SPG_LAYOUT_COUNTED;
    add_count_field(parser, parser_text_from(parser, start));
    return parser->fields[format->count_field].name != NULL && expect_end(parser);
}

static void change_layout(struct parser *parser, bool is_default) {
    const struct problem_changes *changes = parser->changes;
    struct format *format = parser->format;
    parser->file->own_layout = format->layout;
    if (changes->layout != SPG_LAYOUT_DETECT)
        format->layout = changes->layout;
    if (format->layout == SPG_LAYOUT_COUNTED)
        format->closing.length = 0;
    bool needs_count = format->layout == SPG_LAYOUT_COUNTED || changes->max_cases != 0 ||
                       (is_default && !format->one_case);
    if (needs_count && format->count_field == NO_FIELD) {
        add_count_field(parser, "T");
        parser->count_is_unnamed = true;
    }
}

static bool parse_blank(struct parser *parser) {
    static const char *const WORDS[] = {"none", "between", "allowed"};
    unsigned index = 0;
    if (!start_key(parser, KEY_BLANK, false))
        return true;
    if (!parse_one_of(parser, WORDS, COUNT_OF(WORDS), "'between' or 'allowed'", &index))
        return false;
    parser->format->blank_lines = (enum blank_lines)index;
    parser->format->blank_is_optional =
        index == BLANK_BETWEEN && lexer_take_word(&parser->lexer, "optionally");
    return expect_end(parser);
}

static bool parse_base(struct parser *parser) {
    const char *option = parser->changes->base;
    if (option != NULL && !parse_option(parser, "--base", option, &parser->values[KEY_BASE]))
        return false;
    if (!start_key(parser, KEY_BASE, false))
        return true;
    if (parser->lexer.symbol.kind != SYMBOL_NUMBER || parser->lexer.symbol.number > 1)
        return lexer_unexpected(&parser->lexer, "0 or 1");
    parser->format->base = (unsigned)parser->lexer.symbol.number;
    lexer_advance(&parser->lexer);
    return expect_end(parser);
}

/* Only a default text may have no input: that of `any`. */
static bool parse_steps(struct parser *parser, bool is_default) {
    struct excerpt *input = &parser->values[KEY_INPUT];
    const char *option = parser->changes->input;
    if (option != NULL && !parse_option(parser, "--input", option, input))
        return false;
    if (input->start != NULL)
        return parse_input(parser, *input);
    parser->format->steps = parser->steps;
    return is_default || excerpt_fail(&parser->whole, parser->whole.start, parser->error,
                                      "found no 'input', expected a line such as 'input: n; a[n]'");
}

static bool parse_root(struct parser *parser, bool is_default) {
    struct format *format = parser->format;
    if (!start_key(parser, KEY_ROOT, false))
        return true;
    const char *start = parser->lexer.symbol.start;
    if (is_default && format_find_field(format, lexer_name(&parser->lexer).text) == NO_FIELD)
        return LEXER_FAIL(&parser->lexer, start,
                          "found no k in --input, expected it to hold the root; a problem file can "
                          "name another root, or none");
    if (!parse_field(parser, &format->root_field))
        return false;
    const struct field *field = &parser->fields[format->root_field];
    if (field->is_word || field->is_array || field->repeats ||
        format->root_field == format->count_field)
        return LEXER_FAIL(&parser->lexer, start,
                          "found '%s', expected one integer of the case outside any group",
                          field->name);
    if (!format_has_vertices(format))
        return LEXER_FAIL(&parser->lexer, start,
                          "found a root, expected a tree or a graph in the input for it");
    return expect_end(parser);
}

/* For --rooted. Any format but a plain tree stays as it is, and the caller refuses it. */
static void insert_root(struct parser *parser) {
    struct format *format = parser->format;
    if (format_shape(format) != SPG_TREE || format_find_field(format, "root") != NO_FIELD)
        return;
    format->root_field = format->field_count++;
    parser->fields[format->root_field].name = "root";
    struct step *steps = parser->steps;
    memmove(steps + 2, steps + 1, 2 * sizeof *steps);
    format->step_count++;
    steps[0].ends_line = false;
    steps[1] = (struct step){.kind = STEP_VALUE, .ends_line = true, .field = format->root_field};
    steps[2].link++;
    steps[3].link++;
    for (unsigned step = 1; step < format->step_count; step++)
        parser->known[step] = parser->known[0] | field_bit(format->root_field);
}

static bool parse_format(struct parser *parser, bool is_default) {
    if (!parse_cases(parser))
        return false;
    change_layout(parser, is_default);
    if (!parse_blank(parser) || !parse_base(parser) || !parse_steps(parser, is_default) ||
        !parse_root(parser, is_default))
        return false;
    if (parser->changes->rooted)
        insert_root(parser);
    facts_about_input(parser->format, parser->steps, parser->fields);
    parser->format->steps =
        arena_copy(parser->arena, parser->steps, parser->format->step_count * sizeof *parser->steps,
                   parser->error);
    return parser->format->steps != NULL;
}

/* ---- Limits and subtasks ---- */

static bool parse_option_limits(struct parser *parser, const char *option, const char *text) {
    struct excerpt excerpt;
    if (!parse_option(parser, option, text, &excerpt))
        return false;
    parser_start(parser, excerpt, true);
    return parse_limits(parser, false);
}

/* Puts `field <= most`, or the same for its sum, in place of the file's upper limits. */
static bool replace_upper_limit(struct parser *parser, const char *option, enum limit_kind kind,
                                unsigned field, uint64_t most) {
    if (most == 0)
        return true;
    if (field == NO_FIELD)
        return error_set(parser->error, SPG_BAD_REQUEST,
                         "%s needs an input with an integer called n; use --limits", option);
    drop_upper_limits(parser, kind, field);
    char value[MAX_NAME_LENGTH + 8];
    char text[sizeof value + 32];
    (void)snprintf(value, sizeof value, parser->fields[field].is_word ? "len(%s)" : "%s",
                   parser->fields[field].name);
    (void)snprintf(text, sizeof text, kind == LIMIT_SUM ? "sum(%s) <= %" PRIu64 : "%s <= %" PRIu64,
                   value, most);
    parser->trusts_numbers = true;
    bool fine = parse_option_limits(parser, option, text);
    parser->trusts_numbers = false;
    parser->lexer.excerpt.origin = NULL;
    return fine;
}

static bool change_limits(struct parser *parser, uint64_t max_cases) {
    const struct problem_changes *changes = parser->changes;
    struct format *format = parser->format;
    const unsigned n = format->size_field =
        facts_size_field(format, (const void *)parser->limits.data,
                         (unsigned)(parser->limits.size / sizeof(struct limit)));
    return replace_upper_limit(parser, "--max-cases", LIMIT_COMPARISON, format->count_field,
                               max_cases) &&
           replace_upper_limit(parser, "--max-sum-n", LIMIT_SUM, n, changes->max_sum_n) &&
           replace_upper_limit(parser, "--max-n", LIMIT_COMPARISON, n, changes->max_n) &&
           (changes->limits == NULL || parse_option_limits(parser, "--limits", changes->limits));
}

static bool parse_problem_limits(struct parser *parser) {
    struct format *format = parser->format;
    uint64_t max_cases = parser->changes->max_cases;
    if (format->one_case && format->layout == SPG_LAYOUT_COUNTED)
        max_cases = MAX(max_cases, 1);
    format->one_case &= format->layout == SPG_LAYOUT_BARE && max_cases <= 1;
    struct limit_set **set = &parser->file->limits;
    *set = arena_reserve(parser->arena, 1, sizeof **set, parser->error);
    return *set != NULL && (!start_key(parser, KEY_LIMITS, true) || parse_limits(parser, false)) &&
           change_limits(parser, max_cases) &&
           collect_limits(parser, parser->lexer.excerpt.start, *set);
}

static bool parse_subtask(struct parser *parser, struct subtask *subtask) {
    struct lexer *lexer = &parser->lexer;
    const char *start = lexer->symbol.start;
    if (lexer->symbol.kind != SYMBOL_NUMBER)
        return lexer_unexpected(lexer, "the subtask's points, and then its limits");
    lexer->in_limits = true;
    if (!parse_integer(parser, "its points", &subtask->points))
        return false;
    lexer_take(lexer, ':');
    size_t shared = parser->limits.size;
    const char *limits = lexer->symbol.start;
    if (!parse_limits(parser, true)) {
        if (lexer->symbol.start == limits)
            error_append(
                lexer->error,
                "; a subtask is its points and any further limits, as in '20 n <= 8' or '80'");
        return false;
    }
    if ((subtask->text = parser_text_from(parser, limits)) == NULL ||
        !collect_limits(parser, start, &subtask->limits))
        return false;
    parser->limits.size = shared;
    lexer->in_limits = false;
    return true;
}

static bool parse_subtasks(struct parser *parser) {
    struct lexer *lexer = &parser->lexer;
    struct problem_file *file = parser->file;
    if (!start_key(parser, KEY_SUBTASKS, false))
        return true;
    file->subtasks =
        arena_reserve(parser->arena, MAX_SUBTASKS, sizeof *file->subtasks, parser->error);
    if (file->subtasks == NULL)
        return false;
    while (lexer->symbol.kind != SYMBOL_END) {
        if (lexer_take(lexer, '\n'))
            continue;
        if (file->subtask_count == MAX_SUBTASKS)
            return LEXER_FAIL(lexer, lexer->symbol.start,
                              "found one more subtask, expected at most %d", MAX_SUBTASKS);
        if (!parse_subtask(parser, &file->subtasks[file->subtask_count++]))
            return false;
    }
    return true;
}

/* ---- Answers, time and memory ---- */

static bool parse_words(struct parser *parser, enum key key, const char **words) {
    if (!start_key(parser, key, false))
        return true;
    const struct excerpt *value = &parser->values[key];
    size_t size = (size_t)(value->end - value->start);
    if (size == 0)
        return lexer_unexpected(&parser->lexer,
                                key == KEY_NAME ? "a title" : "the words of the answer");
    const char *line_end = memchr(value->start, '\n', size);
    if (line_end != NULL)
        return LEXER_FAIL(&parser->lexer, line_end + 1,
                          "found an indented line, expected the words above to take one line");
    *words = arena_copy(parser->arena, value->start, size, parser->error);
    return *words != NULL;
}

static bool parse_between(struct parser *parser) {
    static const char *const WORDS[] = {"line", "space", "nothing"};
    static const char *const TEXTS[] = {"\n", " ", ""};
    unsigned index = 0;
    if (start_key(parser, KEY_BETWEEN, false) &&
        !(parse_one_of(parser, WORDS, COUNT_OF(WORDS), "line, space or nothing", &index) &&
          expect_end(parser)))
        return false;
    parser->file->between = TEXTS[index];
    return true;
}

struct unit {
    const char *name;
    double size;
};

static const struct unit TIME_UNITS[] = {
    {"s", 1}, {"sec", 1}, {"second", 1}, {"seconds", 1}, {"ms", 0.001}, {"milliseconds", 0.001},
    {0}};

/* Judges mean powers of two by all of these. */
static const struct unit MEMORY_UNITS[] = {{"KB", 0x1p10},        {"KiB", 0x1p10},
                                           {"kilobytes", 0x1p10}, {"MB", 0x1p20},
                                           {"MiB", 0x1p20},       {"megabytes", 0x1p20},
                                           {"GB", 0x1p30},        {"GiB", 0x1p30},
                                           {"gigabytes", 0x1p30}, {0}};

/* A number that may have a decimal point, then a unit. */
static bool parse_amount(struct parser *parser, enum key key, const struct unit *units,
                         const char *expected, double *amount) {
    if (!start_key(parser, key, false))
        return true;
    struct excerpt rest = parser->values[key];
    double number = 0;
    rest.start = skip_decimal(rest.start, rest.end, &number);
    if (!(number >= 1e-3 && number <= 1e9))
        return LEXER_FAIL(&parser->lexer, parser->values[key].start,
                          "found no number from 0.001 to 10^9, expected %s", expected);
    parser_start(parser, rest, false);
    while (units->name != NULL && strcasecmp(lexer_name(&parser->lexer).text, units->name) != 0)
        units++;
    if (units->name == NULL)
        return lexer_unexpected(&parser->lexer, expected);
    lexer_advance(&parser->lexer);
    *amount = number * units->size;
    return expect_end(parser);
}

static bool parse_judging(struct parser *parser) {
    struct problem_file *file = parser->file;
    bool has_game = parser->values[KEY_GAME].start != NULL;
    const struct excerpt game = has_game ? parser->values[KEY_GAME] : parser->whole;
    excerpt_locate(&game, game.start, &file->game_line, &file->game_column);
    double bytes = 0;
    bool fine = (!has_game || parse_game(parser, game)) &&
                parse_words(parser, KEY_NAME, &file->manifest.name) &&
                parse_words(parser, KEY_WIN, &file->win) &&
                parse_words(parser, KEY_LOSE, &file->lose) &&
                parse_words(parser, KEY_DRAW, &file->draw) && parse_between(parser) &&
                parse_amount(parser, KEY_TIME, TIME_UNITS, "a time such as '2 s' or '500 ms'",
                             &file->seconds) &&
                parse_amount(parser, KEY_MEMORY, MEMORY_UNITS, "a size such as '256 MB'", &bytes);
    file->memory_bytes = (uint64_t)bytes;
    return fine;
}

bool problem_file_parse(const struct problem_text *text, const struct problem_changes *changes,
                        struct arena *arena, struct problem_file *file, spg_error *error) {
    struct parser parser = {
        .arena = arena, .error = error, .changes = changes, .file = file, .format = &file->format};
    struct region room = {0};
    parser.steps = region_reserve(&room, MAX_STEPS * sizeof *parser.steps, error);
    parser.fields = arena_zeroed(arena, MAX_FIELDS, sizeof *parser.fields, error);
    *file = (struct problem_file){.binding.parameters = "",
                                  .format = {.layout = SPG_LAYOUT_BARE,
                                             .one_case = true,
                                             .count_field = NO_FIELD,
                                             .root_field = NO_FIELD,
                                             .base = 1,
                                             .fields = parser.fields}};
    bool fine = parser.steps != NULL && parser.fields != NULL && parse_keys(&parser, text) &&
                parse_format(&parser, text->is_default) && parse_problem_limits(&parser) &&
                parse_subtasks(&parser) && parse_judging(&parser) && parse_manifest(&parser);
    buffer_free(&parser.limits);
    region_free(&room);
    return fine;
}
