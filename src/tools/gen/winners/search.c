#include "gen/winners/search.h"

#include <string.h>

#include "games/subtraction.h"
#include "gen/check.h"
#include "gen/repair/repair.h"

enum {
    /* A search makes about so many vertices or tokens in all, within these numbers of cases. */
    SEARCH_SIZE = 1 << 23,
    MIN_CANDIDATES = 16,
    MAX_CANDIDATES = 4096,
    MAX_VARIED_CANDIDATES = 128, /* where each changes one field, and its heaps are changed too */

    /* How often it plays: a built-in game, a plug-in, a reference, and for an optional winner. */
    BUILT_IN_PLAYS = 4096,
    PLUG_IN_PLAYS = 256,
    REFERENCE_PLAYS = 64,
    OPTIONAL_PLAYS = 64,

    /* An optional winner that a formula misses is likely to be impossible, and among many verdicts
     * a few more or less do not matter. */
    FEW_PLAYS = 3,
    MANY_VERDICTS = 1000,

    PLAYED_TOKENS = 1 << 27,
    COST_OF_CHECKS = 32, /* a token that may be sorted and checked counts as so many */

    LABELLINGS_PLAYED = 8, /* of one tree or triangulation */
    CHANGES_PER_HEAP = 16
};

/* The released seeds depend on how long the search goes on in the plain formats. */
struct winner_search winner_search_start(struct worker *worker, struct maker *maker,
                                         uint64_t seed) {
    const struct plan *plan = maker->plan;
    struct winner_search search = {worker, maker, {seed}, .work_left = PLAYED_TOKENS};
    search.plays_left = plan->request.reference != NULL ? REFERENCE_PLAYS
                        : plan->analysis->is_plain      ? MAX_CANDIDATES
                        : plan->aim != NULL             ? BUILT_IN_PLAYS
                                                        : PLUG_IN_PLAYS;
    if (plan->winner_is_optional) {
        search.plays_left = plan->aim != NULL ? OPTIONAL_PLAYS : MIN_CANDIDATES;
        search.work_left /= 8;
    }
    if (plan->aim == NULL && plan->extras.max_plays != 0)
        search.plays_left = MIN(search.plays_left, plan->extras.max_plays);
    if (plan->analysis->is_plain)
        search.work_left = UINT64_MAX;
    return search;
}

bool winner_search_is_over(const struct winner_search *search) {
    const struct maker *maker = search->maker;
    const struct plan *plan = maker->plan;
    bool is_plain = plan->analysis->is_plain;
    uint64_t size = is_plain ? plan->request.max_n : maker->tokens.count;
    uint64_t affordable = plan->winner_is_optional ? 0 : SEARCH_SIZE / MAX(size, 1);
    uint64_t most = is_plain ? MAX_CANDIDATES : MAX_VARIED_CANDIDATES;
    return search->plays_left == 0 || search->work_left == 0 ||
           search->candidates >= MIN(MAX(affordable, MIN_CANDIDATES), most);
}

/* ---- Remembering what has been played ---- */

static uint64_t hash_of_case(const struct maker *maker) {
    const struct buffer *words = &maker->memory->words;
    uint64_t hash = 0;
    for (size_t i = 0; i < maker->tokens.count; i++)
        hash = random_mix(hash + (uint64_t)maker->tokens.numbers[i] + 1);
    return key_of_bytes(hash, words->data, words->size);
}

/* The same for all labellings of a rooted tree. */
static bool hash_of_tree(struct maker *maker, uint64_t *hash) {
    struct structure_memory *memory = &maker->memory->structure;
    size_t size = maker->design.n + 1;
    uint64_t *below = region_reserve(&memory->scratch, 3 * size * sizeof *below, maker->error);
    if (below == NULL)
        return false;
    uint32_t *parent = (uint32_t *)(below + size);
    const uint32_t *order = parent + size;
    tree_find_parents(memory->rows.data, (uint32_t)maker->design.n, maker->root, parent,
                      parent + size);
    memset(below, 0, size * sizeof *below);
    for (size_t i = 0; i + 2 < size; i++)
        below[parent[order[i]]] += random_mix(below[order[i]] + 1);
    *hash = below[maker->root];
    return true;
}

