/* UTF-16 to UTF-8, by iconv. */
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "io/decoders.h"

enum { LONGEST_CHARACTER = 4 };

struct utf16_reader {
    struct stream *below;
    iconv_t converter;
    /* iconv writes only whole characters, and a read may ask for a single byte. */
    char converted[1 << 14];
    size_t delivered;
    size_t size;
};

static void convert_more(struct utf16_reader *utf16, spg_error *error) {
    size_t at_hand = stream_peek(utf16->below, LONGEST_CHARACTER);
    size_t offered = MIN(at_hand, sizeof utf16->converted);
    size_t left = offered;
    char *from = without_const(utf16->below->next);
    char *to = utf16->converted;
    size_t room = sizeof utf16->converted;
    bool invalid = iconv(utf16->converter, &from, &left, &to, &room) == SIZE_MAX && errno == EILSEQ;
    stream_skip(utf16->below, offered - left);
    stream_release(utf16->below, utf16->below->next);
    utf16->delivered = 0;
    utf16->size = sizeof utf16->converted - room;
    if (utf16->size == 0 && invalid)
        error_set(error, SPG_BAD_INPUT, "the UTF-16 text is damaged");
    else if (utf16->size == 0)
        decoder_ran_out(utf16->below, left > 0, "UTF-16", error);
}

static size_t read_some(void *context, char *to, size_t size, spg_error *error) {
    struct utf16_reader *utf16 = context;
    if (utf16->delivered == utf16->size)
        convert_more(utf16, error);
    size_t got = MIN(size, utf16->size - utf16->delivered);
    memcpy(to, utf16->converted + utf16->delivered, got);
    utf16->delivered += got;
    return got;
}

static void close_reader(void *context) {
    struct utf16_reader *utf16 = context;
    (void)iconv_close(utf16->converter);
    free(utf16);
}

bool utf16_reader_open(struct reader *reader, struct stream *below, const char *encoding,
                       spg_error *error) {
    struct utf16_reader *utf16 = allocate_zeroed(1, sizeof *utf16, error);
    if (utf16 == NULL)
        return false;
    utf16->below = below;
    utf16->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)utf16->converter == -1) {
        error_system(error, errno, "cannot convert %s", encoding);
        free(utf16);
        return false;
    }
    *reader = (struct reader){.read = read_some, .close = close_reader, .context = utf16};
    return true;
}
