#include "sets/set.h"

#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "io/path.h"
#include "sets/source.h"

#define KEPT_MEMORY (16 * MIB)

enum { NAMES_SHOWN = 5 };

static int compare_members(const void *left, const void *right) {
    const struct member *a = left;
    const struct member *b = right;
    int order = path_compare(a->path, b->path);
    return order != 0 ? order : (int)a->role - (int)b->role;
}

static void sort_members(struct set *set, size_t first) {
    if (set->member_count > first)
        qsort(set->members + first, set->member_count - first, sizeof *set->members,
              compare_members);
}

/* ---- One folder or archive, whose members are those from `first` on ---- */

/* Outside a folder of tests, a bare number is the name of a test only if nothing else is. */
static size_t count_tests(struct set *set, size_t first) {
    size_t sure = 0;
    size_t all = 0;
    for (size_t i = first; i < set->member_count; i++) {
        all += set->members[i].role == MEMBER_TEST;
        sure += set->members[i].role == MEMBER_TEST && !set->members[i].bare_number;
    }
    for (size_t i = first; sure > 0 && i < set->member_count; i++)
        if (set->members[i].bare_number)
            set->members[i].role = MEMBER_OTHER;
    return sure > 0 ? sure : all;
}

/* By itself, out/01 is a test in a folder that happens to be called out, and no answer to in/01. */
static size_t take_numbers_for_tests(struct set *set, size_t first) {
    size_t tests = 0;
    for (size_t i = first; i < set->member_count; i++) {
        struct member *member = &set->members[i];
        const char *name = path_last_part(member->path);
        if (member->role == MEMBER_ANSWER &&
            naming_kind(set->options.naming, name).role == MEMBER_TEST) {
            member->role = MEMBER_TEST;
            tests++;
        }
    }
    return tests;
}

static bool refuse_without_tests(struct set *set, const struct source *source, size_t first,
                                 spg_error *error) {
    size_t count = set->member_count - first;
    sort_members(set, first);
    const char *inputs = set->options.naming->inputs;
    error_set(error, SPG_BAD_INPUT, "%s: no tests; looked for %s; found %s", source->path,
              inputs != NULL ? inputs : NAMING_TESTS, count == 0 ? "no files" : "only");
    for (size_t i = 0; i < MIN(count, NAMES_SHOWN); i++)
        error_append(error, "%s %s", i > 0 ? "," : "", set->members[first + i].name);
    if (count > NAMES_SHOWN)
        error_append(error, " and %zu more", count - NAMES_SHOWN);
    if (count > 0 && inputs == NULL)
        error_append(error, "; --inputs gives other names");
    return false;
}

static struct source *add_source(struct set *set, enum source_kind kind, const char *path,
                                 char *prefix) {
    if (prefix == NULL)
        return NULL;
    const struct worker *worker = set->options.worker;
    set->sources[set->source_count] = (struct source){
        .kind = kind, .path = path, .threads = worker != NULL ? pool_threads(worker->pool) : 1};
    set->sources[set->source_count].prefix = prefix;
    return &set->sources[set->source_count++];
}

/* The answers to the tests of in/ lie in out/, which need not have been named. */
static bool add_answer_folder(struct set *set, const struct source *source, spg_error *error) {
    if (!set->options.with_answers)
        return true;
    char *folder = naming_answer_folder(set->options.naming, source->prefix, error);
    bool ok = folder != NULL && (strcmp(folder, source->prefix) == 0 ||
                                 source_list_nearby(set, source, folder, error));
    free(folder);
    return ok;
}

static bool add_collection(struct set *set, enum source_kind kind, const char *path,
                           spg_error *error) {
    size_t first = set->member_count;
    struct source *source = add_source(set, kind, path, path_join(path, "", error));
    if (source == NULL || !(kind == SOURCE_FOLDER ? source_list_folder(set, source, error)
                                                  : source_list_archive(set, source, error)))
        return false;
    packages_mark(set, source, first);
    size_t tests = count_tests(set, first);
    if (tests == 0 && !set->options.tests_optional && set->options.naming->inputs == NULL)
        tests = take_numbers_for_tests(set, first);
    set->test_count += tests;
    if (tests == 0 && !set->options.tests_optional)
        return refuse_without_tests(set, source, first, error);
    return kind != SOURCE_FOLDER || add_answer_folder(set, source, error);
}

/* ---- Files named directly ---- */

static int compare_prefixes(const void *left, const void *right) {
    return strcmp(((const struct source *)left)->prefix, ((const struct source *)right)->prefix);
}

