/* Where a command's results go: a file or standard output, plain or zstd; or a set of files. Every
 * output is held against one list of the files that the run reads, runs and writes. */
#pragma once

#include <stdio.h>

#include "cli/args.h"
#include "io/outfile.h"
#include "io/output.h"
#include "uploads/upload.h"

extern const struct cli_option OPTION_OUTPUT;
extern const struct cli_option OPTION_ZSTD;
extern const struct cli_option OPTION_FOR;

struct target {
    struct output *output;
    struct outfile *file;
    const char *path; /* NULL for standard output */
    bool is_report;
    bool on_terminal; /* where a progress bar would get mixed up with it */
};

/* That list, for the code outside src/cli that adds to it. */
struct overwrite_check *target_files(void);

/* Adds a file to the list, before or after the outputs are opened. "-" is standard input, or for
 * FILE_OUTPUT standard output. */
bool target_protect(enum file_use use, const char *path, spg_error *error);

/* Adds every file that a shell command names, as FILE_PROGRAM. */
bool target_protect_command(const char *command, spg_error *error);

/* Opens `path`, or standard output for NULL or "-"; a name that ends in .zst, or --zstd,
 * compresses. `inputs` are first added to the list. Refuses a file on the list, zstd to a terminal,
 * and the name of an archive or of another compression. `path` must outlive the target. */
bool target_open(struct target *target, const struct args *args, const char *path,
                 char *const *inputs, size_t input_count, spg_error *error);

/* The same for a report, which also refuses to replace a file that looks like test data. */
bool target_open_report(struct target *target, const struct args *args, const char *path,
                        char *const *inputs, size_t input_count, spg_error *error);

/* Ends the output, and returns whether all went well. If the work `succeeded`, a file is put in
 * place. If not, *error is kept, an old file stays, and standard output gets what was written.
 * Accepts a zeroed target. */
bool target_close(struct target *target, bool succeeded, spg_error *error);

/* How the command writes a folder or an archive. */
struct set_writer_options target_writing(bool force);

/* For the judge that --for names. A NULL `output` is refused. */
struct upload *target_open_upload(const struct args *args, struct worker *worker,
                                  struct upload_request request, spg_error *error);
