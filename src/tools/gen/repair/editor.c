#include "gen/repair/editor.h"

#include <string.h>

#include "gen/maker/patterns.h"
#include "scan/scan.h"

/* The parts of a candidate's cost, above the time of the value's last change. */
static const uint64_t MISSES_GOAL = (uint64_t)1 << 32;
static const uint64_t IS_AGGREGATE = (uint64_t)1 << 33;
static const uint64_t IS_SINGLE = (uint64_t)1 << 34;

static const struct format *format_of(const struct editor *editor) {
    return editor->index->format;
}

static uint32_t *changed_at(const struct editor *editor, const struct candidate *candidate) {
    size_t entry = candidate->token;
    if (candidate->letter > 0)
        entry =
            editor->index->window.count + span_offset(editor->tokens[entry]) + candidate->letter;
    return &editor->changed_at[entry < editor->entry_count ? entry : entry % editor->entry_count];
}

/* ---- What a value may be ---- */

static bool is_end_of_edge(const struct editor *editor, const struct term *term) {
    return field_set_has(format_of(editor)->ends, term->field);
}

/* An end stays on its side of the other where a loop, a cycle or a lost vertex could come of it. */
static struct interval range_of_end(const struct editor *editor, const struct candidate *candidate,
                                    const struct clause_state *state) {
    const struct term *end = candidate->term;
    const struct step *step = &format_of(editor)->steps[end->step];
    const struct wanted_traits traits =
        traits_wanted(editor->plan->analysis->conditions.limits, end->step, editor->ranges);
    const int128 base = format_of(editor)->base;
    const struct interval labels = {base, base + interval_of(&step->size, editor->ranges).low - 1};
    const bool stays_connected =
        !step_form(step)->counts_rows || (traits.connected && !editor->is_on_repeat);
    const bool must_ascend = traits_need_ascending_edges(step, &traits);
    if (!must_ascend && !traits.ordered && !traits.simple)
        return labels;
    struct term other_end = *end;
    other_end.index = !end->index;
    const int128 own = clause_value(end, state).value;
    const int128 other = clause_value(&other_end, state).value;
    if ((must_ascend && !editor->edges_ascend && !traits.ordered) ||
        (own > other && stays_connected))
        return interval_point(own);
    return interval_narrow(labels, own < other ? RELATION_LESS : RELATION_GREATER,
                           interval_point(other));
}

/* The term that reads the token: for a letter or a length, that of the word. */
static const struct term *value_term(const struct term *term) {
    while (term->operation != OPERATION_VALUE && term->operation != OPERATION_PARENT)
        term = term->left;
    return term;
}

static struct alphabet alphabet_for(const struct editor *editor, const struct term *term) {
    return alphabet_of(
        conditions_letters(&editor->plan->analysis->conditions, value_term(term)->field));
}

/* The letters of the word's alphabet that meet the goal. Where no limit gives the alphabet, a limit
 * may ask for a letter outside it. */
static struct alphabet letters_for(const struct editor *editor, const struct candidate *candidate) {
    static const uint64_t VISIBLE[] = {UINT64_MAX << '!', UINT64_MAX >> 1};
    const struct term *term = candidate->term;
    const struct conditions *conditions = &editor->plan->analysis->conditions;
    const unsigned field = value_term(term)->field;
    uint64_t wanted[2] = {0};
    for (int half = 0; half < 2; half++) {
        const struct interval bits = interval_meet(
            (struct interval){0, 63},
            (struct interval){candidate->goal.low - 64 * half, candidate->goal.high - 64 * half});
        if (term->operation == OPERATION_HAS_ONLY)
            wanted[half] = (term->relation == RELATION_EQUAL) == (candidate->goal.low == 1)
                               ? term->letters[half]
                               : ~term->letters[half];
        else if (!interval_is_empty(bits))
            wanted[half] = UINT64_MAX << (int)bits.low & UINT64_MAX >> (63 - (int)bits.high);
    }
    const uint64_t *allowed = conditions_letters(conditions, field);
    const bool names_letters =
        term->operation == OPERATION_HAS_ONLY || candidate->goal.low == candidate->goal.high;
    if (((wanted[0] & allowed[0]) | (wanted[1] & allowed[1])) == 0 && names_letters &&
        !field_set_has(conditions->limits->lettered, field))
        allowed = VISIBLE;
    return alphabet_of((const uint64_t[]){wanted[0] & allowed[0], wanted[1] & allowed[1]});
}

