#include "sets/writer.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "io/outfile.h"
#include "io/path.h"
#include "sets/cursor.h"
#include "sets/naming.h"
#include "sets/staging.h"
#include "sets/tar_writer.h"
#include "sets/zip_writer.h"

#define ADVICE "choose another name, or --force"

struct set_writer {
    const char *path;
    struct set_writer_options options;
    struct buffer files; /* of struct written_file; in the order added, then sorted by name */

    struct staging staging; /* for a folder */
    struct outfile *file;   /* for an archive */
    struct tar_writer *tar;
    struct zip_writer zip;
};

static struct written_file *files_of(const struct set_writer *writer) {
    return (struct written_file *)writer->files.data;
}

static size_t file_count(const struct set_writer *writer) {
    return writer->files.size / sizeof(struct written_file);
}

/* ---- Starting ---- */

bool set_writer_makes_archive(const char *path) {
    static const char *const SUFFIXES[] = {".zip", ".tar", ".tar.zst", ".tar.gz", ".tgz"};
    return path_ends_with_any(path, SUFFIXES, COUNT_OF(SUFFIXES));
}

bool set_writer_has_old(const struct set_writer *writer) {
    struct stat old;
    return stat(writer->path, &old) == 0 && (S_ISDIR(old.st_mode) || old.st_size > 0);
}

static bool is_named_like_a_file(const char *path) {
    const char *name = path_last_part(path);
    return strchr(name, '.') != NULL &&
           (naming_kind(&NAMING_OF_JUDGES, name).role != MEMBER_OTHER ||
            path_ends_with(name, ".txt"));
}

static bool check_folder_name(const char *path, spg_error *error) {
    if (path[0] == '\0')
        return error_set(error, SPG_BAD_REQUEST, "the name of the output is empty");
    if (access(path, F_OK) != 0 && is_named_like_a_file(path))
        return error_set(error, SPG_BAD_REQUEST,
                         "%s: the output is a folder, not one file; if you mean that, write %s/",
                         path, path);
    if (path_names_archive(path) || encoding_for(path) != ENCODING_NONE)
        return error_set(error, SPG_BAD_REQUEST,
                         "%s: the output can be a folder, .zip, .tar, .tar.zst or .tgz", path);
    return !path_is_dash(path) ||
           error_set(error, SPG_BAD_REQUEST, "several files cannot go to standard output");
}

static bool start(struct set_writer *writer, spg_error *error) {
    const char *path = writer->path;
    const struct set_writer_options *options = &writer->options;
    if (options->files != NULL && !overwrite_add(options->files, FILE_OUTPUT, path, error))
        return false;
    if (!set_writer_makes_archive(path))
        return check_folder_name(path, error) &&
               staging_start(&writer->staging, path, options->watcher, error);
    writer->file = outfile_create(path, options->watcher, error);
    if (writer->file == NULL)
        return false;
    if (path_ends_with(path, ".zip")) {
        writer->zip = (struct zip_writer){.to = outfile_sink(writer->file)};
        return true;
    }
    writer->tar = tar_writer_create(path, outfile_sink(writer->file), error);
    return writer->tar != NULL;
}

struct set_writer *set_writer_create(const char *path, const struct set_writer_options *options,
                                     spg_error *error) {
    struct set_writer *writer = malloc(sizeof *writer);
    if (writer == NULL) {
        error_no_memory(error);
        return NULL;
    }
    *writer = (struct set_writer){.path = path, .options = *options};
    if (start(writer, error))
        return writer;
    set_writer_close(writer);
    return NULL;
}

/* ---- Adding ---- */

static struct written_file *note_file(struct set_writer *writer, struct set_entry entry,
                                      spg_error *error) {
    struct written_file file = {.name = path_printf(error, "%s", entry.name),
                                .replaces = entry.replaces};
    if (file.name != NULL && buffer_append(&writer->files, &file, sizeof file, error))
        return &files_of(writer)[file_count(writer) - 1];
    free(file.name);
    return NULL;
}

bool set_writer_takes_deflated(const struct set_writer *writer) {
    return writer->file != NULL && writer->tar == NULL;
}

bool set_writer_add_deflated(struct set_writer *writer, struct set_entry entry,
                             struct deflated content, spg_error *error) {
    assert(set_writer_takes_deflated(writer));
    struct written_file *file = content.bytes != NULL ? note_file(writer, entry, error) : NULL;
    if (file == NULL) {
        stream_close(content.bytes);
        return false;
    }
    file->checksum = content.checksum;
    return zip_writer_add(&writer->zip, entry, content, error);
}

bool set_writer_pack(const struct set_writer *writer, struct set_entry entry, struct stream *text,
                     struct packed_text *packed, spg_error *error) {
    packed->bytes.memory_limit = 8 * MIB;
    struct encoded_copy copy = {set_writer_takes_deflated(writer) ? ENCODING_DEFLATE
                                                                  : encoding_for(entry.name),
                                entry.worker, .to = spool_sink(&packed->bytes)};
    bool ok = encoder_copy(&copy, text, entry.name, error);
    packed->checksum = copy.checksum;
    return ok;
}

