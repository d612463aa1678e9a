#include "engine/answers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"

/* Those after PLACEHOLDER_GRUNDY are for JSON alone. */
enum placeholder {
    PLACEHOLDER_NONE,
    PLACEHOLDER_CASE,
    PLACEHOLDER_MOVE,
    PLACEHOLDER_GRUNDY,
    PLACEHOLDER_N,
    PLACEHOLDER_VERDICT,
    PLACEHOLDER_MOVE_ARRAY
};

static const char *const PLACEHOLDERS[] = {
    [PLACEHOLDER_CASE] = "{case}",       [PLACEHOLDER_MOVE] = "{move}",
    [PLACEHOLDER_GRUNDY] = "{grundy}",   [PLACEHOLDER_N] = "{n}",
    [PLACEHOLDER_VERDICT] = "{verdict}", [PLACEHOLDER_MOVE_ARRAY] = "{array}",
};

enum outcome { OUTCOME_LOSS, OUTCOME_WIN, OUTCOME_DRAW, OUTCOMES };

/* An answer is a list of segments: some text, then a placeholder. The text has a fixed size, so
 * that copying it takes no branch; longer text takes several segments. */
struct segment {
    char text[48];
    uint8_t length;
    uint8_t placeholder;
    bool last;
};

enum { SEGMENT_ROOM = sizeof(struct segment) + 3 * DECIMAL_ROOM };

struct answers {
    const struct problem *problem;
    struct buffer segments[OUTCOMES];
    unsigned placeholders[OUTCOMES]; /* a bit for each */
    const char *between;             /* it ends each answer, until the end of a case replaces it */
    bool by_lines;                   /* a case without verdicts gets no line either */
};

/* ---- Compiling the words ---- */

static enum placeholder placeholder_at(const char *words, enum placeholder last_allowed) {
    for (enum placeholder known = PLACEHOLDER_CASE; known <= last_allowed; known++)
        if (strncmp(words, PLACEHOLDERS[known], strlen(PLACEHOLDERS[known])) == 0)
            return known;
    return PLACEHOLDER_NONE;
}

static bool compile(struct answers *answers, enum outcome outcome, const char *words,
                    enum placeholder last_allowed, spg_error *error) {
    for (struct segment segment = {0}; !segment.last;) {
        segment = (struct segment){0};
        while (!segment.last && segment.placeholder == PLACEHOLDER_NONE &&
               segment.length < sizeof segment.text) {
            segment.placeholder = (uint8_t)placeholder_at(words, last_allowed);
            segment.last = *words == '\0';
            if (segment.placeholder != PLACEHOLDER_NONE)
                words += strlen(PLACEHOLDERS[segment.placeholder]);
            else if (!segment.last)
                segment.text[segment.length++] = *words++;
            else if (*answers->between != '\0')
                segment.text[segment.length++] = *answers->between;
        }
        answers->placeholders[outcome] |= 1U << segment.placeholder;
        if (!buffer_append(&answers->segments[outcome], &segment, sizeof segment, error))
            return false;
    }
    return true;
}

/* A word in braces that is no placeholder was most likely meant to be one. */
static bool placeholders_are_known(const char *words, spg_error *error) {
    for (const char *at = strchr(words, '{'); at != NULL; at = strchr(at + 1, '{')) {
        int length = 1;
        while (isalpha((unsigned char)at[length]))
            length++;
        if (length > 1 && at[length] == '}' &&
            placeholder_at(at, PLACEHOLDER_GRUNDY) == PLACEHOLDER_NONE)
            return error_set(error, SPG_BAD_REQUEST,
                             "unknown placeholder %.*s}; there are {case}, {move} and {grundy}",
                             length, at);
    }
    return true;
}

static bool compile_words(struct answers *answers, spg_error *error) {
    const struct problem *problem = answers->problem;
    const char *const words[OUTCOMES] = {problem->lose, problem->win, problem->draw};
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        if (strpbrk(words[outcome], "\r\n") != NULL)
            return error_set(error, SPG_BAD_REQUEST, "the words of an answer must fit on one line");
        if (!placeholders_are_known(words[outcome], error) ||
            !compile(answers, outcome, words[outcome], PLACEHOLDER_GRUNDY, error))
            return false;
        unsigned used = answers->placeholders[outcome];
        if (outcome != OUTCOME_WIN && used & 1U << PLACEHOLDER_MOVE)
            return error_set(error, SPG_BAD_REQUEST,
                             "the words for a %s cannot hold {move}: there is no winning move",
                             outcome == OUTCOME_LOSS ? "loss" : "draw");
        if (!problem->game->has_grundy && used & 1U << PLACEHOLDER_GRUNDY)
            return error_set(error, SPG_BAD_REQUEST, "%s has no Grundy values for {grundy}",
                             problem->name);
    }
    return true;
}

