#include "cli/args.h"

#include <assert.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "scan/scan.h"

const struct cli_option OPTION_HELP = {.name = "help", .letter = 'h', .help = "show this help"};

enum { MOST_OPTIONS = 64, OPERAND = 1, FIRST_LONG_CODE = 256 };

/* A command's options in the forms that getopt_long wants. */
struct getopt_table {
    const struct cli_option *options[MOST_OPTIONS];
    size_t count;
    struct option longs[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
};

static void add_option(struct getopt_table *table, const struct cli_option *option) {
    assert(table->count < MOST_OPTIONS);
    int takes = option->value == NULL    ? no_argument
                : option->value_optional ? optional_argument
                                         : required_argument;
    int code = option->letter != 0 ? option->letter : FIRST_LONG_CODE + (int)table->count;
    table->longs[table->count] = (struct option){option->name, takes, NULL, code};
    table->options[table->count++] = option;
    if (option->letter != 0) {
        char *end = strchr(table->letters, '\0');
        end[0] = option->letter;
        end[1] = takes == required_argument ? ':' : '\0';
    }
}

static const struct cli_option *option_with_code(const struct getopt_table *table, int code) {
    for (size_t i = 0; i < table->count; i++)
        if (table->longs[i].val == code)
            return table->options[i];
    return NULL;
}

static bool refuse_option(const struct args *args, const struct getopt_table *table,
                          const char *word, spg_error *error) {
    const struct cli_option *known = option_with_code(table, optopt);
    if (known != NULL && known->value != NULL)
        return error_set(error, SPG_BAD_REQUEST, "--%s needs a value: %s", known->name,
                         known->value);
    if (known != NULL)
        return error_set(error, SPG_BAD_REQUEST, "--%s takes no value", known->name);

    char hint[64];
    (void)snprintf(hint, sizeof hint, "see 'sprague %s --help'", args->command->name);
    if (optopt != 0)
        return error_set(error, SPG_BAD_REQUEST, "unknown option '-%c' (%s)", optopt, hint);
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    struct suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < table->count; i++)
        suggest_offer(&suggestion, table->options[i]->name);
    return suggest_refuse(&suggestion, "option", "--", hint, error);
}

/* The position of `value` in "a|b|c", or -1. */
static int find_choice(const char *choices, const char *value) {
    for (int position = 0;; position++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(value) && strncmp(choices, value, length) == 0)
            return position;
        if (choices[length] == '\0')
            return -1;
        choices += length + 1;
    }
}

static bool check_operands(const struct args *args, spg_error *error) {
    const struct command *command = args->command;
    if (args->operand_count < command->min_operands)
        return error_set(error, SPG_BAD_REQUEST, "too few operands; usage: sprague %s %s",
                         command->name, command->operands);
    if (args->operand_count > command->max_operands)
        return error_set(error, SPG_BAD_REQUEST, "unexpected '%s'; usage: sprague %s %s",
                         args->operands[command->max_operands], command->name, command->operands);
    return true;
}

static bool is_number(const char *word) {
    return word != NULL && word[0] != '\0' && word[strspn(word, "0123456789")] == '\0';
}

static bool may_repeat(const struct command *command, const struct cli_option *option) {
    for (size_t i = 0; command->repeatable != NULL && command->repeatable[i] != NULL; i++)
        if (command->repeatable[i] == option)
            return true;
    return option->value == NULL;
}

static bool read_words(struct args *args, const struct getopt_table *table, int argc, char **argv,
                       spg_error *error) {
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, table->letters, table->longs, NULL)) != -1;) {
        const struct cli_option *option = option_with_code(table, code);
        if (code == OPERAND)
            args->operands[args->operand_count++] = optarg;
        else if (option == NULL)
            return refuse_option(args, table, argv[optind - 1], error);
        else if (args_has(args, option) && !may_repeat(args->command, option))
            return error_set(error, SPG_BAD_REQUEST, "--%s was given twice; '%s' takes it once",
                             option->name, args->command->name);
        else if (option->choice && optarg != NULL && find_choice(option->value, optarg) < 0)
            return error_set(error, SPG_BAD_REQUEST, "--%s takes %s, not '%s'", option->name,
                             option->value, optarg);
        else if (option->value_optional && optarg == NULL && is_number(argv[optind]))
            return error_set(error, SPG_BAD_REQUEST,
                             "type --%s=%s, or ./%s for a file of that name", option->name,
                             argv[optind], argv[optind]);
        else
            args->given[args->given_count++] = (struct given_option){option, optarg};
    }
    while (optind < argc) /* those after -- */
        args->operands[args->operand_count++] = argv[optind++];
    return true;
}

bool args_parse(struct args *args, const struct command *command, int argc, char **argv,
                spg_error *error) {
    struct getopt_table table = {.letters =
                                     "-"}; /* getopt then returns operands where they stand */
    for (size_t i = 0; command_option(command, i) != NULL; i++)
        add_option(&table, command_option(command, i));

    size_t most_given = 1; /* a word such as -qv holds several */
    for (int i = 0; i < argc; i++)
        most_given += argv[i][0] == '-' ? strlen(argv[i]) : 0;
    *args = (struct args){.command = command,
                          .operands = calloc((size_t)argc, sizeof(char *)),
                          .given = calloc(most_given, sizeof(struct given_option))};
    if (args->operands == NULL || args->given == NULL)
        return error_no_memory(error);
    return read_words(args, &table, argc, argv, error) &&
           (args_has(args, &OPTION_HELP) || check_operands(args, error));
}

