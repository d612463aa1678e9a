#include "gen/maker/patterns.h"

#include <stdlib.h>

enum {
    TINY_REACH = 2,
    LONGEST_PERIOD = 8,
    RARE_LETTER = 64 /* an extreme word has another letter once in so many */
};

struct pattern pattern_start(enum gen_pattern kind, struct random random) {
    static const enum gen_pattern MIX[] = {
        GEN_PATTERN_UNIFORM, GEN_PATTERN_UNIFORM, GEN_PATTERN_UNIFORM,  GEN_PATTERN_UNIFORM,
        GEN_PATTERN_UNIFORM, GEN_PATTERN_UNIFORM, GEN_PATTERN_TINY,     GEN_PATTERN_EXTREME,
        GEN_PATTERN_EQUAL,   GEN_PATTERN_SORTED,  GEN_PATTERN_REVERSED, GEN_PATTERN_POWERS};
    uint64_t shared = random_next(&random);
    return (struct pattern){kind == GEN_PATTERN_MIXED ? MIX[shared % COUNT_OF(MIX)] : kind, random,
                            shared};
}

/* ---- Numbers ---- */

static uint64_t width_of(struct bounds bounds) {
    return (uint64_t)bounds.high - (uint64_t)bounds.low;
}

/* Spreads 64 bits evenly over the bounds, keeping their order. */
static int64_t place(uint64_t bits, struct bounds bounds) {
    uint64_t width = width_of(bounds);
    return (int64_t)((uint64_t)bounds.low +
                     (width == UINT64_MAX ? bits : random_scale(bits, width + 1)));
}

static int64_t clamp(int128 value, struct bounds bounds) {
    return (int64_t)interval_nearest(interval_of_bounds(bounds), value);
}

static int64_t near_end(uint64_t bits, struct bounds bounds) {
    uint64_t inwards = bits % 4 == 0 && bounds.low < bounds.high;
    return (int64_t)(bits >> 63 ? (uint64_t)bounds.high - inwards : (uint64_t)bounds.low + inwards);
}

static int64_t near_power(uint64_t bits, struct bounds bounds) {
    static const int8_t OFFSETS[] = {0, 0, -1, 1};
    bool negative = bounds.low < 0 && (bounds.high <= 0 || (bits & 4) != 0);
    uint64_t largest = negative ? 0 - (uint64_t)bounds.low : (uint64_t)bounds.high;
    uint64_t exponent = random_scale(bits, 64 - (uint64_t)__builtin_clzll(largest | 1));
    uint64_t size = MIN(((uint64_t)1 << exponent) + (uint64_t)OFFSETS[bits % 4], largest);
    int64_t value = (int64_t)(negative ? 0 - size : size);
    return MIN(MAX(value, bounds.low), bounds.high);
}

/* The patterns that are uniform over a part of the bounds. */
static struct bounds part_for(const struct pattern *pattern, struct bounds bounds) {
    int64_t least = clamp(0, bounds);
    switch (pattern->kind) {
    case GEN_PATTERN_TINY:
        return (struct bounds){clamp((int128)least - TINY_REACH, bounds),
                               clamp((int128)least + TINY_REACH, bounds)};
    case GEN_PATTERN_EQUAL:
        return (struct bounds){place(pattern->shared, bounds), place(pattern->shared, bounds)};
    case GEN_PATTERN_LOWEST:
        return (struct bounds){bounds.low, bounds.low};
    case GEN_PATTERN_HIGHEST:
        return (struct bounds){bounds.high, bounds.high};
    default:
        return bounds;
    }
}

int64_t pattern_number(struct pattern *pattern, struct bounds bounds) {
    uint64_t bits = random_next(&pattern->random);
    if (pattern->kind == GEN_PATTERN_EXTREME)
        return near_end(bits, bounds);
    if (pattern->kind == GEN_PATTERN_POWERS)
        return near_power(bits, bounds);
    return place(bits, part_for(pattern, bounds));
}

__attribute__((flatten)) void pattern_lone_numbers(enum gen_pattern kind, struct bounds bounds,
                                                   int64_t *numbers, size_t count, size_t stride) {
    for (int64_t *number = numbers; count > 0; count--, number += stride) {
        struct pattern pattern = pattern_start(kind, (struct random){(uint64_t)*number});
        *number = pattern_number(&pattern, bounds);
    }
}

static ALWAYS_INLINE void fill(int64_t (*draw)(uint64_t, struct bounds), struct pattern *pattern,
                               struct bounds bounds, int64_t *numbers, size_t count) {
    struct random random = pattern->random;
    for (size_t i = 0; i < count; i++)
        numbers[i] = draw(random_next(&random), bounds);
    pattern->random = random;
}

