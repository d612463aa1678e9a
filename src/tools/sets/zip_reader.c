#include "sets/zip_reader.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "io/checksum.h"
#include "io/decoders.h"
#include "io/infile.h"
#include "io/inflate.h"
#include "sets/zip_format.h"

/* The end record is followed by a comment of up to 64 KiB, and perhaps by padding. */
enum { LONGEST_TAIL = 128 * 1024, DOS_FOLDER = 0x10 };

struct zip {
    int descriptor;
    struct source source;
    struct extent directory;
    uint64_t count;      /* of its entries, as the end record has it */
    uint64_t unclaimed;  /* bytes before the directory that no member has claimed yet */
    struct buffer bytes; /* the latest that were read by offset */
    struct buffer name;
    struct buffer link;
};

/* A header of the directory. */
struct central {
    const char *header;
    unsigned flags;
    unsigned method;
    const char *name;
    size_t name_size;
    uint64_t local_offset;
    struct cursor_entry entry;
};

static uint64_t get(const char *bytes, size_t width) {
    uint64_t value = 0;
    for (size_t i = width; i-- > 0;)
        value = value << 8 | (unsigned char)bytes[i];
    return value;
}

static bool has_signature(const char *bytes, const char *signature) {
    return memcmp(bytes, signature, ZIP_SIGNATURE_SIZE) == 0;
}

static bool damaged(const char *cause, spg_error *error) {
    return error_set(error, SPG_BAD_INPUT, "damaged archive: %s", cause);
}

static bool read_at(struct zip *zip, uint64_t offset, size_t size, spg_error *error) {
    zip->bytes.size = 0;
    char *to = buffer_reserve(&zip->bytes, size, error);
    while (to != NULL && zip->bytes.size < size) {
        size_t done = zip->bytes.size;
        ssize_t got = TEMP_FAILURE_RETRY(
            pread(zip->descriptor, to + done, size - done, (off_t)(offset + done)));
        if (got <= 0)
            return got < 0 ? error_system(error, errno, "cannot read")
                           : damaged("it is truncated", error);
        zip->bytes.size += (size_t)got;
    }
    return to != NULL;
}

/* ---- Finding the directory ---- */

/* Reads the end record at `at` in the tail, which starts at `base` in the file. A comment or a
 * stored zip may hold the signature too, so the directory must end just where the record starts. */
static bool try_end(struct zip *zip, size_t at, uint64_t base) {
    const size_t wide_size = ZIP_END_64_SIZE + ZIP_LOCATOR_64_SIZE;
    const char *end = zip->bytes.data + at;
    if (!has_signature(end, ZIP_END))
        return false;
    zip->count = get(end + 10, 2);
    zip->directory = (struct extent){.offset = get(end + 16, 4), .size = get(end + 12, 4)};
    if (at >= wide_size && has_signature(end - ZIP_LOCATOR_64_SIZE, ZIP_LOCATOR_64) &&
        has_signature(end - wide_size, ZIP_END_64)) {
        at -= wide_size;
        end -= wide_size;
        zip->count = get(end + 32, 8);
        zip->directory = (struct extent){.offset = get(end + 48, 8), .size = get(end + 40, 8)};
    }
    return zip->directory.offset <= base + at &&
           zip->directory.size == base + at - zip->directory.offset;
}

/* Leaves *found false if the file has no end record that fits it. */
static bool find_directory(struct zip *zip, uint64_t file_size, bool *found, spg_error *error) {
    size_t size = MIN(file_size, LONGEST_TAIL);
    if (size < ZIP_END_SIZE || !read_at(zip, file_size - size, size, error))
        return size < ZIP_END_SIZE;
    size_t end = size;
    while (end >= ZIP_END_SIZE && !(*found = try_end(zip, end - ZIP_END_SIZE, file_size - size)))
        end--;
    if (!*found)
        return true;
    const char *record = zip->bytes.data + end - ZIP_END_SIZE;
    size_t after = MIN(end + get(record + 20, 2), size); /* the comment's end */
    return memmem(zip->bytes.data + after, size - after, ZIP_END, ZIP_SIGNATURE_SIZE) == NULL ||
           damaged("another zip follows its end", error);
}

/* The end record of a split zip has the number of its part, which is not the first. */
static bool is_last_part(const struct zip *zip) {
    if (zip->bytes.size < ZIP_END_SIZE)
        return false;
    const char *record = zip->bytes.data + zip->bytes.size - ZIP_END_SIZE;
    return has_signature(record, ZIP_END) && get(record + 4, 2) != 0;
}

