/* How an answer changes from an input to those next to it. */
#include <math.h>

#include "search/job.h"

enum { MOST_PROBED = 10 }; /* numbers */

/* Finds the one slot in which two inputs differ. */
static bool locate_edge(struct work *work, struct candidate *from, const struct candidate *to,
                        spg_error *error) {
    struct subject *subject = &work->memory->subject;
    struct edge *edge = &from->edge;
    *edge = (struct edge){.exists = true, .field = NO_FIELD, .other = to->answer};
    if (from->input.count > 1 || change_distance(&from->input, &to->input) != 1)
        return true;
    if (!subject_choose(subject, &from->input, 0, error))
        return false;
    const struct tokens other = case_list_at(&to->input, 0, NULL);
    size_t seen[MAX_FIELDS] = {0};
    for (size_t i = 0; i < outline_slot_count(&subject->outline); i++) {
        const struct slot *slot = outline_slot(&subject->outline, i);
        int128 step = (int128)slot_value(slot, &other) - slot_value(slot, &subject->tokens);
        if (step != 0) {
            edge->field = slot->field;
            edge->is_exact = slot->is_letter || step == 1 || step == -1;
            edge->goes_up = step > 0;
            edge->place = seen[slot->field] == 0 ? PLACE_FIRST : PLACE_LAST;
        } else if (slot->field == edge->field && edge->place == PLACE_LAST) {
            edge->place = PLACE_INSIDE;
        }
        seen[slot->field]++;
    }
    return true;
}

/* Whether its input is a few numbers. */
static bool can_probe(const struct space *space, const struct candidate *candidate) {
    size_t count = case_list_tokens(&candidate->input);
    return space_counts_nothing(space) && count <= MOST_PROBED &&
           space_format(space)->step_count == count;
}

/* The two sides of an edge between words are. */
static bool are_probed(const struct space *space, const struct candidate *one,
                       const struct candidate *other) {
    return can_probe(space, one) && !answer_is_number(&one->answer) &&
           !answer_is_number(&other->answer);
}

/* By how much the answer rises if one number moves: 1 for another word, and NAN if that input is
 * not valid. */
static bool find_rise(struct work *work, const struct candidate *candidate, size_t index, int step,
                      double *rise, spg_error *error) {
    struct candidate *near = &work->memory->middle;
    bool is_tried = false;
    *rise = NAN;
    if (work_is_over(work) || space_format(work->space)->steps[index].kind != STEP_VALUE)
        return true;
    if (!case_list_copy(&near->input, &candidate->input, error))
        return false;
    int64_t *number = case_list_numbers(&near->input) + index;
    if (!__builtin_add_overflow(*number, step, number) &&
        !work_try_input(work, near, false, &is_tried, error))
        return false;
    if (is_tried && answer_is_number(&candidate->answer))
        *rise = near->answer.total - candidate->answer.total;
    else if (is_tried)
        *rise = near->answer.hash != candidate->answer.hash;
    return true;
}

/* How the answer moves with each number tells which of the model's conditions decides the case.
 * Where it does not move at an even pace, the best way to the answer changes nearby. */
static bool probe(struct work *work, struct candidate *candidate, spg_error *error) {
    candidate->response = 1;
    candidate->deciding = 0;
    for (size_t i = 0; i < case_list_tokens(&candidate->input); i++) {
        double rises[2]; /* for a step down, and a step up */
        for (int side = 0; side < 2; side++) {
            if (!find_rise(work, candidate, i, 2 * side - 1, &rises[side], error))
                return false;
            candidate->response =
                4 * candidate->response + (rises[side] > 0) + 2U * (rises[side] < 0);
        }
        double bend = rises[0] + rises[1];
        if (isnan(bend) && answer_is_number(&candidate->answer)) {
            int side = isnan(rises[0]) ? 1 : 0;
            if (!find_rise(work, candidate, i, 4 * side - 2, &bend, error))
                return false;
            bend -= 2 * rises[side];
        }
        candidate->deciding += bend < 0 || bend > 0;
    }
    return true;
}

/* Tries an input between the two, from whichever end gives a valid one. */
static bool try_middle(struct work *work, const struct candidate *low, const struct candidate *high,
                       bool *is_tried, spg_error *error) {
    struct candidate *middle = &work->memory->middle;
    bool takes_first_half = random_coin(work->random);
    *is_tried = false;
    for (int turn = 0; turn < 2 && !*is_tried; turn++)
        if (!change_halfway(space_format(work->space), &low->input, &high->input,
                            takes_first_half == turn, &middle->input, error) ||
            !work_try_input(work, middle, false, is_tried, error))
            return false;
    middle->has_recipe = high->has_recipe;
    middle->recipe = high->recipe;
    return true;
}

/* Moves the job's two candidates together, while their answers stay apart. Two answers of one class
 * make an edge only if the answer was seen to stay the same for a while; a sum has none. */
static bool bisect(struct work *work, spg_error *error) {
    struct job *job = work->job;
    struct candidate *high = &job->found[0];
    struct candidate *low = &job->found[1];
    struct candidate *middle = &work->memory->middle;
    bool by_class = low->answer.kinds != high->answer.kinds;
    unsigned level_steps = 0;
    for (bool goes_on = true;
         goes_on && job->coverage.runs < MOST_JOB_RUNS && !work_is_over(work);) {
        if (!try_middle(work, low, high, &goes_on, error))
            return false;
        if (!goes_on || work_is_over(work))
            break;
        bool is_low = by_class ? middle->answer.kinds == low->answer.kinds
                               : middle->answer.hash == low->answer.hash;
        level_steps += is_low || middle->answer.hash == high->answer.hash;
        candidate_swap(is_low ? low : high, middle);
    }
    if (work_is_over(work) || (!by_class && level_steps < 2))
        return true;
    job->found_count = 2;
    return locate_edge(work, low, high, error) && locate_edge(work, high, low, error) &&
           (!are_probed(work->space, low, high) ||
            (probe(work, low, error) && probe(work, high, error)));
}

/* One in so many pairs of different answers is bisected. Numbers differ nearly always. */
static uint32_t bisection_odds(const struct space *space, const struct candidate *one,
                               const struct candidate *other) {
    if (one->answer.kinds == other->answer.kinds)
        return 24;
    if (are_probed(space, one, other))
        return candidate_is_general(space, one) || candidate_is_general(space, other) ? 1 : 6;
    return answer_is_number(&one->answer) == answer_is_number(&other->answer) ? 2 : 8;
}

bool neighbours_find(struct work *work, const struct candidate *parent, spg_error *error) {
    struct job *job = work->job;
    struct candidate *child = &job->found[0];
    if (answer_is_number(&child->answer) && can_probe(work->space, child) &&
        random_one_in(work->random, parent != NULL && parent->deciding > 1 ? 2 : 12))
        return probe(work, child, error);
    if (parent == NULL)
        return true;
    child->was_changed = work->has_changed;
    child->was_of_other_class = child->answer.kinds != parent->answer.kinds;
    child->change = work->change;
    if (child->answer.hash == parent->answer.hash ||
        !random_one_in(work->random, bisection_odds(work->space, parent, child)) ||
        change_distance(&parent->input, &child->input) == SIZE_MAX)
        return true;
    return candidate_copy(&job->found[1], parent, error) && bisect(work, error);
}
