#include "format/lexer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"

/* ---- Characters ---- */

static bool is_digit(const char *at, const char *end) {
    return at < end && *at >= '0' && *at <= '9';
}

static bool is_letter(char mark) {
    return (mark >= 'a' && mark <= 'z') || (mark >= 'A' && mark <= 'Z');
}

/* The length of `prefix` if the text starts with it, and otherwise 0. */
static size_t match(const char *at, const char *end, const char *prefix) {
    if (at == end || *at != *prefix)
        return 0;
    size_t length = strlen(prefix);
    return length <= (size_t)(end - at) && memcmp(at, prefix, length) == 0 ? length : 0;
}

static size_t blank_length(const char *at, const char *end) {
    static const char *const BLANKS[] = {" ",      "\t",     "\r",     "\f",     "\v",
                                         "\u00a0", "\u2005", "\u2009", "\u200a", "\u200b",
                                         "\u202f", "\u3000", "\\,"};
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(BLANKS) && length == 0; i++)
        length = match(at, end, BLANKS[i]);
    return length;
}

const char *skip_blanks(const char *at, const char *end) {
    for (size_t length = 0; (length = blank_length(at, end)) != 0;)
        at += length;
    return at;
}

const char *skip_word(const char *at, const char *end, const char *marks) {
    while (at < end && strchr(marks, *at) == NULL && blank_length(at, end) == 0)
        at++;
    return at;
}

const char *skip_decimal(const char *at, const char *end, double *number) {
    double scale = 1;
    for (*number = 0; is_digit(at, end); at++)
        *number = 10 * *number + (*at - '0');
    for (at += match(at, end, "."); is_digit(at, end); at++) {
        *number = 10 * *number + (*at - '0');
        scale *= 10;
    }
    *number /= scale;
    return at;
}

struct excerpt excerpt_trim(struct excerpt excerpt) {
    const char *first = NULL;
    const char *last = excerpt.start;
    for (const char *at = excerpt.start; (at = skip_blanks(at, excerpt.end)) < excerpt.end; at++) {
        if (*at == '\n')
            continue;
        first = first != NULL ? first : at;
        last = at + 1;
    }
    excerpt.start = first != NULL ? first : last;
    excerpt.end = last;
    return excerpt;
}

/* ---- Symbols. Each reader gets symbol->start, and says whether it found its kind there. ---- */

/* Where one spelling starts another, the longer comes first. */
static const struct spelling {
    const char *text;
    int kind;
} SPELLINGS[] = {
    {"<=", SYMBOL_AT_MOST},
    {"\u2264", SYMBOL_AT_MOST},
    {"\u2266", SYMBOL_AT_MOST},
    {"\u2a7d", SYMBOL_AT_MOST},
    {"\\leqslant", SYMBOL_AT_MOST},
    {"\\leqq", SYMBOL_AT_MOST},
    {"\\leq", SYMBOL_AT_MOST},
    {"\\le", SYMBOL_AT_MOST},
    {">=", SYMBOL_AT_LEAST},
    {"\u2265", SYMBOL_AT_LEAST},
    {"\u2267", SYMBOL_AT_LEAST},
    {"\u2a7e", SYMBOL_AT_LEAST},
    {"\\geqslant", SYMBOL_AT_LEAST},
    {"\\geqq", SYMBOL_AT_LEAST},
    {"\\geq", SYMBOL_AT_LEAST},
    {"\\ge", SYMBOL_AT_LEAST},
    {"!=", SYMBOL_UNEQUAL},
    {"<>", SYMBOL_UNEQUAL},
    {"\u2260", SYMBOL_UNEQUAL},
    {"\\neq", SYMBOL_UNEQUAL},
    {"\\ne", SYMBOL_UNEQUAL},
    {"...", SYMBOL_DOTS},
    {"..", SYMBOL_DOTS},
    {"\u2026", SYMBOL_DOTS},
    {"\\ldots", SYMBOL_DOTS},
    {"\\cdots", SYMBOL_DOTS},
    {"\\dots", SYMBOL_DOTS},
    {"\u2208", SYMBOL_IN},
    {"\\in", SYMBOL_IN},
    {"\\{", '{'},
    {"\\}", '}'},
    {"\\bmod", '%'},
    {"\\lvert", '|'},
    {"\\rvert", '|'},
    {"\\lt", '<'},
    {"\\gt", '>'},
    {"==", '='},
    {"**", '^'},
    {"\u00d7", '*'},
    {"\u00b7", '*'},
    {"\u22c5", '*'},
    {"\u2217", '*'},
    {"\\times", '*'},
    {"\\cdot", '*'},
    {"\u2212", '-'},
    {"\u2013", '-'},
    {"\u2223", '|'},
    {"\uff0c", ','},
    {"\uff1b", ';'},
};