/* For a number or a length. */
static struct interval range_of(const struct editor *editor, const struct candidate *candidate,
                                const struct clause_state *state) {
    const struct term *value = value_term(candidate->term);
    return is_end_of_edge(editor, value) ? range_of_end(editor, candidate, state)
                                         : editor->ranges[value->field];
}

field_set limit_distinct_fields(const struct limit *limit) {
    field_set fields = 0;
    for (unsigned i = 0; i < limit->clause_count; i++)
        if (limit->clauses[i].fold == FOLD_DISTINCT && limit->clauses[i].term->right == NULL)
            fields |= limit->clauses[i].term->fields;
    return fields;
}

bool editor_keeps_distinct(const struct editor *editor, field_set fields) {
    const struct conditions *conditions = &editor->plan->analysis->conditions;
    for (unsigned i = 0; i < conditions->repaired_count; i++)
        if ((fields & ~limit_distinct_fields(&conditions->repaired[i])) == 0)
            return true;
    return false;
}

bool editor_exchanges_in(const struct editor *editor, const struct term *term) {
    if (!term_is_inequality(term) || term->left->operation != OPERATION_VALUE ||
        term->right->operation != OPERATION_VALUE)
        return false;
    const field_set fields = field_bit(term->left->field) | field_bit(term->right->field);
    return (fields & (editor->fixed | format_of(editor)->ends)) == 0 &&
           editor_keeps_distinct(editor, fields);
}

/* ---- Finding the candidates ---- */

/* Once the list is full it keeps a uniform sample, so that any member of a long set can come. */
static void append(struct editor *editor, struct candidates *candidates,
                   struct candidate candidate) {
    const unsigned offered = candidates->offered++;
    const unsigned place =
        offered < MAX_CANDIDATES ? candidates->count++ : random_below(&editor->random, offered + 1);
    if (place < MAX_CANDIDATES)
        candidates->list[place] = candidate;
}

static void offer_turn(struct editor *editor, struct candidate candidate,
                       struct candidates *candidates) {
    const struct step *step = &format_of(editor)->steps[candidate.term->step];
    if (candidate.term->operation != OPERATION_VALUE || step_form(step)->is_directed)
        return;
    candidate.token -= candidate.term->index;
    candidate.cost += MISSES_GOAL;
    candidate.is_exchange = true;
    candidate.partner = candidate.token + 1;
    append(editor, candidates, candidate);
}

/* Returns false if the exchange would not help, or would take a value out of its range. */
static bool offer_exchange(struct editor *editor, const struct term *term,
                           const struct clause_state *state, struct candidates *candidates) {
    struct candidate candidate = {term->left, .is_exchange = true};
    if (!clause_token(term->left, state, &candidate.token) ||
        !clause_token(term->right, state, &candidate.partner) ||
        candidate.token == editor->kept_token || candidate.partner == editor->kept_token)
        return false;
    const int64_t left = editor->tokens[candidate.token];
    const int64_t right = editor->tokens[candidate.partner];
    if (left == right || !interval_has(editor->ranges[term->left->field], right) ||
        !interval_has(editor->ranges[term->right->field], left))
        return false;
    append(editor, candidates, candidate);
    return true;
}

