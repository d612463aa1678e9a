/* A parsed command line, and its values by type. A function that fails does so with
 * SPG_BAD_REQUEST. One whose option was not given succeeds and leaves the value as it was. */
#pragma once

#include "base/buffer.h"
#include "cli/command.h"

struct given_option {
    const struct cli_option *option;
    const char *value; /* NULL if it has none */
};

struct args {
    const struct command *command;
    char **operands;
    size_t operand_count;
    struct given_option *given; /* in the order typed, repeats included */
    size_t given_count;
};

struct operands {
    char *const *items;
    size_t count;
};

extern const struct cli_option OPTION_HELP;

/* argv[0] is the command's name. Call args_free whatever the outcome. */
bool args_parse(struct args *args, const struct command *command, int argc, char **argv,
                spg_error *error);
void args_free(struct args *args);

bool args_has(const struct args *args, const struct cli_option *option);

/* Fails with "--NAME" and the complaint if one of the options was given. They end with NULL. */
bool args_refuse(const struct args *args, const struct cli_option *const *options,
                 const char *complaint, spg_error *error);

/* The value given, or NULL. Of a repeatable option, it is the last. */
const char *args_text(const struct args *args, const struct cli_option *option);

/* Appends a pointer to each value of a repeatable option. */
bool args_all_texts(const struct args *args, const struct cli_option *option, struct buffer *texts,
                    spg_error *error);

/* The position of the value among the option's choices, or `otherwise`. Parsing has checked it. */
int args_choice(const struct args *args, const struct cli_option *option, int otherwise);

struct range {
    uint64_t min;
    uint64_t max;
};

/* A whole number, such as 200000 or 2e5, within `allowed`. */
bool args_number(const struct args *args, const struct cli_option *option, struct range allowed,
                 uint64_t *value, spg_error *error);

/* N or MIN..MAX, within `allowed`. */
bool args_range(const struct args *args, const struct cli_option *option, struct range allowed,
                struct range *value, spg_error *error);

/* A positive number of bytes, with K, M or G for powers of 1024. */
bool args_size(const struct args *args, const struct cli_option *option, uint64_t *value,
               spg_error *error);

/* A positive number of seconds, such as 2 or 0.5. */
bool args_seconds(const struct args *args, const struct cli_option *option, double *value,
                  spg_error *error);
