#include "explore/small_cases.h"

#include <string.h>

#include "format/write.h"
#include "gen/all.h"
#include "gen/case.h"
#include "gen/key_set.h"
#include "gen/ranges.h"
#include "report/text.h"

enum {
    LISTED_CASES = 1100, /* for each of the sizes below */
    RANDOM_CASES = 200,  /* likewise */
    MOST_TOO_LARGE = 3,  /* likewise */
    MOST_TOKENS = 100000,
};

/* How far n and the other numbers go beyond their least values. A mistake may show only with many
 * small numbers, or only with a few large ones. */
static const struct case_sizes LADDER[] = {{0, 2, 3},  {0, 1, 12},  {0, 0, 1000}, {0, 1, 40},
                                           {0, 4, 6},  {0, 7, 1},   {0, 3, 99},   {0, 9, 9},
                                           {0, 13, 3}, {0, 19, 30}, {0, 2, 1000}};

struct walk {
    struct small_cases *cases;
    struct worker *worker;
    struct problem problem;
    struct gen_ranges ranges;
    uint64_t least_value; /* the farthest from 0 that some number must be */
    struct gen_memory memory;
    struct buffer text;
    struct buffer line;
    struct key_set seen; /* the hashes of the cases so far */
    unsigned too_large;  /* cases of the present sizes */
    bool has_enough;
};

static uint64_t add_capped(uint64_t first, uint64_t second) {
    return first + MIN(second, INT64_MAX - MIN(first, INT64_MAX));
}

/* A case that cannot be made is no failure. */
static bool note_obstacle(struct walk *walk, const spg_error *error) {
    if (walk->cases->obstacle.status == SPG_OK)
        walk->cases->obstacle = *error;
    return error->status != SPG_SYSTEM;
}

static bool find_ranges(struct walk *walk, spg_error *error) {
    const struct gen_request request = {.problem = &walk->problem, .max_value = INT32_MAX};
    walk->problem.largest_size = SPG_MAX_N;
    if (!gen_request_ranges(&request, &walk->ranges, error))
        return false;
    for (unsigned field = 0; field < walk->problem.format.field_count; field++) {
        const struct bounds range = walk->ranges.fields[field];
        const uint64_t least = range.low > 0    ? (uint64_t)range.low
                               : range.high < 0 ? 0 - (uint64_t)range.high
                                                : 0;
        if (!field_set_has(walk->ranges.sizes, field) && range.low <= range.high)
            walk->least_value = MAX(walk->least_value, least);
    }
    return true;
}

static struct gen_request request_for(struct walk *walk, struct case_sizes sizes) {
    const struct gen_ranges *ranges = &walk->ranges;
    const bool counts_nothing = ranges->counts_nothing;
    const uint64_t max_n = counts_nothing ? sizes.max_value : sizes.max_n;
    walk->problem.largest_size = 2 * MAX(MIN(sizes.max_n, SPG_MAX_N), MAX(ranges->min_n, 1));
    return (struct gen_request){.problem = &walk->problem,
                                .min_n = MAX(ranges->min_n, sizes.min_n),
                                .max_n = MAX(MIN(max_n, ranges->max_n), ranges->min_n),
                                .max_value = MAX(sizes.max_value, 1)};
}

bool small_case_line(const struct buffer *text, struct buffer *line, spg_error *error) {
    bool fine = true;
    line->size = 0;
    for (size_t i = 0; fine && i + 1 < text->size; i++)
        fine = text->data[i] == '\n' ? buffer_append(line, " / ", strlen(" / "), error)
                                     : buffer_append(line, &text->data[i], 1, error);
    return fine && buffer_append(line, "", 1, error);
}

enum visit_result small_case_failed(const char *line, spg_error *error) {
    const bool is_too_large = error->beyond_search;
    error_set(error, error->status, "on the case %s: %s", phrase("%s", line).text, error->message);
    return error->status != SPG_BAD_INPUT ? VISIT_FAILED
           : is_too_large                 ? VISIT_TOO_LARGE
                                          : VISIT_GO_ON;
}

static bool offer(struct walk *walk, const struct tokens *tokens, spg_error *error) {
    if (tokens->count > MOST_TOKENS) {
        walk->too_large = MOST_TOO_LARGE;
        error_set(error, SPG_BAD_REQUEST, "its limits allow no small case");
        return note_obstacle(walk, error);
    }
    walk->text.size = 0;
    if (!format_write_case(&walk->problem.format, tokens, true, &walk->text, error) ||
        !small_case_line(&walk->text, &walk->line, error) ||
        !key_set_reserve(&walk->seen, 1, error))
        return false;
    if (!key_set_add(&walk->seen, key_of_bytes(0, walk->line.data, walk->line.size)))
        return true;
    const enum visit_result result =
        walk->cases->visit(walk->cases->context, tokens, walk->line.data, error);
    if (result == VISIT_TOO_LARGE)
        walk->too_large += walk->cases->only_lists ? MOST_TOO_LARGE : 1;
    walk->has_enough |= result == VISIT_ENOUGH;
    return result != VISIT_FAILED;
}

