/* From source files to a command. */
#include "programs/program.h"

#include <errno.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/embedded.h"
#include "io/infile.h"
#include "io/outfile.h"
#include "io/path.h"
#include "programs/cache.h"
#include "programs/languages.h"
#include "programs/process.h"

extern const struct embedded_file EMBEDDED_HEADER[]; /* sprague.h */

static const struct process_limits COMPILER_LIMITS = {.cpu = 300, .cpu_stop = 300, .idle = 300};

struct build {
    struct program *program;
    const struct language *language; /* NULL for a folder with the scripts `build` and `run` */
    char folder[PATH_MAX];           /* absolute, like the next three */
    struct word_list files;
    struct word_list sources; /* those of the files that are in the language */
    const char *main;

    struct cache_entry entry;
    struct buffer printed; /* by the latest command; it ends with a NUL */
    char class[PATH_MAX];
};

/* Fails with "the ROLE NAME" and then `complaint`. */
static bool refuse(const struct program *program, const char *complaint, spg_error *error) {
    return error_set(error, SPG_BAD_REQUEST, "the %s %s %s", program->role, program->name,
                     complaint);
}

/* ---- The files ---- */

static int compare_entries(const FTSENT **left, const FTSENT **right) {
    return strcmp((*left)->fts_name, (*right)->fts_name);
}

/* All the files below a folder, in order, other than hidden ones. */
static bool list_files(const char *folder, struct word_list *files, spg_error *error) {
    FTS *walk = fts_open((char *[]){without_const(folder), NULL}, FTS_LOGICAL, compare_entries);
    if (walk == NULL)
        return error_system(error, errno, "%s", folder);
    bool ok = true;
    for (FTSENT *entry; ok && (errno = 0, entry = fts_read(walk)) != NULL;) {
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F)
            ok = word_list_add(files, error, "%s", entry->fts_path);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            ok = error_system(error, entry->fts_errno, "%s", entry->fts_path);
    }
    ok = ok && (errno == 0 || error_system(error, errno, "%s", folder));
    fts_close(walk);
    return ok;
}

/* A link to a source keeps its own name, and the headers beside it. */
static bool find_files(struct build *build, spg_error *error) {
    const char *name = build->program->name;
    char folder[PATH_MAX];
    struct stat status;
    if (stat(name, &status) != 0 || !path_beside(folder, name, ".") ||
        realpath(S_ISDIR(status.st_mode) ? name : folder, build->folder) == NULL) {
        error_system(error, errno, "the %s %s", build->program->role, name);
        error->status = error->system_error == ENOENT ? SPG_BAD_REQUEST : error->status;
        return false;
    }
    return S_ISDIR(status.st_mode)
               ? list_files(build->folder, &build->files, error)
               : word_list_add(&build->files, error, "%s/%s", build->folder, path_last_part(name));
}

static bool has_script(const struct build *build, const char *name) {
    for (size_t i = 0; i < build->files.count; i++)
        if (strcmp(cache_own_part(&build->entry, build->files.items[i]), name) == 0)
            return true;
    return false;
}

/* Whether the file is called `stem`, in any letter case, and then has an ending. */
static bool has_stem(const char *path, const char *stem, size_t length) {
    const char *name = path_last_part(path);
    return strncasecmp(name, stem, length) == 0 && name[length] == '.';
}

static bool is_main(const char *path) {
    return has_stem(path, "main", strlen("main")) || has_stem(path, "__main__", strlen("__main__"));
}

/* That of the file `main`, or else the language of most files. */
static bool choose_language(struct build *build, spg_error *error) {
    char *const *files = build->files.items;
    size_t most = 0;
    for (size_t i = 0; i < build->files.count; i++) {
        const struct language *language = language_of(files[i]);
        size_t votes = language != NULL && is_main(files[i]) ? build->files.count : 0;
        for (size_t j = 0; language != NULL && j < build->files.count; j++)
            votes += language_of(files[j]) == language;
        if (votes > most) {
            most = votes;
            build->language = language;
            build->main = files[i];
        }
    }
    for (size_t i = 0; build->language != NULL && i < build->files.count; i++)
        if (language_of(files[i]) == build->language &&
            !word_list_add(&build->sources, error, "%s", files[i]))
            return false;
    return true;
}

/* ---- Commands ---- */

