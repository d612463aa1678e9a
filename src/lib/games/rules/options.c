#include "games/rules/options.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "games/rules/minimax.h"

enum { HUGE_STACK_SHARE = 32 }; /* the stack of a huge position gets this part of the memory */

void options_free(struct spg_options *options) {
    buffer_free(&options->stack.items);
    buffer_free(&options->stack.words);
    buffer_free(&options->numbers);
    buffer_free(&options->copy);
    buffer_free(&options->values);
    arena_free(&options->tree.arena);
    free(options);
}

/* Adds `size` bytes to a buffer, within the search's limit on memory, and returns them. */
static inline void *extend(struct spg_options *options, struct buffer *buffer, size_t size,
                           spg_error *error) {
    const size_t capacity = buffer->capacity;
    if (UNLIKELY(buffer->data == NULL || size > capacity - buffer->size)) {
        const size_t growth = MAX(capacity, size);
        if (!memo_count_memory(options->memo, growth, error) ||
            buffer_reserve(buffer, capacity - buffer->size + growth, error) == NULL)
            return NULL;
    }
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static int64_t *copy_numbers(struct spg_options *options, struct buffer *buffer,
                             const int64_t *numbers, size_t count, spg_error *error) {
    buffer->size = 0;
    int64_t *copy = extend(options, buffer, count * sizeof *copy, error);
    for (size_t i = 0; copy != NULL && i < count; i++)
        copy[i] = numbers[i];
    return copy;
}

bool options_key(struct spg_options *options, const struct game_position *position, struct key *key,
                 spg_error *error) {
    struct tree_move *tree = &options->tree;
    if (position->n == 0)
        *key = (struct key){(const uint64_t *)position->numbers, position->count};
    else if (tree_move_reserve(tree, position->n, error))
        *key = canonical_write(position, options->game->unrooted, tree->work, tree->words);
    else
        return false;
    return true;
}

bool options_position(struct spg_options *options, struct key key, struct game_position *position,
                      spg_error *error) {
    if (position_size(options->game) != 0) {
        const int64_t *numbers =
            copy_numbers(options, &options->numbers, (const int64_t *)key.words, key.length, error);
        *position = (struct game_position){.numbers = numbers, .count = key.length};
        return numbers != NULL;
    }
    const uint32_t n = canonical_vertex_count(key, options->game->vertex_numbers);
    if (!tree_move_reserve(&options->tree, n, error))
        return false;
    canonical_read(key, options->tree.parent);
    *position = (struct game_position){.n = n, .parent = options->tree.parent};
    if (options->game->vertex_numbers) {
        memcpy(options->tree.numbers + 1, canonical_numbers(key, n), n * sizeof *key.words);
        position->numbers = options->tree.numbers;
    }
    return true;
}

uint64_t options_size_of(const struct spg_options *options, struct key key) {
    uint64_t sum = 0;
    if (position_size(options->game) == 0) {
        const uint32_t n = canonical_vertex_count(key, options->game->vertex_numbers);
        const uint32_t count = options->game->vertex_numbers ? n : 0;
        key = (struct key){canonical_numbers(key, count), count};
        sum = n;
    }
    for (size_t i = 0; i < key.length; i++)
        sum += MIN(MIN(key.words[i], -key.words[i]), UINT64_MAX - sum);
    return sum;
}

bool options_push(struct spg_options *options, struct key key, spg_error *error) {
    struct stack *stack = &options->stack;
    if (options->is_huge &&
        stack->items.size + stack->words.size > options->memo->limit / HUGE_STACK_SHARE)
        return refuse_memory(options->memo->limit, error);
    const size_t start = stack->words.size / sizeof *key.words;
    uint64_t *words = extend(options, &stack->words, key.length * sizeof *words, error);
    struct pending *item =
        words == NULL ? NULL : extend(options, &stack->items, sizeof *item, error);
    if (item == NULL)
        return false;
    for (size_t i = 0; i < key.length; i++)
        words[i] = key.words[i];
    *item = (struct pending){
        .start = start, .length = key.length, .size = options_size_of(options, key), .depth = 1};
    return true;
}

static void note_failure(struct spg_options *options) {
    options->failed = true;
    options->ignored_calls = 1;
}

void options_blame_rules(struct spg_options *options, const char *format, ...) {
    char deed[sizeof options->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(deed, sizeof deed, format, arguments);
    va_end(arguments);
    struct game_position seen = options->position;
    seen.label = NULL;
    error_set(options->error, SPG_BAD_REQUEST, "in a move from %s, the rules %s",
              position_describe(&seen, 1).text, deed);
    note_failure(options);
}

static bool solves(const struct spg_options *options) {
    return options->listing == NULL || options->listing->wanted != NO_VALUE;
}

/* A part that is not yet solved goes on the stack, and counts as 0. */
static inline uint32_t value_of_part(struct spg_options *options, struct key key) {
    const struct memo_entry *entry = memo_find(options->memo, key);
    if (entry != NULL)
        return (uint32_t)entry->value;
    if (!solves(options))
        return 0;
    options->all_solved = false;
    if (!options_push(options, key, options->error))
        note_failure(options);
    return 0;
}

/* Counts a move, and returns whether its option is one to list. */
static inline bool add_value(struct spg_options *options, uint32_t value) {
    options->move_count++;
    if (!options->all_solved)
        return false;
    uint32_t *place = extend(options, &options->values, sizeof *place, options->error);
    if (place == NULL) {
        note_failure(options);
        return false;
    }
    *place = value;
    const struct listing *listing = options->listing;
    return listing != NULL && (listing->wanted < 0 || listing->wanted == value) &&
           listing->items.size / sizeof(struct game_option) < listing->most;
}

/* Lists the latest move, and returns its parts for the caller to fill in. */
static struct game_position *list_option(struct spg_options *options, struct game_option option) {
    struct listing *listing = options->listing;
    struct game_position *parts =
        arena_reserve(listing->arena, option.part_count, sizeof *parts, options->error);
    option.parts = parts;
    if (!solves(options) && options->move_count == listing->most)
        options->ignored_calls = 1;
    if (parts != NULL && buffer_append(&listing->items, &option, sizeof option, options->error))
        return parts;
    note_failure(options);
    return NULL;
}

static void list_numbers(struct spg_options *options, uint32_t value, const int64_t *numbers,
                         size_t count, size_t size) {
    const size_t part_count = count == 0 ? 0 : count / size;
    struct game_position *parts =
        list_option(options, (struct game_option){.value = value, .part_count = part_count});
    for (size_t i = 0; parts != NULL && i < part_count; i++) {
        const struct game_position part = {.numbers = numbers + i * size, .count = size};
        if (!position_copy(&part, options->listing->arena, &parts[i], options->error))
            note_failure(options);
    }
}

void spg_move_to(const spg_position *position, const int64_t *numbers, size_t count) {
    struct spg_options *options = position->options;
    if (UNLIKELY(options == NULL)) {
        minimax_blame_rules(position->minimax, "call spg_move_to, expected spg_go");
        return;
    }
    if (!options_admit(options))
        return;
    if (position->n != 0) {
        options_blame_rules(options, "call spg_move_to, which is for the shape SPG_HEAPS");
        return;
    }
    const size_t size = options->game->position_size == SPG_ALL_NUMBERS ? count : position->count;
    uint32_t value = 0;
    size_t used = 0;
    for (; used < count && size <= count - used; used += size)
        value ^= value_of_part(options, (struct key){(const uint64_t *)numbers + used, size});
    if (used != count)
        options_blame_rules(options, "give %zu number%s, expected a multiple of %zu", count,
                            plural(count), size);
    else if (add_value(options, value))
        list_numbers(options, value, numbers, count, size);
}

static void list_pieces(struct spg_options *options, uint32_t value, uint32_t u, uint32_t v) {
    const struct tree_move *tree = &options->tree;
    const struct game_position *whole = &options->position;
    for (uint32_t i = 1; i <= tree->kept_count; i++)
        tree->piece_labels[i] = position_label(whole, tree->piece_labels[i]);
    struct game_position *parts = list_option(
        options, (struct game_option){.named = {position_label(whole, u), position_label(whole, v)},
                                      .value = value,
                                      .part_count = tree->piece_count});
    for (size_t i = 0; parts != NULL && i < tree->piece_count; i++)
        if (!position_copy(&tree->pieces[i], options->listing->arena, &parts[i], options->error))
            note_failure(options);
}

void options_add_pieces(struct spg_options *options, uint32_t u, uint32_t v) {
    const struct tree_move *tree = &options->tree;
    uint32_t value = 0;
    for (size_t i = 0; i < tree->piece_count; i++)
        value ^= value_of_part(options, canonical_write(&tree->pieces[i], options->game->unrooted,
                                                        tree->work, tree->words));
    if (add_value(options, value))
        list_pieces(options, value, u, v);
}

/* The least number that is not among the values. The top bit of values[g] marks that g is. No value
 * has that bit, since it would take 2^31 moves, which check_ending refuses. */
static uint32_t mex(uint32_t *values, size_t count) {
    for (size_t i = 0; i < count; i++)
        if ((values[i] & INT32_MAX) < count)
            values[values[i] & INT32_MAX] |= ~(uint32_t)INT32_MAX;
    uint32_t least = 0;
    while (least < count && values[least] > INT32_MAX)
        least++;
    return least;
}

static void call_rules(const spg_position *seen) {
    if (setjmp(seen->options->way_out) == 0)
        seen->options->game->moves(seen);
}

static void check_ending(struct spg_options *options) {
    const uint64_t work = options->move_count * MAX(options->position.n, 1);
    if (options->failed)
        return;
    if (options->tree.is_begun)
        options_blame_rules(options, "return without calling spg_end_move");
    else if (options->move_count > INT32_MAX)
        options_blame_rules(options, "list more than %d moves", INT32_MAX);
    else if (work > options->moves_left)
        options->failed = !refuse_moves(options->most_moves, options->error);
    else
        options->moves_left -= work;
}

bool options_collect(struct spg_options *options, const struct game_position *position,
                     struct listing *listing, uint32_t *value, spg_error *error) {
    spg_position seen = {.at = position->numbers,
                         .count = position->count,
                         .state = options->state,
                         .options = options};
    if (position->n == 0) {
        seen.copy = copy_numbers(options, &options->copy, seen.at, seen.count, error);
        if (seen.copy == NULL)
            return false;
    } else {
        if (!tree_move_reserve(&options->tree, position->n, error))
            return false;
        tree_move_start(&options->tree, position, &seen);
    }
    options->position = *position;
    options->listing = listing;
    options->move_count = 0;
    options->all_solved = true;
    options->values.size = 0;
    options->error = error;
    options->failed = false;
    options->ignored_calls = 0;
    call_rules(&seen);
    check_ending(options);
    if (!options->failed && options->all_solved)
        *value = mex((uint32_t *)options->values.data, options->move_count);
    return !options->failed;
}
