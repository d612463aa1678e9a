#pragma once

#include "games/tables/table.h"

/* What `prepare` makes for an octal game or for Grundy's. */
struct octal_game {
    struct octal_code code;
    struct table *table;
};
