/* Which branches of the model an input takes. A case that the model treats apart is one that other
 * solutions forget. It needs a model in C or C++, of which a second copy is built. */
#include "suite/draft.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "search/first.h"

enum {
    BRANCHES = 8192, /* as in TRACER; those of a longer program share their places */
    ROUND = 8,
    STRIDE = 1000003,      /* a prime, so that the order is mixed and has each candidate once */
    WORK_PER_RUN = 100000, /* a start takes about as long */
    WORK_PER_TOKEN = 20,
    USUAL_WORK = 1000000000
};

/* The compiler makes each branch call spg_trace. A struct trace is printed at the end, or after
 * about half a second of work. It includes no header, since the model may define macros that must
 * come before those. */
static const char TRACER[] =
    "#ifdef __clang__\n"
    "#define SPG_UNTRACED no_sanitize(\"coverage\")\n"
    "#else\n"
    "#define SPG_UNTRACED no_sanitize_coverage\n"
    "#endif\n"
    "long spg_write(int, const void *, unsigned long) __asm__(\"write\");\n"
    "void spg_exit(int) __asm__(\"_exit\");\n"
    "void spg_trace(void) __asm__(\"__sanitizer_cov_trace_pc\");\n"
    "static struct { unsigned long work, size; unsigned char taken[1024]; } spg_seen;\n"
    "__attribute__((SPG_UNTRACED, destructor)) static void spg_finish(void) {\n"
    "    spg_seen.size = sizeof spg_seen;\n"
    "    spg_write(2, &spg_seen, sizeof spg_seen);\n"
    "    spg_exit(0);\n"
    "}\n"
    "__attribute__((SPG_UNTRACED, used)) void spg_trace(void) {\n"
    "    unsigned long at = ((char *)__builtin_return_address(0) - (char *)spg_trace) & 8191;\n"
    "    spg_seen.taken[at / 8] |= (unsigned char)(1 << at % 8);\n"
    "    if (++spg_seen.work == 1 << 27)\n"
    "        spg_finish();\n"
    "}\n";

struct trace {
    uint64_t work;
    uint64_t size; /* of this struct, which tells it from other text */
    uint8_t taken[BRANCHES / 8];
};

struct tracing {
    struct process process;
    const struct space *space;
    struct candidate *const *candidates;
    size_t count;
    struct trace *traces; /* for each candidate */
    size_t done;
};

static size_t in_turn(const struct tracing *tracing, size_t turn) {
    return turn * STRIDE % tracing->count;
}

static bool trace_one(void *context, struct worker *worker, size_t index, bool *found,
                      spg_error *error) {
    (void)worker;
    const struct tracing *tracing = context;
    size_t number = in_turn(tracing, tracing->done + index);
    struct trace *trace = &tracing->traces[number];
    struct input_text text = {.format = *space_format(tracing->space)};
    struct test test = {0};
    struct buffer errors = {0};
    struct process process = tracing->process;
    struct process_result result;
    process.errors = &errors;
    bool ok = case_list_write(&tracing->candidates[number]->input, &text, error) &&
              test_start(&test, tracing->space, &text.text, error) &&
              process_run(&process, &test.input, NULL, &result, error);
    if (ok && errors.size >= sizeof *trace)
        memcpy(trace, errors.data + errors.size - sizeof *trace, sizeof *trace);
    *found = !ok || errors.size < sizeof *trace || trace->size != sizeof *trace;
    buffer_free(&errors);
    test_free(&test);
    buffer_free(&text.text);
    return ok;
}

/* Adds the round's work. A run that gives no trace makes that NAN. */
static bool trace_round(struct tracing *tracing, struct worker *worker, double *work,
                        spg_error *error) {
    size_t count = MIN(tracing->count - tracing->done, ROUND);
    size_t traced = 0;
    if (!find_first(worker, count, trace_one, tracing, &traced, error))
        return false;
    for (size_t end = tracing->done + count; tracing->done < end; tracing->done++) {
        size_t number = in_turn(tracing, tracing->done);
        *work += (double)(tracing->traces[number].work + WORK_PER_RUN +
                          WORK_PER_TOKEN * case_list_length(&tracing->candidates[number]->input));
    }
    *work = traced < count ? NAN : *work;
    return true;
}

/* The first round is made twice, since a model that uses chance would give another suite each time.
 */
static bool trace_all(struct tracing *tracing, struct worker *worker, double effort,
                      bool *is_of_use, spg_error *error) {
    double first = 0;
    double work = 0;
    bool ok = trace_round(tracing, worker, &first, error);
    tracing->done = 0;
    ok = ok && trace_round(tracing, worker, &work, error);
    bool repeats = work == first;
    while (ok && repeats && tracing->done < tracing->count && work < USUAL_WORK * effort)
        ok = trace_round(tracing, worker, &work, error);
    *is_of_use = ok && repeats && !isnan(work);
    return ok;
}

static bool takes(const struct trace *trace, size_t branch) {
    return (trace->taken[branch / 8] >> branch % 8 & 1) != 0;
}

/* Where answers are words, a branch may be rare for one of them. Among numbers, a class such as 0
 * is too small for that to mean much. */
static void summarize(const struct tracing *tracing, struct branch_summary *summaries) {
    bool by_class = true;
    for (size_t i = 0; i < tracing->count; i++)
        by_class &= !answer_is_number(&tracing->candidates[i]->answer);
    for (size_t branch = 0; branch < BRANCHES; branch++) {
        unsigned sharers[ANSWER_CLASSES] = {0};
        for (size_t i = 0; i < tracing->count; i++)
            if (takes(&tracing->traces[i], branch))
                sharers[by_class ? tracing->candidates[i]->answer_class : 0]++;
        for (size_t i = 0; i < tracing->count; i++) {
            unsigned group = by_class ? tracing->candidates[i]->answer_class : 0;
            if (takes(&tracing->traces[i], branch) &&
                (summaries[i].sharers == 0 || sharers[group] < summaries[i].sharers))
                summaries[i] = (struct branch_summary){
                    tracing->traces[i].work, random_mix(branch * ANSWER_CLASSES + group + 1),
                    sharers[group]};
        }
    }
}

bool branches_summarize(struct worker *worker, const struct jury *jury, const struct space *space,
                        struct candidate *const *candidates, size_t count, double effort,
                        struct branch_summary *summaries, spg_error *error) {
    if (jury->model == NULL || !jury->model->is_source || count == 0)
        return true;
    struct program *copy = program_from_path(jury->model->name, NULL, jury->model->role, error);
    if (copy == NULL)
        return false;
    copy->tracer = TRACER;
    struct tracing tracing = {{copy, .limits = jury->model_limits, jury->file_io, .forked = true},
                              space,
                              candidates,
                              count,
                              .traces = calloc(count, sizeof *tracing.traces)};
    bool is_of_use = false;
    bool ok = (tracing.traces != NULL || error_no_memory(error)) &&
              (program_build(copy, error) ? trace_all(&tracing, worker, effort, &is_of_use, error)
                                          : error->status == SPG_BAD_REQUEST);
    if (is_of_use)
        summarize(&tracing, summaries);
    free(tracing.traces);
    program_free(copy);
    return ok;
}
