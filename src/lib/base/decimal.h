/* Numbers to text, for the paths where printf would take most of the time. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are packed little-endian");

/* decimal_put may write this many bytes, whatever the length of the number. */
enum { DECIMAL_ROOM = 24 };

enum { DECIMAL_MILLION = 1000000, DECIMAL_BILLION = 1000000000 };

/* For each number below 1000, its three digits as text, the leading one lowest. */
extern const uint32_t DECIMAL_TRIPLES[1024];

/* The same without leading zeros, and with how many digits remain in the highest byte. */
extern const uint32_t DECIMAL_LEADING[1024];

/* Writes a value below 10^6 with its leading zeros, and returns the end. */
static inline char *decimal_put_six(char *to, uint32_t value) {
    uint32_t thousands = value / 1000;
    memcpy(to, &DECIMAL_TRIPLES[thousands], sizeof *DECIMAL_TRIPLES);
    memcpy(to + 3, &DECIMAL_TRIPLES[value - thousands * 1000], sizeof *DECIMAL_TRIPLES);
    return to + 6;
}

/* Writes the digits of a value below 10^6, and returns their end. */
static ALWAYS_INLINE char *decimal_put_small(char *to, uint32_t value) {
    uint32_t thousands = value / 1000;
    uint64_t digits =
        DECIMAL_TRIPLES[thousands] | (uint64_t)DECIMAL_TRIPLES[value - thousands * 1000] << 24;
    unsigned zero_bits = (unsigned)__builtin_ctzll((digits & 0x0f0f0f0f0f) | 1ULL << 40) & ~7U;
    digits >>= zero_bits;
    memcpy(to, &digits, sizeof digits);
    return to + 6 - zero_bits / 8;
}

/* The same from 10^6 to below 10^9. */
static ALWAYS_INLINE char *decimal_put_medium(char *to, uint32_t value) {
    uint32_t millions = value / DECIMAL_MILLION;
    uint32_t digits = DECIMAL_LEADING[millions];
    memcpy(to, &digits, sizeof digits);
    return decimal_put_six(to + (digits >> 24), value - millions * DECIMAL_MILLION);
}

char *decimal_put_long(char *to, uint64_t value);

/* Writes the digits of `value` and returns their end. */
static ALWAYS_INLINE char *decimal_put(char *to, uint64_t value) {
    if (value < DECIMAL_MILLION)
        return decimal_put_small(to, (uint32_t)value);
    return value < DECIMAL_BILLION ? decimal_put_medium(to, (uint32_t)value)
                                   : decimal_put_long(to, value);
}

/* How many digits `value` has. A loop over it becomes vector code, since it has no branches, and
 * its comparisons are signed, which is the only kind that AVX2 has. */
static inline unsigned decimal_width(uint32_t number) {
    int32_t value = (int32_t)MIN(number, INT32_MAX);
    return 1U + (value > 9) + (value > 99) + (value > 999) + (value > 9999) + (value > 99999) +
           (value > 999999) + (value > 9999999) + (value > 99999999) + (value > 999999999);
}
