#include "gen/repair/mend.h"

#include <stdlib.h>
#include <string.h>

#include "format/repeats.h"
#include "scan/scan.h"

enum {
    TRIES = 6,        /* at one position */
    MOST_CHANGES = 4, /* in one try, as where both sides of an `and` fail */
    MAX_PEERS = 16
};

static const struct interval HOLDS = {1, 1};

/* ---- Positions ---- */

static bool is_over(const struct mender *mender) {
    return mender->work_left <= 0 || mender->editor.has_failed;
}

/* As clause_first and clause_next, from the last position to the first. */
static bool step_back(const struct clause *clause, struct clause_state *state, bool is_first) {
    unsigned depth = is_first ? 0 : clause->axis_count;
    for (bool steps = !is_first;; steps = true) {
        while (steps && depth > 0 && state->at[depth - 1] <= 1)
            depth--;
        if (steps && depth == 0)
            return false;
        if (steps)
            state->at[depth - 1]--;
        if (depth == clause->axis_count)
            return true;
        state->at[depth] = clause_extent(clause, depth, state) + 1;
        depth++;
    }
}

static bool step(const struct mender *mender, const struct clause *clause,
                 struct clause_state *state, bool is_first) {
    if (mender->editor.goes_backwards)
        return step_back(clause, state, is_first);
    return (is_first ? clause_first : clause_next)(clause, clause->axis_count, state);
}

/* Moves to a random position at which the term has a value, or else to the first. */
static bool any_position(struct mender *mender, const struct clause *clause,
                         struct clause_state *state) {
    for (int try = 0; try < TRIES; try++) {
        for (unsigned axis = 0; axis < clause->axis_count; axis++) {
            const int64_t last = MAX(clause_extent(clause, axis, state), 1);
            state->at[axis] = 1 + (int64_t)random_up_to(&mender->editor.random, (uint64_t)last - 1);
        }
        if (clause_value(clause->term, state).state != NUMBER_MISSING)
            return true;
    }
    bool more = clause_first(clause, clause->axis_count, state);
    while (more && clause_value(clause->term, state).state == NUMBER_MISSING)
        more = clause_next(clause, clause->axis_count, state);
    return more;
}

/* ---- Peers ---- */

/* The conditions and counts of other limits that have as many axes as a clause, and share a field.
 * They nearly always mean the same row or cell by the same position, so a change that leaves them
 * alone there is unlikely to be undone. */
struct peers {
    const struct term *terms[MAX_PEERS];
    unsigned count;
    unsigned counted; /* a bit for each that is a count's */
};

static struct peers peers_of(const struct mender *mender, const struct clause *clause) {
    const struct limit_set *limits = mender->editor.plan->analysis->conditions.limits;
    const field_set fields = clause->term->fields & ~mender->editor.fixed;
    struct peers peers = {0};
    bool is_ignored = false;
    for (const struct limit *limit = limits->items; limit < limits->items + limits->count; limit++)
        for (unsigned i = 0; i < limit->clause_count && peers.count < MAX_PEERS; i++) {
            const struct clause *other = &limit->clauses[i];
            is_ignored |= other == clause && clause->fold == FOLD_ALL && mender->ignores_later;
            const bool is_plain = other->fold == FOLD_ALL && !is_ignored &&
                                  limit->clause_count == 1 && !limit->is_range &&
                                  limit->kind != LIMIT_LETTERS &&
                                  !(clause->fold == FOLD_DISTINCT &&
                                    editor_exchanges_in(&mender->editor, other->term));
            if (limit->clauses == mender->limit->clauses ||
                other->axis_count != clause->axis_count ||
                (!is_plain && other->fold != FOLD_COUNT) || (other->term->fields & fields) == 0)
                continue;
            peers.counted |= (unsigned)(other->fold == FOLD_COUNT) << peers.count;
            peers.terms[peers.count++] = other->term;
        }
    return peers;
}

/* A bit for each peer that holds at the position. */
static unsigned ask_peers(const struct peers *peers, const struct clause_state *state) {
    unsigned holding = 0;
    for (unsigned i = 0; i < peers->count; i++)
        holding |= (unsigned)number_is_true(clause_value(peers->terms[i], state)) << i;
    return holding;
}

static bool upsets_peers(const struct peers *peers, unsigned before,
                         const struct clause_state *state) {
    return ((before ^ ask_peers(peers, state)) & (before | peers->counted)) != 0;
}

/* ---- One position ---- */

static bool meets(const struct term *term, struct interval goal, const struct clause_state *state) {
    const struct number value = clause_value(term, state);
    return value.state == NUMBER_MISSING ||
           (value.state != NUMBER_UNKNOWN && interval_has(goal, value.value));
}

/* Brings the term into the goal, or as near as it gets. If the best way is to move an aggregate,
 * that is returned instead; otherwise the result has no term. */
