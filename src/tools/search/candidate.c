#include "search/candidate.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool candidate_copy(struct candidate *copy, const struct candidate *from, spg_error *error) {
    const struct case_list memory = copy->input;
    *copy = *from;
    copy->input = memory;
    return case_list_copy(&copy->input, &from->input, error);
}

/* ---- Answers ---- */

enum { KIND_ZERO, KIND_MINUS_ONE, KIND_POSITIVE, KIND_NEGATIVE, FIRST_WORD_KIND };

static void add_word(struct answer_summary *summary, const char *word, size_t length) {
    char copy[32] = "";
    memcpy(copy, word, MIN(length, sizeof copy - 1));
    char *end = copy;
    double number = isdigit((unsigned char)copy[copy[0] == '-']) ? strtod(copy, &end) : 0;
    uint64_t kind = number == 0    ? KIND_ZERO
                    : number == -1 ? KIND_MINUS_ONE
                    : number > 0   ? KIND_POSITIVE
                                   : KIND_NEGATIVE;
    if (*end != '\0')
        kind = FIRST_WORD_KIND + hash_bytes(word, length) % (64 - FIRST_WORD_KIND);
    number = *end == '\0' ? number : 0;
    summary->highest = MAX(summary->highest, MAX(number, -number));
    summary->total += number;
    summary->kinds |= (uint64_t)1 << kind;
}

struct answer_summary answer_summarize(const char *text, size_t size) {
    enum { WORDS_READ = 2000 };
    struct answer_summary summary = {.hash = hash_bytes(text, size)};
    size_t start = 0;
    for (size_t at = 0; at <= size && summary.words < WORDS_READ; at++) {
        if (at < size && !isspace((unsigned char)text[at]))
            continue;
        if (at > start) {
            add_word(&summary, text + start, at - start);
            summary.words++;
        }
        start = at + 1;
    }
    if (answer_is_number(&summary))
        summary.kinds &= ~(uint64_t)(1 << KIND_ZERO); /* in a list, it is a number like any other */
    while (size > 0 && isspace((unsigned char)text[size - 1]))
        size--;
    size_t shown = 0;
    for (; shown < MIN(size, sizeof summary.first - sizeof "..."); shown++)
        summary.first[shown] = isgraph((unsigned char)text[shown]) ? text[shown] : ' ';
    if (shown < size)
        memcpy(summary.first + shown, "...", sizeof "...");
    return summary;
}

/* ---- Features ---- */

enum scale scale_of(const struct space *space, const struct field_ranges *extent) {
    enum { SMALL_NUMBER = 32 };
    bool by_numbers = space_counts_nothing(space);
    field_set fields = space->sizes | (by_numbers ? space->values : 0);
    enum scale scale = SCALE_SMALL;
    for (unsigned f = 0; f < space_format(space)->field_count; f++) {
        uint64_t most = bounds_magnitude(space->ranges[f]);
        uint64_t least = bounds_magnitude(bounds_near_zero(space->ranges[f], 0));
        uint64_t seen = bounds_magnitude(extent->fields[f]);
        if (!field_set_has(fields, f) || seen <= least + (by_numbers ? SMALL_NUMBER : SMALL_SIZES))
            continue;
        bool is_main = by_numbers || f == space_format(space)->size_field || most >= space->max_n;
        scale = MAX(scale, is_main && seen >= most / 2 ? SCALE_LARGE : SCALE_MIDDLE);
    }
    return scale;
}

uint64_t bit_length(double number) {
    uint64_t bits = 0;
    for (; number >= 1 && bits < 128; bits++)
        number /= 2;
    return bits;
}

/* At an end of the range, or else in which quarter of its bits; and on which side of 0. */
static uint64_t magnitude_class(struct bounds seen, struct bounds range) {
    uint64_t bits = bit_length((double)bounds_magnitude(seen));
    uint64_t size = seen.high == range.high ? 6
                    : seen.high <= range.low
                        ? 7
                        : (4 * bits + 3) / MAX(bit_length((double)bounds_magnitude(range)), 1);
    return 2 * size + (seen.low < 0);
}

struct steps {
    uint64_t all;
    uint64_t rises;
    uint64_t falls;
};

