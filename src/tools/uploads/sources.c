/* The user's programs as source that builds on a judge, far from the headers that it includes. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/path.h"
#include "uploads/judge.h"

enum { DEEPEST_INCLUDE = 64, LARGEST_SOURCE_MIB = 16 };

enum source_language source_language(const struct program *program) {
    struct stat status;
    if (!program->is_source || program->language == NULL || stat(program->name, &status) != 0 ||
        !S_ISREG(status.st_mode))
        return 0;
    if (strcmp(program->language, "C++") == 0)
        return SOURCE_CPP;
    if (strcmp(program->language, "C") == 0)
        return SOURCE_C;
    return path_starts_with(program->language, "Python") && strchr(program->language, '2') == NULL
               ? SOURCE_PYTHON
               : 0;
}

const char *source_ending(enum source_language language) {
    return language == SOURCE_PYTHON ? ".py" : language == SOURCE_C ? ".c" : ".cpp";
}

/* Where its module is missing, Python exits with 1, and a judge would blame every solution. */
static void refuse_own_modules(struct upload *upload, const struct program *program) {
    pack_file(upload, program->name);
    pack_bytes(upload, "", 1);
    char *lines = upload->failed ? NULL : upload->text.data;
    for (char *line; (line = strsep(&lines, "\n")) != NULL;) {
        line[strcspn(line, "#;")] = '\0';
        line += strspn(line, " \t");
        const bool takes_names = path_starts_with(line, "from ") && strstr(line, " import") != NULL;
        if (!takes_names && !path_starts_with(line, "import "))
            continue;
        for (char *at = strchr(line, ' '); at != NULL; at = takes_names ? NULL : strchr(at, ',')) {
            at += strspn(at, ", \t");
            const struct phrase file = phrase("%.*s.py", (int)strcspn(at, ",. \t\r"), at);
            char path[PATH_MAX];
            if (path_beside(path, program->name, file.text) && access(path, F_OK) == 0)
                pack_refuse(upload, "the %s '%s' imports %s, but an upload needs it as one file",
                            program->role, program->name, file.text);
        }
    }
    upload->text.size = 0;
}

enum source_language require_language(struct upload *upload, const struct program *program,
                                      unsigned languages) {
    const enum source_language language = source_language(program);
    if ((language & languages) == 0)
        pack_refuse(upload, "%s cannot take the %s '%s': it needs one source file, in %s",
                    upload->judge->name, program->role, program->name,
                    languages == SOURCE_CPP ? "C++" : "C, C++ or Python 3");
    if (language == SOURCE_PYTHON)
        refuse_own_modules(upload, program);
    return language;
}

/* ---- Headers ---- */

/* A file that is being copied, and those that include it. */
struct inclusion {
    const struct program *program;
    const char *path;
    const char *beside; /* as for pack_source */
    const struct inclusion *outer;
    unsigned depth;
};

/* What follows `word` and any blanks, if the line is that directive; otherwise NULL. */
static const char *after_directive(const char *line, const char *word) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    return path_starts_with(line, word) ? line + strlen(word) + strspn(line + strlen(word), " \t")
                                        : NULL;
}

/* The header that the compiler read for this name, as one of the program's `headers`; or NULL. */
static const char *find_header(const struct inclusion *file, const char *name, bool quoted) {
    const struct word_list *headers = &file->program->headers;
    char nearby[PATH_MAX];
    for (size_t i = 0; quoted && i < headers->count; i++)
        if (path_beside(nearby, file->path, name) && path_is_same_file(nearby, headers->items[i]))
            return headers->items[i];
    for (size_t i = 0; i < headers->count; i++)
        if (path_ends_with(headers->items[i], phrase("/%s", name).text))
            return headers->items[i];
    return NULL;
}

/* NOLINTBEGIN(misc-no-recursion): DEEPEST_INCLUDE bounds it. */
static void copy_source(struct upload *upload, const struct inclusion *file);

/* Returns false if another header has that name there already. */
static bool put_beside(struct upload *upload, const struct inclusion *header, const char *folder,
                       const char *name) {
    const struct phrase place = phrase("%s%s", folder, name);
    if (pack_has(upload, place.text))
        return false;
    const struct buffer includer = upload->text;
    upload->text = (struct buffer){0};
    copy_source(upload, header);
    pack_save(upload, "%s", place.text);
    buffer_free(&upload->text);
    upload->text = includer;
    if (!upload->failed)
        pack_check(upload, word_list_add(&upload->headers, &upload->error, "%s", place.text));
    return true;
}

/* Returns whether it has put the header's text in place of the line. A header goes beside the
 * source only under a plain name, since some judges keep no folders. */
static bool include_header(struct upload *upload, const struct inclusion *file,
                           const char *operand) {
    const bool quoted = *operand == '"';
    if (!quoted && *operand != '<')
        return false;
    const struct phrase name = phrase("%.*s", (int)strcspn(operand + 1, "\">\n"), operand + 1);
    const struct inclusion header = {file->program, find_header(file, name.text, quoted), NULL,
                                     file, file->depth + 1};
    if (header.path == NULL) {
        if (strcmp(name.text, "testlib.h") == 0 && file->depth == 0)
            pack_refuse(upload, "%s includes the system's testlib.h; put a copy beside it",
                        file->program->name);
        return false;
    }
    for (const struct inclusion *outer = file; outer != NULL; outer = outer->outer)
        if (outer->path == header.path)
            return true; /* its guard would leave it empty */
    if (file->beside != NULL && quoted && strcmp(pack_name(name.text).text, name.text) == 0 &&
        (path_ends_with(name.text, ".h") || path_ends_with(name.text, ".hpp")) &&
        put_beside(upload, &header, file->beside, name.text))
        return false;
    copy_source(upload, &header);
    return true;
}

