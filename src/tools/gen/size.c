#include "gen/size.h"

#include "base/decimal.h"
#include "format/write.h"

enum {
    ONE = 1024, /* in fixed point, since floating point may differ between machines */
    SAMPLE_BYTES = 1 << 20,
    SAMPLE_N = 4096,
    CASES_COUNTED = 1 << 16, /* beyond these, their mean is good enough */
    USUAL_ROW_BYTES = 8
};

/* More than anyone can store, and small enough to multiply by ONE. */
static const uint64_t LARGEST_SIZE = (uint64_t)1 << 53;

static bool grows_with_n(const struct conditions *conditions) {
    return conditions->n_field != NO_FIELD && !conditions->n_is_value;
}

static int128 most_of(const struct plan *plan, const struct expression *size) {
    struct interval range = interval_of(size, plan->ranges);
    if (plan->request.sizes != GEN_SIZES_LARGEST || (size->fields & plan->analysis->unlimited) != 0)
        range = interval_prefer(range, (struct interval){0, (int128)3 * plan->request.max_n});
    return MAX(range.high, 1);
}

/* Of one step, in one of the plan's cases. */
static int128 most_rows_of(const struct plan *plan, const struct addend *addend) {
    const struct conditions *conditions = &plan->analysis->conditions;
    int128 most = most_of(plan, &addend->value);
    for (unsigned s = addend->scope; s != NO_STEP; s = conditions->format->steps[s].outer) {
        const struct step *step = &conditions->format->steps[s];
        if (scope_is_counted(step))
            most = interval_multiply(most, most_of(plan, &step->count));
        else if (step->kind == STEP_GROUP)
            most = interval_multiply(most, MIN(MAX(plan->request.max_n, 1), MAX_UNTIL_ROWS));
    }
    return MIN(most, plan->room[addend->sum]);
}

uint64_t size_most_rows(const struct plan *plan) {
    const struct conditions *conditions = &plan->analysis->conditions;
    int128 rows = 0;
    for (unsigned i = 0; i < conditions->addend_count; i++)
        if (conditions->sums[conditions->addends[i].sum].counts_rows)
            rows += most_rows_of(plan, &conditions->addends[i]);
    for (unsigned s = 0; s < conditions->format->step_count; s++)
        if (conditions->format->steps[s].closing.length > 0)
            rows += conditions->format->steps[s].outer != NO_STEP
                        ? NESTED_UNTIL_ROWS
                        : MIN(plan->request.max_n, MAX_UNTIL_ROWS);
    return (uint64_t)MAX(MAX(rows, 1), grows_with_n(conditions) ? plan->fitting_n.high : 0);
}

uint64_t size_of_case(const struct plan *plan, uint64_t n) {
    const struct conditions *conditions = &plan->analysis->conditions;
    if (!plan->analysis->is_plain)
        return USUAL_ROW_BYTES * (grows_with_n(conditions) ? n + 1 : 1);
    const struct structure_form *form = &STRUCTURE_FORMS[plan->main_structure->structure];
    uint64_t all_labels = 2 * n; /* the last digit of each, and the blank after it */
    for (uint64_t power = 10; power <= n; power *= 10)
        all_labels += n - power + 1;
    return conditions->format->first_structure * (decimal_width((uint32_t)n) + 1) +
           form->labels * (n - form->rows_less) * all_labels / n;
}

/* The same request without a search. A plain one is also made small, since only whether n is even
 * bears on what is possible at those sizes. */
static struct gen_request sample_of(const struct plan *plan) {
    struct gen_request sample = plan->request;
    if (plan->analysis->is_plain && sample.max_n > SAMPLE_N + 1 &&
        plan->analysis->summary.min_n < SAMPLE_N) {
        bool one_size = sample.min_n == sample.max_n;
        sample.max_n = SAMPLE_N + sample.max_n % 2;
        sample.min_n = one_size ? sample.max_n : MIN(sample.min_n, sample.max_n - 1);
    }
    if (plan->aim == NULL || !plan->analysis->is_plain)
        sample.winner = GEN_WINNER_ANY;
    return sample;
}

/* Real bytes over estimated ones. They differ where a short label is a hub, as in a sorted star. */
static bool measure_ratio(struct worker *worker, const struct plan *plan, uint64_t size,
                          uint64_t *ratio, spg_error *error) {
    enum { LEAST_SAMPLE = 24 }; /* cases, where their fields vary in length */
    const struct gen_request request = sample_of(plan);
    bool is_plain = plan->analysis->is_plain;
    struct plan sample;
    struct gen_memory memory = {0};
    struct buffer text = {0};
    uint64_t estimate = 0;
    uint64_t bytes = 0;
    bool ok = plan_make(&sample, plan->analysis, &request, NULL, error);
    for (uint64_t index = 0; ok; index++) {
        if (is_plain ? estimate >= MIN(size, SAMPLE_BYTES)
                     : bytes >= MIN(size, SAMPLE_BYTES) && (index >= LEAST_SAMPLE || bytes >= size))
            break;
        int64_t values[MAX_STEPS];
        struct planned_case made = {{values, .count = request.problem->format.step_count}, .n = 1};
        text.size = 0;
        if (sample.has_free_values)
            gen_draft_free_values(&sample, index, 1, values);
        ok = (sample.has_free_values ||
              gen_planned_case(worker, &memory, &sample, index, &made, error)) &&
             format_write_case(&request.problem->format, &made.tokens, true, &text, error);
        estimate += ok ? size_of_case(plan, made.n) : 0;
        bytes += text.size;
    }
    *ratio = bytes * ONE / MAX(estimate, 1);
    buffer_free(&text);
    gen_memory_free(&memory);
    return ok;
}

bool size_to_cases(struct worker *worker, const struct plan *plan, uint64_t size, uint64_t *cases,
                   spg_error *error) {
    uint64_t ratio;
    if (!measure_ratio(worker, plan, size, &ratio, error))
        return false;
    uint64_t wanted = MIN(size, LARGEST_SIZE) * ONE;
    uint64_t total = 0;
    for (*cases = 0; *cases < CASES_COUNTED; ++*cases) {
        struct random random = plan_random(plan, *cases);
        uint64_t next = size_of_case(plan, plan_draw(plan, *cases, 0, &random).n) * ratio;
        if (*cases > 0 && total + next / 2 > wanted)
            return true;
        total += next;
    }
    *cases = wanted / MAX(total / CASES_COUNTED, 1);
    return true;
}
