/* docs/vetting.md says what the commands do. */
#include <criterion/criterion.h>

#include "support/shell.h"

Test(judge_page, its_examples_print_what_it_shows) {
    expect_pages("docs/vetting.md", "ln -s \"$ROOT/docs/examples\" .");
}

Test(judge_page, its_wrapper_scripts_work) {
    expect_output(
        "awk '/^```/ { to = /sh$/ ? \"script\" ++count : \"\"; next } to { print > to }' "
        "\"$ROOT/docs/vetting.md\"\n"
        "chmod +x script?; printf '1\\n2\\n1 2\\n' > in; echo Luna > ans; echo Hifuu > wrong\n"
        "try() { \"$@\" && echo -n '0 ' || echo -n \"$? \"; }\n"
        "try ./script1 --testset tests --group 1 < in; try ./script1 < ans\n"
        "try ./script2 in ans ans; try ./script2 in wrong ans report -appes\n"
        "try ./script3 --max-n 1000 < in; try ./script3 < ans\n"
        "try ./script4 in ans ./ < ans; try ./script4 in ans ./ case_sensitive < wrong",
        "0 3 0 1 42 43 42 43 ");
}
