/* The calls with which rules make a move on a tree. A move takes time for the pieces that it keeps,
 * and none for the rest of the tree. */
#include <inttypes.h>
#include <string.h>

#include "games/rules/minimax.h"
#include "games/rules/options.h"

bool tree_move_reserve(struct tree_move *tree, uint32_t n, spg_error *error) {
    if (n <= tree->capacity)
        return true;
    struct arena *arena = &tree->arena;
    const size_t length = (size_t)n + 1;
    arena_reset(arena);
    const bool reserved =
        (tree->parent = arena_reserve(arena, length, sizeof *tree->parent, error)) &&
        (tree->degree = arena_reserve(arena, length, sizeof *tree->degree, error)) &&
        (tree->neighbours = arena_reserve(arena, length, sizeof *tree->neighbours, error)) &&
        (tree->lists = arena_reserve(arena, 2 * length, sizeof *tree->lists, error)) &&
        (tree->marks = arena_reserve(arena, length, sizeof *tree->marks, error)) &&
        (tree->numbers = arena_zeroed(arena, length, sizeof(int64_t), error)) &&
        (tree->new_numbers = arena_reserve(arena, length, sizeof(int64_t), error)) &&
        (tree->piece_numbers = arena_zeroed(arena, length, sizeof(int64_t), error)) &&
        (tree->added = arena_reserve(arena, 2 * length, sizeof *tree->added, error)) &&
        (tree->pieces = arena_reserve(arena, length, sizeof *tree->pieces, error)) &&
        (tree->piece_parents = arena_reserve(arena, length, sizeof(uint32_t), error)) &&
        (tree->piece_labels = arena_reserve(arena, length, sizeof(uint32_t), error)) &&
        (tree->work = arena_reserve(arena, length, sizeof *tree->work, error)) &&
        (tree->words = arena_reserve(arena, canonical_length(n, true), sizeof *tree->words, error));
    tree->capacity = reserved ? n : 0;
    return reserved;
}

static void forget_move(struct tree_move *tree) {
    tree->added_ends = 0;
    tree->last_changed = 0;
    tree->piece_count = 0;
    tree->kept_count = 0;
    tree->is_begun = false;
}

/* Each list has the parent first, and then the children in order. */
void tree_move_start(struct tree_move *tree, const struct game_position *position,
                     spg_position *seen) {
    const uint32_t n = position->n;
    uint32_t *parent = tree->parent;
    uint32_t *degree = tree->degree;
    parent[0] = parent[1] = degree[0] = degree[1] = 0;
    for (uint32_t v = 2; v <= n; v++) {
        parent[v] = position->parent[v];
        degree[v] = 1;
        degree[parent[v]]++;
    }
    const uint32_t *list = tree->lists;
    for (uint32_t v = 1; v <= n; list += degree[v++])
        tree->neighbours[v] = list;
    memset(degree, 0, ((size_t)n + 1) * sizeof *degree);
    for (uint32_t v = 2; v <= n; v++) {
        tree->lists[tree->neighbours[v] - tree->lists + degree[v]++] = parent[v];
        tree->lists[tree->neighbours[parent[v]] - tree->lists + degree[parent[v]]++] = v;
    }
    memset(tree->marks, 0, ((size_t)n + 1) * sizeof *tree->marks);
    forget_move(tree);
    seen->n = n;
    seen->parent = parent;
    seen->degree = degree;
    seen->neighbours = tree->neighbours;
}

static uint32_t move_mark(const struct spg_options *options) {
    return (uint32_t)options->move_count + 1;
}

/* Whether to carry out a call that names these two vertices. */
static inline bool admit(const spg_position *seen, const char *call, uint32_t u, uint32_t v) {
    struct spg_options *options = seen->options;
    if (UNLIKELY(options == NULL))
        return minimax_blame_rules(seen->minimax, "call %s, expected spg_go", call);
    if (!options_admit(options))
        return false;
    if (u - 1 < seen->n && v - 1 < seen->n)
        return options->tree.is_begun = true;
    if (seen->n == 0)
        options_blame_rules(options, "call %s, which is not for the shape SPG_HEAPS", call);
    else
        options_blame_rules(options, "give %s vertex %" PRIu32 ", expected 1 to %" PRIu32, call,
                            u - 1 < seen->n ? v : u, seen->n);
    return false;
}

static bool admit_change(const spg_position *seen, const char *call, uint32_t u, uint32_t v) {
    if (!admit(seen, call, u, v))
        return false;
    if (seen->options->tree.piece_count == 0)
        return true;
    options_blame_rules(seen->options, "call %s after spg_keep, expected spg_end_move first", call);
    return false;
}

void spg_remove_vertex(const spg_position *tree, uint32_t v) {
    if (admit_change(tree, "spg_remove_vertex", v, v))
        tree->options->tree.marks[v].removed = move_mark(tree->options);
}

void spg_remove_edge(const spg_position *tree, uint32_t u, uint32_t v) {
    if (!admit_change(tree, "spg_remove_edge", u, v))
        return;
    if (tree->parent[MAX(u, v)] == MIN(u, v))
        tree->options->tree.marks[MAX(u, v)].cut = move_mark(tree->options);
    else
        options_blame_rules(tree->options, "remove %" PRIu32 "-%" PRIu32 ", which is no edge", u,
                            v);
}

