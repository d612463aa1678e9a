#include "bench/scale.h"

#include <math.h>
#include <stdlib.h>

enum {
    USUAL_RUNS = 3,
    SMALLEST_N = 16,
    WANTED_SUM_N = 100000, /* where n must stay small, several cases make up for it */
    FEWEST_FITTED = 3,
    MOST_FITTED = 4
};

static const double CLOCK_STEP = 1e-6; /* a time of 0 would have no logarithm */

/* Both in seconds beyond the start-up. */
static const double MEASURABLE = 0.0005;
static const double SLOW_ENOUGH = 0.5;

struct kind {
    enum gen_shape shape;
    enum gen_pattern pattern;
};

/* Those that make a careless solver quadratic. In a tree that is depth, degree, or both at once. */
static size_t list_kinds(const struct input_maker *maker, struct kind *kinds) {
    static const enum gen_shape TREES[SCALE_MOST_SHAPES] = {GEN_RANDOM, GEN_PATH,  GEN_CATERPILLAR,
                                                            GEN_BINARY, GEN_BROOM, GEN_STAR};
    static const enum gen_pattern PATTERNS[SCALE_MOST_SHAPES] = {
        GEN_PATTERN_UNIFORM,  GEN_PATTERN_EQUAL, GEN_PATTERN_SORTED,
        GEN_PATTERN_REVERSED, GEN_PATTERN_TINY,  GEN_PATTERN_EXTREME};
    struct gen_shapes shapes = gen_problem_shapes(&maker->problem);
    for (uint32_t i = 0; i < shapes.count; i++)
        if (shapes.list[i] == GEN_CATERPILLAR) {
            shapes = (struct gen_shapes){TREES, SCALE_MOST_SHAPES};
            break;
        }
    size_t count = shapes.count > 0 ? MIN(shapes.count, SCALE_MOST_SHAPES) : SCALE_MOST_SHAPES;
    for (size_t i = 0; i < count; i++)
        kinds[i] = shapes.count > 0 ? (struct kind){shapes.list[i], GEN_PATTERN_UNIFORM}
                                    : (struct kind){GEN_MIXED, PATTERNS[i]};
    return count;
}

/* The smallest inputs take no time to speak of, so the best time of all is the start-up. */
static double start_up_seconds(const struct curve *curve) {
    double least = INFINITY;
    for (size_t i = 0; i < curve->count; i++)
        least = fmin(least, curve->points[i].y);
    return least;
}

/* The k of the y = c * x^k that fits two or more positive points best, on log-log paper. */
static double fit_exponent(const struct point *points, size_t count) {
    double middle = 0;
    for (size_t i = 0; i < count; i++)
        middle += log(points[i].x) / (double)count;
    double covariance = 0;
    double variance = 0;
    for (size_t i = 0; i < count; i++) {
        double offset = log(points[i].x) - middle;
        covariance += offset * log(points[i].y);
        variance += offset * offset;
    }
    return covariance / variance;
}

void curve_fit(struct curve *curve) {
    double start_up = start_up_seconds(curve);
    struct point work[MOST_FITTED];
    size_t count = 0;
    for (size_t i = curve->count; i-- > 0 && count < MOST_FITTED;) {
        double seconds = curve->points[i].y - start_up;
        if (seconds < fmax(MEASURABLE, start_up / 5))
            break;
        work[count++] = (struct point){curve->points[i].x, seconds};
    }
    curve->exponent = count >= FEWEST_FITTED && !failure_happened(&curve->failure)
                          ? fit_exponent(work, count)
                          : NAN;
}

static bool has_ended(const struct curve *curve) {
    return failure_happened(&curve->failure) ||
           (curve->count > 0 &&
            curve->points[curve->count - 1].y - start_up_seconds(curve) > SLOW_ENOUGH);
}

/* Raises the curve's next point to the entry's time on the input. */
static bool measure_entry(struct scale *scale, const struct bench_entry *entry, uint64_t n,
                          struct curve *curve, spg_error *error) {
    double best = INFINITY;
    for (size_t run = 0; run < scale->runs; run++) {
        struct sample sample = {0};
        if (!bench_entry_run(entry, scale->input, 0, &sample, &curve->failure, error))
            return false;
        if (failure_happened(&curve->failure)) {
            curve->failed_n = n;
            scale->failures++;
            return true;
        }
        best = fmin(best, sample.cpu_seconds);
    }
    struct point *next = &curve->points[curve->count];
    *next = (struct point){(double)n, fmax(fmax(best, CLOCK_STEP), next->y)};
    return true;
}

