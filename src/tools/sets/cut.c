/* The engine's threads write each case in strict form, and the cutter gathers them in order. */
#include "sets/cut.h"

#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"
#include "format/sums.h"
#include "format/write.h"
#include "io/spool.h"

/* Pieces of the size that judges take stay in memory. */
#define PIECE_MEMORY (64 * MIB)

/* A piece's body starts with this, of which the end later becomes its first line. */
static const char COUNT_ROOM[DECIMAL_ROOM] = {0};

struct cutter {
    const struct cut *cut;
    const struct problem *problem;
    const struct run_totals *totals;
    uint64_t most_cases;
    uint64_t last_case;
    size_t sums_size; /* bytes of totals */

    /* For the thread that writes: */
    struct cut_piece piece; /* being gathered */
    int128 *sums;           /* of that piece, and then room for those of the next case */
    struct spool body;
    struct buffer lines; /* those before the cases, and then those after */
    size_t start_size;
    bool failed; /* to gather or deliver, as opposed to a failure of the input */
};

/* ---- Writing the cases, in parallel ---- */

/* The text of a unit holds, for each batch: this, a uint32_t for each case but the last that says
 * where it ends, the sums of each, their totals, the most that those were on the way, and the
 * cases. Each case has before it the empty line that stands between cases. */
struct written_batch {
    uint64_t first_case;
    size_t count;
    size_t size; /* of the cases; only a case that is alone can be too large for 32 bits */
};

static size_t size_of_sums(const struct cutter *cutter, size_t cases) {
    return (cases + 2) * cutter->sums_size;
}

/* For the `count` cases of the batch from `first` on. */
static bool append_sums(const struct cutter *cutter, const struct batch *batch, size_t first,
                        size_t count, struct buffer *text, spg_error *error) {
    const size_t size = cutter->sums_size;
    int128 sums[MAX_LIMITS];
    int128 totals[MAX_LIMITS];
    int128 peaks[MAX_LIMITS];
    if (size == 0)
        return true;
    memset(totals, 0, size);
    memset(peaks, 0, size);
    char *to = buffer_reserve(text, size_of_sums(cutter, count), error);
    if (to == NULL)
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct tokens tokens = batch_tokens(batch, first + i);
        memset(sums, 0, size);
        sums_add_case(sums, cutter->cut->limits, &cutter->problem->format, &tokens);
        for (size_t k = 0; k < size / sizeof *sums; k++) {
            if (__builtin_add_overflow(totals[k], sums[k], &totals[k]))
                peaks[k] = INTERVAL_HUGE;
            peaks[k] = MAX(peaks[k], totals[k]);
        }
        to = mempcpy(to, sums, size);
    }
    memcpy(mempcpy(to, totals, size), peaks, size);
    text->size += size_of_sums(cutter, count);
    return true;
}

static bool write_batch(void *context, const struct batch *batch, struct buffer *text,
                        spg_error *error) {
    const struct cutter *cutter = context;
    const struct format *format = &cutter->problem->format;
    const uint64_t first = MAX(batch->first_case, cutter->cut->first_case);
    const uint64_t last = MIN(batch->first_case + batch->count - 1, cutter->last_case);
    if (first > last)
        return true;
    struct written_batch header = {first, .count = last - first + 1};
    const size_t skipped = first - batch->first_case;
    const size_t start = text->size;
    uint32_t ends[COLUMN_CASES];
    const size_t ends_size = (header.count - 1) * sizeof *ends;
    if (buffer_reserve(text, sizeof header + ends_size, error) == NULL)
        return false;
    text->size += sizeof header + ends_size;
    bool fine = append_sums(cutter, batch, skipped, header.count, text, error);
    const size_t text_start = text->size;
    if (batch->first_column + skipped == 0 && format_can_write_columns(batch->columns)) {
        fine = fine && format_write_columns(batch->columns, header.count, text, ends, error);
    } else {
        for (size_t i = 0; fine && i < header.count;
             ends[i++] = (uint32_t)(text->size - text_start)) {
            const struct tokens tokens = batch_tokens(batch, skipped + i);
            fine = format_write_case(format, &tokens, false, text, error);
        }
    }
    if (!fine) {
        text->size = start; /* the batches before a failure are still delivered */
        return false;
    }
    header.size = text->size - text_start;
    memcpy(mempcpy(text->data + start, &header, sizeof header), ends, ends_size);
    return true;
}