static void offer(struct editor *editor, const struct term *term, struct interval goal,
                  const struct clause_state *state, struct candidates *candidates) {
    const struct term *value = value_term(term);
    const bool is_end = is_end_of_edge(editor, value);
    struct candidate candidate = {term, .goal = goal};
    if (field_set_has(editor->fixed, value->field) ||
        (value->operation == OPERATION_PARENT && value->index != 0) ||
        !clause_token(value, state, &candidate.token) || candidate.token == editor->kept_token)
        return;
    const struct term *letter = term->operation == OPERATION_HAS_ONLY ? term->left : term;
    if (letter->operation == OPERATION_LETTER)
        candidate.letter = (size_t)clause_value(letter->right, state).value;
    candidate.cost = *changed_at(editor, &candidate);
    if (is_end)
        offer_turn(editor, candidate, candidates);
    if (candidate.letter > 0 && letters_for(editor, &candidate).count == 0)
        return;
    if (candidate.letter == 0 && term->type == TYPE_NUMBER) {
        const struct interval range = range_of(editor, &candidate, state);
        const struct interval reached = interval_prefer(range, goal);
        if (reached.low == reached.high && reached.low == clause_value(term, state).value)
            return;
        candidate.cost += interval_has(goal, reached.low) ? 0 : MISSES_GOAL;
    }
    if (field_set_has(editor->singles, value->field) && !editor->frees_singles)
        candidate.cost += IS_SINGLE;
    append(editor, candidates, candidate);
}

/* NOLINTBEGIN(misc-no-recursion): within MAX_TERM_DEPTH */

static void find_in_comparison(struct editor *editor, const struct term *side,
                               enum relation relation, struct number other,
                               const struct clause_state *state, struct candidates *candidates) {
    if (side->operation == OPERATION_NUMBER)
        return;
    const struct interval bound = interval_point(interval_nearest(ANY_VALUE, other.value));
    if (other.state == NUMBER_UNKNOWN) {
        editor_find_candidates(editor, side, ANY_VALUE, state, candidates);
    } else if (relation == RELATION_UNEQUAL) {
        find_in_comparison(editor, side, RELATION_LESS, other, state, candidates);
        find_in_comparison(editor, side, RELATION_GREATER, other, state, candidates);
    } else {
        editor_find_candidates(editor, side, interval_narrow(ANY_VALUE, relation, bound), state,
                               candidates);
    }
}

static void find_in_operands(struct editor *editor, const struct term *term, struct interval goal,
                             const struct clause_state *state, struct candidates *candidates) {
    const struct term *sides[] = {term->left, term->right};
    if (term->operation == (goal.low == 1 ? OPERATION_OR : OPERATION_AND)) {
        /* Neither side meets the goal. To ask them would take quadratic time in a long set. */
        editor_find_candidates(editor, term->left, goal, state, candidates);
        editor_find_candidates(editor, term->right, goal, state, candidates);
        return;
    }
    struct number values[2] = {0};
    for (int side = 0; side < 2 && sides[side] != NULL; side++)
        values[side] = clause_value(sides[side], state);
    const bool is_known = MAX(values[0].state, values[1].state) <= NUMBER_BEYOND;
    for (int side = 0; side < 2 && sides[side] != NULL; side++) {
        if (sides[side]->operation == OPERATION_NUMBER)
            continue;
        if (term->operation == OPERATION_COMPARE) {
            enum relation relation =
                goal.low == 1 ? term->relation : relation_negated(term->relation);
            find_in_comparison(editor, sides[side],
                               side == 0 ? relation : relation_mirrored(relation), values[!side],
                               state, candidates);
        } else if (term->operation == OPERATION_AND || term->operation == OPERATION_OR) {
            if (number_is_true(values[side]) != (goal.low == 1))
                editor_find_candidates(editor, sides[side], goal, state, candidates);
        } else if (term->operation == OPERATION_PAIR || !is_known) {
            editor_find_candidates(editor, sides[side], ANY_VALUE, state, candidates);
        } else {
            const struct operands operands = {values[side].value, values[!side].value, side == 0};
            editor_find_candidates(
                editor, sides[side],
                goal_for_operand(term->operation, operands, goal, &editor->random), state,
                candidates);
        }
    }
}

/* In c[x] != c[y], no change of c helps while x equals y. So a subscript may change too, as a last
 * resort. The ends of edges stay, to keep the structure's shape. */
