#include "search/special_numbers.h"

#include "format/interval.h"

/* As witnesses, they decide whether any number of 64 bits is prime. */
static const int64_t PRIMES[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47};

/* The test of Miller and Rabin. */
static bool passes_for_prime(int64_t number, int64_t witness) {
    int twos = __builtin_ctzll((uint64_t)number - 1);
    int128 power = 1;
    int128 square = witness;
    for (int64_t exponent = (number - 1) >> twos; exponent > 0; exponent /= 2) {
        power = exponent % 2 == 1 ? power * square % number : power;
        square = square * square % number;
    }
    bool passes = power == 1;
    for (; !passes && twos > 0; twos--, power = power * power % number)
        passes = power == number - 1;
    return passes;
}

static bool is_prime(int64_t number) {
    for (size_t i = 0; i < COUNT_OF(PRIMES); i++)
        if (number != PRIMES[i] &&
            (number % PRIMES[i] == 0 || !passes_for_prime(number, PRIMES[i])))
            return false;
    return true;
}

static int64_t prime_up_to(int64_t most) {
    while (most >= 2 && !is_prime(most))
        most--;
    return most >= 2 ? most : 0;
}

struct divisible {
    int64_t number;
    int64_t divisors;
};

/* Tries the multiples by the primes from `first` on. The best has no exponent above the one before.
 */
/* NOLINTNEXTLINE(misc-no-recursion): it goes one deeper for each of PRIMES */
static struct divisible most_divisible(struct divisible start, size_t first, int most_exponent,
                                       int64_t most) {
    struct divisible best = start;
    int64_t number = start.number;
    for (int exponent = 1;
         first < COUNT_OF(PRIMES) && exponent <= most_exponent && number <= most / PRIMES[first];
         exponent++) {
        number *= PRIMES[first];
        const struct divisible multiple = {number, start.divisors * (exponent + 1)};
        const struct divisible found = most_divisible(multiple, first + 1, exponent, most);
        best = found.divisors > best.divisors ? found : best;
    }
    return best;
}

int64_t special_number(enum special_number kind, int64_t most) {
    if (most < 1)
        return 0;
    int64_t number = 0;
    switch (kind) {
    case NUMBER_PRIME:
        return prime_up_to(most);
    case NUMBER_WITH_MOST_DIVISORS:
        return most_divisible((struct divisible){1, 1}, 0, 64, most).number;
    case NUMBER_SQUARE_OF_PRIME:
    case NUMBER_OF_TWO_PRIMES:
        number = prime_up_to((int64_t)interval_root(most, 2));
        return number * prime_up_to(number - (kind == NUMBER_OF_TWO_PRIMES));
    case NUMBER_CUBE:
        number = (int64_t)interval_root(most, 3);
        return number * number * number;
    case NUMBER_FIBONACCI:
        number = 1;
        for (int64_t before = 1; before <= most - number; before = number - before)
            number += before;
        return number;
    default:
        while (most >= 9 && number <= (most - 9) / 10)
            number = 10 * number + 9;
        return number;
    }
}

const char *special_number_name(enum special_number kind) {
    static const char *const NAMES[SPECIAL_NUMBERS] = {"primes",
                                                       "numbers with the most divisors",
                                                       "squares of primes",
                                                       "products of two primes",
                                                       "cubes",
                                                       "Fibonacci numbers",
                                                       "numbers of nines"};
    return NAMES[kind];
}