/* ---- A piece as a stream: its count, its cases, its closing line ---- */

static struct format format_of_pieces(const struct cutter *cutter) {
    struct format format = cutter->problem->format;
    format.layout =
        cutter->cut->layout != SPG_LAYOUT_DETECT ? cutter->cut->layout : cutter->totals->layout;
    return format;
}

static bool write_outer_lines(struct cutter *cutter, uint64_t cases, spg_error *error) {
    const struct format format = format_of_pieces(cutter);
    cutter->lines.size = 0;
    bool fine = format_write_start(&format, cases, &cutter->lines, error);
    cutter->start_size = cutter->lines.size;
    return fine && format_write_end(&format, &cutter->lines, error);
}

static bool deliver_piece(struct cutter *cutter, spg_error *error) {
    struct cut_piece piece = cutter->piece;
    const struct buffer *lines = &cutter->lines;
    struct spool *body = &cutter->body;
    if (!write_outer_lines(cutter, piece.cases, error))
        return false;
    const size_t start = sizeof COUNT_ROOM - cutter->start_size;
    if (!spool_overwrite(body, start, lines->data, cutter->start_size, error) ||
        (lines->size > cutter->start_size && !spool_write(body, lines->data + cutter->start_size,
                                                          lines->size - cutter->start_size, error)))
        return false;
    piece.size = body->size - start;
    piece.text = spool_read(body, start, piece.size, error);
    bool ok = piece.text != NULL && cutter->cut->deliver(cutter->cut->context, &piece, error);
    spool_clear(&cutter->body);
    memset(cutter->sums, 0, cutter->sums_size);
    cutter->piece = (struct cut_piece){.first_case = piece.first_case + piece.cases};
    return ok;
}

/* ---- Gathering ---- */

/* Sets *fits to whether the piece can take so many more cases, with that text and those sums. */
static bool try_cases(struct cutter *cutter, size_t count, size_t size, const int128 *sums,
                      bool *fits, spg_error *error) {
    const struct cut *cut = cutter->cut;
    /* With a second case, a first tree's 1 would be misread as a case count. */
    *fits = count <= cutter->most_cases - MIN(cutter->piece.cases, cutter->most_cases) &&
            (!cutter->piece.looks_counted || cut->last_case != 0) &&
            (cutter->sums_size == 0 || sums_fit_together(cutter->sums, sums, cut->limits));
    if (!*fits || cut->max_bytes == 0)
        return true;
    if (!write_outer_lines(cutter, cutter->piece.cases + count, error))
        return false;
    *fits = cutter->lines.size + cutter->body.size - sizeof COUNT_ROOM + size <= cut->max_bytes;
    return true;
}

static bool add_case(struct cutter *cutter, const char *text, size_t size, const char *its_sums,
                     spg_error *error) {
    const struct problem *problem = cutter->problem;
    const size_t sum_count = cutter->sums_size / sizeof(int128);
    int128 *sums = memcpy(cutter->sums + sum_count, its_sums, cutter->sums_size);
    bool fits = true;
    if (cutter->piece.cases > 0 && (!try_cases(cutter, 1, size, sums, &fits, error) ||
                                    (!fits && !deliver_piece(cutter, error))))
        return false;
    const size_t gap = cutter->piece.cases == 0 && problem->format.blank_lines == BLANK_BETWEEN;
    if (cutter->piece.cases++ == 0)
        cutter->piece.looks_counted = problem->format.layout == SPG_LAYOUT_DETECT &&
                                      cutter->totals->layout == SPG_LAYOUT_BARE &&
                                      problem->shape == SPG_TREE && size - gap == strlen("1\n");
    for (size_t i = 0; i < sum_count; i++)
        cutter->sums[i] += sums[i];
    return (cutter->piece.cases > 1 ||
            spool_write(&cutter->body, COUNT_ROOM, sizeof COUNT_ROOM, error)) &&
           spool_write(&cutter->body, text + gap, size - gap, error);
}