static bool expand_word(const struct build *build, const char *word, struct word_list *words,
                        spg_error *error) {
    const char *const VALUES[][2] = {{"{main}", build->main},
                                     {"{folder}", build->folder},
                                     {"{out}", build->entry.folder},
                                     {"{class}", build->class},
                                     {"{printed}", build->printed.data}};
    if (word[0] == '$') {
        const char *value = getenv(word + 1);
        return value == NULL || word_list_split(words, value, error);
    }
    if (strcmp(word, "{sources}") == 0)
        return word_list_add_all(words, word_list_words(&build->sources), error);
    for (size_t i = 0; i < COUNT_OF(VALUES); i++) {
        const char *at = strstr(word, VALUES[i][0]);
        if (at != NULL)
            return word_list_add(words, error, "%.*s%s%s", (int)(at - word), word, VALUES[i][1],
                                 at + strlen(VALUES[i][0]));
    }
    return word_list_add(words, error, "%s", word);
}

/* Adds the words of a command as languages.h describes it. */
static bool expand(const struct build *build, const char *command, struct word_list *words,
                   spg_error *error) {
    struct word_list given = {0};
    bool ok = word_list_split(&given, command, error);
    for (size_t i = 0; ok && i < given.count; i++)
        ok = expand_word(build, given.items[i], words, error);
    word_list_free(&given);
    return ok;
}

/* The first line that speaks of an error, or else all on one line, as far as it fits. */
static bool report_failure(struct build *build, const struct process_result *result,
                           spg_error *error) {
    static const char *const SIGNS[] = {"undefined reference", "error[", "error:"};
    const char *log = build->program->build_log.data;
    const char *sign = NULL;
    for (size_t i = 0; sign == NULL && i < COUNT_OF(SIGNS); i++)
        sign = strstr(log, SIGNS[i]);
    /* So ends a wrapper, such as pyenv's, of a tool that is not installed. */
    build->program->unsupported = result->end == PROCESS_EXITED && result->code == SHELL_NOT_FOUND;
    refuse(build->program,
           build->program->unsupported ? "cannot be built:" : "does not compile:", error);
    if (result->end != PROCESS_EXITED || log[0] == '\0')
        error_append(error, " the compiler %s", process_describe(result).text);
    const char *at = sign != NULL ? sign : log;
    while (at > log && at[-1] != '\n')
        at--;
    const char *end = sign != NULL ? strchrnul(at, '\n') : at + strlen(at);
    if (path_starts_with(end + strspn(end, "\n "), "-->")) /* where rustc says the place */
        end = strchrnul(end + 1, '\n');
    while (at < end) {
        const char *own = cache_own_part(&build->entry, at);
        at = own != NULL ? own : at;
        int length = (int)strcspn(at, " \n");
        if (length > 0)
            error_append(error, " %.*s", length, at);
        at += length + (at[length] != '\0');
    }
    return false;
}

/* Sets `printed`. `folder` may be NULL. */
static bool run_command(struct build *build, const char *const *words, const char *folder,
                        spg_error *error) {
    struct buffer *log = &build->program->build_log;
    const struct process process = {.program = program_from_words(words, "compiler", error),
                                    .limits = COMPILER_LIMITS,
                                    .folder = folder,
                                    .owns_its_files = true,
                                    .errors = log};
    struct spool output = {0};
    struct process_result result;
    build->printed.size = 0;
    bool ok =
        process.program != NULL && process_run(&process, NULL, &output, &result, error) &&
        stream_copy(spool_read_all(&output, error), NULL, sink_to_buffer(&build->printed), error) &&
        buffer_printf(&build->printed, error, "%s", "") && buffer_printf(log, error, "%s", "") &&
        (process_succeeded(&result) || report_failure(build, &result, error));
    if (ok)
        buffer_free(log);
    spool_free(&output);
    program_free(process.program);
    return ok;
}

/* The words that start the language's tool, and the path of the first. */
static bool find_tool(const struct build *build, struct word_list *words, char path[PATH_MAX],
                      spg_error *error) {
    const struct language *language = build->language;
    const char *chosen = getenv(language->variable);
    if (chosen == NULL || chosen[strspn(chosen, " ")] == '\0')
        chosen = build->program->prefers_pypy && strcmp(language->tool, "python3") == 0 &&
                         program_find_executable("pypy3", path)
                     ? "pypy3"
                     : language->tool;
    if (!word_list_split(words, chosen, error))
        return false;
    build->program->unsupported =
        words->count == 0 || !program_find_executable(words->items[0], path);
    if (!build->program->unsupported)
        return true;
    refuse(build->program, "is in", error);
    error_append(error, " %s, but '%s' is not installed; %s can name another", language->name,
                 chosen, language->variable);
    return false;
}

static bool run_tool(struct build *build, const char *arguments, const char *more,
                     spg_error *error) {
    struct word_list words = {0};
    char path[PATH_MAX];
    bool ok = find_tool(build, &words, path, error) && expand(build, more, &words, error) &&
              expand(build, arguments, &words, error) &&
              run_command(build, word_list_words(&words), NULL, error);
    word_list_free(&words);
    return ok;
}

