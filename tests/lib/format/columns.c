/* Rows with choices, in more than one block. tests/lib/engine/properties.c has the small cases. */
#include <criterion/criterion.h>

#include "support/shell.h"

/* 1,000 rows in `in`, and in `want` the verdict for each x, which is lost only if it is 0. */
#define QUERIES                                                                                    \
    "printf 'input: n q; { 1 l r x | 2 x | 3 l }*q\\nlimits: 1 <= l <= r <= n; 0 <= x <= 2\\n"     \
    "game: nim on each x\\nwin: {grundy}\\nlose: 0\\n' >p.spg\n"                                   \
    "awk 'BEGIN { print 9, 1000; for (i = 0; i < 1000; i++) {\n"                                   \
    "  kind = i * i % 7; x = int(i / 5) % 3; if (kind > 0) print x >\"want\"\n"                    \
    "  print (kind == 0 ? \"3 4\" : kind == 1 ? \"2 \" x : \"1 2 5 \" x) } }' >in\n"

Test(format_columns, a_field_is_recorded_in_the_order_of_its_rows) {
    expect_output(QUERIES "sprague solve p.spg in | cmp - want; sprague validate p.spg in",
                  "valid: 1 test, 1 case\n");
}

Test(format_columns, a_fault_is_found_at_either_end_of_a_block) {
    expect_output(QUERIES "for line in 2 257 258 1001; do\n"
                          "  for row in '2 3' '1 6 5 0' '1 1 10 0' '3 0' '3\\n1'; do\n"
                          "    sed \"${line}s/.*/$row/\" in >bad\n"
                          "    exits 1 sprague validate p.spg bad 2>&1 | grep -o \"bad:$line:\"\n"
                          "  done\n"
                          "done | uniq -c | tr -s ' '",
                  " 5 bad:2:\n 5 bad:257:\n 5 bad:258:\n 5 bad:1001:\n");
}