static bool add_as_it_is(struct set_writer *writer, struct set_entry entry, struct stream *content,
                         spg_error *error) {
    struct written_file *file = content != NULL ? note_file(writer, entry, error) : NULL;
    if (file == NULL) {
        stream_close(content);
        return false;
    }
    if (writer->tar != NULL)
        return tar_writer_add(writer->tar, entry, content, &file->checksum, error);
    return staging_add(&writer->staging, file, entry.executable, content, error);
}

bool set_writer_add_packed(struct set_writer *writer, struct set_entry entry,
                           const struct packed_text *packed, spg_error *error) {
    const struct deflated content = {spool_read_all(&packed->bytes, error), packed->bytes.size,
                                     packed->checksum};
    entry.size = content.size;
    return set_writer_takes_deflated(writer)
               ? set_writer_add_deflated(writer, entry, content, error)
               : add_as_it_is(writer, entry, content.bytes, error);
}

bool set_writer_add(struct set_writer *writer, struct set_entry entry, struct stream *content,
                    spg_error *error) {
    if (!set_writer_takes_deflated(writer))
        return add_as_it_is(writer, entry, content, error);
    struct packed_text packed = {0};
    bool ok = set_writer_pack(writer, entry, content, &packed, error) &&
              set_writer_add_packed(writer, entry, &packed, error);
    spool_free(&packed.bytes);
    return ok;
}

struct set_sizes set_writer_sizes(const struct set_writer *writer) {
    enum { ZIP_END_RECORDS = 98 };
    struct set_sizes sizes = {.files = file_count(writer)};
    for (size_t i = 0; i < file_count(writer); i++) {
        const struct written_file *file = &files_of(writer)[i];
        sizes.total += file->checksum.size;
        sizes.largest = MAX(sizes.largest, file->checksum.size);
    }
    if (set_writer_takes_deflated(writer))
        sizes.zip = writer->zip.written + writer->zip.directory.size + ZIP_END_RECORDS;
    return sizes;
}

bool set_writer_has(const struct set_writer *writer, const char *name) {
    for (size_t i = 0; i < file_count(writer); i++) {
        const char *added = files_of(writer)[i].name;
        if (path_starts_with(added, name) && strchr("/", added[strlen(name)]) != NULL)
            return true;
    }
    return false;
}

bool set_writer_rename(struct set_writer *writer, size_t index, const char *name,
                       spg_error *error) {
    assert(writer->file == NULL && index < file_count(writer));
    char *copy = path_printf(error, "%s", name);
    if (copy == NULL)
        return false;
    free(files_of(writer)[index].name);
    files_of(writer)[index].name = copy;
    return true;
}

/* ---- What the output holds already ---- */

static int compare_files(const void *left, const void *right) {
    return strcmp(((const struct written_file *)left)->name,
                  ((const struct written_file *)right)->name);
}

static int compare_with_name(const void *name, const void *file) {
    return strcmp(name, ((const struct written_file *)file)->name);
}

static bool sort_files(struct set_writer *writer, spg_error *error) {
    struct written_file *files = files_of(writer);
    if (files == NULL)
        return true;
    qsort(files, file_count(writer), sizeof *files, compare_files);
    for (size_t i = 1; i < file_count(writer); i++)
        if (compare_files(&files[i - 1], &files[i]) == 0)
            return error_set(error, SPG_BAD_INPUT, "two files would share the name %s in %s",
                             files[i].name, writer->path);
    return true;
}

static struct written_file *find_file(const struct set_writer *writer, const char *name) {
    if (file_count(writer) == 0)
        return NULL;
    return bsearch(name, files_of(writer), file_count(writer), sizeof(struct written_file),
                   compare_with_name);
}

/* Closes `old`, which is what the output has under the file's name. */
static bool check_old(const struct set_writer *writer, struct written_file *file,
                      struct stream *old, spg_error *error) {
    struct encoded_copy copy = {0};
    if (!encoder_copy(&copy, old, writer->path, error))
        return false;
    bool same =
        copy.checksum.size == file->checksum.size && copy.checksum.crc == file->checksum.crc;
    file->old = same ? OLD_SAME : OLD_DIFFERENT;
    return same || file->replaces || writer->options.force ||
           error_set(error, SPG_BAD_REQUEST, "%s holds another %s, which would be lost; " ADVICE,
                     writer->path, file->name);
}

static bool is_allowed(const struct set_writer *writer, enum file_use use, const char *path,
                       spg_error *error) {
    return writer->options.files == NULL ||
           overwrite_allowed(writer->options.files, use, path, error);
}

