/* The tests that are made without a look at any bad solution: the table of recipes, the ends of the
 * limits, the smallest cases, and the most varied of what the search finds. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "suite/branches.h"
#include "suite/draft.h"

enum {
    USUAL_TESTS = 44,
    USUAL_UNANSWERED_TESTS = 24,
    FEWEST_FOUND_TESTS = 16, /* however many the table has */
    MOST_FOUND_CASES = 400,
    PACKED_LENGTH = 50000, /* a test with so many numbers and letters takes no further case */
    LISTED_TESTS = 2,
    FEWEST_LISTED = 8, /* cases in one of them */
    MOST_LISTED = 2000,
    COUNTERS = 1 << 16
};

struct making {
    struct draft *draft;
    const struct recipe *recipes; /* what is being tried; or else */
    const struct phrase *abouts;
    size_t tests;
    struct field_ranges seen;
    uint8_t covered[COUNTERS];         /* how many tests have a feature, by its key */
    const struct candidate *costliest; /* for the model, as far as that is known */
    bool has_gaps;                     /* no case was found for some kind of test */
    struct phrase refused;             /* the kinds of test that the validator left none of */
};

static uint8_t *counter_of(struct making *making, uint64_t key) {
    return &making->covered[key >> 48];
}

static void count_key(struct making *making, uint64_t key) {
    *counter_of(making, key) = (uint8_t)MIN(*counter_of(making, key) + 1, UINT8_MAX);
}

static void cover(struct making *making, const struct candidate *candidate) {
    struct feature features[MOST_FEATURES];
    size_t count = candidate_features(&making->draft->space, candidate, features);
    for (size_t i = 0; i < count; i++)
        count_key(making, features[i].key);
}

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
        cover(making, candidate);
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
    return recipes != NULL ? input_search_try_recipes(&draft->search, recipes, count, error)
                           : input_search_try(&draft->search, candidates, count, error);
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

/* ---- Choosing among what the search has kept ---- */

struct option {
    const struct candidate *candidate; /* NULL once it is chosen */
    struct feature features[MOST_FEATURES];
    size_t feature_count;
    unsigned hardness;
    struct branch_summary branches;
    unsigned relatives; /* that are chosen */
};

static double highest_answer(const struct input_search *search) {
    double highest = 0;
    for (enum scale scale = 0; scale < SCALES; scale++)
        if (search->highest[scale] != NULL)
            highest = MAX(highest, search->highest[scale]->answer.highest);
    return highest;
}

/* Where cases have a size, each scale has its own. */
static bool has_highest_answer(const struct input_search *search,
                               const struct candidate *candidate) {
    return candidate == search->highest[candidate->scale] &&
           (!space_counts_nothing(search->whole) ||
            candidate->answer.highest >= highest_answer(search));
}

/* Where answers are numbers, mistakes in the method show on cases that are special in no way, and
 * whose answer takes some work. Those seldom have a small answer. The hardest also have varied
 * lists, or one formula that alone gives the answer, or mostly numbers that decide. */
static unsigned hardness_of(const struct input_search *search, const struct candidate *candidate) {
    const struct answer_summary *answer = &candidate->answer;
    if (!answer_is_number(answer) ||
        (candidate->edge.exists && !answer_is_number(&candidate->edge.other)) ||
        3 * bit_length(answer->highest) < bit_length(highest_answer(search)))
        return 0;
    return 1U + (candidate_has_varied_lists(candidate) || candidate_is_linear(candidate) ||
                 2 * (size_t)candidate->deciding > case_list_tokens(&candidate->input));
}

/* What comes before an input's features, in one turn of choosing. */
enum { WANTS_HARD = 1, WANTS_NO_EDGE = 2, WANTS_RARE_BRANCH = 4, WANTS_LARGE = 8 };

static const unsigned TURNS[] = {WANTS_HARD | WANTS_LARGE,
                                 WANTS_HARD | WANTS_NO_EDGE,
                                 WANTS_HARD | WANTS_RARE_BRANCH,
                                 WANTS_NO_EDGE,
                                 WANTS_HARD,
                                 WANTS_HARD | WANTS_NO_EDGE,
                                 WANTS_HARD | WANTS_RARE_BRANCH,
                                 0};

