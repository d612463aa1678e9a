/* The tests that are made without a look at any bad solution: the table of recipes, the ends of the
 * limits, the smallest cases, and the most varied of what the search finds. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "suite/draft.h"

enum {
    USUAL_TESTS = 44,
    USUAL_UNANSWERED_TESTS = 24,
    FEWEST_FOUND_TESTS = 16, /* however many the table has */
    LISTED_TESTS = 2,
    FEWEST_LISTED = 8, /* cases in one of them */
    MOST_LISTED = 2000
};

struct making {
    struct draft *draft;
    const struct recipe *recipes; /* what is being tried; or else */
    const struct phrase *abouts;
    size_t tests;
    struct field_ranges seen;
    struct choice choice;
    bool has_gaps;         /* no case was found for some kind of test */
    struct phrase refused; /* the kinds of test that the validator left none of */
};

static bool reaches_end(const struct space *space, const struct field_ranges *extent,
                        unsigned field, bool is_high) {
    return is_high ? extent->fields[field].high >= space->ranges[field].high
                   : extent->fields[field].low <= space->ranges[field].low;
}

static bool reaches_new_end(const struct making *making, const struct field_ranges *extent) {
    const struct space *space = &making->draft->space;
    for (unsigned i = 0; i < 2 * space_format(space)->field_count; i++)
        if (reaches_end(space, extent, i / 2, i % 2) &&
            !reaches_end(space, &making->seen, i / 2, i % 2))
            return true;
    return false;
}

static bool take_test(void *context, const struct made_test *made, spg_error *error) {
    struct making *making = context;
    struct draft *draft = making->draft;
    const struct candidate *candidate = made->candidate;
    const struct recipe *recipe = making->recipes != NULL ? &making->recipes[made->index] : NULL;
    if (candidate == NULL && made->is_refused && recipe != NULL && recipe->about[0] != '\0')
        making->refused = phrase("%s; %s", making->refused.text, recipe->about);
    making->has_gaps |= candidate == NULL && !made->is_refused;
    if (candidate == NULL || draft_find(draft, candidate->hash) != NULL)
        return true;
    struct draft_test test = {.rank = recipe != NULL                         ? recipe->rank
                                      : made->index < FEWEST_FOUND_TESTS / 2 ? RANK_KEY
                                                                             : RANK_USUAL,
                              .cases = candidate->input.count,
                              .has_recipe = candidate->has_recipe,
                              .recipe = candidate->recipe};
    test.rank = reaches_new_end(making, &candidate->extent) ? RANK_LIMIT : test.rank;
    test.about = recipe != NULL ? recipe_describe(&draft->space, &candidate->extent, recipe->field,
                                                  recipe->about)
                                : making->abouts[made->index];
    field_ranges_add(&making->seen, &candidate->extent);
    if (recipe != NULL)
        choice_cover(&making->choice, candidate);
    making->tests++;
    return draft_add(draft, test, made->input, made->answer, error);
}

/* Either `recipes`, or `candidates` and what each is about. */
static bool make_tests(struct making *making, const struct recipe *recipes,
                       const struct candidate *candidates, const struct phrase *abouts,
                       size_t count, spg_error *error) {
    struct draft *draft = making->draft;
    struct goal goal = {.take = take_test, .context = making};
    making->recipes = recipes;
    making->abouts = abouts;
    draft_set_goal(draft, &goal, 0, phrase("making tests"));
    return input_search_try(&draft->search, candidates, recipes, count, error);
}

/* ---- The tests that every suite has ---- */

static bool add_table(struct making *making, spg_error *error) {
    struct draft *draft = making->draft;
    struct buffer table = {0};
    bool ok = recipes_list(&draft->space, draft->search.seed, &table, error) &&
              make_tests(making, (const void *)table.data, NULL, NULL,
                         table.size / sizeof(struct recipe), error);
    buffer_free(&table);
    return ok;
}

static bool add_ends(struct making *making, spg_error *error) {
    const struct space *space = &making->draft->space;
    for (unsigned i = 0; i < 2 * space_format(space)->field_count; i++) {
        unsigned field = i / 2;
        bool is_high = i % 2 == 1;
        bool is_open = is_high && field_set_has(space->analysis->unlimited, field);
        if (!field_set_has(space->sizes | space->values, field) || is_open ||
            reaches_end(space, &making->seen, field, is_high))
            continue;
        const struct recipe recipe =
            recipe_for_end(space, making->draft->search.seed, field, is_high);
        if (!make_tests(making, &recipe, NULL, NULL, 1, error))
            return false;
    }
    return true;
}

static bool add_smallest_cases(struct making *making, spg_error *error) {
    const struct space *space = &making->draft->space;
    uint64_t most = MIN(space_cases_within_sums(space, SMALL_SIZES), MOST_LISTED);
    const struct phrase about = phrase("small cases, listed in order");
    struct small_inputs small = {.space = space};
    struct candidate listed = {0};
    bool ok = true;
    for (int i = 0; ok && i < LISTED_TESTS && most >= FEWEST_LISTED; i++)
        ok = small_inputs_next(&small, making->draft->worker, most, &listed.input, error) &&
             (listed.input.count == 0 || make_tests(making, NULL, &listed, &about, 1, error));
    small_inputs_free(&small);
    case_list_free(&listed.input);
    return ok;
}

