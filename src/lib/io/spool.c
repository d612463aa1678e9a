#include "io/spool.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "io/infile.h"
#include "io/outfile.h"
#include "io/path.h"

static const char NAME[] = "a temporary file in TMPDIR";

/* Returns a descriptor for a new file without a name, or -1. */
static int open_temporary_file(spg_error *error) {
    const char *folder = getenv("TMPDIR");
    if (folder == NULL || folder[0] == '\0')
        folder = P_tmpdir;
    int descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (descriptor >= 0)
        return descriptor;
    char *path = path_join(folder, ".sprague-XXXXXX", error);
    if (path == NULL)
        return -1;
    descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        error_system(error, errno, "a temporary file in %s", folder);
    else
        (void)unlink(path);
    free(path);
    return descriptor;
}

/* Takes over `descriptor`, where -1 stands for the failure that *error already holds. */
static bool move_to_file(struct spool *spool, int descriptor, spg_error *error) {
    if (descriptor < 0)
        return false;
    struct outfile *file = outfile_borrow(descriptor, NAME, error);
    if (file == NULL || !sink_write(outfile_sink(file), spool->memory.data, spool->size, error)) {
        outfile_close(file);
        close(descriptor);
        return false;
    }
    spool->file = file;
    spool->descriptor = descriptor;
    buffer_free(&spool->memory);
    return true;
}

static bool fits_in_memory(const struct spool *spool, uint64_t size) {
    const size_t limit = spool->memory_limit != 0 ? spool->memory_limit : MIB;
    return spool->file == NULL && size <= limit && spool->size + size <= limit;
}

bool spool_write(struct spool *spool, const char *data, size_t size, spg_error *error) {
    if (spool->file == NULL && !fits_in_memory(spool, size) &&
        !move_to_file(spool, open_temporary_file(error), error))
        return false;
    struct sink sink =
        spool->file != NULL ? outfile_sink(spool->file) : sink_to_buffer(&spool->memory);
    if (!sink_write(sink, data, size, error))
        return false;
    spool->size += size;
    return true;
}

bool spool_overwrite(struct spool *spool, uint64_t offset, const char *data, size_t size,
                     spg_error *error) {
    assert(offset + size <= spool->size);
    if (size > 0 && spool->file == NULL)
        memcpy(spool->memory.data + offset, data, size);
    return spool->file == NULL ||
           pwrite(spool->descriptor, data, size, (off_t)offset) == (ssize_t)size ||
           error_system(error, errno, "%s", NAME);
}

static bool write_to_spool(void *context, const char *data, size_t size, spg_error *error) {
    return spool_write(context, data, size, error);
}

struct sink spool_sink(struct spool *spool) {
    return (struct sink){.write = write_to_spool, .context = spool};
}

bool spool_fill(struct spool *spool, struct stream *stream, const char *name, spg_error *error) {
    if (stream != NULL && stream->size > 0 && fits_in_memory(spool, stream->size)) {
        char *to = buffer_reserve(&spool->memory, (size_t)stream->size, error);
        if (to == NULL) {
            stream_close(stream);
            return false;
        }
        spool->size = spool->memory.size += stream_read(stream, to, (size_t)stream->size);
    }
    return stream_copy(stream, name, spool_sink(spool), error);
}

struct stream *spool_read(const struct spool *spool, uint64_t offset, uint64_t size,
                          spg_error *error) {
    assert(offset + size <= spool->size);
    if (spool->file != NULL)
        return infile_borrow_range(spool->descriptor, (struct extent){offset, size}, error);
    return stream_from_memory(size > 0 ? spool->memory.data + offset : "", size, error);
}

int spool_rewound_file(struct spool *spool, spg_error *error) {
    if (spool->file == NULL) {
        int descriptor = memfd_create("spool", MFD_CLOEXEC);
        if (descriptor < 0)
            error_system(error, errno, "%s", NAME);
        if (!move_to_file(spool, descriptor, error))
            return -1;
    }
    if (lseek(spool->descriptor, 0, SEEK_SET) == 0)
        return spool->descriptor;
    error_system(error, errno, "%s", NAME);
    return -1;
}

void spool_clear(struct spool *spool) {
    if (spool->file != NULL) {
        outfile_close(spool->file);
        close(spool->descriptor);
    }
    spool->file = NULL;
    spool->memory.size = 0;
    spool->size = 0;
}

void spool_free(struct spool *spool) {
    spool_clear(spool);
    buffer_free(&spool->memory);
}
