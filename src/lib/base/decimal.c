#include "base/decimal.h"

#include <stddef.h>

#include "base/table.h"

#define TRIPLE(i) (0x303030 | (i) / 100 | (i) / 10 % 10 << 8 | (i) % 10 << 16)
#define ZEROS(i) (((i) < 10) + ((i) < 100))
#define LEADING(i) (TRIPLE(i) >> 8 * ZEROS(i) | (3 - ZEROS(i)) << 24)
#define FROM(entry, i)                                                                             \
    TABLE_64(entry, i), TABLE_64(entry, (i) + 64), TABLE_64(entry, (i) + 128),                     \
        TABLE_64(entry, (i) + 192)
#define ALL(entry) FROM(entry, 0), FROM(entry, 256), FROM(entry, 512), FROM(entry, 768)

const uint32_t DECIMAL_TRIPLES[1024] = {ALL(TRIPLE)};
const uint32_t DECIMAL_LEADING[1024] = {ALL(LEADING)};

char *decimal_put_long(char *to, uint64_t value) {
    uint32_t groups[2];
    size_t count = 0;
    for (; value >= DECIMAL_BILLION; value /= DECIMAL_BILLION)
        groups[count++] = (uint32_t)(value % DECIMAL_BILLION);
    to = value < DECIMAL_MILLION ? decimal_put_small(to, (uint32_t)value)
                                 : decimal_put_medium(to, (uint32_t)value);
    while (count > 0) {
        uint32_t millions = groups[--count] / DECIMAL_MILLION;
        memcpy(to, &DECIMAL_TRIPLES[millions], sizeof *DECIMAL_TRIPLES);
        to = decimal_put_six(to + 3, groups[count] - millions * DECIMAL_MILLION);
    }
    return to;
}