/* ---- Building what is kept ---- */

static const char *more_arguments(const struct build *build) {
    return build->program->is_plugin        ? build->language->as_plugin
           : build->program->tracer != NULL ? build->language->as_traced
                                            : "";
}

/* What those arguments find as sprague.h; or "". */
static const char *header_of(const struct program *program) {
    return program->is_plugin        ? EMBEDDED_HEADER->text
           : program->tracer != NULL ? program->tracer
                                     : "";
}

/* It leaves out where the sources are, so that a copy of them is not built again. */
static bool hash_tool(struct build *build, spg_error *error) {
    const struct language *language = build->language;
    struct hash *hash = &build->entry.recipe;
    struct word_list words = {0};
    char path[PATH_MAX];
    bool ok = find_tool(build, &words, path, error) &&
              word_list_split(&words, more_arguments(build), error) &&
              word_list_split(&words, language->build, error) &&
              (language->version == NULL || run_tool(build, language->version, "", error));
    for (size_t i = 0; ok && i < words.count; i++) {
        const char *value = words.items[i][0] == '$' ? getenv(words.items[i] + 1) : NULL;
        hash_text(hash, words.items[i]);
        hash_text(hash, value != NULL ? value : "");
    }
    if (ok) {
        hash_status(hash, path);
        hash_text(hash, language->version != NULL ? build->printed.data : "");
        hash_text(hash, header_of(build->program));
    }
    word_list_free(&words);
    return ok;
}

static bool write_header(const struct build *build, spg_error *error) {
    const char *text = header_of(build->program);
    if (text[0] == '\0')
        return true;
    char *path = path_join(build->entry.folder, "sprague.h", error);
    struct outfile *file = path != NULL ? outfile_create(path, NULL, error) : NULL;
    bool ok = file != NULL && sink_write(outfile_sink(file), text, strlen(text), error) &&
              outfile_commit(file, error);
    outfile_close(file);
    free(path);
    return ok;
}

/* Takes the next word of a rule for make, in place. Returns NULL at the end. */
static char *next_make_word(char **rest) {
    char *at = *rest;
    while (*at == ' ' || *at == '\n' || path_starts_with(at, "\\\n"))
        at++;
    char *word = at;
    char *to = at;
    for (; *at != '\0' && *at != ' ' && *at != '\n'; at++) {
        at += (at[0] == '\\' && (at[1] == ' ' || at[1] == '#')) || path_starts_with(at, "$$");
        *to++ = *at;
    }
    *rest = at + (*at != '\0');
    *to = '\0';
    return to > word ? word : NULL;
}

static bool compile(struct build *build, spg_error *error) {
    struct cache_entry *entry = &build->entry;
    bool ok = write_header(build, error) &&
              run_tool(build, build->language->build, more_arguments(build), error);
    for (char *rest = build->printed.data, *word; ok && (word = next_make_word(&rest)) != NULL;)
        if (!path_ends_with(word, ":") && !path_starts_with(word, entry->folder) &&
            !word_list_has(&build->files, word) && !word_list_has(&entry->inputs, word))
            ok = word_list_add(&entry->inputs, error, "%s", word);
    return ok;
}

/* Archives often lose the permission to execute. */
static bool run_build_script(struct build *build, spg_error *error) {
    static const char SCRIPT[] = "cp -RL -- \"$0\"/. . && chmod -R u+w . && "
                                 "if [ -f build ]; then chmod +x build && ./build >&2; fi && "
                                 "chmod +x run";
    return run_command(build, (const char *const[]){"sh", "-c", SCRIPT, build->folder, NULL},
                       build->entry.folder, error);
}

static bool comes_with_compiler(const char *header) {
    static const char *const PLACES[] = {"/usr/include/", "/usr/lib/", "/lib/gcc/", "/lib/clang/",
                                         "/include/c++/"};
    for (size_t i = 0; i < COUNT_OF(PLACES); i++)
        if (strstr(header, PLACES[i]) != NULL)
            return strcmp(path_last_part(header), "testlib.h") != 0;
    return false;
}

static bool build_in_cache(struct build *build, spg_error *error) {
    struct cache_entry *entry = &build->entry;
    struct word_list *files = &build->files;
    bool found = false;
    bool ok = build->language == NULL || hash_tool(build, error);
    for (size_t i = 0; ok && i < files->count; i++) {
        hash_text(&entry->recipe, cache_own_part(entry, files->items[i]));
        ok = hash_content(&entry->recipe, files->items[i], error);
    }
    /* The files are inputs too, so that a change during the build is noticed. */
    ok = ok && cache_open(entry, &found, error) &&
         (found || ((build->language != NULL ? compile : run_build_script)(build, error) &&
                    word_list_add_all(&entry->inputs, word_list_words(files), error) &&
                    cache_commit(entry, error)));
    for (size_t i = 0; ok && i < entry->inputs.count; i++) {
        const char *path = entry->inputs.items[i];
        if (!comes_with_compiler(path) && !word_list_has(files, path))
            ok = word_list_add(&build->program->headers, error, "%s", path);
    }
    return ok;
}

