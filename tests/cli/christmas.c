/* The example docs/examples/christmas.c, against a search of its rules. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "gen/random.h"
#include "support/shell.h"

/* A position has a digit for each vertex: its presents. */
enum { MAX_N = 7, BASE = 4, PRESENTS = BASE - 1, POSITIONS = 1 << 2 * MAX_N };

struct game {
    unsigned n;
    unsigned k;
    unsigned parent[MAX_N]; /* the root is its own */
};

/* Turns the path from a vertex to the root around. */
static void make_root(struct game *game, unsigned root) {
    for (unsigned v = root, below = root, above;; below = v, v = above) {
        above = game->parent[v];
        game->parent[v] = below;
        if (above == v)
            return;
    }
}

/* The vertex k above, or MAX_N. */
static unsigned ancestor(const struct game *game, unsigned v) {
    for (unsigned step = 0; step < game->k; step++, v = game->parent[v])
        if (game->parent[v] == v)
            return MAX_N;
    return v;
}

enum result { UNKNOWN, LOST, WON };

/* Decides the position, and returns it; or else returns one that must be decided first. */
static unsigned decide(const struct game *game, unsigned position, char *results) {
    enum result result = LOST;
    for (unsigned v = 0; v < game->n; v++) {
        unsigned above = ancestor(game, v);
        for (unsigned count = 1; above < MAX_N && count <= (position >> 2 * v) % BASE; count++) {
            unsigned next = position - (count << 2 * v) + (count << 2 * above);
            if (results[next] == UNKNOWN)
                return next;
            result = results[next] == LOST ? WON : result;
        }
    }
    results[position] = (char)result;
    return position;
}

static bool first_wins(const struct game *game, unsigned start) {
    char results[POSITIONS] = {UNKNOWN};
    for (unsigned position = start; results[start] == UNKNOWN;) {
        unsigned next = decide(game, position, results);
        position = next == position ? start : next;
    }
    return results[start] == WON;
}

static void write_case(struct random *random, FILE *input, FILE *answers) {
    struct game game = {random_between(random, 1, MAX_N), 1 + random_below(random, 8) / 3, {0}};
    fprintf(input, "%u %u\n", game.n, game.k);
    for (unsigned v = 1; v < game.n; v++) {
        game.parent[v] = random_coin(random) ? v - 1 : random_below(random, v);
        fprintf(input, "%u %u\n", v + 1, game.parent[v] + 1);
    }
    unsigned start = 0;
    for (int i = 0; i < PRESENTS; i++)
        start += 1U << 2 * random_below(random, game.n);
    for (unsigned v = 0; v < game.n; v++) {
        char after = v + 1 < game.n ? ' ' : '\n';
        make_root(&game, v);
        fprintf(input, "%u%c", (start >> 2 * v) % BASE, after);
        fprintf(answers, "%d%c", first_wins(&game, start), after);
    }
}

Test(plugin, christmas_agrees_with_a_search_of_the_rules) {
    shell_folder();
    FILE *input = fopen("all.in", "w");
    FILE *answers = fopen("all.ans", "w");
    cr_assert(input != NULL && answers != NULL);
    struct random random = random_stream(1498, 0);
    for (int i = 0; i < 500; i++)
        write_case(&random, input, answers);
    cr_assert(fclose(input) == 0 && fclose(answers) == 0);
    expect_output(
        "cp \"$ROOT\"/docs/examples/christmas.* .; echo 'cases: until end' >> christmas.spg;"
        "sprague solve christmas.spg all.in | cmp - all.ans; wc -l < all.ans",
        "500\n");
}
