/* --file-io NAME: a folder of its own for one run of a solver that reads NAME.in and writes
 * NAME.out. It has a symbolic link to each other entry of the current folder, so that the command
 * finds its files under the same names. Where those are many, a later run gets the same
 * folder, if removing the solver's files leaves it as it was made. */
#pragma once

#include "io/checksum.h"
#include "io/spool.h"

enum { FILE_IO_NAME_SIZE = 256 };

struct file_io {
    char input[FILE_IO_NAME_SIZE]; /* NAME.in */
    char output[FILE_IO_NAME_SIZE];
    char *root;            /* the temporary folder */
    char *folder;          /* where the solver runs: `root`, or a folder below it */
    struct checksum links; /* of the links as they were made */
    bool is_reusable;
};

/* Makes the folder, with a copy of `input` as NAME.in. With `with_parents`,
 * paths that start with ".." work too. Call file_io_close whatever the outcome. */
bool file_io_open(struct file_io *files, const char *name, bool with_parents,
                  const struct spool *input, spg_error *error);

/* Sets *size to that of NAME.out, or 0 if it is missing, and copies it unless it is over `limit`.
 */
bool file_io_read_output(const struct file_io *files, uint64_t limit, struct sink output,
                         uint64_t *size, spg_error *error);

/* Removes whatever the solver left in the folder. */
void file_io_close(struct file_io *files);

/* Removes the folders that wait for another run. */
void file_io_remove_idle(void);