static struct candidate mend_position(struct mender *mender, const struct peers *peers,
                                      const struct term *term, struct interval goal,
                                      const struct clause_state *state) {
    struct editor *editor = &mender->editor;
    const unsigned before = ask_peers(peers, state);
    for (int try = 0; try < TRIES; try++) {
        struct change changes[MOST_CHANGES];
        int count = 0;
        bool is_met = false;
        for (; count < MOST_CHANGES && !is_met; count++) {
            struct candidates candidates;
            candidates.count = candidates.offered = 0;
            mender->work_left--;
            editor_find_candidates(editor, term, goal, state, &candidates);
            if (candidates.count == 0)
                break;
            const struct candidate *candidate = editor_choose(editor, &candidates, try > 1);
            if (candidate->term->operation == OPERATION_AGGREGATE)
                return *candidate;
            changes[count] = editor_change(editor, candidate, state,
                                           try == 3 && count == 0          ? REACH_HALF
                                           : mender->is_nearest && try < 2 ? REACH_NEAREST
                                                                           : REACH_ANY);
            is_met = meets(term, goal, state);
        }
        if (try == TRIES - 1 || (is_met && !upsets_peers(peers, before, state)))
            break;
        while (count > 0)
            editor_undo(editor, &changes[--count]);
    }
    return (struct candidate){0};
}

/* ---- Aggregates ---- */

/* How far the term can go from `value` towards a change of `wanted`. */
static int128 room_to_move(const struct mender *mender, const struct term *term, int128 value,
                           int128 wanted) {
    const struct term *read = term->operation == OPERATION_LENGTH ? term->left : term;
    struct interval range = {value - wanted * (wanted > 0 ? 1 : -1), value + wanted};
    if (term->type == TYPE_CONDITION)
        range = (struct interval){0, 1};
    else if (read->operation == OPERATION_VALUE)
        range = mender->editor.ranges[read->field];
    return MIN(MAX(wanted > 0 ? range.high - value : value - range.low, 0), INT64_MAX);
}

/* `whole` times part / all, rounded up or down by chance. */
static int128 share_of(int128 whole, int128 part, int128 all, struct random *random) {
    if (part >= all)
        return whole;
    while (all > INT64_MAX) {
        part /= 2;
        all /= 2;
    }
    const int128 rest = whole % all * part + random_up_to(random, (uint64_t)all - 1);
    return whole / all * part + rest / all;
}

/* Each position takes a part of the change in proportion to its room, so a total keeps the pattern
 * of its values, and a count is met at random places. */
static void change_total(struct mender *mender, const struct clause *clause,
                         const struct peers *peers, int128 wanted, struct clause_state *state) {
    const int direction = wanted > 0 ? 1 : -1;
    int128 room = 0;
    int128 left = wanted * direction;
    for (int pass = 0; pass < 2; pass++)
        for (bool more = step(mender, clause, state, true); more && left > 0 && !is_over(mender);
             more = step(mender, clause, state, false)) {
            const struct number value = clause_value(clause->term, state);
            const int128 own = value.state == NUMBER_EXACT
                                   ? room_to_move(mender, clause->term, value.value, wanted)
                                   : 0;
            const int128 share =
                pass == 1 && own > 0 ? share_of(left, own, room, &mender->editor.random) : 0;
            room += pass == 0 ? own : -own;
            if (share == 0)
                continue;
            mender->failures++;
            mend_position(mender, peers, clause->term,
                          interval_point(value.value + direction * MIN(share, own)), state);
            left -= direction * (clause_value(clause->term, state).value - value.value);
        }
}

/* Brings the term into the goal at every position; or to a multiple of `divisor`, unless that is 0.
 */
static void change_all(struct mender *mender, const struct clause *clause,
                       const struct peers *peers, struct interval goal, int128 divisor,
                       struct clause_state *state) {
    for (bool more = step(mender, clause, state, true); more && !is_over(mender);
         more = step(mender, clause, state, false)) {
        if (divisor != 0) {
            const int128 value = clause_value(clause->term, state).value;
            goal = interval_point(value / divisor != 0 || value == 0 ? value - value % divisor
                                                                     : divisor);
        }
        if (!meets(clause->term, goal, state))
            mend_position(mender, peers, clause->term, goal, state);
    }
}

