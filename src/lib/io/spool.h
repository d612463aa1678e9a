/* A temporary file: bytes that are written once and read later. A few stay in memory, and more go
 * to a file without a name in TMPDIR. A zeroed spool is empty and ready for use. */
#pragma once

#include "io/sink.h"
#include "io/stream.h"

struct spool {
    size_t memory_limit; /* 0 stands for 1 MiB */
    uint64_t size;

    /* The rest is private. All the bytes are in one of these two places. */
    struct buffer memory;
    struct outfile *file;
    int descriptor; /* of `file` */
};

bool spool_write(struct spool *spool, const char *data, size_t size, spg_error *error);
struct sink spool_sink(struct spool *spool);

/* Replaces bytes that have been written. */
bool spool_overwrite(struct spool *spool, uint64_t offset, const char *data, size_t size,
                     spg_error *error);

/* Like stream_copy to the spool's sink. A stream of known size that fits in memory is read straight
 * into that. */
bool spool_fill(struct spool *spool, struct stream *stream, const char *name, spg_error *error);

/* Reads `size` bytes from `offset` on. Any number of threads may, while none writes. */
struct stream *spool_read(const struct spool *spool, uint64_t offset, uint64_t size,
                          spg_error *error);

static inline struct stream *spool_read_all(const struct spool *spool, spg_error *error) {
    return spool_read(spool, 0, spool->size, error);
}

/* Returns a descriptor that reads the spool from its start, such as for a program's standard
 * input, or -1. The spool owns it, and must be cleared before it is written to again. */
int spool_rewound_file(struct spool *spool, spg_error *error);

/* Both leave the spool empty and ready for use; the first keeps its memory. */
void spool_clear(struct spool *spool);
void spool_free(struct spool *spool);
