/* Numbers on which arithmetic goes wrong or is slow, and which chance never gives. */
#pragma once

#include <stdint.h>

enum special_number {
    NUMBER_PRIME,
    NUMBER_WITH_MOST_DIVISORS,
    NUMBER_SQUARE_OF_PRIME,
    NUMBER_OF_TWO_PRIMES, /* which are near its square root */
    NUMBER_CUBE,
    NUMBER_FIBONACCI, /* two in a row take Euclid's algorithm the most steps */
    NUMBER_OF_NINES,
    SPECIAL_NUMBERS
};

/* The greatest of that kind up to `most`, or a near one if it is of two primes; 0 for none. */
int64_t special_number(enum special_number kind, int64_t most);

/* In the plural, such as "primes". */
const char *special_number_name(enum special_number kind);