/* ---- The command that runs it ---- */

/* A class file holds the name and the type of each of its methods, after their lengths. */
static bool has_main_method(const char *path, bool *found, spg_error *error) {
    static const char NAME[] = "\4main";
    static const char TYPE[] = "([Ljava/lang/String;)V";
    struct buffer code = {0};
    bool ok = stream_copy(infile_open(path, false, error), path, sink_to_buffer(&code), error);
    *found = ok && code.size > 0 && memmem(code.data, code.size, NAME, strlen(NAME)) != NULL &&
             memmem(code.data, code.size, TYPE, strlen(TYPE)) != NULL;
    buffer_free(&code);
    return ok;
}

/* Of several, the one that is called as the main file is. */
static bool find_main_class(struct build *build, spg_error *error) {
    const char *stem = path_last_part(build->main);
    struct word_list classes = {0};
    bool ok = list_files(build->entry.folder, &classes, error);
    for (size_t i = 0; ok && i < classes.count; i++) {
        const char *name = classes.items[i] + strlen(build->entry.folder) + 1;
        bool found = false;
        ok = has_main_method(classes.items[i], &found, error);
        if (found && (build->class[0] == '\0' || has_stem(name, stem, strcspn(stem, "."))))
            (void)snprintf(build->class, sizeof build->class, "%.*s", (int)strcspn(name, "."),
                           name);
    }
    word_list_free(&classes);
    return ok && (build->class[0] != '\0' ||
                  refuse(build->program, "has no class with a method main(String[])", error));
}

static bool build_in_language(struct build *build, spg_error *error) {
    const struct language *language = build->language;
    build->program->language = language->name;
    if (strstr(language->build, "{out}") != NULL) {
        if (!build_in_cache(build, error))
            return false;
    } else {
        if (!run_tool(build, language->build, "", error))
            return false;
        build->printed.data[strcspn(build->printed.data, "\n")] = '\0';
    }
    return (strstr(language->run, "{class}") == NULL || find_main_class(build, error)) &&
           expand(build, language->run, &build->program->command, error);
}

static bool build_files(struct build *build, spg_error *error) {
    struct program *program = build->program;
    struct stat status;
    bool is_folder = stat(program->name, &status) == 0 && S_ISDIR(status.st_mode);
    bool has_scripts = is_folder && (has_script(build, "build") || has_script(build, "run"));
    if (has_scripts && program->tracer == NULL)
        return build_in_cache(build, error) && expand(build, "{out}/run", &program->command, error);
    if (!choose_language(build, error))
        return false;
    if ((program->is_plugin || program->tracer != NULL) &&
        (has_scripts || build->language == NULL || more_arguments(build) == NULL))
        return refuse(program, "must be in C or C++", error);
    if (build->language != NULL)
        return build_in_language(build, error);
    if (!is_folder && access(program->name, X_OK) == 0)
        return word_list_add_all(&program->command, word_list_words(&build->files), error);
    program->unsupported = true;
    return refuse(program, "is not executable, and not in C, C++, Python, Java or Rust", error);
}

bool program_build(struct program *program, spg_error *error) {
    if (program_is_ready(program))
        return true;
    struct build build = {.program = program};
    build.entry.recipe = hash_start();
    build.entry.source_folder = build.folder;
    bool ok = find_files(&build, error) && build_files(&build, error) &&
              word_list_add_all(&program->command, word_list_words(&program->arguments), error);
    if (!ok)
        word_list_free(&program->command);
    cache_close(&build.entry);
    buffer_free(&build.printed);
    word_list_free(&build.files);
    word_list_free(&build.sources);
    return ok;
}

static void build_range(void *context, size_t begin, size_t end) {
    struct program *const *programs = (struct program *const *)context;
    for (size_t i = begin; i < end; i++)
        (void)program_build(programs[i], &programs[i]->failure);
}

bool program_build_all(struct worker *worker, struct program *const *programs, size_t count,
                       spg_error *error) {
    pool_for(worker, count, 1, build_range, without_const((const void *)programs));
    for (size_t i = 0; i < count; i++) {
        if (!program_is_ready(programs[i])) {
            *error = programs[i]->failure;
            return false;
        }
    }
    return true;
}
