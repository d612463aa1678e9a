#include "io/chunks.h"

#include <string.h>

#include "scan/scan.h"

enum { CTRL_Z = 0x1a };

struct chunk chunk_at_end(const char *text, size_t size, const spg_error *error) {
    struct chunk chunk = {.text = text, .size = size, .last = true, .error = error};
    if (error != NULL) { /* the final token may be only the start of one */
        while (chunk.size > 0 && scan_is_printable(text[chunk.size - 1]))
            chunk.size--;
    } else if (size > 0 && text[size - 1] == CTRL_Z) {
        chunk.ends_in_ctrl_z = true;
        chunk.size--;
    }
    return chunk;
}

/* ---- Finding the cut ---- */

/* A word may be a million letters, and only one thread at a time takes a chunk. The inner loop has
 * no exit, so that it becomes vector code. */
static size_t skip_token(const char *text, size_t at, size_t stop) {
    enum { BLOCK = 64 };
    for (; at + BLOCK <= stop; at += BLOCK) {
        signed char least = INT8_MAX;
        for (size_t i = 0; i < BLOCK; i++)
            least = (signed char)MIN(least, (signed char)text[at + i]);
        if (least <= ' ')
            break;
    }
    while (at < stop && scan_is_printable(text[at]))
        at++;
    return at;
}

static size_t skip_blanks(const char *text, size_t at, size_t stop) {
    while (at < stop && scan_is_blank(text[at]))
        at++;
    return at;
}

/* Returns false if the `size` bytes do not suffice to decide. A token that is too long or has a
 * stray byte is cut off just past the fault, where the scanner is sure to refuse it. */
static bool find_cut(struct chunker *chunker, const char *text, size_t size, struct chunk *chunk) {
    const size_t longest_token = chunker->has_words ? SCAN_LONGEST_WORD + 1 : CHUNK_OVERRUN;
    const size_t longest_gap = chunker->keeps_gaps ? CHUNK_LONGEST_GAP : CHUNK_OVERRUN;
    size -= size > 0 && text[size - 1] == CTRL_Z; /* it may end the input, and start no chunk */
    size_t at = chunker->size - 1;
    size_t cut = 0;
    for (unsigned token = 0; at < size; token++) {
        size_t token_end = skip_token(text, at, MIN(size, at + longest_token));
        bool is_bad = token_end < size && !scan_is_blank(text[token_end]);
        at = is_bad ? token_end + CHUNK_OVERRUN
                    : skip_blanks(text, token_end, MIN(size, token_end + longest_gap));
        if (at >= size)
            break;
        if (!is_bad && chunker->keeps_gaps && scan_is_blank(text[at])) {
            error_set(&chunker->error, SPG_BAD_INPUT,
                      "found over %d MiB of white space in a row, expected less",
                      CHUNK_LONGEST_GAP >> 20);
            *chunk = chunk_at_end(text, at, &chunker->error);
            return true;
        }
        cut = token == 0 ? at : cut;
        if (is_bad || token == chunker->lookahead) {
            *chunk = (struct chunk){.text = text, .size = cut, .lookahead_size = at - cut};
            return true;
        }
    }
    return false;
}

/* Cuts after the last whole token, if there is one that may end a chunk. */
static bool find_early_cut(const struct chunker *chunker, const char *text, size_t size,
                           struct chunk *chunk) {
    while (size > 0 && !scan_is_blank(text[size - 1]))
        size--;
    size_t end = size;
    while (end > 0 && scan_is_blank(text[end - 1]))
        end--;
    size_t start = end;
    while (start > 0 && !scan_is_blank(text[start - 1]))
        start--;
    *chunk = (struct chunk){.text = text, .size = size, .stalled = true};
    return start < end && chunker->may_end_early(chunker->context, text + start, text + end);
}

/* ---- Taking the text ---- */

static struct chunk next_in_place(struct chunker *chunker) {
    struct stream *stream = chunker->stream;
    size_t size = (size_t)(stream->end - stream->next);
    struct chunk chunk;
    if (find_cut(chunker, stream->next, size, &chunk)) {
        stream_skip(stream, chunk.size);
        return chunk;
    }
    chunk = chunk_at_end(stream->next, size, stream_error(stream));
    stream->next = stream->end;
    return chunk;
}

enum filling { FILLED, STREAM_ENDED, CUT_EARLY };

static enum filling fill(struct chunker *chunker, char *text, size_t *size, size_t wanted,
                         struct chunk *chunk) {
    struct stream *stream = chunker->stream;
    while (*size < wanted) {
        if (chunker->may_end_early != NULL && stream->next == stream->end &&
            stream_is_stalled(stream) && find_early_cut(chunker, text, *size, chunk))
            return CUT_EARLY;
        size_t got = stream_read_some(stream, text + *size, wanted - *size);
        if (got == 0)
            return STREAM_ENDED;
        *size += got;
    }
    return FILLED;
}

/* What is read past the cut is carried over to the next chunk. */
static struct chunk next_copy(struct chunker *chunker, struct region *room) {
    struct buffer *carry = &chunker->carry;
    size_t size = 0;
    struct chunk chunk;
    for (size_t extra = CHUNK_OVERRUN;; extra *= 2) {
        size_t wanted = MAX(chunker->size + extra, carry->size);
        char *text = region_grow(room, wanted, size, &chunker->error);
        if (text == NULL)
            return chunk_at_end("", 0, &chunker->error);
        if (carry->size > 0)
            memcpy(text, carry->data, size = carry->size);
        carry->size = 0;
        enum filling filling = fill(chunker, text, &size, wanted, &chunk);
        if (filling == CUT_EARLY || find_cut(chunker, text, size, &chunk))
            break;
        if (filling == STREAM_ENDED)
            return chunk_at_end(text, size, stream_error(chunker->stream));
    }
    if (!buffer_append(carry, chunk.text + chunk.size, size - chunk.size, &chunker->error))
        return chunk_at_end(chunk.text, chunk.size, &chunker->error);
    return chunk;
}

struct chunk chunker_next(struct chunker *chunker, struct region *room) {
    return chunker->in_place ? next_in_place(chunker) : next_copy(chunker, room);
}

void chunker_free(struct chunker *chunker) {
    buffer_free(&chunker->carry);
}
