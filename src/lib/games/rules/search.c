/* A depth-first search on a stack of its own. The rules are called for the position on top. If all
 * its options are solved, their mex is its value. Otherwise the unsolved ones go on the stack, and
 * the rules are called once more when those are done.
 *
 * The smallest options are solved first. Their own options then tend to be solved already, which
 * keeps the stack short.
 *
 * A position is huge if its numbers are too large to count down from within the memory. Either play
 * from it is short, as with a set of bits, or the search is hopeless. To learn which at once, its
 * largest options are solved first, and the stack must stay small. */
#include "games/rules/search.h"

#include <inttypes.h>
#include <stdlib.h>

#include "games/rules/options.h"

struct search {
    const spg_game *game;
    void *state;
    struct memo memo;

    pthread_mutex_t lock; /* for what follows */
    uint64_t moves_left;
    struct spg_options *idle; /* the working memory that no thread is using */
};

struct search *search_create(const spg_game *game, void *state, spg_error *error) {
    struct search *search = allocate_zeroed(1, sizeof *search, error);
    if (search == NULL)
        return NULL;
    *search = (struct search){
        .game = game, .state = state, .moves_left = UINT64_MAX, .lock = PTHREAD_MUTEX_INITIALIZER};
    if (memo_init(&search->memo, game->max_memory, MEMO_SHARED, error))
        return search;
    search_free(search);
    return NULL;
}

void search_free(struct search *search) {
    if (search == NULL)
        return;
    for (struct spg_options *options = search->idle, *next = NULL; options != NULL;
         options = next) {
        next = options->next_idle;
        options_free(options);
    }
    pthread_mutex_destroy(&search->lock);
    memo_free(&search->memo);
    free(search);
}

void search_limit_moves(struct search *search, uint64_t most) {
    search->moves_left = most;
}

size_t search_position_count(struct search *search) {
    pthread_mutex_lock(&search->memo.lock);
    const size_t count = search->memo.count;
    pthread_mutex_unlock(&search->memo.lock);
    return count;
}

static struct spg_options *borrow(struct search *search, uint64_t most_moves, spg_error *error) {
    pthread_mutex_lock(&search->lock);
    struct spg_options *options = search->idle;
    if (options != NULL)
        search->idle = options->next_idle;
    most_moves = MIN(most_moves, search->moves_left);
    pthread_mutex_unlock(&search->lock);
    if (options == NULL)
        options = allocate_zeroed(1, sizeof *options, error);
    if (options == NULL)
        return NULL;
    options->game = search->game;
    options->state = search->state;
    options->memo = &search->memo;
    options->most_moves = options->moves_left = most_moves;
    options->is_huge = false;
    return options;
}

static void give_back(struct search *search, struct spg_options *options) {
    options->stack.items.size = 0;
    options->stack.words.size = 0;
    pthread_mutex_lock(&search->lock);
    search->moves_left -= MIN(search->moves_left, options->most_moves - options->moves_left);
    options->next_idle = search->idle;
    search->idle = options;
    pthread_mutex_unlock(&search->lock);
}

static size_t stack_height(const struct stack *stack) {
    return stack->items.size / sizeof(struct pending);
}

static struct pending *stack_at(const struct stack *stack, size_t place) {
    return (struct pending *)stack->items.data + place;
}

static struct key stack_key(const struct stack *stack, size_t place) {
    const struct pending *item = stack_at(stack, place);
    return (struct key){(const uint64_t *)stack->words.data + item->start, item->length};
}

static int compare_larger_first(const void *first, const void *second) {
    const struct pending *x = first;
    const struct pending *y = second;
    if (x->size != y->size)
        return x->size > y->size ? -1 : 1;
    return (x->start < y->start) - (x->start > y->start);
}

static int compare_smaller_first(const void *first, const void *second) {
    return -compare_larger_first(first, second);
}

/* A cycle makes the search's path repeat for ever. So it is enough to compare each position with
 * one that led to it: the latest whose depth is a power of two (Brent's method). */
static void open_position(struct spg_options *options, size_t place, size_t words_end) {
    struct stack *stack = &options->stack;
    struct pending *item = stack_at(stack, place);
    item->is_open = true;
    item->words_end = words_end;
    const bool is_power = (item->depth & (item->depth - 1)) == 0;
    for (size_t above = place + 1; above < stack_height(stack); above++) {
        stack_at(stack, above)->depth = item->depth + 1;
        stack_at(stack, above)->ancestor = is_power ? (uint32_t)place : item->ancestor;
    }
    qsort(item + 1, stack_height(stack) - place - 1, sizeof *item,
          options->is_huge ? compare_smaller_first : compare_larger_first);
}