/* A feature or a branch is worth less with each test that has it, and an input with each relative.
 * Where a few numbers decide between words, edges are all that there is to test. */
static uint64_t worth_of(struct making *making, const struct option *option, unsigned wants) {
    enum { ONE = 840, WANTED = 1 << 24, RARE = 16 /* inputs that share a branch */ };
    const struct candidate *candidate = option->candidate;
    uint64_t worth = 0;
    for (size_t i = 0; i < option->feature_count; i++)
        worth +=
            ONE * option->features[i].weight / (1U + *counter_of(making, option->features[i].key));
    worth = 1 + worth / (4 + option->relatives);
    if ((wants & WANTS_HARD) != 0)
        worth += (uint64_t)2 * WANTED * option->hardness;
    if ((wants & WANTS_NO_EDGE) != 0 && !candidate->edge.exists &&
        (!space_counts_nothing(&making->draft->space) || answer_is_number(&candidate->answer)))
        worth += WANTED;
    if ((wants & WANTS_LARGE) != 0 && candidate->scale == SCALE_LARGE)
        worth += WANTED;
    uint64_t tests = 1U + *counter_of(making, option->branches.rarest);
    uint64_t commonness = option->branches.sharers * tests * tests;
    if ((wants & WANTS_RARE_BRANCH) != 0 && commonness > 0 && commonness <= RARE)
        worth += (uint64_t)8 * WANTED * RARE / commonness;
    return worth;
}

/* The greatest answers come first, as the likeliest to overflow. Sets *why to a remark, or "". */
static struct option *best_option(struct making *making, struct option *options, size_t count,
                                  size_t turn, const char **why) {
    const struct input_search *search = &making->draft->search;
    const unsigned wants = TURNS[turn % COUNT_OF(TURNS)];
    struct option *best = NULL;
    uint64_t best_worth = 0;
    for (struct option *option = options; option < options + count; option++) {
        const struct candidate *candidate = option->candidate;
        if (candidate == NULL)
            continue;
        *why = has_highest_answer(search, candidate) ? "; the greatest at such a size"
               : candidate == making->costliest      ? "; the most work for the model"
                                                     : "";
        if (**why != '\0')
            return option;
        uint64_t worth = worth_of(making, option, wants);
        best = worth > best_worth ? option : best;
        best_worth = MAX(worth, best_worth);
    }
    if (best != NULL && best_worth > worth_of(making, best, wants & ~(unsigned)WANTS_RARE_BRANCH))
        *why = "; a rare branch of the model";
    return best;
}

/* The tests that are filled with what was found. */
struct bins {
    struct candidate *tests;
    struct phrase *abouts;
    size_t count;
    size_t wanted;
    size_t turn;
    struct input_text text;
    struct test test;
};

/* Adds the case to the next test in turn that has room for it. */
static bool pack(struct draft *draft, struct bins *bins, const struct candidate *candidate,
                 spg_error *error) {
    enum { TESTS_TRIED = 4 };
    const struct case_list *cases = &candidate->input;
    for (int i = 0; i < TESTS_TRIED; i++) {
        struct case_list *input = &bins->tests[bins->turn++ % bins->count].input;
        size_t before = input->count;
        if (before + cases->count > draft->space.max_cases ||
            case_list_length(input) + case_list_length(cases) > PACKED_LENGTH)
            continue;
        if (!case_list_append(input, cases, 0, cases->count, error) ||
            !case_list_write(input, &bins->text, error) ||
            !test_start(&bins->test, &draft->space, &bins->text.text, error))
            return false;
        if (jury_validate(draft->suite->jury, draft->worker, &bins->test, draft->space.subtask,
                          error))
            return true;
        case_list_cut(input, before);
        if (error->status != SPG_BAD_INPUT)
            return false;
    }
    return true;
}

