/* Cuts the text of a problem file into symbols, and words the messages that point into it. */
#pragma once

#include "format/format.h"

/* Part of a text, such as the value of one key. */
struct excerpt {
    const char *name;   /* of the file or the option, for messages */
    const char *origin; /* the text's first byte, or NULL if messages are to show no line */
    const char *start;  /* NULL if there is no such excerpt */
    const char *end;
};

/* Any other symbol is a single ASCII mark, and its kind is that character. */
enum symbol_kind {
    SYMBOL_END = 256,
    SYMBOL_NAME,
    SYMBOL_NUMBER,
    SYMBOL_SUPERSCRIPT, /* a raised number */
    SYMBOL_QUOTED,
    SYMBOL_AT_MOST,
    SYMBOL_AT_LEAST,
    SYMBOL_UNEQUAL,
    SYMBOL_DOTS,
    SYMBOL_IN,
    SYMBOL_FAULTY /* `fault` says what was expected */
};

struct symbol {
    int kind;
    const char *start;
    const char *end;
    int128 number;
    struct excerpt quoted; /* the text between the quotes */
    const char *fault;
};

/* It may be copied, to look ahead. */
struct lexer {
    struct excerpt excerpt;
    struct symbol symbol;     /* the one at hand */
    const char *previous_end; /* of the symbol before it */
    bool in_limits;           /* then 1,000,000 is one number, and TeX's $ is white space */
    spg_error *error;

    const char *thousands_comma; /* the last that has been passed within a number, or NULL */
    const char *list_start;      /* no comma from here on is within a number; or NULL */
};

/* Starts with the excerpt's first symbol at hand. */
struct lexer lexer_start(struct excerpt excerpt, bool in_limits, spg_error *error);

void lexer_advance(struct lexer *lexer);

/* Goes back to the symbol that follows `end`, where an earlier one ended. */
void lexer_go_back(struct lexer *lexer, const char *end);

/* In 1<=n<=100,100<=m the comma parts two limits. If the number at hand has just one comma that
 * could, and a comparison follows, this ends the number there. */
void lexer_part_at_comma(struct lexer *lexer);

/* Passes a comparison sign if one is at hand. */
bool lexer_take_relation(struct lexer *lexer, enum relation *relation);

/* The kind of the symbol after the one at hand. */
int lexer_peek(const struct lexer *lexer);

bool lexer_is_word(const struct lexer *lexer, const char *word);

/* Each passes the symbol at hand if it is that one, and says whether it did. */
bool lexer_take(struct lexer *lexer, int kind);
bool lexer_take_word(struct lexer *lexer, const char *word);

/* Passes a symbol of that kind, or fails as lexer_unexpected does. */
bool lexer_expect(struct lexer *lexer, int kind, const char *expected);

/* Fails with "found X, expected ..." for the symbol at hand. */
bool lexer_unexpected(const struct lexer *lexer, const char *expected);

/* The same, and suggests the nearest of `count` names. */
bool lexer_unknown(const struct lexer *lexer, const char *expected, const char *const *names,
                   size_t count);

/* The text of the symbol at hand, cut to the length of a name. */
struct name {
    char text[MAX_NAME_LENGTH + 1];
};
struct name lexer_name(const struct lexer *lexer);

/* Fails with SPG_BAD_REQUEST and "NAME:LINE:COLUMN: " for the byte `at`. */
bool excerpt_fail(const struct excerpt *excerpt, const char *at, spg_error *error,
                  const char *format, ...) PRINTF_LIKE(4, 5);

/* The line and the column of that byte; both 0 if the excerpt has no origin. */
void excerpt_locate(const struct excerpt *excerpt, const char *at, uint64_t *line,
                    uint64_t *column);

#define LEXER_FAIL(lexer, at, ...) excerpt_fail(&(lexer)->excerpt, at, (lexer)->error, __VA_ARGS__)

/* Passes white space within a line, including the kinds that come with text from a web page. */
const char *skip_blanks(const char *at, const char *end);

/* Passes a path, or any other text up to a blank or one of the `marks`. */
const char *skip_word(const char *at, const char *end, const char *marks);

/* Passes digits that may have a decimal point, and sets *number. strtod would depend on the locale.
 */
const char *skip_decimal(const char *at, const char *end, double *number);

/* The excerpt without the white space and the line breaks around it. */
struct excerpt excerpt_trim(struct excerpt excerpt);

/* For "%.*s": the length of a text that a message quotes, which may be only its start. */
static inline int quoted_length(const char *start, const char *end) {
    return (int)MIN(end - start, 200);
}
