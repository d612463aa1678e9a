/* How the room of each sum is shared among the rows and the elements of a case. */
#include <string.h>

#include "gen/maker/maker.h"

void maker_charge(struct maker *maker, unsigned step, bool as_element) {
    const struct conditions *conditions = maker->conditions;
    for (unsigned i = 0; i < conditions->addend_count; i++) {
        const struct addend *addend = &conditions->addends[i];
        if (addend->step == step && (addend->scope == step) == as_element)
            maker->room[addend->sum] -= interval_of(&addend->value, maker->ranges).low;
    }
}

/* A total of each case is split in every way, as long as that works. */
static enum gen_split split_of(const struct maker *maker) {
    static const enum gen_split MIX[] = {GEN_SPLIT_EVEN, GEN_SPLIT_RANDOM, GEN_SPLIT_RANDOM,
                                         GEN_SPLIT_ONE_TAKES_ALL};
    const struct conditions *conditions = maker->conditions;
    if (maker->plan->extras.split != GEN_SPLIT_EVEN ||
        (conditions->summed & conditions->repaired_fields) == 0)
        return maker->plan->extras.split;
    return MIX[maker->failed_attempts % 2 == 0 ? maker->others.shared % COUNT_OF(MIX) : 0];
}

int128 maker_share(struct maker *maker, unsigned sum, int128 least, size_t row, size_t rows) {
    const struct sum *limit = &maker->conditions->sums[sum];
    const int128 room = maker->room[sum];
    const size_t left = rows - row;
    /* Distinct words can share evenly, and must where there are many. */
    const bool must_share = maker->leaves_more_to_repair && maker->conditions->format->has_words;
    if (maker->listing != NULL || (limit->is_uneven && !must_share) || left == 1)
        return room;
    const int128 spare = room - interval_multiply(least, left);
    const size_t taker = random_scale(maker->others.shared, rows);
    enum gen_split split = spare > 0 ? split_of(maker) : GEN_SPLIT_EVEN;
    if (split == GEN_SPLIT_RANDOM && !limit->counts_rows)
        return least +
               random_up_to(&maker->others.random, (uint64_t)MIN(2 * spare / left, INT64_MAX));
    if (split != GEN_SPLIT_EVEN && limit->counts_rows)
        return least + spare;
    if (split == GEN_SPLIT_ONE_TAKES_ALL && row <= taker)
        return row == taker ? least + spare : least;
    return room >= 0 && room <= UINT64_MAX ? (uint64_t)room / left : interval_divide(room, left);
}

void maker_find_sums(struct maker *maker, struct frame *frame) {
    const struct conditions *conditions = maker->conditions;
    const unsigned step = frame->step;
    for (unsigned i = 0; frame->fields != 0 && i < conditions->addend_count; i++)
        if (conditions->addends[i].step > step &&
            conditions->addends[i].step < conditions->format->steps[step].link)
            frame->sums |= (uint64_t)1 << conditions->addends[i].sum;
    memset(frame->least, 0, conditions->sum_count * sizeof *frame->least);
    if (frame->sums != 0 && split_of(maker) != GEN_SPLIT_EVEN) {
        struct lookahead row = maker_lookahead(maker, step + 1, step + 1);
        lookahead_least_sums(&row, frame->least);
    }
}

void maker_hold_back_sums(struct maker *maker, struct frame *frame) {
    for (uint64_t rest = frame->sums; rest != 0; rest &= rest - 1) {
        int s = __builtin_ctzll(rest);
        frame->share[s] = maker_share(maker, (unsigned)s, frame->least[s], frame->row, frame->rows);
        frame->held[s] = maker->room[s] - frame->share[s];
        maker->room[s] = frame->share[s];
    }
}

void maker_release_sums(struct maker *maker, const struct frame *frame, bool undoes_row) {
    for (uint64_t rest = frame->sums; rest != 0; rest &= rest - 1) {
        int s = __builtin_ctzll(rest);
        maker->room[s] = frame->held[s] + (undoes_row ? frame->share[s] : maker->room[s]);
    }
}