static void add_step(struct steps *steps, int64_t from, int64_t to) {
    steps->all++;
    steps->rises += to > from;
    steps->falls += to < from;
}

enum { DIRECTIONS = 4, OFTEN = 2 /* once in 16 steps or more */ };

/* 0 for a few values, which say nothing. */
static uint8_t variety_of(struct steps steps) {
    enum { FEW_STEPS = 3 };
    uint64_t changes = steps.rises + steps.falls;
    int often = (changes > 2) + (changes > 2 && changes > steps.all / 16) +
                (changes > 2 && changes > steps.all / 3) + (changes == steps.all);
    return steps.all < FEW_STEPS
               ? 0
               : (uint8_t)(1 + DIRECTIONS * often + 2 * (steps.rises > 0) + (steps.falls > 0));
}

void candidate_measure_variety(struct candidate *candidate, const struct format *format,
                               const struct record *record) {
    const char *words = case_list_at(&candidate->input, candidate->input.count - 1, NULL).words;
    memset(candidate->variety, 0, sizeof candidate->variety);
    for (unsigned f = 0; f < MIN(format->field_count, FEATURED_FIELDS); f++) {
        const spg_values values = record->fields[f];
        struct steps steps = {0};
        for (size_t i = 0; f != format->count_field && i < values.count; i++) {
            if (format->fields[f].is_word) {
                const char *word = words + span_offset(values.at[i]);
                for (size_t at = 1; at < span_length(values.at[i]); at++)
                    add_step(&steps, word[at - 1], word[at]);
            } else if (i > 0) {
                add_step(&steps, values.at[i - 1], values.at[i]);
            }
        }
        candidate->variety[f] = variety_of(steps);
    }
}

bool candidate_has_varied_lists(const struct candidate *candidate) {
    unsigned least = UINT8_MAX;
    for (unsigned f = 0; f < FEATURED_FIELDS; f++)
        least = candidate->variety[f] != 0 ? MIN(least, candidate->variety[f]) : least;
    return least != UINT8_MAX && least > DIRECTIONS * OFTEN;
}

struct feature_list {
    struct feature *features;
    size_t count;
    uint64_t answer_class;
};

/* Every feature is one of a class of answer. `kind` keeps the kinds of feature apart. */
static void add(struct feature_list *list, unsigned weight, char kind, uint64_t first,
                uint64_t second) {
    uint64_t key = random_mix(random_mix(list->answer_class << 8 | (uint8_t)kind) + first);
    if (list->count < MOST_FEATURES)
        list->features[list->count++] = (struct feature){random_mix(key + second) | 1, weight};
}

static bool is_single(const struct space *space, unsigned f) {
    return field_set_has(space_format(space)->singles, f) && f != space_format(space)->count_field;
}

static void add_fields(struct feature_list *list, const struct space *space,
                       const struct candidate *candidate) {
    const struct bounds *seen = candidate->extent.fields;
    unsigned fields = MIN(space_format(space)->field_count, FEATURED_FIELDS);
    for (unsigned f = 0; f < fields; f++) {
        add(list, 2, 'm', f, magnitude_class(seen[f], space->ranges[f]));
        if (candidate->variety[f] != 0)
            add(list, 8, 'v', f * SCALES + candidate->scale, candidate->variety[f]);
        if (is_single(space, f) && candidate->answer.highest == (double)seen[f].high)
            add(list, 4, 'a', f, candidate->scale);
        for (unsigned g = 0; g < f && is_single(space, f); g++)
            if (is_single(space, g))
                add(list, 1, 'o', f * MAX_FIELDS + g,
                    (uint64_t)(seen[f].high > seen[g].high) + (seen[f].high >= seen[g].high));
    }
}

bool candidate_is_general(const struct space *space, const struct candidate *candidate) {
    enum { WIDEST_RATIO = 32 };
    const struct bounds *seen = candidate->extent.fields;
    for (unsigned f = 0; f < space_format(space)->field_count; f++)
        for (unsigned g = 0; g < f && is_single(space, f); g++) {
            uint64_t one = bounds_magnitude(seen[f]);
            uint64_t other = bounds_magnitude(seen[g]);
            bool are_far_apart = MAX(one, other) / WIDEST_RATIO >= MIN(one, other);
            if (is_single(space, g) && (seen[f].high == seen[g].high || are_far_apart))
                return false;
        }
    return true;
}

