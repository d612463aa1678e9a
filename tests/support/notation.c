#include "support/notation.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "support/plain.h"

/* No piece of a problem is copied more often than this. */
enum { MOST_COPIES = 40 };

/* A copy without the white space around it. */
static char *keep(struct notation *notation, const char *text, size_t length) {
    for (; length > 0 && isspace((unsigned char)*text); length--)
        text++;
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    char *copy = notation->texts + notation->texts_size;
    memcpy(copy, text, length);
    notation->texts_size += length + 1;
    return copy;
}

/* Copies the text up to one of `marks` outside quotes, and moves *at to that mark. */
static char *keep_until(struct notation *notation, const char **at, const char *marks) {
    const char *start = *at;
    for (bool quoted = false; **at != '\0' && (quoted || strchr(marks, **at) == NULL); ++*at)
        quoted ^= **at == '"';
    return keep(notation, start, (size_t)(*at - start));
}

static bool starts(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* The lines of a key's value, without comments; "" if the key is not there. */
static const char *value_of(struct notation *notation, const char *problem, const char *key) {
    char *lines = plain_allocate(strlen(problem) + 1, 1);
    size_t size = 0;
    bool inside = false;
    for (const char *line = problem; *line != '\0';) {
        const char *end = line + strcspn(line, "\n");
        end += *end == '\n';
        char first = line[strspn(line, " ")];
        if (first != '#' && first != '\n') {
            if (*line != ' ') {
                inside = starts(line, key) && line[strlen(key)] == ':';
                line += inside ? strlen(key) + 1 : 0;
            }
            memcpy(lines + size, line, inside ? (size_t)(end - line) : 0);
            size += inside ? (size_t)(end - line) : 0;
        }
        line = end;
    }
    const char *value = keep(notation, lines, size);
    free(lines);
    return value;
}

static int name_of(struct notation *notation, const char *name) {
    int found = notation_find(notation, name, strlen(name));
    if (found != NO_NAME)
        return found;
    notation->names[notation->name_count] = name;
    return notation->name_count++;
}

/* A name in the input, with its $ if it is a word. */
static int declare(struct notation *notation, const char *text) {
    const bool is_word = *text == '$';
    const int name = name_of(notation, text + is_word);
    notation->has_words |= is_word;
    notation->words |= (uint64_t)is_word << name;
    return name;
}

static struct numbers numbers_of(const char *text) {
    struct numbers numbers = {0};
    for (char *end = NULL; *text != '\0'; text = end)
        numbers.at[numbers.count++] = strtoll(text, &end, 10);
    return numbers;
}

/* ---- The input ---- */

static struct mark *add_mark(struct notation *notation, enum mark_kind kind) {
    if (notation->mark_count == MOST_MARKS)
        abort();
    notation->marks[notation->mark_count] = (struct mark){.kind = kind, .name = NO_NAME};
    return &notation->marks[notation->mark_count++];
}

static void read_structure(struct notation *notation, const char *line) {
    struct mark *mark = add_mark(notation, MARK_STRUCTURE);
    mark->structure = keep_until(notation, &line, "(");
    const char *inside = keep(notation, line + 1, (size_t)(strrchr(line, ')') - line - 1));
    for (const char *at = strstr(line, ") as "); at != NULL && *at != '\0';) {
        at += *at == ')' ? strlen(") as ") : 1;
        const int name = name_of(notation, keep_until(notation, &at, " "));
        mark->ends.at[mark->ends.count++] = name;
        notation->ends |= (uint64_t)1 << name;
    }
    mark->size = keep_until(notation, &inside, ",");
    bool is_graph = strstr(mark->structure, "graph") != NULL || starts(mark->structure, "dag");
    while (*inside++ == ',') {
        const char *text = keep_until(notation, &inside, ",");
        if (is_graph && mark->count == NULL)
            mark->count = text;
        else
            mark->numbers.at[mark->numbers.count++] = declare(notation, text);
    }
}

static void read_items(struct notation *notation, const char *at) {
    for (; *at != '\0'; at += strspn(at, " ")) {
        const char *text = keep_until(notation, &at, " [");
        struct mark *mark = add_mark(notation, *text == '$' ? MARK_WORD : MARK_INTEGER);
        if (*text == '-' || isdigit((unsigned char)*text)) {
            mark->kind = MARK_CONSTANT;
            mark->numbers = numbers_of(text);
            continue;
        }
        mark->name = declare(notation, text);
        if (*at == '[') {
            at++;
            mark->kind = MARK_ARRAY;
            mark->count = keep_until(notation, &at, "]");
            at++;
        }
    }
    add_mark(notation, MARK_LINE_END);
}

static struct mark *innermost_group(struct notation *notation) {
    struct mark *mark = &notation->marks[notation->mark_count - 1];
    while (mark->kind != MARK_OPEN || mark->close != 0)
        mark--;
    return mark;
}

static void read_input(struct notation *notation, const char *at) {
    for (char before = ';'; before != '\0'; before = *at++) {
        const char *text = keep_until(notation, &at, "{|};\n");
        if (before == '{') {
            add_mark(notation, MARK_OPEN);
        } else if (before == '|') {
            innermost_group(notation)->has_bars = true;
            add_mark(notation, MARK_BAR);
        }
        if (before == '}') {
            struct mark *open = innermost_group(notation);
            open->close = notation->mark_count;
            open->count = *text == '*' ? text + 1 : NULL;
            open->numbers = numbers_of(*text == '*' ? "" : text + strlen("until"));
            add_mark(notation, MARK_CLOSE);
        } else if (text[strcspn(text, "([ ")] == '(') {
            read_structure(notation, text);
        } else if (*text != '\0') {
            read_items(notation, text);
        }
    }
}

/* ---- Limits ---- */

static void add_rule(struct notation *notation, struct rule rule) {
    rule.names = notation_names(notation, rule.left) |
                 (rule.kind == RULE_LETTERS ? 0 : notation_names(notation, rule.right));
    if (notation->rule_count == MOST_RULES)
        abort();
    notation->rules[notation->rule_count++] = rule;
}

static void compare_lists(struct notation *notation, struct rule rule, const char *lefts,
                          const char *rights) {
    do {
        rule.left = keep_until(notation, &lefts, ",");
        const char *at = rights;
        do {
            rule.right = keep_until(notation, &at, ",");
            bool of_degree = strcmp(rule.left, "degree") == 0 || strcmp(rule.right, "degree") == 0;
            rule.kind = of_degree ? RULE_DEGREE : RULE_COMPARE;
            add_rule(notation, rule);
        } while (*at++ == ',');
    } while (*lefts++ == ',');
}

static bool needs_case(const struct notation *notation, const char *text) {
    static const char *const SIGNS[] = {"[",    "_",    "|",    "{",      " or ",   " and ", "if ",
                                        "min(", "max(", "gcd(", "total(", "count(", "= \""};
    bool needs = (notation_names(notation, text) & notation->ends) != 0 ||
                 (starts(text, "distinct(") && strpbrk(text, ",+-*%") != NULL);
    const char *letters = strstr(text, " in \"");
    for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
        const char *found = strstr(text, SIGNS[i]);
        needs |= found != NULL && (letters == NULL || found < letters ||
                                   found > strchr(letters + strlen(" in \""), '"'));
    }
    return needs;
}