/* The same however the polygon is turned, and its triangles listed after the first. */
static uint64_t hash_of_triangulation(const struct maker *maker) {
    const uint32_t *row = maker->memory->structure.rows.data;
    uint64_t n = maker->design.n;
    uint64_t hash = 0;
    for (size_t i = 0; i < n - 2; i++, row += 3) {
        uint64_t arcs = i == 0;
        for (int corner = 0; corner < 3; corner++) {
            uint64_t arc = (row[corner] + n - row[(corner + 1) % 3]) % n;
            arcs += random_mix(MIN(arc, n - arc));
        }
        hash += random_mix(arcs);
    }
    return hash;
}

/* It is a dead end if the case has been played, or enough cases like it: few games look at labels.
 */
static enum attempt remember(struct winner_search *search) {
    struct maker *maker = search->maker;
    struct key_set *tried = &maker->memory->tried;
    if (!key_set_reserve(tried, 2, maker->error))
        return ATTEMPT_FAILED;
    if (!key_set_add(tried, hash_of_case(maker)))
        return ATTEMPT_DEAD_END;
    if (!maker->plan->analysis->is_plain || search->candidates <= MIN_CANDIDATES)
        return ATTEMPT_MADE;
    uint64_t form = 0;
    if (!step_form(maker->plan->main_structure)->is_tree)
        form = hash_of_triangulation(maker);
    else if (!hash_of_tree(maker, &form))
        return ATTEMPT_FAILED;
    for (uint64_t i = 0; i < LABELLINGS_PLAYED; i++)
        if (key_set_add(tried, random_mix(form + i) | 1))
            return ATTEMPT_MADE;
    return ATTEMPT_DEAD_END;
}

/* ---- Verdicts ---- */

static const struct binding *binding_of(const struct winner_search *search) {
    return &search->maker->plan->request.problem->binding;
}

static size_t run_count(const struct winner_search *search) {
    return search->maker->memory->heap_runs.size / sizeof(struct heap_run);
}

/* How many verdicts have heaps that can be changed. */
static size_t steerable_verdicts(const struct winner_search *search) {
    const struct binding *binding = binding_of(search);
    if (run_count(search) == 0)
        return 0;
    return binding->verdicts_for == VERDICT_FOR_LINE ? run_count(search) / binding->field_count : 1;
}

/* Mixed winners in a case with many verdicts are some of each, and some left to chance. */
static enum gen_winner wanted_for(const struct winner_search *search, size_t verdict) {
    const struct maker *maker = search->maker;
    if (verdict == 0 || maker->plan->request.winner != GEN_WINNER_MIXED)
        return maker->design.winner;
    return (enum gen_winner)(random_mix(maker->other_seed + verdict) % GEN_WINNER_MIXED);
}

static bool is_wrong(const struct winner_search *search, size_t verdict) {
    const struct buffer *winners = &search->maker->memory->winners;
    enum gen_winner wanted = wanted_for(search, verdict);
    return verdict < winners->size && wanted != GEN_WINNER_ANY &&
           (enum gen_winner)winners->data[verdict] != wanted;
}

/* Of the verdicts on a range of numbers, only the last can be chosen. */
bool winner_search_has_won(const struct winner_search *search) {
    size_t count = search->maker->memory->winners.size;
    if (binding_of(search)->verdicts_for == VERDICT_FOR_NUMBER)
        return count == 0 || !is_wrong(search, count - 1);
    for (size_t i = 0; i < count; i++)
        if (is_wrong(search, i))
            return false;
    return true;
}

/* ---- Changing heaps ---- */

/* A number, or the value of a field that the case has once; otherwise 0. */
static int64_t value_of_end(const struct maker *maker, const struct range_end *end) {
    if (end->field == NULL)
        return end->number;
    const struct interval range = maker->ranges[end->index];
    return range.low == range.high ? (int64_t)range.low : 0;
}

static struct bounds range_of_parameters(const struct maker *maker) {
    const struct problem *problem = maker->conditions->problem;
    const struct move_set *moves = subtraction_moves(problem->game, problem->prepared);
    if (moves == NULL || !moves->is_one_range)
        return (struct bounds){0};
    return (struct bounds){value_of_end(maker, &moves->range.least),
                           value_of_end(maker, &moves->range.most)};
}

