/* The files to which a command writes its results: JSON, Markdown and a chart. */
#pragma once

#include "cli/target.h"
#include "report/forms.h"

extern const struct cli_option OPTION_JSON;
extern const struct cli_option OPTION_MARKDOWN;

enum { REPORT_JSON, REPORT_MARKDOWN, REPORT_CHART, REPORT_KINDS };

struct report_files {
    struct target targets[REPORT_KINDS];
};

/* Opens the files of --json, --markdown and the optional `chart_option`, those that were given.
 * Call it before the work, so that a bad path fails early. It refuses to write over the operands
 * after the first; for a test set, also call set_protect. Call report_files_close whatever the
 * outcome. */
bool report_files_open(struct report_files *files, const struct args *args,
                       const struct cli_option *chart_option, spg_error *error);

/* Prints the results as text, and writes and closes each file. The text goes to standard error if
 * a file is standard output. */
bool report_files_write(struct report_files *files, const struct report_forms *forms,
                        const void *results, spg_error *error);

/* Leaves out any file that was not written. */
void report_files_close(struct report_files *files);
