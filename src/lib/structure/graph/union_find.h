/* The pieces of a graph as its edges come in, by union-find. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { UNION_FIND_BLOCK = 64 };

/* Adds the first UNION_FIND_BLOCK of `count` edges, or all if they are fewer. Bit i of the result
 * says whether edge i joined two pieces. `joined` has a number for each vertex, at first 0. */
uint64_t union_find_add(uint32_t *joined, const uint32_t *rows, size_t count);
