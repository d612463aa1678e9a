#include "engine/framing.h"

/* ---- Guessing ---- */

/* With less than this many in a chunk, or with longer ones, a guess is seldom met or saves little.
 */
enum { FEWEST_GUESSED = 4, LONGEST_GUESSED = 1024, LONGEST_OVER_USUAL = 8, MANY_ROWS = 64 };

void framing_note_what_is_frequent(const struct framing *framing) {
    struct framer *framer = framing->framer;
    const bool by_rows = framing->rows > MANY_ROWS * framing->cases || !framer->sums_are_of_headers;
    const size_t count = by_rows ? framing->rows : framing->cases;
    const struct case_length *length = by_rows ? framing->row_length : length_of_case(framer);
    framer->usual_length = framing->window.count / MAX(count, 1) + 1;
    framer->frequent = count >= FEWEST_GUESSED && framer->usual_length <= LONGEST_GUESSED &&
                               !(by_rows ? length_is_fixed(length) : cases_have_one_length(framer))
                           ? length
                           : NULL;
}

/* Where all lengths are even, say, hops from an odd token would never meet a case. */
bool framer_counts_tokens(const struct framer *framer) {
    return !cases_have_one_length(framer) && length_divisor(length_of_case(framer)) > 1;
}

void framer_prepare(const struct framer *framer, const struct window *window,
                    uint64_t tokens_before, struct preparation *preparation) {
    struct guess *guess = &preparation->guess;
    guess->length = framer->frequent;
    if (guess->length == NULL)
        return;
    const bool of_cases = guess->length == length_of_case(framer);
    const bool has_count = framer->format.layout == SPG_LAYOUT_COUNTED;
    struct walker walker;
    walker_init(&walker, &framer->format, framer->count);
    guess->walker = &walker;
    guess->of_rows = framer->lengths;
    guess->sums = of_cases && framer->sums != NULL ? &framer->header_sums : NULL;
    guess->longest = LONGEST_OVER_USUAL * MIN(framer->usual_length, LONGEST_GUESSED);
    guess->stride = of_cases ? length_divisor(guess->length) : 1;
    guess->first = (guess->stride + has_count - tokens_before % guess->stride) % guess->stride;
    guess->starts = preparation->starts + window->count + 2;
    guess_make(guess, window);
    guess->walker = NULL;
}

/* ---- A case or a row in one step ---- */

/* Adds the cases to the sums, with their `terms` if those are known. It stops before one that would
 * take a sum past its limit, for walk_case to refuse, and returns how many came before. */
static size_t add_cases_to_sums(struct framing *framing, const uint32_t *starts, size_t count,
                                const struct header_terms *terms) {
    struct framer *framer = framing->framer;
    if (count == 0 ||
        (terms != NULL && header_terms_add(terms, &framer->header_sums, framer->sums)))
        return count;
    for (size_t done = 0, now = count; done < count;) {
        struct header_terms found;
        header_terms_find(&found, &framer->header_sums, &framer->walker, &framing->window,
                          starts + done, now);
        if (header_terms_add(&found, &framer->header_sums, framer->sums)) {
            done += now;
        } else if (now == 1) {
            framing->at = starts[done];
            return done;
        }
        now = 1;
    }
    return count;
}

/* Like hop_over, with the guessed hops where it meets them. It looks for those after 4 of its own,
 * after 8 more, and so on. With `starts` the hops are over cases, which are added to the sums. */
static size_t hop(struct framing *framing, const struct case_length *length, size_t *at,
                  size_t most, uint32_t *starts) {
    const bool has_guess = framing->guess->length == length;
    size_t tries = has_guess ? FEWEST_GUESSED : SIZE_MAX;
    for (size_t count = 0;;) {
        uint32_t *next = starts != NULL ? starts + count : NULL;
        const struct header_terms *terms = NULL;
        const size_t guessed =
            has_guess ? guess_follow(framing->guess, at, most - count, next, &terms) : 0;
        const size_t hops =
            guessed > 0 ? guessed
                        : hop_over(length, &framing->window, at, MIN(most - count, tries), next);
        const size_t kept = next != NULL && framing->framer->sums != NULL
                                ? add_cases_to_sums(framing, next, hops, terms)
                                : hops;
        count += kept;
        if (kept < hops || (guessed == 0 && hops < tries))
            return count;
        tries = guessed > 0 ? FEWEST_GUESSED : 2 * tries;
    }
}

void framing_pass_whole_cases(struct framing *framing) {
    struct framer *framer = framing->framer;
    const size_t count =
        hop(framing, length_of_case(framer), &framing->at, framer->most_cases - framer->cases,
            framing->starts != NULL ? framing->starts + framing->cases : NULL);
    framer->cases += count;
    framing->cases += count;
}

void framing_pass_whole_rows(struct framing *framing) {
    struct framer *framer = framing->framer;
    struct walker *walker = &framer->walker;
    const struct case_length *length =
        length_of_next_rows(framer->lengths, walker, &framing->window);
    if (length == NULL || length->is_like_latest) {
        hop_over_rows(framer->lengths, walker, &framing->window);
        return;
    }
    struct open_group *group = &walker->groups[walker->depth - 1];
    const size_t count =
        hop(framing, length, &walker->at, length->may_close ? SIZE_MAX : group->rows_left, NULL);
    group->rows_left -= count;
    framing->rows += count;
    if (count > 0)
        framing->row_length = length;
}
