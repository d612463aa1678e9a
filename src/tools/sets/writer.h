/* Writes named files to a folder or an archive: all of them, or none. The same files in the same
 * order make the same archive, byte for byte. For one thread at a time. */
#pragma once

#include "io/encoder.h"
#include "io/overwrite.h"
#include "io/spool.h"
#include "io/watcher.h"

struct set_writer;

struct set_writer_options {
    bool force;                    /* a file that the output holds may be lost */
    const struct watcher *watcher; /* optional */
    struct overwrite_check *files; /* optional: those that the output may not replace */

    /* Optional. Called at the commit, if the output is a folder that exists by then. No other run
     * commits to that folder meanwhile. */
    bool (*check_folder)(const struct set_writer *writer, const char *folder, spg_error *error);
};

#define SET_SIZE_UNKNOWN UINT64_MAX

struct set_entry {
    const char *name; /* relative, with "/" between folders */
    uint64_t size;    /* exact, or SET_SIZE_UNKNOWN */
    bool executable;
    bool replaces;         /* the caller has found that an old file of this name may go */
    struct worker *worker; /* optional: the calling thread's, so that others help to compress */
};

/* Whether `path` ends in .zip (deflate), .tar, .tar.zst, .tar.gz or .tgz. */
bool set_writer_makes_archive(const char *path);

/* Any other path is a folder, which is made if need be; its other files stay. `path` must outlive
 * the writer. */
struct set_writer *set_writer_create(const char *path, const struct set_writer_options *options,
                                     spg_error *error);

/* Whether there is a folder at the path, or a file that is not empty. */
bool set_writer_has_old(const struct set_writer *writer);

/* Closes `content`. Accepts NULL for it, as the failure that *error already holds. */
bool set_writer_add(struct set_writer *writer, struct set_entry entry, struct stream *content,
                    spg_error *error);

static inline bool set_writer_add_bytes(struct set_writer *writer, const char *name,
                                        const void *data, size_t size, spg_error *error) {
    struct set_entry entry = {.name = name, .size = size};
    return set_writer_add(writer, entry, stream_from_memory(data, size, error), error);
}

/* A zip takes files that are deflated already, so that many can be deflated at once, or copied
 * from another zip as they are. */
bool set_writer_takes_deflated(const struct set_writer *writer);

struct deflated {
    struct stream *bytes; /* it is closed; NULL stands for the failure that *error already holds */
    uint64_t size;
    struct checksum checksum;
};

bool set_writer_add_deflated(struct set_writer *writer, struct set_entry entry,
                             struct deflated content, spg_error *error);

/* A text as the output will hold it: deflated for a zip, or else compressed if its name says so. */
struct packed_text {
    struct spool bytes;
    struct checksum checksum;
};

/* For any thread. Closes `text`, as set_writer_add does. Free `bytes` whatever the outcome. */
bool set_writer_pack(const struct set_writer *writer, struct set_entry entry, struct stream *text,
                     struct packed_text *packed, spg_error *error);
bool set_writer_add_packed(struct set_writer *writer, struct set_entry entry,
                           const struct packed_text *packed, spg_error *error);

struct set_sizes {
    size_t files;
    uint64_t total; /* these two are unpacked */
    uint64_t largest;
    uint64_t zip; /* at most, if it were committed now; 0 for any other output */
};

/* Of the files that were added so far. */
struct set_sizes set_writer_sizes(const struct set_writer *writer);

/* Whether a file of that name was added, or one in a folder of that name. */
bool set_writer_has(const struct set_writer *writer, const char *name);

/* Gives the file that was added as number `index`, from 0, another name. For a folder only. */
bool set_writer_rename(struct set_writer *writer, size_t index, const char *name, spg_error *error);

/* For `check_folder`. They refuse a folder that has a file which is not written again: the first
 * any such file, and the second only a test or an answer. */
bool set_writer_check_no_other_files(const struct set_writer *writer, const char *folder,
                                     spg_error *error);
bool set_writer_check_no_other_tests(const struct set_writer *writer, const char *folder,
                                     spg_error *error);

/* Puts everything in place, or fails with SPG_BAD_REQUEST if that would lose a file. What the
 * output holds is looked at now, since another run may have written there meanwhile. */
bool set_writer_commit(struct set_writer *writer, spg_error *error);

/* Frees the handle, and discards what was not committed. Accepts NULL. */
void set_writer_close(struct set_writer *writer);
