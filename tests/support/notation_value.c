/* Works out the expressions of notation.h straight from their text. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "support/notation.h"

static size_t name_length(const char *at) {
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return length;
}

int notation_find(const struct notation *notation, const char *name, size_t length) {
    for (int i = 0; i < notation->name_count; i++)
        if (strncmp(notation->names[i], name, length) == 0 && notation->names[i][length] == '\0')
            return i;
    return NO_NAME;
}

uint64_t notation_names(const struct notation *notation, const char *expression) {
    uint64_t names = 0;
    for (const char *at = expression; *at != '\0'; at += MAX(name_length(at), 1)) {
        int name = notation_find(notation, at, name_length(at));
        if (name != NO_NAME)
            names |= (uint64_t)1 << name;
    }
    return names;
}

/* ---- A text at one position. NOLINTBEGIN(misc-no-recursion): as deep as its brackets ---- */

struct result {
    int128 number;
    bool is_unknown;
    const char *word; /* then `number` is its length; a letter is a word of one */
};

/* A letter such as i, a group, all arrays, or the letters of all words. */
struct variable {
    const void *key;
    int64_t at;
};

static const char ARRAYS = 0;
static const char LETTERS = 1;
static const char ALPHABET[] = "abcdefghijklmnopqrstuvwxyz";

struct evaluation {
    const struct notation *notation;
    const int64_t *values; /* NULL if names are to be found among the cells */
    const struct cell *cells;
    size_t cell_count;
    const char *at;

    struct variable variables[MOST_SUBSCRIPTS]; /* in the order in which they turn up */
    size_t variable_count;
    bool is_missing;
    bool counts_letters;
};

static bool take(struct evaluation *state, const char *text) {
    while (*state->at == ' ')
        state->at++;
    if (*state->at != *text) /* as nearly always; a sanitizer makes the calls below slow */
        return false;
    const size_t length = strlen(text);
    const bool found =
        strncmp(state->at, text, length) == 0 &&
        (!isalpha((unsigned char)text[length - 1]) || name_length(state->at) == length);
    state->at += found ? length : 0;
    return found;
}

static void expect(struct evaluation *state, const char *text) {
    if (!take(state, text))
        abort();
}

static int64_t variable(struct evaluation *state, const void *key) {
    for (size_t i = 0; i < state->variable_count; i++)
        if (state->variables[i].key == key)
            return state->variables[i].at;
    state->variables[state->variable_count++] = (struct variable){key, 1};
    return 1;
}

/* Tries every position up to a little past the largest subscript or length in the case. */
static bool next_position(struct evaluation *state, const char *start, int64_t last) {
    state->at = start;
    state->is_missing = false;
    for (size_t i = 0; i < state->variable_count; i++) {
        if (++state->variables[i].at <= last)
            return true;
        state->variables[i].at = 1;
    }
    return false;
}

static int64_t last_position(const struct evaluation *state) {
    int64_t last = 0;
    for (const struct cell *cell = state->cells; cell < state->cells + state->cell_count; cell++) {
        last = MAX(last, cell->word != NULL ? cell->number : 0);
        for (size_t i = 0; i < MOST_SUBSCRIPTS; i++)
            last = MAX(last, cell->at[i]);
    }
    return last + 2;
}

static int order_of_cells(const void *first, const void *second) {
    const struct cell *one = first;
    const struct cell *other = second;
    for (size_t i = 0; one->name == other->name && i < MOST_SUBSCRIPTS; i++)
        if (one->at[i] != other->at[i])
            return one->at[i] < other->at[i] ? -1 : 1;
    return one->name - other->name;
}

static struct result missing(struct evaluation *state) {
    state->is_missing = true;
    return (struct result){.word = NULL};
}

static struct result letter_of(struct evaluation *state, struct result word, int128 position) {
    return word.word != NULL && position >= 1 && position <= word.number
               ? (struct result){1, .word = word.word + position - 1}
               : missing(state);
}

static struct result look_up(struct evaluation *state, int name, const int128 *subscripts,
                             size_t count) {
    if (state->values != NULL)
        return (struct result){.number = state->values[name]};
    const struct cell *some = state->cells;
    while (some < state->cells + state->cell_count && some->name != name)
        some++;
    if (some == state->cells + state->cell_count)
        return missing(state);
    struct cell wanted = {.name = name};
    size_t depth = 0;
    for (; some->at[depth] != 0; depth++)
        wanted.at[depth] =
            depth < count
                ? (int64_t)subscripts[depth]
                : variable(state, some->groups[depth] != NULL ? some->groups[depth] : &ARRAYS);
    const struct cell *cell =
        bsearch(&wanted, state->cells, state->cell_count, sizeof *cell, order_of_cells);
    state->is_missing |= cell == NULL;
    const struct result found = {(cell != NULL ? cell : some)->number,
                                 .word = (cell != NULL ? cell : some)->word};
    return count > depth ? letter_of(state, found, subscripts[depth]) : found;
}

