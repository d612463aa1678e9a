/* Games that have only their rules, through the library, and the examples in docs/examples. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>

#include "games/games.h"
#include "support/shell.h"

static char answers[1000];
static spg_error error;

static bool keep_line(void *context, const spg_answer *answer) {
    (void)context;
    const size_t used = strlen(answers);
    (void)snprintf(answers + used, sizeof answers - used, "%s; ", answer->line);
    return true;
}

/* Plays a built-in game by its rules alone. Returns its answers, or the message. */
static const char *by_rules(const spg_game *game, const char *problem, const char *input) {
    spg_game rules = {.interface_version = SPG_INTERFACE_VERSION,
                      .name = "rules",
                      .shape = game->shape,
                      .layout = SPG_LAYOUT_BARE,
                      .win = "{grundy} by {move}",
                      .lose = "lost",
                      .prepare = game->prepare,
                      .release = game->release,
                      .moves = game->moves,
                      .position_size = game->position_size,
                      .unrooted = game->unrooted};
    const spg_job job = {.game = &rules, .problem = problem, .on_answer = keep_line};
    answers[0] = '\0';
    return spg_solve_memory(&job, input, strlen(input), &error) == SPG_OK ? answers : error.message;
}

Test(rules_play, a_move_on_numbers_says_what_is_left) {
    cr_expect_str_eq(by_rules(&NIM_GAME, NULL, "3 1 4 3  2 5 5"), "6 by 2 2; lost; ");
    cr_expect_str_eq(by_rules(&GRUNDY_GAME, NULL, "2 2 5"), "2 by 2 1 4; ");
    cr_expect_str_eq(by_rules(&WYTHOFF_GAME, NULL, "4 1 2 3 2"), "5 by 2 2 1; ");
    cr_expect_str_eq(by_rules(&MISERE_GAME, NULL, "3 1 1 4  2 1 1"), "4 by 3 1; 1 by 1 0; ");
    cr_expect_str_eq(by_rules(&NIM_GAME, "input: n\ngame: x on each 0..n", "2"),
                     "lost; 1 by 1 0; 2 by 1 0; ");
}

Test(rules_play, a_move_on_a_structure_has_the_labels_of_the_input) {
    cr_expect_str_eq(by_rules(&HACKENBUSH_GAME, "base: 0\ninput: n k; tree(n)\nroot: k",
                              "5 2  0 1  1 2  2 3  4 3  "),
                     "lost; ");
    cr_expect_str_eq(by_rules(&HACKENBUSH_GAME, "base: 0\ninput: n; parents(n)", "4 3 0 0"),
                     "3 by 3 1; ");
    cr_expect_str_eq(by_rules(&POLYGON_GAME, NULL, "6  0 2 5  2 3 4  4 5 2  0 1 2"),
                     "2 by 2 3 4; ");
}

Test(rules_play, one_case_can_be_solved_by_the_rules) {
    spg_game game = HACKENBUSH_GAME;
    game.decide = game.find_move = NULL;
    game.fold = NULL;
    spg_verdict verdict;
    const spg_case path = {.n = 3, .rows = (const uint32_t[]){3, 2, 1, 3}};
    cr_assert_eq(spg_solve_case(&game, &path, &verdict, &error), SPG_OK, "%s", error.message);
    cr_expect(verdict.grundy == 2 && verdict.move[0] == 1 && verdict.move[1] == 3);
}

Test(rules_play, fields_make_positions) {
    const char *rows = "input: k; {x y}*k\ngame: x on x y";
    cr_expect_str_eq(by_rules(&WYTHOFF_GAME, rows, "2  1 2  3 5"), "lost; ");
    const char *arrays = "input: n m; x[n]; y[m]\ngame: x on x y";
    cr_expect_str_eq(by_rules(&WYTHOFF_GAME, arrays, "2 1  1 0  2"), "2 by 2 0 0; ");
    cr_expect(strstr(by_rules(&WYTHOFF_GAME, arrays, "2 3  1 1  1 1 1"),
                     "found 2 values of x and 3 of y, expected as many of each, or 1"));
    cr_expect(strstr(by_rules(&WYTHOFF_GAME, NULL, "3 1 1 1"),
                     "found 3 numbers to play on, expected 2 for each position"));
    cr_expect(strstr(by_rules(&WYTHOFF_GAME, "input: n m; x[n]\ngame: x on n m x", "0 0"),
                     "found 3 fields after 'on', expected 1, or one for each of the 2"));
}

#define EXAMPLE(name) "cp \"$ROOT\"/docs/examples/" name ".* .; "

Test(rules_play, numbers_on_a_tree_need_moves_that_see_them) {
    const char *message =
        by_rules(&PARITY_GAME, "input: n; a[n]; tree(n)\ngame: ./rules.so on a", "2 5 6 1 2");
    cr_expect_not_null(strstr(message, "set `vertex_numbers`"), "%s", message);
}

/* A number's value is the count of its prime factors. */
Test(rules_play, the_example_of_divisors) {
    expect_output(EXAMPLE("divisors") "printf 'input: n\\ngame: divisors.c on each 2..n' > all.spg;"
                                      "echo 5000 | sprague solve all.spg --win {grundy} |"
                                      "cmp - <(seq 2 5000 | factor | awk '{ print NF - 1 }');"
                                      "echo 2 100000 1024 | sprague solve divisors.spg",
                  "Bruno\n");
}

Test(rules_play, the_example_of_cutting_as_cpp) {
    expect_output(
        EXAMPLE(
            "cutting") "mv cutting.c cutting.cpp; sed -i 's/cutting[.]c/&pp/' cutting.spg;"
                       "echo 2 2  3 3  4 2  4 4  6 3 | sprague solve cutting.spg --win '{move}'",
        "LOSE\nLOSE\n1 2 2\n1 2 4\n1 3 3\n");
}

/* The solver knows only n, which is wrong first on a star of five. */
Test(rules_play, the_rules_are_the_truth_for_stress) {
    expect_output(
        EXAMPLE("coins") "sed -i '/[.]decide/d' coins.c; exits 1 sprague stress coins.spg "
                         "--solver 'read n; test $((n % 3)) = 2 && echo Second || echo First'"
                         "> /dev/null; head -1 failing.in",
        "5\n");
}
