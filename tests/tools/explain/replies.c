/* The replies that `explain` gives for a lost position. */
#include <criterion/criterion.h>

#include "support/shell.h"

#define REPLIES(input, game)                                                                       \
    "echo " input " | sprague explain " game " | sed '1,/^Replies/d; $d; s/^ *//';"

Test(replies, a_theorem_replies_on_heaps_of_any_size) {
    expect_output(REPLIES("1  2  1000000000000 1000000000000", "nim"),
                  "If you turn heap 1 into 0, the reply is:\n"
                  "Take 1000000000000 stones from heap 2, leaving 0. The XOR becomes 0.\n"
                  "If you turn heap 2 into 0, the reply is:\n"
                  "Take 1000000000000 stones from heap 1, leaving 0. The XOR becomes 0.\n"
                  "If you turn heap 2 into 1, the reply is:\n"
                  "Take 999999999999 stones from heap 1, leaving 1. The XOR becomes 0.\n");
    expect_output(REPLIES("1  1  4", "grundy"),
                  "If you turn heap 1 into 1 + 3 (heaps 1 and 2), the reply is:\n"
                  "Split heap 2 into 1 and 2. The XOR becomes 0.\n");
    expect_output("echo 1  1  2 | sprague explain grundy | grep Replies",
                  "Replies  There is no move.\n");
}

Test(replies, they_keep_the_labels_of_the_input) {
    expect_output(REPLIES("4  3 1  3 2  3 4", "parity --layout bare"),
                  "If you delete 1 and keep the part with 3, they delete 2 and keep the part "
                  "with 3.\n"
                  "If you delete 3 and keep the part with 1, they have won.\n"
                  "If you delete 3 and keep the part with 2, they have won.\n");
    expect_output(REPLIES("3 1  1 0  0 2", "airports --base 0"),
                  "If you fly to 0, they fly to 2.\n");
    expect_output(REPLIES("5  0 1 3  1 2 3  0 3 4", "polygon"),
                  "If you cut off 1-2-3, they cut off 0-1-3.\n"
                  "If you cut off 0-3-4, they cut off 0-1-3.\n");
}

#define EXAMPLE(name) "cp \"$ROOT\"/docs/examples/" name ".* .;"

Test(replies, a_search_replies_for_a_plug_in) {
    expect_output(
        EXAMPLE("cutting") REPLIES("7 2", "cutting.spg"),
        "If you turn (7, 2) into (2, 2) + (5, 2), they turn (5, 2) into (2, 2) + (3, 2).\n"
        "If you turn (7, 2) into (3, 2) + (4, 2), they turn (4, 2) into (2, 2) + (2, 2).\n");
    expect_output(EXAMPLE("coins") REPLIES("2  2 1", "coins.spg"),
                  "If you play 1, they play 1.\nIf you play 2, they play 2.\n");
}