static void read_limit(struct notation *notation, const char *text) {
    struct rule rule = {RULE_TRAIT, text, "", "<=", "", 0};
    const char *at = text;
    const char *first = keep_until(notation, &at, "<>=!");
    const char *letters = strstr(text, " in \"");
    if (needs_case(notation, text)) {
        rule.kind = RULE_CASE;
    } else if (letters != NULL) {
        rule.kind = RULE_LETTERS;
        rule.left = keep(notation, text, (size_t)(letters - text));
        rule.right = keep(notation, letters + 5, strlen(letters) - 6);
    } else if (starts(text, "distinct(") || starts(text, "sorted(")) {
        rule.kind = *text == 'd' ? RULE_DISTINCT : RULE_SORTED;
        rule.left = strchr(text, '(');
    } else if (starts(text, "sum(")) {
        rule = (struct rule){RULE_SUM, text, first + strlen("sum"), "<=", at + strlen("<="), 0};
    } else if (*at != '\0' && !starts(text, "shape ")) {
        while (*at != '\0') {
            rule.relation = keep(notation, at, strspn(at, "<>=!"));
            at += strlen(rule.relation);
            const char *second = keep_until(notation, &at, "<>=!");
            compare_lists(notation, rule, first, second);
            first = second;
        }
        return;
    }
    add_rule(notation, rule);
}