static bool compile_json(struct answers *answers, spg_error *error) {
    static const char *const WINNERS[OUTCOMES] = {"second", "first", "draw"};
    const struct problem *problem = answers->problem;
    bool fine = true;
    for (enum outcome outcome = 0; fine && outcome < OUTCOMES; outcome++) {
        struct buffer line = {0};
        fine =
            buffer_printf(
                &line, error,
                "{\"case\":{case},%s\"n\":{n},\"winner\":\"%s\",\"grundy\":%s,\"move\":%s}",
                problem->binding.verdicts_for != VERDICT_FOR_CASE ? "\"verdict\":{verdict}," : "",
                WINNERS[outcome],
                problem->game->has_grundy && outcome != OUTCOME_DRAW ? "{grundy}" : "null",
                outcome == OUTCOME_WIN ? "{array}" : "null") &&
            compile(answers, outcome, line.data, PLACEHOLDER_MOVE_ARRAY, error);
        buffer_free(&line);
    }
    return fine;
}

static bool compile_all(struct answers *answers, enum answer_format format, spg_error *error) {
    const struct problem *problem = answers->problem;
    bool several = problem->binding.verdicts_for != VERDICT_FOR_CASE;
    answers->by_lines = format == ANSWER_JSONL;
    answers->between = several && !answers->by_lines ? problem->between : "\n";
    if (problem->game->write == NULL)
        return format == ANSWER_JSONL ? compile_json(answers, error)
                                      : compile_words(answers, error);
    return format != ANSWER_JSONL ||
           error_set(error, SPG_BAD_REQUEST, "%s writes its own answers, which are not JSON",
                     problem->name);
}

struct answers *answers_create(const struct problem *problem, enum answer_format format,
                               spg_error *error) {
    if (!problem_has_answers(problem)) {
        error_set(error, SPG_BAD_REQUEST, "'%s' has no answers of its own, since it has no game",
                  problem->name);
        return NULL;
    }
    struct answers *answers = calloc(1, sizeof *answers);
    if (answers == NULL) {
        error_no_memory(error);
        return NULL;
    }
    answers->problem = problem;
    if (compile_all(answers, format, error))
        return answers;
    answers_free(answers);
    return NULL;
}

void answers_free(struct answers *answers) {
    if (answers == NULL)
        return;
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        buffer_free(&answers->segments[outcome]);
    free(answers);
}

/* ---- Writing ---- */

static char *put_move(char *to, const spg_verdict *verdict, char separator) {
    to = decimal_put(to, spg_move(verdict, 0));
    for (size_t i = 1; i < MIN(verdict->move_length, COUNT_OF(verdict->move)); i++) {
        *to++ = separator;
        to = decimal_put(to, spg_move(verdict, i));
    }
    return to;
}

static char *put_placeholder(char *to, enum placeholder placeholder, const struct batch *batch,
                             size_t i) {
    const spg_verdict *verdict = &batch->verdicts[i];
    const size_t case_index = batch->verdict_ends != NULL ? 0 : i;
    switch (placeholder) {
    case PLACEHOLDER_CASE:
        return decimal_put(to, batch->first_case + case_index);
    case PLACEHOLDER_VERDICT:
        return decimal_put(to, batch->earlier_verdicts + i + 1);
    case PLACEHOLDER_N:
        return decimal_put(to, batch->cases[case_index].n != 0 ? batch->cases[case_index].n
                                                               : heap_list(batch->heaps, i).count);
    case PLACEHOLDER_GRUNDY:
        return decimal_put(to, spg_grundy(verdict));
    case PLACEHOLDER_MOVE:
        return verdict->move_length == 0 ? stpcpy(to, "none") : put_move(to, verdict, ' ');
    case PLACEHOLDER_MOVE_ARRAY:
        return verdict->move_length == 0 ? stpcpy(to, "null")
                                         : stpcpy(put_move(stpcpy(to, "["), verdict, ','), "]");
    default:
        return to;
    }
}

/* A game that sets both `draw` and `first_wins` has a draw. */
static size_t outcome_of(const spg_verdict *verdict) {
    const size_t outcome = verdict->first_wins | (size_t)(verdict->draw * OUTCOME_DRAW);
    return MIN(outcome, OUTCOME_DRAW);
}

/* For answers that are each a short word. The lengths of a few are loaded before any is written,
 * since many virtual machines let no load pass a store whose address is not yet known. Returns how
 * many verdicts it took. */