static bool is_off_cycle(const struct stack *stack, size_t place,
                         const struct game_position *position, spg_error *error) {
    const struct pending *item = stack_at(stack, place);
    if (item->depth == 1 || !key_equals(stack_key(stack, place), stack_key(stack, item->ancestor)))
        return true;
    const uint32_t length = item->depth - stack_at(stack, item->ancestor)->depth;
    return error_set(error, SPG_BAD_REQUEST,
                     "the rules lead from %s back to it in %" PRIu32
                     " move%s, expected every game to end",
                     position_describe(position, 1).text, length, plural(length));
}

/* Solves the position on top of the stack, or pushes what it needs. */
static bool step(struct spg_options *options, spg_error *error) {
    struct stack *stack = &options->stack;
    const size_t place = stack_height(stack) - 1;
    if (stack_at(stack, place)->is_open)
        stack->words.size = stack_at(stack, place)->words_end;
    if (memo_find(options->memo, stack_key(stack, place)) == NULL) {
        const size_t words_end = stack->words.size;
        struct game_position position;
        uint32_t value = 0;
        if (!options_position(options, stack_key(stack, place), &position, error) ||
            !is_off_cycle(stack, place, &position, error) ||
            !options_collect(options, &position, NULL, &value, error))
            return false;
        if (!options->all_solved) {
            open_position(options, place, words_end);
            return true;
        }
        if (!memo_add(options->memo, stack_key(stack, place), value, error))
            return false;
    }
    stack->items.size -= sizeof(struct pending);
    return true;
}

static bool solve_stack(struct spg_options *options, spg_error *error) {
    while (options->stack.items.size > 0)
        if (!step(options, error))
            return false;
    return true;
}

static bool find_value(struct spg_options *options, const struct game_position *position,
                       uint32_t *value, spg_error *error) {
    struct key key;
    if (!options_key(options, position, &key, error))
        return false;
    const struct memo_entry *entry = memo_find(options->memo, key);
    if (entry == NULL) {
        options->is_huge = options_size_of(options, key) > options->memo->limit / MEMO_LEAST_SIZE;
        if (!options_push(options, key, error) || !solve_stack(options, error))
            return false;
        /* The first key stays where it is while the stack's others come and go. */
        key.words = (const uint64_t *)options->stack.words.data;
        entry = memo_find(options->memo, key);
    }
    *value = (uint32_t)entry->value;
    return true;
}

bool search_value_within(struct search *search, const struct game_position *position,
                         uint64_t most_moves, uint32_t *value, spg_error *error) {
    const struct key numbers = {(const uint64_t *)position->numbers, position->count};
    const struct memo_entry *entry = position->n == 0 ? memo_find(&search->memo, numbers) : NULL;
    if (entry != NULL) {
        *value = (uint32_t)entry->value;
        return true;
    }
    struct spg_options *options = borrow(search, most_moves, error);
    if (options == NULL)
        return false;
    const bool found = find_value(options, position, value, error);
    give_back(search, options);
    return found || refusal_add_position(position, error);
}

/* The position was solved in its stored form, and here the rules see it as it is given. That shows
 * up rules that depend on the numbering, or on a root that they say plays no part. */
static bool list_options(struct spg_options *options, const struct game_position *position,
                         struct listing *listing, spg_error *error) {
    uint32_t stored = 0;
    uint32_t value = 0;
    if (listing->wanted == NO_VALUE)
        return options_collect(options, position, listing, &value, error);
    if (!find_value(options, position, &stored, error))
        return false;
    do {
        listing->items.size = 0;
        if (!solve_stack(options, error) ||
            !options_collect(options, position, listing, &value, error))
            return false;
    } while (!options->all_solved);
    return value == stored ||
           error_set(error, SPG_BAD_REQUEST,
                     "the rules give %s the value %" PRIu32 " and also %" PRIu32
                     ", expected moves that depend only on %s",
                     position_describe(position, 1).text, stored, value,
                     position->n == 0          ? "the position"
                     : options->game->unrooted ? "the tree's form, and not on its root"
                                               : "the tree's form");
}

const int64_t *option_find_number(const struct game_option *option, uint32_t label) {
    for (const struct game_position *part = option->parts;
         part < option->parts + option->part_count; part++)
        for (uint32_t v = 1; part->numbers != NULL && v <= part->n; v++)
            if (position_label(part, v) == label)
                return &part->numbers[v];
    return NULL;
}

bool search_options(struct search *search, const struct game_position *position, int64_t wanted,
                    size_t most, struct arena *arena, struct option_list *list, spg_error *error) {
    struct spg_options *options = borrow(search, UINT64_MAX, error);
    if (options == NULL)
        return false;
    struct listing listing = {.wanted = wanted, .most = most, .arena = arena};
    bool listed = list_options(options, position, &listing, error);
    *list = (struct option_list){.count = listing.items.size / sizeof *list->items,
                                 .move_count = options->move_count};
    give_back(search, options);
    if (listed && list->count > 0) {
        list->items = arena_copy(arena, listing.items.data, listing.items.size, error);
        listed = list->items != NULL;
    }
    buffer_free(&listing.items);
    return listed || refusal_add_position(position, error);
}
