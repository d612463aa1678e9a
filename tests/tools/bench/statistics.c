#include "bench/benchmark.h"

#include <criterion/criterion.h>
#include <math.h>

#include "bench/scale.h"

Test(solvers_statistics, spread_of_an_even_and_of_a_single_sample) {
    struct spread spread = spread_of((double[]){9, 1, 4, 2}, 4);
    cr_assert(spread.median == 3 && spread.mean == 4 && spread.min == 1 && spread.max == 9);
    cr_assert_float_eq(spread.deviation, sqrt(38.0 / 3), 1e-12);
    spread = spread_of((double[]){5}, 1);
    cr_assert(spread.median == 5 && spread.deviation == 0);
}

static struct curve fitted(double start_up, double last_seconds, double exponent) {
    struct curve curve = {.count = SCALE_MOST_SIZES};
    for (size_t i = 0; i < curve.count; i++) {
        double share = ldexp(1, (int)i + 1 - SCALE_MOST_SIZES);
        curve.points[i] =
            (struct point){1e5 * share, start_up + last_seconds * pow(share, exponent)};
    }
    curve_fit(&curve);
    return curve;
}

Test(solvers_statistics, growth_is_fitted_without_the_start_up) {
    const struct curve linear = fitted(0.05, 0.1, 1);
    const struct curve quadratic = fitted(0.05, 0.4, 2);
    cr_assert_float_eq(linear.exponent, 1, 0.01);
    cr_assert_float_eq(quadratic.exponent, 2, 0.01);
    cr_assert(!curve_is_steep(&linear) && curve_is_steep(&quadratic));
}

Test(solvers_statistics, growth_that_drowns_in_the_start_up_is_not_guessed) {
    const struct curve curve = fitted(0.05, 0.004, 2);
    cr_assert(isnan(curve.exponent) && !curve_is_steep(&curve));
}

Test(solvers_statistics, a_curve_is_steep_from_the_figure_that_is_shown) {
    const struct curve below = {.exponent = 1.44};
    const struct curve above = {.exponent = 1.46};
    cr_assert(!curve_is_steep(&below) && curve_is_steep(&above) && curve_growth(&above) == 1.5);
}
