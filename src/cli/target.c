#include "cli/target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/signals.h"
#include "io/path.h"
#include "sets/lookalike.h"

const struct cli_option OPTION_OUTPUT = {.name = "output",
                                         .letter = 'o',
                                         .value = "FILE",
                                         .help = "write to FILE, compressed if it ends in .zst"};
const struct cli_option OPTION_ZSTD = {.name = "zstd",
                                       .value = "LEVEL",
                                       .value_optional = true,
                                       .help = "compress the output, at level 1 to 19 (default 1)"};

const struct cli_option OPTION_FOR = {.name = "for",
                                      .value = UPLOAD_JUDGES,
                                      .choice = true,
                                      .help = "write an upload for that judge"};

static bool is_standard(const char *path) {
    return path == NULL || path_is_dash(path);
}

/* ---- The files of this run ---- */

static struct overwrite_check run_files;

struct overwrite_check *target_files(void) {
    return &run_files;
}

bool target_protect(enum file_use use, const char *path, spg_error *error) {
    if (!is_standard(path))
        return overwrite_add(&run_files, use, path, error);
    if (use == FILE_OUTPUT)
        return overwrite_add_descriptor(&run_files, use, STDOUT_FILENO, "<stdout>", error);
    return overwrite_add_descriptor(&run_files, use, STDIN_FILENO, "<stdin>", error);
}

/* Lists the file that a word names: as it stands, under the home folder, or on the PATH. */
static bool protect_word(const char *word, int length, spg_error *error) {
    static const char *const HOMES[] = {"~/", "$HOME/", "${HOME}/"};
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s", length, word);
    bool ok = overwrite_add(&run_files, FILE_PROGRAM, path, error);
    const char *folders = strchr(path, '/') == NULL ? getenv("PATH") : NULL;
    for (size_t i = 0; i < COUNT_OF(HOMES); i++) {
        int prefix = (int)strlen(HOMES[i]);
        if (length > prefix && strncmp(word, HOMES[i], (size_t)prefix) == 0) {
            folders = getenv("HOME");
            word += prefix;
            length -= prefix;
        }
    }
    while (ok && folders != NULL && *folders != '\0') {
        size_t size = strcspn(folders, ":");
        (void)snprintf(path, sizeof path, "%.*s/%.*s", (int)size, folders, length, word);
        ok = overwrite_add(&run_files, FILE_PROGRAM, path, error);
        folders += size + (folders[size] == ':');
    }
    return ok;
}

/* Only the shell knows which files a command uses. Any of its words may name one, and so may
 * anything in quotes. */
bool target_protect_command(const char *command, spg_error *error) {
    static const char BREAKS[] = " \t\n;&|<>()='\"`";
    for (const char *at = command; *at != '\0'; at++) {
        if (at > command && strchr(BREAKS, at[-1]) == NULL)
            continue;
        bool quote = *at == '\'' || *at == '"';
        size_t length = quote ? (size_t)(strchrnul(at + 1, *at) - at - 1) : strcspn(at, BREAKS);
        if (length > 0 && !protect_word(at + quote, (int)length, error))
            return false;
    }
    return true;
}

/* If the name after --json is forgotten, the first test becomes the report and is no input. */
static bool check_not_a_test(const char *path, const char *input, spg_error *error) {
    bool found = false;
    return lookalike_is_test_data(path, input, &found, error) &&
           (!found || error_set(error, SPG_BAD_REQUEST,
                                "%s looks like test data, which a report never replaces; name "
                                "another file for the report",
                                path));
}

/* ---- One output ---- */

static bool check_one_file(const char *path, spg_error *error) {
    static const char *const NOT_WRITTEN[] = {".gz", ".xz",  ".bz2", ".lz4", ".lzma", ".zip",
                                              ".7z", ".rar", ".tar", ".tgz", ".txz",  ".tar.zst"};
    for (size_t i = 0; path != NULL && i < COUNT_OF(NOT_WRITTEN); i++)
        if (path_ends_with(path, NOT_WRITTEN[i]))
            return error_set(error, SPG_BAD_REQUEST,
                             "%s: this output is one file, plain or .zst, and cannot be a %s", path,
                             NOT_WRITTEN[i]);
    return true;
}

bool target_open(struct target *target, const struct args *args, const char *path,
                 char *const *inputs, size_t input_count, spg_error *error) {
    *target = (struct target){.path = is_standard(path) ? NULL : path};
    for (size_t i = 0; i < input_count; i++)
        if (!target_protect(FILE_INPUT, inputs[i], error))
            return false;
    bool compress =
        args_has(args, &OPTION_ZSTD) || (!is_standard(path) && path_ends_with(path, ".zst"));
    uint64_t level = compress ? OUTPUT_DEFAULT_LEVEL : OUTPUT_PLAIN;
    if (!args_number(args, &OPTION_ZSTD, (struct range){1, OUTPUT_MAX_LEVEL}, &level, error) ||
        !target_protect(FILE_OUTPUT, path, error) || !check_one_file(path, error))
        return false;
    if (compress && is_standard(path) && isatty(STDOUT_FILENO))
        return error_set(error, SPG_BAD_REQUEST,
                         "will not write compressed data to a terminal; give -o FILE");
    target->on_terminal = is_standard(path) && isatty(STDOUT_FILENO);
    target->file = is_standard(path) ? outfile_borrow(STDOUT_FILENO, "<stdout>", error)
                                     : outfile_create(path, &SIGNALS_WATCHER, error);
    if (target->file == NULL)
        return false;
    target->output = output_create(outfile_sink(target->file), (int)level, error);
    return target->output != NULL || target_close(target, false, error);
}

bool target_open_report(struct target *target, const struct args *args, const char *path,
                        char *const *inputs, size_t input_count, spg_error *error) {
    if (!target_open(target, args, path, inputs, input_count, error))
        return false;
    target->is_report = true;
    return target->path == NULL ||
           check_not_a_test(path, input_count > 0 ? inputs[0] : NULL, error) ||
           target_close(target, false, error);
}

/* The work may have taken long, and the path may name another file by now. */
static bool commit(const struct target *target, spg_error *error) {
    bool allowed = target->path == NULL ||
                   (overwrite_allowed(&run_files, FILE_OUTPUT, target->path, error) &&
                    (!target->is_report || check_not_a_test(target->path, NULL, error)));
    return allowed && outfile_commit(target->file, error);
}

bool target_close(struct target *target, bool succeeded, spg_error *error) {
    spg_error late;
    bool fine = succeeded;
    if (target->output != NULL && succeeded)
        fine = output_finish(target->output, error) && commit(target, error);
    else if (target->output != NULL && !output_finish(target->output, &late) &&
             error->status == SPG_BAD_INPUT)
        *error = late; /* losing the answers before a bad case is the earlier fault */
    output_free(target->output);
    outfile_close(target->file);
    *target = (struct target){0};
    return fine;
}

/* ---- A set of files ---- */

struct set_writer_options target_writing(bool force) {
    return (struct set_writer_options){force, &SIGNALS_WATCHER, .files = &run_files};
}

struct upload *target_open_upload(const struct args *args, struct worker *worker,
                                  struct upload_request request, spg_error *error) {
    request.judge = (unsigned)args_choice(args, &OPTION_FOR, 0);
    if (request.output != NULL)
        return upload_open(&request, worker, error);
    error_set(error, SPG_BAD_REQUEST, "--for needs -o FILE.zip or -o FOLDER");
    return NULL;
}