static struct result apply(char sign, struct result left, struct result right) {
    const int128 a = left.number;
    const int128 b = right.number;
    struct result result = {.is_unknown = left.is_unknown || right.is_unknown};
    if (sign == '+') {
        result.is_unknown |= __builtin_add_overflow(a, b, &result.number);
    } else if (sign == '-') {
        result.is_unknown |= __builtin_sub_overflow(a, b, &result.number);
    } else if (sign == '*') {
        result.is_unknown |= __builtin_mul_overflow(a, b, &result.number);
    } else if (sign == '^') {
        result.is_unknown |= b < 0;
        result.number = 1;
        for (int128 left_to_do = b > 200 ? 200 + b % 2 : b; left_to_do > 0; left_to_do--)
            result.is_unknown |= __builtin_mul_overflow(result.number, a, &result.number);
    } else if (sign == '<' || sign == '>') {
        result.number = sign == '<' ? MIN(a, b) : MAX(a, b);
    } else if (sign == 'g') {
        result.number =
            b == 0 ? MAX(a, -a) : apply('g', right, (struct result){.number = a % b}).number;
    } else if (b != 0) {
        const int128 rest = (a % b + b) % b;
        result.number = sign == '%' ? rest : (a - rest) / b;
    } else {
        result.is_unknown = true;
    }
    return result;
}

static struct result condition(struct evaluation *state);
static struct result sum(struct evaluation *state);

/* Passes the one argument of total, count, min, max or gcd. */
static struct result aggregate(struct evaluation *state, char sign, bool counts) {
    struct evaluation inner = {state->notation, NULL, state->cells, state->cell_count,
                               .at = state->at};
    const char *text = strchr(state->at, '"');
    inner.counts_letters = counts && text != NULL && text < strchr(state->at, ')') &&
                           (text[2] == '"' || text[-2] == 'n');
    struct result whole = {0};
    bool has_value = sign == '+' || sign == 'g';
    const int64_t last = last_position(state);
    const char *start = state->at;
    do {
        const struct result value = condition(&inner);
        if (!inner.is_missing)
            whole = has_value ? apply(sign, whole, value) : value;
        has_value |= !inner.is_missing;
        state->at = inner.at;
    } while (next_position(&inner, start, last));
    expect(state, ")");
    return has_value ? whole : missing(state);
}

static struct result extreme(struct evaluation *state, char sign) {
    struct evaluation ahead = *state;
    sum(&ahead);
    if (!take(&ahead, ","))
        return aggregate(state, sign, false);
    struct result result = sum(state);
    while (take(state, ","))
        result = apply(sign, result, sum(state));
    expect(state, ")");
    return result;
}

static struct result magnitude(struct evaluation *state, const char *closing) {
    const struct result inside = sum(state);
    expect(state, closing);
    return (struct result){MAX(inside.number, -inside.number), .is_unknown = inside.is_unknown};
}

static struct result literal(struct evaluation *state) {
    char *end = NULL;
    struct result result = {0};
    for (; isdigit((unsigned char)*state->at); state->at++)
        result.number = 10 * result.number + (*state->at - '0');
    for (long zeros = *state->at == 'e' ? strtol(state->at + 1, &end, 10) : 0; zeros > 0; zeros--)
        result.number *= 10;
    state->at = end != NULL ? end : state->at;
    return result;
}

static struct result operand(struct evaluation *state);

static struct result named(struct evaluation *state) {
    const size_t length = strcspn(state->at, "_") < name_length(state->at) ? strcspn(state->at, "_")
                                                                           : name_length(state->at);
    const int name = notation_find(state->notation, state->at, length);
    const char *letter = strchr(ALPHABET, *state->at);
    state->at += length;
    if (name == NO_NAME && (length != 1 || letter == NULL))
        abort();
    if (name == NO_NAME)
        return (struct result){.number = variable(state, letter)};
    int128 subscripts[MOST_SUBSCRIPTS];
    size_t count = 0;
    for (bool is_unknown = false; *state->at == '_' || *state->at == '['; count++) {
        const char *closing = take(state, "[") ? "]" : take(state, "_{") ? "}" : NULL;
        state->at += closing == NULL;
        const struct result subscript = closing != NULL ? sum(state) : operand(state);
        is_unknown |= subscript.is_unknown;
        subscripts[count] = is_unknown || subscript.number < 1 ? -1 : subscript.number;
        if (closing != NULL)
            expect(state, closing);
    }
    return look_up(state, name, subscripts, count);
}

