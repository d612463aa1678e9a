#include "sets/cursor.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>

#include "io/decode.h"
#include "io/infile.h"
#include "sets/zip_format.h"

enum { READ_SIZE = 64 * 1024 };

/* ---- Errors ---- */

static bool is_system_failure(int number) {
    return number == ENOMEM || number == EIO || number == EMFILE;
}

/* Sets an error that does not name the archive. A decoder's message is preferred to libarchive's.
 * libarchive often reports a failed read as damage, so errno is cleared before each call to it. */
static void describe_failure(const struct cursor *cursor, spg_error *error) {
    int number = is_system_failure(errno) ? errno : archive_errno(cursor->archive);
    const char *words = archive_error_string(cursor->archive);
    if (cursor->decoded != NULL && !stream_check(cursor->decoded, error))
        return;
    if (is_system_failure(number))
        error_system(error, number, "cannot be read");
    else
        error_set(error, SPG_BAD_INPUT, "damaged or unsupported archive: %.*s",
                  words != NULL ? (int)strcspn(words, "\n") : READ_SIZE,
                  words != NULL ? words : "unreadable data");
}

static bool fail(const struct cursor *cursor, spg_error *error) {
    describe_failure(cursor, error);
    return error_add_place(error, cursor->source->path);
}

static bool refuse(const struct cursor *cursor, const char *cause, spg_error *error) {
    return error_set(error, SPG_BAD_INPUT, "%s: %s", cursor->source->path, cause);
}

/* ---- Opening ---- */

static la_ssize_t read_decoded(struct archive *archive, void *context, const void **block) {
    (void)archive;
    struct stream *decoded = context;
    size_t size = stream_peek(decoded, READ_SIZE);
    *block = decoded->next;
    stream_skip(decoded, size);
    return size == 0 && stream_error(decoded) != NULL ? ARCHIVE_FATAL : (la_ssize_t)size;
}

/* libarchive ignores the checksum of gzip, and decodes xz on one thread, so it is left only bzip2.
 */
static bool start_decoding(struct cursor *cursor, spg_error *error) {
    struct stream *stored = infile_open(cursor->source->path, true, error);
    if (stored == NULL)
        return false;
    cursor->stored_size = stream_progress(stored).total;
    if (stream_starts_with(stored, ZIP_END, strlen(ZIP_END))) /* too short for the seeking reader */
        (void)archive_read_support_format_zip_streamable(cursor->archive);
    struct stream *decoded = decode_compression(stored, MAX(cursor->source->threads, 1), error);
    if (decoded == stored && stream_error(stored) == NULL)
        stream_close(stored);
    else
        cursor->decoded = decoded;
    return decoded != NULL;
}

/* Formats are named one by one, since others would take a column of numbers for an archive. Zip is
 * read by its directory, so a truncated one fails. Tar is read past its end mark, so that the
 * checksum of its compression is verified. */
static bool choose_formats(struct archive *archive) {
    return archive_read_support_format_zip_seekable(archive) == ARCHIVE_OK &&
           archive_read_support_format_7zip(archive) == ARCHIVE_OK &&
           archive_read_support_format_tar(archive) == ARCHIVE_OK &&
           archive_read_support_filter_bzip2(archive) == ARCHIVE_OK &&
           archive_read_set_options(archive, "tar:read_concatenated_archives") == ARCHIVE_OK;
}

bool cursor_start(struct cursor *cursor, const struct source *source, spg_error *error) {
    cursor_close(cursor);
    cursor->source = source;
    cursor->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (cursor->utf8 == NULL && errno == ENOMEM)
        return error_no_memory(error);
    struct archive *archive = cursor->archive = archive_read_new();
    if (archive == NULL)
        return error_no_memory(error);
    if (!choose_formats(archive))
        return fail(cursor, error);
    if (!start_decoding(cursor, error))
        return false;
    errno = 0;
    int result = cursor->decoded != NULL
                     ? archive_read_open(archive, cursor->decoded, NULL, read_decoded, NULL)
                     : archive_read_open_filename(archive, source->path, READ_SIZE);
    return result == ARCHIVE_OK || fail(cursor, error);
}

void cursor_close(struct cursor *cursor) {
    if (cursor->archive != NULL) /* any call would load the library */
        (void)archive_read_free(cursor->archive);
    stream_close(cursor->decoded);
    if (cursor->utf8 != NULL)
        freelocale(cursor->utf8);
    *cursor = (struct cursor){0};
}

/* ---- Moving ---- */

static bool has_format(const struct cursor *cursor, int format) {
    return (archive_format(cursor->archive) & ARCHIVE_FORMAT_BASE_MASK) == format;
}

