/* xz, of any number of streams, with every checksum verified. The blocks that `xz -T` writes are
 * decoded in parallel, on threads of liblzma's own. */
#include <lzma.h>
#include <stdlib.h>

#include "io/decoders.h"

/* Enough for a block of `xz -9 -T`. Larger blocks are decoded one by one, as they are read. */
#define MEMORY_PER_THREAD (300 * MIB)

struct xz_reader {
    struct stream *below;
    lzma_stream decoder;
    bool ended;
};

static bool describe_failure(lzma_ret result, spg_error *error) {
    if (result == LZMA_MEM_ERROR)
        return error_no_memory(error);
    return error_set(error, SPG_BAD_INPUT, "the xz data is damaged%s",
                     result == LZMA_OPTIONS_ERROR ? ", or uses an unknown filter" : "");
}

static size_t read_some(void *context, char *to, size_t size, spg_error *error) {
    struct xz_reader *xz = context;
    lzma_stream *decoder = &xz->decoder;
    decoder->next_out = (uint8_t *)to;
    decoder->avail_out = size;
    lzma_ret result = xz->ended ? LZMA_STREAM_END : LZMA_OK;
    while (result == LZMA_OK && decoder->avail_out == size) {
        const size_t at_hand = stream_peek(xz->below, 1);
        decoder->next_in = (const uint8_t *)xz->below->next;
        decoder->avail_in = at_hand;
        result = lzma_code(decoder, at_hand > 0 ? LZMA_RUN : LZMA_FINISH);
        stream_skip(xz->below, at_hand - decoder->avail_in);
        stream_release(xz->below, xz->below->next);
    }
    xz->ended = result == LZMA_STREAM_END;
    if (xz->ended || result == LZMA_BUF_ERROR)
        decoder_ran_out(xz->below, !xz->ended, "xz", error);
    else if (result != LZMA_OK)
        describe_failure(result, error);
    return size - decoder->avail_out;
}

static void close_reader(void *context) {
    struct xz_reader *xz = context;
    lzma_end(&xz->decoder);
    free(xz);
}

bool xz_reader_open(struct reader *reader, struct stream *below, unsigned threads,
                    spg_error *error) {
    struct xz_reader *xz = allocate_zeroed(1, sizeof *xz, error);
    if (xz == NULL)
        return false;
    const lzma_mt options = {.flags = LZMA_CONCATENATED,
                             .threads = threads,
                             .memlimit_threading = threads > 1 ? threads * MEMORY_PER_THREAD : 0,
                             .memlimit_stop = UINT64_MAX};
    const lzma_ret result = lzma_stream_decoder_mt(&xz->decoder, &options);
    if (result != LZMA_OK) {
        close_reader(xz);
        return describe_failure(result, error);
    }
    xz->below = below;
    *reader = (struct reader){.read = read_some, .close = close_reader, .context = xz};
    return true;
}