static struct heaps heaps_of(struct winner_search *search, size_t verdict) {
    const struct maker *maker = search->maker;
    size_t count = run_count(search) / steerable_verdicts(search);
    const struct heap_run *runs =
        (const struct heap_run *)(void *)maker->memory->heap_runs.data + verdict * count;
    return (struct heaps){
        .tokens = maker_tokens(maker),
        .runs = runs,
        .run_count = count,
        .count = runs[count - 1].earlier + runs[count - 1].count - runs[0].earlier,
        .random = &search->random,
        .odd_depth = maker->vertex_count > 0 ? maker->memory->odd_depth.data : NULL,
        .vertex_count = maker->vertex_count,
        .takes = range_of_parameters(maker)};
}

static bool has_formula(const struct maker *maker) {
    const struct game_aim *aim = maker->plan->aim;
    if (aim == NULL || aim->aim_heaps == NULL || !aim->needs_range)
        return aim != NULL && aim->aim_heaps != NULL;
    const struct bounds takes = range_of_parameters(maker);
    return takes.low >= 1 && takes.high >= takes.low;
}

/* Before the first play, the game's formula aims every verdict. Afterwards those that are wrong
 * get a change at random too; with `caution`, only one in 2^caution does. */
static void change_heaps(struct winner_search *search, bool is_first, unsigned caution) {
    const struct plan *plan = search->maker->plan;
    bool aims = has_formula(search->maker);
    for (size_t verdict = 0; verdict < steerable_verdicts(search); verdict++) {
        enum gen_winner wanted = wanted_for(search, verdict);
        if (is_first
                ? wanted == GEN_WINNER_ANY || !aims
                : !is_wrong(search, verdict) || random_below(&search->random, 1U << caution) > 0)
            continue;
        struct heaps heaps = heaps_of(search, verdict);
        bool near_miss =
            random_coin(&search->random) || (plan->extras.twists & TWIST_NEAR_MISS) != 0;
        if (!is_first)
            heaps_change_one(&heaps);
        if (aims)
            plan->aim->aim_heaps(
                &(struct aim){wanted == GEN_WINNER_FIRST, near_miss, plan->extras.twists}, &heaps);
        heaps_restore_order(&heaps);
    }
}

/* A heap in a sum is never raised, but to lower one may raise a sum such as that of r - l. The
 * validator does not look at sums, since they bind a whole input. */
static enum attempt check_sums(struct maker *maker) {
    const struct conditions *conditions = maker->conditions;
    struct case_index *index = &maker->memory->limits.index;
    for (unsigned i = 0; i < conditions->addend_count; i++) {
        const struct expression *value = &conditions->addends[i].value;
        const unsigned s = conditions->addends[i].sum;
        const struct limit *limit = conditions->sums[s].source;
        if (limit == NULL || (value->fields & maker->heaps) == 0 ||
            (value->is_linear && value->factor > 0))
            continue;
        if (!case_index_read(index, conditions->format, &maker->tokens, maker->error))
            return ATTEMPT_FAILED;
        const struct number sum =
            clause_fold(limit->clauses, &(struct clause_state){.index = index});
        if (sum.state != NUMBER_EXACT || sum.value > maker->plan->room[s])
            return ATTEMPT_DEAD_END;
        maker->room[s] = MIN(maker->room[s], maker->plan->room[s] - sum.value);
    }
    return ATTEMPT_MADE;
}

/* Whether a heap within its bounds may still make the case invalid. */
static bool changes_need_checks(const struct maker *maker) {
    const struct conditions *conditions = maker->conditions;
    return conditions->format->closing.length > 0 ||
           (maker->heaps & conditions->repaired_fields) != 0 ||
           (maker->heaps & (conditions->checked_per_value | conditions->limits->distinct |
                            conditions->limits->sorted)) != 0;
}

static enum attempt play(struct winner_search *search, bool checks_limits) {
    struct maker *maker = search->maker;
    search->plays_left--;
    enum attempt attempt = check_winners(search->worker, maker, checks_limits);
    uint64_t work = maker->tokens.count * (checks_limits ? COST_OF_CHECKS : 1);
    search->work_left -= MIN(search->work_left, work + maker->memory->winners.size);
    search->is_refused = attempt == ATTEMPT_DEAD_END && !checks_limits;
    return attempt;
}