static size_t put_short_words(char **end, const struct segment *const *lists,
                              const spg_verdict *verdicts, size_t count) {
    enum { SHORT = 16, AT_ONCE = 4 };
    struct word {
        char text[SHORT - 1];
        uint8_t length;
    } words[4]; /* by `first_wins` and `draw`, as two bits */
    for (size_t bits = 0; bits < COUNT_OF(words); bits++) {
        const struct segment *segment = lists[MIN(bits, OUTCOME_DRAW)];
        if (!segment->last || segment->length > sizeof words->text)
            return 0;
        memcpy(words[bits].text, segment->text, sizeof words->text);
        words[bits].length = segment->length;
    }
    char *to = *end;
    for (size_t done = 0; done + AT_ONCE <= count; done += AT_ONCE) {
        const struct word *chosen[AT_ONCE];
        size_t lengths[AT_ONCE];
#pragma GCC unroll 4
        for (size_t i = 0; i < AT_ONCE; i++) {
            chosen[i] = &words[verdicts[done + i].first_wins + 2 * (size_t)verdicts[done + i].draw];
            lengths[i] = chosen[i]->length;
        }
#pragma GCC unroll 4
        for (size_t i = 0; i < AT_ONCE; i++) {
            memcpy(to, chosen[i], SHORT);
            to += lengths[i];
        }
    }
    *end = to;
    return count - count % AT_ONCE;
}

static bool write_verdicts(const struct answers *answers, const struct batch *batch,
                           struct buffer *text, spg_error *error) {
    const struct segment *lists[OUTCOMES];
    size_t most_segments = 0;
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++) {
        lists[outcome] = (const struct segment *)answers->segments[outcome].data;
        most_segments = MAX(most_segments, answers->segments[outcome].size / sizeof *lists[0]);
    }
    const size_t count = batch->verdict_count;
    char *to = buffer_reserve(text, count * most_segments * SEGMENT_ROOM, error);
    if (to == NULL)
        return false;
    const spg_verdict *verdicts = batch->verdicts;
    for (size_t i = put_short_words(&to, lists, verdicts, count); i < count; i++) {
        for (const struct segment *segment = lists[outcome_of(&verdicts[i])];; segment++) {
            memcpy(to, segment->text, sizeof segment->text);
            to += segment->length;
            if (segment->last)
                break;
            to = put_placeholder(to, segment->placeholder, batch, i);
        }
    }
    text->size = (size_t)(to - text->data);
    return true;
}

static bool write_texts(const struct answers *answers, const struct batch *batch,
                        struct buffer *text, spg_error *error) {
    for (size_t i = 0; i < batch->verdict_count; i++) {
        struct answer_text own = batch->texts[i];
        own.size -= own.size > 0 && own.text[own.size - 1] == '\n';
        if (!buffer_append(text, own.text, own.size, error) ||
            !buffer_append(text, answers->between, strlen(answers->between), error))
            return false;
    }
    return true;
}

static bool write_all(const struct answers *answers, const struct batch *batch, struct buffer *text,
                      spg_error *error) {
    return (batch->texts != NULL ? write_texts : write_verdicts)(answers, batch, text, error);
}

/* With `on each`: whether the answers would be the same if all the verdicts were of one case. */
static bool cases_do_not_show(const struct answers *answers, const struct batch *batch) {
    const unsigned of_a_case =
        1U << PLACEHOLDER_CASE | 1U << PLACEHOLDER_N | 1U << PLACEHOLDER_VERDICT;
    bool do_not = strcmp(answers->between, "\n") == 0;
    for (enum outcome outcome = 0; outcome < OUTCOMES; outcome++)
        do_not &= (answers->placeholders[outcome] & of_a_case) == 0;
    for (size_t i = 0, end = 0; do_not && i < batch->count; end = batch_verdict_end(batch, i++))
        do_not = batch_verdict_end(batch, i) > end;
    return do_not;
}

static bool emit_answers(void *context, const struct batch *batch, struct buffer *text,
                         spg_error *error) {
    const struct answers *answers = context;
    if (batch->verdict_ends == NULL || cases_do_not_show(answers, batch))
        return write_all(answers, batch, text, error);
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch one = batch_of_case(batch, i);
        if (!write_all(answers, &one, text, error))
            return false;
        if (one.case_goes_on || answers->by_lines)
            continue;
        if (one.verdict_count > 0)
            text->size -= strlen(answers->between);
        if (!buffer_append(text, "\n", 1, error))
            return false;
    }
    return true;
}

struct run answers_run(struct answers *answers) {
    unsigned of_a_win = answers->placeholders[OUTCOME_WIN];
    bool moves = of_a_win & (1U << PLACEHOLDER_MOVE | 1U << PLACEHOLDER_MOVE_ARRAY);
    return (struct run){.problem = answers->problem,
                        .detail = moves ? DETAIL_MOVES : DETAIL_VERDICTS,
                        .emit = emit_answers,
                        .emit_context = answers};
}