/* Visits the first `most` cases, and sets *is_complete if there are no more. */
static bool list_cases(struct walk *walk, const struct gen_request *request, uint64_t most,
                       bool *is_complete, spg_error *error) {
    struct gen_all *all = gen_all_start(walk->worker, request, false, error);
    bool is_listing = all != NULL;
    bool fine = true;
    struct tokens next;
    walk->too_large = 0;
    *is_complete = false;
    for (uint64_t count = 0; fine && is_listing && walk->too_large < MOST_TOO_LARGE; count++) {
        is_listing = gen_all_next(all, &next, error);
        if (is_listing && (next.count == 0 || count == most)) {
            *is_complete = next.count == 0 && walk->too_large == 0;
            break;
        }
        fine = !is_listing || offer(walk, &next, error);
    }
    gen_all_free(all);
    return fine && (is_listing || note_obstacle(walk, error));
}

static bool visit_sizes(struct walk *walk, struct case_sizes sizes, spg_error *error) {
    const struct case_sizes *bounds = walk->cases->sizes;
    if (bounds != NULL)
        sizes = (struct case_sizes){bounds->min_n, MIN(sizes.max_n, bounds->max_n),
                                    MIN(sizes.max_value, bounds->max_value)};
    struct gen_request request = request_for(walk, sizes);
    bool is_complete = false;
    if (!list_cases(walk, &request, LISTED_CASES, &is_complete, error))
        return false;
    for (; !is_complete && request.seed < RANDOM_CASES && walk->too_large < MOST_TOO_LARGE;
         request.seed++) {
        struct tokens made;
        request.pattern = request.seed % 4 == 0 ? GEN_PATTERN_MIXED : GEN_PATTERN_UNIFORM;
        if (!gen_tokens(walk->worker, &walk->memory, &request, &made, error))
            return note_obstacle(walk, error);
        if (!offer(walk, &made, error))
            return false;
    }
    return true;
}

/* Where some number must be large, the others are also tried small while that one is least. */
static bool climb_ladder(struct walk *walk, spg_error *error) {
    for (size_t step = 0; step < COUNT_OF(LADDER) && !walk->has_enough; step++) {
        const struct case_sizes small = {.max_n = walk->ranges.min_n + LADDER[step].max_n,
                                         .max_value = LADDER[step].max_value};
        const struct case_sizes shifted = {
            .max_n = small.max_n, .max_value = add_capped(walk->least_value, small.max_value)};
        if ((walk->least_value > small.max_value && !visit_sizes(walk, small, error)) ||
            !visit_sizes(walk, shifted, error))
            return false;
    }
    return true;
}

static bool visit_all(struct walk *walk, spg_error *error) {
    struct small_cases *cases = walk->cases;
    if (!find_ranges(walk, error))
        return note_obstacle(walk, error);
    if (cases->sizes != NULL) {
        const struct gen_request request = request_for(walk, *cases->sizes);
        if (!list_cases(walk, &request, cases->most_listed, &cases->is_complete, error))
            return false;
    }
    return cases->is_complete || cases->only_lists || climb_ladder(walk, error);
}

bool small_cases_visit(struct small_cases *cases, struct worker *worker, spg_error *error) {
    struct walk walk = {.cases = cases, .worker = worker, .problem = *cases->problem};
    cases->is_complete = false;
    cases->obstacle.status = SPG_OK;
    const bool fine = visit_all(&walk, error);
    key_set_free(&walk.seen);
    gen_memory_free(&walk.memory);
    buffer_free(&walk.text);
    buffer_free(&walk.line);
    return fine;
}

struct case_sizes small_cases_sizes(const struct problem *problem, struct case_sizes wanted) {
    struct walk walk = {.problem = *problem};
    spg_error unused;
    if (!find_ranges(&walk, &unused))
        return wanted;
    if (wanted.max_n < walk.ranges.min_n)
        wanted.max_n += walk.ranges.min_n;
    if (wanted.max_value < walk.least_value)
        wanted.max_value = add_capped(walk.least_value, wanted.max_value);
    if (walk.ranges.counts_nothing)
        wanted.max_n = 0;
    return wanted;
}