void args_free(struct args *args) {
    free(args->operands);
    free(args->given);
}

static const struct given_option *last_given(const struct args *args,
                                             const struct cli_option *option) {
    for (size_t i = args->given_count; i-- > 0;)
        if (args->given[i].option == option)
            return &args->given[i];
    return NULL;
}

bool args_has(const struct args *args, const struct cli_option *option) {
    return last_given(args, option) != NULL;
}

bool args_refuse(const struct args *args, const struct cli_option *const *options,
                 const char *complaint, spg_error *error) {
    for (; *options != NULL; options++)
        if (args_has(args, *options))
            return error_set(error, SPG_BAD_REQUEST, "--%s %s", (*options)->name, complaint);
    return true;
}

const char *args_text(const struct args *args, const struct cli_option *option) {
    const struct given_option *given = last_given(args, option);
    return given != NULL ? given->value : NULL;
}

bool args_all_texts(const struct args *args, const struct cli_option *option, struct buffer *texts,
                    spg_error *error) {
    for (const struct given_option *given = args->given; given < args->given + args->given_count;
         given++)
        if (given->option == option &&
            !buffer_append(texts, (const void *)&given->value, sizeof given->value, error))
            return false;
    return true;
}

int args_choice(const struct args *args, const struct cli_option *option, int otherwise) {
    const char *text = args_text(args, option);
    return text != NULL ? find_choice(option->value, text) : otherwise;
}

/* Returns the end of the digits, or NULL. strtoull alone would take a sign or blanks too. */
static const char *read_digits(const char *text, uint64_t *value) {
    if (!scan_is_digit(*text))
        return NULL;
    char *end = NULL;
    errno = 0;
    *value = strtoull(text, &end, 10);
    return errno == 0 ? end : NULL;
}

/* The same for a number such as 200000 or 2e5. */
static const char *read_number(const char *text, struct range allowed, uint64_t *value) {
    uint64_t zeros = 0;
    const char *end = read_digits(text, value);
    if (end != NULL && *end == 'e')
        end = read_digits(end + 1, &zeros);
    for (; end != NULL && zeros > 0 && *value != 0; zeros--)
        end = __builtin_mul_overflow(*value, 10, value) ? NULL : end;
    return end != NULL && *value >= allowed.min && *value <= allowed.max ? end : NULL;
}

static bool refuse_value(const struct cli_option *option, const char *text, const char *wanted,
                         struct range allowed, spg_error *error) {
    return error_set(error, SPG_BAD_REQUEST,
                     "--%s takes %s from %" PRIu64 " to %" PRIu64 ", not '%s'", option->name,
                     wanted, allowed.min, allowed.max, text);
}

bool args_number(const struct args *args, const struct cli_option *option, struct range allowed,
                 uint64_t *value, spg_error *error) {
    const char *text = args_text(args, option);
    const char *end = text != NULL ? read_number(text, allowed, value) : "";
    return (end != NULL && *end == '\0') || refuse_value(option, text, "a number", allowed, error);
}

bool args_range(const struct args *args, const struct cli_option *option, struct range allowed,
                struct range *value, spg_error *error) {
    const char *text = args_text(args, option);
    if (text == NULL)
        return true;
    const char *end = read_number(text, allowed, &value->min);
    value->max = value->min;
    if (end != NULL && strncmp(end, "..", 2) == 0)
        end = read_number(end + 2, (struct range){value->min, allowed.max}, &value->max);
    return (end != NULL && *end == '\0') ||
           refuse_value(option, text, "N or MIN..MAX", allowed, error);
}

/* Returns the end of a number such as 2 or 0.5, or NULL. */
static const char *read_decimal(const char *text, double *value) {
    char *end = NULL;
    *value = strtod(text, &end);
    return end > text && end == text + strspn(text, "0123456789.") ? end : NULL;
}

bool args_size(const struct args *args, const struct cli_option *option, uint64_t *value,
               spg_error *error) {
    static const char *const UNITS[][3] = {
        {"", "B", "B"}, {"K", "KB", "KiB"}, {"M", "MB", "MiB"}, {"G", "GB", "GiB"}};
    const char *text = args_text(args, option);
    if (text == NULL)
        return true;
    double amount = 0;
    const char *unit = read_decimal(text, &amount);
    for (size_t i = 0; unit != NULL && i < COUNT_OF(UNITS) * 3; i++) {
        double bytes = ldexp(amount, 10 * (int)(i / 3));
        if (strcasecmp(unit, UNITS[i / 3][i % 3]) == 0 && bytes >= 1 && bytes < 0x1p62) {
            *value = (uint64_t)bytes;
            return true;
        }
    }
    return error_set(error, SPG_BAD_REQUEST, "--%s takes a size such as 500K, 50M or 2G, not '%s'",
                     option->name, text);
}

bool args_seconds(const struct args *args, const struct cli_option *option, double *value,
                  spg_error *error) {
    const char *text = args_text(args, option);
    if (text == NULL)
        return true;
    const char *end = read_decimal(text, value);
    return (end != NULL && *end == '\0' && *value > 0 && *value <= 1e6) ||
           error_set(error, SPG_BAD_REQUEST,
                     "--%s takes seconds, such as 2 or 0.5, up to 1000000, not '%s'", option->name,
                     text);
}
