/* Grundy values from a game's rules alone. A search remembers every position that it has solved,
 * and any number of threads may use it at once.
 *
 * Its calls fail with a message that shows the position: with `beyond_search` if the search
 * outgrows the game's `max_memory` or a limit on moves, and as SPG_BAD_REQUEST if the moves go
 * round in a cycle or the rules misuse a call. */
#pragma once

#include "games/rules/position.h"

struct search;

/* For a game that has `moves`, and what its `prepare` made. Both must outlive the search. */
struct search *search_create(const spg_game *game, void *state, spg_error *error);

/* Accepts NULL. */
void search_free(struct search *search);

/* Makes the search fail once it has listed about that many more moves. A move on a tree counts once
 * for each vertex. No other thread may be using the search. */
void search_limit_moves(struct search *search, uint64_t most);

/* How many different positions have been solved. */
size_t search_position_count(struct search *search);

/* `most_moves` is a further limit, on this call alone. */
bool search_value_within(struct search *search, const struct game_position *position,
                         uint64_t most_moves, uint32_t *value, spg_error *error);

static inline bool search_value(struct search *search, const struct game_position *position,
                                uint32_t *value, spg_error *error) {
    return search_value_within(search, position, UINT64_MAX, value, error);
}

/* What one move leads to. */
struct game_option {
    uint32_t named[2]; /* on a tree, the labels that spg_end_move gave; 0 where there is none */
    uint32_t value;    /* the XOR of the parts' values */
    const struct game_position *parts; /* trees keep their labels */
    size_t part_count;
};

/* The number that a move on a tree leaves on the vertex with this label; NULL if that is gone. */
const int64_t *option_find_number(const struct game_option *option, uint32_t label);

struct option_list {
    const struct game_option *items;
    size_t count;
    uint64_t move_count; /* all the position's moves, listed or not */
};

enum {
    ANY_VALUE = -1,
    NO_VALUE =
        -2 /* any, and nothing is solved: values mean nothing, and later moves are not counted */
};

/* Lists the first `most` options that have the `wanted` value, in the arena. */
bool search_options(struct search *search, const struct game_position *position, int64_t wanted,
                    size_t most, struct arena *arena, struct option_list *list, spg_error *error);
