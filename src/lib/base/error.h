/* Errors as values. A function that can fail takes an spg_error last and returns false or NULL.
 * The functions here return false, so that a failure reads `return error_set(...)`. */
#pragma once

#include <stdlib.h>

#include "base/compiler.h"
#include "sprague.h"

/* Replaces *error. */
bool error_set(spg_error *error, spg_status status, const char *format, ...) PRINTF_LIKE(3, 4);

/* An SPG_SYSTEM error: the formatted text, then the system's words for errno value `number`. */
bool error_system(spg_error *error, int number, const char *format, ...) PRINTF_LIKE(3, 4);

bool error_no_memory(spg_error *error);

/* Like calloc, with that error for a failure. */
static inline void *allocate_zeroed(size_t count, size_t size, spg_error *error) {
    void *memory = calloc(count, size);
    if (memory == NULL)
        error_no_memory(error);
    return memory;
}

/* Adds to the end of the message. */
void error_append(spg_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

/* Puts "NAME:LINE:COLUMN: case K: " before the message, leaving out the fields that are 0. */
bool error_add_place(spg_error *error, const char *name);

/* "s" unless `count` is 1, for messages. */
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