static struct result operand(struct evaluation *state) {
    static const char *const EXTREMES[][2] = {{"min(", "<"}, {"max(", ">"}, {"gcd(", "g"}};
    for (size_t i = 0; i < COUNT_OF(EXTREMES); i++)
        if (take(state, EXTREMES[i][0]))
            return extreme(state, *EXTREMES[i][1]);
    if (take(state, "total("))
        return aggregate(state, '+', false);
    if (take(state, "count("))
        return aggregate(state, '+', true);
    if (take(state, "len(") || take(state, "abs("))
        return magnitude(state, ")");
    if (take(state, "|"))
        return magnitude(state, "|");
    if (take(state, "\"")) {
        const char *word = state->at;
        state->at = strchr(word, '"') + 1;
        return (struct result){state->at - word - 1, .word = word};
    }
    if (!take(state, "("))
        return isdigit((unsigned char)*state->at) ? literal(state) : named(state);
    const struct result inside = condition(state);
    expect(state, ")");
    return inside;
}

static struct result power(struct evaluation *state) {
    if (take(state, "-"))
        return apply('-', (struct result){0}, power(state));
    const struct result base = operand(state);
    return take(state, "^") ? apply('^', base, power(state)) : base;
}

static struct result product(struct evaluation *state) {
    struct result result = power(state);
    while (take(state, "*") || take(state, "/") || take(state, "%")) {
        const char sign = state->at[-1];
        result = apply(sign, result, power(state));
    }
    return result;
}

static struct result sum(struct evaluation *state) {
    struct result result = product(state);
    while (take(state, "+") || take(state, "-")) {
        const char sign = state->at[-1];
        result = apply(sign, result, product(state));
    }
    return result;
}

/* ---- Conditions ---- */

static struct result compare(struct result left, const char *relation, struct result right) {
    int order = left.word != NULL && right.word != NULL
                    ? memcmp(left.word, right.word, (size_t)MIN(left.number, right.number))
                    : 0;
    order = order != 0 ? order : (left.number > right.number) - (left.number < right.number);
    const bool holds = *relation == '!' ? order != 0
                                        : strchr(relation, order < 0   ? '<'
                                                           : order > 0 ? '>'
                                                                       : '=') != NULL;
    return (struct result){holds, .is_unknown = left.is_unknown || right.is_unknown};
}

/* `or` if `settling` is 1, and `and` if it is 0. */
static struct result join(int settling, struct result left, struct result right) {
    if ((!left.is_unknown && left.number == settling) ||
        (!right.is_unknown && right.number == settling))
        return (struct result){.number = settling};
    return (struct result){!settling, .is_unknown = left.is_unknown || right.is_unknown};
}

static struct result membership(struct evaluation *state, struct result value) {
    struct result any = {0};
    if (!take(state, "{")) {
        const char *letters = operand(state).word;
        any.number = 1;
        for (int128 i = 0; value.word != NULL && letters != NULL && i < value.number; i++)
            any.number &= notation_allows_letter(letters, value.word[i]);
        return any;
    }
    do {
        const struct result low = sum(state);
        const struct result high = take(state, "..") ? sum(state) : low;
        any = join(1, any, join(0, compare(low, "<=", value), compare(value, "<=", high)));
    } while (take(state, ","));
    expect(state, "}");
    return any;
}

static struct result chain(struct evaluation *state) {
    static const char *const RELATIONS[] = {"<=", ">=", "!=", "<", ">", "="};
    struct result left = sum(state);
    if (state->counts_letters && left.word != NULL)
        left = letter_of(state, left, variable(state, &LETTERS));
    if (take(state, "in"))
        return membership(state, left);
    struct result all = left;
    bool is_first = true;
    for (size_t i = 0; i < COUNT_OF(RELATIONS); i++) {
        if (!take(state, RELATIONS[i]))
            continue;
        const struct result right = sum(state);
        const struct result pair = compare(left, RELATIONS[i], right);
        all = is_first ? pair : join(0, all, pair);
        left = right;
        is_first = false;
        i = SIZE_MAX; /* and on to the first relation again */
    }
    return all;
}

