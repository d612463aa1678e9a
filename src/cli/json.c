#include "cli/json.h"

#include "cli/common.h"

const struct cli_option OPTION_JSON = {
    .name = "json", .value = "FILE", .help = "also write a report as JSON"};
const struct cli_option OPTION_MARKDOWN = {
    .name = "markdown", .value = "FILE", .help = "also write a table as Markdown"};

bool report_files_open(struct report_files *files, const struct args *args,
                       const struct cli_option *chart_option, spg_error *error) {
    const char *paths[REPORT_KINDS] = {args_text(args, &OPTION_JSON),
                                       args_text(args, &OPTION_MARKDOWN),
                                       args_text(args, chart_option)};
    const char *chart = paths[REPORT_CHART];
    const struct operands inputs = common_inputs(args->operands + 1, args->operand_count - 1);
    *files = (struct report_files){0};
    if (chart != NULL && strchr(path_last_part(chart), '.') != NULL &&
        !path_ends_with(chart, ".svg"))
        return error_set(error, SPG_BAD_REQUEST, "%s: this can be written only as .svg", chart);
    for (size_t i = 0; i < REPORT_KINDS; i++)
        if (paths[i] != NULL && !target_open_report(&files->targets[i], args, paths[i],
                                                    inputs.items, inputs.count, error))
            return false;
    return true;
}

/* A failure is remembered, since the functions that print do not ask, and nor does Jansson always.
 */
struct printed {
    struct output *output;
    spg_error *error;
    bool ok;
};

static ssize_t write_printed(void *context, const char *data, size_t size) {
    struct printed *printed = context;
    printed->ok = printed->ok && output_write(printed->output, data, size, printed->error);
    return printed->ok ? (ssize_t)size : 0;
}

/* Takes over the report, which is NULL without memory. */
static bool print_json(FILE *to, json_t *report) {
    bool ok = json_dumpf(report, to, JSON_INDENT(2) | JSON_REAL_PRECISION(9)) == 0;
    (void)putc('\n', to);
    json_decref(report);
    return ok;
}

/* open_memstream would not do: when memory runs out, it drops text and reports no error. */
static bool write_file(struct target *target, size_t kind, const struct report_forms *forms,
                       const void *results, spg_error *error) {
    struct printed printed = {target->output, error, true};
    FILE *to = fopencookie(&printed, "w", (cookie_io_functions_t){.write = write_printed});
    if (to == NULL)
        return error_no_memory(error);
    bool has_memory = true;
    if (kind == REPORT_JSON)
        has_memory = print_json(to, forms->to_json(results));
    else
        (kind == REPORT_CHART ? forms->write_chart : forms->write_markdown)(to, results);
    (void)fclose(to);
    return target_close(target, printed.ok && (has_memory || error_no_memory(error)), error);
}

bool report_files_write(struct report_files *files, const struct report_forms *forms,
                        const void *results, spg_error *error) {
    FILE *to = stdout;
    for (size_t i = 0; i < REPORT_KINDS; i++)
        if (files->targets[i].output != NULL && files->targets[i].path == NULL)
            to = stderr;
    if (forms->write_text != NULL)
        forms->write_text(to, results);
    for (size_t i = 0; i < REPORT_KINDS; i++)
        if (files->targets[i].output != NULL &&
            !write_file(&files->targets[i], i, forms, results, error))
            return false;
    return true;
}

void report_files_close(struct report_files *files) {
    spg_error ignored = {0};
    for (size_t i = 0; i < REPORT_KINDS; i++)
        target_close(&files->targets[i], false, &ignored);
}