/* A header may be copied several times, so `#pragma once` becomes a guard that has its number. */
static void open_guard(struct upload *upload, const struct inclusion *file) {
    size_t number = 0;
    while (file->program->headers.items[number] != file->path)
        number++;
    pack_line(upload, "#ifndef SPRAGUE_HEADER_%zu\n#define SPRAGUE_HEADER_%zu", number, number);
}

static void copy_source(struct upload *upload, const struct inclusion *file) {
    if (file->depth > DEEPEST_INCLUDE || upload->text.size > LARGEST_SOURCE_MIB * MIB)
        pack_refuse(upload, "%s includes too much to be packed", file->program->name);
    const size_t start = upload->text.size;
    pack_file(upload, file->path);
    if (upload->failed || upload->text.size == start)
        return;
    char *text = strndup(upload->text.data + start, upload->text.size - start);
    upload->text.size = start;
    if (text == NULL) {
        pack_check(upload, error_no_memory(&upload->error));
        return;
    }
    bool has_guard = false;
    for (const char *line = text, *end; *line != '\0'; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        const char *pragma = after_directive(line, "pragma");
        const char *operand = after_directive(line, "include");
        if (pragma != NULL && path_starts_with(pragma, "once") && file->depth > 0 && !has_guard) {
            open_guard(upload, file);
            has_guard = true;
        } else if (operand == NULL || !include_header(upload, file, operand)) {
            pack_line(upload, "%.*s", (int)(end - line), line);
        }
    }
    if (has_guard)
        pack_line(upload, "#endif");
    free(text);
}
/* NOLINTEND(misc-no-recursion) */

void pack_source(struct upload *upload, const struct program *program, const char *beside) {
    if ((source_language(program) & (SOURCE_C | SOURCE_CPP)) != 0)
        copy_source(upload, &(struct inclusion){program, program->name, beside, NULL, 0});
    else
        pack_file(upload, program->name);
}

/* ---- Checkers and interactors ---- */

bool needs_own_comparison(const struct upload *upload) {
    const struct jury *jury = upload->jury;
    return jury->checker == NULL && jury->interactor == NULL &&
           (jury->compare.any_case || jury->compare.has_tolerance ||
            (jury->compare.lines && upload->judge->spacing <= SPACING_LINES));
}

void pack_comparison(struct upload *upload) {
    const struct compare_rule *rule = &upload->jury->compare;
    pack_line(upload, "#define ANY_CASE %d\n#define LINES %d\n#define HAS_TOLERANCE %d",
              rule->any_case, rule->lines, rule->has_tolerance);
    pack_line(upload, "#define ABSOLUTE %.17g\n#define RELATIVE %.17g\n", rule->absolute,
              rule->relative);
    pack_adapter(upload, "compare");
}

/* The source becomes a string, so that it can run as a whole under the adapter. */
static void pack_python(struct upload *upload, const struct program *program) {
    pack_file(upload, program->name);
    struct buffer source = upload->text;
    upload->text = (struct buffer){0};
    pack_adapter(upload, "verdict_in_python");
    pack_line(upload, "\n\nrun(\n    \"\"");
    for (size_t at = 0, size; at < source.size; at += size) {
        const char *end = memchr(source.data + at, '\n', source.size - at);
        size = end != NULL ? (size_t)(end - source.data) + 1 - at : source.size - at;
        pack_quoted(upload, "    ", source.data + at, size);
    }
    pack_line(upload, ",\n    is_interactor=%s,\n)",
              program == upload->jury->interactor ? "True" : "False");
    buffer_free(&source);
}

const char *pack_testlib_program(struct upload *upload, const char *name, unsigned languages,
                                 const char *beside) {
    const struct jury *jury = upload->jury;
    const struct program *program = jury->interactor != NULL ? jury->interactor : jury->checker;
    if (jury->interactor != NULL && jury->checker != NULL)
        pack_refuse(upload, "%s runs no checker after an interactor; let the interactor decide",
                    upload->judge->name);
    upload->has_checker = program != NULL || needs_own_comparison(upload);
    if (!upload->has_checker)
        return NULL;
    const enum source_language language =
        program != NULL ? require_language(upload, program, languages) : SOURCE_CPP;
    if (language == SOURCE_PYTHON) {
        pack_python(upload, program);
    } else {
        pack_line(upload, "#define SPRAGUE_IS_INTERACTOR %d\n", jury->interactor != NULL);
        pack_adapter(upload, "verdict_in_c");
        pack_line(upload, "\n#line 1");
        if (program != NULL)
            pack_source(upload, program, beside);
        else
            pack_comparison(upload);
    }
    pack_save(upload, "%s%s", name, source_ending(language));
    return source_ending(language);
}
