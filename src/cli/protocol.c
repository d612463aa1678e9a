#include "cli/protocol.h"

#include <string.h>

const struct cli_option OPTION_AS = {.name = "as",
                                     .value = "testlib|kattis",
                                     .choice = true,
                                     .help = "use that system's arguments and exit statuses"};

/* The options with which testlib labels a test. Each takes a value, and none changes a verdict. */
static const char TESTLIB_LABELS[] = "--testset --group --testOverviewLogFileName "
                                     "--testMarkupFileName --testCase --testCaseFileName";

enum protocol protocol_of(const struct args *args) {
    return (enum protocol)args_choice(args, &OPTION_AS, PROTOCOL_NONE);
}

int protocol_usage_status(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--as=kattis") == 0 ||
            (strcmp(argv[i - 1], "--as") == 0 && strcmp(argv[i], "kattis") == 0))
            return SPG_BAD_REQUEST;
    /* The line did not parse, so even the name of the system may be mistyped. */
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], "--as") == 0 || strncmp(argv[i], "--as=", strlen("--as=")) == 0 ||
            strcmp(argv[i], "testlib") == 0)
            return TESTLIB_FAIL;
    return SPG_BAD_REQUEST;
}

struct operands protocol_operands(const struct args *args) {
    struct operands kept = {.items = args->operands + 1};
    for (size_t i = 1; i < args->operand_count; i++) {
        if (protocol_of(args) == PROTOCOL_TESTLIB && is_among(args->operands[i], TESTLIB_LABELS))
            i++;
        else
            args->operands[++kept.count] = args->operands[i];
    }
    return kept;
}