/* ---- One entry ---- */

static void read_wide_numbers(struct central *central, const char *field, size_t size) {
    uint64_t *const numbers[] = {&central->entry.size, &central->entry.location.packed_size,
                                 &central->local_offset};
    for (size_t i = 0, at = 0; i < COUNT_OF(numbers) && at + 8 <= size; i++) {
        if (*numbers[i] == ZIP_WIDE) {
            *numbers[i] = get(field + at, 8);
            at += 8;
        }
    }
}

/* An extra field may repeat a legacy name in UTF-8. Its CRC of that name shows it is current. */
static bool is_utf8_name(const struct central *central, const char *field, size_t size) {
    struct checksum legacy = {0};
    checksum_add(&legacy, central->name, central->name_size);
    return size > 5 && field[0] == 1 && get(field + 1, 4) == legacy.crc;
}

/* Reads the extra fields, and sets zip->name. */
static bool read_name(struct zip *zip, struct central *central, spg_error *error) {
    const char *name = central->name;
    size_t name_size = central->name_size;
    const char *field = name + name_size;
    for (size_t left = get(central->header + 30, 2); left >= 4;) {
        size_t size = MIN(get(field + 2, 2), left - 4);
        if (get(field, 2) == ZIP_EXTRA_64) {
            read_wide_numbers(central, field + 4, size);
        } else if (get(field, 2) == ZIP_EXTRA_UTF8_NAME && is_utf8_name(central, field + 4, size)) {
            name = field + 9;
            name_size = size - 5;
        }
        field += 4 + size;
        left -= 4 + size;
    }
    zip->name.size = 0;
    if (name_size == 0 || memchr(name, '\0', name_size) != NULL)
        return damaged("a name cannot be read", error);
    if (!buffer_printf(&zip->name, error, "%.*s", (int)name_size, name))
        return false;
    /* Windows tools part folders by backslashes. In GBK or Shift JIS that byte may end a letter. */
    char *text = zip->name.data;
    bool utf8 = (central->flags & ZIP_FLAG_UTF8) != 0 || name != central->name;
    if (central->header[5] == ZIP_HOST_DOS && strchr(text, '/') == NULL)
        for (size_t i = 1; i < name_size; i++)
            if (text[i] == '\\' && (utf8 || (text[i - 1] & 0x80) == 0))
                text[i] = '/';
    central->entry.name = text;
    return true;
}

/* Compares the local header with the directory, and finds where the data starts. */
static bool check_local(struct zip *zip, struct central *central, spg_error *error) {
    struct cursor_entry *entry = &central->entry;
    if (central->local_offset >= zip->directory.offset)
        return damaged("a member lies outside it", error);
    if (!read_at(zip, central->local_offset, ZIP_LOCAL_SIZE + central->name_size, error))
        return false;
    const char *local = zip->bytes.data;
    uint64_t packed_size = get(local + 18, 4);
    uint64_t size = get(local + 22, 4);
    bool sizes_agree = (get(local + 6, 2) & ZIP_FLAG_SIZES_FOLLOW) != 0 ||
                       (get(local + 14, 4) == entry->location.crc &&
                        (packed_size == ZIP_WIDE || packed_size == entry->location.packed_size) &&
                        (size == ZIP_WIDE || size == entry->size));
    if (!has_signature(local, ZIP_LOCAL) || get(local + 8, 2) != central->method || !sizes_agree ||
        get(local + 26, 2) != central->name_size ||
        memcmp(local + ZIP_LOCAL_SIZE, central->name, central->name_size) != 0)
        return error_set(error, SPG_BAD_INPUT, "damaged archive: the two headers of '%s' disagree",
                         entry->name);
    uint64_t header_size = ZIP_LOCAL_SIZE + central->name_size + get(local + 28, 2);
    entry->location.offset = central->local_offset + header_size;
    /* Members that share their bytes are how a small zip unpacks to terabytes. */
    if (entry->location.packed_size > zip->unclaimed ||
        header_size > zip->unclaimed - entry->location.packed_size ||
        entry->location.offset + entry->location.packed_size > zip->directory.offset)
        return damaged("its members overlap", error);
    zip->unclaimed -= header_size + entry->location.packed_size;
    return true;
}

static bool check_not_encrypted(const struct central *central, spg_error *error) {
    return (central->flags & ZIP_FLAG_ENCRYPTED) == 0 ||
           error_set(error, SPG_BAD_INPUT,
                     "'%s' is encrypted; unpack the zip with '7z x', and name the folder",
                     central->entry.name);
}

