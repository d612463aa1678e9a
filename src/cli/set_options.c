#include "cli/set_options.h"

#include "cli/common.h"
#include "cli/game_operand.h"
#include "cli/report.h"
#include "sets/lookalike.h"
#include "sets/pairs.h"

const struct cli_option OPTION_INPUTS = {
    .name = "inputs", .value = "PATTERN", .help = "how tests are named, such as 'q{}.dat'"};
const struct cli_option OPTION_ANSWERS = {
    .name = "answers", .value = "PATTERN", .help = "how their answers are, such as 'r{}.dat'"};
const struct cli_option OPTION_SUFFIX = {
    .name = "suffix", .value = "SUFFIX", .help = "what the answer to X.in ends in, such as .out"};
const struct cli_option OPTION_EXCLUDE = {
    .name = "exclude", .value = "GLOB", .help = "leave out such files or folders; may be repeated"};
const struct cli_option OPTION_LIST_OTHERS = {
    .name = "verbose", .letter = 'v', .help = "list the files that are not tests or answers"};

static struct naming naming;
static struct buffer excluded;

bool set_options_read(const struct args *args, spg_error *error) {
    const struct naming_options names = {args_text(args, &OPTION_INPUTS),
                                         args_text(args, &OPTION_ANSWERS),
                                         args_text(args, &OPTION_SUFFIX)};
    return args_all_texts(args, &OPTION_EXCLUDE, &excluded, error) &&
           naming_start(&naming, names, error);
}

struct set_options set_options_given(void) {
    return (struct set_options){&naming, (const char *const *)excluded.data,
                                .excluded_count = excluded.size / sizeof(const char *)};
}

bool set_report_other_files(const struct set *set, const struct args *args, size_t *unread_tests,
                            spg_error *error) {
    bool lists = args_has(args, &OPTION_LIST_OTHERS);
    size_t unlisted = 0;
    struct pairs pairs;
    bool ok = pairs_find_listed(&pairs, set, error);
    *unread_tests = 0;
    for (size_t i = 0; ok && i < set->member_count; i++) {
        const struct member *member = &set->members[i];
        if (member->role == MEMBER_TEST || member->role == MEMBER_NEARBY || pairs.is_answer[i])
            continue;
        spg_error remark;
        if (lookalike_remark(set, member, &remark) || lists)
            report_error(&remark);
        else
            unlisted++;
        *unread_tests += remark.status != SPG_OK;
    }
    pairs_free(&pairs);
    if (unlisted > 0 && !args_has(args, &OPTION_QUIET) && game_operand_package_rules() == NULL)
        report_line(stderr, "%zu other file%s (see -v)", unlisted, plural(unlisted));
    return ok;
}