static struct result logic(struct evaluation *state, int settling) {
    struct result result = settling ? logic(state, 0) : chain(state);
    while (take(state, settling ? "or" : "and"))
        result = join(settling, result, settling ? logic(state, 0) : chain(state));
    return result;
}

static struct result condition(struct evaluation *state) {
    if (!take(state, "if"))
        return logic(state, 1);
    struct result unless = logic(state, 1);
    unless.number = !unless.number;
    expect(state, "then");
    return join(1, unless, condition(state));
}

/* NOLINTEND(misc-no-recursion) */

/* ---- Whole limits ---- */

enum { WIDEST = 3 };

struct tuple {
    struct result values[WIDEST];
};

static int order_of_tuples(const void *first, const void *second) {
    for (size_t i = 0; i < WIDEST; i++) {
        const struct result one = ((const struct tuple *)first)->values[i];
        const struct result other = ((const struct tuple *)second)->values[i];
        if (compare(one, "!=", other).number)
            return compare(one, "<", other).number ? -1 : 1;
    }
    return 0;
}

/* Passes one argument of distinct(), and adds what it is at each position. */
static bool add_tuples(struct evaluation *state, struct buffer *tuples) {
    const int64_t last = last_position(state);
    const char *start = state->at;
    const char *end = NULL;
    bool is_known = true;
    state->variable_count = 0;
    do {
        struct tuple tuple = {0};
        const bool has_brackets = take(state, "(");
        for (size_t i = 0; i == 0 || (has_brackets && take(state, ",")); i++)
            tuple.values[i] = sum(state);
        end = state->at + has_brackets;
        for (size_t i = 0; i < WIDEST; i++)
            is_known &= state->is_missing || !tuple.values[i].is_unknown;
        if (!state->is_missing && !buffer_append(tuples, &tuple, sizeof tuple, &(spg_error){0}))
            abort();
    } while (next_position(state, start, last));
    state->at = end;
    return is_known;
}

static bool are_distinct(struct evaluation *state) {
    struct buffer gathered = {0};
    bool holds = true;
    do
        holds &= add_tuples(state, &gathered);
    while (take(state, ","));
    struct tuple *tuples = (void *)gathered.data;
    const size_t count = gathered.size / sizeof *tuples;
    if (count > 1)
        qsort(tuples, count, sizeof *tuples, order_of_tuples);
    for (size_t i = 1; i < count; i++)
        holds &= order_of_tuples(&tuples[i - 1], &tuples[i]) != 0;
    buffer_free(&gathered);
    return holds;
}

bool notation_holds_in_case(const struct notation *notation, const struct rule *rule,
                            struct cell *cells, size_t count) {
    qsort(cells, count, sizeof *cells, order_of_cells);
    struct evaluation state = {notation, NULL, cells, count, .at = rule->text};
    if (take(&state, "distinct("))
        return are_distinct(&state);
    const int64_t last = last_position(&state);
    do {
        const struct result holds = condition(&state);
        if (*state.at != '\0')
            abort();
        if (!state.is_missing && (holds.is_unknown || !holds.number))
            return false;
    } while (next_position(&state, rule->text, last));
    return true;
}

bool notation_value(const struct notation *notation, const char *expression, const int64_t *values,
                    int128 *result) {
    const struct result value = sum(&(struct evaluation){notation, values, .at = expression});
    *result = value.number;
    return !value.is_unknown;
}

bool notation_compares(const struct notation *notation, const struct rule *rule,
                       const int64_t *values, int64_t degree) {
    int128 sides[2] = {degree, degree};
    const char *const texts[2] = {rule->left, rule->right};
    for (size_t i = 0; i < 2; i++)
        if ((rule->kind != RULE_DEGREE || strcmp(texts[i], "degree") != 0) &&
            !notation_value(notation, texts[i], values, &sides[i]))
            return false;
    return compare((struct result){.number = sides[0]}, rule->relation,
                   (struct result){.number = sides[1]})
        .number;
}

bool notation_allows_letter(const char *letters, char letter) {
    for (const char *at = letters; *at != '\0' && *at != '"'; at++) {
        char first = *at;
        if (at[1] == '-' && at[2] != '\0' && at[2] != '"')
            at += 2;
        if (letter >= first && letter <= *at)
            return true;
    }
    return false;
}