static bool read_spelling(struct symbol *symbol, const char *end) {
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        symbol->end = symbol->start + match(symbol->start, end, SPELLINGS[i].text);
        symbol->kind = SPELLINGS[i].kind;
        if (symbol->end != symbol->start)
            return true;
    }
    return false;
}

static bool read_name(struct symbol *symbol, const char *end) {
    if (!is_letter(*symbol->start) && *symbol->start != '_')
        return false;
    const char *at = symbol->start;
    while (at < end && (is_letter(*at) || *at == '_' || is_digit(at, end)))
        at++;
    symbol->kind = SYMBOL_NAME;
    symbol->end = at;
    if (at - symbol->start > MAX_NAME_LENGTH)
        symbol->fault = "a name of at most 63 characters";
    return true;
}

static void add_digit(struct symbol *symbol, int digit) {
    if (__builtin_mul_overflow(symbol->number, 10, &symbol->number) ||
        __builtin_add_overflow(symbol->number, digit, &symbol->number))
        symbol->fault = "a number below 10^38";
}

/* Returns how many there were. */
static int read_digits(struct symbol *symbol, const char *end) {
    int count = 0;
    for (; is_digit(symbol->end, end); count++)
        add_digit(symbol, *symbol->end++ - '0');
    return count;
}

/* Passes a comma or a blank that has exactly three digits after it. */
static bool pass_thousands_mark(struct symbol *symbol, const char *end, const char *list_start) {
    const char *at = symbol->end;
    if (list_start != NULL && at >= list_start && match(at, end, ",") != 0)
        return false;
    at += MAX(blank_length(at, end), MAX(match(at, end, ","), match(at, end, "'")));
    bool three = end - at >= 3 && is_digit(at, end) && is_digit(at + 1, end) &&
                 is_digit(at + 2, end) && !is_digit(at + 3, end);
    if (three)
        symbol->end = at;
    return three;
}

static int read_exponent(struct symbol *symbol, const char *end) {
    size_t mark = MAX(match(symbol->end, end, "e"), match(symbol->end, end, "E"));
    if (mark == 0)
        return 0;
    const char *at = symbol->end + mark;
    at += match(at, end, "+");
    int exponent = 0;
    for (; is_digit(at, end); symbol->end = ++at)
        exponent = MIN(10 * exponent + (*at - '0'), 1000);
    return exponent;
}

static bool read_number(struct symbol *symbol, const char *end, const struct lexer *lexer) {
    symbol->end = symbol->start;
    int digits = read_digits(symbol, end);
    if (digits == 0)
        return false;
    while (lexer->in_limits && digits <= 3 && pass_thousands_mark(symbol, end, lexer->list_start))
        read_digits(symbol, end);
    int decimals = 0;
    if (match(symbol->end, end, ".") != 0 && is_digit(symbol->end + 1, end)) {
        symbol->end++;
        decimals = read_digits(symbol, end);
    }
    int zeros = read_exponent(symbol, end) - decimals;
    if (zeros < 0)
        symbol->fault = "a whole number, such as 250000 or 2.5e5";
    for (; zeros > 0; zeros--)
        add_digit(symbol, 0);
    symbol->kind = SYMBOL_NUMBER;
    return true;
}

static bool read_superscript(struct symbol *symbol, const char *end) {
    static const char *const DIGITS[] = {"\u2070", "\u00b9", "\u00b2", "\u00b3", "\u2074",
                                         "\u2075", "\u2076", "\u2077", "\u2078", "\u2079"};
    symbol->end = symbol->start;
    for (int digit = 0; digit < 10;) {
        size_t length = match(symbol->end, end, DIGITS[digit]);
        if (length != 0)
            add_digit(symbol, digit);
        symbol->end += length;
        digit = length != 0 ? 0 : digit + 1;
    }
    symbol->kind = SYMBOL_SUPERSCRIPT;
    return symbol->end != symbol->start;
}

