#include <fcntl.h>
#include <malloc.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/budget.h"
#include "base/suggest.h"
#include "cli/common.h"
#include "cli/game_operand.h"
#include "cli/help.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "programs/file_io.h"
#include "programs/keeper.h"
#include "scan/kernel.h"

static const struct command *find_command(const char *name, spg_error *error) {
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; COMMANDS[i] != NULL; i++) {
        if (strcmp(COMMANDS[i]->name, name) == 0)
            return COMMANDS[i];
        suggest_offer(&suggestion, COMMANDS[i]->name);
    }
    suggest_refuse(&suggestion, "command", "", "see 'sprague --help'", error);
    return NULL;
}

static const struct kernel *choose_kernel(spg_error *error) {
    const struct kernel *kernel = kernel_choose(common_forced_kernel(), error);
    if (kernel == NULL)
        error_add_place(error, "SPRAGUE_KERNEL");
    return kernel;
}

static int print_version(void) {
    spg_error error;
    const struct kernel *kernel = choose_kernel(&error);
    if (kernel == NULL)
        return report_error(&error);
    printf("sprague %s (%s kernel)\n", SPG_VERSION, kernel->name);
    return SPG_OK;
}

static int run_command(const struct command *command, int argc, char **argv) {
    spg_error error;
    struct args args;
    int status = SPG_OK;
    if (!args_parse(&args, command, argc, argv, &error) || choose_kernel(&error) == NULL) {
        status = report_error(&error);
        if (status == SPG_BAD_REQUEST && command->usage_status != NULL)
            status = command->usage_status(argc, argv);
    } else if (args_has(&args, &OPTION_HELP)) {
        help_command(stdout, command);
    } else {
        status = command->run(&args);
    }
    args_free(&args);
    return status;
}

static int dispatch(int argc, char **argv) {
    spg_error error;
    if (argc < 2) {
        help_overview(stderr);
        return SPG_BAD_REQUEST;
    }
    if (strcmp(argv[1], "--version") == 0)
        return print_version();
    if (strcmp(argv[1], "--generate") == 0)
        return help_generate(stdout, argc == 3 ? argv[2] : "", &error) ? SPG_OK
                                                                       : report_error(&error);
    bool help = strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
                strcmp(argv[1], "help") == 0;
    if (help && argc == 2) {
        help_overview(stdout);
        return SPG_OK;
    }
    const struct command *command = find_command(argv[help ? 2 : 1], &error);
    if (command == NULL)
        return report_error(&error);
    if (!help)
        return run_command(command, argc - 1, argv + 1);
    help_command(stdout, command);
    return SPG_OK;
}

/* A file that we open must not land on a closed standard descriptor, and get messages written into
 * it. So /dev/null takes its place, opened in the direction that makes any use of it fail. */
static void hold_standard_descriptors(void) {
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv) {
    static char line[BUFSIZ];
    (void)setvbuf(stderr, line, _IOLBF, sizeof line);
    hold_standard_descriptors();
    signals_install();
    if (budget_is_limited())
        (void)mallopt(M_ARENA_MAX, 1); /* each further arena would reserve 64 MiB */
    int status = dispatch(argc, argv);
    keepers_end_idle(NULL);
    file_io_remove_idle();
    game_operand_close();
    signals_allow_exit();
    spg_error error;
    return report_flush(&error) ? status : report_error(&error);
}
