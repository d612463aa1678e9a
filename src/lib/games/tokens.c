/* Tokens stand on the vertices of a DAG. A move takes one of them along an edge. Whoever cannot
 * move loses.
 *
 * Theorem (Sprague and Grundy): a vertex's value is the mex of the values that its edges lead to,
 * and the game's value is the XOR of the tokens' values. */
#include "games/tokens.h"

#include <string.h>

#include "games/games.h"
#include "games/heaps.h"

/* The mex for the `count` edges of one vertex, however large it is. */
static uint32_t find_large_value(const uint32_t *value, const spg_edge *edges, size_t count) {
    /* A value of g takes g(g + 1)/2 edges, and there are under 2^31. */
    enum { MOST_VALUES = 1 << 16 };
    bool is_reached[MOST_VALUES];
    const size_t most = MIN(count, MOST_VALUES - 1);
    memset(is_reached, false, most + 1);
    for (size_t i = 0; i < count; i++)
        is_reached[value[edges[i].child]] = true;
    return (uint32_t)((bool *)memchr(is_reached, false, most + 1) - is_reached);
}

/* Finds the values with no branch for each vertex, by keeping those that a vertex leads to as the
 * bits of one word. That ends once a value reaches 64, which takes over 2,000 edges. */
static void fold(uint32_t *value, const spg_edge *order, size_t edge_count) {
    uint64_t reached = 0;
    uint32_t previous = 0;
    size_t end = 0;
    for (; end < edge_count; end++) {
        const uint32_t v = order[end].parent;
        reached &= -(uint64_t)(v == previous);
        reached |= (uint64_t)1 << value[order[end].child];
        if (UNLIKELY(reached == UINT64_MAX))
            break;
        value[v] = (uint32_t)__builtin_ctzll(~reached);
        previous = v;
    }
    while (end < edge_count) {
        size_t begin = end;
        const uint32_t v = order[begin].parent;
        while (begin > 0 && order[begin - 1].parent == v)
            begin--;
        while (end < edge_count && order[end].parent == v)
            end++;
        value[v] = find_large_value(value, order + begin, end - begin);
    }
}

/* For each g below the value of v, to[first[v] + g] is the smallest vertex of value g that an edge
 * from v leads to. */
struct moves {
    uint32_t *first; /* NULL until they are listed */
    uint32_t *to;
};

/* A vertex with k edges has a value of at most k, so k places of `to` are enough for it. */
static bool list_moves(const spg_case *dag, struct moves *moves) {
    uint32_t *first = spg_scratch(dag, dag->n + 1 + dag->row_count, sizeof *first);
    if (first == NULL)
        return false;
    *moves = (struct moves){first, first + dag->n + 1};
    for (uint32_t i = 0; i < dag->row_count; i++) {
        const uint32_t v = dag->order[i].parent;
        const uint32_t next = dag->order[i].child;
        if (i == 0 || dag->order[i - 1].parent != v)
            first[v] = i;
        if (dag->value[next] < dag->value[v]) {
            uint32_t *to = &moves->to[first[v] + dag->value[next]];
            *to = *to == 0 ? next : MIN(*to, next);
        }
    }
    return true;
}

static void *start_case(const spg_case *dag) {
    return spg_scratch(dag, 1, sizeof(struct moves));
}

static void decide(const spg_case *tokens, spg_verdict *verdict) {
    uint32_t sum = 0;
    for (size_t i = 0; i < tokens->heap_count; i++) {
        const uint32_t v = token_vertex(tokens, i);
        if (v == 0)
            return;
        sum ^= tokens->value[v];
    }
    spg_set_grundy(verdict, sum);
}

bool tokens_decide_many(void *prepared, const struct positions *positions, spg_verdict *verdicts) {
    const struct positions own = *positions;
    (void)prepared;
    for (size_t i = 0, case_index = 0; i < own.count; i++) {
        case_index = positions_case(&own, i, case_index);
        const spg_case *dag = &own.cases[case_index];
        const spg_values tokens = heap_list(own.heaps, i);
        uint32_t sum = 0;
        for (size_t k = 0; k < tokens.count; k++) {
            const uint64_t offset = (uint64_t)tokens.at[k] - dag->base;
            if (offset >= dag->n)
                return false;
            sum ^= dag->value[offset + 1];
        }
        spg_set_grundy(&verdicts[i], sum);
    }
    return true;
}

static void find_move(const spg_case *tokens, spg_verdict *verdict) {
    struct moves *moves = tokens->state;
    if (moves->first == NULL && !list_moves(tokens, moves))
        return;
    size_t i = 0;
    while (!can_cancel(tokens->value[token_vertex(tokens, i)], verdict->grundy))
        i++;
    const uint32_t v = token_vertex(tokens, i);
    token_move(tokens, v, moves->to[moves->first[v] + (tokens->value[v] ^ verdict->grundy)],
               verdict);
}

const spg_game TOKENS_GAME = {
    HEAP_GAME,
    .name = "tokens",
    .summary = "move one token along an edge of a DAG or a digraph; no move loses",
    .has_grundy = true,
    .fold = fold,
    .start_case = start_case,
    .decide = decide,
    .find_move = find_move,
};
