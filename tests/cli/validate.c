#include <criterion/criterion.h>

#include "support/shell.h"

#define GOOD "printf '1\\n3\\n1 2\\n2 3\\n'"

Test(judge_validate, accepts_the_one_way_to_write_a_test) {
    expect_output(GOOD " | sprague validate luogu-p8347", "valid: 1 test, 1 case\n");
    expect_output(GOOD " | zstd | sprague validate tree", "valid: 1 test, 1 case\n");
    expect_output("printf '2 2\\n1 2\\n1 1\\n' | sprague validate tree --rooted",
                  "valid: 1 test, 2 cases\n");
    expect_output("printf '2\\n\\n4\\n0 1 2\\n0 2 3\\n\\n4\\n0 1 2\\n0 2 3\\n' | "
                  "sprague validate spoj-polygame",
                  "valid: 1 test, 2 cases\n");
}

Test(judge_validate, names_the_line_and_column_in_a_file_a_pipe_and_an_archive) {
    static const struct {
        const char *text;
        const char *place;
    } FAULTS[] = {
        {"1\\r\\n3\\r\\n1 2\\r\\n2 3\\r\\n", ":1:2:"},
        {"\\357\\273\\2771\\n3\\n1 2\\n2 3\\n", ":1:1:"},
        {"1\\n3\\n1  2\\n2 3\\n", ":3:3:"},
        {"1\\n3\\n1\\t2\\n2 3\\n", ":3:2:"},
        {"1\\n3\\n1 2 \\n2 3\\n", ":3:4:"},
        {"1\\n3\\n 1 2\\n2 3\\n", ":3:1:"},
        {"1\\n3\\n1 2 2 3\\n", ":3:4:"},
        {"1\\n3\\n1\\n2\\n2 3\\n", ":3:2:"},
        {"1\\n\\n3\\n1 2\\n2 3\\n", ":2:1:"},
        {"1\\n3\\n1 02\\n2 3\\n", ":3:3:"},
        {"1\\n3\\n1 2\\n2 3", ":4:4:"},
        {"1\\n3\\n1 2\\n2 3\\n\\n", ":5:1:"},
        {"1\\n3\\n1 2\\n2 3\\n\\032", ":5:1:"},
        {"1\\n3\\n1 2\\n2 4\\n", ":4:3:"},
        {"1\\n1\\n", ":2:1:"},
        {"6\\n", ":1:1:"},
    };
    for (size_t i = 0; i < COUNT_OF(FAULTS); i++) {
        struct shell_result result =
            shell("printf '%s' > 1.in; tar czf t.tgz 1.in\n"
                  "cat 1.in | sprague validate luogu-p8347 1.in - t.tgz 2> err || echo $?\n"
                  "grep -c '%s' err; cat err >&2",
                  FAULTS[i].text, FAULTS[i].place);
        cr_expect_str_eq(result.out, "not valid: 3 of 3 tests\n1\n3\n", "%s\n%s", FAULTS[i].text,
                         result.err);
    }
}

Test(judge_validate, refuses_utf16_and_bad_structure) {
    expect_failure(GOOD " | iconv -t utf-16 | sprague validate luogu-p8347", 1, ":1:1:");
    expect_failure("printf '3\\n1 2\\n2 1\\n' | sprague validate tree", 1, "case 1");
    expect_failure("printf '4\\n0 1 2\\n0 1 3\\n' | sprague validate poi-gra", 1, "case 1");
    expect_failure("sprague validate poi-gra", 1, "sprague: ");
}

Test(judge_validate, allows_an_empty_line_before_a_case_but_not_before_the_closing_line) {
    expect_output("printf 'cases: until 0\\nblank: allowed\\ninput: n\\n' >p.spg\n"
                  "printf '1\\n\\n2\\n0\\n' | sprague validate p.spg",
                  "valid: 1 test, 2 cases\n");
    expect_failure("printf '1\\n\\n0\\n' | sprague validate p.spg", 1,
                   ":2:1: case 1: found a blank line");
}

Test(judge_validate, names_a_missing_empty_line_whatever_follows_it) {
    expect_output("printf 'cases: until end\\nblank: between\\ninput: n; a[n]; l r\\n' >p.spg\n"
                  "for text in '0\\n5' '0\\n5 6\\n' '0\\n\\n5 6\\n0' '0\\n\\n5 6\\n0\\n'; do\n"
                  "  printf \"$text\" | sprague validate p.spg 2>&1 | cut -d: -f3- || true; done",
                  "2:1: case 1: found no blank line, expected one\n"
                  "2:1: case 1: found no blank line, expected one\n"
                  "4:1: case 1: found no blank line, expected one\n"
                  "4:1: case 1: found no blank line, expected one\n");
}

Test(judge_validate, holds_each_limit_exactly) {
    expect_output("printf '2\\n3\\n1 2\\n2 3\\n2\\n1 2\\n' > in\n"
                  "sprague validate tree in --max-n 3 --max-cases 2 --max-sum-n 5",
                  "valid: 1 test, 2 cases\n");
    expect_failure("sprague validate luogu-p8347 in --max-n 2", 1, "in:2:1: case 1");
    expect_failure("sprague validate tree in --max-cases 1", 1, "in:1:1");
    expect_failure("sprague validate tree in --max-sum-n 4", 1, "in:5:1: case 2");
    expect_failure("sprague validate tree in --max-n 0", 2, "--max-n");
    expect_output(
        "star() { echo $1 1; seq -f '1 %g' 2 $1; }\n"
        "star 21 | sprague validate timus-1045; star 22 | sprague validate timus-1045 || echo $?\n"
        "(star 2; star 2) | sprague validate timus-1045 || echo $?",
        "valid: 1 test, 1 case\n1\n1\n");
}

Test(judge_validate, reports_every_bad_test_of_a_folder_in_order) {
    expect_output("mkdir t; " GOOD " > t/1.in; echo x | tee t/2.in t/10.in > t/1.ans\n"
                  "sprague validate parity t 2> err || echo $?; cut -d: -f2 err",
                  "not valid: 2 of 3 tests\n1\n t/2.in\n t/10.in\n");
}

Test(judge_validate, stands_in_for_a_testlib_or_kattis_validator) {
    expect_output(
        "try() { sprague validate luogu-p8347 \"$@\" && echo -n '0 ' || echo -n \"$? \"; }; " GOOD
        " > in\n"
        "try --as testlib -- --testset tests --testOverviewLogFileName log < in\n"
        "try --as testlib; try --as testlib missing; try --as testlib --bogus < in\n"
        "try --as kattis < in; try --as kattis --max-n 2 < in; try --as kattis missing",
        "0 3 3 3 42 43 3 ");
}

Test(judge_validate, wrong_usage_has_the_status_of_its_protocol) {
    expect_output("for as in '--as kattis' --as=kattis '--as testlib' '--as testlob' ''; do\n"
                  "  sprague validate parity $as --bogus || echo $?; done | xargs",
                  "2 2 3 3 2\n");
}