/* Most batches lie in the middle of a piece, and are taken whole. */
static bool add_batch(struct cutter *cutter, struct written_batch header, const char *ends,
                      spg_error *error) {
    const size_t count = header.count;
    const char *sums = ends + (count - 1) * sizeof(uint32_t);
    const size_t size = cutter->sums_size;
    const size_t sum_count = size / sizeof(int128);
    const char *text = sums + size_of_sums(cutter, count);
    int128 *own = memcpy(cutter->sums + sum_count, text - size, size);
    bool fits = false;
    if (cutter->piece.cases > 0 && !try_cases(cutter, count, header.size, own, &fits, error))
        return false;
    if (fits) {
        memcpy(own, text - 2 * size, size);
        for (size_t i = 0; i < sum_count; i++)
            cutter->sums[i] += own[i];
        cutter->piece.cases += count;
        return spool_write(&cutter->body, text, header.size, error);
    }
    uint32_t end = 0;
    for (size_t i = 0, start = 0; i < count; i++, start = end) {
        if (i + 1 < count)
            memcpy(&end, ends + i * sizeof end, sizeof end);
        if (!add_case(cutter, text + start, (i + 1 < count ? end : header.size) - start,
                      sums + i * size, error))
            return false;
    }
    return true;
}

static bool take_batches(void *context, struct buffer *text, spg_error *error) {
    struct cutter *cutter = context;
    for (size_t at = 0; at < text->size;) {
        struct written_batch header; /* nothing in the text is aligned */
        memcpy(&header, text->data + at, sizeof header);
        cutter->failed = !add_batch(cutter, header, text->data + at + sizeof header, error);
        if (cutter->failed)
            return false;
        if (header.first_case + header.count > cutter->last_case)
            return error_set(error, SPG_CANCELLED, "no more cases are wanted");
        at += sizeof header + (header.count - 1) * sizeof(uint32_t) +
              size_of_sums(cutter, header.count) + header.size;
    }
    return true;
}

static bool can_cut(const struct problem *problem, spg_error *error) {
    const struct format *format = &problem->format;
    if (format->step_count == 0)
        return error_set(error, SPG_BAD_REQUEST,
                         "cannot find the cases of an unknown format; describe one with --input");
    for (const struct step *step = format->steps; step < format->steps + format->step_count; step++)
        if ((step->count.fields | step->size.fields) & field_bit(format->count_field))
            return error_set(error, SPG_BAD_REQUEST,
                             "cannot move cases whose length depends on the count of cases");
    return true;
}

bool cut_input(struct worker *worker, const struct run *run, const struct cut *cut,
               struct stream *input, const char *name, struct run_totals *totals,
               spg_error *error) {
    struct cutter cutter = {.cut = cut,
                            .problem = run->problem,
                            .totals = totals,
                            .most_cases = cut->max_cases != 0 ? cut->max_cases : UINT64_MAX,
                            .last_case = cut->last_case != 0 ? cut->last_case : UINT64_MAX,
                            .sums_size = sums_count(cut->limits) * sizeof(int128),
                            .piece = {.first_case = MAX(cut->first_case, 1)},
                            .body = {.memory_limit = PIECE_MEMORY}};
    if (cut->limits != NULL)
        cutter.most_cases =
            MIN(cutter.most_cases, limits_most_cases(cut->limits, &run->problem->format));
    *totals = (struct run_totals){0};
    if (!can_cut(run->problem, error) ||
        ((cutter.sums = calloc(2, cutter.sums_size + 1)) == NULL && !error_no_memory(error))) {
        stream_close(input);
        return false;
    }
    struct run cutting = *run;
    cutting.detail = DETAIL_CASES;
    cutting.wants_tokens = cutting.wants_line_ends = true;
    cutting.emit = write_batch;
    cutting.deliver = take_batches;
    cutting.emit_context = &cutter;
    cutting.output = NULL;
    bool ran = run_input(worker, &cutting, input, name, totals, error);
    spg_error late;
    bool ok = !cutter.failed;
    if (ok && cutter.piece.cases > 0 && !(ok = deliver_piece(&cutter, &late)))
        *error = late;
    ok = ok && (ran || cutter.piece.first_case > cutter.last_case);
    spool_free(&cutter.body);
    buffer_free(&cutter.lines);
    free(cutter.sums);
    return ok;
}
