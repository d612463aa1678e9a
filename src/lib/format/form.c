#include "format/form.h"

#include <string.h>

enum { NO_MARK = 0 };

size_t marks_of_tokens(const uint8_t *marks, size_t count, size_t tokens) {
    enum { BLOCK = 128 };
    size_t at = 0;
    for (; at + BLOCK <= count && tokens >= BLOCK; at += BLOCK) {
        uint8_t ended = 0;
        for (size_t i = 0; i < BLOCK; i++)
            ended += mark_ends_token(marks[at + i]);
        tokens -= ended;
    }
    for (; at < count && (tokens > 0 || !mark_ends_token(marks[at])); at++)
        tokens -= mark_ends_token(marks[at]);
    return at;
}

/* ---- Messages ---- */

static const char *name_of_blank(char blank, bool starts_line) {
    switch (blank) {
    case ' ':
        return "a space";
    case '\n':
        return starts_line ? "a blank line" : "the end of the line";
    case '\r':
        return "a carriage return (a Windows line end?)";
    case '\t':
        return "a tab";
    default:
        return "a control character";
    }
}

bool form_refuse_start(char blank, spg_error *error) {
    return error_set(error, SPG_BAD_INPUT, "found %s, expected a number",
                     name_of_blank(blank, true));
}

/* What should stand at a place: a mark, or NO_MARK for the next token. */
struct wanted {
    uint8_t mark;
    const char *name;
};

static const struct wanted SPACE = {' ', "a space"};
static const struct wanted LINE_END = {'\n', "the end of the line (LF)"};
static const struct wanted BLANK_LINE = {MARK_EMPTY_LINE, "a blank line"};
static const struct wanted TOKEN = {NO_MARK, "a number"};
static const struct wanted TOKEN_OR_END = {NO_MARK, "a number or the end of the input"};

/* Says that the next mark is not the one that is wanted. */
static bool refuse(const struct form *form, struct wanted wanted, struct position *position,
                   spg_error *error) {
    const uint8_t *marks = form->marks;
    bool at_end = form->at == form->count;
    bool after_token = wanted.mark != NO_MARK && mark_ends_token(wanted.mark);
    const char *found = "the end of the input";
    if (wanted.mark == MARK_EMPTY_LINE && (at_end || mark_ends_token(marks[form->at]))) {
        /* The marks do not show what stands there instead: text may follow the last of them. */
        found = "no blank line";
        wanted.name = "one";
    } else if (!at_end) {
        found = name_of_blank((char)(marks[form->at] % BLANK_AFTER_BLANK),
                              !mark_ends_token(marks[form->at]) &&
                                  mark_is_newline(marks[form->at - 1]));
    }
    after_token &= at_end || mark_ends_token(marks[form->at]);
    if (!after_token && wanted.mark != MARK_EMPTY_LINE && wanted.mark != NO_MARK)
        wanted = TOKEN;

    size_t tokens = 0;
    size_t past = 1;
    for (size_t i = 0; i < form->at; i++) {
        tokens += mark_ends_token(marks[i]);
        past = mark_ends_token(marks[i]) ? 2 : past + 1;
    }
    *position = after_token ? (struct position){.token = tokens, .past = 1}
                            : (struct position){.token = tokens - 1, .past = past};
    return error_set(error, SPG_BAD_INPUT, "found %s, expected %s", found, wanted.name);
}

/* ---- Checking. Each function returns what it missed, or NULL. ---- */

static const struct wanted *take(struct form *form, const struct wanted *wanted) {
    if (UNLIKELY(form->at == form->count || form->marks[form->at] != wanted->mark))
        return wanted;
    form->at++;
    return NULL;
}

static const struct wanted *take_spaces(struct form *form, size_t count) {
    const struct wanted *missed = NULL;
    for (size_t i = 0; i < count && missed == NULL; i++)
        missed = take(form, &SPACE);
    return missed;
}

static const struct wanted *take_rows(struct form *form, const struct item *item, size_t count) {
    const struct wanted *missed = NULL;
    for (size_t i = 0; i < count && missed == NULL; i++)
        missed = take(form, item_separator(item, i % item->width) == ' ' ? &SPACE : &LINE_END);
    return missed;
}

