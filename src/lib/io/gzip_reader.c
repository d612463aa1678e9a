/* gzip (RFC 1952), of one member or several, with every checksum verified. */
#include <stdlib.h>

#include "io/checksum.h"
#include "io/decoders.h"
#include "io/inflate.h"

enum {
    HAS_HEADER_CRC = 2,
    HAS_EXTRA = 4,
    HAS_NAME = 8,
    HAS_COMMENT = 16,
    RESERVED_FLAGS = 0xe0,
};

struct gzip_reader {
    struct bit_reader input;
    struct inflater *inflater;
    bool in_member;
    struct checksum found; /* of the header, and then of the text */
};

/* ---- Around the data ---- */

/* A number of up to four bytes, the lowest first. */
static uint32_t take_number(struct gzip_reader *gzip, size_t size) {
    char bytes[sizeof(uint32_t)] = {0};
    bit_reader_read(&gzip->input, bytes, size);
    checksum_add(&gzip->found, bytes, size);
    uint32_t number;
    memcpy(&number, bytes, sizeof number);
    return le32toh(number);
}

static void skip_bytes(struct gzip_reader *gzip, size_t count) {
    for (; count > 0; count--)
        take_number(gzip, 1);
}

static void skip_string(struct gzip_reader *gzip) {
    while (take_number(gzip, 1) != 0)
        continue;
}

static bool require(struct gzip_reader *gzip, bool holds, const char *damage, spg_error *error) {
    return (holds && !gzip->input.ran_out) || decoder_refuse(&gzip->input, "gzip", damage, error);
}

static bool read_header(struct gzip_reader *gzip, spg_error *error) {
    enum { METHOD_DEFLATE = 8 };
    gzip->found = (struct checksum){0};
    skip_bytes(gzip, 2); /* the magic number, which has been seen */
    const uint32_t method = take_number(gzip, 1);
    const uint32_t flags = take_number(gzip, 1);
    bool valid = method == METHOD_DEFLATE && (flags & RESERVED_FLAGS) == 0;
    skip_bytes(gzip, 6); /* a time, a level and a system */
    if (valid && (flags & HAS_EXTRA) != 0)
        skip_bytes(gzip, take_number(gzip, 2));
    if (valid && (flags & HAS_NAME) != 0)
        skip_string(gzip);
    if (valid && (flags & HAS_COMMENT) != 0)
        skip_string(gzip);
    const uint16_t crc = (uint16_t)gzip->found.crc;
    if (valid && (flags & HAS_HEADER_CRC) != 0)
        valid = take_number(gzip, 2) == crc;
    return require(gzip, valid, "incorrect header", error);
}

static bool read_trailer(struct gzip_reader *gzip, spg_error *error) {
    const struct checksum text = gzip->found;
    bit_reader_align(&gzip->input);
    const uint32_t crc = take_number(gzip, 4);
    const uint32_t size = take_number(gzip, 4);
    return require(gzip, crc == text.crc && size == (uint32_t)text.size, "incorrect checksum",
                   error);
}

/* After the last member only zeros may follow. A tar that is written to a pipe or a tape is padded
 * with them, even after its compression. */
static bool member_follows(struct gzip_reader *gzip, spg_error *error) {
    struct stream *below = gzip->input.stream;
    assert(gzip->input.count == 0); /* a trailer is longer than what a bit reader holds */
    if (stream_starts_with(below, "\x1f\x8b", 2))
        return true;
    for (size_t size; (size = stream_peek(below, 1)) > 0; stream_skip(below, size))
        if (below->next[0] != '\0' || memcmp(below->next, below->next + 1, size - 1) != 0)
            return decoder_refuse(&gzip->input, "gzip", "other bytes follow it", error);
    return decoder_ran_out(below, false, "gzip", error);
}

/* ---- The reader ---- */

static bool start_member(struct gzip_reader *gzip, spg_error *error) {
    if (!member_follows(gzip, error) || !read_header(gzip, error))
        return false;
    inflater_restart(gzip->inflater);
    gzip->found = (struct checksum){0};
    gzip->in_member = true;
    return true;
}

/* The trailer is read with the last of the text, so that a pipe which pauses after a member is seen
 * to be used up. */
static size_t read_some(void *context, char *to, size_t size, spg_error *error) {
    struct gzip_reader *gzip = context;
    size_t got = 0;
    while (got == 0 && error->status == SPG_OK && (gzip->in_member || start_member(gzip, error))) {
        got = inflater_read(gzip->inflater, to, size, error);
        checksum_add(&gzip->found, to, got);
        if (inflater_is_done(gzip->inflater) && read_trailer(gzip, error))
            gzip->in_member = false;
    }
    return got;
}

static void close_reader(void *context) {
    struct gzip_reader *gzip = context;
    inflater_free(gzip->inflater);
    free(gzip);
}

bool gzip_reader_open(struct reader *reader, struct stream *below, spg_error *error) {
    struct gzip_reader *gzip = allocate_zeroed(1, sizeof *gzip, error);
    if (gzip == NULL)
        return false;
    gzip->input.stream = below;
    gzip->inflater = inflater_create(&gzip->input, DEFLATE_PLAIN, "gzip", error);
    if (gzip->inflater == NULL) {
        free(gzip);
        return false;
    }
    *reader = (struct reader){.read = read_some, .close = close_reader, .context = gzip};
    return true;
}
