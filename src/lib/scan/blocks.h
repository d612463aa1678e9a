/* The loop that all the vector kernels share, in every mode. It classifies the bytes of a stride
 * into bit masks, and then writes out all that ends in the stride. A kernel supplies the steps of
 * `struct kernel_steps`, which are inlined here.
 *
 * All kernels convert numbers the same way. The bytes before a number's end go into a lane, last
 * digit lowest. Bit 4 is set in digits and clear in white space and in '-', so the inverse of those
 * bits, minus 1, is all ones below the first byte that is no digit, and has no low nibble above it:
 * a mask for exactly this number. Two or three rounds of multiply-add then join the digits. */
#pragma once

#include <string.h>

#include "scan/scan.h"
#include "scan/stride.h"

enum { DIGIT_BIT = 0x10 };

struct block_classes {
    uint64_t tokens;   /* as in struct stride */
    uint64_t minuses;  /* likewise */
    uint64_t unusual;  /* not 0 if a byte is not allowed or, in SCAN_BLANKS, at a leading zero */
    uint64_t newlines; /* how many */
};

/* The numbers that end in one block. */
struct block_numbers {
    const char *text;
    uint64_t ends;
    uint64_t signs; /* bit k is set if the k-th is negative */
    size_t most;    /* a step may handle this many, and write nonsense for those that are missing */
};

/* What `convert_long` has to handle. Each use passes constants, and so gets code of its own. */
struct long_form {
    bool wide; /* whether to write int64_t or uint32_t */
    bool has_signs;
    bool over_16_digits;
};

/* The 17th to 19th digits are worth 10^16 times their value. Vectors multiply only 32 bits by 32,
 * so it is done in two steps, of which the first stays below 2^32. */
#define TOP_FACTOR_1 4000000U
#define TOP_FACTOR_2 2500000000U

static inline bool long_form_always_fits(struct long_form form) {
    return form.wide && !form.over_16_digits;
}

/* The bits of a 64-bit lane that show a number to be out of range. */
static inline int64_t long_form_excess(struct long_form form) {
    return form.wide ? INT64_MIN : ~(int64_t)UINT32_MAX;
}

struct kernel_steps {
    struct block_classes (*classify)(const char *block, enum scan_mode mode, char newline);
    /* Writes the stride's numbers, which have at most 4 or 8 `digits`. Returns their end. */
    uint32_t *(*convert)(const struct stride *stride, size_t digits, uint32_t *out);
    /* Writes numbers of up to 19 digits. Returns false if one may be out of range. */
    bool (*convert_long)(struct block_numbers numbers, struct long_form form, void *out);
    /* Copies 8 numbers, and negates those whose bits are set in `signs`. */
    void (*widen)(const uint32_t *numbers, uint64_t signs, int64_t *out);
    /* Moves the `bits` that `mask` selects to the low end, in order. */
    uint64_t (*extract_bits)(uint64_t bits, uint64_t mask);
    /* Writes `first` plus the position of each set bit. It may write up to 64 entries. */
    void (*list_bits)(uint64_t bits, uint16_t first, uint16_t *out);
    /* Writes the marks of the block's `blanks`. It may write up to 64. */
    void (*mark_blanks)(const char *block, uint64_t blanks, uint8_t *out);
};

/* ---- Numbers ---- */

/* For a kernel that converts a block at a time. */
static ALWAYS_INLINE uint32_t *convert_each(const struct stride *stride, uint32_t *out,
                                            void (*convert)(const char *block, uint64_t ends,
                                                            uint32_t *out)) {
    const char *text = stride->text;
    for (size_t i = 0, blocks = stride->blocks; i < blocks; i++) {
        uint64_t ends = stride->ends[i];
        convert(text + i * KERNEL_BLOCK, ends, out);
        out += __builtin_popcountll(ends);
    }
    return out;
}

/* The bits past the block's last number are set too. A lane that has no number converts whatever
 * digits it finds, and those of -2^63 must not seem out of range. */
static ALWAYS_INLINE uint64_t signs_in(const struct stride *stride, size_t i,
                                       struct kernel_steps steps) {
    return ~steps.extract_bits(~stride->negatives[i], stride->ends[i]);
}

static ALWAYS_INLINE bool write_long(struct scan_state *state, const struct stride *stride,
                                     struct long_form form, struct kernel_steps steps) {
    const size_t size = form.wide ? sizeof(int64_t) : sizeof(uint32_t);
    struct block_numbers numbers = {.text = stride->text, .most = stride_most_ends(stride)};
    char *const out = state->out;
    size_t count = state->count;
    for (size_t i = 0, blocks = stride->blocks; i < blocks; i++, numbers.text += KERNEL_BLOCK) {
        numbers.ends = stride->ends[i];
        numbers.signs = form.has_signs ? signs_in(stride, i, steps) : 0;
        if (UNLIKELY(!steps.convert_long(numbers, form, out + count * size)))
            return false;
        count += (size_t)__builtin_popcountll(numbers.ends);
    }
    state->count = count;
    return true;
}

