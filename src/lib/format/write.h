/* Writes cases in the one form that `validate` accepts. */
#pragma once

#include "base/buffer.h"
#include "format/format.h"

/* What comes before the first of `case_count` cases: their count, if the layout has one. */
bool format_write_start(const struct format *format, uint64_t case_count, struct buffer *text,
                        spg_error *error);

/* The tokens must be one whole case of the format. Unless it `is_first` in its file, the case gets
 * the empty line that the format wants between cases. */
bool format_write_case(const struct format *format, const struct tokens *tokens, bool is_first,
                       struct buffer *text, spg_error *error);

/* The fast way for small cases without words. The second writes the first `count` of them, and
 * takes none for the first of its file. Unless it is NULL, `ends` gets how much it has written
 * after each but the last. */
struct columns;
bool format_can_write_columns(const struct columns *columns);
bool format_write_columns(const struct columns *columns, size_t count, struct buffer *text,
                          uint32_t *ends, spg_error *error);

/* What comes after the last case: the closing line, if there is one. */
bool format_write_end(const struct format *format, struct buffer *text, spg_error *error);

/* A case in parts, for one that is too large to hold as text. The first writes the empty line that
 * the format wants between cases. The second writes an item of walker.h, or some of its rows; only
 * with its last rows is it `is_finished`. */
struct item;
bool format_write_between(const struct format *format, struct buffer *text, spg_error *error);
bool format_write_item(const struct format *format, const struct item *item,
                       const struct tokens *tokens, bool is_finished, struct buffer *text,
                       spg_error *error);