/* It is a dead end if the changes made the case invalid. They are then taken back. */
static enum attempt change_and_play(struct winner_search *search, bool is_first, unsigned caution) {
    struct maker *maker = search->maker;
    struct gen_memory *memory = maker->memory;
    bool checks = changes_need_checks(maker);
    size_t verdicts = memory->winners.size;
    memory->saved_tokens.size = 0;
    if (checks &&
        (!buffer_append(&memory->saved_tokens, memory->tokens.data, memory->tokens.size,
                        maker->error) ||
         !buffer_append(&memory->saved_tokens, memory->winners.data, verdicts, maker->error)))
        return ATTEMPT_FAILED;
    change_heaps(search, is_first, caution);
    enum attempt attempt = ATTEMPT_MADE;
    if ((maker->heaps & maker->conditions->repaired_fields) != 0 &&
        maker->conditions->format->words == 0)
        attempt = repair_case(maker, (struct repair_request){random_next(&search->random), NO_TOKEN,
                                                             .is_gentle = true});
    if (attempt == ATTEMPT_MADE)
        attempt = check_sums(maker);
    if (attempt == ATTEMPT_MADE)
        attempt = checks && maker_looks_closing(maker) ? ATTEMPT_DEAD_END : play(search, checks);
    if (attempt == ATTEMPT_DEAD_END && checks) {
        memcpy(memory->tokens.data, memory->saved_tokens.data, memory->tokens.size);
        if (verdicts > 0)
            memcpy(memory->winners.data, memory->saved_tokens.data + memory->tokens.size, verdicts);
        memory->winners.size = verdicts;
    }
    return attempt;
}

static enum attempt steer_heaps(struct winner_search *search) {
    enum { MAX_CAUTION = 20, MAX_CHANGES = 1024 };
    const struct heaps first = heaps_of(search, 0);
    size_t changes =
        MIN(CHANGES_PER_HEAP * (first.count + steerable_verdicts(search)), MAX_CHANGES);
    if (search->maker->plan->aim == NULL)
        changes = MIN(changes, CHANGES_PER_HEAP / 2);
    if (search->maker->plan->winner_is_optional &&
        (has_formula(search->maker) || steerable_verdicts(search) > MANY_VERDICTS))
        search->plays_left = MIN(search->plays_left, FEW_PLAYS);
    search->maker->memory->winners.size = 0;
    enum attempt attempt = change_and_play(search, true, 0);
    if (attempt == ATTEMPT_DEAD_END && !search->is_refused && search->plays_left > 0)
        attempt = play(search, false);
    if (attempt != ATTEMPT_MADE)
        return attempt;
    for (unsigned caution = 0; !winner_search_has_won(search); changes--) {
        if (changes == 0 || search->plays_left == 0 || search->work_left == 0)
            return ATTEMPT_DEAD_END;
        attempt = change_and_play(search, false, caution);
        if (attempt == ATTEMPT_FAILED || search->is_refused)
            return attempt;
        bool is_careful = attempt == ATTEMPT_DEAD_END && steerable_verdicts(search) > 1;
        caution = is_careful ? MIN(caution + 1, MAX_CAUTION) : caution - (caution > 0);
    }
    return ATTEMPT_MADE;
}

bool winner_search_guess(struct winner_search *search) {
    change_heaps(search, true, 0);
    return !maker_looks_closing(search->maker) && check_sums(search->maker) == ATTEMPT_MADE;
}

enum attempt winner_search_try(struct winner_search *search) {
    struct maker *maker = search->maker;
    if (search->candidates++ == 0)
        key_set_clear(&maker->memory->tried);
    enum attempt attempt = maker->plan->aim == NULL ? remember(search) : ATTEMPT_MADE;
    if (attempt != ATTEMPT_MADE)
        return attempt;
    if (steerable_verdicts(search) > 0)
        return steer_heaps(search);
    attempt = play(search, false);
    return attempt == ATTEMPT_MADE && !winner_search_has_won(search) ? ATTEMPT_DEAD_END : attempt;
}