static ALWAYS_INLINE bool write_narrow(struct scan_state *state, struct stride *stride,
                                       struct kernel_steps steps) {
    const size_t digits = stride_find_ends(stride);
    if (digits > 8)
        return digits <= 16 && write_long(state, stride, (struct long_form){.wide = false}, steps);
    uint32_t *out = state->out;
    state->count = (size_t)(steps.convert(stride, digits, out + state->count) - out);
    return true;
}

/* Numbers of up to 8 digits are converted in 32-bit lanes, twice as many at a time. */
static ALWAYS_INLINE void write_widened(struct scan_state *state, const struct stride *stride,
                                        size_t digits, bool has_signs, struct kernel_steps steps) {
    _Alignas(KERNEL_BLOCK) uint32_t buffer[KERNEL_STRIDE / 2 + KERNEL_OVERSHOOT];
    const size_t count = (size_t)(steps.convert(stride, digits, buffer) - buffer);
    int64_t *out = (int64_t *)state->out + state->count;
    state->count += count;
    if (!has_signs) {
        for (size_t k = 0; k < count; k += 8)
            steps.widen(buffer + k, 0, out + k);
        return;
    }
    const size_t most = stride_most_ends(stride);
    for (size_t i = 0, done = 0, blocks = stride->blocks; i < blocks; i++) {
        uint64_t signs = signs_in(stride, i, steps);
        for (size_t k = 0; k < most; k += 8, signs >>= 8)
            steps.widen(buffer + done + k, signs, out + done + k);
        done += (size_t)__builtin_popcountll(stride->ends[i]);
    }
}

static ALWAYS_INLINE bool write_wide(struct scan_state *state, struct stride *stride,
                                     struct kernel_steps steps) {
    const size_t digits = stride_find_ends(stride);
    const bool has_signs = (stride->minuses[0] | stride->any_minus) != 0 || digits > 16;
    if (digits > 19 || (has_signs && !stride_find_negatives(stride)))
        return false;
    if (digits <= 8) {
        write_widened(state, stride, digits, has_signs, steps);
        return true;
    }
    if (!has_signs)
        return write_long(state, stride, (struct long_form){.wide = true}, steps);
    if (digits <= 16)
        return write_long(state, stride, (struct long_form){.wide = true, .has_signs = true},
                          steps);
    return write_long(state, stride,
                      (struct long_form){.wide = true, .has_signs = true, .over_16_digits = true},
                      steps);
}

/* ---- Words and blanks ---- */

/* Lists the positions at which words start and end, and makes a span of each pair. A word that
 * began before the stride is listed as starting at 0, and its span is corrected afterwards. */
static ALWAYS_INLINE bool write_words(struct scan_state *state, const struct stride *stride,
                                      struct kernel_steps steps) {
    if (state->word != NULL && stride->text - state->word > SCAN_LONGEST_WORD - KERNEL_STRIDE)
        return false;
    uint16_t edges[1 + KERNEL_STRIDE];
    edges[0] = 0;
    size_t listed = state->word != NULL;
    for (size_t i = 0, blocks = stride->blocks; i < blocks; i++) {
        uint64_t changes = stride->tokens[i + 1] ^ stride_following(stride->tokens, i);
        steps.list_bits(changes, (uint16_t)(i * KERNEL_BLOCK), edges + listed);
        listed += (size_t)__builtin_popcountll(changes);
    }
    const size_t offset = (size_t)(stride->text - state->text);
    int64_t *spans = (int64_t *)state->out + state->count;
    // NOLINTBEGIN(clang-analyzer-core.UndefinedBinaryOperatorResult): list_bits wrote the edges
    for (size_t k = 0; k < listed / 2; k++)
        spans[k] = span_make(offset + edges[2 * k], (uint16_t)(edges[2 * k + 1] - edges[2 * k]));
    state->count += listed / 2;
    if (state->word != NULL && listed > 1) {
        const size_t start = (size_t)(state->word - state->text);
        spans[0] = span_make(start, offset + edges[1] - start);
        state->word = NULL;
    }
    // NOLINTEND(clang-analyzer-core.UndefinedBinaryOperatorResult)
    if (state->word == NULL && listed % 2 == 1)
        state->word = stride->text + edges[listed - 1];
    return true;
}