/* Two long inputs that differ in one place, and whose answers are numbers, test much the same. */
static void drop_twin(const struct candidate *chosen, struct option *options, size_t count) {
    enum { FEW_NUMBERS = 16 };
    if (!chosen->edge.exists || !answer_is_number(&chosen->answer) ||
        case_list_length(&chosen->input) <= FEW_NUMBERS)
        return;
    for (struct option *option = options; option < options + count; option++) {
        const struct candidate *other = option->candidate;
        if (other != NULL && other->edge.exists && answer_is_number(&other->answer) &&
            other->answer.hash == chosen->edge.other.hash &&
            other->edge.other.hash == chosen->answer.hash)
            option->candidate = NULL;
    }
}

static bool fill_bins(struct making *making, struct option *options, size_t count,
                      struct bins *bins, spg_error *error) {
    struct draft *draft = making->draft;
    size_t cases =
        MIN(bins->wanted * draft->space.max_cases / draft->space.min_cases, MOST_FOUND_CASES);
    struct option *best = NULL;
    const char *why = "";
    for (size_t turn = 0;
         turn < cases && (best = best_option(making, options, count, turn, &why)) != NULL; turn++) {
        const struct candidate *chosen = best->candidate;
        best->candidate = NULL;
        cover(making, chosen);
        count_key(making, best->branches.rarest);
        drop_twin(chosen, options, count);
        for (size_t i = 0; i < count; i++)
            options[i].relatives +=
                options[i].candidate != NULL && options[i].candidate->family == chosen->family;
        if (bins->count == bins->wanted) {
            if (!pack(draft, bins, chosen, error))
                return false;
            continue;
        }
        bins->abouts[bins->count] =
            phrase("%s%s", candidate_describe(&draft->space, chosen).text, why);
        if (!candidate_copy(&bins->tests[bins->count++], chosen, error))
            return false;
    }
    for (size_t i = 0; i < bins->count; i++)
        if (bins->tests[i].input.count > draft->space.min_cases)
            bins->abouts[i] = phrase("varied cases; the first has %s", bins->abouts[i].text);
    return true;
}

/* Fills in an option for each input that the search has kept. */
static bool list_options(struct making *making, struct option *options, spg_error *error) {
    struct draft *draft = making->draft;
    struct candidate *const *kept = NULL;
    size_t count = input_search_kept(&draft->search, &kept);
    struct branch_summary *branches = calloc(count + 1, sizeof *branches);
    if (branches == NULL)
        return error_no_memory(error);
    bool ok = draft->search_jury.answers != NULL ||
              branches_summarize(draft->worker, &draft->search_jury, &draft->space, kept, count,
                                 draft->suite->effort, branches, error);
    uint64_t most_work = 0;
    for (size_t i = 0; i < count; i++) {
        options[i].candidate = draft_find(draft, kept[i]->hash) == NULL ? kept[i] : NULL;
        options[i].hardness = hardness_of(&draft->search, kept[i]);
        options[i].branches = branches[i];
        options[i].feature_count = candidate_features(&draft->space, kept[i], options[i].features);
        making->costliest = branches[i].work > most_work ? kept[i] : making->costliest;
        most_work = MAX(most_work, branches[i].work);
    }
    free(branches);
    return ok;
}

static bool add_found(struct making *making, size_t wanted, spg_error *error) {
    struct draft *draft = making->draft;
    size_t kept_count = input_search_kept(&draft->search, &(struct candidate *const *){NULL});
    struct option *options = calloc(kept_count + 1, sizeof *options);
    struct bins bins = {calloc(wanted, sizeof *bins.tests), calloc(wanted, sizeof *bins.abouts),
                        .wanted = wanted, .text.format = draft->problem.format};
    bool ok = options != NULL && bins.tests != NULL && bins.abouts != NULL;
    if (!ok)
        error_no_memory(error);
    ok = ok && list_options(making, options, error) &&
         fill_bins(making, options, kept_count, &bins, error) &&
         make_tests(making, NULL, bins.tests, bins.abouts, bins.count, error);
    for (size_t i = 0; i < bins.count; i++)
        case_list_free(&bins.tests[i].input);
    free(bins.tests);
    free(bins.abouts);
    buffer_free(&bins.text.text);
    test_free(&bins.test);
    free(options);
    return ok;
}

/* ---- The search ---- */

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
    making->draft = draft;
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
