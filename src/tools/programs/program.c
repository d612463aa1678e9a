#include "programs/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/path.h"
#include "programs/keeper.h"
#include "programs/languages.h"

static struct program *create(const char *name, const char *role, spg_error *error) {
    struct program *program = calloc(1, sizeof *program);
    if (program == NULL || (program->name = strdup(name)) == NULL) {
        free(program);
        error_no_memory(error);
        return NULL;
    }
    program->role = role;
    return program;
}

static struct program *keep_if(bool ok, struct program *program) {
    if (!ok)
        program_free(program);
    return ok ? program : NULL;
}

void program_free(struct program *program) {
    if (program == NULL)
        return;
    keepers_end_idle(program);
    buffer_free(&program->build_log);
    word_list_free(&program->headers);
    word_list_free(&program->command);
    word_list_free(&program->arguments);
    word_list_free(&program->with_arguments);
    free(program->name);
    free(program);
}

struct program *program_from_path(const char *path, const char *const *arguments, const char *role,
                                  spg_error *error) {
    struct program *program = create(path, role, error);
    if (program == NULL)
        return NULL;
    program->is_source = true;
    return keep_if(word_list_add_all(&program->arguments, arguments, error), program);
}

struct program *program_from_words(const char *const *words, const char *role, spg_error *error) {
    struct program *program = create(words[0], role, error);
    return keep_if(program != NULL && word_list_add_all(&program->command, words, error), program);
}

/* ---- Shell commands ---- */

static bool is_executable(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
}

bool program_find_executable(const char *word, char path[PATH_MAX]) {
    if (strchr(word, '/') != NULL)
        return snprintf(path, PATH_MAX, "%s", word) < PATH_MAX && is_executable(path);
    for (const char *folders = getenv("PATH"); folders != NULL;) {
        int length = (int)strcspn(folders, ":");
        if (snprintf(path, PATH_MAX, "%.*s%s/%s", length, folders, length == 0 ? "." : "", word) <
                PATH_MAX &&
            is_executable(path))
            return true;
        folders = folders[length] != '\0' ? folders + length + 1 : NULL;
    }
    return false;
}

/* Whether a shell would do nothing to the command but part its words and take off their quotes. */
static bool is_only_words(const char *command) {
    char quote = 0;
    for (const char *at = command; *at != '\0'; at++) {
        const char *special = quote == 0 ? "\r\n!#$&()*;<>?[\\]`{|}~" : quote == '"' ? "$\\`" : "";
        if (strchr(special, *at) != NULL)
            return false;
        if (*at == quote)
            quote = 0;
        else if (quote == 0 && (*at == '\'' || *at == '"'))
            quote = *at;
    }
    return quote == 0;
}

/* A shell has its own, slightly different versions of some programs. It also has the best words for
 * one that is missing. */
static bool needs_no_shell(const char *first_word) {
    char path[PATH_MAX];
    return !is_among(first_word,
                     "cd command echo kill printf pwd read test time type ulimit wait") &&
           strchr(first_word, '=') == NULL && program_find_executable(first_word, path);
}

static bool set_command(struct program *program, spg_error *error) {
    struct word_list *words = &program->command;
    if (is_only_words(program->name) && !word_list_split(words, program->name, error))
        return false;
    program->uses_shell = words->count == 0 || !needs_no_shell(words->items[0]);
    if (!program->uses_shell)
        return true;
    word_list_free(words);
    static const char *const SHELL[] = {"/bin/sh", "-c", NULL};
    struct word_list *other = &program->with_arguments;
    return word_list_add_all(words, SHELL, error) &&
           word_list_add(words, error, "%s", program->name) && word_list_add(words, error, "sh") &&
           word_list_add_all(other, SHELL, error) &&
           word_list_add(other, error, "%s \"$@\"", program->name) &&
           word_list_add(other, error, "sh");
}

const char *const *program_words(const struct program *program, const char *const *arguments) {
    bool appends = program->uses_shell && arguments != NULL && arguments[0] != NULL;
    return word_list_words(appends ? &program->with_arguments : &program->command);
}

/* A script that can be started as it is typed is started so, with the interpreter of its choice. */
static bool names_source(const char *value) {
    struct stat status;
    if (stat(value, &status) != 0)
        return false;
    bool has_slash = strchr(value, '/') != NULL;
    if (S_ISDIR(status.st_mode))
        return has_slash;
    return language_of(value) != NULL &&
           !(has_slash && is_executable(value) && source_script_line(value).text[0] != '\0');
}

struct program *program_from_option(const char *value, const char *role, spg_error *error) {
    if (names_source(value))
        return program_from_path(value, NULL, role, error);
    struct program *program = create(value, role, error);
    return keep_if(program != NULL && set_command(program, error), program);
}