static enum storage storage_of(const struct central *central) {
    const bool has_data = central->entry.location.packed_size > 0;
    if (central->method == ZIP_DEFLATED && has_data)
        return STORAGE_DEFLATED;
    if (central->method == ZIP_DEFLATE64 && has_data)
        return STORAGE_DEFLATED_64;
    return central->method == ZIP_STORED || central->entry.size == 0 ? STORAGE_ZIP : STORAGE_SOLID;
}

/* A link's target is its content. */
static bool read_link(struct zip *zip, struct cursor_entry *entry, spg_error *error) {
    if (entry->size >= PATH_MAX || entry->location.storage == STORAGE_SOLID)
        return damaged("a link cannot be read", error);
    const struct member member = {
        .size = entry->size, .source = &zip->source, .location = entry->location};
    zip->link.size = 0;
    bool ok = stream_copy(zip_open_member(&member, NULL, error), NULL, sink_to_buffer(&zip->link),
                          error) &&
              buffer_append(&zip->link, "", 1, error);
    entry->link = zip->link.data;
    return ok;
}

/* Fills in *entry, which has only its position so far. */
static bool read_entry(struct zip *zip, const char *header, struct cursor_entry *entry,
                       spg_error *error) {
    struct central central = {.header = header,
                              .flags = (unsigned)get(header + 8, 2),
                              .method = (unsigned)get(header + 10, 2),
                              .name = header + ZIP_CENTRAL_SIZE,
                              .name_size = get(header + 28, 2),
                              .local_offset = get(header + 42, 4),
                              .entry = {.location.crc = (uint32_t)get(header + 16, 4),
                                        .location.packed_size = get(header + 20, 4),
                                        .location.position = entry->location.position,
                                        .size = get(header + 24, 4)}};
    if (!read_name(zip, &central, error) || !check_local(zip, &central, error) ||
        !check_not_encrypted(&central, error))
        return false;
    *entry = central.entry;
    bool has_mode = header[5] == ZIP_HOST_UNIX || header[5] == ZIP_HOST_MAC;
    mode_t mode = has_mode ? (mode_t)get(header + 40, 2) : 0;
    /* No checksum covers the attributes, so they do not make a folder of what has content. */
    bool folder = zip->name.data[zip->name.size - 1] == '/' ||
                  (entry->size == 0 && (S_ISDIR(mode) || (header[38] & DOS_FOLDER) != 0));
    entry->kind = folder ? ENTRY_FOLDER : S_ISLNK(mode) ? ENTRY_SYMLINK : ENTRY_FILE;
    entry->executable = (mode & S_IXUSR) != 0;
    entry->location.storage = storage_of(&central);
    return entry->kind != ENTRY_SYMLINK || read_link(zip, entry, error);
}

/* ---- The directory ---- */

/* Brings the next header to hand, and returns its whole size; or 0 if it is not one. */
static size_t peek_header(struct stream *directory) {
    if (stream_peek(directory, ZIP_CENTRAL_SIZE) < ZIP_CENTRAL_SIZE ||
        !has_signature(directory->next, ZIP_CENTRAL))
        return 0;
    const char *sizes = directory->next + 28; /* of the name, the extra fields and the comment */
    size_t size = ZIP_CENTRAL_SIZE + get(sizes, 2) + get(sizes + 2, 2) + get(sizes + 4, 2);
    return stream_peek(directory, size) >= size ? size : 0;
}

static bool list_entries(struct zip *zip, struct zip_listing listing, spg_error *error) {
    struct stream *directory = infile_borrow_range(zip->descriptor, zip->directory, error);
    bool ok = directory != NULL;
    uint64_t count = 0;
    zip->unclaimed = zip->directory.offset;
    for (size_t size; ok && (size = peek_header(directory)) > 0; count++) {
        struct cursor_entry entry = {.location.position = count};
        ok = read_entry(zip, directory->next, &entry, error) &&
             listing.add(listing.context, &entry, error);
        stream_skip(directory, size);
    }
    ok = ok && stream_check(directory, error);
    /* Old tools let a count past 65535 wrap around. */
    if (ok &&
        (stream_peek(directory, 1) > 0 || (count != zip->count && (uint16_t)count != zip->count)))
        ok = damaged("its directory cannot be read", error);
    stream_close(directory);
    return ok;
}

