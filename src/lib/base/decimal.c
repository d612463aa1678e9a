#include "base/decimal.h"

#include <stddef.h>

#include "base/table.h"

#define TRIPLE(i) (0x303030 | (i) / 100 | (i) / 10 % 10 << 8 | (i) % 10 << 16)
#define TRIPLES(i) TABLE_64(TRIPLE, i), TABLE_64(TRIPLE, (i) + 64)

const uint32_t DECIMAL_TRIPLES[1024] = {TRIPLES(0),   TRIPLES(128), TRIPLES(256), TRIPLES(384),
                                        TRIPLES(512), TRIPLES(640), TRIPLES(768), TRIPLES(896)};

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