static ALWAYS_INLINE bool write_marks(struct scan_state *state, const struct stride *stride,
                                      struct kernel_steps steps) {
    const char *text = stride->text;
    uint8_t *marks = state->out;
    size_t count = state->count;
    for (size_t i = 0, blocks = stride->blocks; i < blocks; i++) {
        uint64_t blanks = ~stride->tokens[i + 1];
        steps.mark_blanks(text + i * KERNEL_BLOCK, blanks, marks + count);
        count += (size_t)__builtin_popcountll(blanks);
    }
    state->count = count;
    return true;
}

/* ---- The loop ---- */

/* Fills in the stride's `tokens` and `minuses`. Returns the totals of the other classes. */
static ALWAYS_INLINE struct block_classes classify_stride(struct stride *stride,
                                                          enum scan_mode mode, char newline,
                                                          struct kernel_steps steps) {
    const char *block = stride->text;
    const size_t blocks = stride->blocks;
    struct block_classes all = {0};
    for (size_t i = 0; i < blocks; i++, block += KERNEL_BLOCK) {
        __builtin_prefetch(block + KERNEL_STRIDE);
        struct block_classes classes = steps.classify(block, mode, newline);
        stride->tokens[i + 1] = classes.tokens;
        if (mode == SCAN_WIDE)
            all.minuses |= stride->minuses[i + 1] = classes.minuses;
        all.unusual |= classes.unusual;
        all.newlines += classes.newlines;
    }
    for (size_t i = blocks; i < STRIDE_BLOCKS; i++)
        stride->tokens[i + 1] = stride->minuses[i + 1] = 0;
    return all;
}

/* Most inputs have no minus. So none is looked for, unless the stride before had one, or this one
 * turns out to have something else than digits and blanks. */
static ALWAYS_INLINE struct block_classes classify_wide(struct stride *stride, char newline,
                                                        struct kernel_steps steps) {
    if (stride->any_minus == 0) {
        const struct block_classes all = classify_stride(stride, SCAN_NARROW, newline, steps);
        if (all.unusual == 0)
            return all;
    }
    const struct block_classes all = classify_stride(stride, SCAN_WIDE, newline, steps);
    stride->any_minus = all.minuses;
    return all;
}

/* A stride is classified first and written out after. In one loop, each conversion would wait for
 * its masks, and the constants of both would not fit the registers. */
static ALWAYS_INLINE void scan_blocks_with(struct scan_state *state, enum scan_mode mode,
                                           struct kernel_steps steps) {
    struct stride stride;
    stride.tokens[0] = state->word != NULL ? UINT64_MAX : 0;
    stride.any_minus = 0;
    memset(stride.minuses, 0, sizeof stride.minuses);
    while (state->end - state->at >= KERNEL_BLOCK) {
        stride.text = state->at;
        stride.blocks = MIN((size_t)(state->end - state->at) / KERNEL_BLOCK, STRIDE_BLOCKS);
        struct block_classes all = mode == SCAN_WIDE
                                       ? classify_wide(&stride, state->newline, steps)
                                       : classify_stride(&stride, mode, state->newline, steps);
        if (all.unusual != 0 && state->leading_zero == NULL) /* only the first one is wanted */
            break;
        if (!(mode == SCAN_NARROW  ? write_narrow(state, &stride, steps)
              : mode == SCAN_WIDE  ? write_wide(state, &stride, steps)
              : mode == SCAN_WORDS ? write_words(state, &stride, steps)
                                   : write_marks(state, &stride, steps)))
            break;
        state->lines += all.newlines;
        state->at += stride.blocks * KERNEL_BLOCK;
        stride.tokens[0] = stride.tokens[stride.blocks];
        stride.minuses[0] = mode == SCAN_WIDE ? stride.minuses[stride.blocks] : 0;
    }
    if (mode == SCAN_NARROW || mode == SCAN_WIDE) /* go back to the start of an unfinished number */
        state->at -= __builtin_clzll(~(stride.tokens[0] | stride.minuses[0]));
}

/* Gives each mode a loop of its own. */
static ALWAYS_INLINE void scan_blocks(struct scan_state *state, enum scan_mode mode,
                                      struct kernel_steps steps) {
    switch (mode) {
    case SCAN_NARROW:
        scan_blocks_with(state, SCAN_NARROW, steps);
        break;
    case SCAN_WIDE:
        scan_blocks_with(state, SCAN_WIDE, steps);
        break;
    case SCAN_WORDS:
        scan_blocks_with(state, SCAN_WORDS, steps);
        break;
    case SCAN_BLANKS:
        scan_blocks_with(state, SCAN_BLANKS, steps);
        break;
    }
}