void mend_aggregate(struct mender *mender, unsigned index, struct interval goal,
                    const struct clause_state *outer) {
    const struct clause *clause = &mender->limit->clauses[index];
    const struct peers peers = peers_of(mender, clause);
    struct clause_state state = *outer;
    const int128 value = interval_nearest(ANY_VALUE, state.aggregates[index].value);
    const int128 nearest = interval_nearest(goal, value);
    if (clause->fold == FOLD_TOTAL || clause->fold == FOLD_COUNT) {
        change_total(mender, clause, &peers, nearest != value ? nearest - value : 1, &state);
    } else if (clause->fold == FOLD_GCD && nearest > 1 && (value == 0 || value % nearest != 0)) {
        change_all(mender, clause, &peers, goal, nearest, &state);
    } else if (clause->fold == (value < nearest ? FOLD_MIN : FOLD_MAX)) {
        goal = interval_narrow(ANY_VALUE, value < nearest ? RELATION_AT_LEAST : RELATION_AT_MOST,
                               interval_point(nearest));
        change_all(mender, clause, &peers, goal, 0, &state);
    } else if (any_position(mender, clause, &state)) {
        if (clause->fold == FOLD_GCD)
            goal = interval_point(clause_value(clause->term, &state).value +
                                  (random_coin(&mender->editor.random) ? 1 : -1) * MAX(nearest, 1));
        mend_position(mender, &peers, clause->term, goal, &state);
    }
}

/* ---- Conditions ---- */

static void fold_again(struct mender *mender, struct clause_state *state) {
    struct clause_state inner = *state;
    for (unsigned i = 0; mender->limit->clauses[i].fold >= FOLD_TOTAL; i++)
        state->aggregates[i] = inner.aggregates[i] =
            clause_fold(&mender->limit->clauses[i], &inner);
}

/* An aggregate goes all the way to its goal, and then half of it: in count(x) = count(y), what one
 * gains the other may lose. */
static bool mend_failure(struct mender *mender, const struct peers *peers,
                         const struct clause *clause, struct clause_state *state) {
    for (int try = 0; try < 3; try++) {
        const struct candidate candidate = mend_position(mender, peers, clause->term, HOLDS, state);
        if (candidate.term == NULL)
            return meets(clause->term, HOLDS, state);
        const unsigned index = candidate.term->index;
        const int128 value = interval_nearest(ANY_VALUE, state->aggregates[index].value);
        const int128 half = (interval_nearest(candidate.goal, value) - value) / 2;
        mend_aggregate(mender, index,
                       try == 1 && half != 0 ? interval_point(value + half) : candidate.goal,
                       state);
        fold_again(mender, state);
        mender->work_left -= (int64_t)(mender->editor.entry_count / 8);
        if (meets(clause->term, HOLDS, state))
            return true;
    }
    return false;
}

/* It leaves the rest for another sweep if nearly all that it tries stay failures. */
void mend_condition(struct mender *mender, const struct clause *clause,
                    struct clause_state *state) {
    enum { PATIENCE = 32, PATIENCE_PER_SUCCESS = 4 };
    const struct peers peers = peers_of(mender, clause);
    int64_t patience = PATIENCE;
    for (bool more = step(mender, clause, state, true); more && patience > 0 && !is_over(mender);
         more = step(mender, clause, state, false))
        if (!meets(clause->term, HOLDS, state)) {
            mender->failures++;
            patience += mend_failure(mender, &peers, clause, state) ? PATIENCE_PER_SUCCESS : -1;
        }
}

/* ---- Sorted values ---- */

struct sorted_value {
    int64_t token;
    const char *words; /* NULL for a number */
};

static int compare_values(const void *left, const void *right) {
    const struct sorted_value *one = left;
    const struct sorted_value *other = right;
    if (one->words == NULL)
        return (one->token > other->token) - (one->token < other->token);
    return words_order(one->words + span_offset(one->token), span_length(one->token),
                       one->words + span_offset(other->token), span_length(other->token));
}

void mend_sorted(struct mender *mender, const struct clause *clause, struct clause_state *state) {
    struct editor *editor = &mender->editor;
    const struct term *value = clause->term->left;
    const unsigned axis = clause->axis_count - 1;
    mender->repeats->size = 0;
    struct sorted_value *values = (void *)buffer_reserve(
        mender->repeats, editor->entry_count * sizeof *values, editor->error);
    editor->has_failed |= values == NULL;
    if (values == NULL || field_set_has(editor->fixed, value->field))
        return;
    for (bool more = clause_first(clause, axis, state); more;
         more = clause_next(clause, axis, state)) {
        const char *words = value->type == TYPE_WORD ? editor->words->data : NULL;
        size_t count = 0;
        size_t token = 0;
        const int64_t last = clause_extent(clause, axis, state);
        for (state->at[axis] = 1; state->at[axis] <= last; state->at[axis]++)
            if (clause_token(value, state, &token))
                values[count++] = (struct sorted_value){editor->tokens[token], words};
        qsort(values, count, sizeof *values, compare_values);
        for (state->at[axis] = last; count > 0; state->at[axis]--)
            if (clause_token(value, state, &token))
                editor->tokens[token] = values[--count].token;
    }
}

/* ---- Distinct values ---- */