static bool list_file(struct zip *zip, struct zip_listing listing, bool *is_zip, spg_error *error) {
    struct stat status;
    if (zip->descriptor < 0 || fstat(zip->descriptor, &status) != 0)
        return error_system(error, errno, "cannot open");
    if (!find_directory(zip, (uint64_t)status.st_size, is_zip, error))
        return false;
    if (is_last_part(zip))
        return error_set(error, SPG_BAD_INPUT,
                         "a split zip is not read; join its parts with 'zip -s 0 --out'");
    if (*is_zip)
        return list_entries(zip, listing, error);
    if (status.st_size < ZIP_SIGNATURE_SIZE)
        return true;
    return read_at(zip, 0, ZIP_SIGNATURE_SIZE, error) &&
           (!has_signature(zip->bytes.data, ZIP_LOCAL) ||
            damaged("it is truncated, or its directory cannot be found", error));
}

bool zip_list(const char *path, struct zip_listing listing, bool *is_zip, spg_error *error) {
    struct zip zip = {.descriptor = open(path, O_RDONLY | O_CLOEXEC),
                      .source = {.kind = SOURCE_ARCHIVE, .path = path}};
    *is_zip = false;
    bool ok = list_file(&zip, listing, is_zip, error);
    if (zip.descriptor >= 0)
        (void)close(zip.descriptor);
    buffer_free(&zip.bytes);
    buffer_free(&zip.name);
    buffer_free(&zip.link);
    return ok || error_add_place(error, path);
}

/* ---- One member ---- */

struct member_reader {
    struct bit_reader packed;
    struct inflater *inflater; /* NULL if the member is not deflated */
    struct checksum expected;
    struct checksum found;
    bool ended;
    const char *path;
    spg_error *damage; /* may be NULL */
};

static size_t read_unchecked(struct member_reader *reader, char *to, size_t size,
                             spg_error *error) {
    if (reader->inflater != NULL)
        return inflater_read(reader->inflater, to, size, error);
    size_t got = stream_read(reader->packed.stream, to, size);
    return got > 0 ? got : decoder_ran_out(reader->packed.stream, false, "zip", error);
}

static size_t read_member(void *context, char *to, size_t size, spg_error *error) {
    struct member_reader *reader = context;
    size_t got = read_unchecked(reader, to, size, error);
    checksum_add(&reader->found, to, got);
    bool too_long = reader->found.size > reader->expected.size;
    bool differs =
        reader->found.size != reader->expected.size || reader->found.crc != reader->expected.crc;
    if (error->status == SPG_OK && (too_long || (got == 0 && differs)))
        error_set(error, SPG_BAD_INPUT,
                  "damaged archive: this member has a wrong checksum or size");
    reader->ended = got == 0 || error->status != SPG_OK;
    if (error->status != SPG_OK && reader->damage != NULL) {
        *reader->damage = *error;
        error_add_place(reader->damage, reader->path);
    }
    return got;
}

/* Damage can first show as a bad number. Only the checksum, at the end, tells the two apart. */
static void close_member(void *context) {
    struct member_reader *reader = context;
    char block[16 * KIB];
    spg_error error = {0};
    while (reader->damage != NULL && !reader->ended)
        read_member(reader, block, sizeof block, &error);
    inflater_free(reader->inflater);
    stream_close(reader->packed.stream);
    free(reader);
}

static bool start_inflating(struct member_reader *reader, enum storage storage, spg_error *error) {
    assert(storage == STORAGE_DEFLATED || storage == STORAGE_DEFLATED_64);
    const enum deflate_kind kind = storage == STORAGE_DEFLATED ? DEFLATE_PLAIN : DEFLATE_64;
    reader->inflater = inflater_create(&reader->packed, kind, "deflate", error);
    return reader->inflater != NULL;
}

struct stream *zip_open_member(const struct member *member, spg_error *damage, spg_error *error) {
    const enum storage storage = member->location.storage;
    struct member_reader *reader = allocate_zeroed(1, sizeof *reader, error);
    if (reader == NULL)
        return NULL;
    struct extent range = {member->location.offset, member->location.packed_size};
    *reader = (struct member_reader){.packed.stream =
                                         infile_open_range(member->source->path, range, error),
                                     .expected = {member->size, member->location.crc},
                                     .path = member->path};
    if (reader->packed.stream == NULL ||
        (storage != STORAGE_ZIP && !start_inflating(reader, storage, error))) {
        close_member(reader);
        return NULL;
    }
    reader->damage = damage;
    return stream_from_reader(
        (struct reader){.read = read_member, .close = close_member, .context = reader},
        member->size, error);
}
