/* The text of each unit of the queue holds, for each case, a struct case_result and then what the
 * run emitted for that case. */
#include "engine/case_callback.h"

#include <assert.h>
#include <string.h>

#include "format/format.h"

struct each_case {
    const struct run *run;
    struct case_callback callback;
};

static bool emit_case(const struct run *run, const struct batch *one, struct buffer *text,
                      spg_error *error) {
    struct case_result result = {
        .number = one->first_case, .n = one->cases->n, .verdict = *one->verdicts};
    size_t start = text->size;
    if (!buffer_append(text, &result, sizeof result, error) ||
        !run->emit(run->emit_context, one, text, error)) {
        text->size = start; /* the cases before a failure are still delivered */
        return false;
    }
    result.size = text->size - start - sizeof result;
    memcpy(text->data + start, &result, sizeof result);
    return true;
}

static bool emit_cases(void *context, const struct batch *batch, struct buffer *text,
                       spg_error *error) {
    const struct each_case *each = context;
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch one = batch_of_case(batch, i);
        for (size_t k = 0; k < one.verdict_count; k++) {
            const struct batch verdict = batch_of_verdict(&one, k);
            if (!emit_case(each->run, &verdict, text, error))
                return false;
        }
    }
    return true;
}

static bool deliver_cases(void *context, struct buffer *text, spg_error *error) {
    const struct each_case *each = context;
    struct case_result result;
    for (size_t at = 0; at < text->size; at += sizeof result + result.size) {
        memcpy(&result, text->data + at, sizeof result); /* it is not aligned */
        result.text = text->data + at + sizeof result;
        if (!each->callback.function(each->callback.context, &result, error))
            return false;
    }
    return true;
}

bool run_each_case(struct worker *worker, const struct run *run, struct case_callback callback,
                   struct stream *input, const char *name, struct run_totals *totals,
                   spg_error *error) {
    assert(run->emit != NULL && run->output == NULL);
    struct each_case each = {run, callback};
    struct run wrapped = *run;
    wrapped.emit = emit_cases;
    wrapped.deliver = deliver_cases;
    wrapped.emit_context = &each;
    return run_input(worker, &wrapped, input, name, totals, error);
}