/* A position whose values an earlier one has too. */
struct repeat {
    const struct clause *clause;
    int64_t at[MAX_AXES];
};

/* Returns 0 where a value is missing. */
static uint64_t key_at(const struct clause *clause, const struct clause_state *state) {
    uint64_t key = 0;
    for (unsigned axis = 0; clause->is_by_rows && axis + 1 < clause->axis_count; axis++)
        key = random_mix(key + (uint64_t)state->at[axis]);
    for (const struct term *pair = clause->term; pair != NULL; pair = pair->right) {
        const struct number value = clause_value(pair->left, state);
        const int64_t span = (int64_t)value.value;
        if (value.state == NUMBER_MISSING)
            return 0;
        if (pair->left->type == TYPE_WORD)
            key = key_of_bytes(key, state->index->window.words + span_offset(span),
                               span_length(span));
        else
            key = random_mix(key + (uint64_t)value.value + 1);
    }
    return key | 1;
}

/* Draws until the values are new. The last free value of n takes about n draws. *patience is how
 * many new values it passes over for upsetting a peer, and grows as those that suit get rare. */
static bool mend_repeat(struct mender *mender, const struct peers *peers,
                        const struct clause *clause, const struct clause_state *state,
                        size_t *patience) {
    enum { GROWTH = 8, DRAWS_PER_VALUE = 24, LEAST_DRAWS = 64 };
    struct editor *editor = &mender->editor;
    struct candidates candidates;
    candidates.count = candidates.offered = 0;
    editor_find_candidates(editor, clause->term, ANY_VALUE, state, &candidates);
    const unsigned before = ask_peers(peers, state);
    const size_t draws =
        candidates.count > 0 ? DRAWS_PER_VALUE * mender->seen->count + LEAST_DRAWS : 0;
    for (size_t draw = 0, upsetting = 0; draw < draws && !is_over(mender); draw++) {
        struct change changes[2];
        int count = 0;
        mender->work_left -= draw % 2 == 0;
        while (count < (candidates.count > 1 && draw > 1 ? 2 : 1)) {
            const struct candidate *candidate = editor_choose(editor, &candidates, true);
            if (candidate->term->operation == OPERATION_AGGREGATE)
                return false;
            changes[count++] = editor_change(editor, candidate, state, REACH_ANY);
        }
        const uint64_t key = key_at(clause, state);
        if (key != 0 && !key_set_has(mender->seen, key)) {
            const bool suits = !upsets_peers(peers, before, state);
            if (suits)
                *patience = MAX(*patience, GROWTH * upsetting);
            if (suits || ++upsetting > *patience || 2 * draw > draws)
                return key_set_add(mender->seen, key);
        }
        while (count > 0)
            editor_undo(editor, &changes[--count]);
    }
    return candidates.count == 0;
}

static bool find_repeats(struct mender *mender, const struct clause *clause,
                         struct clause_state *state) {
    spg_error *error = mender->editor.error;
    for (bool more = step(mender, clause, state, true); more;
         more = step(mender, clause, state, false)) {
        const uint64_t key = key_at(clause, state);
        if (!key_set_reserve(mender->seen, 1, error))
            return false;
        if (key == 0 || key_set_add(mender->seen, key))
            continue;
        struct repeat repeat = {.clause = clause};
        memcpy(repeat.at, state->at, sizeof repeat.at);
        if (!buffer_append(mender->repeats, &repeat, sizeof repeat, error))
            return false;
    }
    return true;
}

void mend_distinct(struct mender *mender, const struct clause *first, struct clause_state *state) {
    enum { LEAST_PATIENCE = 24 };
    const struct clause *end = mender->limit->clauses + mender->limit->clause_count;
    struct editor *editor = &mender->editor;
    key_set_clear(mender->seen);
    mender->repeats->size = 0;
    for (ptrdiff_t i = 0; i < end - first; i++)
        editor->has_failed |=
            !find_repeats(mender, editor->goes_backwards ? end - 1 - i : first + i, state);
    const struct repeat *repeats = (const void *)mender->repeats->data;
    const size_t count = mender->repeats->size / sizeof *repeats;
    editor->has_failed |= !key_set_reserve(mender->seen, count, editor->error);
    mender->failures += count;
    struct peers peers = {0};
    size_t patience = LEAST_PATIENCE;
    editor->is_on_repeat =
        __builtin_popcountll(first->term->fields & editor->index->format->ends) > 1;
    for (size_t i = 0; i < count && !is_over(mender); i++) {
        if (i == 0 || repeats[i].clause != repeats[i - 1].clause)
            peers = peers_of(mender, repeats[i].clause);
        memcpy(state->at, repeats[i].at, sizeof state->at);
        if (!mend_repeat(mender, &peers, repeats[i].clause, state, &patience))
            break;
    }
    editor->is_on_repeat = false;
}