static bool read_quoted(struct symbol *symbol, const char *end) {
    static const char *const QUOTES[][2] = {{"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}};
    for (size_t i = 0; i < COUNT_OF(QUOTES); i++) {
        const char *at = symbol->start + match(symbol->start, end, QUOTES[i][0]);
        if (at == symbol->start)
            continue;
        symbol->quoted.start = at;
        while (at < end && *at != '\n' && match(at, end, QUOTES[i][1]) == 0)
            at++;
        symbol->kind = SYMBOL_QUOTED;
        symbol->quoted.end = at;
        symbol->end = at + match(at, end, QUOTES[i][1]);
        if (symbol->end == at)
            symbol->fault = "a closing quote on the same line";
        return true;
    }
    return false;
}

/* One character. The parsers expect none that is not ASCII, so they only ever quote those. */
static void read_mark(struct symbol *symbol, const char *end) {
    symbol->kind = (unsigned char)*symbol->start;
    symbol->end = symbol->start + 1;
    while (symbol->kind >= 0xc0 && symbol->end < end && (*symbol->end & 0xc0) == 0x80)
        symbol->end++;
}

/* What TeX adds without changing the meaning. */
static size_t tex_mark_length(const char *at, const char *end) {
    if (match(at, end, "\\min") + match(at, end, "\\max") + match(at, end, "\\gcd") != 0)
        return 1;
    return match(at, end, "$") + match(at, end, "\\left") + match(at, end, "\\right");
}

void lexer_advance(struct lexer *lexer) {
    const char *end = lexer->excerpt.end;
    const char *at = skip_blanks(lexer->symbol.end, end);
    while (lexer->in_limits && tex_mark_length(at, end) != 0)
        at = skip_blanks(at + tex_mark_length(at, end), end);
    lexer->previous_end = lexer->symbol.end;
    struct symbol *symbol = &lexer->symbol;
    const char *comma = symbol->kind == SYMBOL_NUMBER
                            ? memchr(symbol->start, ',', (size_t)(symbol->end - symbol->start))
                            : NULL;
    lexer->thousands_comma = comma != NULL ? comma : lexer->thousands_comma;
    if (at == end) {
        *symbol = (struct symbol){.kind = SYMBOL_END, .start = at, .end = at};
        return;
    }
    *symbol = (struct symbol){.start = at};
    if (!read_name(symbol, end) && !read_number(symbol, end, lexer) &&
        !read_spelling(symbol, end) && !read_superscript(symbol, end) && !read_quoted(symbol, end))
        read_mark(symbol, end);
    if (symbol->fault != NULL)
        symbol->kind = SYMBOL_FAULTY;
}

struct lexer lexer_start(struct excerpt excerpt, bool in_limits, spg_error *error) {
    struct lexer lexer = {
        .excerpt = excerpt, .symbol.end = excerpt.start, .in_limits = in_limits, .error = error};
    lexer_advance(&lexer);
    return lexer;
}

void lexer_go_back(struct lexer *lexer, const char *end) {
    lexer->symbol = (struct symbol){.end = end};
    lexer->thousands_comma = NULL;
    lexer_advance(lexer);
}

bool lexer_take_relation(struct lexer *lexer, enum relation *relation) {
    static const int SYMBOLS[] = {[RELATION_LESS] = '<',
                                  [RELATION_AT_MOST] = SYMBOL_AT_MOST,
                                  [RELATION_EQUAL] = '=',
                                  [RELATION_UNEQUAL] = SYMBOL_UNEQUAL,
                                  [RELATION_AT_LEAST] = SYMBOL_AT_LEAST,
                                  [RELATION_GREATER] = '>'};
    for (*relation = 0; *relation < COUNT_OF(SYMBOLS); ++*relation)
        if (lexer_take(lexer, SYMBOLS[*relation]))
            return true;
    return false;
}

void lexer_part_at_comma(struct lexer *lexer) {
    struct lexer ahead = *lexer;
    enum relation relation = 0;
    lexer_advance(&ahead);
    if (!lexer_take_relation(&ahead, &relation))
        return;
    const char *comma = NULL;
    for (const char *at = lexer->symbol.start; at < lexer->symbol.end; at++) {
        if (*at != ',' || at[1] == '0')
            continue;
        if (comma != NULL) {
            lexer->symbol.kind = SYMBOL_FAULTY;
            lexer->symbol.fault = "';' between limits, since these commas could part them";
            return;
        }
        comma = at;
    }
    const char *list_start = lexer->list_start;
    lexer->list_start = comma != NULL ? comma : list_start;
    lexer_go_back(lexer, lexer->previous_end);
    lexer->list_start = list_start;
}

int lexer_peek(const struct lexer *lexer) {
    struct lexer ahead = *lexer;
    lexer_advance(&ahead);
    return ahead.symbol.kind;
}

struct name lexer_name(const struct lexer *lexer) {
    struct name name = {0};
    size_t length = (size_t)(lexer->symbol.end - lexer->symbol.start);
    memcpy(name.text, lexer->symbol.start, MIN(length, MAX_NAME_LENGTH));
    return name;
}

bool lexer_is_word(const struct lexer *lexer, const char *word) {
    return lexer->symbol.kind == SYMBOL_NAME && strcmp(lexer_name(lexer).text, word) == 0;
}

bool lexer_take(struct lexer *lexer, int kind) {
    bool found = lexer->symbol.kind == kind;
    if (found)
        lexer_advance(lexer);
    return found;
}

bool lexer_take_word(struct lexer *lexer, const char *word) {
    return lexer_is_word(lexer, word) && lexer_take(lexer, SYMBOL_NAME);
}

bool lexer_expect(struct lexer *lexer, int kind, const char *expected) {
    return lexer_take(lexer, kind) || lexer_unexpected(lexer, expected);
}

/* ---- Messages ---- */

void excerpt_locate(const struct excerpt *excerpt, const char *at, uint64_t *line,
                    uint64_t *column) {
    *line = *column = excerpt->origin != NULL;
    for (const char *byte = excerpt->origin; byte != NULL && byte < at; byte++) {
        *line += *byte == '\n';
        *column = *byte == '\n' ? 1 : *column + 1;
    }
}

bool excerpt_fail(const struct excerpt *excerpt, const char *at, spg_error *error,
                  const char *format, ...) {
    *error = (spg_error){.status = SPG_BAD_REQUEST};
    va_list values;
    va_start(values, format);
    (void)vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    excerpt_locate(excerpt, at, &error->line, &error->column);
    return error_add_place(error, excerpt->name);
}

bool lexer_unexpected(const struct lexer *lexer, const char *expected) {
    const struct symbol *symbol = &lexer->symbol;
    if (symbol->kind == SYMBOL_END || symbol->kind == '\n')
        return LEXER_FAIL(lexer, lexer->previous_end, "found the end of the line, expected %s",
                          expected);
    if (symbol->kind >= 0x80 && symbol->kind < SYMBOL_END && symbol->end == symbol->start + 1)
        return LEXER_FAIL(lexer, symbol->start, "found the byte 0x%02X, expected text in UTF-8",
                          (unsigned)symbol->kind);
    LEXER_FAIL(lexer, symbol->start, "found '%.*s', expected %s",
               quoted_length(symbol->start, symbol->end), symbol->start,
               symbol->fault != NULL ? symbol->fault : expected);
    if (symbol->kind == '#')
        error_append(lexer->error, "; a comment needs a line of its own");
    if (match(symbol->start, symbol->end, "\u2211") + match(symbol->start, symbol->end, "\u03a3") !=
        0)
        error_append(lexer->error, "; a sum is written sum(n)");
    if (symbol->kind == ':')
        error_append(lexer->error, "; a key starts at the very beginning of its line");
    return false;
}

bool lexer_unknown(const struct lexer *lexer, const char *expected, const char *const *names,
                   size_t count) {
    const struct name typed = lexer_name(lexer);
    struct suggestion suggestion = {.typed = typed.text};
    for (size_t i = 0; i < count && lexer->symbol.kind == SYMBOL_NAME; i++)
        suggest_offer(&suggestion, names[i]);
    lexer_unexpected(lexer, expected);
    return suggest_append(&suggestion, lexer->error);
}
