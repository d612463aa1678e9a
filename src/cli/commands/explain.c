/* sprague explain: why one case is won, in words or as a picture. */
#include <errno.h>
#include <string.h>

#include "cli/common.h"
#include "cli/progress.h"
#include "cli/report.h"
#include "cli/target.h"
#include "explain/explain.h"
#include "programs/process.h"

static const struct cli_option OPTION_CASE = {
    .name = "case", .value = "K", .help = "which case, counted from 1 (default: 1)"};
static const struct cli_option OPTION_VERDICT = {
    .name = "verdict", .value = "K", .help = "with 'on each', which verdict of it (default: 1)"};
static const struct cli_option OPTION_PICTURE = {
    .name = "output",
    .letter = 'o',
    .value = "FILE",
    .help = "also draw it, as .svg, .png or .dot (- for DOT)"};

static const struct picture_format {
    const char *suffix;
    const char *graphviz_option; /* NULL if Graphviz is not needed */
} FORMATS[] = {{".dot", NULL}, {".gv", NULL}, {".svg", "-Tsvg"}, {".png", "-Tpng"}};

struct picture {
    const char *path; /* NULL if none is wanted */
    bool to_standard_output;
    const struct picture_format *format;
};

static bool choose_picture(const struct args *args, struct picture *picture, spg_error *error) {
    const char *path = args_text(args, &OPTION_PICTURE);
    *picture = (struct picture){path, path_is_dash(path), &FORMATS[0]};
    if (path == NULL || picture->to_standard_output)
        return true;
    const char *suffix = strrchr(path, '.');
    for (; suffix != NULL && picture->format < FORMATS + COUNT_OF(FORMATS); picture->format++)
        if (strcasecmp(suffix, picture->format->suffix) == 0)
            return true;
    return error_set(error, SPG_BAD_REQUEST, "%s: a picture's name ends in .svg, .png or .dot",
                     path);
}

static bool render(const struct buffer *dot, const struct picture_format *format,
                   struct buffer *image, spg_error *error) {
    const char *const argv[] = {"dot", format->graphviz_option, NULL};
    const struct process process = {.program = program_from_words(argv, "program", error)};
    struct spool input = {0};
    struct spool output = {0};
    struct process_result result;
    bool ran = process.program != NULL && spool_write(&input, dot->data, dot->size, error) &&
               process_run(&process, &input, &output, &result, error) &&
               stream_copy(spool_read_all(&output, error), NULL, sink_to_buffer(image), error);
    program_free(process.program);
    spool_free(&input);
    spool_free(&output);
    if (!ran)
        return error->system_error == ENOENT &&
               error_set(error, SPG_SYSTEM,
                         "a %s picture needs Graphviz, and its program 'dot' was not found; "
                         "install the package graphviz, or write a .dot file",
                         format->suffix);
    return process_succeeded(&result) ||
           error_set(error, SPG_SYSTEM, "Graphviz %s: %s", process_describe(&result).text,
                     result.stderr_tail);
}

static bool write_picture(struct explainer *explainer, const struct picture_format *format,
                          struct output *output, spg_error *error) {
    struct buffer dot = {0};
    struct buffer image = {0};
    const struct buffer *result = format->graphviz_option == NULL ? &dot : &image;
    bool ok = explainer_picture(explainer, &dot, error) &&
              (result == &dot || render(&dot, format, &image, error)) &&
              output_write(output, result->data, result->size, error);
    buffer_free(&dot);
    buffer_free(&image);
    return ok;
}

static bool print_words(struct explainer *explainer, FILE *to, spg_error *error) {
    struct buffer words = {0};
    bool ok = explainer_words(explainer, &words, error);
    if (ok)
        report_lines(to, &words, SIZE_MAX);
    report_flush(NULL); /* before any complaint about the picture */
    buffer_free(&words);
    return ok;
}

static bool explain(const struct args *args, struct explainer *explainer, const char *path,
                    const struct picture *picture, struct output *output, spg_error *error) {
    struct worker *worker = common_engine(args, error);
    struct run run = explainer_run(explainer);
    struct progress progress = progress_start(args);
    run.progress = progress_bar_callback(&progress);
    struct run_totals totals;
    struct stream *input = worker != NULL ? infile_open_operand(path, error) : NULL;
    bool ok =
        input != NULL && run_input(worker, &run, input, common_input_name(path), &totals, error);
    progress_clear(&progress);
    ok = ok &&
         (explainer_solve(explainer, worker, totals.cases, error) ||
          (error->status == SPG_BAD_INPUT && error_add_place(error, common_input_name(path)))) &&
         print_words(explainer, picture->to_standard_output ? stderr : stdout, error) &&
         (picture->path == NULL || write_picture(explainer, picture->format, output, error));
    engine_close(worker);
    return ok;
}

static int run_explain(const struct args *args) {
    const struct range from_one = {1, UINT64_MAX};
    char *input = common_inputs(args->operands + 1, args->operand_count - 1).items[0];
    struct problem problem;
    struct explain_request request = {.problem = &problem, .case_number = 1, .verdict_number = 1};
    struct picture picture;
    struct explainer *explainer = NULL;
    struct target target = {0};
    spg_error error;
    bool ok =
        common_problem(args, &problem, &error) &&
        args_number(args, &OPTION_CASE, from_one, &request.case_number, &error) &&
        args_number(args, &OPTION_VERDICT, from_one, &request.verdict_number, &error) &&
        choose_picture(args, &picture, &error) &&
        (explainer = explainer_create(&request, &error)) != NULL &&
        (picture.path == NULL || target_open(&target, args, picture.path, &input, 1, &error)) &&
        explain(args, explainer, input, &picture, target.output, &error);
    explainer_free(explainer);
    return target_close(&target, ok, &error) ? SPG_OK : report_error(&error);
}

const struct command EXPLAIN_COMMAND = {
    .name = "explain",
    .operands = "GAME [INPUT]",
    .min_operands = 1,
    .max_operands = 2,
    .summary = "show why one case is won or lost, in words or as a picture",
    .description =
        "Says who wins one case, by which theorem, and with which move. For a lost case,\n"
        "it shows some moves and the replies that win.\n"
        "\n"
        "The picture shows the case's tree, graph or polygon with what the theorem\n"
        "needs, such as Grundy values, and marks the move. SVG and PNG need Graphviz.\n"
        "A case that cannot be drawn still gets the words.",
    .examples = "echo '3 1  1 2  1 3' | sprague explain airports\n"
                "echo '1  3  3 4 5' | sprague explain nim\n"
                "sprague explain luogu-p8347 7.in --case 3 -o case.svg",
    .options =
        OPTIONS(&OPTION_CASE, &OPTION_VERDICT, &OPTION_PICTURE, WORD_OPTIONS, COMMON_OPTIONS),
    .run = run_explain,
};
