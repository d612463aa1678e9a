#include "engine/answer_callback.h"

#include <assert.h>
#include <string.h>

/* The text of each unit of the queue is a series of these. The lines follow the answers. */
struct answer_block {
    size_t size; /* with the lines, and with padding to align the next block */
    size_t count;
    struct stored_answer {
        spg_answer answer; /* without its `line`, since the text may move */
        size_t line_size;
    } answers[];
};

struct callback {
    const struct run *run;
    const spg_job *job;
};

/* With the newline that ends it. A game's own text may hold other newlines. */
static size_t line_size(const struct batch *batch, size_t index, const char *line) {
    const size_t own = batch->texts != NULL ? batch->texts[index].size : 0;
    const char *newline = rawmemchr(line + own - (own > 0), '\n');
    return (size_t)(newline - line) + 1;
}

/* The batch has one case, or one verdict for each. */
static bool add_block(const struct run *run, const struct batch *batch, struct buffer *text,
                      spg_error *error) {
    const size_t alignment = _Alignof(struct answer_block);
    const size_t start = text->size;
    const size_t count = batch->verdict_count;
    const size_t head = sizeof(struct answer_block) + count * sizeof(struct stored_answer);
    if (buffer_reserve(text, head, error) == NULL)
        return false;
    text->size += head;
    if (!run->emit(run->emit_context, batch, text, error) ||
        buffer_reserve(text, alignment, error) == NULL) {
        text->size = start; /* the cases before a failure are still delivered */
        return false;
    }
    text->size += (0 - text->size) % alignment;

    struct answer_block *block = (void *)(text->data + start);
    *block = (struct answer_block){text->size - start, count};
    const char *line = text->data + start + head;
    for (size_t i = 0; i < count; line += block->answers[i++].line_size) {
        const size_t case_index = batch->count > 1 ? i : 0;
        block->answers[i].answer = (spg_answer){.case_number = batch->first_case + case_index,
                                                .n = batch->cases[case_index].n,
                                                .verdict = batch->verdicts[i]};
        block->answers[i].line_size = line_size(batch, i, line);
    }
    return true;
}

static bool emit_blocks(void *context, const struct batch *batch, struct buffer *text,
                        spg_error *error) {
    const struct run *run = ((const struct callback *)context)->run;
    if (batch->verdict_ends == NULL)
        return add_block(run, batch, text, error);
    for (size_t i = 0; i < batch->count; i++) {
        const struct batch one = batch_of_case(batch, i);
        if (!add_block(run, &one, text, error))
            return false;
    }
    return true;
}

static bool deliver_blocks(void *context, struct buffer *text, spg_error *error) {
    const spg_job *job = ((const struct callback *)context)->job;
    for (size_t at = 0; at < text->size;) {
        struct answer_block *block = (void *)(text->data + at);
        char *line = (char *)(block->answers + block->count);
        for (size_t i = 0; i < block->count; line += block->answers[i++].line_size) {
            line[block->answers[i].line_size - 1] = '\0';
            block->answers[i].answer.line = line;
            if (!job->on_answer(job->context, &block->answers[i].answer))
                return error_set(error, SPG_CANCELLED, "cancelled");
        }
        at += block->size;
    }
    return true;
}

bool run_to_callback(struct worker *worker, const struct run *run, const spg_job *job,
                     struct stream *input, const char *name, spg_error *error) {
    assert(run->emit != NULL && run->output == NULL);
    struct callback callback = {run, job};
    struct run wrapped = *run;
    wrapped.emit = emit_blocks;
    wrapped.deliver = deliver_blocks;
    wrapped.emit_context = &callback;
    struct run_totals totals;
    return run_input(worker, &wrapped, input, name, &totals, error);
}