bool candidate_is_linear(const struct candidate *candidate) {
    return candidate->response != 0 && candidate->deciding == 0 &&
           answer_is_number(&candidate->answer);
}

bool answer_is_number(const struct answer_summary *answer) {
    return (answer->kinds & (1 << KIND_POSITIVE | 1 << KIND_NEGATIVE)) != 0;
}

/* Where answers are numbers, a word, a 0 or a -1 is mostly that of an easy case, and so is its
 * neighbour. */
size_t candidate_features(const struct space *space, const struct candidate *candidate,
                          struct feature *features) {
    const struct answer_summary *answer = &candidate->answer;
    const struct edge *edge = &candidate->edge;
    struct feature_list list = {features, 0, candidate->answer_class};
    uint64_t scale = candidate->scale;
    unsigned n = space_format(space)->size_field;
    bool changes_class = edge->exists && edge->other.kinds != answer->kinds;
    bool is_number = answer_is_number(answer);
    bool is_easy = changes_class && is_number != answer_is_number(&edge->other);
    add(&list, 32, 's', scale, 0);
    add(&list, 8, 'n', scale, bit_length(answer->highest));
    add(&list, 2, 'N', bit_length(answer->highest), candidate->hash % 4);
    add(&list, 12, 'l', bit_length((double)case_list_length(&candidate->input)) / 2, 0);
    add(&list, 4, 'w', scale, bit_length((double)answer->words));
    add(&list, 1, 'h', scale, candidate->hash % 16); /* so that there is always a choice */
    if (n != NO_FIELD && scale == SCALE_SMALL)
        add(&list, 2, 'x', (uint64_t)candidate->extent.fields[n].high, 0);
    if (edge->exists) {
        add(&list, 32, 'e', scale, changes_class ? 2 : edge->other.highest > answer->highest);
        add(&list, is_easy ? 4 : 12, 'f', edge->field,
            4 * edge->place + 2 * edge->goes_up + edge->is_exact);
    }
    if (candidate->was_changed && !is_number)
        add(&list, 8, 'c', candidate->change,
            2U * (scale > SCALE_SMALL) + candidate->was_of_other_class);
    if (candidate->response != 0)
        add(&list,
            candidate_is_linear(candidate) ? 96
            : is_number                    ? 12
                                           : 32,
            'r', candidate->response, 0);
    if (candidate->response != 0 && candidate_is_general(space, candidate))
        add(&list, is_number ? 12 : 64, 'g', candidate->response, 0);
    if (candidate->deciding > 1)
        add(&list, 4 * candidate->deciding * candidate->deciding, 'd', candidate->deciding,
            is_number ? bit_length(answer->highest) / 2 : candidate->hash % 4);
    add_fields(&list, space, candidate);
    return list.count;
}

struct phrase candidate_describe(const struct space *space, const struct candidate *candidate) {
    static const char *const PLACES[] = {"one ", "the first ", "the last "};
    const struct edge *edge = &candidate->edge;
    struct phrase about = candidate->answer.words > 0
                              ? phrase("answer '%s'", candidate->answer.first)
                              : phrase("%s", "random");
    if (edge->exists) {
        struct phrase step = phrase("%s", "after a small change");
        if (edge->is_exact && edge->field != NO_FIELD) {
            const struct field *field = &space_format(space)->fields[edge->field];
            step = field->is_word
                       ? phrase("if %sletter of %s changes", PLACES[edge->place], field->name)
                       : phrase("if %s%s is one %s",
                                is_single(space, edge->field) ? "" : PLACES[edge->place],
                                field->name, edge->goes_up ? "more" : "less");
        }
        about = strcmp(edge->other.first, candidate->answer.first) == 0
                    ? phrase("%s, and another %s", about.text, step.text)
                    : phrase("%s, but '%s' %s", about.text, edge->other.first, step.text);
    }
    return recipe_describe(space, &candidate->extent, NO_FIELD, about.text);
}
