#include "engine/emitted.h"

static void keep_verdicts(struct batch *batch, size_t first, size_t end) {
    batch->verdict_count = end - first;
    batch->verdicts += first;
    batch->texts = batch->texts != NULL ? batch->texts + first : NULL;
    batch->heaps = heap_lists_after(batch->heaps, first);
}

struct batch batch_of_case(const struct batch *batch, size_t index) {
    struct batch one = *batch;
    one.first_case += index;
    one.count = 1;
    one.cases += index;
    one.first_column += index;
    keep_verdicts(&one, index > 0 ? batch_verdict_end(batch, index - 1) : 0,
                  batch_verdict_end(batch, index));
    return one;
}

struct batch batch_of_verdict(const struct batch *batch, size_t index) {
    struct batch one = *batch;
    assert(batch->count == 1);
    one.earlier_verdicts += index;
    one.case_goes_on |= index + 1 < batch->verdict_count;
    keep_verdicts(&one, index, index + 1);
    return one;
}

spg_case batch_position(const struct batch *batch, size_t index) {
    size_t case_index = batch->verdict_ends == NULL ? index : 0;
    while (batch_verdict_end(batch, case_index) <= index)
        case_index++;
    const spg_values heaps = heap_list(batch->heaps, index);
    spg_case position = batch->cases[case_index];
    position.heaps = heaps.at;
    position.heap_count = heaps.count;
    return position;
}