static void find_in_subscript(struct editor *editor, const struct term *term,
                              const struct clause_state *state, struct candidates *candidates) {
    if (term->operation != OPERATION_VALUE && term->operation != OPERATION_LETTER)
        return;
    const field_set fields = term->right->fields;
    if ((fields & ~editor->fixed) == 0 || (fields & format_of(editor)->ends) != 0)
        return;
    const unsigned first = candidates->count;
    editor_find_candidates(editor, term->right, ANY_VALUE, state, candidates);
    for (unsigned i = first; i < candidates->count; i++)
        candidates->list[i].cost |= MISSES_GOAL;
}

void editor_find_candidates(struct editor *editor, const struct term *term, struct interval goal,
                            const struct clause_state *state, struct candidates *candidates) {
    if (term->type == TYPE_CONDITION && goal.low != goal.high)
        goal = interval_point(!number_is_true(clause_value(term, state)));
    switch (term->operation) {
    case OPERATION_NUMBER:
    case OPERATION_FIELD:
    case OPERATION_TEXT:
    case OPERATION_AXIS:
    case OPERATION_SIZE:
        return;
    case OPERATION_AGGREGATE:
        append(editor, candidates, (struct candidate){term, goal, .cost = IS_AGGREGATE});
        return;
    case OPERATION_VALUE:
    case OPERATION_PARENT:
    case OPERATION_LETTER:
    case OPERATION_LENGTH:
    case OPERATION_HAS_ONLY:
    case OPERATION_COMPARE_WORDS:
        offer(editor, term, goal, state, candidates);
        find_in_subscript(editor, term, state, candidates);
        return;
    default:
        if (!editor_exchanges_in(editor, term) || !offer_exchange(editor, term, state, candidates))
            find_in_operands(editor, term, goal, state, candidates);
    }
}

/* NOLINTEND(misc-no-recursion) */

const struct candidate *editor_choose(struct editor *editor, const struct candidates *candidates,
                                      bool at_random) {
    const struct candidate *best = NULL;
    uint64_t least = 0;
    unsigned equals = 0;
    for (const struct candidate *candidate = candidates->list;
         candidate < candidates->list + candidates->count; candidate++) {
        const uint64_t cost = at_random ? candidate->cost / IS_AGGREGATE : candidate->cost;
        if (best == NULL || cost < least)
            equals = 0;
        else if (cost > least)
            continue;
        const bool is_ordered = !at_random && equals > 0 && candidate->token != best->token;
        if (is_ordered ? (candidate->token < best->token) == editor->goes_backwards
                       : random_below(&editor->random, ++equals) == 0)
            best = candidate;
        least = cost;
    }
    return best;
}

/* ---- Changes ---- */

static char any_letter(struct editor *editor, const struct alphabet *alphabet) {
    return alphabet->letters[random_below(&editor->random, alphabet->count)];
}

static int64_t number_for(struct editor *editor, const struct candidate *candidate,
                          const struct clause_state *state, enum reach reach) {
    const struct plan *plan = editor->plan;
    struct interval part = interval_prefer(range_of(editor, candidate, state), candidate->goal);
    const int128 now = clause_value(candidate->term, state).value;
    const int128 nearest = interval_nearest(part, now);
    if (reach != REACH_ANY && nearest != now)
        return (int64_t)(reach == REACH_HALF ? nearest + (now - nearest) / 2 : nearest);
    if (candidate->term->operation == OPERATION_VALUE && !editor->frees_singles &&
        field_set_has(plan->analysis->values, candidate->term->field))
        part = interval_prefer(part, plan->window);
    return (int64_t)(part.low + random_up_to(&editor->random, (uint64_t)(part.high - part.low)));
}

/* Gives the token a word of its own at the end of the buffer, which starts as the word `model`. */
static char *new_word(struct editor *editor, size_t token, int64_t model, size_t length) {
    struct buffer *words = editor->words;
    char *start = buffer_reserve(words, length + 1, editor->error);
    editor->has_failed |= start == NULL;
    if (start == NULL)
        return NULL;
    editor->index->window.words = words->data;
    *start++ = ' ';
    for (size_t i = 0; i < length; i++)
        start[i] = words->data[span_offset(model) + i % span_length(model)];
    editor->tokens[token] = span_make(words->size + 1, length);
    words->size += length + 1;
    return start;
}