static void blame_cycle(struct spg_options *options) {
    options_blame_rules(options, "add an edge that closes a cycle");
}

void spg_add_edge(const spg_position *tree, uint32_t u, uint32_t v) {
    if (!admit_change(tree, "spg_add_edge", u, v))
        return;
    struct tree_move *move = &tree->options->tree;
    if (u == v || move->added_ends / 2 == tree->n) {
        blame_cycle(tree->options);
        return;
    }
    move->added[move->added_ends++] = u;
    move->added[move->added_ends++] = v;
}

void spg_set_number(const spg_position *tree, uint32_t v, int64_t number) {
    if (!admit_change(tree, "spg_set_number", v, v))
        return;
    if (!tree->options->game->vertex_numbers) {
        options_blame_rules(tree->options, "call spg_set_number, which needs `vertex_numbers`");
        return;
    }
    struct tree_move *move = &tree->options->tree;
    move->marks[v].changed = move_mark(tree->options);
    move->new_numbers[v] = number;
    move->last_changed = v;
}

/* A piece while a breadth-first search finds its vertices. */
struct piece {
    struct marks *marks;
    uint32_t mark;
    uint32_t *parent;
    uint32_t *label;
    uint32_t n;
    bool has_cycle;
};

/* Follows an edge from the piece's vertex number `from` to vertex v of the tree. */
static inline void follow(struct piece *piece, uint32_t from, uint32_t v) {
    struct marks *marks = &piece->marks[v];
    if (marks->removed == piece->mark)
        return;
    if (marks->kept == piece->mark) {
        piece->has_cycle |= from == 1 || piece->label[piece->parent[from]] != v;
        return;
    }
    marks->kept = piece->mark;
    piece->parent[++piece->n] = from;
    piece->label[piece->n] = v;
}

/* The numbers that the move leaves on the latest piece, or NULL if the tree has none. */
static const int64_t *keep_numbers(struct spg_options *options, const struct piece *piece) {
    const int64_t *before = options->position.numbers;
    if (before == NULL)
        return NULL;
    const struct tree_move *tree = &options->tree;
    int64_t *numbers = tree->piece_numbers + tree->kept_count;
    for (uint32_t i = 1; i <= piece->n; i++) {
        const uint32_t v = piece->label[i];
        numbers[i] = piece->marks[v].changed == piece->mark ? tree->new_numbers[v] : before[v];
    }
    return numbers;
}

static void keep_piece(struct spg_options *options, uint32_t root) {
    struct tree_move *tree = &options->tree;
    struct piece piece = {.marks = tree->marks,
                          .mark = move_mark(options),
                          .parent = tree->piece_parents + tree->kept_count,
                          .label = tree->piece_labels + tree->kept_count};
    follow(&piece, 0, root);
    for (uint32_t from = 1; from <= piece.n; from++) {
        const uint32_t u = piece.label[from];
        const uint32_t *next = tree->neighbours[u];
        for (const uint32_t *end = next + tree->degree[u]; next < end; next++)
            if (piece.marks[MAX(u, *next)].cut != piece.mark)
                follow(&piece, from, *next);
        for (size_t end = 0; end < tree->added_ends; end++)
            if (tree->added[end] == u)
                follow(&piece, from, tree->added[end ^ 1]);
    }
    tree->pieces[tree->piece_count++] =
        (struct game_position){.numbers = keep_numbers(options, &piece),
                               .n = piece.n,
                               .parent = piece.parent,
                               .label = piece.label};
    tree->kept_count += piece.n;
    if (piece.has_cycle)
        blame_cycle(options);
}

static bool is_loose(const struct spg_options *options, uint32_t v) {
    const struct marks marks = options->tree.marks[v];
    return marks.removed != move_mark(options) && marks.kept != move_mark(options);
}

void spg_keep(const spg_position *tree, uint32_t root) {
    if (!admit(tree, "spg_keep", root, root))
        return;
    if (is_loose(tree->options, root))
        keep_piece(tree->options, root);
    else
        options_blame_rules(tree->options, "keep vertex %" PRIu32 ", which is %s", root,
                            tree->options->tree.marks[root].kept == move_mark(tree->options)
                                ? "kept already"
                                : "removed");
}

void spg_keep_all(const spg_position *tree) {
    if (!admit(tree, "spg_keep_all", 1, 1))
        return;
    for (uint32_t v = 1; v <= tree->n; v++)
        if (is_loose(tree->options, v))
            keep_piece(tree->options, v);
}

void spg_end_move(const spg_position *tree, uint32_t u, uint32_t v) {
    if (!admit(tree, "spg_end_move", MAX(u, 1), MAX(v, 1)))
        return;
    const struct tree_move *move = &tree->options->tree;
    if (move->last_changed != 0 && move->piece_count == 0 &&
        is_loose(tree->options, move->last_changed))
        options_blame_rules(
            tree->options,
            "set a number and keep nothing, expected spg_keep or spg_keep_all before spg_end_move");
    else
        options_add_pieces(tree->options, u, v);
    forget_move(&tree->options->tree);
}
