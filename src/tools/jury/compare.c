#include "jury/compare.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/visible.h"
#include "io/decode.h"
#include "scan/scan.h"

static const char ELLIPSIS[] = "...";

enum { END = -1, CTRL_Z = 0x1a };

/* ASCII only, so that a verdict does not depend on the locale. */
static int lower_case(int byte) {
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

/* ---- Reading the output ---- */

static int peek_byte(const struct comparison *comparison) {
    struct stream *found = comparison->found;
    if (found->next == found->end && stream_peek(found, 1) == 0)
        return END;
    int byte = (unsigned char)*found->next;
    return byte == CTRL_Z && !comparison->raw && stream_peek(found, 2) == 1 ? END : byte;
}

static bool is_blank(int byte) {
    return byte != END && scan_is_blank((char)byte);
}

static void skip_blanks(struct comparison *comparison) {
    struct stream *found = comparison->found;
    for (size_t count = 1; is_blank(peek_byte(comparison)); count++) {
        comparison->found_newlines += *found->next == '\n';
        stream_skip(found, 1);
        if (count % MIB == 0)
            stream_release(found, found->next);
    }
}

/* ---- Excerpts, for the message ---- */

/* An excerpt starts at most this many bytes before the difference. */
enum { LONGEST_LEAD = 48 };

static bool is_inside_character(char byte) {
    return (byte & 0xc0) == 0x80;
}

/* Writes `prefix`, and then as much of the text as fits. */
static void write_excerpt(char *excerpt, const char *prefix, const char *text, const char *end) {
    char *to = stpcpy(excerpt, prefix);
    while (text < end && scan_is_blank(end[-1]))
        end--;
    for (bool after_blank = true; text < end;) {
        bool blank = scan_is_blank(*text);
        struct visible_character shown =
            visible_character(blank ? " " : text, (size_t)(end - text));
        if (to + strlen(shown.text) + sizeof ELLIPSIS > excerpt + EXCERPT_SIZE) {
            memcpy(to, ELLIPSIS, sizeof ELLIPSIS);
            return;
        }
        to = stpcpy(to, blank && after_blank ? "" : shown.text);
        after_blank = blank;
        text += shown.length;
    }
}

/* The output has matched the right text from `start` up to `wrong`, in a word that starts at
 * `word`. Quotes that much, and the rest of the output's line. */
static void quote_found(struct comparison *comparison, const char *prefix, const char *start,
                        const char *word, const char *wrong) {
    struct difference *difference = &comparison->difference;
    struct stream *found = comparison->found;
    char text[LONGEST_LEAD + EXCERPT_SIZE + 1];
    char *end = mempcpy(text, start, (size_t)(wrong - start));
    size_t size = peek_byte(comparison) == END ? 0 : stream_peek(found, EXCERPT_SIZE);
    for (size_t i = 0; i < MIN(size, EXCERPT_SIZE) && found->next[i] != '\n'; i++)
        *end++ = found->next[i];
    write_excerpt(difference->found, prefix, text, end);

    const char *word_start = text + (word > start ? word - start : 0);
    const char *word_end = word_start;
    while (word_end < end && !scan_is_blank(*word_end))
        word_end++;
    write_excerpt(difference->word, "", word_start, word_end);
    difference->found_line = comparison->found_newlines + 1;
}

/* A line of the right answers, and how far the output has matched it. */
struct line {
    const char *start;
    const char *end;
    const char *word; /* the start of the word in hand */
    const char *next;
    uint64_t word_number;
};

/* Where the excerpts start: at the start of the line or else of a word, if one is near enough. */
static const char *excerpt_start(const struct line *line) {
    if (line->next - line->start <= LONGEST_LEAD)
        return line->start;
    if (line->next - line->word <= LONGEST_LEAD)
        return line->word;
    const char *start = line->next;
    while (is_inside_character(*start) && line->next - start < LONGEST_LEAD)
        start--;
    return start;
}

static void note_difference(struct comparison *comparison, const struct line *line) {
    struct difference *difference = &comparison->difference;
    const char *start = excerpt_start(line);
    const char *prefix = start > line->start ? ELLIPSIS : "";
    bool missing = line->next == line->word && peek_byte(comparison) == END;
    difference->kind = missing ? DIFFERENCE_MISSING : DIFFERENCE_WRONG;
    difference->case_number = comparison->lines + 1;
    difference->word_number = start > line->start ? line->word_number : 0;
    for (const char *at = line->word; start > line->word && at <= start; at++)
        difference->character += !is_inside_character(*at);
    write_excerpt(difference->expected, prefix, start, line->end);
    quote_found(comparison, missing && start == line->next ? "" : prefix, start, line->word,
                line->next);
}

static void note_blanks(struct comparison *comparison) {
    comparison->difference = (struct difference){.kind = DIFFERENCE_BLANKS,
                                                 .case_number = comparison->lines + 1,
                                                 .found_line = comparison->found_newlines + 1};
}

/* ---- Comparing ---- */

/* The length of the word at `text` if that is a finite decimal number, and otherwise 0. A blank or
 * a NUL must follow the word. */
static size_t read_number(const char *text, double *number) {
    size_t length = strspn(text, "+-.0123456789eE");
    char *end = NULL;
    *number = length > 0 ? strtod(text, &end) : 0;
    return end == text + length && isfinite(*number) ? length : 0;
}

/* Passes over the output's word and the line's, if they are numbers that are near enough. */
static bool take_number(struct comparison *comparison, struct line *line) {
    enum { LONGEST_NUMBER = 4096 };
    double right = 0;
    size_t right_length = read_number(line->next, &right);
    if (right_length == 0 || !scan_is_blank(line->next[right_length]))
        return false;
    char word[LONGEST_NUMBER + 1];
    size_t at_hand = stream_peek(comparison->found, LONGEST_NUMBER);
    size_t length = 0;
    for (const char *at = comparison->found->next;
         length < MIN(at_hand, LONGEST_NUMBER) && !scan_is_blank(*at); at++)
        word[length++] = *at;
    word[length] = '\0';
    double found = 0;
    if (length == 0 || length == LONGEST_NUMBER || read_number(word, &found) != length ||
        fabs(found - right) >
            MAX(comparison->rule.absolute, comparison->rule.relative * fabs(right)))
        return false;
    stream_skip(comparison->found, length);
    line->next += right_length;
    return true;
}

/* Passes over the output and the line's word in hand for as long as they agree. Returns whether
 * they agree to the end of both words. */
static bool take_word(struct comparison *comparison, struct line *line) {
    for (; !scan_is_blank(*line->next); line->next++) {
        int byte = peek_byte(comparison);
        int right = (unsigned char)*line->next;
        if (byte != right && !(comparison->rule.any_case && lower_case(byte) == lower_case(right)))
            return false;
        stream_skip(comparison->found, 1);
    }
    return peek_byte(comparison) == END || is_blank(peek_byte(comparison));
}

/* For a rule by which every blank counts. */
static bool take_blank(struct comparison *comparison, const struct line *line) {
    if (comparison->at_last_line && line->next + 1 == line->end)
        return true;
    if (peek_byte(comparison) != (unsigned char)*line->next)
        return false;
    comparison->found_newlines += *line->next == '\n';
    stream_skip(comparison->found, 1);
    return true;
}

/* Notes any difference, and returns whether there is none. */
static bool compare_word(struct comparison *comparison, struct line *line) {
    const struct compare_rule *rule = &comparison->rule;
    line->word = line->next;
    line->word_number++;
    if (rule->exact_blanks && is_blank(peek_byte(comparison))) {
        note_blanks(comparison);
        return false;
    }
    skip_blanks(comparison);
    if (!(rule->has_tolerance && take_number(comparison, line)) && !take_word(comparison, line)) {
        note_difference(comparison, line);
        return false;
    }
    if (!rule->lines || comparison->found_newlines == comparison->lines)
        return true;
    note_blanks(comparison);
    write_excerpt(comparison->difference.word, "", line->word, line->next);
    return false;
}

static void compare_line(struct comparison *comparison, const char *text, size_t size) {
    assert(size > 0 && text[size - 1] == '\n');
    struct line line = {.start = text, .end = text + size, .next = text};
    for (; line.next < line.end; line.next++) {
        if (!scan_is_blank(*line.next) && !compare_word(comparison, &line))
            return;
        if (comparison->rule.exact_blanks && !take_blank(comparison, &line)) {
            note_blanks(comparison);
            return;
        }
    }
    if (!comparison->rule.exact_blanks)
        skip_blanks(comparison);
    comparison->lines++;
}

/* Most outputs are right to the byte. Returns the length of the whole lines that are. */
static size_t take_identical_lines(struct comparison *comparison, const char *text, size_t size) {
    enum { BLOCK = 64 };
    struct stream *found = comparison->found;
    if (comparison->rule.lines && comparison->found_newlines != comparison->lines)
        return 0;
    const size_t limit = MIN(size, (size_t)(found->end - found->next));
    size_t same = 0;
    while (same + BLOCK <= limit && memcmp(text + same, found->next + same, BLOCK) == 0)
        same += BLOCK;
    while (same < limit && text[same] == found->next[same])
        same++;
    const char *last = memrchr(text, '\n', same);
    if (last == NULL)
        return 0;
    uint64_t lines = 0;
    for (const char *at = text; at <= last; at++)
        lines += *at == '\n';
    stream_skip(found, (size_t)(last + 1 - text));
    comparison->lines += lines;
    comparison->found_newlines += lines;
    return (size_t)(last + 1 - text);
}

static bool take_answers(void *context, const char *text, size_t size, spg_error *error) {
    struct comparison *comparison = context;
    struct buffer *partial = &comparison->partial;
    for (size_t done = 0; done < size && comparison->difference.kind == DIFFERENCE_NONE;) {
        if (partial->size == 0)
            done += take_identical_lines(comparison, text + done, size - done);
        const char *newline = memchr(text + done, '\n', size - done);
        size_t end = newline == NULL ? size : (size_t)(newline - text) + 1;
        if (!buffer_append(partial, text + done, end - done, error))
            return false;
        if (newline != NULL) {
            stream_peek(comparison->found, partial->size);
            if (comparison->at_last_line ||
                take_identical_lines(comparison, partial->data, partial->size) == 0)
                compare_line(comparison, partial->data, partial->size);
            partial->size = 0;
        }
        done = end;
    }
    stream_release(comparison->found, comparison->found->next);
    return true;
}

struct comparison comparison_start(struct stream *found, struct compare_rule rule, bool raw) {
    if (!raw)
        decode_skip_mark(found);
    return (struct comparison){.found = found, .rule = rule, .raw = raw};
}

struct sink comparison_sink(struct comparison *comparison) {
    return (struct sink){.write = take_answers, .context = comparison};
}

bool comparison_finish(struct comparison *comparison, spg_error *error) {
    struct difference *difference = &comparison->difference;
    comparison->at_last_line = true;
    if (comparison->partial.size > 0 && !take_answers(comparison, "\n", 1, error))
        return false;
    if (difference->kind == DIFFERENCE_NONE) {
        if (comparison->rule.exact_blanks && is_blank(peek_byte(comparison)))
            note_blanks(comparison);
        skip_blanks(comparison);
        if (peek_byte(comparison) != END) {
            const char *nothing = "";
            difference->kind = DIFFERENCE_EXTRA;
            difference->case_number = comparison->lines;
            quote_found(comparison, "", nothing, nothing, nothing);
        }
    }
    return stream_check(comparison->found, error) && stream_verify(comparison->found, error);
}

void comparison_free(struct comparison *comparison) {
    buffer_free(&comparison->partial);
}

bool compare_rule_read_flags(struct compare_rule *rule, const char *const *flags, size_t count,
                             const char **unknown, spg_error *error) {
    rule->any_case = true;
    *unknown = NULL;
    for (size_t i = 0; i < count; i++) {
        const char *flag = flags[i];
        bool both = strcmp(flag, "float_tolerance") == 0;
        bool absolute = both || strcmp(flag, "float_absolute_tolerance") == 0;
        bool relative = both || strcmp(flag, "float_relative_tolerance") == 0;
        if (absolute || relative) {
            double tolerance = 0;
            size_t length = ++i < count ? read_number(flags[i], &tolerance) : 0;
            if (length == 0 || flags[i][length] != '\0' || tolerance < 0)
                return error_set(error, SPG_BAD_REQUEST, "%s needs a number, such as 1e-6", flag);
            rule->has_tolerance = true;
            rule->absolute = absolute ? tolerance : rule->absolute;
            rule->relative = relative ? tolerance : rule->relative;
        } else if (strcmp(flag, "case_sensitive") == 0) {
            rule->any_case = false;
        } else if (strcmp(flag, "space_change_sensitive") == 0) {
            rule->exact_blanks = true;
        } else if (*unknown == NULL) {
            *unknown = flag;
        }
    }
    return true;
}

/* ---- Messages ---- */

/* Starts the message with where in a long line the excerpts are. */
static void start_message(const struct difference *difference, spg_error *error) {
    error_set(error, SPG_BAD_INPUT, "%s", "");
    if (difference->word_number > 1)
        error_append(error, "word %" PRIu64 ": ", difference->word_number);
    if (difference->character > 0)
        error_append(error, "character %" PRIu64 ": ", difference->character);
}

static bool report_blanks(const struct difference *difference, const char *name, spg_error *error) {
    if (difference->word[0] != '\0')
        error_set(error, SPG_BAD_INPUT,
                  "found '%s' in line %" PRIu64 ", expected it in line %" PRIu64, difference->word,
                  difference->found_line, difference->case_number);
    else
        error_set(error, SPG_BAD_INPUT, "found other white space than line %" PRIu64 " should have",
                  difference->found_line);
    return error_add_place(error, name);
}

bool difference_report(const struct difference *difference, const char *name, spg_error *error) {
    assert(difference->kind != DIFFERENCE_NONE);
    if (difference->kind == DIFFERENCE_BLANKS)
        return report_blanks(difference, name, error);
    start_message(difference, error);
    if (difference->kind != DIFFERENCE_MISSING)
        error_append(error, "found '%s'", difference->found);
    else if (difference->found[0] != '\0')
        error_append(error, "found '%s' and the end", difference->found);
    else
        error_append(error, "found the end");
    if (difference->kind == DIFFERENCE_EXTRA) {
        error_append(error, ", expected the end after %" PRIu64 " case%s", difference->case_number,
                     plural(difference->case_number));
    } else {
        error_append(error, ", expected '%s'", difference->expected);
        error->case_number = difference->case_number;
    }
    return error_add_place(error, name);
}

bool difference_report_by_line(const struct difference *difference, const char *name,
                               const char *author, spg_error *error) {
    assert(difference->kind != DIFFERENCE_NONE);
    if (difference->kind == DIFFERENCE_BLANKS)
        return report_blanks(difference, name, error);
    start_message(difference, error);
    error_set(error, SPG_BAD_INPUT, "line %" PRIu64 ": %sthe file ", difference->found_line,
              error->message);
    if (difference->kind != DIFFERENCE_MISSING)
        error_append(error, "has '%s'", difference->found);
    else if (difference->found[0] != '\0')
        error_append(error, "ends after '%s'", difference->found);
    else
        error_append(error, "ends");
    if (difference->kind == DIFFERENCE_EXTRA)
        error_append(error, ", but %s has nothing more", author);
    else
        error_append(error, ", but %s has '%s'", author, difference->expected);
    return error_add_place(error, name);
}
