#include "tools/gen/fixture.h"

#include <criterion/criterion.h>

#include "engine/evaluate.h"
#include "support/problems.h"

static struct worker *worker;
static struct gen_memory memory;
static struct buffer text;

void fixture_open(void) {
    spg_error error;
    worker = engine_open(&(struct engine_options){.threads = 2}, &error);
    cr_assert_not_null(worker, "%s", error.message);
}

void fixture_close(void) {
    gen_memory_free(&memory);
    buffer_free(&text);
    engine_close(worker);
}

struct worker *fixture_worker(void) {
    return worker;
}

struct problem fixture_problem(const char *name) {
    struct problem problem;
    cr_assert(problem_find(name, &problem));
    return problem;
}

struct gen_ranges fixture_ranges(const struct problem *problem) {
    struct gen_ranges ranges;
    spg_error error;
    cr_assert(gen_request_ranges(&(struct gen_request){.problem = problem}, &ranges, &error), "%s",
              error.message);
    return ranges;
}

const char *fixture_text(struct gen_input input, spg_error *error) {
    text.size = 0;
    struct output *output = output_create(sink_to_buffer(&text), OUTPUT_PLAIN, error);
    bool ok = output != NULL && gen_write(worker, &input, output, error) &&
              output_finish(output, error) && buffer_append(&text, "", 1, error);
    output_free(output);
    return ok ? text.data : NULL;
}

bool fixture_try(struct gen_request request, spg_case *made, spg_error *error) {
    static uint32_t rows[3 * OUTLINE_MAX_N];
    request.max_n = MAX(request.min_n, request.max_n);
    struct tokens tokens;
    if (!gen_tokens(worker, &memory, &request, &tokens, error))
        return false;
    const struct run run = {.problem = request.problem, .limits = request.problem->limits};
    cr_assert(evaluate_tokens(worker, &run, &tokens, &(struct buffer){0}, error), "%s",
              error->message);
    spg_shape shape = request.problem->shape;
    size_t header = shape == SPG_ROOTED_TREE ? 2 : 1;
    cr_assert_leq(tokens.count, COUNT_OF(rows));
    for (size_t i = header; i < tokens.count; i++)
        rows[i - header] = (uint32_t)tokens.numbers[i];
    *made = (spg_case){.n = (uint32_t)tokens.numbers[0],
                       .root = header == 2 ? (uint32_t)tokens.numbers[1] : shape == SPG_TREE,
                       .rows = rows};
    cr_assert(made->n >= request.min_n && made->n <= request.max_n);
    return true;
}

spg_case fixture_make(struct gen_request request) {
    spg_case made;
    spg_error error;
    cr_assert(fixture_try(request, &made, &error), "%s", error.message);
    return made;
}

struct outline fixture_outline(const spg_case *tree) {
    cr_assert_leq(tree->n, OUTLINE_MAX_N);
    struct outline outline = {.order = {tree->root}};
    uint32_t reached = 1;
    for (uint32_t next = 0; next < reached; next++) {
        uint32_t v = outline.order[next];
        for (size_t end = 0; end < 2 * (size_t)(tree->n - 1); end++) {
            uint32_t other = tree->rows[end ^ 1];
            if (tree->rows[end] != v)
                continue;
            outline.degree[v]++;
            if (other == outline.parent[v])
                continue;
            outline.parent[other] = v;
            outline.depth[other] = outline.depth[v] + 1;
            outline.order[reached++] = other;
        }
    }
    return outline;
}

unsigned fixture_sides(const uint32_t *row, uint32_t n) {
    unsigned sides = 0;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            sides += (row[i] + 1) % n == row[j];
    return sides;
}
