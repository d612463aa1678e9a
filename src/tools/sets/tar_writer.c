#include "sets/tar_writer.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>

#include "io/spool.h"

/* 2000-01-01, since tar warns about a time of 0. */
enum { TAR_TIME = 946684800 };

struct tar_writer {
    const char *path;
    struct archive *archive;
    struct encoder *encoder;
    struct worker *worker; /* of the thread that is adding a file, or NULL */
    spg_error failure;     /* of the encoder or the file */
    bool discarding;
};

/* A failure is kept for later, because libarchive leaks when it hears of one. */
static la_ssize_t write_block(struct archive *archive, void *context, const void *data,
                              size_t size) {
    (void)archive;
    struct tar_writer *tar = context;
    tar->discarding = tar->discarding || !sink_write(encoder_sink(tar->encoder, tar->worker), data,
                                                     size, &tar->failure);
    return (la_ssize_t)size;
}

static bool check_call(const struct tar_writer *tar, bool succeeded, spg_error *error) {
    if (tar->failure.status != SPG_OK) {
        *error = tar->failure;
        return false;
    }
    if (!succeeded && (errno == ENOMEM || archive_errno(tar->archive) == ENOMEM))
        return error_no_memory(error);
    const char *cause = archive_error_string(tar->archive);
    return succeeded || error_set(error, SPG_SYSTEM, "%s: %s", tar->path,
                                  cause != NULL ? cause : "cannot be written");
}

static bool start(struct tar_writer *tar, struct sink to, spg_error *error) {
    tar->encoder = encoder_create(encoding_for(tar->path), to, error);
    struct archive *archive = tar->archive = archive_write_new();
    if (tar->encoder == NULL || archive == NULL)
        return error_no_memory(error);
    bool ok = archive_write_set_format_gnutar(archive) == ARCHIVE_OK &&
              archive_write_set_bytes_per_block(archive, (int)MIB) == ARCHIVE_OK &&
              archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
              archive_write_open(archive, tar, NULL, write_block, NULL) == ARCHIVE_OK;
    return check_call(tar, ok, error);
}

struct tar_writer *tar_writer_create(const char *path, struct sink to, spg_error *error) {
    struct tar_writer *tar = allocate_zeroed(1, sizeof *tar, error);
    if (tar == NULL)
        return NULL;
    tar->path = path;
    if (start(tar, to, error))
        return tar;
    tar_writer_free(tar);
    return NULL;
}

static bool write_header(struct tar_writer *tar, struct set_entry entry, spg_error *error) {
    struct archive_entry *header = archive_entry_new();
    if (header == NULL)
        return error_no_memory(error);
    archive_entry_set_pathname(header, entry.name);
    archive_entry_set_size(header, (la_int64_t)entry.size);
    archive_entry_set_mode(header, AE_IFREG | (entry.executable ? 0755 : 0644));
    archive_entry_set_mtime(header, TAR_TIME, 0);
    int result = archive_write_header(tar->archive, header);
    archive_entry_free(header);
    return check_call(tar, result == ARCHIVE_OK, error);
}

static bool write_data(void *context, const char *data, size_t size, spg_error *error) {
    struct tar_writer *tar = context;
    return check_call(tar, archive_write_data(tar->archive, data, size) >= 0, error);
}

static bool add_sized(struct tar_writer *tar, struct set_entry entry, struct stream *content,
                      struct checksum *checksum, spg_error *error) {
    if (content == NULL || !write_header(tar, entry, error)) {
        stream_close(content);
        return false;
    }
    struct encoded_copy copy = {.to = {write_data, tar}};
    if (!encoder_copy(&copy, content, entry.name, error))
        return false;
    *checksum = copy.checksum;
    /* libarchive would cut or pad it without a word. */
    return checksum->size == entry.size ||
           error_set(error, SPG_SYSTEM, "%s: its size changed while it was copied", entry.name);
}

bool tar_writer_add(struct tar_writer *tar, struct set_entry entry, struct stream *content,
                    struct checksum *checksum, spg_error *error) {
    struct spool spool = {0};
    if (entry.size == SET_SIZE_UNKNOWN) { /* the header comes first, and holds the size */
        bool copied = stream_copy(content, entry.name, spool_sink(&spool), error);
        content = copied ? spool_read_all(&spool, error) : NULL;
        entry.size = spool.size;
    }
    tar->worker = entry.worker;
    bool ok = add_sized(tar, entry, content, checksum, error);
    tar->worker = NULL;
    spool_free(&spool);
    return ok;
}

bool tar_writer_finish(struct tar_writer *tar, spg_error *error) {
    return check_call(tar, archive_write_close(tar->archive) == ARCHIVE_OK, error) &&
           encoder_finish(tar->encoder, NULL, error);
}

void tar_writer_free(struct tar_writer *tar) {
    if (tar == NULL)
        return;
    tar->discarding = true;
    (void)archive_write_free(tar->archive);
    encoder_free(tar->encoder);
    free(tar);
}