/* Up to 30 bits wide, the bits that one number leaves over serve for the next. */
static void fill_uniform(struct pattern *pattern, struct bounds bounds, int64_t *numbers,
                         size_t count) {
    struct random random = pattern->random;
    uint64_t values = width_of(bounds) + 1;
    size_t paired = width_of(bounds) < (1U << 30) ? count - count % 2 : 0;
    for (size_t i = 0; i < paired; i += 2) {
        uint64_t bits = random_next(&random);
        numbers[i] = bounds.low + (int64_t)random_scale(bits, values);
        numbers[i + 1] = bounds.low + (int64_t)random_scale(bits * values, values);
    }
    pattern->random = random;
    fill(place, pattern, bounds, numbers + paired, count - paired);
}

/* Each number comes from its own slice of the bounds, so none need be sorted. */
static void fill_ascending(struct pattern *pattern, struct bounds bounds, int64_t *numbers,
                           size_t count) {
    struct random random = pattern->random;
    uint64_t slice = UINT64_MAX / count;
    for (size_t i = 0; i < count; i++)
        numbers[i] = place(i * slice + random_scale(random_next(&random), slice), bounds);
    pattern->random = random;
}

static int compare_numbers(const void *one, const void *other) {
    int64_t a = *(const int64_t *)one;
    int64_t b = *(const int64_t *)other;
    return (a > b) - (a < b);
}

void sort_numbers(int64_t *numbers, size_t count) {
    qsort(numbers, count, sizeof *numbers, compare_numbers);
}

static void swap(int64_t *numbers, size_t i, size_t j) {
    int64_t moved = numbers[i];
    numbers[i] = numbers[j];
    numbers[j] = moved;
}

void reverse_numbers(int64_t *numbers, size_t count) {
    for (size_t i = 0; i < count / 2; i++)
        swap(numbers, i, count - 1 - i);
}

/* Distinct numbers are sorted ones from a narrower range, each raised by its position. */
void pattern_numbers(struct pattern *pattern, struct bounds bounds, bool distinct, bool sorted,
                     int64_t *numbers, size_t count) {
    if (count == 0)
        return;
    enum gen_pattern kind = pattern->kind;
    bool in_order = kind == GEN_PATTERN_SORTED || kind == GEN_PATTERN_REVERSED;
    bounds.high -= distinct ? (int64_t)count - 1 : 0;
    if (in_order)
        fill_ascending(pattern, bounds, numbers, count);
    else if (kind == GEN_PATTERN_EXTREME)
        fill(near_end, pattern, bounds, numbers, count);
    else if (kind == GEN_PATTERN_POWERS)
        fill(near_power, pattern, bounds, numbers, count);
    else
        fill_uniform(pattern, part_for(pattern, bounds), numbers, count);

    if (!in_order && (distinct || sorted))
        sort_numbers(numbers, count);
    for (size_t i = 0; distinct && i < count; i++)
        numbers[i] += (int64_t)i;
    if (!sorted && kind == GEN_PATTERN_REVERSED)
        reverse_numbers(numbers, count);
    for (size_t i = 1; distinct && !sorted && !in_order && i < count; i++)
        swap(numbers, i, random_up_to(&pattern->random, i));
}

/* ---- Words ---- */

struct alphabet alphabet_of(const uint64_t *bits) {
    struct alphabet alphabet;
    alphabet.count = 0;
    for (int half = 0; half < 2; half++)
        for (uint64_t rest = bits[half]; rest != 0; rest &= rest - 1)
            alphabet.letters[alphabet.count++] = (char)(64 * half + __builtin_ctzll(rest));
    return alphabet;
}

/* The position in the alphabet of letter `i` of a word. */
static uint64_t letter_at(struct pattern *pattern, uint64_t count, size_t i, size_t length) {
    uint64_t bits = random_next(&pattern->random);
    switch (pattern->kind) {
    case GEN_PATTERN_TINY:
        return random_scale(bits, MIN(count, 2));
    case GEN_PATTERN_EXTREME:
        return (bits % RARE_LETTER == 0) == (pattern->shared >> 63) ? 0 : count - 1;
    case GEN_PATTERN_EQUAL:
        return random_scale(pattern->shared, count);
    case GEN_PATTERN_SORTED:
    case GEN_PATTERN_REVERSED: {
        uint64_t rising = (i * count + random_scale(bits, count)) / length;
        return pattern->kind == GEN_PATTERN_SORTED ? rising : count - 1 - rising;
    }
    case GEN_PATTERN_POWERS: {
        uint64_t period = 2 + random_scale(pattern->shared, LONGEST_PERIOD - 1);
        return random_scale(random_mix(pattern->shared + i % period), count);
    }
    case GEN_PATTERN_LOWEST:
        return 0;
    case GEN_PATTERN_HIGHEST:
        return count - 1;
    default:
        return random_scale(bits, count);
    }
}

void pattern_word(struct pattern *pattern, const struct alphabet *alphabet, char *word,
                  size_t length) {
    for (size_t i = 0; i < length; i++)
        word[i] = alphabet->letters[letter_at(pattern, alphabet->count, i, length)];
}
