#include "cli/game_operand.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/plugin.h"
#include "cli/set_options.h"
#include "cli/target.h"
#include "io/infile.h"
#include "io/path.h"
#include "programs/languages.h"

static struct package package; /* zeroed unless the operand is one */

/* A relative path in a problem file starts from the folder of that file. */
static const spg_game *load_beside(void *context, const char *path, spg_error *error) {
    const char *file = *(const char **)context;
    const char *name = path + (path_starts_with(path, "./") ? strlen("./") : 0);
    char whole[PATH_MAX];
    /* A plug-in's path needs a slash. */
    if (path_beside(whole, strchr(file, '/') != NULL ? file : "./", name))
        return plugin_load(whole, error);
    error_system(error, errno, "%s", path);
    return NULL;
}

static bool open_plugin(const char *path, struct problem_options options, struct problem *problem,
                        spg_error *error) {
    options.game = plugin_load(path, error);
    return options.game != NULL && problem_open_game(NULL, &options, problem, error);
}

static bool protect_listed(const struct manifest *manifest, spg_error *error) {
    const struct file_list lists[] = {manifest->statement,  manifest->generators,
                                      manifest->validators, manifest->checker,
                                      manifest->interactor, manifest->solutions};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t file = 0; file < lists[i].count; file++)
            if (!target_protect(i == 0 ? FILE_INPUT : FILE_PROGRAM, lists[i].files[file].path,
                                error))
                return false;
    return true;
}

static bool open_problem_file(const char *path, const char *text, size_t size,
                              struct problem_options options, struct problem *problem,
                              spg_error *error) {
    options.load_plugin = load_beside;
    options.context = (void *)&path;
    if (!target_protect(FILE_INPUT, path, error))
        return false;
    if (problem_parse(text, size, path, &options, problem, error))
        return protect_listed(&problem->manifest, error);
    /* It is more likely a test in the place of a forgotten GAME. */
    if (error->status == SPG_BAD_REQUEST && !path_ends_with(path, ".spg") && error->line == 1 &&
        error->column == 1)
        error_append(error, "; " WHAT_GAME_IS);
    return false;
}

static bool open_file(const char *path, struct problem_options options, struct problem *problem,
                      spg_error *error) {
    struct stream *file = infile_open(path, false, error);
    if (file == NULL)
        return false;
    /* In UTF-16, the largest problem file has twice as many bytes. */
    size_t size = stream_peek(file, 2 * MAX_PROBLEM_FILE_SIZE + 8);
    bool fine = false;
    if (!stream_check(file, error))
        error_add_place(error, path);
    else if (plugin_starts(file->next, size))
        fine = open_plugin(path, options, problem, error);
    else
        fine = open_problem_file(path, file->next, size, options, problem, error);
    stream_close(file);
    return fine;
}

bool game_operand_open(const char *operand, const struct problem_changes *changes,
                       struct problem *problem, spg_error *error) {
    const struct problem_options options = {.changes = *changes};
    struct stat status;
    bool exists = stat(operand, &status) == 0;
    /* A built-in name hides a file of that name, but "nim (1).spg" is no game line. */
    if (problem_is_built_in(operand) && !(exists && strpbrk(operand, "( ") != NULL))
        return problem_open(operand, &options, problem, error);
    const struct set_options choice = set_options_given();
    if (exists && package_may_be_at(operand))
        return package_open_problem(&package, operand, &choice, &options, problem, error);
    bool is_folder = exists && S_ISDIR(status.st_mode);
    bool is_path = strchr(operand, '/') != NULL || path_ends_with(operand, ".spg");
    if (is_folder && is_path)
        return error_set(error, SPG_BAD_REQUEST, "%s is a folder; " WHAT_GAME_IS, operand);
    if (path_ends_with(operand, ".so") || language_of(operand) != NULL)
        return open_plugin(operand, options, problem, error);
    if (is_path || (exists && !is_folder))
        return open_file(operand, options, problem, error);
    return problem_open(operand, &options, problem, error);
}

const struct test_rules *game_operand_package_rules(void) {
    return package.root != NULL ? &package.rules : NULL;
}

void game_operand_close(void) {
    package_close(&package);
}
