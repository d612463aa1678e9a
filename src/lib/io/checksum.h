/* What gzip and zip record about the bytes that they hold. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Start with zeros. */
struct checksum {
    uint64_t size;
    uint32_t crc; /* CRC-32 */
};

/* The command links checksum_isal.c, whose CRC uses vector instructions. The library links
 * checksum_zlib.c, since it must link statically, and Debian has no static ISA-L. */
void checksum_add(struct checksum *checksum, const char *data, size_t size);
