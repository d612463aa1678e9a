/* The calls that a game makes, through the library and a problem's text. */
#include <criterion/criterion.h>
#include <inttypes.h>
#include <string.h>

#include "base/buffer.h"

static bool keep_line(void *lines, const spg_answer *answer) {
    spg_error error;
    return buffer_printf(lines, &error, "%" PRIu64 ":%s/", answer->case_number, answer->line);
}

/* `expected` is every answer as "CASE:LINE/", and then the message of a failure. */
static void expect_run(const spg_game *game, const char *problem, const char *input,
                       spg_status status, const char *expected) {
    struct buffer lines = {0};
    spg_job job = {.game = game, .problem = problem, .on_answer = keep_line, .context = &lines};
    spg_error error;
    cr_assert_eq(spg_solve_memory(&job, input, strlen(input), &error), status, "%s", error.message);
    spg_error unused;
    cr_assert(buffer_printf(&lines, &unused, "%s", error.message));
    cr_assert_str_eq(lines.data, expected);
    buffer_free(&lines);
}

static spg_game writer(spg_shape shape, void (*write)(const spg_case *)) {
    return (spg_game){.interface_version = SPG_INTERFACE_VERSION,
                      .name = "test",
                      .shape = shape,
                      .layout = SPG_LAYOUT_COUNTED,
                      .write = write};
}

static void print_values(const spg_case *game_case, spg_values values) {
    for (size_t i = 0; i < values.count; i++)
        spg_print(game_case, "%" PRId64 "%c", values.at[i], i + 1 < values.count ? ',' : ';');
}

static void write_fields(const spg_case *game_case) {
    spg_values x = spg_field(game_case, "x");
    print_values(game_case, spg_field(game_case, "w"));
    print_values(game_case, spg_choices(game_case));
    print_values(game_case, x);
    spg_print(game_case, "%s;%" PRId64, spg_word(game_case, "s", 1), spg_number(game_case, "T"));
}

Test(games_context, fields_choices_and_words_come_in_input_order) {
    const spg_game game = writer(SPG_FIELDS, write_fields);
    const char *problem = "cases: T\ninput: n q; tree(n, w); {1 x | 2 $s x}*q";
    expect_run(&game, problem, "2  3 3 1 2 -5 1 3 6  2 ab 7 1 8 2 007 9   1 2 2 c 1 2 d 2", SPG_OK,
               "1:-5,6;2,1,2;7,8,9;007;2/2:2,2;1,2;d;2/");
    expect_run(&game, problem, "1 1 1 2 c 1", SPG_BAD_REQUEST,
               "<memory>:1:3: case 1: the game reads value 2 of 's', of which the case has 1");
    expect_run(&game, "input: n", "1", SPG_BAD_REQUEST,
               "<memory>:1:1: case 1: the game reads the integer field 'x', which the input lacks");
}

static void write_header(const spg_case *tree) {
    spg_print(tree, "%" PRId64 " %" PRId64 " %u\n", spg_number(tree, "n"), spg_number(tree, "k"),
              tree->degree[tree->root]);
}

Test(games_context, a_plain_tree_has_fields_too) {
    const spg_game game = writer(SPG_ROOTED_TREE, write_header);
    expect_run(&game, "cases: until end\ninput: n k; tree(n)\nroot: k", "3 2 1 2 2 3  1 1", SPG_OK,
               "1:3 2 2/2:1 1 0/");
    expect_run(&game, "base: 0\ninput: n; parents(n); k\nroot: k", "3  0 0  2", SPG_OK, "1:3 2 1/");
}

static void write_structures(const spg_case *game_case) {
    const spg_case *dag = NULL;
    for (size_t i = 0; (dag = spg_structure(game_case, "dag", i)) != NULL; i++)
        spg_print(game_case, "%u>%u ", dag->order[0].parent, dag->order[0].child);
    spg_print(game_case, "%u %u", spg_structure(game_case, NULL, 1)->degree[2], game_case->n);
}

