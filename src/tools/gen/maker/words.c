/* The words of a case. A word that must be distinct or in order is counted up from a draft, as a
 * number would be, until it fits. */
#include <string.h>

#include "format/repeats.h"
#include "gen/maker/listing.h"
#include "gen/maker/maker.h"
#include "scan/scan.h"

struct word {
    char *letters;
    size_t length;
    struct alphabet alphabet;
};

static size_t rank_of(const struct word *word, char letter) {
    const char *letters = word->alphabet.letters;
    return (size_t)((const char *)memchr(letters, letter, word->alphabet.count) - letters);
}

/* Returns false if it passed the last word of this length, and is now the first. */
static bool count_up(struct word *word) {
    for (size_t i = word->length; i-- > 0;) {
        size_t rank = (rank_of(word, word->letters[i]) + 1) % word->alphabet.count;
        word->letters[i] = word->alphabet.letters[rank];
        if (rank > 0)
            return true;
    }
    return false;
}

static enum attempt make_distinct(struct maker *maker, unsigned field, struct word *word) {
    struct column *column = &maker->columns[field];
    struct key_set *used = &maker->memory->used_words;
    if (!key_set_reserve(used, 1, maker->error))
        return ATTEMPT_FAILED;
    const uint64_t length_bit = word->length < 64 ? (uint64_t)1 << word->length : 0;
    const int128 all =
        conditions_count_values(maker->conditions, field, interval_point(word->length));
    size_t tries = 0;
    for (; (column->full_lengths & length_bit) == 0 && tries <= all; tries++) {
        if (key_set_add(used, key_of_bytes(column->word_group, word->letters, word->length))) {
            random_skip(&column->pattern.random, tries);
            return ATTEMPT_MADE;
        }
        if (maker->listing != NULL)
            return ATTEMPT_DEAD_END;
        struct random next = column->pattern.random;
        if (tries == 0)
            pattern_word(&(struct pattern){GEN_PATTERN_UNIFORM, {random_next(&next)}, 0},
                         &word->alphabet, word->letters, word->length);
        else
            count_up(word);
    }
    column->full_lengths |= length_bit;
    random_skip(&column->pattern.random, used->count + 1);
    return ATTEMPT_DEAD_END;
}

/* The first letters of sorted words spell the number of their row, scaled to use all letters. */
static void spell_row(const struct frame *frame, struct word *word) {
    uint64_t place = UINT64_MAX / frame->rows * frame->row;
    size_t spelled = 1;
    for (size_t i = 0; i < word->length && spelled <= frame->rows && i < 64; i++) {
        word->letters[i] = word->alphabet.letters[random_scale(place, word->alphabet.count)];
        place *= word->alphabet.count;
        spelled *= word->alphabet.count;
    }
}

static bool follows(const struct word *word, const char *last, size_t last_length, bool strictly) {
    return words_order(word->letters, word->length, last, last_length) >= strictly;
}

static bool make_sorted(struct maker *maker, const struct column *column, struct word *word,
                        bool strictly) {
    if (maker->listing == NULL && maker->depth > 0)
        spell_row(maker_frame(maker), word);
    const char *last = maker->memory->words.data + span_offset(column->last_word);
    size_t last_length = span_length(column->last_word);
    if (follows(word, last, last_length, strictly))
        return true;
    memcpy(word->letters, last, MIN(word->length, last_length));
    return maker->listing == NULL && (follows(word, last, last_length, strictly) || count_up(word));
}

enum attempt maker_word(struct maker *maker, unsigned step, size_t length, int64_t *span) {
    const struct conditions *conditions = maker->conditions;
    unsigned field = conditions->format->steps[step].field;
    struct column *column = &maker->columns[field];
    struct buffer *words = &maker->memory->words;
    /* With a byte before it, no word's span is a small number, such as a closing line's. */
    char *start = buffer_reserve(words, length + 1, maker->error);
    if (start == NULL)
        return ATTEMPT_FAILED;
    *start = ' ';
    struct word word = {start + 1, length, alphabet_of(conditions_letters(conditions, field))};
    maker->obstacle = "the limits on a word";
    if (word.alphabet.count == 0)
        return ATTEMPT_DEAD_END;
    if (maker->listing == NULL)
        pattern_word(&column->pattern, &word.alphabet, word.letters, length);
    for (size_t i = 0; maker->listing != NULL && i < length; i++)
        word.letters[i] = word.alphabet.letters[listing_choose(
            maker->listing,
            (struct interval){0, MIN(word.alphabet.count - 1, maker->plan->window.high)})];

    bool distinct = field_set_has(conditions->limits->distinct, field);
    enum attempt attempt = ATTEMPT_MADE;
    if (field_set_has(conditions->limits->sorted, field))
        attempt = make_sorted(maker, column, &word, distinct) ? ATTEMPT_MADE : ATTEMPT_DEAD_END;
    else if (distinct)
        attempt = make_distinct(maker, field, &word);
    if (attempt != ATTEMPT_MADE)
        return attempt;
    *span = column->last_word = span_make(words->size + 1, length);
    words->size += length + 1;
    return ATTEMPT_MADE;
}