static bool measure_input(struct scale *scale, struct gen_request request, bool *made,
                          spg_error *error) {
    bool made_now = false;
    if (!bench_input_generate(scale->input, request, 1, &made_now, error))
        return false;
    *made |= made_now;
    for (size_t i = 0; made_now && i < scale->count; i++) {
        struct curve *curve = &scale->curves[i].by_shape[scale->shape_count];
        if (!has_ended(curve) &&
            !measure_entry(scale, &scale->entries[i], request.max_n, curve, error))
            return false;
    }
    return true;
}

/* A solver may stop early once it sees who wins, so each winner that can be had is timed. */
static bool measure_size(struct scale *scale, struct kind kind, uint64_t n, spg_error *error) {
    struct gen_request request = input_maker_request(scale->maker, n, scale->cases);
    request.shape = kind.shape;
    request.pattern = kind.pattern;
    bool made = false;
    if (request.winner == GEN_WINNER_MIXED) {
        for (request.winner = GEN_WINNER_FIRST; request.winner <= GEN_WINNER_SECOND;
             request.winner++)
            if (!measure_input(scale, request, &made, error))
                return false;
    }
    request.winner = GEN_WINNER_ANY;
    if (!made && !measure_input(scale, request, &made, error))
        return false;
    for (size_t i = 0; made && i < scale->count; i++) {
        struct curve *curve = &scale->curves[i].by_shape[scale->shape_count];
        curve->count += !has_ended(curve);
    }
    return true;
}

static bool all_have_ended(const struct scale *scale) {
    for (size_t i = 0; i < scale->count; i++)
        if (!has_ended(&scale->curves[i].by_shape[scale->shape_count]))
            return false;
    return true;
}

/* A kind that the limits rule out at the largest n, such as a star under a limit on degrees, gets
 * no curve. */
static bool measure_kind(struct scale *scale, struct kind kind, spg_error *error) {
    const struct input_maker *maker = scale->maker;
    struct gen_request largest = input_maker_request(maker, maker->max_n, scale->cases);
    largest.shape = kind.shape;
    largest.winner = GEN_WINNER_ANY;
    bool made = false;
    if (!input_maker_write(&scale->input->jury, scale->input->worker, &largest,
                           &scale->input->test.input, &made, error))
        return false;
    for (unsigned halvings = SCALE_MOST_SIZES; made && halvings-- > 0 && !all_have_ended(scale);) {
        uint64_t n = maker->max_n >> halvings;
        if ((n >= MAX(SMALLEST_N, maker->ranges.min_n) || halvings == 0) &&
            !measure_size(scale, kind, n, error))
            return false;
    }
    for (size_t i = 0; made && i < scale->count; i++) {
        struct curve *curve = &scale->curves[i].by_shape[scale->shape_count];
        curve->shape =
            kind.shape != GEN_MIXED ? gen_shape_name(kind.shape) : gen_pattern_name(kind.pattern);
        curve_fit(curve);
    }
    scale->shape_count += made;
    return true;
}

bool scale_run(struct scale *scale, spg_error *error) {
    const struct input_maker *maker = scale->maker;
    uint64_t cases = MIN(WANTED_SUM_N / MAX(maker->max_n, 1), input_maker_cases_per_run(maker));
    scale->cases = MAX(cases, maker->ranges.min_cases);
    scale->runs = scale->runs != 0 ? scale->runs : USUAL_RUNS;
    scale->curves = allocate_zeroed(scale->count, sizeof *scale->curves, error);
    if (scale->curves == NULL)
        return false;
    struct kind kinds[SCALE_MOST_SHAPES];
    size_t count = list_kinds(maker, kinds);
    for (size_t i = 0; i < count; i++)
        if (!measure_kind(scale, kinds[i], error))
            return false;
    return scale->shape_count > 0; /* otherwise *error says why the last could not be made */
}

void scale_free(struct scale *scale) {
    free(scale->curves);
    scale->curves = NULL;
}