Test(games_context, each_structure_keeps_its_own_order_and_degrees) {
    const spg_game game = writer(SPG_FIELDS, write_structures);
    expect_run(&game, "input: t; {n; dag(n, 2); parents(n)}*t",
               "2  3 1 2 2 3 1 2   4 3 1 4 3 1 1 1", SPG_OK, "1:2>3 3>1 2 3/");
}

static void *sum_heaps(const spg_case *game_case) {
    int64_t *sum = spg_scratch(game_case, 1, sizeof *sum);
    for (size_t i = 0; sum != NULL && i < game_case->heap_count; i++)
        *sum += game_case->heaps[i];
    return sum;
}

static void write_share(const spg_case *game_case) {
    print_values(game_case, (spg_values){game_case->heaps, game_case->heap_count});
    spg_print(game_case, "%" PRId64, *(const int64_t *)game_case->state);
    if (game_case->heap_count == 1 && game_case->heaps[0] == 13)
        spg_refuse(game_case, "found %d, expected luck", 13);
}

Test(games_context, start_case_sees_all_heaps_and_each_verdict_its_own) {
    spg_game game = writer(SPG_HEAPS, write_share);
    game.start_case = sum_heaps;
    expect_run(&game, "cases: T\ninput: q; {k h[k]}*q\ngame: x on each h",
               "2  3 2 1 2 0 1 4  1 1 7", SPG_OK, "1:1,2;7/1:7/1:4;7/2:7;7/");
    expect_run(&game, "input: q; {a b}*q\ngame: x on each b a", "2 1 2 3 4", SPG_OK,
               "1:2,1;10/1:4,3;10/");
    expect_run(&game, "input: n\ngame: x on each 2..n", "3", SPG_OK, "1:2;5/1:3;5/");
    expect_run(&game, "cases: T\ninput: a b; c\ngame: x on c a", "2 1 2 3 4 5 6", SPG_OK,
               "1:3,1;4/2:6,4;10/");
}

static void write_a_line_for_each_stone(const spg_case *game_case) {
    for (int64_t stone = 0; stone < game_case->heaps[0]; stone++)
        spg_print(game_case, "%s\n", stone % 2 == 0 ? "o" : "");
}

Test(games_context, an_answer_may_have_any_number_of_lines) {
    const spg_game game = writer(SPG_HEAPS, write_a_line_for_each_stone);
    expect_run(&game, "cases: T\ninput: h\ngame: x on h", "5  3 0 2 1 0", SPG_OK,
               "1:o\n\no/2:/3:o\n/4:o/5:/");
    expect_run(&game, "cases: T\ninput: q; {h}*q\ngame: x on each h", "4  2 2 0  0  0  2 1 3",
               SPG_OK, "1:o\n/1:/4:o/4:o\n\no/");
}

Test(games_context, a_refusal_comes_after_the_answers_before_it) {
    spg_game game = writer(SPG_HEAPS, write_share);
    game.start_case = sum_heaps;
    expect_run(&game, NULL, "3\n1 5\n1 13\n1 6\n", SPG_BAD_INPUT,
               "1:5;5/<memory>:3:1: case 2: found 13, expected luck");
}

Test(games_context, the_text_may_name_a_built_in_game) {
    expect_run(NULL, "cases: until 0 0\ninput: a b\ngame: wythoff on a b\nwin: {move}",
               "1 2 1 3 0 0", SPG_OK, "1:Second/2:1 2/");
    expect_run(NULL, "input: n; a[m]", "1", SPG_BAD_REQUEST,
               "<problem>:1:13: found 'm', expected the name of an earlier integer");
}

Test(games_context, one_case_of_heaps_needs_no_text) {
    const int64_t heaps[] = {INT64_MAX, 1};
    spg_verdict verdict;
    spg_case position = {.heaps = heaps, .heap_count = COUNT_OF(heaps)};
    cr_assert_eq(spg_solve_case(spg_find_game("nim"), &position, &verdict, NULL), SPG_OK);
    cr_assert(verdict.first_wins && spg_grundy(&verdict) == INT64_MAX - 1);
    cr_assert(verdict.move_length == 2 && spg_move(&verdict, 0) == 1 && spg_move(&verdict, 1) == 1);
}