/* The files of one folder share a source, so that the folder is searched for answers only once. */
static struct source *source_of_file(struct set *set, const char *path, spg_error *error) {
    int length = (int)(path_last_part(path) - path);
    struct source *source =
        add_source(set, SOURCE_FILES, path, path_printf(error, "%.*s", length, path));
    if (source == NULL)
        return NULL;
    struct source **known = tsearch(source, &set->file_sources, compare_prefixes);
    if (known == NULL) {
        error_no_memory(error);
        return NULL;
    }
    if (*known != source) {
        free(set->sources[--set->source_count].prefix);
        return *known;
    }
    if (!set->options.with_answers)
        return source;
    bool ok = source_list_nearby(set, source, source->prefix, error) &&
              add_answer_folder(set, source, error);
    return ok ? source : NULL;
}

static bool add_file(struct set *set, const char *path, const struct stat *status,
                     spg_error *error) {
    const struct source *source = source_of_file(set, path, error);
    struct member *member =
        source == NULL ? NULL
                       : source_add(set, source, source->prefix, path_last_part(path), error);
    if (member == NULL)
        return false;
    if (!member->excluded) {
        member->role = MEMBER_TEST;
        set->test_count++;
    }
    source_describe_file(member, status);
    return true;
}

static bool add_path(struct set *set, const char *path, spg_error *error) {
    struct stat status = {0};
    if (path_is_dash(path))
        return add_file(set, path, &status, error);
    if (stat(path, &status) != 0)
        return error_system(error, errno, "%s", path);
    if (S_ISDIR(status.st_mode))
        return add_collection(set, SOURCE_FOLDER, path, error);
    bool archive = false;
    /* A file that we may not read fails as a test, and so does not stop the others. */
    if (!set_detect_archive(path, &archive, error) && error->system_error != EACCES)
        return false;
    return archive ? add_collection(set, SOURCE_ARCHIVE, path, error)
                   : add_file(set, path, &status, error);
}

/* ---- The whole ---- */

bool set_open(struct set *set, char *const *paths, size_t path_count,
              const struct set_options *options, spg_error *error) {
    *set = (struct set){.options = *options,
                        .sources = calloc(path_count, sizeof *set->sources),
                        .kept = {.memory_limit = KEPT_MEMORY}};
    if (options->naming == NULL)
        set->options.naming = &NAMING_OF_JUDGES;
    if (set->sources == NULL)
        return error_no_memory(error);
    for (size_t i = 0; i < path_count; i++)
        if (!add_path(set, paths[i], error))
            return false;
    set->options.early = NULL; /* it need not outlive this call */
    sort_members(set, 0);
    return set->test_count > 0 || options->tests_optional ||
           error_set(error, SPG_BAD_REQUEST, "--exclude leaves no tests");
}

bool set_open_one(struct set *set, const char *path, const struct set_options *options,
                  spg_error *error) {
    char *paths[] = {without_const(path)};
    return set_open(set, paths, 1, options, error);
}

void set_close(struct set *set) {
    source_drop_members(set, 0);
    for (size_t i = 0; i < set->source_count; i++) {
        if (set->sources[i].kind == SOURCE_FILES)
            (void)tdelete(&set->sources[i], &set->file_sources, compare_prefixes);
        free(set->sources[i].prefix);
    }
    buffer_free(&set->storage);
    free(set->sources);
    spool_free(&set->kept);
    *set = (struct set){0};
}

bool set_protect(const struct set *set, struct overwrite_check *files, spg_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < set->source_count; i++)
        if (source_is_archive(&set->sources[i]))
            ok = overwrite_add(files, FILE_INPUT, set->sources[i].path, error);
    for (size_t i = 0; ok && i < set->member_count; i++) {
        const struct member *member = &set->members[i];
        bool is_answer = member->role == MEMBER_ANSWER && !member->ambiguous;
        if ((member->role == MEMBER_TEST || is_answer) && !source_is_archive(member->source))
            ok = overwrite_add(files, is_answer ? FILE_ANSWER : FILE_INPUT, member->path, error);
    }
    return ok;
}

static int compare_with_path(const void *path, const void *member) {
    return path_compare(path, ((const struct member *)member)->path);
}

const struct member *set_find(const struct set *set, const char *path) {
    if (set->member_count == 0)
        return NULL;
    return bsearch(path, set->members, set->member_count, sizeof *set->members, compare_with_path);
}

bool set_open_answer(const struct set *set, const struct member *answer, struct stream **stream,
                     spg_error *damage, spg_error *error) {
    *stream = NULL;
    if (answer == NULL || answer->role != MEMBER_ANSWER)
        return true;
    *stream = source_open_member(set, answer, damage, error);
    return *stream != NULL;
}