static bool add_no_cases(struct draft *draft, spg_error *error) {
    const struct format *format = space_format(&draft->space);
    if (format->count_field == NO_FIELD || format->layout != SPG_LAYOUT_COUNTED ||
        draft->space.limits->bounds[format->count_field].low != 0)
        return true;
    const struct jury *jury = draft->suite->jury;
    const struct draft_test empty = {.rank = RANK_LIMIT, .about = phrase("no cases")};
    struct input_text input = {.format = *format};
    struct buffer answer = {0};
    struct test test = {0};
    bool ok =
        input_text_finish(&input, error) && test_start(&test, &draft->space, &input.text, error);
    if (ok && !jury_validate(jury, draft->worker, &test, draft->space.subtask, error))
        ok = error->status == SPG_BAD_INPUT;
    else
        ok = ok && jury_answer(jury, draft->worker, &test, error) &&
             copy_spool(&test.answer, &answer, error) &&
             draft_add(draft, empty, &input.text, &answer, error);
    test_free(&test);
    buffer_free(&answer);
    buffer_free(&input.text);
    return ok;
}

/* ---- The search ---- */

static bool add_found(struct making *making, size_t wanted, spg_error *error) {
    struct chosen_tests chosen = {0};
    bool ok = choice_make(&making->choice, wanted, &chosen, error) &&
              make_tests(making, NULL, chosen.tests, chosen.abouts, chosen.count, error);
    chosen_tests_free(&chosen);
    return ok;
}

static bool start_from_own_tests(struct draft *draft, spg_error *error) {
    size_t count = 0;
    const struct draft_test *tests = draft_tests(draft, &count);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        if (tests[i].is_own && (tests[i].subtasks & subtask_bit(draft->space.subtask)) != 0)
            ok = draft_start_from(draft, &tests[i], error);
    return ok;
}

/* Where the generator can aim at each winner, or nothing gives answers, there is less to find.
 * There is most in the last subtask of a problem that has only a model, and the runs on a few
 * numbers are the quickest. */
static double share_of_effort(const struct draft *draft) {
    if (!jury_has_answers(draft->suite->jury))
        return 1.0 / 48;
    if (aim_of(&draft->problem) != NULL)
        return 1.0 / 8;
    bool is_last = draft->space.subtask == draft->problem.subtask_count;
    if (draft->search_jury.answers != NULL || !is_last)
        return 1;
    return space_counts_nothing(&draft->space) ? 2 : 1.5;
}

static bool search(struct making *making, spg_error *error) {
    struct draft *draft = making->draft;
    bool has_answers = jury_has_answers(draft->suite->jury);
    struct goal goal = {0};
    draft_set_goal(draft, &goal, share_of_effort(draft), phrase("searching"));
    if (!start_from_own_tests(draft, error) || !input_search_run(&draft->search, error))
        return false;
    const struct phrase cut_short =
        phrase("The answers take long, so the search%s stopped after %" PRIu64
               " inputs. Another machine may give another suite.",
               draft_where(draft).text, draft->search.coverage.inputs);
    size_t usual = has_answers ? USUAL_TESTS : USUAL_UNANSWERED_TESTS;
    size_t wanted = MAX(usual - MIN(making->tests, usual), has_answers ? FEWEST_FOUND_TESTS : 1);
    return (!draft->search.was_cut_short || add_line(&draft->report->notes, cut_short, error)) &&
           add_found(making, wanted, error);
}

/* If not even one case can be made, the generator says why. */
static bool explain_no_test(const struct draft *draft, spg_error *error) {
    const struct space *space = &draft->space;
    struct gen_memory memory = {0};
    if (gen_planned_case(draft->worker, &memory, space->plan, 0, &(struct planned_case){0}, error))
        error_set(error, SPG_BAD_REQUEST, "no whole input was found %s",
                  draft->coverage.refused > 0 ? "that the validator accepts" : "within the limits");
    gen_memory_free(&memory);
    error_append(error, "%s", draft_where(draft).text);
    return false;
}

/* Names a size that the generator could not take even half way to its limit. */
static bool warn_of_small_sizes(const struct making *making, spg_error *error) {
    const struct space *space = &making->draft->space;
    for (unsigned field = 0; field < space_format(space)->field_count; field++) {
        const int64_t most = making->seen.fields[field].high;
        if (making->has_gaps && most >= 0 && most < space->ranges[field].high / 2 &&
            field_set_has(space->sizes & ~space->analysis->unlimited, field))
            return add_line(
                &making->draft->report->warnings,
                phrase("The size %s reaches only %" PRId64 " of %" PRId64
                       "%s, since no larger case was found; list a generator for those.",
                       space_format(space)->fields[field].name, most, space->ranges[field].high,
                       draft_where(making->draft).text),
                error);
    }
    return true;
}

bool draft_add_made_tests(struct draft *draft, spg_error *error) {
    struct making *making = calloc(1, sizeof *making);
    if (making == NULL)
        return error_no_memory(error);
    making->draft = making->choice.draft = draft;
    making->seen = field_ranges_empty();
    bool ok = add_table(making, error) && add_ends(making, error) &&
              add_smallest_cases(making, error) && add_no_cases(draft, error) &&
              search(making, error) && warn_of_small_sizes(making, error);
    if (ok && making->refused.text[0] != '\0')
        ok = add_line(&draft->report->warnings,
                      phrase("The validator refused every input for these tests%s:%s.",
                             draft_where(draft).text, making->refused.text + 1),
                      error);
    size_t count = 0;
    const struct draft_test *tests = draft_tests(draft, &count);
    while (count > 0 && (tests[count - 1].subtasks & subtask_bit(draft->space.subtask)) == 0)
        count--;
    free(making);
    return ok && (count > 0 || explain_no_test(draft, error));
}
