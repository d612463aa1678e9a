#include "gen/all.h"

#include <inttypes.h>
#include <stdlib.h>

#include "gen/check.h"
#include "gen/maker/listing.h"

/* How many invalid cases in a row end a listing: as a rule, and where all must be written. */
enum { USUAL_DEAD_ENDS = 1000000, MAX_DEAD_ENDS = 50000000 };
static const size_t MAX_TEXT = 256 * MIB;

struct gen_all {
    struct worker *worker;
    struct analysis analysis;
    struct plan plan;
    struct gen_memory memory;
    struct listing listing;
    struct maker maker;
    uint64_t max_dead_ends;
    uint64_t n; /* of the next case; past the plan's range at the end */
};

static bool root_matters(const struct problem *problem) {
    const struct game_aim *aim = aim_of(problem);
    if (problem->format.root_field != NO_FIELD)
        return true;
    return problem_has_answers(problem) && !problem->game->unrooted &&
           (aim == NULL || !aim->ignores_root);
}

struct gen_all *gen_all_start(struct worker *worker, const struct gen_request *request,
                              bool labelled, spg_error *error) {
    struct gen_all *all = allocate_zeroed(1, sizeof *all, error);
    if (all == NULL)
        return NULL;
    const struct gen_request listed = {.problem = request->problem,
                                       .min_n = request->min_n,
                                       .max_n = request->max_n,
                                       .subtask = request->subtask,
                                       .max_value = request->max_value,
                                       .cases = request->cases};
    if (!analysis_for_request(&all->analysis, &listed, error) ||
        !plan_make(&all->plan, &all->analysis, &listed, NULL, error)) {
        gen_all_free(all);
        return NULL;
    }
    all->worker = worker;
    all->max_dead_ends = USUAL_DEAD_ENDS;
    all->plan.root_is_free = false;
    all->listing.labelled = labelled;
    all->listing.rooted = root_matters(listed.problem);
    all->maker.plan = &all->plan;
    all->maker.memory = &all->memory;
    all->maker.listing = &all->listing;
    bool has_n = all->analysis.conditions.n_field != NO_FIELD;
    all->n = (uint64_t)(has_n ? all->plan.fitting_n.low : all->plan.fitting_n.high);
    return all;
}

static enum attempt try_next(struct gen_all *all, spg_error *error) {
    struct maker *maker = &all->maker;
    maker->error = error;
    maker->design.n = all->n;
    enum attempt attempt = maker_make(maker);
    if (all->listing.has_failed) {
        error_no_memory(error);
        return ATTEMPT_FAILED;
    }
    all->n += !listing_advance(&all->listing);
    return attempt == ATTEMPT_MADE ? check_limits(all->worker, maker) : attempt;
}

bool gen_all_next(struct gen_all *all, struct tokens *next, spg_error *error) {
    *next = (struct tokens){0};
    for (uint64_t dead_ends = 0; all->n <= all->plan.fitting_n.high; dead_ends++) {
        if (dead_ends == all->max_dead_ends)
            return error_set(error, SPG_BAD_REQUEST,
                             "too few of the cases with %s = %" PRIu64 " are valid to list them",
                             analysis_name_of_n(all->plan.analysis), all->n);
        enum attempt attempt = try_next(all, error);
        if (attempt == ATTEMPT_MADE)
            *next = all->maker.tokens;
        if (attempt != ATTEMPT_DEAD_END)
            return attempt == ATTEMPT_MADE;
    }
    return true;
}

uint64_t gen_all_n(const struct gen_all *all) {
    return all->maker.design.n;
}

void gen_all_free(struct gen_all *all) {
    if (all == NULL)
        return;
    analysis_free(&all->analysis);
    gen_memory_free(&all->memory);
    listing_free(&all->listing);
    free(all);
}

/* ---- All of them as one input ---- */

static bool still_fits(const struct gen_all *all, uint64_t cases, int128 *totals, size_t size,
                       spg_error *error) {
    const struct conditions *conditions = &all->analysis.conditions;
    const char *name = conditions->problem->name;
    uint64_t most = all->analysis.summary.max_cases;
    for (unsigned s = 0; s < conditions->sum_count; s++) {
        totals[s] += all->plan.room[s] - all->maker.room[s];
        if (conditions->sums[s].source != NULL && totals[s] > conditions->sums[s].limit)
            return error_set(error, SPG_BAD_REQUEST, "all those cases together would pass '%s'",
                             conditions->sums[s].text);
    }
    if (cases > most)
        return error_set(error, SPG_BAD_REQUEST,
                         "an input of %s has at most %" PRIu64 " case%s, and there are more; %s",
                         name, most, plural(most),
                         conditions->problem->format.count_field == NO_FIELD
                             ? "add --layout counted"
                             : "lower -n or --max-value");
    return size <= MAX_TEXT ||
           error_set(error, SPG_BAD_REQUEST,
                     "all those cases take more than %zu MiB; lower -n or --max-value",
                     MAX_TEXT / MIB);
}

static bool check_count(const struct gen_all *all, uint64_t cases, spg_error *error) {
    const struct conditions *conditions = &all->analysis.conditions;
    uint64_t least = MAX(all->analysis.summary.min_cases, 1);
    if (cases < least)
        return error_set(error, SPG_BAD_REQUEST,
                         "there are %" PRIu64
                         " such cases, and an input of %s has at least %" PRIu64,
                         cases, conditions->problem->name, least);
    return cases == all->plan.request.cases ||
           !field_set_has(conditions->mentioned, conditions->format->count_field) ||
           error_set(error, SPG_BAD_REQUEST,
                     "the cases of %s depend on their number, so they cannot all be listed",
                     conditions->problem->name);
}

bool gen_all_text(struct worker *worker, const struct gen_request *request,
                  struct input_text *input, spg_error *error) {
    struct gen_all *all = gen_all_start(worker, request, false, error);
    int128 totals[MAX_SUMS] = {0};
    bool ok = all != NULL;
    if (ok)
        all->max_dead_ends = MAX_DEAD_ENDS;
    for (struct tokens next; ok && (ok = gen_all_next(all, &next, error)) && next.count > 0;)
        ok = input_text_add(input, &next, error) &&
             still_fits(all, input->cases, totals, input->text.size, error);
    ok = ok && check_count(all, input->cases, error);
    gen_all_free(all);
    return ok;
}