/* Where the word first stands outside all brackets, or NULL. */
static const char *find_outside(const char *text, const char *word) {
    for (int depth = 0; *text != '\0'; text++) {
        if (depth == 0 && starts(text, word))
            return text;
        depth += (*text == '(') - (*text == ')');
    }
    return NULL;
}

/* The parts of a plain `and` are limits of their own. */
static void read_parts(struct notation *notation, const char *text) {
    const char *end = find_outside(text, " and ");
    if (end == NULL || starts(text, "if ") || find_outside(text, " or ") != NULL) {
        read_limit(notation, text);
        return;
    }
    for (; end != NULL; text = end + strlen(" and "), end = find_outside(text, " and ")) {
        const char *part = keep(notation, text, (size_t)(end - text));
        add_rule(notation, (struct rule){RULE_CASE, part, "", "<=", "", 0});
    }
    add_rule(notation, (struct rule){RULE_CASE, text, "", "<=", "", 0});
}

static void read_limits(struct notation *notation, const char *at) {
    do {
        const char *text = keep_until(notation, &at, ";\n");
        if (*text != '\0')
            read_parts(notation, text);
    } while (*at++ != '\0');
}

static void read_subtask(struct notation *notation, const char *at, unsigned subtask) {
    for (; subtask > 1; subtask--)
        at += strcspn(at, "\n") + 1;
    at += strspn(at, " ");
    at += strspn(at, "0123456789");
    read_limits(notation, keep_until(notation, &at, "\n"));
}

struct notation *notation_read(const char *problem, unsigned subtask) {
    struct notation *notation = plain_allocate(1, sizeof *notation);
    notation->texts = plain_allocate(strlen(problem) + MOST_NAMES, MOST_COPIES);
    const char *cases = value_of(notation, problem, "cases");
    notation->one_case = *cases == '\0' || strcmp(cases, "one") == 0;
    notation->counted = !notation->one_case && !starts(cases, "until ");
    notation->count_name = notation->counted ? name_of(notation, cases) : NO_NAME;
    if (starts(cases, "until ") && strcmp(cases, "until end") != 0)
        notation->closing = numbers_of(cases + strlen("until"));

    const char *blank = value_of(notation, problem, "blank");
    notation->blank_between = starts(blank, "between");
    notation->blank_allowed = starts(blank, "allowed") || strstr(blank, "optionally") != NULL;
    notation->base = *value_of(notation, problem, "base") != '0';
    read_input(notation, value_of(notation, problem, "input"));
    const char *root = value_of(notation, problem, "root");
    notation->root_name = notation_find(notation, root, strlen(root));
    read_limits(notation, value_of(notation, problem, "limits"));
    if (subtask != 0)
        read_subtask(notation, value_of(notation, problem, "subtasks"), subtask);
    return notation;
}

void notation_free(struct notation *notation) {
    if (notation != NULL)
        free(notation->texts);
    free(notation);
}