/* To libarchive, a tar that was cut between two entries ends well. A whole one ends in zeros. */
static bool check_end(struct cursor *cursor, spg_error *error) {
    cursor->entry = (struct cursor_entry){.kind = ENTRY_END};
    if (cursor->decoded != NULL && stream_error(cursor->decoded) != NULL)
        return fail(cursor, error);
    la_int64_t zeros =
        archive_filter_bytes(cursor->archive, 0) - archive_read_header_position(cursor->archive);
    return !has_format(cursor, ARCHIVE_FORMAT_TAR) || zeros >= TAR_BLOCK ||
           refuse(cursor, "damaged archive: it is truncated", error);
}

static enum entry_kind kind_of(struct archive_entry *header) {
    if (archive_entry_hardlink(header) != NULL)
        return ENTRY_HARD_LINK;
    switch (archive_entry_filetype(header)) {
    case AE_IFREG:
        return ENTRY_FILE;
    case AE_IFDIR:
        return ENTRY_FOLDER;
    default:
        return archive_entry_symlink(header) != NULL ? ENTRY_SYMLINK : ENTRY_SPECIAL;
    }
}

/* In a plain tar, a file's bytes come right after its header, unless it has holes. */
static struct cursor_entry describe_entry(const struct cursor *cursor,
                                          struct archive_entry *header) {
    enum entry_kind kind = kind_of(header);
    bool in_place = has_format(cursor, ARCHIVE_FORMAT_TAR) && cursor->decoded == NULL &&
                    archive_filter_code(cursor->archive, 0) == ARCHIVE_FILTER_NONE &&
                    archive_entry_sparse_count(header) == 0;
    struct location location = {.storage = in_place ? STORAGE_RANGE : STORAGE_SOLID,
                                .offset = (uint64_t)archive_filter_bytes(cursor->archive, 0),
                                .position = cursor->entries_seen};
    return (struct cursor_entry){.kind = kind,
                                 .name = archive_entry_pathname(header),
                                 .link = kind == ENTRY_HARD_LINK ? archive_entry_hardlink(header)
                                                                 : archive_entry_symlink(header),
                                 .executable = (archive_entry_perm(header) & S_IXUSR) != 0,
                                 .size = (uint64_t)archive_entry_size(header),
                                 .location = location};
}

bool cursor_next(struct cursor *cursor, spg_error *error) {
    /* libarchive gives names in the thread's locale, and none where that lacks their letters. */
    locale_t usual = uselocale(cursor->utf8);
    struct archive_entry *header = NULL;
    errno = 0;
    int result = archive_read_next_header(cursor->archive, &header);
    bool found = result == ARCHIVE_OK || result == ARCHIVE_WARN;
    if (found)
        cursor->entry = describe_entry(cursor, header);
    uselocale(usual);
    if (result == ARCHIVE_EOF)
        return check_end(cursor, error);
    cursor->entries_seen++;
    return (found && cursor->entry.name != NULL) || fail(cursor, error);
}

struct stream_progress cursor_progress(const struct cursor *cursor) {
    if (cursor->decoded != NULL)
        return stream_progress(cursor->decoded);
    return (struct stream_progress){.done = (uint64_t)archive_filter_bytes(cursor->archive, -1),
                                    .total = cursor->stored_size};
}

/* ---- Reading ---- */

/* A wrong checksum is only a warning to libarchive, so any negative result counts. */
static size_t read_entry(void *context, char *to, size_t size, spg_error *error) {
    struct cursor *cursor = context;
    errno = 0;
    la_ssize_t got = archive_read_data(cursor->archive, to, size);
    cursor->entry_read = got <= 0;
    if (got >= 0)
        return (size_t)got;
    describe_failure(cursor, &cursor->damage);
    *error = cursor->damage;
    return 0;
}

/* Damage can first show as a bad number. Only the checksum, at the end, tells the two apart. */
static void read_rest(void *context) {
    const struct cursor *cursor = context;
    char block[16 * KIB];
    spg_error ignored;
    while (!cursor->entry_read)
        read_entry(context, block, sizeof block, &ignored);
}

struct stream *cursor_read(struct cursor *cursor, const struct member *member, spg_error *error) {
    bool ahead =
        cursor->source == member->source && cursor->entries_seen <= member->location.position + 1;
    bool ok = ahead || cursor_start(cursor, member->source, error);
    while (ok && cursor->entries_seen <= member->location.position)
        ok = cursor_next(cursor, error) && (cursor->entry.kind != ENTRY_END ||
                                            refuse(cursor, "it changed while it was read", error));
    if (!ok) {
        cursor_close(cursor);
        return NULL;
    }
    cursor->entry_read = false;
    struct reader reader = {.read = read_entry, .close = read_rest, .context = cursor};
    return stream_from_reader(reader, member->size, error);
}