/* The blank after a line's latest token is left to the next item, since that may be empty. */
static const struct wanted *take_item(struct form *form, const struct item *item,
                                      const struct window *window, bool *in_line) {
    size_t present = item_present(item, window);
    if (!item_is_on_one_line(item))
        return take_rows(form, item, present);
    const struct wanted *missed = NULL;
    if (present > 0) {
        missed = take_spaces(form, present - 1 + *in_line);
        *in_line = true;
    }
    if (missed != NULL || present < item_length(item) || !item_ends_line(item))
        return missed;
    missed = take(form, *in_line ? &LINE_END : &BLANK_LINE);
    *in_line = false;
    return missed;
}

static bool blank_is_next(const struct form *form) {
    return form->at < form->count && !mark_ends_token(form->marks[form->at]);
}

static const struct wanted *take_gap(struct form *form, enum blank_lines after) {
    bool has_blank_line = after != BLANK_NONE && take(form, &BLANK_LINE) == NULL;
    if (blank_is_next(form))
        return after == BLANK_NONE ? &TOKEN_OR_END : &TOKEN;
    return after == BLANK_BETWEEN && !has_blank_line ? &BLANK_LINE : NULL;
}

/* The marks after the last token that the walker could follow. */
static const struct wanted *take_last(struct form *form, bool in_line) {
    if (in_line && take(form, &SPACE) != NULL)
        return &SPACE;
    return blank_is_next(form) ? &TOKEN : NULL;
}

bool form_check_case(struct form *form, struct walker *walker, const struct window *window,
                     enum blank_lines after, struct position *position, spg_error *error) {
    const struct wanted *missed = NULL;
    bool in_line = false;
    struct item item = {0};
    enum walk_result result = WALK_ITEM;
    while (missed == NULL && (result = walker_next(walker, window, &item)) == WALK_ITEM)
        missed = take_item(form, &item, window, &in_line);
    /* After a wrong count it is unknown whether the line goes on. */
    bool has_wrong_count = result == WALK_FAULT && walker->step->kind == STEP_ARRAY;
    if (missed == NULL)
        missed = result == WALK_DONE ? take_gap(form, after)
                                     : take_last(form, in_line && !has_wrong_count);
    if (missed == NULL)
        return true;
    refuse(form, *missed, position, error);
    bool is_about_length = position->past == 1 && form->at < form->count &&
                           (form->marks[form->at] == ' ' || form->marks[form->at] == '\n');
    if (is_about_length && item.kind == ITEM_ARRAY)
        error_append(error, " (%s has %zu number%s)", walker->format->fields[item.step->field].name,
                     item.rows, plural(item.rows));
    return false;
}

/* ---- The fast way ---- */

enum { PIECE = 128 }; /* tokens */

/* The usual event: no line is empty, so each token has one mark. */
static bool take_plain_marks(struct form *form, const uint8_t *line_ends, size_t count) {
    const uint8_t *marks = form->marks + form->at;
    uint8_t differences = count > form->count - form->at;
    for (size_t i = 0, end = differences == 0 ? count : 0; i < end; i++)
        differences |=
            (uint8_t)((marks[i] ^ (line_ends[i] == 0 ? ' ' : '\n')) | (line_ends[i] & ~1));
    form->at += differences == 0 ? count : 0;
    return differences == 0;
}

/* Writes out the marks that should be there. */
static bool take_any_marks(struct form *form, const uint8_t *line_ends, size_t count) {
    uint8_t wanted[PIECE * UINT8_MAX];
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += MAX(line_ends[i], 1U);
    memset(wanted, MARK_EMPTY_LINE, size);
    for (size_t i = 0, at = 0; i < count; at += MAX(line_ends[i], 1U), i++)
        wanted[at] = line_ends[i] == 0 ? ' ' : '\n';
    const bool passes =
        size <= form->count - form->at && memcmp(wanted, form->marks + form->at, size) == 0;
    form->at += passes ? size : 0;
    return passes;
}

bool form_has_line_ends(struct form *form, const uint8_t *line_ends, size_t count,
                        enum blank_lines after) {
    for (size_t done = 0; done < count; done += PIECE) {
        const size_t now = MIN(count - done, PIECE);
        if (!take_plain_marks(form, line_ends + done, now) &&
            !take_any_marks(form, line_ends + done, now))
            return false;
    }
    return take_gap(form, after) == NULL;
}

/* ---- Outside the cases ---- */

bool form_check_token(struct form *form, bool ends_line, enum blank_lines after,
                      struct position *position, spg_error *error) {
    const struct wanted *missed = take(form, ends_line ? &LINE_END : &SPACE);
    if (missed == NULL)
        missed = ends_line ? take_gap(form, after) : blank_is_next(form) ? &TOKEN : NULL;
    return missed == NULL || refuse(form, *missed, position, error);
}