static bool check_folder(const struct set_writer *writer, spg_error *error) {
    bool ok = writer->options.check_folder == NULL || !set_writer_has_old(writer) ||
              writer->options.check_folder(writer, writer->path, error);
    for (size_t i = 0; ok && i < file_count(writer); i++) {
        struct written_file *file = &files_of(writer)[i];
        struct stream *old = NULL;
        file->path = path_join(writer->path, file->name, error);
        ok = file->path != NULL && path_open_existing(file->path, &old, error) &&
             (old == NULL || check_old(writer, file, old, error)) &&
             (file->old == OLD_SAME || is_allowed(writer, FILE_ANSWER, file->path, error));
    }
    return ok;
}

static bool check_no_others(const struct set_writer *writer, const char *folder, bool only_tests,
                            spg_error *error) {
    struct set old = {0};
    bool ok = set_open_one(&old, folder, &(struct set_options){.tests_optional = true}, error);
    for (size_t i = 0; ok && i < old.member_count; i++)
        if ((!only_tests || old.members[i].role != MEMBER_OTHER) &&
            find_file(writer, old.members[i].name) == NULL)
            ok = error_set(error, SPG_BAD_REQUEST,
                           "%s is no part of the new set; remove it, or choose another folder",
                           old.members[i].path);
    set_close(&old);
    return ok;
}

bool set_writer_check_no_other_files(const struct set_writer *writer, const char *folder,
                                     spg_error *error) {
    return check_no_others(writer, folder, false, error);
}

bool set_writer_check_no_other_tests(const struct set_writer *writer, const char *folder,
                                     spg_error *error) {
    return check_no_others(writer, folder, true, error);
}

static bool check_entry(const struct set_writer *writer, const struct source *source,
                        struct cursor *cursor, spg_error *error) {
    const char *name = cursor->entry.name + (strncmp(cursor->entry.name, "./", 2) == 0 ? 2 : 0);
    struct written_file *file = find_file(writer, name);
    if (file == NULL)
        return error_set(error, SPG_BAD_REQUEST, "%s holds %s, which would be lost; " ADVICE,
                         writer->path, name);
    const struct member old = {
        .size = cursor->entry.size, .source = source, .location = cursor->entry.location};
    return check_old(writer, file, cursor_read(cursor, &old, error), error);
}

/* An archive is replaced as a whole, so all that it holds must be written again. */
static bool check_archive(const struct set_writer *writer, spg_error *error) {
    if (!is_allowed(writer, FILE_OUTPUT, writer->path, error))
        return false;
    if (writer->options.force || !set_writer_has_old(writer))
        return true;
    const struct source source = {.kind = SOURCE_ARCHIVE, .path = writer->path};
    struct cursor cursor = {0};
    bool ok = cursor_start(&cursor, &source, error);
    while (ok && (ok = cursor_next(&cursor, error)) && cursor.entry.kind != ENTRY_END)
        ok = cursor.entry.kind == ENTRY_FOLDER || check_entry(writer, &source, &cursor, error);
    cursor_close(&cursor);
    if (!ok && error->status == SPG_BAD_INPUT)
        return error_set(error, SPG_BAD_REQUEST, "%s; " ADVICE, error->message);
    return ok;
}

/* ---- The commit ---- */

/* Keeps other runs from committing to the same place until the descriptor is closed. A file system
 * may refuse the lock; a new file still never replaces one that has just appeared. */
static int lock_place(const struct set_writer *writer) {
    char folder[PATH_MAX];
    bool known = path_beside(folder, writer->file != NULL ? writer->path : "",
                             writer->file != NULL ? "." : writer->path);
    int descriptor = known ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor >= 0)
        (void)flock(descriptor, LOCK_EX);
    return descriptor;
}

static bool finish_writing(struct set_writer *writer, spg_error *error) {
    if (writer->file == NULL)
        return staging_make_folder(&writer->staging, error);
    return writer->tar != NULL ? tar_writer_finish(writer->tar, error)
                               : zip_writer_finish(&writer->zip, error);
}

bool set_writer_commit(struct set_writer *writer, spg_error *error) {
    bool archive = writer->file != NULL;
    if (!sort_files(writer, error) || !finish_writing(writer, error))
        return false;
    int lock = lock_place(writer);
    bool ok =
        archive ? check_archive(writer, error) && outfile_commit(writer->file, error)
                : check_folder(writer, error) &&
                      staging_commit(&writer->staging, files_of(writer), file_count(writer), error);
    if (lock >= 0)
        (void)close(lock);
    return ok;
}

void set_writer_close(struct set_writer *writer) {
    if (writer == NULL)
        return;
    tar_writer_free(writer->tar);
    zip_writer_free(&writer->zip);
    outfile_close(writer->file);
    staging_close(&writer->staging);
    for (size_t i = 0; i < file_count(writer); i++) {
        free(files_of(writer)[i].name);
        free(files_of(writer)[i].path);
    }
    buffer_free(&writer->files);
    free(writer);
}