/* A word that must equal another, or be on its other side in order, becomes a copy of it. */
static bool copy_word(struct editor *editor, const struct candidate *candidate,
                      const struct clause_state *state) {
    const struct term *term = candidate->term;
    const enum relation relation =
        candidate->goal.low == 1 ? term->relation : relation_negated(term->relation);
    if (!relation_holds(relation, 0, 0))
        return false;
    const bool is_text = term->right->operation == OPERATION_TEXT;
    const int64_t other = (int64_t)clause_value(term->right, state).value;
    const size_t length = is_text ? (size_t)other : span_length(other);
    char *word = new_word(editor, candidate->token,
                          is_text ? editor->tokens[candidate->token] : other, length);
    if (word != NULL && is_text)
        memcpy(word, term->right->text, length);
    return true;
}

static void change_word(struct editor *editor, const struct candidate *candidate,
                        const struct clause_state *state, enum reach reach) {
    const struct term *term = candidate->term;
    if (term->operation == OPERATION_COMPARE_WORDS && copy_word(editor, candidate, state))
        return;
    const int64_t span = editor->tokens[candidate->token];
    const struct interval lengths = editor->ranges[value_term(term)->field];
    size_t length = span_length(span);
    if (term->operation == OPERATION_LENGTH)
        length = (size_t)number_for(editor, candidate, state, reach);
    else if (reach == REACH_ANY && term->operation != OPERATION_HAS_ONLY)
        length = (size_t)MIN(length + random_below(&editor->random, 2), lengths.high);
    const struct alphabet alphabet = term->operation == OPERATION_HAS_ONLY
                                         ? letters_for(editor, candidate)
                                         : alphabet_for(editor, term);
    char *word = new_word(editor, candidate->token, span, length);
    for (size_t i = 0; word != NULL && alphabet.count > 0 && i < length; i++) {
        const bool stays = term->operation == OPERATION_HAS_ONLY
                               ? memchr(alphabet.letters, word[i], alphabet.count) != NULL
                               : term->operation == OPERATION_LENGTH && i < span_length(span);
        if (!stays)
            word[i] = any_letter(editor, &alphabet);
    }
}

static char *letter_at(const struct editor *editor, const struct candidate *candidate) {
    return editor->words->data + span_offset(editor->tokens[candidate->token]) + candidate->letter -
           1;
}

static void exchange(struct editor *editor, const struct candidate *candidate) {
    const int64_t first = editor->tokens[candidate->token];
    editor->tokens[candidate->token] = editor->tokens[candidate->partner];
    editor->tokens[candidate->partner] = first;
}

struct change editor_change(struct editor *editor, const struct candidate *candidate,
                            const struct clause_state *state, enum reach reach) {
    struct change change = {*candidate, editor->tokens[candidate->token],
                            .words_size = editor->words->size};
    *changed_at(editor, candidate) = ++editor->clock;
    editor->has_changed_single |=
        field_set_has(editor->singles, value_term(candidate->term)->field);
    if (candidate->is_exchange) {
        exchange(editor, candidate);
    } else if (candidate->letter > 0) {
        const struct alphabet letters = letters_for(editor, candidate);
        change.letter = *letter_at(editor, candidate);
        *letter_at(editor, candidate) = any_letter(editor, &letters);
    } else if (value_term(candidate->term)->type == TYPE_WORD) {
        change_word(editor, candidate, state, reach);
    } else {
        editor->tokens[candidate->token] = number_for(editor, candidate, state, reach);
    }
    return change;
}

void editor_undo(struct editor *editor, const struct change *change) {
    if (change->candidate.is_exchange)
        exchange(editor, &change->candidate);
    else if (change->candidate.letter > 0)
        *letter_at(editor, &change->candidate) = change->letter;
    else
        editor->tokens[change->candidate.token] = change->token;
    editor->words->size = change->words_size;
}
