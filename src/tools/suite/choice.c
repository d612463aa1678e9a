/* Chooses the most varied tests among the inputs that the search has kept. */
#include "suite/draft.h"

#include <stdlib.h>

enum {
    MOST_FOUND_CASES = 400,
    PACKED_LENGTH = 50000 /* a test with so many numbers and letters takes no further case */
};

static uint8_t *counter_of(struct choice *choice, uint64_t key) {
    return &choice->covered[key >> 48];
}

static void count_key(struct choice *choice, uint64_t key) {
    *counter_of(choice, key) = (uint8_t)MIN(*counter_of(choice, key) + 1, UINT8_MAX);
}

void choice_cover(struct choice *choice, const struct candidate *candidate) {
    struct feature features[MOST_FEATURES];
    size_t count = candidate_features(&choice->draft->space, candidate, features);
    for (size_t i = 0; i < count; i++)
        count_key(choice, features[i].key);
}

/* ---- What an input is worth ---- */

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
static uint64_t worth_of(struct choice *choice, const struct option *option, unsigned wants) {
    enum { ONE = 840, WANTED = 1 << 24, RARE = 16 /* inputs that share a branch */ };
    const struct candidate *candidate = option->candidate;
    uint64_t worth = 0;
    for (size_t i = 0; i < option->feature_count; i++)
        worth +=
            ONE * option->features[i].weight / (1U + *counter_of(choice, option->features[i].key));
    worth = 1 + worth / (4 + option->relatives);
    if ((wants & WANTS_HARD) != 0)
        worth += (uint64_t)2 * WANTED * option->hardness;
    if ((wants & WANTS_NO_EDGE) != 0 && !candidate->edge.exists &&
        (!space_counts_nothing(&choice->draft->space) || answer_is_number(&candidate->answer)))
        worth += WANTED;
    if ((wants & WANTS_LARGE) != 0 && candidate->scale == SCALE_LARGE)
        worth += WANTED;
    uint64_t tests = 1U + *counter_of(choice, option->branches.rarest);
    uint64_t commonness = option->branches.sharers * tests * tests;
    if ((wants & WANTS_RARE_BRANCH) != 0 && commonness > 0 && commonness <= RARE)
        worth += (uint64_t)8 * WANTED * RARE / commonness;
    return worth;
}

/* The greatest answers come first, as the likeliest to overflow. Sets *why to a remark, or "". */
static struct option *best_option(struct choice *choice, struct option *options, size_t count,
                                  size_t turn, const char **why) {
    const struct input_search *search = &choice->draft->search;
    const unsigned wants = TURNS[turn % COUNT_OF(TURNS)];
    struct option *best = NULL;
    uint64_t best_worth = 0;
    for (struct option *option = options; option < options + count; option++) {
        const struct candidate *candidate = option->candidate;
        if (candidate == NULL)
            continue;
        *why = has_highest_answer(search, candidate) ? "; the greatest at such a size"
               : candidate == choice->costliest      ? "; the most work for the model"
                                                     : "";
        if (**why != '\0')
            return option;
        uint64_t worth = worth_of(choice, option, wants);
        best = worth > best_worth ? option : best;
        best_worth = MAX(worth, best_worth);
    }
    if (best != NULL && best_worth > worth_of(choice, best, wants & ~(unsigned)WANTS_RARE_BRANCH))
        *why = "; a rare branch of the model";
    return best;
}

/* ---- Filling the tests ---- */

struct bins {
    struct chosen_tests *chosen;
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
        struct case_list *input = &bins->chosen->tests[bins->turn++ % bins->chosen->count].input;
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

static bool fill_bins(struct choice *choice, struct option *options, size_t count,
                      struct bins *bins, spg_error *error) {
    struct draft *draft = choice->draft;
    size_t cases =
        MIN(bins->wanted * draft->space.max_cases / draft->space.min_cases, MOST_FOUND_CASES);
    struct option *best = NULL;
    const char *why = "";
    for (size_t turn = 0;
         turn < cases && (best = best_option(choice, options, count, turn, &why)) != NULL; turn++) {
        const struct candidate *chosen = best->candidate;
        best->candidate = NULL;
        choice_cover(choice, chosen);
        count_key(choice, best->branches.rarest);
        drop_twin(chosen, options, count);
        for (size_t i = 0; i < count; i++)
            options[i].relatives +=
                options[i].candidate != NULL && options[i].candidate->family == chosen->family;
        if (bins->chosen->count == bins->wanted) {
            if (!pack(draft, bins, chosen, error))
                return false;
            continue;
        }
        bins->chosen->abouts[bins->chosen->count] =
            phrase("%s%s", candidate_describe(&draft->space, chosen).text, why);
        if (!candidate_copy(&bins->chosen->tests[bins->chosen->count++], chosen, error))
            return false;
    }
    for (size_t i = 0; i < bins->chosen->count; i++)
        if (bins->chosen->tests[i].input.count > draft->space.min_cases)
            bins->chosen->abouts[i] =
                phrase("varied cases; the first has %s", bins->chosen->abouts[i].text);
    return true;
}

/* Fills in an option for each input that the search has kept. */
static bool list_options(struct choice *choice, struct option *options, spg_error *error) {
    struct draft *draft = choice->draft;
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
        choice->costliest = branches[i].work > most_work ? kept[i] : choice->costliest;
        most_work = MAX(most_work, branches[i].work);
    }
    free(branches);
    return ok;
}

bool choice_make(struct choice *choice, size_t wanted, struct chosen_tests *chosen,
                 spg_error *error) {
    const struct draft *draft = choice->draft;
    size_t count = input_search_kept(&draft->search, &(struct candidate *const *){NULL});
    struct option *options = calloc(count + 1, sizeof *options);
    chosen->tests = calloc(wanted, sizeof *chosen->tests);
    chosen->abouts = calloc(wanted, sizeof *chosen->abouts);
    struct bins bins = {chosen, wanted, .text.format = draft->problem.format};
    bool ok = options != NULL && chosen->tests != NULL && chosen->abouts != NULL;
    if (!ok)
        error_no_memory(error);
    ok = ok && list_options(choice, options, error) &&
         fill_bins(choice, options, count, &bins, error);
    buffer_free(&bins.text.text);
    test_free(&bins.test);
    free(options);
    return ok;
}

void chosen_tests_free(struct chosen_tests *chosen) {
    for (size_t i = 0; i < chosen->count; i++)
        case_list_free(&chosen->tests[i].input);
    free(chosen->tests);
    free(chosen->abouts);
}
