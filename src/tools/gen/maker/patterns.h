/* Numbers and letters in each pattern. */
#pragma once

#include "gen/random.h"
#include "gen/request.h"

/* How one field of one case is drawn. */
struct pattern {
    enum gen_pattern kind; /* not mixed */
    struct random random;
    uint64_t shared; /* random bits for what all its values have in common */
};

/* If `kind` is mixed, the stream chooses one. */
struct pattern pattern_start(enum gen_pattern kind, struct random random);

/* A number by itself, which is uniform if the pattern is only about order. */
int64_t pattern_number(struct pattern *pattern, struct bounds bounds);

/* Replaces `count` seeds, which lie `stride` apart, by the first number of each one's pattern. */
void pattern_lone_numbers(enum gen_pattern kind, struct bounds bounds, int64_t *numbers,
                          size_t count, size_t stride);

/* If they are to be `distinct`, the bounds must hold `count` values. */
void pattern_numbers(struct pattern *pattern, struct bounds bounds, bool distinct, bool sorted,
                     int64_t *numbers, size_t count);

/* The letters that a word may have, in ascending order. */
struct alphabet {
    unsigned count;
    char letters[128];
};

/* From a bit for each ASCII character. */
struct alphabet alphabet_of(const uint64_t *bits);

void pattern_word(struct pattern *pattern, const struct alphabet *alphabet, char *word,
                  size_t length);

void sort_numbers(int64_t *numbers, size_t count);
void reverse_numbers(int64_t *numbers, size_t count);
